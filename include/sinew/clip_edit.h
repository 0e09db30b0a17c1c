/// New clips from old ones. Each call leaves its source as it is, and returns a clip for the caller to destroy.
///
/// A call that changes motion compresses it again, so errors add up. Load the source at a finer precision than you
/// need: the result then takes what is left of its skeleton's default precision, up to seven times the source's.
/// Events, their payloads, markers and curves come along, and lose nothing.
#ifndef SINEW_CLIP_EDIT_H
#define SINEW_CLIP_EDIT_H

#include "sinew/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_clip_edit_desc {
    uint32_t size;
    const char *name; ///< By default the source's.
    float start;      ///< Trims the clip to begin here.
    float end;        ///< Trims the clip to end here. By default its end, which a later time means too.
    float loop_blend; ///< Eases the last so many seconds into the first pose, so that the clip loops without a pop.
                      ///< A step or a turn is kept; a sway that the feet do not share is eased away.
    float precision;  ///< Compresses again, to this precision.
    const snw_clip_event *events; ///< If not NULL, these replace the source's. Their times are after trimming.
    int32_t event_count;
    const snw_marker *markers; ///< Likewise.
    int32_t marker_count;
    /// The joint that root motion will be taken from, if any. `loop_blend` then keeps its travel along `root_axes`
    /// however small that is. A name that the clip's rig lacks means its hips.
    const char *root_motion;
    uint32_t root_axes;          ///< snw_root_axis values.
    const snw_payload *payloads; ///< One for each of `events`, or NULL for none. It is an error without `events`.
    /// Each replaces the source's curve of its name, or is added after those. Their times are after trimming.
    /// `loop_blend` changes no curve, so one that measures a distance or a phase still does.
    const snw_clip_curve *curves;
    int32_t curve_count;
} snw_clip_edit_desc;

/// Renames, trims, loops or annotates a clip. A change of name, events, markers or curves alone loses no precision.
SNW_API snw_clip *snw_clip_edit(const snw_clip *clip, const snw_clip_edit_desc *desc, snw_error *error);

/// Which parts of a joint's travel become root motion. Zero means the ground plane and yaw.
typedef enum snw_root_axis {
    SNW_ROOT_X = 1,
    SNW_ROOT_Y = 2,
    SNW_ROOT_Z = 4,
    SNW_ROOT_YAW = 8,
} snw_root_axis;

/// Makes a clip that plays in place. The joint's travel in model space, and its change of yaw since the first frame,
/// move into root keys; root times pose is the original motion, moved to start at the origin. `axes` combines
/// snw_root_axis values.
///
/// A roll, a flip or lying down is no change of yaw. Props and IK bones beside the joint keep their motion too. Joints
/// that only hold others, and still nodes without a bind, go along with the root. The clip's frames are doubled, to
/// under 200 a second, while root times pose would stray between them by four times the default precision.
SNW_API snw_clip *snw_clip_extract_root_motion(const snw_clip *clip, int32_t joint, uint32_t axes, snw_error *error);

/// The mean velocity over the ground at which a clip travels, in the frame where it starts. That is its root motion's,
/// or its body's if that has not been taken out. A clip that plays in place goes as fast as its planted feet slide
/// back, on any number of legs. It fails only for memory.
SNW_API snw_status snw_clip_velocity(const snw_clip *clip, snw_vec3 *out, snw_error *error);

/// Fills `out`, which starts at rest, with the new clip's pose at `seconds`. It is called in order of time.
typedef void snw_bake_fn(void *user, float seconds, snw_pose *out);

/// Makes a clip from a function of time, with a linear key at each of `times`, which must increase. `desc` gives all
/// but the tracks.
SNW_API snw_clip *snw_clip_bake(const snw_clip_desc *desc, const float *times, int32_t time_count, snw_bake_fn *bake,
                                void *user, snw_error *error);

/// `first`, and then `second` in the frame where `first` ends. `axes` says which way is up.
SNW_API snw_motion snw_motion_then(snw_motion first, snw_motion second, snw_axes axes);

SNW_API snw_transform snw_motion_transform(snw_motion motion, snw_axes axes);

#ifdef __cplusplus
}
#endif
#endif
