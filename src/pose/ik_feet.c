// Standing on the caller's ground: probes, foot locks, the pelvis and the ankles.
#include "pose/ik.h"

#include "core/error.h"

// An ankle that moves faster than this many leg lengths a second does not lock by itself.
#define LOCKING_SPEED 1.0f

typedef struct planting {
    const snw_feet *feet;
    snw_matrix world, to_model;
    snw_vec3 up; // in model space
    float dt;
    float settled; // the share of a change that this step takes up
} planting;

// One leg as it is animated, in model space.
typedef struct stance {
    snw_vec3 hip, ankle;
    float length;
} stance;

snw_status snw_feet_check(const snw_skeleton *skeleton, const snw_feet *feet, snw_error *error) {
    if (!feet->legs || feet->leg_count < 1)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "foot planting needs at least one leg"), SNW_ERROR_ARGUMENT;
    const float numbers[] = {feet->max_step, feet->max_tilt, feet->max_slide, feet->contact_height, feet->settle_time};
    if (snw_find_unusable(numbers, SNW_COUNT_OF(numbers)) >= 0)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "foot planting needs finite settings"), SNW_ERROR_ARGUMENT;
    for (const snw_leg *leg = feet->legs; leg < feet->legs + feet->leg_count; leg++)
        if (snw_ik_check_chain(skeleton, (int32_t[]){feet->pelvis, leg->hip, leg->knee, leg->ankle}, 4, error))
            return SNW_ERROR_ARGUMENT;
    return SNW_OK;
}

static float setting_or(float setting, float fallback) {
    return setting > 0 ? setting : fallback;
}

static bool start_planting(planting *p, const snw_pose *pose, const snw_feet *feet, const snw_matrix *world, float dt) {
    if (snw_feet_check(pose->skeleton, feet, NULL) != SNW_OK || (world && snw_find_unusable(world, 12) >= 0) ||
        !snw_is_usable(dt) || dt < 0)
        return false;
    *p = (planting){.feet = feet,
                    .world = world ? *world : snw_matrix_identity(),
                    .up = snw_up_vector(pose->skeleton->data.axes),
                    .dt = dt,
                    .settled = 1 - snw_exp(-SNW_MIN(3 * dt / setting_or(feet->settle_time, 0.15f), 30))};
    p->to_model = snw_inverse_of(&p->world);
    return true;
}

static stance measure_stance(const snw_pose *pose, const snw_leg *leg) {
    snw_vec3 hip = snw_joint_position(pose, leg->hip), knee = snw_joint_position(pose, leg->knee);
    snw_vec3 ankle = snw_joint_position(pose, leg->ankle);
    return (stance){hip, ankle, snw_vec3_distance(hip, knee) + snw_vec3_distance(knee, ankle)};
}

// From the animated ankle to where the last step left the foot, along the ground in model space.
static snw_vec3 held_offset(const planting *p, const stance *leg, const snw_foot_state *state) {
    snw_vec3 held = snw_matrix_point(&p->to_model, snw_vec3_add(state->animated, state->slide));
    snw_vec3 offset = snw_across(snw_vec3_sub(held, leg->ankle), p->up);
    float most = setting_or(p->feet->max_slide, 0.25f * leg->length), length = snw_vec3_length(offset);
    return length > most ? snw_vec3_scale(offset, most / length) : offset;
}

snw_status snw_feet_probe(const snw_pose *pose, const snw_feet *feet, const snw_matrix *world,
                          const snw_foot_state *states, snw_ground_probe *probes) {
    planting p;
    if (!probes || !start_planting(&p, pose, feet, world, 0))
        return SNW_ERROR_ARGUMENT;
    snw_vec3 up = snw_matrix_vector(&p.world, p.up);
    for (int32_t i = 0; i < feet->leg_count; i++) {
        stance leg = measure_stance(pose, &feet->legs[i]);
        float step = setting_or(feet->max_step, 0.5f * leg.length);
        snw_vec3 foot = snw_across(leg.ankle, p.up);
        if (states && states[i].locked)
            foot = snw_vec3_add(foot, held_offset(&p, &leg, &states[i]));
        probes[i] = (snw_ground_probe){.origin = snw_matrix_point(&p.world, snw_add_scaled(foot, p.up, step)),
                                       .direction = snw_vec3_scale(snw_vec3_normalize(up), -1),
                                       .length = 2 * step * snw_vec3_length(up)};
    }
    return SNW_OK;
}

static bool seems_planted(const planting *p, const stance *leg, float lift, const snw_foot_state *state) {
    if (lift > setting_or(p->feet->contact_height, 0.04f * leg->length))
        return false;
    float moved = snw_vec3_distance(snw_matrix_point(&p->to_model, state->animated), leg->ankle);
    return state->locked || moved <= LOCKING_SPEED * leg->length * p->dt;
}

