// drive PACK: runs a crowd for a second at the speed 1.3, and prints its events' count and its matrices' hash.
// drive.cpp and zig/drive.zig do the same, and print the same. It needs only the runtime, so it also runs on the web.
#include <sinew/sinew.h>

#include <stdio.h>
#include <stdlib.h>

enum { CROWD = 20, FRAMES = 60 };

static snw_graph *open_pack(const char *path, snw_error *error) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = size > 0 ? malloc((size_t)size) : NULL;
    snw_graph *graph = NULL;
    if (bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, (size_t)size, 1, file) == 1)
        graph = snw_graph_unpack(bytes, (size_t)size, NULL, error);
    free(bytes);
    if (file)
        fclose(file);
    return graph;
}

static bool drive(snw_world *world, const snw_graph *graph, snw_error *error) {
    int32_t speed = snw_graph_find_param(graph, "speed");
    for (int i = 0; i < CROWD; i++) {
        snw_instance one = snw_spawn(world, graph, error);
        if (!one.id)
            return false;
        if (speed != SNW_NONE)
            snw_set_float(world, one, speed, 1.3f);
        snw_seek(world, one, SNW_ALL_LAYERS, (float)i / 16);
    }

    size_t count = (size_t)snw_world_layout(world)->matrix_count;
    snw_matrix *joints = calloc(count + 1, sizeof *joints);
    if (!joints)
        return false;
    int32_t all_events = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        snw_world_update(world, 1.0f / 60);
        int32_t events;
        snw_world_events(world, &events, NULL);
        all_events += events;
        snw_world_evaluate(world, joints, count);
    }

    uint32_t hash = 0;
    for (size_t i = 0; i < count * sizeof *joints; i++)
        hash = hash * 31 + ((const uint8_t *)joints)[i];
    printf("%d events, %d matrices, hash %08x\n", (int)all_events, (int)count, (unsigned)hash);
    free(joints);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: drive PACK\n", stderr);
        return 2;
    }
    snw_error error = {.message = "cannot read it"};
    snw_graph *graph = open_pack(argv[1], &error);
    snw_world *world = graph ? snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD), &error) : NULL;
    bool has_run = world && drive(world, graph, &error);
    if (!has_run)
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    return has_run ? 0 : 1;
}
