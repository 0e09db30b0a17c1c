// What each of the four conventions of snw_axes calls up and front.
#ifndef SNW_CORE_AXES_H
#define SNW_CORE_AXES_H

#include "sinew/skeleton.h"

// 1 for Y, 2 for Z.
static inline int snw_up_axis(snw_axes axes) {
    return axes == SNW_Z_UP || axes == SNW_Z_UP_LEFT_HANDED ? 2 : 1;
}

static inline snw_vec3 snw_up_vector(snw_axes axes) {
    return snw_up_axis(axes) == 1 ? (snw_vec3){0, 1, 0} : (snw_vec3){0, 0, 1};
}

static inline snw_vec3 snw_front_vector(snw_axes axes) {
    return snw_up_axis(axes) == 1 ? (snw_vec3){0, 0, 1} : (snw_vec3){0, axes == SNW_Z_UP ? -1.0f : 1.0f, 0};
}

// 1 for right-handed axes, and -1 for left-handed.
static inline float snw_handedness(snw_axes axes) {
    return axes == SNW_Y_UP || axes == SNW_Z_UP ? 1.0f : -1.0f;
}

#endif
