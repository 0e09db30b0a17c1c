// What the glTF 2.0 specification allows, and what it forbids, as edits of one file.
#include "io/samples.h"

#include "sinew/export.h"

#define OUTPUT "test_gltf_spec.glb"

static const sample card = TEXT_SAMPLE("card.gltf", sample_gltf);
static snw_error error;

static snw_graph *load_edited(const char *from, const char *to) {
    return load_sample(edit_sample(card, from, to), (snw_load_desc){0}, &error);
}

TEST(sparse_morphs_splines_and_texture_transforms_have_their_values) {
    snw_graph *graph = expect_made(load_sample(card, (snw_load_desc){0}, &error), &error);
    const snw_model *model = snw_graph_data(graph)->model;
    const snw_model_desc *data = snw_model_data(model);
    const snw_skeleton_desc *rig = snw_skeleton_data(data->skeleton);
    assert_int_equal(rig->joint_count, 3);
    assert_string_equal(rig->channels[0].name, "Face.Smile");
    expect_near(rig->channels[0].rest, 0.25, 0);
    static const float uvs[] = {0.5f, 0, 0.5f, -2, 1.5f, 0};
    for (int32_t i = 0; i < COUNT(uvs); i++)
        expect_near(snw_mesh_data(data->meshes[0])->uvs[i], uvs[i], 1e-5);

    // The third corner is 1 above its joint, and the morph's weight goes from -1 to 1.
    static const snw_vec3 corners[] = {{0, 2, -4}, {-1, 1, 0}, {0, 0, 4}};
    for (int32_t second = 0; second < COUNT(corners); second++) {
        snw_pose *pose = pose_at(model, (float)second);
        snw_matrix skinning;
        snw_vec3 vertices[3];
        snw_pose_skinning_matrices(pose, &skinning);
        snw_mesh_skin(data->meshes[0], &skinning, snw_pose_channels(pose), vertices, NULL);
        expect_point(vertices[2], corners[second].x, corners[second].y, corners[second].z, 5e-3);
        snw_pose_destroy(pose);
    }
    snw_graph_destroy(graph);
}

TEST(other_spellings_mean_the_same) {
    static const char *const edits[][2] = {
        {"card.bin", " ./card.\\tbin\\r\\n"},
        {"card.bin", "c%61rd%2Ebin"},
        {"art/my%20skin.png", "art\\\\my skin.png"},
        {"`Bone`", "`Bone\\u0000\\u0000`, `extras`: `a\\u0000b`"},
        {"`name`: `Bone`", "`name`: `Old`, `n\\u0061me`: `Bone`"},
        {"`2.0`", "`2.7`, `minVersion`: `2.0`, `future`: {}"},
        {"`source`: 0", "`source`: 0, `sampler`: -1"},
        {"`scene`: 0,", ""},
        {"`scene`: 0,", "`scene`: 0, `extensionsRequired`: [`KHR_texture_transform`],"},
        {"`channels`: [", "`channels`: [{`sampler`: 1, `target`: {`path`: `scale`}}, "},
    };
    uint64_t clean = digest_graph(load_sample(card, (snw_load_desc){0}, &error), &error);
    for (int32_t i = 0; i < COUNT(edits); i++)
        if (digest_graph(load_edited(edits[i][0], edits[i][1]), &error) != clean)
            fail_msg("%s changes the model", edits[i][1]);
}

TEST(strips_and_fans_become_triangles_of_one_winding) {
    // Five vertices, all at the origin.
    static const sample points =
        TEXT_SAMPLE("points.gltf", "{`asset`: {`version`: `2.0`}, `nodes`: [{`mesh`: 0}],"
                                   "`meshes`: [{`primitives`: [{`mode`: MODE, `attributes`: {`POSITION`: 0}}]}],"
                                   "`accessors`: [{`componentType`: 5126, `type`: `VEC3`, `count`: 5}]}");
    static const struct {
        const char *mode;
        uint32_t indices[9];
    } cases[] = {
        {.mode = "5", .indices = {0, 1, 2, 1, 3, 2, 2, 3, 4}},
        {.mode = "6", .indices = {1, 2, 0, 2, 3, 0, 3, 4, 0}},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        sample file = edit_sample(points, "MODE", cases[i].mode);
        snw_model *model = expect_made(snw_model_load_memory(file.bytes, file.size, NULL, &error), &error);
        const snw_mesh_desc *mesh = snw_mesh_data(snw_model_data(model)->meshes[0]);
        assert_int_equal(mesh->index_count, COUNT(cases[i].indices));
        assert_memory_equal(mesh->indices, cases[i].indices, sizeof cases[i].indices);
        snw_model_destroy(model);
    }
}

TEST(data_uris_may_be_base64_or_escaped) {
    static const char *const uris[] = {"data:image/png;base64,YQD7/w==", " DATA:image/png;BASE64,YQD7\\n%2Fw%3D%3D",
                                       "data:image/png,a%00%fb%FF"};
    for (int32_t i = 0; i < COUNT(uris); i++) {
        snw_graph *graph = expect_made(load_edited("art/my%20skin.png", uris[i]), &error);
        const snw_image *image = snw_model_data(snw_graph_data(graph)->model)->images;
        assert_int_equal(image->size, 4);
        assert_memory_equal(image->bytes, "a\0\xfb\xff", 4);
        snw_graph_destroy(graph);
    }
}

