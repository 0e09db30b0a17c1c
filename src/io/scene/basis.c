#include "io/scene/basis.h"
#include "io/scene/tracks.h"

snw_basis snw_basis_make(snw_axes axes, double scale) {
    switch (axes) {
    case SNW_Y_UP:
        break;
    case SNW_Z_UP:
        return (snw_basis){.source = {0, 2, 1}, .sign = {1, -1, 1}, .handedness = 1, .scale = scale};
    case SNW_Y_UP_LEFT_HANDED:
        return (snw_basis){.source = {0, 1, 2}, .sign = {-1, 1, 1}, .handedness = -1, .scale = scale};
    case SNW_Z_UP_LEFT_HANDED:
        return (snw_basis){.source = {0, 2, 1}, .sign = {1, 1, 1}, .handedness = -1, .scale = scale};
    }
    return (snw_basis){.source = {0, 1, 2}, .sign = {1, 1, 1}, .handedness = 1, .scale = scale};
}

// From the scene's own axes and unit to right-handed Y up. Fails unless its matrix is a signed permutation.
static bool read_scene_basis(const snw_scene *scene, snw_basis *out) {
    *out = (snw_basis){.handedness = 1, .scale = scene->unit};
    bool is_used[3] = {false, false, false};
    for (int32_t row = 0; row < 3; row++) {
        for (int32_t column = 0; column < 3; column++) {
            int8_t entry = scene->basis[row][column];
            if (entry == 0)
                continue;
            if (out->sign[row] != 0 || (entry != 1 && entry != -1))
                return false;
            out->source[row] = column;
            out->sign[row] = entry;
            out->handedness *= entry;
            is_used[column] = true;
        }
    }
    bool swaps_two_axes = out->source[1] != (out->source[0] + 1) % 3;
    if (swaps_two_axes)
        out->handedness = -out->handedness;
    return is_used[0] && is_used[1] && is_used[2];
}

static snw_basis compose(const snw_basis *first, const snw_basis *second) {
    snw_basis both = {.handedness = second->handedness * first->handedness, .scale = second->scale * first->scale};
    for (int32_t i = 0; i < 3; i++) {
        both.source[i] = first->source[second->source[i]];
        both.sign[i] = second->sign[i] * first->sign[second->source[i]];
    }
    return both;
}

static snw_vec3 permute(const snw_basis *basis, snw_vec3 v) {
    const float old[3] = {v.x, v.y, v.z};
    return (snw_vec3){old[basis->source[0]], old[basis->source[1]], old[basis->source[2]]};
}

static snw_vec3 convert_vector(const snw_basis *basis, snw_vec3 v, double factor) {
    v = permute(basis, v);
    return (snw_vec3){(float)(v.x * factor) * basis->sign[0], (float)(v.y * factor) * basis->sign[1],
                      (float)(v.z * factor) * basis->sign[2]};
}

static void convert_vectors(const snw_basis *basis, snw_vec3 *vectors, int32_t count, double factor) {
    if (!vectors)
        return;
    for (int32_t i = 0; i < count; i++)
        vectors[i] = convert_vector(basis, vectors[i], factor);
}

// A mirror reverses every turn, so a rotation's axis is multiplied by the handedness. A scale has no direction.
snw_transform snw_basis_transform(const snw_basis *basis, snw_transform transform) {
    snw_quat q = transform.rotation;
    snw_vec3 axis = convert_vector(basis, snw_vec3_make(q.x, q.y, q.z), basis->handedness);
    return (snw_transform){.translation = convert_vector(basis, transform.translation, basis->scale),
                           .rotation = snw_quat_make(axis.x, axis.y, axis.z, q.w),
                           .scale = permute(basis, transform.scale)};
}

// Each matrix becomes basis * matrix * basis^-1.
static void convert_binds(const snw_basis *basis, snw_scene_bind *binds, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const snw_matrix old = binds[i].inverse_bind;
        for (int32_t row = 0; row < 3; row++) {
            const float *from = old.m[basis->source[row]];
            float *to = binds[i].inverse_bind.m[row];
            for (int32_t column = 0; column < 3; column++)
                to[column] = from[basis->source[column]] * basis->sign[row] * basis->sign[column];
            to[3] = (float)(from[3] * basis->scale) * basis->sign[row];
        }
    }
}

