// The weights of fading states, hurries on a full stack, and inertial fades.
#include "support/stage.h"

// Returns the layer.
static int32_t begin_six_states(void) {
    begin_graph();
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "a", .clip = "x");
    add_node(base, .name = "b", .clip = "z");
    add_node(base, .name = "c", .clip = "up");
    add_node(base, .name = "d", .clip = "zero");
    add_node(base, .name = "e", .clip = "one");
    add_node(base, .name = "f", .clip = "zero");
    return base;
}

static void fade_to(const char *state, float fade, float seconds) {
    play(state, fade);
    run(seconds);
}

TEST(a_fade_blends_over_all_below_it_and_retires_them_when_it_ends) {
    begin_six_states();
    start();
    fade_to("b", 4, 0.5f);
    play("c", 1);
    expect_point(run(0.25f), 0.75f * 0.8125f * 0.75f, 0.25f, 0.75f * 0.1875f * 0.75f, CLOSE);
    assert_int_equal(layer_status(0).count, 3);
    expect_point(run(0.75f), 0, 1, 0, CLOSE);
    assert_int_equal(layer_status(0).count, 1);
}

TEST(a_smooth_fade_eases_in_and_out) {
    int32_t base = begin_six_states();
    add_transition(base, .from = "a", .to = "c", .when = "go", .fade = 2, .curve = SNW_CURVE_SMOOTH);
    start();
    trigger("go");
    expect_near(run(0.5f).y, 0.15625, CLOSE);
    expect_near(run(1).y, 0.84375, CLOSE);
}

TEST(a_state_that_is_entered_again_plays_twice_and_is_listed_once) {
    begin_six_states();
    start();
    fade_to("d", 1, 0.25f);
    play("a", 0.5f);
    expect_near(run(0.25f).x, 0.25 * 0.5 + 0.5 * 0.25, CLOSE);
    assert_int_equal(layer_status(0).count, 2);
    expect_near(weight_of("a"), 0.75, 1e-6);
}

// It leaves the weights at a 0.288, b 0.432, c 0.08 and d 0.2.
static void fill_stack_with_a_light_middle(void) {
    begin_six_states();
    start();
    fade_to("b", 1, 0.2f);
    fade_to("c", 4, 0.2f);
    fade_to("d", 1, 0.2f);
}

TEST(a_fifth_state_is_current_at_once_and_waits_while_the_lightest_is_hurried_out) {
    fill_stack_with_a_light_middle();
    fade_to("e", 1, 0.05f);
    assert_string_equal(stage.log, "<d >e");
    expect_near(weight_of("e"), 0, 0);
    expect_near(weight_of("d"), 0.25, 1e-6);
    expect_near(weight_of("c"), 0.75 * 0.1125 * 0.5, 1e-6);

    run(0.15f);
    assert_int_equal(layer_status(0).count, 4);
    expect_near(weight_of("e"), 0.1, 1e-6);
    expect_near(weight_of("d"), 0.9 * 0.4, 1e-6);
    expect_near(weight_of("b"), 0.9 * 0.6 * 0.8, 1e-6);
    expect_near(layer_status(0).phase, 0.2, 1e-6); // its clock did not wait
}

TEST(the_oldest_state_goes_by_hurrying_in_the_one_above) {
    begin_six_states();
    start();
    fade_to("b", 1, 0.2f);
    fade_to("c", 0.8f, 0.2f);
    fade_to("d", 1, 0.4f);
    fade_to("e", 1, 0.05f);
    expect_near(weight_of("a"), 0.55 * 0.1875 * 0.15 * 0.5, 1e-6);
    run(0.1f);
    expect_near(weight_of("a"), 0, 0);
    expect_near(weight_of("e"), 0.05, 1e-6);
}

