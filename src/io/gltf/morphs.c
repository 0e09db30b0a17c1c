// A morph target, as the offsets of only those vertices that it moves.
#include "core/geometry.h"
#include "io/gltf/reader.h"

static gltf_offsets all_offsets(const float *values, int32_t vertex_count) {
    return (gltf_offsets){.values = (const snw_vec3 *)values, .count = values ? vertex_count : 0};
}

static gltf_offsets read_position_offsets(gltf_reader *reader, gltf_value reference, int32_t vertex_count) {
    gltf_offsets offsets = {0};
    if (!reference.json || snw_gltf_read_sparse_offsets(reader, reference, vertex_count, &offsets))
        return offsets;
    int32_t count = vertex_count;
    return all_offsets(snw_gltf_read_floats(reader, reference, 3, &count), vertex_count);
}

// These only shade, so a fault costs no more than them.
static gltf_offsets read_normal_offsets(gltf_reader *reader, gltf_value reference, int32_t vertex_count) {
    gltf_offsets offsets = {0};
    if (!reference.json || reader->failed)
        return offsets;
    if (!snw_gltf_read_sparse_offsets(reader, reference, vertex_count, &offsets))
        return all_offsets(snw_gltf_read_shading(reader, reference, 3, vertex_count), vertex_count);
    snw_gltf_forgive(reader);
    return offsets;
}

// Past the last, it is later than any vertex.
static uint32_t vertex_of_offset(const gltf_offsets *offsets, int32_t index) {
    if (index == offsets->count)
        return UINT32_MAX;
    return offsets->vertices ? offsets->vertices[index] : (uint32_t)index;
}

// Zero unless `*next` is the offset of `vertex`, and then that is moved on.
static snw_vec3 take_offset(const gltf_offsets *offsets, int32_t *next, uint32_t vertex) {
    if (!offsets->values || vertex_of_offset(offsets, *next) != vertex)
        return snw_vec3_make(0, 0, 0);
    return offsets->values[(*next)++];
}

// Returns how many vertices move, and stores them once `morph` has room.
static int32_t merge_offsets(const gltf_offsets *positions, const gltf_offsets *normals, const snw_scene_morph *morph) {
    int32_t count = 0;
    for (int32_t p = 0, n = 0; p < positions->count || n < normals->count;) {
        uint32_t vertex = SNW_MIN(vertex_of_offset(positions, p), vertex_of_offset(normals, n));
        snw_vec3 position = take_offset(positions, &p, vertex);
        snw_vec3 normal = take_offset(normals, &n, vertex);
        if (snw_is_zero_vector(position) && snw_is_zero_vector(normal))
            continue;
        if (morph->vertices && morph->positions) {
            morph->vertices[count] = vertex;
            morph->positions[count] = position;
        }
        if (morph->normals)
            morph->normals[count] = normal;
        count++;
    }
    return count;
}

void snw_gltf_read_morph(gltf_reader *reader, const gltf_value *target, int32_t vertex_count, snw_scene_morph *morph) {
    gltf_offsets positions = read_position_offsets(reader, snw_gltf_member(target, "POSITION"), vertex_count);
    gltf_offsets normals = read_normal_offsets(reader, snw_gltf_member(target, "NORMAL"), vertex_count);
    size_t count = (size_t)merge_offsets(&positions, &normals, morph);
    morph->vertices = snw_gltf_allocate(reader, count, sizeof(uint32_t));
    morph->normals = normals.values ? snw_gltf_allocate(reader, count, sizeof(snw_vec3)) : NULL;
    morph->positions = snw_gltf_allocate(reader, count, sizeof(snw_vec3));
    if (morph->positions)
        morph->count = merge_offsets(&positions, &normals, morph);
}
