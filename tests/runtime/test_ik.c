#include "support/support.h"

#include "sinew/ik.h"

enum { LINKS = 7, TRIALS = 400 };

// A random chain under a root that is turned, scaled and perhaps mirrored.
static snw_pose *make_chain(uint64_t *seed, float bone) {
    snw_joint joints[LINKS];
    for (int32_t j = 0; j < LINKS; j++) {
        joints[j] = (snw_joint){"link", j - 1, {random_vector(seed, bone), {0, 0, 0, 1}, {1, 1, 1}}};
        joints[j].rest.rotation = random_rotation(seed, 3);
    }
    float size = random_between(seed, 0.5f, 2);
    joints[0].rest.scale = snw_vec3_make(random_below(seed, 2) ? size : -size, size, size);
    joints[2].rest.scale.y = random_below(seed, 2) ? 1.0f : -1.0f;
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = LINKS), NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    assert_non_null(pose);
    return pose;
}

static snw_transform rest_of(const snw_pose *pose, int32_t joint) {
    return snw_skeleton_data(snw_pose_skeleton(pose))->joints[joint].rest;
}

static snw_quat turn_from_rest(const snw_pose *pose, int32_t joint) {
    return snw_quat_mul(snw_quat_inverse(rest_of(pose, joint).rotation), snw_pose_joint(pose, joint).rotation);
}

static void expect_rest_lengths(const snw_pose *pose) {
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_pose_skeleton(pose));
    const snw_matrix *rest = snw_skeleton_rest_matrices(snw_pose_skeleton(pose));
    for (int32_t j = 1; j < rig->joint_count; j++)
        expect_near(snw_vec3_distance(position_of(pose, j), position_of(pose, rig->joints[j].parent)),
                    snw_vec3_distance(snw_matrix_position(&rest[j]), snw_matrix_position(&rest[rig->joints[j].parent])),
                    1e-5);
}

