// What the solvers share.
//
// Each solves at full strength, in the pose itself, and then takes its joints back toward the animation by its weight.
#ifndef SNW_IK_IK_H
#define SNW_IK_IK_H

#include "pose/joints.h"
#include "sinew/ik.h"

// A solver's notes on one joint of a chain. A pose's scratch has room for one for each joint.
typedef struct snw_chain_joint {
    snw_quat animated; // its local rotation before solving
    snw_vec3 target;   // in its parent's space; only chain.c uses it
    int32_t joint;
} snw_chain_joint;

// Lists the `length` joints that end at `tip` in the pose's scratch, from the highest down.
snw_chain_joint *snw_list_chain(snw_pose *pose, int32_t tip, int32_t length);

// Leaves each of the first `count` joints `weight` of the way from its animated rotation to its solved one.
void snw_weigh_chain(snw_pose *pose, const snw_chain_joint *joints, int32_t count, float weight);

// NULL stands for the identity.
static inline bool snw_is_usable_placement(const snw_matrix *world) {
    return !world || SNW_ALL_USABLE(*world);
}

static inline bool snw_is_usable_dt(float dt) {
    return snw_is_usable(dt) && dt >= 0;
}

#endif
