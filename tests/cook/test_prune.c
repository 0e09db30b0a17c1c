#include "support/support.h"

#include "sinew/prune.h"

// The body with a bind on its hand alone, an empty take, a random clip and one triangle.
static snw_model *make_model(const snw_allocator *allocator) {
    snw_skeleton *body = make_body(NULL);
    snw_skeleton_desc rig = *snw_skeleton_data(body);
    snw_bind bind = {HAND, 0.1f, snw_matrix_identity()};
    rig.allocator = allocator;
    rig.binds = &bind;
    rig.bind_count = 1;
    snw_skeleton *skeleton = snw_skeleton_create(&rig, NULL);
    uint64_t seed = 3;
    snw_clip *clips[] = {snw_clip_create(SNW_DESC(snw_clip_desc, .skeleton = skeleton, .name = "empty"), NULL),
                         make_random_clip(&seed, skeleton, 1)};
    snw_mesh *mesh =
        snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = skeleton, .vertex_count = 3, .influence_count = 1,
                                 .positions = (snw_vec3[3]){{0.1f, 0, 0}, {0, 0.1f, 0}}, .binds = (uint16_t[3]){0},
                                 .weights = (float[]){1, 1, 1}, .indices = (uint32_t[]){0, 1, 2}, .index_count = 3),
                        NULL);
    snw_error error;
    snw_model *model = snw_model_create(SNW_DESC(snw_model_desc, .allocator = allocator, .skeleton = skeleton,
                                                 .meshes = (const snw_mesh *const *)&mesh, .mesh_count = 1,
                                                 .clips = (const snw_clip *const *)clips, .clip_count = 2),
                                        &error);
    snw_clip_destroy(clips[0]);
    snw_clip_destroy(clips[1]);
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(skeleton);
    snw_skeleton_destroy(body);
    return expect_made(model, &error);
}

static snw_vec3 skinned_corner(const snw_model *model, float seconds) {
    snw_pose *pose = snw_pose_create(snw_model_data(model)->skeleton, NULL);
    snw_matrix skinning;
    snw_vec3 corners[3];
    expect_ok(snw_clip_sample(snw_model_find_clip(model, NULL), seconds, pose));
    snw_pose_skinning_matrices(pose, &skinning);
    snw_mesh_skin(snw_model_data(model)->meshes[0], &skinning, NULL, corners, NULL);
    snw_pose_destroy(pose);
    return corners[0];
}

TEST(keeps_bound_and_named_joints) {
    snw_model *model = make_model(NULL);
    const snw_joint *joints = snw_skeleton_data(snw_model_data(model)->skeleton)->joints;
    snw_error error;
    snw_model *pruned = snw_model_prune(model, (const char *[]){joints[SHIN].name, "Smile"}, 2, &error);
    const snw_skeleton *skeleton = snw_model_data(expect_made(pruned, &error))->skeleton;
    for (int32_t j = 0; j < BODY_JOINTS; j++)
        assert_int_equal(snw_skeleton_find_joint(skeleton, joints[j].name) == SNW_NONE, j == HEAD || j == FOOT);
    for (int32_t frame = 0; frame <= 30; frame++) {
        snw_vec3 want = skinned_corner(model, (float)frame / 30);
        expect_point(skinned_corner(pruned, (float)frame / 30), want.x, want.y, want.z, 2e-4);
    }
    assert_null(snw_model_prune(model, (const char *[]){"Hipz"}, 1, &error));
    expect_text(error.message, "did you mean \"Hips\"");
    snw_model_destroy(pruned);
    snw_model_destroy(model);
}

TEST(survives_each_failed_allocation) {
    counter memory;
    counter_start(&memory, 0);
    snw_model *model = make_model(&memory.allocator), *pruned = NULL;
    long live = memory.live;
    for (long allowed = 1; !pruned; allowed++) {
        snw_error error;
        assert_int_equal(memory.live, live);
        memory.fail_at = memory.made + allowed;
        pruned = snw_model_prune(model, NULL, 0, &error);
        assert_true(pruned || error.status == SNW_ERROR_MEMORY);
    }
    snw_model_destroy(pruned);
    snw_model_destroy(model);
    assert_int_equal(memory.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_bound_and_named_joints),
                                       cmocka_unit_test(survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
