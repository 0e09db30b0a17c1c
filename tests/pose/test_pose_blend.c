#include "support/poses.h"

TEST(a_blend_is_a_weighted_mean_by_the_shorter_arc) {
    snw_skeleton *body = make_body(NULL);
    snw_pose *poses[4] = {posed(body, HIPS, turn('y', 170), 0), posed(body, HIPS, turn('y', -170), 4),
                          posed(body, HIPS, turn('y', 180), 1), posed(body, HIPS, turn('y', 180), 1)};
    snw_pose *out = snw_pose_create(body, NULL);
    snw_pose_set_channel(poses[1], 0, 1);
    for (int32_t count = 2; count <= 4; count++) {
        expect_ok(snw_pose_blend((const snw_pose *const *)poses, (const float[]){1, 1, 2, 4}, count, out));
        float total = (const float[]){2, 4, 8}[count - 2];
        expect_point(position_of(out, HAND), (total + 2) / total - 0.8f, 1.5f, 0, 1e-5);
        expect_near(snw_pose_channels(out)[0], 1 / total, 1e-6);
    }
    expect_ok(snw_pose_blend((const snw_pose *const *)poses, (const float[]){0, 0}, 2, out));
    expect_point(position_of(out, HAND), 0.8f, 1.5f, 0, 1e-6);
    assert_int_equal(snw_pose_blend((const snw_pose *const *)poses, (const float[]){1, NAN}, 2, out),
                     SNW_ERROR_ARGUMENT);
    for (int i = 0; i < 4; i++)
        snw_pose_destroy(poses[i]);
    snw_pose_destroy(out);
    snw_skeleton_destroy(body);
}

TEST(a_difference_on_its_reference_gives_the_original_in_either_space) {
    uint64_t seed = 3;
    snw_skeleton *rig = make_random_skeleton(&seed, 30, SNW_KERNELS_BEST);
    snw_clip *clip = make_random_clip(&seed, rig, 1);
    snw_pose *reference = snw_pose_create(rig, NULL), *original = snw_pose_create(rig, NULL),
             *difference = snw_pose_create(rig, NULL);
    for (int space = 0; space < 2; space++) {
        snw_clip_sample(clip, 0.1f, reference);
        snw_clip_sample(clip, 0.6f, original);
        snw_pose_copy(original, difference);
        expect_ok((space ? snw_pose_subtract_model_space : snw_pose_subtract)(difference, reference));
        expect_ok((space ? snw_pose_add_model_space : snw_pose_add)(reference, difference, 1, NULL));
        for (int32_t j = 0; j < 30; j++)
            expect_near(snw_vec3_distance(position_of(reference, j), position_of(original, j)), 0, 2e-5);
        expect_near(snw_pose_channels(reference)[0], snw_pose_channels(original)[0], 1e-6);
    }
    snw_skeleton *body = make_body(NULL);
    snw_pose *stranger = snw_pose_create(body, NULL);
    assert_int_equal(snw_clip_sample(clip, 0, stranger), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_pose_add(stranger, difference, 1, NULL), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(reference);
    snw_pose_destroy(original);
    snw_pose_destroy(difference);
    snw_pose_destroy(stranger);
    snw_clip_destroy(clip);
    snw_skeleton_destroy(rig);
    snw_skeleton_destroy(body);
}

TEST(in_model_space_the_hips_do_not_swing_the_chest) {
    snw_skeleton *body = make_body(NULL);
    snw_mask *upper = snw_mask_create(
        SNW_DESC(snw_mask_desc, .skeleton = body, .entries = &(snw_mask_entry){"Spine", 1, 0}, .entry_count = 1), NULL);
    snw_pose *pose = posed(body, HIPS, turn('y', 90), 0), *aim = snw_pose_create(body, NULL);
    expect_ok(snw_pose_lerp_model_space(pose, aim, 1, upper));
    expect_point(position_of(pose, HAND), 0.8f, 1.5f, 0, 1e-5);
    expect_point(position_of(pose, FOOT), 0, 0, -0.1f, 1e-5);
    snw_pose_destroy(pose);
    snw_pose_destroy(aim);
    snw_mask_destroy(upper);
    snw_skeleton_destroy(body);
}

TEST(a_weight_past_0_to_1_adds_a_turn_several_times_or_takes_it_away) {
    static const float weights[] = {-2, -1, -0.5f, 1.5f, 2, 3};
    snw_skeleton *body = make_body(NULL);
    snw_pose *difference = posed(body, ARM, turn('z', 50), 0), *pose = snw_pose_create(body, NULL);
    expect_ok(snw_pose_subtract(difference, pose));
    for (int32_t i = 0; i < 2 * COUNT(weights); i++) {
        float weight = weights[i / 2];
        snw_pose_reset(pose);
        expect_ok((i % 2 ? snw_pose_add_model_space : snw_pose_add)(pose, difference, weight, NULL));
        expect_near(fabsf(snw_quat_dot(snw_pose_joint(pose, ARM).rotation, turn('z', 50 * weight))), 1, 1e-6);
    }
    snw_pose_destroy(pose);
    snw_pose_destroy(difference);
    snw_skeleton_destroy(body);
}

static void set_hand_scale(snw_pose *pose, float scale) {
    snw_transform hand = snw_pose_joint(pose, HAND);
    hand.scale = snw_vec3_make(scale, scale, scale);
    expect_ok(snw_pose_set_joint(pose, HAND, hand));
}

TEST(a_difference_from_scale_0_gives_the_original_even_through_a_copy) {
    snw_skeleton *body = make_body(NULL);
    snw_pose *hidden = snw_pose_create(body, NULL), *difference = snw_pose_create(body, NULL);
    snw_pose *copy = snw_pose_create(body, NULL);
    set_hand_scale(hidden, 0);
    set_hand_scale(difference, 0.75f);
    expect_ok(snw_pose_subtract(difference, hidden));
    expect_ok(snw_pose_copy(difference, copy));
    expect_ok(snw_pose_add(hidden, copy, 1, NULL));
    expect_near(snw_pose_joint(hidden, HAND).scale.y, 0.75, 1e-6);
    snw_pose_destroy(hidden);
    snw_pose_destroy(difference);
    snw_pose_destroy(copy);
    snw_skeleton_destroy(body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_is_a_weighted_mean_by_the_shorter_arc),
        cmocka_unit_test(a_difference_on_its_reference_gives_the_original_in_either_space),
        cmocka_unit_test(in_model_space_the_hips_do_not_swing_the_chest),
        cmocka_unit_test(a_weight_past_0_to_1_adds_a_turn_several_times_or_takes_it_away),
        cmocka_unit_test(a_difference_from_scale_0_gives_the_original_even_through_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
