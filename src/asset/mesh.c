// Checking, copying and measuring a mesh. pose/skin.c moves its vertices.
#include "asset/mesh.h"

#include "asset/material.h"
#include "asset/skeleton.h"
#include "core/error.h"
#include "core/number.h"

#include <float.h>
#include <string.h>

// `floats` may be NULL.
static bool check_floats(const void *floats, int32_t count, size_t width, const char *what, snw_error *error) {
    if (!floats)
        return true;
    int64_t bad = snw_find_unusable(floats, (size_t)count * width);
    if (bad >= 0)
        return snw_fail(error, SNW_ERROR_DATA, "%s %lld is NaN or too large", what, (long long)bad / (long long)width);
    return true;
}

static bool check_indices(const uint32_t *indices, int32_t count, int32_t vertex_count, snw_error *error) {
    for (int32_t i = 0; i < count; i++)
        if (indices[i] >= (uint32_t)vertex_count)
            return snw_fail(error, SNW_ERROR_DATA, "index %d is of vertex %u, but there are %d", i,
                            (unsigned)indices[i], vertex_count);
    return true;
}

static bool check_offsets(const snw_morph *morph, int32_t most, snw_error *error) {
    return snw_check_array(morph->positions, morph->count, most, "offsets", error) &&
           check_floats(morph->positions, morph->count, 3, "position offset", error) &&
           check_floats(morph->normals, morph->count, 3, "normal offset", error);
}

static bool check_morph(const snw_morph *morph, int32_t vertex_count, int32_t channel_count, snw_error *error) {
    if (morph->channel < 0 || morph->channel >= channel_count)
        return snw_fail(error, SNW_ERROR_DATA, "it follows channel %d, but there are %d", morph->channel,
                        channel_count);
    if (morph->vertices) {
        return check_offsets(morph, SNW_MAX_VERTICES, error) &&
               check_indices(morph->vertices, morph->count, vertex_count, error);
    }
    return check_offsets(morph, vertex_count, error);
}

static bool check_skin(const snw_mesh_desc *mesh, int32_t bind_count, snw_error *error) {
    if (mesh->vertex_count == 0) {
        if (mesh->influence_count < 0 || mesh->influence_count > SNW_MAX_INFLUENCES)
            return snw_fail(error, SNW_ERROR_LIMIT, "the count of influences is out of range");
        return true;
    }
    if (!snw_check_array(mesh->binds, mesh->influence_count, SNW_MAX_INFLUENCES, "influences", error))
        return false;
    if (mesh->influence_count == 0 || !mesh->weights)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "each vertex needs at least one bind and weight");
    size_t width = (size_t)mesh->influence_count;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * width; i++)
        if (mesh->binds[i] >= bind_count)
            return snw_fail(error, SNW_ERROR_DATA, "vertex %d follows bind %d, but there are %d", (int)(i / width),
                            mesh->binds[i], bind_count);
    return check_floats(mesh->weights, mesh->vertex_count, width, "a weight of vertex", error);
}

static bool check_uv_sets(const snw_mesh_desc *mesh, snw_error *error) {
    if (!snw_check_array(mesh->uv_sets, mesh->uv_set_count, SNW_MAX_UV_SETS, "sets of texture coordinates", error))
        return false;
    for (int32_t i = 0; i < mesh->uv_set_count; i++)
        if (!snw_check_array(mesh->uv_sets[i], mesh->vertex_count, SNW_MAX_VERTICES, "texture coordinates", error) ||
            !check_floats(mesh->uv_sets[i], mesh->vertex_count, 2, "texture coordinate", error))
            return false;
    return mesh->uv_set_count > 0 || check_floats(mesh->uvs, mesh->vertex_count, 2, "texture coordinate", error);
}

static bool check_attributes(const snw_mesh_desc *mesh, snw_error *error) {
    return snw_check_array(mesh->positions, mesh->vertex_count, SNW_MAX_VERTICES, "vertices", error) &&
           check_floats(mesh->positions, mesh->vertex_count, 3, "position", error) &&
           check_floats(mesh->normals, mesh->vertex_count, 3, "normal", error) &&
           check_floats(mesh->tangents, mesh->vertex_count, 4, "tangent", error) &&
           check_floats(mesh->colors, mesh->vertex_count, 4, "vertex colour", error) && check_uv_sets(mesh, error);
}

