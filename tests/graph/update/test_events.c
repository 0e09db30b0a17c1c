// Events and windows: their order, times and weights, and that every window closes.
#include "support/stage.h"

// "hit" lasts a second, and its window "hurt" is open from 0.2 s to 0.7 s. Returns the layer.
static int32_t begin_hit(snw_playback playback) {
    begin_graph();
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    add_param(.name = "w", .value = {1, 0, 0});
    add_clip(.name = "hit", .seconds = 1, .events = {{"start", 0, 0}, {"hurt", 0.2f, 0.5f}, {"end", 1, 0}});
    int32_t base = add_layer(.name = "base", .weight = SNW_PARAM("w"));
    add_node(base, .name = "hit", .clip = "hit", .playback = playback);
    add_node(base, .name = "idle");
    return base;
}

static void start_in_the_window(void) {
    start();
    run(0.3f);
    assert_int_equal(stage.open_windows, 1);
}

TEST(events_and_changes_of_state_come_in_order_whatever_the_step) {
    int32_t base = begin_hit(SNW_ONCE);
    add_transition(base, .from = "hit", .to = "idle", .at = SNW_LITERAL(1, 0, 0));
    for (int32_t steps = 1; steps <= 20; steps++) {
        start();
        run_in_steps(2, steps);
        assert_string_equal(stage.log, ">hit .start [hurt ]hurt .end !hit <hit >idle");
    }
}

TEST(a_loop_fires_its_end_and_then_its_start_once_each) {
    begin_hit(SNW_LOOP);
    start();
    run(1);
    assert_string_equal(stage.log, ">hit .start [hurt ]hurt .end .start");
    run(0.1f);
    assert_string_equal(stage.log, "");
}

TEST(a_loop_that_is_cut_at_its_end_does_not_start_again) {
    int32_t base = begin_hit(SNW_LOOP);
    add_transition(base, .from = "hit", .to = "idle", .at = SNW_LITERAL(1, 0, 0));
    start();
    run(2);
    assert_string_equal(stage.log, ">hit .start [hurt ]hurt .end <hit >idle");
}

TEST(a_ping_pong_fires_each_end_once_and_opens_its_window_both_ways) {
    begin_hit(SNW_PING_PONG);
    start();
    run(2.1f);
    assert_string_equal(stage.log, ">hit .start [hurt ]hurt .end [hurt ]hurt .start");
}

TEST(backward_a_window_opens_at_its_end) {
    begin_hit(SNW_ONCE);
    start();
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, -2));
    run(1);
    assert_string_equal(stage.log, ">hit .end [hurt ]hurt .start !hit");
    expect_near(event_named("hurt", SNW_EVENT_BEGIN).time, 0.15, 1e-6);
    expect_near(event_named("hurt", SNW_EVENT_END).time, 0.4, 1e-6);
}

TEST(the_events_of_all_layers_are_sorted_by_time) {
    begin_hit(SNW_ONCE);
    add_clip(.name = "nod", .seconds = 1, .events = {{"nod", 0.5f, 0}});
    int32_t upper = add_layer(.name = "upper");
    add_node(upper, .name = "nodding", .clip = "nod");
    start();
    run(0.1f);
    run(0.8f);
    assert_string_equal(stage.log, "[hurt .nod ]hurt");
    snw_event nod = event_named("nod", SNW_EVENT_INSTANT);
    assert_int_equal(nod.layer, 1);
    assert_int_equal(nod.state, state_named("nodding"));
    assert_int_equal(nod.instance.id, stage.hero.id);
}

TEST(an_event_weighs_what_its_layer_and_its_fade_do_at_that_instant) {
    begin_hit(SNW_ONCE);
    start();
    set("w", 0.5f);
    play("idle", 1);
    run(0.9f);
    expect_near(event_named("hurt", SNW_EVENT_BEGIN).weight, 0.5 * 0.8, 1e-5);
    expect_near(event_named("hurt", SNW_EVENT_END).weight, 0.5 * 0.3, 1e-5);
    expect_near(event_named("idle", SNW_EVENT_ENTERED).weight, 1, 0);
}

static float weight_under_a_lerp(const char *mask) {
    int32_t base = begin_hit(SNW_ONCE);
    add_mask("arm", "Arm", 1);
    int32_t lerp =
        add_node(base, .name = "lerp", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.25f, 0, 0), .mask = mask);
    int32_t inner = add_node(lerp, .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "hit", .clip = "hit");
    add_node(lerp, .clip = "zero");
    start();
    play("lerp", 0);
    run(0.3f);
    return event_named("hurt", SNW_EVENT_BEGIN).weight;
}

TEST(a_lerp_takes_weight_from_the_events_of_its_first_child_unless_it_is_masked) {
    expect_near(weight_under_a_lerp(NULL), 0.75, 1e-6);
    expect_near(weight_under_a_lerp("arm"), 1, 0);
}

TEST(a_layer_without_weight_only_closes_its_windows) {
    begin_hit(SNW_LOOP);
    start_in_the_window();
    set("w", 0);
    run(3);
    assert_string_equal(stage.log, "]hurt");
}

TEST(a_cut_closes_a_window_at_once) {
    begin_hit(SNW_ONCE);
    start_in_the_window();
    play("idle", 0);
    run(0);
    assert_string_equal(stage.log, "<hit ]hurt >idle");
}

