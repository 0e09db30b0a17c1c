// Snapshots of an instance and of a world, and saved states, for the graph of the version 1 fixture.
// With SINEW_FUZZ_SEEDS set to a folder, it first writes one of each there.
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

static snw_world *make_world(snw_instance *instance) {
    static snw_graph *graph;
    graph = graph ? graph : snw_graph_load(SINEW_FIXTURE, NULL, NULL);
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 3, .max_events = 64), NULL);
    if (!graph || !world)
        abort();
    *instance = snw_spawn(world, graph, NULL);
    return world;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static uint8_t bytes[1 << 16];
    const char *folder = getenv("SINEW_FUZZ_SEEDS");
    (void)argc, (void)argv;
    snw_instance instance;
    snw_world *world = make_world(&instance);
    for (int seed = 0; folder && seed < 18; seed++) {
        char path[4096];
        snw_play(world, instance, seed % snw_graph_data(snw_get_graph(world, instance))->state_count, 0.5f);
        snw_world_update(world, 0.07f);
        size_t size = seed % 3 == 0
                          ? snw_world_snapshot(world, bytes, sizeof bytes)
                          : (seed % 3 == 1 ? snw_snapshot : snw_save_state)(world, instance, bytes, sizeof bytes);
        (void)snprintf(path, sizeof path, "%s/state%d", folder, seed);
        if (size > sizeof bytes || snw_file_write(path, bytes, size, NULL) != SNW_OK)
            abort();
    }
    snw_world_destroy(world);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = fuzz_reseal(data, size);
    snw_instance instance;
    snw_world *world = make_world(&instance);
    if (snw_restore(world, instance, sealed, size, NULL) == SNW_OK ||
        snw_load_state(world, instance, sealed, size, NULL) == SNW_OK)
        fuzz_drive(world, instance);
    else if (snw_world_restore(world, sealed, size, NULL) == SNW_OK && snw_world_layout(world)->instance_count > 0)
        fuzz_drive(world, snw_world_layout(world)->instances[0]);
    snw_world_destroy(world);
    free(sealed);
    return 0;
}
