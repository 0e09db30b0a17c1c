#include "support/support.h"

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
            snw_pose_destroy(pose);
            snw_mesh_destroy(mesh);
            snw_skeleton_destroy(rig);
        }
    }
}

typedef struct own_vertex {
    float tangent[4];
    uint32_t before;
    snw_vec3 position;
    uint32_t between;
    snw_vec3 normal;
} own_vertex;

enum { SLOPE_VERTICES = 5, UNTOUCHED = 0x12345678 };

// Every vertex is on a slope that faces (1, 1, 0), and follows the first bind. Its morph lifts the second.
static snw_mesh *make_slope(const snw_skeleton *rig, int32_t influences) {
    snw_vec3 positions[SLOPE_VERTICES], normals[SLOPE_VERTICES];
    float tangents[SLOPE_VERTICES][4], weights[SLOPE_VERTICES * 8] = {0};
    for (int v = 0; v < SLOPE_VERTICES; v++) {
        positions[v] = snw_vec3_make((float)v, (float)-v, 1);
        normals[v] = snw_vec3_make(1, 1, 0);
        memcpy(tangents[v], (float[]){1, -1, 0, v % 2 ? -1 : 1}, sizeof tangents[v]);
        weights[(ptrdiff_t)v * influences] = 1;
    }
    const snw_morph lift = {"lift", 0, 1, &(uint32_t){1}, &(snw_vec3){0, 0, 2}, NULL};
    return snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = rig, .vertex_count = SLOPE_VERTICES,
                                    .positions = positions, .normals = normals, .tangents = tangents[0],
                                    .influence_count = influences, .binds = (uint16_t[SLOPE_VERTICES * 8]){0},
                                    .weights = weights, .morphs = &lift, .morph_count = 1),
                           NULL);
}

static void expect_slope_skinned(const snw_mesh *mesh, snw_vec3 scale, float lift) {
    snw_matrix matrices[3] = {
        snw_matrix_from_transform((snw_transform){.rotation = snw_quat_identity(), .scale = scale})};
    own_vertex got[SLOPE_VERTICES];
    for (int v = 0; v < SLOPE_VERTICES; v++)
        got[v] = (own_vertex){.before = UNTOUCHED, .between = UNTOUCHED};
    expect_ok(snw_mesh_skin_into(mesh, matrices, &lift,
                                 SNW_DESC(snw_vertex_buffers, .positions = &got->position, .normals = &got->normal,
                                          .tangents = got->tangent, .position_stride = sizeof *got,
                                          .normal_stride = sizeof *got, .tangent_stride = sizeof *got)));
    snw_vec3 positions[SLOPE_VERTICES], normals[SLOPE_VERTICES];
    snw_mesh_skin(mesh, matrices, &lift, positions, normals);
    snw_vec3 want = snw_vec3_normalize(snw_vec3_make(1 / scale.x, 1 / scale.y, 0));
    for (int v = 0; v < SLOPE_VERTICES; v++) {
        float z = v == 1 ? 1 + 2 * lift : 1;
        expect_point(got[v].position, (float)v * scale.x, (float)-v * scale.y, z * scale.z, 1e-5);
        expect_point(positions[v], (float)v * scale.x, (float)-v * scale.y, z * scale.z, 1e-5);
        expect_point(snw_vec3_normalize(got[v].normal), want.x, want.y, 0, 1e-5);
        expect_point(snw_vec3_normalize(normals[v]), want.x, want.y, 0, 1e-5);
        expect_point(snw_vec3_make(got[v].tangent[0], got[v].tangent[1], got[v].tangent[2]), scale.x, -scale.y, 0,
                     1e-5);
        expect_near(got[v].tangent[3], (v % 2 ? -1 : 1) * (scale.x < 0 ? -1 : 1), 0);
        assert_true(got[v].before == UNTOUCHED && got[v].between == UNTOUCHED);
    }
}

