#include "viewer/assets.h"

#include "characters/characters.h"
#include "common/cli.h"
#include "common/paths.h"
#include "common/recordings.h"
#include "common/view.h"
#include "viewer/fail.h"
#include "viewer/model/text.h"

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

bool assets_lag_edits(const loaded_assets *assets) {
    return assets->loaded_revision != assets->changes.revision;
}

static bool give_edited_text(edits *changes, const char *path, const void **bytes, size_t *size) {
    const char *text = edits_text(changes, path);
    *bytes = text;
    *size = text ? strlen(text) : 0;
    return text != NULL;
}

static bool substitute_edits(void *user, const char *path, const void **bytes, size_t *size) {
    return give_edited_text(&((loaded_assets *)user)->changes, path, bytes, size);
}

static void list_severity(loaded_assets *assets, const snw_report *report, snw_severity severity,
                          const snw_graph *graph) {
    for (int32_t i = 0; i < snw_report_count(report); i++)
        if (snw_report_severity(report, i) == severity)
            faults_add(&assets->faults, severity, snw_report_message(report, i), graph, assets->path, &assets->changes);
}

// `graph` is the one that will be on show. A fault that ends the load is only in its error, which is NULL on success.
static void list_faults(loaded_assets *assets, const snw_report *report, const snw_graph *graph,
                        const snw_error *error) {
    faults_clear(&assets->faults);
    list_severity(assets, report, SNW_FAULT, graph);
    if (error && assets->faults.count == 0)
        faults_add(&assets->faults, SNW_FAULT, error->message, graph, assets->path, &assets->changes);
    list_severity(assets, report, SNW_WARNING, graph);
}

static snw_graph *load_graph(loaded_assets *assets, snw_error *error) {
    snw_load_desc desc = cli_load_desc(assets->cli);
    desc.report = snw_report_create(NULL, error);
    if (!desc.report)
        return NULL;
    desc.progress = NULL;
    desc.opened = watch_file;
    desc.substitute = substitute_edits;
    desc.user = assets;
    desc.cache = assets->cache;
    watch_add(&assets->graph_files, assets->path);
    snw_graph *graph = snw_graph_load(assets->path, &desc, error);
    if (graph && assets->graph && cli_is_library(graph)) {
        viewer_fail(error, assets->path, "it has no layers now; open it again to see it as a library");
        snw_graph_destroy(graph);
        graph = NULL;
    }
    list_faults(assets, desc.report, graph ? graph : assets->written, graph ? NULL : error);
    // The terminal hears only of what is in the files, and not of each unsaved edit.
    for (int32_t i = 0; !edits_unsaved(&assets->changes) && i < snw_report_count(desc.report); i++)
        snw_report_add(assets->cli->report, snw_report_severity(desc.report, i), snw_report_message(desc.report, i));
    snw_report_destroy(desc.report);
    return graph;
}

// A library cannot be spawned, so it is shown as a model with its clips.
static void adopt_graph(loaded_assets *assets, snw_graph *graph) {
    snw_graph_destroy(assets->written);
    snw_graph_destroy(assets->graph);
    snw_model_destroy(assets->rig);
    assets->written = graph;
    assets->graph = cli_is_library(graph) ? NULL : snw_graph_retain(graph);
    assets->rig = snw_model_retain(snw_graph_data(graph)->model);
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
            free(clip.map_path);
            free(clip.misfit);
        }
    }
    assets->clip_count = kept;
}

