// Images, textures and materials. Meshes whose materials are equal share one.
#include "asset/material.h"
#include "io/gltf/textures.h"
#include "io/gltf/writer.h"

#include <string.h>

// The extension that lets a texture have an image of this type: "" if glTF itself does, and NULL if none does.
static const char *extension_for(const snw_image *image) {
    static const char *const types[][2] = {{"image/png", ""},
                                           {"image/jpeg", ""},
                                           {"image/webp", "EXT_texture_webp"},
                                           {"image/ktx2", "KHR_texture_basisu"}};
    for (int32_t i = 0; i < SNW_COUNT_OF(types); i++)
        if (strcmp(snw_image_type(image), types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

void snw_glb_write_images(glb_writer *writer) {
    writer->images = SNW_NEW(&writer->arena, int32_t, writer->model->image_count);
    for (int32_t i = 0; writer->images && i < writer->model->image_count; i++) {
        const snw_image *image = &writer->model->images[i];
        if (!extension_for(image)) {
            writer->images[i] = SNW_NONE;
            snw_report_format(writer->report, SNW_WARNING,
                              "%s: image \"%s\" is left out, as it is not PNG, JPEG, WebP or KTX2", writer->path,
                              image->name);
            continue;
        }
        int32_t view = snw_glb_add_view(writer, image->bytes, image->size, GLB_NO_TARGET);
        json_t *entry = json_pack("{s:o, s:s, s:i}", "name", snw_glb_name(writer, image->name), "mimeType",
                                  snw_image_type(image), "bufferView", view);
        writer->images[i] = snw_glb_append(writer, writer->root, "images", entry);
    }
}

static json_t *make_sampler(glb_writer *writer, const snw_texture *texture) {
    json_t *sampler = json_object();
    if (texture->magnify_filter != SNW_FILTER_ANY)
        snw_glb_set(writer, sampler, "magFilter",
                    json_integer(snw_gltf_filter_code(texture->magnify_filter, SNW_FILTER_NONE)));
    if (texture->minify_filter != SNW_FILTER_ANY)
        snw_glb_set(writer, sampler, "minFilter",
                    json_integer(snw_gltf_filter_code(texture->minify_filter, texture->mipmap_filter)));
    snw_glb_set(writer, sampler, "wrapS", json_integer(snw_gltf_wrap_code(texture->wrap_u)));
    snw_glb_set(writer, sampler, "wrapT", json_integer(snw_gltf_wrap_code(texture->wrap_v)));
    return sampler;
}

static int32_t add_texture(glb_writer *writer, const snw_texture *texture) {
    const char *extension = extension_for(&writer->model->images[texture->image - 1]);
    json_t *entry = json_pack("{s:i}", "sampler", snw_glb_add_once(writer, "samplers", make_sampler(writer, texture)));
    json_t *holder = entry;
    if (*extension) {
        holder = snw_glb_member(writer, snw_glb_member(writer, entry, "extensions"), extension);
        snw_glb_declare(writer, "extensionsUsed", extension);
        snw_glb_declare(writer, "extensionsRequired", extension);
    }
    snw_glb_set(writer, holder, "source", json_integer(writer->images[texture->image - 1]));
    return snw_glb_add_once(writer, "textures", entry);
}

typedef struct material_writer {
    glb_writer *writer;
    const snw_mesh_desc *mesh;
} material_writer;

static bool can_write(const material_writer *to, const snw_texture *texture) {
    return texture->image && to->writer->images[texture->image - 1] != SNW_NONE &&
           texture->uv_set < to->mesh->uv_set_count;
}

static void fill_reference(glb_writer *writer, const snw_texture *texture, json_t *info) {
    snw_glb_set(writer, info, "index", json_integer(add_texture(writer, texture)));
    if (texture->uv_set > 0)
        snw_glb_set(writer, info, "texCoord", json_integer(texture->uv_set));
    if (!snw_texture_has_transform(texture))
        return;
    json_t *transform = json_pack("{s:o, s:f, s:o}", "offset", snw_glb_floats(texture->offset, 2), "rotation",
                                  (double)texture->rotation, "scale", snw_glb_floats(texture->scale, 2));
    snw_glb_set(writer, snw_glb_member(writer, info, "extensions"), "KHR_texture_transform", transform);
    snw_glb_declare(writer, "extensionsUsed", "KHR_texture_transform");
}

// Returns the reference, or NULL if there is no such texture.
static json_t *set_texture(const material_writer *to, json_t *object, const char *key, snw_texture_use use) {
    const snw_texture *texture = &to->mesh->material->textures[use];
    if (!can_write(to, texture))
        return NULL;
    json_t *info = snw_glb_member(to->writer, object, key);
    fill_reference(to->writer, texture, info);
    return info;
}

// From a place in the material's list to a texture of the file.
static void restore_texture(void *context, const char *key, json_t *info) {
    const material_writer *to = context;
    const snw_material *material = to->mesh->material;
    double index = json_number_value(json_object_get(info, "index"));
    (void)key;
    if (index >= 0 && index < material->texture_count && can_write(to, &material->textures[(int32_t)index]))
        fill_reference(to->writer, &material->textures[(int32_t)index], info);
    else
        json_object_clear(info);
}

// Returns it as it is in the material, or NULL.
static json_t *set_other_json(material_writer *to, json_t *material, const char *key, const char *text) {
    if (!text)
        return NULL;
    json_error_t error = {0};
    json_t *object = json_loads(text, JSON_ALLOW_NUL, &error);
    if (!json_is_object(object)) {
        json_decref(object);
        snw_report_format(to->writer->report, SNW_WARNING,
                          "%s: material \"%s\": its %s are left out, as they cannot be read as a JSON object",
                          to->writer->path, to->mesh->material->name, key);
        return NULL;
    }
    snw_gltf_visit_textures(object, restore_texture, to);
    snw_glb_set(to->writer, material, key, object);
    return json_object_get(material, key);
}

static json_t *make_factors(const float *factors, int32_t count) {
    float clamped[4];
    for (int32_t i = 0; i < count; i++)
        clamped[i] = snw_clamp(factors[i], 0, 1);
    return count == 1 ? json_real(clamped[0]) : snw_glb_floats(clamped, count);
}

static void set_surface(const material_writer *to, json_t *object) {
    glb_writer *writer = to->writer;
    const snw_material *material = to->mesh->material;
    json_t *surface = snw_glb_member(writer, object, "pbrMetallicRoughness");
    snw_glb_set(writer, surface, "baseColorFactor", make_factors(material->color, 4));
    snw_glb_set(writer, surface, "metallicFactor", make_factors(&material->metallic, 1));
    snw_glb_set(writer, surface, "roughnessFactor", make_factors(&material->roughness, 1));
    set_texture(to, surface, "baseColorTexture", SNW_TEXTURE_COLOR);
    set_texture(to, surface, "metallicRoughnessTexture", SNW_TEXTURE_METALLIC_ROUGHNESS);
    json_t *normal = set_texture(to, object, "normalTexture", SNW_TEXTURE_NORMAL);
    if (normal)
        snw_glb_set(writer, normal, "scale", json_real(material->normal_scale));
    json_t *occlusion = set_texture(to, object, "occlusionTexture", SNW_TEXTURE_OCCLUSION);
    if (occlusion)
        snw_glb_set(writer, occlusion, "strength", make_factors(&material->occlusion_strength, 1));
    // Without the texture that it was meant to multiply, the whole surface would glow.
    bool has_glow_texture = set_texture(to, object, "emissiveTexture", SNW_TEXTURE_EMISSIVE) != NULL;
    if (has_glow_texture || !material->textures[SNW_TEXTURE_EMISSIVE].image)
        snw_glb_set(writer, object, "emissiveFactor", make_factors(material->emissive, 3));
}

int32_t snw_glb_write_material(glb_writer *writer, const snw_mesh_desc *mesh) {
    const snw_material *material = mesh->material;
    material_writer to = {.writer = writer, .mesh = mesh};
    json_t *object = json_object();
    if (*material->name)
        snw_glb_set(writer, object, "name", snw_glb_name(writer, material->name));
    set_surface(&to, object);
    if (material->alpha_mode != SNW_ALPHA_OPAQUE)
        snw_glb_set(writer, object, "alphaMode",
                    json_string(material->alpha_mode == SNW_ALPHA_MASK ? "MASK" : "BLEND"));
    if (material->alpha_mode == SNW_ALPHA_MASK)
        snw_glb_set(writer, object, "alphaCutoff", json_real(fmaxf(material->alpha_cutoff, 0)));
    if (material->is_double_sided)
        snw_glb_set(writer, object, "doubleSided", json_true());
    set_other_json(&to, object, "extras", material->extras);
    json_t *extensions = set_other_json(&to, object, "extensions", material->extensions);
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at))
        snw_glb_declare(writer, "extensionsUsed", json_object_iter_key(at));
    return snw_glb_add_once(writer, "materials", object);
}
