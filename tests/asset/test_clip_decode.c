#include "support/support.h"

#include "asset/clip.h"
#include "pose/pose.h"

TEST(a_step_stays_a_step_and_times_are_clamped) {
    snw_skeleton *body = make_body(NULL);
    const snw_track track = {.kind = SNW_TRACK_TRANSLATION,
                             .interpolation = SNW_STEP,
                             .target = HIPS,
                             .key_count = 3,
                             .times = (const float[]){0, 0.37f, 1},
                             .values = (const float[]){0, 1, 0, 2, 1, 0, 3, 1, 0}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = &track, .track_count = 1), NULL);
    snw_pose *pose = snw_pose_create(body, NULL);
    const float times[] = {-1, 0.36999f, 0.37f, 0.99999f, 5};
    const float xs[] = {0, 0, 2, 2, 3};
    for (int i = 0; i < COUNT(times); i++) {
        snw_clip_sample(clip, times[i], pose);
        expect_point(position_of(pose, HIPS), xs[i], 1, 0, 1e-6);
    }
    assert_int_equal(snw_clip_sample(clip, NAN, pose), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(pose);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(body);
}

// The sampler finds a block only by reading all those before it, so a part that snw_clip_add_parts missed would spoil
// every group after it.
TEST(the_parts_that_a_clip_reports_are_enough_to_decode_it) {
    enum { JOINTS = 30, GROUPS = 4 };
    uint64_t seed = 7;
    snw_skeleton *skeleton = make_random_skeleton(&seed, JOINTS, SNW_KERNELS_BEST);
    assert_int_equal(skeleton->group_count, GROUPS);
    const float times[] = {0, 0.5f, 1};
    const float vectors[] = {1, 1, 1, 1.2f, 1.1f, 0.8f, 0.9f, 1, 1.3f};
    const snw_quat rotations[] = {turn('x', 10), turn('y', 30), turn('z', -20)};
    const int16_t *ranked = skeleton->ranked_joints;
    snw_track tracks[] = {
        {.kind = SNW_TRACK_SCALE, .target = ranked[0], .values = vectors},
        {.kind = SNW_TRACK_TRANSLATION, .target = ranked[SNW_LANES], .values = vectors},
        // A step stays off the grid, with keys of its own.
        {.kind = SNW_TRACK_TRANSLATION, .interpolation = SNW_STEP, .target = ranked[2 * SNW_LANES], .values = vectors},
        {.kind = SNW_TRACK_ROTATION, .target = ranked[3 * SNW_LANES], .values = &rotations[0].x},
    };
    for (int i = 0; i < COUNT(tracks); i++) {
        tracks[i].times = times;
        tracks[i].key_count = COUNT(times);
    }
    snw_error error;
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = tracks, .track_count = COUNT(tracks)), &error);
    expect_made(clip, &error);
    assert_true(clip->keyed_count > 0);

    uint8_t parts[GROUPS] = {0};
    snw_clip_add_parts(clip, parts);
    const uint8_t expected[GROUPS] = {SNW_PART_SCALE, SNW_PART_TRANSLATION, SNW_PART_TRANSLATION, 0};
    assert_memory_equal(parts, expected, sizeof parts);

    snw_joint_set joint_set = skeleton->everything;
    joint_set.parts = parts;
    snw_pose *whole = snw_pose_create(skeleton, NULL);
    snw_pose *narrow = snw_pose_create(skeleton, NULL);
    expect_ok(snw_clip_sample(clip, 0.75f, whole));
    memset(narrow->groups, 0, GROUPS * sizeof(snw_group));
    snw_clip_decode(clip, 0.75, skeleton->kernels, &joint_set, narrow);
    snw_pose_complete(narrow, &joint_set);
    assert_memory_equal(narrow->groups, whole->groups, GROUPS * sizeof(snw_group));
    snw_pose_destroy(narrow);
    snw_pose_destroy(whole);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_stays_a_step_and_times_are_clamped),
        cmocka_unit_test(the_parts_that_a_clip_reports_are_enough_to_decode_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
