// Shots in a slot, over a base layer that holds the hips at rest.
#include "support/stage.h"

static const slide moves[] = {
    {.name = "wave", .to = {1, 0, 0}, .seconds = 1, .events = {{"hit", 0.25f, 0}, {"guard", 0.5f, 0.25f}}},
    {.name = "left", .from = {-1, 0, 0}, .to = {-1, 0, 0}, .seconds = 1},
    {.name = "lunge", .to = {0, 0, 3}, .seconds = 1, .moves_root = true},
    {.name = "kick", .joint = HAND, .from = {0, 0, 1}, .to = {0, 0, 1}, .seconds = 1},
    {.name = "nod", .to = {0, 1, 0}, .seconds = 1, .additive = SNW_ADDITIVE_FIRST_FRAME},
};

static void start_with_slot(bool is_additive) {
    begin_graph();
    add_node(add_layer(.name = "base"), .name = "stand", .clip = "zero");
    int32_t top = add_layer(.name = "top", .root_motion = SNW_YES, .is_additive = is_additive);
    add_node(top, .name = "free", .kind = SNW_NODE_SLOT, .slot = "arms");
    add_node(top, .name = "busy");
    start();
    add_library("moves", moves, COUNT(moves));
    run(0);
}

static snw_slot arms(void) {
    return snw_graph_find_slot(stage.graph, "arms");
}

#define try_shot(name, ...)                        \
    snw_play_shot(stage.world, stage.hero, arms(), \
                  SNW_DESC(snw_shot_desc, .clip = snw_world_find_clip(stage.world, "moves", name), __VA_ARGS__))
#define shoot(name, ...) expect_ok(try_shot(name, __VA_ARGS__))

TEST(a_shot_fades_in_and_its_fade_out_ends_as_it_does) {
    start_with_slot(false);
    shoot("wave", .fade_in = 0.2f, .fade_out = 0.2f);
    expect_point(run(0.1f), 0.05f, 0, 0, CLOSE);
    expect_point(run(0.4f), 0.5f, 0, 0, CLOSE);
    expect_point(run(0.4f), 0.45f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "]guard");
    expect_point(run(0.5f), 0, 0, 0, CLOSE);
    assert_string_equal(stage.log, "$wave");
    expect_near(event_named("wave", SNW_EVENT_SHOT_FINISHED).time, 0.1, 1e-6);
}

TEST(the_size_of_a_step_does_not_matter) {
    for (int32_t steps = 1; steps <= 120; steps *= 11) {
        start_with_slot(false);
        shoot("wave", .fade_in = 0.1f, .fade_out = 0.6f, .speed = SNW_LITERAL(2, 0, 0));
        run_in_steps(1, steps);
        assert_string_equal(stage.log, ".hit [guard ]guard $wave");
    }
}

TEST(a_shot_that_is_replaced_or_stopped_is_cut_once) {
    start_with_slot(false);
    shoot("wave", .fade_in = 0);
    run(0.2f);
    shoot("left", .fade_in = 0.2f);
    expect_point(run(0.1f), -0.35f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "#wave .hit");
    assert_true(detail_named("hit", SNW_EVENT_INSTANT)->is_leaving);
    run(0.2f);
    expect_ok(snw_stop_shot(stage.world, stage.hero, arms(), 0.2f));
    expect_point(run(0.1f), -0.5f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "#left");
    expect_point(run(2), 0, 0, 0, CLOSE);
    assert_string_equal(stage.log, "");
}

TEST(a_shot_starts_where_it_is_told_and_may_play_backward) {
    start_with_slot(false);
    shoot("wave", .start = 0.3f);
    expect_point(run(0.1f), 0.4f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "");
    snw_shot_status status;
    expect_ok(snw_get_shot(stage.world, stage.hero, arms(), &status));
    expect_near(status.time, 0.4, 1e-6);
    assert_int_equal(status.clip.hash, snw_world_find_clip(stage.world, "moves", "wave").hash);

    shoot("wave", .start = 0.1f, .speed = SNW_LITERAL(-1, 0, 0));
    expect_point(run(0.1f), 0.8f, 0, 0, CLOSE);
    run(1);
    assert_string_equal(stage.log, "[guard ]guard .hit $wave");
}

TEST(a_shot_that_starts_or_repeats_inside_a_window_opens_it) {
    start_with_slot(false);
    shoot("wave", .start = 0.6f, .loop_start = 0.6f, .loop_end = 0.9f);
    run(0.1f);
    assert_string_equal(stage.log, "[guard");
    run(0.25f);
    assert_string_equal(stage.log, "]guard [guard");
}

