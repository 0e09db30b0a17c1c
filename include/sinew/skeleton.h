/// A skeleton is a character's rig: its joints, the skinning matrices that they drive, and its animated floats.
#ifndef SINEW_SKELETON_H
#define SINEW_SKELETON_H

#include "sinew/kernels.h"
#include "sinew/maths.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_skeleton snw_skeleton;

typedef struct snw_joint {
    const char *name;
    int32_t parent;     ///< An earlier joint, or SNW_NONE.
    snw_transform rest; ///< Relative to the parent.
} snw_joint;

/// One matrix of the joint buffer: the joint's model matrix times `inverse_bind`. Vertices index binds, not joints, so
/// that several skins and rigid attachments share one pose and one range of the buffer.
typedef struct snw_bind {
    int32_t joint;
    float radius; ///< How far its farthest vertex is from the joint, in the joint's space. See snw_mesh_measure.
    snw_matrix inverse_bind;
} snw_bind;

/// A float that clips animate and poses blend: a morph weight, or any value of your own.
typedef struct snw_channel {
    const char *name;
    float rest;
} snw_channel;

/// Which way is up, and which hand the axes follow. Characters face +Z with Y up, and -Y with Z up, before any mirror.
typedef enum snw_axes {
    SNW_Y_UP = 0,             ///< Right-handed, as glTF.
    SNW_Z_UP = 1,             ///< Right-handed, as Blender: (x, y, z) of SNW_Y_UP becomes (x, -z, y).
    SNW_Y_UP_LEFT_HANDED = 2, ///< As Unity: (x, y, z) becomes (-x, y, z).
    SNW_Z_UP_LEFT_HANDED = 3, ///< As Unreal: (x, y, z) becomes (x, z, y).
} snw_axes;

typedef struct snw_skeleton_desc {
    uint32_t size;
    const snw_allocator *allocator;
    const snw_joint *joints; ///< Joints keep these indices. Rest rotations are normalised, and a scale that only
                             ///< rounding keeps from 1 becomes 1.
    int32_t joint_count;
    const snw_bind *binds; ///< By default each joint has one, which is the inverse of its rest pose.
    int32_t bind_count;
    const snw_channel *channels;
    int32_t channel_count;
    float extent; ///< The character's size, which default precisions scale with. By default the longest side of the
                  ///< box around the joints at rest, or 1.8 if that is zero.
    snw_axes axes;
    snw_kernel_set kernels;   ///< The set that the pose and mesh calls use.
    const char *const *roles; ///< NULL, or for each joint NULL or its role as a retargeting map names it, such as
                              ///< "left_hand". A VRM file's own table arrives here. Poses do not depend on it.
    const struct snw_avatar_desc *avatar; ///< NULL, or its springs, expressions and look-at. See sinew/avatar.h.
} snw_skeleton_desc;

SNW_API snw_skeleton *snw_skeleton_create(const snw_skeleton_desc *desc, snw_error *error);
SNW_API void snw_skeleton_destroy(snw_skeleton *skeleton);

/// Takes another reference to a skeleton, to be given back with snw_skeleton_destroy.
SNW_API snw_skeleton *snw_skeleton_retain(const snw_skeleton *skeleton);

/// The skeleton's contents with every default filled in, valid while it lives. Its `size` ends before `roles`, so to
/// make a skeleton from a copy with those and the avatar, set the copy's `size` again.
SNW_API const snw_skeleton_desc *snw_skeleton_data(const snw_skeleton *skeleton);

/// The joint of that name, or SNW_NONE. Of several, it is the one with the lowest bind, else the first. A name that no
/// joint has in full also matches without namespaces, so "Hips" and "mixamorig:Hips" find each other.
SNW_API int32_t snw_skeleton_find_joint(const snw_skeleton *skeleton, const char *name);

/// The channel of that name, matched like a joint's, or SNW_NONE.
SNW_API int32_t snw_skeleton_find_channel(const snw_skeleton *skeleton, const char *name);

/// Each joint's model matrix in the rest pose, valid while the skeleton lives.
SNW_API const snw_matrix *snw_skeleton_rest_matrices(const snw_skeleton *skeleton);

/// Whether poses, clips and masks of one serve the other as they are.
SNW_API bool snw_skeleton_equal(const snw_skeleton *a, const snw_skeleton *b);

#ifdef __cplusplus
}
#endif
#endif
