// What code says to one instance beside its logic: its face, its user pointer and its placement.
#include "support/stage.h"

// Two meshes, each with a morph "blink" on a channel of its own.
static void begin_with_two_meshes(const snw_graph_desc *desc) {
    clear_stage(NULL);
    static const snw_channel channels[] = {{"face.blink", 0.5f}, {"face.jaw", 0.25f}, {"lashes.blink", 0}};
    const snw_joint joint = {"Root", SNW_NONE, snw_transform_identity()};
    stage.skeleton = snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = &joint, .joint_count = 1, .channels = channels, .channel_count = 3),
        NULL);
    const snw_vec3 point = {0, 1, 0};
    snw_mesh *meshes[2];
    for (int32_t i = 0; i < 2; i++) {
        snw_morph morph = {.name = "blink", .channel = 2 * i, .count = 1, .positions = &point};
        meshes[i] =
            expect_made(snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = stage.skeleton, .vertex_count = 1,
                                                 .positions = &point, .influence_count = 1, .binds = &(uint16_t){0},
                                                 .weights = &(float){1}, .morphs = &morph, .morph_count = 1),
                                        &stage.error),
                        &stage.error);
    }
    snw_model *model = snw_model_create(SNW_DESC(snw_model_desc, .skeleton = stage.skeleton,
                                                 .meshes = (const snw_mesh *const *)meshes, .mesh_count = 2),
                                        NULL);
    stage.graph = snw_graph_from_model(model, desc, NULL);
    snw_model_destroy(model);
    snw_mesh_destroy(meshes[0]);
    snw_mesh_destroy(meshes[1]);
    stage.world = snw_world_create(NULL, NULL);
    stage.hero = snw_spawn(stage.world, stage.graph, NULL);
}

static snw_vec3 drawn_channels(snw_instance instance) {
    snw_vec3 channels[2];
    expect_ok(snw_world_evaluate_frame(stage.world,
                                       SNW_DESC(snw_frame_desc, .channels = &channels->x, .channel_capacity = 6)));
    return channels[snw_get_index(stage.world, instance)];
}

static snw_status hold(snw_instance instance, const char *name, float value, float amount) {
    return snw_set_channel(stage.world, instance, snw_id_of(name), value, amount);
}

TEST(a_morphs_name_holds_it_in_every_mesh_of_one_instance) {
    begin_with_two_meshes(NULL);
    snw_instance other = snw_spawn(stage.world, stage.graph, NULL);
    uint8_t before[1024], after[1024];
    size_t size = snw_snapshot(stage.world, stage.hero, before, sizeof before);
    expect_ok(hold(stage.hero, "blink", 1, 1));
    expect_ok(hold(stage.hero, "face.jaw", 0.75f, 0.5f));
    snw_snapshot(stage.world, stage.hero, after, sizeof after);
    assert_memory_equal(before, after, size);
    expect_ok(snw_world_set_capacity(stage.world, stage.graph, 2, NULL));
    expect_point(drawn_channels(stage.hero), 1, 0.5f, 1, 0);
    expect_point(drawn_channels(other), 0.5f, 0.25f, 0, 0);

    expect_ok(hold(stage.hero, "blink", 1, 0));
    assert_int_equal(hold(stage.hero, "blnik", 1, 1), SNW_ERROR_ARGUMENT);
    assert_int_equal(hold(stage.hero, "blink", NAN, 1), SNW_ERROR_ARGUMENT);
    expect_point(drawn_channels(stage.hero), 0.5f, 0.5f, 0, 0);
}

TEST(a_new_instance_has_neither_the_face_nor_the_user_of_a_killed_one) {
    begin_with_two_meshes(NULL);
    expect_ok(hold(stage.hero, "face.jaw", 1, 1));
    expect_ok(snw_set_user(stage.world, stage.hero, &stage));
    expect_ok(snw_world_set_capacity(stage.world, stage.graph, 1, NULL));
    assert_ptr_equal(snw_get_user(stage.world, stage.hero), &stage);
    expect_ok(snw_kill(stage.world, stage.hero));
    snw_instance next = snw_spawn(stage.world, stage.graph, NULL);
    expect_ok(hold(next, "blink", 1, 1));
    expect_point(drawn_channels(next), 1, 0.25f, 1, 0);
    assert_null(snw_get_user(stage.world, next));
    assert_null(snw_get_user(stage.world, stage.hero));
}

