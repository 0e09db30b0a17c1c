// Springs that branch and collide.
#include "ik/chains.h"

#include "sinew/springs.h"

// A braid hangs behind the chest, and forks at its second joint.
enum { BASE, CHEST, BRAID, KNOT, BRAID_END, FORK, FORK_END, BRAID_JOINTS, HISTORY = 2048 };

typedef struct braid {
    snw_pose *pose;
    snw_springs *springs;
    float history[HISTORY];
} braid;

static snw_skeleton *make_braid_rig(float size, snw_kernel_set kernels) {
    static const int32_t parents[] = {SNW_NONE, BASE, CHEST, BRAID, KNOT, KNOT, FORK};
    static const snw_vec3 places[] = {{0, 0, 0},     {0, 1, 0},        {0, 0.4f, -0.2f}, {0, -0.2f, 0},
                                      {0, -0.2f, 0}, {0.1f, -0.1f, 0}, {0, -0.1f, 0}};
    static const char *const names[] = {"base", "chest", "braid", "knot", "end", "fork", "fork end"};
    snw_joint joints[BRAID_JOINTS];
    for (int32_t j = 0; j < BRAID_JOINTS; j++)
        joints[j] = (snw_joint){names[j], parents[j], {snw_vec3_scale(places[j], size), {0, 0, 0, 1}, {1, 1, 1}}};
    return snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = BRAID_JOINTS, .kernels = kernels), NULL);
}

static braid start_braid_on(snw_skeleton *skeleton, snw_strand strand, snw_spring_group group) {
    group.strands = &strand;
    group.strand_count = 1;
    snw_error error;
    braid b = {.pose = snw_pose_create(skeleton, NULL)};
    b.springs =
        expect_made(snw_springs_create(
                        SNW_DESC(snw_springs_desc, .skeleton = skeleton, .groups = &group, .group_count = 1), &error),
                    &error);
    assert_true(snw_springs_history_count(b.springs) <= HISTORY);
    snw_skeleton_destroy(skeleton);
    return b;
}

static braid start_braid(snw_strand strand, const snw_collider *collider) {
    return start_braid_on(make_braid_rig(1, 0), strand,
                          (snw_spring_group){.colliders = collider, .collider_count = collider != NULL});
}

static void end_braid(braid *b) {
    snw_springs_destroy(b->springs);
    snw_pose_destroy(b->pose);
}

static void swing(braid *b, snw_matrix world, float dt) {
    snw_pose_reset(b->pose);
    expect_ok(snw_springs_update(b->pose, b->springs, &world, dt, b->history, 1));
}

static void hold_still(braid *b, float seconds, float dt) {
    for (int step = 0; step <= (int)(seconds / dt) + 2; step++)
        swing(b, placed_at(0, 0, 0), dt);
}

TEST(a_small_swing_is_that_of_the_plain_spring) {
    braid b = start_braid((snw_strand){.root = BRAID, .tip = KNOT}, NULL);
    snw_pose *plain = snw_pose_create(snw_pose_skeleton(b.pose), NULL);
    snw_spring_state history = {0};
    float widest = 0;
    for (int frame = 0; frame < 90; frame++) {
        snw_matrix world = placed_at(0, 0, frame < 5 ? 0 : 0.01f);
        swing(&b, world, 1 / 60.0f);
        snw_pose_reset(plain);
        expect_ok(snw_spring_update(plain, &(snw_spring){.root = BRAID, .tip = KNOT}, &world, 1 / 60.0f, &history, 1));
        expect_near(position_of(b.pose, KNOT).z, position_of(plain, KNOT).z, 1e-4);
        widest = fmaxf(widest, fabsf(position_of(b.pose, KNOT).z + 0.2f));
    }
    assert_true(widest > 0.008f);
    snw_pose_destroy(plain);
    end_braid(&b);
}

