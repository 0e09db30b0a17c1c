/// Putting meshes from another file on a rig: armour, hats, hair.
#ifndef SINEW_PARTS_H
#define SINEW_PARTS_H

#include "sinew/model.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Meshes are named by their own name or by their node's. A name that fits none is an error.
typedef struct snw_part_desc {
    uint32_t size;
    const snw_allocator *allocator;
    snw_report *report;        ///< Hears of morphs that the rig has no channel for, which are left out.
    const snw_model *model;    ///< That the part is in. It is not kept.
    const char *const *meshes; ///< Those of `model` that make the part. By default all.
    int32_t mesh_count;
    const char *const *replaces; ///< Those of the rig that it takes the place of.
    int32_t replaced_count;
} snw_part_desc;

/// A model with the rig's skeleton, clips, images and meshes, and then the part's. So its meshes draw from the same
/// range of the joint buffer as the rig's, and a game may change between such models at any time. Call it again to add
/// more.
///
/// The part's vertices follow the rig's joints of the same names, which may have other axes or another rest pose, but
/// not both. A rigid mesh hangs from its node's parent, unless the rig has the node too. The error names any joints
/// that the rig lacks.
SNW_API snw_model *snw_model_add_part(const snw_model *rig, const snw_part_desc *desc, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
