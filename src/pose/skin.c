// Morphing and skinning on the CPU.
#include "asset/mesh.h"
#include "asset/skeleton.h"

#include <string.h>

static void add_offsets(const snw_morph *morph, const snw_vec3 *offsets, float weight, snw_vec3 *out) {
    for (uint32_t i = 0; i < (uint32_t)morph->count; i++) {
        snw_vec3 *vertex = &out[morph->vertices ? morph->vertices[i] : i];
        *vertex = snw_vec3_add(*vertex, snw_vec3_scale(offsets[i], weight));
    }
}

void snw_mesh_morph(const snw_mesh *mesh, const float *channels, snw_vec3 *positions, snw_vec3 *normals) {
    const snw_mesh_desc *data = &mesh->data;
    if (data->vertex_count == 0)
        return;
    memcpy(positions, data->positions, (size_t)data->vertex_count * sizeof *positions);
    if (normals)
        memcpy(normals, data->normals, (size_t)data->vertex_count * sizeof *normals);
    for (const snw_morph *morph = data->morphs; channels && morph < data->morphs + data->morph_count; morph++) {
        float weight = channels[morph->channel];
        if (weight != 0)
            add_offsets(morph, morph->positions, weight, positions);
        if (weight != 0 && normals && morph->normals)
            add_offsets(morph, morph->normals, weight, normals);
    }
}

void snw_mesh_skin(const snw_mesh *mesh, const snw_matrix *matrices, const float *channels, snw_vec3 *positions,
                   snw_vec3 *normals) {
    const snw_mesh_desc *data = &mesh->data;
    bool morphs = channels && data->morph_count > 0;
    if (morphs)
        snw_mesh_morph(mesh, channels, positions, normals);
    data->skeleton->kernels->skin(&(snw_skin_job){.matrices = matrices,
                                                  .matrix_size = sizeof *matrices,
                                                  .binds = data->binds,
                                                  .weights = data->weights,
                                                  .positions = morphs ? positions : data->positions,
                                                  .normals = morphs ? normals : data->normals,
                                                  .out_positions = positions,
                                                  .out_normals = normals,
                                                  .influence_count = data->influence_count,
                                                  .vertex_count = data->vertex_count});
}
