// Saved states.
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = fuzz_reseal(data, size);
    snw_instance instances[FUZZ_FIXTURES];
    snw_world *world = fuzz_fixture_world(instances);
    for (int i = 0; i < FUZZ_FIXTURES; i++)
        if (snw_load_state(world, instances[i], sealed, size, NULL) == SNW_OK)
            fuzz_drive(world, instances[i]);
    snw_world_destroy(world);
    free(sealed);
    return 0;
}
