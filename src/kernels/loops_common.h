// Eight quaternions at a time, and other pieces that the kernels and the solvers share.
//
// A v8 is eight floats. Most loops use it as one component of eight joints or characters. The others use its two halves
// as rows of two matrices, and v8_splat, v8_only_w and v8_transpose treat each half by itself.

typedef struct q8 {
    v8 x, y, z, w;
} q8;

// a * b + c, rounded twice.
SNW_INLINE v8 v8_mul_add(v8 a, v8 b, v8 c) {
    return v8_add(v8_mul(a, b), c);
}

SNW_INLINE v8 v8_lerp(v8 a, v8 b, v8 u) {
    return v8_mul_add(v8_sub(b, a), u, a);
}

SNW_INLINE v8 v8_negate(v8 v) {
    return v8_flip(v, v8_set(-1));
}

SNW_INLINE v8 v8_abs(v8 v) {
    return v8_flip(v, v);
}

SNW_INLINE v8 v8_clamp(v8 v, v8 low, v8 high) {
    return v8_min(v8_max(v, low), high);
}

SNW_INLINE void v8_store_halves(float *low, float *high, v8 v) {
    v4_store(low, v8_low(v));
    v4_store(high, v8_high(v));
}

SNW_INLINE void copy_vectors(float *out, const float *in, size_t count) {
    SNW_UNROLL
    for (size_t i = 0; i < count; i++)
        v8_store(out + i * SNW_LANES, v8_load(in + i * SNW_LANES));
}

SNW_INLINE const float *as_floats(const uint8_t *bytes) {
    return (const float *)(const void *)bytes;
}

SNW_INLINE q8 q8_load_floats(const float *floats) {
    return (q8){v8_load(floats), v8_load(floats + SNW_LANES), v8_load(floats + 2 * SNW_LANES),
                v8_load(floats + 3 * SNW_LANES)};
}

SNW_INLINE void q8_store_floats(float *floats, q8 q) {
    v8_store(floats, q.x);
    v8_store(floats + SNW_LANES, q.y);
    v8_store(floats + 2 * SNW_LANES, q.z);
    v8_store(floats + 3 * SNW_LANES, q.w);
}

// A group's rotations.
SNW_INLINE q8 q8_load(const snw_group *group) {
    return q8_load_floats((const float *)group);
}

SNW_INLINE void q8_store(snw_group *group, q8 q) {
    q8_store_floats((float *)group, q);
}

SNW_INLINE v8 q8_dot(q8 a, q8 b) {
    return v8_add(v8_mul_add(a.x, b.x, v8_mul(a.y, b.y)), v8_mul_add(a.z, b.z, v8_mul(a.w, b.w)));
}

SNW_INLINE q8 q8_scale(q8 q, v8 factor) {
    return (q8){v8_mul(q.x, factor), v8_mul(q.y, factor), v8_mul(q.z, factor), v8_mul(q.w, factor)};
}

SNW_INLINE q8 q8_scale_add(q8 q, v8 factor, q8 sum) {
    return (q8){v8_mul_add(q.x, factor, sum.x), v8_mul_add(q.y, factor, sum.y), v8_mul_add(q.z, factor, sum.z),
                v8_mul_add(q.w, factor, sum.w)};
}

SNW_INLINE q8 q8_normalize(q8 q) {
    return q8_scale(q, v8_div(v8_set(1), v8_sqrt(q8_dot(q, q))));
}

// -q is the same rotation as q, so this saves two flips.
SNW_INLINE q8 q8_inverse(q8 q) {
    q.w = v8_negate(q.w);
    return q;
}

// a * b - c * d
SNW_INLINE v8 v8_cross(v8 a, v8 b, v8 c, v8 d) {
    return v8_sub(v8_mul(a, b), v8_mul(c, d));
}

SNW_INLINE q8 q8_mul(q8 a, q8 b) {
    return (q8){v8_add(v8_mul_add(a.w, b.x, v8_mul(a.x, b.w)), v8_cross(a.y, b.z, a.z, b.y)),
                v8_add(v8_mul_add(a.w, b.y, v8_mul(a.y, b.w)), v8_cross(a.z, b.x, a.x, b.z)),
                v8_add(v8_mul_add(a.w, b.z, v8_mul(a.z, b.w)), v8_cross(a.x, b.y, a.y, b.x)),
                v8_sub(v8_cross(a.w, b.w, a.x, b.x), v8_mul_add(a.y, b.y, v8_mul(a.z, b.z)))};
}

// Fills the first three columns.
SNW_INLINE void rotation_matrix(q8 q, v8 m[3][4]) {
    v8 one = v8_set(1);
    v8 x2 = v8_add(q.x, q.x), y2 = v8_add(q.y, q.y), z2 = v8_add(q.z, q.z);
    v8 xx = v8_mul(q.x, x2), yy = v8_mul(q.y, y2), zz = v8_mul(q.z, z2);
    v8 xy = v8_mul(q.x, y2), xz = v8_mul(q.x, z2), yz = v8_mul(q.y, z2);
    v8 wx = v8_mul(q.w, x2), wy = v8_mul(q.w, y2), wz = v8_mul(q.w, z2);
    v8 one_less_xx = v8_sub(one, xx);
    m[0][0] = v8_sub(v8_sub(one, yy), zz);
    m[0][1] = v8_sub(xy, wz);
    m[0][2] = v8_add(xz, wy);
    m[1][0] = v8_add(xy, wz);
    m[1][1] = v8_sub(one_less_xx, zz);
    m[1][2] = v8_sub(yz, wx);
    m[2][0] = v8_sub(xz, wy);
    m[2][1] = v8_add(yz, wx);
    m[2][2] = v8_sub(one_less_xx, yy);
}

SNW_INLINE v8 dot3(v8 a0, v8 a1, v8 a2, v8 b0, v8 b1, v8 b2) {
    return v8_add(v8_add(v8_mul(a0, b0), v8_mul(a1, b1)), v8_mul(a2, b2));
}
