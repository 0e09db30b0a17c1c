#include "support/support.h"

#include "sinew/debug.h"
#include "sinew/graph_builder.h"

TEST(bones_and_axes_follow_the_pose_and_the_placement) {
    snw_skeleton *body = make_body(NULL);
    snw_pose *pose = snw_pose_create(body, NULL);
    snw_transform arm = snw_pose_joint(pose, ARM);
    arm.rotation = turn('z', 90);
    arm.scale = snw_vec3_make(2, 2, 2);
    snw_pose_set_joint(pose, ARM, arm);
    snw_matrix matrices[BODY_JOINTS], placement = snw_matrix_identity();
    snw_pose_model_matrices(pose, matrices);
    placement.m[2][3] = 5;
    snw_line lines[3 * BODY_JOINTS];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines), .placement = &placement};

    snw_debug_bones(&list, body, matrices);
    assert_int_equal(list.count, BODY_JOINTS - 1);
    snw_vec3 elbow = position_of(pose, FOREARM), hand = position_of(pose, HAND);
    expect_point(lines[HAND - 1].from, elbow.x, elbow.y, 5, 1e-5);
    expect_point(lines[HAND - 1].to, hand.x, hand.y, 5, 1e-5);

    list.count = 0;
    snw_debug_axes(&list, matrices, BODY_JOINTS, 0.1f);
    assert_int_equal(list.count, 3 * BODY_JOINTS);
    expect_point(lines[3 * HAND].to, hand.x, hand.y + 0.1f, 5, 1e-5);
    expect_point(lines[3 * HAND + 1].to, hand.x - 0.1f, hand.y, 5, 1e-5);
    assert_int_equal(lines[3 * HAND + 2].color, SNW_COLOR_Z);
    snw_pose_destroy(pose);
    snw_skeleton_destroy(body);
}

TEST(a_box_has_twelve_edges_and_a_full_list_counts_what_it_drops) {
    snw_line lines[14];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    snw_debug_bounds(&list, snw_box_empty());
    assert_int_equal(list.count, 0);
    snw_debug_bounds(&list, (snw_box){{0, 0, 0}, {1, 2, 4}});
    float total = 0;
    for (int32_t i = 0; i < list.count; i++)
        total += snw_vec3_distance(lines[i].from, lines[i].to);
    assert_int_equal(list.count, 12);
    expect_near(total, 4 * (1 + 2 + 4), 1e-5);
    snw_debug_cross(&list, snw_vec3_make(0, 0, 0), 1, SNW_COLOR_TARGET);
    assert_int_equal(list.count, 14);
    assert_int_equal(list.dropped, 1);
}

TEST(the_root_path_runs_from_start_to_end) {
    snw_skeleton *body = make_body(NULL);
    snw_clip *slide = make_slide(body, HIPS, snw_vec3_make(0, 0, 0), snw_vec3_make(1, 0, 3), 1);
    snw_clip *in_place = snw_clip_extract_root_motion(slide, HIPS, 0, NULL);
    snw_line lines[256];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    snw_debug_root_path(&list, slide);
    assert_int_equal(list.count, 0);
    snw_debug_root_path(&list, in_place);
    assert_true(list.count > 0);
    expect_point(lines[0].from, 0, 0, 0, 1e-3);
    expect_point(lines[list.count - 1].to, 1, 0, 3, 1e-3);
    snw_clip_destroy(in_place);
    snw_clip_destroy(slide);
    snw_skeleton_destroy(body);
}

static snw_graph *make_reacher(void) {
    snw_error error;
    snw_skeleton *body = make_body(NULL);
    snw_model *model = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = body), NULL);
    snw_graph_builder *builder = snw_graph_builder_create(model, NULL, NULL);
    const snw_joint *joints = snw_skeleton_data(body)->joints;
    const char *limb[] = {joints[ARM].name, joints[FOREARM].name, joints[HAND].name};
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "reach", .value = {1, 0, 0}));
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "rest"));
    snw_graph_add_modifier(builder, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_TWO_BONE, .joints = limb,
                                             .joint_count = 3, .weight = SNW_PARAM("reach"),
                                             .target = SNW_LITERAL(0.5f, 1.4f, 0.2f), .pole = SNW_LITERAL(0, 0, -1)));
    snw_graph *graph = expect_made(snw_graph_build(builder, &error), &error);
    snw_model_destroy(model);
    snw_skeleton_destroy(body);
    return graph;
}

TEST(ik_targets_show_while_they_have_weight) {
    snw_graph *graph = make_reacher();
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance instance = snw_spawn(world, graph, NULL);
    snw_line lines[16];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    expect_ok(snw_debug_ik_targets(&list, world, instance, 0.2f));
    assert_int_equal(list.count, 8);
    expect_point(lines[0].from, 0.4f, 1.4f, 0.2f, 1e-5);
    expect_point(lines[3].from, 0.5f, 1.4f, 0.2f, 1e-3);
    expect_point(lines[7].to, 0, 0, -1, 1e-5);
    assert_int_equal(lines[7].color, SNW_COLOR_POLE);

    list.count = 0;
    snw_set_float(world, instance, snw_graph_find_param(graph, "reach"), 0);
    snw_world_update(world, 0.1f);
    expect_ok(snw_debug_ik_targets(&list, world, instance, 0.2f));
    assert_int_equal(list.count, 0);
    snw_kill(world, instance);
    assert_int_equal(snw_debug_ik_targets(&list, world, instance, 0.2f), SNW_ERROR_STALE);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_and_axes_follow_the_pose_and_the_placement),
        cmocka_unit_test(a_box_has_twelve_edges_and_a_full_list_counts_what_it_drops),
        cmocka_unit_test(the_root_path_runs_from_start_to_end),
        cmocka_unit_test(ik_targets_show_while_they_have_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
