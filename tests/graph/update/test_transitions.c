// Which transition is taken, and when.
#include "support/stage.h"

// Returns the layer, which has the states "a", "b" and "c".
static int32_t begin_three_states(void) {
    begin_graph();
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    add_param(.name = "armed", .type = SNW_PARAM_BOOL);
    add_param(.name = "tired", .type = SNW_PARAM_BOOL);
    add_param(.name = "speed", .smoothing = 100);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "a", .clip = "x");
    add_node(base, .name = "b", .clip = "z");
    add_node(base, .name = "c", .clip = "up");
    return base;
}

TEST(conditions_keep_their_precedence_and_say_why_they_fired) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "b", .to = "c", .when = "false");
    add_transition(base, .from = "a", .to = "b", .when = "armed or not tired and (go or speed >= 2.5)");
    for (int32_t bits = 0; bits < 16; bits++) {
        bool armed = bits & 1;
        bool tired = bits & 2;
        bool go = bits & 4;
        bool fast = bits & 8;
        start();
        set("armed", armed);
        set("tired", tired);
        set("speed", fast ? 2.5f : -3);
        if (go)
            trigger("go");
        run(0.1f);
        bool holds = armed || (!tired && (go || fast));
        assert_int_equal(is_current("b"), holds);
        assert_int_equal(layer_status(0).cause, holds ? SNW_CAUSE_TRANSITION : SNW_CAUSE_START);
        assert_int_equal(layer_status(0).transition, holds ? 1 : SNW_NONE);
    }
}

// The speed is smoothed, which a condition does not wait for.
TEST(each_comparison_holds_below_at_or_above_its_number) {
    static const struct {
        const char *when;
        bool holds_at[3];
    } cases[] = {
        {"speed < 2", {true, false, false}},
        {"speed <= 2", {true, true, false}},
        {"speed == 2", {false, true, false}},
        {"speed != 2", {true, false, true}},
        {"speed >= 2", {false, true, true}},
        {"speed > 2", {false, false, true}},
        {"!(2 < speed) && true || false", {true, true, false}},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        int32_t base = begin_three_states();
        add_transition(base, .from = "a", .to = "b", .when = cases[i].when);
        start();
        run(0);
        for (int32_t speed = 1; speed <= 3; speed++) {
            set("speed", (float)speed);
            play("a", 0);
            run(0.01f);
            if (is_current("b") != cases[i].holds_at[speed - 1])
                fail_msg("\"%s\" is wrong at %d", cases[i].when, speed);
        }
    }
}

TEST(the_first_that_was_written_wins_whether_or_not_it_is_from_any_state) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "a", .to = "b", .when = "armed");
    add_transition(base, .from = "*", .to = "c", .when = "go");
    add_transition(base, .from = "b", .to = "a", .when = "go");
    start();
    set("armed", true);
    trigger("go");
    run(0.1f);
    assert_true(is_current("b"));
    trigger("go");
    run(0.1f);
    assert_true(is_current("c"));
}

TEST(only_a_transition_that_names_its_source_enters_the_current_state_again) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "*", .to = "a", .when = "armed");
    add_transition(base, .from = "a", .to = "a", .when = "go");
    start();
    set("armed", true);
    run(0.25f);
    expect_point(run(0.25f), 0.5f, 0, 0, CLOSE);
    trigger("go");
    expect_point(run(0.25f), 0.25f, 0, 0, CLOSE);
}

TEST(a_trigger_lasts_one_update_and_takes_one_transition) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "a", .to = "b", .when = "go");
    add_transition(base, .from = "b", .to = "c", .when = "go");
    start();
    trigger("go");
    run_in_steps(1, 4);
    assert_string_equal(stage.log, ">a <a >b");
}

TEST(a_phase_starts_the_next_state_within_the_step_at_its_offset) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "a", .to = "b", .at = SNW_LITERAL(0.75f, 0, 0), .offset = 0.5f);
    start();
    expect_point(run(1), 0, 0, 1.25f, CLOSE);
    expect_near(event_named("b", SNW_EVENT_ENTERED).time, 0.75, 1e-6);
}

TEST(a_phase_that_passed_before_its_condition_held_comes_round_again) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "*", .to = "b", .at = SNW_LITERAL(0.25f, 0, 0), .when = "armed");
    start();
    run(0.5f);
    set("armed", true);
    run(0.5f);
    assert_true(is_current("a"));
    expect_point(run(0.75f), 0, 0, 0.5f, CLOSE);
}

