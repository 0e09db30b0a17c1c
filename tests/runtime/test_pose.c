#include "support/support.h"

static snw_pose *posed(const snw_skeleton *body, int32_t joint, snw_quat rotation, float x) {
    snw_pose *pose = snw_pose_create(body, NULL);
    snw_transform local = snw_pose_joint(pose, joint);
    local.rotation = rotation;
    local.translation.x += x;
    expect_ok(snw_pose_set_joint(pose, joint, local));
    return pose;
}

TEST(a_blend_is_a_weighted_mean_by_the_shorter_arc) {
    snw_skeleton *body = make_body(NULL);
    snw_pose *poses[4] = {posed(body, HIPS, turn('y', 170), 0), posed(body, HIPS, turn('y', -170), 4),
                          posed(body, HIPS, turn('y', 180), 1), posed(body, HIPS, turn('y', 180), 1)};
    snw_pose *out = snw_pose_create(body, NULL);
    snw_pose_set_channel(poses[1], 0, 1);
    for (int32_t count = 2; count <= 4; count++) {
        expect_ok(snw_pose_blend((const snw_pose *const *)poses, (const float[]){1, 1, 2, 4}, count, out));
        float total = (const float[]){2, 4, 8}[count - 2];
        expect_point(position_of(out, HAND), (total + 2) / total - 0.8f, 1.5f, 0, 1e-5);
        expect_near(snw_pose_channels(out)[0], 1 / total, 1e-6);
    }
    expect_ok(snw_pose_blend((const snw_pose *const *)poses, (const float[]){0, 0}, 2, out));
    expect_point(position_of(out, HAND), 0.8f, 1.5f, 0, 1e-6);
    assert_int_equal(snw_pose_blend((const snw_pose *const *)poses, (const float[]){1, NAN}, 2, out),
                     SNW_ERROR_ARGUMENT);
    for (int i = 0; i < 4; i++)
        snw_pose_destroy(poses[i]);
    snw_pose_destroy(out), snw_skeleton_destroy(body);
}

TEST(a_mask_covers_descendants_and_feathers) {
    snw_skeleton *body = make_body(NULL);
    const snw_mask_entry entries[] = {{"Spine", 0.4f, 0}, {"rig:Arm", 1, 3}};
    snw_mask *mask =
        snw_mask_create(SNW_DESC(snw_mask_desc, .skeleton = body, .entries = entries, .entry_count = 2), NULL);
    const float want[BODY_JOINTS] = {[SPINE] = 0.4f, [HEAD] = 0.4f, [ARM] = 0.6f, [FOREARM] = 0.8f, [HAND] = 1};
    for (int32_t j = 0; j < BODY_JOINTS; j++)
        expect_near(snw_mask_weight(mask, j), want[j], 1e-6);
    snw_pose *pose = snw_pose_create(body, NULL), *other = posed(body, HEAD, snw_quat_identity(), 1);
    expect_ok(snw_pose_lerp(pose, other, 0.5f, mask));
    expect_point(position_of(pose, HEAD), 0.2f, 1.6f, 0, 1e-6);
    snw_error error;
    assert_null(snw_mask_create(
        SNW_DESC(snw_mask_desc, .skeleton = body, .entries = &(snw_mask_entry){"Spien", 1, 0}, .entry_count = 1),
        &error));
    expect_text(error.message, "did you mean \"Spine\"?");
    snw_pose_destroy(pose), snw_pose_destroy(other), snw_mask_destroy(mask), snw_skeleton_destroy(body);
}

TEST(a_difference_on_its_reference_gives_the_original_in_either_space) {
    uint64_t seed = 3;
    snw_skeleton *rig = make_random_skeleton(&seed, 30, SNW_KERNELS_BEST);
    snw_clip *clip = make_random_clip(&seed, rig, 1);
    snw_pose *reference = snw_pose_create(rig, NULL), *original = snw_pose_create(rig, NULL),
             *difference = snw_pose_create(rig, NULL);
    for (int space = 0; space < 2; space++) {
        snw_clip_sample(clip, 0.1f, reference);
        snw_clip_sample(clip, 0.6f, original);
        snw_pose_copy(original, difference);
        expect_ok((space ? snw_pose_subtract_model_space : snw_pose_subtract)(difference, reference));
        expect_ok((space ? snw_pose_add_model_space : snw_pose_add)(reference, difference, 1, NULL));
        for (int32_t j = 0; j < 30; j++)
            expect_near(snw_vec3_distance(position_of(reference, j), position_of(original, j)), 0, 2e-5);
        expect_near(snw_pose_channels(reference)[0], snw_pose_channels(original)[0], 1e-6);
    }
    snw_skeleton *body = make_body(NULL);
    snw_pose *stranger = snw_pose_create(body, NULL);
    assert_int_equal(snw_clip_sample(clip, 0, stranger), SNW_ERROR_ARGUMENT);
    assert_int_equal(snw_pose_add(stranger, difference, 1, NULL), SNW_ERROR_ARGUMENT);
    snw_pose_destroy(reference), snw_pose_destroy(original), snw_pose_destroy(difference), snw_pose_destroy(stranger);
    snw_clip_destroy(clip), snw_skeleton_destroy(rig), snw_skeleton_destroy(body);
}

