// The container, the node hierarchy and the skins of a glTF 2.0 file.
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
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    const uint8_t *bytes = import->bytes;
    size_t size = import->size < HEADER ? SIZE_MAX : snw_little_endian(bytes + 8, 4);
    if (size > import->size || size < HEADER + CHUNK_HEADER)
        return snw_import_fail(import, SNW_ERROR_DATA, "the file is truncated, at %zu bytes", import->size);
    if (snw_little_endian(bytes + 4, 4) != 2)
        return snw_import_fail(import, SNW_ERROR_UNSUPPORTED, "only version 2 of binary glTF is supported");
    if (memcmp(bytes + HEADER + 4, "JSON", 4) != 0)
        return snw_import_fail(import, SNW_ERROR_DATA, "its first chunk is not JSON");
    for (size_t at = HEADER; size - at >= CHUNK_HEADER;) {
        gltf_bytes chunk = {bytes + at + CHUNK_HEADER, snw_little_endian(bytes + at, 4)};
        if (chunk.size > size - at - CHUNK_HEADER)
            return snw_import_fail(import, SNW_ERROR_DATA, "the chunk at byte %zu runs past the file's end", at);
        if (at == HEADER) {
            import->bytes = chunk.bytes;
            import->size = chunk.size;
        } else if (memcmp(bytes + at + 4, "BIN", 4) == 0 && !binary->bytes) {
            *binary = chunk;
        }
        at += CHUNK_HEADER + chunk.size;
    }
    while (import->size && !import->bytes[import->size - 1]) // some writers pad with zeros
        import->size--;
    return true;
}

static void check_requirements(gltf_reader *reader) {
    // Those about materials, textures and lights change nothing that sinew keeps, or at worst lose a texture.
    static const char *const known[] = {
        "KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_materials_", "KHR_texture_",
        "EXT_texture_",          "KHR_lights_punctual"};
    gltf_value asset = snw_gltf_member(&reader->root, "asset");
    if (!asset.json)
        snw_gltf_fail(reader, &asset, SNW_ERROR_DATA,
                      "is missing, so this JSON is not a glTF model; if it is a graph, give its rig here");
    if (strncmp(snw_gltf_string(reader, &asset, "version", ""), "2.", 2) != 0 ||
        strcmp(snw_gltf_string(reader, &asset, "minVersion", "2.0"), "2.0") != 0)
        snw_gltf_fail(reader, &asset, SNW_ERROR_UNSUPPORTED, "only glTF version 2.0 is supported");
    gltf_value required = snw_gltf_array(reader, &reader->root, "extensionsRequired");
    for (int32_t i = 0; i < snw_gltf_length(&required); i++) {
        const char *name = json_string_value(snw_gltf_item(&required, i).json);
        bool is_draco = name && strcmp(name, "KHR_draco_mesh_compression") == 0, supported = !name || is_draco;
        if (is_draco && !snw_gltf_has_draco)
            snw_gltf_fail(reader, &required, SNW_ERROR_UNSUPPORTED,
                          "this build has no Draco; install the library and build again, or export without %s", name);
        for (int32_t j = 0; j < SNW_COUNT_OF(known) && !supported; j++)
            supported = strncmp(name, known[j], strlen(known[j])) == 0;
        if (!supported)
            snw_gltf_fail(reader, &required, SNW_ERROR_UNSUPPORTED, "sinew cannot read %s; export again without it",
                          name);
    }
}

// Column-major, with a last row that is taken to be 0 0 0 1.
static snw_matrix matrix_from_columns(const float *columns) {
    snw_matrix matrix;
    for (int32_t i = 0; i < 12; i++)
        matrix.m[i / 4][i % 4] = columns[i % 4 * 4 + i / 4];
    return matrix;
}

