// Chooses a clip's frames. The best grid is the one that the source was keyed on; a track that no grid suits keeps its
// own keys, which cost more to store and to sample.
#include "cook/compress.h"

#include "core/ticks.h"
#include "sinew/limits.h"

#include <stdlib.h>
#include <string.h>

// The decoder's series for slerp is good to this many radians between frames.
#define WIDEST_TURN 1.75f

// A grid's own error may take this much of a track's tolerance; quantisation and the other joints need the rest.
#define SHARE_AT_KEYS 0.2f
#define SHARE_BETWEEN_KEYS 0.8f

// In seconds: a clip that has no time to divide, and a gap between keys that is a jump and not a frame.
#define SHORTEST_CLIP 1e-6
#define SHORTEST_INTERVAL 1e-4f

// A grid lists its frames' times once keeping them even would take this much of some track's tolerance.
#define SHARE_FOR_EVEN_TIMES 0.5f

// How far a listed frame may be from its even place, in frames.
#define FARTHEST_ASTRAY 0.25

// How far a time may be from what was meant, having been a float or some decimals in a file.
static double time_slack(double time) {
    return 1e-6 + fabs(time) * 1.3e-7;
}

bool snw_is_on_grid(const snw_grid *grid, float time) {
    if (time <= 0 || time >= grid->duration - time_slack(time))
        return true;
    double position = (time - grid->start) * grid->rate;
    if (grid->times)
        return fabs(time - snw_frame_time(grid, (int32_t)snw_round(position))) <= time_slack(time);
    return fabs(position - (double)snw_round(position)) <= time_slack(time) * grid->rate;
}

void snw_sample_frame(const snw_track *track, const snw_grid *grid, int32_t frame, float *out) {
    double time = snw_frame_time(grid, frame);
    float seconds = (float)time;
    bool is_inner = frame > 0 && frame < grid->frame_count - 1;
    if (is_inner) {
        // A key that only rounding keeps off the frame is taken as it is.
        double slack = SNW_MIN(time_slack(time), 0.25 / grid->rate);
        int32_t key = snw_track_find_key(track, (float)(time + slack));
        if (key >= 0 && track->times[key] >= time - slack)
            seconds = track->times[key];
    }
    snw_track_sample(track, seconds, out);
}

// Whether the chord between two frames will do for the track.
static bool fits_interval(const snw_property *property, const snw_grid *grid, const float times[2],
                          const float *values) {
    const snw_track *track = property->track;
    if (track->kind == SNW_TRACK_ROTATION && snw_track_distance(track->kind, values, values + 4) > WIDEST_TURN)
        return false;
    int32_t first = snw_track_find_key(track, times[0]) + 1;
    for (int32_t k = first; k < track->key_count && track->times[k] <= times[1]; k++) {
        if (snw_track_jumps_at(track, k))
            return false;
        if (snw_is_on_grid(grid, track->times[k]))
            continue;
        if (snw_chord_error(track, times, values, track->times[k]) > property->tolerance * SHARE_AT_KEYS)
            return false;
    }
    if (track->interpolation != SNW_CUBIC)
        return true;
    return snw_worst_chord_error(track, times, values) <= property->tolerance * SHARE_BETWEEN_KEYS;
}

static bool misses_grid(const snw_property *property, const snw_grid *grid) {
    if (property->is_constant)
        return false;
    size_t width = snw_track_width(property->track);
    float values[2 * 4];
    float *later = values + width;
    snw_sample_frame(property->track, grid, 0, later);
    for (int32_t f = 1; f < grid->frame_count; f++) {
        memcpy(values, later, width * sizeof(float));
        snw_sample_frame(property->track, grid, f, later);
        const float times[2] = {(float)snw_frame_time(grid, f - 1), (float)snw_frame_time(grid, f)};
        if (!fits_interval(property, grid, times, values))
            return true;
    }
    return false;
}

