// Standing on the caller's ground: probes, foot locks, and where each ankle goes.
//
// The animation was made on flat ground, the plane through the model's origin. Planting moves each ankle from where the
// animation has it, by three offsets that are worked out apart:
//
//     offset    along the ground   keeps a locked foot still in the world, and then lets it catch up      hold_foot
//     height    up                 how far the real ground is above the animation's, eased                follow_ground
//     raised    up                 presses a locked foot onto the ground, and lifts a moving one clear    raise_foot
//
// The body may then lean (lean.h). The pelvis drops as far as the neediest leg asks, and IK takes each ankle to its
// place (plant.h).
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
// Lengths below are in legs, the length of the bones from hip to ankle, so that they suit a character of any size. An
// adult's leg is about 0.85 m.

// Judging contact. The speeds are along the ground, in legs a second. A foot that is merely low must be nearly still to
// lock. One that touches the ground may still be skidding, but not so fast that stopping it would jolt the leg. A
// locked one is let go only when it is plainly swinging, and that gap keeps a lock from flickering.
#define RESTING_SPEED 0.5f
#define LANDING_SPEED 1.0f
#define SWINGING_SPEED 3.5f
// The share of the contact height within which a foot touches the ground. A locked foot is let go when it has risen
// that far from its lowest.
#define TOUCHING_SHARE 0.25f

// A foot stands still below this many legs a second, and agrees with the rest pose within this length.
#define STILL_SPEED 0.01f
#define AGREEING 0.002f

// Stepping. The top of a step's arc. A step that is shorter than this is only as high as it is long.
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

// Raising the foot. Its hover and clearance ease at this rate for each settle time, a little ahead of the ground's.
#define RAISE_RATE 6.0f
// A moving foot is kept above the ground by this many times its travel in one update, so a still one is not lifted...
#define CLEARANCE_PER_TRAVEL 4.0f
// ...up to a margin, in NEGLIGIBLE lengths. It grows with each radian of tilt, as one probe says less about a slope.
// The flat part hides the slide of a clip that does not match the character's travel, so it lasts only while there is
// some. A character that stays in one place plays its clip as it was made, even if that is a walk on the spot.
#define FLAT_MARGIN 1.5f
#define MARGIN_PER_RADIAN 12.0f

// The pelvis. A leg is stretched to at most this share of its length, unless the animation has it straighter. Near full
// length a knee moves very fast for a small move of the ankle, and seems to snap.
#define STRAIGHTEST 0.98f
// A leg of more bones stands well bent, and gives up at most this share of what it could stretch by.
#define LONG_LEG_STRETCH 0.5f
// The pelvis sinks at most this far below a foot's ground to reach it. Past that the foot gives way.
#define DEEPEST_CROUCH 0.25f

// A take's contact curve is 1 for a planted foot and -1 for a lifted one. In a jump's fade it may be neither.
#define SURE_CONTACT 0.5f

// What the game found along a probe.
typedef struct ground_hit {
    m8 has_ground;
    p8 point, normal; // zero without it
} ground_hit;

// How the animation has moved a foot since the last update, along the world's ground.
typedef struct foot_motion {
    v8 travel;
    v8 carried; // how far the placement alone has moved it
    p8 held;    // the offset that would keep the foot where that update left it, in model space
    v8 held_length;
} foot_motion;

// A hit that holds NaN counts as none.
static void load_hit(const planting *p, int32_t leg, ground_hit *out) {
    const void *probes[SNW_LANES];
    float hits[SNW_LANES];
    for (int lane = 0; lane < SNW_LANES; lane++) {
        probes[lane] = &p->motion->probes[lane][leg];
        hits[lane] = (float)p->motion->probes[lane][leg].hit;
    }
    v8 floats[6];
    load_lanes(probes, offsetof(snw_ground_probe, point), 6, floats);
    m8 is_hit = v8_is_positive(v8_load(hits));
    p8 point = p8_select(is_hit, (p8){floats[0], floats[1], floats[2]}, p8_zero());
    p8 normal = p8_select(is_hit, (p8){floats[3], floats[4], floats[5]}, p8_zero());
    out->has_ground = m8_and(is_hit, m8_and(p8_is_usable(point), p8_is_usable(normal)));
    out->point = p8_select(out->has_ground, point, p8_zero());
    out->normal = p8_select(out->has_ground, normal, p8_zero());
}

