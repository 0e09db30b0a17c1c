// Meshes from another model follow a rig's joints by name.
#include "support/support.h"

#include "sinew/sinew.h"

static snw_error error;

typedef struct part_style {
    snw_quat axes;       // of each joint, in model space
    snw_quat arm_pose;   // how the arm is turned from the body's rest
    float unit;          // the scale of its joints
    const char *forearm; // its name
} part_style;

static const part_style usual = {.axes = {0, 0, 0, 1}, .arm_pose = {0, 0, 0, 1}, .unit = 1, .forearm = "Forearm"};
static const snw_vec3 sleeve_points[] = {{0.3f, 1.6f, 0}, {0.5f, 1.6f, 0}, {0.7f, 1.6f, 0.1f}};

static snw_model *make_model(const snw_skeleton *skeleton, snw_mesh *mesh, const char *image_name) {
    const snw_image images[] = {{"unused", (const uint8_t *)"?", 1}, {image_name, (const uint8_t *)"!", 1}};
    snw_model *model =
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton, .meshes = (const snw_mesh *[]){mesh},
                                  .mesh_count = 1, .images = images, .image_count = 2),
                         &error);
    snw_mesh_destroy(mesh);
    return expect_made(model, &error);
}

static snw_model *make_rig(void) {
    snw_skeleton *body = make_body(NULL);
    const snw_morph smile = {"Smile", 0, 1, NULL, &(snw_vec3){0}, NULL};
    snw_mesh *skin =
        snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = body, .name = "Skin", .vertex_count = 1,
                                 .positions = &(snw_vec3){0, 1, 0}, .influence_count = 1, .binds = &(uint16_t){HIPS},
                                 .weights = &(float){1}, .morphs = &smile, .morph_count = 1),
                        &error);
    snw_model *rig = make_model(body, expect_made(skin, &error), "skin");
    snw_skeleton_destroy(body);
    return rig;
}

// A sleeve, on an arm of its own that lies where the body's does once `arm_pose` is undone.
static snw_model *make_sleeve(const snw_model *rig, part_style style) {
    const snw_skeleton *body = snw_model_data(rig)->skeleton;
    const snw_joint *own = snw_skeleton_data(body)->joints;
    snw_vec3 shoulder = snw_matrix_position(&snw_skeleton_rest_matrices(body)[ARM]);
    snw_vec3 bone =
        snw_vec3_scale(snw_quat_rotate(snw_quat_inverse(style.axes), own[FOREARM].rest.translation), 1 / style.unit);
    const snw_joint joints[] = {
        {own[ARM].name,
         SNW_NONE,
         {shoulder, snw_quat_mul(style.arm_pose, style.axes), {style.unit, style.unit, style.unit}}},
        {strcmp(style.forearm, usual.forearm) == 0 ? own[FOREARM].name : style.forearm,
         0,
         {bone, snw_quat_identity(), {1, 1, 1}}}};
    const snw_channel channels[] = {{"Sleeve.Flap", 0}, {"Sleeve.Smile", 0}};
    snw_skeleton *arm = snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 2, .channels = channels, .channel_count = 2),
        &error);
    snw_vec3 points[3], normals[3];
    for (int v = 0; v < 3; v++) {
        points[v] = snw_vec3_add(shoulder, snw_quat_rotate(style.arm_pose, snw_vec3_sub(sleeve_points[v], shoulder)));
        normals[v] = snw_quat_rotate(style.arm_pose, snw_vec3_make(0, 1, 0));
    }
    const snw_morph morphs[] = {{"Flap", 0, 1, NULL, normals, NULL}, {"Smile", 1, 1, NULL, normals, NULL}};
    snw_mesh *mesh = snw_mesh_create(
        SNW_DESC(snw_mesh_desc, .skeleton = expect_made(arm, &error), .name = "Sleeve", .vertex_count = 3,
                 .positions = points, .normals = normals, .influence_count = 2, .binds = (uint16_t[]){0, 1, 0, 1, 0, 1},
                 .weights = (float[]){1, 0, 0.5f, 0.5f, 0, 1}, .morphs = morphs, .morph_count = 2, .texture = 2),
        &error);
    snw_model *model = make_model(arm, expect_made(mesh, &error), "cloth");
    snw_skeleton_destroy(arm);
    return model;
}

