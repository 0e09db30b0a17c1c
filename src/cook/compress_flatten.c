// How far a track bends away from a straight line, and turning a cubic track into linear keys that bend no further.
#include "cook/compress.h"

#include "sinew/limits.h"

#include <string.h>

float snw_track_distance(snw_track_kind kind, const float *a, const float *b) {
    if (kind == SNW_TRACK_CHANNEL)
        return fabsf(a[0] - b[0]);
    if (kind != SNW_TRACK_ROTATION)
        return snw_vec3_distance(snw_vec3_from_floats(a), snw_vec3_from_floats(b));
    // Twice the chord between two quaternions is their angle, while that is small. An arc cosine would lose it.
    float dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    float sign = dot < 0 ? -1.0f : 1.0f;
    snw_quat chord = {a[0] - sign * b[0], a[1] - sign * b[1], a[2] - sign * b[2], a[3] - sign * b[3]};
    return 2 * sqrtf(snw_quat_dot(chord, chord));
}

float snw_chord_error(const snw_track *track, const float times[2], const float *values, float time) {
    const snw_track chord = {
        .kind = track->kind, .interpolation = SNW_LINEAR, .key_count = 2, .times = times, .values = values};
    float on_track[4];
    float on_chord[4];
    snw_track_sample(track, time, on_track);
    snw_track_sample(&chord, time, on_chord);
    return snw_track_distance(track->kind, on_track, on_chord);
}

float snw_worst_chord_error(const snw_track *track, const float times[2], const float *values) {
    float worst = 0;
    for (int quarter = 1; quarter < 4; quarter++) {
        float error = snw_chord_error(track, times, values, times[0] + (times[1] - times[0]) * (float)quarter / 4);
        worst = SNW_MAX(worst, error);
    }
    return worst;
}

typedef struct flattener {
    const snw_track *track;
    float tolerance;
    snw_arena *arena; // which remembers if it fails
    float *times;
    float *values;
    int32_t time_count;
    int32_t value_count;
} flattener;

static void add_key(flattener *f, float time, const float *value) {
    float *added = SNW_PUSH(f->arena, float, f->times, f->time_count);
    if (added)
        *added = time;
    for (size_t c = 0; c < snw_track_width(f->track); c++) {
        added = SNW_PUSH(f->arena, float, f->values, f->value_count);
        if (added)
            *added = value[c];
    }
}

// Adds the keys that are needed strictly between two samples, by halving at most `depth` times.
static void subdivide(flattener *f, const float times[2], const float *values, int depth) {
    float middle = times[0] + (times[1] - times[0]) / 2;
    if (depth == 0 || middle <= times[0] || middle >= times[1])
        return;
    if (snw_worst_chord_error(f->track, times, values) <= f->tolerance)
        return;
    size_t width = snw_track_width(f->track);
    float three_values[3 * 4];
    float *middle_value = three_values + width;
    memcpy(three_values, values, width * sizeof(float));
    snw_track_sample(f->track, middle, middle_value);
    memcpy(middle_value + width, values + width, width * sizeof(float));
    subdivide(f, (const float[]){times[0], middle}, three_values, depth - 1);
    add_key(f, middle, middle_value);
    subdivide(f, (const float[]){middle, times[1]}, middle_value, depth - 1);
}

// A short track may grow a great deal, and a long one only so many times over.
static int deepest_subdivision(int32_t key_count) {
    enum { DEEPEST = 12, MOST_GROWTH = 16, KEYS_FOR_ANY_TRACK = 1 << 16 };
    int64_t most_keys = SNW_MAX((int64_t)key_count * MOST_GROWTH, KEYS_FOR_ANY_TRACK);
    most_keys = SNW_MIN(most_keys, SNW_MAX_KEYS);
    int depth = DEEPEST;
    while (depth > 0 && ((int64_t)key_count << depth) > most_keys)
        depth--;
    return depth;
}

bool snw_flatten_track(const snw_track *track, float tolerance, snw_arena *arena, snw_track *out) {
    *out = *track;
    if (track->interpolation != SNW_CUBIC)
        return true;
    int depth = deepest_subdivision(track->key_count);
    flattener f = {.track = track, .tolerance = tolerance, .arena = arena};
    size_t width = snw_track_width(track);
    for (int32_t k = 0; k < track->key_count && !arena->failed; k++) {
        if (k > 0) {
            float ends[2 * 4];
            memcpy(ends, snw_track_key(track, k - 1), width * sizeof(float));
            memcpy(ends + width, snw_track_key(track, k), width * sizeof(float));
            subdivide(&f, track->times + k - 1, ends, depth);
        }
        add_key(&f, track->times[k], snw_track_key(track, k));
    }
    out->interpolation = SNW_LINEAR;
    out->key_count = f.time_count;
    out->times = f.times;
    out->values = f.values;
    return !arena->failed;
}
