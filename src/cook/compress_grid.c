// Chooses a clip's frames. The best grid is the one that the source was keyed on; a track that no grid suits keeps its
// own keys, which cost more to store and to sample.
#include "cook/compress.h"

#include "asset/track.h"
#include "core/ticks.h"
#include "sinew/limits.h"

#include <string.h>

// The decoder's series for slerp is good to this many radians between frames.
#define WIDEST_TURN 1.75f

// A grid's own error may take this much of a track's tolerance; quantisation and the other joints need the rest.
#define SHARE_AT_KEYS 0.2f
#define SHARE_BETWEEN_KEYS 0.8f

static double time_slack(double time) {
    return 1e-6 + fabs(time) * 1.3e-7;
}

bool snw_is_on_grid(const snw_grid *grid, float time) {
    if (time <= 0 || time >= grid->duration - time_slack(time))
        return true;
    double position = (time - grid->start) * grid->rate;
    return fabs(position - (double)snw_round(position)) <= time_slack(time) * grid->rate;
}

void snw_sample_frame(const snw_track *track, const snw_grid *grid, int32_t frame, float *out) {
    double time = snw_frame_time(grid, frame), slack = SNW_MIN(time_slack(time), 0.25 / grid->rate);
    int32_t key = snw_track_find_key(track, (float)(time + slack));
    bool is_inner = frame > 0 && frame < grid->frame_count - 1;
    snw_track_sample(track, is_inner && key >= 0 && track->times[key] >= time - slack ? track->times[key] : (float)time,
                     out);
}

float snw_track_distance(snw_track_kind kind, const float *a, const float *b) {
    if (kind == SNW_TRACK_CHANNEL)
        return fabsf(a[0] - b[0]);
    if (kind != SNW_TRACK_ROTATION)
        return snw_vec3_distance((snw_vec3){a[0], a[1], a[2]}, (snw_vec3){b[0], b[1], b[2]});
    float sign = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] < 0 ? -1.0f : 1.0f;
    snw_quat chord = {a[0] - sign * b[0], a[1] - sign * b[1], a[2] - sign * b[2], a[3] - sign * b[3]};
    return 2 * sqrtf(snw_quat_dot(chord, chord));
}

// How far a track is at `time` from the straight line between two of its samples, which lie in one array.
static float chord_error(const snw_track *track, const float times[2], const float *values, float time) {
    snw_track chord = {track->kind, SNW_LINEAR, 0, 2, times, values};
    float wanted[4], got[4];
    snw_track_sample(track, time, wanted);
    snw_track_sample(&chord, time, got);
    return snw_track_distance(track->kind, wanted, got);
}

static bool fits_interval(const snw_property *source, const snw_grid *grid, const float times[2], const float *values) {
    const snw_track *track = source->track;
    if (track->kind == SNW_TRACK_ROTATION && snw_track_distance(track->kind, values, values + 4) > WIDEST_TURN)
        return false;
    for (int32_t k = snw_track_find_key(track, times[0]) + 1; k < track->key_count && track->times[k] <= times[1];
         k++) {
        if (snw_track_jumps_at(track, k))
            return false;
        if (!snw_is_on_grid(grid, track->times[k]) &&
            chord_error(track, times, values, track->times[k]) > source->tolerance * SHARE_AT_KEYS)
            return false;
    }
    for (int quarter = 1; quarter < 4 && track->interpolation == SNW_CUBIC; quarter++)
        if (chord_error(track, times, values, times[0] + (times[1] - times[0]) * (float)quarter / 4) >
            source->tolerance * SHARE_BETWEEN_KEYS)
            return false;
    return true;
}

static bool fits_grid(const snw_property *source, const snw_grid *grid) {
    size_t width = snw_track_width(source->track);
    float values[8];
    snw_sample_frame(source->track, grid, 0, values + width);
    for (int32_t f = 1; f < grid->frame_count; f++) {
        memcpy(values, values + width, width * sizeof(float));
        snw_sample_frame(source->track, grid, f, values + width);
        const float times[2] = {(float)snw_frame_time(grid, f - 1), (float)snw_frame_time(grid, f)};
        if (!fits_interval(source, grid, times, values))
            return false;
    }
    return true;
}

