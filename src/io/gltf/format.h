// The numbers and words of the glTF 2.0 specification that both the reader and the writer use.
#ifndef SNW_IO_GLTF_FORMAT_H
#define SNW_IO_GLTF_FORMAT_H

#include "core/memory.h"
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

// Where in a node KHR_animation_pointer finds its visibility, and how the name of the channel that holds it ends.
#define GLTF_VISIBILITY_PATH "extensions/KHR_node_visibility/visible"
#define GLTF_VISIBILITY_ENDING ".visible"

// A vertex's joints and weights come in sets of this many: JOINTS_0, JOINTS_1 and so on.
enum { GLTF_INFLUENCES_PER_SET = 4 };

// Significant digits: enough to read a float back exactly, as many as print a typed number as it was typed, and enough
// for a double.
enum { GLTF_FLOAT_DIGITS = 9, GLTF_KEPT_DIGITS = 15, GLTF_DOUBLE_DIGITS = 17 };

// Compact and terminated. NULL if the arena fails.
struct json_t;
const char *snw_gltf_print(snw_arena *arena, const struct json_t *json, int digits);

// A tree whose integers were parsed as reals would print 1 as 1.0, which strict readers refuse as an index. This makes
// the whole numbers in an array or an object integers again. Failure is left in the arena.
void snw_gltf_restore_integers(snw_arena *arena, struct json_t *json);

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
