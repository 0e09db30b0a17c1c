// The one piece of the clip format that the compressor shares with the sampler as code.
#include "kernels/segment.h"

#include <string.h>

float snw_step_value(uint8_t code) {
    uint32_t bits = ((uint32_t)code + SNW_STEP_BIAS) << SNW_STEP_SHIFT;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
