// The kernels in plain C.
#include "kernels/kernels.h"

#include "kernels/vector_plain.h"

#include "kernels/loops.h"
#include "kernels/loops_skin.h"

const snw_kernels snw_kernels_plain = SNW_KERNEL_TABLE(SNW_KERNELS_PLAIN, "plain");
