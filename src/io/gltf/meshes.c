// Each primitive of each node becomes one mesh of the scene.
#include "asset/material.h"
#include "io/gltf/reader.h"

#include <string.h>

// Where in a primitive's list of corners one of its triangles has its three.
static void find_corners(int32_t mode, uint32_t triangle, uint32_t corners[3]) {
    if (mode == GLTF_TRIANGLES) {
        corners[0] = 3 * triangle;
        corners[1] = 3 * triangle + 1;
        corners[2] = 3 * triangle + 2;
    } else if (mode == GLTF_TRIANGLE_STRIP) {
        uint32_t flip = triangle % 2; // so that they all wind the same way
        corners[0] = triangle;
        corners[1] = triangle + 1 + flip;
        corners[2] = triangle + 2 - flip;
    } else {
        SNW_ASSERT(mode == GLTF_TRIANGLE_FAN);
        corners[0] = triangle + 1;
        corners[1] = triangle + 2;
        corners[2] = 0;
    }
}

// Points and lines keep their vertices, and get no triangles.
static void read_triangles(gltf_reader *reader, const gltf_value *primitive, int32_t vertex_count,
                           snw_scene_mesh *mesh) {
    mesh->indices = snw_gltf_read_draco_indices(reader, &mesh->index_count);
    if (mesh->indices)
        return;
    int32_t mode = snw_gltf_integer(reader, primitive, "mode", GLTF_TRIANGLES, GLTF_TRIANGLE_FAN);
    if (mode < GLTF_TRIANGLES)
        return;
    // Without indices, the vertices themselves are the corners.
    const uint32_t *vertex_of_corner = NULL;
    int32_t count = vertex_count;
    gltf_value reference = snw_gltf_member(primitive, "indices");
    if (reference.json) {
        count = GLTF_ANY_COUNT;
        vertex_of_corner = snw_gltf_read_integers(reader, reference, 1, &count);
    }
    if (mode == GLTF_TRIANGLES && count > 0 && count % 3)
        snw_import_warn(reader->import, "mesh \"%s\": its last %d of %d corners make no triangle, and are left out",
                        mesh->name ? mesh->name : "", count % 3, count);
    uint32_t triangles = (uint32_t)(mode == GLTF_TRIANGLES ? count / 3 : SNW_MAX(count - 2, 0));
    mesh->indices = snw_gltf_allocate(reader, triangles, 3 * sizeof(uint32_t));
    if (!mesh->indices)
        return;
    for (uint32_t i = 0; i < triangles; i++) {
        uint32_t corners[3];
        find_corners(mode, i, corners);
        for (int32_t j = 0; j < 3; j++)
            mesh->indices[mesh->index_count++] = vertex_of_corner ? vertex_of_corner[corners[j]] : corners[j];
    }
}

// The result points to `key`.
static gltf_value numbered_member(const gltf_value *object, char key[32], const char *prefix, int32_t number) {
    snw_format(key, 32, "%s%d", prefix, number);
    return snw_gltf_member(object, key);
}

static int32_t count_influence_sets(gltf_reader *reader, const gltf_value *attributes) {
    enum { MOST_SETS = SNW_MAX_INFLUENCES / GLTF_INFLUENCES_PER_SET };
    char key[32];
    int32_t sets = 0;
    while (sets <= MOST_SETS && numbered_member(attributes, key, "JOINTS_", sets).json)
        sets++;
    if (sets > MOST_SETS)
        snw_gltf_fail(reader, attributes, SNW_ERROR_LIMIT, "more than %d joints move one vertex, which is the limit",
                      SNW_MAX_INFLUENCES);
    bool has_gap = numbered_member(attributes, key, "WEIGHTS_", sets).json ||
                   numbered_member(attributes, key, "JOINTS_", sets + 1).json;
    if (has_gap)
        snw_gltf_fail(reader, attributes, SNW_ERROR_DATA, "has %s, but no JOINTS_%d", key, sets);
    return sets;
}

