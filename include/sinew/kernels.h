/// The inner loops exist once for each instruction set. All give the same joint matrices, bit for bit.
#ifndef SINEW_KERNELS_H
#define SINEW_KERNELS_H

#include "sinew/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum snw_kernel_set {
    SNW_KERNELS_BEST = 0, ///< The fastest that this CPU runs.
    SNW_KERNELS_PLAIN = 1,
    SNW_KERNELS_SSE2 = 2,
    SNW_KERNELS_AVX2 = 3,
    SNW_KERNELS_NEON = 4,
    SNW_KERNELS_WASM = 5,
} snw_kernel_set;

/// The name of a set, such as "avx2", or NULL if this build or CPU cannot run it. For SNW_KERNELS_BEST it is the name
/// of the set that is chosen.
SNW_API const char *snw_kernel_set_name(snw_kernel_set set);

#ifdef __cplusplus
}
#endif
#endif
