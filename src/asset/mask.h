// A mask gives each joint and channel a weight, laid out as a pose is so that the kernels can load it by the vector.
#ifndef SNW_ASSET_MASK_H
#define SNW_ASSET_MASK_H

#include "asset/skeleton.h"

struct snw_mask {
    snw_allocator allocator;
    snw_skeleton *skeleton;
    float *weights; // by rank
    float *channels;
};

#endif
