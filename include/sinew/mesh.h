/// A mesh is a skinned triangle list with morph targets and one material.
#ifndef SINEW_MESH_H
#define SINEW_MESH_H

#include "sinew/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_mesh snw_mesh;

/// Offsets that a channel of the skeleton scales and adds to the vertices, before skinning.
typedef struct snw_morph {
    const char *name;
    int32_t channel;
    int32_t count;
    const uint32_t *vertices;  ///< Which vertices move. NULL means the first `count`.
    const snw_vec3 *positions; ///< `count` offsets.
    const snw_vec3 *normals;   ///< `count` offsets, or NULL.
} snw_morph;

typedef struct snw_mesh_desc {
    uint32_t size;
    const snw_allocator *allocator;
    const snw_skeleton *skeleton;
    const char *name;
    int32_t vertex_count;
    const snw_vec3 *positions;
    const snw_vec3 *normals; ///< By default they are computed from the triangles.
    const float *uvs;        ///< Two a vertex, with (0, 0) at the image's top left, or NULL.
    int32_t influence_count; ///< Per vertex. It is padded to a multiple of four, and sorted heaviest first.
    const uint16_t *binds;   ///< `influence_count` a vertex: indices of the skeleton's binds.
    const float *weights;    ///< `influence_count` a vertex, used as they are.
    const uint32_t *indices; ///< Three a triangle, counter-clockwise. None for points and lines.
    int32_t index_count;
    const snw_morph *morphs;
    int32_t morph_count;
    float color[4];  ///< Linear RGBA, which multiplies the texture. All zero means white.
    int32_t texture; ///< One more than the index of the model's image, or 0 for none.
} snw_mesh_desc;

SNW_API snw_mesh *snw_mesh_create(const snw_mesh_desc *desc, snw_error *error);
SNW_API void snw_mesh_destroy(snw_mesh *mesh);

/// Takes another reference to a mesh, to be given back with snw_mesh_destroy.
SNW_API snw_mesh *snw_mesh_retain(const snw_mesh *mesh);

/// The mesh's contents with every default filled in, valid while it lives.
SNW_API const snw_mesh_desc *snw_mesh_data(const snw_mesh *mesh);

/// Grows each bind's radius to cover the vertices that it moves, with every morph at full weight. Call it for each mesh
/// before making their skeleton (`desc->skeleton` is not read): clip precision and bounds rely on the radii.
SNW_API snw_status snw_mesh_measure(const snw_mesh_desc *desc, snw_bind *binds, int32_t bind_count, snw_error *error);

/// Writes the vertices with their morphs applied. `channels` holds one weight for each channel of the skeleton.
/// `normals` may be NULL. Any thread may call this; it does not allocate.
SNW_API void snw_mesh_morph(const snw_mesh *mesh, const float *channels, snw_vec3 *positions, snw_vec3 *normals);

/// Morphs and skins every vertex. `matrices` holds one skinning matrix for each bind of the skeleton. `channels` may
/// be NULL to skip morphs, and `normals` may be NULL; they are not normalised. Any thread may call this; it does not
/// allocate. Unlike joint matrices, the last bit of a vertex may differ between CPUs.
SNW_API void snw_mesh_skin(const snw_mesh *mesh, const snw_matrix *matrices, const float *channels, snw_vec3 *positions,
                           snw_vec3 *normals);

#ifdef __cplusplus
}
#endif
#endif
