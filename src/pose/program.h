// A pose program is a flat list of operations on a stack of poses. Graphs write them; running one decides nothing.
#ifndef SNW_POSE_PROGRAM_H
#define SNW_POSE_PROGRAM_H

#include "pose/pose.h"

typedef enum snw_opcode {
    SNW_OP_SAMPLE,   // pushes `clip` at `seconds`
    SNW_OP_REST,     // pushes the rest pose
    SNW_OP_NEUTRAL,  // pushes the difference that adds nothing
    SNW_OP_BOTTOM,   // pushes a copy of the stack's first pose
    SNW_OP_SUBTRACT, // makes the top pose its difference from `reference`
    SNW_OP_BLEND,    // replaces the top `count` poses with their weighted sum
    SNW_OP_LERP,     // these three pop a pose, and apply it to the one below
    SNW_OP_ADD,
    SNW_OP_CUSTOM,
    // Pops the target at its start and just after, and the source at its end and just before. Adds their offset, by
    // weights[0], and the difference of their velocities, by weights[1], to the target below.
    SNW_OP_INERTIAL,
    SNW_OP_NARROW, // limits the operations that follow to `scope`, or lifts the limit for NULL
    SNW_OP_WIDEN,  // lifts the limit, and fills in the rest of the top pose
} snw_opcode;

typedef struct snw_custom_blend {
    void (*blend)(void *user, snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask);
    void *user;
} snw_custom_blend;

typedef struct snw_op {
    uint8_t code;
    uint8_t count;
    bool in_model_space;
    float weights[3];
    union {
        const snw_clip *clip;
        const snw_joint_set *scope;
        const snw_pose *reference;
        const snw_custom_blend *custom;
    };
    union {
        double seconds;
        const snw_mask *mask;
    };
} snw_op;

// Leaves the result in stack[0].
void snw_run_program(const snw_op *ops, int32_t count, const snw_kernels *kernels, const snw_joint_set *whole,
                     snw_pose *stack);

#endif
