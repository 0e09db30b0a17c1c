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

static bool cpu_has_avx2(void) {
#ifdef _MSC_VER
    enum { EAX, EBX, ECX, EDX };
    int registers[4];
    __cpuidex(registers, 1, 0);
    if ((registers[ECX] & BASIC_FEATURES) != BASIC_FEATURES)
        return false;
    if ((_xgetbv(0) & SAVES_VECTORS) != SAVES_VECTORS)
        return false;
    __cpuidex(registers, 7, 0);
    return (registers[EBX] & HAS_AVX2) != 0;
#else
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx))
        return false;
    if ((ecx & BASIC_FEATURES) != BASIC_FEATURES)
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & SAVES_VECTORS) != SAVES_VECTORS)
        return false;
    if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx))
        return false;
    return (ebx & HAS_AVX2) != 0;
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
