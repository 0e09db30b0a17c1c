// A skeleton: the caller's joints, and what is worked out from them once for the kernels. It never changes after that.
//
// A joint has two numbers. Its index is the caller's, and parents come first. Its rank is its place in a pose, as
// kernels/group.h draws it. A bind is a joint with an inverse bind matrix, and gives one skinning matrix.
#ifndef SNW_ASSET_SKELETON_H
#define SNW_ASSET_SKELETON_H

#include "core/axes.h"
#include "core/geometry.h"
#include "core/memory.h"
#include "core/names.h"
#include "kernels/kernels.h"
#include "sinew/pose.h"

// All the joints; without fingers and the like; and without hands, feet and head as well.
enum { SNW_DETAIL_LEVELS = 3 };

// In metres. Tolerances are stated for a character of this height, and scaled by a skeleton's extent.
#define SNW_USUAL_HEIGHT 1.8f

// How the rest pose stands, in model space. IK takes its defaults from this.
typedef struct snw_rest_body {
    snw_vec3 front;  // a unit vector along the ground, which is that of its axes if the rig shows none
    bool is_upright; // it shows a front, and is taller than it is long that way, as a person is and a dog is not
    float bottom;    // the height of the lowest joint that hangs below its parent
} snw_rest_body;

// Artists hide a joint with a scale of 0, or of 0.001 where a tool refuses that. Anything under this counts.
#define SNW_HIDDEN_SCALE 0.002f

struct snw_skeleton {
    snw_arena arena;
    snw_references references;
    snw_skeleton_desc data;
    const snw_kernels *kernels;
    uint64_t hash; // of all that poses depend on

    // Ranks are in order of reach, so parents come first, a level of detail is a prefix, and the joints of a group need
    // about the same precision. Joints that no bind depends on come last.
    int32_t group_count;
    int32_t root_groups; // those up to the last root that a bind depends on
    uint16_t *joint_ranks;
    int16_t *ranked_joints; // SNW_NONE in the lanes past the last joint
    snw_pose rest;
    snw_joint_set everything;

    int32_t depth; // joints in its longest chain

    snw_matrix *rest_matrices; // in model space
    float *radius;             // of each joint's farthest vertex, in its own space
    float *reach;              // how far from each joint, at rest, is the farthest joint or vertex that it moves
    bool *is_hidden;           // by its own scale at rest, which then says nothing of its size or its units

    snw_rest_body body;

    snw_hierarchy_plan model_plan; // only links, for every joint
    snw_hierarchy_plan plans[SNW_DETAIL_LEVELS];

    snw_name_table joint_names, channel_names;
    snw_name_table bare_joint_names, bare_channel_names; // without their namespaces
};

// `ranked_joints` is the order that stored clips were compressed in, or NULL to choose one.
snw_skeleton *snw_skeleton_create_ordered(const snw_skeleton_desc *desc, const int16_t *ranked_joints,
                                          snw_error *error);

// It needs only the joints and their rest matrices.
snw_rest_body snw_measure_rest_body(const snw_skeleton *skeleton);

// Orders the ranks, and fills in the rest pose, the reaches and the plans.
bool snw_skeleton_lay_out(snw_skeleton *skeleton, const int16_t *ranked_joints, snw_error *error);

// Poses that hold `still` in their groups from `group_count` on, and in the joints that `moves` leaves out. A bind down
// there then costs one product, not two.
typedef struct snw_plan_desc {
    int32_t group_count; // the plan may take more, for the roots of binds; those of sockets must be within it
    const snw_group *still;
    const bool *moves; // NULL for all; it must include the ancestors of what it includes
    const snw_bind *sockets;
    int32_t socket_count;
} snw_plan_desc;

bool snw_plan_hierarchy(const snw_skeleton *skeleton, const snw_plan_desc *desc, snw_arena *arena,
                        snw_hierarchy_plan *plan);

// The part of the skeleton's `model_plan` for its first groups.
snw_hierarchy_plan snw_plan_first_groups(const snw_skeleton *skeleton, int32_t group_count);

// Plans the model matrix of every joint, whether or not a bind depends on it. The plan has no steps and no binds.
bool snw_plan_model_matrices(const snw_skeleton *skeleton, snw_arena *arena, snw_hierarchy_plan *plan);

// A pose's scratch holds a matrix for each joint, or this many bytes for each joint of a chain.
enum { SNW_SCRATCH_PER_LEVEL = 400 };

static inline size_t snw_scratch_bytes(const snw_skeleton *skeleton) {
    return SNW_MAX((size_t)skeleton->data.joint_count * sizeof(snw_matrix),
                   (size_t)skeleton->depth * SNW_SCRATCH_PER_LEVEL);
}

static inline int32_t snw_group_of(const snw_skeleton *skeleton, int32_t joint) {
    return skeleton->joint_ranks[joint] / SNW_LANES;
}

static inline bool snw_has_joint(const snw_skeleton *skeleton, int32_t joint) {
    return joint >= 0 && joint < skeleton->data.joint_count;
}

static inline int32_t snw_parent_of(const snw_skeleton *skeleton, int32_t joint) {
    return skeleton->data.joints[joint].parent;
}

static inline snw_vec3 snw_rest_position(const snw_skeleton *skeleton, int32_t joint) {
    return snw_matrix_position(&skeleton->rest_matrices[joint]);
}

static inline float snw_rest_height(const snw_skeleton *skeleton, int32_t joint) {
    return snw_vec3_dot(snw_rest_position(skeleton, joint), snw_up_vector(skeleton->data.axes));
}

// From one joint to another in model space, at rest.
static inline float snw_rest_distance(const snw_skeleton *skeleton, int32_t a, int32_t b) {
    return snw_vec3_distance(snw_rest_position(skeleton, a), snw_rest_position(skeleton, b));
}

// How long one unit of a joint's local translation is in model space, at rest.
static inline float snw_parent_scale(const snw_skeleton *skeleton, int32_t joint) {
    int32_t parent = snw_parent_of(skeleton, joint);
    return parent == SNW_NONE ? 1 : snw_matrix_largest_scale(&skeleton->rest_matrices[parent]);
}

// How many joints lie from `root` down to `tip`, both included. 0 if `tip` is neither `root` nor below it.
int32_t snw_chain_length(const snw_skeleton *skeleton, int32_t root, int32_t tip);

// Whether `joint` is a descendant of `ancestor`. False if either is not a joint.
static inline bool snw_is_below(const snw_skeleton *skeleton, int32_t joint, int32_t ancestor) {
    return snw_chain_length(skeleton, ancestor, joint) > 1;
}

// The deepest joint that is, or is above, both. SNW_NONE if there is none.
int32_t snw_common_ancestor(const snw_skeleton *skeleton, int32_t a, int32_t b);

// Ends a message about a joint that is missing.
const char *snw_suggest_joint(const snw_skeleton *skeleton, snw_suggestion *suggestion);

#endif