TEST(in_model_space_the_hips_do_not_swing_the_chest) {
    snw_skeleton *body = make_body(NULL);
    snw_mask *upper = snw_mask_create(
        SNW_DESC(snw_mask_desc, .skeleton = body, .entries = &(snw_mask_entry){"Spine", 1, 0}, .entry_count = 1), NULL);
    snw_pose *pose = posed(body, HIPS, turn('y', 90), 0), *aim = snw_pose_create(body, NULL);
    expect_ok(snw_pose_lerp_model_space(pose, aim, 1, upper));
    expect_point(position_of(pose, HAND), 0.8f, 1.5f, 0, 1e-5);
    expect_point(position_of(pose, FOOT), 0, 0, -0.1f, 1e-5);
    snw_pose_destroy(pose), snw_pose_destroy(aim), snw_mask_destroy(upper), snw_skeleton_destroy(body);
}

TEST(skinning_morphs_first_and_uses_every_influence_on_every_kernel_set) {
    enum { JOINTS = 12, VERTICES = 9, INFLUENCES = 6 };
    for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
        for (int32_t variant = 0; snw_kernel_set_name((snw_kernel_set)set) && variant < 4; variant++) {
            int32_t width = variant & 1 ? INFLUENCES : 3;
            bool morphs = variant & 2; // and then skins in place
            uint64_t seed = 9;
            snw_skeleton *rig = make_random_skeleton(&seed, JOINTS, (snw_kernel_set)set);
            snw_vec3 positions[VERTICES], normals[VERTICES], got[VERTICES], got_normals[VERTICES];
            uint16_t binds[VERTICES * INFLUENCES];
            float weights[VERTICES * INFLUENCES];
            for (int i = 0; i < VERTICES * INFLUENCES; i++) {
                binds[i] = (uint16_t)random_below(&seed, JOINTS);
                weights[i] = random_between(&seed, 0, 0.3f);
                positions[i % VERTICES] = random_vector(&seed, 1);
                normals[i % VERTICES] = random_vector(&seed, 1);
            }
            const snw_morph morph = {"bulge", 0, 1, &(uint32_t){4}, &(snw_vec3){0, 2, 0}, NULL};
            snw_mesh *mesh =
                snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = rig, .vertex_count = VERTICES,
                                         .positions = positions, .normals = normals, .influence_count = width,
                                         .binds = binds, .weights = weights, .morphs = &morph, .morph_count = 1),
                                NULL);
            snw_pose *pose = snw_pose_create(rig, NULL);
            snw_matrix matrices[JOINTS];
            snw_pose_skinning_matrices(pose, matrices);
            snw_mesh_skin(mesh, matrices, morphs ? &(float){0.25f} : NULL, got, got_normals);
            positions[4].y += morphs ? 0.5f : 0;
            for (int v = 0; v < VERTICES; v++) {
                snw_vec3 point = {0, 0, 0}, normal = {0, 0, 0};
                for (int i = v * width; i < (v + 1) * width; i++) {
                    const snw_bind *bind = &snw_skeleton_data(rig)->binds[binds[i]];
                    snw_matrix m = snw_matrix_mul(&snw_skeleton_rest_matrices(rig)[bind->joint], &bind->inverse_bind);
                    point = snw_vec3_add(point, snw_vec3_scale(snw_matrix_point(&m, positions[v]), weights[i]));
                    normal = snw_vec3_add(normal, snw_vec3_scale(snw_matrix_vector(&m, normals[v]), weights[i]));
                }
                expect_point(got[v], point.x, point.y, point.z, 1e-5);
                expect_point(got_normals[v], normal.x, normal.y, normal.z, 1e-5);
            }
            snw_pose_destroy(pose), snw_mesh_destroy(mesh), snw_skeleton_destroy(rig);
        }
    }
}

TEST(bad_skeletons_and_meshes_are_refused) {
    snw_error error;
    snw_joint joints[] = {{"a", 1, snw_transform_identity()}, {"b", 0, snw_transform_identity()}};
    assert_null(snw_skeleton_create(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 2), &error));
    expect_text(error.message, "parents must come first");
    assert_null(snw_skeleton_create(&(snw_skeleton_desc){.joints = joints}, &error));
    expect_text(error.message, "use SNW_DESC");
    snw_skeleton *body = make_body(NULL);
    assert_null(snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = body, .name = "m", .vertex_count = 1,
                                         .positions = &(snw_vec3){0, 0, 0}, .influence_count = 1,
                                         .binds = &(uint16_t){10}, .weights = &(float){1}),
                                &error));
    expect_text(error.message, "mesh \"m\": vertex 0 follows bind 10");
    snw_skeleton_destroy(body);
}

TEST(trigonometry_agrees_with_the_c_library) {
    for (int i = -2000; i <= 2000; i++) {
        float x = (float)i * 0.0173f;
        expect_near(snw_sin(x), sin((double)x), 1e-7);
        expect_near(snw_cos(x), cos((double)x), 1e-7);
        expect_near(snw_atan2(sinf(x), cosf(x)), atan2((double)sinf(x), (double)cosf(x)), 3e-7);
        expect_near(snw_exp(x) / exp((double)x), 1, 2e-7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_is_a_weighted_mean_by_the_shorter_arc),
        cmocka_unit_test(a_mask_covers_descendants_and_feathers),
        cmocka_unit_test(a_difference_on_its_reference_gives_the_original_in_either_space),
        cmocka_unit_test(in_model_space_the_hips_do_not_swing_the_chest),
        cmocka_unit_test(skinning_morphs_first_and_uses_every_influence_on_every_kernel_set),
        cmocka_unit_test(bad_skeletons_and_meshes_are_refused),
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