static bool check_vertices(const snw_mesh_desc *mesh, int32_t bind_count, int32_t channel_count, snw_error *error) {
    if (!check_attributes(mesh, error) || !check_skin(mesh, bind_count, error) ||
        !snw_check_array(mesh->morphs, mesh->morph_count, SNW_MAX_CHANNELS, "morphs", error))
        return false;
    for (int32_t m = 0; m < mesh->morph_count; m++) {
        if (!check_morph(&mesh->morphs[m], mesh->vertex_count, channel_count, error)) {
            snw_error_prefix(error, "morph %d", m);
            return false;
        }
    }
    return true;
}

static bool check_contents(const snw_mesh_desc *mesh, int32_t bind_count, int32_t channel_count, snw_error *error) {
    if (!mesh->shares && !check_vertices(mesh, bind_count, channel_count, error))
        return false;
    int32_t vertex_count = mesh->shares ? mesh->shares->data.vertex_count : mesh->vertex_count;
    if (!snw_check_array(mesh->indices, mesh->index_count, SNW_MAX_VERTICES * 6, "indices", error) ||
        !check_indices(mesh->indices, mesh->index_count, vertex_count, error))
        return false;
    if (mesh->index_count % 3 != 0)
        return snw_fail(error, SNW_ERROR_DATA, "%d indices do not make whole triangles", mesh->index_count);
    if (mesh->visibility < 0 || mesh->visibility > channel_count)
        return snw_fail(error, SNW_ERROR_DATA, "its visibility is %d, but there are %d channels", mesh->visibility,
                        channel_count);
    if (mesh->material)
        return snw_check_material(mesh->material, error);
    return check_floats(mesh->color, 4, 1, "colour component", error);
}

static bool check_mesh(const snw_mesh_desc *mesh, int32_t bind_count, int32_t channel_count, snw_error *error) {
    if (check_contents(mesh, bind_count, channel_count, error))
        return true;
    snw_error_prefix(error, "mesh \"%s\"", snw_name_or_empty(mesh->name));
    return false;
}

// Each triangle counts by its area.
static void compute_normals(const snw_mesh_desc *mesh, snw_vec3 *normals) {
    for (int32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        snw_vec3 origin = mesh->positions[corners[0]];
        snw_vec3 area = snw_vec3_cross(snw_vec3_sub(mesh->positions[corners[1]], origin),
                                       snw_vec3_sub(mesh->positions[corners[2]], origin));
        for (int k = 0; k < 3; k++)
            normals[corners[k]] = snw_vec3_add(normals[corners[k]], area);
    }
    for (int32_t v = 0; v < mesh->vertex_count; v++)
        normals[v] = snw_vec3_normalize(normals[v]);
}

// Copies each vertex's influences into a row of `width`, heaviest first.
static void sort_influences(const snw_mesh_desc *mesh, size_t width, uint16_t *binds, float *weights) {
    size_t given = (size_t)mesh->influence_count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++, binds += width, weights += width) {
        for (size_t i = 0; i < given; i++) {
            float weight = mesh->weights[v * given + i];
            size_t place = i;
            for (; place > 0 && weights[place - 1] < weight; place--) {
                weights[place] = weights[place - 1];
                binds[place] = binds[place - 1];
            }
            weights[place] = weight;
            binds[place] = mesh->binds[v * given + i];
        }
    }
}

static const void *copy_optional(snw_arena *arena, const void *items, int32_t count, size_t size) {
    return items ? snw_arena_copy(arena, items, (size_t)count, size) : NULL;
}

static void copy_uv_sets(snw_mesh_desc *data, snw_arena *arena) {
    const float *const *given = data->uv_sets;
    if (data->uv_set_count == 0 && data->uvs) {
        given = &data->uvs;
        data->uv_set_count = 1;
    }
    const float **sets = SNW_NEW(arena, const float *, data->uv_set_count);
    for (int32_t i = 0; sets && i < data->uv_set_count; i++)
        sets[i] = snw_arena_copy(arena, given[i], (size_t)data->vertex_count, sizeof(float[2]));
    data->uv_sets = sets;
}

