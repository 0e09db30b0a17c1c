// A segment whose fields have been read out of their bits, once. It is several times the size, and samples to the
// same bits for half the work. Only a world holds these, and nothing stores them.
//
// It has the blocks of segment.h, in the same order and of the same kinds, as whole vectors:
//
//     kind                its header              its part of each frame
//     rest                nothing                 nothing
//     constant            its floats in a group   nothing
//     moving              3 steps, then 3 bases   3 vectors of fields
//     moving, on an arc   nothing                 4 vectors of quaternions
#ifndef SNW_KERNELS_EXPANDED_SEGMENT_H
#define SNW_KERNELS_EXPANDED_SEGMENT_H

#include "kernels/segment.h"

typedef struct snw_expanded_segment {
    const uint8_t *kinds; // the segment's own
    float *headers;
    float *frames;
    size_t frame_floats;
} snw_expanded_segment;

typedef struct snw_expanded_size {
    size_t header_vectors;
    size_t frame_vectors;
} snw_expanded_size;

static inline bool snw_block_follows_arc(unsigned kinds, snw_block_part part) {
    return part == SNW_BLOCK_ROTATIONS && (kinds & SNW_KINDS_ARC);
}

static inline snw_expanded_size snw_expanded_block_size(unsigned kinds, snw_block_part part) {
    snw_block_kind kind = snw_kind_of_block(kinds, part);
    if (snw_block_follows_arc(kinds, part))
        return (snw_expanded_size){.frame_vectors = 4};
    if (snw_block_moves(kind))
        return (snw_expanded_size){.header_vectors = 6, .frame_vectors = 3};
    if (kind == SNW_BLOCK_CONSTANT)
        return (snw_expanded_size){.header_vectors = part == SNW_BLOCK_ROTATIONS ? 4 : 3};
    return (snw_expanded_size){0};
}

#endif
