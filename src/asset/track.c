#include "asset/track.h"

#include "core/error.h"
#include "core/number.h"

#include <stdlib.h>
#include <string.h>

int32_t snw_track_find_key(const snw_track *track, float seconds) {
    const float *times = track->times;
    int32_t low = -1, high = track->key_count;
    if (high > 16 && seconds >= times[0] && seconds < times[high - 1]) { // most long tracks are evenly spaced
        int32_t guess = (int32_t)((double)(seconds - times[0]) / (double)(times[high - 1] - times[0]) * (high - 1));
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
    if (key == 0 || (track->interpolation != SNW_STEP && track->times[key] > track->times[key - 1]))
        return false;
    for (size_t c = 0; c < snw_track_width(track); c++)
        if (snw_track_key(track, key)[c] != snw_track_key(track, key - 1)[c])
            return true;
    return false;
}

static snw_quat unit_quat(const float *v) {
    return snw_quat_normalize((snw_quat){v[0], v[1], v[2], v[3]});
}

void snw_track_sample(const snw_track *track, float seconds, float *out) {
    size_t width = snw_track_width(track);
    int32_t key = snw_track_find_key(track, seconds);
    const float *a = snw_track_key(track, SNW_MAX(key, 0));
    if (key < 0 || key == track->key_count - 1 || track->interpolation == SNW_STEP || track->times[key] == seconds) {
        memcpy(out, a, width * sizeof *out);
    } else {
        const float *b = snw_track_key(track, key + 1);
        double span = (double)track->times[key + 1] - track->times[key],
               u = ((double)seconds - track->times[key]) / span;
        if (track->interpolation == SNW_LINEAR && track->kind == SNW_TRACK_ROTATION) {
            snw_quat q = snw_quat_slerp(unit_quat(a), unit_quat(b), (float)u);
            memcpy(out, &q, sizeof q);
            return;
        }
        for (size_t c = 0; c < width; c++) {
            double rise = (double)b[c] - a[c], value = a[c] + rise * u;
            if (track->interpolation == SNW_CUBIC)
                value += u * (1 - u) * ((a[width + c] * span - rise) * (1 - u) - ((b - width)[c] * span - rise) * u);
            out[c] = snw_clamp((float)value, -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE);
        }
    }
    if (track->kind == SNW_TRACK_ROTATION) {
        snw_quat q = unit_quat(out);
        memcpy(out, &q, sizeof q);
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
                        (int)((size_t)bad / (snw_track_floats(track) / (size_t)track->key_count)));
    for (int32_t k = 0; k < track->key_count; k++) {
        const float *v = snw_track_key(track, k);
        if (!snw_is_usable(track->times[k]))
            return snw_fail(error, SNW_ERROR_DATA, "key %d has a time that is NaN or too large", k);
        if (k > 0 && track->times[k] < track->times[k - 1])
            return snw_fail(error, SNW_ERROR_DATA, "key %d is earlier than the key before it", k);
        if (track->kind == SNW_TRACK_ROTATION && !(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3] > 1e-20f))
            return snw_fail(error, SNW_ERROR_DATA, "key %d has length zero", k);
    }
    return true;
}

bool snw_check_track(const snw_track *track, const snw_skeleton *skeleton, snw_error *error) {
    static const char *const kinds[] = {"translation", "rotation", "scale", "channel"};
    if ((unsigned)track->kind > SNW_TRACK_CHANNEL || (unsigned)track->interpolation > SNW_CUBIC)
        return snw_fail(error, SNW_ERROR_DATA, "a track has an unknown kind or interpolation");
    bool is_channel = track->kind == SNW_TRACK_CHANNEL;
    int32_t count = is_channel ? skeleton->data.channel_count : skeleton->data.joint_count;
    if (track->target < 0 || track->target >= count)
        return snw_fail(error, SNW_ERROR_DATA, "a track is of %s %d, but there are %d",
                        is_channel ? "channel" : "joint", track->target, count);
    if (check_keys(track, error))
        return true;
    snw_error_prefix(error, "%s of \"%s\"", kinds[track->kind],
                     is_channel ? skeleton->data.channels[track->target].name
                                : skeleton->data.joints[track->target].name);
    return false;
}

float snw_float_before(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits--;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static int compare_times(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

size_t snw_sort_times(float *times, size_t count) {
    if (count < 2)
        return count;
    qsort(times, count, sizeof *times, compare_times);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (times[i] != times[kept - 1])
            times[kept++] = times[i];
    return kept;
}
