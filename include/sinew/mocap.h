/// Cleaning up a capture: finding where it starts and where it loops, and putting it on the floor at the origin.
///
/// Up is the skeleton's, and forward is the way that its rest pose faces. So retarget a capture first if its own axes
/// or zero pose are odd. The searches give times for snw_clip_edit to trim by.
#ifndef SINEW_MOCAP_H
#define SINEW_MOCAP_H

#include "sinew/clip.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Finds the time at which a leading calibration pose is over, or 0 if there is none. That is a pose of any kind which
/// ends in a jump, or a humanoid's T-pose up to where its arms have come down.
SNW_API snw_status snw_clip_find_start(const snw_clip *clip, float *seconds, snw_error *error);

/// Narrows the range from `start` to `end` to the part that loops best: where the pose and its velocity come back
/// nearest, for how far they have been away. It lasts from 0.3 to 10 seconds. If no part of the range comes back, that
/// is SNW_ERROR_DATA.
SNW_API snw_status snw_clip_find_loop(const snw_clip *clip, float *start, float *end, snw_error *error);

typedef enum snw_placing {
    SNW_PLACE_ON_FLOOR = 1,  ///< Raises or lowers it, so that what it mostly stands or lies on is at height 0.
    SNW_PLACE_AT_ORIGIN = 2, ///< Moves and turns it to start over the origin, facing forward.
    SNW_PLACE_IN_PLACE = 4,  ///< Takes away its travel over the ground. A steady walk keeps its hips' sway.
} snw_placing;

/// A new clip, in which the whole body has been moved. `placing` combines snw_placing values. Any root motion is put
/// back into the joints.
SNW_API snw_clip *snw_clip_place(const snw_clip *clip, uint32_t placing, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