TEST(wind_and_drag_give_their_angles_at_any_step) {
    const float stiffness = 16 * SNW_PI * SNW_PI; // at 2 Hz
    const float steps[] = {0.001f, 1 / 60.0f, 0.1f, 0.25f};
    for (int i = 0; i < COUNT(steps); i++) {
        braid b = start_braid((snw_strand){.root = BRAID, .tip = KNOT, .gravity = {0.2f * stiffness, 0, 0}}, NULL);
        hold_still(&b, 4, steps[i]);
        expect_point(position_of(b.pose, KNOT), 0.1414f, 1.2586f, -0.2f, 1e-3);
        end_braid(&b);

        b = start_braid((snw_strand){.root = BRAID, .tip = KNOT, .drag = 0.05f * stiffness}, NULL);
        for (int step = 0; step < (int)(4 / steps[i]); step++)
            swing(&b, placed_at(-4 * steps[i] * (float)step, 0, 0), steps[i]);
        expect_point(position_of(b.pose, KNOT), 0.1414f, 1.2586f, -0.2f, 3e-3);
        end_braid(&b);
    }
}

TEST(each_shape_holds_a_bone_against_the_wind) {
    static const struct {
        snw_collider collider;
        float z; // at which the knot stops
    } cases[] = {
        {{SNW_COLLIDER_SPHERE, CHEST, .offset = {0, 0.24f, 0.04f}, .radius = 0.1f}, -0.08f},
        {{SNW_COLLIDER_CAPSULE, CHEST, .offset = {0, -1, 0}, .end = {0, 1, 0}, .radius = 0.1f}, -0.12f},
        {{SNW_COLLIDER_PLANE, CHEST, .offset = {5, 5, -0.1f}, .normal = {0, 0, -3}}, -0.12f},
        {{SNW_COLLIDER_INSIDE_SPHERE, CHEST, .offset = {0, 0.24f, -0.38f}, .radius = 0.32f}, -0.08f},
        {{SNW_COLLIDER_INSIDE_CAPSULE, CHEST, .offset = {0, -1, -0.2f}, .end = {0, 1, -0.2f}, .radius = 0.1f}, -0.12f},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        snw_strand strand = {.root = BRAID, .tip = KNOT, .radius = 0.02f, .gravity = {0, 0, 100}};
        braid b = start_braid(strand, &cases[i].collider);
        hold_still(&b, 2, 1 / 60.0f);
        expect_near(position_of(b.pose, KNOT).z, cases[i].z, 3e-4);
        expect_rest_lengths(b.pose);
        end_braid(&b);
    }
}

// The character stops dead from 10 m/s, and its braid is thrown at a rod that is a centimetre thick.
TEST(a_bone_does_not_pass_through_a_thin_collider) {
    const snw_collider rod = {SNW_COLLIDER_CAPSULE, CHEST, .offset = {-1, 0.21f, -0.14f}, .end = {1, 0.21f, -0.14f},
                              .radius = 0.005f};
    const float rates[] = {15, 30, 60, 144};
    for (int i = 0; i < 2 * COUNT(rates); i++) {
        bool has_rod = i < COUNT(rates);
        float rate = rates[i % COUNT(rates)];
        braid b = start_braid((snw_strand){.root = BRAID, .tip = KNOT, .radius = 0.005f}, has_rod ? &rod : NULL);
        float farthest = -1;
        for (int frame = 0; frame < 3 * (int)rate; frame++) {
            float t = fminf((float)frame / rate, 2);
            swing(&b, placed_at(0, 0, 2.5f * t * t), 1 / rate);
            if (frame > 2 * (int)rate)
                farthest = fmaxf(farthest, position_of(b.pose, KNOT).z);
        }
        assert_true(has_rod ? farthest < -0.145f : farthest > -0.1f);
        end_braid(&b);
    }
}

// A leg that kicks through a hanging braid in one frame takes it along, wherever it is in a long list.
TEST(a_fast_collider_carries_a_bone) {
    snw_vec3 ends[2];
    for (int is_last = 0; is_last < 2; is_last++) {
        snw_collider colliders[SNW_MAX_COLLIDERS] = {{0}};
        colliders[is_last ? SNW_MAX_COLLIDERS - 1 : 0] =
            (snw_collider){SNW_COLLIDER_CAPSULE, FORK, .offset = {0, -0.1f, -1}, .end = {0, -0.1f, 1}, .radius = 0.02f};
        braid b = start_braid_on(make_braid_rig(1, 0), (snw_strand){.root = BRAID, .tip = KNOT},
                                 (snw_spring_group){.colliders = colliders, .collider_count = COUNT(colliders)});
        for (int frame = 0; frame < 2; frame++) {
            snw_pose_reset(b.pose);
            snw_transform leg = {{frame == 0 ? 0.1f : -0.04f, 0.1f, 0}, {0, 0, 0, 1}, {1, 1, 1}};
            expect_ok(snw_pose_set_joint(b.pose, FORK, leg));
            expect_ok(snw_springs_update(b.pose, b.springs, NULL, 1 / 60.0f, b.history, 1));
        }
        ends[is_last] = position_of(b.pose, KNOT);
        expect_near(ends[is_last].x, -0.06, 1e-3);
        end_braid(&b);
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof ends[0]);
}

