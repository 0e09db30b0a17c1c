#include "support/support.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_skeletons_and_meshes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
