// Standing on the caller's ground: probes, foot locks, the pelvis and the ankles.
//
// The animation was made on flat ground, the plane through the model's origin. Planting moves each ankle from where the
// animation has it, by three offsets that are worked out apart:
//
//     offset    along the ground   keeps a locked foot still in the world, and then lets it catch up      hold_foot
//     height    up                 how far the real ground is above the animation's, eased                follow_ground
//     raised    up                 presses a locked foot onto the ground, and lifts a moving one clear    raise_foot
//
// The pelvis then drops as far as the neediest leg asks, and two-bone IK takes each ankle to its place.
//
// How high a foot's joints are when it stands, their floor, is learnt from the animation. The rest pose may be centred
// on the origin or hang in the air, so it is trusted only while the animation agrees with it: when the foot last stood
// still, it was at its rest height. Only then is a foot that hovers or sinks, as in a blend, put back on the ground.
//
// A foot goes round this cycle, which its state's `locked` and `step` record:
//
//                   low and slow, over ground               lifted, fast, or left too far behind
//     free --------------------------------------> locked --------------------------------------> stepping
//     step = 0                                     step = 1                                       step falls to 0
//      ^                                                                                              |
//      +--------------------------------- the offset has faded away ----------------------------------+
//
// Lengths below are in legs, the distance from hip to knee to ankle, so that they suit a character of any size. An
// adult's leg is about 0.85 m.
#include "ik/feet.h"

#include "core/assert.h"
#include "core/error.h"

// What a setting of zero means. sinew/ik.h promises these.
#define DEFAULT_MAX_STEP 0.5f
#define DEFAULT_MAX_SLIDE 0.25f
#define DEFAULT_CONTACT_HEIGHT 0.04f
#define DEFAULT_MAX_TILT (SNW_PI / 4)
#define DEFAULT_SETTLE_TIME 0.15f

// Judging contact. The speeds are along the ground, in legs a second. A foot that is merely low must be nearly still to
// lock. One that touches the ground may still be skidding, but not so fast that stopping it would jolt the leg. A
// locked one is let go only when it is plainly swinging, and that gap keeps a lock from flickering.
#define RESTING_SPEED 0.5f
#define LANDING_SPEED 1.0f
#define SWINGING_SPEED 3.5f
// The share of the contact height within which a foot touches the ground. A locked foot is let go when it has risen
// that far from its lowest.
#define TOUCHING_SHARE 0.25f

// Where a foot stands. Its sole is taken to be at most this far above the ground, for a foot with a ball and for one
// that is only an ankle, or as far as at rest, within a limit.
#define BALL_THICKNESS 0.03f
#define ANKLE_THICKNESS 0.1f
#define MOST_THICKNESS 0.5f
// A foot that has stood lower than usual is forgotten at this many legs a second.
#define FORGETTING_SPEED 0.02f
// How far a heel may seem to be under the ground.
#define HEEL_LEEWAY 0.1f
// A foot stands still below this many legs a second, and agrees with the rest pose within this length.
#define STILL_SPEED 0.01f
#define AGREEING 0.002f

// A length too small to see, under a centimetre for an adult. An offset within it needs no step, and a foot whose heel
// and ball are level within it is flat.
#define NEGLIGIBLE 0.01f

// Stepping. A step lasts this many settle times.
#define STEP_SETTLE_TIMES 1.5f
// The top of a step's arc. A step that is shorter than this is only as high as it is long.
#define STEP_HEIGHT 0.05f
// While every foot is locked, one steps at this share of `max_slide`. The others can then wait for it to land, where
// otherwise all would reach the limit and leave the ground together.
#define EARLY_STEP_SHARE 0.75f
// An offset of this many times `max_slide` means that the character was moved at a stroke, which no foot could have
// stood through. The offset is cut to that length, and the jump is not taken for a velocity.
#define TELEPORT_SLIDES 1.5f

