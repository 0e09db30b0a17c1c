// Mixes in a slot, over a base layer that walks along Z and holds the hips 1 m up.
#include "support/stage.h"

static const slide moves[] = {
    {.name = "wave",
     .to = {1, 0, 0},
     .seconds = 1,
     .events = {{"hit", 0.25f, 0}, {"guard", 0.5f, 0.25f}},
     .grip = {{0, 0}, {1, 1}},
     .grip_keys = 2},
    {.name = "back", .to = {0, 0, -2}, .seconds = 2},
    {.name = "lunge", .to = {3, 0, 0}, .seconds = 1, .moves_root = true},
    {.name = "kick", .joint = HAND, .from = {0, 0, 1}, .to = {0, 0, 1}, .seconds = 1},
    {.name = "nod", .to = {0, 1, 0}, .seconds = 1, .additive = SNW_ADDITIVE_FIRST_FRAME},
};

static void start_with_slot(bool is_additive) {
    begin_graph();
    add_clip(.name = "walk", .from = {0, 1, 0}, .to = {0, 1, 1}, .seconds = 1, .moves_root = true,
             .events = {{"step", 0.05f, 0}});
    add_node(add_layer(.name = "base"), .name = "walk", .clip = "walk");
    int32_t top = add_layer(.name = "top", .root_motion = SNW_YES, .is_additive = is_additive);
    add_node(top, .name = "free", .kind = SNW_NODE_SLOT, .slot = "all");
    add_node(top, .name = "busy");
    start();
    add_library("moves", moves, COUNT(moves));
}

static const snw_slot all = {0};

static snw_mixed_clip at(const char *name, float time, float weight) {
    return (snw_mixed_clip){snw_world_find_clip(stage.world, "moves", name), time, weight};
}

#define try_mix(seconds, ...)                                                                            \
    snw_play_mix(stage.world, stage.hero, all,                                                           \
                 SNW_DESC(snw_mix_desc, .fade = seconds, .clips = (const snw_mixed_clip[]){__VA_ARGS__}, \
                          .clip_count = COUNT(((const snw_mixed_clip[]){__VA_ARGS__}))))
#define mix(seconds, ...) expect_ok(try_mix(seconds, __VA_ARGS__))

// The hips, with no update. A query must agree with what is drawn.
static snw_vec3 look(void) {
    expect_ok(snw_world_evaluate(stage.world, stage.joints, BODY_JOINTS));
    snw_pose *pose = snw_pose_create(stage.skeleton, NULL);
    expect_ok(snw_get_pose(stage.world, stage.hero, pose));
    expect_near(snw_vec3_distance(position_of(pose, HAND), joint_position(HAND)), 0, 1e-5);
    snw_pose_destroy(pose);
    return snw_vec3_sub(joint_position(HIPS), snw_vec3_make(0, 1, 0));
}

static float grip(void) {
    float value;
    expect_ok(snw_get_curve(stage.world, stage.hero, snw_id_of("grip"), &value));
    return value;
}

TEST(a_mix_shows_at_once_and_leaves_the_last_update_alone) {
    start_with_slot(false);
    run(0.1f);
    look();
    mix(0, at("wave", 0.6f, 0.5f), at("back", 1, 0.5f));
    expect_point(look(), 0.3f, 0, -0.5f, CLOSE);
    expect_near(grip(), 0.3, 1e-6);
    event_named("step", SNW_EVENT_INSTANT);
    snw_motion motion;
    expect_ok(snw_get_root_motion(stage.world, stage.hero, &motion));
    expect_point(motion.translation, 0, 0, 0.1f, CLOSE);

    expect_point(run(0.8f), 0.3f, 0, -0.5f, CLOSE);
    assert_string_equal(stage.log, "");
    expect_point(stage.motion.translation, 0, 0, 0, CLOSE);
}

