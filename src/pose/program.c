#include "pose/program.h"

#include "asset/clip.h"
#include "core/assert.h"

_Static_assert(sizeof(snw_op) == 16, "a frame's programs are meant to be small enough to upload");

static snw_pose *push_pose(snw_program *program) {
    // The stack was sized by the poses that each node says it holds. If this fires, one holds more.
    SNW_ASSERT(program->depth < program->stack_capacity);
    return &program->stack[program->depth++];
}

// Returns the first of the poses that it takes off.
static snw_pose *pop_poses(snw_program *program, int32_t count) {
    SNW_ASSERT(program->depth >= count);
    program->depth -= count;
    return &program->stack[program->depth];
}

static snw_pose *top_pose(const snw_program *program) {
    SNW_ASSERT(program->depth > 0);
    return &program->stack[program->depth - 1];
}

static const snw_mask *find_mask(const snw_program *program, const snw_op *op) {
    return op->combine.mask == SNW_NONE ? NULL : program->tables.masks[op->combine.mask];
}

static void run_sample(snw_program *program, const snw_op *op) {
    const snw_clip_source *source = &program->tables.clips[op->sample.clip];
    program->sample_count++;
    snw_clip_decode(source->clip, source->expanded, op->sample.seconds, program->kernels, program->joints,
                    push_pose(program));
}

static void run_blend(snw_program *program, const snw_op *op) {
    int32_t count = op->blend.count;
    const float *weights = op->blend.weights;
    pop_poses(program, count - 1);
    snw_pose *first = top_pose(program);
    const snw_pose *const poses[SNW_MOST_BLENDED] = {first, first + 1, first + count - 1};
    int32_t heaviest = 0;
    for (int32_t i = 1; i < count; i++)
        if (weights[i] > weights[heaviest])
            heaviest = i;
    program->kernels->blend(poses, weights, 1, count, heaviest, program->joints, first);
}

// The operation before it has the first of its weights.
static void run_long_blend(snw_program *program, const snw_op *op) {
    int32_t count = op->blend.count;
    pop_poses(program, count - 1);
    snw_pose *first = top_pose(program);
    const snw_pose *poses[2 * SNW_MOST_BLENDED];
    float weights[2 * SNW_MOST_BLENDED];
    int32_t heaviest = 0;
    for (int32_t i = 0; i < count; i++) {
        poses[i] = first + i;
        weights[i] = i < SNW_MOST_BLENDED ? op[-1].blend.weights[i] : op->blend.weights[i - SNW_MOST_BLENDED];
        if (weights[i] > weights[heaviest])
            heaviest = i;
    }
    program->kernels->blend(poses, weights, 1, count, heaviest, program->joints, first);
}

SNW_INLINE void run_combine(const snw_program *program, const snw_op *op, snw_combination how, const snw_pose *other) {
    snw_pose *pose = top_pose(program);
    const snw_mask *mask = find_mask(program, op);
    if (op->combine.in_model_space)
        snw_pose_combine_model_space(pose, other, how, op->combine.weight, mask, program->kernels, program->joints);
    else
        snw_pose_combine(pose, other, how, op->combine.weight, mask, program->kernels, program->joints);
}

// The user's function may look at any joint.
static void run_custom(snw_program *program, const snw_op *op) {
    const snw_custom_blend *custom = &program->tables.custom_blends[op->combine.index];
    snw_pose *other = pop_poses(program, 1);
    snw_pose *pose = top_pose(program);
    snw_pose_complete(pose, program->joints);
    snw_pose_complete(other, program->joints);
    pose->user = program->stack->user;
    other->user = program->stack->user;
    custom->blend(custom->user, pose, other, op->combine.weight, find_mask(program, op));
}

static snw_offset offset_of(const snw_program *program, const snw_op *op) {
    int32_t index = op->offset.index;
    if (index < program->offset_capacity)
        return program->offsets[index];
    return program->tables.kept_offsets[index - program->offset_capacity];
}

static void run_measure_offset(snw_program *program, const snw_op *op) {
    program->kernels->measure_offset(pop_poses(program, SNW_MEASURED_POSES), op->offset.velocity_weight,
                                     program->joints, offset_of(program, op));
}

static void run_add_offset(const snw_program *program, const snw_op *op, snw_pose *pose) {
    program->kernels->add_offset(pose, offset_of(program, op), op->offset.weight, op->offset.velocity_weight,
                                 program->joints);
}

static void run_fork_offset(snw_program *program, const snw_op *op) {
    snw_pose *pose = top_pose(program);
    snw_pose_copy_joints(pose, program->joints, push_pose(program));
    run_add_offset(program, op, pose);
}

static void narrow_to_layer(snw_program *program, int32_t layer) {
    const snw_joint_set *own = &program->tables.layer_joints[layer];
    program->narrow = *program->whole;
    program->narrow.parts = own->parts;
    program->narrow.group_count = SNW_MIN(own->group_count, program->whole->group_count);
    program->joints = &program->narrow;
}

static void run_op(snw_program *program, const snw_op *op) {
    const snw_joint_set *joints = program->joints;
    switch ((snw_opcode)op->code) {
    case SNW_OP_SAMPLE:
        run_sample(program, op);
        break;
    case SNW_OP_REST:
        snw_pose_copy_joints(&program->stack->skeleton->rest, joints, push_pose(program));
        break;
    case SNW_OP_NEUTRAL:
        snw_pose_set_neutral(joints, push_pose(program));
        break;
    case SNW_OP_BOTTOM:
        snw_pose_copy_joints(program->stack, joints, push_pose(program));
        break;
    case SNW_OP_SUBTRACT:
        run_combine(program, op, SNW_COMBINE_SUBTRACT, program->tables.clips[op->combine.index].reference);
        break;
    case SNW_OP_BLEND:
        run_blend(program, op);
        break;
    case SNW_OP_WEIGHTS:
        break;
    case SNW_OP_LONG_BLEND:
        run_long_blend(program, op);
        break;
    case SNW_OP_LERP:
        run_combine(program, op, SNW_COMBINE_LERP, pop_poses(program, 1));
        break;
    case SNW_OP_ADD:
        run_combine(program, op, SNW_COMBINE_ADD, pop_poses(program, 1));
        break;
    case SNW_OP_CUSTOM:
        run_custom(program, op);
        break;
    case SNW_OP_MEASURE_OFFSET:
        run_measure_offset(program, op);
        break;
    case SNW_OP_ADD_OFFSET:
        run_add_offset(program, op, top_pose(program));
        break;
    case SNW_OP_FORK_OFFSET:
        run_fork_offset(program, op);
        break;
    case SNW_OP_NARROW:
        narrow_to_layer(program, op->narrow.layer);
        break;
    case SNW_OP_UNNARROW:
        program->joints = program->whole;
        break;
    case SNW_OP_WIDEN:
        snw_pose_widen(top_pose(program), joints, program->whole);
        program->joints = program->whole;
        break;
    }
}

void snw_program_run(snw_program *program) {
    if (program->take) {
        program->take(program->taker, program);
    } else {
        for (int32_t i = 0; i < program->op_count; i++)
            run_op(program, &program->ops[i]);
    }
    program->op_count = 0;
}
