#include "support/support.h"

#include "characters/characters.h"

static snw_vec3 over_ground(const snw_clip *clip, float seconds, const char *joint, snw_pose *pose) {
    expect_ok(snw_clip_sample(clip, seconds, pose));
    snw_vec3 position = position_of(pose, snw_skeleton_find_joint(snw_pose_skeleton(pose), joint));
    return snw_vec3_add(position, snw_clip_root_motion(clip, seconds).translation);
}

static void expect_gait(const snw_model *model, const char *name, float speed, float stance, snw_pose *pose) {
    const snw_clip *clip = snw_model_find_clip(model, name);
    const snw_clip_info *info = snw_clip_data(clip);
    expect_point(snw_clip_root_motion(clip, info->duration).translation, 0, 0, speed * info->duration, 1e-3);
    assert_int_equal(info->marker_count, 2);
    assert_int_equal(info->event_count, 2);
    for (int32_t side = 0; side < 2; side++) {
        const char *toe = side ? "RightToeBase" : "LeftToeBase";
        float flat_at = info->markers[side].time + 0.3f * stance * info->duration;
        snw_vec3 planted = over_ground(clip, flat_at, toe, pose);
        for (int32_t i = 0; i <= 20; i++) {
            float seconds = flat_at + 0.6f * stance * info->duration * (float)i / 20;
            if (seconds <= info->duration)
                expect_point(over_ground(clip, seconds, toe, pose), planted.x, 0.02f, planted.z, 0.008);
        }
        for (int32_t i = 0; i <= 100; i++)
            assert_true(over_ground(clip, info->duration * (float)i / 100, toe, pose).y > 0.012f);
    }
}

TEST(feet_stay_planted_and_loops_close) {
    snw_error error;
    snw_model *model = expect_made(mannequin_create(&error), &error);
    const snw_model_desc *data = snw_model_data(model);
    snw_pose *first = snw_pose_create(data->skeleton, NULL), *last = snw_pose_create(data->skeleton, NULL);
    expect_gait(model, "walk", 1.3f, 0.6f, first);
    expect_gait(model, "run", 3.5f, 0.3f, first);
    for (int32_t c = 0; c < data->clip_count; c++) {
        expect_ok(snw_clip_sample(data->clips[c], 0, first));
        expect_ok(snw_clip_sample(data->clips[c], snw_clip_data(data->clips[c])->duration, last));
        for (int32_t j = 0; j < snw_skeleton_data(data->skeleton)->joint_count; j++)
            expect_near(snw_vec3_distance(position_of(first, j), position_of(last, j)), 0, 3e-4);
    }
    snw_pose_destroy(first);
    snw_pose_destroy(last);
    snw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(feet_stay_planted_and_loops_close)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
