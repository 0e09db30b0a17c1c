// Aiming a chain at a target.
//
// From the root down, each joint takes an equal share of the turn that is still needed: a third, then half of what is
// left, then all of it. So the turn is spread evenly, and the tip makes up for whatever a limit held back above it.
#include "ik/ik.h"

typedef struct line_of_sight {
    snw_vec3 eye;
    snw_vec3 direction; // unit
} line_of_sight;

// In whatever space the tip's matrix is in.
static line_of_sight sight_from(const snw_matrix *tip, const snw_aim *aim) {
    return (line_of_sight){.eye = snw_matrix_point(tip, aim->offset),
                           .direction = snw_vec3_normalize(snw_matrix_vector(tip, aim->forward))};
}

// The turn about `pivot` that makes a line of sight pass through `target`. A turn keeps distances from its pivot, so it
// must take the point of the line that is as far from the pivot as the target is.
static snw_quat turn_to_see(line_of_sight sight, snw_vec3 pivot, snw_vec3 target) {
    snw_vec3 to_eye = snw_vec3_sub(sight.eye, pivot);
    snw_vec3 to_target = snw_vec3_sub(target, pivot);
    float along = snw_vec3_dot(to_eye, sight.direction);
    float discriminant = along * along - snw_length_squared(to_eye) + snw_length_squared(to_target);
    float distance = sqrtf(SNW_MAX(discriminant, 0)) - along;
    return snw_quat_between(snw_add_scaled(to_eye, sight.direction, SNW_MAX(distance, 0)), to_target);
}

// Brings a target that lies outside `max_angle` to the edge of that cone.
static snw_vec3 limit_target(const snw_aim *aim, const snw_matrix *animated_tip, snw_vec3 target) {
    if (aim->max_angle <= 0)
        return target;
    line_of_sight sight = sight_from(animated_tip, aim);
    snw_quat turn = snw_quat_between(sight.direction, snw_vec3_sub(target, sight.eye));
    if (snw_quat_angle(turn) <= aim->max_angle)
        return target;
    snw_vec3 direction = snw_quat_rotate(snw_limit_turn(turn, aim->max_angle), sight.direction);
    return snw_add_scaled(sight.eye, direction, snw_vec3_distance(target, sight.eye));
}

// The whole turn that is still needed, in the space of the joint's parent.
static snw_quat needed_turn(const snw_pose *pose, const snw_aim *aim, int32_t joint, snw_vec3 model_target) {
    snw_matrix to_parent = snw_model_to_parent(pose, joint);
    snw_matrix tip = snw_matrix_under(pose, aim->tip, snw_parent_of(pose->skeleton, joint));
    line_of_sight sight = sight_from(&tip, aim);
    snw_vec3 target = snw_matrix_point(&to_parent, model_target);
    // The shortest turn of the line of sight keeps a head level. Only the tip allows for the eye moving as it turns.
    if (joint != aim->tip)
        return snw_quat_between(sight.direction, snw_vec3_sub(target, sight.eye));
    return turn_to_see(sight, snw_matrix_position(&tip), target);
}

// The eye moves as the chain turns, so a near target can end outside the limit that was judged from the start.
static void obey_max_angle(snw_pose *pose, const snw_aim *aim, const snw_matrix *animated_tip) {
    snw_matrix to_parent = snw_model_to_parent(pose, aim->tip);
    snw_matrix tip = snw_pose_model_matrix(pose, aim->tip);
    snw_vec3 before = snw_matrix_vector(animated_tip, aim->forward);
    snw_vec3 now = snw_matrix_vector(&tip, aim->forward);
    snw_vec3 allowed = snw_quat_rotate(snw_limit_turn(snw_quat_between(before, now), aim->max_angle), before);
    snw_quat turn_back = snw_quat_between(snw_matrix_vector(&to_parent, now), snw_matrix_vector(&to_parent, allowed));
    snw_turn_joint(pose, aim->tip, turn_back);
}

static void obey_max_joint_angle(snw_pose *pose, const snw_aim *aim, const snw_chain_joint *tip) {
    snw_quat turn = snw_turn_between(tip->animated, snw_local_rotation(pose, tip->joint));
    snw_set_local_rotation(pose, tip->joint, snw_quat_mul(snw_limit_turn(turn, aim->max_joint_angle), tip->animated));
}

static bool is_usable_aim(const snw_aim *aim) {
    return snw_is_usable_vector(aim->forward) && snw_is_usable_vector(aim->offset) && snw_is_usable(aim->max_angle) &&
           snw_is_usable(aim->max_joint_angle);
}

static snw_aim with_default_forward(const snw_skeleton *skeleton, snw_aim aim) {
    if (snw_is_zero_vector(aim.forward)) {
        snw_matrix rest_to_tip = snw_inverse_of(&skeleton->rest_matrices[aim.tip]);
        aim.forward = snw_matrix_vector(&rest_to_tip, snw_front_vector(skeleton->data.axes));
    }
    return aim;
}

snw_status snw_ik_aim(snw_pose *pose, const snw_aim *aim, snw_vec3 target, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, aim->root, aim->tip);
    if (count == 0 || !is_usable_aim(aim) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    const snw_aim settings = with_default_forward(pose->skeleton, *aim);
    snw_matrix animated_tip = snw_pose_model_matrix(pose, aim->tip);
    target = limit_target(&settings, &animated_tip, target);
    const snw_chain_joint *joints = snw_list_chain(pose, aim->tip, count);
    for (int32_t i = 0; i < count; i++) {
        snw_quat needed = needed_turn(pose, &settings, joints[i].joint, target);
        snw_quat turn = snw_share_of_turn(needed, 1 / (float)(count - i));
        snw_turn_joint(pose, joints[i].joint, snw_limit_turn(turn, aim->max_joint_angle));
    }
    if (aim->max_angle > 0) {
        obey_max_angle(pose, &settings, &animated_tip);
        obey_max_joint_angle(pose, &settings, &joints[count - 1]); // which that correction may have broken
    }
    snw_weigh_chain(pose, joints, count, weight);
    return SNW_OK;
}
