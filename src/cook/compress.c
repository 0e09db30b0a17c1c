// Makes a clip from tracks, within a bound on the error of each joint in model space.
//
// Errors add up along a chain, so no local tolerance can promise that bound. The compressor guesses and measures:
//
// - A segment is first encoded with coarse steps. Each joint that misses its bound tightens its whole chain, and the
//   segment is tried again, until all are within theirs.
// - If some chain never is, its tracks leave the grid and keep their own keys, and the clip is done in another round.
#include "cook/compress.h"

#include "core/error.h"
#include "core/number.h"

#include <string.h>

enum {
    MOST_TRIES = 24,  // for one segment
    GENTLE_TRIES = 6, // after which a miss tightens by more
    MOST_ROUNDS = 3,  // for the clip
};

// Users compute in float, which adds a little to the error that the verifier sees.
#define SAFETY 0.98f

// The share of its tolerance that each joint starts with. A miss divides that by its excess, within these factors.
#define FIRST_SHARE 0.6f
#define TIGHTEST_FACTOR 0.25f
#define GENTLE_FACTOR 0.88f
#define FIRM_FACTOR 0.6f

// The share that flattening a keyed track may use in the first round, and what each later round divides that by.
#define FIRST_KEYED_SHARE 0.5f
#define KEYED_TIGHTENING 8

// As shares of the rig's extent: the shell, which is about the thickness of a limb's flesh, and the finest precision
// that a float rotation could meet.
#define SHELL (0.03f / SNW_USUAL_HEIGHT)
#define FINEST_PRECISION 1e-6f

bool snw_track_is_constant(const snw_track *track) {
    size_t width = snw_track_width(track);
    const float *first = snw_track_key(track, 0);
    for (size_t i = 0; i < snw_track_floats(track); i++) {
        bool is_tangent = track->interpolation == SNW_CUBIC && i / width % 3 != 1;
        float expected = is_tangent ? 0 : first[i % width];
        if (track->values[i] != expected)
            return false;
    }
    return true;
}

// For a joint that stays scaled to nothing.
static float scale_or_one(float scale) {
    return scale > 1e-6f ? scale : 1;
}

// Of any axis at any key. Zero without a track.
static float largest_keyed_scale(const snw_track *track) {
    float largest = 0;
    for (int32_t k = 0; track && k < track->key_count; k++)
        largest = SNW_MAX(largest, snw_largest_component(snw_vec3_from_floats(snw_track_key(track, k))));
    return largest;
}

// Tolerances that went by a hidden prop's size at rest would be a thousand times too loose for it, or too tight.
static void measure_sizes(snw_compressor *c) {
    const float revealing_growth = 16;
    const snw_skeleton *skeleton = c->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        snw_joint_size *size = &c->sizes[j];
        *size = (snw_joint_size){.own_scale = snw_largest_component(skeleton->data.joints[j].rest.scale),
                                 .model_scale = snw_matrix_largest_scale(&skeleton->rest_matrices[j]),
                                 .reach = skeleton->reach[j]};
        float keyed = largest_keyed_scale(c->properties[j][SNW_TRACK_SCALE].track);
        if (keyed > SNW_HIDDEN_SCALE && keyed > size->own_scale * revealing_growth) {
            size->own_scale = keyed;
            size->is_revealed = true;
        }
        int32_t parent = snw_parent_of(skeleton, j);
        float parent_scale = 1;
        if (parent != SNW_NONE) {
            size->is_revealed |= c->sizes[parent].is_revealed;
            parent_scale = c->sizes[parent].model_scale;
        }
        if (size->is_revealed) {
            size->model_scale = SNW_MIN(parent_scale * size->own_scale, SNW_MAX_MAGNITUDE);
            size->reach = SNW_MAX(size->reach, skeleton->radius[j] * size->model_scale);
        }
    }
    for (int32_t j = skeleton->data.joint_count - 1; j >= 0; j--) {
        int32_t parent = snw_parent_of(skeleton, j);
        if (parent == SNW_NONE)
            continue;
        bool has_grown = c->sizes[parent].is_revealed || c->sizes[j].reach > skeleton->reach[j];
        if (!has_grown)
            continue;
        float bone = snw_vec3_length(skeleton->data.joints[j].rest.translation) * c->sizes[parent].model_scale;
        c->sizes[parent].reach = SNW_MAX(c->sizes[parent].reach, bone + c->sizes[j].reach);
    }
}

