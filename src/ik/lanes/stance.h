// A leg as it is animated, a foot's history, and the probe that asks for its ground. feet.h explains planting.

// What a setting of zero means, in legs. sinew/ik.h promises these.
#define DEFAULT_MAX_STEP 0.5f
#define DEFAULT_MAX_SLIDE 0.25f
#define DEFAULT_CONTACT_HEIGHT 0.04f

// A foot that has stood lower than usual is forgotten at this many legs a second.
#define FORGETTING_SPEED 0.02f
// How far a heel may seem to be under the ground.
#define HEEL_LEEWAY 0.1f

// A length too small to see, under a centimetre for an adult. An offset within it needs no step, and a foot whose heel
// and ball are level within it is flat.
#define NEGLIGIBLE 0.01f

// Stepping. A step lasts this many settle times.
#define STEP_SETTLE_TIMES 1.5f

// The cosine of 60 degrees. It bounds the climb along a steeper slope, which would be infinite at a wall.
#define STEEPEST_SLOPE_COSINE 0.5f

// An snw_foot_state for each lane.
enum { FOOT_FLOATS = 31, SPARE_FLOATS = 5 };

_Static_assert(offsetof(snw_foot_state, started) == FOOT_FLOATS * sizeof(float), "the floats come first");

typedef struct foot_state {
    union {
        struct {
            p8 sole[2], slide, drift, ground, spot, ankle, tilt;
            v8 height, rise, lowest, hover, clearance, raised, step;
        };
        v8 floats[FOOT_FLOATS];
    };
    union {
        struct {
            v8 learnt_floors[2]; // by SNW_HEEL and SNW_BALL
            v8 agrees_with_rest; // 0 or 1
            v8 trust_in_rest;    // which eases toward that
            v8 lately_carried;   // how far the placement has moved the foot in about the last settle time
        };
        v8 spare[SPARE_FLOATS];
    };
    m8 started, locked;
} foot_state;

_Static_assert(offsetof(foot_state, step) == sizeof(v8) / sizeof(float) * offsetof(snw_foot_state, step),
               "both have the same fields");

// An snw_lean_state for each lane.
typedef struct lean_state {
    p8 slope, rate;
    m8 started;
} lean_state;

// What one call shares between its legs.
typedef struct planting {
    const snw_lanes *lanes;
    const snw_planter *planter;
    const snw_motion_lanes *motion;
    x8 to_world;
    x8 to_model;
    x8 pelvis; // its model matrix
    p8 up;     // in model space
    v8 dt;
    m8 is_visible; // the placement is not scaled to nothing

    // Only if the planter `leans`. They are the last update's until the feet have had theirs.
    q8 lean;          // of the body, in model space
    p8 lean_slope;    // that this gives the animation's ground
    v8 unknown_slope; // how much steeper than that the ground may be: none, once the lean has started
} planting;

// One leg as it is animated, in model space.
typedef struct stance {
    p8 hip;
    p8 ankle;
    p8 sole[2];
    m8 is_on_ball; // that is the lower point of the sole: the pivot, about which the foot rolls
    v8 learnt_floors[2];
    v8 lift;     // of the pivot, over its floor
    v8 doubt;    // how much higher the rest pose would have that floor, within reason
    v8 off_rest; // how far the sole is from its height at rest, at the point that is farther
    p8 roll;     // from the ankle to where it would be if the foot lay flat on that point
    v8 length;
} stance;

// The heights of a sole's points above the ground while the foot stands, for each character.
typedef struct sole_size {
    v8 expected; // from the rest pose, or as it was given
    v8 thickest;
    v8 stretch; // of the way from the ankle to those points
} sole_size;

// A slope points uphill, and its length is the rise over the run. The normal is of unit length, or zero.
static LANE_INLINE p8 slope_of_normal(const planting *p, p8 normal) {
    v8 upright = v8_at_least(p8_dot(normal, p->up), STEEPEST_SLOPE_COSINE);
    return p8_scale(p8_across(normal, p->up), v8_div(v8_set(-1), upright));
}

static void load_lean(const planting *p, lean_state *state) {
    const void *const *from = (const void *const *)p->motion->leans;
    v8 floats[6];
    load_lanes(from, offsetof(snw_lean_state, slope), 6, floats);
    state->slope = (p8){floats[0], floats[1], floats[2]};
    state->rate = (p8){floats[3], floats[4], floats[5]};
    state->started = load_flags(from, offsetof(snw_lean_state, started));
}

