// Base colour, its texture, and the texture coordinates that go with it.
#include "io/gltf/reader.h"

static int32_t read_image(gltf_reader *reader, const gltf_value *image) {
    snw_scene *scene = reader->scene;
    const char *uri = snw_gltf_string(reader, image, "uri", NULL);
    if (uri && !snw_gltf_is_data_uri(uri)) {
        const char *path = snw_gltf_uri_path(reader, uri);
        return path ? snw_import_image_file(reader->import, scene, path) : SNW_NONE;
    }
    gltf_value view = snw_gltf_follow(reader, snw_gltf_member(image, "bufferView"), &reader->views, !uri);
    gltf_bytes data = uri ? snw_gltf_data_uri(reader, image, uri) : snw_gltf_view(reader, &view);
    // The copy counts images that share their bytes against the memory limit.
    uint8_t *bytes = data.size ? SNW_COPY(reader->import->arena, uint8_t, data.bytes, data.size) : NULL;
    snw_image *slot = bytes ? SNW_PUSH(reader->import->arena, snw_image, scene->images, scene->image_count) : NULL;
    if (!slot)
        return SNW_NONE;
    *slot = (snw_image){snw_arena_string(reader->import->arena, snw_gltf_string(reader, image, "name", "")), bytes,
                        data.size};
    return scene->image_count - 1;
}

static int32_t read_texture(gltf_reader *reader, const gltf_value *info) {
    gltf_value texture = snw_gltf_follow(reader, snw_gltf_member(info, "index"), &reader->textures, false);
    gltf_value image = snw_gltf_follow(reader, snw_gltf_member(&texture, "source"), &reader->images, false);
    if (texture.json && !image.json)
        snw_import_warn(reader->import, "textures[%d] is left out, as it has no PNG or JPEG source", texture.index);
    if (!image.json || reader->failed)
        return SNW_NONE;
    if (!reader->scene_images[image.index])
        reader->scene_images[image.index] = read_image(reader, &image) + 2;
    return reader->scene_images[image.index] - 2;
}

static void read_uvs(gltf_reader *reader, const gltf_value *primitive, const gltf_value *info, snw_scene_mesh *mesh) {
    gltf_value extensions = snw_gltf_member(info, "extensions"), attributes = snw_gltf_member(primitive, "attributes");
    gltf_value transform = snw_gltf_member(&extensions, "KHR_texture_transform");
    int32_t set = snw_gltf_integer(reader, info, "texCoord", 0, INT32_MAX);
    char key[32];
    snw_format(key, sizeof key, "TEXCOORD_%d", snw_gltf_integer(reader, &transform, "texCoord", set, INT32_MAX));
    gltf_value reference = snw_gltf_member(&attributes, key);
    mesh->uvs = reference.json ? snw_gltf_read_floats(reader, reference, 2, &mesh->vertex_count) : NULL;
    if (!mesh->uvs || !transform.json)
        return;
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    snw_gltf_floats(reader, &transform, "offset", offset, 2);
    snw_gltf_floats(reader, &transform, "scale", scale, 2);
    float angle = (float)fmod(json_number_value(snw_gltf_member(&transform, "rotation").json), 2.0 * SNW_PI);
    float sine = snw_sin(angle), cosine = snw_cos(angle);
    for (float *uv = mesh->uvs; uv < mesh->uvs + 2 * (size_t)mesh->vertex_count; uv += 2) {
        float u = uv[0] * scale[0], v = uv[1] * scale[1];
        uv[0] = cosine * u + sine * v + offset[0];
        uv[1] = cosine * v - sine * u + offset[1];
    }
}

void snw_gltf_read_material(gltf_reader *reader, const gltf_value *primitive, snw_scene_mesh *mesh) {
    gltf_value material = snw_gltf_follow(reader, snw_gltf_member(primitive, "material"), &reader->materials, false);
    gltf_value extensions = snw_gltf_member(&material, "extensions");
    gltf_value glossy = snw_gltf_member(&extensions, "KHR_materials_pbrSpecularGlossiness");
    gltf_value shading = glossy.json ? glossy : snw_gltf_member(&material, "pbrMetallicRoughness");
    gltf_value info = snw_gltf_member(&shading, glossy.json ? "diffuseTexture" : "baseColorTexture");
    mesh->color[0] = mesh->color[1] = mesh->color[2] = mesh->color[3] = 1;
    snw_gltf_floats(reader, &shading, glossy.json ? "diffuseFactor" : "baseColorFactor", mesh->color, 4);
    mesh->image = read_texture(reader, &info);
    read_uvs(reader, primitive, &info, mesh);
}
