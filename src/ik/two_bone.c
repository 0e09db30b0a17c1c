// Reaching with an arm or a leg, in closed form.
//
//                   middle
//                    /\             ^
//            upper  /  \  lower     | bend
//                  /    \           |
//             root ------ end       +--> line          the hinge is bend x line
//
// The limb's shape is measured, a new one with the same bones is built to the target, and the root and the middle joint
// are turned to match it. All this is in the space of the root's parent, so that no scale or mirror above it matters.
#include "ik/ik.h"

// The sine of the cone around the pole, 5 degrees, inside which the animation's plane takes over.
#define POLE_CONE 0.087f

// An animation whose middle joint is off the line by less than this share of the upper bone, as when a knee is bent by
// 12 degrees, is too straight to trust: it may be locked past straight, or knock sideways, and bending it further would
// magnify that. The usual bend is then mixed in, this many times as fast as the animation's fades, so that it soon
// prevails.
#define NEARLY_STRAIGHT 0.11f
#define USUAL_BEND_GAIN 4

// The same share for the rest pose, below which it does not say how the limb bends. A slight bend is a rigger's hint in
// a finger or a dog's leg, but in a person's arm or leg it may be only the shape of the bones.
#define STRAIGHT_AT_REST 0.01f
#define STRAIGHT_IN_A_BODY 0.09f
// An arm or a leg is at least this share of the rig's size.
#define SHORTEST_LIMB 0.15f

// What is divided by in place of a shorter length. No vector so short has a direction.
#define SHORTEST_LENGTH 1e-18f

typedef struct limb_shape {
    snw_vec3 upper, lower;
    snw_vec3 line, bend; // unit, and at right angles
} limb_shape;

// A leg points down, and ends within half its length of the bottom of the rig. Its knee goes forward. Anything else is
// taken for an arm, whose elbow goes back, or down if the arm points forward.
static snw_vec3 natural_bend(const snw_skeleton *skeleton, const snw_two_bone *limb, snw_vec3 line, float length) {
    snw_vec3 down = snw_vec3_scale(snw_up_vector(skeleton->data.axes), -1);
    snw_vec3 front = skeleton->body.front;
    bool is_low = snw_rest_height(skeleton, limb->end) - skeleton->body.bottom < length / 2;
    if (is_low && snw_vec3_dot(line, down) > 0.5f)
        return front;
    return snw_add_scaled(snw_vec3_scale(front, -1), down, fabsf(snw_vec3_dot(line, front)));
}

snw_vec3 snw_usual_bend(const snw_skeleton *skeleton, const snw_two_bone *limb) {
    if (!snw_is_zero_vector(limb->bend))
        return limb->bend;
    snw_vec3 root = snw_rest_position(skeleton, limb->root);
    snw_vec3 line = snw_direction(root, snw_rest_position(skeleton, limb->end));
    snw_vec3 bend = snw_across(snw_direction(root, snw_rest_position(skeleton, limb->middle)), line);
    float length = snw_rest_distance(skeleton, limb->root, limb->end);
    bool is_of_a_body = skeleton->body.is_upright && length > SHORTEST_LIMB * skeleton->data.extent;
    if (snw_vec3_length(bend) < (is_of_a_body ? STRAIGHT_IN_A_BODY : STRAIGHT_AT_REST))
        bend = snw_perpendicular(line, natural_bend(skeleton, limb, line, length));
    snw_matrix rest_to_root = snw_rest_to_joint(skeleton, limb->root);
    return snw_vec3_normalize(snw_matrix_vector(&rest_to_root, bend));
}

static limb_shape measure_limb(const snw_pose *pose, const snw_two_bone *limb) {
    snw_matrix root = snw_local_matrix(pose, limb->root);
    snw_matrix middle = snw_matrix_under(pose, limb->middle, limb->root);
    snw_matrix end = snw_matrix_under(pose, limb->end, limb->middle);
    limb_shape shape = {.upper = snw_matrix_vector(&root, snw_matrix_position(&middle)),
                        .lower = snw_matrix_vector(&root, snw_matrix_vector(&middle, snw_matrix_position(&end)))};
    shape.line = snw_vec3_normalize(snw_vec3_add(shape.upper, shape.lower));
    if (snw_is_zero_vector(shape.line)) // it is folded shut
        shape.line = snw_perpendicular(snw_vec3_normalize(shape.upper), shape.line);
    snw_vec3 bend = snw_across(snw_vec3_normalize(shape.upper), shape.line);
    snw_vec3 usual = snw_perpendicular(shape.line, snw_matrix_vector(&root, snw_usual_bend(pose->skeleton, limb)));
    float doubt = NEARLY_STRAIGHT - snw_vec3_length(bend);
    bend = snw_add_scaled(bend, usual, USUAL_BEND_GAIN * SNW_MAX(doubt, 0));
    shape.bend = snw_perpendicular(shape.line, bend);
    return shape;
}

// In the soft part of the reach the end falls behind its target, and only ever approaches full length.
static float soften_distance(float distance, float reach, float softness) {
    float soft_part = reach * snw_clamp(softness, 0, 1);
    float hard_part = reach - soft_part;
    if (soft_part > 0 && distance > hard_part)
        return reach - soft_part * snw_exp((hard_part - distance) / SNW_MAX(soft_part, SHORTEST_LENGTH));
    return SNW_MIN(distance, reach);
}

