// Makes a clip from tracks. Each segment starts with coarse steps, and tightens the chains that miss the bound until
// all are within it. A chain that no step can bring within it keeps its own keys, and the clip is done again.
#include "cook/compress.h"

#include "asset/track.h"
#include "core/error.h"
#include "core/number.h"

#include <string.h>

enum { MOST_TRIES = 24, MOST_ROUNDS = 3 };

#define CHANNEL_TOLERANCE 0.0005f

// Users compute in float, which adds a little to the error that the verifier sees.
#define SAFETY 0.98f

static bool is_constant(const snw_track *track) {
    size_t width = snw_track_width(track);
    for (size_t i = 0; i < snw_track_floats(track); i++) {
        bool is_tangent = track->interpolation == SNW_CUBIC && i / width % 3 != 1;
        if (track->values[i] != (is_tangent ? 0 : snw_track_key(track, 0)[i % width]))
            return false;
    }
    return true;
}

static bool place_tracks(snw_compressor *c, const snw_clip_desc *desc, snw_error *error) {
    const snw_skeleton *skeleton = c->skeleton;
    const snw_skeleton_desc *rig = &skeleton->data;
    bool *has_channel = SNW_NEW(c->arena, bool, rig->channel_count);
    c->sources = snw_arena_allocate(c->arena, (size_t)rig->joint_count, sizeof *c->sources);
    if (!has_channel || !c->sources)
        return snw_fail_memory(error);
    for (int32_t j = 0; j < rig->joint_count; j++) {
        int32_t parent = rig->joints[j].parent;
        float outer = parent < 0 ? 1 : snw_matrix_largest_scale(&skeleton->rest_matrices[parent]);
        float lever = SNW_MAX(skeleton->reach[j], c->shell),
              turn = SNW_MIN(c->precision / lever, (float)SNW_HALF_DEGREE / 2);
        snw_vec3 scale = rig->joints[j].rest.scale;
        float own = SNW_MAX(fabsf(scale.x), SNW_MAX(fabsf(scale.y), fabsf(scale.z)));
        c->sources[j][SNW_TRACK_TRANSLATION] =
            (snw_property){NULL, c->precision / (outer > 1e-6f ? outer : 1), true, false};
        c->sources[j][SNW_TRACK_ROTATION] = (snw_property){NULL, turn, true, false};
        c->sources[j][SNW_TRACK_SCALE] = (snw_property){NULL, turn * (own > 1e-6f ? own : 1), true, false};
    }
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        bool is_channel = track->kind == SNW_TRACK_CHANNEL;
        if (is_channel ? has_channel[track->target] : c->sources[track->target][track->kind].track != NULL)
            return snw_fail(error, SNW_ERROR_DATA, "track %d animates a property of \"%s\" that an earlier track does",
                            i, is_channel ? rig->channels[track->target].name : rig->joints[track->target].name);
        if (is_channel) {
            has_channel[track->target] = true;
        } else {
            c->sources[track->target][track->kind].track = track;
            c->sources[track->target][track->kind].is_constant = is_constant(track);
        }
    }
    return true;
}

static bool gather_keyed(snw_compressor *c, const snw_clip_desc *desc, float share) {
    c->keyed = SNW_NEW(c->arena, snw_track, desc->track_count);
    c->keyed_count = 0;
    for (int32_t i = 0; c->keyed && i < desc->track_count; i++) {
        snw_track track = desc->tracks[i];
        float tolerance = CHANNEL_TOLERANCE;
        if (track.kind != SNW_TRACK_CHANNEL) {
            if (!c->sources[track.target][track.kind].is_keyed)
                continue;
            tolerance = c->sources[track.target][track.kind].tolerance * share;
        } else if (is_constant(&track)) {
            if (snw_track_key(&track, 0)[0] == c->skeleton->rest.channels[track.target])
                continue;
            track.key_count = 1;
        }
        if (!snw_flatten_track(&track, tolerance, c->arena, &c->keyed[c->keyed_count++]))
            return false;
    }
    return c->keyed != NULL;
}

static bool gather_extra_times(snw_compressor *c, const snw_clip_desc *desc) {
    const snw_track *previous = NULL;
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        if (track->kind == SNW_TRACK_CHANNEL || c->sources[track->target][track->kind].is_constant ||
            (previous && previous->key_count == track->key_count &&
             memcmp((const void *)previous->times, (const void *)track->times,
                    (size_t)track->key_count * sizeof(float)) == 0))
            continue;
        previous = track;
        for (int32_t k = 0; k < track->key_count; k++) {
            if (snw_is_on_grid(&c->grid, track->times[k]))
                continue;
            float *time = SNW_PUSH(c->arena, float, c->extra_times, c->extra_count);
            if (!time)
                return false;
            *time = track->times[k];
        }
    }
    c->extra_count = (int32_t)snw_sort_times(c->extra_times, (size_t)c->extra_count);
    return true;
}

