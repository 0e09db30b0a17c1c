// Numbers, vectors and matrices of eight characters. As in core/geometry.h, a vector of no length gives a finite
// answer.

// No vector so short has a direction, and it is what a shorter length is divided by.
#define SHORTEST_LENGTH 1e-18f

// Numbers

static LANE_INLINE v8 v8_scale(v8 v, float factor) {
    return v8_mul(v, v8_set(factor));
}

static LANE_INLINE v8 v8_at_least(v8 v, float least) {
    return v8_max(v, v8_set(least));
}

static LANE_INLINE m8 v8_is_positive(v8 v) {
    return v8_less(v8_set(0), v);
}

static LANE_INLINE m8 v8_at_most(v8 a, v8 b) {
    return m8_not(v8_less(b, a));
}

static LANE_INLINE v8 v8_zero_unless(m8 mask, v8 v) {
    return v8_select(mask, v, v8_set(0));
}

// Of a number that rounding may have made negative.
static LANE_INLINE v8 v8_root(v8 v) {
    return v8_sqrt(v8_at_least(v, 0));
}

// A fraction from 0 to 1, which never divides by zero.
static LANE_INLINE v8 v8_fraction(v8 part, v8 whole) {
    whole = v8_at_least(whole, SHORTEST_LENGTH * SHORTEST_LENGTH);
    return v8_div(v8_min(v8_at_least(part, 0), whole), whole);
}

// What decays for ever would become denormal, which some CPUs multiply slowly.
static LANE_INLINE v8 v8_drop_dust(v8 v) {
    return v8_zero_unless(v8_less(v8_set(1e-12f), v8_abs(v)), v);
}

// exp(-x) for an x that is not negative: a short series for a 32nd of it, squared five times.
static v8 v8_decay(v8 x) {
    const float nothing_left = 40;
    v8 part = v8_scale(v8_min(x, v8_set(nothing_left)), 1 / 32.0f);
    v8 series = v8_set(1);
    SNW_UNROLL
    for (int n = 6; n > 0; n--)
        series = v8_mul_add(v8_scale(part, 1 / (float)n), series, v8_set(1));
    v8 value = v8_div(v8_set(1), series);
    SNW_UNROLL
    for (int i = 0; i < 5; i++)
        value = v8_mul(value, value);
    return value;
}

static LANE_INLINE m8 m8_set(bool truth) {
    return v8_is_positive(v8_set(truth ? 1.0f : 0.0f));
}

static LANE_INLINE m8 m8_and_not(m8 a, m8 b) {
    return m8_and(a, m8_not(b));
}

static LANE_INLINE m8 m8_select(m8 mask, m8 if_true, m8 if_false) {
    return m8_or(m8_and(mask, if_true), m8_and_not(if_false, mask));
}

// Between each character's own structs, and vectors

// Reads `count` floats, four or more, from `offset` bytes into each of eight structs.
static LANE_INLINE void load_lanes(const void *const structs[SNW_LANES], size_t offset, size_t count, v8 *out) {
    SNW_UNROLL
    for (size_t next = 0; next < count; next += 4) {
        size_t first = next + 4 <= count ? next : count - 4;
        SNW_UNROLL
        for (size_t i = 0; i < 4; i++)
            out[first + i] = v8_load_halves(as_floats((const uint8_t *)structs[i] + offset) + first,
                                            as_floats((const uint8_t *)structs[i + 4] + offset) + first);
        v8_transpose(out + first);
    }
}

static LANE_INLINE void store_lanes(void *const structs[SNW_LANES], size_t offset, size_t count, const v8 *in) {
    SNW_UNROLL
    for (size_t next = 0; next < count; next += 4) {
        size_t first = next + 4 <= count ? next : count - 4;
        v8 rows[4] = {in[first], in[first + 1], in[first + 2], in[first + 3]};
        v8_transpose(rows);
        SNW_UNROLL
        for (size_t i = 0; i < 4; i++)
            v8_store_halves((float *)(void *)((uint8_t *)structs[i] + offset) + first,
                            (float *)(void *)((uint8_t *)structs[i + 4] + offset) + first, rows[i]);
    }
}

// A flag is a uint32_t.
static m8 load_flags(const void *const structs[SNW_LANES], size_t offset) {
    float flags[SNW_LANES];
    for (int i = 0; i < SNW_LANES; i++)
        flags[i] = (float)(*(const uint32_t *)(const void *)((const uint8_t *)structs[i] + offset) != 0);
    return v8_is_positive(v8_load(flags));
}

