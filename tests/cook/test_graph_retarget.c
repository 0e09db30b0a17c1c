#include "support/bipeds.h"

#include "sinew/sinew.h"

// A walk under a masked layer at rest, with the left hand pulled to a point, a head that aims, and a socket.
static snw_graph *make_graph(const biped *b, const snw_allocator *allocator) {
    snw_error error;
    snw_model *rig = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = b->skeleton), &error), &error);
    snw_clip *clip = make_walk(b, false);
    const int32_t *left = b->parts[0], *right = b->parts[1];
    const char *arm[] = {b->names[left[UPPER_ARM]], b->names[left[LOWER_ARM]], b->names[left[WRIST]]};
    const char *neck[] = {b->names[left[NECK]], b->names[left[SKULL]]};
    snw_graph_builder *g = snw_graph_builder_create(rig, SNW_DESC(snw_graph_desc, .allocator = allocator), &error);
    snw_graph_add_param(g, SNW_DESC(snw_param_desc, .name = "reach", .value = {1, 0, 0}));
    snw_graph_add_clip(g, SNW_DESC(snw_graph_clip_desc, .name = "walk", .clip = clip, .root_motion = b->names[0],
                                   .root_axes = SNW_ROOT_Z));
    snw_graph_add_mask(g, SNW_DESC(snw_graph_mask_desc, .name = "arm",
                                   .entries = &(snw_mask_entry){b->names[right[UPPER_ARM]], 1, 0}, .entry_count = 1));
    snw_graph_add_node(g, snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "base")),
                       SNW_DESC(snw_node_desc, .name = "walk", .clip = "walk"));
    snw_graph_add_node(g, snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "held", .mask = "arm")),
                       SNW_DESC(snw_node_desc, .name = "still", .clip = "walk", .speed = SNW_LITERAL(0, 0, 0)));
    snw_graph_add_modifier(g, SNW_DESC(snw_modifier_desc, .joints = arm, .joint_count = 3, .weight = SNW_PARAM("reach"),
                                       .target = SNW_LITERAL(0.3f, 1.3f, 0.3f)));
    snw_graph_add_modifier(g, SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_AIM, .joints = neck, .joint_count = 2,
                                       .forward = {0, 0, 1}, .target = SNW_LITERAL(100, 1.6f, 100)));
    snw_graph_add_param(g, SNW_DESC(snw_param_desc, .name = "scratch"));
    snw_graph_add_modifier(g,
                           SNW_DESC(snw_modifier_desc, .joints = arm, .joint_count = 3, .weight = SNW_PARAM("scratch"),
                                    .target_socket = "nose", .match_rotation = true));
    snw_graph_add_socket(g, SNW_DESC(snw_socket_desc, .name = "nose", .joint = neck[1], .translation = {0, 0, 0.1f}));
    snw_clip_destroy(clip);
    snw_model_destroy(rig);
    return expect_made(snw_graph_build(g, &error), &error);
}

// Where the left hand points, which at rest is along the forearm, whatever its own axes are.
static snw_vec3 hand_direction(snw_world *world, snw_instance instance, const biped *b) {
    const snw_matrix *rest = snw_skeleton_rest_matrices(b->skeleton);
    int32_t wrist = b->parts[0][WRIST];
    snw_matrix hand, inward;
    expect_ok(snw_get_joints(world, instance, &wrist, 1, &hand));
    assert_true(snw_matrix_invert(&rest[wrist], &inward));
    snw_vec3 elbow = snw_matrix_point(&inward, snw_matrix_position(&rest[b->parts[0][LOWER_ARM]]));
    return snw_vec3_normalize(snw_matrix_vector(&hand, snw_vec3_scale(elbow, -1)));
}

