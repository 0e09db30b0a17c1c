// What the user asks of the viewer: opening, choosing, editing and saving, with a question first if work would be lost.
#include "viewer/viewer.h"

#include "common/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_saving(viewer_action action) {
    return action == ACTION_SAVE || action == ACTION_SAVE_AND_PLAY;
}

// Every way out of the editor comes through here, once what follows it is sure to work.
static bool show(viewer *v, int32_t clip) {
    if (!stage_select(&v->scene, clip, &v->error))
        return false;
    editor_close(&v->edit);
    v->scene.is_held = v->is_posing = v->is_previewing = false;
    v->is_playing = true;
    v->strip_count = 0;
    stage_pose(&v->scene);
    viewer_frame(v);
    return true;
}

static bool open_rig(viewer *v, const char *path) {
    shelf old = v->scene.files, fresh;
    if (!shelf_open(&fresh, old.cli, path, &v->error))
        return false;
    v->scene.files = fresh;
    if (!show(v, fresh.first_choice)) {
        shelf_close(&v->scene.files);
        v->scene.files = old;
        return false;
    }
    shelf_close(&old);
    v->scene.is_directed = false;
    v->joint = SNW_NONE;
    v->reload_error.status = SNW_OK;
    return true;
}

// Adding may renumber the shelf's clips, so the one on show keeps no index if the new one cannot play.
static bool add_clips(viewer *v, const char *path, bool *only_clips) {
    if (!shelf_add(&v->scene.files, path, only_clips, &v->error))
        return false;
    if (only_clips && !*only_clips)
        return true;
    v->scene.clip = SNW_NONE;
    return show(v, v->scene.files.first_choice);
}

static void take_files(viewer *v, const viewer_request *request) {
    const char *first = request->paths[0];
    snw_load_desc desc = cli_load_desc(v->scene.files.cli);
    bool is_drop = request->action == ACTION_DROP;
    bool only_clips = request->action == ACTION_ADD || (is_drop && !snw_is_graph_file(first, &desc));
    bool is_taken = !only_clips || add_clips(v, first, is_drop ? &only_clips : NULL);
    if (is_taken && !only_clips)
        is_taken = open_rig(v, first);
    for (int32_t i = 1; is_taken && i < request->path_count; i++)
        is_taken = add_clips(v, request->paths[i], NULL);
}

static void save(viewer *v, bool plays) {
    if (!editor_save(&v->edit, v->save_path, v->scene.files.rig_path, &v->error))
        return;
    memcpy(v->own_path, v->save_path, sizeof v->own_path);
    if (plays)
        add_clips(v, v->save_path, NULL);
}

static void perform(viewer *v, const viewer_request *request) {
    v->error.status = SNW_OK;
    if (request->action == ACTION_QUIT)
        v->should_quit = true;
    else if (request->action == ACTION_SELECT || request->action == ACTION_STOP_EDITING)
        show(v, request->action == ACTION_SELECT ? request->clip : v->scene.clip);
    else if (is_saving(request->action))
        save(v, request->action == ACTION_SAVE_AND_PLAY);
    else if (request->path_count > 0)
        take_files(v, request);
}

void viewer_answer(viewer *v, bool goes_ahead) {
    viewer_request request = v->pending;
    v->pending = (viewer_request){0};
    if (goes_ahead)
        perform(v, &request);
    for (int32_t i = 0; i < request.path_count; i++)
        free(request.paths[i]);
    free((void *)request.paths);
}

bool viewer_would_replace(const viewer *v, viewer_action action) {
    return is_saving(action) && strcmp(v->save_path, v->own_path) != 0 && access(v->save_path, F_OK) == 0;
}

bool viewer_would_discard(const viewer *v, viewer_action action) {
    if (action == ACTION_SAVE_AND_PLAY)
        return editor_current(&v->edit)->is_posed;
    return action != ACTION_SAVE && editor_is_unsaved(&v->edit);
}

void viewer_ask(viewer *v, viewer_action action, int32_t clip, const char *const *paths, int32_t path_count) {
    viewer_answer(v, false);
    viewer_finish_posing(v);
    viewer_request *request = &v->pending;
    *request = (viewer_request){action, clip, (char **)calloc((size_t)path_count + 1, sizeof(char *)), 0};
    for (int32_t i = 0; request->paths && i < path_count; i++) {
        request->paths[request->path_count] = strdup(paths[i]);
        request->path_count += request->paths[request->path_count] != NULL;
    }
    if (!viewer_would_replace(v, action) && !viewer_would_discard(v, action))
        viewer_answer(v, true);
}

// A graph cannot be held, so the hero is recast without it, in the pose that it had.
static bool hold_hero(viewer *v) {
    stage *s = &v->scene;
    snw_graph *graph = s->files.graph;
    bool is_recast = true;
    if (s->plays_graph) {
        s->files.graph = NULL;
        is_recast = stage_select(s, SNW_NONE, &v->error);
        s->files.graph = graph;
    }
    s->is_held = is_recast;
    return is_recast;
}

void viewer_start_editing(viewer *v) {
    stage *s = &v->scene;
    const char *path = s->clip != SNW_NONE && !s->source.graph ? s->files.clips[s->clip].path : NULL;
    v->error.status = SNW_OK;
    if (cli_has(s->files.cli, "scale") || cli_has(s->files.cli, "axes")) {
        viewer_fail(&v->error, NULL, "an XML clip is in its rig's own space; edit without --scale and --axes");
        return;
    }
    if (viewer_is_editing(v) || !editor_open(&v->edit, s->hero.pose, path, &v->error))
        return;
    if (!hold_hero(v)) {
        editor_close(&v->edit);
        return;
    }
    if (v->edit.loaded && !cli_has(s->files.cli, "output"))
        snprintf(v->save_path, sizeof v->save_path, "%s", path);
    snprintf(v->own_path, sizeof v->own_path, "%s", v->edit.loaded ? path : "");
    v->key = editor_current(&v->edit)->key_count - 1;
    v->is_playing = false;
    s->time = 0;
    editor_show(&v->edit, s->hero.pose);
    stage_set_count(s, 1);
    viewer_frame(v);
}

void viewer_finish_posing(viewer *v) {
    if (!v->is_posing)
        return;
    editor_set_pose(&v->edit, v->scene.hero.pose);
    v->is_posing = v->is_previewing = v->is_playing = false;
}

void viewer_capture(viewer *v) {
    v->is_posing |= v->is_previewing; // what is on show is what is captured
    viewer_finish_posing(v);
    editor_capture(&v->edit, ++v->key, v->key_duration);
}