static void measure_motion(const planting *p, const stance *leg, const foot_state *state, foot_motion *out) {
    p8 now = at_pivot(leg, leg->sole);
    p8 before = at_pivot(leg, state->sole);
    p8 moved = p8_across(p8_sub(now, x8_point(&p->to_model, before)), p->up);
    p8 held = p8_across(p8_sub(x8_point(&p->to_model, p8_add(before, foot_offset(p, state))), now), p->up);
    out->travel = p8_length(p8_select(state->started, moved, p8_zero()));
    p8 carried = p8_across(p8_sub(state->spot, x8_point(&p->to_model, state->ground)), p->up);
    out->carried = p8_length(p8_select(state->started, carried, p8_zero()));
    out->held = p8_select(state->started, held, p8_zero());
    out->held_length = p8_length(out->held);
}

// In model space.
static LANE_INLINE v8 slide_length(const planting *p, const foot_state *state) {
    return p8_length(x8_vector(&p->to_model, state->slide));
}

// Locking

static m8 seems_in_contact(const planting *p, int32_t index, const stance *leg, const foot_motion *motion,
                           const foot_state *state) {
    v8 highest = highest_contact(p, leg);
    v8 touching = v8_scale(highest, TOUCHING_SHARE);
    v8 lifted_off = v8_add(v8_at_least(state->lowest, 0), touching);
    m8 is_low = v8_at_most(leg->lift, v8_select(state->locked, v8_min(highest, lifted_off), highest));

    v8 fastest = v8_select(v8_at_most(leg->lift, touching), v8_set(LANDING_SPEED), v8_set(RESTING_SPEED));
    m8 is_surely_planted = m8_set(false);
    if (p->motion->contact_curves) {
        v8 curve = v8_load(p->motion->contact_curves[index]);
        is_surely_planted = v8_less(v8_set(SURE_CONTACT), curve);
        is_low = m8_and(is_low, v8_less(v8_set(-SURE_CONTACT), curve));
    }
    fastest = v8_select(m8_or(state->locked, is_surely_planted), v8_set(SWINGING_SPEED), fastest);
    m8 is_slow = v8_at_most(motion->travel, v8_mul(fastest, distance_at(p, leg, 1)));
    // With no time there is no speed to judge by, so a foot stays as it was. A new one is taken to be standing.
    m8 was_standing = m8_or(state->locked, m8_not(state->started));
    return m8_and(is_low, m8_select(v8_is_positive(p->dt), is_slow, was_standing));
}

// The legs before this one have had their update.
static m8 are_all_locked(const planting *p) {
    float flags[SNW_LANES];
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const snw_foot_state *states = p->motion->states[lane];
        bool all = p->planter->feet.leg_count > 1;
        for (int32_t i = 0; i < p->planter->feet.leg_count; i++)
            all &= states[i].locked != 0;
        flags[lane] = (float)all;
    }
    return v8_is_positive(v8_load(flags));
}

// Whether a foot that is in contact may be locked after this update.
static m8 can_lock(const planting *p, const stance *leg, const foot_motion *motion, const foot_state *state) {
    // A step is finished first, unless it is too short to see.
    m8 is_stepping =
        m8_and(v8_is_positive(state->step), v8_less(v8_scale(leg->length, NEGLIGIBLE), slide_length(p, state)));
    v8 longest = longest_slide(p, leg);
    m8 is_past_early = m8_and(state->locked, v8_less(v8_scale(longest, EARLY_STEP_SHARE), motion->held_length));
    m8 is_left_behind = v8_less(longest, motion->held_length);
    if (m8_any(is_past_early))
        is_left_behind = m8_or(is_left_behind, m8_and(is_past_early, are_all_locked(p)));
    return m8_not(m8_select(state->locked, is_left_behind, is_stepping));
}

// The other lanes go on with their step.
static void hold_foot(const planting *p, const stance *leg, const foot_motion *motion, m8 holds, foot_state *state) {
    v8 longest = v8_scale(longest_slide(p, leg), TELEPORT_SLIDES);
    m8 has_teleported = v8_less(longest, motion->held_length);
    p8 offset = motion->held;
    if (m8_any(has_teleported)) {
        v8 share = v8_div(longest, v8_at_least(motion->held_length, 1 / SNW_MAX_MAGNITUDE));
        offset = p8_scale(offset, v8_select(has_teleported, share, v8_set(1)));
    }
    offset = x8_vector(&p->to_world, offset);
    v8 per_second = v8_div(v8_zero_unless(m8_not(has_teleported), v8_set(1)), v8_at_least(p->dt, SNW_SHORTEST_STEP));
    p8 drift = p8_scale(p8_sub(offset, foot_offset(p, state)), per_second);
    state->drift = p8_select(m8_and(holds, v8_is_positive(p->dt)), drift, state->drift);
    state->slide = p8_select(holds, offset, state->slide);
    v8 left = v8_sub(state->step, v8_scale(p->dt, 1 / step_time(p)));
    state->step = v8_select(holds, v8_set(1), v8_at_least(left, 0));
}