// A grid of about that rate with a frame at `anchor`. A sliver of a frame at either end is left out.
static snw_grid make_grid(double duration, double rate, double anchor) {
    double before = anchor * rate, whole = (double)snw_round(before), start = 0;
    if (fabs(before - whole) > time_slack(anchor) * rate)
        start = anchor - (whole < before ? whole + 1 : whole) / rate;
    double span = (duration - start) * rate, intervals = (double)snw_round(SNW_MIN(span, 1e9));
    if (span - intervals > time_slack(duration) * rate)
        intervals++;
    return (snw_grid){start, rate, duration, (int32_t)SNW_MAX(intervals, 1) + 1};
}

typedef struct grid_search {
    snw_compressor *compressor;
    snw_property *sources;
    int32_t source_count;
    int32_t moving;
    double best_cost;
    int32_t best_misses;
} grid_search;

// Costs are in frames of one track. A key of its own is four times a frame's size, and slower to sample.
static double keyed_cost(const snw_track *track) {
    return 600 + 16.0 * track->key_count * (track->interpolation == SNW_CUBIC ? 16 : 1);
}

static void try_grid(grid_search *search, double rate, double anchor) {
    const snw_compressor *compressor = search->compressor;
    if (search->best_misses == 0 || !(rate * compressor->grid.duration < SNW_MAX_KEYS))
        return;
    snw_grid grid = make_grid(compressor->grid.duration, rate, anchor);
    if ((double)grid.frame_count * compressor->skeleton->data.joint_count > SNW_MAX_SAMPLES)
        return;
    // Even joints that are still cost the compressor time at each frame.
    double cost = grid.frame_count * (search->moving + compressor->skeleton->data.joint_count / 8.0);
    int32_t misses = 0;
    for (int32_t i = 0; i < search->source_count && cost < search->best_cost; i++) {
        const snw_property *source = &search->sources[i];
        if (!source->is_constant && !fits_grid(source, &grid)) {
            cost += keyed_cost(source->track);
            misses++;
        }
    }
    if (cost < search->best_cost) {
        search->compressor->grid = grid;
        search->best_cost = cost;
        search->best_misses = misses;
    }
}

// The rate that a track seems to be keyed at: that of its shortest usual interval, made exact over its length.
static double track_rate(const snw_track *track, double duration, double *anchor) {
    enum { PROBES = 31 };
    int32_t first = SNW_MAX(snw_track_find_key(track, 0), 0), last = snw_track_find_key(track, (float)duration);
    if (last - first >= 4) // the intervals at the ends are often cut short
        first++, last--;
    float intervals[PROBES];
    size_t count = 0;
    for (int32_t k = first; k < last && count < PROBES; k++)
        if (track->times[k + 1] - track->times[k] > 1e-4f)
            intervals[count++] = track->times[k + 1] - track->times[k];
    if (count == 0 || track->times[first] < 0)
        return 1 / duration;
    snw_sort_times(intervals, count);
    // Count the frames key by key, since one interval is too coarse a measure for a long track.
    double rate = 1 / (double)intervals[0], frames = 0;
    for (int32_t k = first; k < last; k++)
        frames += (double)snw_round(((double)track->times[k + 1] - track->times[k]) * rate);
    rate = frames / ((double)track->times[last] - track->times[first]);
    *anchor = track->times[first];
    return fabs(rate - (double)snw_round(rate)) < rate * 2e-6 ? (double)snw_round(rate) : rate;
}

