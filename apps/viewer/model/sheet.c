// Listing a clip's marks, by the rules with which the loader merges a graph and those that it extends.
#include "viewer/model/sheet.h"

#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

const char *mark_key(mark_kind kind) {
    static const char *const keys[] = {
        [MARK_EVENT] = "events", [MARK_MARKER] = "markers", [MARK_WARP] = "warps", [MARK_KEY] = "curves"};
    return keys[kind];
}

json_t *sheet_number(double value) {
    return json_real(round(value * 1e4) / 1e4 + 0.0); // adding 0 turns -0 into it
}

float clip_frame_rate(const snw_clip *clip) {
    static const float usual_rates[] = {30, 60, 24, 25, 120, 100, 50, 48, 15, 12};
    const snw_clip_info *info = snw_clip_data(clip);
    for (size_t i = 0; i < sizeof usual_rates / sizeof *usual_rates; i++) {
        float intervals = usual_rates[i] * info->duration;
        if (fabsf(intervals - (float)(info->frame_count - 1)) < 1.01f + 0.002f * intervals)
            return usual_rates[i];
    }
    return usual_rates[0];
}

int32_t sheet_file_for_timing(const clip_sheet *s, int32_t file) {
    static const char *const motion_keys[] = {"file", "name", "trim", "mirror"};
    for (int32_t outer = 0; outer < file; outer++)
        for (size_t i = 0; i < sizeof motion_keys / sizeof *motion_keys; i++)
            if (edits_get(origins_address(&s->written, outer, motion_keys[i])))
                return outer;
    return file;
}

static void add_mark(clip_sheet *s, clip_mark mark) {
    clip_mark *last = LIST_PUSH(s->marks, s->mark_count);
    if (last)
        *last = mark;
}

static float number_in(const json_t *object, const char *key) {
    return (float)json_number_value(json_object_get(object, key));
}

static const json_t *written_in(const clip_sheet *s, int32_t file, mark_kind kind) {
    return file < s->written.count ? edits_get(origins_address(&s->written, file, mark_key(kind))) : NULL;
}

// Events or warps, from the first file on that has a list. A "..." stands for the next such list.
static void read_list(clip_sheet *s, mark_kind kind, int32_t file) {
    while (file < s->written.count && !written_in(s, file, kind))
        file++;
    const json_t *list = written_in(s, file, kind);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *name = kind == MARK_WARP ? "warp" : json_string_value(json_object_get(item, "name"));
        if (json_is_string(item))
            read_list(s, kind, file + 1);
        else if (name && json_is_object(item))
            add_mark(s, (clip_mark){.kind = kind,
                                    .name = name,
                                    .time = number_in(item, "time"),
                                    .duration = number_in(item, "duration"),
                                    .file = file,
                                    .index = (int32_t)i,
                                    .json = item});
    }
}

static void read_member(clip_sheet *s, clip_mark mark, const json_t *value) {
    if (mark.kind == MARK_MARKER && json_is_number(value)) {
        mark.time = (float)json_number_value(value);
        mark.json = value;
        add_mark(s, mark);
    }
    for (; mark.kind == MARK_KEY && (size_t)mark.index < json_array_size(value); mark.index++) {
        mark.json = json_array_get(value, (size_t)mark.index);
        mark.time = (float)json_number_value(json_array_get(mark.json, 0));
        mark.value = (float)json_number_value(json_array_get(mark.json, 1));
        add_mark(s, mark);
    }
}

// Whether one of the first so many files has a marker or a curve of this name.
static bool is_named_before(const clip_sheet *s, int32_t file_count, mark_kind kind, const char *name) {
    for (int32_t file = 0; file < file_count; file++)
        if (json_object_get(written_in(s, file, kind), name))
            return true;
    return false;
}

// Markers or curves. Objects merge by key, and anything else hides those behind it.
static void read_members(clip_sheet *s, mark_kind kind) {
    for (int32_t file = 0; file < s->written.count; file++) {
        json_t *object = (json_t *)written_in(s, file, kind);
        if (object && !json_is_object(object))
            return;
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            clip_mark mark = {.kind = kind, .name = json_object_iter_key(at), .file = file};
            if (!is_named_before(s, file, kind, mark.name))
                read_member(s, mark, json_object_iter_value(at));
        }
    }
}

static void read_own_events(clip_sheet *s, const snw_clip_info *clip) {
    for (int32_t i = 0; i < clip->event_count; i++)
        add_mark(s, (clip_mark){.kind = MARK_EVENT,
                                .name = clip->events[i].name,
                                .time = clip->events[i].time,
                                .duration = clip->events[i].duration,
                                .file = SNW_NONE,
                                .index = i});
}

static void read_own_markers(clip_sheet *s, const snw_clip_info *clip) {
    for (const snw_marker *marker = clip->markers; marker != clip->markers + clip->marker_count; marker++)
        add_mark(s, (clip_mark){.kind = MARK_MARKER, .name = marker->name, .time = marker->time, .file = SNW_NONE});
}

static void read_own_curve(clip_sheet *s, const snw_clip_curve *curve) {
    for (int32_t i = 0; i < curve->key_count; i++)
        add_mark(s, (clip_mark){.kind = MARK_KEY,
                                .name = curve->name,
                                .time = curve->keys[i].time,
                                .value = curve->keys[i].value,
                                .file = SNW_NONE,
                                .index = i});
}

void sheet_read(clip_sheet *s) {
    s->mark_count = 0;
    if (!s->clip)
        return;
    const snw_clip_info *clip = snw_clip_data(s->clip);
    const json_t *trim = origins_value(&s->written, "trim");
    s->duration = clip->duration;
    s->is_trimmed = trim != NULL;
    s->trim_start = (float)json_number_value(json_array_get(trim, 0));
    s->loop_blend = (float)json_number_value(origins_value(&s->written, "loop_blend"));
    if (origins_value(&s->written, "events"))
        read_list(s, MARK_EVENT, 0);
    else
        read_own_events(s, clip);
    if (json_is_object(origins_value(&s->written, "markers")))
        read_members(s, MARK_MARKER);
    else
        read_own_markers(s, clip);
    read_list(s, MARK_WARP, 0);
    read_members(s, MARK_KEY);
    for (int32_t i = 0; i < clip->curve_count; i++)
        if (!is_named_before(s, s->written.count, MARK_KEY, clip->curves[i].name))
            read_own_curve(s, &clip->curves[i]);
}

void sheet_open(clip_sheet *s, const snw_clip *clip) {
    sheet_close(s);
    s->clip = clip;
    sheet_read(s);
}

bool sheet_open_written(clip_sheet *s, const snw_graph_clip_desc *record, edits *changes, const char *graph_path,
                        snw_error *error) {
    sheet_open(s, record->clip);
    origins written;
    if (!origins_find(&written, changes, graph_path, record->where, "clips", record->name, error))
        return false;
    s->written = written;
    s->changes = changes;
    sheet_read(s);
    return true;
}

void sheet_close(clip_sheet *s) {
    free(s->marks);
    *s = (clip_sheet){0};
}
