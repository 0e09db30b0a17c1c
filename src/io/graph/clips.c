// A graph's clips: compressing them, and editing them as it asks.
#include "io/graph/reader.h"

#include "asset/clip.h"
#include "io/load/cache.h"
#include "sinew/clip_edit.h"
#include "sinew/retarget.h"

#include <string.h>

static const snw_skeleton *skeleton_of(const snw_model *model) {
    return snw_model_data(model)->skeleton;
}

// Makes the load's last error a fault of an item.
static void blame(snw_graph_reader *r, snw_item item) {
    snw_graph_add_fault(r->builder, r->file->error->status, snw_item_where(r, item), r->file->error->message);
}

// Gives up a clip for its edited version. If there is none, the fault is that of the item that asked for the edit.
static snw_clip *replace_clip(snw_graph_reader *r, snw_item item, snw_clip *old, snw_clip *edited) {
    if (!edited)
        blame(r, item);
    snw_clip_destroy(old);
    return edited;
}

// The error that the first compression may make, in the units of the clip's own skeleton.
static float choose_precision(snw_graph_reader *r, snw_item clip, const snw_source *source, bool will_change) {
    const snw_skeleton *own = skeleton_of(source->rig);
    const snw_skeleton *rig = skeleton_of(r->rig);
    float usual = snw_default_precision(own);
    float asked = snw_item_number(r, snw_item_member(r, clip, "precision"), r->file->desc->precision);
    float precision = usual;
    if (asked != 0) // it is in the rig's units
        precision = asked * snw_skeleton_data(own)->extent / snw_skeleton_data(rig)->extent;
    if (!will_change && snw_skeleton_equal(own, rig))
        return precision;

    // An edit or a retargeting compresses the clip again, and the errors add up, so this leaves room for the second.
    bool is_coarse = precision > usual * 1.01f;
    return is_coarse ? precision / 2 : precision / 8;
}

static snw_clip *open_clip(snw_graph_reader *r, snw_item clip, bool will_change) {
    snw_item file = snw_item_required(r, clip, "file");
    snw_item name = snw_item_member(r, clip, "name");
    if (!snw_item_string(r, file))
        return NULL;
    snw_source *source = snw_graph_source(r, file);
    if (!source) {
        blame(r, file);
        return NULL;
    }
    int32_t index = snw_source_find_clip(source, snw_item_string(r, name));
    if (index == SNW_NONE) {
        blame(r, name.json ? name : file);
        return NULL;
    }
    if (name.json && source->namesakes[index] > 1)
        snw_item_warn(name, "%s has %d clips named \"%s\", and the first is used; rename the others", source->file.name,
                      source->namesakes[index], snw_source_clip_name(source, index));

    float precision = choose_precision(r, clip, source, will_change);
    bool is_pack = !source->clips;
    if (is_pack && json_object_get(clip.json, "precision"))
        snw_item_warn(snw_item_member(r, clip, "precision"), "a pack keeps the precision that it was cooked with");
    source->progress_start = (float)r->clips_read / (float)r->clip_count;
    source->progress_share = 1 / (float)r->clip_count;
    snw_clip *compressed = snw_source_clip(source, index, precision);
    if (!compressed)
        blame(r, file);
    return compressed;
}

// Zero if the item is missing.
static snw_vec3 read_axis(snw_graph_reader *r, snw_item item) {
    static const snw_vec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    return item.json ? axes[snw_item_word(r, item, "+x -x +y -y +z -z")] : (snw_vec3){0};
}

// Returns NULL, and sets the load's error, if the clip's map cannot be read, or the rigs do not fit.
static snw_clip *retarget_as_asked(snw_graph_reader *r, snw_item item, snw_retarget_desc desc, const snw_clip *clip) {
    snw_item reference = snw_item_member(r, item, "map");
    snw_import map = {0};
    bool has_map = json_is_string(reference.json);
    if (has_map &&
        !(snw_import_open(reference.file, json_string_value(reference.json), &map) && snw_import_string(&map)))
        return NULL;
    snw_error *error = r->file->error;
    desc.allocator = r->file->desc->allocator;
    desc.report = snw_report_create(desc.allocator, error);
    desc.map = (const char *)map.bytes;
    desc.model = r->rig;
    snw_clip *result = desc.report ? snw_clip_retarget(clip, skeleton_of(r->rig), &desc, error) : NULL;
    for (int32_t i = 0; i < snw_report_count(desc.report); i++)
        if (snw_report_severity(desc.report, i) != SNW_NOTE)
            snw_item_warn(item, "%s", snw_report_message(desc.report, i));
    snw_report_destroy(desc.report);
    return result;
}

// Whether a clip has another axis up than the rig. Without memory to tell, the load fails as a whole.
static bool is_turned_capture(snw_graph_reader *r, const snw_clip *clip) {
    if (snw_skeleton_equal(clip->info.skeleton, skeleton_of(r->rig)))
        return false;
    snw_facing facing = {.is_upright = true};
    r->file->arena->failed |= snw_find_facing(NULL, clip, &facing, NULL) != SNW_OK;
    return !facing.is_upright;
}