// Following the ground. A critically damped spring has (1 + t) exp(-t) of a gap left after t of its time constants,
// which is 5% at this many. That is what makes `settle_time` mean what the header says.
#define SETTLE_TIME_CONSTANTS 4.75f
// After this many nothing is left, and the cap keeps a huge dt from overflowing.
#define MOST_TIME_CONSTANTS 30.0f
// The cosine of 60 degrees. It bounds the climb along a steeper slope, which would be infinite at a wall.
#define STEEPEST_SLOPE_COSINE 0.5f

// Raising the foot. Its hover and clearance ease at this rate for each settle time, a little ahead of the ground's.
#define RAISE_RATE 6.0f
// A moving foot is kept above the ground by this many times its travel in one update, so a still one is not lifted...
#define CLEARANCE_PER_TRAVEL 4.0f
// ...up to a margin, in NEGLIGIBLE lengths. It grows with each radian of tilt, as one probe says less about a slope.
#define FLAT_MARGIN 1.5f
#define MARGIN_PER_RADIAN 12.0f

// The pelvis. A leg is stretched to at most this share of its length, unless the animation has it straighter. Near full
// length a knee moves very fast for a small move of the ankle, and seems to snap.
#define STRAIGHTEST 0.98f
// The pelvis sinks at most this far below a foot's ground to reach it. Past that the foot gives way.
#define DEEPEST_CROUCH 0.25f

enum { HEEL, BALL };

// What a state's `spare` holds.
enum {
    LEARNT_FLOORS = 0,    // by HEEL and BALL
    AGREES_WITH_REST = 2, // 0 or 1
    TRUST_IN_REST = 3,    // which eases toward that
};

// What one call shares between its legs.
typedef struct planting {
    const snw_feet *feet;
    const snw_leg_shape *shapes;
    snw_matrix to_world;
    snw_matrix to_model;
    snw_vec3 up; // in model space
    float dt;
    float settle_time;
    bool is_hidden; // the placement is scaled to nothing
} planting;

// One leg as it is animated, in model space.
typedef struct stance {
    snw_vec3 hip;
    snw_vec3 ankle;
    snw_vec3 sole[2]; // by HEEL and BALL
    int32_t pivot;    // the lower point of the sole, about which the foot rolls
    float learnt_floors[2];
    float lift;     // of the pivot, over its floor
    float doubt;    // how much higher the rest pose would have that floor, within reason
    float off_rest; // how far the sole is from its height at rest, at the point that is farther
    snw_vec3 roll;  // from the ankle to where it would be if the foot lay flat on that point
    float length;
} stance;

// Settings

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

// Returns false if an argument is unusable.
static bool start_planting(planting *p, const snw_pose *pose, const snw_planter *planter, const snw_matrix *world,
                           float dt) {
    if (!snw_is_usable_placement(world) || !snw_is_usable_dt(dt))
        return false;
    float settle_time = setting_or(planter->feet.settle_time, DEFAULT_SETTLE_TIME);
    *p = (planting){.feet = &planter->feet,
                    .shapes = planter->shapes,
                    .to_world = world ? *world : snw_matrix_identity(),
                    .up = snw_up_vector(pose->skeleton->data.axes),
                    .dt = dt < SNW_SHORTEST_STEP ? 0 : dt,
                    .settle_time = SNW_MAX(settle_time, SNW_SHORTEST_STEP)};
    p->is_hidden = !snw_invert_space(&p->to_world, &p->to_model);
    return true;
}

static float max_step(const planting *p, const stance *leg) {
    return setting_or(p->feet->max_step, DEFAULT_MAX_STEP * leg->length);
}

static float max_slide(const planting *p, const stance *leg) {
    return setting_or(p->feet->max_slide, DEFAULT_MAX_SLIDE * leg->length);
}

static float contact_height(const planting *p, const stance *leg) {
    return setting_or(p->feet->contact_height, DEFAULT_CONTACT_HEIGHT * leg->length);
}

static float step_time(const planting *p) {
    return STEP_SETTLE_TIMES * p->settle_time;
}