TEST(a_fade_closes_a_window_when_it_ends) {
    begin_hit(SNW_ONCE);
    start_in_the_window();
    play("idle", 0.25f);
    run(1);
    assert_string_equal(stage.log, "<hit >idle ]hurt");
    expect_near(event_named("hurt", SNW_EVENT_END).time, 0.25, 1e-6);
}

TEST(an_inertial_fade_closes_a_window_as_it_begins_and_its_source_fires_no_more) {
    int32_t base = begin_hit(SNW_LOOP);
    add_transition(base, .from = "hit", .to = "idle", .when = "go", .fade = 2, .is_inertial = true);
    start_in_the_window();
    trigger("go");
    run(0.01f);
    assert_string_equal(stage.log, "<hit ]hurt >idle");
    run(3);
    assert_string_equal(stage.log, "");
}

TEST(an_inertial_fade_closes_the_windows_of_older_and_of_nested_states) {
    int32_t base = begin_hit(SNW_ONCE);
    int32_t inner = add_node(base, .name = "combo", .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "first", .clip = "hit");
    add_node(inner, .name = "second");
    add_transition(base, .from = "combo", .to = "idle", .when = "go", .fade = 2, .is_inertial = true);
    start_in_the_window();
    play("combo", 5);
    run(0.25f);
    play("combo/second", 5);
    run(0.05f);
    assert_int_equal(stage.open_windows, 2);
    trigger("go");
    run(0);
    assert_int_equal(stage.open_windows, 0);
}

TEST(a_seek_fires_nothing_and_the_window_that_it_leaves_closes_in_the_next_update) {
    begin_hit(SNW_ONCE);
    start_in_the_window();
    expect_ok(snw_seek(stage.world, stage.hero, 0, 0));
    run(0.1f);
    assert_string_equal(stage.log, "]hurt");
    expect_ok(snw_seek(stage.world, stage.hero, 0, 0.5f));
    run(0.4f);
    assert_string_equal(stage.log, "");
}

TEST(overlapping_windows_close_on_their_own) {
    begin_graph();
    add_clip(.name = "swing", .seconds = 1, .events = {{"trail", 0.1f, 0.8f}, {"hurt", 0.3f, 0.2f}});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "swing", .clip = "swing");
    start();
    run_in_steps(1, 5);
    assert_string_equal(stage.log, ">swing [trail [hurt ]hurt ]trail");
}

TEST(events_that_do_not_fit_are_counted) {
    begin_graph();
    add_clip(.name = "walk", .seconds = 1, .events = {{"step", 0.5f, 0}});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "walk", .clip = "walk");
    start();
    run(1000);
    int32_t count;
    int64_t dropped;
    snw_world_events(stage.world, &count, &dropped);
    assert_int_equal(count, STAGE_EVENTS);
    assert_int_equal(dropped, 1001 - STAGE_EVENTS);
}

TEST(thousands_of_events_from_several_layers_are_in_order_of_time) {
    static const char *const names[] = {"a", "b", "c"};
    begin_graph();
    for (int i = 0; i < COUNT(names); i++) {
        add_clip(.name = names[i], .seconds = 0.01f + 0.003f * (float)i, .events = {{"tick", 0.002f, 0.004f}});
        add_node(add_layer(.name = names[i]), .name = names[i], .clip = names[i]);
    }
    snw_world *world = snw_world_create(SNW_DESC(snw_world_desc, .max_events = 20000), NULL);
    snw_spawn(world, expect_made(build(), &stage.error), NULL);
    expect_ok(snw_world_update(world, 20));
    int32_t count;
    int64_t dropped;
    const snw_event *events = snw_world_events(world, &count, &dropped);
    assert_true(count > 9000 && dropped == 0);
    bool is_open[COUNT(names)] = {false};
    for (int32_t i = COUNT(names); i < count; i++) {
        assert_true(events[i].time >= events[i - 1].time);
        assert_int_equal(events[i].kind, is_open[events[i].layer] ? SNW_EVENT_END : SNW_EVENT_BEGIN);
        is_open[events[i].layer] = !is_open[events[i].layer];
    }
    snw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_and_changes_of_state_come_in_order_whatever_the_step),
        cmocka_unit_test(a_loop_fires_its_end_and_then_its_start_once_each),
        cmocka_unit_test(a_loop_that_is_cut_at_its_end_does_not_start_again),
        cmocka_unit_test(a_ping_pong_fires_each_end_once_and_opens_its_window_both_ways),
        cmocka_unit_test(backward_a_window_opens_at_its_end),
        cmocka_unit_test(the_events_of_all_layers_are_sorted_by_time),
        cmocka_unit_test(an_event_weighs_what_its_layer_and_its_fade_do_at_that_instant),
        cmocka_unit_test(a_lerp_takes_weight_from_the_events_of_its_first_child_unless_it_is_masked),
        cmocka_unit_test(a_layer_without_weight_only_closes_its_windows),
        cmocka_unit_test(a_cut_closes_a_window_at_once),
        cmocka_unit_test(a_fade_closes_a_window_when_it_ends),
        cmocka_unit_test(an_inertial_fade_closes_a_window_as_it_begins_and_its_source_fires_no_more),
        cmocka_unit_test(an_inertial_fade_closes_the_windows_of_older_and_of_nested_states),
        cmocka_unit_test(a_seek_fires_nothing_and_the_window_that_it_leaves_closes_in_the_next_update),
        cmocka_unit_test(overlapping_windows_close_on_their_own),
        cmocka_unit_test(events_that_do_not_fit_are_counted),
        cmocka_unit_test(thousands_of_events_from_several_layers_are_in_order_of_time),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