static snw_transform read_transform(gltf_reader *reader, const gltf_value *node) {
    float t[3] = {0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1}, columns[16] = {0};
    if (snw_gltf_member(node, "matrix").json) {
        snw_gltf_floats(reader, node, "matrix", columns, 16);
        snw_matrix matrix = matrix_from_columns(columns);
        return snw_matrix_to_transform(&matrix);
    }
    snw_gltf_floats(reader, node, "translation", t, 3);
    snw_gltf_floats(reader, node, "rotation", r, 4);
    snw_gltf_floats(reader, node, "scale", s, 3);
    return (snw_transform){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
}

static void find_parents(gltf_reader *reader, int32_t *parents) {
    for (int32_t i = 0; i < snw_gltf_length(&reader->nodes); i++)
        parents[i] = SNW_NONE;
    for (int32_t i = 0; i < snw_gltf_length(&reader->nodes); i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, i), children = snw_gltf_array(reader, &node, "children");
        if (!json_is_object(node.json))
            snw_gltf_fail(reader, &node, SNW_ERROR_DATA, "must be an object");
        for (int32_t j = 0; j < snw_gltf_length(&children); j++) {
            int32_t child = snw_gltf_follow(reader, snw_gltf_item(&children, j), &reader->nodes, true).index;
            if (child != SNW_NONE && parents[child] != SNW_NONE)
                snw_gltf_fail(reader, &children, SNW_ERROR_DATA, "node %d already has a parent", child);
            else if (child != SNW_NONE)
                parents[child] = i;
        }
    }
}

// Marks the nodes of `list` and their descendants as shown. `queue` has room for every node.
static void mark_shown(gltf_reader *reader, const gltf_value *list, bool *shown, int32_t *queue) {
    gltf_value node, pending = *list;
    for (int32_t count = 0, next = 0;; next++) {
        for (int32_t i = 0; i < snw_gltf_length(&pending); i++) {
            int32_t index = snw_gltf_follow(reader, snw_gltf_item(&pending, i), &reader->nodes, true).index;
            if (index != SNW_NONE && !shown[index]) {
                shown[index] = true;
                queue[count++] = index;
            }
        }
        if (next == count)
            return;
        node = snw_gltf_item(&reader->nodes, queue[next]);
        pending = snw_gltf_member(&node, "children");
    }
}

// The nodes of the default scene, or all nodes if there is none.
static bool *find_shown(gltf_reader *reader, size_t count) {
    int32_t *queue = snw_gltf_allocate(reader, count, sizeof *queue);
    bool *shown = snw_gltf_allocate(reader, count, sizeof *shown);
    gltf_value scenes = snw_gltf_array(reader, &reader->root, "scenes");
    gltf_value scene = snw_gltf_follow(reader, snw_gltf_member(&reader->root, "scene"), &scenes, false);
    if (!scene.json)
        scene = snw_gltf_item(&scenes, 0);
    gltf_value roots = snw_gltf_array(reader, &scene, "nodes");
    if (shown && snw_gltf_length(&roots))
        mark_shown(reader, &roots, shown, queue);
    else if (shown)
        memset(shown, true, count);
    return shown;
}

// Joints count as part of the scene even where an exporter has left them out of it.
static void number_nodes(gltf_reader *reader, const int32_t *parents, const bool *shown, bool *kept) {
    int32_t count = snw_gltf_length(&reader->nodes);
    for (int32_t i = 0; i < snw_gltf_length(&reader->skins); i++) {
        gltf_value skin = snw_gltf_item(&reader->skins, i), joints = snw_gltf_array(reader, &skin, "joints");
        for (int32_t j = 0; j < snw_gltf_length(&joints); j++) {
            int32_t node = snw_gltf_follow(reader, snw_gltf_item(&joints, j), &reader->nodes, true).index;
            for (; node != SNW_NONE && !kept[node]; node = parents[node])
                kept[node] = true;
        }
        reader->skin_starts[i + 1] = reader->skin_starts[i] + snw_gltf_length(&joints);
    }
    for (int32_t i = 0; i < count; i++)
        for (int32_t node = i; shown[i] && node != SNW_NONE && !kept[node]; node = parents[node])
            kept[node] = true;
    for (int32_t i = 0; i < count; i++)
        reader->node_states[i].scene_node = kept[i] ? reader->scene->node_count++ : SNW_NONE;
}