// The animated leg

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

// No joint marks the heel, so it is taken to be under the ankle, level with the ball. A foot with no ball, such as a
// hoof, is one point at the ankle.
snw_leg_shape snw_measure_leg(const snw_skeleton *skeleton, const snw_leg *leg) {
    snw_vec3 up = snw_up_vector(skeleton->data.axes);
    snw_matrix rest_to_foot = snw_rest_to_joint(skeleton, leg->ankle);
    int32_t ball = find_ball(skeleton, leg->ankle);
    int32_t lowest = ball == SNW_NONE ? leg->ankle : ball;
    float height = snw_rest_height(skeleton, lowest);
    snw_vec3 to_heel = snw_vec3_scale(up, height - snw_rest_height(skeleton, leg->ankle));
    snw_vec3 to_ball = snw_vec3_sub(snw_rest_position(skeleton, lowest), snw_rest_position(skeleton, leg->ankle));

    float length =
        snw_rest_distance(skeleton, leg->hip, leg->knee) + snw_rest_distance(skeleton, leg->knee, leg->ankle);
    float rest_thickness = height / SNW_MAX(length, 1 / SNW_MAX_MAGNITUDE);
    float thickness = ball == SNW_NONE ? ANKLE_THICKNESS : BALL_THICKNESS;
    const snw_two_bone limb = {.root = leg->hip, .middle = leg->knee, .end = leg->ankle};
    return (snw_leg_shape){
        .sole = {snw_matrix_vector(&rest_to_foot, to_heel), snw_matrix_vector(&rest_to_foot, to_ball)},
        .up = snw_vec3_normalize(snw_matrix_vector(&rest_to_foot, up)),
        .bend = snw_usual_bend(skeleton, &limb),
        .has_ball = ball != SNW_NONE,
        .rest_height = height,
        .thickest = snw_clamp(rest_thickness, thickness, MOST_THICKNESS)};
}

static snw_leg_shape shape_of(const planting *p, const snw_pose *pose, int32_t index) {
    return p->shapes ? p->shapes[index] : snw_measure_leg(pose->skeleton, &p->feet->legs[index]);
}

// A point of the sole stands at the lowest that it has lately been. `state` may be NULL.
static float learn_floor(const planting *p, const stance *leg, const snw_leg_shape *shape, const snw_foot_state *state,
                         int32_t point) {
    float floor = snw_vec3_dot(leg->sole[point], p->up);
    if (state && state->started)
        floor = SNW_MIN(floor, state->spare[LEARNT_FLOORS + point] + FORGETTING_SPEED * leg->length * p->dt);
    // The ball is a joint, so under the ground it has surely sunk. The heel is off by as much as the rest pose points
    // it.
    float lowest = SNW_MIN(shape->rest_height, 0);
    if (point == HEEL && shape->has_ball)
        lowest -= HEEL_LEEWAY * leg->length;
    return snw_clamp(floor, lowest, shape->thickest * leg->length);
}