// The caller frees it.
static char *choose_map_path(const loaded_assets *assets, const char *clip_path) {
    if (cli_has(assets->cli, "map"))
        return strdup(cli_text(assets->cli, "map"));
    const char *extension = strrchr(cli_file_name(clip_path), '.');
    text_buffer path = {0};
    text_replace(&path, 0, 0, clip_path, extension ? (size_t)(extension - clip_path) : strlen(clip_path));
    text_add(&path, ".map");
    return text_take(&path);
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
        char *map_path = copy ? choose_map_path(assets, path) : NULL;
        if (!map_path) {
            free(copy);
            return viewer_fail(error, path, "out of memory");
        }
        if (data->clips[i] == snw_model_find_clip(model, NULL))
            assets->first_choice = assets->clip_count;
        clips[assets->clip_count++] = (loaded_clip){
            .source = data->clips[i], .origin = snw_model_retain(model), .path = copy, .map_path = map_path};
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
        snw_graph *graph = assets->cache ? load_graph(assets, error) : NULL;
        if (graph)
            adopt_graph(assets, graph);
        return graph != NULL;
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

static bool adopt_recorded_graph(loaded_assets *assets, cli_context *cli, const rewinder *recording, snw_error *error) {
    const snw_graph *graph = recording->sides[SIDE_RECORDED]->frames.graph;
    *assets = (loaded_assets){.cli = cli,
                              .path = strdup(recording->path),
                              .graph = snw_graph_retain(graph),
                              .rig = snw_model_retain(snw_graph_data(graph)->model)};
    if (!assets->path)
        return viewer_fail(error, recording->path, "out of memory");
    return add_clips(assets, assets->rig, assets->path, error);
}

static bool open_graph_beside(loaded_assets *assets, cli_context *cli, const char *path, snw_error *error) {
    if (cli_is_recording(path))
        return viewer_fail(error, path,
                           "only a graph can play beside a recording; \"sinew run\" compares two of those");
    if (!assets_open(assets, cli, path, error))
        return false;
    return assets->graph || viewer_fail(error, path, "only a graph with layers can play beside a recording");
}

bool assets_open_recording(loaded_assets *assets, cli_context *cli, const char *path, const char *graph_path,
                           int32_t instance, snw_error *error) {
    *assets = (loaded_assets){0};
    snw_load_desc desc = cli_load_desc(cli);
    rewinder *recording = rewinder_open(path, &desc, instance, error);
    if (!recording)
        return false;
    bool is_open = graph_path ? open_graph_beside(assets, cli, graph_path, error)
                              : adopt_recorded_graph(assets, cli, recording, error);
    assets->recording = recording;
    assets->first_choice = SNW_NONE;
    if (!is_open)
        assets_close(assets);
    return is_open;
}

void assets_close(loaded_assets *assets) {
    rewinder_close(assets->recording);
    remove_clips(assets, NULL);
    watch_free(&assets->graph_files);
    edits_close(&assets->changes);
    faults_clear(&assets->faults);
    snw_graph_destroy(assets->written);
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

// A map is read each time, so adding the clip's file again shows an edit to it. `loaded` is for snw_text_destroy.
static bool describe_retargeting(const loaded_assets *assets, const loaded_clip *entry, snw_retarget_desc *desc,
                                 char **loaded, snw_error *error) {
    const edited_file *edited = edits_find(&assets->changes, entry->map_path);
    const char *map = edited ? json_string_value(edited->value) : NULL;
    if (map)
        map += text_bom_length(map);
    *loaded = NULL;
    if (!edited && cli_has(assets->cli, "map")) {
        snw_load_desc load = cli_load_desc(assets->cli);
        map = *loaded = snw_text_load(entry->map_path, &load, error);
        if (!map)
            return false;
    }
    *desc = cli_retarget_desc(assets->cli, entry->origin, assets->rig, map);
    return true;
}

// In the window, rigs that cannot be matched are shown all the same, since that is where their map is made.
static snw_clip *retarget_entry(const loaded_assets *assets, loaded_clip *entry, snw_error *error) {
    snw_retarget_desc desc;
    char *map;
    if (!describe_retargeting(assets, entry, &desc, &map, error))
        return NULL;
    const snw_skeleton *onto = snw_model_data(assets->rig)->skeleton;
    snw_error cause;
    snw_clip *played = snw_clip_retarget(entry->source, onto, &desc, &cause);
    free(entry->misfit);
    entry->misfit = NULL;
    if (!played && assets->cli->command->run == cli_run_view) {
        desc.accept_misfit = true;
        played = snw_clip_retarget(entry->source, onto, &desc, NULL);
        entry->misfit = played ? strdup(cause.message) : NULL;
    }
    if (!played)
        viewer_fail(error, entry->path, cause.message);
    snw_text_destroy(map, NULL);
    return played;
}

snw_retargeter *assets_create_retargeter(const loaded_assets *assets, const loaded_clip *clip, snw_error *error) {
    snw_retarget_desc desc;
    char *map;
    if (!describe_retargeting(assets, clip, &desc, &map, error))
        return NULL;
    desc.report = NULL;
    desc.source_clip = clip->source;
    desc.accept_misfit = true;
    snw_retargeter *retargeter = snw_retargeter_create(snw_clip_data(clip->source)->skeleton,
                                                       snw_model_data(assets->rig)->skeleton, &desc, error);
    snw_text_destroy(map, NULL);
    return retargeter;
}

// One that lay beside the clip, and was not in use, comes into use.
edited_file *assets_open_map(loaded_assets *assets, const loaded_clip *clip, snw_error *error) {
    bool is_new = !edits_find(&assets->changes, clip->map_path);
    edited_file *map = edits_open(&assets->changes, clip->map_path, false, error);
    if (map && is_new) {
        watch_add(&assets->graph_files, map->path);
        assets->changes.revision += map->value != NULL;
    }
    return map;
}

const snw_clip *assets_prepare_clip(loaded_assets *assets, int32_t clip, snw_error *error) {
    loaded_clip *entry = &assets->clips[clip];
    if (!entry->played)
        entry->played =
            entry->origin == assets->rig ? snw_clip_retain(entry->source) : retarget_entry(assets, entry, error);
    return entry->played;
}

static int32_t find_clip(const loaded_assets *assets, const char *path, const char *name) {
    for (int32_t i = 0; i < assets->clip_count; i++)
        if (strcmp(assets->clips[i].path, path) == 0 && strcmp(snw_clip_data(assets->clips[i].source)->name, name) == 0)
            return i;
    return SNW_NONE;
}

int32_t assets_find_own_clip(const loaded_assets *assets, const char *name) {
    return find_clip(assets, assets->path ? assets->path : "mannequin", name);
}

static int32_t index_of_source(const loaded_assets *assets, const snw_clip *source) {
    for (int32_t i = 0; i < assets->clip_count; i++)
        if (assets->clips[i].source == source)
            return i;
    return SNW_NONE;
}

static bool replace_graph(loaded_assets *assets, int32_t *clip, snw_error *error) {
    snw_graph *fresh = load_graph(assets, error);
    if (!fresh)
        return false;
    snw_clip *shown = *clip != SNW_NONE ? snw_clip_retain(assets->clips[*clip].source) : NULL;
    bool is_own = shown && strcmp(assets->clips[*clip].path, assets->path) == 0;
    adopt_graph(assets, fresh);
    bool is_added = add_clips(assets, assets->rig, assets->path, error);
    *clip = is_own ? assets_find_own_clip(assets, snw_clip_data(shown)->name) : index_of_source(assets, shown);
    snw_clip_destroy(shown);
    return is_added;
}

bool assets_reload(loaded_assets *assets, int32_t *clip, snw_error *error) {
    watch_reset(&assets->graph_files);
    edits_refresh(&assets->changes);
    assets->loaded_revision = assets->changes.revision;
    for (int32_t i = 0; i < assets->clip_count; i++) {
        snw_clip_destroy(assets->clips[i].played);
        assets->clips[i].played = NULL;
    }
    return !assets->written || replace_graph(assets, clip, error);
}

static const snw_graph_clip_desc *find_clip_record(const snw_graph *graph, const char *name) {
    for (int32_t i = 0; graph && i < snw_graph_data(graph)->record_count; i++) {
        const snw_graph_clip_desc *desc = snw_graph_record_data(graph, i)->clip;
        if (desc && strcmp(desc->name, name) == 0)
            return desc;
    }
    return NULL;
}

const snw_graph_clip_desc *assets_clip_record(const loaded_assets *assets, const loaded_clip *clip) {
    return clip->origin == assets->rig ? find_clip_record(assets->written, snw_clip_data(clip->source)->name) : NULL;
}

static bool substitute_untrimmed(void *user, const char *path, const void **bytes, size_t *size) {
    return give_edited_text(user, path, bytes, size);
}

// The graph is loaded again from text that lacks those keys. All its other clips come from the cache.
snw_clip *assets_load_untrimmed(loaded_assets *assets, const origins *clip) {
    edits without = {0};
    snw_error ignored;
    for (int32_t i = 0; i < clip->count; i++) {
        edited_file *file = edits_open(&without, clip->files[i]->path, true, &ignored);
        if (!file)
            continue;
        edits_set(&without, (entry_address){.file = file, .keys = {clip->section, clip->name, "trim"}}, NULL);
        edits_set(&without, (entry_address){.file = file, .keys = {clip->section, clip->name, "loop_blend"}}, NULL);
    }
    snw_load_desc desc = cli_load_desc(assets->cli);
    desc.report = NULL;
    desc.progress = NULL;
    desc.opened = NULL;
    desc.substitute = substitute_untrimmed;
    desc.user = &without;
    desc.cache = assets->cache;
    snw_graph *graph = snw_graph_load(assets->path, &desc, &ignored);
    const snw_graph_clip_desc *record = find_clip_record(graph, clip->name);
    snw_clip *whole = record ? snw_clip_retain(record->clip) : NULL;
    snw_graph_destroy(graph);
    edits_close(&without);
    return whole;
}
