// Root motion that comes from no clip that is playing: through empty nodes, and out of an inertial fade's source.
#include "support/stage.h"

// The base walks 1 m a second along Z, and "dodge" goes 2 m a second along X. Returns the base.
static int32_t begin_walk(void) {
    begin_graph();
    add_clip(.name = "walk", .to = {0, 0, 2}, .seconds = 2, .moves_root = true);
    add_clip(.name = "dodge", .to = {2, 0, 0}, .seconds = 1, .moves_root = true);
    add_param(.name = "go", .type = SNW_PARAM_TRIGGER);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "walk", .clip = "walk");
    return base;
}

static int32_t begin_upper_layer(void) {
    begin_walk();
    return add_layer(.name = "upper", .root_motion = SNW_YES);
}

static snw_vec3 travel(float seconds, int32_t steps) {
    run_in_steps(seconds, steps);
    return stage.motion.translation;
}

TEST(an_empty_state_of_a_nested_machine_lets_the_layers_below_move_the_root) {
    int32_t upper = begin_upper_layer();
    int32_t outer = add_node(upper, .name = "outer", .kind = SNW_NODE_MACHINE);
    int32_t inner = add_node(outer, .name = "inner", .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "none");
    add_node(inner, .name = "dodge", .clip = "dodge");
    for (int32_t steps = 1; steps <= 4; steps++) {
        start();
        expect_point(travel(1, steps), 0, 0, 1, CLOSE);
        play("outer/inner/dodge", 1);
        expect_point(travel(1.5f, steps), 1 + 1, 0, 0.5f, CLOSE);
    }
}

TEST(an_empty_point_of_a_blend_lets_its_share_through) {
    int32_t upper = begin_upper_layer();
    int32_t lerp = add_node(upper, .name = "lerp", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.25f, 0, 0));
    add_node(lerp, .kind = SNW_NODE_EMPTY);
    add_node(lerp, .clip = "dodge");
    start();
    expect_point(travel(1, 3), 0.5f, 0, 0.75f, CLOSE);
}

TEST(a_cut_to_an_empty_state_inside_a_step_gives_it_the_rest_of_the_step) {
    int32_t upper = begin_upper_layer();
    add_node(upper, .name = "dodge", .clip = "dodge");
    add_node(upper, .name = "none");
    add_transition(upper, .from = "dodge", .to = "none", .at = SNW_LITERAL(0.25f, 0, 0));
    start();
    expect_point(travel(1, 1), 0.5f, 0, 0.75f, CLOSE);
}

static void start_inertial(const char *target_clip) {
    int32_t base = begin_walk();
    add_node(base, .name = "next", .clip = target_clip);
    add_transition(base, .from = "walk", .to = "next", .when = "go", .fade = 0.5f, .is_inertial = true);
    start();
    run(0.5f);
    trigger("go");
}

TEST(the_root_leaves_an_inertial_transition_at_its_old_velocity) {
    start_inertial("zero");
    expect_point(travel(0.01f, 1), 0, 0, 0.01f, 1e-4);
}

// The old velocity falls as a smoothstep, whose mean is a half.
TEST(an_inertial_transition_covers_the_same_ground_whatever_the_step) {
    for (int32_t steps = 1; steps <= 64; steps *= 4) {
        start_inertial("dodge");
        expect_point(travel(1, steps), 0.5f + 1, 0, 0.25f, CLOSE);
    }
}

TEST(an_inertial_transition_at_the_end_of_a_cycle_keeps_the_velocity_too) {
    int32_t base = begin_walk();
    add_node(base, .name = "stand", .clip = "zero");
    add_transition(base, .from = "walk", .to = "stand", .at = SNW_LITERAL(1, 0, 0), .fade = 0.5f, .is_inertial = true);
    start();
    expect_point(travel(3, 7), 0, 0, 2.25f, 3 * CLOSE);
}

TEST(an_interrupted_inertial_transition_keeps_the_velocity_of_that_moment) {
    int32_t base = begin_walk();
    add_node(base, .name = "stand", .clip = "zero");
    add_transition(base, .from = "*", .to = "stand", .when = "go", .fade = 0.5f, .is_inertial = true);
    add_transition(base, .from = "stand", .to = "stand", .when = "go", .fade = 0.5f, .is_inertial = true);
    start();
    run(0.5f);
    trigger("go");
    run(0.25f);
    trigger("go");
    expect_point(travel(0.01f, 1), 0, 0, 0.005f, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_state_of_a_nested_machine_lets_the_layers_below_move_the_root),
        cmocka_unit_test(an_empty_point_of_a_blend_lets_its_share_through),
        cmocka_unit_test(a_cut_to_an_empty_state_inside_a_step_gives_it_the_rest_of_the_step),
        cmocka_unit_test(the_root_leaves_an_inertial_transition_at_its_old_velocity),
        cmocka_unit_test(an_inertial_transition_covers_the_same_ground_whatever_the_step),
        cmocka_unit_test(an_inertial_transition_at_the_end_of_a_cycle_keeps_the_velocity_too),
        cmocka_unit_test(an_interrupted_inertial_transition_keeps_the_velocity_of_that_moment),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
