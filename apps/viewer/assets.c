#include "viewer/assets.h"

#include "characters/characters.h"
#include "common/cli.h"
#include "common/paths.h"
#include "viewer/fail.h"

#include "sinew/keyframes.h"
#include "sinew/pack.h"
#include "sinew/retarget.h"

#include <stdlib.h>
#include <string.h>

typedef struct packed_rig {
    void *bytes;
    size_t size;
} packed_rig;

static void watch_file(void *user, const char *path) {
    loaded_assets *assets = user;
    watch_add(&assets->graph_files, path);
    cli_note_input(assets->cli, path);
}

bool assets_are_stale(const loaded_assets *assets) {
    return watch_has_changed(&assets->graph_files);
}

static snw_graph *load_graph(loaded_assets *assets, snw_error *error) {
    snw_load_desc desc = cli_load_desc(assets->cli);
    desc.progress = NULL;
    desc.opened = watch_file;
    desc.user = assets;
    desc.cache = assets->cache;
    watch_reset(&assets->graph_files);
    watch_add(&assets->graph_files, assets->path);
    return snw_graph_load(assets->path, &desc, error);
}

static bool is_mannequin(const char *path) {
    return !path || cli_is_mannequin(path);
}

static snw_model *load_model(const loaded_assets *assets, const char *path, snw_error *error) {
    snw_load_desc desc = cli_load_desc(assets->cli);
    if (!is_mannequin(path))
        return snw_model_load(path, &desc, error);
    snw_model *mannequin = cli_load_model(assets->cli, "mannequin", &desc);
    if (!mannequin)
        viewer_fail(error, "mannequin", "it cannot be made");
    return mannequin;
}

static bool resolve_rig(void *user, const char *path, const void **bytes, size_t *size) {
    const packed_rig *rig = user;
    (void)path;
    *bytes = rig->bytes;
    *size = rig->size;
    return rig->bytes != NULL;
}

// For an XML clip that names no rig. The one on show may have no file of its own.
static snw_model *load_onto_rig(const loaded_assets *assets, const char *path, snw_error *error) {
    snw_load_desc desc = cli_load_desc(assets->cli);
    desc.rig = assets->rig_path;
    if (desc.rig)
        return snw_model_load(path, &desc, error);
    packed_rig rig = {.size = snw_model_pack(assets->rig, NULL, 0)};
    rig.bytes = malloc(rig.size);
    if (rig.bytes)
        snw_model_pack(assets->rig, rig.bytes, rig.size);
    desc = (snw_load_desc){.size = sizeof desc,
                           .report = desc.report,
                           .root = desc.root,
                           .encoding = desc.encoding,
                           .rig = "rig",
                           .resolve = resolve_rig,
                           .user = &rig};
    snw_model *model = snw_model_load(path, &desc, error);
    free(rig.bytes);
    cli_note_input(assets->cli, path);
    return model;
}

// Those that came from `path`, or all for NULL.
static void remove_clips(loaded_assets *assets, const char *path) {
    int32_t kept = 0;
    for (int32_t i = 0; i < assets->clip_count; i++) {
        loaded_clip clip = assets->clips[i];
        if (path && strcmp(clip.path, path) != 0) {
            assets->clips[kept++] = clip;
        } else {
            snw_clip_destroy(clip.played);
            snw_model_destroy(clip.origin);
            free(clip.path);
        }
    }
    assets->clip_count = kept;
}

static bool add_clips(loaded_assets *assets, const snw_model *model, const char *path, snw_error *error) {
    const snw_model_desc *data = snw_model_data(model);
    loaded_clip *clips =
        realloc(assets->clips, ((size_t)assets->clip_count + (size_t)data->clip_count + 1) * sizeof *clips);
    if (!clips)
        return viewer_fail(error, path, "out of memory");
    assets->clips = clips;
    remove_clips(assets, path);
    assets->first_choice = SNW_NONE;
    for (int32_t i = 0; i < data->clip_count; i++) {
        char *copy = strdup(path);
        if (!copy)
            return viewer_fail(error, path, "out of memory");
        if (data->clips[i] == snw_model_find_clip(model, NULL))
            assets->first_choice = assets->clip_count;
        clips[assets->clip_count++] =
            (loaded_clip){.source = data->clips[i], .origin = snw_model_retain(model), .path = copy};
    }
    return true;
}

// NULL unless the file is an XML clip.
static snw_keyframes *peek_keyframes(const loaded_assets *assets, const char *path) {
    snw_load_desc desc = cli_load_desc(assets->cli);
    desc.report = NULL;
    return snw_keyframes_load(path, &desc, NULL);
}

// An XML clip's model is that of the file which it names, relative to its own folder.
static char *find_rig_path(const loaded_assets *assets) {
    snw_keyframes *keys = peek_keyframes(assets, assets->path);
    if (!keys)
        return strdup(assets->path);
    const char *chosen = cli_text(assets->cli, "rig");
    char *path = chosen ? strdup(chosen) : cli_path_as_loaded(assets->path, keys->rig ? keys->rig : "");
    snw_keyframes_destroy(keys);
    return path;
}

