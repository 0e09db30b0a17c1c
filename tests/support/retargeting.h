// What the tests of retargeting and mirroring share.
#ifndef TESTS_SUPPORT_RETARGETING_H
#define TESTS_SUPPORT_RETARGETING_H

#include "support/bipeds.h"

#include "sinew/retarget.h"

static inline snw_clip *retargeted(const snw_clip *clip, const snw_skeleton *onto, snw_contact_mode contacts,
                                   const char *map) {
    snw_error error;
    return expect_made(
        snw_clip_retarget(clip, onto, SNW_DESC(snw_retarget_desc, .contacts = contacts, .map = map), &error), &error);
}

static inline void expect_same_motion(const snw_clip *got, const snw_clip *want, float scale, float tolerance) {
    for (int32_t j = 0; j < snw_skeleton_data(snw_clip_data(want)->skeleton)->joint_count; j++)
        for (int k = 0; k <= 10; k++)
            expect_near(snw_vec3_distance(place_at(got, j, (float)k / 10),
                                          snw_vec3_scale(place_at(want, j, (float)k / 10), scale)),
                        0, tolerance);
}

static inline biped_style other_style(int convention) {
    return (biped_style){.convention = convention,
                         .extra_spines = convention % 3,
                         .axes_seed = 7 + (uint64_t)convention,
                         .arm_drop = 0.7f,
                         .yaw = SNW_PI / 2 * (float)convention,
                         .unit = convention % 2 ? 100 : 1,
                         .shorter_shins = 0.2f,
                         .twist_joints = convention == RIGIFY};
}

#endif
