#include "io/scene/basis.h"

snw_basis snw_basis_make(snw_axes axes, double scale) {
    switch (axes) {
    case SNW_Z_UP:
        return (snw_basis){{0, 2, 1}, {1, -1, 1}, 1, scale};
    case SNW_Y_UP_LEFT_HANDED:
        return (snw_basis){{0, 1, 2}, {-1, 1, 1}, -1, scale};
    case SNW_Z_UP_LEFT_HANDED:
        return (snw_basis){{0, 2, 1}, {1, 1, 1}, -1, scale};
    default:
        return (snw_basis){{0, 1, 2}, {1, 1, 1}, 1, scale};
    }
}

// Puts the scene's own basis and unit in front of `basis`.
static bool prepend_scene_basis(snw_basis *basis, const snw_scene *scene) {
    int32_t source[3] = {0}, used = 0;
    float sign[3] = {0};
    for (int32_t row = 0; row < 3; row++) {
        for (int32_t column = 0; column < 3; column++) {
            int8_t entry = scene->basis[row][column];
            if (!entry)
                continue;
            if (sign[row] != 0 || (entry != 1 && entry != -1))
                return false;
            source[row] = column;
            sign[row] = entry;
            used |= 1 << column;
        }
    }
    bool even = source[1] == (source[0] + 1) % 3;
    basis->handedness *= sign[0] * sign[1] * sign[2] * (even ? 1.0f : -1.0f);
    basis->scale *= scene->unit;
    for (int32_t i = 0; i < 3; i++) {
        basis->sign[i] *= sign[basis->source[i]];
        basis->source[i] = source[basis->source[i]];
    }
    return used == 7;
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
    for (int32_t i = 0; vectors && i < count; i++)
        vectors[i] = convert_vector(basis, vectors[i], factor);
}

snw_transform snw_basis_transform(const snw_basis *basis, snw_transform transform) {
    snw_quat q = transform.rotation;
    snw_vec3 axis = convert_vector(basis, (snw_vec3){q.x, q.y, q.z}, basis->handedness);
    return (snw_transform){convert_vector(basis, transform.translation, basis->scale),
                           {axis.x, axis.y, axis.z, q.w},
                           permute(basis, transform.scale)};
}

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

static void convert_mesh(const snw_basis *basis, snw_scene_mesh *mesh) {
    convert_binds(basis, &mesh->attachment, 1);
    convert_binds(basis, mesh->binds, mesh->bind_count);
    convert_vectors(basis, mesh->positions, mesh->vertex_count, basis->scale);
    convert_vectors(basis, mesh->normals, mesh->vertex_count, 1);
    for (int32_t i = 0; i < mesh->morph_count; i++) {
        convert_vectors(basis, mesh->morphs[i].positions, mesh->morphs[i].count, basis->scale);
        convert_vectors(basis, mesh->morphs[i].normals, mesh->morphs[i].count, 1);
    }
    for (int32_t i = 0; basis->handedness < 0 && i < mesh->index_count; i += 3) {
        uint32_t second = mesh->indices[i + 1];
        mesh->indices[i + 1] = mesh->indices[i + 2];
        mesh->indices[i + 2] = second;
    }
}

// Every conversion is linear, so it serves tangents as it does values.
static void convert_track(const snw_basis *basis, const snw_track *track) {
    if (track->kind == SNW_TRACK_CHANNEL)
        return;
    float *values = (float *)track->values; // the scene's own copy
    size_t width = track->kind == SNW_TRACK_ROTATION ? 4 : 3;
    size_t count = (size_t)track->key_count * (track->interpolation == SNW_CUBIC ? 3 : 1);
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
    snw_basis basis = snw_basis_make(import->desc->axes, import->desc->scale);
    if (!prepend_scene_basis(&basis, scene) || basis.handedness == 0)
        return snw_import_fail(import, SNW_ERROR_DATA, "its axes are not three different directions");
    if (!(scene->unit >= 1e-12 && scene->unit <= 1e12))
        return snw_import_fail(import, SNW_ERROR_DATA, "its unit is not between 1e-12 and 1e12 metres");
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
