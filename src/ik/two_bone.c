// Reaching with an arm or a leg, and which way it bends. lanes/two_bone.h has the solver.
#include "ik/ik.h"

// A middle joint that is off the line at rest by less than this share of the upper bone does not say how the limb
// bends. A slight bend is a rigger's hint in a finger or a dog's leg, but in a person's arm or leg it may be only the
// shape of the bones.
#define STRAIGHT_AT_REST 0.01f
#define STRAIGHT_IN_A_BODY 0.09f
// An arm or a leg is at least this share of the rig's size.
#define SHORTEST_LIMB 0.15f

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
    snw_two_bone settled = *limb;
    settled.bend = snw_usual_bend(pose->skeleton, limb);
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_reach reach = snw_same_reach(target, limb->pole, weight);
    snw_find_solvers(pose->skeleton->kernels)->two_bone(&lanes, &settled, &reach);
    return SNW_OK;
}
