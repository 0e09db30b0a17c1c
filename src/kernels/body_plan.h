// How the kernels give eight characters their proportions. A plan holds what is the same for every body on a rig, and a
// body is only a run of floats:
//
//   | snw_body_header | an snw_joint_factors for each rank | matrices of the binds that are folded, and of sockets |
//
// Proportions act twice. They change the local pose, before the modifiers: `length` moves the children, and `size`
// scales the joint. Then `length` and `width` stretch the mesh, between a joint's model matrix and its inverse bind,
// where no child can inherit it:
//
//   skinning = model * (width * I + (length - width) * axis * axis') * inverse bind
//
// In between, the hips rise or sink until the lowest sole is as high as it was. That is measured in each pose, since
// no fixed ratio is right for a long thigh both when it stands and when it crouches.
#ifndef SNW_KERNELS_BODY_PLAN_H
#define SNW_KERNELS_BODY_PLAN_H

#include "kernels/group.h"

// The kernels read each of these two as half a vector.

typedef struct snw_body_header {
    float stride;                 // the length of its legs over the rig's
    float half_sine, half_cosine; // of the pitch that stands its front legs and its hind legs on one floor
    float unused;
} snw_body_header;

typedef struct snw_joint_factors {
    float parent_gain; // the parent's length, less 1
    float size;
    float width;
    float axis_gain; // its length, less its width
} snw_joint_factors;

enum { SNW_FACTOR_FLOATS = 4 };

// In floats, from the start of a body.
static inline size_t snw_factors_at(size_t rank) {
    return (1 + rank) * SNW_FACTOR_FLOATS;
}

// A joint on the way from a root down to a sole.
typedef struct snw_support {
    int32_t parent;  // among the supports, or SNW_NONE
    float clearance; // its height when its flesh touches the floor
    uint16_t rank;
    bool may_touch;
    bool has_children; // among the supports
} snw_support;

// What fitting knows of a support in eight poses.
typedef struct snw_support_notes {
    float up[3][SNW_LANES]; // a point of its own space is higher than the joint by the dot product with this
    float height[SNW_LANES];
    float size[SNW_LANES]; // with those of its ancestors
} snw_support_notes;

// The hips turn by a body's pitch, in their own space. Each leg turns back by as much, in its parent's.
typedef struct snw_pitched_joint {
    snw_vec3 axis;
    uint16_t rank;
    bool is_hips;
} snw_pitched_joint;

typedef struct snw_body_plan {
    const snw_vec3 *parent_axes; // by rank: the direction of the parent's bone, in the parent's space
    const snw_support *supports; // from the root down to the hips, and then the rest, parents first
    const snw_pitched_joint *pitched;
    int32_t support_count; // 0 for a rig without legs
    int32_t hips;          // among the supports
    int32_t fork;          // likewise: the deepest that all the legs hang from
    int32_t pitched_count; // 0 unless it has front legs and hind legs
    int32_t joint_count;
    int32_t group_count; // that hold the supports
    snw_vec3 up;
} snw_body_plan;

// How a body changes one inverse bind of a hierarchy plan.
typedef struct snw_bind_stretch {
    snw_vec3 axis;
    float along[4]; // the axis times the inverse bind
    uint32_t at;    // in floats: its joint's factors, or the whole matrix if it has one
    bool has_matrix;
} snw_bind_stretch;

typedef struct snw_body_lanes {
    const float *floats[SNW_LANES];
} snw_body_lanes;

#endif
