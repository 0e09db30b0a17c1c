// The kernels on AVX2.
#include "kernels/target.h"

#ifdef SNW_HAS_X86
SNW_BEGIN_TARGET("avx2")
#include "kernels/vector_avx2.h"

#include "kernels/loops.h"
SNW_END_TARGET

// FMA is turned on for skinning alone, so that no compiler flag can fuse the operations above.
SNW_BEGIN_TARGET("avx2,fma")
#define v8_fused _mm256_fmadd_ps
#define v4_fused _mm_fmadd_ps

#include "kernels/loops_skin.h"
SNW_END_TARGET

const snw_kernels snw_kernels_avx2 = SNW_KERNEL_TABLE(SNW_KERNELS_AVX2, "avx2");
#endif
