// A prop at the end of an arm, with small joints beside it, which clips show, stretch and morph.
#include "support/acts.h"

#include "sinew/sinew.h"

enum { BASE, GRIP, BLADE, FINGERS = 16, JOINTS = 3 + FINGERS };

typedef struct trial {
    float rest_scale;      // of the grip
    snw_vec3 scale;        // at the end of the clip, which starts at rest
    float morph_weight;    // likewise
    snw_vec3 bind_scale;   // of the blade's inverse bind
    float additive_weight; // if not zero, the clip is added to itself
} trial;

static void act_show(void *user, float u, snw_pose *out) {
    const trial *t = user;
    snw_transform grip = snw_pose_joint(out, GRIP);
    grip.scale = snw_vec3_lerp(grip.scale, t->scale, fminf(2 * u, 1));
    snw_pose_set_joint(out, GRIP, grip);
    move_by(out, BLADE, snw_vec3_make(0, 0.1f * snw_sin(5 * u), 0), turn('z', 200 * u));
    snw_pose_set_channel(out, 0, t->morph_weight * u);
}

static snw_model *make_prop(const trial *t) {
    snw_joint joints[JOINTS] = {joint_at("Base", SNW_NONE, 0, 1, 0), joint_at("Grip", BASE, 0.5f, 0, 0),
                                joint_at("Blade", GRIP, 0.1f, 0, 0)};
    for (int32_t j = BLADE + 1; j < JOINTS; j++)
        joints[j] = joint_at("Finger", BASE, 0, 0.01f, 0);
    joints[GRIP].rest.scale = snw_vec3_make(t->rest_scale, t->rest_scale, t->rest_scale);
    snw_bind binds[JOINTS];
    for (int32_t j = 0; j < JOINTS; j++)
        binds[j] = (snw_bind){.joint = j, .radius = j > BLADE ? 0.01f : 0, .inverse_bind = snw_matrix_identity()};
    snw_matrix squash = snw_matrix_from_transform((snw_transform){{0.1f, 0, 0}, turn('x', 0), t->bind_scale});
    snw_matrix skew = snw_matrix_from_transform((snw_transform){{0, 0, 0}, turn('z', 45), {1, 1, 1}});
    binds[BLADE].inverse_bind = snw_matrix_mul(&squash, &skew);
    const snw_morph morph = {.count = 2, .positions = (const snw_vec3[]){{1, -1, 0}, {0, 0, 1}}};
    snw_mesh_desc mesh = {.size = sizeof mesh,
                          .vertex_count = 3,
                          .positions = (const snw_vec3[]){{0.5f, -0.5f, 0}, {2, 2, 0}, {0, 0, 0.1f}},
                          .influence_count = 1,
                          .binds = (const uint16_t[]){BLADE, BLADE, BLADE},
                          .weights = (const float[]){1, 1, 1},
                          .morphs = &morph,
                          .morph_count = t->morph_weight != 0 ? 1 : 0};
    expect_ok(snw_mesh_measure(&mesh, binds, JOINTS, NULL));
    snw_skeleton *rig = snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = JOINTS, .binds = binds, .bind_count = JOINTS,
                 .channels = &(snw_channel){.name = "Grow"}, .channel_count = 1, .extent = 1.8f),
        NULL);
    mesh.skeleton = rig;
    snw_mesh *made = snw_mesh_create(&mesh, NULL);
    const snw_mesh *meshes[] = {made};
    snw_model *model =
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = rig, .meshes = meshes, .mesh_count = 1), NULL);
    snw_mesh_destroy(made);
    snw_skeleton_destroy(rig);
    return model;
}

static snw_graph *make_graph(const snw_model *model, const snw_clip *clip, float additive_weight) {
    snw_graph_builder *builder = snw_graph_builder_create(model, NULL, NULL);
    snw_graph_add_clip(builder, SNW_DESC(snw_graph_clip_desc, .name = "show", .clip = clip));
    int32_t layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "base"));
    snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "show", .clip = "show"));
    if (additive_weight != 0) {
        snw_graph_add_clip(builder,
                           SNW_DESC(snw_graph_clip_desc, .name = "more", .clip = clip, .additive = SNW_ADDITIVE_REST));
        layer = snw_graph_add_layer(builder, SNW_DESC(snw_layer_desc, .name = "more", .is_additive = true,
                                                      .weight = SNW_LITERAL(additive_weight)));
        snw_graph_add_node(builder, layer, SNW_DESC(snw_node_desc, .name = "more", .clip = "more"));
    }
    snw_error error;
    return expect_made(snw_graph_build(builder, &error), &error);
}

static void expect_within(snw_vec3 point, snw_box box) {
    snw_box wider = snw_box_include(box, point, 0);
    expect_near(snw_vec3_distance(wider.min, box.min) + snw_vec3_distance(wider.max, box.max), 0, 1e-4);
}

