// Reaching with a chain of any length, by cyclic coordinate descent: each sweep goes from the tip to the root, and
// turns each joint to point the tip at the target as nearly as its limit allows. A lane that has arrived stands still
// while the others go on.
//
// `count` is always the number of joints that turn. The list has one more, the tip.

enum {
    DEFAULT_SWEEPS = 64,
    MOST_SWEEPS = 4096,
    // These first sweeps spread the turn over all the joints, where plain ones would curl the last few.
    SHARING_SWEEPS = 4,
};

// As shares of the chain's reach: a miss that is close enough, and a span at which the chain is straight.
#define CLOSE_ENOUGH 1e-4f
#define STRAIGHT_SPAN 0.999f
// A straight chain must bend for a target that is within this share of its span.
#define NEARER_TARGET 0.99f

// The part of a turn about a unit axis, with a w that is not negative. The identity for an axis of zero.
static q8 twist_of(q8 turn, p8 axis) {
    v8 along = v8_flip(p8_dot(q8_xyz(turn), axis), turn.w);
    return q8_unit_or(q8_make(p8_scale(axis, along), v8_abs(turn.w)), q8_identity());
}

// One end of a hinge's range. `side` is 1 for the high end and -1 for the low.
static q8 stop_hinge(q8 twist, p8 hinge, snw_half_angle end, float side) {
    v8 past = v8_sub(v8_scale(p8_dot(q8_xyz(twist), hinge), end.cosine), v8_scale(twist.w, end.sine));
    q8 stopped = q8_make(p8_scale(hinge, v8_set(end.sine)), v8_set(end.cosine));
    return q8_select(v8_is_positive(v8_scale(past, side)), stopped, twist);
}

// `turn` is from the rest rotation, and `bone` is in the joint's own space.
static q8 obey_limit(q8 turn, const snw_joint_range *limit, p8 bone) {
    if (!snw_is_zero_vector(limit->hinge)) {
        p8 hinge = p8_set(limit->hinge);
        return stop_hinge(stop_hinge(twist_of(turn, hinge), hinge, limit->low, -1), hinge, limit->high, 1);
    }
    if (!snw_is_limit(limit->swing) && !snw_is_limit(limit->twist))
        return turn;
    q8 twist = twist_of(turn, p8_normalize(bone));
    q8 swing = q8_mul(turn, q8_inverse(twist));
    return q8_mul(q8_limit(swing, limit->swing), q8_limit(twist, limit->twist));
}

// Turns one joint so that `tip`, in its own space, comes nearer to the target. Returns the tip in the parent's space.
static p8 turn_toward_target(const snw_lanes *lanes, const snw_chain_joint *own, p8 tip, float share, m8 is_moving) {
    local_transform local = transform_of(lanes, own->joint);
    snw_quat rest = lanes->skeleton->data.joints[own->joint].rest.rotation;
    // A hinge can only close the gap in its own plane. With no hinge the axis is zero, and nothing is taken away.
    p8 hinge = p8_set(snw_quat_rotate(rest, own->limit.hinge));
    p8 from = p8_across(vector_out_of(&local, tip), hinge);
    p8 to = p8_across(p8_sub(p8_load(&own->target), local.translation), hinge);
    q8 wanted = q8_mul(q8_share(q8_between(from, to), share), local.rotation);

    p8 bone = p8_mul(translation_of(lanes, own[1].joint), local.scale);
    q8 from_rest = obey_limit(q8_mul(q8_inverse(q8_set(rest)), wanted), &own->limit, bone);
    q8 rotation = q8_unit_or(q8_mul(q8_set(rest), from_rest), local.rotation);
    local.rotation = q8_select(is_moving, rotation, local.rotation);
    store_rotation(lanes, own->joint, local.rotation);
    return p8_add(local.translation, vector_out_of(&local, tip));
}

// The target is carried down the chain and the tip up it, so a sweep takes linear time. Returns the miss that is left.
static v8 sweep_chain(const snw_lanes *lanes, int32_t count, bool shares, m8 is_moving) {
    snw_chain_joint *joints = lanes->notes;
    for (int32_t i = 1; i < count; i++) {
        way_in way = way_into(lanes, joints[i - 1].joint);
        p8 target = point_in(&way, p8_load(&joints[i - 1].target));
        // A hidden joint cannot bring the tip nearer. With the target on the joint itself, it stays as it is.
        m8 is_visible = is_visible_scale(scale_of(lanes, joints[i - 1].joint));
        p8_store(&joints[i].target, p8_select(is_visible, target, translation_of(lanes, joints[i].joint)));
    }
    p8 tip = translation_of(lanes, joints[count].joint);
    for (int32_t i = count - 1; i >= 0; i--)
        tip = turn_toward_target(lanes, &joints[i], tip, shares ? 1 / (float)(i + 1) : 1, is_moving);
    return p8_distance(tip, p8_load(&joints[0].target));
}

