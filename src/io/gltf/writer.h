// What the parts of the glTF writer share: a Jansson tree, and the binary chunk that its accessors point into.
//
// Jansson gives NULL for a value that it could not allocate, and refuses NULL wherever a value is due, as for "o" in
// json_pack. So a failure travels up to snw_glb_set or snw_glb_append, which leave it in the arena, and then no file is
// written. Add to the tree only through those two, and never with json_pack's "o*" or "o?", which would hide it.
#ifndef SNW_IO_GLTF_WRITER_H
#define SNW_IO_GLTF_WRITER_H

#include "io/gltf/format.h"
#include "io/scene/output.h"

#include <jansson.h>

typedef struct glb_writer {
    snw_arena arena;
    const snw_model_desc *model;
    const snw_skeleton_desc *skeleton;
    json_t *root;
    snw_output binary;
    int32_t *textures; // for each image of the model, or SNW_NONE
} glb_writer;

// What a buffer view is bound as.
typedef enum glb_target { GLB_NO_TARGET = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 } glb_target;

typedef struct glb_elements {
    const void *items;
    int32_t count;
    int32_t width; // components in each
    gltf_component component;
    glb_target target;
} glb_elements;

// write_values.c. These two take over `value`, and may free it at once, so finish a value before adding it. `object`
// and `value` may be NULL after a failure.
void snw_glb_set(glb_writer *writer, json_t *object, const char *key, json_t *value);

// Appends to the array at `key`, and returns the index. The first call makes the array, as glTF allows no empty ones.
int32_t snw_glb_append(glb_writer *writer, json_t *object, const char *key, json_t *value);

json_t *snw_glb_name(glb_writer *writer, const char *name);
json_t *snw_glb_floats(const void *floats, int32_t count);

// These copy data into the binary chunk, and return the index of its buffer view or accessor.
int32_t snw_glb_add_view(glb_writer *writer, const void *bytes, size_t size, glb_target target);
int32_t snw_glb_add_accessor(glb_writer *writer, glb_elements elements);

// write_nodes.c, write_meshes.c and write_animations.c
void snw_glb_write_nodes(glb_writer *writer);
void snw_glb_write_mesh(glb_writer *writer, const snw_mesh_desc *mesh);
void snw_glb_write_animation(glb_writer *writer, const snw_clip *clip);

// A joint's node has the joint's index, and the meshes' nodes follow.
static inline int32_t snw_glb_mesh_node(const glb_writer *writer, int32_t mesh) {
    return writer->skeleton->joint_count + mesh;
}

#endif
