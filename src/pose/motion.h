// Travel over the ground: a translation, and then a turn about the up axis.
#ifndef SNW_POSE_MOTION_H
#define SNW_POSE_MOTION_H

#include "core/axes.h"
#include "sinew/clip_edit.h"

// `yaw` is not zero.
snw_vec3 snw_turn_by_yaw(snw_vec3 v, float yaw, snw_axes axes);

// These are inline because an update does several of each for every clip that plays.

static inline snw_vec3 snw_turn_about_up(snw_vec3 v, float yaw, snw_axes axes) {
    return yaw == 0 ? v : snw_turn_by_yaw(v, yaw, axes);
}

static inline void snw_add_motion(snw_motion *sum, snw_motion motion, float weight) {
    sum->translation = snw_vec3_add(sum->translation, snw_vec3_scale(motion.translation, weight));
    sum->yaw += motion.yaw * weight;
}

// snw_motion_then, in place.
static inline void snw_append_motion(snw_motion *path, snw_motion next, snw_axes axes) {
    path->translation = snw_vec3_add(path->translation, snw_turn_about_up(next.translation, path->yaw, axes));
    path->yaw += next.yaw;
}

// The motion that leads from `from` to `to`, in the frame of `from`.
static inline snw_motion snw_motion_between(snw_motion from, snw_motion to, snw_axes axes) {
    snw_vec3 travel = snw_vec3_sub(to.translation, from.translation);
    return (snw_motion){.translation = snw_turn_about_up(travel, -from.yaw, axes), .yaw = to.yaw - from.yaw};
}

static inline snw_matrix snw_motion_matrix(snw_motion motion, snw_axes axes) {
    return snw_matrix_from_transform(snw_motion_transform(motion, axes));
}

// The snw_root_axis flags that root motion takes by default.
static inline uint32_t snw_ground_and_yaw(snw_axes axes) {
    if (snw_is_z_up(axes))
        return SNW_ROOT_X | SNW_ROOT_Y | SNW_ROOT_YAW;
    return SNW_ROOT_X | SNW_ROOT_Z | SNW_ROOT_YAW;
}

// A rotation's turn about the up axis, from -pi to pi.
float snw_quat_yaw(snw_quat q, snw_axes axes);

#endif
