#include "pose/joints.h"

snw_matrix snw_matrix_under(const snw_pose *pose, int32_t joint, int32_t ancestor) {
    snw_matrix below = snw_matrix_identity();
    for (; joint > ancestor; joint = snw_parent_of(pose->skeleton, joint)) {
        snw_matrix local = snw_local_matrix(pose, joint);
        below = snw_matrix_mul(&local, &below);
    }
    return below;
}

snw_vec3 snw_joint_position(const snw_pose *pose, int32_t joint) {
    snw_matrix model = snw_pose_model_matrix(pose, joint);
    return snw_matrix_position(&model);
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

void snw_weigh_rotation(snw_pose *pose, int32_t joint, snw_quat animated, float weight) {
    if (weight <= 0)
        snw_set_rotation_at(pose->groups, pose->skeleton->joint_ranks[joint], animated);
    else if (weight < 1)
        snw_set_local_rotation(pose, joint, snw_quat_slerp(animated, snw_local_rotation(pose, joint), weight));
}

void snw_set_model_rotation(snw_pose *pose, int32_t joint, snw_quat rotation) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, joint));
    snw_matrix local = snw_local_matrix(pose, joint);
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
