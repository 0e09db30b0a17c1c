// Trimming, looping, renaming and annotating.
//
// A loop is closed by adding the difference between its last pose and the one that it should end in, little by little
// over its last `loop_blend` seconds. The motion there keeps its detail, as it would not in a cross-fade.
#include "cook/rebake.h"

#include "cook/curve_edit.h"
#include "cook/loop_target.h"
#include "core/assert.h"
#include "core/error.h"

// A joint that ends this share of the rig's extent from its target travels on its own, as a second character does.
#define LEAST_TRAVEL 0.1f

// A loop's blend is a curve, so it is given keys of its own if the source has few there.
enum { ENOUGH_KEYS_IN_BLEND = 4, BLEND_INTERVALS = 16 };

// Beside those of the source: the start, and each end of the blend's intervals.
enum { MOST_ADDED_KEYS = 1 + BLEND_INTERVALS + 1 };

typedef struct trim {
    const snw_clip *source;
    float start, end; // in the source
    float loop_blend;
    const snw_clip_edit_desc *edit;
    snw_pose *first, *last; // the source at those times
    snw_pose *target;       // where a loop must end

    // The keys of the new clip.
    float *times;
    float *source_times;
    int32_t key_count;
    int32_t next_key; // to be baked
} trim;

// How far the joint must move at the end to be at its target, leaving out any travel of its own over the ground.
static snw_vec3 loop_gap(const trim *t, int32_t joint) {
    const snw_skeleton *skeleton = t->first->skeleton;
    snw_vec3 gap =
        snw_vec3_sub(snw_pose_joint(t->target, joint).translation, snw_pose_joint(t->last, joint).translation);
    snw_matrix parent = snw_pose_model_matrix(t->last, snw_parent_of(skeleton, joint));
    snw_vec3 in_model = snw_matrix_vector(&parent, gap);
    bool travels = snw_vec3_length(in_model) > LEAST_TRAVEL * skeleton->data.extent;
    snw_matrix to_parent;
    if (!travels || !snw_matrix_invert(&parent, &to_parent))
        return gap;
    snw_vec3 rise = {0};
    if (snw_is_z_up(skeleton->data.axes))
        rise.z = in_model.z;
    else
        rise.y = in_model.y;
    return snw_matrix_vector(&to_parent, rise);
}

static void close_loop(const trim *t, float weight, snw_pose *out) {
    const snw_skeleton_desc *rig = &out->skeleton->data;
    for (int32_t j = 0; j < rig->joint_count; j++) {
        snw_transform target = snw_pose_joint(t->target, j);
        snw_transform last = snw_pose_joint(t->last, j);
        snw_transform local = snw_pose_joint(out, j);
        snw_quat turn = snw_quat_mul(snw_quat_inverse(last.rotation), target.rotation);
        local.rotation = snw_quat_mul(local.rotation, snw_quat_slerp(snw_quat_identity(), turn, weight));
        local.translation = snw_add_scaled(local.translation, loop_gap(t, j), weight);
        local.scale = snw_add_scaled(local.scale, snw_vec3_sub(target.scale, last.scale), weight);
        snw_pose_set_joint(out, j, local);
    }
    for (int32_t c = 0; c < rig->channel_count; c++)
        snw_pose_set_channel(out, c, out->channels[c] + (t->first->channels[c] - t->last->channels[c]) * weight);
}

static void bake_trimmed(void *user, float seconds, snw_pose *out) {
    trim *t = user;
    SNW_ASSERT(t->next_key < t->key_count);
    // Adding `start` back to `seconds` could round to the other side of a jump.
    snw_clip_sample(t->source, t->source_times[t->next_key++], out);
    float left = t->end - t->start - seconds;
    if (left < t->loop_blend)
        close_loop(t, snw_smoothstep(1 - left / t->loop_blend), out);
}

// It passes over a time that is not later than the last key's.
static void add_key(trim *t, float source_time) {
    float time = source_time - t->start;
    if (t->key_count > 0 && time <= t->times[t->key_count - 1])
        return;
    t->source_times[t->key_count] = source_time;
    t->times[t->key_count] = time;
    t->key_count++;
}

static bool blend_needs_keys(const trim *t, const float *source_keys, int32_t count) {
    int32_t inside = 0;
    for (int32_t k = 0; k < count; k++)
        if (source_keys[k] > t->end - t->loop_blend && source_keys[k] < t->end)
            inside++;
    return t->loop_blend > 0 && inside < ENOUGH_KEYS_IN_BLEND;
}

