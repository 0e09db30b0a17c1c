#include "ik/beasts.h"

#define DEGREES (180 / SNW_PI)

static const beast_style hound = {.bones = 3, .zigzag = 0.06f};

static snw_vec3 trunk_up(const beast *b) {
    snw_matrix trunk = snw_pose_model_matrix(b->pose, TRUNK);
    return snw_matrix_vector(&trunk, snw_vec3_make(0, 1, 0));
}

// Nose up, in degrees.
static float pitch_of(const beast *b) {
    return atan2f(-trunk_up(b).z, trunk_up(b).y) * DEGREES;
}

// About X, in degrees.
static float bend_at(const beast *b, int32_t leg, int32_t index) {
    int32_t joint = beast_joint(b, leg, index);
    snw_vec3 above = snw_vec3_sub(position_of(b->pose, joint), position_of(b->pose, joint - 1));
    snw_vec3 below = snw_vec3_sub(position_of(b->pose, joint + 1), position_of(b->pose, joint));
    snw_vec3 axis = snw_vec3_cross(above, below);
    return atan2f(copysignf(snw_vec3_length(axis), axis.x), snw_vec3_dot(above, below)) * DEGREES;
}

static void expect_paws_on(const beast *b, const landscape *land) {
    for (int32_t leg = 0; leg < BEAST_LEGS; leg++) {
        snw_vec3 paw = position_of(b->pose, paw_of(b, leg));
        expect_near(paw.y, height_of_land(land, paw), 2e-4);
    }
}

static void expect_whole_bones(const beast *b) {
    const snw_skeleton_desc *rig = snw_skeleton_data(snw_pose_skeleton(b->pose));
    for (int32_t j = FIRST_HIP; j < rig->joint_count; j++)
        expect_near(snw_vec3_distance(position_of(b->pose, j), position_of(b->pose, rig->joints[j].parent)),
                    snw_vec3_length(rig->joints[j].rest.translation), 1e-5);
}

TEST(the_body_pitches_and_rolls_to_a_slope_and_the_legs_keep_their_bends) {
    const landscape lands[] = {sloping(0, 0.364f), sloping(0, -0.364f), sloping(0.364f, 0), sloping(-0.2f, 0.3f)};
    for (int32_t bones = 2; bones < SNW_MAX_LEG_JOINTS; bones++) {
        for (int i = 0; i < COUNT(lands); i++) {
            beast b;
            make_beast(&b, (beast_style){.bones = bones, .zigzag = 0.06f});
            float animated = bend_at(&b, 0, 1);
            b.desc.align = 1;
            settle_beast(&b, NULL, &lands[i]);
            snw_vec3 normal = snw_vec3_normalize(snw_vec3_make(-lands[i].rise_x, 1, -lands[i].rise_z));
            expect_point(trunk_up(&b), normal.x, normal.y, normal.z, 1e-3);
            expect_point(b.lean.slope, lands[i].rise_x, 0, lands[i].rise_z, 1e-3);
            expect_paws_on(&b, &lands[i]);
            expect_whole_bones(&b);
            for (int32_t leg = 0; leg < BEAST_LEGS; leg++) {
                expect_near(bend_at(&b, leg, 1), animated, 1);
                snw_matrix paw = snw_pose_model_matrix(b.pose, paw_of(&b, leg));
                expect_point(snw_matrix_vector(&paw, snw_vec3_make(0, 1, 0)), normal.x, normal.y, normal.z, 1e-3);
            }
            snw_pose_destroy(b.pose);
        }
    }
}

TEST(align_and_the_weight_each_give_their_share_of_the_lean) {
    const landscape land = sloping(0, tanf(20 / DEGREES));
    const float aligns[] = {0, 0.25f, 0.5f, 1};
    for (int i = 0; i < COUNT(aligns); i++) {
        beast b;
        make_beast(&b, hound);
        b.desc.align = aligns[i];
        settle_beast(&b, NULL, &land);
        expect_near(pitch_of(&b), 20 * aligns[i], 0.05);
        expect_paws_on(&b, &land);
        stand_beast(&b, 0.6f);
        plant_beast(&b, NULL, &land, 1 / 60.0f, 0.5f);
        expect_near(pitch_of(&b), 10 * aligns[i], 0.05);
        snw_pose_destroy(b.pose);
    }
}

// The ground under each paw is 0.48 from the animation's, and `max_step` is 0.32.
TEST(a_slope_that_is_out_of_a_level_bodys_reach_is_found_at_once) {
    const landscape land = sloping(0, 1.2f);
    beast b;
    make_beast(&b, hound);
    b.desc.align = 1;
    for (int frame = 0; frame < 30; frame++) {
        stand_beast(&b, 0.6f);
        plant_beast(&b, NULL, &land, 1 / 60.0f, 1);
        expect_near(pitch_of(&b), 50.19, 0.1);
        expect_paws_on(&b, &land);
    }
    snw_pose_destroy(b.pose);
}