static void read_node(gltf_reader *reader, const gltf_value *node, int32_t parent) {
    char fallback[32];
    snw_format(fallback, sizeof fallback, "node_%d", node->index);
    const char *name = snw_gltf_string(reader, node, "name", "");
    gltf_value extensions = snw_gltf_member(node, "extensions");
    reader->scene->nodes[reader->node_states[node->index].scene_node] = (snw_scene_node){
        snw_arena_string(reader->import->arena, *name ? name : fallback),
        parent == SNW_NONE ? SNW_NONE : reader->node_states[parent].scene_node, read_transform(reader, node),
        snw_gltf_member(node, "camera").json || snw_gltf_member(&extensions, "KHR_lights_punctual").json};
}

static void read_skin(gltf_reader *reader, const gltf_value *skin) {
    gltf_value joints = snw_gltf_member(skin, "joints"), inverses = snw_gltf_member(skin, "inverseBindMatrices");
    int32_t count = -1;
    const float *columns = inverses.json ? snw_gltf_read_floats(reader, inverses, 16, &count) : NULL;
    if (columns && count < snw_gltf_length(&joints))
        snw_gltf_fail(reader, &inverses, SNW_ERROR_DATA, "has fewer matrices than the skin has joints");
    for (int32_t i = 0; i < snw_gltf_length(&joints) && !reader->failed; i++) {
        int32_t node = snw_gltf_follow(reader, snw_gltf_item(&joints, i), &reader->nodes, true).index;
        reader->scene->binds[reader->scene->bind_count++] =
            (snw_scene_bind){reader->node_states[node].scene_node,
                             columns ? matrix_from_columns(columns + 16 * (size_t)i) : snw_matrix_identity()};
    }
}

static void read_hierarchy(gltf_reader *reader) {
    int32_t count = snw_gltf_length(&reader->nodes), skin_count = snw_gltf_length(&reader->skins);
    snw_scene *scene = reader->scene;
    reader->node_states = snw_gltf_allocate(reader, (size_t)count, sizeof(gltf_node));
    reader->skin_starts = snw_gltf_allocate(reader, (size_t)skin_count + 1, sizeof(int32_t));
    scene->nodes = snw_gltf_allocate(reader, (size_t)count, sizeof(snw_scene_node));
    int32_t *parents = snw_gltf_allocate(reader, (size_t)count, sizeof *parents);
    bool *shown = find_shown(reader, (size_t)count), *kept = snw_gltf_allocate(reader, (size_t)count, sizeof *kept);
    if (!kept)
        return;
    find_parents(reader, parents);
    number_nodes(reader, parents, shown, kept);
    scene->binds = snw_gltf_allocate(reader, (size_t)reader->skin_starts[skin_count], sizeof(snw_scene_bind));
    for (int32_t i = 0; i < skin_count && !reader->failed; i++) {
        gltf_value skin = snw_gltf_item(&reader->skins, i);
        read_skin(reader, &skin);
    }
    for (int32_t i = 0; i < count && !reader->failed; i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, i);
        if (shown[i])
            snw_gltf_count_mesh(reader, &node);
    }
    for (int32_t i = 0; i < count && !reader->failed; i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, i);
        if (kept[i])
            read_node(reader, &node, parents[i]);
        if (shown[i] && !reader->import->arena->failed)
            snw_gltf_read_mesh(reader, &node);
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
    reader->scene_images = snw_gltf_allocate(reader, json_array_size(reader->images.json), sizeof(int32_t));
}

bool snw_read_gltf(snw_import *import, snw_scene *scene) {
    gltf_reader reader = {.import = import, .scene = scene};
    if (is_binary(import->bytes, import->size) && !split_chunks(import, &reader.binary_chunk))
        return false;
    json_t *root = snw_import_parse_json(import, JSON_ALLOW_NUL);
    if (!root)
        return false;
    reader.root.json = root;
    check_requirements(&reader);
    find_arrays(&reader);
    read_hierarchy(&reader);
    snw_gltf_read_animations(&reader);
    json_decref(root);
    return import->arena->failed ? snw_import_fail_memory(import) : !reader.failed;
}