TEST(a_stop_can_shorten_a_fade_out_but_not_lengthen_it) {
    start_with_slot(false);
    shoot("left", .fade_out = 0.8f);
    expect_point(run(0.4f), -0.75f, 0, 0, CLOSE);
    expect_ok(snw_stop_shot(stage.world, stage.hero, arms(), 5));
    expect_point(run(0.2f), -0.5f, 0, 0, CLOSE);
    expect_ok(snw_stop_shot(stage.world, stage.hero, arms(), 0));
    expect_point(run(0.01f), 0, 0, 0, CLOSE);
    assert_string_equal(stage.log, "$left");
}

TEST(a_library_that_returns_does_not_take_up_its_old_shots) {
    for (int has_started = 0; has_started <= 1; has_started++) {
        start_with_slot(false);
        shoot("left", .fade_in = 0);
        if (has_started)
            run(0.1f);
        expect_ok(snw_world_remove_library(stage.world, "moves", NULL));
        add_library("moves", moves, COUNT(moves));
        expect_point(run(0.1f), 0, 0, 0, CLOSE);
        assert_string_equal(stage.log, "#free/arms");
    }
}

TEST(a_section_repeats_with_its_events_and_its_travel_until_stopped) {
    start_with_slot(false);
    shoot("wave", .loop_start = 0.25f, .loop_end = 0.45f, .fade_out = 0.9f);
    expect_point(run(0.9f), 0.3f, 0, 0, CLOSE);
    assert_string_equal(stage.log, ".hit .hit .hit .hit");
    shoot("lunge", .loop_end = 100);
    run(2.5f);
    expect_near(stage.motion.translation.z, 7.5, CLOSE);
    shoot("wave", .loop_start = 0.1f, .loop_end = 0.1f);
    expect_point(run(5), 0.1f, 0, 0, CLOSE);
}

TEST(an_inertial_shot_leaves_from_the_old_pose) {
    start_with_slot(false);
    shoot("left", .fade_in = 0.4f, .is_inertial = true);
    expect_point(run(0.2f), -0.5f, 0, 0, CLOSE);
    expect_point(run(0.2f), -1, 0, 0, CLOSE);
}

TEST(a_shot_moves_joints_that_the_graph_never_does_at_any_detail) {
    start_with_slot(false);
    expect_ok(snw_set_detail(stage.world, stage.hero, (snw_detail){.joint_level = 2}));
    snw_matrix before[BODY_JOINTS], after[BODY_JOINTS];
    expect_ok(snw_world_evaluate(stage.world, before, BODY_JOINTS));
    shoot("kick", .fade_in = 0);
    run(0.1f);
    expect_ok(snw_world_evaluate(stage.world, after, BODY_JOINTS));
    expect_near(after[HAND].m[2][3] - before[HAND].m[2][3], 1, CLOSE);
}

TEST(a_graphs_own_clip_needs_no_library) {
    start_with_slot(false);
    expect_ok(snw_play_shot(stage.world, stage.hero, arms(),
                            SNW_DESC(snw_shot_desc, .clip = snw_graph_find_clip(stage.graph, "z"))));
    expect_point(run(0.5f), 0, 0, 0.5f, CLOSE);
}

TEST(a_slot_takes_only_clips_of_its_own_kind) {
    start_with_slot(false);
    assert_int_equal(try_shot("nod", .fade_in = 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_shot("waev", .fade_in = 0), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_shot("wave", .fade_in = NAN), SNW_ERROR_ARGUMENT);
    assert_int_equal(try_shot("wave", .loop_start = 0.5f), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_play(stage.world, stage.hero, state_named("free/arms"), 0), SNW_ERROR_ARGUMENT);
    start_with_slot(true);
    assert_int_equal(try_shot("wave", .fade_in = 0), SNW_ERROR_ARGUMENT);
    shoot("nod", .fade_in = 0);
    expect_point(run(0.5f), 0, 0.5f, 0, CLOSE);
}

TEST(an_additive_shot_can_grow_a_joint_out_of_nothing) {
    start_with_slot(true);
    const float times[] = {0, 1}, scales[] = {0, 0, 0, 2, 2, 2};
    const snw_track track = {SNW_TRACK_SCALE, SNW_LINEAR, HEAD, 2, times, scales};
    snw_clip *clip =
        snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = stage.skeleton, .tracks = &track, .track_count = 1), NULL);
    snw_graph_builder *builder = snw_graph_builder_create(snw_graph_data(stage.graph)->model, NULL, NULL);
    snw_graph_add_clip(
        builder, SNW_DESC(snw_graph_clip_desc, .name = "swell", .clip = clip, .additive = SNW_ADDITIVE_FIRST_FRAME));
    snw_graph *library = expect_made(snw_graph_build(builder, &stage.error), &stage.error);
    expect_ok(snw_world_add_library(stage.world, "made", library, NULL));
    snw_graph_destroy(library);
    snw_clip_destroy(clip);

    expect_ok(snw_play_shot(stage.world, stage.hero, arms(),
                            SNW_DESC(snw_shot_desc, .clip = snw_world_find_clip(stage.world, "made", "swell"))));
    run(0.25f);
    expect_near(stage.joints[HEAD].m[0][0], 1.5, CLOSE);
}

