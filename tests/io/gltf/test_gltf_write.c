// The JSON of a saved .glb: its text, its numbers, and what happens when Jansson runs out of memory.
#include "io/samples.h"

#include "sinew/export.h"

#include <float.h>
#include <jansson.h>

#define OUTPUT "test_gltf_write.glb"

static snw_error error;

typedef struct saved_file {
    uint8_t bytes[1 << 16];
    size_t size;
} saved_file;

// Removes the file too. The size is 0 if there is none.
static saved_file take_output(void) {
    saved_file saved = {0};
    FILE *file = fopen(OUTPUT, "rb");
    if (!file)
        return saved;
    saved.size = fread(saved.bytes, 1, sizeof saved.bytes, file);
    assert_in_range(saved.size, 1, sizeof saved.bytes - 1);
    (void)fclose(file);
    assert_int_equal(remove(OUTPUT), 0);
    return saved;
}

// The JSON of a model that is only a skeleton.
static json_t *save_skeleton(const snw_skeleton_desc *desc) {
    enum { JSON_SIZE_AT = 12, JSON_AT = 20 };
    snw_skeleton *skeleton = expect_made(snw_skeleton_create(desc, &error), &error);
    snw_model *model = expect_made(snw_model_create(SNW_DESC(snw_model_desc, .skeleton = skeleton), &error), &error);
    expect_ok(snw_model_save_glb(model, OUTPUT, NULL, &error));
    snw_model_destroy(model);
    snw_skeleton_destroy(skeleton);
    saved_file saved = take_output();
    size_t size = saved.bytes[JSON_SIZE_AT] + 256u * saved.bytes[JSON_SIZE_AT + 1];
    json_t *root = json_loadb((const char *)saved.bytes + JSON_AT, size, 0, NULL);
    assert_non_null(root);
    return root;
}

static json_t *first_of(const json_t *object, const char *key) {
    return json_array_get(json_object_get(object, key), 0);
}

static json_t *save_joint(snw_joint joint) {
    json_t *root = save_skeleton(SNW_DESC(snw_skeleton_desc, .joints = &joint, .joint_count = 1));
    json_t *node = json_incref(first_of(root, "nodes"));
    json_decref(root);
    return node;
}

static void expect_member(const json_t *object, const char *key, const char *expected) {
    char *text = json_dumps(json_object_get(object, key), JSON_COMPACT);
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

TEST(a_name_stays_text) {
    static const struct {
        const char *given, *saved;
    } names[] = {
        {"\"}, {\"mesh\": 0, \"x\\", "\"}, {\"mesh\": 0, \"x\\"},
        {"%s %n \x01\t\n\x7f", "%s %n \x01\t\n\x7f"},
        {"\xe9\xaa\xa8 \xf0\x9f\xa6\xb4", "\xe9\xaa\xa8 \xf0\x9f\xa6\xb4"},
        {"caf\xe9", "caf\xc3\xa9"}, // Windows-1252
    };
    for (int32_t i = 0; i < COUNT(names); i++) {
        json_t *node =
            save_joint((snw_joint){.name = names[i].given, .parent = SNW_NONE, .rest = snw_transform_identity()});
        assert_string_equal(json_string_value(json_object_get(node, "name")), names[i].saved);
        json_decref(node);
    }
}

TEST(a_float_reads_back_exactly) {
    const float values[] = {0.1f, 1 / 3.0f, -16777215.0f, 1 + FLT_EPSILON, 1000.00006f, 9.99999e11f, 1.2345678e-7f};
    for (int32_t i = 0; i < COUNT(values); i++) {
        snw_joint joint = {.name = "joint", .parent = SNW_NONE, .rest = snw_transform_identity()};
        joint.rest.translation.x = values[i];
        json_t *node = save_joint(joint);
        float saved = (float)json_number_value(first_of(node, "translation"));
        expect_near(saved, values[i], 0);
        json_decref(node);
    }
}

TEST(a_skin_lists_each_node_once_under_one_root) {
    const snw_joint joints[] = {{.name = "a", .parent = SNW_NONE, .rest = snw_transform_identity()},
                                {.name = "b", .parent = SNW_NONE, .rest = snw_transform_identity()}};
    snw_bind binds[] = {{.joint = 0}, {.joint = 1}, {.joint = 0}};
    for (int32_t i = 0; i < COUNT(binds); i++)
        binds[i].inverse_bind = snw_matrix_identity();
    json_t *root = save_skeleton(SNW_DESC(snw_skeleton_desc, .joints = joints, .joint_count = COUNT(joints),
                                          .binds = binds, .bind_count = COUNT(binds)));
    expect_member(first_of(root, "skins"), "joints", "[0,1,2]");
    expect_member(first_of(root, "nodes"), "children", "[2]");
    expect_member(first_of(root, "scenes"), "nodes", "[3]");
    expect_member(json_array_get(json_object_get(root, "nodes"), 3), "children", "[0,1]");
    json_decref(root);
}

TEST(a_mesh_without_vertices_is_refused) {
    snw_skeleton *body = make_body(NULL);
    snw_mesh *mesh =
        expect_made(snw_mesh_create(SNW_DESC(snw_mesh_desc, .skeleton = body, .name = "Ghost"), &error), &error);
    const snw_mesh *meshes[] = {mesh};
    snw_model *model = expect_made(
        snw_model_create(SNW_DESC(snw_model_desc, .skeleton = body, .meshes = meshes, .mesh_count = 1), &error),
        &error);
    assert_int_equal(snw_model_save_glb(model, OUTPUT, NULL, &error), SNW_ERROR_UNSUPPORTED);
    expect_text(error.message, "mesh \"Ghost\", as it has no vertices");
    assert_int_equal(take_output().size, 0);
    snw_model_destroy(model);
    snw_mesh_destroy(mesh);
    snw_skeleton_destroy(body);
}

static struct { long made, live, fail_at; } jansson;

static void *allocate_for_jansson(size_t size) {
    if (++jansson.made == jansson.fail_at)
        return NULL;
    jansson.live++;
    return malloc(size);
}

static void free_for_jansson(void *memory) {
    jansson.live -= memory != NULL;
    free(memory);
}

static void fail_each_allocation(const snw_model *model) {
    json_set_alloc_funcs(allocate_for_jansson, free_for_jansson);
    jansson.made = jansson.fail_at = 0;
    expect_ok(snw_model_save_glb(model, OUTPUT, NULL, &error));
    assert_int_not_equal(take_output().size, 0);
    long needed = jansson.made;
    assert_true(needed > 0);
    for (jansson.fail_at = 1; jansson.fail_at <= needed; jansson.fail_at++) {
        jansson.made = 0;
        assert_int_equal(snw_model_save_glb(model, OUTPUT, NULL, &error), SNW_ERROR_MEMORY);
        assert_int_equal(take_output().size, 0);
        assert_int_equal(jansson.live, 0);
    }
    json_set_alloc_funcs(malloc, free);
}

TEST(a_failure_inside_jansson_writes_no_file) {
    for (int32_t i = 0; i < LOADABLE_SAMPLES; i++) {
        snw_graph *graph = expect_made(load_sample(samples[i], (snw_load_desc){0}, &error), &error);
        fail_each_allocation(snw_graph_data(graph)->model);
        snw_graph_destroy(graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_stays_text),
        cmocka_unit_test(a_float_reads_back_exactly),
        cmocka_unit_test(a_skin_lists_each_node_once_under_one_root),
        cmocka_unit_test(a_mesh_without_vertices_is_refused),
        cmocka_unit_test(a_failure_inside_jansson_writes_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