// The verifier poses every joint at every key.
static bool check_samples(const snw_compressor *c, snw_error *error) {
    int64_t times = (int64_t)c->grid.frame_count + c->extra_count;
    return times * c->skeleton->data.joint_count <= SNW_MAX_SAMPLES ||
           snw_fail(error, SNW_ERROR_LIMIT, "%d joints are keyed at %lld times; the limit is %d for their product",
                    c->skeleton->data.joint_count, (long long)times, SNW_MAX_SAMPLES);
}

static void sample_segment(snw_compressor *c) {
    const snw_skeleton_desc *rig = &c->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform local = rig->joints[j].rest;
        void *const parts[3] = {&local.translation, &local.rotation, &local.scale};
        for (int32_t f = 0; f < c->frame_count; f++) {
            for (int kind = 0; kind < 3; kind++) {
                const snw_property *source = &c->sources[j][kind];
                if (!source->track || source->is_keyed || (source->is_constant && f > 0))
                    continue;
                float value[4];
                snw_sample_frame(source->track, &c->grid, c->first_frame + f, value);
                memcpy(parts[kind], value, snw_track_width(source->track) * sizeof(float));
            }
            c->frames[(size_t)f * (size_t)rig->joint_count + (size_t)j] = local;
        }
    }
}

// Gives each joint the worst excess of its descendants, and returns whether any is over its bound.
static bool blame_ancestors(const snw_skeleton_desc *rig, float *excess) {
    bool missed = false;
    for (int32_t j = rig->joint_count - 1; j >= 0; j--) {
        missed |= excess[j] > SAFETY;
        if (rig->joints[j].parent != SNW_NONE)
            excess[rig->joints[j].parent] = SNW_MAX(excess[rig->joints[j].parent], excess[j]);
    }
    return missed;
}

// Encodes the segment in hand within its bound, or leaves in `excess` the joints that are to blame.
static bool fit_segment(snw_compressor *c, snw_verifier *verifier, float *excess, size_t *size, float *error) {
    const snw_skeleton_desc *rig = &c->skeleton->data;
    sample_segment(c);
    snw_verifier_begin(verifier);
    for (int32_t j = 0; j < rig->joint_count; j++)
        c->share[j] = 0.6f;
    for (int tries = 1;; tries++) {
        *size = snw_encode_segment(c);
        *error = snw_verifier_measure(verifier, excess);
        if (!blame_ancestors(rig, excess))
            return true;
        if (tries == MOST_TRIES)
            return false;
        for (int32_t j = 0; j < rig->joint_count; j++)
            if (excess[j] > SAFETY)
                c->share[j] *= snw_clamp(1 / excess[j], 0.25f, tries < 6 ? 0.88f : 0.6f);
    }
}

typedef struct encoding {
    const uint8_t **segments;
    uint32_t *offsets;
    float error;
    bool *blamed; // by joint
    bool missed;
} encoding;

// Most clips need one round, so each takes most of what is left.
static void report_progress(const snw_clip_desc *desc, int round, float fraction) {
    static const float starts[MOST_ROUNDS + 1] = {0, 0.9f, 0.97f, 1};
    if (desc->progress)
        desc->progress(desc->user, "compressing", starts[round] + (starts[round + 1] - starts[round]) * fraction);
}

static bool encode_segments(snw_compressor *c, const snw_clip_desc *desc, int round, float *excess, encoding *out) {
    snw_verifier *verifier = snw_verifier_create(c);
    out->error = 0;
    out->missed = false;
    for (int32_t s = 0; verifier && s < snw_segment_count(&c->grid); s++) {
        report_progress(desc, round, (float)s / (float)snw_segment_count(&c->grid));
        c->first_frame = s * SNW_SEGMENT_FRAMES;
        c->frame_count = snw_segment_frames(&c->grid, s);
        size_t size;
        float error;
        if (!fit_segment(c, verifier, excess, &size, &error)) {
            out->missed = true;
            for (int32_t j = 0; j < c->skeleton->data.joint_count; j++)
                out->blamed[j] |= excess[j] > SAFETY;
        }
        out->error = SNW_MAX(out->error, error);
        out->segments[s] = size < INT32_MAX - out->offsets[s] ? SNW_COPY(c->arena, uint8_t, c->encoded, size) : NULL;
        if (!out->segments[s])
            return false;
        out->offsets[s + 1] = out->offsets[s] + (uint32_t)size;
    }
    return verifier != NULL;
}

