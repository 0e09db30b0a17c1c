// What the parts of the glTF reader share. A failure is sticky: after the first, getters return their fallbacks and no
// later message replaces it, so a run of reads can be checked once.
#ifndef SNW_IO_GLTF_READER_H
#define SNW_IO_GLTF_READER_H

#include "io/load/json.h"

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

typedef struct gltf_node {
    int32_t scene_node; // or SNW_NONE outside the scene
    int32_t first_channel, channel_count;
} gltf_node;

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
    gltf_bytes *loaded_buffers, *loaded_views;
    gltf_node *node_states;
    int32_t *skin_starts;  // into the scene's binds, with one more at the end
    int32_t *scene_images; // two more than each image's index in the scene, or 0 until it is read
    int32_t *mesh_uses;    // by the nodes that are still to be read
    gltf_draco draco;
    bool failed;
} gltf_reader;

bool snw_gltf_fail(gltf_reader *reader, const gltf_value *place, snw_status status, const char *format, ...)
    SNW_PRINTF(4, 5);

// Zeroed memory. NULL after any failure, so that checking the last allocation checks all that went before.
void *snw_gltf_allocate(gltf_reader *reader, size_t count, size_t size);

gltf_value snw_gltf_member(const gltf_value *object, const char *key);
gltf_value snw_gltf_array(gltf_reader *reader, const gltf_value *object, const char *key);
gltf_value snw_gltf_item(const gltf_value *array, int32_t index);
int32_t snw_gltf_length(const gltf_value *array);

// A whole number from 0 to `most`. A negative fallback makes the member required. Gives 0 on failure.
int32_t snw_gltf_integer(gltf_reader *reader, const gltf_value *object, const char *key, int32_t fallback,
                         int32_t most);

// The item of `array` whose index `reference` holds. Its index is SNW_NONE if that is absent or wrong.
gltf_value snw_gltf_follow(gltf_reader *reader, gltf_value reference, const gltf_value *array, bool required);

const char *snw_gltf_string(gltf_reader *reader, const gltf_value *object, const char *key, const char *fallback);

// Leaves `out` as it is if the member is absent.
void snw_gltf_floats(gltf_reader *reader, const gltf_value *object, const char *key, float *out, int32_t count);

// The contents of a buffer view, decompressed. These give no bytes on failure.
gltf_bytes snw_gltf_view(gltf_reader *reader, const gltf_value *view);
gltf_bytes snw_gltf_data_uri(gltf_reader *reader, const gltf_value *place, const char *uri);

bool snw_gltf_is_data_uri(const char *uri);

// A URI without its percent-encoding, or NULL.
const char *snw_gltf_uri_path(gltf_reader *reader, const char *uri);

// A fresh copy of the accessor that `reference` names, which must have `width` components, or NULL on failure. If
// `*count` is not negative the accessor must have that many elements; otherwise it is set.
float *snw_gltf_read_floats(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count);
uint32_t *snw_gltf_read_integers(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count);

// Between these two calls, a compressed primitive's indices and attributes are read from its Draco data.
extern const bool snw_gltf_has_draco;
void snw_gltf_begin_draco(gltf_reader *reader, const gltf_value *primitive);
void snw_gltf_end_draco(gltf_reader *reader);

// Whether `reference` is one of those. If so, `*out` is what snw_gltf_read_floats or snw_gltf_read_integers gives.
bool snw_gltf_read_draco(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats,
                         void **out);

// Call the first for every node that the second will be called for.
void snw_gltf_count_mesh(gltf_reader *reader, const gltf_value *node);
void snw_gltf_read_mesh(gltf_reader *reader, const gltf_value *node);
void snw_gltf_read_material(gltf_reader *reader, const gltf_value *primitive, snw_scene_mesh *mesh);
void snw_gltf_read_animations(gltf_reader *reader);

static inline uint32_t snw_little_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << (8 * i);
    return value;
}

#endif
