// What the user asks of the viewer: opening, choosing, editing and saving, with a question first if work would be lost.
#include "viewer/viewer.h"

#include "common/cli.h"
#include "common/paths.h"
#include "common/recordings.h"
#include "viewer/fail.h"

#include <stdlib.h>
#include <string.h>

static bool is_saving(viewer_action action) {
    return action == ACTION_SAVE || action == ACTION_SAVE_AND_PLAY;
}

// Every way out of the editor comes through here, once what follows it is sure to work.
static bool show(viewer *v, int32_t clip) {
    if (!stage_select(&v->scene, clip, &v->error))
        return false;
    editor_close(&v->edit);
    v->scene.is_held = false;
    v->is_posing = false;
    v->is_previewing = false;
    v->is_playing = !stage_is_replaying(&v->scene);
    v->strip_count = 0;
    if (stage_is_replaying(&v->scene)) // the tools work on the hero, who is not shown
        v->tool_panel = PANEL_NONE;
    viewer_take_up_clip(v);
    stage_pose(&v->scene);
    viewer_fit_camera(v);
    return true;
}

// It takes them over, and closes them if they cannot be shown.
static bool show_assets(viewer *v, loaded_assets fresh) {
    loaded_assets old = v->scene.assets;
    v->scene.assets = fresh;
    if (!show(v, fresh.first_choice)) {
        assets_close(&v->scene.assets);
        v->scene.assets = old;
        return false;
    }
    assets_close(&old);
    v->scene.is_directed = false;
    v->joint = SNW_NONE;
    v->mask_name[0] = 0;
    v->reload_error.status = SNW_OK;
    viewer_take_up_files(v);
    return true;
}

static bool open_rig(viewer *v, const char *path) {
    loaded_assets fresh;
    return assets_open(&fresh, v->scene.assets.cli, path, &v->error) && show_assets(v, fresh);
}

static void open_recording(viewer *v, const char *path, const char *graph_path, int32_t instance, int32_t frame) {
    loaded_assets fresh;
    if (!assets_open_recording(&fresh, v->scene.assets.cli, path, graph_path, instance, &v->error))
        return;
    rewinder_seek(fresh.recording, frame);
    show_assets(v, fresh);
}

// A recording opens, with the file after it as its graph. A graph that is dropped on one plays beside it.
static bool take_as_recording(viewer *v, const viewer_request *request) {
    const char *path = request->paths[0];
    const rewinder *shown = v->scene.assets.recording;
    snw_load_desc desc = cli_load_desc(v->scene.assets.cli);
    if (request->action != ACTION_ADD && cli_is_recording(path))
        open_recording(v, path, request->path_count > 1 ? request->paths[1] : NULL, 0, 0);
    else if (request->action == ACTION_DROP && shown && snw_is_graph_file(path, &desc))
        open_recording(v, shown->path, path, shown->instance, shown->frame);
    else
        return false;
    return true;
}

// Adding may renumber the loaded clips, so the one on show keeps no index if the new one cannot play.
static bool add_clips(viewer *v, const char *path, bool *only_clips) {
    if (!assets_add_clips(&v->scene.assets, path, only_clips, &v->error))
        return false;
    if (only_clips && !*only_clips)
        return true;
    v->scene.clip = SNW_NONE;
    viewer_open_sheet(v);
    return show(v, v->scene.assets.first_choice);
}

// A graph, or a model with meshes, replaces the rig. Any other file gives its clips to the one on show.
static bool take_dropped_file(viewer *v, const char *path) {
    snw_load_desc desc = cli_load_desc(v->scene.assets.cli);
    if (snw_is_graph_file(path, &desc))
        return open_rig(v, path);
    bool only_clips = true;
    if (!add_clips(v, path, &only_clips))
        return false;
    if (only_clips)
        return true;
    return open_rig(v, path);
}

static bool take_first_file(viewer *v, viewer_action action, const char *path) {
    if (action == ACTION_OPEN)
        return open_rig(v, path);
    if (action == ACTION_DROP)
        return take_dropped_file(v, path);
    return add_clips(v, path, NULL);
}

