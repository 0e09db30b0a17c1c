// The second pass of baking a track: sampling it into keys. See bake.h.
#include "io/fbx/bake.h"

#include "io/scene/tracks.h"
#include "sinew/limits.h"

#include <stdlib.h>

enum { MOST_HALVINGS = 9, THINNED_FRAMES = 16384 };

// A frame, an instant, or several of them at one time. If it jumps, it has a key from before the first of its jumps and
// one from after the last.
typedef struct key_time {
    double time;
    bool jumps;
    double first_jump, last_jump;
} key_time;

typedef struct baked_key {
    float time;
    fbx_sample sample;
} baked_key;

bool snw_fbx_reserve(fbx_baker *baker, fbx_buffer *buffer, int32_t count, size_t size) {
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

static double frames_in_file(const fbx_baker *baker) {
    return ceil(baker->duration * baker->reader->document->frame_rate) + 1;
}

void snw_fbx_return_to_take(fbx_baker *baker, const fbx_take *take) {
    baker->take = take;
    baker->duration = fmax(take->stop - take->start, 0);
    // Only sparse keys can make a take this long, and every key is sampled whatever the step.
    double frames = frames_in_file(baker);
    baker->frame_step = frames > SNW_MAX_KEYS ? ceil(frames / THINNED_FRAMES) : 1;
    // The last frame is the take's end, even where that is not a whole frame after the one before.
    baker->frame_count = (int32_t)ceil(fmax(baker->duration - FBX_FRAME_SLACK, 0) * snw_fbx_baking_rate(baker)) + 1;
}

bool snw_fbx_begin_take(fbx_baker *baker, const fbx_take *take) {
    if (!isfinite(take->start) || fmax(take->stop - take->start, 0) > SNW_MAX_SECONDS)
        return snw_fbx_fail_limit(baker->reader->file, take->record, "take \"%s\" lasts %g seconds; the limit is %d",
                                  take->name, take->stop - take->start, SNW_MAX_SECONDS);
    snw_fbx_return_to_take(baker, take);
    if (baker->frame_step > 1)
        snw_import_warn(baker->reader->file->import,
                        "take \"%s\" has %.0f frames, so it is sampled only at its keys and every %.0f frames",
                        take->name, frames_in_file(baker), baker->frame_step);
    return true;
}

static fbx_sample sample_at(const fbx_baker *baker, double time) {
    return baker->sample(baker->subject, baker->take->start + time);
}

static bool add_key(fbx_baker *baker, double time, fbx_sample sample) {
    if (!snw_fbx_reserve(baker, &baker->keys, baker->keys.count + 1, sizeof(baked_key)))
        return false;
    baked_key *keys = baker->keys.items;
    // Late in a long take, several times round to one float. The first and the last of them make the jump.
    if (baker->keys.count >= 2 && keys[baker->keys.count - 2].time == (float)time)
        baker->keys.count--;
    keys[baker->keys.count++] = (baked_key){.time = (float)time, .sample = sample};
    return true;
}

static snw_quat as_quat(const fbx_sample *sample) {
    return snw_quat_make(sample->values[0], sample->values[1], sample->values[2], sample->values[3]);
}

// How far a straight line may miss a number of this size.
static float tolerance_at(const fbx_baker *baker, float size) {
    const float scale_tolerance = 2e-4f;
    if (baker->kind == SNW_TRACK_CHANNEL)
        return baker->channel_tolerance;
    if (baker->kind == SNW_TRACK_SCALE)
        return (scale_tolerance * baker->fineness + 1e-6f) * SNW_MAX(size, 0.1f);
    return baker->length_tolerance * baker->fineness + size * 1e-6f; // far from the origin, a float cannot do better
}

static bool strays(const fbx_baker *baker, const fbx_sample *from, const fbx_sample *to, float fraction,
                   const fbx_sample *truth) {
    const float angle_tolerance = fmaxf(4e-4f * baker->fineness, 4e-6f);
    if (baker->kind == SNW_TRACK_ROTATION) {
        snw_quat line = snw_quat_slerp(as_quat(from), as_quat(to), fraction);
        snw_quat miss = snw_quat_mul(snw_quat_inverse(line), as_quat(truth));
        return 2 * snw_vec3_length(snw_vec3_make(miss.x, miss.y, miss.z)) > angle_tolerance;
    }
    for (int32_t i = 0; i < 3; i++) {
        float line = from->values[i] + (to->values[i] - from->values[i]) * fraction;
        if (fabsf(line - truth->values[i]) > tolerance_at(baker, fabsf(truth->values[i])))
            return true;
    }
    return false;
}

// Adds the keys that are needed strictly between two others. An S-shaped curve passes the test at the middle alone.
static bool refine(fbx_baker *baker, double start, fbx_sample from, double end, fbx_sample to, int32_t halvings) {
    if (halvings == MOST_HALVINGS || end - start < 8 * FBX_FRAME_SLACK)
        return true;
    double middle = (start + end) / 2;
    fbx_sample quarter = sample_at(baker, (start + middle) / 2), half = sample_at(baker, middle);
    if (!strays(baker, &from, &to, 0.25f, &quarter) && !strays(baker, &from, &to, 0.5f, &half))
        return true;
    if (!snw_fbx_spend(baker->reader->document, baker->input_count))
        return false;
    return refine(baker, start, from, middle, half, halvings + 1) && add_key(baker, middle, half) &&
           refine(baker, middle, half, end, to, halvings + 1);
}

static bool is_purely_authored(const fbx_baker *baker, double time) {
    const uint8_t *marks = baker->frame_marks.items;
    return marks[snw_fbx_frame_at(baker, time)] == FBX_AUTHORED;
}

// Adds the keys after `previous`, up to and at `next`.
static bool advance(fbx_baker *baker, double previous, const key_time *next) {
    const double aside = 1e-8; // far enough from a jump to be on one side of it
    bool is_first = baker->keys.count == 0;
    fbx_sample arrival = sample_at(baker, next->jumps ? next->first_jump - aside : next->time);
    if (!is_first && is_purely_authored(baker, (previous + next->time) / 2)) {
        const baked_key *keys = baker->keys.items;
        if (!refine(baker, previous, keys[baker->keys.count - 1].sample, next->time, arrival, 0))
            return false;
    }
    bool arrives_before_take = is_first && next->jumps;
    if (!arrives_before_take && !add_key(baker, next->time, arrival))
        return false;
    if (next->jumps && !add_key(baker, next->time, sample_at(baker, next->last_jump + aside)))
        return false;
    return snw_fbx_spend(baker->reader->document, baker->input_count);
}

static int compare_instants(const void *left, const void *right) {
    const fbx_instant *a = left, *b = right;
    return (a->exact_time > b->exact_time) - (a->exact_time < b->exact_time);
}

// Folds into `next` the instants, from `first` on, that are at its time. Returns the first that is later.
static int32_t absorb_instants(const fbx_baker *baker, int32_t first, key_time *next) {
    const fbx_instant *instants = baker->instants.items;
    int32_t i = first;
    for (; i < baker->instants.count && instants[i].time <= next->time + FBX_FRAME_SLACK / 2; i++) {
        if (!instants[i].jumps)
            continue;
        if (!next->jumps)
            next->first_jump = instants[i].exact_time;
        next->last_jump = instants[i].exact_time;
        next->jumps = true;
    }
    return i;
}

// Merges the frames and the instants, in order of time.
static bool sample_all(fbx_baker *baker) {
    const fbx_instant *instants = baker->instants.items;
    if (baker->instants.count > 0)
        qsort(baker->instants.items, (size_t)baker->instants.count, sizeof(fbx_instant), compare_instants);
    int32_t frame = 0, instant = 0;
    double previous = 0;
    while (frame < baker->frame_count) {
        key_time next = {.time = snw_fbx_frame_time(baker, frame)};
        if (instant < baker->instants.count && instants[instant].time < next.time)
            next.time = fmax(instants[instant].time, previous);
        else
            frame++;
        instant = absorb_instants(baker, instant, &next);
        if (!advance(baker, previous, &next))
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
    SNW_ASSERT(baker->keys.count > 0);
    size_t width = snw_kind_width(baker->kind);
    size_t count = is_constant(baker) ? 1 : (size_t)baker->keys.count;
    float *times = SNW_NEW(baker->reader->file->arena, float, count);
    float *values = snw_arena_allocate(baker->reader->file->arena, count * width, sizeof *values);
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
    SNW_ASSERT(baker->keys.count == 0);
    bool sampled = baker->varies ? sample_all(baker) : add_key(baker, 0, sample_at(baker, 0));
    bool baked = sampled && copy_keys(baker, out);
    snw_fbx_clear_track(baker);
    return baked;
}

void snw_fbx_clear_track(fbx_baker *baker) {
    baker->instants.count = 0;
    baker->keys.count = 0;
    baker->input_count = 0;
    baker->varies = false;
}
