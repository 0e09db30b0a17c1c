// The editor's three tools.
#include "viewer/editor.h"

#include "sinew/ik.h"

static int32_t parent_of(const snw_pose *pose, int32_t joint) {
    return snw_skeleton_data(snw_pose_skeleton(pose))->joints[joint].parent;
}

static snw_matrix into_parent(const snw_pose *pose, int32_t joint) {
    snw_matrix matrix = snw_pose_model_matrix(pose, parent_of(pose, joint));
    snw_matrix_invert(&matrix, &matrix);
    return matrix;
}

void pose_turn(snw_pose *pose, int32_t joint, snw_vec3 turn) {
    snw_matrix inverse = into_parent(pose, joint);
    snw_vec3 normal = snw_vec3_cross(snw_matrix_column(&inverse, 0), snw_matrix_column(&inverse, 1));
    float handedness = snw_vec3_dot(normal, snw_matrix_column(&inverse, 2)) < 0 ? -1 : 1; // a mirror reverses a turn
    snw_vec3 axis = snw_vec3_normalize(snw_matrix_vector(&inverse, turn));
    snw_transform local = snw_pose_joint(pose, joint);
    snw_quat change = snw_quat_from_vector(snw_vec3_scale(axis, handedness * snw_vec3_length(turn)));
    local.rotation = snw_quat_normalize(snw_quat_mul(change, local.rotation));
    snw_pose_set_joint(pose, joint, local);
}

void pose_move(snw_pose *pose, int32_t joint, snw_vec3 target) {
    snw_matrix inverse = into_parent(pose, joint);
    snw_transform local = snw_pose_joint(pose, joint);
    local.translation = snw_matrix_point(&inverse, target);
    snw_pose_set_joint(pose, joint, local);
}

void pose_reach(snw_pose *pose, int32_t joint, int32_t bones, snw_vec3 target) {
    int32_t root = joint;
    int32_t count = 0;
    for (; count < bones && parent_of(pose, root) != SNW_NONE; count++)
        root = parent_of(pose, root);
    if (count == 0)
        pose_move(pose, joint, target);
    else if (count == 2)
        snw_ik_two_bone(pose, &(snw_two_bone){.root = root, .middle = parent_of(pose, joint), .end = joint}, target, 1);
    else
        snw_ik_chain(pose, &(snw_chain){.root = root, .tip = joint}, target, 1);
}
