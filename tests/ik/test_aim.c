#include "ik/figures.h"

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

static snw_quat yaw_and_pitch(float yaw, float pitch) {
    return snw_quat_mul(turn('y', yaw), turn('x', pitch));
}

static snw_vec3 head_axis(const snw_pose *pose, snw_vec3 axis) {
    snw_matrix head = snw_pose_model_matrix(pose, FACE);
    return snw_matrix_vector(&head, axis);
}

static void look(snw_pose *pose, int32_t root, snw_vec3 direction) {
    snw_vec3 target = snw_vec3_add(position_of(pose, FACE), snw_vec3_scale(direction, 1000));
    expect_ok(snw_ik_aim(pose, &(snw_aim){.root = root, .tip = FACE}, target, 1));
}

TEST(a_look_keeps_the_roll_of_the_animation_whichever_way_the_rig_faces) {
    uint64_t seed = 7;
    for (int trial = 0; trial < TRIALS; trial++) {
        float facing = (float)(trial % 8) * 45;
        snw_pose *pose = figure_pose((figure_style){.yaw = facing});
        snw_vec3 front = snw_quat_rotate(turn('y', facing), snw_vec3_make(0, 0, 1));
        snw_vec3 left = snw_quat_rotate(turn('y', facing), snw_vec3_make(1, 0, 0));
        // It leans forward, nods, and tilts its head.
        snw_quat roll = turn('z', trial % 3 ? 0 : 15);
        set_rotation(pose, WAIST, snw_quat_from_axis_angle(left, random_between(&seed, 0, 0.5f)));
        set_rotation(pose, NAPE, snw_quat_from_axis_angle(left, random_between(&seed, -0.4f, 0.4f)));
        set_rotation(pose, FACE, snw_quat_mul(snw_quat_mul(turn('y', facing), roll), turn('y', -facing)));
        snw_quat wanted = yaw_and_pitch(facing + random_between(&seed, -150, 150), random_between(&seed, -60, 60));
        snw_vec3 sight = snw_quat_rotate(wanted, snw_vec3_make(0, 0, 1));
        snw_vec3 ear = snw_quat_rotate(snw_quat_mul(wanted, roll), snw_vec3_make(1, 0, 0));
        look(pose, CHEST + trial % 9 / 3, sight);
        expect_point(head_axis(pose, front), sight.x, sight.y, sight.z, 1e-3);
        expect_point(head_axis(pose, left), ear.x, ear.y, ear.z, 1e-3);
        snw_pose_destroy(pose);
    }
}

TEST(one_who_lies_turns_the_head_about_the_spine) {
    snw_pose *pose = figure_pose((figure_style){0});
    set_rotation(pose, WAIST, turn('x', -90));
    look(pose, NAPE, snw_vec3_make(1, 0, 0));
    expect_point(head_axis(pose, snw_vec3_make(0, 1, 0)), 0, 0, -1, 1e-3);
    snw_pose_destroy(pose);
}

TEST(a_look_passes_overhead_without_a_flip) {
    snw_pose *pose = figure_pose((figure_style){0});
    snw_vec3 last = {0};
    for (int step = 0; step <= 1200; step++) {
        snw_pose_reset(pose);
        look(pose, NAPE, snw_quat_rotate(turn('z', (float)step / 10 - 60), snw_vec3_make(0, 1, 0)));
        snw_vec3 ear = head_axis(pose, snw_vec3_make(1, 0, 0));
        assert_true(step == 0 || snw_vec3_distance(ear, last) < 0.03f);
        last = ear;
    }
    snw_pose_destroy(pose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_aim_points_at_its_target_within_its_limits),
        cmocka_unit_test(a_look_keeps_the_roll_of_the_animation_whichever_way_the_rig_faces),
        cmocka_unit_test(one_who_lies_turns_the_head_about_the_spine),
        cmocka_unit_test(a_look_passes_overhead_without_a_flip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