static void take_lean(planting *p, const lean_state *state) {
    v8 align = v8_load(p->motion->aligns);
    q8 whole = q8_between(p->up, p8_sub(p->up, state->slope));
    p->lean = q8_unit_or(q8_slerp(q8_identity(), whole, align), q8_identity());
    p->lean_slope = slope_of_normal(p, q8_rotate(p->lean, p->up));
    p->unknown_slope = v8_zero_unless(m8_not(state->started), align);
}

static void start_planting(planting *p, const snw_lanes *lanes, const snw_planter *planter,
                           const snw_motion_lanes *motion) {
    p->lanes = lanes;
    p->planter = planter;
    p->motion = motion;
    p->up = p8_set(snw_up_vector(lanes->skeleton->data.axes));
    v8 dt = v8_load(motion->seconds);
    p->dt = v8_zero_unless(v8_at_most(v8_set(SNW_SHORTEST_STEP), dt), dt);
    x8_load(motion->worlds, &p->to_world);
    p->is_visible = x8_invert(&p->to_world, &p->to_model);
    matrix_under(lanes, planter->feet.pelvis, SNW_NONE, &p->pelvis);
    if (planter->leans) {
        lean_state state;
        load_lean(p, &state);
        take_lean(p, &state);
    }
}

static LANE_INLINE void find_foot_states(const planting *p, int32_t leg, void *states[SNW_LANES]) {
    for (int lane = 0; lane < SNW_LANES; lane++)
        states[lane] = (snw_foot_state *)p->motion->states[lane] + leg * p->planter->state_stride;
}

static void load_foot(const planting *p, int32_t leg, foot_state *state) {
    void *states[SNW_LANES];
    find_foot_states(p, leg, states);
    const void *const *from = (const void *const *)states;
    load_lanes(from, 0, FOOT_FLOATS, state->floats);
    load_lanes(from, offsetof(snw_foot_state, spare), SPARE_FLOATS, state->spare);
    state->started = load_flags(from, offsetof(snw_foot_state, started));
    state->locked = load_flags(from, offsetof(snw_foot_state, locked));
    if (p->planter->knows_soles)
        state->trust_in_rest = v8_set(1);
}

// The lanes that have not `started` are zeroed.
static void store_foot(const planting *p, int32_t leg, foot_state *state) {
    if (m8_any(m8_not(state->started))) {
        for (int i = 0; i < FOOT_FLOATS; i++)
            state->floats[i] = v8_zero_unless(state->started, state->floats[i]);
        for (int i = 0; i < SPARE_FLOATS; i++)
            state->spare[i] = v8_zero_unless(state->started, state->spare[i]);
    }
    void *states[SNW_LANES];
    find_foot_states(p, leg, states);
    store_lanes(states, 0, FOOT_FLOATS, state->floats);
    store_lanes(states, offsetof(snw_foot_state, spare), SPARE_FLOATS, state->spare);
    store_flags(states, offsetof(snw_foot_state, started), state->started);
    store_flags(states, offsetof(snw_foot_state, locked), m8_and(state->locked, state->started));
}

// Settings

static LANE_INLINE v8 setting_or_legs(float setting, float legs, const stance *leg) {
    return setting > 0 ? v8_set(setting) : v8_scale(leg->length, legs);
}

static LANE_INLINE v8 highest_step(const planting *p, const stance *leg) {
    return setting_or_legs(p->planter->feet.max_step, DEFAULT_MAX_STEP, leg);
}

static LANE_INLINE v8 longest_slide(const planting *p, const stance *leg) {
    return setting_or_legs(p->planter->feet.max_slide, DEFAULT_MAX_SLIDE, leg);
}

static LANE_INLINE v8 highest_contact(const planting *p, const stance *leg) {
    return setting_or_legs(p->planter->feet.contact_height, DEFAULT_CONTACT_HEIGHT, leg);
}

static LANE_INLINE float step_time(const planting *p) {
    return STEP_SETTLE_TIMES * p->planter->settle_time;
}

// How far something goes in this update, at so many legs a second.
static LANE_INLINE v8 distance_at(const planting *p, const stance *leg, float speed) {
    return v8_mul(v8_scale(leg->length, speed), p->dt);
}

// The animated leg

static LANE_INLINE snw_leg_shape shape_of(const planting *p, int32_t index) {
    const snw_planter *planter = p->planter;
    if (planter->shapes)
        return planter->shapes[index];
    const snw_leg *leg = &planter->feet.legs[index];
    const int32_t joints[] = {leg->hip, leg->knee, leg->ankle};
    return snw_measure_leg(p->lanes->skeleton,
                           &(snw_leg_chain){.joints = joints, .joint_count = SNW_COUNT_OF(joints), .knee = 1});
}

