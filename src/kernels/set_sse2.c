// The kernels on SSE2, which every x86-64 has.
#include "kernels/kernels.h"

#ifdef SNW_HAS_X86
#include <emmintrin.h>
#include <string.h>

#include "kernels/vector_x86.h"

#include "kernels/vector_pair.h"

#include "kernels/loops.h"
#include "kernels/loops_skin.h"

const snw_kernels snw_kernels_sse2 = SNW_KERNEL_TABLE("sse2");
#endif
