// One instance of a geometry, on its way to becoming one mesh for each of its materials.
#ifndef SNW_IO_FBX_MESHES_H
#define SNW_IO_FBX_MESHES_H

#include "io/fbx/reader.h"

// The file positions, skins and morphs control points. A point becomes one vertex for each normal, UV and material that
// its corners have.
typedef struct fbx_vertex {
    int32_t point;
    int32_t part;
    int32_t sibling; // an earlier vertex of the same point, or SNW_NONE
} fbx_vertex;

typedef struct fbx_mesh {
    fbx_node *node;
    const fbx_object *geometry; // before version 7, the node's own object
    snw_vec3 *points;
    int32_t point_count;
    int32_t corner_count;
    int32_t *last_vertex; // of each point, or SNW_NONE
    fbx_vertex *vertices; // part after part
    int32_t vertex_count;
    snw_scene_mesh *parts;
    int32_t *part_starts; // the first vertex of each
    int32_t part_count;
    const char *uv_set_names[SNW_MAX_UV_SETS];
    int32_t uv_set_count;
} fbx_mesh;

// Room for the largest polygon of a mesh.
typedef struct fbx_triangulator {
    snw_vec3 *corners;
    int32_t *next, *previous; // a ring of the corners that have not been clipped yet
} fbx_triangulator;

// Clipping ears is cubic at worst. Past this many steps for each corner, what is left of a polygon becomes a fan.
enum { FBX_STEPS_PER_CORNER = 4096 };

// Splits the polygon in the first `count` corners into `count - 2` triangles of the same winding. Returns a measure of
// the work that this took.
int64_t snw_fbx_triangulate(const fbx_triangulator *polygon, int32_t count, int32_t *triangles);

bool snw_fbx_read_skin(fbx_reader *reader, const fbx_mesh *mesh);
bool snw_fbx_read_shapes(fbx_reader *reader, const fbx_mesh *mesh);

// A "video" is FBX's object for an image file. Call this before applying any material.
bool snw_fbx_index_videos(fbx_reader *reader);

// Its index in the scene, or SNW_NONE.
int32_t snw_fbx_texture_image(fbx_reader *reader, fbx_object *texture);

// `source` may be NULL.
bool snw_fbx_apply_material(fbx_reader *reader, const fbx_mesh *mesh, const fbx_object *source, int32_t first_polygon,
                            snw_scene_mesh *part);

#endif
