// A pose with one joint changed.
#ifndef TESTS_SUPPORT_POSES_H
#define TESTS_SUPPORT_POSES_H

#include "support/support.h"

static inline snw_pose *posed(const snw_skeleton *body, int32_t joint, snw_quat rotation, float x) {
    snw_pose *pose = snw_pose_create(body, NULL);
    snw_transform local = snw_pose_joint(pose, joint);
    local.rotation = rotation;
    local.translation.x += x;
    expect_ok(snw_pose_set_joint(pose, joint, local));
    return pose;
}

#endif
