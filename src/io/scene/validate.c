// The one validator. What passes here can be indexed and multiplied without further checks.
#include "core/number.h"
#include "io/scene/curves.h"
#include "io/scene/scene.h"
#include "io/scene/tracks.h"

#define NOT_USABLE "is not a number, or is larger than 1e12"

static bool in_range(int32_t index, int32_t count) {
    return index >= 0 && index < count;
}

// Items are made of floats, and are `size` bytes each. An absent array is usable.
static bool usable(const void *items, int64_t count, size_t size) {
    return !items || snw_find_unusable(items, (size_t)count * (size / sizeof(float))) < 0;
}

static bool check_count(snw_import *import, int64_t count, int64_t limit, const char *what) {
    if (count >= 0 && count <= limit)
        return true;
    return snw_import_fail(import, SNW_ERROR_LIMIT, "%lld %s, but the limit is %lld", (long long)count, what,
                           (long long)limit);
}

// Each walk toward the root marks its nodes, and stops at the first marked one: its own mark means a cycle.
static bool check_cycles(snw_import *import, const snw_scene *scene) {
    int32_t *walks = SNW_NEW(import->arena, int32_t, scene->node_count);
    if (!walks)
        return snw_import_fail_memory(import);
    for (int32_t start = 0; start < scene->node_count; start++) {
        int32_t node = start;
        for (; node != SNW_NONE && !walks[node]; node = scene->nodes[node].parent)
            walks[node] = start + 1;
        if (node != SNW_NONE && walks[node] == start + 1)
            return snw_import_fail(import, SNW_ERROR_DATA, "node \"%s\" is its own ancestor: the nodes form a cycle",
                                   scene->nodes[node].name);
    }
    return true;
}

static bool check_nodes(snw_import *import, snw_scene *scene) {
    if (scene->node_count == 0)
        return snw_import_fail(import, SNW_ERROR_DATA, "it has no nodes or joints");
    for (int32_t i = 0; i < scene->node_count; i++) {
        snw_scene_node *node = &scene->nodes[i];
        if (!snw_import_decode_name(import, &node->name))
            return false;
        if (node->parent != SNW_NONE && !in_range(node->parent, scene->node_count))
            return snw_import_fail(import, SNW_ERROR_DATA, "node \"%s\": its parent does not exist", node->name);
        if (!usable(&node->rest, 1, sizeof node->rest))
            return snw_import_fail(import, SNW_ERROR_DATA, "node \"%s\": its transform " NOT_USABLE, node->name);
        node->rest.rotation = snw_quat_normalize(node->rest.rotation);
    }
    return check_cycles(import, scene);
}

static const char *binds_fault(const snw_scene *scene, const snw_scene_bind *binds, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (!in_range(binds[i].node, scene->node_count))
            return "it is bound to a node that does not exist";
        if (!usable(&binds[i].inverse_bind, 1, sizeof(snw_matrix)))
            return "a bind matrix " NOT_USABLE;
    }
    return NULL;
}

static const char *morph_fault(const snw_scene *scene, const snw_scene_mesh *mesh, const snw_scene_morph *morph) {
    if (!in_range(morph->channel, scene->channel_count))
        return "a morph's weight does not exist";
    if (morph->count < 0 || (!morph->vertices && morph->count > mesh->vertex_count))
        return "a morph has more vertices than the mesh";
    for (int32_t i = 0; morph->vertices && i < morph->count; i++)
        if (morph->vertices[i] >= (uint32_t)mesh->vertex_count)
            return "a morph moves a vertex that does not exist";
    if (!usable(morph->positions, morph->count, sizeof(snw_vec3)))
        return "a morph's offset " NOT_USABLE;
    return NULL;
}

static const char *geometry_fault(const snw_scene_mesh *mesh) {
    if (!usable(mesh->positions, mesh->vertex_count, sizeof(snw_vec3)))
        return "a position " NOT_USABLE;
    if (mesh->index_count < 0 || mesh->index_count % 3)
        return "its indices are not a whole number of triangles";
    const snw_scene_mesh *owner = mesh - mesh->shares;
    for (int32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= (uint32_t)owner->vertex_count)
            return "a triangle uses a vertex that does not exist";
    int64_t influences = (int64_t)mesh->vertex_count * mesh->influence_count;
    if (!usable(mesh->weights, influences, sizeof(float)))
        return "a skin weight " NOT_USABLE;
    for (int64_t i = 0; i < influences; i++)
        if (mesh->weights[i] != 0 && mesh->joints[i] >= mesh->bind_count)
            return "a vertex is weighted to a joint that its skin does not have";
    return NULL;
}

static const char *mesh_fault(const snw_scene *scene, const snw_scene_mesh *mesh) {
    const char *fault = binds_fault(scene, &mesh->attachment, 1);
    if (!fault)
        fault = binds_fault(scene, mesh->binds, mesh->bind_count);
    if (!fault)
        fault = geometry_fault(mesh);
    for (int32_t i = 0; i < mesh->morph_count && !fault; i++)
        fault = morph_fault(scene, mesh, &mesh->morphs[i]);
    return fault;
}

