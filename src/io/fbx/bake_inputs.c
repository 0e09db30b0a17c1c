// The first pass of baking a track: finding where its inputs need keys. See bake.h.
#include "io/fbx/bake.h"

#include "sinew/limits.h"

typedef enum side { BEFORE_KEYS, AFTER_KEYS } side;

static void mark_frames(fbx_baker *baker, double from, double to, uint8_t mark) {
    if (to <= 0 || from >= baker->duration)
        return;
    uint8_t *marks = baker->frame_marks.items;
    int32_t last = snw_fbx_frame_at(baker, to - FBX_FRAME_SLACK);
    for (int32_t frame = snw_fbx_frame_at(baker, from + FBX_FRAME_SLACK); frame <= last; frame++)
        marks[frame] |= mark;
}

static double nearest_frame_time(const fbx_baker *baker, double time) {
    if (time >= baker->duration - FBX_FRAME_SLACK)
        return baker->duration;
    return snw_fbx_frame_time(baker, snw_fbx_frame_at(baker, time + 0.5 / snw_fbx_baking_rate(baker)));
}

static bool add_instant(fbx_baker *baker, double time, bool jumps) {
    if (!(time >= -FBX_FRAME_SLACK && time <= baker->duration + FBX_FRAME_SLACK))
        return true;
    double nearest = nearest_frame_time(baker, time);
    bool is_on_frame = fabs(time - nearest) <= FBX_FRAME_SLACK;
    if (is_on_frame && !jumps)
        return true;
    if (!snw_fbx_reserve(baker, &baker->instants, baker->instants.count + 1, sizeof(fbx_instant)))
        return false;
    fbx_instant *instants = baker->instants.items;
    instants[baker->instants.count++] =
        (fbx_instant){.time = is_on_frame ? nearest : time, .exact_time = time, .jumps = jumps};
    return true;
}

// Here and below, a segment is named by the key that it starts from.
static bool lasts_a_frame(const fbx_baker *baker, const fbx_key *from) {
    return (from[1].time - from->time) * baker->reader->document->frame_rate <= 1.5;
}

static bool is_flat(const fbx_key *from) {
    return from->value == from[1].value && from->slope_out == 0 && from[1].slope_in == 0;
}

static bool ends_in_jump(const fbx_key *from) {
    const fbx_key *to = from + 1;
    return from->value != to->value && (from->interpolation == FBX_STEP || from->time == to->time);
}

static uint8_t mark_of_segment(const fbx_baker *baker, const fbx_curve *curve, const fbx_key *from) {
    const fbx_key *to = from + 1;
    if (from->interpolation == FBX_STEP || is_flat(from))
        return 0;
    if (curve->is_derived || !lasts_a_frame(baker, from))
        return FBX_AUTHORED;
    // Two keys on neighbouring frames are a quick move. It takes three to suggest a capture.
    bool follows_short = from > curve->keys && lasts_a_frame(baker, from - 1);
    bool precedes_short = to < snw_fbx_last_key(curve) && lasts_a_frame(baker, to);
    return follows_short || precedes_short ? FBX_CAPTURED : FBX_AUTHORED;
}

// Adds one pass over the keys, with a key's time in the take being `origin + direction * time`.
static bool add_cycle(fbx_baker *baker, const fbx_curve *curve, double origin, double direction) {
    for (int32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        double time = origin + direction * key->time;
        bool jumps = i > 0 && ends_in_jump(key - 1);
        if (!add_instant(baker, time, jumps))
            return false;
        if (i > 0) {
            double previous = origin + direction * key[-1].time;
            mark_frames(baker, SNW_MIN(previous, time), SNW_MAX(previous, time),
                        mark_of_segment(baker, curve, key - 1));
        }
    }
    return snw_fbx_spend(baker->reader->document, curve->key_count);
}

// The frame of the first key, if the keys fall one on each frame inside the take and none is a step. Else SNW_NONE.
static int32_t start_of_capture(const fbx_baker *baker, const fbx_curve *curve) {
    double rate = snw_fbx_baking_rate(baker);
    double start = baker->take->start;
    double slack = FBX_FRAME_SLACK / 2 * rate; // in frames
    if (curve->is_derived || curve->key_count < 3 || baker->frame_step > 1 || !(slack < 0.1))
        return SNW_NONE;
    double first = floor((curve->keys[0].time - start) * rate + 0.5);
    if (!(first >= 0) || first + curve->key_count > baker->frame_count)
        return SNW_NONE;
    if (snw_fbx_last_key(curve)->time - start > baker->duration + FBX_FRAME_SLACK)
        return SNW_NONE;
    for (int32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        bool is_on_its_frame = fabs((key->time - start) * rate - (first + i)) <= slack;
        if (!is_on_its_frame || key->interpolation == FBX_STEP)
            return SNW_NONE;
    }
    return (int32_t)first;
}

