// Taking root motion out of a clip along a path of the caller's.
#ifndef SNW_COOK_ROOT_MOTION_H
#define SNW_COOK_ROOT_MOTION_H

#include "pose/motion.h"

// Where the root is to be at a time of the clip, in the clip's own space.
typedef snw_motion snw_path_fn(const void *user, float seconds);

// As snw_clip_extract_root_motion, for a clip that has none. The root keys begin at the origin, with no yaw.
snw_clip *snw_clip_extract_path(const snw_clip *clip, int32_t joint, snw_path_fn *path_at, const void *user,
                                snw_error *error);

#endif
