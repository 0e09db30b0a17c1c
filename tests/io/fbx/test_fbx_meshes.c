#include "io/fbx/fbx_text.h"

#define MESH(points, corners, more) \
    OBJECT("Geometry", 2, "", "Mesh", ARRAY("Vertices", points) ARRAY("PolygonVertexIndex", corners) more)
#define TRIANGLE MESH("0,0,0, 1,0,0, 0,1,0", "0,1,-3", "")
#define ELEMENT(kind, mapping, reference, arrays)                                                               \
    "LayerElement" kind ": 0 { MappingInformationType: \"" mapping "\"\nReferenceInformationType: \"" reference \
    "\"\n" arrays "}\n"

static const snw_mesh_desc *mesh_of(const snw_model *model, int32_t index) {
    assert_true(index < snw_model_data(model)->mesh_count);
    return snw_mesh_data(snw_model_data(model)->meshes[index]);
}

static snw_vec3 vertex_at(const snw_model *model, float seconds, int32_t vertex) {
    snw_matrix matrices[8];
    snw_vec3 positions[8];
    snw_pose *pose = pose_at(model, seconds);
    snw_pose_skinning_matrices(pose, matrices);
    snw_mesh_skin(snw_model_data(model)->meshes[0], matrices, snw_pose_channels(pose), positions, NULL);
    snw_pose_destroy(pose);
    return positions[vertex];
}

static void a_concave_polygon_is_covered_once(void **state) {
    (void)state;
    snw_model *model = load_text(
        SCENE(NODE(1, "L", "") MESH("2,0,0, 2,1,0, 1,1,0, 1,2,0, 0,2,0, 0,0,0", "0,1,2,3,4,-6", ""), LINK(2, 1)), NULL);
    const snw_mesh_desc *mesh = mesh_of(model, 0);
    assert_int_equal(mesh->index_count, 12);
    float area = 0;
    for (const uint32_t *corner = mesh->indices; corner < mesh->indices + 12; corner += 3) {
        snw_vec3 a = mesh->positions[corner[0]], b = mesh->positions[corner[1]], c = mesh->positions[corner[2]];
        area += fabsf(snw_vec3_cross(snw_vec3_sub(b, a), snw_vec3_sub(c, a)).z) / 2;
    }
    assert_float_equal(area, 3, 1e-5f);
    snw_model_destroy(model);
}

#define SQUARE(more) MESH("0,0,0, 1,0,0, 1,1,0, 0,1,0", "0,1,-3, 0,2,-4", more)

static void corners_weld_unless_an_attribute_differs(void **state) {
    (void)state;
    snw_model *model = load_text(
        SCENE(NODE(1, "Card", "") SQUARE(ELEMENT("Normal", "AllSame", "Direct", ARRAY("Normals", "0,0,1"))
                                             ELEMENT("UV", "ByPolygonVertex", "IndexToDirect",
                                                     ARRAY("UV", "0,0, 0.5,0.25") ARRAY("UVIndex", "0,0,0, 1,0,0"))),
              LINK(2, 1)),
        NULL);
    const snw_mesh_desc *mesh = mesh_of(model, 0);
    assert_int_equal(mesh->vertex_count, 5);
    assert_near(mesh->normals[4], 0, 0, 1);
    assert_float_equal(mesh->uvs[6], 0.5f, 1e-6f);
    assert_float_equal(mesh->uvs[7], 0.75f, 1e-6f);
    snw_model_destroy(model);
}

