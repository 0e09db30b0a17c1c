#include "ik/chains.h"

static snw_vec3 spring_to(snw_pose *pose, snw_spring_state *states, float z, float dt) {
    snw_matrix world = placed_at(0, 0, z);
    snw_pose_reset(pose);
    expect_ok(
        snw_spring_update(pose, &(snw_spring){.root = ARM, .tip = HAND, .max_angle = 0.6f}, &world, dt, states, 1));
    expect_rest_lengths(pose);
    assert_true(snw_quat_angle(turn_from_rest(pose, ARM)) < 0.6001f);
    return position_of(pose, HAND);
}

TEST(a_spring_lags_and_settles_at_any_step) {
    snw_pose *pose = body_pose();
    const float steps[] = {0.001f, 1 / 60.0f, 0.25f, 7, 10000};
    for (int i = 0; i < COUNT(steps); i++) {
        snw_spring_state states[2] = {0};
        expect_point(spring_to(pose, states, 0, 0), 0.8f, 1.5f, 0, 1e-6);
        assert_true(spring_to(pose, states, 0.1f, 0.016f).z < -0.05f);
        for (int step = 0; step < (int)(4 / steps[i]) + 3; step++)
            spring_to(pose, states, 0.1f, steps[i]);
        expect_point(position_of(pose, HAND), 0.8f, 1.5f, 0, 1e-3);
        memset(states, 0, sizeof states);
        expect_point(spring_to(pose, states, 50, steps[i]), 0.8f, 1.5f, 0, 1e-4);
    }
    snw_pose_destroy(pose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spring_lags_and_settles_at_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