TEST(without_ground_the_body_comes_level_again) {
    landscape land = sloping(0, 0.3f);
    beast b;
    make_beast(&b, hound);
    b.desc.align = 1;
    settle_beast(&b, NULL, &land);
    land.frame = placed_at(0, -10, 0);
    settle_beast(&b, NULL, &land);
    expect_near(pitch_of(&b), 0, 0.01);
    expect_point(position_of(b.pose, TRUNK), 0, 0.6f, 0, 1e-3);
    snw_pose_destroy(b.pose);
}

// The placement jumps up each stair, by 0.08 in one frame. Returns the pitch at the end.
static float climb_stairs(int rate) {
    const landscape stairs = {.frame = snw_matrix_identity(), .rise_z = 0.4f, .tread = 0.2f};
    beast b;
    make_beast(&b, hound);
    b.desc.align = 1;
    b.desc.never_lock = true;
    float last_pitch = 0, last_height = 0;
    for (int frame = 0; frame <= 3 * rate; frame++) {
        snw_vec3 at = {0, 0, 0.03f + 0.5f * (float)frame / (float)rate};
        snw_matrix world = placed_at(0, height_of_land(&stairs, at), at.z);
        stand_beast(&b, 0.6f);
        plant_beast(&b, &world, &stairs, 1 / (float)rate, 1);
        float height = snw_matrix_point(&world, position_of(b.pose, TRUNK)).y;
        if (frame > 0) {
            assert_true(fabsf(pitch_of(&b) - last_pitch) * (float)rate < 20);
            assert_true(fabsf(height - last_height) * (float)rate < 1.2f);
        }
        last_pitch = pitch_of(&b);
        last_height = height;
    }
    snw_pose_destroy(b.pose);
    return last_pitch;
}

TEST(the_body_takes_stairs_smoothly_by_its_feet_though_every_tread_is_level) {
    expect_near(climb_stairs(60), 21.8, 0.3);
    expect_near(climb_stairs(240), 21.8, 0.3);
}

TEST(the_lean_eases_by_time_and_not_by_calls) {
    const landscape level = sloping(0, 0), hill = sloping(0, 0.3f);
    float pitches[2];
    for (int i = 0; i < 2; i++) {
        beast b;
        make_beast(&b, hound);
        b.desc.align = 1;
        settle_beast(&b, NULL, &level);
        for (int frame = 0; frame < 12; frame++) {
            for (int call = 0; call <= i; call++) {
                stand_beast(&b, 0.6f);
                plant_beast(&b, NULL, &hill, call == 0 ? 1 / 60.0f : 0, 1);
            }
        }
        pitches[i] = pitch_of(&b);
        snw_pose_destroy(b.pose);
    }
    assert_true(pitches[0] > 5 && pitches[0] < 14);
    expect_near(pitches[1], pitches[0], 1e-3);
}

TEST(on_a_wall_or_a_ceiling_it_walks_as_on_the_floor) {
    const snw_transform frames[] = {{{3, 2, 1}, turn('x', -90), {1, 1, 1}},
                                    {{0, 4, 0}, turn('z', 180), {2, 2, 2}},
                                    {{0, 0, 0}, turn('z', 70), {-1, 1, 1}}};
    for (int i = 0; i < COUNT(frames); i++) {
        beast beasts[2];
        landscape lands[2] = {sloping(0.1f, 0.3f), sloping(0.1f, 0.3f)};
        lands[1].frame = snw_matrix_from_transform(frames[i]);
        for (int k = 0; k < 2; k++) {
            beast *b = &beasts[k];
            make_beast(b, hound);
            b->desc.align = 1;
            for (int frame = 0; frame < 40; frame++) {
                snw_matrix own = placed_at(0, 0.0006f * (float)frame, 0.002f * (float)frame);
                snw_matrix world = snw_matrix_mul(&lands[k].frame, &own);
                stand_beast(b, 0.6f);
                plant_beast(b, &world, &lands[k], 1 / 60.0f, 1);
                assert_true(b->feet[0].locked);
            }
            expect_near(position_of(b->pose, paw_of(b, 0)).z, 0.4 - 0.078, 1e-3);
        }
        for (int32_t j = 0; j <= paw_of(&beasts[0], BEAST_LEGS - 1); j++)
            expect_near(snw_vec3_distance(position_of(beasts[0].pose, j), position_of(beasts[1].pose, j)), 0, 1e-3);
        snw_pose_destroy(beasts[0].pose);
        snw_pose_destroy(beasts[1].pose);
    }
}

