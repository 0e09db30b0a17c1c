// Materials and their textures. A model is of use without most of one, so a fault in any part costs only that part.
#include "io/gltf/reader.h"
#include "io/gltf/textures.h"

#include <string.h>

static int32_t embed_image(gltf_reader *reader, const gltf_value *image, gltf_bytes data) {
    snw_arena *arena = reader->import->arena;
    snw_scene *scene = reader->scene;
    if (data.size == 0)
        return SNW_NONE;
    // The copy counts images that share their bytes against the memory limit.
    uint8_t *bytes = SNW_COPY(arena, uint8_t, data.bytes, data.size);
    if (!bytes)
        return SNW_NONE;
    snw_image *added = SNW_PUSH(arena, snw_image, scene->images, scene->image_count);
    if (!added)
        return SNW_NONE;
    const char *name = snw_arena_string(arena, snw_gltf_string(reader, image, "name", ""));
    *added = (snw_image){.name = name, .bytes = bytes, .size = data.size};
    return scene->image_count - 1;
}

int32_t snw_gltf_read_image(gltf_reader *reader, const gltf_value *image) {
    const char *uri = snw_gltf_string(reader, image, "uri", NULL);
    if (!uri) {
        gltf_value view = snw_gltf_follow(reader, snw_gltf_member(image, "bufferView"), &reader->views);
        return embed_image(reader, image, snw_gltf_view(reader, &view));
    }
    if (snw_gltf_is_data_uri(uri)) {
        // The URI wins over a view, but a view that does not exist is still a fault.
        snw_gltf_follow_optional(reader, snw_gltf_member(image, "bufferView"), &reader->views);
        return embed_image(reader, image, snw_gltf_data_uri(reader, image, uri));
    }
    const char *path = snw_gltf_uri_path(reader, uri);
    return path ? snw_import_image_file(reader->import, reader->scene, path) : SNW_NONE;
}

// As snw_texture has it. A PNG or JPEG comes before the image that an extension such as EXT_texture_webp offers.
static int32_t read_source(gltf_reader *reader, const gltf_value *texture) {
    gltf_value extensions = snw_gltf_member(texture, "extensions");
    gltf_value extension;
    gltf_value source = snw_gltf_member(texture, "source");
    json_t *object = (json_t *)extensions.json; // Jansson has no iterator for a constant object
    for (void *at = json_object_iter(object); at && !source.json; at = json_object_iter_next(object, at)) {
        extension = snw_gltf_member(&extensions, json_object_iter_key(at));
        source = snw_gltf_member(&extension, "source");
    }
    gltf_value image = snw_gltf_follow_optional(reader, source, &reader->images);
    if (!source.json)
        snw_import_warn(reader->import, "textures[%d] is left out, as it has no source", texture->index);
    if (!image.json || reader->failed)
        return 0;
    gltf_image *loaded = &reader->loaded_images[image.index];
    if (!loaded->is_read)
        *loaded = (gltf_image){.is_read = true, .scene_image = snw_gltf_read_image(reader, &image)};
    return loaded->scene_image + 1;
}

static double sampler_code(const json_t *sampler, const char *key) {
    return json_number_value(json_object_get(sampler, key));
}

// What is missing or has no meaning is the default.
static void read_sampler(const gltf_reader *reader, const gltf_value *texture, snw_texture *out) {
    const json_t *samplers = json_object_get(reader->root.json, "samplers");
    const json_t *reference = json_object_get(texture->json, "sampler");
    double index = json_is_number(reference) ? json_number_value(reference) : -1;
    if (index < 0 || index >= (double)json_array_size(samplers))
        return;
    const json_t *sampler = json_array_get(samplers, (size_t)index);
    for (snw_wrap wrap = SNW_WRAP_REPEAT; wrap <= SNW_WRAP_MIRROR; wrap++) {
        if (sampler_code(sampler, "wrapS") == snw_gltf_wrap_code(wrap))
            out->wrap_u = wrap;
        if (sampler_code(sampler, "wrapT") == snw_gltf_wrap_code(wrap))
            out->wrap_v = wrap;
    }
    for (snw_filter filter = SNW_FILTER_NEAREST; filter <= SNW_FILTER_LINEAR; filter++) {
        if (sampler_code(sampler, "magFilter") == snw_gltf_filter_code(filter, SNW_FILTER_NONE))
            out->magnify_filter = filter;
        for (snw_filter mipmap = SNW_FILTER_NEAREST; mipmap <= SNW_FILTER_NONE; mipmap++) {
            if (sampler_code(sampler, "minFilter") != snw_gltf_filter_code(filter, mipmap))
                continue;
            out->minify_filter = filter;
            out->mipmap_filter = mipmap;
        }
    }
}

