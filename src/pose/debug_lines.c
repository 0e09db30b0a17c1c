// Lines that show bones, axes, bounds and paths, written to a list that the caller draws.
#include "sinew/debug.h"

void snw_debug_line(snw_line_list *list, snw_vec3 from, snw_vec3 to, uint32_t color) {
    if (list->count >= list->capacity) {
        if (list->dropped < INT32_MAX)
            list->dropped++;
        return;
    }
    if (list->placement) {
        from = snw_matrix_point(list->placement, from);
        to = snw_matrix_point(list->placement, to);
    }
    list->lines[list->count++] = (snw_line){.from = from, .to = to, .color = color};
}

void snw_debug_cross(snw_line_list *list, snw_vec3 point, float size, uint32_t color) {
    snw_matrix identity = snw_matrix_identity();
    for (int32_t axis = 0; axis < 3; axis++) {
        snw_vec3 arm = snw_vec3_scale(snw_matrix_column(&identity, axis), size / 2);
        snw_debug_line(list, snw_vec3_sub(point, arm), snw_vec3_add(point, arm), color);
    }
}

void snw_debug_bones(snw_line_list *list, const snw_skeleton *skeleton, const snw_matrix *matrices) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    for (int32_t joint = 0; joint < rig->joint_count; joint++) {
        int32_t parent = rig->joints[joint].parent;
        if (parent != SNW_NONE)
            snw_debug_line(list, snw_matrix_position(&matrices[parent]), snw_matrix_position(&matrices[joint]),
                           SNW_COLOR_BONE);
    }
}

void snw_debug_axes(snw_line_list *list, const snw_matrix *matrices, int32_t count, float length) {
    static const uint32_t colors[3] = {SNW_COLOR_X, SNW_COLOR_Y, SNW_COLOR_Z};
    for (int32_t i = 0; i < count; i++) {
        snw_vec3 origin = snw_matrix_position(&matrices[i]);
        for (int32_t axis = 0; axis < 3; axis++) {
            snw_vec3 direction = snw_vec3_normalize(snw_matrix_column(&matrices[i], axis));
            snw_debug_line(list, origin, snw_vec3_add(origin, snw_vec3_scale(direction, length)), colors[axis]);
        }
    }
}

// A corner's index has a bit for each axis, which is set on the box's upper side.
static snw_vec3 box_corner(snw_box box, int32_t corner) {
    return (snw_vec3){.x = corner & 1 ? box.max.x : box.min.x,
                      .y = corner & 2 ? box.max.y : box.min.y,
                      .z = corner & 4 ? box.max.z : box.min.z};
}

void snw_debug_bounds(snw_line_list *list, snw_box box) {
    if (box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z)
        return;
    // Each edge is drawn once, from its lower corner.
    for (int32_t corner = 0; corner < 8; corner++)
        for (int32_t bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                snw_debug_line(list, box_corner(box, corner), box_corner(box, corner | bit), SNW_COLOR_BOUNDS);
}

void snw_debug_path(snw_line_list *list, const snw_vec3 *points, int32_t count) {
    for (int32_t i = 1; i < count; i++)
        snw_debug_line(list, points[i - 1], points[i], SNW_COLOR_PATH);
}

void snw_debug_root_path(snw_line_list *list, const snw_clip *clip) {
    const snw_clip_info *info = snw_clip_data(clip);
    for (int32_t i = 1; i < info->root_key_count; i++)
        snw_debug_line(list, info->root_keys[i - 1].motion.translation, info->root_keys[i].motion.translation,
                       SNW_COLOR_PATH);
}