// Each tolerance is the local error that moves the farthest thing below the joint by the whole precision.
static void set_tolerances(snw_compressor *c, int32_t joint) {
    int32_t parent = snw_parent_of(c->skeleton, joint);
    float lever = SNW_MAX(c->sizes[joint].reach, c->shell);
    float angle = SNW_MIN(c->precision / lever, (float)SNW_HALF_DEGREE / 2);
    float parent_scale = parent != SNW_NONE ? scale_or_one(c->sizes[parent].model_scale) : 1;
    snw_property *properties = c->properties[joint];
    properties[SNW_TRACK_TRANSLATION].tolerance = c->precision / parent_scale;
    properties[SNW_TRACK_ROTATION].tolerance = angle;
    properties[SNW_TRACK_SCALE].tolerance = angle * scale_or_one(c->sizes[joint].own_scale);
}

// `track` must not be a channel's.
static snw_property *property_of(const snw_compressor *c, const snw_track *track) {
    return &c->properties[track->target][track->kind];
}

static bool place_tracks(snw_compressor *c, const snw_clip_desc *desc, snw_error *error) {
    const snw_skeleton_desc *rig = &c->skeleton->data;
    bool *has_channel = SNW_NEW(c->arena, bool, rig->channel_count);
    c->properties = snw_arena_allocate(c->arena, (size_t)rig->joint_count, sizeof *c->properties);
    c->sizes = SNW_NEW(c->arena, snw_joint_size, rig->joint_count);
    if (!has_channel || !c->properties || !c->sizes)
        return snw_fail_memory(error);
    for (int32_t j = 0; j < rig->joint_count; j++)
        for (int kind = 0; kind < SNW_JOINT_PROPERTIES; kind++)
            c->properties[j][kind].is_constant = true;
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        bool is_repeat;
        if (track->kind == SNW_TRACK_CHANNEL) {
            is_repeat = has_channel[track->target];
            has_channel[track->target] = true;
        } else {
            snw_property *property = property_of(c, track);
            is_repeat = property->track != NULL;
            property->track = track;
            property->is_constant = snw_track_is_constant(track);
        }
        if (is_repeat)
            return snw_fail(error, SNW_ERROR_DATA, "track %d animates a property of \"%s\" that an earlier track does",
                            i, snw_track_target_name(track, c->skeleton));
    }
    measure_sizes(c);
    for (int32_t j = 0; j < rig->joint_count; j++)
        set_tolerances(c, j);
    return true;
}

static bool gather_keyed(snw_compressor *c, const snw_clip_desc *desc, float share) {
    c->keyed_count = c->keyed_channel_count;
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        if (track->kind == SNW_TRACK_CHANNEL || !property_of(c, track)->is_keyed)
            continue;
        snw_track *kept = &c->keyed[c->keyed_count++];
        if (!snw_flatten_track(track, property_of(c, track)->tolerance * share, c->arena, kept))
            return false;
    }
    return true;
}

static bool have_same_times(const snw_track *a, const snw_track *b) {
    if (a->key_count != b->key_count)
        return false;
    return memcmp((const void *)a->times, (const void *)b->times, (size_t)a->key_count * sizeof(float)) == 0;
}

static bool gather_extra_times(snw_compressor *c, const snw_clip_desc *desc) {
    const snw_track *previous = NULL;
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        if (track->kind == SNW_TRACK_CHANNEL || property_of(c, track)->is_constant)
            continue;
        if (previous && have_same_times(previous, track)) // as most are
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
    if (times * c->skeleton->data.joint_count > SNW_MAX_SAMPLES)
        return snw_fail(error, SNW_ERROR_LIMIT, "%d joints are keyed at %lld times; the limit is %d for their product",
                        c->skeleton->data.joint_count, (long long)times, SNW_MAX_SAMPLES);
    return true;
}

// A keyed property is left at rest, since its own keys are written over whatever the segment holds.
static void sample_joint(snw_compressor *c, int32_t joint) {
    snw_transform local = c->skeleton->data.joints[joint].rest;
    for (int32_t f = 0; f < c->frame_count; f++) {
        for (int kind = 0; kind < SNW_JOINT_PROPERTIES; kind++) {
            const snw_property *property = &c->properties[joint][kind];
            if (!property->track || property->is_keyed)
                continue;
            if (property->is_constant && f > 0)
                continue;
            float value[4];
            snw_sample_frame(property->track, &c->grid, c->first_frame + f, value);
            snw_set_property(&local, property->track->kind, value);
        }
        *snw_source_at(c, f, joint) = local;
    }
}

// Gives each joint the worst excess of its descendants, and returns whether any is over its bound.
static bool blame_ancestors(const snw_skeleton_desc *rig, float *excess) {
    bool has_missed = false;
    for (int32_t j = rig->joint_count - 1; j >= 0; j--) {
        if (excess[j] > SAFETY)
            has_missed = true;
        int32_t parent = rig->joints[j].parent;
        if (parent != SNW_NONE)
            excess[parent] = SNW_MAX(excess[parent], excess[j]);
    }
    return has_missed;
}

