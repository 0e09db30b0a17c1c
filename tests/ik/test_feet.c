#include "ik/figures.h"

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

TEST(feet_stand_and_lock_wherever_the_rest_pose_lies) {
    const float heights[] = {0, -1, 0.06f, 0.02f, -0.02f, -0.06f, 1};
    for (int i = 0; i < 2 * COUNT(heights); i++) {
        snw_pose *pose = figure_pose((figure_style){.raised = heights[i / 2], .has_no_toes = i % 2});
        snw_foot_state states[2] = {0};
        for (int frame = 0; frame < 60; frame++) {
            snw_matrix world = placed_at(0.001f * (float)(frame > 30 ? frame - 30 : 0), 0, 0);
            stand_at(pose, 1);
            plant_figure(pose, &world, 0, 1 / 60.0f, states);
            assert_true(states[0].locked && states[1].locked);
            expect_point(snw_matrix_point(&world, position_of(pose, HOCK)), 0.1f, 0.08f, 0, 1e-4);
        }
        for (int frame = 0; frame < 10; frame++) {
            stand_at(pose, 1.02f + 0.02f * (float)frame);
            plant_figure(pose, NULL, 0, 1 / 60.0f, states);
        }
        assert_false(states[0].locked);
        snw_pose_destroy(pose);
    }
}

TEST(a_blend_that_hovers_or_sinks_is_put_on_a_floor_that_the_rest_pose_agrees_with) {
    const float errors[] = {0.008f, -0.02f};
    for (int i = 0; i < COUNT(errors); i++) {
        snw_pose *pose = figure_pose((figure_style){0});
        snw_foot_state states[2] = {0};
        for (int frame = 0; frame < 60; frame++) {
            bool is_blended = frame > 20;
            snw_matrix world = placed_at(is_blended ? 0.001f * (float)(frame - 20) : 0, 0, 0);
            float hop = frame > 20 && frame < 25 ? 0.1f : 0;
            stand_at(pose, is_blended ? 1 + errors[i] + hop : 1);
            plant_figure(pose, &world, 0, 1 / 60.0f, states);
        }
        expect_near(position_of(pose, HOCK).y, 0.08, 1e-3);
        snw_pose_destroy(pose);
    }
}

// As in motion capture: the legs are straight, and the feet stand 2 cm above their height at rest. To press one down
// would drop the pelvis, and throw the other knee forward.
TEST(a_footfall_does_not_jolt_the_other_knee) {
    snw_pose *pose = figure_pose((figure_style){0});
    snw_foot_state states[2] = {0};
    for (int frame = 0; frame < 60; frame++) {
        stand_at(pose, 1.02f);
        set_rotation(pose, HIP + SIDE_JOINTS, turn('x', -25));
        snw_vec3 knee = position_of(pose, KNEE + SIDE_JOINTS);
        plant_figure(pose, NULL, 0, 1 / 60.0f, states);
        assert_true(states[0].locked);
        expect_point(position_of(pose, KNEE + SIDE_JOINTS), knee.x, knee.y, knee.z, 1e-3);
    }
    snw_pose_destroy(pose);
}

TEST(a_skidding_foot_is_not_stopped_dead) {
    snw_pose *pose = figure_pose((figure_style){0});
    snw_foot_state states[2] = {0};
    for (int frame = 0; frame < 30; frame++) {
        snw_matrix world = placed_at(0, 0, 1.8f * (float)frame / 60);
        stand_at(pose, frame < 10 ? 1.2f : 1);
        plant_figure(pose, &world, 0, 1 / 60.0f, states);
        assert_false(states[0].locked);
    }
    snw_pose_destroy(pose);
}

// The feet slide along the floor too fast to lock, as those of a walk on the spot do. Returns how far an ankle is
// lifted.
static float lift_of_sliding_foot(snw_pose *pose, int32_t frame, float travel, snw_foot_state states[2]) {
    snw_matrix world = placed_at(travel, 0, 0);
    snw_pose_reset(pose);
    snw_pose_set_joint(pose, WAIST, (snw_transform){{0, 1, -0.03f * (float)frame}, {0, 0, 0, 1}, {1, 1, 1}});
    plant_figure(pose, &world, 0, 1 / 60.0f, states);
    return position_of(pose, HOCK).y - 0.08f;
}

TEST(a_clip_that_walks_on_the_spot_keeps_its_feet_on_the_floor) {
    const float rest_heights[] = {0, 0.015f, -0.02f};
    for (int i = 0; i < COUNT(rest_heights); i++) {
        snw_pose *pose = figure_pose((figure_style){.raised = rest_heights[i]});
        snw_foot_state states[2] = {0};
        for (int32_t frame = 0; frame < 60; frame++) {
            float lift = lift_of_sliding_foot(pose, frame, 30, states);
            // A new foot is taken to be standing, and so first has a step to finish.
            if (frame > 20)
                expect_near(lift, 0, 1e-4);
        }
        snw_pose_destroy(pose);
    }
}

TEST(a_sliding_foot_is_kept_clear_while_the_character_travels_and_a_little_longer) {
    snw_pose *pose = figure_pose((figure_style){0});
    snw_foot_state states[2] = {0};
    float lifts[120];
    for (int32_t frame = 0; frame < COUNT(lifts); frame++)
        lifts[frame] = lift_of_sliding_foot(pose, frame, 0.03f * fminf((float)frame, 40), states);
    expect_near(lifts[40], 0.013, 1e-3);
    expect_near(lifts[50], 0.013, 1e-3);
    expect_near(lifts[119], 0, 1e-4);
    snw_pose_destroy(pose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_foot_finds_the_ground_locks_and_lets_go_smoothly),
        cmocka_unit_test(a_foot_that_is_left_behind_steps_and_is_never_dragged),
        cmocka_unit_test(the_ball_stays_put_on_a_slope_while_the_heel_rises),
        cmocka_unit_test(feet_stand_and_lock_wherever_the_rest_pose_lies),
        cmocka_unit_test(a_blend_that_hovers_or_sinks_is_put_on_a_floor_that_the_rest_pose_agrees_with),
        cmocka_unit_test(a_footfall_does_not_jolt_the_other_knee),
        cmocka_unit_test(a_skidding_foot_is_not_stopped_dead),
        cmocka_unit_test(a_clip_that_walks_on_the_spot_keeps_its_feet_on_the_floor),
        cmocka_unit_test(a_sliding_foot_is_kept_clear_while_the_character_travels_and_a_little_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
