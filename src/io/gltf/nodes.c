// The node hierarchy and the skins. Not every node of the file is part of the model:
//
// - A node is *shown* if it is in the default scene. Only those bring their meshes.
// - A node is *kept*, and becomes a node of the scene, if it is shown, a skin's joint, or an ancestor of either.
#include "io/gltf/reader.h"

#include <string.h>

// Each array has an item for every node of the file.
typedef struct hierarchy {
    int32_t count;
    int32_t *parents;
    bool *shown, *kept;
} hierarchy;

// Column-major, with a last row that is taken to be 0 0 0 1.
static snw_matrix matrix_from_columns(const float *columns) {
    snw_matrix matrix;
    for (int32_t row = 0; row < 3; row++)
        for (int32_t column = 0; column < 4; column++)
            matrix.m[row][column] = columns[4 * column + row];
    return matrix;
}

// Whether two of its axes are off square by more than a file's rounding.
static bool shears(const snw_matrix *matrix) {
    const float rounding = 1e-3f;
    for (int32_t i = 0; i < 3; i++) {
        snw_vec3 axis = snw_vec3_normalize(snw_matrix_column(matrix, i));
        snw_vec3 next = snw_vec3_normalize(snw_matrix_column(matrix, (i + 1) % 3));
        if (fabsf(snw_vec3_dot(axis, next)) > rounding)
            return true;
    }
    return false;
}

static snw_transform read_transform(gltf_reader *reader, const gltf_value *node, const char *name) {
    if (snw_gltf_member(node, "matrix").json) {
        float columns[16] = {0};
        snw_gltf_floats(reader, node, "matrix", columns, 16);
        snw_matrix matrix = matrix_from_columns(columns);
        if (shears(&matrix))
            snw_scene_leave_out(reader->import, reader->scene, "the shear of a node's matrix", name);
        return snw_matrix_to_transform(&matrix);
    }
    float t[3] = {0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    snw_gltf_floats(reader, node, "translation", t, 3);
    snw_gltf_floats(reader, node, "scale", s, 3);
    // A converter cannot find the rotation of a flattened matrix, and writes NaN, which JSON turns into null.
    bool may_lack_rotation = !reader->failed && (s[0] == 0 || s[1] == 0 || s[2] == 0);
    snw_gltf_floats(reader, node, "rotation", r, 4);
    if (may_lack_rotation)
        snw_gltf_forgive(reader);
    return (snw_transform){
        .translation = {t[0], t[1], t[2]}, .rotation = {r[0], r[1], r[2], r[3]}, .scale = {s[0], s[1], s[2]}};
}

// The node that an item of a list of children, roots or joints names. SNW_NONE on failure.
static int32_t listed_node(gltf_reader *reader, const gltf_value *list, int32_t index) {
    return snw_gltf_follow(reader, snw_gltf_item(list, index), &reader->nodes).index;
}

static void find_parents(gltf_reader *reader, const hierarchy *nodes) {
    for (int32_t i = 0; i < nodes->count; i++)
        nodes->parents[i] = SNW_NONE;
    for (int32_t i = 0; i < nodes->count; i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, i);
        gltf_value children = snw_gltf_array(reader, &node, "children");
        if (!json_is_object(node.json))
            snw_gltf_fail(reader, &node, SNW_ERROR_DATA, "must be an object");
        for (int32_t j = 0; j < snw_gltf_length(&children); j++) {
            int32_t child = listed_node(reader, &children, j);
            if (child == SNW_NONE)
                continue;
            if (nodes->parents[child] == SNW_NONE)
                nodes->parents[child] = i;
            else
                snw_gltf_fail(reader, &children, SNW_ERROR_DATA, "node %d already has a parent", child);
        }
    }
}

// The shown nodes, in the order in which they were found. Each enters once, so a cycle does no harm.
typedef struct node_queue {
    int32_t *nodes;
    int32_t count;
} node_queue;

static void show_listed(gltf_reader *reader, const gltf_value *list, bool *shown, node_queue *queue) {
    for (int32_t i = 0; i < snw_gltf_length(list); i++) {
        int32_t node = listed_node(reader, list, i);
        if (node == SNW_NONE || shown[node])
            continue;
        SNW_ASSERT(queue->count < snw_gltf_length(&reader->nodes));
        shown[node] = true;
        queue->nodes[queue->count++] = node;
    }
}

// The nodes of the default scene, or all nodes if there is none.
static bool *find_shown(gltf_reader *reader, size_t count) {
    node_queue queue = {.nodes = snw_gltf_allocate(reader, count, sizeof(int32_t))};
    bool *shown = snw_gltf_allocate(reader, count, sizeof *shown);
    if (!shown)
        return NULL;
    gltf_value scenes = snw_gltf_array(reader, &reader->root, "scenes");
    gltf_value scene = snw_gltf_follow_optional(reader, snw_gltf_member(&reader->root, "scene"), &scenes);
    if (!scene.json)
        scene = snw_gltf_item(&scenes, 0);
    gltf_value roots = snw_gltf_array(reader, &scene, "nodes");
    if (snw_gltf_length(&roots) == 0) {
        memset(shown, true, count);
        return shown;
    }
    show_listed(reader, &roots, shown, &queue);
    for (int32_t i = 0; i < queue.count; i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, queue.nodes[i]);
        gltf_value children = snw_gltf_member(&node, "children");
        show_listed(reader, &children, shown, &queue);
    }
    return shown;
}

static void keep_with_ancestors(const hierarchy *nodes, int32_t node) {
    for (; node != SNW_NONE && !nodes->kept[node]; node = nodes->parents[node])
        nodes->kept[node] = true;
}