typedef struct segment_fit {
    size_t size;
    float error;     // the largest at a key
    bool has_missed; // the joints that are to blame are then over SAFETY in `excess`
} segment_fit;

// Encodes the segment in hand, within its bound if any steps can do that.
static segment_fit fit_segment(snw_compressor *c, snw_verifier *verifier, float *excess) {
    const snw_skeleton_desc *rig = &c->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        sample_joint(c, j);
        c->shares[j] = FIRST_SHARE;
    }
    snw_verifier_begin(verifier);
    for (int tries = 1;; tries++) {
        segment_fit fit;
        fit.size = snw_encode_segment(c);
        fit.error = snw_verifier_measure(verifier, excess);
        fit.has_missed = blame_ancestors(rig, excess);
        if (!fit.has_missed || tries == MOST_TRIES)
            return fit;
        float loosest_factor = tries < GENTLE_TRIES ? GENTLE_FACTOR : FIRM_FACTOR;
        for (int32_t j = 0; j < rig->joint_count; j++)
            if (excess[j] > SAFETY)
                c->shares[j] *= snw_clamp(1 / excess[j], TIGHTEST_FACTOR, loosest_factor);
    }
}

// What a round makes.
typedef struct encoding {
    const uint8_t **segments;
    uint32_t *offsets; // of each, once they are joined, and then their total size
    float error;
    bool has_missed;
    bool *is_blamed; // by joint, for any round so far
    float *excess;   // by joint, for the segment in hand
} encoding;

// Most clips need one round, so each takes most of what is left.
static void report_progress(const snw_clip_desc *desc, int round, float fraction) {
    static const float starts[MOST_ROUNDS + 1] = {0, 0.9f, 0.97f, 1};
    if (desc->progress)
        desc->progress(desc->user, "compressing", starts[round] + (starts[round + 1] - starts[round]) * fraction);
}

static bool encode_round(snw_compressor *c, const snw_clip_desc *desc, int round, encoding *out) {
    snw_verifier *verifier = snw_verifier_create(c);
    if (!verifier)
        return false;
    out->error = 0;
    out->has_missed = false;
    int32_t segment_count = snw_segment_count(&c->grid);
    for (int32_t s = 0; s < segment_count; s++) {
        report_progress(desc, round, (float)s / (float)segment_count);
        c->first_frame = s * SNW_SEGMENT_FRAMES;
        c->frame_count = snw_segment_frames(&c->grid, s);
        segment_fit fit = fit_segment(c, verifier, out->excess);
        if (fit.has_missed) {
            out->has_missed = true;
            for (int32_t j = 0; j < c->skeleton->data.joint_count; j++)
                if (out->excess[j] > SAFETY)
                    out->is_blamed[j] = true;
        }
        out->error = SNW_MAX(out->error, fit.error);
        if (fit.size >= INT32_MAX - out->offsets[s])
            return false;
        out->segments[s] = SNW_COPY(c->arena, uint8_t, c->encoded, fit.size);
        if (!out->segments[s])
            return false;
        out->offsets[s + 1] = out->offsets[s] + (uint32_t)fit.size;
    }
    return true;
}

// A constant track is seldom at fault, so it leaves the grid only for the last round.
static void take_blamed_off_grid(snw_compressor *c, const bool *is_blamed, int round) {
    bool is_last_round = round == MOST_ROUNDS - 1;
    for (int32_t j = 0; j < c->skeleton->data.joint_count; j++) {
        if (!is_blamed[j])
            continue;
        for (int kind = 0; kind < SNW_JOINT_PROPERTIES; kind++) {
            snw_property *property = &c->properties[j][kind];
            if (property->track && (!property->is_constant || is_last_round))
                property->is_keyed = true;
        }
    }
}