// Toward the pole. As the line nears the pole that stops being a direction, and the animation's bend fills in.
static snw_vec3 choose_bend(const limb_shape *animated, snw_vec3 line, snw_vec3 pole) {
    snw_vec3 carried = snw_quat_rotate(snw_quat_between(animated->line, line), animated->bend);
    snw_vec3 toward_pole = snw_across(pole, line);
    float doubt = POLE_CONE - snw_vec3_length(toward_pole);
    return snw_perpendicular(line, snw_add_scaled(toward_pole, carried, SNW_MAX(doubt, 0)));
}

// The same bones with the end at `target`. `pole` is a direction, or zero. Both are from the root.
static limb_shape reach_for(const limb_shape *animated, snw_vec3 target, snw_vec3 pole, float softness) {
    limb_shape shape = {.line = snw_vec3_normalize(target)};
    if (snw_is_zero_vector(shape.line))
        shape.line = animated->line;
    shape.bend = choose_bend(animated, shape.line, pole);

    float upper = snw_vec3_length(animated->upper);
    float lower = snw_vec3_length(animated->lower);
    float folded = fabsf(upper - lower);
    float distance = soften_distance(snw_vec3_length(target), upper + lower, softness);
    distance = SNW_MAX(distance, folded);
    // The law of cosines gives the middle joint's place. Its differences of squares are factored, to keep precision.
    float along = (distance + (upper - lower) * (upper + lower) / SNW_MAX(distance, SHORTEST_LENGTH)) / 2;
    float out_squared = (upper - along) * (upper + along);
    shape.upper = snw_add_scaled(snw_vec3_scale(shape.line, along), shape.bend, sqrtf(SNW_MAX(out_squared, 0)));
    shape.lower = snw_vec3_sub(snw_vec3_scale(shape.line, distance), shape.upper);
    return shape;
}

static snw_vec3 hinge_of(const limb_shape *shape) {
    return snw_vec3_cross(shape->bend, shape->line);
}

static void turn_root(snw_pose *pose, const snw_two_bone *limb, const limb_shape *from, const limb_shape *to) {
    // An upper bone of no length has no direction, so the whole limb's is used.
    bool has_upper = snw_vec3_length(from->upper) > 1e-6f * snw_vec3_length(from->lower);
    if (has_upper)
        snw_turn_joint(pose, limb->root, snw_align(from->upper, hinge_of(from), to->upper, hinge_of(to)));
    else
        snw_turn_joint(pose, limb->root, snw_align(from->line, hinge_of(from), to->line, hinge_of(to)));
}

// Keeping the hinge in place stops the lower bone from rolling when it folds through half a turn.
static void turn_middle(snw_pose *pose, const snw_two_bone *limb, const limb_shape *to) {
    const snw_skeleton *skeleton = pose->skeleton;
    snw_matrix parent =
        snw_matrix_under(pose, snw_parent_of(skeleton, limb->middle), snw_parent_of(skeleton, limb->root));
    snw_matrix to_parent;
    if (!snw_invert_space(&parent, &to_parent))
        return;
    snw_matrix middle = snw_local_matrix(pose, limb->middle);
    snw_matrix end = snw_matrix_under(pose, limb->end, limb->middle);
    snw_vec3 lower = snw_matrix_vector(&middle, snw_matrix_position(&end));
    snw_vec3 wanted = snw_bounded(snw_matrix_vector(&to_parent, to->lower));
    snw_vec3 hinge = snw_matrix_vector(&to_parent, hinge_of(to));
    snw_turn_joint(pose, limb->middle, snw_align(lower, hinge, wanted, hinge));
}

static void solve_limb(snw_pose *pose, const snw_two_bone *limb, snw_vec3 model_target) {
    snw_matrix to_parent;
    if (!snw_invert_parent(pose, limb->root, &to_parent))
        return;
    snw_vec3 root = snw_pose_joint(pose, limb->root).translation;
    snw_vec3 target = snw_vec3_sub(snw_bounded(snw_matrix_point(&to_parent, model_target)), root);
    snw_vec3 pole = {0};
    if (limb->has_pole)
        pole = snw_direction(root, snw_bounded(snw_matrix_point(&to_parent, limb->pole)));
    limb_shape animated = measure_limb(pose, limb);
    limb_shape solved = reach_for(&animated, target, pole, limb->softness);
    turn_root(pose, limb, &animated, &solved);
    turn_middle(pose, limb, &solved);
}

static bool is_usable_limb(const snw_skeleton *skeleton, const snw_two_bone *limb) {
    const int32_t joints[] = {limb->root, limb->middle, limb->end};
    if (snw_ik_check_chain(skeleton, joints, SNW_COUNT_OF(joints), NULL) != SNW_OK)
        return false;
    return snw_is_usable_vector(limb->pole) && snw_is_usable_vector(limb->bend) && snw_is_usable(limb->softness);
}

snw_status snw_ik_two_bone(snw_pose *pose, const snw_two_bone *limb, snw_vec3 target, float weight) {
    if (!is_usable_limb(pose->skeleton, limb) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_quat animated_root = snw_local_rotation(pose, limb->root);
    snw_quat animated_middle = snw_local_rotation(pose, limb->middle);
    snw_matrix animated_end = snw_matrix_identity();
    if (limb->keep_end_rotation)
        animated_end = snw_pose_model_matrix(pose, limb->end);
    solve_limb(pose, limb, target);
    snw_weigh_rotation(pose, limb->root, animated_root, weight);
    snw_weigh_rotation(pose, limb->middle, animated_middle, weight);
    if (limb->keep_end_rotation)
        snw_set_model_rotation(pose, limb->end, snw_rotation_of(&animated_end));
    return SNW_OK;
}