static bool load_first_file(loaded_assets *assets, snw_error *error) {
    snw_load_desc desc = cli_load_desc(assets->cli);
    if (assets->path && snw_is_graph_file(assets->path, &desc)) {
        assets->cache = snw_cache_create(NULL, error);
        assets->graph = assets->cache ? load_graph(assets, error) : NULL;
        if (!assets->graph)
            return false;
        assets->rig = snw_model_retain(snw_graph_data(assets->graph)->model);
        if (cli_is_library(assets->graph)) { // it cannot be spawned, so it is shown as a model with its clips
            snw_graph_destroy(assets->graph);
            assets->graph = NULL;
            watch_reset(&assets->graph_files);
        }
        return true;
    }
    assets->rig = load_model(assets, assets->path, error);
    if (!assets->rig)
        return false;
    if (!assets->path) {
        assets->graph = mannequin_graph_create(assets->rig, error);
        return assets->graph != NULL;
    }
    if (!is_mannequin(assets->path))
        assets->rig_path = find_rig_path(assets);
    return true;
}

bool assets_open(loaded_assets *assets, cli_context *cli, const char *path, snw_error *error) {
    *assets = (loaded_assets){0};
    if (path) {
        assets->path = strdup(path);
        if (!assets->path)
            return viewer_fail(error, path, "out of memory");
    }
    assets->cli = cli;
    const char *name = path ? path : "mannequin";
    if (!load_first_file(assets, error) || !add_clips(assets, assets->rig, name, error)) {
        assets_close(assets);
        return false;
    }
    if (assets->graph)
        assets->first_choice = SNW_NONE;
    return true;
}

void assets_close(loaded_assets *assets) {
    remove_clips(assets, NULL);
    watch_free(&assets->graph_files);
    free(assets->clips);
    free(assets->path);
    free(assets->rig_path);
    snw_graph_destroy(assets->graph);
    snw_model_destroy(assets->rig);
    snw_cache_destroy(assets->cache);
    *assets = (loaded_assets){0};
}

bool assets_add_clips(loaded_assets *assets, const char *path, bool *only_clips, snw_error *error) {
    snw_keyframes *keys = peek_keyframes(assets, path);
    bool is_xml = keys != NULL;
    bool needs_rig = is_xml && !keys->rig && !cli_has(assets->cli, "rig");
    snw_keyframes_destroy(keys);
    snw_model *model = needs_rig ? load_onto_rig(assets, path, error) : load_model(assets, path, error);
    if (!model)
        return false;
    bool is_done = true;
    if (only_clips && !is_xml && snw_model_data(model)->mesh_count > 0)
        *only_clips = false;
    else if (snw_model_data(model)->clip_count == 0)
        is_done = viewer_fail(error, path, "it has no clips");
    else
        is_done = add_clips(assets, model, path, error);
    snw_model_destroy(model);
    return is_done;
}

// The map is read each time, so adding the clip's file again shows an edit to it.
static snw_clip *retarget_entry(const loaded_assets *assets, const loaded_clip *entry, snw_error *error) {
    cli_context *cli = assets->cli;
    char *map = NULL;
    if (cli_has(cli, "map")) {
        snw_load_desc load = cli_load_desc(cli);
        map = snw_text_load(cli_text(cli, "map"), &load, error);
        if (!map)
            return NULL;
    }
    snw_retarget_desc desc = cli_retarget_desc(cli, entry->origin, assets->rig, map);
    snw_error cause;
    snw_clip *played = snw_clip_retarget(entry->source, snw_model_data(assets->rig)->skeleton, &desc, &cause);
    if (!played)
        viewer_fail(error, entry->path, cause.message);
    snw_text_destroy(map, NULL);
    return played;
}

const snw_clip *assets_prepare_clip(loaded_assets *assets, int32_t clip, snw_error *error) {
    loaded_clip *entry = &assets->clips[clip];
    if (!entry->played)
        entry->played =
            entry->origin == assets->rig ? snw_clip_retain(entry->source) : retarget_entry(assets, entry, error);
    return entry->played;
}

bool assets_reload(loaded_assets *assets, snw_error *error) {
    snw_graph *fresh = load_graph(assets, error);
    if (!fresh)
        return false;
    if (cli_is_library(fresh)) {
        snw_graph_destroy(fresh);
        return viewer_fail(error, assets->path, "it has no layers now; open it again to see it as a library");
    }
    snw_graph_destroy(assets->graph);
    snw_model_destroy(assets->rig);
    assets->graph = fresh;
    assets->rig = snw_model_retain(snw_graph_data(fresh)->model);
    for (int32_t i = 0; i < assets->clip_count; i++) {
        snw_clip_destroy(assets->clips[i].played);
        assets->clips[i].played = NULL;
    }
    return add_clips(assets, assets->rig, assets->path, error);
}