// The keys as they stand, without extrapolation. Captures are most of a large file, and need no search for frames.
static bool add_own_keys(fbx_baker *baker, const fbx_curve *curve) {
    int32_t first = start_of_capture(baker, curve);
    if (first == SNW_NONE)
        return add_cycle(baker, curve, -baker->take->start, 1);
    SNW_ASSERT(first + curve->key_count <= baker->frame_marks.capacity);
    uint8_t *marks = (uint8_t *)baker->frame_marks.items + first;
    const fbx_key *keys = curve->keys;
    int32_t segment_count = curve->key_count - 1;
    for (int32_t i = 0; i < segment_count; i++)
        if (!(marks[i] & FBX_CAPTURED) && !is_flat(&keys[i]))
            marks[i] |= FBX_CAPTURED;
    return snw_fbx_spend(baker->reader->document, curve->key_count);
}

// Adds the repeats of the keys that overlap the take. They count outward from `edge`, the time of the outermost key:
//
//     ... | cycle 1 | cycle 0 |  the keys  | cycle 0 | cycle 1 | ...
//                            edge         edge
static bool add_repeats(fbx_baker *baker, const fbx_curve *curve, const fbx_extrapolation *extrapolation, side where,
                        double edge) {
    const fbx_key *first = &curve->keys[0], *last = snw_fbx_last_key(curve);
    double period = last->time - first->time;
    if (period <= 0)
        return true;
    double distance_to_take = where == BEFORE_KEYS ? edge - baker->duration : -edge;
    double first_cycle = fmax(floor(distance_to_take / period), 0);
    double end_cycle = fmin(ceil((distance_to_take + baker->duration) / period), extrapolation->cycles);
    double count = end_cycle - first_cycle;
    if (!(count * curve->key_count <= SNW_MAX_KEYS))
        return snw_fbx_fail_limit(baker->reader->file, baker->take->record,
                                  "a curve of take \"%s\" repeats to more than %d keys", baker->take->name,
                                  SNW_MAX_KEYS);
    bool seams_jump = extrapolation->mode == FBX_REPEAT && first->value != last->value;
    for (int32_t i = 0; i < count; i++) {
        double cycle = first_cycle + i;
        double seam = where == BEFORE_KEYS ? edge - cycle * period : edge + cycle * period;
        double begin = where == BEFORE_KEYS ? seam - period : seam;
        if (!add_instant(baker, seam, seams_jump))
            return false;
        bool added = snw_fbx_is_reflected(extrapolation, cycle) ? add_cycle(baker, curve, begin + last->time, -1)
                                                                : add_cycle(baker, curve, begin - first->time, 1);
        if (!added)
            return false;
    }
    return true;
}

static bool add_extrapolation(fbx_baker *baker, const fbx_curve *curve, side where) {
    const fbx_extrapolation *extrapolation = where == BEFORE_KEYS ? &curve->before : &curve->after;
    const fbx_key *outermost = where == BEFORE_KEYS ? &curve->keys[0] : snw_fbx_last_key(curve);
    double edge = outermost->time - baker->take->start;
    if (extrapolation->mode == FBX_HOLD)
        return true;
    if (extrapolation->mode != FBX_KEEP_SLOPE)
        return add_repeats(baker, curve, extrapolation, where, edge);
    if (where == BEFORE_KEYS)
        mark_frames(baker, 0, edge, FBX_AUTHORED);
    else
        mark_frames(baker, edge, baker->duration, FBX_AUTHORED);
    return true;
}

static bool add_curve(fbx_baker *baker, const fbx_curve *curve) {
    if (!curve || !curve->varies)
        return true;
    if (!baker->varies) {
        if (!snw_fbx_reserve(baker, &baker->frame_marks, baker->frame_count, sizeof(uint8_t)))
            return false;
        memset(baker->frame_marks.items, 0, (size_t)baker->frame_count);
        baker->varies = true;
    }
    return snw_fbx_spend(baker->reader->document, baker->frame_count) && add_own_keys(baker, curve) &&
           add_extrapolation(baker, curve, BEFORE_KEYS) && add_extrapolation(baker, curve, AFTER_KEYS);
}

bool snw_fbx_add_input(fbx_baker *baker, const fbx_property *property) {
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next) {
        baker->input_count++;
        for (int32_t i = 0; i < 3; i++)
            if (!add_curve(baker, binding->curves[i]))
                return false;
        if (!add_curve(baker, binding->layer->percent_curve))
            return false;
    }
    return true;
}
