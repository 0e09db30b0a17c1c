// Keeping the stage in step with the files and the unsaved edits, and the edits that need the stage.
//
// An edit changes no asset. It changes the text that the graph or the map is read from, and once the drag has ended
// they are loaded again, as after an outside save. So what plays is always what the saved file will give.
#include "viewer/viewer.h"

#include "common/cli.h"
#include "common/paths.h"
#include "viewer/fail.h"
#include "viewer/model/diagram.h"
#include "viewer/model/map.h"

#include "sinew/export.h"

#include <string.h>

static const loaded_clip *shown_clip(const viewer *v) {
    return v->scene.clip != SNW_NONE ? &v->scene.assets.clips[v->scene.clip] : NULL;
}

static void open_pairing(viewer *v) {
    snw_retargeter_destroy(v->pairing);
    v->pairing = NULL;
    if (v->tool_panel == PANEL_MAP && v->scene.source.graph && shown_clip(v))
        v->pairing = assets_create_retargeter(&v->scene.assets, shown_clip(v), &v->error);
    if (v->tool_panel == PANEL_MAP && !v->pairing)
        v->tool_panel = PANEL_NONE;
}

void viewer_open_sheet(viewer *v) {
    stage *s = &v->scene;
    const snw_graph_clip_desc *record = shown_clip(v) ? assets_clip_record(&s->assets, shown_clip(v)) : NULL;
    v->sheet_error.status = SNW_OK;
    if (record)
        sheet_open_written(&v->sheet, record, &s->assets.changes, s->assets.path, &v->sheet_error);
    else
        sheet_open(&v->sheet, s->hero.clip);
    open_pairing(v);
}

// The trim that is playing may not be the sheet's, if the graph is at fault, so this is only for one that has loaded.
static void load_untrimmed(viewer *v) {
    if (v->sheet.is_trimmed)
        stage_set_untrimmed(&v->scene, assets_load_untrimmed(&v->scene.assets, &v->sheet.written), v->sheet.trim_start);
}

void viewer_take_up_clip(viewer *v) {
    v->mark = SNW_NONE;
    v->notice[0] = 0;
    v->frame_rate = v->scene.hero.clip ? clip_frame_rate(v->scene.hero.clip) : 30;
    viewer_open_sheet(v);
    load_untrimmed(v);
    if (!shown_clip(v))
        return;
    const char *name = snw_clip_data(v->scene.hero.clip)->name;
    if (!*name)
        name = cli_file_name(shown_clip(v)->path);
    const char *rig = v->scene.assets.path ? cli_file_name(v->scene.assets.path) : "mannequin";
    snprintf(v->export_path, sizeof v->export_path, "%.*s_%.*s.glb", (int)strcspn(rig, "."), rig,
             (int)strcspn(name, "./\\|:"), name);
}

// The same clip, at the same moment of its motion.
static bool reload_with_clip(viewer *v) {
    stage *s = &v->scene;
    const stage old = *s;
    bool is_loaded =
        assets_reload(&s->assets, &s->clip, &v->reload_error) && stage_select(s, s->clip, &v->reload_error);
    viewer_open_sheet(v);
    if (!is_loaded)
        return false;
    load_untrimmed(v);
    s->time = snw_clamp(old.time + old.trim_start - s->trim_start, stage_first_time(s), stage_last_time(s));
    s->range_start = old.range_start;
    s->range_end = old.range_end;
    return true;
}

static bool reload(viewer *v) {
    stage *s = &v->scene;
    if (s->clip != SNW_NONE)
        return reload_with_clip(v);
    bool is_loaded = assets_reload(&s->assets, &s->clip, &v->reload_error) && stage_replace_graph(s, &v->reload_error);
    viewer_open_sheet(v);
    return is_loaded;
}

void viewer_follow_changes(viewer *v) {
    const double interval = 0.2;
    const loaded_assets *assets = &v->scene.assets;
    // The editor's keyframes are for the rig that it began with.
    if (viewer_is_editing(v) || v->pending.action != ACTION_NONE || assets->changes.is_in_step)
        return;
    bool is_stale = false;
    if (cli_seconds() - v->watched_at >= interval) {
        v->watched_at = cli_seconds();
        is_stale = assets_are_stale(assets);
    }
    if ((!is_stale && !assets_lag_edits(assets)) || !reload(v))
        return;
    v->reload_error.status = SNW_OK;
    v->strip_count = 0;
    v->reloads++;
    if (v->joint >= v->scene.hero.rig->joint_count)
        v->joint = SNW_NONE;
}

void viewer_undo(viewer *v, bool redoes) {
    if (redoes)
        edits_redo(&v->scene.assets.changes);
    else
        edits_undo(&v->scene.assets.changes);
    v->notice[0] = 0;
    sheet_read(&v->sheet);
}

// A warp needs a target: the graph's first vector, or else a point ahead.
static json_t *first_warp_target(const snw_graph *graph) {
    for (int32_t param = 0; param < snw_graph_data(graph)->param_count; param++)
        if (snw_graph_param_data(graph, param)->type == SNW_PARAM_VEC3)
            return json_string(snw_graph_param_data(graph, param)->name);
    return json_pack("[fff]", 0.0, 0.0, 1.0);
}

void viewer_add_mark(viewer *v, clip_mark wanted) {
    v->mark = sheet_add(&v->sheet, wanted);
    if (wanted.kind == MARK_WARP && v->mark != SNW_NONE)
        sheet_set_member(&v->sheet, v->mark, "to", first_warp_target(v->scene.assets.written));
}

void viewer_remove_mark(viewer *v) {
    sheet_read(&v->sheet);
    if (v->sheet.changes && v->mark != SNW_NONE && v->mark < v->sheet.mark_count)
        sheet_remove(&v->sheet, v->mark);
    v->mark = SNW_NONE;
}