// Bends the chain through about a radian in all. Each joint goes the way in which its limit leaves more room.
static void buckle_chain(const snw_lanes *lanes, int32_t count, m8 is_stuck) {
    const snw_chain_joint *joints = lanes->notes;
    snw_half_angle angle = snw_halve_angle(1 / (float)count);
    for (int32_t i = 1; i < count; i++) {
        const snw_joint_range *limit = &joints[i].limit;
        p8 axis = p8_set(limit->hinge);
        if (snw_is_zero_vector(limit->hinge))
            axis = p8_perpendicular(p8_normalize(translation_of(lanes, joints[i + 1].joint)), axis);
        float sine = limit->low.sine + limit->high.sine < 0 ? -angle.sine : angle.sine;
        q8 rotation = rotation_of(lanes, joints[i].joint);
        q8 bent = q8_mul(rotation, q8_make(p8_scale(axis, v8_set(sine)), v8_set(angle.cosine)));
        store_rotation(lanes, joints[i].joint, q8_select(is_stuck, q8_unit_or(bent, rotation), rotation));
    }
}

// The sum of its bones, in the space of the root's parent.
static v8 chain_reach(const snw_lanes *lanes, int32_t count) {
    v8 reach = v8_set(0);
    for (int32_t i = count; i > 0; i--) {
        reach = v8_add(reach, p8_length(translation_of(lanes, lanes->notes[i].joint)));
        reach = v8_mul(reach, v8_abs(scale_of(lanes, lanes->notes[i - 1].joint).x));
    }
    return reach;
}

static void sweep_until_near(const snw_lanes *lanes, const snw_chain *chain, int32_t count, m8 is_moving) {
    v8 reach = chain_reach(lanes, count);
    p8 root = translation_of(lanes, chain->root);
    v8 span = p8_distance(position_under(lanes, chain->tip, snw_parent_of(lanes->skeleton, chain->root)), root);
    // A straight chain that points at a nearer target is stuck, as no joint gains by turning.
    m8 is_straight = v8_less(v8_scale(reach, STRAIGHT_SPAN), span);
    m8 is_nearer = v8_less(p8_distance(p8_load(&lanes->notes[0].target), root), v8_scale(span, NEARER_TARGET));
    if (m8_any(m8_and(is_straight, is_nearer)))
        buckle_chain(lanes, count, m8_and(is_straight, is_nearer));

    int32_t sweeps = chain->iterations > 0 ? SNW_MIN(chain->iterations, MOST_SWEEPS) : DEFAULT_SWEEPS;
    for (int32_t i = 0; i < sweeps && m8_any(is_moving); i++) {
        v8 miss = sweep_chain(lanes, count, i < SHARING_SWEEPS, is_moving);
        is_moving = m8_and(is_moving, v8_less(v8_scale(reach, CLOSE_ENOUGH), miss));
    }
}

static void solve_chain(const snw_lanes *lanes, const snw_chain *chain, const snw_reach *reach) {
    int32_t count = snw_chain_length(lanes->skeleton, chain->root, chain->tip) - 1;
    x8 parent, to_parent;
    matrix_under(lanes, snw_parent_of(lanes->skeleton, chain->root), SNW_NONE, &parent);
    v8 weight = v8_zero_unless(x8_invert(&parent, &to_parent), v8_load(reach->weights));
    snw_chain_joint *joints = list_chain(lanes, chain->tip, count + 1);
    for (int32_t i = 0; i < count; i++)
        joints[i].limit = i > 0 && i >= chain->limit_count ? joints[i - 1].limit : snw_joint_range_of(chain, i);
    p8_store(&joints[0].target, p8_bounded(x8_point(&to_parent, p8_load(&reach->target))));
    sweep_until_near(lanes, chain, count, v8_is_positive(weight));
    weigh_chain(lanes, count, weight);
}
