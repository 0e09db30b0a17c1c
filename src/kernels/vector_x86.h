// Four floats on SSE2. vector_plain.h says what each operation means.
typedef __m128 v4;

#define v4_load _mm_loadu_ps
#define v4_store _mm_storeu_ps
#define v4_stream _mm_stream_ps
#define v4_fence _mm_sfence
#define v4_set _mm_set1_ps
#define v4_add _mm_add_ps
#define v4_sub _mm_sub_ps
#define v4_mul _mm_mul_ps
#define v4_div _mm_div_ps
#define v4_sqrt _mm_sqrt_ps
#define v4_yzx(v) _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 0, 2, 1))
#define v4_splat(v, lane) _mm_shuffle_ps(v, v, (lane)*0x55)

typedef __m128 m4;

#define v4_less _mm_cmplt_ps
#define v4_min _mm_min_ps
#define v4_max _mm_max_ps
#define m4_and _mm_and_ps
#define m4_or _mm_or_ps
#define m4_not(mask) _mm_xor_ps(mask, _mm_castsi128_ps(_mm_set1_epi32(-1)))
#define m4_any(mask) (_mm_movemask_ps(mask) != 0)

SNW_INLINE v4 v4_select(m4 mask, v4 if_true, v4 if_false) {
    return _mm_or_ps(_mm_and_ps(mask, if_true), _mm_andnot_ps(mask, if_false));
}

SNW_INLINE void v4_store3(float *out, v4 v) {
    _mm_storel_epi64((__m128i *)(void *)out, _mm_castps_si128(v));
    _mm_store_ss(out + 2, _mm_movehl_ps(v, v));
}

SNW_INLINE v4 v4_flip(v4 v, v4 sign) {
    return _mm_xor_ps(v, _mm_and_ps(sign, v4_set(-0.0f)));
}

SNW_INLINE v4 v4_only_w(v4 v) {
    v4 w = _mm_and_ps(v, _mm_castsi128_ps(_mm_setr_epi32(0, 0, 0, -1)));
    return _mm_or_ps(w, _mm_setr_ps(-0.0f, -0.0f, -0.0f, 0));
}

SNW_INLINE void v4_transpose(v4 *a, v4 *b, v4 *c, v4 *d) {
    _MM_TRANSPOSE4_PS(*a, *b, *c, *d);
}

SNW_INLINE v4 v4_from_integers(const int32_t *integers) {
    return _mm_cvtepi32_ps(_mm_setr_epi32(integers[0], integers[1], integers[2], integers[3]));
}
