// The full-body modifier in a graph. tests/ik/test_full_body.c has the solver's own values.
#include "ik/reachers.h"

#include "sinew/sinew.h"

enum { CROWD = 11, MOST_JOINTS = 40 };

static reacher r;
static snw_error error;
static snw_report *report;

static const snw_vec3 low = {0.3f, 0.5f, 0.5f};

// The left hand goes to "goal", and the right to `other`.
static snw_graph_builder *begin_reaching(snw_modifier_target other, bool in_world_space) {
    snw_model *rig = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = r.rig.skeleton), NULL);
    snw_graph_builder *builder = snw_graph_builder_create(rig, NULL, NULL);
    snw_model_destroy(rig);
    snw_clip *clip = make_walk(&r.rig, true);
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "walk", .clip = clip));
    snw_clip_destroy(clip);
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "goal", .type = SNW_PARAM_VEC3, .value = low));
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "all", .type = SNW_PARAM_FLOAT, .value = {1, 0, 0}));
    snw_graph_add_param(builder, SNW_DESC(snw_param_desc, .name = "other", .type = SNW_PARAM_FLOAT));
    snw_graph_add_node(builder, snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base")),
                       SNW_DESC(snw_node_desc, .name = "walk", .clip = "walk"));
    snw_graph_add_socket(builder,
                         SNW_DESC(snw_socket_desc, .name = "held", .joint = r.rig.names[part_of(&r, 1, WRIST)]));

    const char *names[2 + SNW_BODY_ROLES] = {r.rig.names[part_of(&r, 0, WRIST)], r.rig.names[part_of(&r, 1, WRIST)]};
    snw_full_body body = r.body;
    for (int32_t i = 0; i < SNW_BODY_ROLES; i++) {
        // Not from `body`: for WebAssembly, Clang 14 vectorises this loop and moves such a load past the store.
        names[2 + i] = r.rig.names[r.body.roles[i].joint];
        body.roles[i].joint = 2 + i;
    }
    other.weight = (snw_value)SNW_PARAM("other");
    const snw_modifier_target targets[] = {{.point = SNW_PARAM("goal")}, other};
    snw_graph_add_modifier(builder,
                           SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_BODY, .joints = names,
                                    .joint_count = COUNT(names), .targets = targets, .target_count = COUNT(targets),
                                    .body = &body, .weight = SNW_PARAM("all"), .in_world_space = in_world_space));
    return builder;
}

static snw_graph *build_reaching(bool in_world_space) {
    const snw_modifier_target other = {.point = SNW_LITERAL(-0.3f, 0.8f, 0.4f)};
    return expect_made(snw_graph_build(begin_reaching(other, in_world_space), &error), &error);
}

static snw_world *world;
static snw_instance hero;

static void spawn(snw_graph *graph) {
    snw_world_destroy(world);
    world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD), NULL);
    hero = snw_spawn(world, graph, NULL);
    expect_ok(snw_world_update(world, 0.2f));
}

static void set_number(snw_instance instance, const snw_graph *graph, const char *name, float value) {
    expect_ok(snw_set_float(world, instance, snw_graph_find_param(graph, name), value));
}

static snw_vec3 place_of(int32_t joint) {
    snw_matrix matrix;
    expect_ok(snw_get_joints(world, hero, &joint, 1, &matrix));
    return snw_matrix_position(&matrix);
}

static void expect_hand_at(int32_t joint, snw_vec3 point, float tolerance) {
    expect_near(snw_vec3_distance(place_of(joint), point), 0, tolerance);
}

static int set_up(__attribute__((unused)) void **state) {
    make_reacher(&r, (biped_style){.convention = UNREAL, .axes_seed = 1, .arm_drop = 0.7f, .twist_joints = true}, 0);
    report = snw_report_create(NULL, NULL);
    return 0;
}

static int tear_down(__attribute__((unused)) void **state) {
    snw_world_destroy(world);
    world = NULL;
    snw_report_destroy(report);
    free_reacher(&r);
    return 0;
}

TEST(the_modifier_gives_what_the_call_on_one_pose_does) {
    snw_graph *graph = build_reaching(false);
    spawn(graph);
    set_number(hero, graph, "all", 0.8f);
    set_number(hero, graph, "other", 0.6f);
    expect_ok(snw_world_update(world, 0.1f));
    expect_ok(snw_get_animated_pose(world, hero, r.animated));
    const snw_body_target targets[] = {{part_of(&r, 0, WRIST), low, 1},
                                       {part_of(&r, 1, WRIST), {-0.3f, 0.8f, 0.4f}, 0.6f}};
    reach(&r, targets, COUNT(targets), 0.8f);
    for (int32_t j = 0; j < r.rig.count; j++)
        expect_hand_at(j, position_of(r.pose, j), 1e-5f);
    snw_graph_destroy(graph);
}

