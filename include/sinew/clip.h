/// A clip is compressed motion for one skeleton, which it keeps.
///
/// At every source key, each joint is within the clip's precision of the source, measured in model space 3 cm from the
/// joint or at the farthest vertex that it moves. Between keys it is within five times that, and half a degree. Steps
/// stay steps, and channels are within 0.001. The compressor verifies this with the decoder that plays the clip.
#ifndef SINEW_CLIP_H
#define SINEW_CLIP_H

#include "sinew/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_clip snw_clip;

typedef enum snw_track_kind {
    SNW_TRACK_TRANSLATION = 0, ///< Three floats a key.
    SNW_TRACK_ROTATION = 1,    ///< Four, x y z w, of any length but zero.
    SNW_TRACK_SCALE = 2,       ///< Three.
    SNW_TRACK_CHANNEL = 3,     ///< One: a morph weight or another float.
} snw_track_kind;

typedef enum snw_interpolation {
    SNW_LINEAR = 0, ///< Rotations are slerped along the shorter arc.
    SNW_STEP = 1,
    SNW_CUBIC = 2, ///< Hermite, as in glTF: each key holds its in-tangent, its value and its out-tangent, per second.
} snw_interpolation;

/// The keys of one property. It holds its first value before its first key, and its last value after its last.
typedef struct snw_track {
    snw_track_kind kind;
    snw_interpolation interpolation;
    int32_t target; ///< A joint, or a channel for SNW_TRACK_CHANNEL.
    int32_t key_count;
    const float *times; ///< Never decreasing. Two keys at one time make a jump, and the later one holds at that time.
    const float *values;
} snw_track;

/// Something that happens in a clip. With a duration it is a window, which opens and closes.
typedef struct snw_clip_event {
    const char *name;
    float time;
    float duration;
} snw_clip_event;

/// What an event carries to the game, such as a blow's damage and its sound.
typedef struct snw_payload {
    const char *text; ///< Or NULL.
    float number;
} snw_payload;

typedef struct snw_curve_key {
    float time;
    float value;
} snw_curve_key;

/// A named float that an update can read with no pose. It is linear between its keys, and holds its ends. Its keys are
/// stored exactly, and may lie outside the clip.
typedef struct snw_clip_curve {
    const char *name;          ///< Not empty, and unlike those of the clip's other curves.
    const snw_curve_key *keys; ///< Their times never decrease. Of two at one time, the later holds at that time.
    int32_t key_count;         ///< At least 1.
} snw_clip_curve;

/// An instant that synced clips pass together, such as a footfall.
typedef struct snw_marker {
    const char *name;
    float time;
} snw_marker;

/// Travel over the ground: a translation, and then a turn about the up axis.
typedef struct snw_motion {
    snw_vec3 translation;
    float yaw;
} snw_motion;

/// Where the character's root is at one time of a clip that plays in place. Yaw does not wrap.
typedef struct snw_root_key {
    float time;
    snw_motion motion;
} snw_root_key;

typedef struct snw_clip_desc {
    uint32_t size;
    const snw_allocator *allocator;
    const snw_skeleton *skeleton;
    const char *name;
    const snw_track *tracks; ///< At most one per property. A property without one is at rest.
    int32_t track_count;
    float duration;   ///< By default the time of the tracks' last key.
    float loop_start; ///< Where a loop resumes. What lies before it is an intro that plays once.
    float precision;  ///< In the skeleton's units. By default 0.1 mm for each 1.8 m of its extent.
    const snw_clip_event *events;
    int32_t event_count;
    const snw_marker *markers;
    int32_t marker_count;
    const snw_root_key *root_keys; ///< Root motion that the tracks leave out. See snw_clip_extract_root_motion.
    int32_t root_key_count;
    snw_progress_fn *progress;
    void *user;                  ///< For `progress`.
    const snw_payload *payloads; ///< One for each event, or NULL.
    const snw_clip_curve *curves;
    int32_t curve_count;
} snw_clip_desc;

typedef struct snw_clip_info {
    const snw_skeleton *skeleton;
    const char *name;
    const snw_clip_event *events;  ///< In order of time.
    const snw_marker *markers;     ///< In order of time.
    const snw_root_key *root_keys; ///< None, unless the clip plays in place.
    int32_t event_count;
    int32_t marker_count;
    int32_t root_key_count;
    int32_t track_count; ///< Of the source. An empty take has none.
    int32_t frame_count; ///< Of the joints. About evenly spaced, but the first and last intervals may be cut short.
    uint32_t bytes;      ///< All that the clip occupies, its shared skeleton aside.
    float duration;
    float loop_start;
    float precision;
    float error;                 ///< The largest error that the compressor measured at a key.
    const snw_payload *payloads; ///< One for each event, or NULL if none has any.
    const snw_clip_curve *curves;
    int32_t curve_count;
} snw_clip_info;

/// Compresses tracks into a clip. Time and memory are linear in joints times frames.
SNW_API snw_clip *snw_clip_create(const snw_clip_desc *desc, snw_error *error);
SNW_API void snw_clip_destroy(snw_clip *clip);

/// Takes another reference to a clip, to be given back with snw_clip_destroy.
SNW_API snw_clip *snw_clip_retain(const snw_clip *clip);

/// Valid while the clip lives.
SNW_API const snw_clip_info *snw_clip_data(const snw_clip *clip);

/// The times at which to sample a clip so that linear keys reproduce it: its frames, the keys that lie between them,
/// and the last float before each jump. Writes up to `capacity` increasing times, and returns how many there are,
/// or 0 if memory runs out.
SNW_API int32_t snw_clip_key_times(const snw_clip *clip, float *times, int32_t capacity);

/// Where the root is at `seconds`, clamped to the clip's length. Zero for a clip without root keys.
SNW_API snw_motion snw_clip_root_motion(const snw_clip *clip, float seconds);

/// Evaluates uncompressed keys, as the compressor reads them, into 3, 4 or 1 floats. The track must be valid.
SNW_API void snw_track_sample(const snw_track *track, float seconds, float *out);

#ifdef __cplusplus
}
#endif
#endif
