// How layers combine their poses and their root motion.
#include "support/stage.h"

TEST(a_layer_blends_over_those_below_and_the_first_over_the_rest_pose) {
    begin_graph();
    add_param(.name = "w", .value = {0.25f, 0, 0});
    int32_t base = add_layer(.name = "base", .weight = SNW_LITERAL(0.5f, 0, 0));
    add_node(base, .name = "one", .clip = "one");
    int32_t upper = add_layer(.name = "upper", .weight = SNW_PARAM("w"));
    add_node(upper, .name = "up", .clip = "up");
    start();
    expect_point(run(0.1f), 0.375f, 0.25f, 0, CLOSE);
    set("w", 7);
    expect_point(run(0.1f), 0, 1, 0, CLOSE);
    expect_near(layer_status(1).layer_weight, 1, 0);
}

// The base turns the spine a quarter, and a layer holds the arm at rest.
static snw_vec3 hand_under_a_masked_layer(bool in_model_space) {
    begin_graph();
    snw_clip *twist = make_spin(stage.skeleton, SPINE, turn('y', 90), turn('y', 90), 1);
    snw_graph_add_clip(stage.builder, SNW_DESC(snw_graph_clip_desc, .name = "twist", .clip = twist));
    snw_clip_destroy(twist);
    add_mask("arm", "Arm", 1);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "twist", .clip = "twist");
    int32_t upper = add_layer(.name = "upper", .mask = "arm", .in_model_space = in_model_space);
    add_node(upper, .name = "still", .clip = "one");
    start();
    run(0.1f);
    return joint_position(HAND);
}

TEST(a_masked_layer_follows_the_turn_below_it_unless_it_is_in_model_space) {
    expect_point(hand_under_a_masked_layer(false), 0, 1.5f, -0.8f, CLOSE);
    expect_point(hand_under_a_masked_layer(true), 0.6f, 1.5f, -0.2f, CLOSE);
}

// The base walks 1 m a second along Z, and "dodge" goes 2 m a second along X. Returns the base.
static int32_t begin_walk(snw_additive dodge) {
    begin_graph();
    add_clip(.name = "walk", .to = {0, 0, 2}, .seconds = 2, .moves_root = true);
    add_clip(.name = "dodge", .to = {2, 0, 0}, .seconds = 1, .moves_root = true, .additive = dodge);
    add_mask("arm", "Arm", 1);
    add_mask("half", "Hips", 0.5f);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "walk", .clip = "walk");
    return base;
}

static snw_vec3 travel_under(snw_layer_desc layer, const char *clip) {
    begin_walk(layer.is_additive ? SNW_ADDITIVE_FIRST_FRAME : SNW_ADDITIVE_NONE);
    layer.size = sizeof layer;
    layer.name = "upper";
    add_node(snw_graph_add_layer(stage.builder, &layer), .name = "over", .clip = clip);
    start();
    run_in_steps(1, 3);
    return stage.motion.translation;
}

TEST(root_motion_leaves_the_pose_and_adds_up_across_loops_both_ways) {
    begin_walk(SNW_ADDITIVE_NONE);
    start();
    expect_point(run(4.5f), 0, 0, 0, CLOSE);
    expect_point(stage.motion.translation, 0, 0, 4.5f, CLOSE);
    expect_ok(snw_set_speed(stage.world, stage.hero, SNW_ALL_LAYERS, -2));
    run_in_steps(3, 2);
    expect_point(stage.motion.translation, 0, 0, -6, CLOSE);
}

TEST(by_default_only_the_first_layer_moves_the_root) {
    expect_point(travel_under((snw_layer_desc){0}, "dodge"), 0, 0, 1, CLOSE);
}

TEST(an_upper_layer_replaces_root_motion_by_its_weight) {
    snw_layer_desc layer = {.root_motion = SNW_YES};
    expect_point(travel_under(layer, "dodge"), 2, 0, 0, CLOSE);
    layer.weight = (snw_value)SNW_LITERAL(0.25f, 0, 0);
    expect_point(travel_under(layer, "dodge"), 0.5f, 0, 0.75f, CLOSE);
}

