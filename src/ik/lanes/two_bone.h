// Reaching with an arm or a leg, in closed form.
//
//                   middle
//                    /\             ^
//            upper  /  \  lower     | bend
//                  /    \           |
//             root ------ end       +--> line          the hinge is bend x line
//
// The limb's shape is measured, a new one with the same bones is built to the target, and the root and the middle joint
// are turned to match it. All this is in the space of the root's parent, so that no scale or mirror above it matters.

// The sine of the cone around the pole, 5 degrees, inside which the animation's plane takes over.
#define POLE_CONE 0.087f

// An animation whose middle joint is off the line by less than this share of the upper bone, as when a knee is bent by
// 12 degrees, is too straight to trust: it may be locked past straight, or knock sideways, and bending it further would
// magnify that. The usual bend is then mixed in, this many times as fast as the animation's fades, so that it soon
// prevails.
#define NEARLY_STRAIGHT 0.11f
#define USUAL_BEND_GAIN 4

typedef struct limb_shape {
    p8 upper, lower;
    p8 line, bend; // unit, and at right angles
} limb_shape;

// `own_lower` is the lower bone in the space of the middle joint's parent.
static void measure_limb(const snw_lanes *lanes, const snw_two_bone *limb, p8 own_lower, limb_shape *shape) {
    x8 middle_parent;
    const snw_skeleton *skeleton = lanes->skeleton;
    matrix_under(lanes, snw_parent_of(skeleton, limb->middle), snw_parent_of(skeleton, limb->root), &middle_parent);
    local_transform root = transform_of(lanes, limb->root);
    shape->upper = vector_out_of(&root, position_under(lanes, limb->middle, limb->root));
    shape->lower = x8_vector(&middle_parent, own_lower);

    p8 along_upper = p8_normalize(shape->upper);
    p8 span = p8_add(shape->upper, shape->lower);
    shape->line = p8_normalize(span);
    m8 is_folded_shut = m8_not(p8_has_length(span));
    if (m8_any(is_folded_shut))
        shape->line = p8_select(is_folded_shut, p8_perpendicular(along_upper, p8_zero()), shape->line);

    p8 bend = p8_across(along_upper, shape->line);
    m8 is_straight = v8_less(p8_dot(bend, bend), v8_set(NEARLY_STRAIGHT * NEARLY_STRAIGHT));
    if (m8_any(is_straight)) {
        p8 usual = p8_perpendicular(shape->line, vector_out_of(&root, p8_set(limb->bend)));
        v8 doubt = v8_sub(v8_set(NEARLY_STRAIGHT), p8_length(bend));
        bend = p8_select(is_straight, p8_add_scaled(bend, usual, v8_scale(doubt, USUAL_BEND_GAIN)), bend);
    }
    shape->bend = p8_perpendicular(shape->line, bend);
}

// In the soft part of the reach the end falls behind its target, and only ever approaches full length.
static v8 soften_distance(v8 distance, v8 reach, float softness) {
    if (softness <= 0)
        return v8_min(distance, reach);
    v8 soft_part = v8_scale(reach, SNW_MIN(softness, 1));
    v8 excess = v8_sub(distance, v8_sub(reach, soft_part));
    v8 left = v8_decay(v8_div(v8_at_least(excess, 0), v8_at_least(soft_part, SHORTEST_LENGTH)));
    return v8_select(v8_is_positive(excess), v8_sub(reach, v8_mul(soft_part, left)), distance);
}

// Toward the pole, which is a direction or NULL. As the line nears the pole that stops saying which way, and the
// animation's bend fills in.
static LANE_INLINE p8 choose_bend(const limb_shape *animated, p8 line, const p8 *pole) {
    p8 bend = q8_rotate(q8_between_units(animated->line, line), animated->bend);
    if (pole) {
        p8 toward_pole = p8_across(*pole, line);
        v8 doubt = v8_sub(v8_set(POLE_CONE), p8_length(toward_pole));
        bend = p8_add_scaled(toward_pole, bend, v8_at_least(doubt, 0));
    }
    return p8_perpendicular(line, bend);
}

