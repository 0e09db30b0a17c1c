#include "ik/chains.h"

TEST(a_free_chain_reaches) {
    uint64_t seed = 3;
    snw_pose *pose = body_pose();
    expect_ok(snw_ik_chain(pose, &(snw_chain){.root = ARM, .tip = HAND}, snw_vec3_make(0.6f, 1.5f, 0), 1));
    expect_point(position_of(pose, HAND), 0.6f, 1.5f, 0, 1e-3);
    snw_pose_destroy(pose);
    for (int trial = 0; trial < TRIALS; trial++) {
        pose = make_chain(&seed, 0.3f);
        for (int32_t j = 1; j < LINKS; j++)
            snw_pose_set_joint(
                pose, j,
                (snw_transform){rest_of(pose, j).translation, random_rotation(&seed, 3), rest_of(pose, j).scale});
        snw_vec3 target = position_of(pose, LINKS - 1);
        snw_pose_reset(pose);
        expect_ok(snw_ik_chain(pose, &(snw_chain){.root = 1, .tip = LINKS - 1}, target, 1));
        expect_near(snw_vec3_distance(position_of(pose, LINKS - 1), target), 0, 0.01);
        expect_rest_lengths(pose);
        snw_pose_destroy(pose);
    }
}

TEST(a_chain_keeps_its_limits) {
    uint64_t seed = 4;
    const snw_joint_limit limits[] = {{.hinge = {1, 0, 0}, .low = -0.2f, .high = 0.9f}, {.swing = 0.4f, .twist = 0.1f}};
    for (int trial = 0; trial < TRIALS; trial++) {
        snw_pose *pose = make_chain(&seed, 0.3f);
        expect_ok(snw_ik_chain(pose, &(snw_chain){2, LINKS - 1, limits, 2, 0}, random_vector(&seed, 2), 1));
        snw_vec3 hinge = snw_quat_to_vector(turn_from_rest(pose, 2));
        expect_point(hinge, snw_clamp(hinge.x, -0.2f, 0.9f), 0, 0, 1e-4);
        for (int32_t j = 3; j < LINKS - 1; j++) {
            snw_quat q = turn_from_rest(pose, j);
            snw_vec3 bone = rest_of(pose, j + 1).translation;
            snw_quat swing = snw_quat_between(bone, snw_quat_rotate(q, bone));
            assert_true(snw_quat_angle(swing) < 0.4001f);
            assert_true(snw_quat_angle(snw_quat_mul(snw_quat_inverse(swing), q)) < 0.1001f);
        }
        expect_rest_lengths(pose);
        snw_pose_destroy(pose);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_chain_reaches),
        cmocka_unit_test(a_chain_keeps_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