static LANE_INLINE bool is_long_leg(const planting *p, int32_t index) {
    return p->planter->chains && p->planter->chains[index].joint_count > SNW_LEAST_LEG_JOINTS;
}

// Sets the hip, the ankle and the length, and gives the ankle's model matrix. The length is the pose's own, so all that
// is measured in legs follows each character's build.
static LANE_INLINE void measure_bones(const planting *p, int32_t index, stance *s, x8 *foot) {
    const snw_leg *leg = &p->planter->feet.legs[index];
    descend(p->lanes, &p->pelvis, p->planter->feet.pelvis, leg->hip, foot);
    s->hip = foot->origin;
    if (is_long_leg(p, index)) {
        const snw_leg_chain *chain = &p->planter->chains[index];
        s->length = v8_set(0);
        for (int32_t i = 1; i < chain->joint_count; i++) {
            p8 above = foot->origin;
            descend(p->lanes, foot, chain->joints[i - 1], chain->joints[i], foot);
            s->length = v8_add(s->length, p8_distance(above, foot->origin));
        }
    } else {
        descend(p->lanes, foot, leg->hip, leg->knee, foot);
        p8 knee = foot->origin;
        descend(p->lanes, foot, leg->knee, leg->ankle, foot);
        s->length = v8_add(p8_distance(s->hip, knee), p8_distance(knee, foot->origin));
    }
    s->ankle = foot->origin;
}

// A sole that was given is in the ankle's space, which has the size already.
static void fit_sole(const planting *p, int32_t ankle, sole_size *size) {
    float lengths[SNW_LANES], sizes[SNW_LANES];
    for (int lane = 0; lane < SNW_LANES; lane++) {
        lengths[lane] = p->motion->measures[lane][ankle].length;
        sizes[lane] = p->motion->measures[lane][ankle].total_size;
    }
    size->stretch = v8_load(lengths);
    if (p->planter->knows_soles)
        return;
    size->expected = v8_mul(size->expected, v8_load(sizes));
    size->thickest = v8_max(size->thickest, size->expected); // of large feet on short legs
}

// These are the only lengths that come from the rest pose or the sole's setting, and not from the pose itself.
static LANE_INLINE sole_size size_sole(const planting *p, int32_t ankle, const snw_leg_shape *shape, const stance *leg,
                                       const x8 *foot) {
    sole_size size = {.expected = v8_set(shape->rest_height),
                      .thickest = v8_scale(leg->length, shape->thickest),
                      .stretch = v8_set(1)};
    if (p->motion->measures[0])
        fit_sole(p, ankle, &size);
    if (p->planter->knows_soles)
        size.expected = v8_mul(size.expected, p8_length(x8_vector(foot, p8_set(shape->up))));
    return size;
}

// A point of the sole stands at the lowest that it has lately been.
static LANE_INLINE v8 learn_floor(const planting *p, const stance *leg, const snw_leg_shape *shape,
                                  const sole_size *size, const foot_state *state, int32_t point) {
    v8 floor = p8_dot(leg->sole[point], p->up);
    v8 remembered = v8_add(state->learnt_floors[point], distance_at(p, leg, FORGETTING_SPEED));
    floor = v8_select(state->started, v8_min(floor, remembered), floor);
    // The ball is a joint, so under the ground it has surely sunk. The heel is off by as much as the rest pose points
    // it.
    v8 lowest = v8_min(size->expected, v8_set(0));
    if (point == SNW_HEEL && shape->has_ball)
        lowest = v8_sub(lowest, v8_scale(leg->length, HEEL_LEEWAY));
    // Matched takes are in some fade most of the time, and a ball that dips in one would be learnt as standing there.
    if (point == SNW_BALL && p->motion->contact_curves)
        lowest = v8_max(lowest, v8_min(v8_scale(size->expected, 0.75f), v8_scale(leg->length, SNW_BALL_THICKNESS / 2)));
    return v8_clamp(floor, lowest, size->thickest);
}

static LANE_INLINE p8 at_pivot(const stance *leg, const p8 sole[2]) {
    return p8_select(leg->is_on_ball, sole[SNW_BALL], sole[SNW_HEEL]);
}

