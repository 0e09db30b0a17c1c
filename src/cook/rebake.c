#include "cook/rebake.h"

#include "core/error.h"
#include "sinew/limits.h"

#include <string.h>

snw_clip_desc snw_derived_clip_desc(const snw_clip *source, const snw_skeleton *skeleton) {
    const snw_clip_info *info = &source->info;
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
                           .markers = info->markers,
                           .marker_count = info->marker_count,
                           .root_keys = info->root_keys,
                           .root_key_count = info->root_key_count};
}

// A track for each property, whose values are stored only from the first key that differs from the one before.
typedef struct recording {
    snw_arena arena;
    snw_track *tracks;
    float (*firsts)[4];
    const float *times;
    int32_t time_count;
} recording;

static void record(recording *r, int32_t index, snw_track_kind kind, int32_t target, int32_t key, const void *value) {
    size_t width = kind == SNW_TRACK_ROTATION ? 4 : kind == SNW_TRACK_CHANNEL ? 1 : 3, size = width * sizeof(float);
    snw_track *track = &r->tracks[index];
    if (key == 0) {
        *track = (snw_track){kind, SNW_LINEAR, target, 1, r->times, memcpy(r->firsts[index], value, size)};
        return;
    }
    if (track->key_count == 1) {
        if (memcmp((const void *)track->values, value, size) == 0)
            return;
        float *values = snw_arena_allocate(&r->arena, (size_t)r->time_count, size);
        if (!values)
            return;
        for (size_t k = 0; k < (size_t)key; k++)
            memcpy(values + k * width, track->values, size);
        track->values = values;
        track->key_count = r->time_count;
    }
    memcpy((float *)track->values + (size_t)key * width, value, size);
}

static void record_pose(recording *r, const snw_pose *pose, int32_t key) {
    const snw_skeleton_desc *rig = &pose->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform local = snw_pose_joint(pose, j);
        record(r, j * 3, SNW_TRACK_TRANSLATION, j, key, &local.translation);
        record(r, j * 3 + 1, SNW_TRACK_ROTATION, j, key, &local.rotation);
        record(r, j * 3 + 2, SNW_TRACK_SCALE, j, key, &local.scale);
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        record(r, rig->joint_count * 3 + c, SNW_TRACK_CHANNEL, c, key, &pose->channels[c]);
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
    data.track_count = data.skeleton->data.joint_count * 3 + data.skeleton->data.channel_count;
    data.tracks = r.tracks = SNW_NEW(&r.arena, snw_track, data.track_count);
    data.duration = data.duration != 0 ? data.duration : times[time_count - 1];
    r.firsts = snw_arena_allocate(&r.arena, (size_t)data.track_count, sizeof *r.firsts);
    snw_pose *pose = snw_pose_create(data.skeleton, error);
    for (int32_t k = 0; k < time_count && pose && !r.arena.failed; k++) {
        snw_pose_reset(pose);
        bake(user, times[k], pose);
        record_pose(&r, pose, k);
    }
    snw_clip *clip = (pose && !r.arena.failed) || snw_fail_memory(error) ? snw_clip_create(&data, error) : NULL;
    snw_pose_destroy(pose);
    snw_arena_free(&r.arena);
    return clip;
}
