// The vector layer on AVX2. vector_plain.h and vector_pair.h say what each operation means.
#include "kernels/vector_x86.h"

typedef __m256 v8;

#define v8_load _mm256_loadu_ps
#define v8_store _mm256_storeu_ps
#define v8_set _mm256_set1_ps
#define v8_add _mm256_add_ps
#define v8_sub _mm256_sub_ps
#define v8_mul _mm256_mul_ps
#define v8_div _mm256_div_ps
#define v8_sqrt _mm256_sqrt_ps
#define v8_low _mm256_castps256_ps128
#define v8_high(v) _mm256_extractf128_ps(v, 1)
#define v8_highs(a, b) _mm256_permute2f128_ps(a, b, 0x31)
#define v8_yzx(v) _mm256_permute_ps(v, _MM_SHUFFLE(3, 0, 2, 1))
#define v8_splat(v, lane) _mm256_permute_ps(v, (lane)*0x55)

typedef __m256 m8;

#define v8_less(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define v8_select(mask, if_true, if_false) _mm256_blendv_ps(if_false, if_true, mask)
#define v8_min _mm256_min_ps
#define v8_max _mm256_max_ps
#define m8_and _mm256_and_ps
#define m8_or _mm256_or_ps
#define m8_not(mask) _mm256_xor_ps(mask, _mm256_castsi256_ps(_mm256_set1_epi32(-1)))
#define m8_any(mask) (_mm256_movemask_ps(mask) != 0)

SNW_INLINE v8 v8_join(v4 low, v4 high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(low), high, 1);
}

// A broadcast and a blend leave the shuffle unit free, which an insert would not.
SNW_INLINE v8 v8_load_halves(const float *low, const float *high) {
    return _mm256_blend_ps(_mm256_castps128_ps256(v4_load(low)),
                           _mm256_broadcast_ps((const __m128 *)(const void *)high), 0xF0);
}

SNW_INLINE v8 v8_flip(v8 v, v8 sign) {
    return _mm256_xor_ps(v, _mm256_and_ps(sign, v8_set(-0.0f)));
}

SNW_INLINE v8 v8_only_w(v8 v) {
    return _mm256_blend_ps(v8_set(-0.0f), v, 0x88);
}

SNW_INLINE void v8_transpose(v8 v[4]) {
    v8 a = _mm256_unpacklo_ps(v[0], v[1]);
    v8 b = _mm256_unpackhi_ps(v[0], v[1]);
    v8 c = _mm256_unpacklo_ps(v[2], v[3]);
    v8 d = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(a, c, 0x44);
    v[1] = _mm256_shuffle_ps(a, c, 0xEE);
    v[2] = _mm256_shuffle_ps(b, d, 0x44);
    v[3] = _mm256_shuffle_ps(b, d, 0xEE);
}

SNW_INLINE __m256i load_eight_bytes(const uint8_t *bytes) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(const void *)bytes));
}

SNW_INLINE v8 v8_load_bytes(const uint8_t *bytes) {
    return _mm256_cvtepi32_ps(load_eight_bytes(bytes));
}

SNW_INLINE v8 v8_load_steps(const uint8_t *codes) {
    __m256i biased = _mm256_add_epi32(load_eight_bytes(codes), _mm256_set1_epi32(SNW_STEP_BIAS));
    return _mm256_castsi256_ps(_mm256_slli_epi32(biased, SNW_STEP_SHIFT));
}

typedef struct v8_fields {
    __m256i bytes; // a shuffle that gives each lane the four bytes where its field lies
    __m256i shift; // how far into those it starts
    __m256i above; // the bits that are past its end, once it is shifted
} v8_fields;

SNW_INLINE v8_fields v8_fields_at(const uint8_t *bits) {
    // Copies each lane's lowest byte to its other three.
    const __m256i spread =
        _mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C, 0, 0x04040404, 0x08080808, 0x0C0C0C0C);
    __m256i start = load_eight_bytes(bits);
    __m256i width = _mm256_sub_epi32(load_eight_bytes(bits + 1), start);
    __m256i first_byte = _mm256_shuffle_epi8(_mm256_srli_epi32(start, 3), spread);
    return (v8_fields){.bytes = _mm256_add_epi8(first_byte, _mm256_set1_epi32(0x03020100)),
                       .shift = _mm256_and_si256(start, _mm256_set1_epi32(7)),
                       .above = _mm256_sllv_epi32(_mm256_set1_epi32(-1), width)};
}

SNW_INLINE v8 v8_unpack(v8_fields fields, const uint8_t *frame) {
    __m256i window = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(const void *)frame));
    __m256i words = _mm256_srlv_epi32(_mm256_shuffle_epi8(window, fields.bytes), fields.shift);
    return _mm256_cvtepi32_ps(_mm256_andnot_si256(fields.above, words));
}

#define v8_stream _mm256_stream_ps