// Height

static LANE_INLINE v8 height_in_model(const planting *p, p8 world_point) {
    return p8_dot(x8_point(&p->to_model, world_point), p->up);
}

// A state keeps a tilt as twice its quaternion's xyz, which is nearly its rotation vector and needs no angle.
static LANE_INLINE q8 turn_of_tilt(p8 tilt) {
    p8 xyz = p8_scale(tilt, v8_set(0.5f));
    return q8_make(xyz, v8_root(v8_sub(v8_set(1), p8_dot(xyz, xyz))));
}

static LANE_INLINE v8 time_constants(const planting *p, float settle_time) {
    const float most = 30; // after which nothing is left
    return v8_min(v8_scale(p->dt, SETTLE_TIME_CONSTANTS / settle_time), v8_set(most));
}

// One exact step of a critically damped spring, so any dt is stable. `rise` is the rate for each time constant.
static void ease_toward_ground(const planting *p, v8 height, p8 tilt, foot_state *state) {
    v8 time = time_constants(p, p->planter->settle_time);
    v8 decay = v8_zero_unless(state->started, v8_decay(time)); // a new foot is there at once
    v8 gap = v8_sub(state->height, height);
    v8 carried = v8_mul(v8_add(state->rise, gap), time);
    state->height = v8_drop_dust(v8_mul_add(v8_add(gap, carried), decay, height));
    state->rise = v8_drop_dust(v8_mul(v8_sub(state->rise, carried), decay));
    tilt = p8_lerp(tilt, state->tilt, decay);
    state->tilt = (p8){v8_drop_dust(tilt.x), v8_drop_dust(tilt.y), v8_drop_dust(tilt.z)};
}

// Only a change of ground, such as the edge of a stair, is eased. What can be foreseen is applied at once.
static void follow_ground(const planting *p, const stance *leg, const ground_hit *hit, p8 spot, foot_state *state) {
    v8 step = highest_step(p, leg);
    v8 height = v8_clamp(height_in_model(p, hit->point), v8_negate(step), step);
    q8 tilt = q8_between_units(p->up, p8_normalize(x8_vector(&p->to_model, hit->normal)));
    tilt = q8_limit(tilt, p->planter->max_tilt);

    // A locked foot keeps its height in the world while the character climbs. A free one climbs as the slope does
    // between the last spot and this one.
    p8 normal = q8_rotate(tilt, p->up);
    p8 moved = p8_across(p8_sub(spot, state->spot), p->up);
    v8 fall = v8_div(p8_dot(normal, moved), v8_at_least(p8_dot(normal, p->up), STEEPEST_SLOPE_COSINE));
    v8 foreseen = v8_select(state->locked, height_in_model(p, state->ground), v8_sub(state->height, fall));
    state->height = v8_select(hit->has_ground, foreseen, state->height);
    ease_toward_ground(p, v8_zero_unless(hit->has_ground, height), p8_add(q8_xyz(tilt), q8_xyz(tilt)), state);
}

// Under a body that leans, the limits of height and tilt lean too, and so does a foot that has no ground. Every foot
// keeps its height in the world, free or locked, so that a placement which jumps up a stair does not jolt the body.
static void follow_leaning_ground(const planting *p, const stance *leg, const ground_hit *hit, p8 spot,
                                  foot_state *state) {
    ground_range range = leaning_ground_range(p, leg, spot);
    v8 lowest = v8_sub(range.middle, range.step);
    v8 highest = v8_add(range.middle, range.step);
    v8 height = v8_select(hit->has_ground, v8_clamp(height_in_model(p, hit->point), lowest, highest), range.middle);
    p8 body_up = q8_rotate(p->lean, p->up);
    q8 turn = q8_between_units(body_up, p8_normalize(x8_vector(&p->to_model, hit->normal)));
    p8 normal = q8_rotate(q8_limit(turn, p->planter->max_tilt), body_up);

    p8 before = p8_select(hit->has_ground, x8_point(&p->to_model, state->ground),
                          p8_add_scaled(state->spot, p->up, state->height));
    v8 foreseen = v8_add(p8_dot(before, p->up), p8_dot(slope_of_normal(p, normal), p8_sub(spot, before)));
    state->height = v8_clamp(foreseen, lowest, highest);
    p8 half_tilt = q8_xyz(q8_between_units(p->up, normal));
    ease_toward_ground(p, height, p8_add(half_tilt, half_tilt), state);
}

