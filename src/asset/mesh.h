// A mesh owns copies of its arrays. Each vertex's influences are sorted by weight, and padded for the skinning kernel.
#ifndef SNW_ASSET_MESH_H
#define SNW_ASSET_MESH_H

#include "core/memory.h"
#include "sinew/mesh.h"

struct snw_mesh {
    snw_arena arena;
    snw_references references;
    snw_mesh_desc data;
};

// The vertex that a morph's offset belongs to. A morph that lists none moves them in order.
static inline uint32_t snw_morph_vertex(const snw_morph *morph, uint32_t offset) {
    return morph->vertices ? morph->vertices[offset] : offset;
}

#endif
