// A pose program is a flat list of operations on a stack of poses. Graphs write them; running one decides nothing.
// An operation holds indices into the tables below, and no pointers, so it means the same wherever it is copied to.
#ifndef SNW_POSE_PROGRAM_H
#define SNW_POSE_PROGRAM_H

#include "pose/pose.h"

typedef enum snw_opcode {
    SNW_OP_SAMPLE,     // pushes a clip at a time
    SNW_OP_REST,       // pushes the rest pose
    SNW_OP_NEUTRAL,    // pushes the difference that adds nothing
    SNW_OP_BOTTOM,     // pushes a copy of the stack's first pose
    SNW_OP_SUBTRACT,   // makes the top pose its difference from a clip's reference
    SNW_OP_BLEND,      // replaces the top two or three poses with their weighted sum
    SNW_OP_WEIGHTS,    // holds the first three weights of the next
    SNW_OP_LONG_BLEND, // is SNW_OP_BLEND for four to six poses
    SNW_OP_LERP,       // these three pop a pose, and apply it to the one below
    SNW_OP_ADD,
    SNW_OP_CUSTOM,
    SNW_OP_MEASURE_OFFSET, // pops the SNW_MEASURED_POSES of an inertial fade, and keeps their offset and velocity
    SNW_OP_ADD_OFFSET,     // adds what is left of such an offset to the top pose
    SNW_OP_FORK_OFFSET,    // pushes a copy of the top pose, and adds such an offset to the one under the copy
    SNW_OP_NARROW,         // limits the operations that follow to a layer's joints
    SNW_OP_UNNARROW,       // lifts the limit
    SNW_OP_WIDEN,          // lifts the limit, and fills in the rest of the top pose
} snw_opcode;

enum { SNW_MOST_BLENDED = 3 };

// Each form begins with the code.
typedef union snw_op {
    uint8_t code;
    struct {
        uint8_t code;
        int32_t clip;
        double seconds;
    } sample;
    struct {
        uint8_t code;
        uint8_t count;
        float weights[SNW_MOST_BLENDED];
    } blend;
    struct {
        uint8_t code;
        bool in_model_space;
        int32_t mask;  // or SNW_NONE
        int32_t index; // of the clip for SNW_OP_SUBTRACT, and of the blend for SNW_OP_CUSTOM
        float weight;
    } combine;
    struct {
        uint8_t code;
        int32_t index;
        float weight;
        float velocity_weight; // in steps; for measuring, the whole fade's
    } offset;
    struct {
        uint8_t code;
        int32_t layer;
    } narrow;
} snw_op;

typedef struct snw_clip_source {
    const snw_clip *clip;
    const snw_pose *reference;            // what an additive clip is a difference from, or NULL
    const snw_expanded_segment *expanded; // or NULL
} snw_clip_source;

typedef struct snw_custom_blend {
    void (*blend)(void *user, snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask);
    void *user;
} snw_custom_blend;

// What the indices of operations refer to.
typedef struct snw_program_tables {
    const snw_clip_source *clips;
    snw_mask *const *masks;
    const snw_custom_blend *custom_blends;
    const snw_joint_set *layer_joints;
    const snw_offset *kept_offsets;
} snw_program_tables;

enum { SNW_PROGRAM_WINDOW = 64 };

// Operations are run as soon as a window of them has been written, so a program of any length needs no more room.
typedef struct snw_program {
    const snw_kernels *kernels;
    snw_program_tables tables;
    snw_pose *stack;
    snw_offset *offsets; // its own, and after `offset_capacity` of those come the table's
    int32_t stack_capacity;
    int32_t offset_capacity;

    // If this is set, each window of operations is handed to it, and none is run.
    void (*take)(void *taker, const struct snw_program *program);
    void *taker;

    const snw_joint_set *whole;
    const snw_joint_set *joints; // the whole, or `narrow`
    snw_joint_set narrow;
    int32_t depth;
    int32_t sample_count;
    int32_t op_count;
    snw_op ops[SNW_PROGRAM_WINDOW];
} snw_program;

// Starts a program that poses `joints`.
static inline void snw_program_begin(snw_program *program, const snw_joint_set *joints) {
    program->whole = joints;
    program->joints = joints;
    program->depth = 0;
    program->sample_count = 0;
    program->op_count = 0;
}

// Runs the operations that have been written. A whole program leaves its result in stack[0].
void snw_program_run(snw_program *program);

static inline bool snw_program_has_room(const snw_program *program, int32_t op_count) {
    return program->op_count <= SNW_PROGRAM_WINDOW - op_count;
}

static inline void snw_program_make_room(snw_program *program, int32_t op_count) {
    if (!snw_program_has_room(program, op_count))
        snw_program_run(program);
}

// Returns the next operation, for the caller to fill in the form that `code` has.
static inline snw_op *snw_program_add(snw_program *program, snw_opcode code) {
    snw_program_make_room(program, 1);
    snw_op *op = &program->ops[program->op_count++];
    op->code = (uint8_t)code;
    return op;
}

#endif