TEST(light_weights_let_the_base_through_and_heavy_ones_are_scaled) {
    start_with_slot(false);
    mix(0, at("lunge", 0.5f, 0.25f));
    expect_point(run(0.5f), 0, 0.75f, 0, CLOSE);
    expect_point(stage.motion.translation, 0, 0, 0.375f, CLOSE);
    mix(0, at("wave", 9, 3), at("back", 2, 1));
    expect_point(look(), 0.75f, 0, -0.5f, CLOSE);
    mix(0, at("wave", 1, 0.1f), at("wave", 0.5f, 0.2f), at("lunge", 0, 0), at("back", 1, 0.3f), at("kick", 0, 0.15f));
    expect_point(look(), 0.2f, 0.25f, -0.3f, CLOSE);
    expect_near(joint_position(HAND).z - joint_position(HIPS).z, 0.15, CLOSE);
    expect_ok(snw_play_mix(stage.world, stage.hero, all, NULL));
    expect_point(look(), 0, 1, 0, CLOSE);

    start_with_slot(true);
    mix(0, at("nod", 0.5f, 0.5f));
    expect_point(look(), 0, 1.25f, 0, CLOSE);
}

TEST(neither_the_order_of_scrubbing_nor_of_the_clips_changes_a_bit) {
    start_with_slot(false);
    mix(0, at("wave", 0.3f, 0.7f), at("back", 1.1f, 0.6f), at("kick", 0, 0.1f));
    look();
    snw_matrix first[BODY_JOINTS];
    memcpy(first, stage.joints, sizeof first);
    mix(0, at("lunge", 0.9f, 1));
    run(0.3f);
    mix(0, at("kick", 0, 0.1f), at("wave", 0.3f, 0.7f), at("back", 1.1f, 0.6f));
    look();
    assert_memory_equal(first, stage.joints, sizeof first);
}

TEST(a_spring_that_is_reset_does_not_depend_on_the_order_of_scrubbing) {
    static const char *const arm[] = {"Arm", "Forearm", "Hand"};
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "free", .kind = SNW_NODE_SLOT, .slot = "all");
    add_modifier(.kind = SNW_MODIFIER_SPRING, .joints = arm, .joint_count = COUNT(arm));
    start();
    add_library("moves", moves, COUNT(moves));
    snw_matrix shown[2][BODY_JOINTS];
    for (int i = 0; i < 2; i++) {
        mix(0, at("back", 2 * (float)i, 1));
        run(0.1f);
        mix(0, at("back", 1, 1));
        expect_ok(snw_reset_history(stage.world, stage.hero));
        expect_ok(snw_world_evaluate(stage.world, shown[i], BODY_JOINTS));
    }
    assert_memory_equal(shown[0], shown[1], sizeof shown[0]);
}

TEST(scrubbing_does_not_restart_a_fade_and_a_stop_fades_back) {
    start_with_slot(false);
    mix(0.4f, at("wave", 0, 1));
    expect_point(look(), 0, 1, 0, CLOSE);
    run(0.1f);
    mix(0.4f, at("wave", 0.5f, 1));
    expect_point(run(0.1f), 0.25f, 0.5f, 0, CLOSE);
    mix(0, at("wave", 1, 1));
    expect_point(look(), 0.5f, 0.5f, 0, CLOSE);
    expect_point(run(0.2f), 1, 0, 0, CLOSE);

    mix(0.2f, at("back", 1, 1));
    expect_point(run(0.1f), 0.5f, 0, -0.5f, CLOSE);
    run(0.1f);
    expect_ok(snw_stop_shot(stage.world, stage.hero, all, 0.2f));
    expect_point(run(0.1f), 0, 0.5f, -0.5f, CLOSE);
    expect_point(run(0.1f), 0, 1, 0, CLOSE);
    assert_string_equal(stage.log, "");
}

static void shoot(const char *name, float fade) {
    expect_ok(snw_play_shot(stage.world, stage.hero, all,
                            SNW_DESC(snw_shot_desc, .clip = at(name, 0, 0).clip, .fade_in = fade)));
}

