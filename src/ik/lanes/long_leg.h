// Reaching with a leg of three or more bones, in the shape that the animation gave it.
//
//        hip            hip             hip
//         \               \               --.
//          \               \               /          Every joint bends more, or every joint bends less, each in its
//          |               /              /           own plane. One number, the fold, says how much: it adds that
//          |              /               --.         share to the tangent of half of each bend. So a zigzag stays a
//           \             \                 foot      zigzag, an arch stays an arch, and no joint passes straight.
//            \             foot
//            foot
//
//      fold = -0.5      fold = 0        fold = 1
//
// A search finds the fold that gives the leg the span which it needs, and the hip then swings it to the target. As for
// two bones, all this is in the space of the hip's parent.

// The sine of half of 12 degrees. A joint that is bent less has no plane to trust, and folding does not magnify it.
#define TRUSTED_HALF_BEND 0.105f
// If the knee is so straight, it folds its usual way, as fast as a joint whose half bend has this sine.
#define USUAL_HALF_BEND 0.25f
// A leg that spans less than this share of its length, and grows longer as it folds, has curled as far as is any use. A
// straighter one is only righting a knee that was locked past straight.
#define CURLED_SPAN 0.9f

// The joint at the top of one bone. The hip has only `bone`.
typedef struct leg_link {
    p8 bone;
    q8 bend;   // from the direction of the bone above to this one's
    p8 growth; // what a fold of 1 adds to the xyz of that
} leg_link;

typedef struct long_leg {
    leg_link links[SNW_MAX_LEG_JOINTS - 1];
    int32_t bone_count;
    v8 length;
} long_leg;

// `usual_bend` is in the space of the joint above the knee.
static void measure_long_leg(const snw_lanes *lanes, const snw_leg_chain *chain, snw_vec3 usual_bend, long_leg *leg) {
    const int32_t *joints = chain->joints;
    leg->bone_count = chain->joint_count - 1;
    leg->length = v8_set(0);
    x8 joint;
    local_matrix_of(lanes, joints[0], &joint);
    p8 above = p8_zero();
    p8 usual_axis = p8_zero();
    for (int32_t i = 0; i < leg->bone_count; i++) {
        leg_link *link = &leg->links[i];
        link->bone = x8_vector(&joint, position_under(lanes, joints[i + 1], joints[i]));
        leg->length = v8_add(leg->length, p8_length(link->bone));
        p8 direction = p8_normalize(link->bone);
        link->bend = q8_between_units(above, direction);

        p8 axis = q8_xyz(link->bend);
        v8 trust = v8_min(v8_scale(p8_dot(axis, axis), 1 / (TRUSTED_HALF_BEND * TRUSTED_HALF_BEND)), v8_set(1));
        link->growth = p8_lerp(p8_scale(usual_axis, v8_set(USUAL_HALF_BEND)), axis, trust);

        usual_axis = p8_zero();
        if (i + 1 == chain->knee)
            usual_axis = p8_normalize(p8_cross(p8_normalize(x8_vector(&joint, p8_set(usual_bend))), direction));
        above = direction;
        descend(lanes, &joint, joints[i], joints[i + 1], &joint);
    }
}

// What a fold turns a joint by, as if those above it had not moved.
static q8 turn_of_fold(const leg_link *link, v8 fold) {
    p8 axis = q8_xyz(link->bend);
    p8 change = p8_select(v8_is_positive(fold), link->growth, axis);
    q8 folded = q8_make(p8_add_scaled(axis, change, fold), link->bend.w);
    return q8_unit_or(q8_mul(folded, q8_inverse(link->bend)), q8_identity());
}

// The root of how far a span falls short of the leg's length. Unlike the span itself, it grows almost in proportion to
// the fold, so that few secants are needed.
static LANE_INLINE v8 slack_of_span(const long_leg *leg, v8 span) {
    return v8_root(v8_sub(leg->length, span));
}

static v8 slack_of_fold(const long_leg *leg, v8 fold) {
    p8 span = p8_zero();
    for (int32_t i = leg->bone_count - 1; i > 0; i--)
        span = q8_rotate(turn_of_fold(&leg->links[i], fold), p8_add(leg->links[i].bone, span));
    return slack_of_span(leg, p8_length(p8_add(leg->links[0].bone, span)));
}

typedef struct fold_sample {
    v8 fold, slack;
} fold_sample;

