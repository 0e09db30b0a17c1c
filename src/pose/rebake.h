// What the calls that derive one clip from another share.
#ifndef SNW_POSE_REBAKE_H
#define SNW_POSE_REBAKE_H

#include "asset/clip.h"
#include "sinew/clip_edit.h"

// snw_clip_key_times into an arena. NULL if memory runs out.
float *snw_gather_key_times(const snw_clip *clip, snw_arena *arena, int32_t *count);

// Describes a clip like `source` on `skeleton`, with the precision that the source's own error leaves.
snw_clip_desc snw_derived_clip_desc(const snw_clip *source, const snw_skeleton *skeleton);

// The motion that leads from `from` to `to`, in the frame of `from`.
snw_motion snw_motion_between(snw_motion from, snw_motion to, snw_axes axes);

// A rotation's turn about the up axis, from -pi to pi.
float snw_quat_yaw(snw_quat q, snw_axes axes);

#endif