// With a level body, the front legs are 0.2 shorter than in the clip.
TEST(a_long_leg_folds_every_joint_the_way_that_the_clip_bends_it) {
    const landscape land = sloping(0, 0.25f);
    for (int32_t bones = 3; bones < SNW_MAX_LEG_JOINTS; bones++) {
        beast b;
        make_beast(&b, (beast_style){.bones = bones, .zigzag = 0.04f});
        float animated[SNW_MAX_LEG_JOINTS];
        for (int32_t i = 1; i < bones; i++)
            animated[i] = bend_at(&b, 0, i);
        settle_beast(&b, NULL, &land);
        expect_paws_on(&b, &land);
        expect_whole_bones(&b);
        float growth = tanf(bend_at(&b, 0, 1) / DEGREES / 2) / tanf(animated[1] / DEGREES / 2);
        assert_true(growth > 1.5f);
        for (int32_t i = 1; i < bones; i++) {
            expect_near(tanf(bend_at(&b, 0, i) / DEGREES / 2) / tanf(animated[i] / DEGREES / 2), growth, 1e-2);
            expect_near(bend_at(&b, 2, i), animated[i], 0.05);
        }
        snw_pose_destroy(b.pose);
    }
}

TEST(a_straight_long_leg_bends_its_knee_forward_without_a_jump) {
    beast b;
    make_beast(&b, (beast_style){.bones = 4});
    float last = 0;
    for (int frame = 0; frame < 100; frame++) {
        const landscape land = sloping(0, 0.00003f * (float)(frame * frame));
        stand_beast(&b, 0.6f);
        plant_beast(&b, NULL, &land, 1, 1);
        expect_paws_on(&b, &land);
        expect_near(bend_at(&b, 0, 2), last + 1, 1);
        expect_near(bend_at(&b, 0, 1), 0, 0.01);
        last = bend_at(&b, 0, 2);
    }
    assert_true(position_of(b.pose, beast_joint(&b, 0, 2)).z > 0.6f);
    snw_pose_destroy(b.pose);
}

// The chain's root is turned, scaled and perhaps mirrored, and so may a joint within the leg be.
TEST(a_long_leg_of_any_shape_is_left_alone_on_level_ground) {
    uint64_t seed = 16;
    const int32_t joints[] = {1, 2, 4, 5, 6};
    const int32_t count = COUNT(joints);
    const snw_creature_desc *desc =
        SNW_DESC(snw_creature_desc, .joints = joints, .leg_joint_counts = &count, .leg_count = 1, .align = 1);
    for (int trial = 0; trial < TRIALS; trial++) {
        snw_pose *pose = make_chain(&seed, 0.3f);
        snw_foot_state foot = {0};
        snw_lean_state lean = {0};
        const snw_ground_probe none = {.hit = false};
        expect_ok(snw_creature_plant(pose, desc, NULL, &none, NULL, 0.02f, &foot, &lean, 1, NULL));
        const snw_matrix *rest = snw_skeleton_rest_matrices(snw_pose_skeleton(pose));
        for (int32_t j = 0; j < LINKS; j++)
            expect_near(snw_vec3_distance(position_of(pose, j), snw_matrix_position(&rest[j])), 0, 1e-3);
        snw_pose_destroy(pose);
    }
}

TEST(mirrored_joints_and_longer_bones_reach_the_ground_too) {
    const landscape land = sloping(0.2f, 0.3f);
    for (int32_t mirrored = 0; mirrored < FIRST_HIP + 3; mirrored++) {
        beast b;
        make_beast(&b, hound);
        b.desc.align = 0.5f;
        for (int frame = 0; frame < 3; frame++) {
            stand_beast(&b, 0.6f * 1.3f);
            for (int32_t j = 0; j <= paw_of(&b, BEAST_LEGS - 1); j++) {
                snw_transform local = snw_pose_joint(b.pose, j);
                if (j >= FIRST_HIP)
                    local.translation.y *= 1.3f;
                local.scale.x = j == mirrored ? -1.0f : 1.0f;
                snw_pose_set_joint(b.pose, j, local);
            }
            plant_beast(&b, NULL, &land, 1 / 60.0f, 1);
            expect_paws_on(&b, &land);
            assert_true(trunk_up(&b).x < -0.09f && trunk_up(&b).z < -0.14f);
        }
        snw_pose_destroy(b.pose);
    }
}

TEST(each_paw_stands_at_its_own_height_wherever_the_rest_pose_lies) {
    const float heights[] = {0, 0.06f, -0.06f, -0.6f};
    const landscape land = sloping(0, 0);
    for (int i = 0; i < COUNT(heights); i++) {
        beast b;
        make_beast(&b, (beast_style){.bones = 3, .zigzag = 0.06f, .raised = heights[i], .sole = 0.05f});
        b.desc.align = 1;
        settle_beast(&b, NULL, &land);
        expect_near(pitch_of(&b), 0, 1e-3);
        for (int32_t leg = 0; leg < BEAST_LEGS; leg++) {
            assert_true(b.feet[leg].locked);
            expect_near(position_of(b.pose, paw_of(&b, leg)).y, leg < 2 ? 0.05 : 0, 1e-4);
        }
        snw_pose_destroy(b.pose);
    }
}

