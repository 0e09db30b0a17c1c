// Aiming a chain at a target. lanes/aim.h has the solver.
#include "ik/ik.h"

snw_aimer snw_make_aimer(const snw_skeleton *skeleton, const snw_aim *aim) {
    snw_aimer aimer = {.root = aim->root,
                       .tip = aim->tip,
                       .joint_count = snw_chain_length(skeleton, aim->root, aim->tip),
                       .forward = aim->forward,
                       .offset = aim->offset,
                       .body_up = snw_up_vector(skeleton->data.axes),
                       .max_angle = snw_make_limit(aim->max_angle),
                       .max_joint_angle = snw_make_limit(aim->max_joint_angle)};
    if (snw_is_zero_vector(aim->forward)) {
        snw_matrix rest_to_tip = snw_rest_to_joint(skeleton, aim->tip);
        aimer.forward = snw_matrix_vector(&rest_to_tip, skeleton->body.front);
    }
    aimer.forward = snw_vec3_normalize(aimer.forward);
    int32_t body = snw_parent_of(skeleton, aim->root);
    if (body != SNW_NONE) {
        // A row of the rest matrix is that axis of the model as the joint sees it.
        const float *row = skeleton->rest_matrices[body].m[snw_is_z_up(skeleton->data.axes) ? 2 : 1];
        aimer.body_up = snw_vec3_normalize((snw_vec3){row[0], row[1], row[2]});
    }
    return aimer;
}

static bool is_usable_aim(const snw_aim *aim) {
    return snw_is_usable_vector(aim->forward) && snw_is_usable_vector(aim->offset) && snw_is_usable(aim->max_angle) &&
           snw_is_usable(aim->max_joint_angle);
}

snw_status snw_ik_aim(snw_pose *pose, const snw_aim *aim, snw_vec3 target, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, aim->root, aim->tip);
    if (count == 0 || !is_usable_aim(aim) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_aimer aimer = snw_make_aimer(pose->skeleton, aim);
    snw_reach reach = snw_same_reach(target, (snw_vec3){0}, weight);
    snw_find_solvers(pose->skeleton->kernels)->aim(&lanes, &aimer, &reach);
    return SNW_OK;
}
