// Resting a body on the floor by its own thickness.
//
// The lower body and the upper body each need some lift: enough to keep out of the floor, and where the source's lies
// on it, just enough to do the same. The hips take the first. The trunk tilts to make up the difference, as far as that
// goes unnoticed, so that a big head does not hold the whole body in the air.
#include "cook/retarget_contacts.h"

#include "retarget/stance.h"

// In radians. Nor is a trunk tilted further than this from its source's.
#define MOST_TILT 0.27f

// The legs of a body that lies thick hang down toward the floor by up to this share of their span.
#define MOST_DROOP 0.15f

// In leg lengths. Any deeper, and the hips are raised again, so many times in all.
#define HARMLESS_DEPTH 0.005f
enum { LIFTING_ROUNDS = 4 };

typedef struct resting {
    const snw_retargeter *retargeter;
    const snw_touches *touches;
    const snw_matrix *matrices; // of the target, before any lift
    float ceiling;              // a part above this is of no interest
} resting;

static float blend_lifts(float from, float to, float weight) {
    return from + (to - from) * weight;
}

static float height_over_floor(const resting *s, int32_t region) {
    const snw_retargeter *r = s->retargeter;
    float floor = s->touches->floor;
    return snw_region_height(&r->target_flesh.regions[region], s->matrices, r->target.up, floor + s->ceiling) - floor;
}

// What a part needs, if it would otherwise get `usual`.
static float lift_for(snw_touch touch, float height, float usual) {
    float lift = blend_lifts(usual, touch.height - height, touch.weight);
    return SNW_MAX(lift, touch.least - height);
}

// What would put the hands on the floor with no help from the elbows, as in a crawl or a handstand.
static float lift_for_hands(const resting *s, float usual) {
    const snw_touch *forearms = s->touches->forearms;
    float weight = SNW_MAX(forearms[SNW_LEFT].weight, forearms[SNW_RIGHT].weight);
    if (weight == 0)
        return usual;
    float left = height_over_floor(s, SNW_LEFT_FOREARM);
    float right = height_over_floor(s, SNW_RIGHT_FOREARM);
    float wanted = SNW_MIN(forearms[SNW_LEFT].height, forearms[SNW_RIGHT].height);
    return blend_lifts(usual, wanted - SNW_MIN(left, right), weight);
}

// The lowest joint of the spine that no leg hangs from, or SNW_NONE.
static int32_t find_waist(const snw_humanoid *body) {
    const snw_skeleton *skeleton = body->skeleton;
    if (!snw_has_both(body, SNW_UPPER_ARM))
        return SNW_NONE;
    int32_t waist = SNW_NONE;
    int32_t j = snw_common_ancestor(skeleton, snw_part(body, SNW_LEFT, SNW_UPPER_ARM),
                                    snw_part(body, SNW_RIGHT, SNW_UPPER_ARM));
    for (; snw_is_below(skeleton, j, body->joints[SNW_HIPS]); j = snw_parent_of(skeleton, j))
        if (!snw_is_below(skeleton, snw_part(body, SNW_LEFT, SNW_UPPER_LEG), j))
            waist = j;
    return waist;
}

// Raises the shoulders by up to `rise`. The head and the arms keep their directions.
static void tilt_trunk(const snw_humanoid *body, const snw_matrix *matrices, float source_lean, float rise,
                       snw_pose *pose) {
    int32_t waist = find_waist(body);
    if (waist == SNW_NONE)
        return;
    snw_vec3 trunk =
        snw_vec3_sub(snw_between_sides(body, matrices, SNW_UPPER_ARM), snw_matrix_position(&matrices[waist]));
    snw_vec3 lever = snw_across(trunk, body->up);
    float length = snw_vec3_length(lever);
    if (!(length > 0))
        return;
    snw_vec3 back = snw_direction(snw_between_sides(body, matrices, SNW_UPPER_LEG),
                                  snw_between_sides(body, matrices, SNW_UPPER_ARM));
    float raised = source_lean - snw_acos(snw_vec3_dot(back, body->up)); // already, by the rig's own posture
    float spent = snw_clamp(rise > 0 ? raised : -raised, 0, MOST_TILT);
    float most = (MOST_TILT - spent) * length / snw_vec3_length(trunk); // an upright trunk would gain nothing
    snw_vec3 axis = snw_vec3_normalize(snw_vec3_cross(lever, body->up));
    snw_quat tilt = snw_quat_from_axis_angle(axis, snw_clamp(rise / length, -most, most));
    snw_turn_in_model(pose, waist, tilt);
    const int32_t kept[] = {body->joints[SNW_HEAD], snw_part(body, SNW_LEFT, SNW_UPPER_ARM),
                            snw_part(body, SNW_RIGHT, SNW_UPPER_ARM)};
    for (int32_t i = 0; i < (int32_t)SNW_COUNT_OF(kept); i++)
        if (snw_is_below(body->skeleton, kept[i], waist))
            snw_turn_in_model(pose, kept[i], snw_quat_inverse(tilt));
    snw_carry_loose_joints(body, pose);
}

