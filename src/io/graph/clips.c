// A graph's clips: opening their files, and editing them as it asks.
#include "io/graph/reader.h"

#include "sinew/clip_edit.h"
#include "sinew/retarget.h"

#include <string.h>

static bool open_source(snw_graph_reader *r, const char *reference, const char *path, snw_graph_file *out) {
    snw_import file;
    bool is_open = snw_import_open_resolved(r->file, path, &file) || snw_import_explain_reference(r->file, reference);
    if (is_open && snw_source_read(&out->source, &file, r->rig))
        return true;
    out->status = r->file->error->status;
    out->failure = snw_arena_string(r->file->arena, r->file->error->message);
    return false;
}

snw_source *snw_graph_source(snw_graph_reader *r, const char *reference) {
    snw_arena *arena = r->file->arena;
    const char *path = snw_import_resolve(r->file, reference);
    if (!path)
        return NULL;
    int32_t index = snw_name_table_find(&r->file_paths, path);
    if (index != SNW_NONE) {
        snw_graph_file *known = r->files[index];
        if (known->status != SNW_OK)
            snw_set_error(r->file->error, known->status, "%s", known->failure ? known->failure : "out of memory");
        return known->status == SNW_OK ? &known->source : NULL;
    }
    snw_graph_file *fresh = SNW_NEW(arena, snw_graph_file, 1);
    snw_graph_file **slot = fresh ? SNW_PUSH(arena, snw_graph_file *, r->files, r->file_count) : NULL;
    if (!slot)
        return (void)snw_import_fail_memory(r->file), NULL;
    *slot = fresh;
    snw_name_table_add(&r->file_paths, arena, path, r->file_count - 1);
    return open_source(r, reference, path, fresh) ? &fresh->source : NULL;
}

// Moves on to the next version of a clip, or reports why there is none.
static snw_clip *advance(snw_graph_reader *r, snw_item item, snw_clip *old, snw_clip *next) {
    if (!next)
        snw_graph_add_fault(r->builder, r->file->error->status, item.path, r->file->error->message);
    snw_clip_destroy(old);
    return next;
}

// A clip that will be compressed again leaves most of its precision for that.
static snw_clip *open_clip(snw_graph_reader *r, snw_item clip, bool will_change) {
    snw_item file = snw_item_required(r, clip, "file"), name = snw_item_member(r, clip, "name");
    const char *reference = snw_item_string(r, file);
    if (!reference)
        return NULL;
    snw_source *source = snw_graph_source(r, reference);
    if (!source)
        return advance(r, file, NULL, NULL);
    int32_t index = snw_source_find_clip(source, snw_item_string(r, name));
    if (index == SNW_NONE)
        return advance(r, name.json ? name : file, NULL, NULL);
    const snw_skeleton *own = snw_model_data(source->rig)->skeleton, *rig = snw_model_data(r->rig)->skeleton;
    float extent = snw_skeleton_data(own)->extent, usual = extent * (1e-4f / 1.8f);
    float precision = snw_item_number(r, snw_item_member(r, clip, "precision"), r->file->desc->precision);
    precision = precision != 0 ? precision * extent / snw_skeleton_data(rig)->extent : usual;
    if (will_change || !snw_skeleton_equal(own, rig))
        precision /= precision > usual * 1.01f ? 2 : 8;
    if (!source->clips && json_object_get(clip.json, "precision"))
        snw_import_warn(r->file, "%s.precision: a pack keeps the precision that it was cooked with", clip.path);
    source->progress_start = (float)r->clips_read / (float)r->clip_count;
    source->progress_share = 1 / (float)r->clip_count;
    return advance(r, file, NULL, snw_source_clip(source, index, precision));
}

static void read_events(snw_graph_reader *r, snw_item list, snw_clip_edit_desc *edit) {
    size_t count = snw_item_array(r, list);
    snw_clip_event *events = list.json ? SNW_NEW(r->file->arena, snw_clip_event, count) : NULL;
    edit->events = events;
    for (size_t i = 0; events && i < count; i++) {
        snw_item event = snw_item_element(r, list, i);
        if (snw_item_object(r, event, "name time duration"))
            events[edit->event_count++] =
                (snw_clip_event){snw_item_string(r, snw_item_required(r, event, "name")),
                                 snw_item_number(r, snw_item_required(r, event, "time"), 0),
                                 snw_item_number(r, snw_item_member(r, event, "duration"), 0)};
    }
}

static void read_markers(snw_graph_reader *r, snw_item object, snw_clip_edit_desc *edit) {
    snw_marker *markers =
        snw_item_object(r, object, NULL) ? SNW_NEW(r->file->arena, snw_marker, json_object_size(object.json)) : NULL;
    edit->markers = markers;
    for (void *at = markers ? json_object_iter(object.json) : NULL; at; at = json_object_iter_next(object.json, at)) {
        const char *name = json_object_iter_key(at);
        markers[edit->marker_count++] = (snw_marker){name, snw_item_number(r, snw_item_member(r, object, name), 0)};
    }
}

static snw_clip *apply_map(snw_graph_reader *r, snw_item item, snw_clip *clip) {
    const char *reference = snw_item_string(r, item);
    snw_import map;
    if (!reference || !clip)
        return clip;
    if (!snw_import_open(r->file, reference, &map) || !snw_import_decode_text(&map))
        return advance(r, item, clip, NULL);
    return advance(
        r, item, clip,
        snw_clip_retarget(clip, snw_model_data(r->rig)->skeleton,
                          SNW_DESC(snw_retarget_desc, .allocator = r->file->desc->allocator,
                                   .report = r->file->desc->report, .map = (const char *)map.bytes, .model = r->rig),
                          r->file->error));
}

