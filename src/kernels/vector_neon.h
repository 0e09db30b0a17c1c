// The vector layer on AArch64. vector_plain.h says what each operation means.
#include <arm_neon.h>
#include <string.h>

typedef float32x4_t v4;

#define v4_load vld1q_f32
#define v4_store vst1q_f32
#define v4_stream vst1q_f32
#define v4_fence() ((void)0)
#define v4_set vdupq_n_f32
#define v4_add vaddq_f32
#define v4_sub vsubq_f32
#define v4_mul vmulq_f32
#define v4_div vdivq_f32
#define v4_sqrt vsqrtq_f32
#define v4_yzx(v) vcopyq_laneq_f32(vextq_f32(v, v, 1), 2, v, 0)
#define v4_splat vdupq_laneq_f32

typedef uint32x4_t m4;

#define v4_less vcltq_f32
#define v4_select vbslq_f32
// NEON's own minimum and maximum treat the two zeros differently.
#define v4_min(a, b) v4_select(v4_less(a, b), a, b)
#define v4_max(a, b) v4_select(v4_less(b, a), a, b)
#define m4_and vandq_u32
#define m4_or vorrq_u32
#define m4_not vmvnq_u32
#define m4_any(mask) (vmaxvq_u32(mask) != 0)

SNW_INLINE void v4_store3(float *out, v4 v) {
    vst1_f32(out, vget_low_f32(v));
    vst1q_lane_f32(out + 2, v, 2);
}

SNW_INLINE v4 v4_flip(v4 v, v4 sign) {
    uint32x4_t bit = vandq_u32(vreinterpretq_u32_f32(sign), vdupq_n_u32(0x80000000U));
    return vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(v), bit));
}

SNW_INLINE v4 v4_only_w(v4 v) {
    return vcopyq_laneq_f32(v4_set(-0.0f), 3, v, 3);
}

SNW_INLINE void v4_transpose(v4 *a, v4 *b, v4 *c, v4 *d) {
    v4 low_ac = vzip1q_f32(*a, *c);
    v4 high_ac = vzip2q_f32(*a, *c);
    v4 low_bd = vzip1q_f32(*b, *d);
    v4 high_bd = vzip2q_f32(*b, *d);
    *a = vzip1q_f32(low_ac, low_bd);
    *b = vzip2q_f32(low_ac, low_bd);
    *c = vzip1q_f32(high_ac, high_bd);
    *d = vzip2q_f32(high_ac, high_bd);
}

SNW_INLINE uint32x4_t load_four_bytes(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(word))));
}

SNW_INLINE v4 v4_load_bytes(const uint8_t *bytes) {
    return vcvtq_f32_u32(load_four_bytes(bytes));
}

SNW_INLINE v4 v4_load_steps(const uint8_t *codes) {
    return vreinterpretq_f32_u32(
        vshlq_n_u32(vaddq_u32(load_four_bytes(codes), vdupq_n_u32(SNW_STEP_BIAS)), SNW_STEP_SHIFT));
}

typedef struct v4_fields {
    uint8x16_t bytes; // a shuffle that gives each lane the four bytes where its field lies
    int32x4_t shift;  // how far into those it starts; negative, as NEON shifts right by shifting left
    uint32x4_t above; // the bits that are past its end, once it is shifted
} v4_fields;

SNW_INLINE v4_fields v4_fields_at(const uint8_t *bits) {
    uint32x4_t start = load_four_bytes(bits);
    uint32x4_t width = vsubq_u32(load_four_bytes(bits + 1), start);
    uint32x4_t first_byte = vshrq_n_u32(start, 3);
    return (v4_fields){.bytes = vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x03020100), first_byte, 0x01010101)),
                       .shift = vnegq_s32(vreinterpretq_s32_u32(vandq_u32(start, vdupq_n_u32(7)))),
                       .above = vshlq_u32(vdupq_n_u32(UINT32_MAX), vreinterpretq_s32_u32(width))};
}

SNW_INLINE v4 v4_unpack(v4_fields fields, const uint8_t *frame) {
    uint32x4_t words = vreinterpretq_u32_u8(vqtbl1q_u8(vld1q_u8(frame), fields.bytes));
    return vcvtq_f32_u32(vbicq_u32(vshlq_u32(words, fields.shift), fields.above));
}

#define SNW_HAS_V4_UNPACK
#include "kernels/vector_pair.h"
#undef SNW_HAS_V4_UNPACK
