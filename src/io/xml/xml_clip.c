// From keyframes to tracks on a rig.
#include "io/scene/basis.h"
#include "io/scene/output.h"
#include "io/xml/xml.h"

#include <string.h>

typedef struct timeline {
    int32_t count;
    int32_t *keyframes;
    float *times;
    float **values; // three for each joint, made on first use
} timeline;

static snw_model *find_rig(snw_import *file, const char *named, const snw_model *fallback) {
    const char *chosen = file->desc->rig;
    if (!chosen && !named) {
        if (!fallback)
            snw_import_fail(file, SNW_ERROR_DATA, "it names no rig; add rig=\"MODEL_FILE\" to <clip>, or pass a rig");
        return fallback ? snw_model_retain(fallback) : NULL;
    }
    snw_import rig_file;
    snw_source rig = {0};
    if (chosen ? snw_import_open_resolved(file, chosen, &rig_file) : snw_import_open(file, named, &rig_file)) {
        // Refusing a clip here is what stops a file from naming itself.
        rig_file.is_rig = true;
        snw_source_read(&rig, &rig_file, NULL);
    }
    if (!rig.rig)
        snw_error_prefix(file->error, "%s: its rig", file->name);
    return rig.rig;
}

// Follows `next` until it ends or repeats. The closing key repeats the last pose, or the one that the loop returns to.
static void play_through(const snw_keyframes *keys, timeline *line, int32_t *visits, snw_scene_clip *clip) {
    double seconds = 0;
    int32_t at = 0;
    while (at < keys->keyframe_count && !visits[at]) {
        line->keyframes[line->count] = at;
        line->times[line->count] = (float)seconds;
        visits[at] = ++line->count;
        seconds += keys->keyframes[at].duration;
        at = keys->keyframes[at].next == SNW_NONE ? at + 1 : keys->keyframes[at].next;
    }
    bool loops = at < keys->keyframe_count;
    clip->duration = (float)seconds;
    clip->loop_start = loops && line->times[visits[at] - 1] < clip->duration ? line->times[visits[at] - 1] : 0;
    line->keyframes[line->count] = loops ? at : at - 1;
    line->times[line->count++] = clip->duration;
}

static float *start_track(snw_arena *arena, const timeline *line, snw_scene_clip *clip, snw_track track,
                          const snw_transform *rest) {
    size_t size = (size_t)snw_part_width((int32_t)track.kind) * sizeof(float);
    uint8_t *values = snw_arena_allocate(arena, (size_t)line->count, size);
    snw_track *slot = values ? SNW_PUSH(arena, snw_track, clip->tracks, clip->track_count) : NULL;
    if (!slot)
        return NULL;
    for (size_t i = 0; i < (size_t)line->count; i++)
        memcpy(values + i * size, (const uint8_t *)rest + snw_part_offset((int32_t)track.kind), size);
    track.values = (float *)values;
    *slot = track;
    return (float *)values;
}

static bool set_joint(snw_source *source, timeline *line, int32_t key, const snw_keyframe_joint *joint) {
    snw_import *file = &source->file;
    const snw_skeleton *skeleton = snw_model_data(source->rig)->skeleton;
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    int32_t index = snw_skeleton_find_joint(skeleton, joint->name);
    if (index == SNW_NONE) {
        snw_suggestion suggestion = {.wanted = joint->name};
        for (int32_t i = 0; i < rig->joint_count; i++)
            snw_suggestion_offer(&suggestion, rig->joints[i].name);
        return snw_import_fail_at(file, joint->line, SNW_ERROR_DATA, "the rig has no joint \"%s\"%s", joint->name,
                                  snw_suggestion_text(&suggestion));
    }
    snw_basis basis = snw_basis_make(file->desc->axes, file->desc->scale);
    snw_transform local = snw_basis_transform(&basis, joint->local);
    for (int32_t kind = 0; kind <= SNW_TRACK_SCALE; kind++) {
        if (!(joint->given >> kind & 1))
            continue;
        float **values = &line->values[3 * index + kind];
        snw_track track = {(snw_track_kind)kind, SNW_LINEAR, index, line->count, line->times, NULL};
        if (!*values)
            *values = start_track(file->arena, line, source->clips, track, &rig->joints[index].rest);
        if (!*values)
            return snw_import_fail_memory(file);
        size_t width = (size_t)snw_part_width(kind);
        memcpy(*values + (size_t)key * width, (uint8_t *)&local + snw_part_offset(kind), width * sizeof(float));
    }
    return true;
}

bool snw_read_xml_clip(snw_source *source, const snw_model *fallback) {
    snw_import *file = &source->file;
    snw_arena *arena = file->arena;
    snw_keyframes keys = {0};
    if (file->is_rig)
        return snw_import_fail(file, SNW_ERROR_DATA, "an XML clip cannot serve as a rig");
    if (!snw_parse_keyframes(file, &keys))
        return false;
    source->rig = find_rig(file, keys.rig, fallback);
    if (!source->rig)
        return false;
    timeline line = {0, SNW_NEW(arena, int32_t, keys.keyframe_count + 1),
                     SNW_NEW(arena, float, keys.keyframe_count + 1), NULL};
    line.values = SNW_NEW(arena, float *, 3 * snw_skeleton_data(snw_model_data(source->rig)->skeleton)->joint_count);
    int32_t *visits = SNW_NEW(arena, int32_t, keys.keyframe_count);
    source->clips = SNW_NEW(arena, snw_scene_clip, 1);
    if (arena->failed)
        return snw_import_fail_memory(file);
    source->clip_count = 1;
    *source->clips = (snw_scene_clip){.name = keys.name,
                                      .events = (snw_clip_event *)keys.events,
                                      .event_count = keys.event_count,
                                      .markers = (snw_marker *)keys.markers,
                                      .marker_count = keys.marker_count};
    play_through(&keys, &line, visits, source->clips);
    if (line.count <= keys.keyframe_count)
        snw_import_warn(file, "next passes over %d of its keyframes, which never play",
                        keys.keyframe_count + 1 - line.count);
    for (int32_t key = 0; key < line.count; key++) {
        const snw_keyframe *keyframe = &keys.keyframes[line.keyframes[key]];
        for (int32_t i = 0; i < keyframe->joint_count; i++)
            if (!set_joint(source, &line, key, &keyframe->joints[i]))
                return false;
    }
    return true;
}
