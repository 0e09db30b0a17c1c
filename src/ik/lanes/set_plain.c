// The solvers in plain C.
#include "ik/full_body.h"

#include "kernels/vector_plain.h"

#define SOLVERS_ARE_PLAIN
#include "ik/lanes/solvers.h"

const snw_solvers snw_solvers_plain = SNW_SOLVER_TABLE;