TEST(normals_and_tangents_are_right_under_squash_and_mirror_in_any_layout) {
    const snw_vec3 scales[] = {{2, 2, 2}, {2, 0.5f, 1}, {-1, 1, 1}, {-3, 1, 2}};
    for (int set = SNW_KERNELS_PLAIN; set <= SNW_KERNELS_WASM; set++) {
        for (int32_t influences = 4; snw_kernel_set_name((snw_kernel_set)set) && influences <= 8; influences += 4) {
            uint64_t seed = 1;
            snw_skeleton *rig = make_random_skeleton(&seed, 3, (snw_kernel_set)set);
            snw_mesh *mesh = make_slope(rig, influences);
            for (int i = 0; i < COUNT(scales); i++) {
                expect_slope_skinned(mesh, scales[i], 0);
                expect_slope_skinned(mesh, scales[i], 0.5f);
            }
            snw_mesh_destroy(mesh);
            snw_skeleton_destroy(rig);
        }
    }
}

TEST(a_layout_that_cannot_hold_floats_is_refused) {
    snw_skeleton *rig = make_body(NULL);
    snw_mesh *mesh = make_slope(rig, 4);
    const snw_matrix matrices[BODY_JOINTS] = {0};
    float out[64];
    const snw_vertex_buffers wrong[] = {
        {.size = sizeof *wrong},
        {.size = sizeof *wrong, .positions = out, .position_stride = 8},
        {.size = sizeof *wrong, .positions = out, .position_stride = 14},
        {.size = sizeof *wrong, .positions = out, .tangents = out, .tangent_stride = 12}};
    for (int i = 0; i < COUNT(wrong); i++)
        assert_int_equal(snw_mesh_skin_into(mesh, matrices, NULL, &wrong[i]), SNW_ERROR_ARGUMENT);
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(rig);
}

TEST(interleaved_vertices_keep_the_four_heaviest_influences_and_their_whole_weight) {
    uint64_t seed = 2;
    snw_skeleton *rig = make_random_skeleton(&seed, 6, SNW_KERNELS_BEST);
    const snw_vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const float uvs[] = {0, 0, 0.25f, 0.5f, 1, 1};
    const uint16_t binds[] = {0, 1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    const float weights[] = {0.1f, 0.4f, 0.25f, 0.05f, 0.2f, 0.5f, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    const uint32_t indices[] = {0, 1, 2, 1, 2, 0};
    snw_mesh *mesh = snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = rig, .vertex_count = 3, .positions = positions,
                                              .uvs = uvs, .influence_count = 5, .binds = binds, .weights = weights,
                                              .indices = indices, .index_count = 6),
                                     NULL);
    snw_vertex vertices[3], corners[6];
    snw_mesh_interleave(mesh, false, vertices);
    snw_mesh_interleave(mesh, true, corners);
    for (int i = 0; i < COUNT(corners); i++)
        assert_memory_equal(&corners[i], &vertices[indices[i]], sizeof corners[i]);
    const int heaviest[] = {1, 2, 4, 0};
    for (int i = 0; i < COUNT(heaviest); i++) {
        expect_near(vertices[0].binds[i], heaviest[i], 0);
        expect_near(vertices[0].weights[i], weights[heaviest[i]] / 0.95, 1e-6);
        expect_near(vertices[1].weights[i], i == 0 ? 0.5 : 0, 0);
        expect_near(vertices[2].weights[i], 0, 0);
    }
    expect_point(vertices[1].position, 1, 0, 0, 0);
    expect_point(vertices[1].normal, 0, 0, 1, 1e-6);
    assert_memory_equal(vertices[1].uv, &uvs[2], sizeof vertices[1].uv);
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skinning_morphs_first_and_uses_every_influence_on_every_kernel_set),
        cmocka_unit_test(normals_and_tangents_are_right_under_squash_and_mirror_in_any_layout),
        cmocka_unit_test(a_layout_that_cannot_hold_floats_is_refused),
        cmocka_unit_test(interleaved_vertices_keep_the_four_heaviest_influences_and_their_whole_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
