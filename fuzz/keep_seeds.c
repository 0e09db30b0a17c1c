// Linked into the readers' tests, this saves each file that they load from memory, with those that it refers to, under
// the name of its target in the current folder. So whatever gains a test also gains a seed.
#include "harness.h"

#include "core/names.h"

#include <stdio.h>
#include <string.h>

static struct {
    uint8_t bytes[1 << 15];
    size_t size; // goes on counting when they are full
    snw_resolve_fn *resolve;
} seed;

static void append(const void *bytes, size_t size) {
    if (size && seed.size + size <= sizeof seed.bytes)
        memcpy(seed.bytes + seed.size, bytes, size);
    seed.size += size;
}

static bool resolve_and_append(void *user, const char *path, const void **bytes, size_t *size) {
    if (!seed.resolve(user, path, bytes, size))
        return false;
    append(FUZZ_FILE_MARK, strlen(FUZZ_FILE_MARK));
    append(path, strlen(path));
    append("\n", 1);
    append(*bytes, *size);
    return true;
}

static snw_load_desc begin_seed(const void *bytes, size_t size, const snw_load_desc *desc) {
    snw_load_desc watched = desc ? *desc : (snw_load_desc){.size = sizeof watched};
    seed.size = 0;
    seed.resolve = watched.resolve;
    watched.resolve = watched.resolve ? resolve_and_append : NULL;
    append(bytes, bytes ? size : 0);
    return watched;
}

static void save_seed(const void *bytes, size_t size) {
    const char *target = fuzz_target_of(bytes, size);
    char path[64];
    if (!target || seed.size > sizeof seed.bytes)
        return;
    (void)snprintf(path, sizeof path, "%s/%016llx", target,
                   (unsigned long long)snw_hash(SNW_HASH_SEED, seed.bytes, seed.size));
    snw_file_write(path, seed.bytes, seed.size, NULL);
}

// The linker's --wrap option chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
snw_model *__real_snw_model_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error);
snw_graph *__real_snw_graph_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error);

snw_model *__wrap_snw_model_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error) {
    snw_load_desc watched = begin_seed(bytes, size, desc);
    snw_model *model = __real_snw_model_load_memory(bytes, size, &watched, error);
    if (model)
        save_seed(bytes, size);
    return model;
}

snw_graph *__wrap_snw_graph_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error) {
    snw_load_desc watched = begin_seed(bytes, size, desc);
    snw_graph *graph = __real_snw_graph_load_memory(bytes, size, &watched, error);
    if (graph)
        save_seed(bytes, size);
    return graph;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
