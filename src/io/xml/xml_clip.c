// From keyframes to tracks on a rig.
#include "io/scene/basis.h"
#include "io/scene/tracks.h"
#include "io/xml/xml.h"

#include <string.h>

// The keyframes in the order in which they play. Each is one key of every track.
typedef struct timeline {
    int32_t key_count;
    int32_t *keyframe_of_key;
    int32_t *key_of_keyframe; // SNW_NONE for one that never plays
    float *times;
    float **values;           // of each joint's translation, rotation and scale track; NULL until a keyframe sets it
    snw_name_table namesakes; // the joints that have a number after their name
} timeline;

static snw_model *load_rig(snw_import *file, const char *named) {
    snw_import rig_file;
    bool is_open = file->desc->rig ? snw_import_open_resolved(file, file->desc->rig, &rig_file)
                                   : snw_import_open(file, named, &rig_file);
    snw_source source = {0};
    if (is_open) {
        // Refusing a clip here is what stops a file from naming itself.
        rig_file.is_rig = true;
        snw_source_read(&source, &rig_file, NULL);
    }
    if (!source.rig)
        snw_error_prefix(file->error, "%s: its rig", file->name);
    return source.rig;
}

// The rig that the load asks for, else the one that the clip names, else the fallback.
static snw_model *find_rig(snw_import *file, const char *named, const snw_model *fallback) {
    if (file->desc->rig || named)
        return load_rig(file, named);
    if (fallback)
        return snw_model_retain(fallback);
    snw_import_fail(file, SNW_ERROR_DATA, "it names no rig; add rig=\"MODEL_FILE\" to <clip>, or pass a rig");
    return NULL;
}

static void add_key(timeline *line, int32_t keyframe, float time) {
    line->keyframe_of_key[line->key_count] = keyframe;
    line->times[line->key_count] = time;
    line->key_count++;
}

// Follows `next` until it ends or repeats. The closing key repeats the last pose, or the one that the loop returns to.
static void play_through(const snw_keyframes *parsed, timeline *line, snw_scene_clip *clip) {
    for (int32_t i = 0; i < parsed->keyframe_count; i++)
        line->key_of_keyframe[i] = SNW_NONE;
    double seconds = 0;
    int32_t at = 0;
    while (at < parsed->keyframe_count && line->key_of_keyframe[at] == SNW_NONE) {
        const snw_keyframe *keyframe = &parsed->keyframes[at];
        line->key_of_keyframe[at] = line->key_count;
        add_key(line, at, (float)seconds);
        seconds += keyframe->duration;
        at = keyframe->next == SNW_NONE ? at + 1 : keyframe->next;
    }
    SNW_ASSERT(at <= parsed->keyframe_count); // the parser has checked each `next`
    clip->duration = (float)seconds;
    if (at == parsed->keyframe_count) {
        add_key(line, at - 1, clip->duration);
        return;
    }
    float loop_start = line->times[line->key_of_keyframe[at]];
    if (loop_start < clip->duration)
        clip->loop_start = loop_start;
    add_key(line, at, clip->duration);
}

// Adds a track that is at rest at every key, and returns its values.
static float *start_track(snw_arena *arena, const timeline *line, snw_scene_clip *clip, int32_t joint,
                          snw_track_kind kind, const snw_transform *rest) {
    size_t size = snw_value_size(kind);
    float *values = snw_arena_allocate(arena, (size_t)line->key_count, size);
    if (!values)
        return NULL;
    snw_track *track = SNW_PUSH(arena, snw_track, clip->tracks, clip->track_count);
    if (!track)
        return NULL;
    for (size_t i = 0; i < (size_t)line->key_count; i++)
        memcpy((uint8_t *)values + i * size, (const uint8_t *)rest + snw_offset_in_transform(kind), size);
    *track = (snw_track){.kind = kind,
                         .interpolation = SNW_LINEAR,
                         .target = joint,
                         .key_count = line->key_count,
                         .times = line->times,
                         .values = values};
    return values;
}

static bool fail_unknown_joint(snw_import *file, const snw_skeleton_desc *rig, const snw_keyframe_joint *joint) {
    snw_suggestion suggestion = {.wanted = joint->name};
    for (int32_t i = 0; i < rig->joint_count; i++)
        snw_suggestion_offer(&suggestion, rig->joints[i].name);
    return snw_import_fail_at(file, joint->line, SNW_ERROR_DATA, "the rig has no joint \"%s\"%s", joint->name,
                              snw_suggestion_text(&suggestion));
}

