// Uncompressed keys.
#ifndef SNW_ASSET_TRACK_H
#define SNW_ASSET_TRACK_H

#include "asset/skeleton.h"

static inline size_t snw_track_width(const snw_track *track) {
    return track->kind == SNW_TRACK_ROTATION ? 4 : track->kind == SNW_TRACK_CHANNEL ? 1 : 3;
}

static inline size_t snw_track_floats(const snw_track *track) {
    return (size_t)track->key_count * snw_track_width(track) * (track->interpolation == SNW_CUBIC ? 3 : 1);
}

// A key's value, without its tangents.
static inline const float *snw_track_key(const snw_track *track, int32_t key) {
    return track->values +
           snw_track_width(track) * (track->interpolation == SNW_CUBIC ? (size_t)key * 3 + 1 : (size_t)key);
}

// The last key at or before a time, or -1.
int32_t snw_track_find_key(const snw_track *track, float seconds);

// Whether the track's value leaps as it reaches a key.
bool snw_track_jumps_at(const snw_track *track, int32_t key);

bool snw_check_track(const snw_track *track, const snw_skeleton *skeleton, snw_error *error);

// The float just below a positive one.
float snw_float_before(float value);

// Sorts times and drops repeats. Returns how many are left.
size_t snw_sort_times(float *times, size_t count);

#endif