static bool copy_vertices(snw_mesh_desc *data, snw_arena *arena) {
    size_t width = snw_round_up((size_t)SNW_MAX(data->influence_count, 1), SNW_INFLUENCE_MULTIPLE);
    size_t count = (size_t)data->vertex_count;
    uint16_t *binds = snw_arena_allocate(arena, count, width * sizeof *binds);
    float *weights = snw_arena_allocate(arena, count, width * sizeof *weights);
    snw_vec3 *normals = SNW_COPY(arena, snw_vec3, data->normals, count);
    snw_morph *morphs = SNW_COPY(arena, snw_morph, data->morphs, data->morph_count);
    if (arena->failed)
        return false;
    sort_influences(data, width, binds, weights);
    if (!data->normals)
        compute_normals(data, normals);
    for (int32_t m = 0; m < data->morph_count; m++) {
        snw_morph *morph = &morphs[m];
        morph->name = snw_arena_string(arena, morph->name);
        morph->vertices = copy_optional(arena, morph->vertices, morph->count, sizeof(uint32_t));
        morph->positions = SNW_COPY(arena, snw_vec3, morph->positions, morph->count);
        morph->normals = copy_optional(arena, morph->normals, morph->count, sizeof(snw_vec3));
    }
    data->positions = SNW_COPY(arena, snw_vec3, data->positions, count);
    data->tangents = copy_optional(arena, data->tangents, data->vertex_count, sizeof(float[4]));
    data->colors = copy_optional(arena, data->colors, data->vertex_count, sizeof(float[4]));
    copy_uv_sets(data, arena);
    data->influence_count = (int32_t)width;
    data->binds = binds;
    data->weights = weights;
    data->normals = normals;
    data->morphs = morphs;
    return !arena->failed;
}

static bool is_all_zero(const float color[4]) {
    return color[0] == 0 && color[1] == 0 && color[2] == 0 && color[3] == 0;
}

static const snw_material *make_plain_material(const snw_mesh_desc *data, snw_arena *arena) {
    snw_material material = snw_plain_material();
    if (!is_all_zero(data->color))
        memcpy(material.color, data->color, sizeof material.color);
    if (material.color[3] < 1)
        material.alpha_mode = SNW_ALPHA_BLEND;
    material.textures = &(snw_texture){.image = data->texture};
    material.texture_count = 1;
    return snw_copy_material(arena, &material);
}

// Sets the three fields that stand for the material in a simple renderer.
static void summarise_material(snw_mesh_desc *data, snw_arena *arena) {
    const snw_texture *texture = &data->material->textures[SNW_TEXTURE_COLOR];
    data->texture = texture->image;
    data->uvs = texture->uv_set < data->uv_set_count ? data->uv_sets[texture->uv_set] : NULL;
    if (data->uvs && snw_texture_has_transform(texture))
        data->uvs = snw_transform_uvs(arena, texture, data->uvs, data->vertex_count);
    memcpy(data->color, data->material->color, sizeof data->color);
    if (data->material->alpha_mode == SNW_ALPHA_OPAQUE)
        data->color[3] = SNW_MAX(data->color[3], 1);
    if (is_all_zero(data->color)) // which would mean white
        data->color[3] = FLT_MIN;
}

static bool copy_mesh(snw_mesh_desc *data, snw_arena *arena) {
    if (data->shares)
        snw_take_vertices(data, &data->shares->data);
    else if (!copy_vertices(data, arena))
        return false;
    data->size = SNW_RELEASED_SIZE(snw_mesh_desc, material);
    data->allocator = &arena->allocator;
    data->name = snw_arena_string(arena, data->name);
    data->node = snw_arena_string(arena, data->node);
    data->indices = SNW_COPY(arena, uint32_t, data->indices, data->index_count);
    data->material = data->material ? snw_copy_material(arena, data->material) : make_plain_material(data, arena);
    if (data->material)
        summarise_material(data, arena);
    return !arena->failed;
}

