// Reaching with any limb that retargeting accepts. Its hand or foot may be missing, or may hang from the root.
#include "cook/retarget_contacts.h"

#include "sinew/ik.h"

// The sine of the angle below which a limb is too straight to show its hinge.
#define CLEARLY_BENT 0.1f

// Opens or closes the middle joint until the limb spans `distance`, and returns where its end then is. `bend` is the
// way that the middle joint goes.
static snw_vec3 fold_limb(snw_limb limb, snw_vec3 end, snw_vec3 bend, float distance, snw_pose *pose) {
    snw_vec3 middle = snw_joint_position(pose, limb.middle);
    snw_vec3 upper = snw_vec3_sub(middle, snw_joint_position(pose, limb.root));
    snw_vec3 lower = snw_vec3_sub(end, middle);
    float product = snw_vec3_length(upper) * snw_vec3_length(lower);
    if (!(product > 0))
        return end;
    snw_vec3 along = snw_vec3_normalize(upper);
    snw_vec3 fold = snw_across(snw_vec3_normalize(lower), along);
    float straightness = SNW_MAX(CLEARLY_BENT - snw_vec3_length(fold), 0);
    fold = snw_perpendicular(along, snw_add_scaled(fold, bend, -straightness));
    float cosine = (distance * distance - snw_length_squared(upper) - snw_length_squared(lower)) / (2 * product);
    cosine = snw_clamp(cosine, -1, 1);
    snw_vec3 wanted = snw_add_scaled(snw_vec3_scale(along, cosine), fold, sqrtf(1 - cosine * cosine));
    snw_quat turn = snw_quat_between(lower, wanted);
    snw_turn_in_model(pose, limb.middle, turn);
    return snw_vec3_add(middle, snw_quat_rotate(turn, lower));
}

void snw_reach_with_limb(const snw_humanoid *body, int32_t side, int32_t first_part, snw_vec3 goal, snw_pose *pose) {
    snw_limb limb = snw_get_limb(body, side, first_part);
    // A knee points to the front, and an elbow to the back, even where the animation locks it straight.
    snw_vec3 bend = snw_vec3_scale(body->front, first_part == SNW_UPPER_LEG ? 1.0f : -1.0f);
    snw_matrix to_root = snw_inverse_of(&body->matrices[limb.root]);
    bend = snw_matrix_vector(&to_root, snw_quat_rotate(body->frames[limb.root], bend));
    if (snw_is_below(body->skeleton, limb.end, limb.middle) && snw_is_below(body->skeleton, limb.middle, limb.root)) {
        const snw_two_bone chain = {
            .root = limb.root, .middle = limb.middle, .end = limb.end, .keep_end_rotation = true, .bend = bend};
        snw_ik_two_bone(pose, &chain, goal, 1);
    } else { // the solver needs a joint to move, and this limb ends in a point
        snw_pose_model_matrices(pose, pose->scratch);
        const snw_matrix *matrices = pose->scratch;
        snw_vec3 root = snw_matrix_position(&matrices[limb.root]);
        snw_vec3 end = snw_limb_end(body, matrices, side, first_part);
        bend = snw_vec3_normalize(snw_matrix_vector(&matrices[limb.root], bend));
        if (snw_is_below(body->skeleton, limb.middle, limb.root))
            end = fold_limb(limb, end, bend, snw_vec3_distance(root, goal), pose);
        snw_turn_in_model(pose, limb.root, snw_quat_between(snw_vec3_sub(end, root), snw_vec3_sub(goal, root)));
    }
    snw_carry_loose_joints(body, pose);
}