static stance measure_stance(const planting *p, const snw_pose *pose, int32_t index, const snw_foot_state *state) {
    const snw_leg *leg = &p->feet->legs[index];
    const snw_leg_shape shape = shape_of(p, pose, index);
    snw_matrix foot = snw_pose_model_matrix(pose, leg->ankle);
    snw_vec3 knee = snw_joint_position(pose, leg->knee);
    stance s = {.hip = snw_joint_position(pose, leg->hip), .ankle = snw_matrix_position(&foot)};
    s.length = snw_vec3_distance(s.hip, knee) + snw_vec3_distance(knee, s.ankle);

    float trust = state ? state->spare[TRUST_IN_REST] : 0;
    float lifts[2];
    float lowest = SNW_MAX_MAGNITUDE;
    for (int32_t i = HEEL; i <= BALL; i++) {
        s.sole[i] = snw_matrix_point(&foot, shape.sole[i]);
        s.learnt_floors[i] = learn_floor(p, &s, &shape, state, i);
        float height = snw_vec3_dot(s.sole[i], p->up);
        lifts[i] = height - (s.learnt_floors[i] + (shape.rest_height - s.learnt_floors[i]) * trust);
        lowest = SNW_MIN(lowest, height);
        s.off_rest = SNW_MAX(s.off_rest, fabsf(height - shape.rest_height));
    }
    s.pivot = lifts[BALL] < lifts[HEEL] + NEGLIGIBLE * s.length ? BALL : HEEL; // a flat foot turns on its ball
    s.lift = SNW_MIN(lifts[HEEL], lifts[BALL]);
    // A rest pose that is much higher still is plainly in the air.
    float rest_above = s.lift - (lowest - shape.rest_height);
    float doubt = SNW_MIN(rest_above, 2 * BALL_THICKNESS * s.length - rest_above);
    s.doubt = SNW_MAX(doubt, 0);

    snw_quat flatten = snw_quat_between(snw_matrix_vector(&foot, shape.up), p->up);
    snw_vec3 to_pivot = snw_vec3_sub(s.sole[s.pivot], s.ankle);
    s.roll = snw_vec3_sub(to_pivot, snw_quat_rotate(flatten, to_pivot));
    return s;
}

// How far the animation has moved the foot along the world's ground in this update.
static float foot_travel(const planting *p, const stance *leg, const snw_foot_state *state) {
    if (!state->started)
        return 0;
    snw_vec3 before = snw_matrix_point(&p->to_model, state->sole[leg->pivot]);
    return snw_vec3_length(snw_across(snw_vec3_sub(leg->sole[leg->pivot], before), p->up));
}

// The offset along the ground

// From the animated foot to the planted one, in world space. While the foot is locked this is `slide`. Over a step it
// eases to zero, and the second term makes it set off at the velocity that it had, so the release has no kink.
static snw_vec3 foot_offset(const planting *p, const snw_foot_state *state) {
    float left = state->step;
    float squared = left * left;
    float drift_seconds = step_time(p) * (1 - left) * squared * squared;
    return snw_add_scaled(snw_vec3_scale(state->slide, snw_smoothstep(left)), state->drift, drift_seconds);
}

// The offset that would keep the foot where the last update left it, along the ground in model space.
static snw_vec3 held_offset(const planting *p, const stance *leg, const snw_foot_state *state) {
    snw_vec3 held = snw_matrix_point(&p->to_model, snw_vec3_add(state->sole[leg->pivot], foot_offset(p, state)));
    return snw_across(snw_vec3_sub(held, leg->sole[leg->pivot]), p->up);
}

// In model space.
static float slide_length(const planting *p, const snw_foot_state *state) {
    return snw_vec3_length(snw_matrix_vector(&p->to_model, state->slide));
}

static snw_vec3 offset_ankle(const planting *p, const stance *leg, const snw_foot_state *state) {
    return snw_vec3_add(leg->ankle, snw_matrix_vector(&p->to_model, foot_offset(p, state)));
}

// Where to ask for the ground, on the animation's ground in model space. `state` may be NULL.
static snw_vec3 spot_under(const planting *p, const stance *leg, const snw_foot_state *state) {
    // A locked foot keeps to the spot where it landed, so that rolling over the edge of a stair does not move it.
    if (state && state->locked)
        return snw_across(snw_matrix_point(&p->to_model, state->ground), p->up);
    snw_vec3 ankle = state ? offset_ankle(p, leg, state) : leg->ankle;
    return snw_across(snw_vec3_add(ankle, leg->roll), p->up);
}