static void expect_bounded_and_drawn(trial t, uint8_t level) {
    snw_model *model = make_prop(&t);
    const snw_model_desc *data = snw_model_data(model);
    snw_clip *clip = make_act(data->skeleton, 30, act_show, &t);
    snw_graph *graph = make_graph(model, clip, t.additive_weight);
    // The worst trial has a reach of 36 m, at a scale of 12. A ratio to a hidden scale would give far more.
    expect_near(snw_graph_data(graph)->bounds.max.x, 0, 450);
    snw_world *world = snw_world_create(NULL, NULL);
    snw_instance hero = snw_spawn(world, graph, NULL);
    snw_set_detail(world, hero, (snw_detail){.joint_level = level});
    snw_pose *pose = snw_pose_create(data->skeleton, NULL);
    for (int frame = 1; frame < 50; frame++) {
        snw_matrix matrices[JOINTS], wanted[JOINTS];
        float channels[8];
        snw_box bounds;
        snw_world_update(world, 0.02f);
        expect_ok(snw_world_evaluate_frame(world, SNW_DESC(snw_frame_desc, .joints = matrices, .joint_capacity = JOINTS,
                                                           .channels = channels, .channel_capacity = 8,
                                                           .bounds = &bounds, .bounds_capacity = 1)));
        snw_vec3 positions[3];
        snw_mesh_skin(data->meshes[0], matrices, channels, positions, NULL);
        for (int v = 0; v < 3; v++) {
            expect_within(positions[v], bounds);
            expect_within(positions[v], snw_graph_data(graph)->bounds);
        }
        snw_clip_sample(clip, 0.02f * (float)frame, pose);
        snw_pose_skinning_matrices(pose, wanted);
        for (int i = 0; i < 12 && t.additive_weight == 0; i++)
            expect_near(matrices[BLADE].m[i / 4][i % 4], wanted[BLADE].m[i / 4][i % 4], 1e-3);
    }
    snw_pose_destroy(pose);
    snw_world_destroy(world);
    snw_graph_destroy(graph);
    snw_clip_destroy(clip);
    snw_model_destroy(model);
}

TEST(bounds_hold_whatever_a_clip_keys) {
    const float rest_scales[] = {1, 0, 0.001f};
    const snw_vec3 scales[] = {{1, 1, 1}, {-3, 0.5f, 1}, {0, 0, 0}};
    const float morph_weights[] = {0, 1, 4, -3};
    const snw_vec3 bind_scales[] = {{1, 1, 1}, {3, 0.2f, 1}, {1, 0, 1}, {0, 0, 0}};
    const float additive_weights[] = {0, 1, -1};
    for (int i = 0; i < 3 * 3 * 4 * 4 * 3; i++)
        expect_bounded_and_drawn((trial){rest_scales[i % 3], scales[i / 3 % 3], morph_weights[i / 9 % 4],
                                         bind_scales[i / 36 % 4], additive_weights[i / 144]},
                                 0);
}

TEST(a_prop_that_is_hidden_at_rest_moves_at_every_detail) {
    for (uint8_t level = 0; level < 3; level++) {
        expect_bounded_and_drawn((trial){0, {1, 1, 1}, .bind_scale = {1, 1, 1}}, level);
        expect_bounded_and_drawn((trial){0.001f, {1, 1, 1}, .bind_scale = {1, 1, 1}}, level);
    }
}

TEST(a_prop_that_is_hidden_at_rest_is_compressed_as_well_as_one_that_is_not) {
    const float rest_scales[] = {1, 0, 0.001f};
    uint32_t usual_bytes = 0;
    for (int i = 0; i < COUNT(rest_scales); i++) {
        trial t = {rest_scales[i], {2, 2, 2}, .bind_scale = {1, 1, 1}};
        snw_model *model = make_prop(&t);
        const snw_skeleton *rig = snw_model_data(model)->skeleton;
        snw_clip *fine = make_act(rig, 120, act_show, &t);
        snw_clip *clip = snw_clip_edit(fine, SNW_DESC(snw_clip_edit_desc, .precision = 1e-4f), NULL);
        const snw_vec3 tip = {0.1f, 2.8f, 0};
        for (int k = 0; k <= 120; k++) {
            float time = (float)k / 120;
            expect_near(snw_vec3_distance(point_at(clip, BLADE, time, tip), point_at(fine, BLADE, time, tip)), 0, 1e-4);
        }
        if (i == 0)
            usual_bytes = snw_clip_data(clip)->bytes;
        assert_in_range(snw_clip_data(clip)->bytes, 0, usual_bytes * 11 / 10);
        snw_clip_destroy(clip);
        snw_clip_destroy(fine);
        snw_model_destroy(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_whatever_a_clip_keys),
        cmocka_unit_test(a_prop_that_is_hidden_at_rest_moves_at_every_detail),
        cmocka_unit_test(a_prop_that_is_hidden_at_rest_is_compressed_as_well_as_one_that_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
