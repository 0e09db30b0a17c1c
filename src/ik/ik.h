// What the solvers share.
#ifndef SNW_IK_IK_H
#define SNW_IK_IK_H

#include "pose/joints.h"
#include "sinew/ik.h"

// A solver's notes on one joint of a chain. A pose's scratch has room for one for each joint.
typedef struct snw_chain_link {
    snw_quat animated;
    snw_vec3 goal;
    int32_t joint;
} snw_chain_link;

// Lists a chain in the pose's scratch, from its root down.
snw_chain_link *snw_list_chain(snw_pose *pose, int32_t tip, int32_t length);

// Leaves each of the first `count` joints `weight` of the way from its animated rotation to its solved one.
void snw_weigh_chain(snw_pose *pose, const snw_chain_link *links, int32_t count, float weight);

#endif
