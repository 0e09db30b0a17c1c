#include "io/scene/skins.h"

#include "core/assert.h"

typedef struct gatherer {
    snw_import *import;
    const int32_t *joints;
    snw_skins *skins;
    int32_t *buckets;    // a hash table of indices into the binds, never more than half full; SNW_NONE where empty
    size_t bucket_count; // a power of two
} gatherer;

typedef struct repairs {
    int32_t normalised, unweighted;
} repairs;

static bool same_bind(const snw_bind *a, const snw_bind *b) {
    for (int32_t i = 0; i < 12; i++)
        if (a->inverse_bind.m[i / 4][i % 4] != b->inverse_bind.m[i / 4][i % 4])
            return false;
    return a->joint == b->joint;
}

// The bucket that has this bind, or else the empty one where it belongs.
static int32_t *find_bucket(const gatherer *gather, const snw_bind *bind) {
    SNW_ASSERT(2 * (size_t)gather->skins->bind_count <= gather->bucket_count);
    size_t mask = gather->bucket_count - 1;
    uint64_t hash = snw_hash(SNW_HASH_SEED, bind, sizeof *bind);
    size_t at = (size_t)(hash ^ hash >> 32) & mask;
    while (gather->buckets[at] != SNW_NONE && !same_bind(&gather->skins->binds[gather->buckets[at]], bind))
        at = (at + 1) & mask;
    return &gather->buckets[at];
}

// Gives the index of an equal bind, if there already is one.
static bool add_bind(gatherer *gather, const snw_scene_bind *source, uint16_t *index) {
    snw_skins *skins = gather->skins;
    snw_bind bind = {.joint = gather->joints[source->node], .inverse_bind = source->inverse_bind};
    for (int32_t i = 0; i < 12; i++)
        bind.inverse_bind.m[i / 4][i % 4] += 0.0f; // so that -0 hashes like 0
    int32_t *bucket = find_bucket(gather, &bind);
    if (*bucket == SNW_NONE) {
        if (skins->bind_count == SNW_MAX_BINDS)
            return snw_import_fail(gather->import, SNW_ERROR_LIMIT, "its skins need more than %d matrices",
                                   SNW_MAX_BINDS);
        *bucket = skins->bind_count++;
        skins->binds[*bucket] = bind;
    }
    *index = (uint16_t)*bucket;
    return true;
}

// Returns false if the vertex has no weight.
static bool normalise_weights(float *weights, int32_t count, repairs *repaired) {
    double sum = 0;
    bool negative = false;
    for (int32_t i = 0; i < count; i++) {
        negative |= weights[i] < 0;
        weights[i] = SNW_MAX(weights[i], 0);
        sum += weights[i];
    }
    if (sum == 0)
        return false;
    if (negative || fabs(sum - 1) > SNW_WEIGHT_TOLERANCE) {
        repaired->normalised++;
        for (int32_t i = 0; i < count; i++)
            weights[i] = (float)(weights[i] / sum);
    }
    return true;
}

static void report_repairs(snw_import *import, const snw_scene_mesh *mesh, repairs repaired) {
    if (repaired.normalised)
        snw_import_warn(import, "mesh \"%s\": the weights of %d of %d vertices did not sum to 1, and were normalised",
                        mesh->name, repaired.normalised, mesh->vertex_count);
    if (repaired.unweighted && mesh->influence_count)
        snw_import_warn(import, "mesh \"%s\": %d of %d vertices have no weights, and follow %s", mesh->name,
                        repaired.unweighted, mesh->vertex_count,
                        mesh->attachment.node == mesh->node ? "the mesh's node" : "the skin's first joint");
}

