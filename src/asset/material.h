// A mesh's own copy of its material.
#ifndef SNW_ASSET_MATERIAL_H
#define SNW_ASSET_MATERIAL_H

#include "core/memory.h"
#include "sinew/material.h"

bool snw_check_material(const snw_material *material, snw_error *error);

// Of a material that has passed the check, with every default filled in. NULL if the arena fails.
const snw_material *snw_copy_material(snw_arena *arena, const snw_material *material);

static inline bool snw_texture_has_transform(const snw_texture *texture) {
    bool is_offset = texture->offset[0] != 0 || texture->offset[1] != 0;
    bool is_scaled = texture->scale[0] != 1 || texture->scale[1] != 1;
    return is_offset || is_scaled || texture->rotation != 0;
}

// A copy of `count` coordinates with the texture's transform applied. NULL if the arena fails.
const float *snw_transform_uvs(snw_arena *arena, const snw_texture *texture, const float *uvs, int32_t count);

#endif
