// Reading and turning single joints of a pose, from outside their own space.
#ifndef SNW_POSE_JOINTS_H
#define SNW_POSE_JOINTS_H

#include "asset/skeleton.h"

static inline snw_matrix snw_local_matrix(const snw_pose *pose, int32_t joint) {
    return snw_matrix_from_transform(snw_pose_joint(pose, joint));
}

// From model space to the space of a joint's parent, where its local transform is.
static inline snw_matrix snw_model_to_parent(const snw_pose *pose, int32_t joint) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, joint));
    return snw_inverse_of(&parent);
}

// In model space.
snw_vec3 snw_joint_position(const snw_pose *pose, int32_t joint);

// A joint's local transform as it would be if no scale hid it. A matrix that is scaled to nothing has lost its
// rotation, and that of every joint below it.
snw_transform snw_shown_joint(const snw_pose *pose, int32_t joint);

// The model matrix that those make. The identity for SNW_NONE.
snw_matrix snw_shown_matrix(const snw_pose *pose, int32_t joint);

// The same for every joint.
void snw_shown_matrices(const snw_pose *pose, snw_matrix *out);

// Whether or not the joint is hidden.
static inline snw_quat snw_model_rotation(const snw_pose *pose, int32_t joint) {
    snw_matrix model = snw_shown_matrix(pose, joint);
    return snw_rotation_of(&model);
}

snw_quat snw_local_rotation(const snw_pose *pose, int32_t joint);

// Normalises, and ignores a rotation that is not finite.
void snw_set_local_rotation(snw_pose *pose, int32_t joint, snw_quat rotation);

// Turns a joint, in its parent's space.
void snw_turn_joint(snw_pose *pose, int32_t joint, snw_quat turn);

void snw_set_model_rotation(snw_pose *pose, int32_t joint, snw_quat rotation);
void snw_move_joint(snw_pose *pose, int32_t joint, snw_vec3 model_offset);

static inline void snw_turn_in_model(snw_pose *pose, int32_t joint, snw_quat turn) {
    snw_set_model_rotation(pose, joint, snw_quat_mul(turn, snw_model_rotation(pose, joint)));
}

static inline void snw_place_joint(snw_pose *pose, int32_t joint, snw_vec3 model_place) {
    snw_move_joint(pose, joint, snw_vec3_sub(model_place, snw_joint_position(pose, joint)));
}

#endif