static bool bind_vertices(gatherer *gather, const snw_scene_mesh *mesh, snw_mesh_desc *out) {
    snw_import *import = gather->import;
    int32_t count = mesh->influence_count;
    size_t width = (size_t)SNW_MAX(count, 1); // a mesh without a skin still needs room for its attachment
    size_t total = (size_t)mesh->vertex_count * width;
    uint16_t *skin = SNW_NEW(import->arena, uint16_t, mesh->bind_count);
    uint16_t *binds = SNW_NEW(import->arena, uint16_t, total);
    float *weights = SNW_NEW(import->arena, float, total);
    if (!skin || !binds || !weights)
        return snw_import_fail_memory(import);
    out->influence_count = (int32_t)width;
    out->binds = binds;
    out->weights = weights;
    for (int32_t i = 0; i < mesh->bind_count; i++)
        if (!add_bind(gather, &mesh->binds[i], &skin[i]))
            return false;
    repairs repaired = {0};
    uint16_t attachment = 0;
    for (size_t first = 0; first < total; first += width) {
        for (size_t i = first; i < first + (size_t)count; i++) {
            weights[i] = mesh->weights[i];
            binds[i] = weights[i] != 0 ? skin[mesh->joints[i]] : 0;
        }
        bool is_weighted = count > 0;
        if (is_weighted && !import->desc->keep_weights)
            is_weighted = normalise_weights(weights + first, count, &repaired);
        if (is_weighted)
            continue;
        // The attachment takes a matrix of the joint buffer, so it is added only once some vertex needs it.
        if (repaired.unweighted == 0 && !add_bind(gather, &mesh->attachment, &attachment))
            return false;
        repaired.unweighted++;
        binds[first] = attachment;
        weights[first] = 1;
    }
    report_repairs(import, mesh, repaired);
    return true;
}

static bool describe_mesh(gatherer *gather, const snw_scene *scene, const snw_scene_mesh *mesh, snw_mesh_desc *out) {
    snw_morph *morphs = SNW_NEW(gather->import->arena, snw_morph, mesh->morph_count);
    if (!morphs)
        return snw_import_fail_memory(gather->import);
    for (int32_t i = 0; i < mesh->morph_count; i++) {
        const snw_scene_morph *morph = &mesh->morphs[i];
        morphs[i] = (snw_morph){.name = morph->name,
                                .channel = morph->channel,
                                .count = morph->count,
                                .vertices = morph->vertices,
                                .positions = morph->positions,
                                .normals = morph->normals};
    }
    *out = (snw_mesh_desc){.size = sizeof *out,
                           .allocator = gather->import->desc->allocator,
                           .name = mesh->name,
                           .vertex_count = mesh->vertex_count,
                           .positions = mesh->positions,
                           .normals = mesh->normals,
                           .tangents = mesh->tangents,
                           .colors = mesh->colors,
                           .uv_sets = (const float *const *)mesh->uv_sets,
                           .uv_set_count = mesh->uv_set_count,
                           .indices = mesh->indices,
                           .index_count = mesh->index_count,
                           .morphs = morphs,
                           .morph_count = mesh->morph_count,
                           .material = mesh->material,
                           .node = scene->nodes[mesh->node].name,
                           .is_hidden = mesh->is_hidden,
                           .detail = mesh->detail,
                           .visibility = mesh->visibility};
    return bind_vertices(gather, mesh, out);
}

bool snw_gather_skins(snw_import *import, const snw_scene *scene, const int32_t *joints, snw_skins *out) {
    int64_t most = scene->bind_count;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        most += scene->meshes[i].bind_count + 1;
    most = SNW_MIN(most, SNW_MAX_BINDS);
    gatherer gather = {.import = import, .joints = joints, .skins = out, .bucket_count = 2};
    while (gather.bucket_count < (size_t)most * 2)
        gather.bucket_count *= 2;
    gather.buckets = SNW_NEW(import->arena, int32_t, gather.bucket_count);
    *out = (snw_skins){.binds = SNW_NEW(import->arena, snw_bind, most)};
    out->meshes = SNW_NEW(import->arena, snw_mesh_desc, scene->mesh_count);
    if (!gather.buckets || !out->binds || !out->meshes)
        return snw_import_fail_memory(import);
    for (size_t i = 0; i < gather.bucket_count; i++)
        gather.buckets[i] = SNW_NONE;

    // Skins come before attachments, so that a lone skin's joint indices are the model's bind indices.
    uint16_t index;
    for (int32_t i = 0; i < scene->bind_count; i++)
        if (!add_bind(&gather, &scene->binds[i], &index))
            return false;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        for (int32_t j = 0; j < scene->meshes[i].bind_count; j++)
            if (!add_bind(&gather, &scene->meshes[i].binds[j], &index))
                return false;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        if (!describe_mesh(&gather, scene, &scene->meshes[i], &out->meshes[i]))
            return false;
    for (int32_t i = 0; i < scene->mesh_count; i++)
        if (!scene->meshes[i].shares &&
            snw_mesh_measure(&out->meshes[i], out->binds, out->bind_count, import->error) != SNW_OK)
            return snw_import_blame(import, "mesh", scene->meshes[i].name);
    return true;
}
