// The numbers and words of the glTF 2.0 specification that both the reader and the writer use.
#ifndef SNW_IO_GLTF_FORMAT_H
#define SNW_IO_GLTF_FORMAT_H

#include "io/scene/tracks.h"

// A .glb is a header (magic, version, length) and then chunks, each with a header of its own (length, type).
enum { GLB_VERSION = 2, GLB_HEADER_SIZE = 12, GLB_CHUNK_HEADER_SIZE = 8, GLB_ALIGNMENT = 4 };

typedef enum gltf_component {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
} gltf_component;

// A primitive's mode. Those between points and triangles are lines.
enum { GLTF_POINTS = 0, GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP = 5, GLTF_TRIANGLE_FAN = 6 };

// A vertex's joints and weights come in sets of this many: JOINTS_0, JOINTS_1 and so on.
enum { GLTF_INFLUENCES_PER_SET = 4 };

static inline size_t snw_gltf_component_size(gltf_component component) {
    if (component <= GLTF_UNSIGNED_BYTE)
        return 1;
    return component <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

// The type of an accessor whose elements have `width` components.
static inline const char *snw_gltf_type_name(int32_t width) {
    static const char *const names[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    SNW_ASSERT((width >= 1 && width <= 4) || width == 16);
    return names[width];
}

// The path of an animation channel's target.
static inline const char *snw_gltf_path_name(snw_track_kind kind) {
    static const char *const names[] = {[SNW_TRACK_TRANSLATION] = "translation",
                                        [SNW_TRACK_ROTATION] = "rotation",
                                        [SNW_TRACK_SCALE] = "scale",
                                        [SNW_TRACK_CHANNEL] = "weights"};
    return names[kind];
}

#endif