void snw_reverse_winding(snw_scene_mesh *mesh) {
    SNW_ASSERT(mesh->index_count % 3 == 0);
    for (int32_t i = 0; i < mesh->index_count; i += 3) {
        uint32_t second = mesh->indices[i + 1];
        mesh->indices[i + 1] = mesh->indices[i + 2];
        mesh->indices[i + 2] = second;
    }
}

static void convert_tangents(const snw_basis *basis, float *tangents, int32_t count) {
    for (size_t i = 0; tangents && i < (size_t)count; i++) {
        float *tangent = tangents + 4 * i;
        snw_vec3 direction = convert_vector(basis, snw_vec3_make(tangent[0], tangent[1], tangent[2]), 1);
        tangent[0] = direction.x;
        tangent[1] = direction.y;
        tangent[2] = direction.z;
        tangent[3] *= basis->handedness;
    }
}

static void convert_mesh(const snw_basis *basis, snw_scene_mesh *mesh) {
    convert_binds(basis, &mesh->attachment, 1);
    convert_binds(basis, mesh->binds, mesh->bind_count);
    convert_vectors(basis, mesh->positions, mesh->vertex_count, basis->scale);
    convert_vectors(basis, mesh->normals, mesh->vertex_count, 1);
    convert_tangents(basis, mesh->tangents, mesh->vertex_count);
    for (int32_t i = 0; i < mesh->morph_count; i++) {
        convert_vectors(basis, mesh->morphs[i].positions, mesh->morphs[i].count, basis->scale);
        convert_vectors(basis, mesh->morphs[i].normals, mesh->morphs[i].count, 1);
    }
    if (basis->handedness < 0)
        snw_reverse_winding(mesh);
}

// Every conversion is linear, so it serves tangents as it does values.
static void convert_track(const snw_basis *basis, const snw_track *track) {
    if (track->kind == SNW_TRACK_CHANNEL)
        return;
    float *values = (float *)track->values; // the scene's own copy
    size_t width = snw_kind_width(track->kind);
    size_t count = (size_t)track->key_count * snw_values_per_key(track->interpolation);
    double factor = track->kind == SNW_TRACK_ROTATION ? basis->handedness : basis->scale;
    for (size_t i = 0; i < count; i++, values += width) {
        snw_vec3 v = {values[0], values[1], values[2]};
        v = track->kind == SNW_TRACK_SCALE ? permute(basis, v) : convert_vector(basis, v, factor);
        values[0] = v.x;
        values[1] = v.y;
        values[2] = v.z;
    }
}

static bool is_identity(const snw_basis *basis) {
    for (int32_t i = 0; i < 3; i++)
        if (basis->source[i] != i || basis->sign[i] != 1)
            return false;
    return basis->scale == 1;
}

bool snw_scene_convert(snw_import *import, snw_scene *scene) {
    snw_basis from_file;
    if (!read_scene_basis(scene, &from_file))
        return snw_import_fail(import, SNW_ERROR_DATA, "its axes are not three different directions");
    if (!(scene->unit >= 1e-12 && scene->unit <= 1e12))
        return snw_import_fail(import, SNW_ERROR_DATA, "its unit is not between 1e-12 and 1e12 metres");
    snw_basis to_caller = snw_basis_make(import->desc->axes, import->desc->scale);
    snw_basis basis = compose(&from_file, &to_caller);
    if (is_identity(&basis))
        return true;
    for (int32_t i = 0; i < scene->node_count; i++)
        scene->nodes[i].rest = snw_basis_transform(&basis, scene->nodes[i].rest);
    convert_binds(&basis, scene->binds, scene->bind_count);
    for (int32_t i = 0; i < scene->mesh_count; i++)
        convert_mesh(&basis, &scene->meshes[i]);
    for (int32_t i = 0; i < scene->clip_count; i++)
        for (int32_t j = 0; j < scene->clips[i].track_count; j++)
            convert_track(&basis, &scene->clips[i].tracks[j]);
    return true;
}
