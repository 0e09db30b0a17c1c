// The solvers, over whichever vector layer has been defined. Each lane is a character.
//
// A lane's result must not depend on its neighbours. So a choice is a select, and a branch may only skip work that no
// lane would select. No lane may divide by zero or take the root of a negative number, even if its result is then
// thrown away, since games run with floating-point traps on.

// A function that takes a struct of vectors by value should be LANE_INLINE if a frame runs it. gcc passes one in
// halves, and the callee's whole loads then wait for those stores.
//
// Plain C takes eight lines for a vector's one, and would take minutes to compile with all of this inlined. As with
// SNW_INLINE, nothing is forced without the optimiser.
#if defined(SOLVERS_ARE_PLAIN) && defined(__GNUC__)
#define LANE_INLINE __attribute__((noinline))
#elif defined(__GNUC__) && defined(__OPTIMIZE__)
#define LANE_INLINE inline __attribute__((always_inline))
#else
#define LANE_INLINE inline
#endif

#include "kernels/loops_common.h"

#include "ik/lanes/vectors.h"

#include "ik/lanes/turns.h"

#include "ik/lanes/joints.h"

#include "ik/lanes/aim.h"
#include "ik/lanes/chain.h"
#include "ik/lanes/spring.h"
#include "ik/lanes/targets.h"
#include "ik/lanes/two_bone.h"

#include "ik/lanes/path.h"

#include "ik/lanes/colliders.h"

#include "ik/lanes/springs.h"

#include "ik/lanes/stance.h"

#include "ik/lanes/feet.h"

#include "ik/lanes/lean.h"
#include "ik/lanes/long_leg.h"

#include "ik/lanes/plant.h"

#include "ik/lanes/trunk.h"

#include "ik/lanes/body_limbs.h"

#include "ik/lanes/posture.h"

#include "ik/lanes/full_body.h"

#include "ik/lanes/stride.h"

#define SNW_SOLVER_TABLE                                                                               \
    {                                                                                                  \
        .two_bone = solve_two_bone, .aim = solve_aim, .chain = solve_chain, .spring = solve_spring,    \
        .springs = solve_springs, .probe_feet = probe_ground, .plant_feet = plant_on_ground,           \
        .full_body = solve_full_body, .stride = solve_stride, .reach_from_world = locate_world_points, \
        .reach_for_socket = locate_socket                                                              \
    }
