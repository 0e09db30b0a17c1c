// The vector layer on WebAssembly SIMD. vector_plain.h says what each operation means.
#include <string.h>
#include <wasm_simd128.h>

typedef v128_t v4;

#define v4_load wasm_v128_load
#define v4_store wasm_v128_store
#define v4_stream wasm_v128_store
#define v4_fence() ((void)0)
#define v4_set wasm_f32x4_splat
#define v4_add wasm_f32x4_add
#define v4_sub wasm_f32x4_sub
#define v4_mul wasm_f32x4_mul
#define v4_div wasm_f32x4_div
#define v4_sqrt wasm_f32x4_sqrt
#define v4_yzx(v) wasm_i32x4_shuffle(v, v, 1, 2, 0, 3)
#define v4_splat(v, lane) wasm_i32x4_shuffle(v, v, lane, lane, lane, lane)

typedef v128_t m4;

#define v4_less wasm_f32x4_lt
#define v4_select(mask, if_true, if_false) wasm_v128_bitselect(if_true, if_false, mask)
#define v4_min(a, b) wasm_f32x4_pmin(b, a)
#define v4_max(a, b) wasm_f32x4_pmax(b, a)
#define m4_and wasm_v128_and
#define m4_or wasm_v128_or
#define m4_not wasm_v128_not
#define m4_any wasm_v128_any_true

SNW_INLINE void v4_store3(float *out, v4 v) {
    wasm_v128_store64_lane(out, v, 0);
    wasm_v128_store32_lane(out + 2, v, 2);
}

SNW_INLINE v4 v4_flip(v4 v, v4 sign) {
    return wasm_v128_xor(v, wasm_v128_and(sign, v4_set(-0.0f)));
}

SNW_INLINE v4 v4_only_w(v4 v) {
    return wasm_i32x4_shuffle(v4_set(-0.0f), v, 0, 1, 2, 7);
}

SNW_INLINE void v4_transpose(v4 *a, v4 *b, v4 *c, v4 *d) {
    v4 low_ab = wasm_i32x4_shuffle(*a, *b, 0, 4, 1, 5);
    v4 high_ab = wasm_i32x4_shuffle(*a, *b, 2, 6, 3, 7);
    v4 low_cd = wasm_i32x4_shuffle(*c, *d, 0, 4, 1, 5);
    v4 high_cd = wasm_i32x4_shuffle(*c, *d, 2, 6, 3, 7);
    *a = wasm_i64x2_shuffle(low_ab, low_cd, 0, 2);
    *b = wasm_i64x2_shuffle(low_ab, low_cd, 1, 3);
    *c = wasm_i64x2_shuffle(high_ab, high_cd, 0, 2);
    *d = wasm_i64x2_shuffle(high_ab, high_cd, 1, 3);
}

SNW_INLINE v4 v4_load_bytes(const uint8_t *bytes) {
    v128_t shorts = wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(bytes));
    return wasm_f32x4_convert_i32x4(wasm_u32x4_extend_low_u16x8(shorts));
}

SNW_INLINE v4 v4_from_integers(const int32_t *integers) {
    return wasm_f32x4_convert_i32x4(wasm_i32x4_make(integers[0], integers[1], integers[2], integers[3]));
}

#include "kernels/vector_pair.h"