// Joints count as part of the scene even where an exporter has left them out of it.
static void keep_joints(gltf_reader *reader, const hierarchy *nodes) {
    for (int32_t i = 0; i < snw_gltf_length(&reader->skins); i++) {
        gltf_value skin = snw_gltf_item(&reader->skins, i);
        gltf_value joints = snw_gltf_array(reader, &skin, "joints");
        for (int32_t j = 0; j < snw_gltf_length(&joints); j++)
            keep_with_ancestors(nodes, listed_node(reader, &joints, j));
        reader->skin_starts[i + 1] = reader->skin_starts[i] + snw_gltf_length(&joints);
    }
}

static void number_nodes(gltf_reader *reader, const hierarchy *nodes) {
    keep_joints(reader, nodes);
    for (int32_t i = 0; i < nodes->count; i++)
        if (nodes->shown[i])
            keep_with_ancestors(nodes, i);
    for (int32_t i = 0; i < nodes->count; i++) {
        reader->scene_nodes[i] = SNW_NONE;
        if (nodes->kept[i])
            reader->scene_nodes[i] = reader->scene->node_count++;
    }
}

static int32_t scene_node_of(const gltf_reader *reader, int32_t kept_node) {
    SNW_ASSERT(kept_node != SNW_NONE && reader->scene_nodes[kept_node] != SNW_NONE);
    return reader->scene_nodes[kept_node];
}

static void read_node(gltf_reader *reader, const gltf_value *node, int32_t parent) {
    char fallback[32];
    snw_format(fallback, sizeof fallback, "node_%d", node->index);
    const char *name = snw_gltf_string(reader, node, "name", "");
    gltf_value extensions = snw_gltf_member(node, "extensions");
    snw_scene_node *out = &reader->scene->nodes[scene_node_of(reader, node->index)];
    out->name = snw_arena_string(reader->import->arena, *name ? name : fallback);
    out->parent = parent == SNW_NONE ? SNW_NONE : scene_node_of(reader, parent);
    out->rest = read_transform(reader, node, out->name);
    out->file_index = node->index;
    out->is_hidden =
        json_is_false(json_object_get(snw_gltf_member(&extensions, "KHR_node_visibility").json, "visible"));
    if (snw_gltf_member(&extensions, "EXT_mesh_gpu_instancing").json)
        snw_scene_leave_out(reader->import, reader->scene, "instancing, but for one copy at the node", out->name);
    out->is_viewpoint =
        snw_gltf_member(node, "camera").json || snw_gltf_member(&extensions, "KHR_lights_punctual").json;
}

static void read_skin(gltf_reader *reader, const gltf_value *skin) {
    gltf_value joints = snw_gltf_member(skin, "joints"), inverses = snw_gltf_member(skin, "inverseBindMatrices");
    int32_t count = GLTF_ANY_COUNT;
    const float *columns = inverses.json ? snw_gltf_read_floats(reader, inverses, 16, &count) : NULL;
    if (columns && count < snw_gltf_length(&joints))
        snw_gltf_fail(reader, &inverses, SNW_ERROR_DATA, "has fewer matrices than the skin has joints");
    if (reader->failed)
        return;
    SNW_ASSERT(reader->scene->bind_count == reader->skin_starts[skin->index]);
    for (int32_t i = 0; i < snw_gltf_length(&joints); i++) {
        snw_scene_bind *bind = &reader->scene->binds[reader->scene->bind_count++];
        bind->node = scene_node_of(reader, listed_node(reader, &joints, i));
        bind->inverse_bind = columns ? matrix_from_columns(columns + 16 * (size_t)i) : snw_matrix_identity();
    }
}

void snw_gltf_read_nodes(gltf_reader *reader) {
    snw_scene *scene = reader->scene;
    hierarchy nodes = {.count = snw_gltf_length(&reader->nodes)};
    size_t count = (size_t)nodes.count;
    int32_t skin_count = snw_gltf_length(&reader->skins);
    reader->scene_nodes = snw_gltf_allocate(reader, count, sizeof(int32_t));
    reader->skin_starts = snw_gltf_allocate(reader, (size_t)skin_count + 1, sizeof(int32_t));
    scene->nodes = snw_gltf_allocate(reader, count, sizeof(snw_scene_node));
    nodes.parents = snw_gltf_allocate(reader, count, sizeof(int32_t));
    nodes.shown = find_shown(reader, count);
    nodes.kept = snw_gltf_allocate(reader, count, sizeof(bool));
    if (!nodes.kept)
        return;
    find_parents(reader, &nodes);
    number_nodes(reader, &nodes);

    scene->binds = snw_gltf_allocate(reader, (size_t)reader->skin_starts[skin_count], sizeof(snw_scene_bind));
    for (int32_t i = 0; i < skin_count && !reader->failed; i++) {
        gltf_value skin = snw_gltf_item(&reader->skins, i);
        read_skin(reader, &skin);
    }
    for (int32_t i = 0; i < nodes.count && !reader->failed; i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, i);
        if (nodes.shown[i])
            snw_gltf_count_mesh(reader, &node);
        else if (snw_gltf_member(&node, "mesh").json)
            snw_scene_leave_out(reader->import, scene, "meshes that are in a second scene, or in none",
                                json_string_value(json_object_get(node.json, "name")));
    }
    for (int32_t i = 0; i < nodes.count && !reader->failed; i++) {
        gltf_value node = snw_gltf_item(&reader->nodes, i);
        if (nodes.kept[i])
            read_node(reader, &node, nodes.parents[i]);
        if (nodes.shown[i] && !reader->import->arena->failed)
            snw_gltf_read_mesh(reader, &node);
    }
}