static bool encode_clip(snw_compressor *c, const snw_clip_desc *desc, snw_clip *parts) {
    size_t joint_count = (size_t)c->skeleton->data.joint_count;
    size_t segment_count = (size_t)snw_segment_count(&c->grid);
    int32_t most_frames = snw_segment_frames(&c->grid, 0);
    encoding out = {.segments = SNW_NEW(c->arena, const uint8_t *, segment_count),
                    .offsets = SNW_NEW(c->arena, uint32_t, segment_count + 1),
                    .is_blamed = SNW_NEW(c->arena, bool, joint_count),
                    .excess = SNW_NEW(c->arena, float, joint_count)};
    c->shares = SNW_NEW(c->arena, float, joint_count);
    c->frames = SNW_NEW(c->arena, snw_transform, (size_t)most_frames * joint_count);
    c->encoded = SNW_NEW(c->arena, uint8_t, snw_largest_segment(c->skeleton, most_frames));
    if (c->arena->failed)
        return false;

    float keyed_share = FIRST_KEYED_SHARE;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        take_blamed_off_grid(c, out.is_blamed, round);
        if (!gather_keyed(c, desc, keyed_share) || !encode_round(c, desc, round, &out))
            return false;
        if (!out.has_missed)
            break;
        keyed_share /= KEYED_TIGHTENING;
    }

    uint8_t *joined = SNW_NEW(c->arena, uint8_t, out.offsets[segment_count]);
    if (!joined)
        return false;
    for (size_t s = 0; s < segment_count; s++)
        memcpy(joined + out.offsets[s], out.segments[s], out.offsets[s + 1] - out.offsets[s]);
    parts->grid = c->grid;
    parts->segments = joined;
    parts->segment_offsets = out.offsets;
    parts->banks = c->banks;
    parts->bank_count = c->bank_count;
    parts->keyed = c->keyed;
    parts->keyed_count = c->keyed_count;
    parts->info.error = out.error;
    // Past what floats can hold, the clip says what it did achieve.
    parts->info.precision = snw_clamp(out.error, parts->info.precision, SNW_MAX_MAGNITUDE);
    return true;
}

static bool describe_clip(const snw_clip_desc *desc, snw_clip_info *info, snw_error *error) {
    const int32_t most_tracks = SNW_JOINT_PROPERTIES * SNW_MAX_JOINTS + SNW_MAX_CHANNELS;
    if (!snw_check_array(desc->tracks, desc->track_count, most_tracks, "tracks", error))
        return false;
    *info = (snw_clip_info){.skeleton = desc->skeleton,
                            .name = desc->name,
                            .events = desc->events,
                            .event_count = desc->event_count,
                            .payloads = desc->payloads,
                            .curves = desc->curves,
                            .curve_count = desc->curve_count,
                            .markers = desc->markers,
                            .marker_count = desc->marker_count,
                            .root_keys = desc->root_keys,
                            .root_key_count = desc->root_key_count,
                            .track_count = desc->track_count,
                            .duration = desc->duration,
                            .loop_start = desc->loop_start,
                            .precision = desc->precision};
    if (desc->precision == 0)
        info->precision = snw_default_precision(desc->skeleton);
    for (int32_t i = 0; i < desc->track_count; i++) {
        const snw_track *track = &desc->tracks[i];
        if (!snw_check_track(track, desc->skeleton, error))
            return false;
        if (desc->duration == 0)
            info->duration = SNW_MAX(info->duration, track->times[track->key_count - 1]);
    }
    return snw_check_clip_info(info, error);
}

// Fills in a clip whose parts lie in the arena.
static bool compress_parts(const snw_clip_desc *desc, snw_arena *arena, snw_clip *parts, snw_error *error) {
    if (!describe_clip(desc, &parts->info, error))
        return false;
    float extent = desc->skeleton->data.extent;
    parts->info.precision = SNW_MAX(parts->info.precision, extent * FINEST_PRECISION);
    snw_compressor c = {.arena = arena,
                        .skeleton = desc->skeleton,
                        .grid.duration = parts->info.duration,
                        .precision = parts->info.precision,
                        .shell = extent * SHELL};
    if (!place_tracks(&c, desc, error))
        return false;
    c.keyed = SNW_NEW(arena, snw_track, desc->track_count);
    if (!c.keyed || !snw_compress_channels(&c, desc->tracks, desc->track_count))
        return snw_fail_memory(error);
    if (!snw_choose_grid(&c) || !gather_extra_times(&c, desc))
        return snw_fail_memory(error);
    if (!check_samples(&c, error))
        return false;
    if (!encode_clip(&c, desc, parts))
        return snw_fail_memory(error);
    return true;
}

snw_clip *snw_clip_create(const snw_clip_desc *desc, snw_error *error) {
    snw_clip_desc data;
    if (!SNW_READ_DESC(snw_clip_desc, &data, desc, error))
        return NULL;
    if (!data.skeleton) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a clip needs a skeleton");
        return NULL;
    }
    snw_arena arena = snw_arena_make(data.allocator);
    snw_clip parts = {.allocator = arena.allocator};
    snw_clip *clip = NULL;
    if (compress_parts(&data, &arena, &parts, error))
        clip = snw_clip_assemble(&parts, error);
    if (!clip)
        snw_error_prefix(error, "clip \"%s\"", snw_name_or_empty(data.name));
    else if (data.progress)
        data.progress(data.user, "compressing", 1);
    snw_arena_free(&arena);
    return clip;
}
