// Chains to solve, and what every solver must keep.
#ifndef TESTS_IK_CHAINS_H
#define TESTS_IK_CHAINS_H

#include "support/support.h"

#include "sinew/ik.h"

enum { LINKS = 7, TRIALS = 400 };

// A random chain under a root that is turned, scaled and perhaps mirrored.
static inline snw_pose *make_chain(uint64_t *seed, float bone) {
    snw_joint joints[LINKS];
    for (int32_t j = 0; j < LINKS; j++) {
        joints[j] = (snw_joint){"link", j - 1, {random_vector(seed, bone), {0, 0, 0, 1}, {1, 1, 1}}};
        joints[j].rest.rotation = random_rotation(seed, 3);
    }
    float size = random_between(seed, 0.5f, 2);
    joints[0].rest.scale = snw_vec3_make(random_below(seed, 2) ? size : -size, size, size);
    joints[2].rest.scale.y = random_below(seed, 2) ? 1.0f : -1.0f;
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = LINKS), NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    assert_non_null(pose);
    return pose;
}

static inline snw_transform rest_of(const snw_pose *pose, int32_t joint) {
    return snw_skeleton_data(snw_pose_skeleton(pose))->joints[joint].rest;
}

static inline snw_quat turn_from_rest(const snw_pose *pose, int32_t joint) {
    return snw_quat_mul(snw_quat_inverse(rest_of(pose, joint).rotation), snw_pose_joint(pose, joint).rotation);
}

static inline void expect_rest_lengths(const snw_pose *pose) {
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_pose_skeleton(pose));
    const snw_matrix *rest = snw_skeleton_rest_matrices(snw_pose_skeleton(pose));
    for (int32_t j = 1; j < rig->joint_count; j++)
        expect_near(snw_vec3_distance(position_of(pose, j), position_of(pose, rig->joints[j].parent)),
                    snw_vec3_distance(snw_matrix_position(&rest[j]), snw_matrix_position(&rest[rig->joints[j].parent])),
                    1e-5);
}

static inline snw_pose *body_pose(void) {
    snw_skeleton *skeleton = make_body(NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    return pose;
}

static inline snw_matrix placed_at(float x, float y, float z) {
    return snw_matrix_from_transform((snw_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}});
}

#endif
