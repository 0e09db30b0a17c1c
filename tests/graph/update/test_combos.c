// What a combo needs: windows and other layers in conditions, held triggers, restarts, and the details of events.
#include "support/stage.h"

static int32_t begin_with_blows(void) {
    begin_graph();
    add_clip(.name = "blow", .to = {1, 0, 0}, .seconds = 1, .events = {{"cancel", 0.5f, 0.25f}, {"hit", 0.25f, 0}},
             .payloads = {[1] = {"thud", 12}});
    add_param(.name = "attack", .type = SNW_PARAM_TRIGGER, .hold = 0.2);
    add_param(.name = "p");
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "first", .clip = "blow", .playback = SNW_ONCE);
    add_node(base, .name = "second", .clip = "one");
    add_node(base, .name = "third", .clip = "up");
    return base;
}

static bool presses_into_second(float press) {
    int32_t base = begin_with_blows();
    add_transition(base, .from = "first", .to = "second", .when = "attack and window(cancel)");
    add_transition(base, .from = "second", .to = "third", .when = "attack");
    start();
    run(press);
    trigger("attack");
    run_in_steps(1, 20);
    assert_false(is_current("third")); // one press is used once
    return is_current("second");
}

TEST(a_held_trigger_waits_for_a_window_for_as_long_as_its_hold) {
    assert_false(presses_into_second(0.3f));
    assert_true(presses_into_second(0.35f));
    assert_true(presses_into_second(0.7f));
    assert_false(presses_into_second(0.8f));
}

TEST(a_window_of_a_state_that_is_fading_out_does_not_count) {
    int32_t base = begin_with_blows();
    add_transition(base, .from = "second", .to = "third", .when = "window( cancel )");
    start();
    run(0.55f);
    play("second", 1);
    run_in_steps(0.1f, 2);
    assert_true(is_current("second"));
}

TEST(a_layer_sees_anothers_state_in_the_same_update) {
    int32_t base = begin_with_blows();
    add_transition(base, .from = "first", .to = "second", .when = "abs(p) > 1");
    int32_t top = add_layer(.name = "top");
    add_node(top, .name = "off");
    add_node(top, .name = "on");
    add_transition(top, .from = "off", .to = "on", .when = "state(base, second)");
    add_transition(top, .from = "on", .to = "off", .when = "time() >= 0.3 and not state(third)");
    start();
    set("p", -0.5f);
    run(0.1f);
    assert_true(is_current("off"));
    set("p", -2);
    run_in_steps(0.3f, 3);
    assert_true(is_current("on"));
    run(0.1f);
    assert_true(is_current("off"));
}

TEST(a_fault_in_a_call_says_what_is_wrong) {
    static const char *const faults[][2] = {
        {"window(cancle)", "did you mean \"cancel\""},   {"window(hit)", "with a duration"},
        {"state(bsae, first)", "did you mean \"base\""}, {"state()", "expected a name"},
        {"abs(attack) > 1", "needs a number"},           {"time(", "expected \")\""}};
    for (int32_t i = 0; i < COUNT(faults); i++) {
        int32_t base = begin_with_blows();
        add_transition(base, .from = "first", .to = "second", .when = faults[i][0]);
        assert_null(build());
        expect_text(stage.error.message, faults[i][1]);
    }
}

TEST(restart_lets_any_state_include_the_target) {
    int32_t base = begin_with_blows();
    add_transition(base, .from = "*", .to = "first", .when = "attack", .restart = SNW_YES);
    start();
    run(0.4f);
    trigger("attack");
    expect_point(run_in_steps(0.1f, 2), 0.1f, 0, 0, CLOSE);
}

TEST(an_event_has_an_id_a_clip_and_a_payload_and_says_if_it_is_leaving) {
    begin_with_blows();
    start();
    run(0.3f);
    const snw_event_detail *hit = detail_named("hit", SNW_EVENT_INSTANT);
    assert_true(hit->id.hash == snw_id_of("hit").hash && hit->clip_id.hash == snw_id_of("blow").hash);
    assert_true(hit->number == 12 && !hit->is_leaving);
    assert_string_equal(hit->text, "thud");
    assert_int_equal(detail_named("first", SNW_EVENT_ENTERED)->id.hash, snw_id_of("first").hash);
    play("second", 1);
    run(0.3f);
    assert_true(detail_named("cancel", SNW_EVENT_BEGIN)->is_leaving);
    assert_true(snw_get_window_data(stage.world, stage.hero, 0)->is_leaving);
    assert_null(snw_get_window_data(stage.world, stage.hero, 1));
    assert_null(snw_world_event_data(stage.world, 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_trigger_waits_for_a_window_for_as_long_as_its_hold),
        cmocka_unit_test(a_window_of_a_state_that_is_fading_out_does_not_count),
        cmocka_unit_test(a_layer_sees_anothers_state_in_the_same_update),
        cmocka_unit_test(a_fault_in_a_call_says_what_is_wrong),
        cmocka_unit_test(restart_lets_any_state_include_the_target),
        cmocka_unit_test(an_event_has_an_id_a_clip_and_a_payload_and_says_if_it_is_leaving),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