static void store_flags(void *const structs[SNW_LANES], size_t offset, m8 mask) {
    float flags[SNW_LANES];
    v8_store(flags, v8_zero_unless(mask, v8_set(1)));
    for (int i = 0; i < SNW_LANES; i++)
        *(uint32_t *)(void *)((uint8_t *)structs[i] + offset) = (uint32_t)(int32_t)flags[i];
}

// Points and directions

typedef struct p8 {
    v8 x, y, z;
} p8;

static LANE_INLINE p8 p8_set(snw_vec3 v) {
    return (p8){v8_set(v.x), v8_set(v.y), v8_set(v.z)};
}

static LANE_INLINE p8 p8_zero(void) {
    return p8_set((snw_vec3){0, 0, 0});
}

static LANE_INLINE p8 p8_load(const snw_lane_points *points) {
    return (p8){v8_load(points->x), v8_load(points->y), v8_load(points->z)};
}

static LANE_INLINE void p8_store(snw_lane_points *points, p8 v) {
    v8_store(points->x, v.x);
    v8_store(points->y, v.y);
    v8_store(points->z, v.z);
}

static LANE_INLINE p8 p8_select(m8 mask, p8 a, p8 b) {
    return (p8){v8_select(mask, a.x, b.x), v8_select(mask, a.y, b.y), v8_select(mask, a.z, b.z)};
}

static LANE_INLINE p8 p8_add(p8 a, p8 b) {
    return (p8){v8_add(a.x, b.x), v8_add(a.y, b.y), v8_add(a.z, b.z)};
}

static LANE_INLINE p8 p8_sub(p8 a, p8 b) {
    return (p8){v8_sub(a.x, b.x), v8_sub(a.y, b.y), v8_sub(a.z, b.z)};
}

static LANE_INLINE p8 p8_scale(p8 v, v8 factor) {
    return (p8){v8_mul(v.x, factor), v8_mul(v.y, factor), v8_mul(v.z, factor)};
}

// Each component times its own factor.
static LANE_INLINE p8 p8_mul(p8 v, p8 factors) {
    return (p8){v8_mul(v.x, factors.x), v8_mul(v.y, factors.y), v8_mul(v.z, factors.z)};
}

// a + b * factor
static LANE_INLINE p8 p8_add_scaled(p8 a, p8 b, v8 factor) {
    return p8_add(a, p8_scale(b, factor));
}

static LANE_INLINE p8 p8_lerp(p8 a, p8 b, v8 u) {
    return p8_add_scaled(a, p8_sub(b, a), u);
}

static LANE_INLINE v8 p8_dot(p8 a, p8 b) {
    return v8_add(v8_add(v8_mul(a.x, b.x), v8_mul(a.y, b.y)), v8_mul(a.z, b.z));
}

static LANE_INLINE p8 p8_cross(p8 a, p8 b) {
    return (p8){v8_cross(a.y, b.z, a.z, b.y), v8_cross(a.z, b.x, a.x, b.z), v8_cross(a.x, b.y, a.y, b.x)};
}

static LANE_INLINE v8 p8_length(p8 v) {
    return v8_sqrt(p8_dot(v, v));
}

static LANE_INLINE v8 p8_distance(p8 a, p8 b) {
    return p8_length(p8_sub(a, b));
}

static LANE_INLINE m8 p8_has_length(p8 v) {
    return v8_less(v8_set(SHORTEST_LENGTH * SHORTEST_LENGTH), p8_dot(v, v));
}

// A unit vector, or zero.
static LANE_INLINE p8 p8_normalize(p8 v) {
    v8 length = v8_sqrt(v8_at_least(p8_dot(v, v), SHORTEST_LENGTH * SHORTEST_LENGTH));
    return p8_scale(v, v8_div(v8_zero_unless(p8_has_length(v), v8_set(1)), length));
}

// The part of `v` at right angles to a unit `axis`.
static LANE_INLINE p8 p8_across(p8 v, p8 axis) {
    return p8_sub(v, p8_scale(axis, p8_dot(v, axis)));
}

// The same direction, and no longer than `most`.
static LANE_INLINE p8 p8_at_most(p8 v, v8 most) {
    return p8_scale(v, v8_fraction(most, p8_length(v)));
}

// By size, and without its sign.
static LANE_INLINE v8 p8_largest(p8 v) {
    return v8_max(v8_max(v8_abs(v.x), v8_abs(v.y)), v8_abs(v.z));
}

