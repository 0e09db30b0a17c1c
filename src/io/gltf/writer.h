// What the parts of the glTF writer share: a Jansson tree, and the binary chunk that its accessors point into. The tree
// is either made afresh from a model, or is the file that the model came from. Clips are added to both alike.
//
// Jansson gives NULL for a value that it could not allocate, and refuses NULL wherever a value is due, as for "o" in
// json_pack. So a failure travels up to snw_glb_set or snw_glb_append, which leave it in the arena, and then no file is
// written. Add to the tree only through those two, and never with json_pack's "o*" or "o?", which would hide it.
#ifndef SNW_IO_GLTF_WRITER_H
#define SNW_IO_GLTF_WRITER_H

#include "core/names.h"
#include "io/gltf/format.h"
#include "io/scene/output.h"

#include <jansson.h>

// Channels of the skeleton that one channel of an animation drives: a node's morph weights, or its visibility.
typedef struct glb_floats {
    int32_t node;
    const int32_t *channels;
    int32_t count;
    bool is_visibility;
} glb_floats;

typedef struct glb_writer {
    snw_arena arena;
    const snw_model_desc *model;
    const snw_skeleton_desc *skeleton;
    const char *path;
    snw_report *report;
    json_t *root;
    snw_output binary;
    int digits;
    snw_name_table known_items; // see snw_glb_add_once

    // What clips move.
    int32_t *node_of_joint;
    glb_floats *floats;
    int32_t float_count;

    // Only for a fresh tree.
    int32_t *images; // for each image of the model, or SNW_NONE
    bool *mirrors;   // for each joint, at rest and in model space
} glb_writer;

// What a buffer view is bound as.
typedef enum glb_target { GLB_NO_TARGET = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 } glb_target;

typedef struct glb_elements {
    const void *items;
    int32_t count;
    int32_t width; // components in each
    gltf_component component;
    glb_target target;
    bool has_bounds; // glTF requires those of positions and of key times
} glb_elements;

// write_values.c. These three take over `value`, and may free it at once, so finish a value before adding it. `object`
// and `value` may be NULL after a failure.
void snw_glb_set(glb_writer *writer, json_t *object, const char *key, json_t *value);

// Appends to the array at `key`, and returns the index. The first call makes the array, as glTF allows no empty ones.
int32_t snw_glb_append(glb_writer *writer, json_t *object, const char *key, json_t *value);

// The same for an array of the root, unless this call has already put an equal value there.
int32_t snw_glb_add_once(glb_writer *writer, const char *key, json_t *value);

// The object at `key`, which is made if there is none.
json_t *snw_glb_member(glb_writer *writer, json_t *object, const char *key);
json_t *snw_glb_node(const glb_writer *writer, int32_t index);

// Lists an extension in "extensionsUsed" or "extensionsRequired".
void snw_glb_declare(glb_writer *writer, const char *list, const char *extension);

json_t *snw_glb_name(glb_writer *writer, const char *name);
json_t *snw_glb_floats(const void *floats, int32_t count);

// Copies data into the binary chunk, and returns where it starts.
size_t snw_glb_add_bytes(glb_writer *writer, const void *bytes, size_t size);

// The same, but these return the index of its buffer view or accessor.
int32_t snw_glb_add_view(glb_writer *writer, const void *bytes, size_t size, glb_target target);
int32_t snw_glb_add_accessor(glb_writer *writer, glb_elements elements);

// An accessor of offsets, which is sparse if most are zero.
int32_t snw_glb_add_offsets(glb_writer *writer, const snw_vec3 *offsets, int32_t count);

// write_nodes.c makes the whole of a fresh tree, but for its clips. It has write_meshes.c put `count` meshes of the
// model on a node, which returns whether they need the skin.
void snw_glb_write_model(glb_writer *writer);
bool snw_glb_write_mesh(glb_writer *writer, const snw_mesh *const *meshes, int32_t count, int32_t node);

// write_materials.c
void snw_glb_write_images(glb_writer *writer);
int32_t snw_glb_write_material(glb_writer *writer, const snw_mesh_desc *mesh);

// write_source.c. If the export's source can be kept, this makes it the tree, and marks in `moved` what its own clips
// move. Otherwise it gives the fresh tree what it can. Returns false if the source cannot be read.
typedef struct glb_moved {
    uint8_t *joints; // for each, a bit for each snw_track_kind
    bool *channels;
} glb_moved;

bool snw_glb_keep_source(glb_writer *writer, const snw_export_desc *desc, const glb_moved *moved, bool *is_kept,
                         snw_error *error);

// write_animations.c. `moved` has what the tree's own animations move, and is added to.
void snw_glb_write_animations(glb_writer *writer, const snw_clip *const *clips, int32_t count, const glb_moved *moved);

#endif