snw_status snw_planter_probe(const snw_pose *pose, const snw_planter *planter, const snw_matrix *world,
                             const snw_foot_state *states, snw_ground_probe *probes) {
    planting p;
    if (!probes || !start_planting(&p, pose, planter, world, 0))
        return SNW_ERROR_ARGUMENT;
    snw_vec3 world_up = snw_matrix_vector(&p.to_world, p.up);
    for (int32_t i = 0; i < p.feet->leg_count; i++) {
        const snw_foot_state *state = states ? &states[i] : NULL;
        stance leg = measure_stance(&p, pose, i, state);
        float step = max_step(&p, &leg);
        snw_vec3 spot = spot_under(&p, &leg, state);
        probes[i] = (snw_ground_probe){.origin = snw_matrix_point(&p.to_world, snw_add_scaled(spot, p.up, step)),
                                       .direction = snw_vec3_scale(snw_vec3_normalize(world_up), -1),
                                       .length = 2 * step * snw_vec3_length(world_up)};
    }
    return SNW_OK;
}

snw_status snw_feet_probe(const snw_pose *pose, const snw_feet *feet, const snw_matrix *world,
                          const snw_foot_state *states, snw_ground_probe *probes) {
    if (snw_feet_check(pose->skeleton, feet, NULL) != SNW_OK)
        return SNW_ERROR_ARGUMENT;
    return snw_planter_probe(pose, &(snw_planter){.feet = *feet}, world, states, probes);
}

// Locking

static bool seems_in_contact(const planting *p, const stance *leg, const snw_foot_state *state) {
    float highest = contact_height(p, leg);
    float touching = highest * TOUCHING_SHARE;
    float fastest = RESTING_SPEED;
    if (state->locked) {
        float lifted_off = SNW_MAX(state->lowest, 0) + touching;
        highest = SNW_MIN(highest, lifted_off);
        fastest = SWINGING_SPEED;
    } else if (leg->lift <= touching) {
        fastest = LANDING_SPEED;
    }
    bool is_low = leg->lift <= highest;
    if (!is_low)
        return false;
    // With no time there is no speed to judge by, so a foot stays as it was. A new one is taken to be standing.
    if (p->dt == 0)
        return state->locked || !state->started;
    return foot_travel(p, leg, state) <= fastest * leg->length * p->dt;
}

static bool are_all_locked(const snw_foot_state *states, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!states[i].locked)
            return false;
    return true;
}

// Whether a foot that is in contact may be locked after this update. `states` has all the legs.
static bool can_lock(const planting *p, const stance *leg, const snw_foot_state *states, int32_t index) {
    const snw_foot_state *state = &states[index];
    if (!state->locked) {
        // A step is finished first, unless it is too short to see.
        return state->step == 0 || slide_length(p, state) <= NEGLIGIBLE * leg->length;
    }
    float longest = max_slide(p, leg);
    if (p->feet->leg_count > 1 && are_all_locked(states, p->feet->leg_count))
        longest *= EARLY_STEP_SHARE;
    return snw_vec3_length(held_offset(p, leg, state)) <= longest;
}

static void hold_foot(const planting *p, const stance *leg, snw_foot_state *state) {
    snw_vec3 offset = state->started ? held_offset(p, leg, state) : (snw_vec3){0};
    float longest = TELEPORT_SLIDES * max_slide(p, leg);
    float length = snw_vec3_length(offset);
    bool has_teleported = length > longest;
    if (has_teleported)
        offset = snw_vec3_scale(offset, longest / SNW_MAX(length, 1 / SNW_MAX_MAGNITUDE));
    offset = snw_matrix_vector(&p->to_world, offset);
    if (p->dt > 0) {
        snw_vec3 change = snw_vec3_sub(offset, foot_offset(p, state));
        state->drift = snw_vec3_scale(change, has_teleported ? 0 : 1 / SNW_MAX(p->dt, SNW_SHORTEST_STEP));
    }
    state->slide = offset;
    state->step = 1;
}

// Height

static float height_in_model(const planting *p, snw_vec3 world_point) {
    return snw_vec3_dot(snw_matrix_point(&p->to_model, world_point), p->up);
}

