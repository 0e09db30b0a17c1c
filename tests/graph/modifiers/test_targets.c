// Modifiers that reach for a socket, or for a point in world space.
#include "support/stage.h"

static const char *const arm[] = {"Arm", "Forearm", "Hand"};
static const char *const leg[] = {"Leg", "Shin", "Foot"};
static const char *const spine[] = {"Spine"};

#define add_arm(...) add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = arm, .joint_count = 3, __VA_ARGS__)

// The shoulder is at (0.2, 1.5, 0), and the arm is 0.6 m long. The hip is at (0.1, 0.9, 0), and the leg 0.9 m long.
static void begin_still_figure(void) {
    begin_graph();
    add_param(.name = "goal", .type = SNW_PARAM_VEC3, .value = {0.1f, 0.9f, 5});
    add_param(.name = "w", .value = {1, 0, 0});
    add_node(add_layer(.name = "base"), .name = "still", .clip = "zero");
}

// Points the leg at the goal, which at first is straight ahead. That puts the knee at (0.1, 0.9, 0.45), and the socket
// "cap" 0.4 m above it, with its X up and its Y back.
static void raise_leg(void) {
    add_modifier(.kind = SNW_MODIFIER_AIM, .joints = leg, .joint_count = 1, .forward = {0, -1, 0},
                 .target = SNW_PARAM("goal"));
    add_socket(.name = "cap", .joint = "Shin", .translation = {0, 0, 0.4f}, .rotation = turn('y', -90));
}

static void step(void) {
    start();
    run(0.1f);
}

static snw_matrix model_matrix(snw_instance instance, int32_t joint) {
    snw_matrix matrix;
    expect_ok(snw_get_joints(stage.world, instance, &joint, 1, &matrix));
    return matrix;
}

static void set_goal(snw_instance instance, snw_vec3 goal) {
    expect_ok(snw_set_vec3(stage.world, instance, snw_graph_find_param(stage.graph, "goal"), goal));
}

static void expect_hand_axes(snw_vec3 x, snw_vec3 y) {
    snw_matrix hand = model_matrix(stage.hero, HAND);
    expect_point(snw_matrix_column(&hand, 0), x.x, x.y, x.z, CLOSE);
    expect_point(snw_matrix_column(&hand, 1), y.x, y.y, y.z, CLOSE);
}

// Sockets

TEST(a_limb_and_a_chain_reach_a_socket_where_the_earlier_modifiers_left_it) {
    const snw_modifier_kind kinds[] = {SNW_MODIFIER_TWO_BONE, SNW_MODIFIER_CHAIN};
    for (int32_t i = 0; i < COUNT(kinds); i++) {
        begin_still_figure();
        raise_leg();
        add_modifier(.kind = kinds[i], .joints = arm, .joint_count = 3, .target_socket = "cap");
        add_modifier(.kind = SNW_MODIFIER_TWO_BONE, .joints = leg, .joint_count = 3, .target = SNW_LITERAL(0.1f, 0, 0));
        step();
        expect_point(joint_position(HAND), 0.1f, 1.3f, 0.45f, CLOSE);
        expect_point(joint_position(FOOT), 0.1f, 0, 0, CLOSE);
    }
}

TEST(an_aim_faces_a_socket_that_a_clip_moves) {
    begin_graph();
    add_clip(.name = "nod", .joint = HEAD, .to = {0, 0, 2}, .seconds = 1);
    add_node(add_layer(.name = "base"), .name = "nod", .clip = "nod");
    add_modifier(.kind = SNW_MODIFIER_AIM, .joints = arm, .joint_count = 1, .forward = {1, 0, 0},
                 .target_socket = "ear");
    add_socket(.name = "ear", .joint = "Head", .translation = {0.5f, -0.1f, 0});
    start();
    run(0.2f);
    expect_point(joint_position(HAND), 0.2f + 0.36f, 1.5f, 0.48f, CLOSE);
}

TEST(the_end_takes_a_sockets_rotation) {
    begin_still_figure();
    raise_leg();
    add_arm(.target_socket = "cap", .match_rotation = true);
    step();
    expect_point(joint_position(HAND), 0.1f, 1.3f, 0.45f, CLOSE);
    expect_hand_axes(snw_vec3_make(0, 1, 0), snw_vec3_make(0, 0, -1));
}

// The socket is where the hand already is, so only the wrist has to turn.
TEST(the_weight_blends_that_rotation) {
    begin_still_figure();
    add_socket(.name = "dial", .joint = "Spine", .translation = {0.8f, 0.2f, 0}, .rotation = turn('x', 90));
    add_arm(.target_socket = "dial", .match_rotation = true, .weight = SNW_PARAM("w"));
    start();
    for (int32_t thirds = 0; thirds <= 3; thirds++) {
        set("w", (float)thirds / 3);
        run(0.1f);
        float angle = (float)thirds * SNW_PI / 6;
        expect_hand_axes(snw_vec3_make(1, 0, 0), snw_vec3_make(0, snw_cos(angle), snw_sin(angle)));
    }
}

