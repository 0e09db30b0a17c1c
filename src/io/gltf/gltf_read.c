// Reading a glTF 2.0 file: its container, what it requires of a reader, and the order of the work.
#include "io/gltf/reader.h"
#include "io/load/text.h"

#include <string.h>

static bool is_binary(const uint8_t *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "glTF", 4) == 0;
}

bool snw_is_gltf(const uint8_t *bytes, size_t size) {
    return is_binary(bytes, size) || snw_first_character(bytes, size) == '{';
}

// Leaves the JSON chunk as the import's bytes.
static bool split_chunks(snw_import *import, gltf_bytes *binary) {
    enum { VERSION_AT = 4, LENGTH_AT = 8, CHUNK_TYPE_AT = 4 };
    const uint8_t *bytes = import->bytes;
    size_t size = import->size >= GLB_HEADER_SIZE ? snw_little_endian(bytes + LENGTH_AT, 4) : 0;
    if (size > import->size || size < GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE)
        return snw_import_fail(import, SNW_ERROR_DATA, "the file is truncated, at %zu bytes", import->size);
    if (snw_little_endian(bytes + VERSION_AT, 4) != GLB_VERSION)
        return snw_import_fail(import, SNW_ERROR_UNSUPPORTED, "only version 2 of binary glTF is supported");
    if (memcmp(bytes + GLB_HEADER_SIZE + CHUNK_TYPE_AT, "JSON", 4) != 0)
        return snw_import_fail(import, SNW_ERROR_DATA, "its first chunk is not JSON");
    for (size_t at = GLB_HEADER_SIZE; size - at >= GLB_CHUNK_HEADER_SIZE;) {
        gltf_bytes chunk = {.bytes = bytes + at + GLB_CHUNK_HEADER_SIZE, .size = snw_little_endian(bytes + at, 4)};
        if (chunk.size > size - at - GLB_CHUNK_HEADER_SIZE)
            return snw_import_fail(import, SNW_ERROR_DATA, "the chunk at byte %zu runs past the file's end", at);
        if (at == GLB_HEADER_SIZE) {
            import->bytes = chunk.bytes;
            import->size = chunk.size;
        } else if (memcmp(bytes + at + CHUNK_TYPE_AT, "BIN", 4) == 0 && !binary->bytes) {
            *binary = chunk;
        }
        at += GLB_CHUNK_HEADER_SIZE + chunk.size;
    }
    while (import->size && !import->bytes[import->size - 1]) // some writers pad with zeros
        import->size--;
    return true;
}

static void check_version(gltf_reader *reader) {
    gltf_value asset = snw_gltf_member(&reader->root, "asset");
    if (!asset.json)
        snw_gltf_fail(reader, &asset, SNW_ERROR_DATA,
                      "is missing, so this JSON is not a glTF model; if it is a graph, give its rig here");
    if (strncmp(snw_gltf_string(reader, &asset, "version", ""), "2.", 2) != 0 ||
        strcmp(snw_gltf_string(reader, &asset, "minVersion", "2.0"), "2.0") != 0)
        snw_gltf_fail(reader, &asset, SNW_ERROR_UNSUPPORTED, "only glTF version 2.0 is supported");
}

static bool is_known_extension(const char *name) {
    // Those about materials and textures pass through to the renderer, and lights change nothing that sinew keeps.
    static const char *const prefixes[] = {"KHR_mesh_quantization",
                                           "EXT_meshopt_compression",
                                           "KHR_meshopt_compression",
                                           "KHR_materials_",
                                           "KHR_texture_",
                                           "EXT_texture_",
                                           "KHR_lights_punctual",
                                           "KHR_node_visibility",
                                           "KHR_animation_pointer",
                                           "EXT_mesh_gpu_instancing",
                                           "MSFT_texture_dds",
                                           "VRM"};
    for (int32_t i = 0; i < SNW_COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void check_required_extensions(gltf_reader *reader) {
    gltf_value required = snw_gltf_array(reader, &reader->root, "extensionsRequired");
    for (int32_t i = 0; i < snw_gltf_length(&required); i++) {
        const char *name = json_string_value(snw_gltf_item(&required, i).json);
        if (!name || is_known_extension(name))
            continue;
        if (strcmp(name, "KHR_draco_mesh_compression") != 0)
            snw_gltf_fail(reader, &required, SNW_ERROR_UNSUPPORTED, "sinew cannot read %s; export again without it",
                          name);
        else if (!snw_gltf_has_draco)
            snw_gltf_fail(reader, &required, SNW_ERROR_UNSUPPORTED,
                          "this build has no Draco; install the library and build again, or export without %s", name);
    }
}

static void find_arrays(gltf_reader *reader) {
    const gltf_value *root = &reader->root;
    reader->nodes = snw_gltf_array(reader, root, "nodes");
    reader->meshes = snw_gltf_array(reader, root, "meshes");
    reader->skins = snw_gltf_array(reader, root, "skins");
    reader->accessors = snw_gltf_array(reader, root, "accessors");
    reader->views = snw_gltf_array(reader, root, "bufferViews");
    reader->buffers = snw_gltf_array(reader, root, "buffers");
    reader->materials = snw_gltf_array(reader, root, "materials");
    reader->textures = snw_gltf_array(reader, root, "textures");
    reader->images = snw_gltf_array(reader, root, "images");
    reader->animations = snw_gltf_array(reader, root, "animations");
    reader->loaded_buffers = snw_gltf_allocate(reader, json_array_size(reader->buffers.json), sizeof(gltf_bytes));
    reader->loaded_views = snw_gltf_allocate(reader, json_array_size(reader->views.json), sizeof(gltf_bytes));
    reader->mesh_uses = snw_gltf_allocate(reader, json_array_size(reader->meshes.json), sizeof(int32_t));
    reader->loaded_materials =
        snw_gltf_allocate(reader, json_array_size(reader->materials.json), sizeof(snw_material *));
    reader->loaded_images = snw_gltf_allocate(reader, json_array_size(reader->images.json), sizeof(gltf_image));
}

json_t *snw_gltf_open(gltf_reader *reader, size_t flags) {
    snw_import *import = reader->import;
    if (is_binary(import->bytes, import->size) && !split_chunks(import, &reader->binary_chunk))
        return NULL;
    json_t *root = snw_import_parse_json(import, flags | JSON_ALLOW_NUL);
    if (!root)
        return NULL;
    reader->root.json = root;
    check_version(reader);
    check_required_extensions(reader);
    find_arrays(reader);
    return root;
}

bool snw_read_gltf(snw_import *import, snw_scene *scene) {
    gltf_reader reader = {.import = import, .scene = scene};
    json_t *root = snw_gltf_open(&reader, JSON_DECODE_INT_AS_REAL);
    if (!root)
        return false;
    snw_gltf_read_nodes(&reader);
    snw_gltf_read_animations(&reader);
    snw_gltf_read_vrm(&reader);
    json_decref(root);
    if (import->arena->failed)
        return snw_import_fail_memory(import);
    return !reader.failed;
}
