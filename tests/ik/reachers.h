// A biped that is ready for full-body IK.
#ifndef TESTS_IK_REACHERS_H
#define TESTS_IK_REACHERS_H

#include "support/bipeds.h"

typedef struct reacher {
    biped rig;
    snw_full_body body;
    snw_pose *animated, *pose;
} reacher;

// The animation is the rest pose, or that moment of a walk if it is not 0.
static inline void make_reacher(reacher *r, biped_style style, float walked) {
    make_biped(&r->rig, style);
    snw_error error;
    r->body.size = sizeof r->body;
    if (snw_find_full_body(r->rig.skeleton, NULL, &r->body, &error) != SNW_OK)
        fail_msg("%s", error.message);
    r->animated = snw_pose_create(r->rig.skeleton, NULL);
    r->pose = snw_pose_create(r->rig.skeleton, NULL);
    if (walked > 0) {
        snw_clip *clip = make_walk(&r->rig, true);
        expect_ok(snw_clip_sample(clip, walked, r->animated));
        snw_clip_destroy(clip);
    }
}

static inline void free_reacher(reacher *r) {
    snw_pose_destroy(r->animated);
    snw_pose_destroy(r->pose);
    snw_skeleton_destroy(r->rig.skeleton);
}

// The trunk's parts are all on side 0.
static inline int32_t part_of(const reacher *r, int side, int part) {
    return r->rig.parts[side][part];
}

static inline void reach(reacher *r, const snw_body_target *targets, int32_t count, float weight) {
    expect_ok(snw_pose_copy(r->animated, r->pose));
    expect_ok(snw_ik_full_body(r->pose, &r->body, targets, count, weight, NULL));
}

#endif
