/// A model is what a character file holds: a skeleton, and the meshes, images and clips that go with it.
#ifndef SINEW_MODEL_H
#define SINEW_MODEL_H

#include "sinew/clip.h"
#include "sinew/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_model snw_model;

/// A texture as its file encodes it, usually PNG or JPEG. sinew does not decode images.
typedef struct snw_image {
    const char *name;
    const uint8_t *bytes;
    size_t size;
} snw_image;

/// Its MIME type, as its bytes show it: "image/png", "image/jpeg", "image/webp", "image/ktx2", "image/vnd-ms.dds" and
/// so on. One that is not known, as TGA is not, is "application/octet-stream".
SNW_API const char *snw_image_type(const snw_image *image);

typedef struct snw_model_desc {
    uint32_t size;
    const snw_allocator *allocator;
    const snw_skeleton *skeleton;
    const snw_mesh *const *meshes; ///< Each must be of an equal skeleton.
    int32_t mesh_count;
    const snw_clip *const *clips; ///< Each must be of an equal skeleton.
    int32_t clip_count;
    const snw_image *images;
    int32_t image_count;
} snw_model_desc;

SNW_API snw_model *snw_model_create(const snw_model_desc *desc, snw_error *error);
SNW_API void snw_model_destroy(snw_model *model);

/// Takes another reference to a model, to be given back with snw_model_destroy.
SNW_API snw_model *snw_model_retain(const snw_model *model);

/// The model's contents, valid while it lives.
SNW_API const snw_model_desc *snw_model_data(const snw_model *model);

/// The first clip of that name, or NULL. A NULL name means the first clip that has tracks, else the first.
SNW_API const snw_clip *snw_model_find_clip(const snw_model *model, const char *name);

#ifdef __cplusplus
}
#endif
#endif
