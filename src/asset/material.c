#include "asset/material.h"

#include "core/error.h"
#include "core/number.h"
#include "sinew/limits.h"
#include "sinew/maths.h"

static bool is_wrap(snw_wrap wrap) {
    return (uint32_t)wrap <= SNW_WRAP_MIRROR;
}

static bool has_known_filters(const snw_texture *texture) {
    return (uint32_t)texture->magnify_filter <= SNW_FILTER_LINEAR &&
           (uint32_t)texture->minify_filter <= SNW_FILTER_LINEAR && (uint32_t)texture->mipmap_filter <= SNW_FILTER_NONE;
}

static const char *texture_fault(const snw_texture *texture) {
    const float numbers[] = {texture->offset[0], texture->offset[1], texture->rotation, texture->scale[0],
                             texture->scale[1]};
    if (texture->image < 0)
        return "its image is negative";
    if (texture->uv_set < 0 || texture->uv_set >= SNW_MAX_UV_SETS)
        return "its set of coordinates is out of range";
    if (!is_wrap(texture->wrap_u) || !is_wrap(texture->wrap_v) || !has_known_filters(texture))
        return "it has a way of wrapping or a filter that does not exist";
    if (snw_find_unusable(numbers, SNW_COUNT_OF(numbers)) >= 0)
        return "its transform is NaN or too large";
    return NULL;
}

static bool has_usable_factors(const snw_material *material) {
    const float numbers[] = {material->metallic, material->roughness, material->normal_scale,
                             material->occlusion_strength, material->alpha_cutoff};
    return snw_find_unusable(numbers, SNW_COUNT_OF(numbers)) < 0 && snw_find_unusable(material->color, 4) < 0 &&
           snw_find_unusable(material->emissive, 3) < 0;
}

bool snw_check_material(const snw_material *material, snw_error *error) {
    snw_material own;
    if (!SNW_READ_DESC(snw_material, &own, material, error) ||
        !snw_check_array(own.textures, own.texture_count, SNW_MAX_TEXTURES, "textures in a material", error))
        return false;
    if (!has_usable_factors(&own))
        return snw_fail(error, SNW_ERROR_DATA, "a factor of its material is NaN or too large");
    if ((uint32_t)own.alpha_mode > SNW_ALPHA_BLEND)
        return snw_fail(error, SNW_ERROR_DATA, "its material's alpha mode does not exist");
    for (int32_t i = 0; i < own.texture_count; i++) {
        const char *fault = texture_fault(&own.textures[i]);
        if (fault)
            return snw_fail(error, SNW_ERROR_DATA, "texture %d: %s", i, fault);
    }
    return true;
}

const snw_material *snw_copy_material(snw_arena *arena, const snw_material *material) {
    snw_material *copy = SNW_NEW(arena, snw_material, 1);
    if (!copy)
        return NULL;
    SNW_READ_DESC(snw_material, copy, material, NULL);
    int32_t count = SNW_MAX(copy->texture_count, SNW_FIRST_OTHER_TEXTURE);
    snw_texture *textures = SNW_NEW(arena, snw_texture, count);
    if (!textures)
        return NULL;
    for (int32_t i = 0; i < count; i++) {
        if (i < copy->texture_count)
            textures[i] = copy->textures[i];
        if (textures[i].scale[0] == 0 && textures[i].scale[1] == 0) {
            textures[i].scale[0] = 1;
            textures[i].scale[1] = 1;
        }
    }
    copy->textures = textures;
    copy->texture_count = count;
    copy->name = snw_arena_string(arena, copy->name);
    if (copy->extensions)
        copy->extensions = snw_arena_string(arena, copy->extensions);
    if (copy->extras)
        copy->extras = snw_arena_string(arena, copy->extras);
    return arena->failed ? NULL : copy;
}

const float *snw_transform_uvs(snw_arena *arena, const snw_texture *texture, const float *uvs, int32_t count) {
    float *out = snw_arena_allocate(arena, (size_t)count, sizeof(float[2]));
    if (!out)
        return NULL;
    float sine = snw_sin(texture->rotation);
    float cosine = snw_cos(texture->rotation);
    for (size_t i = 0; i < 2 * (size_t)count; i += 2) {
        float u = uvs[i] * texture->scale[0];
        float v = uvs[i + 1] * texture->scale[1];
        out[i] = cosine * u + sine * v + texture->offset[0];
        out[i + 1] = cosine * v - sine * u + texture->offset[1];
    }
    return out;
}