void viewer_trim(viewer *v, float start, float end) {
    stage *s = &v->scene;
    if (!s->hero.clip || end - start < SHEET_LEAST_DURATION)
        return;
    if (!v->sheet.changes) {
        s->range_start = start;
        s->range_end = end;
        return;
    }
    if (v->reload_error.status != SNW_OK || (v->sheet.is_trimmed && !s->untrimmed)) {
        viewer_fail(&v->error, NULL, "a clip can be trimmed only while its graph has no faults");
        return;
    }
    sheet_read(&v->sheet);
    float whole = stage_last_time(s) - stage_first_time(s);
    int32_t lost = sheet_trim(&v->sheet, s->trim_start + start, s->trim_start + end, whole);
    v->mark = SNW_NONE;
    v->notice[0] = 0;
    if (lost > 0)
        snprintf(v->notice, sizeof v->notice, "The trim left out %d mark%s. Ctrl+Z undoes it.", lost,
                 lost > 1 ? "s" : "");
}

bool viewer_find_mask(viewer *v, origins *written) {
    loaded_assets *assets = &v->scene.assets;
    for (int32_t i = 0; assets->written && i < snw_graph_data(assets->written)->record_count; i++) {
        const snw_graph_mask_desc *mask = snw_graph_record_data(assets->written, i)->mask;
        if (mask && strcmp(mask->name, v->mask_name) == 0)
            return origins_find(written, &assets->changes, assets->path, mask->where, "masks", mask->name,
                                &v->sheet_error);
    }
    return false;
}

void viewer_open_panel(viewer *v, viewer_panel panel) {
    loaded_assets *assets = &v->scene.assets;
    v->error.status = SNW_OK;
    v->tool_panel = panel;
    v->source_joint = SNW_NONE;
    if (panel == PANEL_MAP && (!shown_clip(v) || !assets_open_map(assets, shown_clip(v), &v->error)))
        v->tool_panel = PANEL_NONE;
    if (v->tool_panel == PANEL_MAP) {
        v->scene.show |= SHOW_SOURCE;
        stage_set_count(&v->scene, 1);
    }
    v->is_playing &= panel != PANEL_MAP;
    open_pairing(v);
    viewer_fit_camera(v);
}

// Returns whether the map then pairs them. The viewer's retargeter becomes the one that it makes, if it makes any.
static bool try_pair(viewer *v, edited_file *map, int32_t role, snw_joint_pair pair) {
    const map_rigs rigs = {.retargeter = v->pairing, .source = v->scene.source.rig, .target = v->scene.hero.rig};
    map_pair(&v->scene.assets.changes, map, &rigs, role, pair);
    snw_retargeter *result = assets_create_retargeter(&v->scene.assets, shown_clip(v), &v->error);
    if (!result)
        return false;
    snw_retargeter_destroy(v->pairing);
    v->pairing = result;
    snw_joint_pair held = role > 0 ? map_role_joints(result, role) : (snw_joint_pair){SNW_NONE, SNW_NONE};
    bool has_role = held.source == pair.source && held.target == pair.target;
    return has_role || snw_retargeter_target_joint(result, pair.source) == pair.target;
}

// A "joint" line may make rigs that went by name go by role, and a role then overrides it. So that is tried again.
void viewer_pair_joints(viewer *v, int32_t role, snw_joint_pair pair) {
    edits *changes = &v->scene.assets.changes;
    edited_file *map = v->pairing ? assets_open_map(&v->scene.assets, shown_clip(v), &v->error) : NULL;
    v->source_joint = SNW_NONE;
    v->notice[0] = 0;
    edits_end_step(changes);
    if (!map || try_pair(v, map, role, pair))
        return;
    if (role == SNW_NONE && changes->is_in_step) {
        edits_undo(changes);
        if (try_pair(v, map, role, pair))
            return;
    }
    snprintf(v->notice, sizeof v->notice, "That pair is in the map, but does not take effect yet. Check the roles.");
}

static bool save_glb(viewer *v, const snw_clip *clip) {
    const loaded_assets *assets = &v->scene.assets;
    snw_model_desc contents = *snw_model_data(assets->rig);
    contents.clips = &clip;
    contents.clip_count = 1;
    snw_model *model = snw_model_create(&contents, &v->error);
    snw_load_desc load = cli_load_desc(assets->cli);
    snw_export_desc desc = {
        .size = sizeof desc, .report = load.report, .source = assets->rig_path, .source_load = &load};
    bool is_saved = model && snw_model_save_glb(model, v->export_path, &desc, &v->error) == SNW_OK;
    snw_model_destroy(model);
    return is_saved;
}

bool viewer_may_export(const viewer *v, snw_error *error) {
    if (!cli_has_extension(v->export_path, ".glb") && !cli_has_extension(v->export_path, ".vrm"))
        return viewer_fail(error, v->export_path, "an export's name must end in .glb or .vrm");
    if (shown_clip(v) && shown_clip(v)->misfit)
        return viewer_fail(error, v->export_path, "the rigs are not matched yet; fix the map first");
    return cli_spares_inputs(v->scene.assets.cli, v->export_path, error);
}

void viewer_export(viewer *v) {
    const stage *s = &v->scene;
    if (!s->hero.clip || !viewer_may_export(v, &v->error))
        return;
    snw_clip *clip = snw_clip_edit(
        s->hero.clip, SNW_DESC(snw_clip_edit_desc, .start = s->range_start, .end = s->range_end), &v->error);
    if (clip && save_glb(v, clip))
        snprintf(v->notice, sizeof v->notice, "Exported %.200s.", v->export_path);
    snw_clip_destroy(clip);
}