static snw_pose *body_pose(void) {
    snw_skeleton *skeleton = make_body(NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    snw_skeleton_destroy(skeleton);
    return pose;
}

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

static snw_matrix placed_at(float x, float y, float z) {
    return snw_matrix_from_transform((snw_transform){{x, y, z}, {0, 0, 0, 1}, {1, 1, 1}});
}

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

// Stands the figure on a slope that rises along Z. Returns its ankle in world space.
static snw_vec3 stand(snw_pose *pose, snw_foot_state *foot, snw_vec3 at, bool contact) {
    const snw_leg leg = {LEG, SHIN, FOOT};
    snw_feet feet = {.pelvis = HIPS, .legs = &leg, .leg_count = 1};
    snw_matrix world = placed_at(at.x, at.y, at.z);
    snw_ground_probe probe;
    snw_pose_reset(pose);
    expect_ok(snw_feet_probe(pose, &feet, &world, foot, &probe));
    expect_point(probe.direction, 0, -1, 0, 1e-6);
    probe.hit = true;
    probe.point = snw_vec3_make(probe.origin.x, 0.25f * probe.origin.z - 0.2f, probe.origin.z);
    probe.normal = snw_vec3_normalize(snw_vec3_make(0, 1, -0.25f));
    expect_ok(snw_feet_plant(pose, &feet, &world, &probe, &contact, 1 / 60.0f, foot, 1));
    return snw_matrix_point(&world, position_of(pose, FOOT));
}

TEST(a_foot_finds_the_ground_locks_and_lets_go_smoothly) {
    snw_pose *pose = body_pose();
    snw_vec3 rest = position_of(pose, FOOT), at = {0};
    snw_foot_state foot = {0};
    snw_vec3 planted = stand(pose, &foot, at, true), last = planted;
    expect_point(planted, rest.x, rest.y + 0.25f * rest.z - 0.2f, rest.z, 1e-4);
    assert_true(position_of(pose, HIPS).y < 0.85f);
    expect_near(snw_pose_model_matrix(pose, FOOT).m[2][1], -0.25 / sqrt(1.0625), 1e-4);
    for (int step = 0; step < 15; step++) {
        at = snw_vec3_add(at, snw_vec3_make(0, 0.0025f, 0.01f));
        expect_point(stand(pose, &foot, at, true), planted.x, planted.y, planted.z, 1e-4);
    }
    for (int step = 0; step < 60; step++) {
        snw_vec3 now = stand(pose, &foot, at, false);
        assert_true(snw_vec3_distance(now, last) < 0.05f);
        last = now;
    }
    expect_point(last, planted.x, planted.y + at.y, planted.z + at.z, 1e-3);
    snw_pose_destroy(pose);
}

TEST(a_foot_that_is_left_behind_steps_and_is_never_dragged) {
    snw_pose *pose = body_pose();
    snw_foot_state foot = {0};
    snw_vec3 at = {0, 0.2f, 0}, last = stand(pose, &foot, at, true), first = last;
    int32_t still = 0;
    for (int frame = 0; frame < 200; frame++) {
        at.x += 0.005f;
        snw_vec3 now = stand(pose, &foot, at, true);
        bool moves = fabsf(now.x - last.x) > 1e-4f;
        assert_true(!moves || now.y > first.y + 0.003f);
        still += !moves;
        last = now;
    }
    assert_true(still > 130 && last.x > first.x + 0.75f);
    snw_pose_destroy(pose);
}

TEST(the_ball_stays_put_on_a_slope_while_the_heel_rises) {
    const snw_vec3 offsets[] = {{0, 1, 0}, {0.1f, 0, 0}, {0, -0.45f, 0.05f}, {0, -0.45f, -0.05f}, {0, -0.08f, 0.15f}};
    snw_joint joints[COUNT(offsets)];
    for (int32_t j = 0; j < COUNT(joints); j++)
        joints[j] = (snw_joint){"link", j - 1, {offsets[j], {0, 0, 0, 1}, {1, 1, 1}}};
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = COUNT(joints)), NULL);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    const snw_leg leg = {1, 2, 3};
    const snw_feet feet = {.legs = &leg, .leg_count = 1};
    snw_foot_state foot = {0};
    snw_vec3 first = {0};
    for (int frame = 0; frame < 40; frame++) {
        snw_transform hips = joints[0].rest, ankle = joints[3].rest;
        ankle.rotation = turn('x', (float)frame);
        hips.translation =
            snw_vec3_add(hips.translation, snw_vec3_sub(offsets[4], snw_quat_rotate(ankle.rotation, offsets[4])));
        snw_pose_reset(pose);
        snw_pose_set_joint(pose, 0, hips);
        snw_pose_set_joint(pose, 3, ankle);
        snw_ground_probe probe;
        expect_ok(snw_feet_probe(pose, &feet, NULL, &foot, &probe));
        probe.hit = true;
        probe.point = snw_vec3_make(probe.origin.x, 0.3f * probe.origin.z, probe.origin.z);
        probe.normal = snw_vec3_normalize(snw_vec3_make(0, 1, -0.3f));
        expect_ok(snw_feet_plant(pose, &feet, NULL, &probe, &(bool){true}, 1 / 60.0f, &foot, 1));
        first = frame == 0 ? position_of(pose, 4) : first;
        expect_point(position_of(pose, 4), first.x, first.y, first.z, 1e-3);
    }
    snw_pose_destroy(pose);
    snw_skeleton_destroy(skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_bones_reach_every_reachable_target),
        cmocka_unit_test(a_straight_limb_does_not_flip_through_full_reach),
        cmocka_unit_test(weight_blends_in_joint_space_and_the_end_can_keep_its_rotation),
        cmocka_unit_test(an_aim_points_at_its_target_within_its_limits),
        cmocka_unit_test(a_free_chain_reaches),
        cmocka_unit_test(a_chain_keeps_its_limits),
        cmocka_unit_test(bones_of_no_length_stay_finite),
        cmocka_unit_test(what_is_not_a_chain_is_refused_by_name),
        cmocka_unit_test(a_spring_lags_and_settles_at_any_step),
        cmocka_unit_test(a_foot_finds_the_ground_locks_and_lets_go_smoothly),
        cmocka_unit_test(a_foot_that_is_left_behind_steps_and_is_never_dragged),
        cmocka_unit_test(the_ball_stays_put_on_a_slope_while_the_heel_rises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
