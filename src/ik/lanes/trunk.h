// A humanoid's pelvis and spine, as one thing that leans, twists and shifts.
//
// A posture is three angles and a shift, added to the animation. The pelvis takes a part of each angle, about the point
// between the hip joints, and the spine's joints share the rest evenly. Everything here is in model space.

#define DEGREE (SNW_PI / 180)

enum { PITCH, ROLL, TWIST, TRUNK_ANGLES }; // positive is forward, to the left, and toward the left

typedef struct trunk_range {
    float low, high;
} trunk_range;

static const trunk_range pelvis_ranges[TRUNK_ANGLES] = {
    {-10 * DEGREE, 45 * DEGREE}, {-10 * DEGREE, 10 * DEGREE}, {-25 * DEGREE, 25 * DEGREE}};
static const trunk_range spine_ranges[TRUNK_ANGLES] = {
    {-25 * DEGREE, 50 * DEGREE}, {-35 * DEGREE, 35 * DEGREE}, {-35 * DEGREE, 35 * DEGREE}};
static const float spine_shares[TRUNK_ANGLES] = {0.55f, 0.78f, 0.62f};

typedef struct body_posture {
    v8 angles[TRUNK_ANGLES]; // of the chest
    p8 shift;
} body_posture;

typedef struct angle_room {
    v8 low, high; // zero is always between them
} angle_room;

// The trunk as the animation has it.
typedef struct trunk_shape {
    int32_t count;
    x8 parents[SNW_MOST_TRUNK_JOINTS]; // of each joint that turns
    p8 places[SNW_MOST_TRUNK_JOINTS];
    x8 hips, chest;
    p8 pivot;           // between the hip joints
    p8 left, up, front; // unit, and at right angles: how the body stands
    p8 line;            // unit, from the pivot up the back
    v8 length;          // from the pivot to the shoulders
    angle_room pelvis[TRUNK_ANGLES], spine[TRUNK_ANGLES];
} trunk_shape;

// The same in some posture, but for its shift.
typedef struct bent_trunk {
    q8 turns[SNW_MOST_TRUNK_JOINTS]; // of each joint, from the animation
    p8 places[SNW_MOST_TRUNK_JOINTS];
} bent_trunk;

// The turn whose axis and angle are those of `v`, for up to two radians. A series needs no root and no division.
static LANE_INLINE q8 q8_from_turn(p8 v) {
    v8 squared = p8_dot(v, v);
    v8 sine = v8_mul_add(squared, v8_set(-1 / 645120.0f), v8_set(1 / 3840.0f));
    sine = v8_mul_add(v8_mul_add(sine, squared, v8_set(-1 / 48.0f)), squared, v8_set(0.5f));
    v8 cosine = v8_mul_add(squared, v8_set(-1 / 46080.0f), v8_set(1 / 384.0f));
    cosine = v8_mul_add(v8_mul_add(cosine, squared, v8_set(-1 / 8.0f)), squared, v8_set(1));
    return q8_make(p8_scale(v, sine), cosine);
}

// A turn in model space, as the same turn within `space`. A mirror reverses it.
static q8 turn_within(const x8 *space, q8 turn) {
    p8 axis = q8_xyz(turn);
    p8 within =
        p8_normalize((p8){p8_dot(space->axes[0], axis), p8_dot(space->axes[1], axis), p8_dot(space->axes[2], axis)});
    v8 handedness = p8_dot(space->axes[0], p8_cross(space->axes[1], space->axes[2]));
    return q8_make(p8_scale(within, v8_flip(p8_length(axis), handedness)), turn.w);
}

// Where a joint is in model space, given the matrix of one that it is on or below.
static p8 place_below(const snw_lanes *lanes, const x8 *above, int32_t ancestor, int32_t joint) {
    return joint == ancestor ? above->origin : x8_point(above, position_under(lanes, joint, ancestor));
}

static LANE_INLINE p8 direction_of(const x8 *space, snw_vec3 own) {
    return p8_normalize(x8_vector(space, p8_set(own)));
}

static LANE_INLINE v8 within_room(v8 angle, angle_room room) {
    return v8_clamp(angle, room.low, room.high);
}

// What is left of a range once the animation has taken `used`. An animation that is past a limit may stay there.
static LANE_INLINE angle_room room_left(trunk_range range, v8 used) {
    return (angle_room){.low = v8_min(v8_sub(v8_set(range.low), used), v8_set(0)),
                        .high = v8_at_least(v8_sub(v8_set(range.high), used), 0)};
}

// Nearly the angle whose sine this is.
static LANE_INLINE v8 rough_angle(v8 sine) {
    return v8_mul(sine, v8_mul_add(v8_mul(sine, sine), v8_set(0.23f), v8_set(1)));
}

