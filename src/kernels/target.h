// Compiling part of a file for more than SSE2, so that the library still runs on any x86-64.
#ifndef SNW_KERNELS_TARGET_H
#define SNW_KERNELS_TARGET_H

#include "kernels/kernels.h"

#ifdef SNW_HAS_X86
#include <immintrin.h>
#include <string.h>

// For the MSVC target, an older Clang's immintrin.h has only what the command line turns on. These must be in order.
// clang-format off
#if defined(_MSC_VER) && defined(__clang__)
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
#endif
// clang-format on

// On Windows, gcc spills vectors as if the stack were aligned to 32 bytes, which it is not. Only some of its builds are
// patched, so the assembler is told to replace each aligned move with the unaligned one, which is as fast.
#if (defined(__MINGW32__) && !defined(__clang__)) || defined(SNW_UNALIGNED_STACK)
#define SNW_REPLACE_MOVE(from, to) __asm__(".macro " #from " operands:vararg\n" #to " \\operands\n.endm")
SNW_REPLACE_MOVE(vmovaps, vmovups);
SNW_REPLACE_MOVE(vmovapd, vmovupd);
SNW_REPLACE_MOVE(vmovdqa, vmovdqu);
SNW_REPLACE_MOVE(vmovdqa32, vmovdqu32);
SNW_REPLACE_MOVE(vmovdqa64, vmovdqu64);
#endif

#define SNW_PRAGMA(words) _Pragma(#words)

#if defined(__clang__)
#define SNW_BEGIN_TARGET(features) \
    SNW_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define SNW_END_TARGET SNW_PRAGMA(clang attribute pop)
#elif defined(__GNUC__)
// Scheduling before registers are allocated interleaves the long chains of operations. An older gcc would forget the
// command line's -ffp-contract here.
#define SNW_BEGIN_TARGET(features) \
    SNW_PRAGMA(GCC push_options)   \
    SNW_PRAGMA(GCC target(features)) SNW_PRAGMA(GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off"))
#define SNW_END_TARGET SNW_PRAGMA(GCC pop_options)
#else
#define SNW_BEGIN_TARGET(features)
#define SNW_END_TARGET
#endif
#endif

#endif
