// Standing on the caller's ground: probes, foot locks, the pelvis and the ankles.
#include "ik/ik.h"

#include "core/error.h"

// In leg lengths a second: a low foot locks below the first, one that touches the ground below the second, and above
// the third a foot is swinging however low it is.
#define RESTING_SPEED 0.5f
#define LANDING_SPEED 2.5f
#define SWINGING_SPEED 3.5f

// In leg lengths: an offset too small to need a step, and the height of a step.
#define SHUFFLE 0.01f
#define STEP_HEIGHT 0.05f

// The share of its length to which a leg may be stretched, unless the animation has it straighter.
#define STRAIGHTEST 0.98f

enum { HEEL, BALL };

typedef struct planting {
    const snw_feet *feet;
    snw_matrix world, to_model;
    snw_vec3 up; // in model space
    float dt;
    float settle_time;
} planting;

// One leg as it is animated, in model space.
typedef struct stance {
    snw_vec3 hip, ankle, sole[2];
    int32_t pivot; // the lower point of the sole, about which the foot rolls
    float lift;    // of that point, over its height at rest
    snw_vec3 roll; // from the ankle to where it would be if the foot lay flat on that point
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
                    .settle_time = setting_or(feet->settle_time, 0.15f)};
    p->to_model = snw_inverse_of(&p->world);
    return true;
}

// The first child of the ankle that is lower than it at rest, or SNW_NONE.
static int32_t find_ball(const snw_skeleton *skeleton, int32_t ankle, snw_vec3 up) {
    float height = snw_vec3_dot(snw_matrix_position(&skeleton->rest_matrices[ankle]), up);
    for (int32_t j = ankle + 1; j < skeleton->data.joint_count; j++)
        if (snw_parent_of(skeleton, j) == ankle &&
            snw_vec3_dot(snw_matrix_position(&skeleton->rest_matrices[j]), up) < height)
            return j;
    return SNW_NONE;
}

static stance measure_stance(const planting *p, const snw_pose *pose, const snw_leg *leg) {
    const snw_matrix *rest = pose->skeleton->rest_matrices;
    snw_matrix foot = snw_pose_model_matrix(pose, leg->ankle), to_foot = snw_inverse_of(&rest[leg->ankle]);
    snw_vec3 knee = snw_joint_position(pose, leg->knee), at_rest[2];
    stance s = {.hip = snw_joint_position(pose, leg->hip), .ankle = snw_matrix_position(&foot)};
    s.length = snw_vec3_distance(s.hip, knee) + snw_vec3_distance(knee, s.ankle);
    at_rest[HEEL] = at_rest[BALL] = snw_matrix_position(&rest[leg->ankle]);
    int32_t ball = find_ball(pose->skeleton, leg->ankle, p->up);
    if (ball != SNW_NONE) {
        float depth = snw_clamp(snw_vec3_dot(at_rest[HEEL], p->up), 0, s.length / 2);
        at_rest[HEEL] = snw_add_scaled(at_rest[HEEL], p->up, -depth);
        at_rest[BALL] = snw_matrix_position(&rest[ball]);
    }
    float lifts[2];
    for (int i = HEEL; i <= BALL; i++) {
        s.sole[i] = snw_matrix_point(&foot, snw_matrix_point(&to_foot, at_rest[i]));
        lifts[i] = snw_vec3_dot(snw_vec3_sub(s.sole[i], at_rest[i]), p->up);
    }
    s.pivot = lifts[BALL] < lifts[HEEL] + SHUFFLE * s.length ? BALL : HEEL; // a flat foot turns on its ball
    s.lift = SNW_MIN(lifts[HEEL], lifts[BALL]);
    snw_quat flatten = snw_quat_between(snw_matrix_vector(&foot, snw_matrix_vector(&to_foot, p->up)), p->up);
    snw_vec3 to_pivot = snw_vec3_sub(s.sole[s.pivot], s.ankle);
    s.roll = snw_vec3_sub(to_pivot, snw_quat_rotate(flatten, to_pivot));
    return s;
}

