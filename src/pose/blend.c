// Blending, adding and subtracting whole poses. The kernels do the work in local space; model space is done here.
#include "pose/pose.h"

#include "core/assert.h"
#include "core/number.h"

#include <string.h>

void snw_find_growing(const snw_pose *pose, const snw_pose *reference, uint8_t *growing) {
    const float largest_ratio = 32;
    for (int32_t g = 0; g < pose->skeleton->group_count; g++) {
        for (int c = 0; c < 3; c++) {
            for (int lane = 0; lane < SNW_LANES; lane++) {
                float from = fabsf(reference->groups[g].scale[c][lane]);
                if (from < SNW_HIDDEN_SCALE || fabsf(pose->groups[g].scale[c][lane]) > largest_ratio * from)
                    growing[g] |= (uint8_t)(1U << lane);
            }
        }
    }
}

void snw_pose_combine(snw_pose *pose, const snw_pose *other, snw_combination how, float weight, const snw_mask *mask,
                      const snw_kernels *kernels, const snw_joint_set *joint_set) {
    const float *joint_weights = mask ? mask->weights : NULL;
    const float *channel_weights = mask ? mask->channels : NULL;
    switch (how) {
    case SNW_COMBINE_LERP:
        kernels->lerp(pose, other, weight, joint_weights, channel_weights, joint_set);
        break;
    case SNW_COMBINE_ADD:
        kernels->add(pose, other, weight, joint_weights, channel_weights, joint_set);
        break;
    case SNW_COMBINE_SUBTRACT:
        kernels->subtract(pose, other, joint_set);
        break;
    }
}

static snw_quat nlerp(snw_quat a, snw_quat b, float weight) {
    float from = 1 - weight;
    float to = snw_quat_dot(a, b) < 0 ? -weight : weight;
    return snw_quat_normalize(
        (snw_quat){a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to, a.w * from + b.w * to});
}

// As kernels/loops_add.h weighs a difference.
static snw_quat weigh_turn(snw_quat turn, float weight) {
    if (weight < 0)
        turn = snw_quat_inverse(turn);
    int32_t whole = (int32_t)fabsf(weight);
    snw_quat sum = nlerp(snw_quat_identity(), turn, fabsf(weight) - (float)whole);
    for (int32_t i = 0; i < whole; i++)
        sum = snw_quat_mul(sum, turn);
    return sum;
}

// One joint's rotations in model space. It takes the place of a matrix in a pose's scratch.
typedef struct model_rotations {
    snw_quat base;  // in the pose that is being changed
    snw_quat other; // in the other pose
    snw_quat result;
} model_rotations;

static void combine_joint(const model_rotations *parent, snw_quat base_local, snw_quat other_local, snw_combination how,
                          float weight, model_rotations *out) {
    out->base = snw_quat_mul(parent->base, base_local);
    // A difference holds turns in model space already, so they are not chained.
    out->other = how == SNW_COMBINE_ADD ? other_local : snw_quat_mul(parent->other, other_local);
    if (how == SNW_COMBINE_SUBTRACT)
        out->result = snw_turn_between(out->other, out->base);
    else if (weight == 0) // a joint outside the mask follows its parent
        out->result = snw_quat_mul(parent->result, base_local);
    else if (how == SNW_COMBINE_ADD)
        out->result = snw_quat_mul(weigh_turn(out->other, weight), out->base);
    else
        out->result = nlerp(out->base, out->other, weight);
}

void snw_pose_combine_model_space(snw_pose *pose, const snw_pose *other, snw_combination how, float weight,
                                  const snw_mask *mask, const snw_kernels *kernels, const snw_joint_set *joint_set) {
    _Static_assert(sizeof(model_rotations) == sizeof(snw_matrix), "the scratch holds one for each joint");
    const snw_skeleton *skeleton = pose->skeleton;
    const model_rotations origin = {
        .base = snw_quat_identity(), .other = snw_quat_identity(), .result = snw_quat_identity()};
    model_rotations *joints = (model_rotations *)(void *)pose->scratch;
    size_t rank_count = (size_t)SNW_MIN(joint_set->group_count * SNW_LANES, skeleton->data.joint_count);
    for (size_t rank = 0; rank < rank_count; rank++) {
        int32_t j = skeleton->ranked_joints[rank];
        int32_t parent = snw_parent_of(skeleton, j);
        SNW_ASSERT(parent == SNW_NONE || skeleton->joint_ranks[parent] < rank);
        const model_rotations *above = parent == SNW_NONE ? &origin : &joints[parent];
        float joint_weight = mask ? weight * mask->weights[rank] : weight;
        combine_joint(above, snw_rotation_at(pose->groups, rank), snw_rotation_at(other->groups, rank), how,
                      joint_weight, &joints[j]);
    }

    // Translations, scales and channels combine as in local space. The rotations that this writes are then replaced.
    snw_pose_combine(pose, other, how, weight, mask, kernels, joint_set);
    bool stays_in_model_space = how == SNW_COMBINE_SUBTRACT;
    for (size_t rank = 0; rank < rank_count; rank++) {
        int32_t j = skeleton->ranked_joints[rank];
        int32_t parent = snw_parent_of(skeleton, j);
        snw_quat rotation = joints[j].result;
        if (parent != SNW_NONE && !stays_in_model_space)
            rotation = snw_quat_mul(snw_quat_inverse(joints[parent].result), rotation);
        snw_set_rotation_at(pose->groups, rank, snw_quat_normalize(rotation));
    }
}

