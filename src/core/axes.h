// What each of the four conventions of snw_axes calls up and front. X is always along the ground.
#ifndef SNW_CORE_AXES_H
#define SNW_CORE_AXES_H

#include "core/geometry.h"
#include "sinew/skeleton.h"

static inline bool snw_is_z_up(snw_axes axes) {
    return axes == SNW_Z_UP || axes == SNW_Z_UP_LEFT_HANDED;
}

static inline snw_vec3 snw_up_vector(snw_axes axes) {
    return snw_is_z_up(axes) ? (snw_vec3){0, 0, 1} : (snw_vec3){0, 1, 0};
}

// The way that a character faces.
static inline snw_vec3 snw_front_vector(snw_axes axes) {
    if (axes == SNW_Z_UP)
        return (snw_vec3){0, -1, 0};
    if (axes == SNW_Z_UP_LEFT_HANDED)
        return (snw_vec3){0, 1, 0};
    return (snw_vec3){0, 0, 1};
}

// To the left of one who faces `front`, and as long as that is along the ground.
static inline snw_vec3 snw_left_vector(snw_axes axes, snw_vec3 front) {
    bool is_right_handed = axes == SNW_Y_UP || axes == SNW_Z_UP;
    return snw_vec3_scale(snw_vec3_cross(snw_up_vector(axes), front), is_right_handed ? 1.0f : -1.0f);
}

// The nearest of the six directions along an axis.
static inline snw_vec3 snw_nearest_axis(snw_vec3 v) {
    float largest = snw_largest_component(v);
    if (fabsf(v.y) == largest)
        return (snw_vec3){0, copysignf(1, v.y), 0};
    if (fabsf(v.z) == largest)
        return (snw_vec3){0, 0, copysignf(1, v.z)};
    return (snw_vec3){copysignf(1, v.x), 0, 0};
}

// Such as "+z", for the nearest axis.
static inline const char *snw_axis_name(snw_vec3 v) {
    v = snw_nearest_axis(v);
    if (v.x != 0)
        return v.x > 0 ? "+x" : "-x";
    if (v.y != 0)
        return v.y > 0 ? "+y" : "-y";
    return v.z > 0 ? "+z" : "-z";
}

#endif