// A grid of that rate with a frame at `anchor`. A sliver of a frame at either end is left out.
static snw_grid make_grid(double duration, double rate, double anchor) {
    double frames_before = anchor * rate;
    double whole_frames = (double)snw_round(frames_before);
    double start = 0;
    if (fabs(frames_before - whole_frames) > time_slack(anchor) * rate) {
        if (whole_frames < frames_before)
            whole_frames++;
        start = anchor - whole_frames / rate;
    }
    double span = (duration - start) * rate;
    double intervals = (double)snw_round(SNW_MIN(span, 1e9));
    if (span - intervals > time_slack(duration) * rate)
        intervals++;
    return (snw_grid){
        .start = start, .rate = rate, .duration = duration, .frame_count = (int32_t)SNW_MAX(intervals, 1) + 1};
}

// Moves each frame to the track's nearest key, if it has one within `reach` seconds. The grid stays even if floats
// cannot tell its frames apart, or if the arena fails.
static void list_times(snw_grid *grid, const snw_track *track, double reach, snw_arena *arena) {
    float *times = SNW_NEW(arena, float, grid->frame_count);
    if (!times)
        return;
    int32_t last = grid->frame_count - 1;
    for (int32_t f = 1; f <= last; f++) {
        double even_time = snw_frame_time(grid, f);
        double nearest = SNW_MIN(reach, FARTHEST_ASTRAY / grid->rate);
        times[f] = (float)even_time;
        int32_t before = snw_track_find_key(track, times[f]);
        for (int32_t k = SNW_MAX(before, 0); f < last && k <= before + 1 && k < track->key_count; k++) {
            double distance = fabs(track->times[k] - even_time);
            if (distance < nearest && track->times[k] < grid->duration) {
                nearest = distance;
                times[f] = track->times[k];
            }
        }
        if (times[f] <= times[f - 1] || fabs(times[f] - even_time) * grid->rate > 2 * FARTHEST_ASTRAY)
            return;
    }
    grid->times = times;
}

// Whether a track moves so fast that it matters how far its keys are from the frames that stand for them.
static bool needs_listed_times(const snw_property *property, const snw_grid *grid) {
    const snw_track *track = property->track;
    if (property->is_constant || property->is_keyed)
        return false;
    for (int32_t k = 1; k < track->key_count && track->times[k] < grid->duration; k++) {
        float time = track->times[k];
        double interval = (double)time - track->times[k - 1];
        if (time <= 0 || interval <= SHORTEST_INTERVAL || !snw_is_on_grid(grid, time))
            continue;
        double frame_time = snw_frame_time(grid, (int32_t)snw_round((time - grid->start) * grid->rate));
        float before[4], after[4];
        snw_track_sample(track, track->times[k - 1], before);
        snw_track_sample(track, time, after);
        double speed = snw_track_distance(track->kind, before, after) / interval;
        if (speed * fabs(time - frame_time) > property->tolerance * SHARE_FOR_EVEN_TIMES)
            return true;
    }
    return false;
}

// The best grid so far is the compressor's.
typedef struct grid_search {
    snw_compressor *compressor;
    snw_property *properties; // all of them, in one row
    int32_t property_count;
    int32_t moving_count; // those that would take bits in each frame
    const snw_track *typical;
    bool has_few_finer; // than the typical track
    double best_cost;
    bool fits_all; // the best has no misses
} grid_search;

static bool is_finer(const grid_search *search, const snw_track *track) {
    return track->interpolation == SNW_LINEAR && track->key_count > search->typical->key_count;
}

static bool has_few_finer(const grid_search *search) {
    enum { AT_MOST_ONE_IN = 8 };
    int32_t count = 0;
    int32_t finer_count = 0;
    for (int32_t i = 0; i < search->property_count; i++) {
        if (search->properties[i].is_constant)
            continue;
        count++;
        if (is_finer(search, search->properties[i].track))
            finer_count++;
    }
    return finer_count > 0 && finer_count * AT_MOST_ONE_IN <= count;
}