static void pose_crowd(snw_graph *graph, snw_kernel_set kernels, bool together, snw_matrix out[CROWD * MOST_JOINTS]) {
    snw_world_destroy(world);
    world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD, .kernels = kernels), NULL);
    snw_instance crowd[CROWD];
    uint64_t seed = 1;
    for (int32_t i = 0; i < CROWD; i++) {
        crowd[i] = snw_spawn(world, graph, NULL);
        expect_ok(snw_set_vec3(world, crowd[i], snw_graph_find_param(graph, "goal"), random_vector(&seed, 1.5f)));
        set_number(crowd[i], graph, "all", (float)(i % 3) / 2);
        set_number(crowd[i], graph, "other", (float)(i % 4) / 3);
    }
    expect_ok(snw_world_update(world, 0.2f));
    int32_t joints[MOST_JOINTS];
    for (int32_t j = 0; j < r.rig.count; j++)
        joints[j] = j;
    for (int32_t i = 0; i < (together ? 1 : CROWD); i++)
        expect_ok(snw_get_many_joints(world, crowd + i, together ? CROWD : 1, joints, r.rig.count,
                                      out + (ptrdiff_t)i * r.rig.count));
}

TEST(a_characters_bits_depend_on_neither_its_batch_nor_the_kernels) {
    static snw_matrix together[CROWD * MOST_JOINTS], alone[CROWD * MOST_JOINTS];
    snw_graph *graph = build_reaching(false);
    pose_crowd(graph, SNW_KERNELS_BEST, true, together);
    pose_crowd(graph, SNW_KERNELS_PLAIN, false, alone);
    assert_memory_equal(together, alone, sizeof alone);
    snw_graph_destroy(graph);
}

TEST(a_target_in_world_space_is_met_and_drawn) {
    snw_graph *graph = build_reaching(true);
    spawn(graph);
    snw_matrix placement = snw_matrix_from_transform((snw_transform){{10, 0, 5}, turn('y', 90), {2, 2, 2}});
    expect_ok(snw_set_placement(world, hero, &placement));
    expect_ok(snw_set_vec3(world, hero, snw_graph_find_param(graph, "goal"), snw_matrix_point(&placement, low)));
    expect_ok(snw_world_update(world, 0.1f));
    expect_hand_at(part_of(&r, 0, WRIST), low, 0.003f);

    snw_line lines[16];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    expect_ok(snw_debug_ik_targets(&list, world, hero, 0.1f));
    assert_int_equal(list.count, 4); // a cross and a line, and nothing for the target that has no weight
    expect_point(lines[3].to, low.x, low.y, low.z, 1e-4);
    snw_graph_destroy(graph);
}

TEST(a_socket_on_a_hand_holds_it_where_the_animation_has_it) {
    snw_graph *graph =
        expect_made(snw_graph_build(begin_reaching((snw_modifier_target){.socket = "held"}, false), &error), &error);
    spawn(graph);
    expect_ok(snw_get_animated_pose(world, hero, r.animated));
    snw_vec3 animated = position_of(r.animated, part_of(&r, 1, WRIST));
    assert_true(snw_vec3_distance(place_of(part_of(&r, 1, WRIST)), animated) > 0.1f);
    set_number(hero, graph, "other", 1);
    expect_ok(snw_world_update(world, 0));
    expect_hand_at(part_of(&r, 0, WRIST), low, 0.01f);
    expect_hand_at(part_of(&r, 1, WRIST), animated, 0.01f);
    snw_graph_destroy(graph);
}

TEST(a_body_of_other_proportions_reaches_the_same_point) {
    snw_graph_builder *builder = begin_reaching((snw_modifier_target){.socket = "held"}, false);
    const snw_joint_proportions joints[] = {{.joint = "pelvis", .size = 0.8f},
                                            {.joint = "upperarm_l", .length = 0.8f},
                                            {.joint = "calf_l", .length = 1.3f},
                                            {.joint = "calf_r", .length = 1.3f}};
    snw_graph_add_proportions(
        builder, SNW_DESC(snw_proportions_desc, .name = "odd", .joints = joints, .joint_count = COUNT(joints)));
    snw_graph *graph = expect_made(snw_graph_build(builder, &error), &error);
    spawn(graph);
    expect_ok(snw_use_proportions(world, hero, snw_id_of("odd")));
    set_number(hero, graph, "all", 0);
    expect_ok(snw_world_update(world, 0));
    snw_vec3 foot = place_of(part_of(&r, 0, ANKLE));
    set_number(hero, graph, "all", 1);
    expect_ok(snw_world_update(world, 0));
    expect_hand_at(part_of(&r, 0, WRIST), low, 0.003f);
    expect_hand_at(part_of(&r, 0, ANKLE), foot, 0.002f);
    snw_graph_destroy(graph);
}

