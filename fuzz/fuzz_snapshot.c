// Snapshots of an instance and of a world.
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = fuzz_reseal(data, size);
    snw_instance instance;
    snw_world *world = fuzz_fixture_world(&instance);
    if (snw_restore(world, instance, sealed, size, NULL) == SNW_OK) {
        fuzz_drive(world, instance);
    } else if (snw_world_restore(world, sealed, size, NULL) == SNW_OK) {
        if (snw_world_layout(world)->instance_count > 0)
            fuzz_drive(world, snw_world_layout(world)->instances[0]);
    }
    snw_world_destroy(world);
    free(sealed);
    return 0;
}
