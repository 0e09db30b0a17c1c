// One rectangle, 1 by 2, in each of the ways that glTF can store its triangles.
#include "support/support.h"

#include "sinew/io.h"

#include <meshoptimizer.h>

#define JSON(...) #__VA_ARGS__

static const float corners[] = {0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 2, 0};
static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
static uint8_t data[16384];
static char text[2048];

static bool resolve(void *user, const char *path, const void **bytes, size_t *size) {
    (void)user;
    *bytes = data;
    *size = sizeof data;
    return strcmp(path, "data") == 0;
}

static snw_model *load(snw_error *error) {
    return snw_model_load_memory(text, strlen(text), SNW_DESC(snw_load_desc, .resolve = resolve, .keep_weights = true),
                                 error);
}

// Both triangles must face +Z. Encoders may reorder vertices, so this compares what does not depend on their order.
static void expect_rectangle(int32_t bind) {
    snw_error error;
    snw_model *model = expect_made(load(&error), &error);
    const snw_mesh_desc *mesh = snw_mesh_data(snw_model_data(model)->meshes[0]);
    assert_int_equal(mesh->index_count, 6);
    snw_vec3 sum = {0, 0, 0};
    for (const uint32_t *index = mesh->indices; index < mesh->indices + 6; index += 3) {
        snw_vec3 a = mesh->positions[index[0]], b = mesh->positions[index[1]], c = mesh->positions[index[2]];
        expect_point(snw_vec3_cross(snw_vec3_sub(b, a), snw_vec3_sub(c, a)), 0, 0, 2, 1e-3);
        sum = snw_vec3_add(snw_vec3_add(sum, a), snw_vec3_add(b, c));
    }
    expect_point(sum, 3, 6, 0, 1e-3);
    assert_int_equal(mesh->binds[0], bind);
    expect_near(mesh->weights[0], 1, 0);
    snw_model_destroy(model);
}

static void expect_refused(const char *message) {
    snw_error error;
    assert_null(load(&error));
    expect_text(error.message, message);
}

// clang-format off
static const char plain[] = JSON({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": %d}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
                  {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "type": "SCALAR", "count": 4}],
    "bufferViews": [{"buffer": 0, "byteLength": 52}], "buffers": [{"uri": "data", "byteLength": 52}]});

static const char meshopt[] = JSON({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
    "extensionsRequired": ["EXT_meshopt_compression"],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
                  {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 6}],
    "bufferViews": [
        {"buffer": 1, "byteLength": 48, "extensions": {"EXT_meshopt_compression":
            {"buffer": 0, "byteLength": %zu, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"}}},
        {"buffer": 1, "byteOffset": 48, "byteLength": 24, "extensions": {"EXT_meshopt_compression":
            {"buffer": 0, "byteOffset": 8192, "byteLength": %zu, "byteStride": 4, "count": 6, "mode": "TRIANGLES"}}}],
    "buffers": [{"uri": "data", "byteLength": 16384}, {"byteLength": 72}]});

static const char newer[] = JSON({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4}],
        "bufferViews": [{"buffer": 1, "byteLength": 48, "extensions": {"KHR_meshopt_compression":
            {"buffer": 0, "byteOffset": 64, "byteLength": 64, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES"}}}],
        "buffers": [{"uri": "data", "byteLength": 128}, {%s "byteLength": 48}]});

static const char draco[] = JSON({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0, "skin": 0}, {}, {}],
    "extensionsRequired": ["KHR_draco_mesh_compression"], "skins": [{"joints": [1, 2]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}, "indices": 1,
        "extensions": {"KHR_draco_mesh_compression":
            {"bufferView": 0, "attributes": {"POSITION": %d, "JOINTS_0": 1, "WEIGHTS_0": 2}}}}]}],
    "accessors": [{"componentType": 5126, "type": "VEC3", "count": 4},
                  {"componentType": 5123, "type": "SCALAR", "count": 6},
                  {"componentType": 5121, "type": "VEC4", "count": 4},
                  {"componentType": 5121, "normalized": true, "type": "VEC4", "count": 4}],
    "bufferViews": [{"buffer": 0, "byteLength": %zu}], "buffers": [{"uri": "data", "byteLength": 16384}]});
// clang-format on

TEST(strips_and_fans) {
    static const uint8_t orders[2][4] = {{0, 1, 3, 2}, {0, 1, 2, 3}};
    memcpy(data, corners, sizeof corners);
    for (int i = 0; i < 2; i++) {
        memcpy(data + sizeof corners, orders[i], 4);
        snprintf(text, sizeof text, plain, 5 + i);
        expect_rectangle(0);
    }
}

TEST(meshopt_views) {
    size_t vertex_size = meshopt_encodeVertexBuffer(data, 8192, corners, 4, 12);
    size_t index_size = meshopt_encodeIndexBuffer(data + 8192, 8192, triangles, 6);
    snprintf(text, sizeof text, meshopt, vertex_size, index_size);
    expect_rectangle(0);
    snprintf(text, sizeof text, meshopt, vertex_size - 1, index_size);
    expect_refused("damaged");
}

TEST(a_stream_newer_than_the_library_uses_its_fallback_or_names_the_version) {
    if (MESHOPTIMIZER_VERSION >= 230)
        return; // it knows every format
    memcpy(data, corners, sizeof corners);
    data[64] = 0xa1;
    snprintf(text, sizeof text, newer, "");
    expect_refused("needs meshoptimizer 0.23");
    snprintf(text, sizeof text, newer, "\"uri\": \"data\",");
    expect_rectangle(0);
}

#ifdef HAS_DRACO
size_t draco_encode(const float *positions, const uint32_t *indices, int triangle_count, void *out, size_t room);

TEST(draco_primitives) {
    size_t size = draco_encode(corners, triangles, 2, data, sizeof data);
    snprintf(text, sizeof text, draco, 0, size);
    expect_rectangle(1);
    snprintf(text, sizeof text, draco, 7, size);
    expect_refused("no attribute 7");
    snprintf(text, sizeof text, draco, 0, size / 2);
    expect_refused("damaged");
}
#else
TEST(draco_primitives) {
    snprintf(text, sizeof text, draco, 0, sizeof data);
    expect_refused("this build has no Draco");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strips_and_fans), cmocka_unit_test(meshopt_views),
        cmocka_unit_test(a_stream_newer_than_the_library_uses_its_fallback_or_names_the_version),
        cmocka_unit_test(draco_primitives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
