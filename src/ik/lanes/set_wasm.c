// The solvers on WebAssembly SIMD.
#include "ik/full_body.h"

#ifdef SNW_HAS_WASM
#include "kernels/vector_wasm.h"

#include "ik/lanes/solvers.h"

const snw_solvers snw_solvers_wasm = SNW_SOLVER_TABLE;
#endif
