// The kernels on SSE2.
#include "kernels/kernels.h"

#ifdef SNW_HAS_X86
#include "kernels/vector_sse2.h"

#include "kernels/loops.h"
#include "kernels/loops_skin.h"

const snw_kernels snw_kernels_sse2 = SNW_KERNEL_TABLE(SNW_KERNELS_SSE2, "sse2");
#endif
