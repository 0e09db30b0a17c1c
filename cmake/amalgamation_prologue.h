// The same bits on every CPU need each operation rounded by itself, whatever flags this file is compiled with.
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST)
#error "sinew needs exact arithmetic and tests for NaN: compile sinew.c with -fno-fast-math, or /fp:precise"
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
