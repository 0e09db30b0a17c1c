// How a pose lies in memory, and how a kernel is told which part of it to work on.
//
// A pose holds its joints in the skeleton's order of reach, not in the caller's order. A joint's place in that order is
// its rank. Eight joints make a group, with each component of their transforms in one vector:
//
//     rank    0  1  2  3  4  5  6  7 | 8  9 10 11 ...
//     group   0                      | 1
//     lane    0  1  2  3  4  5  6  7 | 0  1  2  3 ...
//
// The lanes past the last joint hold the identity, so no loop has a remainder.
#ifndef SNW_KERNELS_GROUP_H
#define SNW_KERNELS_GROUP_H

#include "sinew/maths.h"

// Eight is the clip format's constant, whatever the CPU's width.
enum { SNW_LANES = 8 };

// The local transforms of eight joints. The kernels also read it as one run of vectors, in this order.
typedef struct snw_group {
    float rotation[4][SNW_LANES];
    float translation[3][SNW_LANES];
    float scale[3][SNW_LANES];
} snw_group;

// Where each part starts in that run, and its length.
enum { SNW_ROTATION_VECTOR = 0, SNW_TRANSLATION_VECTOR = 4, SNW_SCALE_VECTOR = 7, SNW_GROUP_VECTORS = 10 };

_Static_assert(sizeof(snw_group) == sizeof(float[SNW_GROUP_VECTORS][SNW_LANES]), "a group has no padding");

typedef struct snw_pose snw_pose;

struct snw_pose {
    snw_group *groups;
    float *channels;     // padded to whole vectors
    uint8_t *growing;    // as in a joint set, for a difference that the public calls have made
    snw_matrix *scratch; // a matrix for each joint at least; poses of one thread may share it
    const struct snw_skeleton *skeleton;
    void *user; // of the instance that a world is posing, while the user's own function has the pose
};

// The parts of a group that a joint set may leave out. It always has the rotations.
enum { SNW_PART_TRANSLATION = 1, SNW_PART_SCALE = 2 };

// What a kernel works on: the rotations of the first groups, and those other parts that something animates. The rest of
// a pose is neither read nor written, and does not move.
typedef struct snw_joint_set {
    const uint8_t *parts;   // for each group, its SNW_PART_ flags
    const snw_group *rest;  // what the parts that are left out hold
    const snw_group *still; // what the groups past `group_count` hold
    const uint8_t *growing; // for each group, a bit for each joint that grows out of nothing; or NULL. See loops_add.h
    int32_t group_count;
    int32_t channel_count; // padded to whole vectors
} snw_joint_set;

static inline snw_quat snw_rotation_at(const snw_group *groups, size_t rank) {
    const snw_group *group = &groups[rank / SNW_LANES];
    size_t lane = rank % SNW_LANES;
    return (snw_quat){group->rotation[0][lane], group->rotation[1][lane], group->rotation[2][lane],
                      group->rotation[3][lane]};
}

static inline void snw_set_rotation_at(snw_group *groups, size_t rank, snw_quat rotation) {
    snw_group *group = &groups[rank / SNW_LANES];
    size_t lane = rank % SNW_LANES;
    group->rotation[0][lane] = rotation.x;
    group->rotation[1][lane] = rotation.y;
    group->rotation[2][lane] = rotation.z;
    group->rotation[3][lane] = rotation.w;
}

static inline snw_transform snw_transform_at(const snw_group *groups, size_t rank) {
    const snw_group *group = &groups[rank / SNW_LANES];
    size_t lane = rank % SNW_LANES;
    return (snw_transform){
        .translation = {group->translation[0][lane], group->translation[1][lane], group->translation[2][lane]},
        .rotation = snw_rotation_at(groups, rank),
        .scale = {group->scale[0][lane], group->scale[1][lane], group->scale[2][lane]}};
}

static inline void snw_set_transform_at(snw_group *groups, size_t rank, snw_transform transform) {
    snw_group *group = &groups[rank / SNW_LANES];
    size_t lane = rank % SNW_LANES;
    snw_set_rotation_at(groups, rank, transform.rotation);
    group->translation[0][lane] = transform.translation.x;
    group->translation[1][lane] = transform.translation.y;
    group->translation[2][lane] = transform.translation.z;
    group->scale[0][lane] = transform.scale.x;
    group->scale[1][lane] = transform.scale.y;
    group->scale[2][lane] = transform.scale.z;
}

#endif
