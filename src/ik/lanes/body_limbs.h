// An arm or a leg that keeps to a person's range, and never flips.
//
// No choice of the way that an elbow points is continuous over all the directions of an arm. One direction must be bad,
// and here it is the one that no shoulder can take: back, and across the body. The limb's `middle` is the opposite one.
// There the elbow has a natural place, which the shortest swing carries to every other direction.
//
//                middle
//                  ^         A target below the cone is moved along the middle, up onto it. So as a target passes
//                 / \        behind the body, the hand comes in, passes before the shoulder, and goes out again on
//                / o \       the other side. The nearest point in range would jump from one side to the other.
//               / root\      The tip of the cone is as near as the limb folds.

// Directions are (outward, up, front), and lengths are shares of the limb's.
typedef struct limb_range {
    snw_vec3 middle;
    snw_vec3 bend;     // where the elbow or the knee points when the limb lies along the middle
    float folded;      // the elbow or the knee is then bent by 150 degrees
    float comfortable; // the trunk helps from here on
    float stiffness;   // the cotangent of the most that a pole turns the bend by
} limb_range;

static const limb_range arm_range = {
    .middle = {0.57f, -0.05f, 0.82f}, .bend = {0.45f, -0.82f, -0.36f}, .folded = 0.26f, .comfortable = 0.96f};
static const limb_range leg_range = {.middle = {0.25f, -0.79f, 0.56f},
                                     .bend = {0, 0.58f, 0.82f},
                                     .folded = 0.26f,
                                     .comfortable = 0.985f,
                                     .stiffness = 0.58f};

// How steeply the cone falls from its tip. A foot that stays where it is may take more than one that is sent somewhere.
#define ARM_SLOPE 0.8f
#define PLANTED_LEG_SLOPE 0.7f

// A target that is deep in the cone is moved this much further, since a limb that passed the very tip would spin.
#define CONE_REBOUND 0.22f

// Once an end is this far from the animation's, the natural bend and the limits have wholly taken over from that.
#define FAR_FROM_ANIMATION 0.7f

// A limb as the animation has it, in model space.
typedef struct limb_measure {
    p8 root, middle, end;
    v8 length;
    v8 extension; // the share of its length at which it starts to need help
    v8 side;      // 1 if it is on the body's left, and -1 on its right, which a mirror exchanges
} limb_measure;

// What a limb is to do, in model space.
typedef struct limb_order {
    p8 target;
    p8 middle, bend; // of its range
    v8 slope;
    v8 extension;
    v8 naturalness; // how far the natural bend may replace the animation's
    const p8 *pole; // or NULL
    v8 pole_weight;
} limb_order;

// The chest's or the pelvis's.
typedef struct body_axes {
    p8 outward, up, front;
} body_axes;

static body_axes axes_of_part(const x8 *matrix, const snw_body_joint *part, v8 side) {
    p8 up = direction_of(matrix, part->up);
    p8 front = direction_of(matrix, part->front);
    return (body_axes){.outward = p8_scale(p8_cross(up, front), side), .up = up, .front = front};
}

static LANE_INLINE p8 along_axes(const body_axes *axes, snw_vec3 v) {
    return p8_add_scaled(p8_add_scaled(p8_scale(axes->outward, v8_set(v.x)), axes->up, v8_set(v.y)), axes->front,
                         v8_set(v.z));
}

static void finish_limb_measure(const limb_range *range, limb_measure *limb) {
    limb->length = v8_add(p8_distance(limb->root, limb->middle), p8_distance(limb->middle, limb->end));
    limb->extension = v8_at_least(v8_fraction(p8_distance(limb->root, limb->end), limb->length), range->comfortable);
}

// From 0 at the animation's place to 1.
static LANE_INLINE v8 distance_from_animation(p8 animated, p8 wanted, v8 length) {
    return v8_fraction(p8_distance(animated, wanted), v8_scale(length, FAR_FROM_ANIMATION));
}

static LANE_INLINE v8 depth_in_cone(p8 span, p8 middle, v8 tip, v8 slope) {
    v8 surface = v8_sub(tip, v8_mul(slope, p8_length(p8_across(span, middle))));
    return v8_at_least(v8_sub(surface, p8_dot(span, middle)), 0);
}

