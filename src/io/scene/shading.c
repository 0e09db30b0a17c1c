// Exporters do write NaN for degenerate faces. These attributes move nothing, so a slip in one costs only that value.
#include "core/geometry.h"
#include "io/scene/scene.h"

#include <string.h>

// Replaces each broken item of `width` floats. Returns how many there were. `items` may be NULL.
static int32_t replace_broken(void *items, int32_t count, size_t width, const float *replacement) {
    int32_t broken = 0;
    for (size_t i = 0; items && i < (size_t)count; i++) {
        float *item = (float *)items + i * width;
        if (snw_are_usable(item, width))
            continue;
        memcpy(item, replacement, width * sizeof *item);
        broken++;
    }
    return broken;
}

// Gives each normal that is zero the direction of the triangles around it.
static bool fill_normals(snw_import *import, snw_scene_mesh *mesh) {
    snw_vec3 *areas = SNW_NEW(import->arena, snw_vec3, mesh->vertex_count);
    if (!areas)
        return snw_import_fail_memory(import);
    for (int32_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        snw_vec3 origin = mesh->positions[corners[0]];
        snw_vec3 facing = snw_vec3_cross(snw_direction(origin, mesh->positions[corners[1]]),
                                         snw_direction(origin, mesh->positions[corners[2]]));
        for (int k = 0; k < 3; k++)
            areas[corners[k]] = snw_vec3_add(areas[corners[k]], facing);
    }
    for (int32_t v = 0; v < mesh->vertex_count; v++)
        if (snw_is_zero_vector(mesh->normals[v]))
            mesh->normals[v] = snw_vec3_normalize(areas[v]);
    return true;
}

static void warn_of_slips(snw_import *import, const snw_scene_mesh *mesh, int64_t count, const char *what) {
    if (count > 0)
        snw_import_warn(import, "mesh \"%s\": %lld of its %s are not numbers, or larger than 1e12, and were replaced",
                        mesh->name, (long long)count, what);
}

bool snw_scene_mend_shading(snw_import *import, snw_scene_mesh *mesh) {
    static const float zero[3] = {0}, white[4] = {1, 1, 1, 1}, along_x[4] = {1, 0, 0, 1};
    int32_t count = mesh->vertex_count;
    int32_t normals = replace_broken(mesh->normals, count, 3, zero);
    int64_t uvs = 0;
    for (int32_t i = 0; i < mesh->uv_set_count; i++)
        uvs += replace_broken(mesh->uv_sets[i], count, 2, zero);
    int64_t offsets = 0;
    for (int32_t i = 0; i < mesh->morph_count; i++)
        offsets += replace_broken(mesh->morphs[i].normals, mesh->morphs[i].count, 3, zero);
    warn_of_slips(import, mesh, normals, "normals");
    warn_of_slips(import, mesh, replace_broken(mesh->tangents, count, 4, along_x), "tangents");
    warn_of_slips(import, mesh, replace_broken(mesh->colors, count, 4, white), "vertex colours");
    warn_of_slips(import, mesh, uvs, "texture coordinates");
    warn_of_slips(import, mesh, offsets, "morphs' normals");
    return normals == 0 || fill_normals(import, mesh);
}