static bool check_mesh(snw_import *import, const snw_scene *scene, snw_scene_mesh *mesh) {
    if (!snw_import_decode_name(import, &mesh->name))
        return false;
    for (int32_t i = 0; i < mesh->morph_count; i++)
        if (!snw_import_decode_name(import, &mesh->morphs[i].name))
            return false;
    if (!check_count(import, mesh->vertex_count, SNW_MAX_VERTICES, "vertices in a mesh") ||
        !check_count(import, mesh->influence_count, SNW_MAX_INFLUENCES, "joints moving one vertex") ||
        !check_count(import, mesh->bind_count, SNW_MAX_BINDS, "joints in a skin"))
        return false;
    const char *fault = mesh_fault(scene, mesh);
    if (fault)
        return snw_import_fail(import, SNW_ERROR_DATA, "mesh \"%s\": %s", mesh->name, fault);
    return snw_scene_mend_shading(import, mesh);
}

static const char *track_fault(const snw_track *track) {
    if (track->key_count < 1)
        return "it has no keys";
    if (!usable(track->times, track->key_count, sizeof(float)))
        return "a key's time " NOT_USABLE;
    for (int32_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1])
            return "its keys go back in time";
    if (!usable(track->values, track->key_count, snw_key_floats(track) * sizeof(float)))
        return "a key " NOT_USABLE;
    return NULL;
}

static bool check_track(snw_import *import, const snw_scene *scene, const char *clip, const snw_track *track) {
    static const char *const kinds[] = {[SNW_TRACK_TRANSLATION] = "translation",
                                        [SNW_TRACK_ROTATION] = "rotation",
                                        [SNW_TRACK_SCALE] = "scale",
                                        [SNW_TRACK_CHANNEL] = "value"};
    bool is_channel = track->kind == SNW_TRACK_CHANNEL;
    if (!in_range(track->target, is_channel ? scene->channel_count : scene->node_count))
        return snw_import_fail(import, SNW_ERROR_DATA, "clip \"%s\" moves a node that does not exist", clip);
    if (!check_count(import, track->key_count, SNW_MAX_KEYS, "keys in a track"))
        return false;
    const char *fault = track_fault(track);
    if (!fault)
        return true;
    const char *target = is_channel ? scene->channels[track->target].name : scene->nodes[track->target].name;
    return snw_import_fail(import, SNW_ERROR_DATA, "clip \"%s\": %s of \"%s\": %s", clip, kinds[track->kind], target,
                           fault);
}

// Whether a key before time 0 differs from the key after it. A pose that is only held until then loses nothing.
static bool moves_before_zero(const snw_track *track) {
    const float rounding = 1e-4f; // in seconds
    size_t size = snw_key_floats(track);
    for (int32_t k = 0; k + 1 < track->key_count && track->times[k] < -rounding; k++) {
        const float *key = track->values + (size_t)k * size;
        for (size_t i = 0; i < size; i++)
            if (key[i] != key[size + i])
                return true;
    }
    return false;
}

static void warn_of_early_keys(snw_import *import, const snw_scene_clip *clip) {
    float earliest = 0;
    for (int32_t i = 0; i < clip->track_count; i++)
        if (moves_before_zero(&clip->tracks[i]))
            earliest = SNW_MIN(earliest, clip->tracks[i].times[0]);
    if (earliest < 0)
        snw_import_warn(import,
                        "clip \"%s\": its keys start at %g s, and the motion before time 0 is left out; move the "
                        "keys to start at 0",
                        clip->name, (double)earliest);
}

static bool check_clip(snw_import *import, const snw_scene *scene, snw_scene_clip *clip) {
    if (!snw_import_decode_name(import, &clip->name))
        return false;
    for (int32_t i = 0; i < clip->track_count; i++)
        if (!check_track(import, scene, clip->name, &clip->tracks[i]))
            return false;
    warn_of_early_keys(import, clip);
    if (clip->duration >= 0 && clip->duration <= SNW_MAX_SECONDS)
        return true;
    snw_status status = clip->duration > 0 ? SNW_ERROR_LIMIT : SNW_ERROR_DATA;
    return snw_import_fail(import, status, "clip \"%s\" must last between 0 and %d seconds", clip->name,
                           SNW_MAX_SECONDS);
}

static bool check_counts(snw_import *import, const snw_scene *scene) {
    return check_count(import, scene->node_count, SNW_MAX_JOINTS, "nodes") &&
           check_count(import, scene->channel_count, SNW_MAX_CHANNELS, "morph weights") &&
           check_count(import, scene->mesh_count, SNW_MAX_CLIPS, "meshes") &&
           check_count(import, scene->image_count, SNW_MAX_CLIPS, "images") &&
           check_count(import, scene->clip_count, SNW_MAX_CLIPS, "clips");
}

bool snw_scene_validate(snw_import *import, snw_scene *scene) {
    if (!check_counts(import, scene) || !check_nodes(import, scene))
        return false;
    const char *fault = binds_fault(scene, scene->binds, scene->bind_count);
    if (fault)
        return snw_import_fail(import, SNW_ERROR_DATA, "a skin: %s", fault);
    for (int32_t i = 0; i < scene->channel_count; i++) {
        snw_channel *channel = &scene->channels[i];
        if (!snw_import_decode_name(import, &channel->name))
            return false;
        if (!snw_is_usable(channel->rest))
            return snw_import_fail(import, SNW_ERROR_DATA, "morph weight \"%s\" " NOT_USABLE, channel->name);
    }
    for (int32_t i = 0; i < scene->image_count; i++)
        if (!snw_import_decode_name(import, &scene->images[i].name))
            return false;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        if (!check_mesh(import, scene, &scene->meshes[i]))
            return false;
    for (int32_t i = 0; i < scene->clip_count; i++)
        if (!check_clip(import, scene, &scene->clips[i]))
            return false;
    return snw_scene_name_curves(import, scene);
}
