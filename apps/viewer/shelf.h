// What has been loaded: a rig, perhaps a graph, and the clips that can play on it.
#ifndef VIEWER_SHELF_H
#define VIEWER_SHELF_H

#include "sinew/io.h"

#ifdef __cplusplus
extern "C" {
#endif

struct cli_context;

typedef struct shelf_clip {
    const snw_clip *source;
    snw_model *origin; // the model that `source` came with
    snw_clip *played;  // for the rig; retargeting is slow, so it is NULL until shelf_prepare
    char *path;
} shelf_clip;

typedef struct shelf_watch {
    char *path;
    uint64_t stamp;
} shelf_watch;

typedef struct shelf {
    struct cli_context *cli;
    char *path;       // of the first file; NULL for the mannequin on its own graph
    char *rig_path;   // the model file that a saved clip can name, or NULL
    snw_model *rig;   // for a graph, the graph's model
    snw_graph *graph; // or NULL
    shelf_clip *clips;
    int32_t clip_count;
    int32_t first_choice; // what to show first: a clip, or SNW_NONE for the graph or the rest pose
    shelf_watch *watches; // the files that the graph was made from
    int32_t watch_count;
} shelf;

// Fills `error` with "subject: message", or with the message alone, and returns false.
bool viewer_fail(snw_error *error, const char *subject, const char *message);

// `path` may be NULL. On failure the shelf is left empty.
bool shelf_open(shelf *s, struct cli_context *cli, const char *path, snw_error *error);
void shelf_close(shelf *s);

// Adds a file's clips, in place of any that it gave before, and makes its first the first choice. Indices of clips
// change. With `only_clips`, a file that has meshes and is not an XML clip is left out, and `*only_clips` is cleared.
bool shelf_add(shelf *s, const char *path, bool *only_clips, snw_error *error);

const snw_clip *shelf_prepare(shelf *s, int32_t clip, snw_error *error);

// Whether any file of the graph has changed since it was last read.
bool shelf_is_stale(const shelf *s);

// Reads the graph again. On failure the old one stays, and the shelf is not stale until the next change.
bool shelf_reload(shelf *s, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
