// What the tests of the FBX and BVH readers share: loading from memory, and asserting on poses and messages.
#ifndef SNW_TESTS_READER_CHECKS_H
#define SNW_TESTS_READER_CHECKS_H

#include "sinew/io.h"
#include "sinew/pose.h"
#include "support/aligned.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Loads a file that must give one warning with `warning` in it, or none for NULL.
static inline snw_model *load_bytes(const void *bytes, size_t size, const char *warning) {
    snw_error error;
    snw_report *report = snw_report_create(NULL, NULL);
    snw_model *model = snw_model_load_memory(bytes, size, SNW_DESC(snw_load_desc, .report = report), &error);
    if (!model)
        fail_msg("%s", error.message);
    int32_t count = snw_report_count(report);
    const char *first = count ? snw_report_message(report, 0) : "no warning";
    if (count != (warning != NULL) || (warning && !strstr(first, warning)))
        fail_msg("%d warnings: %s", count, first);
    snw_report_destroy(report);
    return model;
}

static inline snw_model *load_text(const char *text, const char *warning) {
    return load_bytes(text, strlen(text), warning);
}

static inline void assert_bytes_refused(const void *bytes, size_t size, snw_status status, const char *message) {
    snw_error error;
    assert_null(snw_model_load_memory(bytes, size, SNW_DESC(snw_load_desc, .name = "file"), &error));
    if (!strstr(error.message, message))
        fail_msg("\"%s\" lacks \"%s\"", error.message, message);
    assert_int_equal(error.status, status);
}

static inline void assert_refused(const char *text, snw_status status, const char *message) {
    assert_bytes_refused(text, strlen(text), status, message);
}

// The first clip at `seconds`, or the rest pose if there is no clip.
static inline snw_pose *pose_at(const snw_model *model, float seconds) {
    const snw_model_desc *data = snw_model_data(model);
    snw_pose *pose = snw_pose_create(data->skeleton, NULL);
    assert_non_null(pose);
    if (data->clip_count)
        assert_int_equal(snw_clip_sample(data->clips[0], seconds, pose), SNW_OK);
    return pose;
}

static inline snw_matrix matrix_at(const snw_model *model, const char *name, float seconds) {
    int32_t joint = snw_skeleton_find_joint(snw_model_data(model)->skeleton, name);
    assert_int_not_equal(joint, SNW_NONE);
    snw_pose *pose = pose_at(model, seconds);
    snw_matrix matrix = snw_pose_model_matrix(pose, joint);
    snw_pose_destroy(pose);
    return matrix;
}

static inline snw_vec3 column_at(const snw_model *model, const char *name, float seconds, int32_t column) {
    snw_matrix matrix = matrix_at(model, name, seconds);
    return snw_matrix_column(&matrix, column);
}

#define assert_near(vector, want_x, want_y, want_z)                                \
    do {                                                                           \
        snw_vec3 got = (vector);                                                   \
        if (!(snw_vec3_distance(got, (snw_vec3){want_x, want_y, want_z}) < 5e-3f)) \
            fail_msg("got (%g, %g, %g)", got.x, got.y, got.z);                     \
    } while (0)

#define assert_position(model, name, seconds, x, y, z) assert_near(column_at(model, name, seconds, 3), x, y, z)

// Each prefix is a block of its own, so that a sanitizer sees any read past it.
static inline void assert_prefixes_refused(const void *bytes, size_t count) {
    for (size_t size = 1; size < count; size++) {
        void *prefix = malloc(size);
        assert_non_null(prefix);
        memcpy(prefix, bytes, size);
        snw_error error;
        if (snw_model_load_memory(prefix, size, NULL, &error))
            fail_msg("the first %zu bytes load", size);
        assert_int_equal(error.status, SNW_ERROR_DATA);
        free(prefix);
    }
}

typedef struct rationed_memory {
    int32_t left, live;
} rationed_memory;

static inline void *allocate_rationed(void *user, size_t size, size_t alignment) {
    rationed_memory *memory = user;
    if (memory->left-- == 0)
        return NULL;
    memory->live++;
    return allocate_aligned(size, alignment);
}

static inline void release_rationed(void *user, void *block) {
    ((rationed_memory *)user)->live -= block != NULL;
    free_aligned(block);
}

static inline void assert_allocation_failures_reported(const void *bytes, size_t size) {
    for (int32_t allowed = 0;; allowed++) {
        rationed_memory memory = {allowed, 0};
        snw_allocator allocator = {allocate_rationed, release_rationed, &memory};
        snw_error error;
        snw_model *model = snw_model_load_memory(bytes, size, SNW_DESC(snw_load_desc, .allocator = &allocator), &error);
        assert_int_equal(model == NULL, memory.left < 0);
        snw_model_destroy(model);
        assert_int_equal(memory.live, 0);
        if (memory.left >= 0)
            return;
        assert_int_equal(error.status, SNW_ERROR_MEMORY);
    }
}

#endif
