#include "pose/program.h"

#include "asset/clip.h"

static void run_blend(const snw_op *op, const snw_kernels *kernels, const snw_joint_set *scope, snw_pose *first) {
    const snw_pose *const poses[3] = {first, first + 1, first + op->count - 1};
    int32_t heaviest = op->weights[1] > op->weights[0];
    if (op->count == 3 && op->weights[2] > op->weights[heaviest])
        heaviest = 2;
    kernels->blend(poses, op->weights, 1, op->count, heaviest, scope, first);
}

static void run_inertial(const snw_op *op, const snw_kernels *kernels, const snw_joint_set *scope, snw_pose *target) {
    snw_pose *target_start = target + 1, *target_after = target + 2, *source_end = target + 3,
             *source_before = target + 4;
    kernels->subtract(target_after, target_start, scope);
    kernels->subtract(source_before, source_end, scope);
    kernels->subtract(source_end, target_start, scope);
    kernels->add(target, target_after, -op->weights[1], NULL, NULL, scope);
    kernels->add(target, source_end, op->weights[0], NULL, NULL, scope);
    kernels->add(target, source_before, -op->weights[1], NULL, NULL, scope);
}

static void run_combine(const snw_op *op, snw_combination how, const snw_pose *other, const snw_kernels *kernels,
                        const snw_joint_set *scope, snw_pose *pose) {
    (op->in_model_space ? snw_pose_combine_model_space : snw_pose_combine)(pose, other, how, op->weights[0], op->mask,
                                                                           kernels, scope);
}

void snw_run_program(const snw_op *ops, int32_t count, const snw_kernels *kernels, const snw_joint_set *whole,
                     snw_pose *stack) {
    snw_pose *next = stack;
    snw_joint_set narrow = *whole;
    const snw_joint_set *scope = whole;
    for (const snw_op *op = ops; op < ops + count; op++) {
        switch ((snw_opcode)op->code) {
        case SNW_OP_SAMPLE:
            snw_clip_decode(op->clip, op->seconds, kernels, scope, next++);
            break;
        case SNW_OP_REST:
            snw_pose_copy_joints(&stack->skeleton->rest, scope, next++);
            break;
        case SNW_OP_NEUTRAL:
            snw_pose_set_neutral(scope, next++);
            break;
        case SNW_OP_BOTTOM:
            snw_pose_copy_joints(stack, scope, next++);
            break;
        case SNW_OP_SUBTRACT:
            run_combine(op, SNW_COMBINE_SUBTRACT, op->reference, kernels, scope, next - 1);
            break;
        case SNW_OP_BLEND:
            next -= op->count - 1;
            run_blend(op, kernels, scope, next - 1);
            break;
        case SNW_OP_LERP:
        case SNW_OP_ADD:
            next--;
            run_combine(op, op->code == SNW_OP_ADD ? SNW_COMBINE_ADD : SNW_COMBINE_LERP, next, kernels, scope,
                        next - 1);
            break;
        case SNW_OP_CUSTOM:
            next--;
            snw_pose_complete(next - 1, scope);
            snw_pose_complete(next, scope);
            op->custom->blend(op->custom->user, next - 1, next, op->weights[0], op->mask);
            break;
        case SNW_OP_NARROW:
            scope = op->scope ? &narrow : whole;
            if (op->scope) {
                narrow.parts = op->scope->parts;
                narrow.group_count = SNW_MIN(op->scope->group_count, whole->group_count);
            }
            break;
        case SNW_OP_WIDEN:
            snw_pose_widen(next - 1, scope, whole);
            scope = whole;
            break;
        case SNW_OP_INERTIAL:
            next -= 4;
            run_inertial(op, kernels, scope, next - 1);
            break;
        }
    }
}
