// Reaching with a chain of any length, by cyclic coordinate descent.
#include "ik/ik.h"

enum { DEFAULT_ITERATIONS = 64, MOST_ITERATIONS = 4096, SHARING_ITERATIONS = 4 };

static snw_joint_limit limit_of(const snw_chain *chain, int32_t index) {
    return chain->limit_count > 0 ? chain->limits[SNW_MIN(index, chain->limit_count - 1)] : (snw_joint_limit){0};
}

// `turn` is from the rest rotation, and `bone` is in the joint's own space.
static snw_quat obey_limit(snw_quat turn, const snw_joint_limit *limit, snw_vec3 bone) {
    snw_vec3 hinge = snw_vec3_normalize(limit->hinge);
    if (!snw_is_zero_vector(hinge))
        return snw_quat_from_axis_angle(hinge, snw_clamp(snw_twist_angle(turn, hinge), limit->low, limit->high));
    bone = snw_vec3_normalize(bone);
    if (snw_is_zero_vector(bone))
        return snw_limit_turn(turn, limit->swing);
    snw_quat twist = snw_quat_from_axis_angle(bone, snw_twist_angle(turn, bone));
    snw_quat swing = snw_quat_mul(turn, snw_quat_inverse(twist));
    return snw_quat_mul(snw_limit_turn(swing, limit->swing), snw_limit_turn(twist, limit->twist));
}

static snw_vec3 scaled_by(snw_vec3 v, snw_vec3 scale) {
    return (snw_vec3){v.x * scale.x, v.y * scale.y, v.z * scale.z};
}

// Turns one joint so that `tip`, in its own space, comes nearer to its goal. Returns the tip in the parent's space.
static snw_vec3 turn_link(snw_pose *pose, const snw_chain_link *link, const snw_joint_limit *limit, snw_vec3 tip,
                          float share) {
    snw_transform local = snw_pose_joint(pose, link->joint);
    snw_quat rest = pose->skeleton->data.joints[link->joint].rest.rotation;
    tip = scaled_by(tip, local.scale);
    snw_vec3 hinge = snw_quat_rotate(rest, snw_vec3_normalize(limit->hinge));
    snw_vec3 from = snw_across(snw_quat_rotate(local.rotation, tip), hinge);
    snw_vec3 to = snw_across(snw_vec3_sub(link->goal, local.translation), hinge);
    snw_quat turned = snw_quat_mul(snw_share_of_turn(snw_quat_between(from, to), share), local.rotation);
    snw_vec3 bone = scaled_by(snw_pose_joint(pose, link[1].joint).translation, local.scale);
    snw_set_local_rotation(pose, link->joint,
                           snw_quat_mul(rest, obey_limit(snw_quat_mul(snw_quat_inverse(rest), turned), limit, bone)));
    return snw_vec3_add(local.translation, snw_quat_rotate(snw_local_rotation(pose, link->joint), tip));
}

// One sweep from the tip to the root, which returns the distance that is left. A sharing sweep spreads the turn over
// all the joints, where a plain one would curl the last few.
static float sweep_chain(snw_pose *pose, const snw_chain *chain, snw_chain_link *links, int32_t count, bool sharing) {
    for (int32_t i = 1; i < count; i++) {
        snw_matrix local = snw_matrix_from_transform(snw_pose_joint(pose, links[i - 1].joint));
        snw_matrix inward = snw_inverse_of(&local);
        links[i].goal = snw_matrix_point(&inward, links[i - 1].goal);
    }
    snw_vec3 tip = snw_pose_joint(pose, chain->tip).translation;
    for (int32_t i = count - 1; i >= 0; i--) {
        snw_joint_limit limit = limit_of(chain, i);
        tip = turn_link(pose, &links[i], &limit, tip, sharing ? 1 / (float)(i + 1) : 1);
    }
    return snw_vec3_distance(tip, links[0].goal);
}

// A straight chain that points at a nearer target is stuck, as no joint gains by turning.
static void buckle_chain(snw_pose *pose, const snw_chain *chain, const snw_chain_link *links, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        snw_joint_limit limit = limit_of(chain, i);
        snw_vec3 bone = snw_vec3_normalize(snw_pose_joint(pose, links[i + 1].joint).translation);
        snw_vec3 axis = snw_is_zero_vector(limit.hinge) ? snw_perpendicular(bone, limit.hinge) : limit.hinge;
        float angle = (limit.low + limit.high < 0 ? -1.0f : 1.0f) / (float)count;
        snw_quat bend = snw_quat_from_axis_angle(snw_vec3_normalize(axis), angle);
        snw_set_local_rotation(pose, links[i].joint, snw_quat_mul(snw_local_rotation(pose, links[i].joint), bend));
    }
}

static float chain_reach(const snw_pose *pose, const snw_chain_link *links, int32_t count) {
    float reach = 0;
    for (int32_t i = count; i > 0; i--)
        reach = (reach + snw_vec3_length(snw_pose_joint(pose, links[i].joint).translation)) *
                fabsf(snw_pose_joint(pose, links[i - 1].joint).scale.x);
    return reach;
}

static void solve_chain(snw_pose *pose, const snw_chain *chain, snw_chain_link *links, int32_t count) {
    float reach = chain_reach(pose, links, count);
    snw_vec3 root = snw_pose_joint(pose, chain->root).translation;
    snw_matrix tip = snw_matrix_under(pose, chain->tip, snw_parent_of(pose->skeleton, chain->root));
    float span = snw_vec3_distance(snw_matrix_position(&tip), root);
    if (span > 0.999f * reach && snw_vec3_distance(links[0].goal, root) < 0.99f * span)
        buckle_chain(pose, chain, links, count);
    int32_t iterations = chain->iterations > 0 ? SNW_MIN(chain->iterations, MOST_ITERATIONS) : DEFAULT_ITERATIONS;
    for (int32_t i = 0; i < iterations; i++)
        if (sweep_chain(pose, chain, links, count, i < SHARING_ITERATIONS) <= 1e-4f * reach)
            break;
}

static bool has_usable_limits(const snw_chain *chain) {
    if (chain->limit_count < 0 || (chain->limit_count > 0 && !chain->limits))
        return false;
    for (int32_t i = 0; i < chain->limit_count; i++)
        if (snw_find_unusable(&chain->limits[i], sizeof(snw_joint_limit) / sizeof(float)) >= 0 ||
            chain->limits[i].low > chain->limits[i].high)
            return false;
    return true;
}

snw_status snw_ik_chain(snw_pose *pose, const snw_chain *chain, snw_vec3 target, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, chain->root, chain->tip) - 1;
    if (count < 1 || !has_usable_limits(chain) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    if (weight <= 0)
        return SNW_OK;
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, chain->root));
    snw_matrix to_parent = snw_inverse_of(&parent);
    snw_chain_link *links = snw_list_chain(pose, chain->tip, count + 1);
    links[0].goal = snw_matrix_point(&to_parent, target);
    solve_chain(pose, chain, links, count);
    snw_weigh_chain(pose, links, count, weight);
    return SNW_OK;
}
