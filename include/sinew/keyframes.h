/// An XML clip as its file has it, for editors: saving what was loaded keeps every value. Part of `sinew-io`.
#ifndef SINEW_KEYFRAMES_H
#define SINEW_KEYFRAMES_H

#include "sinew/io.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_keyframe_joint {
    const char *name;
    snw_transform local;
    uint32_t given; ///< Bit `1 << SNW_TRACK_ROTATION`, and so on, for each part of `local` that is not left at rest.
    int32_t line;   ///< Where it was loaded from. Saving ignores it.
} snw_keyframe_joint;

typedef struct snw_keyframe {
    float duration; ///< Seconds to reach the next keyframe, or to hold if there is none.
    int32_t next;   ///< SNW_NONE means the following one. One that has already played makes a loop.
    const snw_keyframe_joint *joints;
    int32_t joint_count;
} snw_keyframe;

typedef struct snw_keyframes {
    const char *name;
    const char *rig; ///< A model file, relative to the clip's, or NULL.
    const snw_keyframe *keyframes;
    int32_t keyframe_count;
    const snw_clip_event *events;
    int32_t event_count;
    const snw_marker *markers;
    int32_t marker_count;
} snw_keyframes;

/// Does not open the rig, so joint names are not checked. `desc` may be NULL.
SNW_API snw_keyframes *snw_keyframes_load(const char *path, const snw_load_desc *desc, snw_error *error);

/// Only for what snw_keyframes_load returned.
SNW_API void snw_keyframes_destroy(snw_keyframes *keyframes);

/// Writes like snw_file_write. `allocator` may be NULL.
SNW_API snw_status snw_keyframes_save(const snw_keyframes *keyframes, const char *path, const snw_allocator *allocator,
                                      snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
