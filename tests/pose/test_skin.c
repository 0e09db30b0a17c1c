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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skinning_morphs_first_and_uses_every_influence_on_every_kernel_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
