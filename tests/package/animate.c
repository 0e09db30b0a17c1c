// A user's program: animate FILE. It plays for half a second, checks that the joints moved, and prints their hash.
// With TWO_FILES it uses the generated sinew.h, and with PACKS_ONLY the runtime library. Both need FILE to be a pack.
#if defined(TWO_FILES)
#include "sinew.h"
#else
#include <sinew/io.h>
#include <sinew/sinew.h>
#endif

#include <stdio.h>
#include <string.h>

static snw_graph *open_graph(const char *path, snw_error *error) {
#if defined(TWO_FILES) || defined(PACKS_ONLY)
    static char bytes[1 << 24];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (file)
        fclose(file);
    return snw_graph_unpack(bytes, size, NULL, error);
#else
    return snw_graph_load(path, NULL, error);
#endif
}

int main(int argc, char **argv) {
    enum { ROOM = 1024 };
    static snw_matrix first[ROOM], last[ROOM];
    snw_error error = {.message = "usage: animate FILE"};
    snw_graph *graph = argc == 2 ? open_graph(argv[1], &error) : NULL;
    snw_world *world = graph ? snw_world_create(NULL, &error) : NULL;
    if (!world || !snw_spawn(world, graph, &error).id)
        return fprintf(stderr, "%s\n", error.message), 1;
    bool played = snw_world_evaluate(world, first, ROOM) == SNW_OK && snw_world_update(world, 0.5f) == SNW_OK &&
                  snw_world_evaluate(world, last, ROOM) == SNW_OK;

    const unsigned char *before = (const unsigned char *)first, *after = (const unsigned char *)last;
    if (!played || memcmp(before, after, sizeof last) == 0)
        return fprintf(stderr, "%s: nothing moved\n", argv[1]), 1;
    unsigned hash = 0;
    for (size_t i = 0; i < sizeof last; i++)
        hash = hash * 31 + after[i];
    printf("%d joints, hash %08x\n", (int)snw_world_layout(world)->matrix_count, hash);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}
