// Base colour, its texture, and the texture coordinates that go with it.
#include "io/gltf/reader.h"

#include <float.h>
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

// Returns its index in the scene, or SNW_NONE.
static int32_t read_image(gltf_reader *reader, const gltf_value *image) {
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

static int32_t read_texture(gltf_reader *reader, const gltf_value *texture) {
    gltf_value image = snw_gltf_follow_optional(reader, snw_gltf_member(texture, "source"), &reader->images);
    if (texture->json && !image.json)
        snw_import_warn(reader->import, "textures[%d] is left out, as it has no PNG or JPEG source", texture->index);
    if (!image.json || reader->failed)
        return SNW_NONE;
    gltf_image *loaded = &reader->loaded_images[image.index];
    if (!loaded->is_read)
        *loaded = (gltf_image){.is_read = true, .scene_image = read_image(reader, &image)};
    return loaded->scene_image;
}

// KHR_texture_transform: scale, then rotate, then offset.
static void transform_uvs(gltf_reader *reader, const gltf_value *transform, snw_scene_mesh *mesh) {
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    snw_gltf_floats(reader, transform, "offset", offset, 2);
    snw_gltf_floats(reader, transform, "scale", scale, 2);
    float angle = (float)fmod(json_number_value(snw_gltf_member(transform, "rotation").json), 2.0 * SNW_PI);
    float sine = snw_sin(angle), cosine = snw_cos(angle);
    for (float *uv = mesh->uvs; uv < mesh->uvs + 2 * (size_t)mesh->vertex_count; uv += 2) {
        float u = uv[0] * scale[0], v = uv[1] * scale[1];
        uv[0] = cosine * u + sine * v + offset[0];
        uv[1] = cosine * v - sine * u + offset[1];
    }
}

// `info` is the material's reference to its texture, which says which set of coordinates it uses.
static void read_uvs(gltf_reader *reader, const gltf_value *primitive, const gltf_value *info, snw_scene_mesh *mesh) {
    gltf_value extensions = snw_gltf_member(info, "extensions");
    gltf_value transform = snw_gltf_member(&extensions, "KHR_texture_transform");
    int32_t set = snw_gltf_integer(reader, info, "texCoord", 0, INT32_MAX);
    set = snw_gltf_integer(reader, &transform, "texCoord", set, INT32_MAX);
    char key[32];
    snw_format(key, sizeof key, "TEXCOORD_%d", set);
    gltf_value attributes = snw_gltf_member(primitive, "attributes");
    gltf_value reference = snw_gltf_member(&attributes, key);
    if (!reference.json)
        return;
    mesh->uvs = snw_gltf_read_floats(reader, reference, 2, &mesh->vertex_count);
    if (mesh->uvs && transform.json)
        transform_uvs(reader, &transform, mesh);
}

static bool repeats(const gltf_value *sampler, const char *key) {
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    double mode = json_number_value(snw_gltf_member(sampler, key).json);
    return mode != CLAMP_TO_EDGE && mode != MIRRORED_REPEAT;
}

// A mesh's texture repeats. Another mode shows only where its coordinates leave the image.
static void check_wrapping(gltf_reader *reader, const gltf_value *texture, const snw_scene_mesh *mesh) {
    gltf_value samplers = snw_gltf_member(&reader->root, "samplers"), reference = snw_gltf_member(texture, "sampler");
    double index = json_number_value(reference.json);
    if (!json_is_number(reference.json) || index < 0 || index >= snw_gltf_length(&samplers))
        return;
    gltf_value sampler = snw_gltf_item(&samplers, (int32_t)index);
    const bool repeated[2] = {repeats(&sampler, "wrapS"), repeats(&sampler, "wrapT")};
    for (size_t i = 0; i < 2 * (size_t)mesh->vertex_count; i++) {
        bool leaves_image = fabsf(mesh->uvs[i] - 0.5f) > 0.501f;
        if (leaves_image && !repeated[i % 2]) {
            snw_import_warn(reader->import,
                            "mesh \"%s\": its texture repeats, though samplers[%d] clamps or mirrors it",
                            mesh->name ? mesh->name : "", sampler.index);
            return;
        }
    }
}

static void read_color(gltf_reader *reader, const gltf_value *material, const gltf_value *shading, const char *key,
                       float color[4]) {
    for (int32_t i = 0; i < 4; i++)
        color[i] = 1;
    snw_gltf_floats(reader, shading, key, color, 4);
    if (strcmp(snw_gltf_string(reader, material, "alphaMode", "OPAQUE"), "OPAQUE") == 0)
        color[3] = 1;
    // To snw_mesh_create, four zeros mean white.
    if (color[0] == 0 && color[1] == 0 && color[2] == 0 && color[3] == 0)
        color[3] = FLT_MIN;
}

void snw_gltf_read_material(gltf_reader *reader, const gltf_value *primitive, snw_scene_mesh *mesh) {
    gltf_value material = snw_gltf_follow_optional(reader, snw_gltf_member(primitive, "material"), &reader->materials);
    gltf_value extensions = snw_gltf_member(&material, "extensions");
    gltf_value glossy = snw_gltf_member(&extensions, "KHR_materials_pbrSpecularGlossiness");
    gltf_value shading = glossy.json ? glossy : snw_gltf_member(&material, "pbrMetallicRoughness");
    gltf_value info = snw_gltf_member(&shading, glossy.json ? "diffuseTexture" : "baseColorTexture");
    read_color(reader, &material, &shading, glossy.json ? "diffuseFactor" : "baseColorFactor", mesh->color);
    gltf_value texture = snw_gltf_follow_optional(reader, snw_gltf_member(&info, "index"), &reader->textures);
    mesh->image = read_texture(reader, &texture);
    read_uvs(reader, primitive, &info, mesh);
    if (mesh->image == SNW_NONE || reader->failed)
        return;
    if (mesh->uvs)
        check_wrapping(reader, &texture, mesh);
    else
        snw_import_warn(reader->import, "mesh \"%s\" lacks the coordinates that its texture needs",
                        mesh->name ? mesh->name : "");
}
