// What the parts of the glTF writer share. Each top-level array is built as text of its own.
#ifndef SNW_IO_GLTF_WRITER_H
#define SNW_IO_GLTF_WRITER_H

#include "io/scene/output.h"

enum {
    GLB_NODES,
    GLB_MESHES,
    GLB_SKINS,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_IMAGES,
    GLB_ANIMATIONS,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_LISTS
};
enum { GLB_SHORT = 5123, GLB_INT = 5125, GLB_FLOAT = 5126, GLB_VERTICES = 34962, GLB_INDICES = 34963 };

typedef struct glb_writer {
    snw_arena arena;
    const snw_model_desc *model;
    const snw_skeleton_desc *skeleton;
    snw_output lists[GLB_LISTS], binary;
    int32_t counts[GLB_LISTS];
    int32_t *textures; // for each image, or SNW_NONE
} glb_writer;

// Opens the next object of a list, for the caller to close.
snw_output *snw_glb_item(glb_writer *writer, int32_t list);
void snw_glb_name(snw_output *out, const char *before, const char *name);

// Stores elements and returns their accessor. Floats of width 1 and 3 get bounds. `target` may be 0.
int32_t snw_glb_accessor(glb_writer *writer, const void *items, int32_t count, int32_t width, int32_t type,
                         int32_t target);

void snw_glb_mesh(glb_writer *writer, const snw_mesh_desc *mesh);
void snw_glb_animation(glb_writer *writer, const snw_clip *clip);

#endif
