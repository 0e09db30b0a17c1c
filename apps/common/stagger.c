#include "common/stagger.h"

void cli_stagger(snw_world *world, const snw_instance *instances, int32_t count) {
    const float latest_start = 16; // seconds
    for (int32_t i = 1; i < count; i++)
        snw_seek(world, instances[i], SNW_ALL_LAYERS, cli_stagger_fraction(i) * latest_start);
}
