// From a scene's nodes and meshes to a skeleton and a model.
#include "core/assert.h"
#include "io/scene/avatar.h"
#include "io/scene/skins.h"

#include <string.h>

typedef struct rig_builder {
    snw_import *import;
    snw_scene *scene;
    int32_t *joint_of_node;
    bool *is_used; // for each node, whether a skin or a clip names it
    snw_joint *joints;
    snw_matrix *rest; // in model space, once the extent has been measured
    snw_skins skins;
} rig_builder;

// File order, except that a node's ancestors are pulled in front of it. `chain` is scratch for every node.
static void order_joints(rig_builder *rig, int32_t *chain) {
    const snw_scene *scene = rig->scene;
    for (int32_t i = 0; i < scene->node_count; i++)
        rig->joint_of_node[i] = SNW_NONE;
    int32_t count = 0;
    for (int32_t i = 0; i < scene->node_count; i++) {
        int32_t length = 0;
        for (int32_t n = i; n != SNW_NONE && rig->joint_of_node[n] == SNW_NONE; n = scene->nodes[n].parent)
            chain[length++] = n;
        while (length--) {
            const snw_scene_node *node = &scene->nodes[chain[length]];
            int32_t parent = node->parent == SNW_NONE ? SNW_NONE : rig->joint_of_node[node->parent];
            SNW_ASSERT(node->parent == SNW_NONE || parent != SNW_NONE);
            rig->joints[count] = (snw_joint){.name = node->name, .parent = parent, .rest = node->rest};
            rig->joint_of_node[chain[length]] = count++;
        }
    }
    SNW_ASSERT(count == scene->node_count);
}

static void find_used_nodes(rig_builder *rig) {
    const snw_scene *scene = rig->scene;
    for (int32_t i = 0; i < scene->bind_count; i++)
        rig->is_used[scene->binds[i].node] = true;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        for (int32_t j = 0; j < scene->meshes[i].bind_count; j++)
            rig->is_used[scene->meshes[i].binds[j].node] = true;
    for (int32_t i = 0; i < scene->clip_count; i++)
        for (int32_t j = 0; j < scene->clips[i].track_count; j++)
            if (scene->clips[i].tracks[j].kind != SNW_TRACK_CHANNEL)
                rig->is_used[scene->clips[i].tracks[j].target] = true;
}

static bool warn_of_duplicates(rig_builder *rig) {
    enum { MOST_NAMED = 5 };
    const snw_scene *scene = rig->scene;
    snw_name_table names = {0}, repeated = {0};
    char list[512] = "";
    for (int32_t i = 0; i < scene->node_count; i++) {
        const char *name = scene->nodes[i].name;
        bool seen = snw_name_table_find(&names, name) != SNW_NONE;
        bool is_first_repeat = seen && snw_name_table_find(&repeated, name) == SNW_NONE;
        if (is_first_repeat && repeated.count < MOST_NAMED) {
            size_t length = strlen(list);
            snw_format(list + length, sizeof list - length, "%s\"%.80s\"", length ? ", " : "", name);
        }
        if (!snw_name_table_add(seen ? &repeated : &names, rig->import->arena, name, i))
            return snw_import_fail_memory(rig->import);
    }
    if (repeated.count)
        snw_import_warn(rig->import, "several nodes are named %s%s; such a name means the skin joint, else the first",
                        list, repeated.count > MOST_NAMED ? " and more" : "");
    return true;
}

static snw_vec3 skin_vertex(const snw_mesh_desc *mesh, size_t vertex, const snw_matrix *skinning) {
    size_t width = (size_t)mesh->influence_count;
    snw_vec3 point = {0, 0, 0};
    for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
        if (mesh->weights[i] == 0)
            continue;
        snw_vec3 moved = snw_matrix_point(&skinning[mesh->binds[i]], mesh->positions[vertex]);
        point = snw_vec3_add(point, snw_vec3_scale(moved, mesh->weights[i]));
    }
    return point;
}

static snw_box include_mesh(snw_box box, const snw_mesh_desc *mesh, const snw_matrix *skinning) {
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++)
        box = snw_box_include(box, skin_vertex(mesh, vertex, skinning), 0);
    return box;
}

// The longest side of the rest pose's box around the meshes and the skinned or animated joints.
static bool measure_extent(rig_builder *rig, float *extent) {
    const snw_scene *scene = rig->scene;
    snw_matrix *rest = SNW_NEW(rig->import->arena, snw_matrix, scene->node_count);
    snw_matrix *skinning = SNW_NEW(rig->import->arena, snw_matrix, rig->skins.bind_count);
    if (!rest || !skinning)
        return snw_import_fail_memory(rig->import);
    for (int32_t i = 0; i < scene->node_count; i++) {
        snw_matrix local = snw_matrix_from_transform(rig->joints[i].rest);
        rest[i] = rig->joints[i].parent == SNW_NONE ? local : snw_matrix_mul(&rest[rig->joints[i].parent], &local);
    }
    rig->rest = rest;
    for (int32_t i = 0; i < rig->skins.bind_count; i++)
        skinning[i] = snw_matrix_mul(&rest[rig->skins.binds[i].joint], &rig->skins.binds[i].inverse_bind);
    snw_box box = snw_box_empty();
    for (int32_t i = 0; i < scene->node_count; i++)
        if (rig->is_used[i] && !scene->nodes[i].is_viewpoint)
            box = snw_box_include(box, snw_matrix_position(&rest[rig->joint_of_node[i]]), 0);
    for (int32_t i = 0; i < scene->mesh_count; i++)
        box = include_mesh(box, &rig->skins.meshes[i], skinning);
    snw_vec3 sides = snw_vec3_sub(box.max, box.min);
    float longest = SNW_MAX(sides.x, SNW_MAX(sides.y, sides.z));
    if (longest > 0)
        *extent = SNW_MIN(longest, SNW_MAX_MAGNITUDE);
    else if (longest < 0) // an empty box leaves the choice to the skeleton, which measures every joint
        *extent = 0;
    else // a single point has no size, so it is given a person's
        *extent = 1.8f * rig->import->desc->scale;
    return true;
}