static void each_material_gets_a_mesh(void **state) {
    (void)state;
    static const char text[] =
        SCENE(NODE(1, "Card", "") SQUARE(ELEMENT("Material", "ByPolygon", "IndexToDirect", ARRAY("Materials", "1,0")))
                  OBJECT("Material", 3, "Red", "", PROPERTIES(P("DiffuseColor", "1,0,0")))
                      OBJECT("Material", 4, "Photo", "", "") OBJECT("Texture", 5, "", "", "")
                          OBJECT("Video", 6, "Sky", "Clip", "Content: ,\n\"c2lu\", \"ZXc=\"\n"),
              LINK(2, 1) LINK(3, 1) LINK(4, 1) LINK_TO(5, 4, "DiffuseColor") LINK(6, 5));
    snw_model *model = load_text(text, NULL);
    assert_near(mesh_of(model, 0)->positions[2], 0, 1, 0);
    assert_memory_equal(mesh_of(model, 0)->color, ((float[]){1, 0, 0, 1}), 4 * sizeof(float));
    assert_int_equal(mesh_of(model, 1)->texture, 1);
    assert_int_equal(snw_model_data(model)->images[0].size, 5);
    assert_memory_equal(snw_model_data(model)->images[0].bytes, "sinew", 5);
    snw_model_destroy(model);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

static void a_geometric_transform_moves_the_mesh_alone(void **state) {
    (void)state;
    snw_model *model =
        load_text(SCENE(NODE(1, "Card", P("GeometricTranslation", "0,0,2") P("GeometricRotation", "0,0,90")) TRIANGLE,
                        LINK(2, 1)),
                  NULL);
    assert_position(model, "Card", 0, 0, 0, 0);
    assert_near(vertex_at(model, 0, 1), 0, 1, 2);
    snw_model_destroy(model);
}

static void weighted_vertices_follow_joints_and_the_rest_follow_the_node(void **state) {
    (void)state;
#define CLUSTER(id, points, weights)                          \
    OBJECT("Deformer", id, "", "Cluster",                     \
           ARRAY("Indexes", points) ARRAY("Weights", weights) \
               ARRAY("Transform", "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,5,1"))
    static const char text[] =
        SCENE(NODE(1, "Card", P("Lcl Translation", "0,0,5")) TRIANGLE NODE(3, "Moving", "") NODE(4, "Still", "")
                  OBJECT("Deformer", 5, "", "Skin", "") CLUSTER(6, "0,1", "1,0.25") CLUSTER(7, "1", "0.75")
                      TAKE(LINE("0," T4, "0,4")),
              LINK(2, 1) LINK(5, 2) LINK(6, 5) LINK(7, 5) LINK(3, 6) LINK(4, 7) DRIVE(3, "Lcl Translation", "d|Y"));
    snw_model *model = snw_model_load_memory(text, sizeof text - 1, NULL, NULL);
    assert_non_null(model);
    assert_near(vertex_at(model, 4, 0), 0, 4, 5);
    assert_near(vertex_at(model, 4, 1), 1, 1, 5);
    assert_near(vertex_at(model, 4, 2), 0, 1, 5);
    snw_model_destroy(model);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

static void a_channel_passes_through_its_in_betweens(void **state) {
    (void)state;
#define SHAPE(id, name, offset) OBJECT("Geometry", id, name, "Shape", ARRAY("Indexes", "0") ARRAY("Vertices", offset))
    static const char text[] =
        SCENE(NODE(1, "Face", "") TRIANGLE OBJECT("Deformer", 3, "", "BlendShape", "")
                  OBJECT("Deformer", 4, "", "BlendShapeChannel", ARRAY("FullWeights", "50,100"))
                      SHAPE(5, "Half", "0,0,2") SHAPE(6, "Smile", "4,0,0") TAKE(LINE("0," T4, "0,100")),
              LINK(2, 1) LINK(3, 2) LINK(4, 3) LINK(5, 4) LINK(6, 4) DRIVE(4, "DeformPercent", "d|DeformPercent"));
    snw_model *model = load_text(text, NULL);
    assert_int_equal(snw_skeleton_find_channel(snw_model_data(model)->skeleton, "Face.Smile"), 1);
    assert_near(vertex_at(model, 1, 0), 0, 0, 1);
    assert_near(vertex_at(model, 3, 0), 2, 0, 1);
    assert_near(vertex_at(model, 4, 0), 4, 0, 0);
    snw_model_destroy(model);
    assert_allocation_failures_reported(text, sizeof text - 1);
}

static void a_polygon_may_use_only_vertices_that_exist(void **state) {
    (void)state;
    assert_refused(SCENE(NODE(1, "Card", "") MESH("0,0,0", "0,0,-8", ""), LINK(2, 1)), SNW_ERROR_DATA,
                   "mesh \"Card\" uses vertex 7, but there are 1");
}

#define POSED(id, x) "PoseNode: { Node: " #id "\n" ARRAY("Matrix", "1,0,0,0, 0,1,0,0, 0,0,1,0, " #x ",0,0,1") "}\n"

static void a_cluster_without_matrices_takes_the_bind_pose(void **state) {
    (void)state;
    snw_model *model = load_text(
        SCENE(NODE(1, "Skin", "") TRIANGLE NODE(3, "Bone", P("Lcl Translation", "5,0,0"))
                  OBJECT("Deformer", 4, "", "Skin", "")
                      OBJECT("Deformer", 5, "", "Cluster", ARRAY("Indexes", "0,1,2") ARRAY("Weights", "1,1,1"))
                          OBJECT("Pose", 6, "", "BindPose", POSED(1, 1) POSED(3, 3)),
              LINK(2, 1) LINK(4, 2) LINK(5, 4) LINK(3, 5)),
        NULL);
    assert_near(vertex_at(model, 0, 0), 3, 0, 0);
    snw_model_destroy(model);
}

static void an_aimed_light_does_not_count_toward_the_size(void **state) {
    (void)state;
    snw_model *model = load_text(SCENE(NODE(1, "Card", "") TRIANGLE NODE(3, "Sky", P("Lcl Translation", "50,0,0"))
                                           NODE(4, "Sky.Target", "") TAKE(LINE("0," T4, "50,60")),
                                       LINK(2, 1) DRIVE(3, "Lcl Translation", "d|X")),
                                 NULL);
    assert_float_equal(snw_skeleton_data(snw_model_data(model)->skeleton)->extent, 1, 1e-6f);
    snw_model_destroy(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concave_polygon_is_covered_once),
        cmocka_unit_test(corners_weld_unless_an_attribute_differs),
        cmocka_unit_test(each_material_gets_a_mesh),
        cmocka_unit_test(a_geometric_transform_moves_the_mesh_alone),
        cmocka_unit_test(weighted_vertices_follow_joints_and_the_rest_follow_the_node),
        cmocka_unit_test(a_cluster_without_matrices_takes_the_bind_pose),
        cmocka_unit_test(an_aimed_light_does_not_count_toward_the_size),
        cmocka_unit_test(a_channel_passes_through_its_in_betweens),
        cmocka_unit_test(a_polygon_may_use_only_vertices_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