// Costs are in frames of one track. A key of its own is four times a frame's size, and slower to sample.
static double keyed_cost(const grid_search *search, const snw_grid *grid, const snw_track *track) {
    enum { TRACK_COST = 600, KEY_COST = 16, FINER_KEY_COST = 4, LINEAR_KEYS_FOR_A_CUBIC = 16 };
    double key_count = track->key_count;
    if (track->interpolation == SNW_CUBIC)
        key_count *= LINEAR_KEYS_FOR_A_CUBIC;
    // Where the grid is the one that most tracks were keyed on, the few with finer keys count only for their size.
    bool is_usual_grid = abs(search->typical->key_count - grid->frame_count) <= 1;
    if (is_usual_grid && search->has_few_finer && is_finer(search, track))
        return TRACK_COST + FINER_KEY_COST * key_count;
    return TRACK_COST + KEY_COST * key_count;
}

// `timing` is the track whose keys give the frames their times, or NULL for even frames.
static void try_grid(grid_search *search, double rate, double anchor, const snw_track *timing) {
    const double listed_time_cost = 2;
    snw_compressor *compressor = search->compressor;
    int32_t joint_count = compressor->skeleton->data.joint_count;
    // Only a lower rate can improve on a grid that every track fits.
    if (search->fits_all && rate >= compressor->grid.rate)
        return;
    if (!(rate * compressor->grid.duration < SNW_MAX_KEYS))
        return;
    snw_grid grid = make_grid(compressor->grid.duration, rate, anchor);
    if ((double)grid.frame_count * joint_count > SNW_MAX_SAMPLES)
        return;
    // Even joints that are still cost the compressor time at each frame.
    double cost = grid.frame_count * (search->moving_count + joint_count / 8.0);
    if (timing) {
        cost += grid.frame_count * listed_time_cost;
        if (cost < search->best_cost)
            list_times(&grid, timing, HUGE_VAL, compressor->arena);
    }
    bool fits_all = true;
    for (int32_t i = 0; i < search->property_count && cost < search->best_cost; i++) {
        if (misses_grid(&search->properties[i], &grid)) {
            cost += keyed_cost(search, &grid, search->properties[i].track);
            fits_all = false;
        }
    }
    if (cost < search->best_cost) {
        compressor->grid = grid;
        search->best_cost = cost;
        search->fits_all = fits_all;
    }
}

// Among the first few from key `first` to `last`. Zero if there is none.
static float shortest_interval(const snw_track *track, int32_t first, int32_t last) {
    enum { MOST_INTERVALS = 31 };
    float shortest = 0;
    int32_t count = 0;
    for (int32_t k = first; k < last && count < MOST_INTERVALS; k++) {
        float interval = track->times[k + 1] - track->times[k];
        if (interval <= SHORTEST_INTERVAL)
            continue;
        if (count == 0 || interval < shortest)
            shortest = interval;
        count++;
    }
    return shortest;
}

// The rate that a track seems to be keyed at: that of its shortest usual interval, made exact over its length. If it
// finds one, it sets `anchor` to the time of a key that is on it.
static double track_rate(const snw_track *track, double duration, double *anchor) {
    int32_t first = snw_track_find_key(track, 0);
    first = SNW_MAX(first, 0);
    int32_t last = snw_track_find_key(track, (float)duration);
    if (last - first >= 4) { // the intervals at the ends are often cut short
        first++;
        last--;
    }
    float interval = shortest_interval(track, first, last);
    if (interval == 0 || track->times[first] < 0)
        return 1 / duration;
    // Count the frames key by key, since one interval is too coarse a measure for a long track.
    double rough_rate = 1 / (double)interval;
    double frames = 0;
    for (int32_t k = first; k < last; k++)
        frames += (double)snw_round(((double)track->times[k + 1] - track->times[k]) * rough_rate);
    double rate = frames / ((double)track->times[last] - track->times[first]);
    *anchor = track->times[first];
    double whole_rate = (double)snw_round(rate);
    return fabs(rate - whole_rate) < rate * 2e-6 ? whole_rate : rate;
}