void snw_choose_grid(snw_compressor *compressor) {
    static const double usual_rates[] = {24, 25, 30, 50, 60, 120, 240, 480};
    double duration = compressor->grid.duration, anchor = 0;
    grid_search search = {compressor, compressor->sources[0], compressor->skeleton->data.joint_count * 3, 0, 1e300, -1};
    const snw_track *densest = NULL;
    for (int32_t i = 0; i < search.source_count; i++) {
        const snw_property *source = &search.sources[i];
        if (!source->is_constant && (!densest || source->track->key_count > densest->key_count))
            densest = source->track;
    }
    compressor->grid = (snw_grid){0, duration > 1e-6 ? 1 / duration : 1, duration, 2};
    if (!densest)
        return;
    for (int32_t i = 0; i < search.source_count; i++) // a track that two frames can hold takes no bits on any grid
        search.moving += !search.sources[i].is_constant && !fits_grid(&search.sources[i], &compressor->grid);
    if (duration > 1e-6) {
        try_grid(&search, 1 / duration, 0);
        double rate = track_rate(densest, duration, &anchor);
        for (int multiple = 1; multiple <= 8; multiple *= 2)
            try_grid(&search, rate * multiple, anchor);
        for (int32_t i = 0; i < SNW_COUNT_OF(usual_rates); i++)
            try_grid(&search, usual_rates[i], 0);
    }
    for (int32_t i = 0; i < search.source_count && search.best_misses != 0; i++)
        search.sources[i].is_keyed =
            !search.sources[i].is_constant && !fits_grid(&search.sources[i], &compressor->grid);
}

typedef struct flattener {
    const snw_track *track;
    float tolerance;
    snw_arena *arena;
    float *times, *values;
    int32_t time_count, value_count;
} flattener;

static void add_key(flattener *f, float time, const float *value) {
    float *slot = SNW_PUSH(f->arena, float, f->times, f->time_count);
    if (slot)
        *slot = time;
    for (size_t c = 0; c < snw_track_width(f->track); c++) {
        slot = SNW_PUSH(f->arena, float, f->values, f->value_count);
        if (slot)
            *slot = value[c];
    }
}

// Adds the keys that are needed strictly between two samples.
static void subdivide(flattener *f, const float times[2], const float *values, int depth) {
    float middle = times[0] + (times[1] - times[0]) / 2, worst = 0;
    if (depth == 0 || middle <= times[0] || middle >= times[1])
        return;
    for (int quarter = 1; quarter < 4; quarter++) {
        float error = chord_error(f->track, times, values, times[0] + (times[1] - times[0]) * (float)quarter / 4);
        worst = SNW_MAX(worst, error);
    }
    if (worst <= f->tolerance)
        return;
    size_t width = snw_track_width(f->track);
    float three[12];
    memcpy(three, values, width * sizeof(float));
    snw_track_sample(f->track, middle, three + width);
    memcpy(three + 2 * width, values + width, width * sizeof(float));
    subdivide(f, (const float[]){times[0], middle}, three, depth - 1);
    add_key(f, middle, three + width);
    subdivide(f, (const float[]){middle, times[1]}, three + width, depth - 1);
}

bool snw_flatten_track(const snw_track *track, float tolerance, snw_arena *arena, snw_track *out) {
    *out = *track;
    if (track->interpolation != SNW_CUBIC)
        return true;
    int depth = 12;
    while (depth > 0 && ((int64_t)track->key_count << depth) > SNW_MAX(track->key_count * 16, 1 << 16))
        depth--;
    while (depth > 0 && ((int64_t)track->key_count << depth) > SNW_MAX_KEYS)
        depth--;
    flattener f = {.track = track, .tolerance = tolerance, .arena = arena};
    size_t width = snw_track_width(track);
    for (int32_t k = 0; k < track->key_count && !arena->failed; k++) {
        if (k > 0) {
            float ends[8];
            memcpy(ends, snw_track_key(track, k - 1), width * sizeof(float));
            memcpy(ends + width, snw_track_key(track, k), width * sizeof(float));
            subdivide(&f, track->times + k - 1, ends, depth);
        }
        add_key(&f, track->times[k], snw_track_key(track, k));
    }
    *out = (snw_track){track->kind, SNW_LINEAR, track->target, f.time_count, f.times, f.values};
    return !arena->failed;
}
