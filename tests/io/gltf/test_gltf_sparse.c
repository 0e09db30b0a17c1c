// A mesh of many vertices costs a load only what its file holds, or is refused; and keys at scale 0 may be broken.
#include "io/reader_checks.h"
#include "support/support.h"

enum { VERTICES = 100000 };

static snw_error error;
static char text[1 << 16];

// Backticks stand for double quotes.
static void append(const char *piece, int count) {
    for (int i = 0; i < count; i++) {
        size_t length = strlen(text);
        assert_true(length + strlen(piece) < sizeof text);
        memcpy(text + length, piece, strlen(piece) + 1);
    }
    for (char *c = text; (c = strchr(c, '`'));)
        *c = '"';
}

#define SPARSE(first_index, count)                                                                         \
    "{`componentType`: 5126, `type`: `VEC3`, `count`: 100000, `sparse`: {`count`: " #count ", `indices`: " \
    "{`bufferView`: 0, `byteOffset`: " #first_index ", `componentType`: 5125}, `values`: {`bufferView`: 1}}}"

// The indices are 7, 99999, 3 and 7, and the values (1, 2, 3) and (4, 5, 6). The mesh's primitives come next.
static void begin_mesh(void) {
    text[0] = '\0';
    append("{`asset`: {`version`: `2.0`}, `nodes`: [{`mesh`: 0}],"
           "`buffers`: [{`byteLength`: 40, `uri`: "
           "`data:;base64,BwAAAJ+GAQADAAAABwAAAAAAgD8AAABAAABAQAAAgEAAAKBAAADAQA==`}],"
           "`bufferViews`: [{`buffer`: 0, `byteLength`: 16}, {`buffer`: 0, `byteOffset`: 16, `byteLength`: 24}],"
           "`accessors`: [{`componentType`: 5126, `type`: `VEC3`, `count`: 100000}," SPARSE(0, 2) "," SPARSE(
               8, 2) "," SPARSE(4, 2) ", {`componentType`: 5126, `type`: `VEC2`, `count`: 100000}],"
                                      "`materials`: [{`pbrMetallicRoughness`: {`baseColorTexture`: {`extensions`: "
                                      "{`KHR_texture_transform`: {`scale`: [2, 2]}}}}}], `meshes`: [{`primitives`: [",
           1);
}

static snw_model *load_within(size_t memory_limit) {
    return snw_model_load_memory(text, strlen(text), SNW_DESC(snw_load_desc, .memory_limit = memory_limit), &error);
}

TEST(sparse_morphs_are_never_spread_out) {
    begin_mesh();
    append("{`mode`: 0, `attributes`: {`POSITION`: 0}, `targets`: [", 1);
    append("{`POSITION`: 1, `NORMAL`: 2},", 500); // in full they would take 1.2 GB
    append("{`POSITION`: 3}]}]}]}", 1);           // its indices are out of order
    snw_model *model = expect_made(load_within(20000000), &error);
    const snw_morph *morphs = snw_mesh_data(snw_model_data(model)->meshes[0])->morphs;
    assert_int_equal(morphs[499].count, 3);
    assert_memory_equal(morphs[499].vertices, ((uint32_t[]){3, 7, VERTICES - 1}), 3 * sizeof(uint32_t));
    assert_memory_equal(morphs[499].positions, ((float[]){0, 0, 0, 1, 2, 3, 4, 5, 6}), 3 * sizeof(snw_vec3));
    assert_memory_equal(morphs[499].normals, ((float[]){1, 2, 3, 4, 5, 6, 0, 0, 0}), 3 * sizeof(snw_vec3));
    assert_memory_equal(morphs[500].vertices, ((uint32_t[]){3, VERTICES - 1}), 2 * sizeof(uint32_t));
    assert_memory_equal(morphs[500].positions, ((float[]){4, 5, 6, 1, 2, 3}), 2 * sizeof(snw_vec3));
    snw_model_destroy(model);
}

TEST(transformed_copies_of_shared_coordinates_count_against_the_limit) {
    begin_mesh();
    append("{`mode`: 0, `attributes`: {`POSITION`: 0, `NORMAL`: 0, `TEXCOORD_0`: 4}, `material`: 0},", 100);
    append("{}]}]}", 1);
    assert_null(load_within(20000000));
    assert_int_equal(error.status, SNW_ERROR_LIMIT);
}

// At 0 s the rotation is NaN, and at 1 s it is a half turn about Z. The scale's keys are at that byte.
static void write_popping_prop(const char *scales_at) {
    text[0] = '\0';
    append(
        "{`asset`: {`version`: `2.0`}, `nodes`: [{`name`: `Prop`}], `buffers`: [{`byteLength`: 76, `uri`: "
        "`data:;base64,"
        "AAAAAAAAgD8AAMB/AADAfwAAwH8AAMB/AAAAAAAAAAAAAIA/AAAAAAAAAAAAAAAAAAAAAAAAgD8AAIA/AACAPwAAgD8AAIA/AACAPw==`}],"
        "`bufferViews`: [{`buffer`: 0, `byteLength`: 76}],"
        "`animations`: [{`samplers`: [{`input`: 0, `output`: 1}, {`input`: 0, `output`: 2}], `channels`: ["
        "{`sampler`: 0, `target`: {`node`: 0, `path`: `rotation`}},"
        "{`sampler`: 1, `target`: {`node`: 0, `path`: `scale`}}]}],"
        "`accessors`: [{`bufferView`: 0, `componentType`: 5126, `type`: `SCALAR`, `count`: 2},"
        "{`bufferView`: 0, `byteOffset`: 8, `componentType`: 5126, `type`: `VEC4`, `count`: 2},"
        "{`bufferView`: 0, `componentType`: 5126, `type`: `VEC3`, `count`: 2, `byteOffset`: ",
        1);
    append(scales_at, 1);
    append("}]}", 1);
}

TEST(a_broken_rotation_is_mended_only_where_the_scale_is_0) {
    write_popping_prop("40");
    snw_model *model = load_text(text, "1 rotations of \"Prop\" are not numbers while its scale is 0");
    expect_point(column_at(model, "Prop", 0.5f, 0), -0.5f, 0, 0, 1e-3);
    snw_model_destroy(model);
    write_popping_prop("52");
    assert_null(load_within(0));
    expect_text(error.message, "rotation of \"Prop\": a key is not a number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sparse_morphs_are_never_spread_out),
        cmocka_unit_test(transformed_copies_of_shared_coordinates_count_against_the_limit),
        cmocka_unit_test(a_broken_rotation_is_mended_only_where_the_scale_is_0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