static void take_files(viewer *v, const viewer_request *request) {
    if (request->path_count == 0 || take_as_recording(v, request) ||
        !take_first_file(v, request->action, request->paths[0]))
        return;
    for (int32_t i = 1; i < request->path_count; i++)
        if (!add_clips(v, request->paths[i], NULL))
            return;
}

// Of the files that it has read, the viewer replaces only the clip that it edits.
static bool may_save(const viewer *v, snw_error *error) {
    return cli_is_same_file(v->save_path, v->own_path) || cli_spares_inputs(v->scene.assets.cli, v->save_path, error);
}

static bool save(viewer *v) {
    if (!may_save(v, &v->error))
        return false;
    if (!editor_save(&v->edit, v->save_path, v->scene.assets.rig_path, &v->error))
        return false;
    memcpy(v->own_path, v->save_path, sizeof v->own_path);
    return true;
}

static void perform(viewer *v, const viewer_request *request) {
    v->error.status = SNW_OK;
    v->notice[0] = 0;
    switch (request->action) {
    case ACTION_NONE:
        break;
    case ACTION_QUIT:
        v->should_quit = true;
        break;
    case ACTION_SELECT:
        show(v, request->clip);
        break;
    case ACTION_OPEN:
    case ACTION_ADD:
    case ACTION_DROP:
        take_files(v, request);
        break;
    case ACTION_STOP_EDITING:
        show(v, v->scene.clip);
        break;
    case ACTION_SAVE:
        save(v);
        break;
    case ACTION_SAVE_AND_PLAY:
        if (save(v))
            add_clips(v, v->save_path, NULL);
        break;
    case ACTION_SAVE_EDITS:
        edits_save(&v->scene.assets.changes, &v->error);
        sheet_read(&v->sheet);
        break;
    case ACTION_EXPORT:
        viewer_export(v);
        break;
    }
}

// Whether it would write over a file that the editor did not open or save.
static bool would_replace(const viewer *v, viewer_action action) {
    if (!is_saving(action) || !cli_exists(v->save_path))
        return false;
    snw_error refusal; // which saving will give, with no question first
    return !cli_is_same_file(v->save_path, v->own_path) && may_save(v, &refusal);
}

static void add_to_question(viewer *v, const char *subject, const char *words) {
    size_t length = strlen(v->question);
    snprintf(v->question + length, sizeof v->question - length, "%.900s%s\n", subject, words);
}

// The files are read here and now, since the watcher may not have seen an outside save yet.
static void question_saving_edits(viewer *v) {
    edits *changes = &v->scene.assets.changes;
    char conflict[sizeof(snw_error)];
    edits_refresh(changes);
    sheet_read(&v->sheet);
    if (edits_conflict(changes, conflict, sizeof conflict))
        add_to_question(v, conflict, " Saving replaces that change.");
    if (edits_stranded(changes, conflict, sizeof conflict))
        add_to_question(v, conflict, ": the file no longer has that clip, so your change to it will be lost.");
    if (edits_unsaved(changes) && v->reload_error.status != SNW_OK)
        add_to_question(v, v->reload_error.message, "\nWhat is saved will have this fault.");
}

// It stays empty if the action loses nothing.
static void word_question(viewer *v, viewer_action action) {
    const edited_file *unsaved = edits_unsaved(&v->scene.assets.changes);
    snw_error refusal;
    v->question[0] = 0;
    if (action == ACTION_SAVE_EDITS) {
        question_saving_edits(v);
        return;
    }
    if (action == ACTION_EXPORT) {
        if (cli_exists(v->export_path) && viewer_may_export(v, &refusal))
            add_to_question(v, v->export_path, " exists, and will be replaced.");
        return;
    }
    if (would_replace(v, action))
        add_to_question(v, v->save_path, " exists, and will be replaced.");
    if (action == ACTION_SAVE_AND_PLAY && editor_current(&v->edit)->is_posed)
        add_to_question(v, "", "The pose is not captured, and will be lost.");
    if (!is_saving(action) && editor_is_unsaved(&v->edit))
        add_to_question(v, "", "The editor's unsaved changes will be lost.");
    if (unsaved && (action == ACTION_QUIT || action == ACTION_OPEN || action == ACTION_DROP))
        add_to_question(v, unsaved->path, " has unsaved changes, which will be lost.");
}

