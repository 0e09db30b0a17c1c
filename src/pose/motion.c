#include "pose/motion.h"

#include "asset/skeleton.h"

snw_vec3 snw_turn_about_up(snw_vec3 v, float yaw, snw_axes axes) {
    if (yaw == 0)
        return v;
    float c = snw_cos(yaw), s = snw_sin(yaw);
    if (snw_up_axis(axes) == 1)
        return (snw_vec3){v.x * c + v.z * s, v.y, v.z * c - v.x * s};
    return (snw_vec3){v.x * c - v.y * s, v.x * s + v.y * c, v.z};
}

snw_motion snw_motion_then(snw_motion first, snw_motion second, snw_axes axes) {
    return (snw_motion){snw_vec3_add(first.translation, snw_turn_about_up(second.translation, first.yaw, axes)),
                        first.yaw + second.yaw};
}

snw_motion snw_motion_between(snw_motion from, snw_motion to, snw_axes axes) {
    return (snw_motion){snw_turn_about_up(snw_vec3_sub(to.translation, from.translation), -from.yaw, axes),
                        to.yaw - from.yaw};
}

snw_transform snw_motion_transform(snw_motion motion, snw_axes axes) {
    snw_vec3 up = snw_up_axis(axes) == 1 ? (snw_vec3){0, 1, 0} : (snw_vec3){0, 0, 1};
    return (snw_transform){motion.translation, snw_quat_from_axis_angle(up, motion.yaw), {1, 1, 1}};
}

float snw_quat_yaw(snw_quat q, snw_axes axes) {
    float along = snw_up_axis(axes) == 1 ? q.y : q.z;
    return 2 * (q.w < 0 ? snw_atan2(-along, -q.w) : snw_atan2(along, q.w));
}
