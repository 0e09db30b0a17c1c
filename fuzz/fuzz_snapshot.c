// Snapshots of an instance and of a world.
#include "harness.h"

#include <stdlib.h>

// The handles and counts that were restored must also bear the calls that rearrange them.
static void drive_world(snw_world *world) {
    snw_error error;
    const snw_layout *layout = snw_world_layout(world);
    if (layout->instance_count > 0)
        fuzz_drive(world, layout->instances[layout->instance_count - 1]);
    const snw_graph *leaving = fuzz_fixture(FUZZ_BUSY);
    const snw_graph *staying = fuzz_fixture(FUZZ_NESTED);
    snw_world_set_capacity(world, staying, 3, NULL);
    snw_spawn(world, staying, NULL);
    fuzz_require(snw_world_unregister(world, leaving, &error) == SNW_OK, "a graph can leave", &error);
    snw_spawn(world, leaving, NULL);
    snw_world_update(world, 0.1f);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = fuzz_reseal(data, size);
    snw_instance instances[FUZZ_FIXTURES];
    snw_world *world = fuzz_fixture_world(instances);
    for (int i = 0; i < FUZZ_FIXTURES; i++)
        if (snw_restore(world, instances[i], sealed, size, NULL) == SNW_OK)
            fuzz_drive(world, instances[i]);
    if (snw_world_restore(world, sealed, size, NULL) == SNW_OK)
        drive_world(world);
    snw_world_destroy(world);
    free(sealed);
    return 0;
}