static void follow_ground(const planting *p, const stance *leg, const snw_ground_probe *probe, snw_foot_state *state) {
    float height = 0, settled = state->started ? p->settled : 1;
    snw_vec3 tilt = {0};
    if (probe->hit) {
        float step = setting_or(p->feet->max_step, 0.5f * leg->length);
        height = snw_clamp(snw_vec3_dot(snw_matrix_point(&p->to_model, probe->point), p->up), -step, step);
        snw_quat lean = snw_quat_between(p->up, snw_matrix_vector(&p->to_model, probe->normal));
        tilt = snw_quat_to_vector(snw_limit_turn(lean, setting_or(p->feet->max_tilt, SNW_PI / 4)));
    }
    // A locked foot keeps its height in the world while the character climbs; only a change of ground is eased.
    if (state->locked && state->started) {
        snw_vec3 before = snw_matrix_point(&p->to_model, state->ground);
        state->height = snw_vec3_dot(before, p->up);
    }
    state->height += (height - state->height) * settled;
    state->tilt = snw_vec3_lerp(state->tilt, tilt, settled);
}

static void update_foot(const planting *p, const stance *leg, const snw_ground_probe *probe, bool contact,
                        snw_foot_state *state) {
    bool locks = contact && probe->hit && !p->feet->never_lock;
    snw_vec3 offset = snw_vec3_scale(snw_matrix_vector(&p->to_model, state->slide), 1 - p->settled);
    if (locks && state->started)
        offset = held_offset(p, leg, state);
    follow_ground(p, leg, probe, state);
    snw_vec3 under = snw_add_scaled(snw_across(snw_vec3_add(leg->ankle, offset), p->up), p->up, state->height);
    state->ground = snw_matrix_point(&p->world, under);
    state->slide = snw_matrix_vector(&p->world, offset);
    state->animated = snw_matrix_point(&p->world, leg->ankle);
    state->started = 1;
    state->locked = locks;
}

static snw_vec3 ankle_goal(const planting *p, snw_vec3 ankle, const snw_foot_state *state) {
    return snw_add_scaled(snw_vec3_add(ankle, snw_matrix_vector(&p->to_model, state->slide)), p->up, state->height);
}

// How far the pelvis must rise, or drop if negative, for this leg to be no straighter than it can be.
static float pelvis_shift(const planting *p, const stance *leg, const snw_foot_state *state) {
    snw_vec3 span = snw_vec3_sub(leg->hip, ankle_goal(p, leg->ankle, state)), across = snw_across(span, p->up);
    float room = leg->length * leg->length - snw_vec3_dot(across, across);
    float shift = sqrtf(SNW_MAX(room, 0)) - snw_vec3_dot(span, p->up);
    return snw_clamp(shift, state->height - 0.25f * leg->length, state->height);
}

static void place_foot(const planting *p, snw_pose *pose, const snw_leg *leg, const snw_foot_state *state,
                       float weight) {
    snw_quat hip = snw_local_rotation(pose, leg->hip), knee = snw_local_rotation(pose, leg->knee);
    snw_quat ankle = snw_local_rotation(pose, leg->ankle);
    snw_matrix foot = snw_pose_model_matrix(pose, leg->ankle);
    snw_ik_two_bone(pose, &(snw_two_bone){.root = leg->hip, .middle = leg->knee, .end = leg->ankle},
                    ankle_goal(p, snw_matrix_point(&p->to_model, state->animated), state), 1);
    snw_set_model_rotation(pose, leg->ankle, snw_quat_mul(snw_quat_from_vector(state->tilt), snw_rotation_of(&foot)));
    snw_weigh_rotation(pose, leg->hip, hip, weight);
    snw_weigh_rotation(pose, leg->knee, knee, weight);
    snw_weigh_rotation(pose, leg->ankle, ankle, weight);
}

static bool are_usable_probes(const snw_ground_probe *probes, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (probes[i].hit && !(snw_is_usable_vector(probes[i].point) && snw_is_usable_vector(probes[i].normal)))
            return false;
    return true;
}

snw_status snw_feet_plant(snw_pose *pose, const snw_feet *feet, const snw_matrix *world, const snw_ground_probe *probes,
                          const bool *contacts, float dt, snw_foot_state *states, float weight) {
    planting p;
    if (!probes || !states || !snw_is_usable(weight) || !start_planting(&p, pose, feet, world, dt) ||
        !are_usable_probes(probes, feet->leg_count))
        return SNW_ERROR_ARGUMENT;
    float shift = SNW_MAX_MAGNITUDE;
    for (int32_t i = 0; i < feet->leg_count; i++) {
        stance leg = measure_stance(pose, &feet->legs[i]);
        snw_vec3 rest = snw_matrix_position(&pose->skeleton->rest_matrices[feet->legs[i].ankle]);
        float lift = snw_vec3_dot(snw_vec3_sub(leg.ankle, rest), p.up);
        update_foot(&p, &leg, &probes[i], contacts ? contacts[i] : seems_planted(&p, &leg, lift, &states[i]),
                    &states[i]);
        float needed = pelvis_shift(&p, &leg, &states[i]);
        shift = SNW_MIN(shift, needed);
    }
    if (weight <= 0)
        return SNW_OK;
    snw_move_joint(pose, feet->pelvis, snw_vec3_scale(p.up, shift));
    for (int32_t i = 0; i < feet->leg_count; i++)
        place_foot(&p, pose, &feet->legs[i], &states[i], weight);
    if (weight < 1)
        snw_move_joint(pose, feet->pelvis, snw_vec3_scale(p.up, shift * (weight - 1)));
    return SNW_OK;
}
