#include "support/support.h"

TEST(an_edit_trims_renames_and_closes_the_loop) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *raw = make_spin(body, ARM, turn('z', 0), turn('z', 80), 2);
    const snw_clip_event events[] = {{"late", 1.8f, 0}, {"kept", 1, 0}};
    snw_clip *marked = snw_clip_edit(raw, SNW_DESC(snw_clip_edit_desc, .events = events, .event_count = 2), NULL);
    snw_clip *clip = snw_clip_edit(
        marked, SNW_DESC(snw_clip_edit_desc, .name = "part", .start = 0.5f, .end = 1.5f, .loop_blend = 0.25f), NULL);
    const snw_clip_info *info = snw_clip_data(clip);
    assert_string_equal(info->name, "part");
    assert_int_equal(info->event_count, 1);
    expect_near(info->events[0].time, 0.5, 1e-6);
    snw_pose *pose = snw_pose_create(body, NULL);
    const float times[] = {0, 0.75f, 1}, degrees[] = {20, 50, 20};
    for (int i = 0; i < 3; i++) {
        snw_clip_sample(clip, times[i], pose);
        expect_near(snw_quat_angle(snw_pose_joint(pose, ARM).rotation) * 180 / SNW_PI, degrees[i], 0.05);
    }
    snw_pose_destroy(pose);
    snw_clip_destroy(clip);
    snw_clip_destroy(marked);
    snw_clip_destroy(raw);
    snw_skeleton_destroy(body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_trims_renames_and_closes_the_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
