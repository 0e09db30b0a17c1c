// The poses that blend spaces, lerps, adds, custom blends and empty nodes give.
#include "support/stage.h"

static void start_line(float smoothing) {
    begin_graph();
    add_param(.name = "p", .smoothing = smoothing);
    int32_t base = add_layer(.name = "base");
    int32_t line = add_node(base, .name = "line", .kind = SNW_NODE_BLEND1D, .x = "p");
    add_node(line, .at = {4, 0}, .clip = "up");
    add_node(line, .at = {0, 0}, .clip = "zero");
    add_node(line, .at = {2, 0}, .clip = "one");
    start();
}

TEST(a_line_blends_its_two_nearest_points_and_holds_its_ends) {
    start_line(0);
    set("p", 0.5f);
    expect_point(run(0.1f), 0.25f, 0, 0, CLOSE);
    set("p", 3.5f);
    expect_point(run(0.1f), 0.25f, 0.75f, 0, CLOSE);
    set("p", -5);
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    set("p", 9);
    expect_point(run(0.1f), 0, 1, 0, CLOSE);
}

TEST(a_smoothed_parameter_starts_where_it_is_set_and_then_lags) {
    start_line(0.5f);
    set("p", 2);
    expect_near(run(0.1f).x, 1, CLOSE);
    set("p", 0);
    expect_near(run_in_steps(0.5f, 7).x, exp(-1), CLOSE);
    expect_near(run(0.5f).x, exp(-2), CLOSE);
}

TEST(a_plane_blends_a_triangle_with_each_axis_in_its_own_units) {
    begin_graph();
    add_param(.name = "speed", .value = {1, 0, 0});
    add_param(.name = "degrees", .value = {50, 0, 0});
    int32_t base = add_layer(.name = "base");
    int32_t plane = add_node(base, .name = "plane", .kind = SNW_NODE_BLEND2D, .x = "speed", .y = "degrees");
    add_node(plane, .at = {0, 0}, .clip = "zero");
    add_node(plane, .at = {4, 0}, .clip = "one");
    add_node(plane, .at = {0, 100}, .clip = "up");
    start();
    expect_point(run(0.1f), 0.25f, 0.5f, 0, CLOSE);

    // The fourth corner of the square is nearest to the middle of the long edge.
    set("speed", 4);
    set("degrees", 100);
    expect_point(run(0.1f), 0.5f, 0.5f, 0, CLOSE);
}

// The first child moves the hips, and the second lifts the arm.
static void start_lerp(const char *mask) {
    begin_graph();
    add_param(.name = "w");
    add_clip(.name = "lift", .joint = ARM, .from = {0, 1, 0}, .to = {0, 1, 0}, .seconds = 1);
    add_mask("arm", "Arm", 1);
    int32_t base = add_layer(.name = "base");
    int32_t lerp = add_node(base, .name = "lerp", .kind = SNW_NODE_LERP, .weight = SNW_PARAM("w"), .mask = mask);
    add_node(lerp, .clip = "one");
    add_node(lerp, .clip = "lift");
    start();
}

TEST(a_lerp_clamps_its_weight) {
    start_lerp(NULL);
    set("w", 0.25f);
    expect_point(run(0.1f), 0.75f, 0, 0, CLOSE);
    expect_point(joint_position(ARM), 0.95f, 1.75f, 0, CLOSE);
    set("w", 3);
    expect_point(run(0.1f), 0, 0, 0, CLOSE);
    expect_point(joint_position(ARM), 0.2f, 2.5f, 0, CLOSE);
    set("w", -3);
    expect_point(run(0.1f), 1, 0, 0, CLOSE);
}

TEST(a_masked_lerp_leaves_the_other_joints_even_at_full_weight) {
    start_lerp("arm");
    set("w", 1);
    expect_point(run(0.1f), 1, 0, 0, CLOSE);
    expect_point(joint_position(ARM), 1.2f, 2.5f, 0, CLOSE);
}

// Halfway through, the added clip has risen from 1 m to 2 m.
static snw_vec3 add_to_one(snw_additive additive, float weight) {
    begin_graph();
    add_clip(.name = "rise", .from = {0, 1, 0}, .to = {0, 3, 0}, .seconds = 1, .additive = additive, .reference = "z",
             .reference_time = 1.5f);
    int32_t base = add_layer(.name = "base");
    int32_t sum = add_node(base, .name = "sum", .kind = SNW_NODE_ADD, .weight = SNW_LITERAL(weight, 0, 0));
    add_node(sum, .clip = "one");
    add_node(sum, .clip = "rise");
    start();
    return run(0.5f);
}