static snw_clip *make_clip(snw_graph_reader *r, const char *name, snw_item item, bool has_root_motion) {
    snw_item markers = snw_item_member(r, item, "markers"), map = snw_item_member(r, item, "map");
    snw_clip_edit_desc edit = {
        .size = sizeof edit, .name = name, .loop_blend = snw_item_number(r, snw_item_member(r, item, "loop_blend"), 0)};
    float trim[2] = {0, 0};
    bool trims = snw_item_numbers(r, snw_item_member(r, item, "trim"), 2, trim);
    bool mirrors = snw_item_bool(r, snw_item_member(r, item, "mirror"), false),
         finds_markers = json_is_string(markers.json);
    edit.start = trim[0], edit.end = trim[1];
    read_events(r, snw_item_member(r, item, "events"), &edit);
    if (finds_markers)
        snw_item_word(r, markers, "auto");
    else
        read_markers(r, markers, &edit);

    snw_error *error = r->file->error;
    snw_clip *clip = open_clip(r, item, has_root_motion || trims || mirrors || edit.loop_blend != 0 || map.json);
    if (clip && mirrors)
        clip = advance(r, snw_item_member(r, item, "mirror"), clip, snw_clip_mirror(clip, error));
    if (clip)
        clip = advance(r, item, clip, snw_clip_edit(clip, &edit, error));
    if (clip && finds_markers)
        clip = advance(r, markers, clip, snw_clip_mark_footfalls(clip, error));
    return apply_map(r, map, clip);
}

static void read_root_motion(snw_graph_reader *r, snw_item item, snw_graph_clip_desc *desc) {
    if (!json_is_object(item.json)) {
        desc->root_motion = snw_item_string(r, item);
        return;
    }
    snw_item_object(r, item, "joint axes");
    desc->root_motion = snw_item_string(r, snw_item_required(r, item, "joint"));
    snw_item axes = snw_item_member(r, item, "axes");
    for (size_t i = 0, count = snw_item_array(r, axes); i < count; i++)
        desc->root_axes |= 1U << snw_item_word(r, snw_item_element(r, axes, i), "x y z yaw");
    if (json_is_array(axes.json) && desc->root_axes == 0)
        snw_item_fault(r, axes, "it needs at least one of x, y, z and yaw");
}

static void read_additive(snw_graph_reader *r, snw_item item, snw_graph_clip_desc *desc) {
    if (json_is_object(item.json)) {
        snw_item_object(r, item, "clip time");
        desc->additive = SNW_ADDITIVE_CLIP;
        desc->reference = snw_item_string(r, snw_item_member(r, item, "clip"));
        desc->reference_time = snw_item_number(r, snw_item_member(r, item, "time"), 0);
    } else if (item.json) {
        desc->additive = snw_item_word(r, item, "first_frame rest") ? SNW_ADDITIVE_REST : SNW_ADDITIVE_FIRST_FRAME;
    }
}

void snw_read_graph_clip(snw_graph_reader *r, const char *name, snw_item clip) {
    snw_graph_clip_desc desc = {.size = sizeof desc, .where = clip.path, .name = name};
    if (snw_item_object(r, clip,
                        "file name root_motion markers events additive trim loop_blend mirror map precision")) {
        read_root_motion(r, snw_item_member(r, clip, "root_motion"), &desc);
        read_additive(r, snw_item_member(r, clip, "additive"), &desc);
        desc.clip = make_clip(r, name, clip, desc.root_motion != NULL);
    }
    snw_graph_add_clip(r->builder, &desc);
    snw_clip_destroy((snw_clip *)desc.clip);
    snw_import_progress(r->file, SNW_STAGE_COMPRESSING, (float)++r->clips_read / (float)r->clip_count);
}

static bool needs_footfalls(const snw_graph_reader *r, const snw_source *source, const json_t *clip) {
    return json_object_get(clip, "map") || json_is_string(json_object_get(clip, "markers")) ||
           !snw_skeleton_equal(snw_model_data(source->rig)->skeleton, snw_model_data(r->rig)->skeleton);
}

bool snw_plan_graph_clips(snw_graph_reader *r, json_t *clips) {
    int32_t joint_count = snw_skeleton_data(snw_model_data(r->rig)->skeleton)->joint_count;
    r->clip_count = (int32_t)json_object_size(clips);
    for (void *at = json_object_iter(clips); at && !r->file->arena->failed; at = json_object_iter_next(clips, at)) {
        const json_t *clip = json_object_iter_value(at);
        const char *reference = json_string_value(json_object_get(clip, "file"));
        snw_source *source = reference ? snw_graph_source(r, reference) : NULL;
        int32_t index =
            source ? snw_source_index_of(source, json_string_value(json_object_get(clip, "name"))) : SNW_NONE;
        if (index != SNW_NONE && !snw_source_plan_clip(source, index, joint_count, needs_footfalls(r, source, clip)))
            return snw_error_prefix(r->file->error, "%s: clips", r->file->name), false;
    }
    return !r->file->arena->failed || snw_import_fail_memory(r->file);
}
