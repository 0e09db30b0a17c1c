// Travel over the ground: a translation, and then a turn about the up axis.
#ifndef SNW_POSE_MOTION_H
#define SNW_POSE_MOTION_H

#include "sinew/clip_edit.h"

snw_vec3 snw_turn_about_up(snw_vec3 v, float yaw, snw_axes axes);

// The motion that leads from `from` to `to`, in the frame of `from`.
snw_motion snw_motion_between(snw_motion from, snw_motion to, snw_axes axes);

static inline snw_matrix snw_motion_matrix(snw_motion motion, snw_axes axes) {
    return snw_matrix_from_transform(snw_motion_transform(motion, axes));
}

// A rotation's turn about the up axis, from -pi to pi.
float snw_quat_yaw(snw_quat q, snw_axes axes);

#endif