// Once a clip is on the rig, a root joint that only its own rig has is the rig's hips.
static const char *root_joint_in_rig(snw_graph_reader *r, const snw_skeleton *own, const char *name) {
    const snw_skeleton *rig = skeleton_of(r->rig);
    if (!name || snw_skeleton_find_joint(rig, name) != SNW_NONE || snw_skeleton_find_joint(own, name) == SNW_NONE)
        return name;
    snw_error error;
    snw_retargeter *retargeter = snw_retargeter_create(
        own, rig,
        SNW_DESC(snw_retarget_desc, .allocator = r->file->desc->allocator, .model = r->rig, .accept_misfit = true),
        &error);
    int32_t hips = retargeter ? snw_retargeter_role(retargeter, "hips").target : SNW_NONE;
    r->file->arena->failed |= !retargeter && error.status == SNW_ERROR_MEMORY;
    snw_retargeter_destroy(retargeter);
    return hips == SNW_NONE ? name : snw_skeleton_data(rig)->joints[hips].name;
}

// Returns NULL, and sets the load's error, if the clip cannot be mirrored.
static snw_clip *mirror_and_warn(snw_graph_reader *r, snw_item item, const snw_clip *clip) {
    snw_error *error = r->file->error;
    snw_report *findings = snw_report_create(r->file->desc->allocator, error);
    snw_clip *mirrored = NULL;
    if (findings && snw_skeleton_check_mirror(clip->info.skeleton, findings, error) == SNW_OK)
        mirrored = snw_clip_mirror(clip, error);
    for (int32_t i = 0; i < snw_report_count(findings); i++)
        snw_item_warn(item, "%s", snw_report_message(findings, i));
    snw_report_destroy(findings);
    return mirrored;
}

// A start past the end is an error of the edit.
static void warn_of_long_trim(snw_graph_reader *r, snw_item item, const snw_clip *clip,
                              const snw_clip_edit_desc *edit) {
    const float rounding = 0.005f; // of a length that was typed with two decimals
    float duration = clip->info.duration;
    if (edit->start <= duration && edit->end > duration + rounding)
        snw_item_warn(snw_item_member(r, item, "trim"),
                      "it ends at %g s, but the clip lasts %g s; a trim is in seconds, not frames", (double)edit->end,
                      (double)duration);
}

// Every key is read even if the clip cannot be opened, so that its faults are all found.
static snw_clip *make_clip(snw_graph_reader *r, snw_item item, snw_graph_clip_desc *desc) {
    snw_item markers = snw_item_member(r, item, "markers");
    snw_item map = snw_item_member(r, item, "map");
    snw_clip_edit_desc edit = {
        .size = sizeof edit, .name = desc->name, .root_motion = desc->root_motion, .root_axes = desc->root_axes};
    edit.loop_blend = snw_item_number(r, snw_item_member(r, item, "loop_blend"), 0);
    float trim[2] = {0, 0};
    bool trims = snw_item_numbers(r, snw_item_member(r, item, "trim"), 2, trim);
    edit.start = trim[0];
    edit.end = trim[1];
    snw_item mirror = snw_item_member(r, item, "mirror");
    bool mirrors = snw_item_bool(r, mirror, false);
    snw_read_clip_curves(r, snw_item_member(r, item, "curves"), &edit);
    snw_read_clip_events(r, snw_item_member(r, item, "events"), &edit);
    bool finds_markers = json_is_string(markers.json);
    if (finds_markers)
        snw_item_word(r, markers, "auto");
    else
        snw_read_clip_markers(r, markers, &edit);

    snw_error *error = r->file->error;
    snw_item up = snw_item_member(r, item, "up");
    snw_item front = snw_item_member(r, item, "front");
    snw_item contacts = snw_item_member(r, item, "contacts");
    snw_retarget_desc asked = {
        .size = sizeof asked, .source_up = read_axis(r, up), .source_front = read_axis(r, front)};
    asked.contacts = (snw_contact_mode)snw_item_word(r, contacts, "auto keep ignore"); // in the order of their values
    bool gives_axes = up.json || front.json;
    bool will_change =
        desc->root_motion || trims || mirrors || edit.loop_blend != 0 || map.json || contacts.json || gives_axes;
    snw_clip *clip = open_clip(r, item, will_change);
    // Mirroring, loops and footfalls all take the clip to stand upright.
    bool needs_upright = mirrors || finds_markers || edit.loop_blend != 0 || map.json || contacts.json;
    bool stands_up_first = clip && (gives_axes || (needs_upright && is_turned_capture(r, clip)));
    if (stands_up_first) {
        desc->root_motion = root_joint_in_rig(r, clip->info.skeleton, desc->root_motion);
        edit.root_motion = desc->root_motion;
        clip = replace_clip(r, item, clip, retarget_as_asked(r, item, asked, clip));
    }
    if (clip && mirrors)
        clip = replace_clip(r, mirror, clip, mirror_and_warn(r, mirror, clip));
    if (clip)
        warn_of_long_trim(r, item, clip, &edit);
    if (clip)
        clip = replace_clip(r, item, clip, snw_clip_edit(clip, &edit, error));
    if (clip && finds_markers)
        clip = replace_clip(r, markers, clip, snw_clip_mark_footfalls(clip, error));
    if ((snw_item_string(r, map) || contacts.json) && clip && !stands_up_first)
        clip = replace_clip(r, map.json ? map : item, clip, retarget_as_asked(r, item, asked, clip));
    return clip;
}