// Merges the source's keys inside the trim with the blend's, the last of which is the trim's end.
static bool choose_keys(trim *t, snw_arena *arena) {
    int32_t count;
    const float *source_keys = snw_gather_key_times(t->source, arena, &count);
    t->source_times = SNW_NEW(arena, float, count + MOST_ADDED_KEYS);
    t->times = SNW_NEW(arena, float, count + MOST_ADDED_KEYS);
    if (!source_keys || arena->failed)
        return false;
    add_key(t, t->start);
    int32_t next = 0;
    int32_t intervals = blend_needs_keys(t, source_keys, count) ? BLEND_INTERVALS : 0;
    for (int32_t left = intervals; left >= 0; left--) {
        float blend_time = t->end - t->loop_blend * (float)left / BLEND_INTERVALS;
        for (; next < count && source_keys[next] < blend_time; next++)
            add_key(t, source_keys[next]);
        add_key(t, blend_time);
    }
    return true;
}

static int32_t trim_events(const trim *t, snw_clip_event *out, snw_payload *payloads) {
    const snw_clip_info *info = &t->source->info;
    int32_t count = 0;
    for (int32_t i = 0; i < info->event_count; i++) {
        const snw_clip_event *event = &info->events[i];
        float from = SNW_MAX(event->time, t->start);
        float to = SNW_MIN(event->time + event->duration, t->end);
        // A window that only touches the trim would become an instant, so it goes.
        bool is_kept = event->duration > 0 ? from < to : from <= to;
        if (!is_kept)
            continue;
        if (info->payloads)
            payloads[count] = info->payloads[i];
        out[count++] = (snw_clip_event){.name = event->name, .time = from - t->start, .duration = to - from};
    }
    return count;
}

static int32_t trim_markers(const trim *t, snw_marker *out) {
    const snw_clip_info *info = &t->source->info;
    int32_t count = 0;
    for (int32_t i = 0; i < info->marker_count; i++) {
        const snw_marker *marker = &info->markers[i];
        if (marker->time >= t->start && marker->time <= t->end)
            out[count++] = (snw_marker){.name = marker->name, .time = marker->time - t->start};
    }
    return count;
}

// The new path starts at the origin.
static int32_t trim_root_keys(const trim *t, snw_root_key *out) {
    const snw_clip_info *info = &t->source->info;
    if (info->root_key_count == 0)
        return 0;
    snw_motion origin = snw_clip_root_motion(t->source, t->start);
    for (int32_t k = 0; k < t->key_count; k++) {
        snw_motion motion = snw_clip_root_motion(t->source, t->source_times[k]);
        out[k] = (snw_root_key){.time = t->times[k],
                                .motion = snw_motion_between(origin, motion, info->skeleton->data.axes)};
    }
    return t->key_count;
}

static bool trim_annotations(const trim *t, snw_arena *arena, snw_clip_desc *desc) {
    snw_clip_event *events = SNW_NEW(arena, snw_clip_event, t->source->info.event_count);
    snw_payload *payloads = SNW_NEW(arena, snw_payload, t->source->info.event_count);
    snw_clip_curve *curves = SNW_COPY(arena, snw_clip_curve, desc->curves, desc->curve_count);
    snw_marker *markers = SNW_NEW(arena, snw_marker, t->source->info.marker_count);
    snw_root_key *root_keys = SNW_NEW(arena, snw_root_key, t->key_count);
    if (arena->failed)
        return false;
    desc->events = events;
    desc->event_count = trim_events(t, events, payloads);
    desc->payloads = payloads;
    desc->markers = markers;
    desc->marker_count = trim_markers(t, markers);
    desc->root_keys = root_keys;
    desc->root_key_count = trim_root_keys(t, root_keys);
    desc->curves = curves;
    for (int32_t i = 0; i < desc->curve_count; i++)
        if (!snw_trim_curve(&curves[i], t->start, t->end, arena))
            return false;
    return true;
}

// A clip that plays in place has its travel in its root keys. False if the arena fails.
static bool sample_ends(trim *t, snw_arena *arena) {
    snw_clip_sample(t->source, t->start, t->first);
    snw_clip_sample(t->source, t->end, t->last);
    if (t->loop_blend > 0 && t->source->info.root_key_count == 0)
        return snw_find_loop_target(t->first, t->last, t->edit, arena, t->target);
    snw_pose_copy(t->first, t->target);
    return true;
}

