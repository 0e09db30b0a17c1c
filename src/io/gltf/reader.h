// What the parts of the glTF reader share. A failure is sticky: after the first, getters return their fallbacks and no
// later message replaces it, so a run of reads can be checked once.
#ifndef SNW_IO_GLTF_READER_H
#define SNW_IO_GLTF_READER_H

#include "io/gltf/format.h"
#include "io/load/json.h"

enum {
    GLTF_REQUIRED = -1,   // as the fallback of snw_gltf_integer
    GLTF_ANY_COUNT = -1,  // as the count of an accessor
    GLTF_LONE_NUMBER = 0, // as the count of snw_gltf_floats, for one that is in no array
    GLTF_MOST_STRIDE = 256,
    GLTF_MOST_ELEMENTS = 6 * SNW_MAX_VERTICES, // of an accessor, as a mesh has about six indices for each vertex
};

typedef struct gltf_bytes {
    const uint8_t *bytes;
    size_t size;
} gltf_bytes;

// A JSON value that knows its path. `json` is NULL where the value is absent. It must not outlive its parent.
typedef struct gltf_value {
    const json_t *json;
    const struct gltf_value *parent;
    const char *key; // or NULL in an array
    int32_t index;
} gltf_value;

// An image is read when a material first uses it.
typedef struct gltf_image {
    bool is_read;
    int32_t scene_image; // or SNW_NONE if it is left out
} gltf_image;

// The compressed primitive that is being read, if there is one.
typedef struct gltf_draco {
    struct snw_draco *mesh;
    const json_t *primitive;
    gltf_value extensions, extension;
} gltf_draco;

typedef struct gltf_reader {
    snw_import *import;
    snw_scene *scene;
    gltf_value root, nodes, meshes, skins, accessors, views, buffers, materials, textures, images, animations;
    gltf_bytes binary_chunk;
    // These run parallel to the file's arrays.
    gltf_bytes *loaded_buffers, *loaded_views;
    int32_t *scene_nodes; // what each node has become, or SNW_NONE outside the scene
    const snw_material **loaded_materials;
    gltf_image *loaded_images;
    int32_t *skin_starts; // into the scene's binds, with one more at the end
    int32_t *mesh_uses;   // by the nodes that are still to be read
    gltf_draco draco;
    bool failed;
} gltf_reader;

// Finds the file's JSON and its arrays. `flags` are Jansson's. Returns the tree, for the caller to json_decref, or
// NULL.
json_t *snw_gltf_open(gltf_reader *reader, size_t flags);

bool snw_gltf_fail(gltf_reader *reader, const gltf_value *place, snw_status status, const char *format, ...)
    SNW_PRINTF(4, 5);

// Turns a fault of the file into a warning, so that the reader goes on, and returns whether there was one. Call it
// after reading something that the model can do without, and only if the reader had not failed before that.
bool snw_gltf_forgive(gltf_reader *reader);

// Zeroed memory. NULL after any failure, so that checking the last allocation checks all that went before.
void *snw_gltf_allocate(gltf_reader *reader, size_t count, size_t size);

gltf_value snw_gltf_member(const gltf_value *object, const char *key);
gltf_value snw_gltf_array(gltf_reader *reader, const gltf_value *object, const char *key);
gltf_value snw_gltf_item(const gltf_value *array, int32_t index);
int32_t snw_gltf_length(const gltf_value *array);

// A whole number from 0 to `most`. Gives 0 on failure.
int32_t snw_gltf_integer(gltf_reader *reader, const gltf_value *object, const char *key, int32_t fallback,
                         int32_t most);

// The item of `array` whose index `reference` holds. Its index is SNW_NONE if that is absent or wrong, and only the
// second allows it to be absent.
gltf_value snw_gltf_follow(gltf_reader *reader, gltf_value reference, const gltf_value *array);
gltf_value snw_gltf_follow_optional(gltf_reader *reader, gltf_value reference, const gltf_value *array);

const char *snw_gltf_string(gltf_reader *reader, const gltf_value *object, const char *key, const char *fallback);

// Leaves `out` as it is if the member is absent or wrong.
void snw_gltf_floats(gltf_reader *reader, const gltf_value *object, const char *key, float *out, int32_t count);