// NULL if no node has a role, or if the arena fails.
static const char **list_roles(const rig_builder *rig) {
    const snw_scene *scene = rig->scene;
    const char **roles = NULL;
    for (int32_t i = 0; i < scene->node_count; i++) {
        if (!scene->nodes[i].role)
            continue;
        if (!roles)
            roles = SNW_NEW(rig->import->arena, const char *, scene->node_count);
        if (!roles)
            return NULL;
        roles[rig->joint_of_node[i]] = scene->nodes[i].role;
    }
    return roles;
}

static snw_skeleton *make_skeleton(rig_builder *rig) {
    snw_skeleton_desc desc = {.size = sizeof desc,
                              .allocator = rig->import->desc->allocator,
                              .joints = rig->joints,
                              .joint_count = rig->scene->node_count,
                              .binds = rig->skins.bind_count ? rig->skins.binds : NULL,
                              .bind_count = rig->skins.bind_count,
                              .channels = rig->scene->channels,
                              .channel_count = rig->scene->channel_count,
                              .axes = rig->import->desc->axes,
                              .roles = list_roles(rig)};
    if (!measure_extent(rig, &desc.extent))
        return NULL;
    if (rig->scene->avatar)
        desc.avatar = snw_scene_make_avatar(rig->import, rig->scene, &desc, rig->rest);
    if (rig->import->arena->failed) {
        snw_import_fail_memory(rig->import);
        return NULL;
    }
    snw_skeleton *skeleton = snw_skeleton_create(&desc, rig->import->error);
    if (!skeleton)
        snw_import_blame(rig->import, NULL, NULL);
    return skeleton;
}

static snw_model *make_model(rig_builder *rig, const snw_skeleton *skeleton, snw_mesh **meshes) {
    snw_import *import = rig->import;
    const snw_scene *scene = rig->scene;
    for (int32_t i = 0; i < scene->mesh_count; i++) {
        rig->skins.meshes[i].skeleton = skeleton;
        if (scene->meshes[i].shares)
            rig->skins.meshes[i].shares = meshes[i - scene->meshes[i].shares];
        meshes[i] = snw_mesh_create(&rig->skins.meshes[i], import->error);
        if (!meshes[i]) {
            snw_import_blame(import, "mesh", scene->meshes[i].name);
            return NULL;
        }
    }
    snw_model *model =
        snw_model_create(SNW_DESC(snw_model_desc, .allocator = import->desc->allocator, .skeleton = skeleton,
                                  .meshes = (const snw_mesh *const *)meshes, .mesh_count = scene->mesh_count,
                                  .images = scene->images, .image_count = scene->image_count),
                         import->error);
    if (!model)
        snw_import_blame(import, NULL, NULL);
    return model;
}

static void renumber_tracks(rig_builder *rig) {
    for (int32_t i = 0; i < rig->scene->clip_count; i++) {
        snw_scene_clip *clip = &rig->scene->clips[i];
        for (int32_t j = 0; j < clip->track_count; j++)
            if (clip->tracks[j].kind != SNW_TRACK_CHANNEL)
                clip->tracks[j].target = rig->joint_of_node[clip->tracks[j].target];
    }
}

snw_model *snw_scene_make_rig(snw_import *import, snw_scene *scene) {
    snw_arena *arena = import->arena;
    rig_builder rig = {.import = import, .scene = scene};
    rig.joint_of_node = SNW_NEW(arena, int32_t, scene->node_count);
    rig.is_used = SNW_NEW(arena, bool, scene->node_count);
    rig.joints = SNW_NEW(arena, snw_joint, scene->node_count);
    int32_t *chain = SNW_NEW(arena, int32_t, scene->node_count);
    snw_mesh **meshes = SNW_NEW(arena, snw_mesh *, scene->mesh_count);
    if (arena->failed) {
        snw_import_fail_memory(import);
        return NULL;
    }
    order_joints(&rig, chain);
    scene->joint_of_node = rig.joint_of_node;
    find_used_nodes(&rig);
    if (!warn_of_duplicates(&rig) || !snw_gather_skins(import, scene, rig.joint_of_node, &rig.skins))
        return NULL;
    renumber_tracks(&rig);
    snw_skeleton *skeleton = make_skeleton(&rig);
    snw_model *model = skeleton ? make_model(&rig, skeleton, meshes) : NULL;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        snw_mesh_destroy(meshes[i]);
    snw_skeleton_destroy(skeleton);
    return model;
}
