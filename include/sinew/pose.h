/// Sampling and blending without a graph.
///
/// A pose holds each joint's transform relative to its parent, and each channel's value. The poses, clips and masks of
/// one call must be of equal skeletons; otherwise the call returns SNW_ERROR_ARGUMENT and writes nothing. Only the
/// create calls allocate, and any thread may work on a pose that no other is writing.
#ifndef SINEW_POSE_H
#define SINEW_POSE_H

#include "sinew/clip.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_pose snw_pose;

/// A weight for each joint, which limits a blend to a part of the body.
typedef struct snw_mask snw_mask;

/// Gives a weight to a joint and its descendants, until a deeper entry overrides it. The name of a channel gives a
/// weight to that channel. Whatever no entry covers gets 0.
typedef struct snw_mask_entry {
    const char *name;
    float weight;
    int32_t feather; ///< The number of joints down the chain over which the weight ramps from the parent's to this one.
} snw_mask_entry;

typedef struct snw_mask_desc {
    uint32_t size;
    const snw_allocator *allocator;
    const snw_skeleton *skeleton;
    const snw_mask_entry *entries;
    int32_t entry_count;
} snw_mask_desc;

SNW_API snw_mask *snw_mask_create(const snw_mask_desc *desc, snw_error *error);
SNW_API void snw_mask_destroy(snw_mask *mask);

/// A joint's weight, or 0 if there is no such joint.
SNW_API float snw_mask_weight(const snw_mask *mask, int32_t joint);

/// A new pose, at rest. It uses the skeleton's allocator.
SNW_API snw_pose *snw_pose_create(const snw_skeleton *skeleton, snw_error *error);
SNW_API void snw_pose_destroy(snw_pose *pose);

SNW_API const snw_skeleton *snw_pose_skeleton(const snw_pose *pose);

/// Puts every joint and channel at rest.
SNW_API void snw_pose_reset(snw_pose *pose);
SNW_API snw_status snw_pose_copy(const snw_pose *pose, snw_pose *out);

/// A joint's local transform, or the identity if there is no such joint.
SNW_API snw_transform snw_pose_joint(const snw_pose *pose, int32_t joint);
SNW_API snw_status snw_pose_set_joint(snw_pose *pose, int32_t joint, snw_transform local);

/// One value for each channel of the skeleton, valid while the pose lives.
SNW_API const float *snw_pose_channels(const snw_pose *pose);
SNW_API snw_status snw_pose_set_channel(snw_pose *pose, int32_t channel, float value);

/// Writes the local pose of `clip` at `seconds`, clamped to the clip's length. Any time costs the same.
SNW_API snw_status snw_clip_sample(const snw_clip *clip, float seconds, snw_pose *out);

/// The weighted mean of `count` poses. Rotations are a normalised sum, with signs aligned to the heaviest pose. Weights
/// must not be negative; if all are zero, the result is the rest pose. `out` may be one of the poses.
SNW_API snw_status snw_pose_blend(const snw_pose *const *poses, const float *weights, int32_t count, snw_pose *out);

/// Moves `pose` toward `other` by `weight`, from 0 to 1, times the mask. `mask` may be NULL.
SNW_API snw_status snw_pose_lerp(snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask);

/// Like snw_pose_lerp, but blends rotations in model space: a masked chest points where it does in `other`, whatever
/// the hips do.
SNW_API snw_status snw_pose_lerp_model_space(snw_pose *pose, const snw_pose *other, float weight, const snw_mask *mask);

/// Turns `pose` into its difference from `reference`, for snw_pose_add.
SNW_API snw_status snw_pose_subtract(snw_pose *pose, const snw_pose *reference);

/// Adds `weight` times the mask of a difference pose. Added to its reference at weight 1, it gives the original. A
/// weight of 2 adds it twice, and one of -1 takes it away. Scales multiply, except where the reference's was 0 or
/// nearly so: there the gain is added.
SNW_API snw_status snw_pose_add(snw_pose *pose, const snw_pose *difference, float weight, const snw_mask *mask);

/// Like snw_pose_subtract and snw_pose_add, with rotations in model space: an aim to the left stays an aim to the left,
/// however the body leans. A difference made in one space must be added in the same.
SNW_API snw_status snw_pose_subtract_model_space(snw_pose *pose, const snw_pose *reference);
SNW_API snw_status snw_pose_add_model_space(snw_pose *pose, const snw_pose *difference, float weight,
                                            const snw_mask *mask);

/// Writes each joint's model matrix.
SNW_API void snw_pose_model_matrices(const snw_pose *pose, snw_matrix *out);

/// One joint's model matrix, at the cost of its ancestors alone. The identity for SNW_NONE.
SNW_API snw_matrix snw_pose_model_matrix(const snw_pose *pose, int32_t joint);

/// Writes one skinning matrix for each bind of the skeleton. `out` is never read, so it may be mapped GPU memory.
/// The pose keeps its value, but the call works in its scratch memory.
SNW_API void snw_pose_skinning_matrices(snw_pose *pose, snw_matrix *out);

#ifdef __cplusplus
}
#endif
#endif