// The moving track with the most keys, or NULL if nothing moves.
static const snw_track *densest_track(const grid_search *search) {
    const snw_track *densest = NULL;
    for (int32_t i = 0; i < search->property_count; i++) {
        const snw_property *property = &search->properties[i];
        if (property->is_constant)
            continue;
        if (!densest || property->track->key_count > densest->key_count)
            densest = property->track;
    }
    return densest;
}

static int compare_counts(const void *left, const void *right) {
    int32_t a = *(const int32_t *)left;
    int32_t b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

// The moving track with the median count of keys, among those that have enough to show a rate. NULL if none has.
static const snw_track *typical_track(const grid_search *search) {
    enum { FEWEST_KEYS = 5 };
    int32_t *counts = SNW_NEW(search->compressor->arena, int32_t, search->property_count);
    size_t count = 0;
    for (int32_t i = 0; counts && i < search->property_count; i++) {
        const snw_property *property = &search->properties[i];
        if (!property->is_constant && property->track->key_count >= FEWEST_KEYS)
            counts[count++] = property->track->key_count;
    }
    if (count == 0)
        return NULL;
    qsort(counts, count, sizeof *counts, compare_counts);
    const snw_property *property = search->properties;
    while (property->is_constant || property->track->key_count != counts[(count - 1) / 2])
        property++;
    return property->track;
}

static void try_rates_of(grid_search *search, const snw_track *track, double duration, int most_multiple) {
    double anchor = 0;
    double rate = track_rate(track, duration, &anchor);
    try_grid(search, rate, anchor, NULL);
    try_grid(search, rate, anchor, track);
    // Cubic tracks and fast turns may need frames between the source's keys.
    for (int multiple = 2; multiple <= most_multiple; multiple *= 2)
        try_grid(search, rate * multiple, anchor, NULL);
}

static void try_likely_grids(grid_search *search, const snw_track *densest, double duration) {
    static const double usual_rates[] = {24, 25, 30, 50, 60, 120, 240, 480};
    try_grid(search, 1 / duration, 0, NULL);
    try_rates_of(search, densest, duration, 8);
    // A few tracks with keys between the others' should not raise the rate of all.
    if (search->typical->key_count != densest->key_count)
        try_rates_of(search, search->typical, duration, 1);
    for (int32_t i = 0; i < SNW_COUNT_OF(usual_rates); i++)
        try_grid(search, usual_rates[i], 0, NULL);
}

bool snw_choose_grid(snw_compressor *compressor) {
    double duration = compressor->grid.duration;
    bool has_length = duration > SHORTEST_CLIP;
    const snw_grid two_frames = {.rate = has_length ? 1 / duration : 1, .duration = duration, .frame_count = 2};
    compressor->grid = two_frames;
    grid_search search = {.compressor = compressor,
                          .properties = compressor->properties[0],
                          .property_count = compressor->skeleton->data.joint_count * SNW_JOINT_PROPERTIES,
                          .best_cost = HUGE_VAL};
    const snw_track *densest = densest_track(&search);
    if (!densest)
        return true;
    search.typical = typical_track(&search);
    if (!search.typical)
        search.typical = densest;
    search.has_few_finer = has_few_finer(&search);
    // A track that two frames can hold takes no bits on any grid.
    for (int32_t i = 0; i < search.property_count; i++)
        if (misses_grid(&search.properties[i], &two_frames))
            search.moving_count++;
    if (has_length)
        try_likely_grids(&search, densest, duration);
    snw_grid *grid = &compressor->grid;
    compressor->has_finer_keys = search.has_few_finer && !search.fits_all;
    for (int32_t i = 0; i < search.property_count && !search.fits_all; i++)
        search.properties[i].is_keyed = misses_grid(&search.properties[i], grid);
    for (int32_t i = 0; i < search.property_count && !grid->times; i++) {
        if (needs_listed_times(&search.properties[i], grid)) {
            list_times(grid, search.properties[i].track, time_slack(duration), compressor->arena);
            break;
        }
    }
    return !compressor->arena->failed;
}