static void read_root_motion(snw_graph_reader *r, snw_item item, snw_graph_clip_desc *desc) {
    if (!json_is_object(item.json)) {
        desc->root_motion = snw_item_string(r, item);
        return;
    }
    snw_item_object(r, item, "joint axes");
    desc->root_motion = snw_item_string(r, snw_item_required(r, item, "joint"));
    snw_item axes = snw_item_member(r, item, "axes");
    size_t count = snw_item_array(r, axes);
    for (size_t i = 0; i < count; i++) {
        int32_t axis = snw_item_word(r, snw_item_element(r, axes, i), "x y z yaw"); // in the order of their bits
        desc->root_axes |= 1U << axis;
    }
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
        bool is_from_rest = snw_item_word(r, item, "first_frame rest") == 1;
        desc->additive = is_from_rest ? SNW_ADDITIVE_REST : SNW_ADDITIVE_FIRST_FRAME;
    }
}

void snw_read_graph_clip(snw_graph_reader *r, const char *name, snw_item clip) {
    snw_graph_clip_desc desc = {.size = sizeof desc, .where = snw_item_where(r, clip), .name = name};
    if (snw_item_object(r, clip,
                        "file name root_motion markers events curves additive trim loop_blend mirror map contacts up "
                        "front precision warps velocity")) {
        read_root_motion(r, snw_item_member(r, clip, "root_motion"), &desc);
        read_additive(r, snw_item_member(r, clip, "additive"), &desc);
        snw_read_clip_warps(r, snw_item_member(r, clip, "warps"), &desc);
        desc.velocity = snw_item_value(r, snw_item_member(r, clip, "velocity"), 3);
        const snw_clip *known = snw_cache_find(r->file, SNW_CACHED_CLIP, r->clip_keys[r->clips_read]);
        desc.clip = known ? snw_clip_retain(known) : make_clip(r, clip, &desc);
    }
    // A clip that failed is added too, so that the nodes that name it are not at fault as well.
    snw_graph_add_clip(r->builder, &desc);
    snw_clip_destroy((snw_clip *)desc.clip);
    r->clips_read++;
    snw_import_progress(r->file, SNW_STAGE_COMPRESSING, (float)r->clips_read / (float)r->clip_count);
}

// Automatic markers need them, and so does retargeting.
static bool needs_footfalls(const snw_graph_reader *r, const snw_source *source, const json_t *clip) {
    if (json_is_string(json_object_get(clip, "markers")))
        return true;
    return json_object_get(clip, "map") || !snw_skeleton_equal(skeleton_of(source->rig), skeleton_of(r->rig));
}

// A clip that cannot be found is no work. Its fault is reported when it is read.
static bool plan_clip(snw_graph_reader *r, snw_item clip) {
    snw_item file = snw_item_member(r, clip, "file");
    if (!json_is_string(file.json))
        return true;
    snw_source *source = snw_graph_source(r, file);
    if (!source)
        return true;
    int32_t index = snw_source_index_of(source, json_string_value(json_object_get(clip.json, "name")));
    if (index == SNW_NONE)
        return true;
    int32_t joint_count = snw_skeleton_data(skeleton_of(r->rig))->joint_count;
    return snw_source_plan_clip(source, index, joint_count, needs_footfalls(r, source, clip.json));
}

bool snw_plan_graph_clips(snw_graph_reader *r, snw_item clips) {
    snw_arena *arena = r->file->arena;
    r->clip_count = (int32_t)json_object_size(clips.json);
    r->clip_keys = SNW_NEW(arena, uint64_t, r->clip_count);
    uint64_t *key = r->clip_keys;
    for (void *at = json_object_iter(clips.json); at && !arena->failed; at = json_object_iter_next(clips.json, at)) {
        snw_item clip = snw_item_member(r, clips, json_object_iter_key(at));
        *key = snw_graph_clip_key(r, json_object_iter_key(at), clip);
        bool is_known = snw_cache_find(r->file, SNW_CACHED_CLIP, *key++) != NULL;
        if (!is_known && !plan_clip(r, clip)) {
            snw_error_prefix(r->file->error, "%s: clips", clip.file->name);
            return false;
        }
    }
    if (arena->failed)
        return snw_import_fail_memory(r->file);
    return true;
}
