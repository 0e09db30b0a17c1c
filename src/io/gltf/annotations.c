// A clip's events, markers and intro, which sinew writes in its animation's extras. Other tools may use the same keys
// for something else, so what does not fit is left out with a warning.
#include "io/gltf/reader.h"

typedef struct annotation {
    const char *name;
    float time, duration;
    snw_payload payload;
} annotation;

static annotation read_annotation(gltf_reader *reader, const gltf_value *item, float clip_duration) {
    snw_arena *arena = reader->import->arena;
    annotation out = {.name = snw_arena_string(arena, snw_gltf_string(reader, item, "name", "")), .time = -1};
    const char *text = snw_gltf_string(reader, item, "text", NULL);
    out.payload.text = text ? snw_arena_string(arena, text) : NULL;
    snw_gltf_floats(reader, item, "time", &out.time, GLTF_LONE_NUMBER);
    snw_gltf_floats(reader, item, "duration", &out.duration, GLTF_LONE_NUMBER);
    snw_gltf_floats(reader, item, "number", &out.payload.number, GLTF_LONE_NUMBER);
    const float rounding = 1e-6f;
    bool is_within =
        out.time >= 0 && out.duration >= 0 && out.time + out.duration <= clip_duration * (1 + rounding) + rounding;
    if (!out.name || !*out.name || !is_within)
        snw_gltf_fail(reader, item, SNW_ERROR_DATA, "needs a name, and a time and a duration within the clip");
    return out;
}

static gltf_value find_list(gltf_reader *reader, const gltf_value *extras, const char *key) {
    gltf_value list = snw_gltf_array(reader, extras, key);
    if (snw_gltf_length(&list) > SNW_MAX_CLIP_EVENTS)
        snw_gltf_fail(reader, &list, SNW_ERROR_DATA, "has more than the limit of %d", SNW_MAX_CLIP_EVENTS);
    return list;
}

static void read_events(gltf_reader *reader, const gltf_value *extras, snw_scene_clip *clip) {
    gltf_value list = find_list(reader, extras, "events");
    int32_t count = snw_gltf_length(&list);
    snw_clip_event *events = snw_gltf_allocate(reader, (size_t)count, sizeof *events);
    snw_payload *payloads = snw_gltf_allocate(reader, (size_t)count, sizeof *payloads);
    int32_t window_count = 0;
    bool has_payloads = false;
    for (int32_t i = 0; payloads && i < count; i++) {
        gltf_value item = snw_gltf_item(&list, i);
        annotation event = read_annotation(reader, &item, clip->duration);
        events[i] = (snw_clip_event){.name = event.name, .time = event.time, .duration = event.duration};
        payloads[i] = event.payload;
        window_count += event.duration > 0;
        has_payloads |= event.payload.text || event.payload.number != 0;
    }
    if (window_count > SNW_MAX_WINDOWS)
        snw_gltf_fail(reader, &list, SNW_ERROR_DATA, "more than %d have a duration", SNW_MAX_WINDOWS);
    if (reader->failed)
        return;
    clip->events = events;
    clip->payloads = has_payloads ? payloads : NULL;
    clip->event_count = count;
}

static void read_markers(gltf_reader *reader, const gltf_value *extras, snw_scene_clip *clip) {
    gltf_value list = find_list(reader, extras, "markers");
    int32_t count = snw_gltf_length(&list);
    snw_marker *markers = snw_gltf_allocate(reader, (size_t)count, sizeof *markers);
    for (int32_t i = 0; markers && i < count; i++) {
        gltf_value item = snw_gltf_item(&list, i);
        annotation marker = read_annotation(reader, &item, clip->duration);
        markers[i] = (snw_marker){.name = marker.name, .time = marker.time};
    }
    if (reader->failed)
        return;
    clip->markers = markers;
    clip->marker_count = count;
}

static void read_intro(gltf_reader *reader, const gltf_value *extras, snw_scene_clip *clip) {
    float start = 0;
    snw_gltf_floats(reader, extras, "loop_start", &start, GLTF_LONE_NUMBER);
    if (start < 0 || start > clip->duration)
        snw_gltf_fail(reader, extras, SNW_ERROR_DATA, "its loop_start is outside the clip");
    if (!reader->failed)
        clip->loop_start = start;
}

void snw_gltf_read_annotations(gltf_reader *reader, const gltf_value *animation, snw_scene_clip *clip) {
    static void (*const parts[])(gltf_reader *, const gltf_value *, snw_scene_clip *) = {read_events, read_markers,
                                                                                         read_intro};
    gltf_value extras = snw_gltf_member(animation, "extras");
    for (int32_t i = 0; i < SNW_COUNT_OF(parts) && extras.json && !reader->failed; i++) {
        parts[i](reader, &extras, clip);
        snw_gltf_forgive(reader);
    }
}
