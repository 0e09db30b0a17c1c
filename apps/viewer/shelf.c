#include "viewer/shelf.h"

#include "characters/characters.h"
#include "common/cli.h"

#include "sinew/keyframes.h"
#include "sinew/pack.h"
#include "sinew/retarget.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct packed_rig {
    void *bytes;
    size_t size;
} packed_rig;

bool viewer_fail(snw_error *error, const char *subject, const char *message) {
    error->status = SNW_ERROR_ARGUMENT;
    snprintf(error->message, sizeof error->message, "%.400s%s%.600s", subject ? subject : "", subject ? ": " : "",
             message);
    return false;
}

// Editors that save by renaming change the inode, and two saves may fall in one second.
static uint64_t stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
#ifdef __APPLE__
    uint64_t nanoseconds = (uint64_t)status.st_mtimensec;
#else
    uint64_t nanoseconds = (uint64_t)status.st_mtim.tv_nsec;
#endif
    return (((uint64_t)status.st_mtime * 1000000000 + nanoseconds) * 31 + status.st_ino) * 31 +
           (uint64_t)status.st_size;
}

static void watch_file(void *user, const char *path) {
    shelf *s = user;
    for (int32_t i = 0; i < s->watch_count; i++)
        if (strcmp(s->watches[i].path, path) == 0)
            return;
    shelf_watch *watches = realloc(s->watches, ((size_t)s->watch_count + 1) * sizeof *watches);
    if (!watches)
        return;
    s->watches = watches;
    watches[s->watch_count] = (shelf_watch){strdup(path), stamp_of(path)};
    s->watch_count += watches[s->watch_count].path != NULL;
}

bool shelf_is_stale(const shelf *s) {
    for (int32_t i = 0; i < s->watch_count; i++)
        if (stamp_of(s->watches[i].path) != s->watches[i].stamp)
            return true;
    return false;
}

static snw_graph *load_graph(shelf *s, snw_error *error) {
    snw_load_desc desc = cli_load_desc(s->cli);
    desc.progress = NULL;
    desc.opened = watch_file;
    desc.user = s;
    for (int32_t i = 0; i < s->watch_count; i++)
        s->watches[i].stamp = stamp_of(s->watches[i].path);
    watch_file(s, s->path);
    return snw_graph_load(s->path, &desc, error);
}

static bool is_mannequin(const char *path) {
    return !path || (strcmp(path, "mannequin") == 0 && access(path, F_OK) != 0);
}

static snw_model *load_model(const shelf *s, const char *path, snw_error *error) {
    snw_load_desc desc = cli_load_desc(s->cli);
    if (!is_mannequin(path))
        return snw_model_load(path, &desc, error);
    viewer_fail(error, "mannequin", "it cannot be made");
    return cli_load_model(s->cli, "mannequin", &desc);
}

static bool resolve_rig(void *user, const char *path, const void **bytes, size_t *size) {
    const packed_rig *rig = user;
    (void)path;
    *bytes = rig->bytes;
    *size = rig->size;
    return rig->bytes != NULL;
}

// For an XML clip that names no rig. The one on show may have no file of its own.
static snw_model *load_onto_rig(const shelf *s, const char *path, snw_error *error) {
    snw_load_desc desc = cli_load_desc(s->cli);
    desc.rig = s->rig_path;
    if (desc.rig)
        return snw_model_load(path, &desc, error);
    packed_rig rig = {.size = snw_model_pack(s->rig, NULL, 0)};
    rig.bytes = malloc(rig.size);
    if (rig.bytes)
        snw_model_pack(s->rig, rig.bytes, rig.size);
    desc = (snw_load_desc){.size = sizeof desc,
                           .report = desc.report,
                           .root = desc.root,
                           .rig = "rig",
                           .resolve = resolve_rig,
                           .user = &rig};
    snw_model *model = snw_model_load(path, &desc, error);
    free(rig.bytes);
    return model;
}

static void remove_clips(shelf *s, const char *path) {
    int32_t kept = 0;
    for (int32_t i = 0; i < s->clip_count; i++) {
        shelf_clip clip = s->clips[i];
        if (path && strcmp(clip.path, path) != 0) {
            s->clips[kept++] = clip;
        } else {
            snw_clip_destroy(clip.played);
            snw_model_destroy(clip.origin);
            free(clip.path);
        }
    }
    s->clip_count = kept;
}