// How far along the middle a span must go. An animation that is out of range excuses the places near it.
static v8 way_into_range(p8 span, p8 animated, v8 strayed, p8 middle, v8 tip, v8 slope) {
    v8 excused = v8_mul(depth_in_cone(animated, middle, tip, slope), v8_sub(v8_set(1), strayed));
    return v8_at_least(v8_sub(depth_in_cone(span, middle, tip, slope), excused), 0);
}

// From `start` to `length` the end falls behind its target, so that the limb does not snap straight.
static LANE_INLINE v8 ease_distance(v8 distance, v8 start, v8 length) {
    v8 zone = v8_sub(length, start);
    v8 u = v8_fraction(v8_sub(distance, start), v8_add(zone, zone));
    return v8_mul_add(v8_mul(u, v8_sub(v8_set(2), u)), zone, v8_min(distance, start));
}

// Turns a bend toward a pole by up to what the range allows. A pole on the far side loses its hold by degrees.
static p8 heed_pole(const limb_range *range, p8 line, p8 bend, p8 pole, v8 weight, v8 length) {
    const float least_hold = 0.35f;
    const float near_the_line = 0.15f; // of the limb's length
    p8 toward = p8_across(pole, line);
    toward = p8_scale(p8_normalize(toward), v8_fraction(p8_length(toward), v8_scale(length, near_the_line)));
    p8 aside = p8_across(toward, bend);
    v8 least = v8_scale(v8_sub(v8_set(1), p8_length(aside)), least_hold);
    least = v8_max(least, v8_scale(p8_length(aside), range->stiffness));
    p8 wanted = p8_add_scaled(aside, bend, v8_max(p8_dot(toward, bend), least));
    return p8_lerp(bend, p8_normalize(wanted), weight);
}

// `own_lower` is as for measure_limb. Returns the span from the root to the end, in the space of the root's parent.
static p8 reach_within_range(const snw_lanes *lanes, const snw_two_bone *bones, const x8 *to_parent, p8 own_lower,
                             const limb_range *range, const limb_order *order) {
    limb_shape animated, solved;
    measure_limb(lanes, bones, own_lower, &animated);
    p8 root = translation_of(lanes, bones->root);
    p8 old_span = p8_add(animated.upper, animated.lower);
    v8 length = v8_add(p8_length(animated.upper), p8_length(animated.lower));
    p8 span = p8_sub(p8_bounded(x8_point(to_parent, order->target)), root);
    v8 comfortable = v8_mul(order->extension, length);
    span = p8_at_most(span, v8_sub(v8_add(length, length), comfortable)); // where the easing ends

    p8 middle = p8_normalize(x8_vector(to_parent, order->middle));
    v8 strayed = distance_from_animation(old_span, span, length);
    v8 folded = v8_scale(length, range->folded);
    v8 depth = way_into_range(span, old_span, strayed, middle, folded, order->slope);
    span = p8_add_scaled(span, middle, v8_mul_add(v8_scale(v8_fraction(depth, length), CONE_REBOUND), depth, depth));
    p8 line = p8_normalize(span);
    v8 nearest = v8_min(folded, v8_mul_add(strayed, folded, p8_length(old_span)));
    v8 distance = v8_max(ease_distance(p8_length(span), comfortable, length), nearest);

    p8 bend = q8_rotate(q8_between_units(animated.line, middle), animated.bend);
    q8 to_natural = q8_twist_between(middle, bend, p8_normalize(x8_vector(to_parent, order->bend)));
    q8 swivel = q8_slerp(q8_identity(), to_natural, v8_mul(strayed, order->naturalness));
    bend = q8_rotate(q8_between_units(middle, line), q8_rotate(swivel, bend));
    if (order->pole) {
        p8 pole = p8_sub(p8_bounded(x8_point(to_parent, *order->pole)), root);
        bend = heed_pole(range, line, p8_normalize(bend), pole, order->pole_weight, length);
    }
    solved.line = p8_select(p8_has_length(line), line, animated.line);
    solved.bend = p8_perpendicular(solved.line, bend);
    fold_limb(&animated, distance, 0, &solved);
    turn_root(lanes, bones, &animated, &solved);
    turn_middle(lanes, bones, own_lower, &solved);
    return p8_scale(line, distance);
}