static float highest_step(const planting *p, const stance *leg) {
    return setting_or(p->feet->max_step, 0.5f * leg->length);
}

static float longest_slide(const planting *p, const stance *leg) {
    return setting_or(p->feet->max_slide, 0.25f * leg->length);
}

static float step_time(const planting *p) {
    return 1.5f * p->settle_time;
}

// From the animated foot to the planted one, in world space. After a release it starts with the velocity that it had,
// and comes to rest at zero.
static snw_vec3 foot_offset(const planting *p, const snw_foot_state *state) {
    float left = state->step, squared = left * left;
    return snw_add_scaled(snw_vec3_scale(state->slide, squared * (3 - 2 * left)), state->drift,
                          step_time(p) * (1 - left) * squared * squared);
}

// The offset that keeps the foot where the last step left it, along the ground in model space.
static snw_vec3 held_offset(const planting *p, const stance *leg, const snw_foot_state *state) {
    snw_vec3 held = snw_matrix_point(&p->to_model, snw_vec3_add(state->sole[leg->pivot], foot_offset(p, state)));
    return snw_across(snw_vec3_sub(held, leg->sole[leg->pivot]), p->up);
}

static snw_vec3 shifted_ankle(const planting *p, const stance *leg, const snw_foot_state *state) {
    return snw_vec3_add(leg->ankle, snw_matrix_vector(&p->to_model, foot_offset(p, state)));
}

// A locked foot keeps to the spot where it landed, so that rolling over the edge of a stair does not move it.
static snw_vec3 spot_under(const planting *p, const stance *leg, const snw_foot_state *state) {
    if (state && state->locked)
        return snw_across(snw_matrix_point(&p->to_model, state->ground), p->up);
    return snw_across(snw_vec3_add(state ? shifted_ankle(p, leg, state) : leg->ankle, leg->roll), p->up);
}

snw_status snw_feet_probe(const snw_pose *pose, const snw_feet *feet, const snw_matrix *world,
                          const snw_foot_state *states, snw_ground_probe *probes) {
    planting p;
    if (!probes || !start_planting(&p, pose, feet, world, 0))
        return SNW_ERROR_ARGUMENT;
    snw_vec3 up = snw_matrix_vector(&p.world, p.up);
    for (int32_t i = 0; i < feet->leg_count; i++) {
        stance leg = measure_stance(&p, pose, &feet->legs[i]);
        float step = highest_step(&p, &leg);
        snw_vec3 foot = spot_under(&p, &leg, states ? &states[i] : NULL);
        probes[i] = (snw_ground_probe){.origin = snw_matrix_point(&p.world, snw_add_scaled(foot, p.up, step)),
                                       .direction = snw_vec3_scale(snw_vec3_normalize(up), -1),
                                       .length = 2 * step * snw_vec3_length(up)};
    }
    return SNW_OK;
}

static float highest_contact(const planting *p, const stance *leg) {
    return setting_or(p->feet->contact_height, 0.04f * leg->length);
}

// How far the animation has moved the foot through the world in this step.
static float foot_travel(const planting *p, const stance *leg, const snw_foot_state *state) {
    snw_vec3 before = snw_matrix_point(&p->to_model, state->sole[leg->pivot]);
    return state->started ? snw_vec3_length(snw_across(snw_vec3_sub(leg->sole[leg->pivot], before), p->up)) : 0;
}

static bool seems_planted(const planting *p, const stance *leg, const snw_foot_state *state) {
    float highest = highest_contact(p, leg), touching = highest / 4;
    if (state->locked)
        highest = SNW_MIN(highest, SNW_MAX(state->lowest, 0) + touching);
    float fastest = state->locked ? SWINGING_SPEED : leg->lift <= touching ? LANDING_SPEED : RESTING_SPEED;
    return leg->lift <= highest && (p->dt == 0 ? state->locked || !state->started
                                               : foot_travel(p, leg, state) <= fastest * leg->length * p->dt);
}

