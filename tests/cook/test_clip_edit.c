#include "support/acts.h"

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

// What a clip does, and what its loop must keep of that.
typedef struct stride {
    int32_t joint;
    snw_vec3 shift;
    float degrees;
    bool foot_stays;
    const char *root_motion;
    uint32_t root_axes;
    snw_vec3 kept_shift;
    float kept_degrees;
} stride;

// The head and the prop end 2 cm higher than they began, which is always a seam.
static void act_stride(void *user, float u, snw_pose *out) {
    const stride *s = user;
    snw_vec3 shift = snw_vec3_scale(s->shift, u);
    snw_quat yaw = turn('y', s->degrees * u);
    move_by(out, s->joint, shift, yaw);
    move_by(out, ACT_HEAD, snw_vec3_make(0, 0.02f * u, 0), turn('y', 0));
    if (s->foot_stays)
        move_by(out, ACT_FOOT, snw_vec3_scale(shift, -1), snw_quat_inverse(yaw));
    snw_vec3 swing = snw_vec3_sub(snw_quat_rotate(yaw, snw_vec3_make(0.3f, 0, 0)), snw_vec3_make(0.3f, 0, 0));
    if (s->joint == ACT_HIPS && !s->foot_stays)
        move_by(out, ACT_PROP, snw_vec3_add(shift, swing), yaw);
    move_by(out, ACT_PROP, snw_vec3_make(0, 0.02f * u, 0), snw_pose_joint(out, ACT_PROP).rotation);
}

TEST(a_loop_keeps_a_step_or_a_turn_and_eases_a_sway) {
    stride strides[] = {
        {ACT_HIPS, {2, 0.03f, 2}, 90, .kept_shift = {2, 0, 2}, .kept_degrees = 90},
        {ACT_HIPS, {0, 0, 0}, -170, .kept_degrees = -170},
        {ACT_HIPS, {0, 0, 0}, 8, .kept_degrees = 8},
        {ACT_HIPS, {0.05f, 0, 0}, .kept_shift = {0.05f, 0, 0}},
        {ACT_ROOT, {0, 0, 0.1f}, 45, .kept_shift = {0, 0, 0.1f}, .kept_degrees = 45},
        {ACT_HIPS, {0.05f, 0, 0}, 8, .foot_stays = true},
        {ACT_HIPS, {0.005f, 0, 0}, 1, .root_motion = "Hips", .kept_shift = {0.005f, 0, 0}, .kept_degrees = 1},
        {ACT_HIPS, {0.005f, 0, 0}, 1, .root_motion = "pelvis", .kept_shift = {0.005f, 0, 0}, .kept_degrees = 1},
        {ACT_HIPS, {0.05f, 0, 1}, 8, .root_motion = "Hips", .root_axes = SNW_ROOT_Z, .kept_shift = {0, 0, 1}},
    };
    snw_skeleton *rig = make_actor();
    for (int i = 0; i < COUNT(strides); i++) {
        const stride *s = &strides[i];
        snw_clip *clip = make_act(rig, 30, act_stride, &strides[i]);
        snw_clip *loop = snw_clip_edit(
            clip,
            SNW_DESC(snw_clip_edit_desc, .loop_blend = 0.2f, .root_motion = s->root_motion, .root_axes = s->root_axes),
            NULL);
        const int32_t joints[] = {ACT_HIPS, ACT_HEAD, ACT_FOOT, ACT_PROP};
        const snw_vec3 point = {0, 0, 0.2f};
        for (int k = 0; k < COUNT(joints); k++) {
            snw_vec3 want = snw_quat_rotate(turn('y', s->kept_degrees), point_at(clip, joints[k], 0, point));
            want = snw_vec3_add(want, s->kept_shift);
            expect_point(point_at(loop, joints[k], 1, point), want.x, want.y, want.z, 2e-4);
        }
        expect_point(point_at(loop, ACT_POST, 1, point), 0.5f, 0, 0.2f, 2e-4);
        snw_clip_destroy(loop);
        snw_clip_destroy(clip);
    }
    snw_skeleton_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_trims_renames_and_closes_the_loop),
        cmocka_unit_test(a_loop_keeps_a_step_or_a_turn_and_eases_a_sway),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
