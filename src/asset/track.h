// Uncompressed keys. A cubic key is three values in a row: its in-tangent, its value and its out-tangent.
#ifndef SNW_ASSET_TRACK_H
#define SNW_ASSET_TRACK_H

#include "asset/skeleton.h"

// How many floats make one value.
static inline size_t snw_kind_width(snw_track_kind kind) {
    if (kind == SNW_TRACK_ROTATION)
        return 4;
    if (kind == SNW_TRACK_CHANNEL)
        return 1;
    return 3;
}

static inline size_t snw_track_width(const snw_track *track) {
    return snw_kind_width(track->kind);
}

static inline size_t snw_key_floats(const snw_track *track) {
    size_t values = track->interpolation == SNW_CUBIC ? 3 : 1;
    return values * snw_track_width(track);
}

static inline size_t snw_track_floats(const snw_track *track) {
    return (size_t)track->key_count * snw_key_floats(track);
}

// A key's value, without its tangents.
static inline const float *snw_track_key(const snw_track *track, int32_t key) {
    size_t in_tangent = track->interpolation == SNW_CUBIC ? snw_track_width(track) : 0;
    return track->values + (size_t)key * snw_key_floats(track) + in_tangent;
}

static inline snw_vec3 snw_vec3_from_floats(const float *value) {
    return (snw_vec3){value[0], value[1], value[2]};
}

static inline snw_quat snw_quat_from_floats(const float *value) {
    return (snw_quat){value[0], value[1], value[2], value[3]};
}

// The last key at or before a time, or -1.
int32_t snw_track_find_key(const snw_track *track, float seconds);

// Whether the track's value leaps as it reaches a key.
bool snw_track_jumps_at(const snw_track *track, int32_t key);

// The name of its joint or channel.
const char *snw_track_target_name(const snw_track *track, const snw_skeleton *skeleton);

bool snw_check_track(const snw_track *track, const snw_skeleton *skeleton, snw_error *error);

// The float just below a positive one.
float snw_float_before(float value);

// Sorts times and drops repeats. Returns how many are left.
size_t snw_sort_times(float *times, size_t count);

#endif
