// Rotations of eight characters. None of this needs an angle: a limit comes as the sine and cosine of half of one.

static LANE_INLINE q8 q8_set(snw_quat q) {
    return (q8){v8_set(q.x), v8_set(q.y), v8_set(q.z), v8_set(q.w)};
}

static LANE_INLINE q8 q8_identity(void) {
    return q8_set((snw_quat){0, 0, 0, 1});
}

static LANE_INLINE q8 q8_make(p8 xyz, v8 w) {
    return (q8){xyz.x, xyz.y, xyz.z, w};
}

static LANE_INLINE p8 q8_xyz(q8 q) {
    return (p8){q.x, q.y, q.z};
}

static LANE_INLINE q8 q8_select(m8 mask, q8 a, q8 b) {
    return q8_make(p8_select(mask, q8_xyz(a), q8_xyz(b)), v8_select(mask, a.w, b.w));
}

static LANE_INLINE p8 q8_rotate(q8 q, p8 v) {
    p8 twice = p8_cross(q8_xyz(q), v);
    twice = p8_add(twice, twice);
    return p8_add(p8_add_scaled(v, twice, q.w), p8_cross(q8_xyz(q), twice));
}

// Normalises, or gives `fallback` where `q` is too short for that, or is not finite.
static LANE_INLINE q8 q8_unit_or(q8 q, q8 fallback) {
    v8 squared = q8_dot(q, q);
    m8 is_usable = m8_and(v8_less(v8_set(1e-30f), squared), v8_less(squared, v8_set(1e30f)));
    v8 length = v8_sqrt(v8_select(is_usable, squared, v8_set(1)));
    return q8_select(is_usable, q8_scale(q, v8_div(v8_set(1), length)), fallback);
}

// The shortest turn between two unit vectors. The identity if either is zero.
static LANE_INLINE q8 q8_between_units(p8 from, p8 to) {
    // The half-way vector keeps its accuracy near a half turn, where 1 + dot(from, to) has none.
    p8 half_way = p8_add(from, to);
    v8 squared = p8_dot(half_way, half_way);
    p8 axis = p8_cross(from, half_way);
    m8 are_opposite = v8_less(squared, v8_set(1e-12f));
    if (m8_any(are_opposite))
        axis = p8_select(are_opposite, p8_cross(from, p8_axis_away_from(from)), axis);
    return q8_unit_or(q8_make(axis, v8_scale(squared, 0.5f)), q8_identity());
}

static LANE_INLINE q8 q8_between(p8 from, p8 to) {
    return q8_between_units(p8_normalize(from), p8_normalize(to));
}

// The turn about a unit `axis` that takes `from` nearest to `to`. The identity if either lies along the axis. Neither
// may be much longer than 1.
static LANE_INLINE q8 q8_twist_between(p8 axis, p8 from, p8 to) {
    from = p8_across(from, axis);
    to = p8_across(to, axis);
    v8 sine = p8_dot(p8_cross(from, to), axis);
    v8 cosine = p8_dot(from, to);
    // The tangent of half the angle is both sine / (1 + cosine) and (1 - cosine) / sine. Each is accurate on one side.
    v8 sum = v8_add(v8_sqrt(v8_mul_add(sine, sine, v8_mul(cosine, cosine))), v8_abs(cosine));
    m8 is_obtuse = v8_less(cosine, v8_set(0));
    v8 along = v8_select(is_obtuse, v8_flip(sum, sine), sine);
    return q8_unit_or(q8_make(p8_scale(axis, along), v8_select(is_obtuse, v8_abs(sine), sum)), q8_identity());
}

// The rotation that takes X to `first`, and Y toward `second`. It is not normalised, but has a length from 2 to 4.
static LANE_INLINE q8 q8_from_basis(p8 first, p8 second) {
    p8 x = p8_normalize(first);
    p8 y = p8_perpendicular(x, second);
    p8 z = p8_cross(x, y);
    // Each case builds the quaternion around a component that is sure to be large, so that none loses its accuracy.
    v8 plus = v8_add(v8_set(1), z.z);
    v8 minus = v8_sub(v8_set(1), z.z);
    v8 sum = v8_add(x.x, y.y);
    v8 difference = v8_sub(x.x, y.y);
    p8 skew = {v8_sub(y.z, z.y), v8_sub(z.x, x.z), v8_sub(x.y, y.x)};
    p8 even = {v8_add(y.z, z.y), v8_add(z.x, x.z), v8_add(x.y, y.x)};
    q8 around_w = q8_make(skew, v8_add(plus, sum));
    q8 around_x = {v8_add(minus, difference), even.z, even.y, skew.x};
    q8 around_y = {even.z, v8_sub(minus, difference), even.x, skew.y};
    q8 around_z = {even.y, even.x, v8_sub(plus, sum), skew.z};
    return q8_select(v8_is_positive(z.z), q8_select(v8_is_positive(sum), around_w, around_z),
                     q8_select(v8_is_positive(difference), around_x, around_y));
}

// Takes the direction `from` to `to` exactly, and `from_side` as near to `to_side` as that allows. It is not
// normalised.
static LANE_INLINE q8 q8_align(p8 from, p8 from_side, p8 to, p8 to_side) {
    q8 turn = q8_mul(q8_from_basis(to, to_side), q8_inverse(q8_from_basis(from, from_side)));
    return q8_select(m8_and(p8_has_length(from), p8_has_length(to)), turn, q8_identity());
}

// The lanes in which a turn goes past a limit.
static LANE_INLINE m8 q8_exceeds(q8 turn, snw_half_angle limit) {
    v8 sine_squared = v8_scale(p8_dot(q8_xyz(turn), q8_xyz(turn)), limit.cosine * limit.cosine);
    return v8_less(v8_scale(v8_mul(turn.w, turn.w), limit.sine * limit.sine), sine_squared);
}

static LANE_INLINE q8 q8_limit(q8 turn, snw_half_angle limit) {
    m8 exceeds = q8_exceeds(turn, limit);
    if (!m8_any(exceeds))
        return turn;
    p8 xyz = p8_scale(p8_normalize(q8_xyz(turn)), v8_flip(v8_set(limit.sine), turn.w));
    return q8_select(exceeds, q8_make(xyz, v8_set(limit.cosine)), turn);
}

// sin(u * angle) / sin(angle), as a series in x = cos(angle) - 1, for an angle up to a right one.
static LANE_INLINE v8 slerp_weight(v8 u, v8 x) {
    enum { TERMS = 10 };
    v8 squared = v8_mul(u, u);
    v8 term = u;
    v8 sum = u;
    SNW_UNROLL
    for (int i = 1; i <= TERMS; i++) {
        v8 ratio = v8_scale(v8_sub(squared, v8_set((float)(i * i))), 1 / (float)(i * (2 * i + 1)));
        term = v8_mul(term, v8_mul(ratio, x));
        sum = v8_add(sum, term);
    }
    return sum;
}

// It is normalised only to a part in a thousand.
static LANE_INLINE q8 q8_slerp(q8 a, q8 b, v8 u) {
    v8 cosine = q8_dot(a, b);
    v8 x = v8_sub(v8_abs(cosine), v8_set(1));
    return q8_scale_add(b, v8_flip(slerp_weight(u, x), cosine), q8_scale(a, slerp_weight(v8_sub(v8_set(1), u), x)));
}

// That share of a turn, from 0 to 1.
static LANE_INLINE q8 q8_share(q8 turn, float share) {
    return share < 1 ? q8_slerp(q8_identity(), turn, v8_set(share)) : turn;
}
