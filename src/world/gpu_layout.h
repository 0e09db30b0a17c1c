// The buffers that shaders/poses.comp reads. docs/gpu.md draws them, and the shader has the same names and numbers.
//
// Both are arrays of 32-bit words. An address is the index of a word, and 0 means none. The structs here are records of
// the assets, and hold nothing but words.
#ifndef SNW_WORLD_GPU_LAYOUT_H
#define SNW_WORLD_GPU_LAYOUT_H

#include "graph/coverage.h"

// The first word of the assets. A shader that was written for another number does nothing.
enum { SNW_GPU_LAYOUT = 1 };

// The second word begins one of these for each index of the clip table.
typedef struct snw_gpu_clip_entry {
    uint32_t clip;
    uint32_t reference; // a pose: its groups, and then its channels
} snw_gpu_clip_entry;

typedef struct snw_gpu_clip {
    uint32_t segments; // for each, an snw_gpu_segment and then an snw_gpu_group for each group
    uint32_t keyed;    // a track's address for the three blocks of each rank, and then for each channel
    uint32_t banks;
    uint32_t bank_count;
} snw_gpu_clip;

// The CPU finds a block by walking all those before it. These say where each group's begin.
typedef struct snw_gpu_segment {
    uint32_t frames; // in bytes
    uint32_t frame_size;
} snw_gpu_segment;

typedef struct snw_gpu_group {
    uint32_t header;
    uint32_t kinds_and_offset; // its byte of kinds, and above that its first byte within a frame
} snw_gpu_group;

typedef struct snw_gpu_bank {
    uint32_t first_group; // of eight channels
    uint32_t group_count;
    uint32_t frame_count;
    uint32_t times;
    uint32_t segments; // as in a clip; a group that is at rest has no header
} snw_gpu_bank;

// Its times follow, and then its values.
typedef struct snw_gpu_track {
    uint32_t key_count;
    uint32_t interpolation;
} snw_gpu_track;

// What the shader needs of one graph.
typedef struct snw_gpu_rig {
    uint32_t group_count;
    uint32_t bind_count;
    uint32_t channel_count;
    uint32_t rest;  // a pose
    uint32_t masks; // each has a weight for every rank, and then for every channel
    uint32_t expressions;
    uint32_t expression_count;
    uint32_t passes[SNW_POSE_LEVELS]; // the first of each level
} snw_gpu_rig;

typedef struct snw_gpu_expression {
    uint32_t channel;
    uint32_t kind;
    uint32_t is_binary;
    uint32_t overrides[3];
    uint32_t morphs; // a channel and a weight for each
    uint32_t morph_count;
} snw_gpu_expression;

// A work group poses one instance, and has this many lanes.
enum { SNW_GPU_LANES = 64 };

typedef enum snw_gpu_lane_kind { SNW_GPU_IDLE, SNW_GPU_JOINT, SNW_GPU_CHANNEL } snw_gpu_lane_kind;

// Where the fields of a lane's `target` begin. Its rank or channel is in the lowest bits.
enum { SNW_GPU_PARENT_SHIFT = 16, SNW_GPU_KIND_SHIFT = 24, SNW_GPU_GROWS_SHIFT = 26 };

typedef struct snw_gpu_lane {
    uint32_t target; // a root has SNW_GPU_LANES for its parent's lane
    uint32_t still;  // the pose that the joint holds, if the level does not move it
} snw_gpu_lane;

// As much of a rig as a work group poses at once. It has the ancestors of all its joints, so it needs nothing from
// another pass. Its snw_gpu_binds follow.
typedef struct snw_gpu_pass {
    uint32_t next;
    uint32_t depth; // joints in its longest chain
    uint32_t bind_count;
    snw_gpu_lane lanes[SNW_GPU_LANES];
} snw_gpu_pass;

typedef struct snw_gpu_bind {
    uint32_t bind_and_lane; // 16 bits of each
    snw_matrix inverse_bind;
    uint32_t stretch; // for a body: twice the `at` of its snw_bind_stretch, and 1 more if it has a matrix
    snw_vec3 axis;
} snw_gpu_bind;

// An snw_body_plan. The supports take the first lanes of each pass. A body is its figure's address, and then its
// floats.
typedef struct snw_gpu_figure {
    uint32_t passes[SNW_POSE_LEVELS];
    uint32_t support_count;
    uint32_t hips;
    uint32_t fork;
    uint32_t pitched_count;
    snw_vec3 up;
    uint32_t parent_axes;
    uint32_t supports; // for each, its clearance and whether it may touch
    uint32_t pitched;  // for each, its rank, whether it is the hips, and its axis
} snw_gpu_figure;

// A dispatch's part of the programs begins with a directory: where each instance's program is, from the start of that
// part, or 0 to leave the instance alone. One of these for each of its ranges comes next.
typedef struct snw_gpu_range {
    uint32_t rig;
    // In the windows, for work group 0. They wrap around where that is another range's.
    uint32_t first_row; // of a matrix
    uint32_t first_channel;
} snw_gpu_range;

// The first word of a program. Its level is in the lowest bits.
enum {
    SNW_GPU_IS_POSED = 1 << 2,    // three unused words follow, and then its matrices and its channels
    SNW_GPU_HAS_BODY = 1 << 3,    // the body's address follows
    SNW_GPU_HAS_GROWING = 1 << 4, // a bit for each rank follows, in place of the lanes' own
    SNW_GPU_RANGE_SHIFT = 5,
    SNW_GPU_LENGTH_SHIFT = 16, // in words, with this one
    SNW_GPU_POSED_HEADER = 4,
};

_Static_assert(SNW_MAX_GRAPHS <= 1 << (SNW_GPU_LENGTH_SHIFT - SNW_GPU_RANGE_SHIFT), "a program can name any range");
_Static_assert(SNW_MAX_JOINTS <= UINT16_MAX && SNW_MAX_CHANNELS <= UINT16_MAX && SNW_MAX_BINDS <= UINT16_MAX,
               "a rank, a channel and a bind each have 16 bits");

// An operation's first word has one of these, a bit for model space, and an index.
typedef enum snw_gpu_opcode {
    SNW_GPU_SAMPLE,   // the clip; then the frame, how far it is to the next, and the seconds
    SNW_GPU_REST,     // nothing
    SNW_GPU_NEUTRAL,  // nothing
    SNW_GPU_BOTTOM,   // nothing
    SNW_GPU_BLEND,    // how many poses; then their weights
    SNW_GPU_SUBTRACT, // the clip
    SNW_GPU_LERP,     // 1 more than the mask; then the weight
    SNW_GPU_ADD,      // likewise
    SNW_GPU_HOLD,     // the channel; then the value and the amount of snw_set_channel
} snw_gpu_opcode;

enum { SNW_GPU_MODEL_SPACE = 1 << 4, SNW_GPU_INDEX_SHIFT = 5 };

// A program that needs more than either of these is run on the CPU.
enum { SNW_GPU_STACK = 12, SNW_GPU_LONGEST_PROGRAM = 512 };

#define SNW_WORDS_OF(type) (sizeof(type) / sizeof(uint32_t))

#endif