static void measure_trunk_joints(const snw_lanes *lanes, const snw_full_body_plan *plan, trunk_shape *trunk) {
    trunk->count = plan->trunk_count;
    x8 own = x8_identity();
    int32_t above = SNW_NONE;
    for (int32_t i = 0; i < trunk->count; i++) {
        int32_t joint = plan->trunk[i];
        int32_t parent = snw_parent_of(lanes->skeleton, joint);
        descend(lanes, &own, above, parent, &trunk->parents[i]);
        descend(lanes, &trunk->parents[i], parent, joint, &own);
        trunk->places[i] = own.origin;
        if (i == 0)
            trunk->hips = own;
        above = joint;
    }
    trunk->chest = own;
}

// One who stands or stoops leans from the vertical. One who lies leans from the line of the back, as in aim.h.
static void orient_trunk(const snw_lanes *lanes, const snw_full_body_plan *plan, p8 shoulders, trunk_shape *trunk) {
    p8 hips_up = direction_of(&trunk->hips, plan->hips.up);
    p8 hips_front = direction_of(&trunk->hips, plan->hips.front);
    p8 chest_up = direction_of(&trunk->chest, plan->chest.up);
    p8 hips_left = p8_cross(hips_up, hips_front);
    trunk->length = p8_distance(shoulders, trunk->pivot);
    trunk->line = p8_normalize(p8_add(hips_up, chest_up));
    p8 up = p8_set(snw_up_vector(lanes->skeleton->data.axes));
    v8 upright = v8_fraction(v8_sub(p8_dot(trunk->line, up), v8_set(LYING)), v8_set(UPRIGHT - LYING));
    trunk->up = p8_normalize(p8_lerp(trunk->line, up, upright));
    trunk->left = p8_perpendicular(trunk->up, hips_left);
    trunk->front = p8_cross(trunk->left, trunk->up);

    v8 bent[TRUNK_ANGLES];
    bent[PITCH] = p8_dot(chest_up, hips_front);
    bent[ROLL] = p8_dot(chest_up, hips_left);
    bent[TWIST] = p8_dot(p8_cross(hips_front, direction_of(&trunk->chest, plan->chest.front)), trunk->line);
    const trunk_range still = {0, 0};
    for (int i = 0; i < TRUNK_ANGLES; i++) {
        trunk->pelvis[i] = room_left(plan->has_legs ? pelvis_ranges[i] : still, v8_set(0));
        trunk->spine[i] =
            trunk->count > 1 ? room_left(spine_ranges[i], rough_angle(bent[i])) : room_left(still, v8_set(0));
    }
}

static LANE_INLINE p8 lean_axis(const trunk_shape *trunk, const v8 angles[TRUNK_ANGLES]) {
    return p8_sub(p8_scale(trunk->left, angles[PITCH]), p8_scale(trunk->front, angles[ROLL]));
}

// Each joint twists about the back, and then leans, so the way that it leans does not depend on the twist.
static void bend_trunk(const trunk_shape *trunk, const body_posture *posture, bent_trunk *out) {
    v8 pelvis[TRUNK_ANGLES], spine[TRUNK_ANGLES];
    for (int i = 0; i < TRUNK_ANGLES; i++) {
        pelvis[i] = within_room(v8_scale(posture->angles[i], 1 - spine_shares[i]), trunk->pelvis[i]);
        spine[i] = within_room(v8_sub(posture->angles[i], pelvis[i]), trunk->spine[i]);
        pelvis[i] = within_room(v8_sub(posture->angles[i], spine[i]), trunk->pelvis[i]);
    }
    v8 each = v8_set(1 / (float)SNW_MAX(trunk->count - 1, 1));
    p8 lean = lean_axis(trunk, pelvis);
    p8 more_lean = p8_scale(lean_axis(trunk, spine), each);
    v8 twist = pelvis[TWIST];
    for (int32_t i = 0; i < trunk->count; i++) {
        out->turns[i] = q8_mul(q8_from_turn(lean), q8_from_turn(p8_scale(trunk->line, twist)));
        if (i == 0)
            out->places[0] = p8_add(trunk->pivot, q8_rotate(out->turns[0], p8_sub(trunk->places[0], trunk->pivot)));
        else
            out->places[i] = p8_add(out->places[i - 1],
                                    q8_rotate(out->turns[i - 1], p8_sub(trunk->places[i], trunk->places[i - 1])));
        lean = p8_add(lean, more_lean);
        twist = v8_mul_add(spine[TWIST], each, twist);
    }
}

// Where a point of the animation goes, if it rides on that joint of the trunk.
static LANE_INLINE p8 carry_point(const trunk_shape *trunk, const bent_trunk *bent, int32_t carrier, p8 point) {
    return p8_add(bent->places[carrier], q8_rotate(bent->turns[carrier], p8_sub(point, trunk->places[carrier])));
}

static void turn_trunk(const snw_lanes *lanes, const snw_full_body_plan *plan, const trunk_shape *trunk,
                       const bent_trunk *bent) {
    for (int32_t i = 0; i < trunk->count; i++) {
        q8 turn = i == 0 ? bent->turns[0] : q8_mul(q8_inverse(bent->turns[i - 1]), bent->turns[i]);
        turn_joint(lanes, plan->trunk[i], turn_within(&trunk->parents[i], turn));
    }
}