// `info` is a material's reference to a texture, which may be absent.
static snw_texture read_texture(gltf_reader *reader, const gltf_value *info) {
    snw_texture out = {.scale = {1, 1}};
    gltf_value extensions = snw_gltf_member(info, "extensions");
    gltf_value transform = snw_gltf_member(&extensions, "KHR_texture_transform");
    out.uv_set = snw_gltf_integer(reader, info, "texCoord", 0, INT32_MAX);
    out.uv_set = snw_gltf_integer(reader, &transform, "texCoord", out.uv_set, INT32_MAX);
    snw_gltf_floats(reader, &transform, "offset", out.offset, 2);
    snw_gltf_floats(reader, &transform, "scale", out.scale, 2);
    out.rotation = (float)fmod(json_number_value(snw_gltf_member(&transform, "rotation").json), 2.0 * SNW_PI);
    gltf_value texture = snw_gltf_follow_optional(reader, snw_gltf_member(info, "index"), &reader->textures);
    if (out.uv_set >= SNW_MAX_UV_SETS) {
        snw_scene_leave_out(reader->import, reader->scene, "textures on a set of coordinates past the limit",
                            info->key);
        return (snw_texture){0};
    }
    if (texture.json) {
        out.image = read_source(reader, &texture);
        read_sampler(reader, &texture, &out);
    }
    return out;
}

static snw_texture read_optional_texture(gltf_reader *reader, const gltf_value *info) {
    if (reader->failed)
        return (snw_texture){0};
    snw_texture texture = read_texture(reader, info);
    return snw_gltf_forgive(reader) ? (snw_texture){0} : texture;
}

static void read_optional_floats(gltf_reader *reader, const gltf_value *object, const char *key, float *out,
                                 int32_t count) {
    if (reader->failed)
        return;
    snw_gltf_floats(reader, object, key, out, count);
    snw_gltf_forgive(reader);
}

typedef struct material_builder {
    gltf_reader *reader;
    const gltf_value *source;
    snw_material material;
    snw_texture textures[SNW_MAX_TEXTURES];
} material_builder;

// Moves a texture that an extension names into the material's list, and leaves its place there in the JSON.
static void adopt_texture(void *context, const char *key, json_t *info) {
    material_builder *builder = context;
    gltf_reader *reader = builder->reader;
    int32_t index = builder->material.texture_count;
    if (index == SNW_MAX_TEXTURES) {
        snw_scene_leave_out(reader->import, reader->scene, "textures past the limit for a material", key);
        json_object_clear(info);
        return;
    }
    builder->material.texture_count++;
    builder->textures[index] =
        read_optional_texture(reader, &(gltf_value){.json = info, .parent = builder->source, .key = key});
    json_object_del(info, "texCoord");
    json_object_del(info, "extensions");
    if (json_object_set_new(info, "index", json_integer(index)) != 0)
        reader->import->arena->failed = true;
}

// The file's tree is read only once, so it is changed in place.
static const char *keep_as_text(material_builder *builder, const char *key) {
    json_t *object = json_object_get(builder->source->json, key);
    if (json_object_size(object) == 0 || builder->reader->failed)
        return NULL;
    snw_gltf_visit_textures(object, adopt_texture, builder);
    snw_gltf_restore_integers(builder->reader->import->arena, object);
    return snw_gltf_print(builder->reader->import->arena, object, GLTF_KEPT_DIGITS);
}

static snw_alpha_mode read_alpha_mode(gltf_reader *reader, const gltf_value *material) {
    if (reader->failed)
        return SNW_ALPHA_OPAQUE;
    const char *name = snw_gltf_string(reader, material, "alphaMode", "OPAQUE");
    snw_gltf_forgive(reader);
    if (strcmp(name, "OPAQUE") == 0)
        return SNW_ALPHA_OPAQUE;
    return strcmp(name, "MASK") == 0 ? SNW_ALPHA_MASK : SNW_ALPHA_BLEND;
}

