// Version 2 of a pack's mesh section, which has materials and shared vertices, when it is damaged.
#include "support/support.h"

#include "asset/pack_sections.h"
#include "sinew/sinew.h"

#include <stdio.h>

typedef struct stored_pack {
    uint8_t bytes[4096];
    size_t size;
} stored_pack;

static stored_pack read_fixture(void) {
    stored_pack pack = {0};
    FILE *file = fopen(SINEW_SOURCE_DIR "/tests/fixtures/character-v2.snw", "rb");
    assert_non_null(file);
    pack.size = fread(pack.bytes, 1, sizeof pack.bytes, file);
    (void)fclose(file);
    return pack;
}

// Every mesh's arrays, and every image that it names, must be there.
static void use_meshes(const snw_model *model) {
    const snw_model_desc *contents = snw_model_data(model);
    snw_pose *pose = snw_pose_create(contents->skeleton, NULL);
    snw_matrix matrices[8];
    assert_true(snw_skeleton_data(contents->skeleton)->bind_count <= COUNT(matrices));
    snw_pose_skinning_matrices(pose, matrices);
    for (int32_t i = 0; i < contents->mesh_count; i++) {
        const snw_mesh_desc *mesh = snw_mesh_data(contents->meshes[i]);
        snw_vec3 positions[4], normals[4];
        assert_true(mesh->vertex_count <= COUNT(positions) && mesh->uv_set_count <= SNW_MAX_UV_SETS);
        snw_mesh_skin(contents->meshes[i], matrices, snw_pose_channels(pose), positions, normals);
        for (int32_t k = 0; k < mesh->index_count; k++)
            assert_true(mesh->indices[k] < (uint32_t)mesh->vertex_count);
        for (int32_t t = 0; t < mesh->material->texture_count; t++)
            assert_in_range(mesh->material->textures[t].image, 0, contents->image_count);
        assert_in_range(mesh->visibility, 0, snw_skeleton_data(contents->skeleton)->channel_count);
    }
    snw_pose_destroy(pose);
}

TEST(a_wrong_byte_behind_a_right_checksum_is_refused_or_harmless) {
    static const uint8_t changes[] = {0x01, 0x04, 0x80, 0xff};
    const stored_pack whole = read_fixture();
    int refused = 0;
    for (size_t at = SNW_ENVELOPE_SIZE; at < whole.size; at++) {
        for (int i = 0; i < COUNT(changes); i++) {
            stored_pack damaged = whole;
            damaged.bytes[at] ^= changes[i];
            snw_stream stream = snw_stream_writer(damaged.bytes, damaged.size);
            stream.position = damaged.size;
            snw_stream_end_block(&stream, &snw_pack_format);
            snw_model *model = snw_model_unpack(damaged.bytes, damaged.size, NULL, NULL);
            if (model)
                use_meshes(model);
            refused += !model;
            snw_model_destroy(model);
        }
    }
    assert_in_range(refused, 1, whole.size * COUNT(changes) / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_wrong_byte_behind_a_right_checksum_is_refused_or_harmless)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
