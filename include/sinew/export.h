/// Writing models for other tools, each file like snw_file_write. Part of `sinew-io`.
#ifndef SINEW_EXPORT_H
#define SINEW_EXPORT_H

#include "sinew/io.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_export_desc {
    uint32_t size;
    const snw_allocator *allocator;
    snw_report *report; ///< Hears of what the format cannot hold.
    const char *rig;    ///< The model file that an XML clip names, relative to the clip.
    /// The file that the model was loaded from, or NULL. If it is glTF or VRM, snw_model_save_glb keeps all of it as it
    /// is, with the extensions that sinew does not know, and only adds clips. That needs the model to have its joints
    /// and meshes, unscaled and unturned, and all its clips. Otherwise the model is written afresh, with the file's
    /// copyright.
    const char *source;
    const snw_load_desc *source_load; ///< How it was loaded, or NULL.
    int32_t source_clip_count; ///< How many of the model's clips, from the first, are that file's own, unchanged.
} snw_export_desc;

/// Writes joints, meshes, materials and clips as binary glTF, with events, markers and curves in extras. Clips become
/// linear keys, so load the model at a finer precision than you need. A mesh without vertices is an error. The JSON is
/// built by Jansson, in memory from `malloc`. `desc` may be NULL.
SNW_API snw_status snw_model_save_glb(const snw_model *model, const char *path, const snw_export_desc *desc,
                                      snw_error *error);

/// Writes a clip's frames and its skeleton as BVH, in the skeleton's units. Its zero pose is the rest pose, so each
/// joint has the model's axes there in place of its own.
SNW_API snw_status snw_clip_save_bvh(const snw_clip *clip, const char *path, const snw_export_desc *desc,
                                     snw_error *error);

/// Writes a clip as XML, with a keyframe at each of its key times.
SNW_API snw_status snw_clip_save_xml(const snw_clip *clip, const char *path, const snw_export_desc *desc,
                                     snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