TEST(a_sixth_state_takes_the_place_of_the_one_that_waits) {
    fill_stack_with_a_light_middle();
    fade_to("e", 1, 0.05f);
    fade_to("f", 1, 0.15f);
    assert_string_equal(stage.log, "<e >f");
    assert_int_equal(layer_status(0).count, 4);
    expect_near(weight_of("f"), 0.1, 1e-6);
    expect_near(weight_of("d"), 0.9 * 0.4, 1e-6);
}

// Halfway, the offset is half of what it was, and a velocity has added an eighth of the fade's time.
TEST(an_inertial_fade_starts_with_the_old_pose_and_velocity) {
    int32_t base = begin_six_states();
    add_transition(base, .from = "a", .to = "b", .when = "go", .fade = 0.5f, .is_inertial = true);
    start();
    run_in_steps(0.5f, 5);
    trigger("go");
    expect_point(run(0.002f), 0.502f, 0, 0, 2e-4);
    assert_int_equal(layer_status(0).count, 1);
    expect_near(weight_of("b"), 1, 0);
    expect_point(run(0.248f), 0.25f + 0.0625f, 0, 0.25f - 0.0625f, 2 * CLOSE);
    expect_point(run(0.25f), 0, 0, 0.5f, CLOSE);
}

TEST(an_inertial_fade_at_the_end_of_a_loop_starts_from_before_the_wrap) {
    int32_t base = begin_six_states();
    add_transition(base, .from = "a", .to = "d", .at = SNW_LITERAL(1, 0, 0), .fade = 0.5f, .is_inertial = true);
    start();
    expect_point(run(1.25f), 0.5f + 0.0625f, 0, 0, 2 * CLOSE);
}

TEST(an_inertial_fade_takes_its_velocity_in_the_time_of_a_nested_source) {
    int32_t base = begin_six_states();
    int32_t fast = add_node(base, .name = "fast", .kind = SNW_NODE_MACHINE, .speed = SNW_LITERAL(2, 0, 0));
    add_node(fast, .name = "x", .clip = "x");
    add_transition(base, .from = "fast", .to = "d", .when = "go", .fade = 0.5f, .is_inertial = true);
    start();
    fade_to("fast", 0, 0.25f);
    trigger("go");
    expect_point(run(0.25f), 0.25f + 2 * 0.0625f, 0, 0, 2 * CLOSE);
}

TEST(the_source_of_an_inertial_fade_keeps_its_weights) {
    int32_t base = begin_six_states();
    add_param(.name = "w", .value = {1, 0, 0});
    int32_t lerp = add_node(base, .name = "lerp", .kind = SNW_NODE_LERP, .weight = SNW_PARAM("w"));
    add_node(lerp, .clip = "up");
    add_node(lerp, .clip = "one");
    add_transition(base, .from = "lerp", .to = "d", .when = "go", .fade = 1, .is_inertial = true);
    start();
    fade_to("lerp", 0, 0.25f);
    trigger("go");
    run(0.25f);
    set("w", 0);
    expect_point(run(0.25f), 0.5f, 0, 0, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fade_blends_over_all_below_it_and_retires_them_when_it_ends),
        cmocka_unit_test(a_smooth_fade_eases_in_and_out),
        cmocka_unit_test(a_state_that_is_entered_again_plays_twice_and_is_listed_once),
        cmocka_unit_test(a_fifth_state_is_current_at_once_and_waits_while_the_lightest_is_hurried_out),
        cmocka_unit_test(the_oldest_state_goes_by_hurrying_in_the_one_above),
        cmocka_unit_test(a_sixth_state_takes_the_place_of_the_one_that_waits),
        cmocka_unit_test(an_inertial_fade_starts_with_the_old_pose_and_velocity),
        cmocka_unit_test(an_inertial_fade_at_the_end_of_a_loop_starts_from_before_the_wrap),
        cmocka_unit_test(an_inertial_fade_takes_its_velocity_in_the_time_of_a_nested_source),
        cmocka_unit_test(the_source_of_an_inertial_fade_keeps_its_weights),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