// One exact step of a critically damped spring, so any dt is stable. `rise` is the rate for each time constant.
static void ease_toward_ground(const planting *p, float height, snw_vec3 tilt, snw_foot_state *state) {
    float time = SETTLE_TIME_CONSTANTS * p->dt / p->settle_time;
    time = SNW_MIN(time, MOST_TIME_CONSTANTS);
    float decay = state->started ? snw_exp(-time) : 0; // a new foot is there at once
    float gap = state->height - height;
    float carried = (state->rise + gap) * time;
    state->height = height + (gap + carried) * decay;
    state->rise = (state->rise - carried) * decay;
    state->tilt = snw_vec3_lerp(tilt, state->tilt, decay);
}

// Only a change of ground, such as the edge of a stair, is eased. What can be foreseen is applied at once.
static void follow_ground(const planting *p, const stance *leg, const snw_ground_probe *probe, snw_vec3 spot,
                          snw_foot_state *state) {
    if (!probe->hit) {
        ease_toward_ground(p, 0, (snw_vec3){0}, state);
        return;
    }
    float step = max_step(p, leg);
    float height = snw_clamp(height_in_model(p, probe->point), -step, step);
    snw_quat tilt = snw_quat_between(p->up, snw_matrix_vector(&p->to_model, probe->normal));
    tilt = snw_limit_turn(tilt, setting_or(p->feet->max_tilt, DEFAULT_MAX_TILT));
    if (state->locked) {
        // It keeps its height in the world while the character climbs.
        state->height = height_in_model(p, state->ground);
    } else {
        // It climbs as the slope does between the last spot and this one.
        snw_vec3 normal = snw_quat_rotate(tilt, p->up);
        snw_vec3 moved = snw_across(snw_vec3_sub(spot, state->spot), p->up);
        float slope_cosine = snw_vec3_dot(normal, p->up);
        state->height -= snw_vec3_dot(normal, moved) / SNW_MAX(slope_cosine, STEEPEST_SLOPE_COSINE);
    }
    ease_toward_ground(p, height, snw_quat_to_vector(tilt), state);
}

static float wanted_clearance(const planting *p, const stance *leg, const snw_foot_state *state) {
    float margin = (FLAT_MARGIN + MARGIN_PER_RADIAN * snw_vec3_length(state->tilt)) * NEGLIGIBLE * leg->length;
    margin += leg->doubt; // in case the learnt floor is only that of a blend which sinks
    float clearance = CLEARANCE_PER_TRAVEL * foot_travel(p, leg, state);
    return SNW_MIN(clearance, margin);
}

// A parabola over the step, which is zero for a foot that is locked or free.
static float step_arc(const planting *p, const stance *leg, const snw_foot_state *state) {
    float stride = slide_length(p, state) - NEGLIGIBLE * leg->length;
    float top = snw_clamp(stride, 0, STEP_HEIGHT * leg->length);
    return 4 * state->step * (1 - state->step) * top;
}

static void judge_rest_pose(const planting *p, const stance *leg, snw_foot_state *state) {
    if (!state->started || p->dt == 0 || leg->lift > contact_height(p, leg))
        return;
    float moved = 0;
    for (int32_t i = HEEL; i <= BALL; i++)
        moved += snw_vec3_distance(leg->sole[i], snw_matrix_point(&p->to_model, state->sole[i])) / 2;
    if (moved <= STILL_SPEED * leg->length * p->dt)
        state->spare[AGREES_WITH_REST] = leg->off_rest <= AGREEING * leg->length ? 1 : 0;
}