static snw_clip *bake_trim(trim *t, snw_arena *arena, snw_error *error) {
    const snw_clip_info *info = &t->source->info;
    snw_clip_desc desc = snw_derived_clip_desc(t->source, info->skeleton);
    desc.duration = t->end - t->start;
    desc.loop_start = t->loop_blend > 0 ? 0 : snw_clamp(info->loop_start - t->start, 0, desc.duration);
    if (t->edit->precision != 0)
        desc.precision = t->edit->precision;
    bool has_poses = t->first && t->last && t->target;
    if (!has_poses || !sample_ends(t, arena) || !choose_keys(t, arena) || !trim_annotations(t, arena, &desc)) {
        snw_set_memory_error(error);
        return NULL;
    }
    return snw_clip_bake(&desc, t->times, t->key_count, bake_trimmed, t, error);
}

static bool read_trim(const snw_clip *clip, const snw_clip_edit_desc *edit, trim *t, snw_error *error) {
    float duration = clip->info.duration;
    *t = (trim){.source = clip, .edit = edit, .start = edit->start, .end = duration};
    if (edit->end != 0)
        t->end = SNW_MIN(edit->end, duration);
    if (isnan(edit->end) || !(t->start >= 0 && t->start <= t->end))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "clip \"%s\" lasts %g s, so it cannot be trimmed from %g to %g s",
                        clip->info.name, (double)duration, (double)edit->start, (double)edit->end);
    if (!(edit->loop_blend >= 0))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "a loop's blend must not be negative");
    t->loop_blend = SNW_MIN(edit->loop_blend, t->end - t->start);
    return true;
}

static snw_clip *change_motion(const snw_clip *clip, const snw_clip_edit_desc *edit, snw_error *error) {
    trim t;
    if (!read_trim(clip, edit, &t, error))
        return NULL;
    snw_arena arena = snw_arena_make(&clip->allocator);
    t.first = snw_pose_create(clip->info.skeleton, error);
    t.last = snw_pose_create(clip->info.skeleton, error);
    t.target = snw_pose_create(clip->info.skeleton, error);
    snw_clip *result = bake_trim(&t, &arena, error);
    snw_pose_destroy(t.first);
    snw_pose_destroy(t.last);
    snw_pose_destroy(t.target);
    snw_arena_free(&arena);
    return result;
}

// The motion's bytes are copied as they are, so this loses nothing.
static snw_clip *change_annotations(const snw_clip *clip, const snw_clip_edit_desc *edit, snw_error *error) {
    snw_clip parts = snw_clip_parts(clip);
    if (edit->name)
        parts.info.name = edit->name;
    if (edit->events) {
        parts.info.events = edit->events;
        parts.info.event_count = edit->event_count;
        parts.info.payloads = edit->payloads;
    }
    if (edit->markers) {
        parts.info.markers = edit->markers;
        parts.info.marker_count = edit->marker_count;
    }
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_clip *result = NULL;
    if (snw_override_curves(&parts.info, edit->curves, edit->curve_count, &arena))
        result = snw_clip_assemble(&parts, error);
    else
        snw_set_memory_error(error);
    snw_arena_free(&arena);
    return result;
}

static bool check_edit(const snw_clip_edit_desc *edit, snw_error *error) {
    if (edit->payloads && !edit->events)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "an edit that gives payloads must give their events too");
    return snw_check_curves(edit->curves, edit->curve_count, error);
}

snw_clip *snw_clip_edit(const snw_clip *clip, const snw_clip_edit_desc *desc, snw_error *error) {
    snw_clip_edit_desc edit;
    if (!SNW_READ_DESC(snw_clip_edit_desc, &edit, desc, error) || !check_edit(&edit, error))
        return NULL;
    bool changes_motion = edit.start != 0 || edit.end != 0 || edit.loop_blend != 0 || edit.precision != 0;
    bool changes_annotations = edit.name || edit.events || edit.markers || edit.curve_count > 0;
    snw_clip *moved = changes_motion ? change_motion(clip, &edit, error) : snw_clip_retain(clip);
    if (!moved || !changes_annotations)
        return moved;
    snw_clip *result = change_annotations(moved, &edit, error);
    snw_clip_destroy(moved);
    return result;
}
