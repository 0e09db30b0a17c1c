// Stride and orientation warping. A linear map of the ground moves each footprint, as it does the root motion.
//
// The foot itself is not stretched: it is turned, and carried by its footprint. That is where the middle of the foot
// would be if it lay flat from whichever end is lower, so it holds still while the foot rolls from heel to ball. The
// ankle does not, and would make the ball slide if it were mapped.

// The pelvis takes this share of the turn, and the hip joints the rest. The spine turns the chest back.
#define PELVIS_TURN_SHARE 0.6f

typedef struct ground_map {
    p8 up, ahead, aside;
    p8 per_ahead, per_aside;
    v8 turn;
    q8 rotation; // by that turn
} ground_map;

typedef struct striding_leg {
    limb_measure leg;
    leg_memory memory;
    p8 target; // of the ankle
    v8 lift;   // of the sole, off the ground
} striding_leg;

static void load_ground_map(const snw_lanes *lanes, const snw_stride_lanes *stride, ground_map *map) {
    map->up = p8_set(snw_up_vector(lanes->skeleton->data.axes));
    map->ahead = p8_set(snw_front_vector(lanes->skeleton->data.axes));
    map->aside = p8_cross(map->up, map->ahead);
    map->per_ahead =
        p8_add_scaled(p8_scale(map->ahead, v8_load(stride->per_ahead[0])), map->aside, v8_load(stride->per_ahead[1]));
    map->per_aside =
        p8_add_scaled(p8_scale(map->ahead, v8_load(stride->per_aside[0])), map->aside, v8_load(stride->per_aside[1]));
    map->turn = v8_load(stride->turns);
    map->rotation = q8_from_turn(p8_scale(map->up, map->turn));
}

static LANE_INLINE p8 mapped_point(const ground_map *map, p8 point) {
    p8 added = p8_scale(map->per_ahead, p8_dot(point, map->ahead));
    return p8_add(point, p8_add_scaled(added, map->per_aside, p8_dot(point, map->aside)));
}

static LANE_INLINE q8 share_of_map_turn(const ground_map *map, float share) {
    return q8_from_turn(p8_scale(map->up, v8_scale(map->turn, share)));
}

static void aim_striding_foot(const snw_lanes *lanes, const snw_stride_plan *plan, const ground_map *map, int side,
                              striding_leg *out) {
    const float nearly_flat = 0.1f; // the sine of a pitch within which both ends count
    const snw_body_joint *role = &plan->feet[side];
    x8 foot;
    matrix_under(lanes, role->joint, SNW_NONE, &foot);
    p8 ball = plan->toes[side] == SNW_NONE ? foot.origin : place_below(lanes, &foot, role->joint, plan->toes[side]);
    p8 front = direction_of(&foot, role->front);
    v8 length = v8_at_least(p8_dot(p8_sub(ball, foot.origin), front), 0);
    p8 heel = p8_sub(ball, p8_scale(front, length));
    p8 heading = p8_cross(p8_cross(direction_of(&foot, role->up), front), map->up);
    p8 half = p8_scale(heading, v8_scale(length, 0.5f));
    v8 on_ball = v8_fraction(v8_sub(v8_set(nearly_flat), p8_dot(front, map->up)), v8_set(2 * nearly_flat));
    p8 print = p8_lerp(p8_add(heel, half), p8_sub(ball, half), on_ball);
    out->target = p8_add(mapped_point(map, print), q8_rotate(map->rotation, p8_sub(foot.origin, print)));
    v8 lowest = v8_min(p8_dot(heel, map->up), p8_dot(ball, map->up));
    out->lift = v8_at_least(v8_sub(lowest, v8_scale(out->leg.length, plan->thickness[side])), 0);
}

// How far the pelvis must sink for a leg to reach. A foot in the air gives way first, by as much as it is lifted.
static v8 drop_for_stride(const striding_leg *leg, p8 hip, p8 up) {
    v8 reach = v8_mul(leg->leg.length, leg->leg.extension);
    p8 span = p8_sub(hip, leg->target);
    p8 level = p8_across(span, up);
    v8 upright = v8_root(v8_sub(v8_mul(reach, reach), p8_dot(level, level)));
    v8 drop = v8_sub(v8_sub(p8_dot(span, up), upright), leg->lift);
    return v8_clamp(drop, v8_set(0), v8_scale(leg->leg.length, 1 - LOWEST_CROUCH));
}

// A foot that does not hang from its shin is taken along.
static void carry_loose_foot(const snw_lanes *lanes, int32_t foot, p8 move, q8 turn, v8 strength) {
    x8 holder, to_holder;
    matrix_under(lanes, snw_parent_of(lanes->skeleton, foot), SNW_NONE, &holder);
    m8 moves = m8_and(x8_invert(&holder, &to_holder), v8_is_positive(strength));
    store_translation(lanes, foot,
                      moved_translation(translation_of(lanes, foot), &to_holder, p8_scale(move, strength), moves));
    turn_joint(lanes, foot, turn_within(&holder, turn));
}