TEST(a_shot_goes_with_the_state_that_holds_its_slot) {
    start_with_slot(false);
    shoot("wave", .start = 0.5f);
    run(0.1f);
    play("busy", 0);
    run(0.1f);
    assert_string_equal(stage.log, "<free ]guard #wave >busy");
    shoot("left", .fade_in = 0);
    run(0.1f);
    assert_string_equal(stage.log, "#left");
    shoot("left", .fade_in = 0);
    play("free", 0);
    expect_point(run(0.1f), -1, 0, 0, CLOSE);
}

TEST(removing_a_library_cuts_its_shots_and_closes_their_windows) {
    start_with_slot(false);
    shoot("wave", .fade_in = 0);
    run(0.6f);
    static uint8_t bytes[4096];
    size_t size = snw_snapshot(stage.world, stage.hero, bytes, sizeof bytes);
    expect_ok(snw_world_remove_library(stage.world, "moves", NULL));
    assert_string_equal(detail_named("hit", SNW_EVENT_INSTANT)->clip, "wave");
    assert_int_equal(snw_world_find_clip(stage.world, "moves", "wave").hash, 0);
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    assert_string_equal(stage.log, "]guard #free/arms");

    // A rollback across the removal, and then one after the library has come back with its clips in another order.
    expect_ok(snw_restore(stage.world, stage.hero, bytes, size, NULL));
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    add_library("other", moves, 2);
    add_library("moves", (slide[]){moves[1], moves[0]}, 2);
    expect_ok(snw_restore(stage.world, stage.hero, bytes, size, NULL));
    expect_point(run(0.1f), 0.7f, 0, 0, CLOSE);
}

TEST(a_saved_state_keeps_a_shot_its_window_and_a_request) {
    start_with_slot(false);
    shoot("wave", .fade_in = 1.2f, .fade_out = 0.1f);
    run(0.6f);
    static uint8_t playing[4096], asked[4096];
    size_t playing_size = snw_save_state(stage.world, stage.hero, playing, sizeof playing);
    shoot("left", .fade_in = 0);
    size_t asked_size = snw_save_state(stage.world, stage.hero, asked, sizeof asked);

    start_with_slot(false);
    expect_ok(snw_load_state(stage.world, stage.hero, playing, playing_size, NULL));
    expect_point(run(0.3f), 0.9f * 0.75f, 0, 0, CLOSE);
    assert_string_equal(stage.log, "]guard");
    expect_ok(snw_load_state(stage.world, stage.hero, asked, asked_size, NULL));
    expect_point(run(0.1f), -1, 0, 0, CLOSE);
}

TEST(a_library_cannot_be_spawned_or_added_twice) {
    start_with_slot(false);
    assert_int_equal(snw_world_add_library(stage.world, "moves", stage.graph, &stage.error), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_world_remove_library(stage.world, "move", &stage.error), SNW_ERROR_ARGUMENT);
    expect_text(stage.error.message, "did you mean \"moves\"");

    begin_graph();
    expect_made(build(), &stage.error);
    stage.world = snw_world_create(NULL, NULL);
    assert_int_equal(snw_spawn(stage.world, stage.graph, &stage.error).id, 0);
    expect_text(stage.error.message, "snw_world_add_library");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shot_fades_in_and_its_fade_out_ends_as_it_does),
        cmocka_unit_test(the_size_of_a_step_does_not_matter),
        cmocka_unit_test(a_shot_that_is_replaced_or_stopped_is_cut_once),
        cmocka_unit_test(a_shot_starts_where_it_is_told_and_may_play_backward),
        cmocka_unit_test(a_shot_that_starts_or_repeats_inside_a_window_opens_it),
        cmocka_unit_test(a_stop_can_shorten_a_fade_out_but_not_lengthen_it),
        cmocka_unit_test(a_library_that_returns_does_not_take_up_its_old_shots),
        cmocka_unit_test(a_section_repeats_with_its_events_and_its_travel_until_stopped),
        cmocka_unit_test(an_inertial_shot_leaves_from_the_old_pose),
        cmocka_unit_test(a_shot_moves_joints_that_the_graph_never_does_at_any_detail),
        cmocka_unit_test(a_graphs_own_clip_needs_no_library),
        cmocka_unit_test(a_slot_takes_only_clips_of_its_own_kind),
        cmocka_unit_test(an_additive_shot_can_grow_a_joint_out_of_nothing),
        cmocka_unit_test(a_shot_goes_with_the_state_that_holds_its_slot),
        cmocka_unit_test(removing_a_library_cuts_its_shots_and_closes_their_windows),
        cmocka_unit_test(a_saved_state_keeps_a_shot_its_window_and_a_request),
        cmocka_unit_test(a_library_cannot_be_spawned_or_added_twice),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
