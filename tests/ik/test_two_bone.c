#include "ik/figures.h"

TEST(two_bones_reach_every_reachable_target) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        snw_pose *pose = make_chain(&seed, 0.5f);
        snw_two_bone limb = {.root = 1, .middle = 3, .end = 5, .has_pole = trial % 2, .pole = random_vector(&seed, 3)};
        snw_vec3 root = position_of(pose, 1), middle = position_of(pose, 3);
        float upper = snw_vec3_distance(root, middle), lower = snw_vec3_distance(middle, position_of(pose, 5));
        float distance = trial % 5 ? random_between(&seed, fabsf(upper - lower), upper + lower) : upper + lower;
        snw_vec3 line = snw_vec3_normalize(random_vector(&seed, 1));
        snw_vec3 target = snw_vec3_add(root, snw_vec3_scale(line, distance));
        expect_ok(snw_ik_two_bone(pose, &limb, target, 1));
        expect_near(snw_vec3_distance(position_of(pose, 5), target), 0, 2e-5);
        expect_rest_lengths(pose);
        snw_vec3 toward_pole = snw_vec3_cross(line, snw_vec3_normalize(snw_vec3_sub(limb.pole, root)));
        if (limb.has_pole && snw_vec3_length(toward_pole) > 0.09f)
            assert_true(snw_vec3_dot(snw_vec3_cross(line, snw_vec3_sub(position_of(pose, 3), root)), toward_pole) >
                        -1e-4f);
        snw_pose_destroy(pose);
    }
}

TEST(a_straight_limb_does_not_flip_through_full_reach) {
    snw_pose *pose = body_pose();
    for (int soft = 0; soft < 2; soft++) {
        snw_two_bone arm = {.root = ARM, .middle = FOREARM, .end = HAND, .softness = 0.1f * (float)soft};
        snw_quat last = snw_quat_identity();
        for (int step = 0; step < 2000; step++) {
            snw_pose_reset(pose);
            float angle = (float)step * 0.001f, distance = 0.6f + 0.1f * snw_sin((float)step * 0.01f);
            snw_vec3 target = {0.2f + distance * snw_cos(angle), 1.5f + distance * snw_sin(angle), 0};
            expect_ok(snw_ik_two_bone(pose, &arm, target, 1));
            snw_quat now = snw_pose_joint(pose, ARM).rotation;
            assert_true(step == 0 ||
                        snw_quat_angle(snw_quat_mul(now, snw_quat_inverse(last))) < (soft ? 0.01f : 0.07f));
            last = now;
        }
    }
    snw_pose_destroy(pose);
}

TEST(weight_blends_in_joint_space_and_the_end_can_keep_its_rotation) {
    snw_pose *pose = body_pose();
    snw_two_bone arm = {.root = ARM, .middle = FOREARM, .end = HAND, .keep_end_rotation = true};
    for (int i = 0; i <= 4; i++) {
        snw_pose_reset(pose);
        expect_ok(snw_ik_two_bone(pose, &arm, snw_vec3_make(0.2f, 9, 0), (float)i / 4));
        float angle = SNW_PI / 2 * (float)i / 4;
        expect_point(position_of(pose, HAND), 0.2f + 0.6f * snw_cos(angle), 1.5f + 0.6f * snw_sin(angle), 0, 1e-3);
        expect_near(snw_pose_model_matrix(pose, HAND).m[0][0], 1, 1e-5);
    }
    snw_pose_destroy(pose);
}

// Draws the end of a limb toward its root, and returns which way the middle joint went, as if the figure faced +Z.
static snw_vec3 fold(snw_pose *pose, int32_t root, float yaw) {
    snw_vec3 start = position_of(pose, root), target = snw_vec3_lerp(start, position_of(pose, root + 2), 0.7f);
    expect_ok(snw_ik_two_bone(pose, &(snw_two_bone){.root = root, .middle = root + 1, .end = root + 2}, target, 1));
    snw_vec3 line = snw_vec3_normalize(snw_vec3_sub(target, start));
    snw_vec3 out = snw_vec3_sub(position_of(pose, root + 1), start);
    out = snw_vec3_sub(out, snw_vec3_scale(line, snw_vec3_dot(out, line)));
    return snw_quat_rotate(turn('y', -yaw), snw_vec3_normalize(out));
}

TEST(straight_elbows_go_back_and_knees_forward_whichever_way_the_rig_faces) {
    const figure_style styles[] = {
        {0}, {.has_no_names = true}, {.has_no_toes = true}, {.arms_hang = true}, {.raised = -1}, {.raised = 2}};
    const float yaws[] = {0, 180, 90, -90, 37, 215};
    for (int s = 0; s < COUNT(styles); s++) {
        for (int y = 0; y < COUNT(yaws); y++) {
            figure_style style = styles[s];
            style.yaw = yaws[y];
            snw_pose *pose = figure_pose(style);
            for (int32_t side = 0; side <= SIDE_JOINTS; side += SIDE_JOINTS) {
                expect_point(fold(pose, SHOULDER + side, style.yaw), 0, 0, -1, 1e-3);
                expect_point(fold(pose, HIP + side, style.yaw), 0, 0, 1, 1e-3);
            }
            snw_pose_destroy(pose);
        }
    }
}

TEST(a_knee_a_little_off_straight_goes_forward_and_a_bent_one_its_own_way) {
    const snw_vec3 slight[] = {{0, 0, -0.015f}, {-0.015f, 0, 0}};
    for (int i = 0; i < COUNT(slight); i++) {
        snw_pose *pose = figure_pose((figure_style){.knee = slight[i]});
        assert_true(fold(pose, HIP, 0).z > 0.98f);
        snw_pose_destroy(pose);
    }
    snw_pose *pose = figure_pose((figure_style){0});
    set_rotation(pose, KNEE, turn('x', -8));
    assert_true(fold(pose, HIP, 0).z > 0.98f);
    snw_pose_destroy(pose);
    pose = figure_pose((figure_style){.knee = {0, 0, -0.1f}}); // as a bird's
    expect_point(fold(pose, HIP, 0), 0, 0, -1, 1e-3);
    snw_pose_destroy(pose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_bones_reach_every_reachable_target),
        cmocka_unit_test(a_straight_limb_does_not_flip_through_full_reach),
        cmocka_unit_test(weight_blends_in_joint_space_and_the_end_can_keep_its_rotation),
        cmocka_unit_test(straight_elbows_go_back_and_knees_forward_whichever_way_the_rig_faces),
        cmocka_unit_test(a_knee_a_little_off_straight_goes_forward_and_a_bent_one_its_own_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