// How far the character counts as carrying the foot in this update. After a stop that dies away, as the clip's walk
// does.
static v8 follow_carrying(const planting *p, const stance *leg, const foot_motion *motion, foot_state *state) {
    v8 share = v8_min(v8_scale(p->dt, 1 / p->planter->settle_time), v8_set(1));
    v8 forgotten = v8_mul(state->lately_carried, share);
    v8 lately = v8_add(v8_sub(state->lately_carried, forgotten), motion->carried);
    state->lately_carried = v8_drop_dust(v8_min(lately, leg->length)); // so that a teleport is soon forgotten
    return v8_max(motion->carried, forgotten);
}

static v8 wanted_clearance(const stance *leg, const foot_motion *motion, v8 carried, const foot_state *state) {
    v8 negligible = v8_scale(leg->length, NEGLIGIBLE);
    // The doubt is in case the learnt floor is only that of a blend which sinks.
    v8 flat = v8_add(v8_scale(negligible, FLAT_MARGIN), leg->doubt);
    flat = v8_min(flat, v8_scale(carried, CLEARANCE_PER_TRAVEL));
    v8 margin = v8_mul_add(negligible, v8_scale(p8_length(state->tilt), MARGIN_PER_RADIAN), flat);
    return v8_min(v8_scale(motion->travel, CLEARANCE_PER_TRAVEL), margin);
}

// A parabola over the step, which is zero for a foot that is locked or free.
static v8 step_arc(const planting *p, const stance *leg, const foot_state *state) {
    v8 stride = v8_sub(slide_length(p, state), v8_scale(leg->length, NEGLIGIBLE));
    v8 top = v8_clamp(stride, v8_set(0), v8_scale(leg->length, STEP_HEIGHT));
    return v8_mul(v8_mul(v8_scale(state->step, 4), v8_sub(v8_set(1), state->step)), top);
}

static void judge_rest_pose(const planting *p, const stance *leg, foot_state *state) {
    v8 moved = v8_add(p8_distance(leg->sole[SNW_HEEL], x8_point(&p->to_model, state->sole[SNW_HEEL])),
                      p8_distance(leg->sole[SNW_BALL], x8_point(&p->to_model, state->sole[SNW_BALL])));
    m8 is_still = m8_and(v8_is_positive(p->dt), v8_at_most(moved, distance_at(p, leg, 2 * STILL_SPEED)));
    m8 stands = m8_and(m8_and(state->started, is_still), v8_at_most(leg->lift, highest_contact(p, leg)));
    v8 agrees = v8_zero_unless(v8_at_most(leg->off_rest, v8_scale(leg->length, AGREEING)), v8_set(1));
    state->agrees_with_rest = v8_select(stands, agrees, state->agrees_with_rest);
}

// Puts the sole on the ground while the foot is locked, and keeps it clear of the ground while it moves.
static void raise_foot(const planting *p, const stance *leg, const foot_motion *motion, m8 has_ground, m8 locks,
                       foot_state *state) {
    v8 hover = v8_mul(state->trust_in_rest, v8_clamp(state->lowest, v8_set(0), highest_contact(p, leg)));
    m8 keeps_clear = m8_and_not(m8_set(!p->planter->feet.never_lock), locks);
    v8 carried = follow_carrying(p, leg, motion, state);
    v8 clearance = v8_zero_unless(keeps_clear, wanted_clearance(leg, motion, carried, state));
    v8 share = v8_min(v8_scale(p->dt, RAISE_RATE / p->planter->settle_time), v8_set(1));
    state->hover = v8_drop_dust(v8_lerp(state->hover, v8_zero_unless(locks, hover), share));
    state->clearance = v8_drop_dust(v8_lerp(state->clearance, clearance, share));
    state->trust_in_rest = v8_drop_dust(v8_lerp(state->trust_in_rest, state->agrees_with_rest, share));

    v8 least_lift = v8_max(step_arc(p, leg, state), state->clearance);
    v8 raised = v8_sub(v8_max(v8_sub(leg->lift, state->hover), least_lift), leg->lift);
    // Without ground it goes back to the animation, at half the rate.
    v8 fading = v8_drop_dust(v8_lerp(state->raised, v8_set(0), v8_scale(share, 0.5f)));
    state->raised = v8_select(has_ground, raised, fading);
}

// Planting

