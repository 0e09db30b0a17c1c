// Eight floats as two vectors of four, for every instruction set that is 128 bits wide.

#ifndef SNW_HAS_V4_UNPACK
// Without a byte shuffle and a shift per lane, fields are read one at a time. These three define what the
// faster versions mean. v4_fields_at prepares four fields of a snw_packed_block, once for both frames; v4_unpack reads
// them from a frame, as whole numbers; and v4_load_steps is snw_step_value for four codes.
typedef const uint8_t *v4_fields;

SNW_INLINE v4_fields v4_fields_at(const uint8_t *bits) {
    return bits;
}

SNW_INLINE v4 v4_unpack(v4_fields bits, const uint8_t *frame) {
    int32_t fields[4];
    SNW_UNROLL
    for (int i = 0; i < 4; i++) {
        uint32_t word;
        memcpy(&word, frame + bits[i] / 8, sizeof word);
        uint32_t shifted = word >> (bits[i] % 8);
        int width = bits[i + 1] - bits[i];
        fields[i] = (int32_t)(shifted & ((1U << width) - 1));
    }
    return v4_from_integers(fields);
}

SNW_INLINE v4 v4_load_steps(const uint8_t *codes) {
    uint32_t bits[4];
    float steps[4];
    for (int i = 0; i < 4; i++)
        bits[i] = ((uint32_t)codes[i] + SNW_STEP_BIAS) << SNW_STEP_SHIFT;
    memcpy(steps, bits, sizeof steps);
    return v4_load(steps);
}
#endif

typedef struct v8 {
    v4 low, high;
} v8;

typedef struct v8_fields {
    v4_fields low, high;
} v8_fields;

#define v8_low(v) ((v).low)
#define v8_high(v) ((v).high)
#define v8_highs(a, b) v8_join((a).high, (b).high)
#define v8_yzx(v) v8_join(v4_yzx((v).low), v4_yzx((v).high))
#define v8_splat(v, lane) v8_join(v4_splat((v).low, lane), v4_splat((v).high, lane))

SNW_INLINE v8 v8_join(v4 low, v4 high) {
    return (v8){low, high};
}

SNW_INLINE v8 v8_load(const float *floats) {
    return (v8){v4_load(floats), v4_load(floats + 4)};
}

SNW_INLINE void v8_store(float *out, v8 v) {
    v4_store(out, v.low);
    v4_store(out + 4, v.high);
}

SNW_INLINE void v8_stream(float *out, v8 v) {
    v4_stream(out, v.low);
    v4_stream(out + 4, v.high);
}

SNW_INLINE v8 v8_set(float x) {
    return (v8){v4_set(x), v4_set(x)};
}

SNW_INLINE v8 v8_add(v8 a, v8 b) {
    return (v8){v4_add(a.low, b.low), v4_add(a.high, b.high)};
}

SNW_INLINE v8 v8_sub(v8 a, v8 b) {
    return (v8){v4_sub(a.low, b.low), v4_sub(a.high, b.high)};
}

SNW_INLINE v8 v8_mul(v8 a, v8 b) {
    return (v8){v4_mul(a.low, b.low), v4_mul(a.high, b.high)};
}

SNW_INLINE v8 v8_div(v8 a, v8 b) {
    return (v8){v4_div(a.low, b.low), v4_div(a.high, b.high)};
}

SNW_INLINE v8 v8_sqrt(v8 v) {
    return (v8){v4_sqrt(v.low), v4_sqrt(v.high)};
}

SNW_INLINE v8 v8_flip(v8 v, v8 sign) {
    return (v8){v4_flip(v.low, sign.low), v4_flip(v.high, sign.high)};
}

typedef struct m8 {
    m4 low, high;
} m8;

SNW_INLINE m8 v8_less(v8 a, v8 b) {
    return (m8){v4_less(a.low, b.low), v4_less(a.high, b.high)};
}

SNW_INLINE v8 v8_select(m8 mask, v8 if_true, v8 if_false) {
    return (v8){v4_select(mask.low, if_true.low, if_false.low), v4_select(mask.high, if_true.high, if_false.high)};
}

SNW_INLINE v8 v8_min(v8 a, v8 b) {
    return (v8){v4_min(a.low, b.low), v4_min(a.high, b.high)};
}

SNW_INLINE v8 v8_max(v8 a, v8 b) {
    return (v8){v4_max(a.low, b.low), v4_max(a.high, b.high)};
}

SNW_INLINE m8 m8_and(m8 a, m8 b) {
    return (m8){m4_and(a.low, b.low), m4_and(a.high, b.high)};
}

SNW_INLINE m8 m8_or(m8 a, m8 b) {
    return (m8){m4_or(a.low, b.low), m4_or(a.high, b.high)};
}

SNW_INLINE m8 m8_not(m8 a) {
    return (m8){m4_not(a.low), m4_not(a.high)};
}

SNW_INLINE bool m8_any(m8 a) {
    return m4_any(m4_or(a.low, a.high));
}

SNW_INLINE v8 v8_only_w(v8 v) {
    return (v8){v4_only_w(v.low), v4_only_w(v.high)};
}

// Transposes each half on its own.
SNW_INLINE void v8_transpose(v8 v[4]) {
    v4_transpose(&v[0].low, &v[1].low, &v[2].low, &v[3].low);
    v4_transpose(&v[0].high, &v[1].high, &v[2].high, &v[3].high);
}

// As whole numbers.
SNW_INLINE v8 v8_load_bytes(const uint8_t *bytes) {
    return (v8){v4_load_bytes(bytes), v4_load_bytes(bytes + 4)};
}

SNW_INLINE v8 v8_load_steps(const uint8_t *codes) {
    return (v8){v4_load_steps(codes), v4_load_steps(codes + 4)};
}

SNW_INLINE v8_fields v8_fields_at(const uint8_t *bits) {
    return (v8_fields){v4_fields_at(bits), v4_fields_at(bits + 4)};
}

SNW_INLINE v8 v8_unpack(v8_fields fields, const uint8_t *frame) {
    return (v8){v4_unpack(fields.low, frame), v4_unpack(fields.high, frame)};
}

SNW_INLINE v8 v8_load_halves(const float *low, const float *high) {
    return v8_join(v4_load(low), v4_load(high));
}
