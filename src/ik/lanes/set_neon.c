// The solvers on AArch64.
#include "ik/full_body.h"

#ifdef SNW_HAS_NEON
#include "kernels/vector_neon.h"

#include "ik/lanes/solvers.h"

const snw_solvers snw_solvers_neon = SNW_SOLVER_TABLE;
#endif