// The most that the hip may move along `up` for this leg to reach its ankle, or the least that it must drop if
// negative.
static LANE_INLINE v8 shift_to_reach(const planting *p, int32_t index, const stance *leg, p8 ankle_to_hip, p8 up) {
    v8 span = p8_distance(leg->hip, leg->ankle);
    v8 reach = v8_max(span, v8_scale(leg->length, STRAIGHTEST));
    if (is_long_leg(p, index))
        reach = v8_min(reach, v8_lerp(span, leg->length, v8_set(LONG_LEG_STRETCH)));
    p8 aside = p8_across(ankle_to_hip, up);
    v8 upright = v8_root(v8_sub(v8_mul(reach, reach), p8_dot(aside, aside)));
    return v8_sub(upright, p8_dot(ankle_to_hip, up));
}

// A foot that is held behind its stride pulls the pelvis down until it leaves the ground, and then lets it spring back.
// Motion matching holds one so at every other step. This is how far the foot must rise instead, leaving the ground a
// little sooner.
static v8 early_toe_off(const planting *p, int32_t index, const stance *leg, const foot_state *state) {
    p8 unheld = p8_sub(state->ankle, p8_sub(offset_ankle(p, leg, state), leg->ankle));
    v8 free_shift = v8_min(shift_to_reach(p, index, leg, p8_sub(leg->hip, unheld), p->up), state->height);
    v8 held_shift = shift_to_reach(p, index, leg, p8_sub(leg->hip, state->ankle), p->up);
    return v8_at_least(v8_sub(free_shift, held_shift), 0);
}

// Until the end of this, `state->locked` and `state->sole` are still the last update's.
static void update_foot(const planting *p, int32_t index, const stance *leg, foot_state *state) {
    ground_hit hit;
    foot_motion motion;
    load_hit(p, index, &hit);
    measure_motion(p, leg, state, &motion);
    const bool *contacts = p->planter->contacts;
    m8 is_in_contact = contacts ? m8_set(contacts[index]) : seems_in_contact(p, index, leg, &motion, state);
    m8 wants_lock = m8_and(m8_and(is_in_contact, hit.has_ground), m8_set(!p->planter->feet.never_lock));
    m8 locks = m8_and(wants_lock, can_lock(p, leg, &motion, state));

    p8 spot = spot_under(p, leg, state);
    if (p->planter->leans)
        follow_leaning_ground(p, leg, &hit, spot, state);
    else
        follow_ground(p, leg, &hit, spot, state);
    state->spot = spot;
    // A foot is held through the update that releases it, so that its step starts from where it stands now.
    hold_foot(p, leg, &motion, m8_or(locks, state->locked), state);
    state->lowest = v8_select(state->locked, v8_min(state->lowest, leg->lift), leg->lift);
    if (!p->planter->knows_soles)
        judge_rest_pose(p, leg, state);
    raise_foot(p, leg, &motion, hit.has_ground, locks, state);

    // The roll leans with the ground, or a rising heel would push the ball into a slope.
    p8 lean = p8_sub(leg->roll, q8_rotate(turn_of_tilt(state->tilt), leg->roll));
    p8 ankle = p8_add(offset_ankle(p, leg, state), lean);
    state->ankle = p8_add_scaled(ankle, p->up, v8_add(state->height, state->raised));
    if (p->motion->contact_curves)
        state->ankle = p8_add_scaled(state->ankle, p->up, early_toe_off(p, index, leg, state));
    if (p->planter->leans) { // a swinging foot is lifted away from the slope, as the body is
        v8 swing = v8_at_least(v8_sub(leg->lift, highest_contact(p, leg)), 0);
        state->ankle = p8_add_scaled(state->ankle, p8_sub(q8_rotate(p->lean, p->up), p->up), swing);
    }

    state->ground = x8_point(&p->to_world, p8_add_scaled(spot, p->up, state->height));
    for (int i = SNW_HEEL; i <= SNW_BALL; i++) {
        state->sole[i] = x8_point(&p->to_world, leg->sole[i]);
        state->learnt_floors[i] = leg->learnt_floors[i];
    }
    // A hidden leg asks nothing of the pelvis, and starts afresh when it is shown again.
    state->started = m8_and(p->is_visible, v8_is_positive(leg->length));
    state->locked = locks;
}

// That for a body which does not lean. It never rises by more than the foot's ground has.
static v8 pelvis_shift(const planting *p, int32_t index, const stance *leg, const foot_state *state) {
    v8 shift = shift_to_reach(p, index, leg, p8_sub(leg->hip, state->ankle), p->up);
    return v8_clamp(shift, v8_sub(state->height, v8_scale(leg->length, DEEPEST_CROUCH)), state->height);
}
