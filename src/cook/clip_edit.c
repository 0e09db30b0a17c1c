// Trimming, looping, renaming and annotating.
#include "cook/rebake.h"

#include "core/error.h"

typedef struct trim {
    const snw_clip *source;
    float start, end;
    float loop_blend;
    const float *source_times; // of each key of the new clip
    int32_t key;
    snw_pose *first, *last;
} trim;

// The joint that carries a clip over the ground is the first that goes a good way, and has no ancestor that does.
static bool travels(const trim *t, int32_t joint) {
    const snw_skeleton_desc *rig = &t->first->skeleton->data;
    return snw_vec3_distance(snw_pose_joint(t->first, joint).translation, snw_pose_joint(t->last, joint).translation) *
               (rig->joints[joint].parent < 0
                    ? 1
                    : snw_matrix_largest_scale(&t->first->skeleton->rest_matrices[rig->joints[joint].parent])) >
           0.1f * rig->extent;
}

// How far the joint must move at the end to be where it began, leaving out its travel over the ground.
static snw_vec3 loop_gap(const trim *t, int32_t joint) {
    snw_vec3 gap =
        snw_vec3_sub(snw_pose_joint(t->first, joint).translation, snw_pose_joint(t->last, joint).translation);
    if (!travels(t, joint))
        return gap;
    const snw_skeleton_desc *rig = &t->first->skeleton->data;
    snw_matrix parent = snw_pose_model_matrix(t->last, rig->joints[joint].parent), to_parent;
    snw_matrix_invert(&parent, &to_parent);
    gap = snw_matrix_vector(&parent, gap);
    return snw_matrix_vector(&to_parent,
                             snw_up_axis(rig->axes) == 1 ? (snw_vec3){0, gap.y, 0} : (snw_vec3){0, 0, gap.z});
}

static void close_loop(const trim *t, float weight, snw_pose *out) {
    const snw_skeleton_desc *rig = &out->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform local = snw_pose_joint(out, j), first = snw_pose_joint(t->first, j),
                      last = snw_pose_joint(t->last, j);
        snw_quat turn = snw_quat_mul(snw_quat_inverse(last.rotation), first.rotation);
        local.rotation = snw_quat_mul(local.rotation, snw_quat_slerp(snw_quat_identity(), turn, weight));
        local.translation = snw_vec3_add(local.translation, snw_vec3_scale(loop_gap(t, j), weight));
        local.scale = snw_vec3_add(local.scale, snw_vec3_scale(snw_vec3_sub(first.scale, last.scale), weight));
        snw_pose_set_joint(out, j, local);
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        snw_pose_set_channel(out, c, out->channels[c] + (t->first->channels[c] - t->last->channels[c]) * weight);
}

static void bake_trimmed(void *user, float seconds, snw_pose *out) {
    trim *t = user;
    snw_clip_sample(t->source, t->source_times[t->key++], out);
    float left = t->end - t->start - seconds;
    if (left < t->loop_blend) {
        float u = 1 - left / t->loop_blend;
        close_loop(t, u * u * (3 - 2 * u), out);
    }
}

// Keeps the keys inside the trim, and adds its ends. A loop's blend is a curve, so it gets keys even where the source
// has none.
static int32_t trim_times(const trim *t, const float *all, int32_t count, float *source_times, float *times) {
    enum { BLEND_KEYS = 16 };
    int32_t kept = 0, next = 0, blend_key = 0, inside_blend = 0;
    for (int32_t k = 0; k < count; k++)
        inside_blend += all[k] > t->end - t->loop_blend && all[k] < t->end;
    if (t->loop_blend == 0 || inside_blend >= 4)
        blend_key = BLEND_KEYS;
    for (float time = t->start;;) {
        if (kept == 0 || time - t->start > times[kept - 1]) {
            source_times[kept] = time;
            times[kept++] = time - t->start;
        }
        if (time >= t->end)
            return kept;
        float blend = t->end - t->loop_blend * (float)(BLEND_KEYS - blend_key) / BLEND_KEYS;
        time = next < count && all[next] < blend ? all[next++] : (blend_key++, blend);
    }
}

