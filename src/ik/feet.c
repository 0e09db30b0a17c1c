// Foot planting: its settings, and what it takes from the rest pose. lanes/feet.h has the solver.
#include "ik/ik.h"

#include "core/error.h"

// What a setting of zero means. sinew/ik.h promises these.
#define DEFAULT_MAX_TILT (SNW_PI / 4)
#define DEFAULT_SETTLE_TIME 0.15f

// As SNW_BALL_THICKNESS, for a foot that is only an ankle. Either may be as thick as at rest, within a limit.
#define ANKLE_THICKNESS 0.1f
#define MOST_THICKNESS 0.5f

// The knee of a long leg that is off the line at rest by less than this share of the bone above does not say how it
// bends. A horse's foreleg is straight, but for a slight knock inward.
#define STRAIGHT_LONG_LEG 0.1f

snw_status snw_feet_check(const snw_skeleton *skeleton, const snw_feet *feet, snw_error *error) {
    if (!feet->legs || feet->leg_count < 1)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "foot planting needs at least one leg");
    const float numbers[] = {feet->max_step, feet->max_tilt, feet->max_slide, feet->contact_height, feet->settle_time};
    if (!SNW_ALL_USABLE(numbers))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "foot planting needs finite settings");
    for (int32_t i = 0; i < feet->leg_count; i++) {
        const snw_leg *leg = &feet->legs[i];
        const int32_t joints[] = {feet->pelvis, leg->hip, leg->knee, leg->ankle};
        snw_status status = snw_ik_check_chain(skeleton, joints, SNW_COUNT_OF(joints), error);
        if (status != SNW_OK)
            return status;
    }
    return SNW_OK;
}

static float setting_or(float setting, float fallback) {
    return setting > 0 ? setting : fallback;
}

snw_planter snw_make_planter(const snw_feet *feet) {
    float settle_time = setting_or(feet->settle_time, DEFAULT_SETTLE_TIME);
    return (snw_planter){.feet = *feet,
                         .state_stride = 1,
                         .settle_time = SNW_MAX(settle_time, SNW_SHORTEST_STEP),
                         .max_tilt = snw_make_limit(setting_or(feet->max_tilt, DEFAULT_MAX_TILT))};
}

// Of the ankle's children that are lower than it at rest, the farthest, or SNW_NONE. Nearer ones mark a heel, or share
// the toes' skin.
static int32_t find_ball(const snw_skeleton *skeleton, int32_t ankle) {
    int32_t ball = SNW_NONE;
    float farthest = 0;
    for (int32_t j = ankle + 1; j < skeleton->data.joint_count; j++) {
        if (snw_parent_of(skeleton, j) != ankle || snw_rest_height(skeleton, j) >= snw_rest_height(skeleton, ankle))
            continue;
        float distance = snw_rest_distance(skeleton, ankle, j);
        if (distance > farthest) {
            ball = j;
            farthest = distance;
        }
    }
    return ball;
}

static float rest_length_of_leg(const snw_skeleton *skeleton, const int32_t *joints, int32_t count) {
    float length = 0;
    for (int32_t i = 1; i < count; i++)
        length += snw_rest_distance(skeleton, joints[i - 1], joints[i]);
    return length;
}

// The knee is the joint nearest to half way down, which shortens the leg most as it bends.
snw_leg_chain snw_make_leg_chain(const snw_skeleton *skeleton, const int32_t *joints, int32_t count) {
    snw_leg_chain leg = {.joints = joints, .joint_count = count, .knee = 1};
    float half = rest_length_of_leg(skeleton, joints, count) / 2;
    float nearest = SNW_MAX_MAGNITUDE;
    for (int32_t i = 1; i < count - 1; i++) {
        float distance = fabsf(rest_length_of_leg(skeleton, joints, i + 1) - half);
        if (distance < nearest) {
            leg.knee = i;
            nearest = distance;
        }
    }
    return leg;
}

// A long leg's straight knee goes forward, or up if the leg lies flat at rest, as a finger or a spider's leg may.
static snw_vec3 usual_knee_bend(const snw_skeleton *skeleton, const snw_leg_chain *leg) {
    const int32_t *knee = &leg->joints[leg->knee];
    const snw_two_bone limb = {.root = knee[-1], .middle = knee[0], .end = knee[1]};
    if (leg->joint_count == SNW_LEAST_LEG_JOINTS)
        return snw_usual_bend(skeleton, &limb);
    snw_vec3 root = snw_rest_position(skeleton, limb.root);
    snw_vec3 line = snw_direction(root, snw_rest_position(skeleton, limb.end));
    snw_vec3 bend = snw_across(snw_direction(root, snw_rest_position(skeleton, limb.middle)), line);
    if (snw_vec3_length(bend) < STRAIGHT_LONG_LEG) {
        snw_vec3 up = snw_up_vector(skeleton->data.axes);
        bool hangs = snw_vec3_dot(line, up) < -0.5f;
        bend = hangs ? skeleton->body.front : up;
    }
    snw_matrix rest_to_root = snw_rest_to_joint(skeleton, limb.root);
    return snw_vec3_normalize(snw_matrix_vector(&rest_to_root, bend));
}

