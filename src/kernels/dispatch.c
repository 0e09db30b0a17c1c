#include "kernels/kernels.h"

#include <string.h>

#if defined(SNW_HAS_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(SNW_HAS_X86)
#include <cpuid.h>
#endif

#ifdef SNW_HAS_X86
static bool cpu_has_avx2(void) {
    enum { STATE_AVX_AND_FMA = 3 << 27 | 1 << 12, AVX2 = 1 << 5, VECTOR_STATE = 6 };
#ifdef _MSC_VER
    int basic[4], extended[4];
    __cpuidex(basic, 1, 0);
    __cpuidex(extended, 7, 0);
    return (basic[2] & STATE_AVX_AND_FMA) == STATE_AVX_AND_FMA && (extended[1] & AVX2) &&
           (_xgetbv(0) & VECTOR_STATE) == VECTOR_STATE;
#else
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & STATE_AVX_AND_FMA) != STATE_AVX_AND_FMA)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & VECTOR_STATE) == VECTOR_STATE && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & AVX2);
#endif
}
#endif

const snw_kernels *snw_find_kernels(snw_kernel_set set) {
    bool best = set == SNW_KERNELS_BEST;
#if defined(SNW_HAS_X86)
    if ((best || set == SNW_KERNELS_AVX2) && cpu_has_avx2())
        return &snw_kernels_avx2;
    if (best || set == SNW_KERNELS_SSE2)
        return &snw_kernels_sse2;
#elif defined(SNW_HAS_NEON)
    if (best || set == SNW_KERNELS_NEON)
        return &snw_kernels_neon;
#elif defined(SNW_HAS_WASM)
    if (best || set == SNW_KERNELS_WASM)
        return &snw_kernels_wasm;
#else
    if (best)
        return &snw_kernels_plain;
#endif
    return set == SNW_KERNELS_PLAIN ? &snw_kernels_plain : NULL;
}

const char *snw_kernel_set_name(snw_kernel_set set) {
    const snw_kernels *kernels = snw_find_kernels(set);
    return kernels ? kernels->name : NULL;
}

float snw_step_value(uint8_t code) {
    uint32_t bits = ((uint32_t)code + SNW_STEP_BIAS) << SNW_STEP_SHIFT;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