TEST(given_sole_heights_mend_a_clip_that_hovers_or_sinks_and_grow_with_the_body) {
    const float soles[BEAST_LEGS] = {0.2f, 0.2f, 0, 0};
    const float errors[] = {0.012f, -0.03f};
    const landscape land = sloping(0, 0);
    for (int i = 0; i < 2 * COUNT(errors); i++) {
        float size = i % 2 ? 2.0f : 1.0f;
        beast b;
        make_beast(&b, (beast_style){.bones = 3, .zigzag = 0.06f, .raised = -0.6f, .sole = 0.2f});
        b.desc.sole_heights = soles;
        for (int frame = 0; frame < 60; frame++) {
            stand_beast(&b, 0.6f + errors[i / 2]);
            snw_pose_set_joint(b.pose, 0, (snw_transform){{0, 0, 0}, {0, 0, 0, 1}, {size, size, size}});
            plant_beast(&b, NULL, &land, 1 / 60.0f, 1);
        }
        for (int32_t leg = 0; leg < BEAST_LEGS; leg++) {
            assert_true(b.feet[leg].locked);
            expect_near(position_of(b.pose, paw_of(&b, leg)).y, size * soles[leg], 1e-4);
        }
        snw_pose_destroy(b.pose);
    }
}

static void expect_refused(beast *b, snw_creature_desc desc, snw_lean_state *lean, const char *message) {
    snw_error error;
    assert_int_equal(snw_creature_probe(b->pose, &desc, NULL, b->feet, lean, b->probes, NULL), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_creature_plant(b->pose, &desc, NULL, b->probes, NULL, 0.02f, b->feet, lean, 1, &error),
                     SNW_ERROR_ARGUMENT);
    expect_text(error.message, message);
    assert_false(b->feet[0].started);
}

TEST(a_faulty_creature_is_refused_with_its_cause) {
    beast b;
    make_beast(&b, hound);
    snw_creature_desc desc = b.desc;
    desc.align = 1;
    expect_refused(&b, desc, NULL, "needs an snw_lean_state");
    desc.align = 1.5f;
    expect_refused(&b, desc, &b.lean, "align is 1.5");
    desc.align = NAN;
    expect_refused(&b, desc, &b.lean, "negative, NaN or too large");
    desc = b.desc;
    desc.sole_heights = (const float[]){0, 0, -1, 0};
    expect_refused(&b, desc, NULL, "the sole height of leg 2");
    desc = b.desc;
    desc.leg_joint_counts = (const int32_t[]){4, 9, 4, 4};
    expect_refused(&b, desc, NULL, "leg 1 has 9 joints");
    desc.leg_joint_counts = (const int32_t[]){5, 3, 4, 4};
    expect_refused(&b, desc, NULL, "\"1.0\" is not below \"0.3\"");
    desc.leg_count = SNW_MAX_LEGS + 1;
    expect_refused(&b, desc, NULL, "from 1 to 32 legs");
    desc.size = 0;
    expect_refused(&b, desc, NULL, "snw_creature_desc.size is 0");
    snw_pose_destroy(b.pose);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_body_pitches_and_rolls_to_a_slope_and_the_legs_keep_their_bends),
        cmocka_unit_test(align_and_the_weight_each_give_their_share_of_the_lean),
        cmocka_unit_test(a_slope_that_is_out_of_a_level_bodys_reach_is_found_at_once),
        cmocka_unit_test(without_ground_the_body_comes_level_again),
        cmocka_unit_test(the_body_takes_stairs_smoothly_by_its_feet_though_every_tread_is_level),
        cmocka_unit_test(the_lean_eases_by_time_and_not_by_calls),
        cmocka_unit_test(on_a_wall_or_a_ceiling_it_walks_as_on_the_floor),
        cmocka_unit_test(a_long_leg_folds_every_joint_the_way_that_the_clip_bends_it),
        cmocka_unit_test(a_straight_long_leg_bends_its_knee_forward_without_a_jump),
        cmocka_unit_test(a_long_leg_of_any_shape_is_left_alone_on_level_ground),
        cmocka_unit_test(mirrored_joints_and_longer_bones_reach_the_ground_too),
        cmocka_unit_test(each_paw_stands_at_its_own_height_wherever_the_rest_pose_lies),
        cmocka_unit_test(given_sole_heights_mend_a_clip_that_hovers_or_sinks_and_grow_with_the_body),
        cmocka_unit_test(a_faulty_creature_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
