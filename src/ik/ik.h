// Turning joints from outside their own space, which the solvers and retargeting share.
#ifndef SNW_IK_IK_H
#define SNW_IK_IK_H

#include "asset/skeleton.h"
#include "core/number.h"
#include "sinew/ik.h"

static inline int32_t snw_parent_of(const snw_skeleton *skeleton, int32_t joint) {
    return skeleton->data.joints[joint].parent;
}

// Whether `joint` is a descendant of `ancestor`. False if either is not a joint.
static inline bool snw_is_below(const snw_skeleton *skeleton, int32_t joint, int32_t ancestor) {
    return snw_ik_chain_length(skeleton, ancestor, joint) > 1;
}

static inline bool snw_is_usable_vector(snw_vec3 v) {
    return snw_is_usable(v.x) && snw_is_usable(v.y) && snw_is_usable(v.z);
}

static inline bool snw_is_zero_vector(snw_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static inline snw_vec3 snw_add_scaled(snw_vec3 a, snw_vec3 b, float factor) {
    return snw_vec3_add(a, snw_vec3_scale(b, factor));
}

// The part of `v` at right angles to a unit `axis`.
static inline snw_vec3 snw_across(snw_vec3 v, snw_vec3 axis) {
    return snw_add_scaled(v, axis, -snw_vec3_dot(v, axis));
}

static inline snw_vec3 snw_direction(snw_vec3 from, snw_vec3 to) {
    return snw_vec3_normalize(snw_vec3_sub(to, from));
}

static inline snw_vec3 snw_up_vector(snw_axes axes) {
    return snw_up_axis(axes) == 1 ? (snw_vec3){0, 1, 0} : (snw_vec3){0, 0, 1};
}

static inline snw_vec3 snw_front_vector(snw_axes axes) {
    return snw_up_axis(axes) == 1 ? (snw_vec3){0, 0, 1} : (snw_vec3){0, axes == SNW_Z_UP ? -1.0f : 1.0f, 0};
}

static inline snw_quat snw_rotation_of(const snw_matrix *matrix) {
    return snw_matrix_to_transform(matrix).rotation;
}

// The identity if the matrix is flat.
snw_matrix snw_inverse_of(const snw_matrix *matrix);

// A unit vector at right angles to a unit `axis`: toward `wanted`, if that leaves the axis at all.
snw_vec3 snw_perpendicular(snw_vec3 axis, snw_vec3 wanted);

// Takes the direction `from` to `to` exactly, and `from_side` as near to `to_side` as that allows.
snw_quat snw_align(snw_vec3 from, snw_vec3 from_side, snw_vec3 to, snw_vec3 to_side);

// The signed angle of a rotation's part about a unit axis.
float snw_twist_angle(snw_quat q, snw_vec3 axis);

// No more of a rotation than `most` radians. Zero is no limit.
snw_quat snw_limit_turn(snw_quat q, float most);

// A turn in model space as seen from inside `space`, which may be mirrored.
snw_quat snw_turn_within(const snw_matrix *space, snw_quat turn);

// A joint's matrix in the space of one of its ancestors, or in model space for SNW_NONE.
snw_matrix snw_matrix_under(const snw_pose *pose, int32_t joint, int32_t ancestor);

snw_vec3 snw_joint_position(const snw_pose *pose, int32_t joint);
snw_quat snw_local_rotation(const snw_pose *pose, int32_t joint);

// Normalises, and ignores a rotation that is not finite.
void snw_set_local_rotation(snw_pose *pose, int32_t joint, snw_quat rotation);

// Turns a joint, in its parent's space.
void snw_turn_joint(snw_pose *pose, int32_t joint, snw_quat turn);

// Leaves a joint `weight` of the way from `animated` to the rotation that it has.
void snw_weigh_rotation(snw_pose *pose, int32_t joint, snw_quat animated, float weight);

void snw_set_model_rotation(snw_pose *pose, int32_t joint, snw_quat rotation);
void snw_move_joint(snw_pose *pose, int32_t joint, snw_vec3 model_offset);

// A solver's notes on one joint of a chain. A pose's scratch has room for one for each joint.
typedef struct snw_chain_link {
    snw_quat animated;
    snw_vec3 goal;
    int32_t joint;
} snw_chain_link;

// Lists a chain in the pose's scratch, from its root down.
snw_chain_link *snw_list_chain(snw_pose *pose, int32_t tip, int32_t length);

#endif
