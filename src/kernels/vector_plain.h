// The vector layer in plain C, which defines what each operation means.
#include <string.h>

typedef struct v4 {
    float x[4];
} v4;

SNW_INLINE v4 v4_load(const float *floats) {
    v4 v;
    memcpy(&v, floats, sizeof v);
    return v;
}

SNW_INLINE void v4_store(float *out, v4 v) {
    memcpy(out, &v, sizeof v);
}

// Stores the first three lanes.
SNW_INLINE void v4_store3(float *out, v4 v) {
    memcpy(out, &v, 3 * sizeof(float));
}

// A store that skips the cache, to an aligned address, and what orders such stores.
#define v4_stream v4_store
#define v4_fence() ((void)0)

SNW_INLINE v4 v4_set(float x) {
    return (v4){{x, x, x, x}};
}

// One lane in all four. `lane` must be a constant.
#define v4_splat(v, lane) v4_set((v).x[lane])

// Turns the first three lanes round, for a cross product. The fourth is not defined.
SNW_INLINE v4 v4_yzx(v4 v) {
    return (v4){{v.x[1], v.x[2], v.x[0], v.x[3]}};
}

SNW_INLINE v4 v4_add(v4 a, v4 b) {
    return (v4){{a.x[0] + b.x[0], a.x[1] + b.x[1], a.x[2] + b.x[2], a.x[3] + b.x[3]}};
}

SNW_INLINE v4 v4_sub(v4 a, v4 b) {
    return (v4){{a.x[0] - b.x[0], a.x[1] - b.x[1], a.x[2] - b.x[2], a.x[3] - b.x[3]}};
}

SNW_INLINE v4 v4_mul(v4 a, v4 b) {
    return (v4){{a.x[0] * b.x[0], a.x[1] * b.x[1], a.x[2] * b.x[2], a.x[3] * b.x[3]}};
}

SNW_INLINE v4 v4_div(v4 a, v4 b) {
    return (v4){{a.x[0] / b.x[0], a.x[1] / b.x[1], a.x[2] / b.x[2], a.x[3] / b.x[3]}};
}

SNW_INLINE v4 v4_sqrt(v4 v) {
    return (v4){{sqrtf(v.x[0]), sqrtf(v.x[1]), sqrtf(v.x[2]), sqrtf(v.x[3])}};
}

// Negates the lanes where `sign` has its sign bit set. gcc 12 crashes when it vectorises `signbit` here.
SNW_INLINE v4 v4_flip(v4 v, v4 sign) {
    uint32_t bits[4], sign_bits[4];
    memcpy(bits, &v, sizeof bits);
    memcpy(sign_bits, &sign, sizeof sign_bits);
    for (int i = 0; i < 4; i++)
        bits[i] ^= sign_bits[i] & UINT32_C(0x80000000);
    memcpy(&v, bits, sizeof v);
    return v;
}

// A truth for each lane.
typedef struct m4 {
    bool x[4];
} m4;

SNW_INLINE m4 v4_less(v4 a, v4 b) {
    return (m4){{a.x[0] < b.x[0], a.x[1] < b.x[1], a.x[2] < b.x[2], a.x[3] < b.x[3]}};
}

SNW_INLINE v4 v4_select(m4 mask, v4 if_true, v4 if_false) {
    for (int i = 0; i < 4; i++)
        if (mask.x[i])
            if_false.x[i] = if_true.x[i];
    return if_false;
}

// Of two zeros, these give the second.
#define v4_min(a, b) v4_select(v4_less(a, b), a, b)
#define v4_max(a, b) v4_select(v4_less(b, a), a, b)

SNW_INLINE m4 m4_and(m4 a, m4 b) {
    return (m4){{a.x[0] && b.x[0], a.x[1] && b.x[1], a.x[2] && b.x[2], a.x[3] && b.x[3]}};
}

SNW_INLINE m4 m4_or(m4 a, m4 b) {
    return (m4){{a.x[0] || b.x[0], a.x[1] || b.x[1], a.x[2] || b.x[2], a.x[3] || b.x[3]}};
}

SNW_INLINE m4 m4_not(m4 a) {
    return (m4){{!a.x[0], !a.x[1], !a.x[2], !a.x[3]}};
}

SNW_INLINE bool m4_any(m4 a) {
    return a.x[0] || a.x[1] || a.x[2] || a.x[3];
}

// Adding this changes only the last lane. Negative zero, unlike zero, leaves every bit of the others.
SNW_INLINE v4 v4_only_w(v4 v) {
    return (v4){{-0.0f, -0.0f, -0.0f, v.x[3]}};
}

SNW_INLINE void v4_transpose(v4 *a, v4 *b, v4 *c, v4 *d) {
    const v4 in[4] = {*a, *b, *c, *d};
    v4 *out[4] = {a, b, c, d};
    for (int i = 0; i < 4; i++)
        *out[i] = (v4){{in[0].x[i], in[1].x[i], in[2].x[i], in[3].x[i]}};
}

SNW_INLINE v4 v4_load_bytes(const uint8_t *bytes) {
    return (v4){{bytes[0], bytes[1], bytes[2], bytes[3]}};
}

SNW_INLINE v4 v4_from_integers(const int32_t *integers) {
    return (v4){{(float)integers[0], (float)integers[1], (float)integers[2], (float)integers[3]}};
}

#include "kernels/vector_pair.h"