static void reach_with_a_scaled_joint(int32_t joint, snw_vec3 scale) {
    begin_bare_graph(NULL);
    const snw_track track = {.kind = SNW_TRACK_SCALE,
                             .target = joint,
                             .key_count = 1,
                             .times = (const float[]){0},
                             .values = (const float[]){scale.x, scale.y, scale.z}};
    snw_clip *clip = snw_clip_create(
        SNW_DESC(snw_clip_desc, .skeleton = stage.skeleton, .tracks = &track, .track_count = 1), &stage.error);
    snw_graph_add_clip(stage.builder,
                       SNW_DESC(snw_graph_clip_desc, .name = "scaled", .clip = expect_made(clip, &stage.error)));
    snw_clip_destroy(clip);
    add_node(add_layer(.name = "base"), .name = "scaled", .clip = "scaled");
    add_socket(.name = "ear", .joint = "Head", .translation = {0, 0, 0.2f}, .rotation = turn('z', 90));
    add_arm(.target_socket = "ear", .match_rotation = true);
    step();
}

TEST(the_rotation_matches_under_any_scale_or_mirror) {
    reach_with_a_scaled_joint(HEAD, snw_vec3_make(2, 2, 2));
    expect_point(joint_position(HAND), 0, 1.6f, 0.4f, CLOSE);
    expect_hand_axes(snw_vec3_make(0, 1, 0), snw_vec3_make(-1, 0, 0));

    reach_with_a_scaled_joint(SPINE, snw_vec3_make(-1, 1, 1));
    expect_point(joint_position(HAND), 0, 1.6f, 0.2f, CLOSE);
    expect_hand_axes(snw_vec3_make(0, 1, 0), snw_vec3_make(1, 0, 0));

    reach_with_a_scaled_joint(HAND, snw_vec3_make(-1, -1, 1));
    expect_hand_axes(snw_vec3_make(0, 1, 0), snw_vec3_make(-1, 0, 0));
}

TEST(a_hidden_socket_has_a_place_but_no_rotation) {
    reach_with_a_scaled_joint(HEAD, snw_vec3_make(0, 0, 0));
    expect_point(joint_position(HAND), 0, 1.6f, 0, CLOSE);
    snw_matrix forearm = model_matrix(stage.hero, FOREARM);
    expect_hand_axes(snw_matrix_column(&forearm, 0), snw_matrix_column(&forearm, 1));
}

// The arm stands in for a leg, and the ray goes through its end.
TEST(probes_start_from_a_limb_that_has_reached_its_socket) {
    static const char *const fore[] = {"Spine", "Arm", "Forearm", "Hand"};
    begin_still_figure();
    raise_leg();
    add_arm(.target_socket = "cap");
    add_modifier(.kind = SNW_MODIFIER_FEET, .joints = fore, .joint_count = 4);
    start();
    int32_t count;
    const snw_ground_probe *probe = snw_world_ground_probes(stage.world, &count, NULL);
    assert_int_equal(count, 1);
    expect_near(probe->origin.x, 0.1, CLOSE);
    expect_near(probe->origin.z, 0.45, CLOSE);
}

TEST(a_pack_keeps_the_socket_and_its_rotation) {
    begin_still_figure();
    raise_leg();
    add_arm(.target_socket = "cap", .match_rotation = true);
    expect_made(build(), &stage.error);
    static uint8_t bytes[1 << 16];
    size_t size = snw_graph_pack(stage.graph, bytes, sizeof bytes);
    assert_in_range(size, 1, sizeof bytes);
    snw_graph_destroy(stage.graph);
    stage.graph = expect_made(snw_graph_unpack(bytes, size, NULL, &stage.error), &stage.error);
    step();
    expect_point(joint_position(HAND), 0.1f, 1.3f, 0.45f, CLOSE);
    expect_hand_axes(snw_vec3_make(0, 1, 0), snw_vec3_make(0, 0, -1));
}

// World space

static snw_matrix placement(snw_vec3 at, float degrees, snw_vec3 scale) {
    return snw_matrix_from_transform(
        (snw_transform){.translation = at, .rotation = turn('y', degrees), .scale = scale});
}

static void place(snw_instance instance, snw_matrix matrix) {
    expect_ok(snw_set_placement(stage.world, instance, &matrix));
}

