// Reaching with a chain of any length, by cyclic coordinate descent: each sweep goes from the tip to the root, and
// turns each joint to point the tip at the target as nearly as its limit allows.
//
// `count` is always the number of joints that turn. The list has one more, the tip.
#include "ik/ik.h"

enum {
    DEFAULT_SWEEPS = 64,
    MOST_SWEEPS = 4096,
    // These first sweeps spread the turn over all the joints, where plain ones would curl the last few.
    SHARING_SWEEPS = 4,
};

// As shares of the chain's reach: a miss that is close enough, and a span at which the chain is straight.
#define CLOSE_ENOUGH 1e-4f
#define STRAIGHT_SPAN 0.999f
// A straight chain must bend for a target that is within this share of its span.
#define NEARER_TARGET 0.99f

static snw_joint_limit limit_of(const snw_chain *chain, int32_t index) {
    if (chain->limit_count == 0)
        return (snw_joint_limit){0};
    return chain->limits[SNW_MIN(index, chain->limit_count - 1)];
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
    snw_quat swing = snw_turn_between(twist, turn);
    return snw_quat_mul(snw_limit_turn(swing, limit->swing), snw_limit_turn(twist, limit->twist));
}

// Turns one joint so that `tip`, in its own space, comes nearer to the target. Returns the tip in the parent's space.
static snw_vec3 turn_toward_target(snw_pose *pose, const snw_chain_joint *own, int32_t child,
                                   const snw_joint_limit *limit, snw_vec3 tip, float share) {
    snw_transform local = snw_pose_joint(pose, own->joint);
    snw_quat rest = pose->skeleton->data.joints[own->joint].rest.rotation;
    tip = snw_scale_components(tip, local.scale);
    // A hinge can only close the gap in its own plane. With no hinge the axis is zero, and nothing is taken away.
    snw_vec3 hinge = snw_quat_rotate(rest, snw_vec3_normalize(limit->hinge));
    snw_vec3 from = snw_across(snw_quat_rotate(local.rotation, tip), hinge);
    snw_vec3 to = snw_across(snw_vec3_sub(own->target, local.translation), hinge);
    snw_quat wanted = snw_quat_mul(snw_share_of_turn(snw_quat_between(from, to), share), local.rotation);

    snw_vec3 bone = snw_scale_components(snw_pose_joint(pose, child).translation, local.scale);
    snw_quat from_rest = obey_limit(snw_quat_mul(snw_quat_inverse(rest), wanted), limit, bone);
    snw_set_local_rotation(pose, own->joint, snw_quat_mul(rest, from_rest));
    return snw_vec3_add(local.translation, snw_quat_rotate(snw_local_rotation(pose, own->joint), tip));
}

// The target is carried down the chain and the tip up it, so a sweep takes linear time. Returns the miss that is left.
static float sweep_chain(snw_pose *pose, const snw_chain *chain, snw_chain_joint *joints, int32_t count, bool shares) {
    for (int32_t i = 1; i < count; i++) {
        snw_matrix parent = snw_local_matrix(pose, joints[i - 1].joint);
        snw_matrix to_parent;
        bool is_visible = snw_invert_space(&parent, &to_parent);
        snw_vec3 target = snw_bounded(snw_matrix_point(&to_parent, joints[i - 1].target));
        // A hidden joint cannot bring the tip nearer. With the target on the joint itself, it stays as it is.
        joints[i].target = is_visible ? target : snw_pose_joint(pose, joints[i].joint).translation;
    }
    snw_vec3 tip = snw_pose_joint(pose, chain->tip).translation;
    for (int32_t i = count - 1; i >= 0; i--) {
        snw_joint_limit limit = limit_of(chain, i);
        float share = shares ? 1 / (float)(i + 1) : 1;
        tip = turn_toward_target(pose, &joints[i], joints[i + 1].joint, &limit, tip, share);
    }
    return snw_vec3_distance(tip, joints[0].target);
}

// Bends the chain through about a radian in all. Each joint goes the way in which its limit leaves more room.
static void buckle_chain(snw_pose *pose, const snw_chain *chain, const snw_chain_joint *joints, int32_t count) {
    for (int32_t i = 1; i < count; i++) {
        snw_joint_limit limit = limit_of(chain, i);
        snw_vec3 axis = limit.hinge;
        if (snw_is_zero_vector(axis)) {
            snw_vec3 bone = snw_vec3_normalize(snw_pose_joint(pose, joints[i + 1].joint).translation);
            axis = snw_perpendicular(bone, axis);
        }
        float sign = limit.low + limit.high < 0 ? -1.0f : 1.0f;
        snw_quat bend = snw_quat_from_axis_angle(snw_vec3_normalize(axis), sign / (float)count);
        snw_set_local_rotation(pose, joints[i].joint, snw_quat_mul(snw_local_rotation(pose, joints[i].joint), bend));
    }
}

// The sum of its bones, in the space of the root's parent.
static float chain_reach(const snw_pose *pose, const snw_chain_joint *joints, int32_t count) {
    float reach = 0;
    for (int32_t i = count; i > 0; i--) {
        reach += snw_vec3_length(snw_pose_joint(pose, joints[i].joint).translation);
        reach *= fabsf(snw_pose_joint(pose, joints[i - 1].joint).scale.x);
    }
    return reach;
}

static void solve_chain(snw_pose *pose, const snw_chain *chain, snw_chain_joint *joints, int32_t count) {
    float reach = chain_reach(pose, joints, count);
    snw_vec3 root = snw_pose_joint(pose, chain->root).translation;
    snw_matrix tip = snw_matrix_under(pose, chain->tip, snw_parent_of(pose->skeleton, chain->root));
    float span = snw_vec3_distance(snw_matrix_position(&tip), root);
    // A straight chain that points at a nearer target is stuck, as no joint gains by turning.
    bool is_straight = span > STRAIGHT_SPAN * reach;
    if (is_straight && snw_vec3_distance(joints[0].target, root) < NEARER_TARGET * span)
        buckle_chain(pose, chain, joints, count);

    int32_t sweeps = DEFAULT_SWEEPS;
    if (chain->iterations > 0)
        sweeps = SNW_MIN(chain->iterations, MOST_SWEEPS);
    for (int32_t i = 0; i < sweeps; i++) {
        float miss = sweep_chain(pose, chain, joints, count, i < SHARING_SWEEPS);
        if (miss <= CLOSE_ENOUGH * reach)
            break;
    }
}

static bool has_usable_limits(const snw_chain *chain) {
    if (chain->limit_count < 0 || (chain->limit_count > 0 && !chain->limits))
        return false;
    for (int32_t i = 0; i < chain->limit_count; i++) {
        const snw_joint_limit *limit = &chain->limits[i];
        if (!SNW_ALL_USABLE(*limit) || limit->low > limit->high)
            return false;
    }
    return true;
}

snw_status snw_ik_chain(snw_pose *pose, const snw_chain *chain, snw_vec3 target, float weight) {
    int32_t count = snw_chain_length(pose->skeleton, chain->root, chain->tip) - 1;
    if (count < 1 || !has_usable_limits(chain) || !snw_is_usable_vector(target) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    snw_matrix to_parent;
    if (weight <= 0 || !snw_invert_parent(pose, chain->root, &to_parent))
        return SNW_OK;
    snw_chain_joint *joints = snw_list_chain(pose, chain->tip, count + 1);
    joints[0].target = snw_bounded(snw_matrix_point(&to_parent, target));
    solve_chain(pose, chain, joints, count);
    snw_weigh_chain(pose, joints, count, weight);
    return SNW_OK;
}