// A question can stand for a long time, and a yes does not cover what has been saved outside since it was put.
static bool must_ask_again(viewer *v) {
    if (v->pending.action != ACTION_SAVE_EDITS || !edits_refresh(&v->scene.assets.changes))
        return false;
    word_question(v, ACTION_SAVE_EDITS);
    return v->question[0] != 0;
}

void viewer_answer(viewer *v, bool goes_ahead) {
    if (goes_ahead && must_ask_again(v))
        return;
    viewer_request request = v->pending;
    v->pending = (viewer_request){0};
    if (goes_ahead)
        perform(v, &request);
    for (int32_t i = 0; i < request.path_count; i++)
        free(request.paths[i]);
    free((void *)request.paths);
}

void viewer_ask(viewer *v, viewer_action action, int32_t clip, const char *const *paths, int32_t path_count) {
    viewer_answer(v, false);
    viewer_finish_posing(v);
    if (action == ACTION_SAVE_EDITS || action == ACTION_EXPORT) { // they are of the very latest edit
        edits_end_step(&v->scene.assets.changes);
        viewer_follow_changes(v);
    }
    viewer_request *request = &v->pending;
    *request = (viewer_request){.action = action, .clip = clip};
    request->paths = (char **)calloc((size_t)path_count + 1, sizeof(char *));
    for (int32_t i = 0; request->paths && i < path_count; i++) {
        char *copy = strdup(paths[i]);
        if (copy)
            request->paths[request->path_count++] = copy;
    }
    word_question(v, action);
    if (!v->question[0])
        viewer_answer(v, true);
}

// A graph cannot be held, so the hero is made again without it, in the pose that it had.
static bool hold_hero(viewer *v) {
    stage *s = &v->scene;
    snw_graph *graph = s->assets.graph;
    bool is_remade = true;
    if (s->plays_graph) {
        s->assets.graph = NULL;
        is_remade = stage_select(s, SNW_NONE, &v->error);
        s->assets.graph = graph;
    }
    s->is_held = is_remade;
    return is_remade;
}

void viewer_start_editing(viewer *v) {
    stage *s = &v->scene;
    bool shows_own_clip = s->clip != SNW_NONE && !s->source.graph; // and not a retargeted one
    const char *path = shows_own_clip ? s->assets.clips[s->clip].path : NULL;
    v->error.status = SNW_OK;
    if (stage_is_replaying(s))
        return;
    if (cli_has(s->assets.cli, "scale") || cli_has(s->assets.cli, "axes")) {
        viewer_fail(&v->error, NULL, "an XML clip is in its rig's own space; edit without --scale and --axes");
        return;
    }
    if (s->shows_body) { // a clip is for the rig as it was made
        stage_show_body(s, false, NULL);
        stage_pose(s);
    }
    if (viewer_is_editing(v) ||
        !editor_open(&v->edit, s->hero.pose, path, cli_text(s->assets.cli, "encoding"), &v->error))
        return;
    if (!hold_hero(v)) {
        editor_close(&v->edit);
        return;
    }
    if (v->edit.loaded && !cli_has(s->assets.cli, "output"))
        snprintf(v->save_path, sizeof v->save_path, "%s", path);
    snprintf(v->own_path, sizeof v->own_path, "%s", v->edit.loaded ? path : "");
    v->key = editor_current(&v->edit)->key_count - 1;
    viewer_open_panel(v, PANEL_NONE);
    v->is_playing = false;
    s->time = 0;
    editor_show(&v->edit, s->hero.pose);
    stage_set_count(s, 1);
    viewer_fit_camera(v);
}

void viewer_finish_posing(viewer *v) {
    if (!v->is_posing)
        return;
    editor_set_pose(&v->edit, v->scene.hero.pose);
    v->is_posing = false;
    v->is_previewing = false;
    v->is_playing = false;
}

void viewer_capture(viewer *v) {
    if (v->is_previewing) // what is on show is what is captured
        v->is_posing = true;
    viewer_finish_posing(v);
    v->key++;
    editor_capture(&v->edit, v->key, v->key_duration);
}
