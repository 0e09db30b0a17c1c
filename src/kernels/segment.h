// The bytes of a compressed clip. Packs store them as they are, so none of this may change.
//
// A clip's frames are cut into segments, each of which is decoded by itself. A segment is made of blocks: a block is
// the rotations, the translations or the scales of one group, over all the segment's frames.
//
//     snw_segment
//     kinds       a byte for each group, padded to four bytes: what kind each of its three blocks is
//     headers     for each block in order, what holds for the whole segment
//     frame 0     for each block in order, its values at that frame                  <- frames_offset
//     frame 1     frame_size bytes later
//     ...
//
// The order is group 0's rotations, translations and scales, then group 1's, and so on.
//
//     kind        its header              its part of each frame
//     rest        nothing                 nothing
//     constant    its floats in a group   nothing
//     packed      a snw_packed_block      24 fields of bits: x, y and z for eight joints
//     raw         nothing                 24 floats
//
// Nothing says where a block starts. The sampler walks the headers and a frame side by side, and so finds a block only
// by reading all those before it. It may stop after any group, which is how a level of detail costs less.
//
// A rotation that moves is stored as its stereographic parameters, xyz / (1 + w). Three numbers then give a unit
// quaternion for one division and no square root, however they were rounded or interpolated.
//
// Channels have segments of their own. These leave out each eight channels that stay at rest, and have no kinds:
//
//     snw_segment
//     headers     a snw_channel_block for each eight channels, in order
//     frame 0     for each block in order, eight fields of bits, padded to a byte    <- frames_offset
//     ...
#ifndef SNW_KERNELS_SEGMENT_H
#define SNW_KERNELS_SEGMENT_H

#include "kernels/group.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "sinew's clip format needs a little-endian CPU"
#endif

// A segment also holds the first frame of the next, so that no sample needs two.
enum { SNW_SEGMENT_FRAMES = 64 };

static inline int32_t snw_segments_for(int32_t frame_count) {
    int32_t intervals = frame_count - 1;
    return (intervals + SNW_SEGMENT_FRAMES - 1) / SNW_SEGMENT_FRAMES;
}

static inline int32_t snw_frames_in_segment(int32_t frame_count, int32_t segment) {
    int32_t left = frame_count - segment * SNW_SEGMENT_FRAMES;
    return left > SNW_SEGMENT_FRAMES ? SNW_SEGMENT_FRAMES + 1 : left;
}

typedef struct snw_segment {
    uint32_t frames_offset; // from the start of this struct
    uint32_t frame_size;
} snw_segment;

// A group's blocks, in the order that they are stored.
typedef enum snw_block_part { SNW_BLOCK_ROTATIONS, SNW_BLOCK_TRANSLATIONS, SNW_BLOCK_SCALES } snw_block_part;
enum { SNW_GROUP_BLOCKS = 3 };

typedef enum snw_block_kind {
    SNW_BLOCK_REST = 0,
    SNW_BLOCK_CONSTANT = 1,
    SNW_BLOCK_PACKED = 2,
    SNW_BLOCK_RAW = 3,
} snw_block_kind;

// A group's byte of kinds has two bits for each block, from the lowest, and then one flag.
enum {
    SNW_KIND_BITS = 2,
    SNW_KIND_MASK = 3,
    // The rotations follow the arc between two frames, not the straight line between their parameters. That is slower,
    // and is kept for groups that turn quickly.
    SNW_KINDS_ARC = 0x40,
};

// The header of three vectors of eight values, each `base + field * step`. A frame holds a vector's fields end to end,
// and each vector starts in the byte where the one before ends.
typedef struct snw_packed_block {
    float base[3][SNW_LANES];
    uint8_t step[3][SNW_LANES]; // codes for snw_step_value
    // The bit where each field starts, and then where the last one ends, counted from the vector's first byte.
    uint8_t bits[3][SNW_LANES + 1];
    uint8_t size; // of the block's part of a frame, in bytes
} snw_packed_block;

enum {
    // A step's code plus the bias is the top 11 bits of a float. That gives four steps an octave, from 2^-40.
    SNW_STEP_BIAS = 348,
    SNW_STEP_SHIFT = 21,

    SNW_WIDEST_FIELD = 24, // so a field is exact as a float, and lies within four bytes wherever it starts
    SNW_VECTOR_BITS = 128, // where a vector's last field ends at the latest, so that one load brings them all
    SNW_OVERREAD = 16,     // how many bytes past a segment the sampler may load

    SNW_RAW_BLOCK_SIZE = sizeof(float[3][SNW_LANES]), // in each frame
    SNW_SEGMENT_ALIGNMENT = 4,
};

// The header of eight neighbouring channels, each `base + field * SNW_CHANNEL_STEP`.
typedef struct snw_channel_block {
    float base[SNW_LANES];
    uint16_t first_channel;      // a multiple of eight
    uint8_t bits[SNW_LANES + 1]; // as in a packed block
    uint8_t stepped;             // a bit for each channel that keeps its value until the next frame
} snw_channel_block;

// A power of two, so that 0 and 1 are exact, and values that are compressed again do not move.
#define SNW_CHANNEL_STEP (1 / 2048.0f)

// Of the block's part of a frame, in bytes.
static inline size_t snw_channel_block_size(const snw_channel_block *block) {
    return ((size_t)block->bits[SNW_LANES] + 7) / 8;
}

float snw_step_value(uint8_t code);

static inline const uint8_t *snw_segment_kinds(const snw_segment *segment) {
    return (const uint8_t *)(segment + 1);
}

// With their padding. The first block's header follows them.
static inline int32_t snw_kinds_size(int32_t group_count) {
    return (group_count + SNW_SEGMENT_ALIGNMENT - 1) & ~(SNW_SEGMENT_ALIGNMENT - 1);
}

static inline snw_block_kind snw_kind_of_block(unsigned kinds, snw_block_part part) {
    return (snw_block_kind)(kinds >> (part * SNW_KIND_BITS) & SNW_KIND_MASK);
}

// Whether a block has a part in each frame.
static inline bool snw_block_moves(snw_block_kind kind) {
    return kind >= SNW_BLOCK_PACKED;
}

#endif
