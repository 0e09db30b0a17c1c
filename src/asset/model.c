#include "asset/model.h"

#include "core/error.h"

#include <string.h>

static bool check_model(const snw_model_desc *model, snw_error *error) {
    if (!model->skeleton)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a model needs a skeleton");
    if (!snw_check_array(model->meshes, model->mesh_count, INT32_MAX, "meshes", error) ||
        !snw_check_array(model->clips, model->clip_count, INT32_MAX, "clips", error) ||
        !snw_check_array(model->images, model->image_count, INT32_MAX, "images", error))
        return false;
    for (int32_t i = 0; i < model->mesh_count; i++) {
        const snw_mesh_desc *mesh = model->meshes[i] ? snw_mesh_data(model->meshes[i]) : NULL;
        if (!mesh || !snw_skeleton_equal(mesh->skeleton, model->skeleton))
            return snw_fail(error, SNW_ERROR_ARGUMENT, "mesh %d is not of the model's skeleton", i);
        for (int32_t t = 0; t < mesh->material->texture_count; t++) {
            int32_t image = mesh->material->textures[t].image;
            if (image < 0 || image > model->image_count)
                return snw_fail(error, SNW_ERROR_DATA, "mesh %d has texture %d, but there are %d images", i, image,
                                model->image_count);
        }
    }
    for (int32_t i = 0; i < model->clip_count; i++)
        if (!model->clips[i] || !snw_skeleton_equal(snw_clip_data(model->clips[i])->skeleton, model->skeleton))
            return snw_fail(error, SNW_ERROR_ARGUMENT, "clip %d is not of the model's skeleton; retarget it first", i);
    for (int32_t i = 0; i < model->image_count; i++)
        if (model->images[i].size && !model->images[i].bytes)
            return snw_fail(error, SNW_ERROR_ARGUMENT, "image %d has a size but no bytes", i);
    return true;
}

snw_model *snw_model_create(const snw_model_desc *desc, snw_error *error) {
    return snw_model_create_borrowing(desc, NULL, NULL, error);
}

snw_model *snw_model_create_borrowing(const snw_model_desc *desc, const snw_model *lender, const bool *is_lent,
                                      snw_error *error) {
    snw_model_desc data;
    if (!SNW_READ_DESC(snw_model_desc, &data, desc, error) || !check_model(&data, error))
        return NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_arena image_bytes = snw_arena_make(data.allocator);
    snw_model *model = SNW_NEW(&arena, snw_model, 1);
    snw_image *images = SNW_COPY(&arena, snw_image, data.images, data.image_count);
    for (int32_t i = 0; images && i < data.image_count; i++) {
        images[i].name = snw_arena_string(&arena, images[i].name);
        if (!is_lent || !is_lent[i])
            images[i].bytes = SNW_COPY(&image_bytes, uint8_t, images[i].bytes, images[i].size);
    }
    data.images = images;
    data.meshes = SNW_COPY(&arena, const snw_mesh *, (const void *)data.meshes, data.mesh_count);
    data.clips = SNW_COPY(&arena, const snw_clip *, (const void *)data.clips, data.clip_count);
    if (arena.failed || image_bytes.failed) {
        snw_arena_free(&image_bytes);
        snw_arena_free(&arena);
        snw_set_memory_error(error);
        return NULL;
    }
    snw_skeleton_retain(data.skeleton);
    for (int32_t i = 0; i < data.mesh_count; i++)
        snw_mesh_retain(data.meshes[i]);
    for (int32_t i = 0; i < data.clip_count; i++)
        snw_clip_retain(data.clips[i]);
    data.allocator = &model->arena.allocator;
    *model = (snw_model){.arena = arena,
                         .image_bytes = image_bytes,
                         .lender = snw_model_retain(lender),
                         .references = {.count = 1},
                         .data = data};
    return model;
}

void snw_model_destroy(snw_model *model) {
    if (!model || snw_references_add(&model->references, -1) > 0)
        return;
    for (int32_t i = 0; i < model->data.mesh_count; i++)
        snw_mesh_destroy((snw_mesh *)model->data.meshes[i]);
    for (int32_t i = 0; i < model->data.clip_count; i++)
        snw_clip_destroy((snw_clip *)model->data.clips[i]);
    snw_skeleton_destroy((snw_skeleton *)model->data.skeleton);
    snw_model_destroy(model->lender);
    snw_arena_free(&model->image_bytes);
    snw_arena_free(&model->arena);
}

snw_model *snw_model_retain(const snw_model *model) {
    snw_model *shared = (snw_model *)model;
    if (shared)
        snw_references_add(&shared->references, 1);
    return shared;
}

const snw_model_desc *snw_model_data(const snw_model *model) {
    return &model->data;
}

const char *snw_image_type(const snw_image *image) {
    static const struct {
        size_t offset;
        const char *mark, *type;
    } formats[] = {
        {0, "\x89PNG", "image/png"},     {0, "\xFF\xD8", "image/jpeg"},   {8, "WEBP", "image/webp"},
        {0, "\xABKTX 20", "image/ktx2"}, {0, "DDS ", "image/vnd-ms.dds"}, {4, "ftypavif", "image/avif"},
        {0, "GIF8", "image/gif"},        {0, "BM", "image/bmp"},          {0, "II*", "image/tiff"},
    };
    for (int32_t i = 0; i < SNW_COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].mark);
        if (image->size > formats[i].offset + length &&
            memcmp(image->bytes + formats[i].offset, formats[i].mark, length) == 0)
            return formats[i].type;
    }
    return "application/octet-stream";
}

// The first that has any tracks, or else the first.
static const snw_clip *default_clip(const snw_model_desc *model) {
    for (int32_t i = 0; i < model->clip_count; i++)
        if (snw_clip_data(model->clips[i])->track_count > 0)
            return model->clips[i];
    return model->clip_count > 0 ? model->clips[0] : NULL;
}

const snw_clip *snw_model_find_clip(const snw_model *model, const char *name) {
    if (!name)
        return default_clip(&model->data);
    for (int32_t i = 0; i < model->data.clip_count; i++)
        if (strcmp(snw_clip_data(model->data.clips[i])->name, name) == 0)
            return model->data.clips[i];
    return NULL;
}