typedef struct sprint {
    float rate;
    float size;  // of the rig
    float scale; // of its placement
    float far;   // from the origin
    snw_kernel_set kernels;
    bool has_back; // as a collider
} sprint;

// It runs, weaves, turns and bobs for a second. Returns the end of the braid, at a size of 1.
static snw_vec3 run_with_braid(sprint run) {
    float rate = run.rate, size = run.size > 0 ? run.size : 1, scale = run.scale > 0 ? run.scale : 1;
    const snw_collider back = {SNW_COLLIDER_CAPSULE, CHEST, .offset = {0, -size, 0}, .end = {0, size, 0},
                               .radius = 0.15f * size};
    snw_strand strand = {
        .root = BRAID, .tip = SNW_NONE, .drag = 2, .radius = 0.02f * size, .gravity = {0, -5 * size, 0}};
    snw_skeleton *skeleton = make_braid_rig(size, run.kernels);
    if (!skeleton)
        skeleton = make_braid_rig(size, 0);
    braid b = start_braid_on(skeleton, strand, (snw_spring_group){.colliders = &back, .collider_count = run.has_back});
    for (int frame = 0; frame <= (int)rate; frame++) {
        float t = (float)frame / rate;
        snw_vec3 place = {0.1f * snw_cos(9 * t), 0.03f * snw_cos(18 * t), 1 - snw_cos(3 * t)};
        place = snw_vec3_add(snw_vec3_scale(place, size * scale), (snw_vec3){run.far, 0, 0});
        swing(&b, snw_matrix_from_transform((snw_transform){place, turn('y', 60 * t * t), {scale, scale, scale}}),
              1 / rate);
        for (int32_t j = KNOT; run.has_back && j <= BRAID_END; j++) {
            snw_vec3 at = position_of(b.pose, j);
            assert_true(hypotf(at.x, at.z) > 0.1699f * size);
        }
    }
    snw_vec3 end = snw_vec3_scale(position_of(b.pose, BRAID_END), 1 / size);
    end_braid(&b);
    return end;
}

static void expect_same_end(sprint run, snw_vec3 want, double tolerance) {
    expect_point(run_with_braid(run), want.x, want.y, want.z, tolerance);
}

TEST(the_swing_is_the_same_at_any_rate_and_scale) {
    snw_vec3 want = run_with_braid((sprint){.rate = 1000});
    assert_true(want.x < -0.05f);
    expect_same_end((sprint){.rate = 144}, want, 0.0002);
    expect_same_end((sprint){.rate = 60}, want, 0.001);
    expect_same_end((sprint){.rate = 30}, want, 0.004);

    want = run_with_braid((sprint){.rate = 1000, .has_back = true});
    expect_same_end((sprint){.rate = 144, .has_back = true}, want, 0.004);
    expect_same_end((sprint){.rate = 60, .has_back = true}, want, 0.01);
    expect_same_end((sprint){.rate = 30, .has_back = true}, want, 0.01);

    want = run_with_braid((sprint){.rate = 60, .has_back = true});
    expect_same_end((sprint){.rate = 60, .has_back = true, .size = 100}, want, 1e-4);
    expect_same_end((sprint){.rate = 60, .has_back = true, .size = 0.01f}, want, 1e-4);
    expect_same_end((sprint){.rate = 60, .has_back = true, .scale = 20}, want, 1e-4);
    expect_same_end((sprint){.rate = 60, .has_back = true, .far = 1000}, want, 1e-3);
    for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++)
        expect_same_end((sprint){.rate = 60, .has_back = true, .kernels = (snw_kernel_set)set}, want, 0);
}