// False for NaN too.
static LANE_INLINE m8 p8_is_usable(p8 v) {
    return v8_less(v8_add(v8_add(v8_abs(v.x), v8_abs(v.y)), v8_abs(v.z)), v8_set(4 * SNW_MAX_MAGNITUDE));
}

// A vector that has been through an inverse can be too long to square. This shortens it, and keeps its direction.
static LANE_INLINE p8 p8_bounded(p8 v) {
    const v8 most = v8_set(SNW_MAX_MAGNITUDE);
    v8 largest = p8_largest(v);
    if (!m8_any(v8_less(most, largest)))
        return v;
    return p8_scale(v, v8_div(most, v8_max(largest, most)));
}

// X or Y, whichever is safely away from a unit vector.
static LANE_INLINE p8 p8_axis_away_from(p8 v) {
    return p8_select(v8_less(v8_abs(v.x), v8_set(0.7f)), p8_set((snw_vec3){1, 0, 0}), p8_set((snw_vec3){0, 1, 0}));
}

// A unit vector at right angles to a unit `axis`: toward `wanted`, if that leaves the axis at all.
static LANE_INLINE p8 p8_perpendicular(p8 axis, p8 wanted) {
    p8 across = p8_across(wanted, axis);
    v8 least = v8_at_least(v8_scale(p8_dot(wanted, wanted), SNW_PARALLEL_SINE_SQUARED), 1e-35f);
    m8 is_parallel = v8_less(p8_dot(across, across), least);
    if (m8_any(is_parallel))
        across = p8_select(is_parallel, p8_axis_away_from(axis), across);
    // A short remainder is mostly rounding, so even then it is squared up to the axis once more.
    return p8_normalize(p8_across(across, axis));
}

// Matrices

typedef struct x8 {
    p8 axes[3];
    p8 origin;
} x8;

static LANE_INLINE x8 x8_identity(void) {
    return (x8){{p8_set((snw_vec3){1, 0, 0}), p8_set((snw_vec3){0, 1, 0}), p8_set((snw_vec3){0, 0, 1})}, p8_zero()};
}

static void x8_load(const snw_matrix *const matrices[SNW_LANES], x8 *out) {
    v8 m[SNW_MATRIX_FLOATS];
    load_lanes((const void *const *)matrices, 0, SNW_MATRIX_FLOATS, m);
    *out = (x8){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[3], m[7], m[11]}};
}

static LANE_INLINE p8 x8_vector(const x8 *m, p8 v) {
    return p8_add_scaled(p8_add_scaled(p8_scale(m->axes[0], v.x), m->axes[1], v.y), m->axes[2], v.z);
}

static LANE_INLINE p8 x8_point(const x8 *m, p8 v) {
    return p8_add(x8_vector(m, v), m->origin);
}

// `out` may be either of the others.
static void x8_mul(const x8 *a, const x8 *b, x8 *out) {
    *out = (x8){{x8_vector(a, b->axes[0]), x8_vector(a, b->axes[1]), x8_vector(a, b->axes[2])}, x8_point(a, b->origin)};
}

// Artists hide things by scaling them to nothing. A space counts as hidden if its inverse would magnify by this much.
#define MOST_MAGNIFIED 1e9f

// Returns the lanes that are not hidden. The others get an inverse that is finite, and means nothing.
static m8 x8_invert(const x8 *m, x8 *out) {
    p8 x = p8_cross(m->axes[1], m->axes[2]);
    p8 y = p8_cross(m->axes[2], m->axes[0]);
    p8 z = p8_cross(m->axes[0], m->axes[1]);
    v8 determinant = p8_dot(m->axes[0], x);
    v8 largest = v8_max(v8_max(p8_largest(x), p8_largest(y)), p8_largest(z));
    v8 least_determinant = v8_at_least(v8_scale(largest, 1 / MOST_MAGNIFIED), 1e-30f);
    m8 is_visible = v8_less(least_determinant, v8_abs(determinant));
    v8 factor = v8_div(v8_zero_unless(is_visible, v8_set(1)), v8_select(is_visible, determinant, v8_set(1)));
    x = p8_scale(x, factor);
    y = p8_scale(y, factor);
    z = p8_scale(z, factor);
    p8 origin = p8_sub(p8_zero(), (p8){p8_dot(x, m->origin), p8_dot(y, m->origin), p8_dot(z, m->origin)});
    *out = (x8){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}, origin};
    return is_visible;
}
