// Machines inside states.
#include "support/stage.h"

static void start_jump(void) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle", .clip = "zero");
    int32_t jump =
        add_node(base, .name = "jump", .kind = SNW_NODE_MACHINE, .start = "up", .speed = SNW_LITERAL(2, 0, 0));
    add_node(jump, .name = "down", .clip = "z", .playback = SNW_ONCE);
    add_node(jump, .name = "up", .clip = "x", .playback = SNW_ONCE);
    add_transition(jump, .from = "up", .to = "down", .at = SNW_LITERAL(0.5f, 0, 0), .offset = 0.25f);
    add_transition(base, .from = "jump", .to = "idle", .at = SNW_LITERAL(1, 0, 0));
    start();
    run(0.1f);
}

TEST(a_nested_machine_has_its_own_time_and_gives_its_state_a_phase) {
    start_jump();
    play("jump", 0);
    expect_point(run(0.5f), 0, 0, 1, CLOSE);
    assert_string_equal(stage.log, "<idle >jump >jump/up <jump/up >jump/down");
    expect_near(event_named("jump/down", SNW_EVENT_ENTERED).time, 0.25, 1e-6);
    expect_near(layer_status(0).phase, 0.5, 1e-6);
    run(0.75f);
    assert_string_equal(stage.log, "!jump/down <jump/down <jump >idle");
    expect_near(layer_status(0).phase, 0.25, 1e-5);
}

TEST(playing_a_nested_state_fades_the_outer_machine_and_cuts_the_inner) {
    start_jump();
    assert_false(is_current("jump/up"));
    play("jump/down", 1);
    expect_point(run(0.25f), 0, 0, 0.25f * 0.5f, CLOSE);
    expect_near(weight_of("jump"), 0.25, 1e-6);
    expect_near(weight_of("jump/down"), 1, 0);
}

TEST(a_machine_that_has_been_left_plays_on_but_tells_nothing) {
    start_jump();
    play("jump", 0);
    run(0.125f);
    play("idle", 1);
    expect_point(run(0.25f), 0, 0, 0.75f * 0.75f, CLOSE);
    assert_string_equal(stage.log, "<jump/up <jump >idle");
}

TEST(two_machines_in_one_state_fade_on_their_own) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    int32_t both = add_node(base, .name = "both", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.5f, 0, 0));
    int32_t first = add_node(both, .kind = SNW_NODE_MACHINE);
    add_node(first, .name = "a", .clip = "zero");
    add_node(first, .name = "b", .clip = "one");
    int32_t second = add_node(both, .kind = SNW_NODE_MACHINE);
    add_node(second, .name = "c", .clip = "z");
    add_node(second, .name = "d", .clip = "up");
    start();
    play("both/d", 2);
    play("both/b", 1);
    expect_point(run(0.5f), 0.25f, 0.125f, 0.1875f, CLOSE);
    expect_point(run(1), 0.5f, 0.375f, 0.1875f, CLOSE);
}

static void start_nested_slide(void) {
    begin_graph();
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle", .clip = "zero");
    add_node(add_node(base, .name = "outer", .kind = SNW_NODE_MACHINE), .name = "slide", .clip = "x");
    add_transition(base, .from = "idle", .to = "outer", .at = SNW_LITERAL(1, 0, 0), .offset = 0.5f);
    start();
}

TEST(the_offset_of_a_transition_reaches_a_nested_state) {
    start_nested_slide();
    expect_near(run(1.25f).x, 0.75, CLOSE);
}

TEST(a_nested_machine_runs_backward_with_its_layer) {
    start_nested_slide();
    play("outer", 0);
    run(0.5f);
    expect_ok(snw_set_speed(stage.world, stage.hero, 0, -1));
    expect_near(run(0.25f).x, 0.25, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nested_machine_has_its_own_time_and_gives_its_state_a_phase),
        cmocka_unit_test(playing_a_nested_state_fades_the_outer_machine_and_cuts_the_inner),
        cmocka_unit_test(a_machine_that_has_been_left_plays_on_but_tells_nothing),
        cmocka_unit_test(two_machines_in_one_state_fade_on_their_own),
        cmocka_unit_test(the_offset_of_a_transition_reaches_a_nested_state),
        cmocka_unit_test(a_nested_machine_runs_backward_with_its_layer),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
