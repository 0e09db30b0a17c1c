// Which joints of a humanoid the full-body solver turns, and which part of it a target is for.
#include "ik/full_body.h"

#include "core/error.h"

#include <string.h>

// A call on one pose asks this some fifty times, so it stops early: parents come before their children.
static bool is_on_or_below(const snw_skeleton *skeleton, int32_t joint, int32_t ancestor) {
    if (ancestor == SNW_NONE)
        return false;
    while (joint > ancestor)
        joint = snw_parent_of(skeleton, joint);
    return joint == ancestor;
}

static bool hangs_from(const snw_skeleton *skeleton, int32_t joint, int32_t ancestor) {
    return joint != ancestor && is_on_or_below(skeleton, joint, ancestor);
}

static const snw_body_joint *role_on_side(const snw_full_body *body, int32_t role, int32_t side) {
    return &body->roles[role + side * SNW_BODY_RIGHT];
}

static bool are_body_roles_usable(const snw_skeleton *skeleton, const snw_full_body *body, snw_error *error) {
    if (!body || body->size < sizeof *body)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the body is NULL, or its size is not set; see snw_find_full_body");
    for (int32_t i = 0; i < SNW_BODY_ROLES; i++) {
        const snw_body_joint *role = &body->roles[i];
        if (role->joint == SNW_NONE && i != SNW_BODY_HIPS)
            continue;
        if (!snw_has_joint(skeleton, role->joint))
            return snw_fail(error, SNW_ERROR_ARGUMENT, "role %d of the body is joint %d, but the skeleton has %d", i,
                            role->joint, skeleton->data.joint_count);
        if (!snw_is_usable_vector(role->up) || !snw_is_usable_vector(role->front))
            return snw_fail(error, SNW_ERROR_ARGUMENT, "an axis of role %d of the body is NaN or too large", i);
    }
    return true;
}

// A knee goes to the front, and an elbow to the back.
static snw_body_limb plan_body_limb(const snw_skeleton *skeleton, const snw_body_joint *roles, int32_t carrier,
                                    bool is_leg) {
    snw_body_limb limb = {.bones = {.root = roles[0].joint,
                                    .middle = roles[1].joint,
                                    .end = roles[2].joint,
                                    .bend = snw_vec3_scale(roles[0].front, is_leg ? 1.0f : -1.0f)},
                          .collar = SNW_NONE};
    const snw_two_bone *bones = &limb.bones;
    bool has_bones = hangs_from(skeleton, bones->root, carrier) && hangs_from(skeleton, bones->middle, bones->root);
    limb.has_loose_end = is_leg && bones->end != SNW_NONE && !is_on_or_below(skeleton, bones->end, carrier) &&
                         !snw_is_below(skeleton, carrier, bones->end);
    if (!has_bones || !(limb.has_loose_end || hangs_from(skeleton, bones->end, bones->middle)))
        return (snw_body_limb){.bones = {.root = SNW_NONE, .middle = SNW_NONE, .end = SNW_NONE}, .collar = SNW_NONE};
    return limb;
}

// Some rigs hang the thighs from the first joint of the spine, which is then part of the pelvis.
static bool carries_a_leg(const snw_skeleton *skeleton, const snw_full_body *body, int32_t joint) {
    return is_on_or_below(skeleton, role_on_side(body, SNW_BODY_UPPER_LEG, 0)->joint, joint) ||
           is_on_or_below(skeleton, role_on_side(body, SNW_BODY_UPPER_LEG, 1)->joint, joint);
}

static void plan_spine(const snw_skeleton *skeleton, const snw_full_body *body, snw_full_body_plan *plan) {
    plan->hips = body->roles[SNW_BODY_HIPS];
    plan->chest = body->roles[SNW_BODY_CHEST];
    int32_t length = 0;
    if (hangs_from(skeleton, plan->chest.joint, plan->hips.joint))
        for (int32_t j = plan->chest.joint; j != plan->hips.joint && !carries_a_leg(skeleton, body, j);
             j = snw_parent_of(skeleton, j))
            length++;
    if (length == 0)
        plan->chest = plan->hips;
    int32_t count = SNW_MIN(length, SNW_MOST_TRUNK_JOINTS - 1);
    plan->trunk_count = count + 1;
    plan->trunk[0] = plan->hips.joint;
    int32_t joint = plan->chest.joint;
    for (int32_t i = count, steps = 0; i > 0; i--) {
        for (; steps < (count - i) * length / count; steps++)
            joint = snw_parent_of(skeleton, joint);
        plan->trunk[i] = joint;
    }
}

