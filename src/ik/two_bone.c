// The limb is solved in the space of its root's parent, so that no scale or mirror above it matters.
#include "ik/ik.h"

// The sine of the cone around the pole, inside which the animation's plane takes over.
#define POLE_CONE 0.087f

// An animation whose middle joint is off the line by less than this share of the upper bone is too straight to trust.
#define NEARLY_STRAIGHT 0.03f

typedef struct limb_shape {
    snw_vec3 upper, lower; // the two bones
    snw_vec3 line, bend;   // unit: from the root to the end, and from that line to the middle
} limb_shape;

static snw_vec3 default_bend(const snw_skeleton *skeleton, const snw_two_bone *limb) {
    const snw_matrix *rest = skeleton->rest_matrices;
    snw_vec3 root = snw_matrix_position(&rest[limb->root]);
    snw_vec3 line = snw_direction(root, snw_matrix_position(&rest[limb->end]));
    snw_vec3 bend = snw_across(snw_direction(root, snw_matrix_position(&rest[limb->middle])), line);
    if (snw_vec3_length(bend) < 0.01f)
        bend = snw_perpendicular(line, snw_front_vector(skeleton->data.axes));
    snw_matrix to_root = snw_inverse_of(&rest[limb->root]);
    return snw_matrix_vector(&to_root, bend);
}

static limb_shape measure_limb(const snw_pose *pose, const snw_two_bone *limb) {
    snw_matrix root = snw_matrix_from_transform(snw_pose_joint(pose, limb->root));
    snw_matrix middle = snw_matrix_under(pose, limb->middle, limb->root);
    snw_matrix end = snw_matrix_under(pose, limb->end, limb->middle);
    limb_shape shape = {.upper = snw_matrix_vector(&root, snw_matrix_position(&middle)),
                        .lower = snw_matrix_vector(&root, snw_matrix_vector(&middle, snw_matrix_position(&end)))};
    shape.line = snw_vec3_normalize(snw_vec3_add(shape.upper, shape.lower));
    if (snw_is_zero_vector(shape.line))
        shape.line = snw_perpendicular(snw_vec3_normalize(shape.upper), shape.line);
    snw_vec3 bend = snw_across(snw_vec3_normalize(shape.upper), shape.line);
    float doubt = NEARLY_STRAIGHT - snw_vec3_length(bend);
    if (doubt > 0) {
        snw_vec3 usual = snw_is_zero_vector(limb->bend) ? default_bend(pose->skeleton, limb) : limb->bend;
        bend = snw_add_scaled(bend, snw_perpendicular(shape.line, snw_matrix_vector(&root, usual)), 4 * doubt);
    }
    shape.bend = snw_perpendicular(shape.line, bend);
    return shape;
}

static float soften_reach(float distance, float reach, float softness) {
    float soft = reach * snw_clamp(softness, 0, 1), hard = reach - soft;
    return soft > 0 && distance > hard ? reach - soft * snw_exp((hard - distance) / soft) : SNW_MIN(distance, reach);
}

// The same bones with the end at `target`. `pole` is a direction, or zero. Both are from the root.
static limb_shape reach_for(const limb_shape *from, snw_vec3 target, snw_vec3 pole, float softness) {
    float upper = snw_vec3_length(from->upper), lower = snw_vec3_length(from->lower);
    float distance = SNW_MAX(soften_reach(snw_vec3_length(target), upper + lower, softness), fabsf(upper - lower));
    limb_shape to = {.line = snw_vec3_normalize(target)};
    if (snw_is_zero_vector(to.line))
        to.line = from->line;
    snw_vec3 carried = snw_quat_rotate(snw_quat_between(from->line, to.line), from->bend);
    snw_vec3 bend = snw_across(pole, to.line);
    to.bend = snw_perpendicular(to.line, snw_add_scaled(bend, carried, SNW_MAX(POLE_CONE - snw_vec3_length(bend), 0)));
    float along = distance > 0 ? (distance + (upper - lower) * (upper + lower) / distance) / 2 : 0;
    float out = sqrtf(SNW_MAX((upper - along) * (upper + along), 0));
    to.upper = snw_add_scaled(snw_vec3_scale(to.line, along), to.bend, out);
    to.lower = snw_vec3_sub(snw_vec3_scale(to.line, distance), to.upper);
    return to;
}

// Turning about the hinge first keeps the lower bone from rolling when it folds through half a turn.
static void bend_middle(snw_pose *pose, const snw_two_bone *limb, snw_vec3 lower, snw_vec3 hinge) {
    const snw_skeleton *skeleton = pose->skeleton;
    snw_matrix above =
        snw_matrix_under(pose, snw_parent_of(skeleton, limb->middle), snw_parent_of(skeleton, limb->root));
    snw_matrix inward = snw_inverse_of(&above), middle = snw_matrix_from_transform(snw_pose_joint(pose, limb->middle));
    snw_matrix end = snw_matrix_under(pose, limb->end, limb->middle);
    hinge = snw_matrix_vector(&inward, hinge);
    snw_turn_joint(pose, limb->middle,
                   snw_align(snw_matrix_vector(&middle, snw_matrix_position(&end)), hinge,
                             snw_matrix_vector(&inward, lower), hinge));
}

static void solve_limb(snw_pose *pose, const snw_two_bone *limb, snw_vec3 target) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, limb->root));
    snw_matrix to_parent = snw_inverse_of(&parent);
    snw_vec3 root = snw_pose_joint(pose, limb->root).translation;
    snw_vec3 pole = limb->has_pole ? snw_direction(root, snw_matrix_point(&to_parent, limb->pole)) : (snw_vec3){0};
    limb_shape from = measure_limb(pose, limb);
    limb_shape to = reach_for(&from, snw_vec3_sub(snw_matrix_point(&to_parent, target), root), pole, limb->softness);
    snw_vec3 hinge = snw_vec3_cross(to.bend, to.line);
    bool has_upper = snw_vec3_length(from.upper) > 1e-6f * snw_vec3_length(from.lower);
    snw_turn_joint(pose, limb->root,
                   snw_align(has_upper ? from.upper : from.line, snw_vec3_cross(from.bend, from.line),
                             has_upper ? to.upper : to.line, hinge));
    bend_middle(pose, limb, to.lower, hinge);
}

snw_status snw_ik_two_bone(snw_pose *pose, const snw_two_bone *limb, snw_vec3 target, float weight) {
    const int32_t joints[3] = {limb->root, limb->middle, limb->end};
    if (snw_ik_check_chain(pose->skeleton, joints, 3, NULL) != SNW_OK || !snw_is_usable_vector(target) ||
        !snw_is_usable_vector(limb->pole) || !snw_is_usable_vector(limb->bend) || !snw_is_usable(limb->softness) ||
        !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_quat root = snw_local_rotation(pose, limb->root), middle = snw_local_rotation(pose, limb->middle);
    snw_matrix end = snw_pose_model_matrix(pose, limb->keep_end_rotation ? limb->end : SNW_NONE);
    solve_limb(pose, limb, target);
    snw_weigh_rotation(pose, limb->root, root, weight);
    snw_weigh_rotation(pose, limb->middle, middle, weight);
    if (limb->keep_end_rotation)
        snw_set_model_rotation(pose, limb->end, snw_rotation_of(&end));
    return SNW_OK;
}