TEST(an_add_takes_the_difference_from_each_kind_of_reference) {
    expect_point(add_to_one(SNW_ADDITIVE_FIRST_FRAME, 1), 1, 1, 0, CLOSE);
    expect_point(add_to_one(SNW_ADDITIVE_REST, 1), 1, 2, 0, CLOSE);
    expect_point(add_to_one(SNW_ADDITIVE_CLIP, 1), 1, 2, -1.5f, CLOSE);
}

TEST(an_add_may_weigh_nothing_or_less_or_more_than_one) {
    expect_point(add_to_one(SNW_ADDITIVE_FIRST_FRAME, 0), 1, 0, 0, CLOSE);
    expect_point(add_to_one(SNW_ADDITIVE_FIRST_FRAME, -2), 1, -2, 0, CLOSE);
    expect_point(add_to_one(SNW_ADDITIVE_FIRST_FRAME, 3), 1, 3, 0, CLOSE);
}

// Puts the hips at the other's X, times the weight, times the user's factor.
static void scale_other(void *user, snw_pose *pose, const snw_pose *other, float weight,
                        __attribute__((unused)) const snw_mask *mask) {
    snw_transform hips = snw_pose_joint(pose, HIPS);
    hips.translation.x = snw_pose_joint(other, HIPS).translation.x * weight * *(const float *)user;
    snw_pose_set_joint(pose, HIPS, hips);
}

TEST(each_custom_node_calls_the_blend_that_it_names) {
    static float factors[] = {2, 10};
    const snw_blend_op ops[] = {{"twice", scale_other, &factors[0]}, {"tenfold", scale_other, &factors[1]}};
    begin_bare_graph(SNW_DESC(snw_graph_desc, .ops = ops, .op_count = COUNT(ops)));
    add_clip(.name = "z", .to = {0, 0, 1}, .seconds = 1);
    add_clip(.name = "x", .to = {1, 0, 0}, .seconds = 1);
    int32_t base = add_layer(.name = "base");
    for (int32_t i = 0; i < COUNT(ops); i++) {
        int32_t custom = add_node(base, .name = ops[i].name, .kind = SNW_NODE_CUSTOM, .op = ops[i].name,
                                  .weight = SNW_LITERAL(0.25f, 0, 0));
        add_node(custom, .clip = "z");
        add_node(custom, .clip = "x");
    }
    start();
    expect_point(run(0.5f), 0.25f, 0, 0.5f, CLOSE);
    play("tenfold", 0);
    expect_point(run(0.5f), 1.25f, 0, 0.5f, CLOSE);
}

TEST(an_empty_node_is_the_rest_pose_or_the_layers_below_or_no_difference) {
    begin_graph();
    add_clip(.name = "rise", .from = {0, 0, 1}, .to = {0, 0, 1}, .seconds = 1, .additive = SNW_ADDITIVE_REST);
    int32_t base = add_layer(.name = "base");
    add_node(base, .name = "one", .clip = "one");
    add_node(base, .name = "rest");
    int32_t upper = add_layer(.name = "upper");
    add_node(upper, .name = "clear");
    add_node(upper, .name = "up", .clip = "up");
    int32_t added = add_layer(.name = "added", .is_additive = true);
    add_node(added, .name = "nothing");
    add_node(added, .name = "rise", .clip = "rise");
    start();
    expect_point(run(0.1f), 1, 0, 0, CLOSE);

    play("rest", 1);
    play("up", 2);
    play("rise", 4);
    expect_point(run(0.5f), 0.5f * 0.75f, 0.25f, 0.125f, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_blends_its_two_nearest_points_and_holds_its_ends),
        cmocka_unit_test(a_smoothed_parameter_starts_where_it_is_set_and_then_lags),
        cmocka_unit_test(a_plane_blends_a_triangle_with_each_axis_in_its_own_units),
        cmocka_unit_test(a_lerp_clamps_its_weight),
        cmocka_unit_test(a_masked_lerp_leaves_the_other_joints_even_at_full_weight),
        cmocka_unit_test(an_add_takes_the_difference_from_each_kind_of_reference),
        cmocka_unit_test(an_add_may_weigh_nothing_or_less_or_more_than_one),
        cmocka_unit_test(each_custom_node_calls_the_blend_that_it_names),
        cmocka_unit_test(an_empty_node_is_the_rest_pose_or_the_layers_below_or_no_difference),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
