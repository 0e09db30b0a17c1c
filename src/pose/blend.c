#include "pose/pose.h"

#include "core/number.h"

void snw_pose_combine(snw_pose *pose, const snw_pose *other, snw_combination how, float weight, const snw_mask *mask,
                      const snw_kernels *kernels, const snw_joint_set *joint_set) {
    if (how == SNW_COMBINE_SUBTRACT)
        kernels->subtract(pose, other, joint_set);
    else
        (how == SNW_COMBINE_ADD ? kernels->add : kernels->lerp)(pose, other, weight, mask ? mask->weights : NULL,
                                                                mask ? mask->channels : NULL, joint_set);
}

static snw_quat nlerp(snw_quat a, snw_quat b, float weight) {
    float from = 1 - weight, to = snw_quat_dot(a, b) < 0 ? -weight : weight;
    return snw_quat_normalize(
        (snw_quat){a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to, a.w * from + b.w * to});
}

// One joint's rotations in model space. It takes the place of a matrix in a pose's scratch.
typedef struct model_rotations {
    snw_quat own, other, result;
} model_rotations;

void snw_pose_combine_model_space(snw_pose *pose, const snw_pose *other, snw_combination how, float weight,
                                  const snw_mask *mask, const snw_kernels *kernels, const snw_joint_set *joint_set) {
    _Static_assert(sizeof(model_rotations) == sizeof(snw_matrix), "the scratch holds one for each joint");
    const snw_skeleton *skeleton = pose->skeleton;
    const model_rotations top = {snw_quat_identity(), snw_quat_identity(), snw_quat_identity()};
    model_rotations *joints = (model_rotations *)(void *)pose->scratch;
    size_t ranks = (size_t)SNW_MIN(joint_set->group_count * SNW_LANES, skeleton->data.joint_count);
    for (size_t rank = 0; rank < ranks; rank++) {
        int32_t j = skeleton->ranked_joints[rank], parent = skeleton->data.joints[j].parent;
        const model_rotations *above = parent == SNW_NONE ? &top : &joints[parent];
        snw_quat local = snw_rotation_at(pose->groups, rank), given = snw_rotation_at(other->groups, rank);
        model_rotations *own = &joints[j];
        float w = mask ? weight * mask->weights[rank] : weight;
        own->own = snw_quat_mul(above->own, local);
        own->other = how == SNW_COMBINE_ADD ? given : snw_quat_mul(above->other, given);
        if (how == SNW_COMBINE_SUBTRACT)
            own->result = snw_quat_mul(own->own, snw_quat_inverse(own->other));
        else if (w == 0) // a joint outside the mask follows its parent
            own->result = snw_quat_mul(above->result, local);
        else if (how == SNW_COMBINE_ADD)
            own->result = snw_quat_mul(nlerp(snw_quat_identity(), own->other, w), own->own);
        else
            own->result = nlerp(own->own, own->other, w);
    }
    snw_pose_combine(pose, other, how, weight, mask, kernels, joint_set); // for all but the rotations
    for (size_t rank = 0; rank < ranks; rank++) {
        int32_t j = skeleton->ranked_joints[rank], parent = skeleton->data.joints[j].parent;
        snw_quat q = joints[j].result;
        if (parent != SNW_NONE && how != SNW_COMBINE_SUBTRACT)
            q = snw_quat_mul(snw_quat_inverse(joints[parent].result), q);
        snw_set_rotation_at(pose->groups, rank, snw_quat_normalize(q));
    }
}

snw_status snw_pose_blend(const snw_pose *const *poses, const float *weights, int32_t count, snw_pose *out) {
    float total = 0;
    int32_t heaviest = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!poses[i] || !snw_skeleton_equal(poses[i]->skeleton, out->skeleton) || !snw_is_usable(weights[i]) ||
            weights[i] < 0)
            return SNW_ERROR_ARGUMENT;
        total += weights[i];
        heaviest = weights[i] > weights[heaviest] ? i : heaviest;
    }
    if (count < 0)
        return SNW_ERROR_ARGUMENT;
    if (total < 1e-30f)
        snw_pose_reset(out);
    else
        out->skeleton->kernels->blend(poses, weights, 1 / total, count, heaviest, &out->skeleton->everything, out);
    return SNW_OK;
}

static snw_status combine_checked(snw_pose *pose, const snw_pose *other, snw_combination how, float weight,
                                  const snw_mask *mask, bool in_model_space) {
    const snw_skeleton *skeleton = pose->skeleton;
    bool in_range = how == SNW_COMBINE_LERP ? weight >= 0 && weight <= 1 : fabsf(weight) <= SNW_MAX_ADDITIVE_WEIGHT;
    if (!in_range || !snw_skeleton_equal(skeleton, other->skeleton) ||
        (mask && !snw_skeleton_equal(skeleton, mask->skeleton)))
        return SNW_ERROR_ARGUMENT;
    (in_model_space ? snw_pose_combine_model_space : snw_pose_combine)(pose, other, how, weight, mask,
                                                                       skeleton->kernels, &skeleton->everything);
    return SNW_OK;
}

snw_status snw_pose_lerp(snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask) {
    return combine_checked(pose, other, SNW_COMBINE_LERP, weight, mask, false);
}

snw_status snw_pose_lerp_model_space(snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask) {
    return combine_checked(pose, other, SNW_COMBINE_LERP, weight, mask, true);
}

snw_status snw_pose_add(snw_pose *pose, const snw_pose *difference, float weight, const snw_mask *mask) {
    return combine_checked(pose, difference, SNW_COMBINE_ADD, weight, mask, false);
}

snw_status snw_pose_add_model_space(snw_pose *pose, const snw_pose *difference, float weight, const snw_mask *mask) {
    return combine_checked(pose, difference, SNW_COMBINE_ADD, weight, mask, true);
}

snw_status snw_pose_subtract(snw_pose *pose, const snw_pose *reference) {
    return combine_checked(pose, reference, SNW_COMBINE_SUBTRACT, 1, NULL, false);
}

snw_status snw_pose_subtract_model_space(snw_pose *pose, const snw_pose *reference) {
    return combine_checked(pose, reference, SNW_COMBINE_SUBTRACT, 1, NULL, true);
}
