// Pitching and rolling the body to the ground under its feet.
//
// A plane is fitted to the ground at each foot, and its slope is eased. The body then turns about the point of the
// animation's ground that is under its hips. So on an even slope the legs have the shape that the clip gave them
// throughout a stride, where a turn about the hips themselves would make the body bob to reach each trailing foot.

// The lean takes this many settle times, so that it spans the footfalls on a stair.
#define LEAN_SETTLE_TIMES 2.0f
// The fit also heeds the ground's normals, as much as it would feet that were this many legs from the middle. That
// settles what the feet leave open. Fewer than three span no plane, and their line swings about in each stride.
#define NORMALS_LEVER 0.04f
#define NORMALS_LEVER_FOR_FEW 0.5f
// The tangent of 60 degrees.
#define STEEPEST_LEAN 1.7320508f
// A foot that is lifted by this many legs no longer pulls the body down.
#define AIRBORNE_LIFT 0.15f

// Sums over the feet that have ground. X and Z lie along the animation's ground, from the pelvis.
typedef struct ground_sums {
    v8 count;
    v8 x, z, height;
    v8 xx, xz, zz, x_height, z_height;
    v8 length; // of the legs
    p8 slope;  // that the normals give
} ground_sums;

// Every choice of axes has X along the ground.
static LANE_INLINE p8 ground_x(void) {
    return p8_set((snw_vec3){1, 0, 0});
}

static LANE_INLINE p8 ground_z(const planting *p) {
    return p8_cross(ground_x(), p->up);
}

static void add_to_ground_sums(const planting *p, const stance *leg, const ground_hit *hit, const foot_state *state,
                               ground_sums *sums) {
    m8 counts = m8_and(hit->has_ground, state->started);
    p8 spot = p8_select(counts, p8_sub(state->spot, p->pelvis.origin), p8_zero());
    v8 x = p8_dot(spot, ground_x());
    v8 z = p8_dot(spot, ground_z(p));
    v8 height = v8_zero_unless(counts, state->height);
    sums->count = v8_add(sums->count, v8_zero_unless(counts, v8_set(1)));
    sums->x = v8_add(sums->x, x);
    sums->z = v8_add(sums->z, z);
    sums->height = v8_add(sums->height, height);
    sums->xx = v8_mul_add(x, x, sums->xx);
    sums->xz = v8_mul_add(x, z, sums->xz);
    sums->zz = v8_mul_add(z, z, sums->zz);
    sums->x_height = v8_mul_add(x, height, sums->x_height);
    sums->z_height = v8_mul_add(z, height, sums->z_height);
    sums->length = v8_add(sums->length, v8_zero_unless(counts, leg->length));
    p8 slope = slope_of_normal(p, p8_normalize(x8_vector(&p->to_model, hit->normal)));
    sums->slope = p8_add(sums->slope, p8_select(counts, slope, p8_zero()));
}

// `product - a * b / count`: a sum of products, taken about the means.
static LANE_INLINE v8 about_means(v8 product, v8 a, v8 b, v8 per_foot) {
    return v8_sub(product, v8_mul(v8_mul(a, per_foot), b));
}