// The character stands at (100, 0, 20), and its own X is the world's -Z.
TEST(a_target_and_a_pole_in_world_space_follow_the_placement) {
    begin_still_figure();
    add_arm(.target = SNW_PARAM("goal"), .pole = SNW_LITERAL(100, 50, 19.8f), .in_world_space = true);
    start();
    place(stage.hero, placement(snw_vec3_make(100, 0, 20), 90, snw_vec3_make(1, 1, 1)));
    set_goal(stage.hero, snw_vec3_make(100.48f, 1.5f, 19.8f));
    run(0.1f);
    expect_point(joint_position(HAND), 0.2f, 1.5f, 0.48f, CLOSE);
    expect_point(joint_position(FOREARM), 0.2f, 1.68f, 0.24f, CLOSE);
}

TEST(a_hand_stays_on_its_target_while_root_motion_carries_the_body_past) {
    begin_graph();
    add_clip(.name = "walk", .to = {0, 0, 1}, .seconds = 1, .moves_root = true);
    add_node(add_layer(.name = "base"), .name = "walk", .clip = "walk");
    add_arm(.target = SNW_LITERAL(0.5f, 1.5f, 0.3f), .in_world_space = true);
    start();
    for (int32_t tenths = 1; tenths <= 6; tenths++) {
        run(0.1f);
        expect_point(joint_position(HAND), 0.5f, 1.5f, 0.3f - 0.1f * (float)tenths, CLOSE);
    }
}

TEST(a_placement_may_be_scaled_mirrored_or_flat) {
    const struct {
        snw_vec3 scale, hand;
    } cases[] = {{{2, 2, 2}, {0.3f, 1.5f, 0.2f}},
                 {{-4, 2, 1}, {-0.15f, 1.5f, 0.4f}},
                 {{2, 0, 2}, {0.8f, 1.5f, 0}},
                 {{0, 0, 0}, {0.8f, 1.5f, 0}},
                 {{1e-20f, 1e-20f, 1e-20f}, {0.8f, 1.5f, 0}}};
    begin_still_figure();
    add_arm(.target = SNW_LITERAL(1.6f, 3, 0.4f), .in_world_space = true);
    start();
    for (int32_t i = 0; i < COUNT(cases); i++) {
        place(stage.hero, placement(snw_vec3_make(1, 0, 0), 0, cases[i].scale));
        run(0.1f);
        snw_vec3 hand = cases[i].hand;
        expect_point(joint_position(HAND), hand.x, hand.y, hand.z, CLOSE);
    }
}

// Both

static void grip_with_a_pole_in_world_space(void) {
    begin_still_figure();
    raise_leg();
    add_arm(.target_socket = "cap", .match_rotation = true, .pole = SNW_LITERAL(12, 1, 0), .in_world_space = true,
            .weight = SNW_PARAM("w"));
}

enum { CROWD = 11 };

// Some are mirrored, some scaled to nothing, and some have no weight.
static void start_crowd(snw_kernel_set kernels, snw_instance crowd[CROWD]) {
    snw_world_destroy(stage.world);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .max_instances = CROWD, .kernels = kernels), NULL);
    uint64_t seed = 1;
    for (int32_t i = 0; i < CROWD; i++) {
        crowd[i] = snw_spawn(stage.world, stage.graph, NULL);
        float size = (float)(i % 4 - 1);
        place(crowd[i], placement(random_vector(&seed, 20), 40 * (float)i, snw_vec3_make(size, size, size)));
        set_goal(crowd[i], random_vector(&seed, 2));
        expect_ok(snw_set_float(stage.world, crowd[i], snw_graph_find_param(stage.graph, "w"), (float)(i % 3) / 2));
    }
    expect_ok(snw_world_update(stage.world, 0.1f));
}

TEST(a_characters_bits_depend_on_neither_its_batch_nor_the_kernels) {
    grip_with_a_pole_in_world_space();
    expect_made(build(), &stage.error);
    snw_instance crowd[CROWD];
    snw_matrix together[CROWD];
    start_crowd(SNW_KERNELS_BEST, crowd);
    expect_ok(snw_get_many_joints(stage.world, crowd, CROWD, &(int32_t){HAND}, 1, together));
    start_crowd(SNW_KERNELS_PLAIN, crowd);
    for (int32_t i = 0; i < CROWD; i++) {
        snw_matrix alone = model_matrix(crowd[i], HAND);
        assert_memory_equal(&alone, &together[i], sizeof alone);
    }
}

static bool has_line_to(const snw_line_list *list, uint32_t color, snw_vec3 point) {
    for (int32_t i = 0; i < list->count; i++)
        if (list->lines[i].color == color && snw_vec3_distance(list->lines[i].to, point) < CLOSE)
            return true;
    return false;
}