TEST(a_mix_ends_a_shot_and_a_shot_a_mix) {
    start_with_slot(false);
    shoot("wave", 0);
    run(0.6f);
    shoot("lunge", 0);
    mix(0, at("back", 1, 1));
    expect_point(run(0.1f), 0, 0, -1, CLOSE);
    assert_string_equal(stage.log, "#wave ]guard");
    shoot("wave", 0.2f);
    expect_point(run(0.1f), 0.05f, 0, -0.5f, CLOSE);

    mix(0, at("back", 1, 1));
    expect_ok(snw_world_remove_library(stage.world, "moves", NULL));
    expect_point(run(0.1f), 0, 1, 0, CLOSE);
    assert_string_equal(stage.log, "#wave");
    expect_point(stage.motion.translation, 0, 0, 0.1f, CLOSE);
    add_library("moves", moves, COUNT(moves));
    expect_point(look(), 0, 0, -1, CLOSE);
}

TEST(a_mix_that_is_set_before_the_first_update_is_saved_and_kept) {
    static uint8_t bytes[1 << 12];
    start_with_slot(false);
    mix(0.2f, at("wave", 0.8f, 1));
    size_t size = snw_save_state(stage.world, stage.hero, bytes, sizeof bytes);
    start_with_slot(false);
    expect_ok(snw_load_state(stage.world, stage.hero, bytes, size, NULL));
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_ALL_LAYERS, 1));
    expect_point(run(0.1f), 0.4f, 0.5f, 0, CLOSE);
}

TEST(an_instance_that_is_seldom_posed_shows_a_mix_at_once) {
    start_with_slot(false);
    snw_world_destroy(stage.world);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = 1, .keep_matrices = true), NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
    add_library("moves", moves, COUNT(moves));
    expect_ok(snw_set_detail(stage.world, stage.hero, (snw_detail){.interval = 100}));
    look();
    mix(0, at("wave", 0.5f, 1));
    expect_point(look(), 0.5f, 0, 0, CLOSE);
}

TEST(a_bad_mix_changes_nothing) {
    static uint8_t before[1 << 12], after[1 << 12];
    start_with_slot(false);
    mix(0, at("wave", 0.5f, 1));
    size_t size = snw_snapshot(stage.world, stage.hero, before, sizeof before);
    snw_mixed_clip good = at("back", 1, 0.1f);
    assert_int_equal(try_mix(0, good, at("wave", NAN, 1)), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(0, good, at("wave", -1, 1)), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(0, good, at("wave", 0, NAN)), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(0, good, at("wave", 0, -0.5f)), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(0, good, at("wvae", 0, 1)), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(0, good, at("nod", 0, 1)), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(NAN, good), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_mix(0, good, good, good, good, good), SNW_ERROR_LIMIT);
    assert_int_equal(snw_snapshot(stage.world, stage.hero, after, sizeof after), size);
    assert_memory_equal(before, after, size);

    play("busy", 0);
    run(0);
    assert_int_equal(try_mix(0, good), SNW_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mix_shows_at_once_and_leaves_the_last_update_alone),
        cmocka_unit_test(light_weights_let_the_base_through_and_heavy_ones_are_scaled),
        cmocka_unit_test(neither_the_order_of_scrubbing_nor_of_the_clips_changes_a_bit),
        cmocka_unit_test(a_spring_that_is_reset_does_not_depend_on_the_order_of_scrubbing),
        cmocka_unit_test(scrubbing_does_not_restart_a_fade_and_a_stop_fades_back),
        cmocka_unit_test(a_mix_ends_a_shot_and_a_shot_a_mix),
        cmocka_unit_test(a_mix_that_is_set_before_the_first_update_is_saved_and_kept),
        cmocka_unit_test(an_instance_that_is_seldom_posed_shows_a_mix_at_once),
        cmocka_unit_test(a_bad_mix_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