// The older specular-glossiness model gives its colour, and is otherwise left to `extensions`.
static void read_surface(material_builder *builder) {
    gltf_reader *reader = builder->reader;
    snw_material *out = &builder->material;
    gltf_value extensions = snw_gltf_member(builder->source, "extensions");
    gltf_value glossy = snw_gltf_member(&extensions, "KHR_materials_pbrSpecularGlossiness");
    gltf_value metal = snw_gltf_member(builder->source, "pbrMetallicRoughness");
    const gltf_value *colored = glossy.json ? &glossy : &metal;
    gltf_value color_info = snw_gltf_member(colored, glossy.json ? "diffuseTexture" : "baseColorTexture");
    gltf_value metal_info = snw_gltf_member(&metal, "metallicRoughnessTexture");
    read_optional_floats(reader, colored, glossy.json ? "diffuseFactor" : "baseColorFactor", out->color, 4);
    builder->textures[SNW_TEXTURE_COLOR] = read_optional_texture(reader, &color_info);
    builder->textures[SNW_TEXTURE_METALLIC_ROUGHNESS] = read_optional_texture(reader, &metal_info);
    out->metallic = glossy.json && !metal.json ? 0 : 1;
    read_optional_floats(reader, &metal, "metallicFactor", &out->metallic, GLTF_LONE_NUMBER);
    read_optional_floats(reader, &metal, "roughnessFactor", &out->roughness, GLTF_LONE_NUMBER);
}

static void read_details(material_builder *builder) {
    gltf_reader *reader = builder->reader;
    const gltf_value *source = builder->source;
    snw_material *out = &builder->material;
    gltf_value normal = snw_gltf_member(source, "normalTexture");
    gltf_value occlusion = snw_gltf_member(source, "occlusionTexture");
    gltf_value emissive = snw_gltf_member(source, "emissiveTexture");
    builder->textures[SNW_TEXTURE_NORMAL] = read_optional_texture(reader, &normal);
    builder->textures[SNW_TEXTURE_OCCLUSION] = read_optional_texture(reader, &occlusion);
    builder->textures[SNW_TEXTURE_EMISSIVE] = read_optional_texture(reader, &emissive);
    read_optional_floats(reader, &normal, "scale", &out->normal_scale, GLTF_LONE_NUMBER);
    read_optional_floats(reader, &occlusion, "strength", &out->occlusion_strength, GLTF_LONE_NUMBER);
    read_optional_floats(reader, source, "emissiveFactor", out->emissive, 3);
    read_optional_floats(reader, source, "alphaCutoff", &out->alpha_cutoff, GLTF_LONE_NUMBER);
    out->alpha_mode = read_alpha_mode(reader, source);
    out->is_double_sided = json_is_true(json_object_get(source->json, "doubleSided"));
    out->name = snw_arena_string(reader->import->arena, json_string_value(json_object_get(source->json, "name")));
}

const snw_material *snw_gltf_read_material(gltf_reader *reader, const gltf_value *primitive) {
    if (reader->failed)
        return NULL;
    gltf_value source = snw_gltf_follow_optional(reader, snw_gltf_member(primitive, "material"), &reader->materials);
    snw_gltf_forgive(reader);
    if (!source.json || reader->failed)
        return NULL;
    const snw_material **loaded = &reader->loaded_materials[source.index];
    if (*loaded)
        return *loaded;
    material_builder builder = {.reader = reader, .source = &source, .material = snw_plain_material()};
    snw_material *material = &builder.material;
    material->texture_count = SNW_FIRST_OTHER_TEXTURE;
    read_surface(&builder);
    read_details(&builder);
    material->extensions = keep_as_text(&builder, "extensions");
    material->extras = keep_as_text(&builder, "extras");
    material->textures = SNW_COPY(reader->import->arena, snw_texture, builder.textures, material->texture_count);
    *loaded = SNW_COPY(reader->import->arena, snw_material, material, 1);
    return *loaded;
}