TEST(debug_lines_show_such_targets_in_model_space) {
    grip_with_a_pole_in_world_space();
    start();
    snw_line lines[16];
    snw_line_list list = {.lines = lines, .capacity = COUNT(lines)};
    place(stage.hero, placement(snw_vec3_make(10, 0, 0), 90, snw_vec3_make(2, 2, 2)));
    expect_ok(snw_debug_ik_targets(&list, stage.world, stage.hero, 0.1f));
    assert_true(has_line_to(&list, SNW_COLOR_TARGET, snw_vec3_make(0.1f, 1.3f, 0.45f)));
    assert_true(has_line_to(&list, SNW_COLOR_POLE, snw_vec3_make(0, 0.5f, 1)));

    int32_t with_pole = list.count;
    list.count = 0;
    place(stage.hero, placement(snw_vec3_make(10, 0, 0), 0, snw_vec3_make(0, 0, 0)));
    expect_ok(snw_debug_ik_targets(&list, stage.world, stage.hero, 0.1f));
    assert_int_equal(list.count, with_pole - 4);
}

static void expect_fault(const snw_modifier_desc *desc, const char *message) {
    begin_still_figure();
    add_socket(.name = "cap", .joint = "Shin");
    add_socket(.name = "grip", .joint = "Hand");
    add_socket(.name = "pack", .joint = "Spine");
    snw_graph_add_modifier(stage.builder, desc);
    assert_null(build());
    expect_text(stage.error.message, message);
}

#define ON_ARM(...) SNW_DESC(snw_modifier_desc, .joints = arm, .joint_count = 3, __VA_ARGS__)

TEST(settings_that_make_no_sense_are_faults) {
    expect_fault(ON_ARM(.target_socket = "cop"), "no socket \"cop\"; did you mean \"cap\"?");
    expect_fault(ON_ARM(.target_socket = "grip"), "socket \"grip\" is on \"Hand\", which this modifier moves");
    expect_fault(SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_AIM, .joints = spine, .joint_count = 1,
                          .target_socket = "pack"),
                 "not on or below \"Spine\"");
    expect_fault(ON_ARM(.target_socket = "cap", .target = SNW_PARAM("goal")), "both a point and socket \"cap\"");
    expect_fault(ON_ARM(.target_socket = "cap", .in_world_space = true), "nothing can be in world space");
    expect_fault(ON_ARM(.kind = SNW_MODIFIER_SPRING, .target_socket = "cap"), "a spring modifier has no target");
    expect_fault(ON_ARM(.kind = SNW_MODIFIER_SPRING, .in_world_space = true), "a spring modifier has no target");
    expect_fault(ON_ARM(.target = SNW_PARAM("goal"), .match_rotation = true), "a point has no rotation");
    expect_fault(ON_ARM(.kind = SNW_MODIFIER_CHAIN, .target_socket = "cap", .match_rotation = true),
                 "only the end of a two_bone");
    expect_fault(ON_ARM(.target_socket = "cap", .match_rotation = true, .keep_end_rotation = true),
                 "leave out keep_end_rotation");
}

TEST(a_socket_on_no_joint_is_its_own_fault) {
    begin_still_figure();
    add_socket(.name = "cap", .joint = "Knee");
    add_arm(.target_socket = "cap");
    assert_null(build());
    expect_text(stage.error.message, "no joint \"Knee\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limb_and_a_chain_reach_a_socket_where_the_earlier_modifiers_left_it),
        cmocka_unit_test(an_aim_faces_a_socket_that_a_clip_moves),
        cmocka_unit_test(the_end_takes_a_sockets_rotation),
        cmocka_unit_test(the_weight_blends_that_rotation),
        cmocka_unit_test(the_rotation_matches_under_any_scale_or_mirror),
        cmocka_unit_test(a_hidden_socket_has_a_place_but_no_rotation),
        cmocka_unit_test(probes_start_from_a_limb_that_has_reached_its_socket),
        cmocka_unit_test(a_pack_keeps_the_socket_and_its_rotation),
        cmocka_unit_test(a_target_and_a_pole_in_world_space_follow_the_placement),
        cmocka_unit_test(a_hand_stays_on_its_target_while_root_motion_carries_the_body_past),
        cmocka_unit_test(a_placement_may_be_scaled_mirrored_or_flat),
        cmocka_unit_test(a_characters_bits_depend_on_neither_its_batch_nor_the_kernels),
        cmocka_unit_test(debug_lines_show_such_targets_in_model_space),
        cmocka_unit_test(settings_that_make_no_sense_are_faults),
        cmocka_unit_test(a_socket_on_no_joint_is_its_own_fault),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