// The contents of a buffer, and of a buffer view, decompressed. These give no bytes on failure.
gltf_bytes snw_gltf_buffer(gltf_reader *reader, const gltf_value *buffer);
gltf_bytes snw_gltf_view(gltf_reader *reader, const gltf_value *view);
gltf_bytes snw_gltf_data_uri(gltf_reader *reader, const gltf_value *place, const char *uri);

// Whether it has any. One that stands in for compressed data need not.
bool snw_gltf_buffer_has_data(const gltf_reader *reader, const gltf_value *buffer);

bool snw_gltf_is_data_uri(const char *uri);

// A URI without its percent-encoding, or NULL.
const char *snw_gltf_uri_path(gltf_reader *reader, const char *uri);

// A fresh copy of the accessor that `reference` names, which must have `width` components, or NULL on failure. If
// `*count` is GLTF_ANY_COUNT it is set; otherwise the accessor must have that many elements.
float *snw_gltf_read_floats(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count);
uint32_t *snw_gltf_read_integers(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count);

// Offsets of some of a mesh's vertices, in rising order. Without `vertices` they are of all.
typedef struct gltf_offsets {
    const uint32_t *vertices;
    const snw_vec3 *values;
    int32_t count;
} gltf_offsets;

// Reads an accessor of `vertex_count` vectors that is zero but for its sparse elements, at the cost of those alone.
// Returns false if it is of another kind. A failure gives true, and no offsets.
bool snw_gltf_read_sparse_offsets(gltf_reader *reader, gltf_value reference, int32_t vertex_count, gltf_offsets *out);

// Between these two calls, a compressed primitive's attributes are read from its Draco data.
extern const bool snw_gltf_has_draco;
void snw_gltf_begin_draco(gltf_reader *reader, const gltf_value *primitive);
void snw_gltf_end_draco(gltf_reader *reader);

// Its triangles, whether or not an accessor stands for them. NULL if the primitive is not being read from Draco data.
uint32_t *snw_gltf_read_draco_indices(gltf_reader *reader, int32_t *count);

// Whether `reference` is one of those. If so, `*out` is what snw_gltf_read_floats or snw_gltf_read_integers gives.
bool snw_gltf_read_draco(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats,
                         void **out);

// Reads the nodes, with their skins and meshes.
void snw_gltf_read_nodes(gltf_reader *reader);

// Gives roles to the nodes that a VRM or VRMA file lists as its humanoid, and reads its avatar. It adds to the
// clips, so call it after they are read.
void snw_gltf_read_vrm(gltf_reader *reader);

// Call the first for every node that the second will be called for.
void snw_gltf_count_mesh(gltf_reader *reader, const gltf_value *node);
void snw_gltf_read_mesh(gltf_reader *reader, const gltf_value *node);

// attributes.c. The second gives `width` floats for each of `count` vertices, or NULL.
void snw_gltf_read_attributes(gltf_reader *reader, const gltf_value *attributes, snw_scene_mesh *mesh);
float *snw_gltf_read_shading(gltf_reader *reader, gltf_value reference, int32_t width, int32_t count);

// morphs.c gives a morph its offsets.
void snw_gltf_read_morph(gltf_reader *reader, const gltf_value *target, int32_t vertex_count, snw_scene_morph *morph);

// materials.c. The first gives NULL for a primitive without one, and the second an index in the scene or SNW_NONE.
const snw_material *snw_gltf_read_material(gltf_reader *reader, const gltf_value *primitive);
int32_t snw_gltf_read_image(gltf_reader *reader, const gltf_value *image);

void snw_gltf_read_animations(gltf_reader *reader);

// Replaces the rotations that are NaN while their node's scale is 0, with a warning.
void snw_gltf_mend_flat_keys(gltf_reader *reader, const snw_scene_clip *clip);

// These need the clip's duration.
void snw_gltf_read_annotations(gltf_reader *reader, const gltf_value *animation, snw_scene_clip *clip);

// curves.c. The second takes a track that has its times, and the rest of a pointer into a scene node's extras.
void snw_gltf_read_listed_curves(gltf_reader *reader, const gltf_value *animation, snw_scene_clip *clip);
void snw_gltf_read_pointed_curve(gltf_reader *reader, int32_t node, const char *path, const gltf_value *sampler,
                                 snw_track track, snw_scene_clip *clip);

static inline uint32_t snw_little_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << (8 * i);
    return value;
}

#endif