// Puts the sole on the ground while the foot is locked, and keeps it clear of the ground while it moves.
static void raise_foot(const planting *p, const stance *leg, bool has_ground, bool locks, snw_foot_state *state) {
    float trust = state->spare[TRUST_IN_REST];
    float hover = 0;
    float clearance = 0;
    if (locks)
        hover = trust * snw_clamp(state->lowest, 0, contact_height(p, leg));
    else if (!p->feet->never_lock)
        clearance = wanted_clearance(p, leg, state);
    float share = RAISE_RATE * p->dt / p->settle_time;
    share = SNW_MIN(share, 1);
    state->hover += (hover - state->hover) * share;
    state->clearance += (clearance - state->clearance) * share;
    trust += (state->spare[AGREES_WITH_REST] - trust) * share;
    state->spare[TRUST_IN_REST] = snw_drop_dust(trust, 1e-6f);
    if (!has_ground) {
        state->raised *= 1 - share / 2; // back to the animation, at half the rate
        return;
    }
    float arc = step_arc(p, leg, state);
    float least_lift = SNW_MAX(arc, state->clearance);
    state->raised = SNW_MAX(leg->lift - state->hover, least_lift) - leg->lift;
}

// Planting

// Until the end of this, `state->locked` and `state->sole` are still the last update's.
static void update_foot(const planting *p, const stance *leg, const snw_ground_probe *probe, bool locks,
                        snw_foot_state *state) {
    SNW_ASSERT(probe->hit || !locks);
    snw_vec3 spot = spot_under(p, leg, state);
    follow_ground(p, leg, probe, spot, state);
    state->spot = spot;
    // A foot is held through the update that releases it, so that its step starts from where it stands now.
    if (locks || state->locked) {
        hold_foot(p, leg, state);
    } else {
        float left = state->step - p->dt / step_time(p);
        state->step = SNW_MAX(left, 0);
    }
    if (state->locked)
        state->lowest = SNW_MIN(state->lowest, leg->lift);
    else
        state->lowest = leg->lift;
    judge_rest_pose(p, leg, state);
    raise_foot(p, leg, probe->hit, locks, state);

    // The roll leans with the ground, or a rising heel would push the ball into a slope.
    snw_vec3 lean = snw_vec3_sub(leg->roll, snw_quat_rotate(snw_quat_from_vector(state->tilt), leg->roll));
    snw_vec3 ankle = snw_vec3_add(offset_ankle(p, leg, state), lean);
    state->ankle = snw_add_scaled(ankle, p->up, state->height + state->raised);

    state->ground = snw_matrix_point(&p->to_world, snw_add_scaled(spot, p->up, state->height));
    for (int i = HEEL; i <= BALL; i++) {
        state->sole[i] = snw_matrix_point(&p->to_world, leg->sole[i]);
        state->spare[LEARNT_FLOORS + i] = leg->learnt_floors[i];
    }
    state->started = 1;
    state->locked = locks;
}

// The most that the pelvis may rise for this leg to reach its ankle, or the least that it must drop if negative. It
// never rises by more than the foot's ground has.
static float pelvis_shift(const planting *p, const stance *leg, const snw_foot_state *state) {
    float animated_reach = snw_vec3_distance(leg->hip, leg->ankle);
    float reach = SNW_MAX(animated_reach, STRAIGHTEST * leg->length);
    snw_vec3 ankle_to_hip = snw_vec3_sub(leg->hip, state->ankle);
    float upright_squared = reach * reach - snw_length_squared(snw_across(ankle_to_hip, p->up));
    float shift = sqrtf(SNW_MAX(upright_squared, 0)) - snw_vec3_dot(ankle_to_hip, p->up);
    return snw_clamp(shift, state->height - DEEPEST_CROUCH * leg->length, state->height);
}

static void place_foot(const planting *p, snw_pose *pose, int32_t index, const snw_foot_state *state, float weight) {
    const snw_leg *leg = &p->feet->legs[index];
    snw_quat animated_hip = snw_local_rotation(pose, leg->hip);
    snw_quat animated_knee = snw_local_rotation(pose, leg->knee);
    snw_quat animated_ankle = snw_local_rotation(pose, leg->ankle);
    snw_matrix foot = snw_pose_model_matrix(pose, leg->ankle);
    const snw_two_bone limb = {
        .root = leg->hip, .middle = leg->knee, .end = leg->ankle, .bend = shape_of(p, pose, index).bend};
    snw_ik_two_bone(pose, &limb, state->ankle, 1);
    snw_set_model_rotation(pose, leg->ankle, snw_quat_mul(snw_quat_from_vector(state->tilt), snw_rotation_of(&foot)));
    snw_weigh_rotation(pose, leg->hip, animated_hip, weight);
    snw_weigh_rotation(pose, leg->knee, animated_knee, weight);
    snw_weigh_rotation(pose, leg->ankle, animated_ankle, weight);
}

