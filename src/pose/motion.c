#include "pose/motion.h"

#include "core/axes.h"
#include "core/geometry.h"

snw_vec3 snw_turn_about_up(snw_vec3 v, float yaw, snw_axes axes) {
    if (yaw == 0)
        return v;
    float cosine = snw_cos(yaw);
    float sine = snw_sin(yaw);
    if (snw_is_z_up(axes))
        return (snw_vec3){v.x * cosine - v.y * sine, v.x * sine + v.y * cosine, v.z};
    return (snw_vec3){v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

snw_motion snw_motion_then(snw_motion first, snw_motion second, snw_axes axes) {
    snw_vec3 onward = snw_turn_about_up(second.translation, first.yaw, axes);
    return (snw_motion){.translation = snw_vec3_add(first.translation, onward), .yaw = first.yaw + second.yaw};
}

snw_motion snw_motion_between(snw_motion from, snw_motion to, snw_axes axes) {
    snw_vec3 travel = snw_vec3_sub(to.translation, from.translation);
    return (snw_motion){.translation = snw_turn_about_up(travel, -from.yaw, axes), .yaw = to.yaw - from.yaw};
}

snw_transform snw_motion_transform(snw_motion motion, snw_axes axes) {
    return (snw_transform){.translation = motion.translation,
                           .rotation = snw_quat_from_axis_angle(snw_up_vector(axes), motion.yaw),
                           .scale = {1, 1, 1}};
}

float snw_quat_yaw(snw_quat q, snw_axes axes) {
    return snw_signed_angle(snw_is_z_up(axes) ? q.z : q.y, q.w);
}