static void read_influence_set(gltf_reader *reader, const gltf_value *attributes, int32_t set, snw_scene_mesh *mesh) {
    char key[32];
    const uint32_t *joints = snw_gltf_read_integers(reader, numbered_member(attributes, key, "JOINTS_", set),
                                                    GLTF_INFLUENCES_PER_SET, &mesh->vertex_count);
    const float *weights = snw_gltf_read_floats(reader, numbered_member(attributes, key, "WEIGHTS_", set),
                                                GLTF_INFLUENCES_PER_SET, &mesh->vertex_count);
    if (!joints || !weights)
        return;
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++) {
        size_t from = vertex * GLTF_INFLUENCES_PER_SET;
        size_t to = vertex * (size_t)mesh->influence_count + (size_t)set * GLTF_INFLUENCES_PER_SET;
        for (size_t i = 0; i < GLTF_INFLUENCES_PER_SET; i++) {
            // A joint that does not fit must stay out of range, for the validator to find.
            mesh->joints[to + i] = (uint16_t)SNW_MIN(joints[from + i], UINT16_MAX);
            mesh->weights[to + i] = weights[from + i];
        }
    }
}

static void read_influences(gltf_reader *reader, const gltf_value *attributes, snw_scene_mesh *mesh) {
    int32_t sets = count_influence_sets(reader, attributes);
    mesh->influence_count = sets * GLTF_INFLUENCES_PER_SET;
    size_t vertices = (size_t)mesh->vertex_count, width = (size_t)mesh->influence_count;
    mesh->joints = snw_gltf_allocate(reader, vertices, width * sizeof(uint16_t));
    mesh->weights = snw_gltf_allocate(reader, vertices, width * sizeof(float));
    if (!mesh->weights)
        return;
    for (int32_t set = 0; set < sets; set++)
        read_influence_set(reader, attributes, set, mesh);
}

static snw_vec3 *read_vectors(gltf_reader *reader, const gltf_value *attributes, const char *key, int32_t *count) {
    gltf_value reference = snw_gltf_member(attributes, key);
    return reference.json ? (snw_vec3 *)snw_gltf_read_floats(reader, reference, 3, count) : NULL;
}

// glTF has no place for these names. Most tools put them in the mesh's extras, and UniVRM once put them in each
// primitive's.
static const char *target_name(const gltf_value *mesh, int32_t index, char fallback[32]) {
    const json_t *names = json_object_get(json_object_get(mesh->json, "extras"), "targetNames");
    const json_t *primitive = json_array_get(json_object_get(mesh->json, "primitives"), 0);
    if (!names)
        names = json_object_get(json_object_get(primitive, "extras"), "targetNames");
    const char *name = json_string_value(json_array_get(names, (size_t)index));
    snw_format(fallback, 32, "%d", index);
    return name && *name ? name : fallback;
}

static snw_scene_node *node_in_scene(const gltf_reader *reader, const gltf_value *node) {
    return &reader->scene->nodes[reader->scene_nodes[node->index]];
}

// One for each morph target. The primitives of a mesh share them, but each node that uses the mesh has its own.
static void add_channels(gltf_reader *reader, const gltf_value *node, const gltf_value *mesh, int32_t count) {
    snw_scene *scene = reader->scene;
    snw_scene_node *loaded = node_in_scene(reader, node);
    float *weights = snw_gltf_allocate(reader, (size_t)count, sizeof *weights);
    if (!weights || !count)
        return;
    const gltf_value *weights_owner = snw_gltf_member(node, "weights").json ? node : mesh;
    snw_gltf_floats(reader, weights_owner, "weights", weights, count);
    loaded->first_channel = scene->channel_count;
    for (int32_t i = 0; i < count; i++) {
        char fallback[32], name[1024];
        snw_format(name, sizeof name, "%.500s.%.500s", loaded->name, target_name(mesh, i, fallback));
        snw_channel *channel = SNW_PUSH(reader->import->arena, snw_channel, scene->channels, scene->channel_count);
        if (!channel)
            return;
        *channel = (snw_channel){.name = snw_arena_string(reader->import->arena, name), .rest = weights[i]};
        loaded->channel_count++;
    }
}

