// Baking: making a clip from a function that gives the pose at each of a list of times.
#include "cook/rebake.h"

#include "asset/track.h"
#include "core/assert.h"
#include "core/error.h"
#include "sinew/limits.h"

#include <string.h>

snw_clip_desc snw_derived_clip_desc(const snw_clip *source, const snw_skeleton *skeleton) {
    const snw_clip_info *info = &source->info;
    // The two errors add up, so the new clip gets what the source leaves of the default. It is never finer than the
    // source, which would only store that one's noise, and sinew/clip_edit.h promises at most seven times as coarse.
    float spent = info->precision * (skeleton->data.extent / info->skeleton->data.extent);
    return (snw_clip_desc){.size = sizeof(snw_clip_desc),
                           .allocator = &source->allocator,
                           .skeleton = skeleton,
                           .name = info->name,
                           .duration = info->duration,
                           .loop_start = info->loop_start,
                           .precision = snw_clamp(snw_default_precision(skeleton) - spent, spent, 7 * spent),
                           .events = info->events,
                           .event_count = info->event_count,
                           .payloads = info->payloads,
                           .curves = info->curves,
                           .curve_count = info->curve_count,
                           .markers = info->markers,
                           .marker_count = info->marker_count,
                           .root_keys = info->root_keys,
                           .root_key_count = info->root_key_count};
}

// A track for each property of each joint, and then for each channel. Most never change, so each has one key until it
// does, and only then gets room for them all.
typedef struct recording {
    snw_arena arena; // which remembers if it fails
    snw_track *tracks;
    int32_t track_count;
    float (*first_values)[4];
    const float *times;
    int32_t time_count;
    int32_t key;        // the one in hand...
    int32_t next_track; // ...and how far it has got
} recording;

static void record_value(recording *r, snw_track_kind kind, int32_t target, const void *value) {
    int32_t index = r->next_track++;
    SNW_ASSERT(index < r->track_count);
    snw_track *track = &r->tracks[index];
    size_t width = snw_kind_width(kind);
    size_t size = width * sizeof(float);
    if (r->key == 0) {
        memcpy(r->first_values[index], value, size);
        *track = (snw_track){.kind = kind,
                             .interpolation = SNW_LINEAR,
                             .target = target,
                             .key_count = 1,
                             .times = r->times,
                             .values = r->first_values[index]};
        return;
    }
    if (track->key_count == 1) {
        if (memcmp((const void *)track->values, value, size) == 0)
            return;
        float *values = snw_arena_allocate(&r->arena, (size_t)r->time_count, size);
        if (!values)
            return;
        for (size_t k = 0; k < (size_t)r->key; k++)
            memcpy(values + k * width, track->values, size);
        track->values = values;
        track->key_count = r->time_count;
    }
    memcpy((float *)track->values + (size_t)r->key * width, value, size);
}

static void record_pose(recording *r, const snw_pose *pose) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    r->next_track = 0;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform local = snw_pose_joint(pose, j);
        record_value(r, SNW_TRACK_TRANSLATION, j, &local.translation);
        record_value(r, SNW_TRACK_ROTATION, j, &local.rotation);
        record_value(r, SNW_TRACK_SCALE, j, &local.scale);
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        record_value(r, SNW_TRACK_CHANNEL, c, &pose->channels[c]);
}

// False if memory runs out.
static bool record_tracks(recording *r, const snw_skeleton *skeleton, snw_bake_fn *bake, void *user) {
    r->track_count = skeleton->data.joint_count * 3 + skeleton->data.channel_count;
    r->tracks = SNW_NEW(&r->arena, snw_track, r->track_count);
    r->first_values = snw_arena_allocate(&r->arena, (size_t)r->track_count, sizeof *r->first_values);
    snw_pose *pose = snw_pose_create(skeleton, NULL);
    if (!pose)
        return false;
    for (r->key = 0; r->key < r->time_count && !r->arena.failed; r->key++) {
        snw_pose_reset(pose);
        bake(user, r->times[r->key], pose);
        record_pose(r, pose);
    }
    snw_pose_destroy(pose);
    return !r->arena.failed;
}

static bool check_bake(const snw_clip_desc *desc, const float *times, int32_t time_count, snw_bake_fn *bake,
                       snw_error *error) {
    if (!snw_check_array(times, time_count, SNW_MAX_KEYS, "times", error))
        return false;
    if (!desc->skeleton || !bake || time_count == 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "baking needs a skeleton, a function and at least one time");
    return snw_check_array(times, (int64_t)time_count * desc->skeleton->data.joint_count, SNW_MAX_SAMPLES,
                           "joints times frames", error);
}

snw_clip *snw_clip_bake(const snw_clip_desc *desc, const float *times, int32_t time_count, snw_bake_fn *bake,
                        void *user, snw_error *error) {
    snw_clip_desc data;
    if (!SNW_READ_DESC(snw_clip_desc, &data, desc, error) || !check_bake(&data, times, time_count, bake, error))
        return NULL;
    recording r = {.arena = snw_arena_make(data.allocator), .times = times, .time_count = time_count};
    snw_clip *clip = NULL;
    if (record_tracks(&r, data.skeleton, bake, user)) {
        data.tracks = r.tracks;
        data.track_count = r.track_count;
        if (data.duration == 0)
            data.duration = times[time_count - 1];
        clip = snw_clip_create(&data, error);
    } else {
        snw_set_memory_error(error);
    }
    snw_arena_free(&r.arena);
    return clip;
}

snw_clip *snw_bake_at_key_times(const snw_clip *source, const snw_clip_desc *desc, snw_bake_fn *bake, void *user,
                                snw_arena *arena, snw_error *error) {
    int32_t count;
    const float *times = snw_gather_key_times(source, arena, &count);
    if (!times || arena->failed) {
        snw_set_memory_error(error);
        return NULL;
    }
    return snw_clip_bake(desc, times, count, bake, user, error);
}