// Gives a shape that has its line and its bend the animation's bones, with the end as near that far away as they allow.
static LANE_INLINE void fold_limb(const limb_shape *animated, v8 distance, float softness, limb_shape *shape) {
    v8 upper = p8_length(animated->upper);
    v8 lower = p8_length(animated->lower);
    v8 reach = v8_add(upper, lower);
    v8 excess = v8_sub(upper, lower);
    distance = v8_max(soften_distance(distance, reach, softness), v8_abs(excess));
    // The law of cosines gives the middle joint's place. Its differences of squares are factored, to keep precision.
    v8 along = v8_scale(v8_add(distance, v8_div(v8_mul(excess, reach), v8_at_least(distance, SHORTEST_LENGTH))), 0.5f);
    v8 out = v8_root(v8_mul(v8_sub(upper, along), v8_add(upper, along)));
    shape->upper = p8_add_scaled(p8_scale(shape->line, along), shape->bend, out);
    shape->lower = p8_sub(p8_scale(shape->line, distance), shape->upper);
}

// The same bones with the end at `target`, which is from the root.
static void reach_for(const limb_shape *animated, p8 target, const p8 *pole, float softness, limb_shape *shape) {
    shape->line = p8_select(p8_has_length(target), p8_normalize(target), animated->line);
    shape->bend = choose_bend(animated, shape->line, pole);
    fold_limb(animated, p8_length(target), softness, shape);
}

static LANE_INLINE p8 hinge_of(const limb_shape *shape) {
    return p8_cross(shape->bend, shape->line);
}

static void turn_root(const snw_lanes *lanes, const snw_two_bone *limb, const limb_shape *from, const limb_shape *to) {
    // An upper bone of no length has no direction, so the whole limb's is used.
    m8 has_upper = v8_less(v8_scale(p8_dot(from->lower, from->lower), 1e-12f), p8_dot(from->upper, from->upper));
    turn_joint(lanes, limb->root,
               q8_align(p8_select(has_upper, from->upper, from->line), hinge_of(from),
                        p8_select(has_upper, to->upper, to->line), hinge_of(to)));
}

// Keeping the hinge in place stops the lower bone from rolling when it folds through half a turn.
static void turn_middle(const snw_lanes *lanes, const snw_two_bone *limb, p8 own_lower, const limb_shape *to) {
    const snw_skeleton *skeleton = lanes->skeleton;
    x8 parent, to_parent;
    matrix_under(lanes, snw_parent_of(skeleton, limb->middle), snw_parent_of(skeleton, limb->root), &parent);
    x8_invert(&parent, &to_parent); // which makes nothing of a bone that is hidden, and so gives no turn
    p8 wanted = p8_bounded(x8_vector(&to_parent, to->lower));
    p8 hinge = x8_vector(&to_parent, hinge_of(to));
    turn_joint(lanes, limb->middle, q8_align(own_lower, hinge, wanted, hinge));
}

// Turns the root and the middle joint at full weight. `to_parent` leads from model space, where the points are, to that
// of the root's parent.
static void solve_limb(const snw_lanes *lanes, const snw_two_bone *limb, const x8 *to_parent, p8 target, p8 pole) {
    p8 root = translation_of(lanes, limb->root);
    target = p8_sub(p8_bounded(x8_point(to_parent, target)), root);
    if (limb->has_pole)
        pole = p8_normalize(p8_sub(p8_bounded(x8_point(to_parent, pole)), root));
    local_transform middle = transform_of(lanes, limb->middle);
    p8 own_lower = vector_out_of(&middle, position_under(lanes, limb->end, limb->middle));

    limb_shape animated, solved;
    measure_limb(lanes, limb, own_lower, &animated);
    reach_for(&animated, target, limb->has_pole ? &pole : NULL, limb->softness, &solved);
    turn_root(lanes, limb, &animated, &solved);
    turn_middle(lanes, limb, own_lower, &solved);
}

