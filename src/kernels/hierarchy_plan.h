// A hierarchy plan says how to get from a local pose to skinning matrices, for one level of detail. All the walking of
// the tree is done once, by asset/hierarchy_plan.c, so the kernels only run down lists. A plan has a list for each of
// two paths, which give the same bits:
//
// - Links, for one character. Each joint's local matrix is written to an array by joint, and the links then chain each
//   onto its parent's, in place. They come in pairs, since a vector holds a row of two matrices.
// - Steps, for eight characters, one in each lane. A model matrix is then 384 bytes, and a whole skeleton of them would
//   push the poses out of the first-level cache. So they live in a few registers, each of which is used again once its
//   joint's children and binds are done with it. For a spine with two arms:
//
//       step     joint        parent  target
//       0        hips         0       1         register 0 is the identity
//       1        chest        1       1         the hips are finished with
//       2        left arm     1       2         the chest is still needed
//       3        left hand    2       2
//       4        right arm    1       1
//
//   The steps follow the order of the binds, and each that emits writes the next skinning matrix.
//
// A socket is a joint's matrix times a fixed one, as a skinning matrix is. So a plan treats sockets as further binds.
#ifndef SNW_KERNELS_HIERARCHY_PLAN_H
#define SNW_KERNELS_HIERARCHY_PLAN_H

#include "kernels/group.h"

enum {
    SNW_NO_RANK = 0xFFFF,
    SNW_IDENTITY_REGISTER = 0,
    SNW_MATRIX_FLOATS = 12,
    SNW_REGISTER_FLOATS = SNW_MATRIX_FLOATS * SNW_LANES,
};

typedef enum snw_emission {
    SNW_EMITS_NOTHING,
    SNW_EMITS_A_BIND,
    SNW_EMITS_AGAIN, // one that has the same matrix as the last, as a finger tip has its joint's
} snw_emission;

// Chains one joint onto its parent, writes the next skinning matrix, or both.
typedef struct snw_chain_step {
    uint16_t rank;   // of the joint, or SNW_NO_RANK if `target` holds its matrix already
    uint16_t parent; // these two are registers
    uint16_t target;
    uint8_t emits;     // an snw_emission
    uint8_t is_scaled; // at rest
} snw_chain_step;

// A joint to chain. In a pair of links, neither joint is the other's parent, but both may be the same joint.
typedef struct snw_link {
    int16_t joint;
    int16_t parent; // or SNW_NONE
} snw_link;

typedef struct snw_hierarchy_plan {
    const snw_chain_step *steps;
    const snw_link *links;
    const int16_t *ranked_joints;    // the skeleton's
    const int16_t *bind_joints;      // for each bind, its own joint, or the nearest ancestor that this plan chains
    const snw_matrix *inverse_binds; // with the joints between those two folded in
    int32_t step_count;
    int32_t link_count; // even
    int32_t bind_count;
    int32_t socket_count; // which follow the binds, in the two arrays above and in the steps
    int32_t register_count;
    int32_t group_count; // how many groups of a pose it reads
} snw_hierarchy_plan;

#endif
