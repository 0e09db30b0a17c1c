// What an FBX mesh brings beside its shape: its material, further attributes, levels of detail and old blend shapes.
#include "fbx_text.h"
#include "support/support.h"

#define TRIANGLE(more)                \
    OBJECT("Geometry", 1, "", "Mesh", \
           ARRAY("Vertices", "0,0,0, 1,0,0, 0,1,0") ARRAY("PolygonVertexIndex", "0,1,-3") more)
#define LAYER(element, name, values)              \
    "LayerElement" element ": 0 {\nName: \"" name \
    "\"\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"Direct\"\n" values "}\n"
#define TEXTURE(id, file, properties) \
    OBJECT("Texture", id, file, "", "RelativeFilename: \"" file "\"\n" PROPERTIES(properties))
#define VIDEO(id, file) \
    OBJECT("Video", id, file, "Clip", "RelativeFilename: \"" file "\"\nContent: , \"iVBORw0KGgo=\"\n")

static const snw_mesh_desc *first_mesh(const snw_model *model) {
    return snw_mesh_data(snw_model_data(model)->meshes[0]);
}

TEST(a_phong_material_and_its_attributes_arrive) {
    // clang-format off
    snw_model *model = load_text(SCENE(
        TRIANGLE(LAYER("Normal", "", ARRAY("Normals", "0,0,1")) LAYER("Tangent", "", ARRAY("Tangents", "1,0,0"))
                 LAYER("Binormal", "", ARRAY("Binormals", "0,-1,0")) LAYER("Color", "", ARRAY("Colors", "1,0.5,0,0.5"))
                 LAYER("UV", "first", ARRAY("UV", "0,0")) LAYER("UV", "second", ARRAY("UV", "0.5,0.25")))
        OBJECT("Model", 2, "Hair", "Mesh", "Culling: \"CullingOff\"\n")
        OBJECT("Material", 3, "Strands", "", PROPERTIES(P("EmissiveColor", "1,0,0") P("EmissiveFactor", "0.5") P("Shininess", "25")))
        TEXTURE(4, "color.png", P("UVSet", "\"second\"") P("WrapModeU", "1") P("Scaling", "2,2,1") P("Translation", "0,0.25,0"))
        TEXTURE(5, "normal.png", "") TEXTURE(6, "shine.png", "")
        VIDEO(7, "color.png") VIDEO(8, "normal.png") VIDEO(9, "shine.png"),
        LINK(2, 0) LINK(1, 2) LINK(3, 2) LINK_TO(4, 3, "DiffuseColor") LINK_TO(4, 3, "TransparentColor")
        LINK_TO(5, 3, "NormalMap") LINK_TO(6, 3, "SpecularColor")), NULL);
    // clang-format on
    const snw_mesh_desc *mesh = first_mesh(model);
    const snw_material *material = mesh->material;
    assert_string_equal(mesh->node, "Hair");
    assert_string_equal(material->name, "Strands");
    assert_true(material->is_double_sided && material->alpha_mode == SNW_ALPHA_MASK);
    assert_true(material->emissive[0] == 0.5f && material->roughness == 0.5f && material->metallic == 0);
    assert_true(material->textures[SNW_TEXTURE_COLOR].uv_set == 1 &&
                material->textures[SNW_TEXTURE_COLOR].wrap_u == SNW_WRAP_CLAMP);
    assert_string_equal(snw_model_data(model)->images[material->textures[SNW_TEXTURE_NORMAL].image - 1].name,
                        "normal.png");
    expect_text(material->extras, "\"SpecularColorTexture\":{\"index\":6}");
    assert_string_equal(snw_model_data(model)->images[material->textures[6].image - 1].name, "shine.png");
    // (0.5, 0.25) from the bottom becomes (1, 0.75) from the bottom.
    assert_true(mesh->uvs[0] == 1 && mesh->uvs[1] == 0.25f);
    assert_true(mesh->tangents[0] == 1 && mesh->tangents[3] == -1);
    expect_near(mesh->colors[1], 0.214, 1e-3);
    expect_near(mesh->colors[3], 0.5, 0);
    snw_model_destroy(model);
}

TEST(a_mirrored_mesh_still_faces_outward) {
    snw_model *model =
        load_text(SCENE(TRIANGLE("") OBJECT("Model", 2, "Pad", "Mesh", PROPERTIES(P("GeometricScaling", "-1,1,1"))),
                        LINK(2, 0) LINK(1, 2)),
                  NULL);
    assert_memory_equal(first_mesh(model)->indices, ((uint32_t[]){0, 2, 1}), 3 * sizeof(uint32_t));
    snw_model_destroy(model);
}

TEST(lower_levels_of_detail_come_only_when_asked_for) {
    static const char text[] =
        SCENE(TRIANGLE("") OBJECT("Model", 2, "Body", "LodGroup", "") OBJECT("Model", 3, "Fine", "Mesh", "")
                  OBJECT("Model", 4, "Coarse", "Mesh", ""),
              LINK(2, 0) LINK(3, 2) LINK(4, 2) LINK(1, 3) LINK(1, 4));
    snw_model *model = load_text(text, "left out: lower levels of detail, which --keep-hidden keeps (\"Coarse\")");
    assert_int_equal(snw_model_data(model)->mesh_count, 1);
    snw_model_destroy(model);
    model = snw_model_load_memory(text, strlen(text), SNW_DESC(snw_load_desc, .keep_hidden = true), NULL);
    const snw_mesh_desc *coarse = snw_mesh_data(snw_model_data(model)->meshes[1]);
    assert_true(coarse->is_hidden && coarse->detail == 1 && !first_mesh(model)->is_hidden);
    snw_model_destroy(model);
}

TEST(version_7100_keys_a_shape_on_its_geometry) {
    snw_model *model = load_text(SCENE(TRIANGLE(PROPERTIES(P("Smile", "50")) "Shape: \"Smile\" {\n" ARRAY(
                                           "Indexes", "0") ARRAY("Vertices", "0,0,1") "}\n")
                                           OBJECT("Model", 2, "Face", "Mesh", "") TAKE(LINE("0," T4, "0,100")),
                                       LINK(2, 0) LINK(1, 2) DRIVE(1, "Smile", "d|Smile")),
                                 NULL);
    expect_near(snw_skeleton_data(snw_model_data(model)->skeleton)->channels[0].rest, 0.5, 0);
    snw_pose *pose = pose_at(model, 3);
    expect_near(snw_pose_channels(pose)[0], 0.75, 1e-3);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
}

TEST(a_curve_is_baked_to_the_precision_asked) {
    // It eases over one metre in a tenth of a second.
    static const char text[] =
        SCENE(NODE(2, "Box", P("Lcl Translation", "0,1,0")) TAKE(KEYS("0,4618615800", "0,1", USER, "0,0,0,0")),
              LINK(2, 0) DRIVE(2, "Lcl Translation", "d|X"));
    const float precision = 4e-6f;
    snw_model *model = snw_model_load_memory(text, strlen(text), SNW_DESC(snw_load_desc, .precision = precision), NULL);
    for (int32_t i = 0; i < 200; i++) {
        double u = i / 200.0;
        expect_near(column_at(model, "Box", (float)(u / 10), 3).x, u * u * (3 - 2 * u), 5 * precision);
    }
    snw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_phong_material_and_its_attributes_arrive),
        cmocka_unit_test(a_mirrored_mesh_still_faces_outward),
        cmocka_unit_test(lower_levels_of_detail_come_only_when_asked_for),
        cmocka_unit_test(version_7100_keys_a_shape_on_its_geometry),
        cmocka_unit_test(a_curve_is_baked_to_the_precision_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