static bool add_clips(shelf *s, const snw_model *model, const char *path, snw_error *error) {
    const snw_model_desc *data = snw_model_data(model);
    shelf_clip *clips = realloc(s->clips, ((size_t)s->clip_count + (size_t)data->clip_count + 1) * sizeof *clips);
    if (!clips)
        return viewer_fail(error, path, "out of memory");
    s->clips = clips;
    remove_clips(s, path);
    s->first_choice = SNW_NONE;
    for (int32_t i = 0; i < data->clip_count; i++) {
        char *copy = strdup(path);
        if (!copy)
            return viewer_fail(error, path, "out of memory");
        if (data->clips[i] == snw_model_find_clip(model, NULL))
            s->first_choice = s->clip_count;
        clips[s->clip_count++] = (shelf_clip){data->clips[i], snw_model_retain(model), NULL, copy};
    }
    return true;
}

static snw_keyframes *peek_keyframes(const shelf *s, const char *path) {
    return snw_keyframes_load(path, SNW_DESC(snw_load_desc, .root = cli_text(s->cli, "root")), NULL);
}

// An XML clip's model is that of the file which it names, relative to its own folder.
static char *find_rig_path(const shelf *s) {
    snw_keyframes *keys = peek_keyframes(s, s->path);
    if (!keys)
        return strdup(s->path);
    char path[8192];
    const char *slash = strrchr(s->path, '/'), *chosen = cli_text(s->cli, "rig"), *named = keys->rig ? keys->rig : "";
    snprintf(path, sizeof path, "%.*s%s", slash && named[0] != '/' ? (int)(slash + 1 - s->path) : 0, s->path, named);
    snw_keyframes_destroy(keys);
    return strdup(chosen ? chosen : path);
}

static bool load_first(shelf *s, snw_error *error) {
    snw_load_desc desc = cli_load_desc(s->cli);
    if (s->path && snw_is_graph_file(s->path, &desc)) {
        s->graph = load_graph(s, error);
        s->rig = s->graph ? snw_model_retain(snw_graph_data(s->graph)->model) : NULL;
        return s->rig != NULL;
    }
    s->rig = load_model(s, s->path, error);
    if (s->rig && !is_mannequin(s->path))
        s->rig_path = find_rig_path(s);
    if (s->rig && !s->path)
        s->graph = mannequin_graph_create(s->rig, error);
    return s->rig && (s->path || s->graph);
}

bool shelf_open(shelf *s, cli_context *cli, const char *path, snw_error *error) {
    *s = (shelf){.cli = cli, .path = path ? strdup(path) : NULL};
    bool is_open = path && !s->path ? viewer_fail(error, path, "out of memory")
                                    : load_first(s, error) && add_clips(s, s->rig, path ? path : "mannequin", error);
    if (s->graph)
        s->first_choice = SNW_NONE;
    if (!is_open)
        shelf_close(s);
    return is_open;
}

void shelf_close(shelf *s) {
    remove_clips(s, NULL);
    for (int32_t i = 0; i < s->watch_count; i++)
        free(s->watches[i].path);
    free(s->watches);
    free(s->clips);
    free(s->path);
    free(s->rig_path);
    snw_graph_destroy(s->graph);
    snw_model_destroy(s->rig);
    *s = (shelf){0};
}

bool shelf_add(shelf *s, const char *path, bool *only_clips, snw_error *error) {
    snw_keyframes *keys = peek_keyframes(s, path);
    bool is_xml = keys != NULL, needs_rig = keys && !keys->rig && !cli_has(s->cli, "rig");
    snw_keyframes_destroy(keys);
    snw_model *model = needs_rig ? load_onto_rig(s, path, error) : load_model(s, path, error);
    if (!model)
        return false;
    bool is_done = true;
    if (only_clips && !is_xml && snw_model_data(model)->mesh_count > 0)
        *only_clips = false;
    else if (snw_model_data(model)->clip_count == 0)
        is_done = viewer_fail(error, path, "it has no clips");
    else
        is_done = add_clips(s, model, path, error);
    snw_model_destroy(model);
    return is_done;
}

const snw_clip *shelf_prepare(shelf *s, int32_t clip, snw_error *error) {
    shelf_clip *entry = &s->clips[clip];
    snw_error cause;
    if (!entry->played)
        entry->played =
            snw_clip_retarget(entry->source, snw_model_data(s->rig)->skeleton,
                              SNW_DESC(snw_retarget_desc, .report = s->cli->report, .model = s->rig), &cause);
    if (!entry->played)
        viewer_fail(error, entry->path, cause.message);
    return entry->played;
}

bool shelf_reload(shelf *s, snw_error *error) {
    snw_graph *fresh = load_graph(s, error);
    if (!fresh)
        return false;
    snw_graph_destroy(s->graph);
    snw_model_destroy(s->rig);
    s->graph = fresh;
    s->rig = snw_model_retain(snw_graph_data(fresh)->model);
    for (int32_t i = 0; i < s->clip_count; i++) {
        snw_clip_destroy(s->clips[i].played);
        s->clips[i].played = NULL;
    }
    return add_clips(s, s->rig, s->path, error);
}
