#include "ik/chains.h"

TEST(an_aim_points_at_its_target_within_its_limits) {
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        snw_pose *pose = make_chain(&seed, 0.2f);
        snw_aim aim = {
            1, 4, {0, 0, 1}, random_vector(&seed, 0.1f), trial % 3 == 1 ? 0.5f : 0, trial % 3 == 2 ? 0.1f : 0};
        snw_vec3 target = snw_vec3_scale(snw_vec3_normalize(random_vector(&seed, 1)), 6);
        snw_matrix before = snw_pose_model_matrix(pose, 4);
        expect_ok(snw_ik_aim(pose, &aim, target, 1));
        snw_matrix after = snw_pose_model_matrix(pose, 4);
        snw_vec3 sight = snw_matrix_column(&after, 2),
                 wanted = snw_vec3_sub(target, snw_matrix_point(&after, aim.offset));
        if (trial % 3 == 0)
            expect_near(snw_quat_angle(snw_quat_between(sight, wanted)), 0, 1e-4);
        if (trial % 3 == 1)
            assert_true(snw_quat_angle(snw_quat_between(sight, snw_matrix_column(&before, 2))) < 0.5001f);
        for (int32_t j = 1; trial % 3 == 2 && j <= 4; j++)
            assert_true(snw_quat_angle(turn_from_rest(pose, j)) < 0.1001f);
        expect_rest_lengths(pose);
        snw_pose_destroy(pose);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_aim_points_at_its_target_within_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
