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

// Over a shorter time, in seconds, a velocity would be mostly rounding.
#define SNW_SHORTEST_STEP 1e-6f

// Inverts a space to solve in. Returns false, and writes the identity, if it is scaled to nothing or nearly so, which
// is how artists hide things. A solver then leaves the pose alone.
bool snw_invert_space(const snw_matrix *space, snw_matrix *inverse);

// The same for the space of a joint's parent, from model space.
static inline bool snw_invert_parent(const snw_pose *pose, int32_t joint, snw_matrix *to_parent) {
    snw_matrix parent = snw_pose_model_matrix(pose, snw_parent_of(pose->skeleton, joint));
    return snw_invert_space(&parent, to_parent);
}

// From model space to a joint's, at rest. A joint that is hidden at rest counts as unscaled, since a clip may show it.
snw_matrix snw_rest_to_joint(const snw_skeleton *skeleton, int32_t joint);

// A vector that has been through an inverse can be too long to square. This shortens it, and keeps its direction.
static inline snw_vec3 snw_bounded(snw_vec3 v) {
    float largest = snw_largest_component(v);
    return snw_vec3_scale(v, SNW_MAX_MAGNITUDE / SNW_MAX(largest, SNW_MAX_MAGNITUDE));
}

// The defaults of `bend` and `forward`. They depend only on the rig, so a modifier works them out when it compiles.
snw_vec3 snw_usual_bend(const snw_skeleton *skeleton, const snw_two_bone *limb);
snw_vec3 snw_usual_forward(const snw_skeleton *skeleton, int32_t tip);

// NULL stands for the identity.
static inline bool snw_is_usable_placement(const snw_matrix *world) {
    return !world || SNW_ALL_USABLE(*world);
}

static inline bool snw_is_usable_dt(float dt) {
    return snw_is_usable(dt) && dt >= 0;
}

#endif
