#include "io/fbx/bake.h"

#include "sinew/limits.h"

#include <stdlib.h>

enum { MOST_HALVINGS = 5, THINNED_FRAMES = 16384 };

// What moves in a frame. Keys on every frame are samples of a motion, as in a capture: what their curve does between
// them means nothing, and where an angle wraps it is wrong. So only frames that are purely authored get more keys.
enum { AUTHORED = 1, CAPTURED = 2 };

// Keys this close to a frame, in seconds, are on it. Writers round their times.
static const double snap = 2e-5;

// A time that needs a key. `source` is where the curves have it, which a jump needs exactly.
typedef struct instant {
    double time, source;
    bool jumps;
} instant;

typedef struct baked_key {
    float time;
    fbx_sample sample;
} baked_key;

static bool reserve(fbx_baker *baker, fbx_buffer *buffer, int32_t count, size_t size) {
    fbx_file *file = baker->reader->file;
    if (count <= buffer->capacity)
        return true;
    if (count > SNW_MAX_KEYS)
        return snw_fbx_fail_limit(file, baker->take->record, "a track of take \"%s\" needs more than %d keys",
                                  baker->take->name, SNW_MAX_KEYS);
    int32_t capacity = SNW_MIN(SNW_MAX(2 * count, 256), SNW_MAX_KEYS);
    void *items = snw_arena_allocate(file->arena, (size_t)capacity, size);
    if (!items)
        return snw_fbx_fail_memory(file);
    if (buffer->count)
        memcpy(items, buffer->items, (size_t)buffer->count * size);
    buffer->items = items;
    buffer->capacity = capacity;
    return true;
}

static double frame_rate(const fbx_baker *baker) {
    return baker->reader->document->frame_rate / baker->frame_step;
}

bool snw_fbx_begin_take(fbx_baker *baker, const fbx_take *take) {
    baker->take = take;
    baker->duration = fmax(take->stop - take->start, 0);
    if (!isfinite(take->start) || !(baker->duration <= SNW_MAX_SECONDS))
        return snw_fbx_fail_limit(baker->reader->file, take->record, "take \"%s\" lasts %g seconds; the limit is %d",
                                  take->name, take->stop - take->start, SNW_MAX_SECONDS);
    // Only sparse keys can make a take this long, and every key is sampled whatever the step.
    double frames = ceil(baker->duration * baker->reader->document->frame_rate) + 1;
    baker->frame_step = frames > SNW_MAX_KEYS ? ceil(frames / THINNED_FRAMES) : 1;
    if (baker->frame_step > 1)
        snw_import_warn(baker->reader->file->import,
                        "take \"%s\" has %.0f frames, so it is sampled only at its keys and every %.0f frames",
                        take->name, frames, baker->frame_step);
    // The last frame is the take's end, even where that is not a whole frame after the one before.
    baker->frame_count = (int32_t)ceil(fmax(baker->duration - snap, 0) * frame_rate(baker)) + 1;
    return true;
}

static double frame_time(const fbx_baker *baker, int32_t frame) {
    return frame + 1 == baker->frame_count ? baker->duration : frame / frame_rate(baker);
}

static int32_t frame_at(const fbx_baker *baker, double time) {
    double frame = time * frame_rate(baker);
    return frame > 0 ? (int32_t)SNW_MIN(frame, baker->frame_count - 1) : 0;
}

static void mark_frames(fbx_baker *baker, double from, double to, uint8_t mark) {
    if (to <= 0 || from >= baker->duration)
        return;
    uint8_t *marks = baker->frame_marks.items;
    for (int32_t frame = frame_at(baker, from + snap), last = frame_at(baker, to - snap); frame <= last; frame++)
        marks[frame] |= mark;
}

static bool add_instant(fbx_baker *baker, double time, bool jumps) {
    if (!(time >= -snap && time <= baker->duration + snap))
        return true;
    double nearest = frame_time(baker, frame_at(baker, time + 0.5 / frame_rate(baker)));
    nearest = time >= baker->duration - snap ? baker->duration : nearest;
    bool is_on_frame = fabs(time - nearest) <= snap;
    if (is_on_frame && !jumps)
        return true;
    if (!reserve(baker, &baker->instants, baker->instants.count + 1, sizeof(instant)))
        return false;
    ((instant *)baker->instants.items)[baker->instants.count++] = (instant){is_on_frame ? nearest : time, time, jumps};
    return true;
}