// Returns the hips' lift, given that which the feet ask for, and tilts the trunk.
static float settle_trunk(const snw_retargeter *r, const snw_touches *touches, float for_feet, snw_pose *pose) {
    float on_floor = touches->lower_body.weight + touches->upper_body.weight + touches->forearms[SNW_LEFT].weight +
                     touches->forearms[SNW_RIGHT].weight;
    const resting s = {.retargeter = r,
                       .touches = touches,
                       .matrices = pose->scratch,
                       .ceiling = on_floor > 0 ? 4 * r->target.leg_length : -for_feet};
    float lower_height = height_over_floor(&s, SNW_LOWER_BODY);
    float lift = lift_for(touches->lower_body, lower_height, for_feet);
    float upper_height = height_over_floor(&s, SNW_UPPER_BODY);
    float upper_lift = lift_for(touches->upper_body, upper_height, lift_for_hands(&s, lift));
    float upended = (1 - touches->feet.weight) * (1 - touches->lower_body.weight);
    lift = SNW_MAX(blend_lifts(lift, upper_lift, upended), touches->lower_body.least - lower_height);
    if (fabsf(upper_lift - lift) > 1e-5f * r->target.leg_length) {
        tilt_trunk(&r->target, s.matrices, touches->lean, upper_lift - lift, pose);
        snw_pose_model_matrices(pose, pose->scratch);
        lift = SNW_MAX(lift, touches->lower_body.least - height_over_floor(&s, SNW_LOWER_BODY));
        lift = SNW_MAX(lift, touches->upper_body.least - height_over_floor(&s, SNW_UPPER_BODY));
    }
    return lift;
}

// Bending a leg to its goal may press its knee into the floor, and a short one may not fold far enough.
static float depth_of_legs(const snw_retargeter *r, const snw_touches *touches, const snw_matrix *matrices) {
    const resting s = {.retargeter = r, .touches = touches, .matrices = matrices};
    float depth = touches->lower_body.least - height_over_floor(&s, SNW_LOWER_BODY);
    for (int32_t side = 0; side < 2 && touches->lower_body.weight > 0; side++) {
        float sole_depth = touches->feet.least - height_over_floor(&s, SNW_LEFT_SOLE + side);
        depth = SNW_MAX(depth, sole_depth * touches->lower_body.weight);
    }
    return depth - HARMLESS_DEPTH * r->target.leg_length;
}

void snw_rest_on_floor(const snw_retargeter *r, const snw_touches *touches, const snw_foot_goal *goal, snw_pose *pose) {
    const snw_humanoid *body = &r->target;
    snw_pose_model_matrices(pose, pose->scratch);
    float lift = settle_trunk(r, touches, goal->lift, pose);
    snw_vec3 ankles[2];
    for (int32_t side = 0; side < 2; side++) {
        snw_vec3 ankle = snw_part_place(body, pose->scratch, side, SNW_FOOT);
        float span = snw_vec3_distance(ankle, snw_part_place(body, pose->scratch, side, SNW_UPPER_LEG));
        float droop = snw_vec3_dot(snw_vec3_sub(ankle, goal->ankles[side]), body->up) + lift;
        float rise = snw_clamp(droop - MOST_DROOP * span, 0, SNW_MAX(lift - goal->lift, 0));
        ankles[side] = snw_add_scaled(goal->ankles[side], body->up, rise * touches->lying);
    }
    for (int32_t round = 0; round < LIFTING_ROUNDS; round++) {
        snw_move_joint(pose, body->joints[SNW_HIPS], snw_vec3_scale(body->up, lift));
        snw_carry_loose_joints(body, pose);
        for (int32_t side = 0; side < 2; side++)
            if (snw_part(body, side, SNW_LOWER_LEG) != SNW_NONE)
                snw_reach_with_limb(body, side, SNW_UPPER_LEG, ankles[side], pose);
        snw_pose_model_matrices(pose, pose->scratch);
        lift = depth_of_legs(r, touches, pose->scratch);
        if (lift <= 0)
            return;
    }
}