static LANE_INLINE fold_sample select_fold_sample(m8 mask, fold_sample a, fold_sample b) {
    return (fold_sample){.fold = v8_select(mask, a.fold, b.fold), .slack = v8_select(mask, a.slack, b.slack)};
}

static LANE_INLINE v8 fold_between(fold_sample low, fold_sample high, v8 slack) {
    v8 range = v8_at_least(v8_sub(high.slack, low.slack), SHORTEST_LENGTH);
    v8 part = v8_clamp(v8_sub(slack, low.slack), v8_set(0), range);
    return v8_lerp(low.fold, high.fold, v8_div(part, range));
}

// The least fold that gives the leg a span, or else the one that comes nearest. A curled leg grows longer again past
// some fold, so the search works outward from the animation.
static v8 find_fold(const long_leg *leg, v8 span) {
    static const float folds[] = {0, 0.25f, 0.6f, 1.1f, 1.8f, 3, 5, 9};
    enum { SECANTS = 5 };
    const v8 wanted = slack_of_span(leg, span);
    const v8 curled = slack_of_span(leg, v8_scale(leg->length, CURLED_SPAN));
    fold_sample low = {.fold = v8_set(-1), .slack = v8_set(0)};
    fold_sample high = low;
    fold_sample tightest = low;
    m8 is_open = m8_set(true);
    m8 is_found = m8_set(false);
    for (int32_t i = 0; i < SNW_COUNT_OF(folds) && m8_any(is_open); i++) {
        fold_sample next = {.fold = v8_set(folds[i]), .slack = slack_of_fold(leg, v8_set(folds[i]))};
        low = select_fold_sample(is_open, high, low);
        high = select_fold_sample(is_open, next, high);
        tightest = select_fold_sample(m8_and(is_open, v8_less(tightest.slack, next.slack)), next, tightest);
        is_found = m8_or(is_found, m8_and(is_open, v8_at_most(wanted, next.slack)));
        m8 is_past_tightest = m8_and(v8_less(next.slack, low.slack), v8_less(curled, low.slack));
        is_open = m8_and_not(is_open, m8_or(is_found, is_past_tightest));
    }
    for (int i = 0; i < SECANTS; i++) {
        fold_sample next = {.fold = fold_between(low, high, wanted)};
        next.slack = slack_of_fold(leg, next.fold);
        m8 is_too_long = v8_less(next.slack, wanted);
        low = select_fold_sample(is_too_long, next, low);
        high = select_fold_sample(is_too_long, high, next);
    }
    return v8_select(is_found, fold_between(low, high, wanted), tightest.fold);
}

// The turn goes into the space of the joint's parent by what it does to two vectors, since that space may be mirrored.
static void fold_joint(const snw_lanes *lanes, int32_t joint, int32_t hip_parent, const leg_link *link, v8 fold) {
    x8 parent, to_parent;
    matrix_under(lanes, snw_parent_of(lanes->skeleton, joint), hip_parent, &parent);
    x8_invert(&parent, &to_parent); // which makes nothing of a bone that is hidden, and so gives no turn
    q8 turn = turn_of_fold(link, fold);
    p8 bone = p8_normalize(link->bone);
    p8 side = p8_perpendicular(bone, q8_xyz(turn));
    turn_joint(lanes, joint,
               q8_align(x8_vector(&to_parent, bone), x8_vector(&to_parent, side),
                        x8_vector(&to_parent, q8_rotate(turn, bone)), x8_vector(&to_parent, q8_rotate(turn, side))));
}

// Turns every joint but the last, at full weight. `to_parent` leads from model space, where the target is, to that of
// the hip's parent.
static void solve_long_leg(const snw_lanes *lanes, const snw_leg_chain *chain, snw_vec3 usual_bend, const x8 *to_parent,
                           p8 target) {
    int32_t hip = chain->joints[0];
    local_transform animated_hip = transform_of(lanes, hip);
    target = p8_sub(p8_bounded(x8_point(to_parent, target)), animated_hip.translation);
    long_leg leg;
    measure_long_leg(lanes, chain, usual_bend, &leg);
    v8 fold = find_fold(&leg, p8_length(target));
    // From the foot up, so that each joint's parent is still as it was measured.
    for (int32_t i = leg.bone_count - 1; i > 0; i--)
        fold_joint(lanes, chain->joints[i], snw_parent_of(lanes->skeleton, hip), &leg.links[i], fold);
    p8 span = vector_out_of(&animated_hip, position_under(lanes, chain->joints[leg.bone_count], hip));
    turn_joint(lanes, hip, q8_between(span, target));
}