TEST(a_tree_turns_every_branch_and_an_end_turns_its_leaves) {
    for (int has_end = 0; has_end < 2; has_end++) {
        snw_strand strand = {.root = BRAID, .tip = SNW_NONE, .end = {0, has_end ? -0.1f : 0, 0}, .gravity = {0, 0, 10}};
        braid b = start_braid(strand, NULL);
        hold_still(&b, 2, 1 / 60.0f);
        for (int32_t j = 0; j < BRAID_JOINTS; j++) {
            bool is_leaf = j == BRAID_END || j == FORK_END;
            assert_int_equal(snw_quat_angle(turn_from_rest(b.pose, j)) > 0.05f, j >= BRAID && (has_end || !is_leaf));
        }
        end_braid(&b);
    }
}

TEST(a_centre_hides_the_motion_above_it) {
    snw_strand strand = {.root = BRAID, .tip = BRAID_END, .drag = 10};
    braid b = start_braid_on(make_braid_rig(1, 0), strand, (snw_spring_group){.has_center = true, .center = BASE});
    for (int frame = 0; frame < 10; frame++)
        swing(&b, placed_at((float)(frame * frame), 0, 0), 1 / 60.0f);
    expect_point(position_of(b.pose, BRAID_END), 0, 1, -0.2f, 1e-6);

    snw_pose_reset(b.pose);
    expect_ok(snw_pose_set_joint(b.pose, CHEST, (snw_transform){{0.1f, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}));
    expect_ok(snw_springs_update(b.pose, b.springs, NULL, 1 / 60.0f, b.history, 1));
    assert_true(position_of(b.pose, BRAID_END).x < 0.05f);
    end_braid(&b);
}

// The second group has the first of all the bones, and yet one of its bones hangs from the first group's.
TEST(a_group_collides_after_the_one_that_it_hangs_from_has_swung) {
    const snw_strand blown = {.root = BRAID, .tip = KNOT, .gravity = {0, 0, -30}};
    const snw_strand others[] = {{.root = 0, .tip = 0, .end = {0, 1, 0}}, {.root = KNOT, .tip = KNOT + 1}};
    snw_joint joints[] = {{"ear", SNW_NONE, snw_transform_identity()},
                          {"chest", SNW_NONE, snw_transform_identity()},
                          {"braid", CHEST, snw_transform_identity()},
                          {"knot", BRAID, snw_transform_identity()},
                          {"end", KNOT, snw_transform_identity()}};
    joints[KNOT].rest.translation.y = joints[KNOT + 1].rest.translation.y = -0.2f;
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = COUNT(joints)), NULL);
    const snw_collider wall = {
        .shape = SNW_COLLIDER_PLANE, .joint = CHEST, .offset = {0, 0, -0.1f}, .normal = {0, 0, 1}};
    const snw_spring_group groups[] = {{.strands = &blown, .strand_count = 1},
                                       {.strands = others, .strand_count = 2, .colliders = &wall, .collider_count = 1}};
    braid b = {.pose = snw_pose_create(skeleton, NULL)};
    b.springs =
        snw_springs_create(SNW_DESC(snw_springs_desc, .skeleton = skeleton, .groups = groups, .group_count = 2), NULL);
    hold_still(&b, 3, 1 / 60.0f);
    assert_true(position_of(b.pose, KNOT).z < -0.11f);
    expect_near(position_of(b.pose, KNOT + 1).z, -0.1, 1e-4);
    end_braid(&b);
    snw_skeleton_destroy(skeleton);
}

TEST(limits_weights_pauses_and_a_moved_origin) {
    snw_strand strand = {.root = BRAID, .tip = KNOT, .max_angle = 0.4f, .gravity = {100, 0, 0}};
    braid b = start_braid(strand, NULL);
    hold_still(&b, 1, 1 / 60.0f);
    expect_near(snw_quat_angle(turn_from_rest(b.pose, BRAID)), 0.4, 1e-4);
    snw_pose_reset(b.pose);
    expect_ok(snw_springs_update(b.pose, b.springs, NULL, 1 / 60.0f, b.history, 0.25f));
    expect_near(snw_quat_angle(turn_from_rest(b.pose, BRAID)), 0.1, 1e-3);
    swing(&b, placed_at(7, 0, 0), 0);
    expect_near(snw_quat_angle(turn_from_rest(b.pose, BRAID)), 0.4, 1e-4);
    expect_ok(snw_springs_shift_origin(b.springs, b.history, (snw_vec3){0, 0, 50}));
    swing(&b, placed_at(7, 0, 50), 1 / 60.0f);
    expect_near(position_of(b.pose, KNOT).z, -0.2, 1e-5);
    assert_int_equal(snw_springs_update(b.pose, b.springs, NULL, -1, b.history, 1), SNW_ERROR_ARGUMENT);
    end_braid(&b);
}