// The arm is raised by a quarter turn, and the face smiles.
static void expect_sleeve_follows(const snw_model *dressed) {
    const snw_model_desc *data = snw_model_data(dressed);
    snw_pose *pose = snw_pose_create(data->skeleton, NULL);
    snw_transform arm = snw_pose_joint(pose, ARM);
    arm.rotation = turn('z', 90);
    snw_pose_set_joint(pose, ARM, arm);
    snw_matrix matrices[BODY_JOINTS];
    snw_pose_skinning_matrices(pose, matrices);
    snw_vec3 got[3], normals[3], shoulder = position_of(pose, ARM);
    snw_mesh_skin(data->meshes[data->mesh_count - 1], matrices, &(float){1}, got, normals);
    for (int v = 0; v < 3; v++) {
        snw_vec3 from = snw_vec3_sub(sleeve_points[v], shoulder);
        expect_point(got[v], shoulder.x - from.y - (v == 0), shoulder.y + from.x, from.z, 1e-4);
        expect_point(normals[v], -1, 0, 0, 1e-4);
    }
    snw_pose_destroy(pose);
}

TEST(a_part_follows_a_rig_of_other_axes_units_or_posture) {
    part_style styles[] = {usual, usual, usual, usual};
    styles[1].axes = turn('z', -90);
    styles[2].axes = turn('x', 90); // only the bones' roll
    styles[2].unit = 0.01f;
    styles[3].arm_pose = turn('z', -45);
    snw_model *rig = make_rig();
    for (int i = 0; i < COUNT(styles); i++) {
        snw_model *sleeve = make_sleeve(rig, styles[i]);
        snw_model *dressed = snw_model_add_part(rig, SNW_DESC(snw_part_desc, .model = sleeve), &error);
        snw_model_destroy(sleeve);
        expect_sleeve_follows(expect_made(dressed, &error));
        snw_model_destroy(dressed);
    }
    snw_model_destroy(rig);
}

TEST(it_brings_its_images_takes_a_place_and_tells_of_lost_morphs) {
    snw_model *rig = make_rig(), *sleeve = make_sleeve(rig, usual);
    snw_report *report = snw_report_create(NULL, NULL);
    snw_model *dressed = snw_model_add_part(rig,
                                            SNW_DESC(snw_part_desc, .report = report, .model = sleeve,
                                                     .meshes = (const char *[]){"Sleeve"}, .mesh_count = 1,
                                                     .replaces = (const char *[]){"Skin"}, .replaced_count = 1),
                                            &error);
    snw_model_destroy(rig);
    snw_model_destroy(sleeve);
    const snw_model_desc *data = snw_model_data(expect_made(dressed, &error));
    assert_true(data->mesh_count == 1 && data->image_count == 3);
    assert_string_equal(data->images[snw_mesh_data(data->meshes[0])->texture - 1].name, "cloth");
    assert_int_equal(data->images[1].bytes[0], '!');
    expect_text(snw_report_message(report, 0),
                "1 morphs are left out, as the rig has none of their names; the first is \"Flap\"");
    snw_report_destroy(report);
    snw_model_destroy(dressed);
}

static void expect_refused(part_style style, const char *mesh, const char *message) {
    snw_model *rig = make_rig(), *sleeve = make_sleeve(rig, style);
    assert_null(
        snw_model_add_part(rig, SNW_DESC(snw_part_desc, .model = sleeve, .meshes = &mesh, .mesh_count = 1), &error));
    expect_text(error.message, message);
    snw_model_destroy(sleeve);
    snw_model_destroy(rig);
}

TEST(what_does_not_fit_is_named) {
    part_style style = usual;
    expect_refused(style, "Sleve", "the part has no mesh \"Sleve\"; did you mean \"Sleeve\"?");
    style.forearm = "Wing";
    expect_refused(style, "Sleeve", "mesh \"Sleeve\": the rig has no joint \"Wing\"");
    style = usual;
    style.axes = turn('z', -90);
    style.arm_pose = turn('z', -45);
    expect_refused(style, "Sleeve", "both other joint axes and another rest pose");
}

// It is on a node of its own, which the rig lacks, and reaches far past the rig's own vertices.
static snw_model *make_hat(const snw_model *rig) {
    snw_joint joints[] = {
        {snw_skeleton_data(snw_model_data(rig)->skeleton)->joints[HEAD].name, SNW_NONE, snw_transform_identity()},
        {"Hat", 0, snw_transform_identity()}};
    joints[1].rest.translation.y = 0.25f;
    const snw_bind bind = {.joint = 1, .inverse_bind = snw_matrix_identity()};
    snw_skeleton *head = snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 2, .binds = &bind, .bind_count = 1), &error);
    snw_mesh *mesh = snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = expect_made(head, &error), .node = "Hat",
                                              .vertex_count = 1, .positions = &(snw_vec3){0, 5, 0},
                                              .influence_count = 1, .binds = &(uint16_t){0}, .weights = &(float){1}),
                                     &error);
    snw_model *hat = make_model(head, expect_made(mesh, &error), "felt");
    snw_skeleton_destroy(head);
    return hat;
}

