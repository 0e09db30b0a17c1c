/// A mesh is a skinned triangle list with morph targets and one material.
#ifndef SINEW_MESH_H
#define SINEW_MESH_H

#include "sinew/material.h"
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
    /// By default a plain one, with `color` and `texture`. If it is given, those two are set from it, and `uvs` becomes
    /// its colour texture's coordinates with their transform applied: the three are all that a simple renderer needs.
    const snw_material *material;
    const float *const *uv_sets; ///< Each like `uvs`, but with no transform applied. By default `uvs` is the only one.
    int32_t uv_set_count;
    const float *tangents; ///< Four a vertex, or NULL. The bitangent is cross(normal, xyz) times the fourth, 1 or -1.
    const float *colors;   ///< Linear RGBA for each vertex, which multiplies the material's, or NULL.
    /// A mesh of the same skeleton whose vertices, skin and morphs this one uses in place of its own, or NULL. Their
    /// arrays then have the same addresses, so upload or skin them once.
    const snw_mesh *shares;
    const char *node;   ///< The name of the file's node that it is on, which is a joint unless that was pruned.
    bool is_hidden;     ///< Its file hides it, or it is a lower level of detail. See snw_load_desc.keep_hidden.
    int32_t detail;     ///< Its level in an FBX LOD group, from 0 for the finest.
    int32_t visibility; ///< One more than the index of a channel that clips show and hide it by, or 0 for none.
} snw_mesh_desc;

SNW_API snw_mesh *snw_mesh_create(const snw_mesh_desc *desc, snw_error *error);
SNW_API void snw_mesh_destroy(snw_mesh *mesh);

/// Takes another reference to a mesh, to be given back with snw_mesh_destroy.
SNW_API snw_mesh *snw_mesh_retain(const snw_mesh *mesh);

/// The mesh's contents with every default filled in, valid while it lives. Its `size` ends before `material`, so to
/// make a mesh from a copy with that and the later fields, set the copy's `size` again.
SNW_API const snw_mesh_desc *snw_mesh_data(const snw_mesh *mesh);

/// Whether to draw it. `channels` holds one weight for each channel of the skeleton, or is NULL for their rest values.
SNW_API bool snw_mesh_is_visible(const snw_mesh *mesh, const float *channels);

/// A vertex as a simple skinning shader takes it. It is all floats, which every graphics API can read.
typedef struct snw_vertex {
    snw_vec3 position;
    snw_vec3 normal;
    float uv[2];      ///< Zero if the mesh has none.
    float binds[4];   ///< Those of its four heaviest influences.
    float weights[4]; ///< Scaled up to make good any influences that are left out.
} snw_vertex;

/// Writes the mesh's `vertex_count` vertices, to be drawn with its indices. With `for_each_index` it writes
/// `index_count`, to be drawn without. `out` is never read, so it may be mapped GPU memory. Any thread may call this;
/// it does not allocate.
SNW_API void snw_mesh_interleave(const snw_mesh *mesh, bool for_each_index, snw_vertex *out);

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

/// Where snw_mesh_skin_into writes. The three may point into one buffer of your own vertices, whose other bytes are
/// left alone. Pointers and strides must be multiples of 4. Morphs are added up there, so with them it must be fast to
/// read.
typedef struct snw_vertex_buffers {
    uint32_t size;
    void *positions;          ///< Three floats a vertex.
    void *normals;            ///< Three floats a vertex, or NULL.
    void *tangents;           ///< Four floats a vertex, or NULL. Left alone if the mesh has none.
    uint32_t position_stride; ///< Bytes from one vertex to the next. By default they are packed.
    uint32_t normal_stride;
    uint32_t tangent_stride;
} snw_vertex_buffers;

/// snw_mesh_skin with tangents, and any layout. In both, normals stay square to the surface under uneven scale. It
/// fails with SNW_ERROR_ARGUMENT, and writes nothing, if `out` breaks its rules.
SNW_API snw_status snw_mesh_skin_into(const snw_mesh *mesh, const snw_matrix *matrices, const float *channels,
                                      const snw_vertex_buffers *out);

#ifdef __cplusplus
}
#endif
#endif