static void read_morphs(gltf_reader *reader, const gltf_value *source, const gltf_value *primitive,
                        snw_scene_mesh *mesh) {
    const snw_scene_node *node = &reader->scene->nodes[mesh->node];
    gltf_value targets = snw_gltf_array(reader, primitive, "targets");
    int32_t count = SNW_MIN(snw_gltf_length(&targets), node->channel_count);
    mesh->morphs = snw_gltf_allocate(reader, (size_t)count, sizeof(snw_scene_morph));
    for (int32_t i = 0; i < count && !reader->failed; i++) {
        char fallback[32];
        gltf_value target = snw_gltf_item(&targets, i);
        snw_scene_morph *morph = &mesh->morphs[mesh->morph_count++];
        morph->name = snw_arena_string(reader->import->arena, target_name(source, i, fallback));
        morph->channel = node->first_channel + i;
        snw_gltf_read_morph(reader, &target, mesh->vertex_count, morph);
        if (snw_gltf_member(&target, "TANGENT").json)
            snw_scene_leave_out(reader->import, reader->scene, "morphs' tangents", morph->name);
    }
}

static void read_skinning(gltf_reader *reader, const gltf_value *node, const gltf_value *attributes,
                          snw_scene_mesh *mesh) {
    gltf_value skin = snw_gltf_follow_optional(reader, snw_gltf_member(node, "skin"), &reader->skins);
    if (!skin.json)
        return;
    int32_t first = reader->skin_starts[skin.index];
    mesh->bind_count = reader->skin_starts[skin.index + 1] - first;
    mesh->binds = SNW_COPY(reader->import->arena, snw_scene_bind, reader->scene->binds + first, mesh->bind_count);
    read_influences(reader, attributes, mesh);
    // A skinned mesh ignores its node, so a vertex without weights stays with the rest only by following a joint.
    if (mesh->bind_count > 0 && mesh->influence_count > 0)
        mesh->attachment = reader->scene->binds[first];
}

static bool have_equal_member(const json_t *a, const json_t *b, const char *key) {
    const json_t *member = json_object_get(a, key);
    return member ? json_equal(member, json_object_get(b, key)) : !json_object_get(b, key);
}

// The last primitive of a node's mesh that has vertices of its own.
typedef struct vertex_owner {
    const json_t *primitive; // or NULL
    int32_t mesh;            // in the scene
} vertex_owner;

// Without normals in the file, each primitive computes those of its own triangles.
static bool can_share(const gltf_reader *reader, const gltf_value *primitive, vertex_owner owner) {
    if (!owner.primitive || reader->draco.mesh || !reader->scene->meshes[owner.mesh].normals)
        return false;
    return have_equal_member(primitive->json, owner.primitive, "attributes") &&
           have_equal_member(primitive->json, owner.primitive, "targets");
}

static void check_texture_coordinates(gltf_reader *reader, const snw_scene_mesh *mesh, int32_t set_count) {
    for (int32_t i = 0; mesh->material && !reader->import->arena->failed && i < mesh->material->texture_count; i++) {
        const snw_texture *texture = &mesh->material->textures[i];
        if (texture->image && texture->uv_set >= set_count) {
            snw_import_warn(reader->import, "mesh \"%s\" lacks the coordinates that its texture needs", mesh->name);
            return;
        }
    }
}

// Each mesh gets its own copy of a material's text and of the coordinates that it transforms, however much it shares.
static void charge_for_material(gltf_reader *reader, const snw_material *material, int32_t vertex_count) {
    if (!material || reader->failed || reader->import->arena->failed)
        return;
    const char *const texts[] = {material->name, material->extensions, material->extras};
    uint64_t bytes = 0;
    for (int32_t i = 0; i < SNW_COUNT_OF(texts); i++)
        bytes += texts[i] ? strlen(texts[i]) : 0;
    if (snw_texture_has_transform(&material->textures[SNW_TEXTURE_COLOR]))
        bytes += (uint64_t)vertex_count * sizeof(float[2]);
    reader->failed = !snw_import_charge(reader->import, bytes);
}