static bool trim_annotations(const trim *t, const float *source_times, int32_t count, snw_arena *arena,
                             snw_clip_desc *desc) {
    const snw_clip_info *info = &t->source->info;
    snw_clip_event *events = SNW_NEW(arena, snw_clip_event, info->event_count);
    snw_marker *markers = SNW_NEW(arena, snw_marker, info->marker_count);
    snw_root_key *keys = SNW_NEW(arena, snw_root_key, count);
    if (arena->failed)
        return false;
    desc->events = events, desc->markers = markers, desc->root_keys = keys;
    desc->event_count = desc->marker_count = 0;
    desc->root_key_count = info->root_key_count ? count : 0;
    for (const snw_clip_event *e = info->events; e != SNW_END(info->events, info->event_count); e++) {
        float from = SNW_MAX(e->time, t->start), to = SNW_MIN(e->time + e->duration, t->end);
        if (e->duration > 0 ? from < to : from <= to)
            events[desc->event_count++] = (snw_clip_event){e->name, from - t->start, to - from};
    }
    for (const snw_marker *m = info->markers; m != SNW_END(info->markers, info->marker_count); m++)
        if (m->time >= t->start && m->time <= t->end)
            markers[desc->marker_count++] = (snw_marker){m->name, m->time - t->start};
    for (int32_t k = 0; k < desc->root_key_count; k++)
        keys[k] = (snw_root_key){source_times[k] - t->start,
                                 snw_motion_between(snw_clip_root_motion(t->source, t->start),
                                                    snw_clip_root_motion(t->source, source_times[k]),
                                                    info->skeleton->data.axes)};
    return true;
}

static snw_clip *bake_edit(trim *t, float precision, snw_arena *arena, snw_error *error) {
    enum { ADDED_KEYS = 20 };
    const snw_clip_info *info = &t->source->info;
    snw_clip_desc desc = snw_derived_clip_desc(t->source, info->skeleton);
    desc.duration = t->end - t->start;
    desc.loop_start = t->loop_blend > 0 ? 0 : snw_clamp(info->loop_start - t->start, 0, desc.duration);
    desc.precision = precision != 0 ? precision : desc.precision;
    int32_t count;
    const float *all = snw_gather_key_times(t->source, arena, &count);
    float *source_times = SNW_NEW(arena, float, count + ADDED_KEYS), *times = SNW_NEW(arena, float, count + ADDED_KEYS);
    if (!all || arena->failed || !t->first || !t->last)
        return (void)snw_fail_memory(error), NULL;
    count = trim_times(t, all, count, source_times, times);
    if (!trim_annotations(t, source_times, count, arena, &desc))
        return (void)snw_fail_memory(error), NULL;
    t->source_times = source_times;
    snw_clip_sample(t->source, t->start, t->first);
    snw_clip_sample(t->source, t->end, t->last);
    return snw_clip_bake(&desc, times, count, bake_trimmed, t, error);
}

static snw_clip *change_motion(const snw_clip *clip, const snw_clip_edit_desc *edit, snw_error *error) {
    float duration = clip->info.duration;
    trim t = {.source = clip,
              .start = edit->start,
              .end = edit->end != 0 ? SNW_MIN(edit->end, duration) : duration,
              .loop_blend = edit->loop_blend};
    if (isnan(edit->end) || !(t.start >= 0 && t.start <= t.end))
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT,
                              "clip \"%s\" lasts %g s, so it cannot be trimmed from %g to %g s", clip->info.name,
                              (double)duration, (double)edit->start, (double)edit->end),
               NULL;
    if (!(t.loop_blend >= 0))
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "a loop's blend must not be negative"), NULL;
    t.loop_blend = SNW_MIN(t.loop_blend, t.end - t.start);
    snw_arena arena = snw_arena_make(&clip->allocator);
    t.first = snw_pose_create(clip->info.skeleton, error);
    t.last = snw_pose_create(clip->info.skeleton, error);
    snw_clip *result = bake_edit(&t, edit->precision, &arena, error);
    snw_pose_destroy(t.first);
    snw_pose_destroy(t.last);
    snw_arena_free(&arena);
    return result;
}

snw_clip *snw_clip_edit(const snw_clip *clip, const snw_clip_edit_desc *desc, snw_error *error) {
    snw_clip_edit_desc edit;
    if (!SNW_READ_DESC(snw_clip_edit_desc, &edit, desc, error))
        return NULL;
    bool moves = edit.start != 0 || edit.end != 0 || edit.loop_blend != 0 || edit.precision != 0;
    snw_clip *source = moves ? change_motion(clip, &edit, error) : snw_clip_retain(clip);
    if (!source || (!edit.name && !edit.events && !edit.markers))
        return source;
    snw_clip parts = snw_clip_parts(source);
    parts.info.name = edit.name ? edit.name : parts.info.name;
    if (edit.events)
        parts.info.events = edit.events, parts.info.event_count = edit.event_count;
    if (edit.markers)
        parts.info.markers = edit.markers, parts.info.marker_count = edit.marker_count;
    snw_clip *result = snw_clip_assemble(&parts, error);
    snw_clip_destroy(source);
    return result;
}
