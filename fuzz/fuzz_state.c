// Saved states.
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = fuzz_reseal(data, size);
    snw_instance instance;
    snw_world *world = fuzz_fixture_world(&instance);
    if (snw_load_state(world, instance, sealed, size, NULL) == SNW_OK)
        fuzz_drive(world, instance);
    snw_world_destroy(world);
    free(sealed);
    return 0;
}
