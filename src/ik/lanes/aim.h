// Aiming a chain at a target.
//
// From the root down, each joint takes an equal share of the turn that is still needed: a third, then half of what is
// left, then all of it. So the turn is spread evenly, and the tip makes up for whatever a limit held back above it.
// Each turn is found in the space of the joint's parent, and what it needs is carried from one such space to the next.
//
// The shortest turn to a target that is both aside and above would roll a head. So each turn ends with a twist about
// the line of sight, which makes it the same as a yaw about the vertical and then a pitch.

// A steep line of sight has no level side, so the shortest turn takes over. It begins to where the cosines of the
// animated pitch and the new one multiply to less than this, as at 75 degrees from level, and grows by this gain.
#define STEEP 0.25f
#define STEEP_GAIN 2

// The cosines of the body's lean between which the vertical passes from the model's to the body's own.
#define UPRIGHT 0.5f
#define LYING 0.2f

// What turns with the tip.
typedef struct line_of_sight {
    p8 eye;
    p8 direction; // unit, as is the next
    p8 crown;     // at right angles to that, and as nearly up as may be in the animation
} line_of_sight;

// What stays where it is in model space.
typedef struct surroundings {
    p8 target;
    p8 up;       // unit, as is the next
    p8 animated; // the direction of sight
    v8 level;    // the cosine of its pitch
} surroundings;

// The turn about `pivot` that makes a line of sight pass through `target`. A turn keeps distances from its pivot, so it
// must take the point of the line that is as far from the pivot as the target is.
static LANE_INLINE q8 turn_to_see(const line_of_sight *sight, p8 pivot, p8 target) {
    p8 to_eye = p8_sub(sight->eye, pivot);
    p8 to_target = p8_sub(target, pivot);
    v8 along = p8_dot(to_eye, sight->direction);
    v8 discriminant = v8_add(v8_sub(v8_mul(along, along), p8_dot(to_eye, to_eye)), p8_dot(to_target, to_target));
    v8 distance = v8_at_least(v8_sub(v8_root(discriminant), along), 0);
    return q8_between(p8_add_scaled(to_eye, sight->direction, distance), to_target);
}

// Where the crown belongs when the sight is along a unit `direction`.
static LANE_INLINE p8 level_crown(const surroundings *around, p8 direction) {
    p8 crown = p8_scale(p8_across(around->up, direction), around->level);
    if (!m8_any(v8_less(p8_dot(crown, crown), v8_set(STEEP * STEEP))))
        return crown;
    p8 animated = p8_normalize(p8_across(around->up, around->animated));
    p8 carried = q8_rotate(q8_between_units(around->animated, direction), animated);
    v8 doubt = v8_sub(v8_set(STEEP), p8_length(crown));
    m8 is_steep = v8_less(p8_dot(crown, crown), v8_set(STEEP * STEEP));
    return p8_select(is_steep, p8_add_scaled(crown, carried, v8_scale(doubt, STEEP_GAIN)), crown);
}

// The whole turn that is still needed. Only the tip allows for the eye moving as it turns, and has a `pivot`.
static q8 needed_turn(const line_of_sight *sight, const surroundings *around, const p8 *pivot) {
    p8 axis = p8_normalize(p8_sub(around->target, pivot ? *pivot : sight->eye));
    q8 swing = pivot ? turn_to_see(sight, *pivot, around->target) : q8_between_units(sight->direction, axis);
    // A twist about the line from the pivot to the target keeps the target in sight.
    p8 wanted = level_crown(around, pivot ? q8_rotate(swing, sight->direction) : axis);
    return q8_mul(q8_twist_between(axis, q8_rotate(swing, sight->crown), wanted), swing);
}

// Returns the lanes in which a unit `direction` lies outside the cone about `animated`, and brings it to the edge.
static LANE_INLINE m8 bring_into_cone(p8 animated, snw_half_angle limit, p8 *direction) {
    float cosine = limit.cosine * limit.cosine - limit.sine * limit.sine;
    float sine = 2 * limit.sine * limit.cosine;
    p8 normal = p8_cross(animated, *direction);
    v8 beyond = v8_sub(v8_scale(p8_length(normal), cosine), v8_scale(p8_dot(animated, *direction), sine));
    m8 is_outside = v8_is_positive(beyond);
    if (m8_any(is_outside)) {
        p8 edge =
            p8_add_scaled(p8_scale(animated, v8_set(cosine)), p8_perpendicular(animated, *direction), v8_set(sine));
        *direction = p8_select(is_outside, edge, *direction);
    }
    return is_outside;
}

static LANE_INLINE p8 limit_target(p8 eye, p8 animated, snw_half_angle limit, p8 target) {
    p8 direction = p8_normalize(p8_sub(target, eye));
    m8 is_outside = bring_into_cone(animated, limit, &direction);
    return p8_select(is_outside, p8_add_scaled(eye, direction, p8_distance(target, eye)), target);
}