TEST(it_runs_at_every_level_of_detail) {
    snw_graph *graph = build_reaching(false);
    spawn(graph);
    for (uint8_t level = 0; level < 3; level++) {
        snw_matrix skinning[MOST_JOINTS];
        expect_ok(snw_set_detail(world, hero, (snw_detail){.joint_level = level}));
        expect_ok(snw_world_update(world, 0.1f));
        expect_ok(snw_world_evaluate_frame(
            world, SNW_DESC(snw_frame_desc, .joints = skinning, .joint_capacity = MOST_JOINTS)));
        int32_t hand = part_of(&r, 0, WRIST);
        snw_matrix inverse_bind = snw_skeleton_data(r.rig.skeleton)->binds[hand].inverse_bind, bind;
        assert_true(snw_matrix_invert(&inverse_bind, &bind));
        expect_point(snw_matrix_point(&skinning[hand], snw_matrix_position(&bind)), low.x, low.y, low.z, 0.003);
    }
    snw_graph_destroy(graph);
}

TEST(a_pack_plays_as_its_graph_does) {
    static uint8_t pack[1 << 17];
    static snw_matrix before[CROWD * MOST_JOINTS], after[CROWD * MOST_JOINTS];
    snw_graph *graph = build_reaching(false);
    size_t size = snw_graph_pack(graph, pack, sizeof pack);
    assert_in_range(size, 1, sizeof pack);
    snw_graph *unpacked = expect_made(snw_graph_unpack(pack, size, NULL, &error), &error);
    pose_crowd(graph, SNW_KERNELS_BEST, true, before);
    pose_crowd(unpacked, SNW_KERNELS_BEST, true, after);
    assert_memory_equal(before, after, sizeof after);
    snw_graph_destroy(graph);
    snw_graph_destroy(unpacked);
}

TEST(a_retargeted_graph_takes_the_new_rigs_roles_and_size) {
    static biped other;
    make_biped(&other, (biped_style){.convention = VRM, .extra_spines = 2, .axes_seed = 9, .unit = 0.5f});
    snw_model *onto = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = other.skeleton), NULL);
    snw_graph *graph = build_reaching(false);
    snw_graph *moved =
        expect_made(snw_graph_retarget(graph, onto, NULL, SNW_DESC(snw_graph_desc, .report = report), &error), &error);
    spawn(moved);
    set_number(hero, moved, "other", 1);
    expect_ok(snw_set_vec3(world, hero, snw_graph_find_param(moved, "goal"), snw_vec3_scale(low, 0.5f)));
    expect_ok(snw_world_update(world, 0));
    expect_hand_at(other.parts[0][WRIST], snw_vec3_scale(low, 0.5f), 0.003f);
    expect_hand_at(other.parts[1][WRIST], snw_vec3_make(-0.15f, 0.4f, 0.2f), 0.003f);
    snw_graph_destroy(graph);
    snw_graph_destroy(moved);
    snw_model_destroy(onto);
    snw_skeleton_destroy(other.skeleton);
}

static void expect_fault(snw_modifier_target other, const snw_modifier_desc *second, const char *message) {
    snw_graph_builder *builder = begin_reaching(other, false);
    if (second)
        snw_graph_add_modifier(builder, second);
    assert_null(snw_graph_build(builder, &error));
    expect_text(error.message, message);
}

TEST(settings_that_make_no_sense_are_faults) {
    const snw_modifier_target fine = {.point = SNW_PARAM("goal")};
    const char *const hand[] = {"hand_l"};
    expect_fault((snw_modifier_target){0}, NULL, "the target of \"hand_r\" needs either a point or a socket");
    expect_fault((snw_modifier_target){.socket = "hold"}, NULL, "did you mean \"held\"?");
    expect_fault((snw_modifier_target){.point = SNW_PARAM("all")}, NULL, "is not a vector");
    expect_fault(fine, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_BODY), "it needs one target or more");
    expect_fault(fine,
                 SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_BODY, .joints = hand, .joint_count = 1,
                          .targets = &fine, .target_count = 1, .body = &r.body),
                 "of its list, which has 1");
    expect_fault(fine,
                 SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_AIM, .joints = hand, .joint_count = 1,
                          .target = fine.point, .targets = &fine, .target_count = 1),
                 "only SNW_MODIFIER_BODY takes targets");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_modifier_gives_what_the_call_on_one_pose_does, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_characters_bits_depend_on_neither_its_batch_nor_the_kernels, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_target_in_world_space_is_met_and_drawn, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_socket_on_a_hand_holds_it_where_the_animation_has_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_body_of_other_proportions_reaches_the_same_point, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_runs_at_every_level_of_detail, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_pack_plays_as_its_graph_does, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_retargeted_graph_takes_the_new_rigs_roles_and_size, set_up, tear_down),
        cmocka_unit_test_setup_teardown(settings_that_make_no_sense_are_faults, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