TEST(a_restart_does_not_change_the_previous_state) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "*", .to = "@previous", .when = "go");
    start();
    trigger("go"); // there is none yet
    run(0.1f);
    assert_string_equal(stage.log, ">a");
    play("b", 0);
    play("c", 0);
    restart("c", 0);
    run(0.1f);
    trigger("go");
    run(0.1f);
    assert_string_equal(stage.log, "<c >b");
}

TEST(an_outer_transition_comes_before_an_inner_one) {
    int32_t base = begin_three_states();
    int32_t inner = add_node(base, .name = "m", .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "p");
    add_node(inner, .name = "q");
    add_transition(inner, .from = "p", .to = "q", .when = "go");
    add_transition(base, .from = "m", .to = "a", .when = "go and armed");
    start();
    play("m", 0);
    run(0.1f);
    trigger("go");
    run(0.1f);
    assert_string_equal(stage.log, "<m/p >m/q");

    play("m/p", 0);
    run(0.1f);
    set("armed", true);
    trigger("go");
    run(0.1f);
    assert_string_equal(stage.log, "<m/p <m >a");
}

TEST(a_state_without_a_length_is_shown_for_one_update) {
    int32_t base = begin_three_states();
    add_node(base, .name = "blink");
    add_transition(base, .from = "blink", .to = "a", .at = SNW_LITERAL(1, 0, 0));
    start();
    play("blink", 0);
    run(1);
    assert_true(is_current("blink"));
    expect_point(run(0.25f), 0.25f, 0, 0, CLOSE);
}

TEST(transitions_that_go_round_in_no_time_still_let_time_pass) {
    int32_t base = begin_three_states();
    add_transition(base, .from = "a", .to = "a", .at = SNW_LITERAL(0, 0, 0));
    start();
    expect_point(run(0.25f), 0.25f, 0, 0, CLOSE);
    int32_t count;
    snw_world_events(stage.world, &count, NULL);
    assert_in_range(count, 3, 64);
}

TEST(a_trigger_starts_unset_whatever_its_value) {
    begin_graph();
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER, .value = {1, 0, 0});
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "idle");
    add_node(base, .name = "gone");
    add_transition(base, .from = "idle", .to = "gone", .when = "go");
    start();
    run(0.1f);
    assert_true(is_current("idle"));
}

// Each cycle has one transition that takes no time. Only a run of them at one instant is a loop.
TEST(a_long_step_takes_any_number_of_instant_transitions_that_time_lies_between) {
    for (int32_t steps = 1; steps <= 100; steps *= 100) {
        begin_graph();
        int32_t base = add_layer(.name = "base");
        add_node(base, .name = "a", .clip = "x");
        add_node(base, .name = "through", .clip = "z");
        add_transition(base, .from = "a", .to = "through", .at = SNW_LITERAL(0.5f, 0, 0), .offset = 0.25f);
        add_transition(base, .from = "through", .to = "a", .at = SNW_LITERAL(0.25f, 0, 0));
        start();
        expect_point(run_in_steps(10.25f, steps), 0.25f, 0, 0, CLOSE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conditions_keep_their_precedence_and_say_why_they_fired),
        cmocka_unit_test(each_comparison_holds_below_at_or_above_its_number),
        cmocka_unit_test(the_first_that_was_written_wins_whether_or_not_it_is_from_any_state),
        cmocka_unit_test(only_a_transition_that_names_its_source_enters_the_current_state_again),
        cmocka_unit_test(a_trigger_lasts_one_update_and_takes_one_transition),
        cmocka_unit_test(a_phase_starts_the_next_state_within_the_step_at_its_offset),
        cmocka_unit_test(a_phase_that_passed_before_its_condition_held_comes_round_again),
        cmocka_unit_test(a_restart_does_not_change_the_previous_state),
        cmocka_unit_test(an_outer_transition_comes_before_an_inner_one),
        cmocka_unit_test(a_state_without_a_length_is_shown_for_one_update),
        cmocka_unit_test(transitions_that_go_round_in_no_time_still_let_time_pass),
        cmocka_unit_test(a_trigger_starts_unset_whatever_its_value),
        cmocka_unit_test(a_long_step_takes_any_number_of_instant_transitions_that_time_lies_between),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