static bool list_used_binds(snw_mesh *mesh) {
    const snw_mesh_desc *data = &mesh->data;
    if (data->shares) {
        mesh->used_binds = data->shares->used_binds;
        mesh->used_bind_count = data->shares->used_bind_count;
        return true;
    }
    int32_t bind_count = data->skeleton->data.bind_count;
    bool *is_used = snw_allocate(data->allocator, (size_t)bind_count, sizeof *is_used);
    if (!is_used)
        return false;
    for (size_t i = 0; i < (size_t)data->vertex_count * (size_t)data->influence_count; i++)
        is_used[data->binds[i]] |= data->weights[i] != 0;
    size_t count = 0;
    for (int32_t bind = 0; bind < bind_count; bind++)
        count += is_used[bind];
    uint16_t *used = SNW_NEW(&mesh->arena, uint16_t, count);
    for (int32_t bind = 0; used && bind < bind_count; bind++)
        if (is_used[bind])
            used[mesh->used_bind_count++] = (uint16_t)bind;
    snw_release(data->allocator, is_used);
    mesh->used_binds = used;
    return used != NULL;
}

static bool exceeds_radii(const snw_mesh_desc *mesh) {
    const float rounding = 1.001f;
    size_t width = (size_t)mesh->influence_count;
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++) {
        for (size_t i = v * width; i < (v + 1) * width; i++) {
            if (mesh->weights[i] == 0)
                continue;
            const snw_bind *bind = &mesh->skeleton->data.binds[mesh->binds[i]];
            if (snw_vec3_length(snw_matrix_point(&bind->inverse_bind, mesh->positions[v])) > bind->radius * rounding)
                return true;
        }
    }
    return false;
}

static bool is_plain_mesh(const snw_mesh_desc *mesh) {
    bool has_more_attributes = mesh->uv_set_count > 0 || mesh->tangents || mesh->colors;
    bool has_place = mesh->node || mesh->is_hidden || mesh->detail != 0 || mesh->visibility != 0;
    return !mesh->material && !mesh->shares && !has_more_attributes && !has_place;
}

snw_mesh *snw_mesh_create(const snw_mesh_desc *desc, snw_error *error) {
    snw_mesh_desc data;
    if (!SNW_READ_DESC(snw_mesh_desc, &data, desc, error))
        return NULL;
    if (!data.skeleton) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a mesh needs a skeleton");
        return NULL;
    }
    if (data.shares && !snw_skeleton_equal(data.shares->data.skeleton, data.skeleton)) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a mesh can share only the vertices of one of the same skeleton");
        return NULL;
    }
    if (data.shares && data.shares->data.shares)
        data.shares = data.shares->data.shares;
    if (!check_mesh(&data, data.skeleton->data.bind_count, data.skeleton->data.channel_count, error))
        return NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_mesh *mesh = SNW_NEW(&arena, snw_mesh, 1);
    if (!mesh) {
        snw_set_memory_error(error);
        return NULL;
    }
    *mesh = (snw_mesh){.arena = arena, .references = {.count = 1}, .data = data, .is_plain = is_plain_mesh(&data)};
    snw_skeleton_retain(data.skeleton);
    snw_mesh_retain(data.shares);
    if (!copy_mesh(&mesh->data, &mesh->arena) || !list_used_binds(mesh)) {
        snw_mesh_destroy(mesh);
        snw_set_memory_error(error);
        return NULL;
    }
    mesh->exceeds_radii = data.shares ? data.shares->exceeds_radii : exceeds_radii(&mesh->data);
    return mesh;
}

void snw_mesh_destroy(snw_mesh *mesh) {
    if (!mesh || snw_references_add(&mesh->references, -1) > 0)
        return;
    snw_skeleton_destroy((snw_skeleton *)mesh->data.skeleton);
    snw_mesh_destroy((snw_mesh *)mesh->data.shares);
    snw_arena_free(&mesh->arena);
}

