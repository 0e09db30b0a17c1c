// Morphing and skinning on the CPU.
#include "asset/mesh.h"
#include "asset/skeleton.h"
#include "core/assert.h"

#include <string.h>

static void add_offsets(const snw_morph *morph, const snw_vec3 *offsets, float weight, snw_vec3 *out) {
    for (uint32_t i = 0; i < (uint32_t)morph->count; i++) {
        snw_vec3 *vertex = &out[snw_morph_vertex(morph, i)];
        *vertex = snw_add_scaled(*vertex, offsets[i], weight);
    }
}

void snw_mesh_morph(const snw_mesh *mesh, const float *channels, snw_vec3 *positions, snw_vec3 *normals) {
    const snw_mesh_desc *data = &mesh->data;
    if (data->vertex_count == 0)
        return;
    memcpy(positions, data->positions, (size_t)data->vertex_count * sizeof *positions);
    if (normals)
        memcpy(normals, data->normals, (size_t)data->vertex_count * sizeof *normals);
    if (!channels)
        return;
    for (int32_t m = 0; m < data->morph_count; m++) {
        const snw_morph *morph = &data->morphs[m];
        float weight = channels[morph->channel];
        if (weight == 0)
            continue;
        add_offsets(morph, morph->positions, weight, positions);
        if (normals && morph->normals)
            add_offsets(morph, morph->normals, weight, normals);
    }
}

void snw_mesh_skin(const snw_mesh *mesh, const snw_matrix *matrices, const float *channels, snw_vec3 *positions,
                   snw_vec3 *normals) {
    const snw_mesh_desc *data = &mesh->data;
    SNW_ASSERT(data->influence_count % SNW_INFLUENCE_MULTIPLE == 0);
    snw_skin_job job = {.matrices = matrices,
                        .matrix_size = sizeof *matrices,
                        .binds = data->binds,
                        .weights = data->weights,
                        .positions = data->positions,
                        .normals = data->normals,
                        .out_positions = positions,
                        .out_normals = normals,
                        .influence_count = data->influence_count,
                        .vertex_count = data->vertex_count};
    if (channels && data->morph_count > 0) {
        // The morphed vertices go to the output, and are skinned there in place.
        snw_mesh_morph(mesh, channels, positions, normals);
        job.positions = positions;
        job.normals = normals;
    }
    data->skeleton->kernels->skin(&job);
}
