#include "pose/joints.h"

snw_vec3 snw_joint_position(const snw_pose *pose, int32_t joint) {
    snw_matrix model = snw_pose_model_matrix(pose, joint);
    return snw_matrix_position(&model);
}

static float shown_scale(float scale, float rest, bool is_hidden_at_rest) {
    float usual = is_hidden_at_rest && fabsf(rest) < SNW_HIDDEN_SCALE ? 1 : rest;
    return fabsf(scale) < SNW_HIDDEN_SCALE * fabsf(usual) ? usual : scale;
}

snw_transform snw_shown_joint(const snw_pose *pose, int32_t joint) {
    snw_transform local = snw_pose_joint(pose, joint);
    snw_vec3 rest = pose->skeleton->data.joints[joint].rest.scale;
    bool is_hidden = pose->skeleton->is_hidden[joint];
    local.scale =
        (snw_vec3){shown_scale(local.scale.x, rest.x, is_hidden), shown_scale(local.scale.y, rest.y, is_hidden),
                   shown_scale(local.scale.z, rest.z, is_hidden)};
    return local;
}

static bool is_hidden_in(const snw_pose *pose, int32_t joint) {
    snw_vec3 shown = snw_shown_joint(pose, joint).scale;
    return !snw_is_zero_vector(snw_vec3_sub(shown, snw_pose_joint(pose, joint).scale));
}

snw_matrix snw_shown_matrix(const snw_pose *pose, int32_t joint) {
    int32_t hidden = joint;
    while (hidden != SNW_NONE && !is_hidden_in(pose, hidden))
        hidden = snw_parent_of(pose->skeleton, hidden);
    if (hidden == SNW_NONE) // as nearly always, and the bits are then those of the kernels
        return snw_pose_model_matrix(pose, joint);
    snw_matrix below = snw_matrix_identity();
    for (; joint != SNW_NONE; joint = snw_parent_of(pose->skeleton, joint)) {
        snw_matrix local = snw_matrix_from_transform(snw_shown_joint(pose, joint));
        below = snw_matrix_mul(&local, &below);
    }
    return below;
}

void snw_shown_matrices(const snw_pose *pose, snw_matrix *out) {
    for (int32_t j = 0; j < pose->skeleton->data.joint_count; j++) {
        int32_t parent = snw_parent_of(pose->skeleton, j);
        out[j] = snw_matrix_from_transform(snw_shown_joint(pose, j));
        if (parent != SNW_NONE)
            out[j] = snw_matrix_mul(&out[parent], &out[j]);
    }
}

snw_quat snw_local_rotation(const snw_pose *pose, int32_t joint) {
    return snw_rotation_at(pose->groups, pose->skeleton->joint_ranks[joint]);
}

void snw_set_local_rotation(snw_pose *pose, int32_t joint, snw_quat rotation) {
    if (snw_is_usable(snw_quat_dot(rotation, rotation)))
        snw_set_rotation_at(pose->groups, pose->skeleton->joint_ranks[joint], snw_quat_normalize(rotation));
}

void snw_turn_joint(snw_pose *pose, int32_t joint, snw_quat turn) {
    snw_set_local_rotation(pose, joint, snw_quat_mul(turn, snw_local_rotation(pose, joint)));
}

void snw_set_model_rotation(snw_pose *pose, int32_t joint, snw_quat rotation) {
    snw_matrix parent = snw_shown_matrix(pose, snw_parent_of(pose->skeleton, joint));
    snw_matrix local = snw_matrix_from_transform(snw_shown_joint(pose, joint));
    snw_matrix model = snw_matrix_mul(&parent, &local);
    snw_quat turn = snw_turn_between(snw_rotation_of(&model), rotation);
    snw_turn_joint(pose, joint, snw_turn_within(&parent, turn));
}

void snw_move_joint(snw_pose *pose, int32_t joint, snw_vec3 model_offset) {
    snw_matrix to_parent = snw_model_to_parent(pose, joint);
    snw_transform local = snw_pose_joint(pose, joint);
    local.translation = snw_vec3_add(local.translation, snw_matrix_vector(&to_parent, model_offset));
    snw_pose_set_joint(pose, joint, local);
}