static void follow_ground(const planting *p, const stance *leg, const snw_ground_probe *probe, snw_vec3 spot,
                          snw_foot_state *state) {
    float height = 0;
    snw_vec3 tilt = {0};
    if (probe->hit) {
        float step = highest_step(p, leg);
        height = snw_clamp(snw_vec3_dot(snw_matrix_point(&p->to_model, probe->point), p->up), -step, step);
        snw_quat lean = snw_quat_between(p->up, snw_matrix_vector(&p->to_model, probe->normal));
        lean = snw_limit_turn(lean, setting_or(p->feet->max_tilt, SNW_PI / 4));
        tilt = snw_quat_to_vector(lean);
        // Along a slope, a swinging foot follows the ground at once.
        snw_vec3 normal = snw_quat_rotate(lean, p->up), moved = snw_across(snw_vec3_sub(spot, state->spot), p->up);
        state->height -= snw_vec3_dot(normal, moved) / SNW_MAX(snw_vec3_dot(normal, p->up), 0.5f);
    }
    // A locked foot keeps its height in the world while the character climbs; only a change of ground is eased.
    if (state->locked && probe->hit)
        state->height = snw_vec3_dot(snw_matrix_point(&p->to_model, state->ground), p->up);
    // A critically damped spring, solved exactly. It is within 5% after 4.75 of its own units of time.
    float time = SNW_MIN(4.75f * p->dt / p->settle_time, 30), decay = state->started ? snw_exp(-time) : 0;
    float gap = state->height - height, drift = (state->rise + gap) * time;
    state->height = height + (gap + drift) * decay;
    state->rise = (state->rise - drift) * decay;
    state->tilt = snw_vec3_lerp(tilt, state->tilt, decay);
}

// A foot that the animation has left behind takes a step: soon if the others are standing, and at `max_slide` anyway.
static bool can_hold(const planting *p, const stance *leg, const snw_foot_state *state, bool others_stand) {
    if (!state->locked)
        return state->step == 0 ||
               snw_vec3_length(snw_matrix_vector(&p->to_model, state->slide)) <= SHUFFLE * leg->length;
    float most = longest_slide(p, leg);
    return snw_vec3_length(held_offset(p, leg, state)) <= (others_stand ? 0.75f * most : most);
}

static void hold_foot(const planting *p, const stance *leg, snw_foot_state *state) {
    snw_vec3 offset = state->started ? held_offset(p, leg, state) : (snw_vec3){0};
    float most = 1.5f * longest_slide(p, leg), length = snw_vec3_length(offset);
    if (length > most) // a jump of the character, which no foot could have stood through
        offset = snw_vec3_scale(offset, most / length);
    offset = snw_matrix_vector(&p->world, offset);
    if (p->dt > 0)
        state->drift = snw_vec3_scale(snw_vec3_sub(offset, foot_offset(p, state)), length > most ? 0 : 1 / p->dt);
    state->slide = offset;
    state->step = 1;
}

// Puts the sole on the ground while the foot is locked, and keeps it clear of the ground while it moves.
static void raise_foot(const planting *p, const stance *leg, bool has_ground, bool locks, snw_foot_state *state) {
    float quickly = SNW_MIN(6 * p->dt / p->settle_time, 1);
    float hover = locks ? snw_clamp(state->lowest, 0, highest_contact(p, leg)) : 0;
    float margin = (1.5f + 12 * snw_vec3_length(state->tilt)) * SHUFFLE * leg->length; // a slope is less certain
    float clearance = locks || p->feet->never_lock ? 0 : SNW_MIN(4 * foot_travel(p, leg, state), margin);
    state->hover += (hover - state->hover) * quickly;
    state->clearance += (clearance - state->clearance) * quickly;
    float stride = snw_vec3_length(snw_matrix_vector(&p->to_model, state->slide)) - SHUFFLE * leg->length;
    float arc = 4 * state->step * (1 - state->step) * snw_clamp(stride, 0, STEP_HEIGHT * leg->length);
    float lift = SNW_MAX(leg->lift - state->hover, SNW_MAX(arc, state->clearance));
    state->raised = has_ground ? lift - leg->lift : state->raised * (1 - quickly / 2);
}

