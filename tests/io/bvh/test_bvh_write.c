// A written BVH stands at rest in its zero pose, whatever axes its joints had.
#include "support/bipeds.h"

#include "sinew/export.h"

static snw_model *written_and_read(const snw_clip *clip) {
    const char *path = "test_bvh_write.bvh";
    snw_error error;
    expect_ok(snw_clip_save_bvh(clip, path, NULL, &error));
    snw_model *model = expect_made(snw_model_load(path, SNW_DESC(snw_load_desc, .precision = 2e-5f), &error), &error);
    assert_int_equal(remove(path), 0);
    return model;
}

TEST(joints_are_where_they_were_at_rest_and_in_motion) {
    biped b;
    make_biped(&b, (biped_style){.axes_seed = 3, .arm_drop = 0.5f});
    snw_clip *clip = make_walk(&b, false);
    snw_model *model = written_and_read(clip);
    const snw_model_desc *read = snw_model_data(model);
    snw_pose *rest = snw_pose_create(read->skeleton, NULL);
    for (int32_t j = 0; j < b.count; j++) {
        int32_t twin = snw_skeleton_find_joint(read->skeleton, b.names[j]);
        expect_near(snw_vec3_distance(position_of(rest, twin), snw_matrix_position(&b.models[j])), 0, 1e-5);
        for (int k = 0; k <= 10; k++)
            expect_near(
                snw_vec3_distance(place_at(read->clips[0], twin, 0.1f * (float)k), place_at(clip, j, 0.1f * (float)k)),
                0, 3e-4);
    }

    // Its End Sites stay End Sites, so a second trip adds no joints.
    snw_model *again = written_and_read(read->clips[0]);
    assert_int_equal(snw_skeleton_data(snw_model_data(again)->skeleton)->joint_count,
                     snw_skeleton_data(read->skeleton)->joint_count);
    snw_model_destroy(again);
    snw_pose_destroy(rest);
    snw_model_destroy(model);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(b.skeleton);
}

static void pose_as_other_clip(void *user, float seconds, snw_pose *out) {
    const snw_clip *clip = user;
    snw_pose *pose = snw_pose_create(snw_clip_data(clip)->skeleton, NULL);
    snw_clip_sample(clip, seconds, pose);
    for (int32_t j = 0; j < snw_skeleton_data(snw_pose_skeleton(out))->joint_count; j++)
        snw_pose_set_joint(out, j, snw_pose_joint(pose, j));
    snw_pose_destroy(pose);
}

TEST(a_rig_whose_rest_pose_is_no_stance_is_written_standing) {
    biped b;
    make_biped(&b, (biped_style){.axes_seed = 11});
    snw_clip *walk = make_walk(&b, false);
    for (int32_t j = 0; j < b.count; j++)
        b.joints[j].rest.rotation = snw_quat_identity();
    snw_skeleton *jumbled =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = b.joints, .joint_count = b.count), NULL);
    const float times[] = {0, 0.25f, 0.5f, 0.75f, 1};
    snw_clip *clip = snw_clip_bake(SNW_DESC(snw_clip_desc, .skeleton = jumbled), times, COUNT(times),
                                   pose_as_other_clip, walk, NULL);
    snw_model *model = written_and_read(clip);
    const snw_model_desc *read = snw_model_data(model);
    snw_pose *rest = snw_pose_create(read->skeleton, NULL);
    int32_t ankle = snw_skeleton_find_joint(read->skeleton, b.names[b.parts[0][ANKLE]]);
    int32_t head = snw_skeleton_find_joint(read->skeleton, b.names[b.parts[0][SKULL]]);
    assert_true(snw_vec3_normalize(snw_vec3_sub(position_of(rest, head), position_of(rest, ankle))).y > 0.97f);
    expect_near(snw_vec3_distance(place_at(read->clips[0], ankle, 0.5f), place_at(clip, b.parts[0][ANKLE], 0.5f)), 0,
                1e-3);
    snw_pose_destroy(rest);
    snw_model_destroy(model);
    snw_clip_destroy(clip);
    snw_clip_destroy(walk);
    snw_skeleton_destroy(jumbled);
    snw_skeleton_destroy(b.skeleton);
}

TEST(a_scaled_armature_is_written_in_the_models_units) {
    const snw_joint joints[] = {{"Armature", SNW_NONE, {.rotation = turn('x', 90), .scale = {0.01f, 0.01f, 0.01f}}},
                                {"Hips", 0, {{0, 0, -100}, snw_quat_identity(), {1, 1, 1}}}};
    snw_skeleton *skeleton = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 2), NULL);
    snw_clip *clip = make_slide(skeleton, 1, snw_vec3_make(0, 0, 0), snw_vec3_make(0, 200, 0), 1);
    snw_model *model = written_and_read(clip);
    expect_point(place_at(snw_model_data(model)->clips[0], 1, 1), 0, 1, 2, 1e-3);
    snw_model_destroy(model);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(skeleton);
}

