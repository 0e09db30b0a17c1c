/// Lines that show a skeleton apart from its skin, for any renderer to draw.
///
/// Each call appends to a list in your memory, and none allocates. Positions are in the character's model space until
/// the list's placement moves them.
#ifndef SINEW_DEBUG_H
#define SINEW_DEBUG_H

#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Colours are 0xRRGGBB, in sRGB.
typedef enum snw_debug_color {
    SNW_COLOR_X = 0xE5383B,
    SNW_COLOR_Y = 0x38B000,
    SNW_COLOR_Z = 0x2D7DF6,
    SNW_COLOR_BONE = 0xFFB703,
    SNW_COLOR_TARGET = 0xF72585,
    SNW_COLOR_POLE = 0x9D4EDD,
    SNW_COLOR_PATH = 0x00B4D8,
    SNW_COLOR_BOUNDS = 0xADB5BD,
} snw_debug_color;

typedef struct snw_line {
    snw_vec3 from, to;
    uint32_t color;
} snw_line;

typedef struct snw_line_list {
    snw_line *lines;
    int32_t capacity;
    int32_t count;               ///< Of the lines written. Zero it to start a frame.
    int32_t dropped;             ///< Of the lines that did not fit.
    const snw_matrix *placement; ///< Applied to the lines as they are added, or NULL.
} snw_line_list;

SNW_API void snw_debug_line(snw_line_list *list, snw_vec3 from, snw_vec3 to, uint32_t color);

/// Three lines that cross at `point`, each `size` long.
SNW_API void snw_debug_cross(snw_line_list *list, snw_vec3 point, float size, uint32_t color);

/// A line to each joint from its parent. `matrices` is from snw_pose_model_matrices or snw_skeleton_rest_matrices.
SNW_API void snw_debug_bones(snw_line_list *list, const snw_skeleton *skeleton, const snw_matrix *matrices);

/// Three lines for each matrix, along its X, Y and Z. Each is `length` long, whatever the matrix's scale.
SNW_API void snw_debug_axes(snw_line_list *list, const snw_matrix *matrices, int32_t count, float length);

/// The twelve edges of a box, such as the bounds of snw_frame_desc. An empty box has none.
SNW_API void snw_debug_bounds(snw_line_list *list, snw_box box);

/// A line from each of `count` points to the next, such as the places where you have moved a character.
SNW_API void snw_debug_path(snw_line_list *list, const snw_vec3 *points, int32_t count);

/// The path through a clip's root keys, in the space where the clip starts. A clip without root keys has none.
SNW_API void snw_debug_root_path(snw_line_list *list, const snw_clip *clip);

/// For each two-bone, aim and chain modifier of an instance whose weight is above zero: a cross of `size` at its target
/// and a line to there from the joint that it moves, and likewise for a pole. It poses the instance, as snw_get_joints
/// does. All is in model space, a target in world space too, and a socket is where snw_get_socket has it.
SNW_API snw_status snw_debug_ik_targets(snw_line_list *list, snw_world *world, snw_instance instance, float size);

/// For a match node that is playing: the path that is wanted, in the colour of a target, and its take's, in that of a
/// bone. Each place has a line of `size` along its facing. All is in model space.
SNW_API snw_status snw_debug_match(snw_line_list *list, const snw_world *world, snw_instance instance, float size);

#ifdef __cplusplus
}
#endif
#endif