// By least squares. It is level where no foot has ground.
static p8 fit_slope(const planting *p, const ground_sums *sums) {
    v8 per_foot = v8_div(v8_set(1), v8_at_least(sums->count, 1));
    m8 are_few = v8_less(sums->count, v8_set(3));
    v8 lever = v8_select(are_few, v8_set(NORMALS_LEVER_FOR_FEW), v8_set(NORMALS_LEVER));
    lever = v8_mul(lever, v8_mul(sums->length, per_foot));
    v8 heed = v8_mul(lever, lever);
    v8 all_heed = v8_mul(heed, sums->count);

    v8 xx = v8_add(v8_at_least(about_means(sums->xx, sums->x, sums->x, per_foot), 0), all_heed);
    v8 zz = v8_add(v8_at_least(about_means(sums->zz, sums->z, sums->z, per_foot), 0), all_heed);
    v8 xz = about_means(sums->xz, sums->x, sums->z, per_foot);
    v8 x_rise = about_means(sums->x_height, sums->x, sums->height, per_foot);
    v8 z_rise = about_means(sums->z_height, sums->z, sums->height, per_foot);
    x_rise = v8_mul_add(heed, p8_dot(sums->slope, ground_x()), x_rise);
    z_rise = v8_mul_add(heed, p8_dot(sums->slope, ground_z(p)), z_rise);

    // Dividing by the trace keeps the determinant in range for a creature of any size.
    v8 per_trace = v8_div(v8_set(1), v8_at_least(v8_add(xx, zz), SHORTEST_LENGTH));
    xx = v8_mul(xx, per_trace);
    zz = v8_mul(zz, per_trace);
    xz = v8_mul(xz, per_trace);
    v8 factor = v8_div(per_trace, v8_at_least(v8_cross(xx, zz, xz, xz), 1e-7f));
    p8 slope = p8_scale(ground_x(), v8_mul(v8_cross(zz, x_rise, xz, z_rise), factor));
    slope = p8_bounded(p8_add_scaled(slope, ground_z(p), v8_mul(v8_cross(xx, z_rise, xz, x_rise), factor)));
    return p8_scale(slope, v8_div(v8_set(STEEPEST_LEAN), v8_at_least(p8_length(slope), STEEPEST_LEAN)));
}

static LANE_INLINE p8 p8_drop_dust(p8 v) {
    return (p8){v8_drop_dust(v.x), v8_drop_dust(v.y), v8_drop_dust(v.z)};
}

// The same spring as a foot's height has.
static void ease_lean(const planting *p, p8 slope, lean_state *state) {
    v8 time = time_constants(p, LEAN_SETTLE_TIMES * p->planter->settle_time);
    v8 decay = v8_zero_unless(state->started, v8_decay(time));
    p8 gap = p8_sub(state->slope, slope);
    p8 carried = p8_scale(p8_add(state->rate, gap), time);
    state->slope = p8_drop_dust(p8_add_scaled(slope, p8_add(gap, carried), decay));
    state->rate = p8_drop_dust(p8_scale(p8_sub(state->rate, carried), decay));
}

static void store_lean(const planting *p, const lean_state *state) {
    void *const *states = p->motion->leans;
    const v8 floats[] = {state->slope.x, state->slope.y, state->slope.z, state->rate.x, state->rate.y, state->rate.z};
    store_lanes(states, offsetof(snw_lean_state, slope), SNW_COUNT_OF(floats), floats);
    store_flags(states, offsetof(snw_lean_state, started), state->started);
}

// Moves the lean on, once the feet have had their update. Returns the point that the body turns about.
static p8 follow_slope(planting *p) {
    const v8 zero = v8_set(0);
    ground_sums sums = {zero, zero, zero, zero, zero, zero, zero, zero, zero, zero, p8_zero()};
    p8 hips = p8_zero();
    m8 has_a_leg = m8_set(false);
    int32_t leg_count = p->planter->feet.leg_count;
    for (int32_t i = 0; i < leg_count; i++) {
        foot_state state;
        stance leg;
        ground_hit hit;
        x8 foot;
        load_foot(p, i, &state);
        load_hit(p, i, &hit);
        measure_bones(p, i, &leg, &foot);
        add_to_ground_sums(p, &leg, &hit, &state, &sums);
        hips = p8_add(hips, leg.hip);
        has_a_leg = m8_or(has_a_leg, state.started);
    }
    lean_state state;
    load_lean(p, &state);
    ease_lean(p, fit_slope(p, &sums), &state);
    state.started = has_a_leg;
    store_lean(p, &state);
    take_lean(p, &state);
    return p8_across(p8_scale(hips, v8_set(1 / (float)leg_count)), p->up);
}

static LANE_INLINE p8 leaned_point(const planting *p, p8 centre, p8 point) {
    return p8_add(centre, q8_rotate(p->lean, p8_sub(point, centre)));
}