static void plan_arm(const snw_skeleton *skeleton, const snw_full_body *body, int32_t side, snw_full_body_plan *plan) {
    snw_body_limb *arm = &plan->arms[side];
    *arm = plan_body_limb(skeleton, role_on_side(body, SNW_BODY_UPPER_ARM, side), plan->chest.joint, false);
    int32_t collar = role_on_side(body, SNW_BODY_SHOULDER, side)->joint;
    if (hangs_from(skeleton, collar, plan->chest.joint) && hangs_from(skeleton, arm->bones.root, collar))
        arm->collar = collar;
}

// A neck that carries the arms must not turn once the trunk has been placed.
static void plan_head(const snw_skeleton *skeleton, const snw_full_body *body, snw_full_body_plan *plan) {
    int32_t head = body->roles[SNW_BODY_HEAD].joint;
    int32_t neck = body->roles[SNW_BODY_NECK].joint;
    plan->head = hangs_from(skeleton, head, plan->chest.joint) ? head : SNW_NONE;
    bool has_neck = hangs_from(skeleton, neck, plan->chest.joint) && hangs_from(skeleton, plan->head, neck);
    for (int32_t side = 0; side < 2; side++) {
        int32_t arm = role_on_side(body, SNW_BODY_UPPER_ARM, side)->joint;
        has_neck &= !is_on_or_below(skeleton, arm, neck);
        if (is_on_or_below(skeleton, arm, head))
            plan->head = SNW_NONE;
    }
    plan->neck = has_neck ? neck : SNW_NONE;
}

static float find_left_sign(const snw_skeleton *skeleton, int32_t hips) {
    const snw_matrix *rest = &skeleton->rest_matrices[hips];
    snw_vec3 third = snw_vec3_cross(snw_matrix_column(rest, 0), snw_matrix_column(rest, 1));
    bool is_mirrored = snw_vec3_dot(third, snw_matrix_column(rest, 2)) < 0;
    bool is_left_handed = skeleton->data.axes != SNW_Y_UP && skeleton->data.axes != SNW_Z_UP;
    return is_mirrored == is_left_handed ? 1.0f : -1.0f;
}

bool snw_plan_full_body(const snw_skeleton *skeleton, const snw_full_body *body, snw_full_body_plan *plan,
                        snw_error *error) {
    if (!are_body_roles_usable(skeleton, body, error))
        return false;
    plan_spine(skeleton, body, plan);
    plan_head(skeleton, body, plan);
    plan->left_sign = find_left_sign(skeleton, plan->hips.joint);
    for (int32_t side = 0; side < 2; side++) {
        plan_arm(skeleton, body, side, plan);
        plan->legs[side] =
            plan_body_limb(skeleton, role_on_side(body, SNW_BODY_UPPER_LEG, side), plan->hips.joint, true);
    }
    plan->has_legs = plan->legs[0].bones.root != SNW_NONE && plan->legs[1].bones.root != SNW_NONE;
    for (int32_t goal = 0; goal < SNW_GOAL_COUNT; goal++)
        plan->goal_joints[goal] = SNW_NONE;
    return true;
}

static int32_t find_body_goal(const snw_skeleton *skeleton, const snw_full_body_plan *plan, int32_t joint) {
    for (int32_t side = 0; side < 2; side++) {
        if (is_on_or_below(skeleton, joint, plan->arms[side].bones.end))
            return SNW_GOAL_HAND + side;
        if (joint == plan->arms[side].bones.middle)
            return SNW_GOAL_ELBOW + side;
        if (plan->has_legs && is_on_or_below(skeleton, joint, plan->legs[side].bones.end))
            return SNW_GOAL_FOOT + side;
        if (plan->has_legs && joint == plan->legs[side].bones.middle)
            return SNW_GOAL_KNEE + side;
    }
    if (joint == plan->hips.joint)
        return plan->has_legs ? SNW_GOAL_HIPS : SNW_NONE;
    if (!snw_is_below(skeleton, joint, plan->hips.joint))
        return SNW_NONE;
    if (is_on_or_below(skeleton, plan->chest.joint, joint))
        return SNW_GOAL_CHEST;
    return is_on_or_below(skeleton, plan->head, joint) ? SNW_GOAL_HEAD : SNW_NONE;
}