static void count_blend(void *user, snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask) {
    (void)user, (void)other, (void)weight, (void)mask;
    *(int *)snw_pose_user(pose) += 1;
}

static void count_hook(void *user, snw_instance instance, snw_pose *pose) {
    (void)user, (void)instance;
    *(int *)snw_pose_user(pose) += 10;
}

TEST(hooks_and_custom_blends_get_each_instances_own_pointer) {
    begin_bare_graph(SNW_DESC(snw_graph_desc, .ops = &(snw_blend_op){"count", count_blend, NULL}, .op_count = 1));
    add_node(add_layer(.name = "base"), .name = "rest");
    int32_t op = add_node(add_layer(.name = "top"), .name = "op", .kind = SNW_NODE_CUSTOM, .op = "count");
    add_node(op, .kind = SNW_NODE_EMPTY);
    add_node(op, .kind = SNW_NODE_EMPTY);
    expect_made(build(), &stage.error);
    stage.world = snw_world_create(SNW_DESC(snw_world_desc, .hook = count_hook), NULL);
    int counts[2] = {0};
    for (int i = 0; i < 2; i++) {
        snw_instance one = snw_spawn(stage.world, stage.graph, NULL);
        expect_ok(snw_set_user(stage.world, one, &counts[i]));
        expect_ok(snw_set_hooked(stage.world, one, i == 1));
    }
    snw_matrix joints[2 * BODY_JOINTS];
    expect_ok(snw_world_evaluate(stage.world, joints, COUNT(joints)));
    assert_true(counts[0] == 1 && counts[1] == 11);
}

static snw_vec3 placed_at(void) {
    snw_matrix placement;
    expect_ok(snw_get_placement(stage.world, stage.hero, &placement));
    return snw_matrix_position(&placement);
}

TEST(a_target_in_the_world_stays_there_as_the_root_moves_and_rolls_back) {
    static const char *const arm[] = {"Arm", "Forearm", "Hand"};
    begin_graph();
    add_clip(.name = "walk", .to = {0, 0, 1}, .seconds = 1, .moves_root = true);
    add_node(add_layer(.name = "base"), .name = "walk", .clip = "walk");
    add_modifier(.joints = arm, .joint_count = 3, .target = SNW_LITERAL(10.5f, 1.5f, 0.2f), .in_world_space = true);
    start();
    snw_matrix place = snw_matrix_from_transform((snw_transform){{10, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    expect_ok(snw_set_placement(stage.world, stage.hero, &place));
    run(0.1f);
    uint8_t snapshot[2048], saved[2048];
    size_t snapshot_size = snw_snapshot(stage.world, stage.hero, snapshot, sizeof snapshot);
    size_t saved_size = snw_save_state(stage.world, stage.hero, saved, sizeof saved);
    run(0.3f);
    expect_point(placed_at(), 10, 0, 0.4f, CLOSE);
    expect_point(joint_position(HAND), 0.5f, 1.5f, -0.2f, CLOSE);

    expect_ok(snw_restore(stage.world, stage.hero, snapshot, snapshot_size, NULL));
    expect_ok(snw_world_shift_origin(stage.world, (snw_vec3){-10, 0, 0}));
    expect_point(placed_at(), 0, 0, 0.1f, CLOSE);
    expect_ok(snw_load_state(stage.world, stage.hero, saved, saved_size, NULL));
    expect_point(placed_at(), 10, 0, 0.1f, CLOSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_morphs_name_holds_it_in_every_mesh_of_one_instance),
        cmocka_unit_test(a_new_instance_has_neither_the_face_nor_the_user_of_a_killed_one),
        cmocka_unit_test(hooks_and_custom_blends_get_each_instances_own_pointer),
        cmocka_unit_test(a_target_in_the_world_stays_there_as_the_root_moves_and_rolls_back),
    };
    return cmocka_run_group_tests(tests, NULL, clear_stage);
}