// A blend of differences grows wherever one of them does.
static void blend_growing(const snw_pose *const *poses, int32_t count, snw_pose *out) {
    for (int32_t g = 0; g < out->skeleton->group_count; g++) {
        uint8_t any = 0;
        for (int32_t i = 0; i < count; i++)
            any |= poses[i]->growing[g];
        out->growing[g] = any;
    }
}

snw_status snw_pose_blend(const snw_pose *const *poses, const float *weights, int32_t count, snw_pose *out) {
    const float least_total = 1e-30f; // whose reciprocal is still finite
    if (count < 0)
        return SNW_ERROR_ARGUMENT;
    float total = 0;
    int32_t heaviest = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!poses[i] || !snw_skeleton_equal(poses[i]->skeleton, out->skeleton))
            return SNW_ERROR_ARGUMENT;
        if (!snw_is_usable(weights[i]) || weights[i] < 0)
            return SNW_ERROR_ARGUMENT;
        total += weights[i];
        if (weights[i] > weights[heaviest])
            heaviest = i;
    }
    if (total < least_total) {
        snw_pose_reset(out);
        return SNW_OK;
    }
    out->skeleton->kernels->blend(poses, weights, 1 / total, count, heaviest, &out->skeleton->everything, out);
    blend_growing(poses, count, out);
    return SNW_OK;
}

static bool is_valid_weight(snw_combination how, float weight) {
    if (how == SNW_COMBINE_LERP)
        return weight >= 0 && weight <= 1;
    return fabsf(weight) <= SNW_MAX_ADDITIVE_WEIGHT;
}

typedef enum rotation_space { IN_LOCAL_SPACE, IN_MODEL_SPACE } rotation_space;

static snw_status combine_checked(snw_pose *pose, const snw_pose *other, snw_combination how, float weight,
                                  const snw_mask *mask, rotation_space space) {
    const snw_skeleton *skeleton = pose->skeleton;
    if (!is_valid_weight(how, weight) || !snw_skeleton_equal(skeleton, other->skeleton))
        return SNW_ERROR_ARGUMENT;
    if (mask && !snw_skeleton_equal(skeleton, mask->skeleton))
        return SNW_ERROR_ARGUMENT;
    snw_joint_set joints = skeleton->everything;
    switch (how) {
    case SNW_COMBINE_LERP:
        blend_growing((const snw_pose *const[]){pose, other}, 2, pose);
        break;
    case SNW_COMBINE_ADD:
        joints.growing = other->growing;
        break;
    case SNW_COMBINE_SUBTRACT:
        memset(pose->growing, 0, (size_t)skeleton->group_count);
        snw_find_growing(pose, other, pose->growing);
        joints.growing = pose->growing;
        break;
    }
    if (space == IN_MODEL_SPACE)
        snw_pose_combine_model_space(pose, other, how, weight, mask, skeleton->kernels, &joints);
    else
        snw_pose_combine(pose, other, how, weight, mask, skeleton->kernels, &joints);
    return SNW_OK;
}

snw_status snw_pose_lerp(snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask) {
    return combine_checked(pose, other, SNW_COMBINE_LERP, weight, mask, IN_LOCAL_SPACE);
}

snw_status snw_pose_lerp_model_space(snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask) {
    return combine_checked(pose, other, SNW_COMBINE_LERP, weight, mask, IN_MODEL_SPACE);
}

snw_status snw_pose_add(snw_pose *pose, const snw_pose *difference, float weight, const snw_mask *mask) {
    return combine_checked(pose, difference, SNW_COMBINE_ADD, weight, mask, IN_LOCAL_SPACE);
}

snw_status snw_pose_add_model_space(snw_pose *pose, const snw_pose *difference, float weight, const snw_mask *mask) {
    return combine_checked(pose, difference, SNW_COMBINE_ADD, weight, mask, IN_MODEL_SPACE);
}

snw_status snw_pose_subtract(snw_pose *pose, const snw_pose *reference) {
    return combine_checked(pose, reference, SNW_COMBINE_SUBTRACT, 1, NULL, IN_LOCAL_SPACE);
}

snw_status snw_pose_subtract_model_space(snw_pose *pose, const snw_pose *reference) {
    return combine_checked(pose, reference, SNW_COMBINE_SUBTRACT, 1, NULL, IN_MODEL_SPACE);
}
