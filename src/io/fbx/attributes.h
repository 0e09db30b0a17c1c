// A geometry's layer elements: values that may belong to a corner, a point, a polygon or the whole mesh.
#ifndef SNW_IO_FBX_ATTRIBUTES_H
#define SNW_IO_FBX_ATTRIBUTES_H

#include "io/fbx/meshes.h"

typedef enum fbx_mapping { FBX_BY_CORNER, FBX_BY_POINT, FBX_BY_POLYGON, FBX_BY_MESH } fbx_mapping;

typedef struct fbx_attribute {
    fbx_array values, indices;
    int32_t count; // of elements; 0 if the mesh lacks the attribute
    fbx_mapping mapping;
} fbx_attribute;

typedef struct fbx_corner {
    int32_t index, point, polygon;
} fbx_corner;

// SNW_NONE where the file gives none, as it does for polygons that were never unwrapped.
int32_t snw_fbx_element_at(const fbx_attribute *attribute, fbx_corner corner);

bool snw_fbx_read_material_choices(fbx_file *file, const fbx_mesh *mesh, fbx_attribute *out);

typedef struct fbx_shading {
    fbx_attribute normals, tangents, binormals, colors;
    fbx_attribute uv_sets[SNW_MAX_UV_SETS];
    int32_t uv_set_count;
} fbx_shading;

// It also gives the mesh the names of its sets of coordinates.
bool snw_fbx_read_shading(fbx_reader *reader, fbx_mesh *mesh, fbx_shading *out);

// Gives `vertices` an array for each attribute that there is. Failure is left in the arena.
void snw_fbx_allocate_shading(snw_arena *arena, const fbx_shading *shading, int32_t count, snw_scene_mesh *vertices);

void snw_fbx_shade_vertex(const fbx_shading *shading, fbx_corner corner, const snw_scene_mesh *vertices, size_t vertex);
bool snw_fbx_shade_alike(const snw_scene_mesh *vertices, size_t a, size_t b);

#endif
