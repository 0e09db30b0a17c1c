// A small rig with a root bone and things beside its hips, and clips for it that are written as functions of time.
#ifndef TESTS_SUPPORT_ACTS_H
#define TESTS_SUPPORT_ACTS_H

#include "support/support.h"

// The lamp has no bind.
enum { ACT_ROOT, ACT_HIPS, ACT_HEAD, ACT_FOOT, ACT_PROP, ACT_IK, ACT_IK_FOOT, ACT_POST, ACT_LAMP, ACT_JOINTS };

static inline snw_joint joint_at(const char *name, int32_t parent, float x, float y, float z) {
    return (snw_joint){name, parent, {{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}}};
}

static inline snw_skeleton *make_actor(void) {
    const snw_joint joints[ACT_JOINTS] = {
        joint_at("Root", SNW_NONE, 0, 0, 0),      joint_at("Hips", ACT_ROOT, 0, 1, 0),
        joint_at("Head", ACT_HIPS, 0, 0.8f, 0),   joint_at("Foot", ACT_HIPS, 0.1f, -1, 0),
        joint_at("Prop", ACT_ROOT, 0.3f, 1, 0),   joint_at("IK", ACT_ROOT, 0, 0, 0),
        joint_at("IKFoot", ACT_IK, 0.1f, 0, 0),   joint_at("Post", SNW_NONE, 0.5f, 0, 0),
        joint_at("Lamp", SNW_NONE, 0, 1.5f, 0.5f)};
    snw_bind binds[ACT_LAMP];
    for (int32_t j = 0; j < ACT_LAMP; j++)
        binds[j] = (snw_bind){.joint = j, .inverse_bind = snw_matrix_identity()};
    return snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = ACT_JOINTS, .binds = binds,
                                        .bind_count = ACT_LAMP),
                               NULL);
}

// Moves a joint from rest, and turns it.
static inline void move_by(snw_pose *pose, int32_t joint, snw_vec3 offset, snw_quat rotation) {
    snw_transform local = snw_pose_joint(pose, joint);
    local.translation = snw_vec3_add(local.translation, offset);
    local.rotation = rotation;
    snw_pose_set_joint(pose, joint, local);
}

// It lasts a second, and has up to 120 even intervals.
static inline snw_clip *make_act(const snw_skeleton *rig, int32_t intervals, snw_bake_fn *act, void *user) {
    float times[121];
    for (int32_t k = 0; k <= intervals; k++)
        times[k] = (float)k / (float)intervals;
    snw_error error;
    return expect_made(snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = rig, .precision = 1.25e-5f), times,
                                     intervals + 1, act, user, &error),
                       &error);
}

// With root motion applied.
static inline snw_matrix matrix_at(const snw_clip *clip, int32_t joint, float seconds) {
    snw_pose *pose = snw_pose_create(snw_clip_data(clip)->skeleton, NULL);
    expect_ok(snw_clip_sample(clip, seconds, pose));
    snw_matrix root = snw_matrix_from_transform(snw_motion_transform(snw_clip_root_motion(clip, seconds), SNW_Y_UP));
    snw_matrix model = snw_pose_model_matrix(pose, joint);
    snw_pose_destroy(pose);
    return snw_matrix_mul(&root, &model);
}

// A point given in the joint's space.
static inline snw_vec3 point_at(const snw_clip *clip, int32_t joint, float seconds, snw_vec3 point) {
    snw_matrix model = matrix_at(clip, joint, seconds);
    return snw_matrix_point(&model, point);
}

#endif
