#include "support/support.h"

TEST(root_times_pose_is_the_original_under_a_turned_and_scaled_armature) {
    const snw_joint joints[] = {{"Armature", SNW_NONE, {{0, 0, 0}, turn('x', 90), {0.01f, 0.01f, 0.01f}}},
                                {"Hips", 0, {{0, 0, -100}, {0, 0, 0, 1}, {1, 1, 1}}},
                                {"Hand", 1, {{50, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}}};
    snw_skeleton *rig = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 3), NULL);
    const snw_quat end = turn('z', -120);
    const snw_track tracks[] = {
        {SNW_TRACK_TRANSLATION, SNW_LINEAR, 1, 2, (const float[]){0, 1}, (const float[]){30, 0, -100, 80, 200, -120}},
        {SNW_TRACK_ROTATION, SNW_LINEAR, 1, 2, (const float[]){0, 1},
         (const float[]){0, 0, 0, 1, end.x, end.y, end.z, end.w}}};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = rig, .tracks = tracks, .track_count = 2), NULL);
    snw_pose *pose = snw_pose_create(rig, NULL);
    const uint32_t axes[] = {0, SNW_ROOT_Z, SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_Z};
    for (int i = 0; i < COUNT(axes); i++) {
        snw_clip *in_place = snw_clip_extract_root_motion(clip, 1, axes[i], NULL);
        for (int step = 0; step <= 4; step++) {
            float time = (float)step / 4;
            snw_clip_sample(clip, time, pose);
            snw_vec3 want = position_of(pose, 2);
            snw_clip_sample(in_place, time, pose);
            snw_matrix root =
                snw_matrix_from_transform(snw_motion_transform(snw_clip_root_motion(in_place, time), SNW_Y_UP));
            expect_point(snw_matrix_point(&root, position_of(pose, 2)), want.x - (axes[i] == SNW_ROOT_Z ? 0 : 0.3f),
                         want.y, want.z, 1e-3);
            expect_near(position_of(pose, 1).z, 0, 1e-3);
        }
        expect_near(snw_clip_root_motion(in_place, 1).yaw, i == 0 ? SNW_PI * 2 / 3 : 0, 1e-3);
        expect_near(snw_clip_root_motion(in_place, 1).translation.y, i == 2 ? 0.2 : 0, 1e-3);
        snw_clip_destroy(in_place);
    }
    snw_pose_destroy(pose);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_times_pose_is_the_original_under_a_turned_and_scaled_armature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