static const char *body_joint_name(const snw_skeleton *skeleton, int32_t joint) {
    return joint == SNW_NONE ? "" : skeleton->data.joints[joint].name;
}

static void refuse_body_goal(const snw_skeleton *skeleton, const snw_full_body_plan *plan, int32_t joint,
                             snw_error *error) {
    int32_t candidates[] = {
        plan->arms[0].bones.end, plan->arms[1].bones.end, plan->legs[0].bones.end, plan->legs[1].bones.end, plan->head,
        plan->chest.joint,       plan->hips.joint};
    char list[240] = "";
    for (int32_t i = 0; i < SNW_COUNT_OF(candidates); i++) {
        if (candidates[i] == SNW_NONE || find_body_goal(skeleton, plan, candidates[i]) == SNW_NONE)
            continue;
        size_t used = strlen(list);
        snw_format(list + used, sizeof list - used, "%s\"%s\"", used > 0 ? ", " : "",
                   body_joint_name(skeleton, candidates[i]));
    }
    snw_set_error(error, SNW_ERROR_ARGUMENT,
                  "\"%s\" is not on the trunk, nor the middle or the end of a whole arm or leg; this rig takes targets "
                  "for %s",
                  body_joint_name(skeleton, joint), list[0] ? list : "none");
}

int32_t snw_add_body_goal(const snw_skeleton *skeleton, snw_full_body_plan *plan, int32_t joint, snw_error *error) {
    if (!snw_has_joint(skeleton, joint)) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "no joint %d; the skeleton has %d", joint, skeleton->data.joint_count);
        return SNW_NONE;
    }
    int32_t goal = find_body_goal(skeleton, plan, joint);
    if (goal == SNW_NONE) {
        refuse_body_goal(skeleton, plan, joint, error);
        return SNW_NONE;
    }
    if (plan->goal_joints[goal] != SNW_NONE) {
        snw_set_error(error, SNW_ERROR_ARGUMENT,
                      "\"%s\" and \"%s\" are of one part of the body, which takes one target",
                      body_joint_name(skeleton, plan->goal_joints[goal]), body_joint_name(skeleton, joint));
        return SNW_NONE;
    }
    plan->goal_joints[goal] = joint;
    return goal;
}

snw_status snw_ik_full_body(snw_pose *pose, const snw_full_body *body, const snw_body_target *targets,
                            int32_t target_count, float weight, snw_error *error) {
    if (!pose || target_count < 0 || (target_count > 0 && !targets) || !snw_is_usable(weight))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "full-body IK needs a pose, its targets and a finite weight");
    snw_full_body_plan plan;
    if (!snw_plan_full_body(pose->skeleton, body, &plan, error))
        return SNW_ERROR_ARGUMENT;
    snw_body_goals goals;
    for (int32_t i = 0; i < target_count; i++) {
        if (!snw_is_usable_vector(targets[i].point) || !snw_is_usable(targets[i].weight))
            return snw_set_error(error, SNW_ERROR_ARGUMENT, "target %d, or its weight, is NaN or too large", i);
        int32_t goal = snw_add_body_goal(pose->skeleton, &plan, targets[i].joint, error);
        if (goal == SNW_NONE)
            return SNW_ERROR_ARGUMENT;
        for (int lane = 0; lane < SNW_LANES; lane++) {
            snw_set_lane_point(&goals.points[goal], lane, targets[i].point);
            goals.goal_weights[goal][lane] = snw_clamp(targets[i].weight, 0, 1);
        }
    }
    if (weight <= 0)
        return SNW_OK;
    for (int lane = 0; lane < SNW_LANES; lane++)
        goals.weights[lane] = snw_clamp(weight, 0, 1);
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_find_solvers(pose->skeleton->kernels)->full_body(&lanes, &plan, &goals);
    return SNW_OK;
}