static void measure_stance(const planting *p, int32_t index, const foot_state *state, stance *s) {
    const snw_leg_shape shape = shape_of(p, index);
    x8 foot;
    measure_bones(p, index, s, &foot);
    const sole_size size = size_sole(p, p->planter->feet.legs[index].ankle, &shape, s, &foot);
    const v8 rest_height = size.expected;
    v8 heights[2];
    v8 lifts[2];
    for (int32_t i = SNW_HEEL; i <= SNW_BALL; i++) {
        s->sole[i] = x8_point(&foot, p8_scale(p8_set(shape.sole[i]), size.stretch));
        s->learnt_floors[i] = learn_floor(p, s, &shape, &size, state, i);
        heights[i] = p8_dot(s->sole[i], p->up);
        lifts[i] = v8_sub(heights[i], v8_lerp(s->learnt_floors[i], rest_height, state->trust_in_rest));
    }
    s->off_rest = v8_max(v8_abs(v8_sub(heights[0], rest_height)), v8_abs(v8_sub(heights[1], rest_height)));
    // A flat foot turns on its ball.
    s->is_on_ball = v8_less(lifts[SNW_BALL], v8_add(lifts[SNW_HEEL], v8_scale(s->length, NEGLIGIBLE)));
    s->lift = v8_min(lifts[SNW_HEEL], lifts[SNW_BALL]);
    // A rest pose that is much higher still is plainly in the air.
    v8 rest_above = v8_sub(s->lift, v8_sub(v8_min(heights[0], heights[1]), rest_height));
    v8 doubt = v8_min(rest_above, v8_sub(v8_scale(s->length, 2 * SNW_BALL_THICKNESS), rest_above));
    s->doubt = v8_at_least(doubt, 0);

    q8 flatten = q8_between_units(p8_normalize(x8_vector(&foot, p8_set(shape.up))), p->up);
    p8 to_pivot = p8_sub(at_pivot(s, s->sole), s->ankle);
    s->roll = p8_sub(to_pivot, q8_rotate(flatten, to_pivot));
}

// The offset along the ground

// From the animated foot to the planted one, in world space. While the foot is locked this is `slide`. Over a step it
// eases to zero, and the second term makes it set off at the velocity that it had, so the release has no kink.
static p8 foot_offset(const planting *p, const foot_state *state) {
    v8 left = state->step;
    v8 squared = v8_mul(left, left);
    v8 smoothstep = v8_mul(squared, v8_sub(v8_set(3), v8_add(left, left)));
    v8 drift_seconds = v8_mul(v8_scale(v8_sub(v8_set(1), left), step_time(p)), v8_mul(squared, squared));
    return p8_add_scaled(p8_scale(state->slide, smoothstep), state->drift, drift_seconds);
}

static LANE_INLINE p8 offset_ankle(const planting *p, const stance *leg, const foot_state *state) {
    return p8_add(leg->ankle, x8_vector(&p->to_model, foot_offset(p, state)));
}

// Where to ask for the ground, on the animation's ground in model space. A locked foot keeps to the spot where it
// landed, so that rolling over the edge of a stair does not move it.
static p8 spot_under(const planting *p, const stance *leg, const foot_state *state) {
    p8 flat_ankle = p8_add(offset_ankle(p, leg, state), leg->roll);
    return p8_across(p8_select(state->locked, x8_point(&p->to_model, state->ground), flat_ankle), p->up);
}

// The heights at a spot between which a leaning body's foot may find ground.
typedef struct ground_range {
    v8 middle, step;
} ground_range;

static ground_range leaning_ground_range(const planting *p, const stance *leg, p8 spot) {
    return (ground_range){.middle = p8_dot(p->lean_slope, spot),
                          .step = v8_mul_add(p->unknown_slope, p8_length(spot), highest_step(p, leg))};
}

static void probe_ground(const snw_lanes *lanes, const snw_planter *planter, const snw_motion_lanes *motion) {
    planting p;
    start_planting(&p, lanes, planter, motion);
    p8 world_up = x8_vector(&p.to_world, p.up);
    p8 down = p8_sub(p8_zero(), p8_normalize(world_up));
    for (int32_t i = 0; i < planter->feet.leg_count; i++) {
        foot_state state;
        stance leg;
        load_foot(&p, i, &state);
        measure_stance(&p, i, &state, &leg);
        v8 step = highest_step(&p, &leg);
        p8 spot = spot_under(&p, &leg, &state);
        if (planter->leans) {
            ground_range range = leaning_ground_range(&p, &leg, spot);
            spot = p8_add_scaled(spot, p.up, range.middle);
            step = range.step;
        }
        p8 origin = x8_point(&p.to_world, p8_add_scaled(spot, p.up, step));
        const v8 ray[] = {
            origin.x, origin.y, origin.z, down.x, down.y, down.z, v8_mul(v8_add(step, step), p8_length(world_up))};
        void *probes[SNW_LANES];
        for (int lane = 0; lane < SNW_LANES; lane++) {
            motion->probes[lane][i] = (snw_ground_probe){.hit = false};
            probes[lane] = &motion->probes[lane][i];
        }
        store_lanes(probes, 0, sizeof ray / sizeof *ray, ray);
    }
}
