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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_are_where_they_were_at_rest_and_in_motion),
        cmocka_unit_test(a_scaled_armature_is_written_in_the_models_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