TEST(alpha_counts_only_where_the_material_is_not_opaque) {
    static const struct {
        const char *material;
        float red, alpha;
    } cases[] = {
        {"`pbrMetallicRoughness`: {`baseColorFactor`: [1, 0, 0, 0.25]", 1, 1},
        {"`pbrMetallicRoughness`: {`baseColorFactor`: [0, 0, 0, 0]", 0, 1},
        {"`alphaMode`: `BLEND`, `pbrMetallicRoughness`: {`baseColorFactor`: [1, 0, 0, 0.25]", 1, 0.25f},
        {"`alphaMode`: `MASK`, `pbrMetallicRoughness`: {`baseColorFactor`: [0, 0, 0, 0]", 0, 0},
    };
    for (int32_t i = 0; i < COUNT(cases); i++) {
        snw_graph *graph = expect_made(
            load_edited("`pbrMetallicRoughness`: {`baseColorFactor`: [1, 0.5, 0, 1]", cases[i].material), &error);
        const snw_model *model = snw_graph_data(graph)->model;
        expect_ok(snw_model_save_glb(model, OUTPUT, NULL, &error));
        snw_model *again = expect_made(snw_model_load(OUTPUT, NULL, &error), &error);
        assert_int_equal(remove(OUTPUT), 0);
        const snw_model *both[] = {model, again};
        for (int32_t j = 0; j < COUNT(both); j++) {
            const float *color = snw_mesh_data(snw_model_data(both[j])->meshes[0])->color;
            expect_near(color[0], cases[i].red, 0);
            expect_near(color[3], cases[i].alpha, 1e-6);
        }
        snw_model_destroy(again);
        snw_graph_destroy(graph);
    }
}

TEST(what_is_forbidden_is_refused_by_its_path) {
    static const sample_edit edits[] = {
        {"bin`, `byteLength`: 248", "bin`, `byteLength`: 252", "buffers[0]: its data is cut short"},
        {"bin`, `byteLength`: 248", "bin`, `byteLength`: 244", "bufferViews[0]: ends at byte 248, but its buffer"},
        {"`uri`: `card.bin`,", "", "buffers[0]: has no uri"},
        {"card.bin", "data:;base64,a?", "buffers[0]: its data URI is not base64"},
        {"card.bin", "data:abc", "buffers[0]: its data URI has no comma"},
        {"`Bone`", "`Bo\\u0000ne`", "nodes[1].name: cannot hold the character \\u0000"},
        {"`JOINTS_0`: 2,", "", "attributes: has WEIGHTS_0, but no JOINTS_0"},
        {"`JOINTS_0`: 2,", "`JOINTS_0`: 2, `JOINTS_2`: 2,", "attributes: has JOINTS_2, but no JOINTS_1"},
        {"`name`: `Unused`", "`children`: [1]", "nodes[3].children: node 1 already has a parent"},
        {"`name`: `Bone`", "`children`: [0]", "the nodes form a cycle"},
        {"`indices`: 4", "`indices`: 6", "accessors[6]: componentType 5126 is not allowed here"},
        {"`indices`: 4", "`indices`: 4.5", "must be the index of one of the file's 10 accessors"},
        {"`POSITION`: 5", "`POSITION`: 1", "accessor 1 must be of type VEC3"},
        {"`byteOffset`: 247", "`byteOffset`: 228", "sparse.indices: index 255 is past the accessor's end"},
        {"`byteOffset`: 244", "`byteOffset`: 228", "a triangle uses a vertex that does not exist"},
        {"`joints`: [1]", "`joints`: [1, 2]", "fewer matrices than the skin has joints"},
        {"`weights`: [0.25]", "`weights`: [0.25, 1]", "nodes[2].weights: must be 1 numbers"},
        {"CUBICSPLINE", "LINEAR", "accessor 8 has 6 elements, but needs 2"},
        {"CUBICSPLINE", "BEZIER", "samplers[0]: its interpolation must be"},
        {"`channels`: [", "`channels`: [{`sampler`: 0, `target`: {`node`: 1, `path`: `rotation`}}, ", "\"Bone\" that"},
    };
    expect_edits_say(card, edits, COUNT(edits), SNW_ERROR_DATA);
}

TEST(what_is_too_new_is_refused_by_name) {
    static const sample_edit edits[] = {
        {"`2.0`", "`3.0`", "only glTF version 2.0"},
        {"`2.0`", "`2.1`, `minVersion`: `2.1`", "only glTF version 2.0"},
        {"`scene`: 0,", "`extensionsRequired`: [`EXT_future`],", "cannot read EXT_future"},
    };
    expect_edits_say(card, edits, COUNT(edits), SNW_ERROR_UNSUPPORTED);
}

TEST(what_is_left_out_is_a_warning) {
    static const sample_edit edits[] = {
        {"`count`: 3.0", "`count`: 2", "mesh \"Card\": its last 2 of 2 corners make no triangle"},
        {"art/my%20skin.png", "gone/skin.png", "a texture is left out"},
        {"art/my%20skin.png", "https://example.invalid/skin.png", "is a URL"},
        {"`source`: 0", "", "textures[0] is left out"},
        {"`TEXCOORD_0`", "`_OTHER`", "mesh \"Card\" lacks the coordinates that its texture needs"},
        {"`path`: `weights`", "`path`: `pointer`", "left out: tracks with nothing to drive (\"Face.pointer\")"},
    };
    expect_edits_say(card, edits, COUNT(edits), SNW_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sparse_morphs_splines_and_texture_transforms_have_their_values),
        cmocka_unit_test(other_spellings_mean_the_same),
        cmocka_unit_test(strips_and_fans_become_triangles_of_one_winding),
        cmocka_unit_test(data_uris_may_be_base64_or_escaped),
        cmocka_unit_test(alpha_counts_only_where_the_material_is_not_opaque),
        cmocka_unit_test(what_is_forbidden_is_refused_by_its_path),
        cmocka_unit_test(what_is_too_new_is_refused_by_name),
        cmocka_unit_test(what_is_left_out_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
