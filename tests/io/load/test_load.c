// What every format shares: axes and units, packs, names and checking.
#include "io/reader_checks.h"
#include "support/support.h"

#include "sinew/check.h"
#include "sinew/pack.h"

// The hips move by (1 4 3), and turn a hand at (1 0 0) to (0 1 0).
static const char motion[] =
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 4 Xposition Yposition Zposition Zrotation\n"
    "JOINT Hand\n{\nOFFSET 1 0 0\nCHANNELS 0\n}\n}\n"
    "MOTION\nFrames: 2\nFrame Time: 1\n0 0 0 0\n1 4 3 90\n";

TEST(axes_and_units) {
    static const snw_vec3 hands[] = {{1, 5, 3}, {1, -3, 5}, {-1, 5, 3}, {1, 3, 5}};
    for (int32_t axes = 0; axes < COUNT(hands); axes++) {
        snw_error error;
        snw_model *model = snw_model_load_memory(motion, strlen(motion),
                                                 SNW_DESC(snw_load_desc, .axes = (snw_axes)axes, .scale = 100), &error);
        assert_int_equal(snw_skeleton_data(snw_model_data(expect_made(model, &error))->skeleton)->axes, axes);
        snw_vec3 want = snw_vec3_scale(hands[axes], 100);
        expect_point(column_at(model, "Hand", 1, 3), want.x, want.y, want.z, 0.02);
        snw_model_destroy(model);
    }
}

TEST(a_pack_loads_as_it_was_cooked) {
    static uint8_t pack[16384];
    snw_model *model = load_text(motion, NULL);
    size_t size = snw_model_pack(model, pack, sizeof pack);
    assert_true(size <= sizeof pack);
    snw_model_destroy(model);
    model = load_bytes(pack, size, NULL);
    assert_position(model, "Hand", 1, 1, 5, 3);
    snw_model_destroy(model);

    snw_error error;
    model = snw_model_load_memory(pack, size, SNW_DESC(snw_load_desc, .skip_clips = true), &error);
    assert_int_equal(snw_model_data(expect_made(model, &error))->clip_count, 0);
    snw_model_destroy(model);
    assert_null(snw_model_load_memory(pack, size, SNW_DESC(snw_load_desc, .scale = 2), &error));
    expect_text(error.message, "cooked with");
    assert_null(snw_model_load_memory(pack, size, SNW_DESC(snw_load_desc, .axes = SNW_Z_UP), &error));
    expect_text(error.message, "cooked with");
}

TEST(a_shared_name_means_the_skin_joint) {
    snw_model *model = load_text("{\"asset\":{\"version\":\"2.0\"},\"skins\":[{\"joints\":[1]}],"
                                 "\"nodes\":[{\"name\":\"Head\",\"mesh\":0},{\"name\":\"Head\"}],"
                                 "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                                 "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}]}",
                                 "several nodes are named \"Head\"");
    assert_int_equal(snw_skeleton_find_joint(snw_model_data(model)->skeleton, "Head"), 1);
    snw_model_destroy(model);
}

TEST(check_finds_skinning_faults) {
    snw_joint joints[] = {{"a", SNW_NONE, snw_transform_identity()}, {"b", 0, snw_transform_identity()}};
    joints[1].rest.translation.y = 1;
    snw_bind binds[] = {{0, 1, snw_matrix_identity()}, {1, 1, snw_matrix_identity()}};
    snw_skeleton *skeleton = snw_skeleton_create(
        SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = 2, .binds = binds, .bind_count = 2), NULL);
    snw_mesh *mesh = snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = skeleton, .vertex_count = 3,
                                              .positions = (snw_vec3[3]){{1, 0, 0}}, .influence_count = 1,
                                              .binds = (uint16_t[]){0, 1, 1}, .weights = (float[]){1, 0.5f, 0}),
                                     NULL);
    snw_model *model = snw_model_create(
        SNW_DESC(snw_model_desc, .skeleton = skeleton, .meshes = (const snw_mesh *const *)&mesh, .mesh_count = 1),
        NULL);
    snw_report *report = snw_report_create(NULL, NULL);
    expect_ok(snw_model_check(model, report, NULL));
    assert_int_equal(snw_report_count(report), 3);
    expect_text(snw_report_message(report, 0), "1 vertices do not sum to 1");
    expect_text(snw_report_message(report, 1), "1 vertices have no weights");
    expect_text(snw_report_message(report, 2), "most at joint \"b\"");
    assert_int_equal(snw_report_severity(report, 1), SNW_FAULT);
    assert_int_equal(snw_report_severity(report, 2), SNW_WARNING);
    snw_report_destroy(report);
    snw_model_destroy(model);
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(skeleton);
}

TEST(what_is_not_a_model_is_told_by_name) {
    assert_refused("\n```json\n{}\n```", SNW_ERROR_DATA, "Markdown fence");
    assert_refused("// a hero\n{\"asset\": {}}", SNW_ERROR_DATA, "JSON has no comments");
    assert_refused("PK\3\4", SNW_ERROR_DATA, "zip archive");
    assert_refused("hello", SNW_ERROR_DATA, "not a glTF, FBX, BVH, XML clip or pack");
    assert_bytes_refused("; FBX 7.4.0\n\0A: 1", 17, SNW_ERROR_DATA, "file:2: expected a name, but found a NUL");
}

TEST(text_with_a_nul_is_refused_and_not_cut_short) {
    static const char path[] = "text_with_a_nul.txt", text[] = "one\r\ntwo\0\nthree\n";
    snw_error error;
    expect_ok(snw_file_write(path, text, sizeof text - 1, &error));
    char *loaded = snw_text_load(path, NULL, &error);
    remove(path);
    assert_null(loaded);
    expect_text(error.message, ":2: text cannot hold a NUL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(axes_and_units),
        cmocka_unit_test(a_pack_loads_as_it_was_cooked),
        cmocka_unit_test(a_shared_name_means_the_skin_joint),
        cmocka_unit_test(check_finds_skinning_faults),
        cmocka_unit_test(what_is_not_a_model_is_told_by_name),
        cmocka_unit_test(text_with_a_nul_is_refused_and_not_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
