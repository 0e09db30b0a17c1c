#include "pose/motion.h"

#include "core/axes.h"
#include "core/geometry.h"

snw_vec3 snw_turn_by_yaw(snw_vec3 v, float yaw, snw_axes axes) {
    float cosine = snw_cos(yaw);
    float sine = snw_sin(yaw);
    if (snw_is_z_up(axes))
        return (snw_vec3){v.x * cosine - v.y * sine, v.x * sine + v.y * cosine, v.z};
    return (snw_vec3){v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

snw_motion snw_motion_then(snw_motion first, snw_motion second, snw_axes axes) {
    snw_append_motion(&first, second, axes);
    return first;
}

snw_transform snw_motion_transform(snw_motion motion, snw_axes axes) {
    return (snw_transform){.translation = motion.translation,
                           .rotation = snw_quat_from_axis_angle(snw_up_vector(axes), motion.yaw),
                           .scale = {1, 1, 1}};
}

float snw_quat_yaw(snw_quat q, snw_axes axes) {
    return snw_signed_angle(snw_is_z_up(axes) ? q.z : q.y, q.w);
}