static void update_foot(const planting *p, const stance *leg, const snw_ground_probe *probe, bool locks,
                        snw_foot_state *state) {
    snw_vec3 spot = spot_under(p, leg, state);
    follow_ground(p, leg, probe, spot, state);
    state->spot = spot;
    if (locks || state->locked)
        hold_foot(p, leg, state);
    else
        state->step = SNW_MAX(state->step - p->dt / step_time(p), 0);
    state->lowest = state->locked ? SNW_MIN(state->lowest, leg->lift) : leg->lift;
    raise_foot(p, leg, probe->hit, locks, state);
    state->ground = snw_matrix_point(&p->world, snw_add_scaled(spot, p->up, state->height));
    for (int i = HEEL; i <= BALL; i++)
        state->sole[i] = snw_matrix_point(&p->world, leg->sole[i]);
    // The roll leans with the ground, or a rising heel would push the ball into a slope.
    snw_vec3 lean = snw_vec3_sub(leg->roll, snw_quat_rotate(snw_quat_from_vector(state->tilt), leg->roll));
    state->ankle =
        snw_add_scaled(snw_vec3_add(shifted_ankle(p, leg, state), lean), p->up, state->height + state->raised);
    state->started = 1;
    state->locked = locks;
}

// How far the pelvis must rise, or drop if negative, for this leg not to straighten, which would snap its knee.
static float pelvis_shift(const planting *p, const stance *leg, const snw_foot_state *state) {
    snw_vec3 span = snw_vec3_sub(leg->hip, state->ankle), across = snw_across(span, p->up);
    float reach = SNW_MAX(snw_vec3_distance(leg->hip, leg->ankle), STRAIGHTEST * leg->length);
    float room = reach * reach - snw_vec3_dot(across, across);
    float shift = sqrtf(SNW_MAX(room, 0)) - snw_vec3_dot(span, p->up);
    return snw_clamp(shift, state->height - 0.25f * leg->length, state->height);
}

static void place_foot(snw_pose *pose, const snw_leg *leg, const snw_foot_state *state, float weight) {
    snw_quat hip = snw_local_rotation(pose, leg->hip), knee = snw_local_rotation(pose, leg->knee);
    snw_quat ankle = snw_local_rotation(pose, leg->ankle);
    snw_matrix foot = snw_pose_model_matrix(pose, leg->ankle);
    snw_ik_two_bone(pose, &(snw_two_bone){.root = leg->hip, .middle = leg->knee, .end = leg->ankle}, state->ankle, 1);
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

static bool are_all_locked(const snw_foot_state *states, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!states[i].locked)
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
        stance leg = measure_stance(&p, pose, &feet->legs[i]);
        bool contact = contacts ? contacts[i] : seems_planted(&p, &leg, &states[i]);
        bool locks = contact && probes[i].hit && !feet->never_lock &&
                     can_hold(&p, &leg, &states[i], feet->leg_count > 1 && are_all_locked(states, feet->leg_count));
        update_foot(&p, &leg, &probes[i], locks, &states[i]);
        float needed = pelvis_shift(&p, &leg, &states[i]);
        shift = SNW_MIN(shift, needed);
    }
    if (weight <= 0)
        return SNW_OK;
    snw_move_joint(pose, feet->pelvis, snw_vec3_scale(p.up, shift));
    for (int32_t i = 0; i < feet->leg_count; i++)
        place_foot(pose, &feet->legs[i], &states[i], weight);
    if (weight < 1)
        snw_move_joint(pose, feet->pelvis, snw_vec3_scale(p.up, shift * (weight - 1)));
    return SNW_OK;
}
