// Choosing the table of kernels for this CPU.
#include "kernels/kernels.h"

#if defined(SNW_HAS_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(SNW_HAS_X86)
#include <cpuid.h>
#endif

#ifdef SNW_HAS_X86
enum {
    // In ECX of cpuid's leaf 1. Skinning uses FMA, and the xgetbv instruction faults without OSXSAVE.
    HAS_FMA = 1 << 12,
    HAS_OSXSAVE = 1 << 27,
    HAS_AVX = 1 << 28,
    BASIC_FEATURES = HAS_FMA | HAS_OSXSAVE | HAS_AVX,
    // In EBX of leaf 7.
    HAS_AVX2 = 1 << 5,
    // In XCR0: the system saves both halves of the vector registers when it switches threads.
    SAVES_VECTORS = 6,
};

typedef struct cpuid_leaf {
    unsigned eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf read_cpuid(int number) {
#ifdef _MSC_VER
    int got[4];
    __cpuidex(got, number, 0);
    return (cpuid_leaf){(unsigned)got[0], (unsigned)got[1], (unsigned)got[2], (unsigned)got[3]};
#else
    cpuid_leaf leaf;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
#endif
}

// Clang allows the intrinsic only in code that is compiled for it.
static unsigned read_xcr0(void) {
#if defined(_MSC_VER) && !defined(__clang__)
    return (unsigned)_xgetbv(0);
#else
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool cpu_has_avx2(void) {
    unsigned last_leaf = read_cpuid(0).eax;
    if (last_leaf < 7 || (read_cpuid(1).ecx & BASIC_FEATURES) != BASIC_FEATURES)
        return false;
    return (read_xcr0() & SAVES_VECTORS) == SAVES_VECTORS && (read_cpuid(7).ebx & HAS_AVX2);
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