static void read_primitive(gltf_reader *reader, const gltf_value *node, const gltf_value *source,
                           const gltf_value *primitive, vertex_owner *owner) {
    snw_scene *scene = reader->scene;
    snw_arena *arena = reader->import->arena;
    snw_scene_mesh mesh = {.node = reader->scene_nodes[node->index]};
    mesh.attachment = (snw_scene_bind){.node = mesh.node, .inverse_bind = snw_matrix_identity()};
    mesh.name = snw_arena_string(arena, snw_gltf_string(reader, source, "name", scene->nodes[mesh.node].name));
    if (!mesh.name)
        return;
    const snw_scene_mesh *vertices = &mesh;
    if (can_share(reader, primitive, *owner)) {
        mesh.shares = scene->mesh_count - owner->mesh;
        vertices = &scene->meshes[owner->mesh];
    } else {
        gltf_value attributes = snw_gltf_member(primitive, "attributes");
        mesh.vertex_count = GLTF_ANY_COUNT;
        mesh.positions = read_vectors(reader, &attributes, "POSITION", &mesh.vertex_count);
        if (!mesh.positions || !mesh.vertex_count)
            return;
        snw_gltf_read_attributes(reader, &attributes, &mesh);
        read_skinning(reader, node, &attributes, &mesh);
        read_morphs(reader, source, primitive, &mesh);
    }
    read_triangles(reader, primitive, vertices->vertex_count, &mesh);
    mesh.material = snw_gltf_read_material(reader, primitive);
    check_texture_coordinates(reader, &mesh, vertices->uv_set_count);
    charge_for_material(reader, mesh.material, vertices->vertex_count);
    snw_scene_mesh *added = SNW_PUSH(arena, snw_scene_mesh, scene->meshes, scene->mesh_count);
    if (!added)
        return;
    *added = mesh;
    if (!mesh.shares)
        *owner = (vertex_owner){.primitive = primitive->json, .mesh = scene->mesh_count - 1};
}

static void read_instance(gltf_reader *reader, const gltf_value *node, gltf_value mesh) {
    gltf_value primitives = snw_gltf_array(reader, &mesh, "primitives");
    int32_t target_count = 0;
    // Room for each primitive, used or not, lets the memory limit bound the work that instancing asks for.
    snw_gltf_allocate(reader, json_array_size(primitives.json), sizeof(snw_scene_mesh));
    for (int32_t i = 0; i < snw_gltf_length(&primitives); i++) {
        gltf_value primitive = snw_gltf_item(&primitives, i), targets = snw_gltf_member(&primitive, "targets");
        target_count = SNW_MAX(target_count, snw_gltf_length(&targets));
    }
    add_channels(reader, node, &mesh, target_count);
    vertex_owner owner = {0};
    for (int32_t i = 0; i < snw_gltf_length(&primitives) && !reader->failed && !reader->import->arena->failed; i++) {
        gltf_value primitive = snw_gltf_item(&primitives, i);
        snw_gltf_begin_draco(reader, &primitive);
        read_primitive(reader, node, &mesh, &primitive, &owner);
        snw_gltf_end_draco(reader);
    }
}

void snw_gltf_count_mesh(gltf_reader *reader, const gltf_value *node) {
    int32_t mesh = snw_gltf_follow_optional(reader, snw_gltf_member(node, "mesh"), &reader->meshes).index;
    if (mesh != SNW_NONE)
        reader->mesh_uses[mesh]++;
}

// Each instance is a copy. The positions alone show early that a much used mesh is too large.
void snw_gltf_read_mesh(gltf_reader *reader, const gltf_value *node) {
    gltf_value mesh = snw_gltf_follow_optional(reader, snw_gltf_member(node, "mesh"), &reader->meshes);
    if (!mesh.json)
        return;
    int32_t first = reader->scene->mesh_count;
    read_instance(reader, node, mesh);
    uint64_t bytes = 0;
    for (int32_t i = first; i < reader->scene->mesh_count; i++)
        bytes += (uint64_t)reader->scene->meshes[i].vertex_count * sizeof(snw_vec3);
    if (reader->failed)
        return;
    int32_t uses_left = --reader->mesh_uses[mesh.index];
    SNW_ASSERT(uses_left >= 0); // snw_gltf_count_mesh has seen this node
    if (!snw_import_has_room(reader->import, bytes * (uint64_t)uses_left))
        reader->failed = true;
}