// A rotation as two of its axes, in the space of the parent of a limb's root.
typedef struct end_axes {
    p8 x, y;
} end_axes;

static void matrix_above_end(const snw_lanes *lanes, const snw_two_bone *limb, x8 *out) {
    matrix_under(lanes, snw_parent_of(lanes->skeleton, limb->end), snw_parent_of(lanes->skeleton, limb->root), out);
}

static void measure_end(const snw_lanes *lanes, const snw_two_bone *limb, end_axes *out) {
    x8 parent;
    matrix_above_end(lanes, limb, &parent);
    v8 m[3][4];
    rotation_matrix(rotation_of(lanes, limb->end), m);
    out->x = x8_vector(&parent, (p8){m[0][0], m[1][0], m[2][0]});
    out->y = x8_vector(&parent, (p8){m[0][1], m[1][1], m[2][1]});
}

// It leaves alone the lanes that are not `wanted`.
static void turn_end(const snw_lanes *lanes, const snw_two_bone *limb, const end_axes *axes, m8 wanted) {
    x8 parent, to_parent;
    matrix_above_end(lanes, limb, &parent);
    wanted = m8_and(wanted, x8_invert(&parent, &to_parent));
    p8 x = p8_bounded(x8_vector(&to_parent, axes->x));
    p8 y = p8_bounded(x8_vector(&to_parent, axes->y));
    q8 animated = rotation_of(lanes, limb->end);
    q8 rotation = q8_unit_or(q8_from_basis(x, y), animated);
    store_rotation(lanes, limb->end, q8_select(m8_and(wanted, p8_has_length(x)), rotation, animated));
}

// Lays the X and Y of the end's model matrix along the reach's axes, and then weighs its rotation like the others. The
// limb must still be at full weight.
static void match_end(const snw_lanes *lanes, const snw_two_bone *limb, const x8 *to_parent, const snw_reach *reach,
                      v8 weight) {
    // An end that is mirrored along an axis must be turned to the opposite one.
    const v8 one = v8_set(1);
    p8 scale = scale_of(lanes, limb->end);
    end_axes axes = {.x = p8_scale(x8_vector(to_parent, p8_load(&reach->axes[0])), v8_flip(one, scale.x)),
                     .y = p8_scale(x8_vector(to_parent, p8_load(&reach->axes[1])), v8_flip(one, scale.y))};
    q8 animated = rotation_of(lanes, limb->end);
    m8 is_turned = m8_and(v8_is_positive(weight), p8_has_length(axes.x));
    turn_end(lanes, limb, &axes, is_turned);
    weigh_rotation(lanes, limb->end, animated, v8_zero_unless(is_turned, weight));
}

static void solve_two_bone(const snw_lanes *lanes, const snw_two_bone *limb, const snw_reach *reach) {
    q8 animated_root = rotation_of(lanes, limb->root);
    q8 animated_middle = rotation_of(lanes, limb->middle);
    end_axes animated_end;
    if (limb->keep_end_rotation)
        measure_end(lanes, limb, &animated_end);
    x8 parent, to_parent;
    matrix_under(lanes, snw_parent_of(lanes->skeleton, limb->root), SNW_NONE, &parent);
    m8 is_visible = x8_invert(&parent, &to_parent);
    solve_limb(lanes, limb, &to_parent, p8_load(&reach->target), p8_load(&reach->pole));
    v8 weight = v8_zero_unless(is_visible, v8_load(reach->weights));
    if (reach->has_rotation)
        match_end(lanes, limb, &to_parent, reach, weight);
    weigh_rotation(lanes, limb->root, animated_root, weight);
    weigh_rotation(lanes, limb->middle, animated_middle, weight);
    if (limb->keep_end_rotation)
        turn_end(lanes, limb, &animated_end, v8_is_positive(weight));
}
