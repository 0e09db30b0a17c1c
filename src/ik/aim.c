// Aiming a chain at a target.
#include "ik/ik.h"

// The turn about the origin that makes the ray from `eye` along a unit `sight` pass through `target`.
static snw_quat turn_to_see(snw_vec3 eye, snw_vec3 sight, snw_vec3 target) {
    float along = snw_vec3_dot(eye, sight);
    float square = along * along - snw_vec3_dot(eye, eye) + snw_vec3_dot(target, target);
    float distance = SNW_MAX(sqrtf(SNW_MAX(square, 0)) - along, 0);
    return snw_quat_between(snw_add_scaled(eye, sight, distance), target);
}

static snw_vec3 limit_aim(const snw_pose *pose, const snw_aim *aim, snw_vec3 forward, snw_vec3 target) {
    snw_matrix tip = snw_pose_model_matrix(pose, aim->tip);
    snw_vec3 eye = snw_matrix_point(&tip, aim->offset), sight = snw_vec3_normalize(snw_matrix_vector(&tip, forward));
    snw_quat turn = snw_quat_between(sight, snw_vec3_sub(target, eye));
    if (!(aim->max_angle > 0) || snw_quat_angle(turn) <= aim->max_angle)
        return target;
    return snw_add_scaled(eye, snw_quat_rotate(snw_limit_turn(turn, aim->max_angle), sight),
                          snw_vec3_distance(target, eye));
}

// The shortest turn of the line of sight keeps a head level; only the tip then corrects for the eye's offset.
static snw_quat aim_turn(const snw_pose *pose, const snw_aim *aim, int32_t joint, snw_vec3 forward, snw_vec3 target) {
    int32_t above = snw_parent_of(pose->skeleton, joint);
    snw_matrix parent = snw_pose_model_matrix(pose, above), to_parent = snw_inverse_of(&parent);
    snw_matrix tip = snw_matrix_under(pose, aim->tip, above);
    snw_vec3 eye = snw_matrix_point(&tip, aim->offset), sight = snw_vec3_normalize(snw_matrix_vector(&tip, forward));
    snw_vec3 pivot = snw_matrix_position(&tip), goal = snw_matrix_point(&to_parent, target);
    return joint == aim->tip ? turn_to_see(snw_vec3_sub(eye, pivot), sight, snw_vec3_sub(goal, pivot))
                             : snw_quat_between(sight, snw_vec3_sub(goal, eye));
}

// The eye moves as the chain turns, so a near target can end outside the limit that was judged from the start.
static void keep_aim_within(snw_pose *pose, const snw_aim *aim, snw_vec3 forward, const snw_matrix *animated) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, aim->tip));
    snw_matrix to_parent = snw_inverse_of(&parent), tip = snw_pose_model_matrix(pose, aim->tip);
    snw_vec3 before = snw_matrix_vector(animated, forward), now = snw_matrix_vector(&tip, forward);
    snw_vec3 allowed = snw_quat_rotate(snw_limit_turn(snw_quat_between(before, now), aim->max_angle), before);
    snw_turn_joint(pose, aim->tip,
                   snw_quat_between(snw_matrix_vector(&to_parent, now), snw_matrix_vector(&to_parent, allowed)));
}

snw_status snw_ik_aim(snw_pose *pose, const snw_aim *aim, snw_vec3 target, float weight) {
    const snw_skeleton *skeleton = pose->skeleton;
    int32_t count = snw_chain_length(skeleton, aim->root, aim->tip);
    if (count == 0 || !snw_is_usable_vector(target) || !snw_is_usable_vector(aim->forward) ||
        !snw_is_usable_vector(aim->offset) ||
        !snw_is_usable_vector((snw_vec3){weight, aim->max_angle, aim->max_joint_angle}))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_matrix to_tip = snw_inverse_of(&skeleton->rest_matrices[aim->tip]);
    snw_matrix animated = snw_pose_model_matrix(pose, aim->tip);
    snw_vec3 forward = snw_is_zero_vector(aim->forward)
                           ? snw_matrix_vector(&to_tip, snw_front_vector(skeleton->data.axes))
                           : aim->forward;
    target = limit_aim(pose, aim, forward, target);
    const snw_chain_link *links = snw_list_chain(pose, aim->tip, count);
    for (int32_t i = 0; i < count; i++) {
        snw_quat turn = snw_share_of_turn(aim_turn(pose, aim, links[i].joint, forward, target), 1 / (float)(count - i));
        snw_turn_joint(pose, links[i].joint, snw_limit_turn(turn, aim->max_joint_angle));
    }
    if (aim->max_angle > 0) {
        keep_aim_within(pose, aim, forward, &animated);
        snw_quat from = links[count - 1].animated;
        snw_quat turn = snw_quat_mul(snw_local_rotation(pose, aim->tip), snw_quat_inverse(from));
        snw_set_local_rotation(pose, aim->tip, snw_quat_mul(snw_limit_turn(turn, aim->max_joint_angle), from));
    }
    snw_weigh_chain(pose, links, count, weight);
    return SNW_OK;
}