static bool lasts_a_frame(const fbx_baker *baker, const fbx_key *from) {
    return (from[1].time - from->time) * baker->reader->document->frame_rate <= 1.5;
}

static bool is_flat(const fbx_key *from) {
    return from->value == from[1].value && from->slope_out == 0 && from[1].slope_in == 0;
}

static uint8_t mark_of_segment(const fbx_baker *baker, const fbx_curve *curve, const fbx_key *from) {
    const fbx_key *to = from + 1;
    if (from->segment == FBX_STEP || is_flat(from))
        return 0;
    // Two keys on neighbouring frames are a quick move. It takes three to suggest a capture.
    bool has_short_neighbour = (from > curve->keys && lasts_a_frame(baker, from - 1)) ||
                               (to + 1 < curve->keys + curve->key_count && lasts_a_frame(baker, to));
    return lasts_a_frame(baker, from) && has_short_neighbour && !curve->is_derived ? CAPTURED : AUTHORED;
}

// Adds one pass over the keys, with a key's time in the take being `origin + direction * time`.
static bool add_cycle(fbx_baker *baker, const fbx_curve *curve, double origin, double direction) {
    for (int32_t i = 0; i < curve->key_count; i++) {
        const fbx_key *key = &curve->keys[i];
        double time = origin + direction * key->time;
        bool jumps = i > 0 && key[-1].value != key->value && (key[-1].segment == FBX_STEP || key[-1].time == key->time);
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
    double rate = frame_rate(baker), start = baker->take->start, slack = snap / 2 * rate;
    double first = floor((curve->keys[0].time - start) * rate + 0.5), frame = first;
    if (curve->is_derived || curve->key_count < 3 || baker->frame_step > 1 || !(slack < 0.1 && first >= 0) ||
        first + curve->key_count > baker->frame_count ||
        curve->keys[curve->key_count - 1].time - start > baker->duration + snap)
        return SNW_NONE;
    for (const fbx_key *key = curve->keys, *end = SNW_END(key, curve->key_count); key != end; key++, frame++)
        if (key->segment == FBX_STEP || !(fabs((key->time - start) * rate - frame) <= slack))
            return SNW_NONE;
    return (int32_t)first;
}

// The keys as they stand, without extrapolation. Captures are most of a large file, and need no search for frames.
static bool add_own_keys(fbx_baker *baker, const fbx_curve *curve) {
    int32_t first = start_of_capture(baker, curve);
    if (first == SNW_NONE)
        return add_cycle(baker, curve, -baker->take->start, 1);
    uint8_t *mark = (uint8_t *)baker->frame_marks.items + first;
    for (const fbx_key *key = curve->keys, *last = key + curve->key_count - 1; key < last; key++, mark++)
        if (!(*mark & CAPTURED) && !is_flat(key))
            *mark |= CAPTURED;
    return snw_fbx_spend(baker->reader->document, curve->key_count);
}

// `side` is -1 for the time before the keys, and 1 for the time after them.
static bool add_extrapolation(fbx_baker *baker, const fbx_curve *curve, const fbx_extrapolation *rule, double side) {
    const fbx_key *first = &curve->keys[0], *last = &curve->keys[curve->key_count - 1];
    double period = last->time - first->time, edge = (side < 0 ? first : last)->time - baker->take->start;
    if (rule->mode == FBX_KEEP_SLOPE)
        mark_frames(baker, side < 0 ? 0 : edge, side < 0 ? edge : baker->duration, AUTHORED);
    if (rule->mode == FBX_HOLD || rule->mode == FBX_KEEP_SLOPE || period <= 0)
        return true;
    double nearest = side < 0 ? edge - baker->duration : -edge;
    double skipped = fmax(floor(nearest / period), 0);
    double count = fmin(ceil((nearest + baker->duration) / period), rule->cycles) - skipped;
    if (!(count * curve->key_count <= SNW_MAX_KEYS))
        return snw_fbx_fail_limit(baker->reader->file, baker->take->record,
                                  "a curve of take \"%s\" repeats to more than %d keys", baker->take->name,
                                  SNW_MAX_KEYS);
    for (int32_t i = 0; i < count; i++) {
        double cycle = skipped + i, seam = edge + side * cycle * period, begin = side < 0 ? seam - period : seam;
        bool is_reflected = rule->mode == FBX_MIRROR && fmod(cycle, 2) == 0;
        if (!add_instant(baker, seam, rule->mode == FBX_REPEAT && first->value != last->value) ||
            !add_cycle(baker, curve, is_reflected ? begin + last->time : begin - first->time, is_reflected ? -1 : 1))
            return false;
    }
    return true;
}

static bool add_curve(fbx_baker *baker, const fbx_curve *curve) {
    if (!curve || !curve->varies)
        return true;
    if (!baker->varies) {
        if (!reserve(baker, &baker->frame_marks, baker->frame_count, sizeof(uint8_t)))
            return false;
        memset(baker->frame_marks.items, 0, (size_t)baker->frame_count);
        baker->varies = true;
    }
    return snw_fbx_spend(baker->reader->document, baker->frame_count) && add_own_keys(baker, curve) &&
           add_extrapolation(baker, curve, &curve->before, -1) && add_extrapolation(baker, curve, &curve->after, 1);
}

bool snw_fbx_add_input(fbx_baker *baker, const fbx_property *property) {
    for (const fbx_binding *binding = property->bindings; binding; binding = binding->next) {
        baker->input_count++;
        if (!add_curve(baker, binding->curves[0]) || !add_curve(baker, binding->curves[1]) ||
            !add_curve(baker, binding->curves[2]) || !add_curve(baker, binding->layer->percent_curve))
            return false;
    }
    return true;
}

static fbx_sample sample_at(const fbx_baker *baker, double time) {
    return baker->sample(baker->subject, baker->take->start + time);
}

static bool add_key(fbx_baker *baker, double time, fbx_sample sample) {
    if (!reserve(baker, &baker->keys, baker->keys.count + 1, sizeof(baked_key)))
        return false;
    baked_key *keys = baker->keys.items;
    // Late in a long take, several times round to one float. The first and the last of them make the jump.
    if (baker->keys.count >= 2 && keys[baker->keys.count - 2].time == (float)time)
        baker->keys.count--;
    keys[baker->keys.count++] = (baked_key){(float)time, sample};
    return true;
}

static snw_quat as_quat(const fbx_sample *sample) {
    return snw_quat_make(sample->values[0], sample->values[1], sample->values[2], sample->values[3]);
}

static bool strays(const fbx_baker *baker, const fbx_sample *from, const fbx_sample *to, float fraction,
                   const fbx_sample *truth) {
    const float angle_tolerance = 4e-4f, weight_tolerance = 4e-4f, scale_tolerance = 2e-4f;
    if (baker->kind == SNW_TRACK_ROTATION) {
        snw_quat line = snw_quat_slerp(as_quat(from), as_quat(to), fraction);
        snw_quat miss = snw_quat_mul(snw_quat_inverse(line), as_quat(truth));
        return 2 * snw_vec3_length(snw_vec3_make(miss.x, miss.y, miss.z)) > angle_tolerance;
    }
    for (int32_t i = 0; i < 3; i++) {
        float line = from->values[i] + (to->values[i] - from->values[i]) * fraction, size = fabsf(truth->values[i]);
        float tolerance = baker->kind == SNW_TRACK_CHANNEL ? weight_tolerance
                          : baker->kind == SNW_TRACK_SCALE ? scale_tolerance * SNW_MAX(size, 0.1f)
                                                           : baker->length_tolerance + size * 1e-6f;
        if (fabsf(line - truth->values[i]) > tolerance)
            return true;
    }
    return false;
}

// Adds the keys that are needed strictly between two others. An S-shaped curve passes the test at the middle alone.
static bool refine(fbx_baker *baker, double start, fbx_sample from, double end, fbx_sample to, int32_t halvings) {
    if (halvings == MOST_HALVINGS || end - start < 8 * snap)
        return true;
    double middle = (start + end) / 2;
    fbx_sample quarter = sample_at(baker, (start + middle) / 2), half = sample_at(baker, middle);
    if (!strays(baker, &from, &to, 0.25f, &quarter) && !strays(baker, &from, &to, 0.5f, &half))
        return true;
    return refine(baker, start, from, middle, half, halvings + 1) && add_key(baker, middle, half) &&
           refine(baker, middle, half, end, to, halvings + 1);
}

// Adds the keys after `previous`, up to and at `next`.
static bool advance(fbx_baker *baker, double previous, const instant *next, double last_source) {
    const double aside = 1e-8;
    fbx_sample arrival = sample_at(baker, next->jumps ? next->source - aside : next->time);
    if (baker->keys.count > 0) {
        fbx_sample from = ((const baked_key *)baker->keys.items)[baker->keys.count - 1].sample;
        uint8_t mark = ((const uint8_t *)baker->frame_marks.items)[frame_at(baker, (previous + next->time) / 2)];
        if (mark == AUTHORED && !refine(baker, previous, from, next->time, arrival, 0))
            return false;
    }
    if (!(next->jumps && baker->keys.count == 0) && !add_key(baker, next->time, arrival))
        return false;
    return (!next->jumps || add_key(baker, next->time, sample_at(baker, last_source + aside))) &&
           snw_fbx_spend(baker->reader->document, baker->input_count);
}

static int compare_instants(const void *left, const void *right) {
    const instant *a = left, *b = right;
    return (a->source > b->source) - (a->source < b->source);
}

static bool sample_all(fbx_baker *baker) {
    const instant *instants = baker->instants.items;
    int32_t count = baker->instants.count, used = 0;
    if (count > 0)
        qsort(baker->instants.items, (size_t)count, sizeof(instant), compare_instants);
    double previous = 0;
    for (int32_t frame = 0; frame < baker->frame_count;) {
        instant next = {.time = frame_time(baker, frame)};
        if (used < count && instants[used].time < next.time)
            next.time = fmax(instants[used].time, previous);
        else
            frame++;
        double last_source = next.time;
        for (; used < count && instants[used].time <= next.time + snap / 2; used++) {
            if (!instants[used].jumps)
                continue;
            last_source = instants[used].source;
            next.source = next.jumps ? next.source : last_source;
            next.jumps = true;
        }
        if (!advance(baker, previous, &next, last_source))
            return false;
        previous = next.time;
    }
    return true;
}

static bool is_constant(const fbx_baker *baker) {
    const baked_key *keys = baker->keys.items;
    float slack = baker->kind == SNW_TRACK_SCALE ? 1e-6f : 0; // a scale that is undone comes back rounded
    for (int32_t i = 1; i < baker->keys.count; i++) {
        for (int32_t c = 0; c < 4; c++) {
            float first = keys[0].sample.values[c];
            if (!(fabsf(keys[i].sample.values[c] - first) <= slack * fabsf(first)))
                return false;
        }
    }
    return true;
}

static bool copy_keys(fbx_baker *baker, snw_track *out) {
    size_t width = baker->kind == SNW_TRACK_ROTATION ? 4 : baker->kind == SNW_TRACK_CHANNEL ? 1 : 3;
    size_t count = is_constant(baker) ? 1 : (size_t)baker->keys.count;
    float *times = SNW_NEW(baker->reader->file->arena, float, count);
    float *values = SNW_NEW(baker->reader->file->arena, float, count *width);
    if (!times || !values)
        return snw_fbx_fail_memory(baker->reader->file);
    const baked_key *keys = baker->keys.items;
    for (size_t i = 0; i < count; i++) {
        times[i] = keys[i].time;
        for (size_t c = 0; c < width; c++)
            values[i * width + c] = keys[i].sample.values[c];
    }
    *out = (snw_track){.kind = baker->kind, .key_count = (int32_t)count, .times = times, .values = values};
    return true;
}

bool snw_fbx_bake(fbx_baker *baker, snw_track_kind kind, fbx_sample_fn *sample, const void *subject, snw_track *out) {
    baker->kind = kind;
    baker->sample = sample;
    baker->subject = subject;
    bool baked = (baker->varies ? sample_all(baker) : add_key(baker, 0, sample_at(baker, 0))) && copy_keys(baker, out);
    baker->instants.count = baker->keys.count = 0;
    baker->input_count = 0;
    baker->varies = false;
    return baked;
}
