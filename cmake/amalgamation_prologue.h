// The same bits on every CPU need each operation rounded by itself, whatever flags this file is compiled with.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||             \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
    defined(_M_FP_FAST)
#error "sinew needs exact arithmetic and tests for NaN: compile sinew.c with -fno-fast-math, or /fp:precise"
#endif

// Clang has no macro for the parts of -ffast-math, and its pragmas undo only some of them, on some CPUs. So the
// functions below, which nothing calls, fail to compile if the optimiser takes a liberty with them.
#if defined(__clang__) && defined(__OPTIMIZE__)
#if __has_attribute(error)
__attribute__((error("sinew needs exact arithmetic and tests for NaN: compile sinew.c with -fno-fast-math"))) void
snw_refuse_fast_math(void);

__attribute__((used)) static void snw_detect_fast_math(float unknown) {
    union {
        float value;
        __UINT32_TYPE__ bits;
    } same = {unknown}, plus_zero = {unknown + 0.0f}, divided = {unknown / 3}, multiplied = {unknown * (1.0f / 3)};
    // Clang reorders sums only where it may also ignore the sign of zero, so the first test finds both.
    if (__builtin_constant_p(plus_zero.bits == same.bits) || __builtin_constant_p(divided.bits == multiplied.bits) ||
        __builtin_constant_p(__builtin_isnan(unknown)) || __builtin_constant_p(__builtin_isinf(unknown)))
        snw_refuse_fast_math();
}
#endif

// -ffp-contract=fast overrides every pragma, and acts only as instructions are chosen. It makes the two results one
// value, so the assembler is given one register twice.
#if defined(__FMA__) || defined(__FMA4__) || defined(__aarch64__)
#if defined(__aarch64__)
#define SNW_FLOAT_REGISTER "w"
#else
#define SNW_FLOAT_REGISTER "x"
#endif
__attribute__((used)) static void snw_detect_fusing(float a, float b, float c) {
#pragma STDC FP_CONTRACT OFF
    __asm__ volatile(".ifc %0,%1\n"
                     ".error \"sinew needs exact arithmetic: compile sinew.c with -ffp-contract=off\"\n"
                     ".endif"
                     :
                     : SNW_FLOAT_REGISTER(a * b + c), SNW_FLOAT_REGISTER(__builtin_fmaf(a, b, c)));
}
#undef SNW_FLOAT_REGISTER
#endif

#elif defined(__clang__) && defined(__x86_64__)
// Without the optimiser nothing can be detected, but speed does not matter: ask for each operation as it is written.
#pragma float_control(precise, on)
#pragma clang fp exceptions(maytrap)
#endif

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// One file's private type may have the name of another file's variable.
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wshadow"
#endif

// Clang reports an unused inline function once its header is part of the main file.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-function"
#endif