// One who stands, or leans as a runner does, keeps level with the ground. One who lies turns about the spine.
static p8 choose_vertical(const snw_lanes *lanes, const snw_aimer *aim, const x8 *body) {
    p8 up = p8_set(snw_up_vector(lanes->skeleton->data.axes));
    p8 body_up = p8_normalize(x8_vector(body, p8_set(aim->body_up)));
    v8 upright = v8_scale(v8_sub(p8_dot(body_up, up), v8_set(LYING)), 1 / (UPRIGHT - LYING));
    return p8_lerp(body_up, up, v8_clamp(upright, v8_set(0), v8_set(1)));
}

// The eye moves as the chain turns, so a near target can end outside the limit that was judged from the start.
static void obey_max_angle(const snw_lanes *lanes, const snw_aimer *aim, const x8 *body, p8 animated) {
    const snw_skeleton *skeleton = lanes->skeleton;
    x8 parent;
    descend(lanes, body, snw_parent_of(skeleton, aim->root), snw_parent_of(skeleton, aim->tip), &parent);
    local_transform tip = transform_of(lanes, aim->tip);
    p8 direction = vector_out_of(&tip, p8_set(aim->forward));
    p8 allowed = p8_normalize(x8_vector(&parent, direction));
    m8 is_outside = bring_into_cone(animated, aim->max_angle, &allowed);
    if (!m8_any(is_outside))
        return;
    x8 to_parent;
    x8_invert(&parent, &to_parent);
    q8 rotation = q8_mul(q8_between(direction, x8_vector(&to_parent, allowed)), tip.rotation);
    // That may have broken the joint's own limit.
    q8 before = animated_rotation(&lanes->notes[aim->joint_count - 1]);
    rotation = q8_mul(q8_limit(q8_mul(rotation, q8_inverse(before)), aim->max_joint_angle), before);
    store_rotation(lanes, aim->tip, q8_select(is_outside, q8_unit_or(rotation, tip.rotation), tip.rotation));
}

static LANE_INLINE void turn_chain(const snw_lanes *lanes, const snw_aimer *aim, line_of_sight sight,
                                   surroundings around) {
    const snw_chain_joint *joints = list_chain(lanes, aim->tip, aim->joint_count);
    for (int32_t i = 0; i < aim->joint_count - 1; i++) {
        way_in way = way_into(lanes, joints[i].joint);
        q8 turn = q8_share(needed_turn(&sight, &around, NULL), 1 / (float)(aim->joint_count - i));
        turn_joint(lanes, joints[i].joint, q8_limit(turn, aim->max_joint_angle));

        // The sight goes in by the joint's old rotation, since it has turned with the joint.
        sight = (line_of_sight){.eye = point_in(&way, sight.eye),
                                .direction = p8_normalize(vector_in(&way, sight.direction)),
                                .crown = p8_normalize(vector_in(&way, sight.crown))};
        way.turn = q8_inverse(rotation_of(lanes, joints[i].joint));
        around.target = point_in(&way, around.target);
        around.up = p8_normalize(vector_in(&way, around.up));
        around.animated = p8_normalize(vector_in(&way, around.animated));
    }
    p8 pivot = translation_of(lanes, aim->tip);
    turn_joint(lanes, aim->tip, q8_limit(needed_turn(&sight, &around, &pivot), aim->max_joint_angle));
}

static void solve_aim(const snw_lanes *lanes, const snw_aimer *aim, const snw_reach *reach) {
    int32_t above = snw_parent_of(lanes->skeleton, aim->root);
    x8 body, to_body, tip, unused;
    matrix_under(lanes, above, SNW_NONE, &body);
    matrix_under(lanes, aim->tip, above, &tip);
    // A tip that is scaled to nothing has no line of sight.
    m8 is_visible = m8_and(x8_invert(&body, &to_body), x8_invert(&tip, &unused));

    line_of_sight sight = {.eye = x8_point(&tip, p8_set(aim->offset)),
                           .direction = p8_normalize(x8_vector(&tip, p8_set(aim->forward)))};
    p8 animated = p8_normalize(x8_vector(&body, sight.direction));
    p8 target = p8_load(&reach->target);
    if (snw_is_limit(aim->max_angle))
        target = limit_target(x8_point(&body, sight.eye), animated, aim->max_angle, target);
    surroundings around = {.target = p8_bounded(x8_point(&to_body, target)),
                           .up = p8_normalize(x8_vector(&to_body, choose_vertical(lanes, aim, &body))),
                           .animated = sight.direction};
    p8 crown = p8_across(around.up, sight.direction);
    around.level = p8_length(crown);
    sight.crown = p8_normalize(crown);

    turn_chain(lanes, aim, sight, around);
    if (snw_is_limit(aim->max_angle))
        obey_max_angle(lanes, aim, &body, animated);
    weigh_chain(lanes, aim->joint_count, v8_zero_unless(is_visible, v8_load(reach->weights)));
}