static bool encode_clip(snw_compressor *c, const snw_clip_desc *desc, snw_clip *parts) {
    size_t joints = (size_t)c->skeleton->data.joint_count, count = (size_t)snw_segment_count(&c->grid);
    int32_t frames = snw_segment_frames(&c->grid, 0);
    encoding out = {.segments = SNW_NEW(c->arena, const uint8_t *, count),
                    .offsets = SNW_NEW(c->arena, uint32_t, count + 1),
                    .blamed = SNW_NEW(c->arena, bool, joints),
                    .missed = true};
    float *excess = SNW_NEW(c->arena, float, joints), share = 0.5f;
    c->share = SNW_NEW(c->arena, float, joints);
    c->frames = SNW_NEW(c->arena, snw_transform, (size_t)frames * joints);
    c->encoded = SNW_NEW(c->arena, uint8_t, snw_largest_segment(c->skeleton, frames));
    if (c->arena->failed)
        return false;
    for (int round = 0; round < MOST_ROUNDS && out.missed; round++, share /= 8) {
        for (size_t i = 0; i < joints * 3; i++) {
            snw_property *source = &c->sources[i / 3][i % 3];
            source->is_keyed |= out.blamed[i / 3] && source->track && (round > 1 || !source->is_constant);
        }
        if (!gather_keyed(c, desc, share) || !encode_segments(c, desc, round, excess, &out))
            return false;
    }
    uint8_t *joined = SNW_NEW(c->arena, uint8_t, out.offsets[count]);
    for (size_t s = 0; joined && s < count; s++)
        memcpy(joined + out.offsets[s], out.segments[s], out.offsets[s + 1] - out.offsets[s]);
    parts->grid = c->grid;
    parts->segments = joined;
    parts->segment_offsets = out.offsets;
    parts->keyed = c->keyed;
    parts->keyed_count = c->keyed_count;
    parts->info.error = out.error;
    // Past what floats can hold, the clip says what it did achieve.
    parts->info.precision = snw_clamp(out.error, parts->info.precision, SNW_MAX_MAGNITUDE);
    return joined != NULL;
}

static bool describe_clip(const snw_clip_desc *desc, snw_clip_info *info, snw_error *error) {
    if (!snw_check_array(desc->tracks, desc->track_count, 3 * SNW_MAX_JOINTS + SNW_MAX_CHANNELS, "tracks", error))
        return false;
    *info =
        (snw_clip_info){.skeleton = desc->skeleton,
                        .name = desc->name,
                        .events = desc->events,
                        .event_count = desc->event_count,
                        .markers = desc->markers,
                        .marker_count = desc->marker_count,
                        .root_keys = desc->root_keys,
                        .root_key_count = desc->root_key_count,
                        .track_count = desc->track_count,
                        .duration = desc->duration,
                        .loop_start = desc->loop_start,
                        .precision = desc->precision != 0 ? desc->precision : snw_default_precision(desc->skeleton)};
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        if (!snw_check_track(track, desc->skeleton, error))
            return false;
        if (desc->duration == 0)
            info->duration = SNW_MAX(info->duration, track->times[track->key_count - 1]);
    }
    return snw_check_clip_info(info, error);
}

snw_clip *snw_clip_create(const snw_clip_desc *desc, snw_error *error) {
    snw_clip_desc data;
    if (!SNW_READ_DESC(snw_clip_desc, &data, desc, error))
        return NULL;
    if (!data.skeleton)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "a clip needs a skeleton"), NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_clip parts = {.allocator = arena.allocator}, *clip = NULL;
    if (describe_clip(&data, &parts.info, error)) {
        // Finer than a millionth of the rig, a float rotation could not meet it.
        parts.info.precision = SNW_MAX(parts.info.precision, data.skeleton->data.extent * 1e-6f);
        snw_compressor c = {.arena = &arena,
                            .skeleton = data.skeleton,
                            .grid.duration = parts.info.duration,
                            .precision = parts.info.precision,
                            .shell = data.skeleton->data.extent * (0.03f / 1.8f)};
        if (place_tracks(&c, &data, error)) {
            snw_choose_grid(&c);
            if ((gather_extra_times(&c, &data) || snw_fail_memory(error)) && check_samples(&c, error) &&
                (encode_clip(&c, &data, &parts) || snw_fail_memory(error)))
                clip = snw_clip_assemble(&parts, error);
        }
    }
    if (clip && data.progress)
        data.progress(data.user, "compressing", 1);
    if (!clip)
        snw_error_prefix(error, "clip \"%s\"", data.name ? data.name : "");
    snw_arena_free(&arena);
    return clip;
}
