// The kernels on AArch64.
#include "kernels/kernels.h"

#ifdef SNW_HAS_NEON
#include "kernels/vector_neon.h"

#include "kernels/loops.h"
#include "kernels/loops_skin.h"

const snw_kernels snw_kernels_neon = SNW_KERNEL_TABLE(SNW_KERNELS_NEON, "neon");
#endif