TEST(held_keys_far_apart_are_not_lost_between_frames) {
    snw_skeleton *body = make_body(NULL);
    const snw_track hop = {
        SNW_TRACK_TRANSLATION, SNW_STEP, HIPS, 4, (float[]){0, 1, 2, 3}, (float[]){0, 1, 0, 0, 2, 0, 0, 1, 0, 0, 1, 0}};
    snw_clip *clip = snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = body, .tracks = &hop, .track_count = 1), NULL);
    snw_model *model = written_and_read(clip);
    const float times[] = {0.97f, 1.01f, 1.97f, 2.01f}, heights[] = {1, 2, 2, 1};
    for (int i = 0; i < COUNT(times); i++)
        expect_near(place_at(snw_model_data(model)->clips[0], HIPS, times[i]).y, heights[i], 1e-3);
    snw_model_destroy(model);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(body);
}

// Two whole turns, which about X pass through gimbal lock four times.
static void expect_continuous_spin(char axis) {
    enum { KEYS = 81, COLUMNS = 6 };
    const snw_joint joint = {"Hips", SNW_NONE, snw_transform_identity()};
    snw_skeleton *skeleton = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = &joint, .joint_count = 1), NULL);
    float times[KEYS];
    snw_quat keys[KEYS];
    for (int k = 0; k < KEYS; k++) {
        times[k] = (float)k / 30;
        keys[k] = turn(axis, 9 * (float)k);
    }
    const snw_track spin = {SNW_TRACK_ROTATION, SNW_LINEAR, 0, KEYS, times, &keys[0].x};
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = &spin, .track_count = 1, .precision = 1e-6f), NULL);
    const char *path = "test_bvh_write.bvh";
    expect_ok(snw_clip_save_bvh(clip, path, NULL, NULL));
    char *text = snw_text_load(path, NULL, NULL);
    char *at = strchr(strstr(text, "Frame Time"), '\n');
    double last[COLUMNS] = {0}, total = 0;
    long rows = strtol(strstr(text, "Frames:") + strlen("Frames:"), NULL, 10);
    for (long i = 0; i < rows * COLUMNS; i++) {
        double angle = strtod(at, &at);
        expect_near(angle, last[i % COLUMNS], 15);
        total += angle - last[i % COLUMNS];
        last[i % COLUMNS] = angle;
    }
    expect_near(total, 720, 0.1);
    snw_text_destroy(text, NULL);
    assert_int_equal(remove(path), 0);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(skeleton);
}

TEST(angles_are_continuous_about_each_axis) {
    expect_continuous_spin('x');
    expect_continuous_spin('y');
    expect_continuous_spin('z');
}

// It bends past a quarter turn about X while it is a little off that axis, as a knee does.
TEST(a_joint_that_passes_near_gimbal_lock_gets_another_order) {
    enum { KEYS = 31, COLUMNS = 6 };
    const snw_joint joint = {"Knee", SNW_NONE, snw_transform_identity()};
    snw_skeleton *skeleton = snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = &joint, .joint_count = 1), NULL);
    float times[KEYS];
    snw_quat keys[KEYS];
    for (int k = 0; k < KEYS; k++) {
        times[k] = (float)k / 30;
        keys[k] = snw_quat_mul(turn('y', 2), turn('x', 4 * (float)k));
    }
    const snw_track bend = {SNW_TRACK_ROTATION, SNW_LINEAR, 0, KEYS, times, &keys[0].x};
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = skeleton, .tracks = &bend, .track_count = 1, .precision = 1e-6f), NULL);
    const char *path = "test_bvh_write.bvh";
    expect_ok(snw_clip_save_bvh(clip, path, NULL, NULL));
    char *text = snw_text_load(path, NULL, NULL);
    char *at = strchr(strstr(text, "Frame Time"), '\n');
    double last[COLUMNS] = {0};
    long rows = strtol(strstr(text, "Frames:") + strlen("Frames:"), NULL, 10);
    for (long i = 0; i < rows * COLUMNS; i++) {
        double angle = strtod(at, &at);
        expect_near(angle, last[i % COLUMNS], 7); // it turns by 6 at most, at 20 frames a second
        last[i % COLUMNS] = angle;
    }
    snw_model *model = written_and_read(clip);
    snw_pose *pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
    snw_clip_sample(snw_model_data(model)->clips[0], 1, pose);
    expect_near(snw_quat_angle(snw_quat_mul(snw_pose_joint(pose, 0).rotation, snw_quat_inverse(keys[KEYS - 1]))), 0,
                1e-3);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
    snw_text_destroy(text, NULL);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_are_where_they_were_at_rest_and_in_motion),
        cmocka_unit_test(a_scaled_armature_is_written_in_the_models_units),
        cmocka_unit_test(held_keys_far_apart_are_not_lost_between_frames),
        cmocka_unit_test(angles_are_continuous_about_each_axis),
        cmocka_unit_test(a_joint_that_passes_near_gimbal_lock_gets_another_order),
        cmocka_unit_test(a_rig_whose_rest_pose_is_no_stance_is_written_standing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