// How far the body is to stand above the animation's ground, once that has leaned about `centre`. It is a standard
// deviation below the mean of the feet's ground. That is about the lowest of them, but does not jerk where one foot
// takes over from another.
static v8 standing_height(const planting *p, p8 centre) {
    v8 count = v8_set(0), sum = v8_set(0), squares = v8_set(0);
    v8 lowest = v8_set(SNW_MAX_MAGNITUDE);
    for (int32_t i = 0; i < p->planter->feet.leg_count; i++) {
        foot_state state;
        load_foot(p, i, &state);
        v8 ground = v8_sub(state.height, p8_dot(p->lean_slope, p8_sub(state.spot, centre)));
        ground = v8_zero_unless(state.started, ground);
        lowest = v8_select(state.started, v8_min(lowest, ground), lowest);
        count = v8_add(count, v8_zero_unless(state.started, v8_set(1)));
        sum = v8_add(sum, ground);
        squares = v8_mul_add(ground, ground, squares);
    }
    v8 per_foot = v8_div(v8_set(1), v8_at_least(count, 1));
    v8 deviation = v8_root(v8_mul(about_means(squares, sum, sum, per_foot), per_foot));
    return v8_zero_unless(v8_is_positive(count), v8_max(v8_sub(v8_mul(sum, per_foot), deviation), lowest));
}

// How the pelvis moves in model space: it swings with the lean, rises to its height, and then sinks toward the slope as
// far as the neediest leg asks. A foot that is in the air asks nothing, and gives way.
static p8 move_leaning_pelvis(const planting *p, p8 centre) {
    p8 rise = p8_scale(p->up, standing_height(p, centre));
    p8 body_up = q8_rotate(p->lean, p->up);
    v8 shift = v8_set(0);
    for (int32_t i = 0; i < p->planter->feet.leg_count; i++) {
        foot_state state;
        stance leg;
        load_foot(p, i, &state);
        measure_stance(p, i, &state, &leg);
        p8 ankle_to_hip = p8_sub(p8_add(leaned_point(p, centre, leg.hip), rise), state.ankle);
        v8 needed = shift_to_reach(p, i, &leg, ankle_to_hip, body_up);
        needed = v8_max(needed, v8_scale(leg.length, -DEEPEST_CROUCH));
        v8 airborne = v8_at_least(v8_scale(leg.length, AIRBORNE_LIFT), SHORTEST_LENGTH);
        v8 lift = v8_clamp(v8_add(leg.lift, state.raised), v8_set(0), airborne);
        v8 borne = v8_sub(v8_set(1), v8_div(lift, airborne));
        shift = v8_select(state.started, v8_min(shift, v8_mul(needed, borne)), shift);
    }
    p8 swing = p8_sub(leaned_point(p, centre, p->pelvis.origin), p->pelvis.origin);
    return p8_add_scaled(p8_add(swing, rise), body_up, shift);
}

// Turns the pelvis by the whole lean, in the lanes that are `wanted`. Its matrix keeps its origin.
static void lean_pelvis(planting *p, const x8 *parent, const x8 *to_parent, m8 wanted) {
    int32_t pelvis = p->planter->feet.pelvis;
    q8 animated = rotation_of(p->lanes, pelvis);
    p8 axes[2] = {p8_set((snw_vec3){1, 0, 0}), p8_set((snw_vec3){0, 1, 0})};
    for (int i = 0; i < 2; i++) {
        p8 in_model = x8_vector(parent, q8_rotate(animated, axes[i]));
        axes[i] = p8_bounded(x8_vector(to_parent, q8_rotate(p->lean, in_model)));
    }
    q8 leaned = q8_unit_or(q8_from_basis(axes[0], axes[1]), animated);
    store_rotation(p->lanes, pelvis, q8_select(wanted, leaned, animated));
    p8 origin = p->pelvis.origin;
    descend(p->lanes, parent, snw_parent_of(p->lanes->skeleton, pelvis), pelvis, &p->pelvis);
    p->pelvis.origin = origin;
}
