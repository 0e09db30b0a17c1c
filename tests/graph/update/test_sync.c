// Clips that keep in step, within a blend and through a transition.
#include "support/stage.h"

// "walk" lasts a second and moves along X, and "run" lasts two and moves along Z. Both go 1 m a second.
static void add_gaits(bool has_markers) {
    slide walk = {.name = "walk", .to = {1, 0, 0}, .seconds = 1, .events = {{"walk_step", 0.5f, 0}}};
    slide run = {.name = "run", .to = {0, 0, 2}, .seconds = 2, .events = {{"run_step", 1, 0}}};
    if (has_markers) {
        walk.markers[0] = (snw_marker){"left", 0.1f};
        walk.markers[1] = (snw_marker){"right", 0.6f};
        run.markers[0] = (snw_marker){"left", 1};
        run.markers[1] = (snw_marker){"right", 1.5f};
    }
    add_slide(&walk);
    add_slide(&run);
}

static void start_blend(snw_node_kind kind, snw_choice sync, bool has_markers, float run_speed) {
    begin_bare_graph(NULL);
    add_gaits(has_markers);
    add_param(.name = "p", .value = {0.5f, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t move = add_node(base, .name = "move", .kind = kind, .x = "p", .weight = SNW_PARAM("p"), .sync = sync);
    add_node(move, .at = {0, 0}, .clip = "walk");
    add_node(move, .at = {1, 0}, .clip = "run", .speed = SNW_LITERAL(run_speed, 0, 0));
    start();
}

TEST(a_blend_space_lasts_the_weighted_mean_of_its_clips) {
    start_blend(SNW_NODE_BLEND1D, SNW_DEFAULT, false, 1);
    expect_point(run(0.75f), 0.25f, 0, 0.5f, CLOSE);
    set("p", 0.25f);
    run(0.25f);
    expect_near(layer_status(0).phase, 0.5 + 0.25 / 1.25, 1e-6);
}

TEST(a_lerp_syncs_only_if_asked_and_a_blend_space_unless_asked_not_to) {
    start_blend(SNW_NODE_LERP, SNW_DEFAULT, false, 1);
    expect_point(run(0.75f), 0.375f, 0, 0.375f, CLOSE);
    start_blend(SNW_NODE_LERP, SNW_YES, false, 1);
    expect_point(run(0.75f), 0.25f, 0, 0.5f, CLOSE);
    start_blend(SNW_NODE_BLEND1D, SNW_NO, false, 1);
    expect_point(run(0.75f), 0.375f, 0, 0.375f, CLOSE);
}

// At a speed of -4 the run lasts half a second, so the blend lasts 0.75.
TEST(a_synced_clip_may_have_its_own_speed_and_direction) {
    start_blend(SNW_NODE_BLEND1D, SNW_DEFAULT, false, -4);
    expect_point(run(0.1875f), 0.5f * 0.25f, 0, 0.5f * 1.5f, CLOSE);
}

// From left to right each clip takes 0.5 s. From right to left they take 0.5 s and 1.5 s, so the blend takes 1 s. The
// walk leads, and its start is four fifths of the way through that.
TEST(synced_clips_pass_their_markers_together) {
    start_blend(SNW_NODE_BLEND1D, SNW_DEFAULT, true, 1);
    expect_point(run(0.2f), 0.5f * 0.1f, 0, 0.5f * 1, CLOSE);
    expect_point(run(0.25f), 0.5f * 0.35f, 0, 0.5f * 1.25f, CLOSE);
    expect_point(run(0.75f), 0.5f * 0.85f, 0, 0.5f * 0.25f, CLOSE);
}

TEST(only_the_leader_fires_and_it_changes_at_the_end_of_a_cycle) {
    start_blend(SNW_NODE_BLEND1D, SNW_DEFAULT, false, 1);
    set("p", 0.25f);
    run(0.125f);
    set("p", 1);
    run(1.5f);
    assert_string_equal(stage.log, ".walk_step");
    run(2);
    assert_string_equal(stage.log, ".run_step");
}

static void start_transition(bool has_markers, float fade) {
    begin_bare_graph(NULL);
    add_gaits(has_markers);
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "walk", .clip = "walk");
    add_node(base, .name = "run", .clip = "run");
    add_transition(base, .from = "walk", .to = "run", .when = "go", .fade = fade, .sync = true);
    start();
    run(0.35f);
    trigger("go");
    run(0);
}

// The cycle's length goes from 1 s to 2 s over the fade, so it is 1.25 s on average over the first half.
TEST(a_synced_transition_without_markers_keeps_the_phases_together) {
    start_transition(false, 1);
    expect_near(layer_status(0).phase, 0.35, 1e-5);
    expect_point(run(0.5f), 0.5f * 0.75f, 0, 0.5f * 1.5f, CLOSE);
}

TEST(a_synced_transition_keeps_markers_together) {
    start_transition(true, 10);
    expect_near(layer_status(0).phase, 0.625, 1e-5);
    int32_t checked = 0;
    for (int32_t frame = 0; frame < 400; frame++) {
        float walk_time = run(0.02f).x;
        walk_time /= weight_of("walk");
        float run_time = layer_status(0).phase * 2;
        if (run_time > 1.01f && run_time < 1.49f) {
            expect_near(walk_time, run_time - 0.9, 2 * CLOSE);
            checked++;
        }
    }
    assert_true(checked > 50);
}

// By phase, the run would be a quarter through when the walk is.
TEST(a_marker_at_the_end_of_a_loop_is_at_its_start) {
    begin_bare_graph(NULL);
    add_clip(.name = "walk", .to = {1, 0, 0}, .seconds = 1, .markers = {{"left", 1}});
    add_clip(.name = "run", .to = {0, 0, 1}, .seconds = 1, .markers = {{"left", 0.5f}});
    add_param(.name = "p", .value = {0.25f, 0, 0});
    int32_t move = add_node(add_layer(.name = "base"), .name = "move", .kind = SNW_NODE_BLEND1D, .x = "p");
    add_node(move, .at = {0, 0}, .clip = "walk");
    add_node(move, .at = {1, 0}, .clip = "run");
    start();
    expect_point(run(0.25f), 0.75f * 0.25f, 0, 0.25f * 0.75f, CLOSE);
}

TEST(a_one_shot_in_a_sync_that_plays_backward_fires_each_event_once) {
    begin_graph();
    add_clip(.name = "shot", .seconds = 1, .events = {{"bang", 1, 0}, {"smoke", 0.5f, 0}});
    add_param(.name = "p");
    int32_t blend = add_node(add_layer(.name = "base"), .name = "blend", .kind = SNW_NODE_BLEND1D, .x = "p");
    add_node(blend, .clip = "shot", .playback = SNW_ONCE);
    add_node(blend, .at = {1}, .clip = "x");
    start();
    run(3);
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_ALL_LAYERS, -1));
    run_in_steps(2.75f, 110);
    assert_string_equal(stage.log, ".smoke");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_space_lasts_the_weighted_mean_of_its_clips),
        cmocka_unit_test(a_lerp_syncs_only_if_asked_and_a_blend_space_unless_asked_not_to),
        cmocka_unit_test(a_synced_clip_may_have_its_own_speed_and_direction),
        cmocka_unit_test(synced_clips_pass_their_markers_together),
        cmocka_unit_test(only_the_leader_fires_and_it_changes_at_the_end_of_a_cycle),
        cmocka_unit_test(a_synced_transition_without_markers_keeps_the_phases_together),
        cmocka_unit_test(a_synced_transition_keeps_markers_together),
        cmocka_unit_test(a_marker_at_the_end_of_a_loop_is_at_its_start),
        cmocka_unit_test(a_one_shot_in_a_sync_that_plays_backward_fires_each_event_once),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
