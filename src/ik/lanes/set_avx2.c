// The solvers on AVX2.
#include "ik/full_body.h"
#include "kernels/target.h"

#ifdef SNW_HAS_X86
SNW_BEGIN_TARGET("avx2")
#include "kernels/vector_avx2.h"

#include "ik/lanes/solvers.h"
SNW_END_TARGET

const snw_solvers snw_solvers_avx2 = SNW_SOLVER_TABLE;
#endif
