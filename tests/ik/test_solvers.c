// What holds for every solver.
#include "ik/chains.h"

TEST(bones_of_no_length_stay_finite) {
    uint64_t seed = 5;
    snw_pose *pose = make_chain(&seed, 0);
    snw_spring_state states[LINKS] = {0};
    for (int i = 0; i < 2; i++) {
        snw_vec3 target = {(float)i, 0, 0};
        expect_ok(snw_ik_two_bone(pose, &(snw_two_bone){.root = 1, .middle = 2, .end = 3, .softness = 1}, target, 1));
        expect_ok(snw_ik_aim(pose, &(snw_aim){.root = 1, .tip = 3}, target, 1));
        expect_ok(snw_ik_chain(pose, &(snw_chain){.root = 1, .tip = 5}, target, 1));
        expect_ok(snw_spring_update(pose, &(snw_spring){.root = 1, .tip = 5}, NULL, 0.1f, states, 1));
        expect_point(position_of(pose, LINKS - 1), 0, 0, 0, 0);
    }
    snw_pose_destroy(pose);
}

TEST(what_is_not_a_chain_is_refused_by_name) {
    snw_pose *pose = body_pose();
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_pose_skeleton(pose));
    snw_error error;
    assert_int_equal(snw_ik_check_chain(snw_pose_skeleton(pose), (int32_t[]){ARM, SHIN, FOOT}, 3, &error),
                     SNW_ERROR_ARGUMENT);
    expect_text(error.message, rig->joints[ARM].name);
    expect_text(error.message, rig->joints[SHIN].name);
    assert_int_not_equal(
        snw_ik_two_bone(pose, &(snw_two_bone){.root = ARM, .middle = SHIN, .end = FOOT}, (snw_vec3){0}, 1), SNW_OK);
    assert_int_not_equal(snw_ik_chain(pose, &(snw_chain){.root = ARM, .tip = 99}, (snw_vec3){0}, 1), SNW_OK);
    assert_int_not_equal(snw_ik_aim(pose, &(snw_aim){.root = ARM, .tip = HAND}, (snw_vec3){NAN, 0, 0}, 1), SNW_OK);
    expect_point(position_of(pose, HAND), 0.8f, 1.5f, 0, 1e-6);
    snw_pose_destroy(pose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_of_no_length_stay_finite),
        cmocka_unit_test(what_is_not_a_chain_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