static void expect_same_behaviour(const snw_graph *graph, const biped *b) {
    snw_error error;
    snw_world *world = expect_made(snw_world_create(NULL, &error), &error);
    snw_instance instance = snw_spawn(world, graph, &error);
    snw_pose *animated = expect_made(snw_pose_create(b->skeleton, &error), &error);
    snw_quat unturn = turn('y', -b->style.yaw * 180 / SNW_PI);
    expect_ok(snw_get_animated_pose(world, instance, animated));
    snw_quat held = snw_pose_joint(animated, b->parts[1][LOWER_ARM]).rotation;
    expect_ok(snw_world_update(world, 0.25f));

    snw_motion motion;
    expect_ok(snw_get_root_motion(world, instance, &motion));
    expect_point(snw_vec3_scale(snw_quat_rotate(unturn, motion.translation), 1 / b->style.unit), 0, 0, 0.225f, 1e-3);
    expect_ok(snw_get_animated_pose(world, instance, animated));
    expect_near(fabsf(snw_quat_dot(held, snw_pose_joint(animated, b->parts[1][LOWER_ARM]).rotation)), 1, 1e-5);

    snw_matrix joints[2], nose;
    expect_ok(snw_get_joints(world, instance, (int32_t[]){b->parts[0][WRIST], b->parts[0][SKULL]}, 2, joints));
    expect_ok(snw_get_socket(world, instance, snw_graph_find_socket(graph, "nose"), &nose));
    snw_vec3 wrist = snw_matrix_position(&joints[0]),
             ahead = snw_vec3_sub(snw_matrix_position(&nose), snw_matrix_position(&joints[1]));
    expect_point(snw_vec3_scale(snw_quat_rotate(unturn, wrist), 1 / b->style.unit), 0.3f, 1.3f, 0.3f, 2e-3);
    expect_point(snw_vec3_scale(snw_quat_rotate(unturn, ahead), 1 / b->style.unit), 0.0707f, 0, 0.0707f, 1e-3);
    expect_point(snw_quat_rotate(unturn, snw_vec3_normalize(snw_matrix_column(&nose, 2))), 0.707f, 0, 0.707f, 1e-2);
    assert_true(snw_vec3_distance(position_of(animated, b->parts[0][WRIST]), wrist) > 0.2f * b->style.unit);

    expect_ok(snw_set_float(world, instance, snw_graph_find_param(graph, "scratch"), 1));
    expect_point(snw_quat_rotate(unturn, hand_direction(world, instance, b)), 0.707f, 0, -0.707f, 2e-2);
    snw_pose_destroy(animated);
    snw_world_destroy(world);
}

static snw_model *make_other(biped *b, int convention) {
    snw_error error;
    make_biped(b, (biped_style){.convention = convention,
                                .extra_spines = convention % 3,
                                .axes_seed = 7,
                                .arm_drop = 0.7f,
                                .yaw = SNW_PI / 2 * (float)convention,
                                .unit = convention % 2 ? 100 : 1,
                                .twist_joints = convention == RIGIFY});
    snw_model *model = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = b->skeleton), &error), &error);
    snw_skeleton_destroy(b->skeleton);
    return model;
}

TEST(a_graph_behaves_alike_on_a_rig_of_any_convention) {
    biped source, target;
    make_biped(&source, (biped_style){0});
    snw_graph *graph = make_graph(&source, NULL);
    expect_same_behaviour(graph, &source);
    for (int c = 0; c < CONVENTIONS; c++) {
        snw_error error;
        snw_model *other = make_other(&target, c);
        snw_graph *moved = expect_made(snw_graph_retarget(graph, other, NULL, NULL, &error), &error);
        assert_int_equal(snw_graph_find_param(moved, "reach"), snw_graph_find_param(graph, "reach"));
        expect_same_behaviour(moved, &target);
        snw_graph_destroy(moved);
        snw_model_destroy(other);
    }
    snw_graph_destroy(graph);
    snw_skeleton_destroy(source.skeleton);
}

// The walk is added to the rest pose, and the neck is masked out. A spring on the head comes before the layers.
static snw_graph *make_additive_graph(const biped *b) {
    snw_error error;
    snw_model *rig = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = b->skeleton), &error), &error);
    snw_clip *clip = make_walk(b, true);
    const char *hair[] = {b->names[b->parts[0][SKULL]], "Hair"};
    const snw_mask_entry entries[] = {{b->names[0], 1, 0}, {b->names[b->parts[0][NECK]], 0, 0}};
    snw_graph_builder *g = snw_graph_builder_create(rig, NULL, &error);
    snw_graph_add_modifier(g,
                           SNW_DESC(snw_modifier_desc, .kind = SNW_MODIFIER_SPRING, .joints = hair, .joint_count = 2));
    snw_graph_add_clip(g, SNW_DESC(snw_graph_clip_desc, .name = "walk", .clip = clip));
    snw_graph_add_clip(g, SNW_DESC(snw_graph_clip_desc, .name = "more", .clip = clip, .additive = SNW_ADDITIVE_REST));
    snw_graph_add_mask(g, SNW_DESC(snw_graph_mask_desc, .name = "body", .entries = entries, .entry_count = 2));
    snw_graph_add_node(g, snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "base")),
                       SNW_DESC(snw_node_desc, .name = "walk", .clip = "walk"));
    snw_graph_add_node(
        g, snw_graph_add_layer(g, SNW_DESC(snw_layer_desc, .name = "added", .mask = "body", .is_additive = true)),
        SNW_DESC(snw_node_desc, .name = "more", .clip = "more"));
    snw_clip_destroy(clip);
    snw_model_destroy(rig);
    return expect_made(snw_graph_build(g, &error), &error);
}