static bool set_joint(snw_source *source, timeline *line, int32_t key, const snw_keyframe_joint *joint) {
    snw_import *file = &source->file;
    const snw_skeleton *skeleton = snw_model_data(source->rig)->skeleton;
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    int32_t index = snw_skeleton_find_joint(skeleton, joint->name);
    if (index == SNW_NONE)
        index = snw_name_table_find(&line->namesakes, joint->name);
    if (index == SNW_NONE)
        return fail_unknown_joint(file, rig, joint);
    snw_basis basis = snw_basis_make(file->desc->axes, file->desc->scale);
    snw_transform local = snw_basis_transform(&basis, joint->local);
    for (snw_track_kind kind = SNW_TRACK_TRANSLATION; kind <= SNW_TRACK_SCALE; kind++) {
        if (!snw_has_kind(joint->given, kind))
            continue;
        float **values = &line->values[SNW_JOINT_TRACK_KINDS * index + (int32_t)kind];
        if (!*values)
            *values = start_track(file->arena, line, source->clips, index, kind, &rig->joints[index].rest);
        if (!*values)
            return snw_import_fail_memory(file);
        size_t size = snw_value_size(kind);
        memcpy((uint8_t *)*values + (size_t)key * size, (uint8_t *)&local + snw_offset_in_transform(kind), size);
    }
    return true;
}

static void index_namesakes(snw_arena *arena, const snw_skeleton *skeleton, snw_name_table *namesakes) {
    const snw_skeleton_desc *rig = snw_skeleton_data(skeleton);
    const char **names = snw_xml_joint_names(arena, skeleton);
    for (int32_t i = 0; names && i < rig->joint_count; i++)
        if (names[i] != rig->joints[i].name)
            snw_name_table_add(namesakes, arena, names[i], i);
}

static bool make_clip(snw_source *source, const snw_keyframes *parsed) {
    snw_import *file = &source->file;
    snw_arena *arena = file->arena;
    int32_t joint_count = snw_skeleton_data(snw_model_data(source->rig)->skeleton)->joint_count;
    int32_t most_keys = parsed->keyframe_count + 1;
    timeline line = {0};
    line.keyframe_of_key = SNW_NEW(arena, int32_t, most_keys);
    line.times = SNW_NEW(arena, float, most_keys);
    line.values = SNW_NEW(arena, float *, SNW_JOINT_TRACK_KINDS *joint_count);
    line.key_of_keyframe = SNW_NEW(arena, int32_t, parsed->keyframe_count);
    index_namesakes(arena, snw_model_data(source->rig)->skeleton, &line.namesakes);
    source->clips = SNW_NEW(arena, snw_scene_clip, 1);
    if (arena->failed)
        return snw_import_fail_memory(file);
    source->clip_count = 1;
    *source->clips = (snw_scene_clip){.name = parsed->name,
                                      .events = (snw_clip_event *)parsed->events,
                                      .event_count = parsed->event_count,
                                      .markers = (snw_marker *)parsed->markers,
                                      .marker_count = parsed->marker_count};
    play_through(parsed, &line, source->clips);
    if (line.key_count < most_keys)
        snw_import_warn(file, "next passes over %d of its keyframes, which never play", most_keys - line.key_count);
    for (int32_t key = 0; key < line.key_count; key++) {
        const snw_keyframe *keyframe = &parsed->keyframes[line.keyframe_of_key[key]];
        for (int32_t i = 0; i < keyframe->joint_count; i++)
            if (!set_joint(source, &line, key, &keyframe->joints[i]))
                return false;
    }
    return true;
}

bool snw_read_xml_clip(snw_source *source, const snw_model *fallback) {
    snw_import *file = &source->file;
    if (file->is_rig)
        return snw_import_fail(file, SNW_ERROR_DATA, "an XML clip cannot serve as a rig");
    snw_keyframes parsed = {0};
    if (!snw_parse_keyframes(file, &parsed))
        return false;
    source->rig = find_rig(file, parsed.rig, fallback);
    return source->rig && make_clip(source, &parsed);
}
