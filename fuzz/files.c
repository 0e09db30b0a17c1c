// Telling inputs apart, and loading one with the files that it carries.
#include "harness.h"

#include "io/scene/scene.h"
#include "io/xml/xml.h"

#include <stdlib.h>
#include <string.h>

static bool contains(const uint8_t *data, size_t size, const char *part) {
    for (size_t at = 0, length = strlen(part); at + length <= size; at++)
        if (memcmp(data + at, part, length) == 0)
            return true;
    return false;
}

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

static size_t find_mark(span in) {
    const size_t length = strlen(FUZZ_FILE_MARK);
    for (size_t at = 0; at + length <= in.size; at++)
        if (in.bytes[at] == '\n' && memcmp(in.bytes + at, FUZZ_FILE_MARK, length) == 0)
            return at;
    return in.size;
}

static span after(span in, size_t count) {
    return (span){in.bytes + count, in.size - count};
}

static bool resolve(void *user, const char *path, const void **bytes, size_t *size) {
    size_t length = strlen(path);
    for (span rest = *(span *)user; rest.size; rest = after(rest, find_mark(rest))) {
        rest = after(rest, strlen(FUZZ_FILE_MARK));
        if (rest.size > length && memcmp(rest.bytes, path, length) == 0 && rest.bytes[length] == '\n') {
            span file = after(rest, length + 1);
            *bytes = file.bytes;
            *size = find_mark(file);
            return true;
        }
    }
    return false;
}

// Whatever pack a pack says that it shares with, it gets the first fixture.
static bool resolve_shared(void *user, const char *path, const void **bytes, size_t *size) {
    static uint8_t pack[1 << 16];
    static size_t pack_size;
    (void)user;
    (void)path;
    if (pack_size == 0)
        pack_size = snw_graph_pack(fuzz_fixture(0), pack, sizeof pack);
    *bytes = pack;
    *size = pack_size;
    return pack_size <= sizeof pack;
}

const char *fuzz_target_of(const uint8_t *data, size_t size) {
    size = find_mark((span){data, size});
    if (snw_is_pack(data, size))
        return "pack";
    if (snw_is_xml(data, size))
        return "xml";
    if (snw_is_gltf(data, size))
        return contains(data, size, "\"asset\"") ? "gltf" : "graph";
    return snw_is_fbx(data, size) ? "fbx" : snw_is_bvh(data, size) ? "bvh" : NULL;
}

snw_graph *fuzz_load(const uint8_t *data, size_t size) {
    // A low limit keeps each run short. bench/limits.py measures what happens at the real ones.
    enum { MEMORY_LIMIT = 2000000 };
    span input = {data, size};
    bool is_pack = snw_is_pack(data, size);
    size_t length = is_pack ? size : find_mark(input);
    // A block of its own, so that a read past its end is seen.
    uint8_t *file = is_pack ? fuzz_reseal(data, length) : malloc(length + !length);
    if (file && !is_pack)
        memcpy(file, data, length);
    span others = after(input, length);
    snw_error error = {0};
    snw_report *report = snw_report_create(NULL, NULL);
    // Half the inputs go through a cache, and if they load, do so again from it.
    snw_cache *cache = size % 2 ? snw_cache_create(NULL, NULL) : NULL;
    const snw_load_desc desc = {.size = sizeof desc,
                                .resolve = is_pack ? resolve_shared : resolve,
                                .user = &others,
                                .report = report,
                                .memory_limit = MEMORY_LIMIT,
                                .cache = cache};
    snw_graph *graph = snw_graph_load_memory(file, length, &desc, &error);
    if (graph && cache) {
        snw_graph *again = snw_graph_load_memory(file, length, &desc, &error);
        bool is_same = again && snw_graph_data(again)->fingerprint == snw_graph_data(graph)->fingerprint;
        fuzz_require(is_same || error.status == SNW_ERROR_LIMIT, "a cache gives the same graph", &error);
        snw_graph_destroy(again);
    }
    snw_cache_destroy(cache);
    free(file);
    snw_report_destroy(report);
    fuzz_require(graph || (error.status != SNW_OK && error.status != SNW_ERROR_MEMORY && error.message[0]),
                 "a refusal gives its cause", &error);
    return graph;
}
