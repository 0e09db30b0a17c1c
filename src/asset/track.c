// Sampling and checking a track of keys.
#include "asset/track.h"

#include "core/error.h"
#include "core/number.h"

#include <stdlib.h>
#include <string.h>

int32_t snw_track_find_key(const snw_track *track, float seconds) {
    enum { LONG_TRACK = 16 };
    const float *times = track->times;
    int32_t last = track->key_count - 1;
    int32_t low = -1;
    int32_t high = track->key_count;
    if (track->key_count > LONG_TRACK && seconds >= times[0] && seconds < times[last]) {
        // Most long tracks are evenly spaced, so a guess leaves only a few keys to search.
        int32_t guess = (int32_t)((double)(seconds - times[0]) / (double)(times[last] - times[0]) * last);
        if (guess > 0 && times[guess - 1] <= seconds)
            low = guess - 1;
        if (guess + 2 < high && times[guess + 2] > seconds)
            high = guess + 2;
    }
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        if (times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool snw_track_jumps_at(const snw_track *track, int32_t key) {
    if (key == 0)
        return false;
    bool is_interpolated = track->interpolation != SNW_STEP && track->times[key] > track->times[key - 1];
    if (is_interpolated)
        return false;
    for (size_t c = 0; c < snw_track_width(track); c++)
        if (snw_track_key(track, key)[c] != snw_track_key(track, key - 1)[c])
            return true;
    return false;
}

static snw_quat unit_quat(const float *v) {
    return snw_quat_normalize(snw_quat_from_floats(v));
}

// Each component by itself, between a key and the next.
static void interpolate_components(const snw_track *track, int32_t key, double span, double u, float *out) {
    size_t width = snw_track_width(track);
    const float *from = snw_track_key(track, key);
    const float *to = snw_track_key(track, key + 1);
    for (size_t c = 0; c < width; c++) {
        double rise = (double)to[c] - from[c];
        double value = from[c] + rise * u;
        if (track->interpolation == SNW_CUBIC) {
            // A Hermite curve is that straight line, plus a bulge from how far each tangent differs from it.
            double leaving = (from + width)[c] * span - rise;
            double arriving = (to - width)[c] * span - rise;
            value += u * (1 - u) * (leaving * (1 - u) - arriving * u);
        }
        out[c] = snw_clamp((float)value, -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE);
    }
}

void snw_track_sample(const snw_track *track, float seconds, float *out) {
    int32_t key = snw_track_find_key(track, seconds);
    const float *from = snw_track_key(track, SNW_MAX(key, 0));
    bool is_past_an_end = key < 0 || key == track->key_count - 1;
    if (is_past_an_end || track->interpolation == SNW_STEP || track->times[key] == seconds) {
        memcpy(out, from, snw_track_width(track) * sizeof *out);
    } else {
        double span = (double)track->times[key + 1] - track->times[key];
        double u = ((double)seconds - track->times[key]) / span;
        if (track->interpolation == SNW_LINEAR && track->kind == SNW_TRACK_ROTATION) {
            snw_quat rotation = snw_quat_slerp(unit_quat(from), unit_quat(snw_track_key(track, key + 1)), (float)u);
            memcpy(out, &rotation, sizeof rotation);
            return;
        }
        interpolate_components(track, key, span, u, out);
    }
    if (track->kind == SNW_TRACK_ROTATION) {
        snw_quat rotation = unit_quat(out);
        memcpy(out, &rotation, sizeof rotation);
    }
}

static bool check_keys(const snw_track *track, snw_error *error) {
    if (!snw_check_array(track->times, track->key_count, SNW_MAX_KEYS, "keys", error))
        return false;
    if (track->key_count == 0 || !track->values)
        return snw_fail(error, SNW_ERROR_DATA, "it has no keys");
    int64_t bad = snw_find_unusable(track->values, snw_track_floats(track));
    if (bad >= 0)
        return snw_fail(error, SNW_ERROR_DATA, "key %d has a value that is NaN or too large",
                        (int)((size_t)bad / snw_key_floats(track)));
    for (int32_t k = 0; k < track->key_count; k++) {
        if (!snw_is_usable(track->times[k]))
            return snw_fail(error, SNW_ERROR_DATA, "key %d has a time that is NaN or too large", k);
        if (k > 0 && track->times[k] < track->times[k - 1])
            return snw_fail(error, SNW_ERROR_DATA, "key %d is earlier than the key before it", k);
        if (track->kind == SNW_TRACK_ROTATION && !snw_quat_has_length(snw_quat_from_floats(snw_track_key(track, k))))
            return snw_fail(error, SNW_ERROR_DATA, "key %d has length zero", k);
    }
    return true;
}

const char *snw_track_target_name(const snw_track *track, const snw_skeleton *skeleton) {
    if (track->kind == SNW_TRACK_CHANNEL)
        return skeleton->data.channels[track->target].name;
    return skeleton->data.joints[track->target].name;
}

bool snw_check_track(const snw_track *track, const snw_skeleton *skeleton, snw_error *error) {
    static const char *const kinds[] = {[SNW_TRACK_TRANSLATION] = "translation",
                                        [SNW_TRACK_ROTATION] = "rotation",
                                        [SNW_TRACK_SCALE] = "scale",
                                        [SNW_TRACK_CHANNEL] = "channel"};
    if ((unsigned)track->kind > SNW_TRACK_CHANNEL || (unsigned)track->interpolation > SNW_CUBIC)
        return snw_fail(error, SNW_ERROR_DATA, "a track has an unknown kind or interpolation");
    bool is_channel = track->kind == SNW_TRACK_CHANNEL;
    int32_t count = is_channel ? skeleton->data.channel_count : skeleton->data.joint_count;
    if (track->target < 0 || track->target >= count)
        return snw_fail(error, SNW_ERROR_DATA, "a track is of %s %d, but there are %d",
                        is_channel ? "channel" : "joint", track->target, count);
    if (check_keys(track, error))
        return true;
    snw_error_prefix(error, "%s of \"%s\"", kinds[track->kind], snw_track_target_name(track, skeleton));
    return false;
}

float snw_float_before(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits--;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

size_t snw_sort_times(float *times, size_t count) {
    if (count < 2)
        return count;
    qsort(times, count, sizeof *times, snw_compare_floats);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (times[i] != times[kept - 1])
            times[kept++] = times[i];
    return kept;
}
