// What a graph adds to a clip beside its motion: events, markers, curves and warps.
#include "io/graph/reader.h"

// An empty list takes the file's own events away, but with no list they stay.
void snw_read_clip_events(snw_graph_reader *r, snw_item list, snw_clip_edit_desc *edit) {
    if (!list.json)
        return;
    size_t count = snw_item_array(r, list);
    snw_clip_event *events = SNW_NEW(r->file->arena, snw_clip_event, count);
    snw_payload *payloads = SNW_NEW(r->file->arena, snw_payload, count);
    if (!events || !payloads)
        return;
    edit->events = events;
    for (size_t i = 0; i < count; i++) {
        snw_item item = snw_item_element(r, list, i);
        if (!snw_item_object(r, item, "name time duration number text"))
            continue;
        snw_payload *payload = &payloads[edit->event_count];
        snw_clip_event *event = &events[edit->event_count++];
        event->name = snw_item_string(r, snw_item_required(r, item, "name"));
        event->time = snw_item_number(r, snw_item_required(r, item, "time"), 0);
        event->duration = snw_item_number(r, snw_item_member(r, item, "duration"), 0);
        payload->number = snw_item_number(r, snw_item_member(r, item, "number"), 0);
        payload->text = snw_item_string(r, snw_item_member(r, item, "text"));
        if (payload->number != 0 || payload->text)
            edit->payloads = payloads;
    }
}

void snw_read_clip_markers(snw_graph_reader *r, snw_item object, snw_clip_edit_desc *edit) {
    if (!snw_item_object(r, object, NULL))
        return;
    snw_marker *markers = SNW_NEW(r->file->arena, snw_marker, json_object_size(object.json));
    if (!markers)
        return;
    edit->markers = markers;
    for (void *at = json_object_iter(object.json); at; at = json_object_iter_next(object.json, at)) {
        snw_marker *marker = &markers[edit->marker_count++];
        marker->name = json_object_iter_key(at);
        marker->time = snw_item_number(r, snw_item_member(r, object, marker->name), 0);
    }
}

// A key that is at fault is left out, so that the edit does not refuse the curve as well.
static snw_clip_curve read_curve(snw_graph_reader *r, const char *name, snw_item list) {
    size_t count = snw_item_array(r, list);
    if (count == 0 && json_is_array(list.json))
        snw_item_fault(r, list, "it needs at least one key, as [TIME, VALUE]");
    snw_curve_key *keys = SNW_NEW(r->file->arena, snw_curve_key, count);
    snw_clip_curve curve = {.name = name, .keys = keys};
    for (size_t i = 0; keys && i < count; i++) {
        snw_item item = snw_item_element(r, list, i);
        float pair[2];
        if (!snw_item_numbers(r, item, 2, pair))
            continue;
        if (curve.key_count > 0 && pair[0] < keys[curve.key_count - 1].time)
            snw_item_fault(r, item, "its time, %g s, is before that of the key before it", (double)pair[0]);
        else
            keys[curve.key_count++] = (snw_curve_key){.time = pair[0], .value = pair[1]};
    }
    return curve;
}

void snw_read_clip_curves(snw_graph_reader *r, snw_item object, snw_clip_edit_desc *edit) {
    if (!snw_item_object(r, object, NULL))
        return;
    snw_clip_curve *curves = SNW_NEW(r->file->arena, snw_clip_curve, json_object_size(object.json));
    if (!curves)
        return;
    edit->curves = curves;
    for (void *at = json_object_iter(object.json); at; at = json_object_iter_next(object.json, at)) {
        const char *name = json_object_iter_key(at);
        snw_clip_curve curve = read_curve(r, name, snw_item_member(r, object, name));
        if (curve.key_count > 0)
            curves[edit->curve_count++] = curve;
    }
}

void snw_read_clip_warps(snw_graph_reader *r, snw_item list, snw_graph_clip_desc *desc) {
    size_t count = snw_item_array(r, list);
    snw_warp *warps = SNW_NEW(r->file->arena, snw_warp, count);
    desc->warps = warps;
    for (size_t i = 0; warps && i < count; i++) {
        snw_item item = snw_item_element(r, list, i);
        if (!snw_item_object(r, item, "time duration to face limit"))
            continue;
        snw_warp *warp = &warps[desc->warp_count++];
        warp->time = snw_item_number(r, snw_item_required(r, item, "time"), 0);
        warp->duration = snw_item_number(r, snw_item_required(r, item, "duration"), 0);
        warp->to = snw_item_value(r, snw_item_member(r, item, "to"), 3);
        warp->face = snw_item_value(r, snw_item_member(r, item, "face"), 3);
        warp->limit = snw_item_number(r, snw_item_member(r, item, "limit"), 0);
    }
}