static snw_vec3 arm_direction(const snw_graph *graph, const biped *b) {
    snw_error error;
    snw_world *world = expect_made(snw_world_create(NULL, &error), &error);
    snw_matrix arm[2];
    expect_ok(snw_get_joints(world, snw_spawn(world, graph, &error), &b->parts[0][UPPER_ARM], 2, arm));
    snw_world_destroy(world);
    return snw_vec3_normalize(snw_vec3_sub(snw_matrix_position(&arm[1]), snw_matrix_position(&arm[0])));
}

static void remake_skeleton(biped *b) {
    snw_error error;
    snw_skeleton_destroy(b->skeleton);
    b->skeleton = expect_made(
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = b->joints, .joint_count = b->count), &error), &error);
}

TEST(a_graph_and_its_pack_suit_a_rig_with_another_rest_pose_arms_on_its_neck_and_no_hair) {
    biped source, target;
    make_biped(&source, (biped_style){0});
    source.joints[source.count++] =
        (snw_joint){"Hair", source.parts[0][SKULL], {{0, 0.1f, -0.1f}, {0, 0, 0, 1}, {1, 1, 1}}};
    remake_skeleton(&source);
    make_biped(&target, (biped_style){.convention = BIPED, .arm_drop = 0.7f});
    for (int side = 0; side < 2; side++) {
        snw_joint *clavicle = &target.joints[target.parts[side][CLAVICLE]];
        clavicle->parent = target.parts[0][NECK];
        clavicle->rest.translation.y -= target.joints[clavicle->parent].rest.translation.y;
    }
    remake_skeleton(&target);

    snw_error error;
    snw_report *report = expect_made(snw_report_create(NULL, &error), &error);
    snw_model *other =
        expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = target.skeleton), &error), &error);
    snw_graph *graph = make_additive_graph(&source);
    snw_graph *moved =
        expect_made(snw_graph_retarget(graph, other, NULL, SNW_DESC(snw_graph_desc, .report = report), &error), &error);
    expect_text(snw_report_message(report, snw_report_count(report) - 1), "it is left out");
    static uint8_t pack[1 << 16];
    size_t size = snw_graph_pack(moved, pack, sizeof pack);
    assert_true(size <= sizeof pack);
    snw_graph *unpacked = expect_made(snw_graph_unpack(pack, size, NULL, &error), &error);
    snw_vec3 wanted = arm_direction(graph, &source);
    expect_point(arm_direction(moved, &target), wanted.x, wanted.y, wanted.z, 0.02);
    expect_point(arm_direction(unpacked, &target), wanted.x, wanted.y, wanted.z, 0.02);
    snw_graph_destroy(unpacked), snw_graph_destroy(moved), snw_graph_destroy(graph);
    snw_model_destroy(other), snw_report_destroy(report);
    snw_skeleton_destroy(target.skeleton), snw_skeleton_destroy(source.skeleton);
}

TEST(a_rig_that_does_not_match_and_each_failed_allocation_are_errors) {
    biped source, target;
    make_biped(&source, (biped_style){0});
    snw_graph *graph = make_graph(&source, NULL), *moved = NULL;
    snw_error error;
    uint64_t seed = 1;
    snw_skeleton *tree = make_random_skeleton(&seed, 4, SNW_KERNELS_BEST);
    snw_model *plant = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = tree), &error), &error);
    assert_null(snw_graph_retarget(graph, plant, NULL, NULL, &error));
    expect_text(error.message, "left_foot");

    snw_model *other = make_other(&target, UNREAL);
    counter c;
    for (long n = 1; !moved; n++) {
        counter_start(&c, n);
        moved = snw_graph_retarget(graph, other, NULL, SNW_DESC(snw_graph_desc, .allocator = &c.allocator), &error);
        assert_true(moved ? c.made < n : error.status == SNW_ERROR_MEMORY && c.live == 0);
    }
    snw_graph_destroy(moved), snw_graph_destroy(graph);
    snw_model_destroy(other), snw_model_destroy(plant);
    snw_skeleton_destroy(tree), snw_skeleton_destroy(source.skeleton);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_behaves_alike_on_a_rig_of_any_convention),
        cmocka_unit_test(a_graph_and_its_pack_suit_a_rig_with_another_rest_pose_arms_on_its_neck_and_no_hair),
        cmocka_unit_test(a_rig_that_does_not_match_and_each_failed_allocation_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