snw_mesh *snw_mesh_retain(const snw_mesh *mesh) {
    snw_mesh *shared = (snw_mesh *)mesh;
    if (shared)
        snw_references_add(&shared->references, 1);
    return shared;
}

const snw_mesh_desc *snw_mesh_data(const snw_mesh *mesh) {
    return &mesh->data;
}

bool snw_mesh_is_visible(const snw_mesh *mesh, const float *channels) {
    const snw_mesh_desc *data = &mesh->data;
    if (data->is_hidden || data->visibility == 0)
        return !data->is_hidden;
    int32_t channel = data->visibility - 1;
    float weight = channels ? channels[channel] : data->skeleton->data.channels[channel].rest;
    return weight >= 0.5f;
}

static snw_vertex interleave_vertex(const snw_mesh_desc *mesh, size_t index) {
    enum { KEPT = 4 };
    snw_vertex vertex = {.position = mesh->positions[index], .normal = mesh->normals[index]};
    if (mesh->uvs)
        memcpy(vertex.uv, &mesh->uvs[2 * index], sizeof vertex.uv);
    size_t first = index * (size_t)mesh->influence_count;
    const float *weights = &mesh->weights[first];
    float kept = weights[0] + weights[1] + weights[2] + weights[3];
    float whole = kept;
    for (int32_t i = KEPT; i < mesh->influence_count; i++)
        whole += weights[i];
    float gain = kept > 0 ? whole / kept : 1;
    for (size_t i = 0; i < KEPT; i++) {
        vertex.binds[i] = mesh->binds[first + i];
        vertex.weights[i] = weights[i] * gain;
    }
    return vertex;
}

void snw_mesh_interleave(const snw_mesh *mesh, bool for_each_index, snw_vertex *out) {
    const snw_mesh_desc *data = &mesh->data;
    size_t count = (size_t)(for_each_index ? data->index_count : data->vertex_count);
    for (size_t i = 0; i < count; i++)
        out[i] = interleave_vertex(data, for_each_index ? data->indices[i] : i);
}

// How far each vertex could move with every morph at full weight.
static void add_morph_travel(const snw_mesh_desc *mesh, float *travel) {
    for (int32_t m = 0; m < mesh->morph_count; m++) {
        const snw_morph *morph = &mesh->morphs[m];
        for (uint32_t i = 0; i < (uint32_t)morph->count; i++)
            travel[snw_morph_vertex(morph, i)] += snw_vec3_length(morph->positions[i]);
    }
}

static void widen_bind(snw_bind *bind, snw_vec3 position, float morph_travel) {
    float radius = snw_vec3_length(snw_matrix_point(&bind->inverse_bind, position));
    if (morph_travel > 0)
        radius += morph_travel * snw_matrix_largest_scale(&bind->inverse_bind);
    radius = SNW_MIN(radius, SNW_MAX_MAGNITUDE);
    bind->radius = SNW_MAX(bind->radius, radius);
}

snw_status snw_mesh_measure(const snw_mesh_desc *desc, snw_bind *binds, int32_t bind_count, snw_error *error) {
    snw_error own_error; // the checks give their status only through one
    if (!error)
        error = &own_error;
    snw_mesh_desc mesh;
    if (!SNW_READ_DESC(snw_mesh_desc, &mesh, desc, error) || !check_mesh(&mesh, bind_count, SNW_MAX_CHANNELS, error))
        return error->status;
    if (mesh.shares) // its skeleton exists, so the owner has been measured
        return SNW_OK;
    float *morph_travel = snw_allocate(mesh.allocator, (size_t)mesh.vertex_count, sizeof(float));
    if (!morph_travel)
        return snw_set_memory_error(error);
    add_morph_travel(&mesh, morph_travel);
    size_t width = (size_t)mesh.influence_count;
    for (size_t v = 0; v < (size_t)mesh.vertex_count; v++)
        for (size_t i = v * width; i < (v + 1) * width; i++)
            if (mesh.weights[i] != 0)
                widen_bind(&binds[mesh.binds[i]], mesh.positions[v], morph_travel[v]);
    snw_release(mesh.allocator, morph_travel);
    return SNW_OK;
}
