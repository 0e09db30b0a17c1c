// Aiming a chain at a target.
//
// From the root down, each joint takes an equal share of the turn that is still needed: a third, then half of what is
// left, then all of it. So the turn is spread evenly, and the tip makes up for whatever a limit held back above it.
//
// The shortest turn to a target that is both aside and above would roll a head. So each turn ends with a twist about
// the line of sight, which makes it the same as a yaw about the vertical and then a pitch.
#include "ik/ik.h"

// A steep line of sight has no level side, so the shortest turn takes over. It begins to where the cosines of the
// animated pitch and the new one multiply to less than this, as at 75 degrees from level, and grows by this gain.
#define STEEP 0.25f
#define STEEP_GAIN 2

// The cosines of the body's lean between which the vertical passes from the model's to the body's own.
#define UPRIGHT 0.5f
#define LYING 0.2f

typedef struct line_of_sight {
    snw_vec3 eye;
    snw_vec3 direction; // unit
} line_of_sight;

// What keeps the tip as level as the animation has it.
typedef struct horizon {
    snw_vec3 up;       // unit, in model space
    snw_vec3 animated; // the direction of sight, likewise
    snw_vec3 side;     // up x animated
    snw_vec3 tip_side; // the direction of that in the tip's own space
} horizon;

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

// One who stands, or leans as a runner does, keeps level with the ground. One who lies turns about the spine.
static snw_vec3 choose_vertical(const snw_pose *pose, int32_t root) {
    snw_vec3 up = snw_up_vector(pose->skeleton->data.axes);
    int32_t body = snw_parent_of(pose->skeleton, root);
    if (body == SNW_NONE)
        return up;
    // A row of the rest matrix is that axis of the model as the joint sees it.
    const float *row = pose->skeleton->rest_matrices[body].m[snw_is_z_up(pose->skeleton->data.axes) ? 2 : 1];
    snw_matrix posed = snw_pose_model_matrix(pose, body);
    snw_vec3 own_up = snw_vec3_normalize((snw_vec3){row[0], row[1], row[2]});
    snw_vec3 body_up = snw_vec3_normalize(snw_matrix_vector(&posed, own_up));
    float upright = snw_clamp((snw_vec3_dot(body_up, up) - LYING) / (UPRIGHT - LYING), 0, 1);
    return snw_vec3_normalize(snw_vec3_lerp(body_up, up, upright));
}

static horizon find_horizon(const snw_pose *pose, const snw_aim *aim, const snw_matrix *tip, const snw_matrix *to_tip) {
    horizon level = {.up = choose_vertical(pose, aim->root), .animated = sight_from(tip, aim).direction};
    level.side = snw_vec3_cross(level.up, level.animated);
    level.tip_side = snw_vec3_normalize(snw_matrix_vector(to_tip, level.side));
    return level;
}

// Where the horizon's side belongs when the sight is along a unit `direction`, in model space.
static snw_vec3 level_side(const horizon *level, snw_vec3 direction) {
    snw_vec3 side = snw_vec3_scale(snw_vec3_cross(level->up, direction), snw_vec3_length(level->side));
    snw_vec3 carried = snw_quat_rotate(snw_quat_between(level->animated, direction), snw_vec3_normalize(level->side));
    float doubt = STEEP - snw_vec3_length(side);
    return snw_add_scaled(side, carried, STEEP_GAIN * SNW_MAX(doubt, 0));
}

// The turn about a unit `axis` that takes `from` nearest to `to`. The identity if either lies along the axis.
static snw_quat twist_between(snw_vec3 axis, snw_vec3 from, snw_vec3 to) {
    from = snw_across(snw_vec3_normalize(from), axis);
    to = snw_across(snw_vec3_normalize(to), axis);
    float angle = snw_atan2(snw_vec3_dot(snw_vec3_cross(from, to), axis), snw_vec3_dot(from, to));
    return snw_quat_from_axis_angle(axis, angle);
}

// The whole turn that is still needed, in the space of the joint's parent.
static snw_quat needed_turn(const snw_pose *pose, const snw_aim *aim, const horizon *level, int32_t joint,
                            snw_vec3 model_target) {
    int32_t above = snw_parent_of(pose->skeleton, joint);
    snw_matrix parent = snw_pose_model_matrix(pose, above);
    snw_matrix to_parent;
    if (!snw_invert_space(&parent, &to_parent))
        return snw_quat_identity();
    snw_matrix tip = snw_matrix_under(pose, aim->tip, above);
    line_of_sight sight = sight_from(&tip, aim);
    snw_vec3 target = snw_bounded(snw_matrix_point(&to_parent, model_target));
    // Only the tip allows for the eye moving as it turns.
    snw_vec3 pivot = joint == aim->tip ? snw_matrix_position(&tip) : sight.eye;
    snw_quat swing = turn_to_see(sight, pivot, target);

    // A twist about the line from the pivot to the target keeps the target in sight.
    snw_vec3 direction = snw_vec3_normalize(snw_matrix_vector(&parent, snw_quat_rotate(swing, sight.direction)));
    snw_vec3 side = snw_quat_rotate(swing, snw_matrix_vector(&tip, level->tip_side));
    snw_vec3 wanted = snw_matrix_vector(&to_parent, level_side(level, direction));
    return snw_quat_mul(twist_between(snw_direction(pivot, target), side, wanted), swing);
}

// The eye moves as the chain turns, so a near target can end outside the limit that was judged from the start.
static void obey_max_angle(snw_pose *pose, const snw_aim *aim, const snw_matrix *animated_tip) {
    snw_matrix to_parent;
    if (!snw_invert_parent(pose, aim->tip, &to_parent))
        return;
    snw_matrix tip = snw_pose_model_matrix(pose, aim->tip);
    snw_vec3 before = sight_from(animated_tip, aim).direction;
    snw_vec3 now = sight_from(&tip, aim).direction;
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

snw_vec3 snw_usual_forward(const snw_skeleton *skeleton, int32_t tip) {
    snw_matrix rest_to_tip = snw_rest_to_joint(skeleton, tip);
    return snw_vec3_normalize(snw_matrix_vector(&rest_to_tip, skeleton->body.front));
}

snw_status snw_ik_aim(snw_pose *pose, const snw_aim *aim, snw_vec3 target, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, aim->root, aim->tip);
    if (count == 0 || !is_usable_aim(aim) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_aim settings = *aim;
    if (snw_is_zero_vector(aim->forward))
        settings.forward = snw_usual_forward(pose->skeleton, aim->tip);
    snw_matrix animated_tip = snw_pose_model_matrix(pose, aim->tip);
    snw_matrix to_tip;
    // A tip that is scaled to nothing has no line of sight.
    if (!snw_invert_space(&animated_tip, &to_tip))
        return SNW_OK;
    const horizon level = find_horizon(pose, &settings, &animated_tip, &to_tip);
    target = limit_target(&settings, &animated_tip, target);
    const snw_chain_joint *joints = snw_list_chain(pose, aim->tip, count);
    for (int32_t i = 0; i < count; i++) {
        snw_quat needed = needed_turn(pose, &settings, &level, joints[i].joint, target);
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
