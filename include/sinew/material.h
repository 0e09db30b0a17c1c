/// How a mesh is drawn: glTF's metallic-roughness material. sinew carries it from a file to your renderer.
#ifndef SINEW_MATERIAL_H
#define SINEW_MATERIAL_H

#include "sinew/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum snw_alpha_mode {
    SNW_ALPHA_OPAQUE = 0,
    SNW_ALPHA_MASK = 1, ///< A pixel is drawn, opaque, if its alpha is at least `alpha_cutoff`.
    SNW_ALPHA_BLEND = 2,
} snw_alpha_mode;

typedef enum snw_wrap { SNW_WRAP_REPEAT = 0, SNW_WRAP_CLAMP = 1, SNW_WRAP_MIRROR = 2 } snw_wrap;

typedef enum snw_filter {
    SNW_FILTER_ANY = 0, ///< The file leaves it to the renderer.
    SNW_FILTER_NEAREST = 1,
    SNW_FILTER_LINEAR = 2,
    SNW_FILTER_NONE = 3, ///< Only as `mipmap_filter`: there are no mipmaps.
} snw_filter;

/// An image, and how it lies on a mesh. Its coordinates are scaled, then rotated, then offset:
///
///     u' = cos(rotation) * scale[0] * u + sin(rotation) * scale[1] * v + offset[0]
///     v' = cos(rotation) * scale[1] * v - sin(rotation) * scale[0] * u + offset[1]
typedef struct snw_texture {
    int32_t image;  ///< One more than the index of the model's image, or 0 for none.
    int32_t uv_set; ///< An index into the mesh's `uv_sets`. A faulty file may lack that set.
    snw_wrap wrap_u;
    snw_wrap wrap_v;
    snw_filter magnify_filter;
    snw_filter minify_filter;
    snw_filter mipmap_filter;
    float offset[2];
    float rotation;
    float scale[2]; ///< Two zeros mean 1.
} snw_texture;

/// Places in a material's `textures`.
typedef enum snw_texture_use {
    SNW_TEXTURE_COLOR = 0,              ///< sRGB, with alpha.
    SNW_TEXTURE_METALLIC_ROUGHNESS = 1, ///< Roughness is in green, and metalness in blue.
    SNW_TEXTURE_NORMAL = 2,             ///< In tangent space, with green toward the image's top.
    SNW_TEXTURE_OCCLUSION = 3,          ///< In red.
    SNW_TEXTURE_EMISSIVE = 4,           ///< sRGB.
    SNW_FIRST_OTHER_TEXTURE = 5,
} snw_texture_use;

/// Zero is a real value in each field, so start from snw_plain_material. Each factor multiplies its texture.
typedef struct snw_material {
    uint32_t size;
    const char *name;
    float color[4];    ///< Linear RGBA.
    float emissive[3]; ///< Linear RGB.
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    snw_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool is_double_sided;
    const snw_texture *textures; ///< By snw_texture_use, and then those that the JSON below names.
    int32_t texture_count;       ///< A mesh's material has at least SNW_FIRST_OTHER_TEXTURE.
    /// The rest of what the file says, each as the text of a JSON object, or NULL. In them, a member whose key ends in
    /// "Texture" has an "index" into `textures`: {"KHR_materials_sheen": {"sheenColorTexture": {"index": 5}}}.
    const char *extensions;
    const char *extras;
} snw_material;

/// White, opaque, rough and not metallic.
static inline snw_material snw_plain_material(void) {
    static snw_material zero; // never written; C and C++ have no common way to say "all zeros" without a warning
    snw_material material = zero;
    material.size = sizeof material;
    for (int i = 0; i < 4; i++)
        material.color[i] = 1;
    material.roughness = 1;
    material.normal_scale = 1;
    material.occlusion_strength = 1;
    material.alpha_cutoff = 0.5f;
    return material;
}

#ifdef __cplusplus
}
#endif
#endif