static bool are_usable_probes(const snw_ground_probe *probes, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (!probes[i].hit)
            continue;
        if (!snw_is_usable_vector(probes[i].point) || !snw_is_usable_vector(probes[i].normal))
            return false;
    }
    return true;
}

snw_status snw_planter_plant(snw_pose *pose, const snw_planter *planter, const snw_matrix *world,
                             const snw_ground_probe *probes, const bool *contacts, float dt, snw_foot_state *states,
                             float weight) {
    if (!probes || !states || !snw_is_usable(weight))
        return SNW_ERROR_ARGUMENT;
    const snw_feet *feet = &planter->feet;
    planting p;
    if (!start_planting(&p, pose, planter, world, dt) || !are_usable_probes(probes, feet->leg_count))
        return SNW_ERROR_ARGUMENT;

    // The states advance at any weight, so that they are current when it rises again.
    float shift = SNW_MAX_MAGNITUDE;
    for (int32_t i = 0; i < feet->leg_count; i++) {
        stance leg = measure_stance(&p, pose, i, &states[i]);
        if (p.is_hidden || leg.length == 0) {
            // It asks nothing of the pelvis, and starts afresh when it is shown again.
            states[i] = (snw_foot_state){0};
            continue;
        }
        bool is_in_contact = contacts ? contacts[i] : seems_in_contact(&p, &leg, &states[i]);
        bool wants_lock = is_in_contact && probes[i].hit && !feet->never_lock;
        bool locks = wants_lock && can_lock(&p, &leg, states, i);
        update_foot(&p, &leg, &probes[i], locks, &states[i]);
        float allowed = pelvis_shift(&p, &leg, &states[i]);
        shift = SNW_MIN(shift, allowed);
    }
    bool has_a_leg = shift < SNW_MAX_MAGNITUDE;
    snw_matrix to_parent;
    if (weight <= 0 || !has_a_leg || !snw_invert_parent(pose, feet->pelvis, &to_parent))
        return SNW_OK;

    // The legs are solved under the whole shift and then weighed, so the pelvis gives back its share afterwards.
    snw_move_joint(pose, feet->pelvis, snw_vec3_scale(p.up, shift));
    for (int32_t i = 0; i < feet->leg_count; i++)
        if (states[i].started)
            place_foot(&p, pose, i, &states[i], weight);
    if (weight < 1)
        snw_move_joint(pose, feet->pelvis, snw_vec3_scale(p.up, shift * (weight - 1)));
    return SNW_OK;
}

snw_status snw_feet_plant(snw_pose *pose, const snw_feet *feet, const snw_matrix *world, const snw_ground_probe *probes,
                          const bool *contacts, float dt, snw_foot_state *states, float weight) {
    if (snw_feet_check(pose->skeleton, feet, NULL) != SNW_OK)
        return SNW_ERROR_ARGUMENT;
    return snw_planter_plant(pose, &(snw_planter){.feet = *feet}, world, probes, contacts, dt, states, weight);
}

snw_status snw_feet_shift_origin(snw_foot_state *states, int32_t count, snw_vec3 offset) {
    if (!states || count < 0 || !snw_is_usable_vector(offset))
        return SNW_ERROR_ARGUMENT;
    for (int32_t i = 0; i < count; i++) {
        snw_foot_state *state = &states[i];
        state->sole[HEEL] = snw_vec3_add(state->sole[HEEL], offset);
        state->sole[BALL] = snw_vec3_add(state->sole[BALL], offset);
        state->ground = snw_vec3_add(state->ground, offset);
    }
    return SNW_OK;
}
