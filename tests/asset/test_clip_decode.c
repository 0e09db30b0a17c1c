#include "support/support.h"

TEST(a_step_stays_a_step_and_times_are_clamped) {
    snw_skeleton *body = make_body(NULL);
    const snw_track track = {SNW_TRACK_TRANSLATION,
                             SNW_STEP,
                             HIPS,
                             3,
                             (const float[]){0, 0.37f, 1},
                             (const float[]){0, 1, 0, 2, 1, 0, 3, 1, 0}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = &track, .track_count = 1), NULL);
    snw_pose *pose = snw_pose_create(body, NULL);
    const float times[] = {-1, 0.36999f, 0.37f, 0.99999f, 5}, xs[] = {0, 0, 2, 2, 3};
    for (int i = 0; i < COUNT(times); i++) {
        snw_clip_sample(clip, times[i], pose);
        expect_point(position_of(pose, HIPS), xs[i], 1, 0, 1e-6);
    }
    assert_int_equal(snw_clip_sample(clip, NAN, pose), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(pose), snw_clip_destroy(clip), snw_skeleton_destroy(body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_stays_a_step_and_times_are_clamped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
