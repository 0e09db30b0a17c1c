// Chooses a clip's frames. The best grid is the one that the source was keyed on; a track that no grid suits keeps its
// own keys, which cost more to store and to sample.
#include "cook/compress.h"

#include "core/ticks.h"
#include "sinew/limits.h"

#include <string.h>

// The decoder's series for slerp is good to this many radians between frames.
#define WIDEST_TURN 1.75f

// A grid's own error may take this much of a track's tolerance; quantisation and the other joints need the rest.
#define SHARE_AT_KEYS 0.2f
#define SHARE_BETWEEN_KEYS 0.8f

// In seconds: a clip that has no time to divide, and a gap between keys that is a jump and not a frame.
#define SHORTEST_CLIP 1e-6
#define SHORTEST_INTERVAL 1e-4f

// How far a time may be from what was meant, having been a float or some decimals in a file.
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

// The best grid so far is the compressor's.
typedef struct grid_search {
    snw_compressor *compressor;
    snw_property *properties; // all of them, in one row
    int32_t property_count;
    int32_t moving_count; // those that would take bits in each frame
    double best_cost;
    bool fits_all; // the best has no misses, which ends the search
} grid_search;

// Costs are in frames of one track. A key of its own is four times a frame's size, and slower to sample.
static double keyed_cost(const snw_track *track) {
    enum { TRACK_COST = 600, KEY_COST = 16, LINEAR_KEYS_FOR_A_CUBIC = 16 };
    double key_count = track->key_count;
    if (track->interpolation == SNW_CUBIC)
        key_count *= LINEAR_KEYS_FOR_A_CUBIC;
    return TRACK_COST + KEY_COST * key_count;
}

static void try_grid(grid_search *search, double rate, double anchor) {
    snw_compressor *compressor = search->compressor;
    int32_t joint_count = compressor->skeleton->data.joint_count;
    if (search->fits_all || !(rate * compressor->grid.duration < SNW_MAX_KEYS))
        return;
    snw_grid grid = make_grid(compressor->grid.duration, rate, anchor);
    if ((double)grid.frame_count * joint_count > SNW_MAX_SAMPLES)
        return;
    // Even joints that are still cost the compressor time at each frame.
    double cost = grid.frame_count * (search->moving_count + joint_count / 8.0);
    bool fits_all = true;
    for (int32_t i = 0; i < search->property_count && cost < search->best_cost; i++) {
        if (misses_grid(&search->properties[i], &grid)) {
            cost += keyed_cost(search->properties[i].track);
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

static void try_likely_grids(grid_search *search, const snw_track *densest, double duration) {
    static const double usual_rates[] = {24, 25, 30, 50, 60, 120, 240, 480};
    try_grid(search, 1 / duration, 0);
    double anchor = 0;
    double rate = track_rate(densest, duration, &anchor);
    // Cubic tracks and fast turns may need frames between the source's keys.
    for (int multiple = 1; multiple <= 8; multiple *= 2)
        try_grid(search, rate * multiple, anchor);
    for (int32_t i = 0; i < SNW_COUNT_OF(usual_rates); i++)
        try_grid(search, usual_rates[i], 0);
}

void snw_choose_grid(snw_compressor *compressor) {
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
        return;
    // A track that two frames can hold takes no bits on any grid.
    for (int32_t i = 0; i < search.property_count; i++)
        if (misses_grid(&search.properties[i], &two_frames))
            search.moving_count++;
    if (has_length)
        try_likely_grids(&search, densest, duration);
    if (search.fits_all)
        return;
    for (int32_t i = 0; i < search.property_count; i++)
        search.properties[i].is_keyed = misses_grid(&search.properties[i], &compressor->grid);
}
