// The solvers on SSE2.
#include "ik/full_body.h"

#ifdef SNW_HAS_X86
#include "kernels/vector_sse2.h"

#include "ik/lanes/solvers.h"

const snw_solvers snw_solvers_sse2 = SNW_SOLVER_TABLE;
#endif