TEST(extreme_settings_give_a_finite_pose) {
    const float sizes[] = {0, 1e-20f, 1e-3f, 1, 1e3f, 1e11f};
    uint64_t seed = 1;
#define ANY sizes[random_below(&seed, COUNT(sizes))]
    for (int trial = 0; trial < TRIALS; trial++) {
        snw_collider collider = {.shape = (snw_collider_shape)(trial % 5), .joint = CHEST, .normal = {0, 1, 1}};
        snw_strand strand = {.root = BRAID, .tip = SNW_NONE};
        float *const settings[] = {&collider.offset.x, &collider.end.y, &collider.radius, &strand.frequency,
                                   &strand.damping,    &strand.drag,    &strand.radius,   &strand.gravity.z};
        for (int i = 0; i < COUNT(settings); i++)
            *settings[i] = ANY;
        braid b = start_braid_on(
            make_braid_rig(1, 0), strand,
            (snw_spring_group){
                .colliders = &collider, .collider_count = 1, .has_center = trial % 3 == 0, .center = CHEST});
        for (int frame = 0; frame < 8; frame++) {
            float scale = fminf(ANY, 1e3f);
            snw_transform place = {{ANY, 0, 0}, turn('x', 70.0f * (float)frame), {scale, scale, scale}};
            swing(&b, snw_matrix_from_transform(place), ANY);
            expect_rest_lengths(b.pose);
        }
        end_braid(&b);
    }
#undef ANY
}

static void expect_refused(snw_strand strand, snw_collider collider, const char *message) {
    snw_skeleton *skeleton = make_braid_rig(1, 0);
    snw_spring_group group = {.strands = &strand, .strand_count = 1, .colliders = &collider, .collider_count = 1};
    snw_error error;
    assert_null(snw_springs_create(SNW_DESC(snw_springs_desc, .skeleton = skeleton, .groups = &group, .group_count = 1),
                                   &error));
    expect_text(error.message, message);
    snw_skeleton_destroy(skeleton);
}

TEST(bad_settings_are_named) {
    const snw_strand good = {.root = BRAID, .tip = KNOT};
    const snw_collider ball = {.radius = 1};
    expect_refused((snw_strand){.root = KNOT, .tip = CHEST}, ball, "\"chest\" is not below \"knot\"");
    expect_refused((snw_strand){.root = KNOT, .tip = KNOT}, ball, "needs an end");
    expect_refused((snw_strand){.root = 70, .tip = KNOT}, ball, "strand 0 is from joint 70");
    expect_refused((snw_strand){.root = BRAID, .tip = KNOT, .drag = -1}, ball, "negative");
    expect_refused(good, (snw_collider){.joint = -1}, "collider 0 is on joint -1");
    expect_refused(good, (snw_collider){.shape = SNW_COLLIDER_PLANE}, "without a normal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_swing_is_that_of_the_plain_spring),
        cmocka_unit_test(wind_and_drag_give_their_angles_at_any_step),
        cmocka_unit_test(each_shape_holds_a_bone_against_the_wind),
        cmocka_unit_test(a_bone_does_not_pass_through_a_thin_collider),
        cmocka_unit_test(a_fast_collider_carries_a_bone),
        cmocka_unit_test(the_swing_is_the_same_at_any_rate_and_scale),
        cmocka_unit_test(a_tree_turns_every_branch_and_an_end_turns_its_leaves),
        cmocka_unit_test(a_centre_hides_the_motion_above_it),
        cmocka_unit_test(a_group_collides_after_the_one_that_it_hangs_from_has_swung),
        cmocka_unit_test(limits_weights_pauses_and_a_moved_origin),
        cmocka_unit_test(extreme_settings_give_a_finite_pose),
        cmocka_unit_test(bad_settings_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
