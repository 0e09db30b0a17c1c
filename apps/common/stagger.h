// Spreading a crowd's clocks, so that its characters do not move in step.
#ifndef CLI_STAGGER_H
#define CLI_STAGGER_H

#include "sinew/world.h"

// A fraction from 0 to below 1 for each index. Those of the first N indices are spread evenly, whatever N is.
static inline float cli_stagger_fraction(int32_t index) {
    const uint32_t golden_ratio = 2654435769U; // its fractional part, in 32 bits
    uint32_t top_24_bits = ((uint32_t)index * golden_ratio) >> 8;
    return (float)top_24_bits / (1 << 24);
}

// Starts each instance but the first at a time of its own.
void cli_stagger(snw_world *world, const snw_instance *instances, int32_t count);

#endif