static void solve_striding_leg(const snw_lanes *lanes, const snw_body_limb *limb, const ground_map *map,
                               const striding_leg *leg, v8 strength) {
    const snw_two_bone *bones = &limb->bones;
    const int32_t joints[] = {bones->root, bones->middle, bones->end};
    const q8 animated[] = {rotation_of(lanes, joints[0]), rotation_of(lanes, joints[1]), rotation_of(lanes, joints[2])};
    x8 parent, to_parent;
    matrix_under(lanes, snw_parent_of(lanes->skeleton, bones->root), SNW_NONE, &parent);
    strength = v8_zero_unless(x8_invert(&parent, &to_parent), strength);
    turn_joint(lanes, bones->root, turn_within(&parent, share_of_map_turn(map, 1 - PELVIS_TURN_SHARE)));

    p8 root = translation_of(lanes, bones->root);
    p8 hip = x8_point(&parent, root);
    p8 span = p8_at_most(p8_sub(leg->target, hip), v8_mul(leg->leg.length, leg->leg.extension));
    limb_shape turned, solved;
    measure_limb(lanes, bones, leg->memory.own_lower, &turned);
    reach_for(&turned, p8_bounded(x8_vector(&to_parent, span)), NULL, 0, &solved);
    turn_root(lanes, bones, &turned, &solved);
    turn_middle(lanes, bones, leg->memory.own_lower, &solved);
    if (limb->has_loose_end) {
        carry_loose_foot(lanes, bones->end, p8_sub(p8_add(hip, span), leg->leg.end), map->rotation, strength);
    } else {
        end_axes axes = {.x = x8_vector(&to_parent, q8_rotate(map->rotation, leg->memory.foot.x)),
                         .y = x8_vector(&to_parent, q8_rotate(map->rotation, leg->memory.foot.y))};
        turn_end(lanes, bones, &axes, m8_set(true));
    }
    for (int i = 0; i < SNW_COUNT_OF(joints); i++)
        weigh_rotation(lanes, joints[i], animated[i], strength);
}

static void turn_striding_trunk(const snw_lanes *lanes, const snw_full_body_plan *plan, const trunk_shape *trunk,
                                const ground_map *map, m8 is_warped) {
    q8 pelvis = share_of_map_turn(map, PELVIS_TURN_SHARE);
    q8 back = share_of_map_turn(map, -PELVIS_TURN_SHARE / (float)SNW_MAX(trunk->count - 1, 1));
    for (int32_t i = 0; i < trunk->count; i++) {
        q8 animated = rotation_of(lanes, plan->trunk[i]);
        q8 turned = q8_unit_or(q8_mul(turn_within(&trunk->parents[i], i == 0 ? pelvis : back), animated), animated);
        store_rotation(lanes, plan->trunk[i], q8_select(is_warped, turned, animated));
    }
}

static void solve_stride(const snw_lanes *lanes, const snw_stride_plan *plan, const snw_stride_lanes *stride) {
    const snw_full_body_plan *body = &plan->body;
    ground_map map;
    load_ground_map(lanes, stride, &map);
    // Solving a nearly straight leg squares up its knee even if nothing has moved, which must not show as a pop.
    const float fade_in = 0.02f;
    v8 strength = v8_fraction(v8_add(p8_length(map.per_ahead), p8_length(map.per_aside)), v8_set(fade_in));
    if (!m8_any(v8_is_positive(strength)))
        return;
    trunk_shape trunk;
    measure_trunk_joints(lanes, body, &trunk);
    x8 to_parent;
    strength = v8_zero_unless(x8_invert(&trunk.parents[0], &to_parent), strength);
    striding_leg legs[2];
    for (int side = 0; side < 2; side++) {
        measure_body_leg(lanes, body, &trunk, side, &legs[side].leg, &legs[side].memory);
        aim_striding_foot(lanes, plan, &map, side, &legs[side]);
    }

    p8 pivot = p8_lerp(legs[0].leg.root, legs[1].leg.root, v8_set(0.5f));
    p8 moved_pivot = mapped_point(&map, pivot);
    q8 pelvis = share_of_map_turn(&map, PELVIS_TURN_SHARE);
    v8 drop = v8_set(0);
    for (int side = 0; side < 2; side++) {
        p8 hip = p8_add(moved_pivot, q8_rotate(pelvis, p8_sub(legs[side].leg.root, pivot)));
        drop = v8_max(drop, drop_for_stride(&legs[side], hip, map.up));
    }
    p8 hips = p8_add(moved_pivot, q8_rotate(pelvis, p8_sub(trunk.hips.origin, pivot)));
    p8 move = p8_sub(p8_sub(hips, trunk.hips.origin), p8_scale(map.up, drop));
    m8 is_warped = v8_is_positive(strength);
    int32_t joint = body->hips.joint;
    store_translation(lanes, joint, moved_translation(translation_of(lanes, joint), &to_parent, move, is_warped));
    turn_striding_trunk(lanes, body, &trunk, &map, is_warped);
    for (int side = 0; side < 2; side++)
        solve_striding_leg(lanes, &body->legs[side], &map, &legs[side], strength);
}
