#include "sinew/io.h"
#include "sinew/pose.h"
#include "support/aligned.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// One triangle, (0 0 0) (1 0 0) (0 2 0), wholly weighted at 128/255 to a joint that steps through the same three
// points.
static const char document[] =
    "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{\"mesh\":0,\"skin\":0},{}],\"skins\":[{\"joints\":[1]}],"
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"JOINTS_0\":1,\"WEIGHTS_0\":2}}]}],"
    "\"animations\":[{\"samplers\":[{\"input\":3,\"output\":0,\"interpolation\":\"STEP\"}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":1,\"path\":\"translation\"}}]}],"
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5121,\"type\":\"VEC3\",\"count\":3},"
    "{\"componentType\":5121,\"type\":\"VEC4\",\"count\":3},"
    "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5121,\"normalized\":true,\"type\":\"VEC4\",\"count\":3},"
    "{\"bufferView\":0,\"byteOffset\":9,\"componentType\":5121,\"type\":\"SCALAR\",\"count\":3}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":24}],\"buffers\":[{\"uri\":\"my%20data.bin\",\"byteLength\":24}]}";

static bool resolve(void *user, const char *path, const void **bytes, size_t *size) {
    static const uint8_t data[24] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 1, 2, 128, 0, 0, 0, 128, 0, 0, 0, 128, 0, 0, 0};
    *bytes = data;
    *size = user ? *(size_t *)user : sizeof data;
    return strcmp(path, "my data.bin") == 0;
}

static void skins_and_steps(void **state) {
    (void)state;
    snw_report *report = snw_report_create(NULL, NULL);
    snw_model *model = snw_model_load_memory(document, strlen(document),
                                             SNW_DESC(snw_load_desc, .resolve = resolve, .report = report), NULL);
    assert_non_null(model);
    assert_non_null(strstr(snw_report_message(report, 0), "3 of 3 vertices did not sum to 1"));
    const snw_model_desc *data = snw_model_data(model);
    snw_pose *pose = snw_pose_create(data->skeleton, NULL);
    snw_matrix skinning;
    snw_vec3 vertices[3];
    snw_clip_sample(data->clips[0], 1.9f, pose);
    snw_pose_skinning_matrices(pose, &skinning);
    snw_mesh_skin(data->meshes[0], &skinning, NULL, vertices, NULL);
    assert_true(snw_vec3_distance(vertices[2], snw_vec3_make(1, 2, 0)) < 1e-3f);
    snw_pose_destroy(pose);
    snw_model_destroy(model);
    snw_report_destroy(report);
}

static void memory_opens_nothing_by_itself(void **state) {
    (void)state;
    snw_error error;
    assert_null(snw_model_load_memory(document, strlen(document), NULL, &error));
    assert_non_null(strstr(error.message, "a load from memory opens no files"));
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    for (size_t size = 0; size < strlen(document); size++)
        assert_null(snw_model_load_memory(document, size, SNW_DESC(snw_load_desc, .resolve = resolve), NULL));
    for (size_t size = 0; size < 24; size++)
        assert_null(snw_model_load_memory(document, strlen(document),
                                          SNW_DESC(snw_load_desc, .resolve = resolve, .user = &size), NULL));
}

typedef struct ration {
    int until_failure, live;
} ration;

static void *allocate(void *user, size_t size, size_t alignment) {
    ration *memory = user;
    if (memory->until_failure-- == 0)
        return NULL;
    memory->live++;
    return allocate_aligned(size, alignment);
}

static void release(void *user, void *block) {
    ((ration *)user)->live--;
    free_aligned(block);
}

static void every_failed_allocation_is_reported(void **state) {
    (void)state;
    for (int allowed = 0, loaded = 0; !loaded; allowed++) {
        ration memory = {allowed, 0};
        snw_allocator allocator = {allocate, release, &memory};
        snw_error error;
        snw_model *model = snw_model_load_memory(
            document, strlen(document), SNW_DESC(snw_load_desc, .resolve = resolve, .allocator = &allocator), &error);
        loaded = model != NULL;
        if (!loaded)
            assert_int_equal(error.status, SNW_ERROR_MEMORY);
        snw_model_destroy(model);
        assert_int_equal(memory.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skins_and_steps), cmocka_unit_test(memory_opens_nothing_by_itself),
        cmocka_unit_test(every_truncation_is_refused), cmocka_unit_test(every_failed_allocation_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
