// A mesh owns copies of its arrays. Each vertex's influences are sorted by weight, and padded for the skinning kernel.
#ifndef SNW_ASSET_MESH_H
#define SNW_ASSET_MESH_H

#include "core/memory.h"
#include "sinew/mesh.h"

struct snw_mesh {
    snw_arena arena;
    snw_references references;
    snw_mesh_desc data;
    const uint16_t *used_binds; // each that has weight on some vertex, once
    int32_t used_bind_count;
    bool exceeds_radii; // of its binds, as a part from another file may
    bool is_plain;      // it was given none of the fields from `material` on, so version 1 of a pack's section holds it
};

// Gives `mesh` the vertices, skin and morphs of `owner`.
static inline void snw_take_vertices(snw_mesh_desc *mesh, const snw_mesh_desc *owner) {
    mesh->vertex_count = owner->vertex_count;
    mesh->positions = owner->positions;
    mesh->normals = owner->normals;
    mesh->tangents = owner->tangents;
    mesh->colors = owner->colors;
    mesh->uv_sets = owner->uv_sets;
    mesh->uv_set_count = owner->uv_set_count;
    mesh->influence_count = owner->influence_count;
    mesh->binds = owner->binds;
    mesh->weights = owner->weights;
    mesh->morphs = owner->morphs;
    mesh->morph_count = owner->morph_count;
}

// The nearest of the first `count` meshes that is `wanted`, or SNW_NONE. One that shares usually follows its owner.
static inline int32_t snw_find_earlier_mesh(const snw_mesh *const *meshes, int32_t count, const snw_mesh *wanted) {
    for (int32_t i = count - 1; wanted && i >= 0; i--)
        if (meshes[i] == wanted)
            return i;
    return SNW_NONE;
}

// The vertex that a morph's offset belongs to. A morph that lists none moves them in order.
static inline uint32_t snw_morph_vertex(const snw_morph *morph, uint32_t offset) {
    return morph->vertices ? morph->vertices[offset] : offset;
}

#endif
