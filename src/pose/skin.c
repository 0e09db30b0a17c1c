// Morphing and skinning on the CPU.
#include "asset/mesh.h"
#include "asset/skeleton.h"
#include "core/assert.h"
#include "core/error.h"

#include <string.h>

static snw_skin_stream make_skin_stream(const void *in, size_t width, void *out, uint32_t stride_bytes) {
    return (snw_skin_stream){.in = in,
                             .in_stride = width,
                             .out = in ? out : NULL,
                             .out_stride = stride_bytes ? stride_bytes / sizeof(float) : width};
}

// Copies the vectors to the output, which then is the input too.
static void move_to_output(snw_skin_stream *stream, size_t count) {
    if (!stream->out)
        return;
    if (stream->out_stride == 3)
        memcpy(stream->out, stream->in, count * sizeof(snw_vec3));
    else
        for (size_t v = 0; v < count; v++)
            memcpy(stream->out + v * stream->out_stride, stream->in + 3 * v, sizeof(snw_vec3));
    stream->in = stream->out;
    stream->in_stride = stream->out_stride;
}

static void add_offsets(const snw_morph *morph, const snw_vec3 *offsets, float weight, const snw_skin_stream *stream) {
    if (!offsets || !stream->out)
        return;
    for (uint32_t i = 0; i < (uint32_t)morph->count; i++) {
        float *vertex = stream->out + snw_morph_vertex(morph, i) * stream->out_stride;
        vertex[0] += offsets[i].x * weight;
        vertex[1] += offsets[i].y * weight;
        vertex[2] += offsets[i].z * weight;
    }
}

static void apply_morphs(const snw_mesh_desc *mesh, const float *channels, snw_skin_stream *positions,
                         snw_skin_stream *normals) {
    move_to_output(positions, (size_t)mesh->vertex_count);
    move_to_output(normals, (size_t)mesh->vertex_count);
    for (int32_t m = 0; channels && m < mesh->morph_count; m++) {
        const snw_morph *morph = &mesh->morphs[m];
        float weight = channels[morph->channel];
        if (weight == 0)
            continue;
        add_offsets(morph, morph->positions, weight, positions);
        add_offsets(morph, morph->normals, weight, normals);
    }
}

void snw_mesh_morph(const snw_mesh *mesh, const float *channels, snw_vec3 *positions, snw_vec3 *normals) {
    snw_skin_stream moved = make_skin_stream(mesh->data.positions, 3, positions, 0);
    snw_skin_stream turned = make_skin_stream(mesh->data.normals, 3, normals, 0);
    if (mesh->data.vertex_count > 0)
        apply_morphs(&mesh->data, channels, &moved, &turned);
}

static bool is_any_morph_on(const snw_mesh_desc *mesh, const float *channels) {
    for (int32_t m = 0; channels && m < mesh->morph_count; m++)
        if (channels[mesh->morphs[m].channel] != 0)
            return true;
    return false;
}

// A rotation with an even scale has rows of one length, each along the cross product of the others.
static bool distorts(const snw_matrix *matrix) {
    const float tolerance = 2e-3f; // which lets a normal be off by about a tenth of a degree
    snw_vec3 rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = snw_vec3_make(matrix->m[i][0], matrix->m[i][1], matrix->m[i][2]);
    float square = snw_vec3_dot(rows[0], rows[0]);
    float error = fabsf(snw_vec3_dot(rows[1], rows[1]) - square) + fabsf(snw_vec3_dot(rows[2], rows[2]) - square) +
                  fabsf(snw_vec3_dot(rows[0], rows[1])) + fabsf(snw_vec3_dot(rows[0], rows[2])) +
                  fabsf(snw_vec3_dot(rows[1], rows[2]));
    return error > tolerance * square || snw_vec3_dot(snw_vec3_cross(rows[0], rows[1]), rows[2]) < 0;
}

static bool is_distorted(const snw_mesh *mesh, const snw_matrix *matrices) {
    for (int32_t i = 0; i < mesh->used_bind_count; i++)
        if (distorts(&matrices[mesh->used_binds[i]]))
            return true;
    return false;
}

static void skin_mesh(const snw_mesh *whole, const snw_matrix *matrices, const float *channels,
                      const snw_vertex_buffers *out) {
    const snw_mesh_desc *mesh = &whole->data;
    SNW_ASSERT(mesh->influence_count % SNW_INFLUENCE_MULTIPLE == 0);
    snw_skin_job job = {.matrices = matrices,
                        .matrix_size = sizeof *matrices,
                        .binds = mesh->binds,
                        .weights = mesh->weights,
                        .positions = make_skin_stream(mesh->positions, 3, out->positions, out->position_stride),
                        .normals = make_skin_stream(mesh->normals, 3, out->normals, out->normal_stride),
                        .tangents = make_skin_stream(mesh->tangents, 4, out->tangents, out->tangent_stride),
                        .influence_count = mesh->influence_count,
                        .vertex_count = mesh->vertex_count};
    job.distorts = (job.normals.out || job.tangents.out) && is_distorted(whole, matrices);
    if (is_any_morph_on(mesh, channels))
        apply_morphs(mesh, channels, &job.positions, &job.normals);
    mesh->skeleton->kernels->skin(&job);
}

void snw_mesh_skin(const snw_mesh *mesh, const snw_matrix *matrices, const float *channels, snw_vec3 *positions,
                   snw_vec3 *normals) {
    skin_mesh(mesh, matrices, channels, &(snw_vertex_buffers){.positions = positions, .normals = normals});
}

static bool is_float_buffer(const void *first, uint32_t stride, size_t width) {
    bool is_aligned = (uintptr_t)first % sizeof(float) == 0 && stride % sizeof(float) == 0;
    return !first || (is_aligned && (stride == 0 || stride >= width * sizeof(float)));
}

snw_status snw_mesh_skin_into(const snw_mesh *mesh, const snw_matrix *matrices, const float *channels,
                              const snw_vertex_buffers *out) {
    snw_vertex_buffers own;
    if (!SNW_READ_DESC(snw_vertex_buffers, &own, out, NULL) || !own.positions)
        return SNW_ERROR_ARGUMENT;
    if (!is_float_buffer(own.positions, own.position_stride, 3) ||
        !is_float_buffer(own.normals, own.normal_stride, 3) || !is_float_buffer(own.tangents, own.tangent_stride, 4))
        return SNW_ERROR_ARGUMENT;
    skin_mesh(mesh, matrices, channels, &own);
    return SNW_OK;
}