TEST(a_rigid_mesh_hangs_from_its_bone_and_is_within_a_graphs_bounds) {
    snw_model *rig = make_rig(), *hat = make_hat(rig);
    snw_model *dressed = expect_made(snw_model_add_part(rig, SNW_DESC(snw_part_desc, .model = hat), &error), &error);
    const snw_mesh_desc *mesh = snw_mesh_data(snw_model_data(dressed)->meshes[1]);
    assert_int_equal(mesh->binds[0], HEAD);
    expect_point(mesh->positions[0], 0, 6.85f, 0, 1e-5);
    snw_graph *graph = expect_made(snw_graph_from_model(dressed, NULL, &error), &error);
    assert_true(snw_graph_data(graph)->bounds.max.y >= 6.85f);
    snw_graph_destroy(graph);
    snw_model_destroy(dressed);
    snw_model_destroy(hat);
    snw_model_destroy(rig);
}

// Each joint lies 1 above its parent. The mesh is a point at the joint of that bind.
static snw_model *make_figure(const char *const *names, const int32_t *parents, int32_t joint_count, int32_t bind_count,
                              const char *node, uint16_t bind) {
    snw_joint joints[8];
    snw_bind binds[8];
    for (int32_t j = 0; j < joint_count; j++) {
        joints[j] = (snw_joint){names[j], parents[j], snw_transform_identity()};
        joints[j].rest.translation.y = 1;
        binds[j] = (snw_bind){.joint = j, .inverse_bind = snw_matrix_identity()};
    }
    snw_skeleton *skeleton =
        snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = joint_count, .binds = binds,
                                     .bind_count = bind_count),
                            &error);
    snw_mesh *mesh = snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = expect_made(skeleton, &error), .node = node,
                                              .vertex_count = 1, .positions = &(snw_vec3){0}, .influence_count = 1,
                                              .binds = &bind, .weights = &(float){1}),
                                     &error);
    snw_model *figure = make_model(skeleton, expect_made(mesh, &error), "paint");
    snw_skeleton_destroy(skeleton);
    return figure;
}

// It destroys the part.
static void expect_part_follows(const snw_model *rig, snw_model *part, uint16_t bind) {
    snw_model *dressed = expect_made(snw_model_add_part(rig, SNW_DESC(snw_part_desc, .model = part), &error), &error);
    const snw_mesh_desc *mesh = snw_mesh_data(snw_model_data(dressed)->meshes[1]);
    assert_int_equal(mesh->binds[0], bind);
    expect_point(mesh->positions[0], 0, 0, 0, 1e-6);
    snw_model_destroy(dressed);
    snw_model_destroy(part);
}

TEST(a_part_follows_the_right_joint_whatever_else_has_its_name) {
    const char *const names[] = {"Hips", "Hand", "Tip", "Head", "Tip"};
    const int32_t parents[] = {SNW_NONE, 0, 1, 0, 3};
    snw_model *rig = make_figure(names, parents, 5, 5, "Body", 0);
    expect_part_follows(rig, make_figure(names, parents, 5, 5, "Plume", 4), 4); // on the second Tip
    expect_part_follows(rig, make_figure(names, parents, 5, 5, "Head", 3), 3);  // a limb of a rigid figure
    // Skinned to the bone that its node is named for, in a rig with a further bone.
    expect_part_follows(rig,
                        make_figure((const char *[]){"Hips", "Neck", "Head", "Head"},
                                    (int32_t[]){SNW_NONE, 0, 1, SNW_NONE}, 4, 3, "Head", 2),
                        3);
    snw_model_destroy(rig);
}

TEST(each_failed_allocation_is_reported) {
    snw_model *rig = make_rig(), *sleeve = make_sleeve(rig, usual), *dressed = NULL;
    counter memory;
    for (long fail_at = 1; !dressed; fail_at++) {
        counter_start(&memory, fail_at);
        dressed =
            snw_model_add_part(rig, SNW_DESC(snw_part_desc, .allocator = &memory.allocator, .model = sleeve), &error);
        assert_true(dressed ? memory.made < fail_at : error.status == SNW_ERROR_MEMORY && memory.live == 0);
    }
    snw_model_destroy(dressed);
    assert_int_equal(memory.live, 0);
    snw_model_destroy(sleeve);
    snw_model_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_follows_a_rig_of_other_axes_units_or_posture),
        cmocka_unit_test(it_brings_its_images_takes_a_place_and_tells_of_lost_morphs),
        cmocka_unit_test(what_does_not_fit_is_named),
        cmocka_unit_test(a_rigid_mesh_hangs_from_its_bone_and_is_within_a_graphs_bounds),
        cmocka_unit_test(each_failed_allocation_is_reported),
        cmocka_unit_test(a_part_follows_the_right_joint_whatever_else_has_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