TEST(a_clip_that_stands_still_stops_the_root_but_an_empty_state_does_not) {
    snw_layer_desc layer = {.root_motion = SNW_YES};
    expect_point(travel_under(layer, "zero"), 0, 0, 0, CLOSE);
    expect_point(travel_under(layer, NULL), 0, 0, 1, CLOSE);
}

TEST(a_mask_weighs_root_motion_as_it_does_the_joint_that_it_comes_from) {
    expect_point(travel_under((snw_layer_desc){.root_motion = SNW_YES, .mask = "arm"}, "dodge"), 0, 0, 1, CLOSE);
    expect_point(travel_under((snw_layer_desc){.root_motion = SNW_YES, .mask = "half"}, "dodge"), 1, 0, 0.5f, CLOSE);
}

TEST(an_additive_layer_adds_root_motion) {
    expect_point(travel_under((snw_layer_desc){.root_motion = SNW_YES, .is_additive = true}, "dodge"), 2, 0, 1, CLOSE);
}

TEST(a_fade_shares_root_motion_out_evenly_whatever_the_step) {
    int32_t base = begin_walk(SNW_ADDITIVE_NONE);
    add_node(base, .name = "dodge", .clip = "dodge");
    for (int32_t steps = 1; steps <= 5; steps++) {
        start();
        play("dodge", 1);
        run_in_steps(1.5f, steps);
        expect_point(stage.motion.translation, 1 + 1, 0, 0.5f, CLOSE);
    }
}

TEST(a_blend_weighs_the_root_motion_of_clips_and_of_machines) {
    int32_t base = begin_walk(SNW_ADDITIVE_NONE);
    int32_t lerp =
        add_node(base, .name = "lerp", .kind = SNW_NODE_LERP, .weight = SNW_LITERAL(0.5f, 0, 0), .mask = "half");
    add_node(lerp, .clip = "walk");
    int32_t inner = add_node(lerp, .kind = SNW_NODE_MACHINE);
    add_node(inner, .name = "dodge", .clip = "dodge");
    start();
    play("lerp", 0);
    run(1);
    expect_point(stage.motion.translation, 0.5f, 0, 0.75f, CLOSE);
}

TEST(a_turn_adds_up_without_wrapping) {
    begin_graph();
    snw_clip *spin = make_spin(stage.skeleton, HIPS, turn('y', 0), turn('y', 90), 1);
    snw_graph_add_clip(stage.builder,
                       SNW_DESC(snw_graph_clip_desc, .name = "spin", .clip = spin, .root_motion = "Hips"));
    snw_clip_destroy(spin);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "spin", .clip = "spin");
    start();
    run(5);
    expect_near(stage.motion.yaw, 2.5 * SNW_PI, 5 * CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_blends_over_those_below_and_the_first_over_the_rest_pose),
        cmocka_unit_test(a_masked_layer_follows_the_turn_below_it_unless_it_is_in_model_space),
        cmocka_unit_test(root_motion_leaves_the_pose_and_adds_up_across_loops_both_ways),
        cmocka_unit_test(by_default_only_the_first_layer_moves_the_root),
        cmocka_unit_test(an_upper_layer_replaces_root_motion_by_its_weight),
        cmocka_unit_test(a_clip_that_stands_still_stops_the_root_but_an_empty_state_does_not),
        cmocka_unit_test(a_mask_weighs_root_motion_as_it_does_the_joint_that_it_comes_from),
        cmocka_unit_test(an_additive_layer_adds_root_motion),
        cmocka_unit_test(a_fade_shares_root_motion_out_evenly_whatever_the_step),
        cmocka_unit_test(a_blend_weighs_the_root_motion_of_clips_and_of_machines),
        cmocka_unit_test(a_turn_adds_up_without_wrapping),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