// No joint marks the heel, so it is taken to be under the ankle, level with the ball. A foot with no ball, such as a
// hoof, is one point at the ankle.
snw_leg_shape snw_measure_leg(const snw_skeleton *skeleton, const snw_leg_chain *leg) {
    int32_t ankle = leg->joints[leg->joint_count - 1];
    snw_vec3 up = snw_up_vector(skeleton->data.axes);
    snw_matrix rest_to_foot = snw_rest_to_joint(skeleton, ankle);
    int32_t ball = find_ball(skeleton, ankle);
    int32_t lowest = ball == SNW_NONE ? ankle : ball;
    float height = snw_rest_height(skeleton, lowest);
    snw_vec3 to_heel = snw_vec3_scale(up, height - snw_rest_height(skeleton, ankle));
    snw_vec3 to_ball = snw_vec3_sub(snw_rest_position(skeleton, lowest), snw_rest_position(skeleton, ankle));

    float length = rest_length_of_leg(skeleton, leg->joints, leg->joint_count);
    float rest_thickness = height / SNW_MAX(length, 1 / SNW_MAX_MAGNITUDE);
    float thickness = ball == SNW_NONE ? ANKLE_THICKNESS : SNW_BALL_THICKNESS;
    return (snw_leg_shape){
        .sole = {snw_matrix_vector(&rest_to_foot, to_heel), snw_matrix_vector(&rest_to_foot, to_ball)},
        .up = snw_vec3_normalize(snw_matrix_vector(&rest_to_foot, up)),
        .bend = usual_knee_bend(skeleton, leg),
        .has_ball = ball != SNW_NONE,
        .rest_height = height,
        .thickest = snw_clamp(rest_thickness, thickness, MOST_THICKNESS)};
}

void snw_give_sole_height(const snw_skeleton *skeleton, int32_t ankle, float height, snw_leg_shape *shape) {
    snw_matrix rest_to_foot = snw_rest_to_joint(skeleton, ankle);
    shape->rest_height = height * snw_vec3_length(snw_matrix_vector(&rest_to_foot, snw_up_vector(skeleton->data.axes)));
}

snw_status snw_feet_probe(const snw_pose *pose, const snw_feet *feet, const snw_matrix *world,
                          const snw_foot_state *states, snw_ground_probe *probes) {
    static const snw_foot_state fresh;
    if (snw_feet_check(pose->skeleton, feet, NULL) != SNW_OK || !probes || !snw_is_usable_placement(world))
        return SNW_ERROR_ARGUMENT;
    snw_planter planter = snw_make_planter(feet);
    if (!states) {
        states = &fresh;
        planter.state_stride = 0;
    }
    snw_lanes lanes = snw_lanes_of_pose((snw_pose *)pose);
    snw_motion_lanes motion = snw_same_motion(world, 0, (snw_foot_state *)states, probes, 1);
    snw_find_solvers(pose->skeleton->kernels)->probe_feet(&lanes, &planter, &motion);
    return SNW_OK;
}

bool snw_are_usable_probes(const snw_ground_probe *probes, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (!probes[i].hit)
            continue;
        if (!snw_is_usable_vector(probes[i].point) || !snw_is_usable_vector(probes[i].normal))
            return false;
    }
    return true;
}

snw_status snw_feet_plant(snw_pose *pose, const snw_feet *feet, const snw_matrix *world, const snw_ground_probe *probes,
                          const bool *contacts, float dt, snw_foot_state *states, float weight) {
    if (snw_feet_check(pose->skeleton, feet, NULL) != SNW_OK)
        return SNW_ERROR_ARGUMENT;
    if (!probes || !states || !snw_are_usable_probes(probes, feet->leg_count))
        return SNW_ERROR_ARGUMENT;
    if (!snw_is_usable_placement(world) || !snw_is_usable_dt(dt) || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    snw_planter planter = snw_make_planter(feet);
    planter.contacts = contacts;
    snw_lanes lanes = snw_lanes_of_pose(pose);
    snw_motion_lanes motion = snw_same_motion(world, dt, states, (snw_ground_probe *)probes, weight);
    snw_find_solvers(pose->skeleton->kernels)->plant_feet(&lanes, &planter, &motion);
    return SNW_OK;
}

snw_status snw_feet_shift_origin(snw_foot_state *states, int32_t count, snw_vec3 offset) {
    if (!states || count < 0 || !snw_is_usable_vector(offset))
        return SNW_ERROR_ARGUMENT;
    for (int32_t i = 0; i < count; i++) {
        snw_foot_state *state = &states[i];
        state->sole[SNW_HEEL] = snw_vec3_add(state->sole[SNW_HEEL], offset);
        state->sole[SNW_BALL] = snw_vec3_add(state->sole[SNW_BALL], offset);
        state->ground = snw_vec3_add(state->ground, offset);
    }
    return SNW_OK;
}
