// What has been loaded: a rig, perhaps a graph, and the clips that can play on it.
#ifndef VIEWER_ASSETS_H
#define VIEWER_ASSETS_H

#include "viewer/model/faults.h"
#include "viewer/model/origins.h"
#include "viewer/model/rewinder.h"
#include "viewer/watch.h"

#include "sinew/io.h"
#include "sinew/retarget.h"

#ifdef __cplusplus
extern "C" {
#endif

struct cli_context;

typedef struct loaded_clip {
    const snw_clip *source;
    snw_model *origin; // the model that `source` came with
    snw_clip *played;  // for the rig; retargeting is slow, so it is NULL until assets_prepare_clip
    char *path;
    char *map_path; // --map, or else where a map for it would be saved
    char *misfit;   // why `played` moves only joints of one name, or NULL
} loaded_clip;

typedef struct loaded_assets {
    struct cli_context *cli;
    char *path;          // of the first file; NULL for the mannequin on its own graph
    char *rig_path;      // the model file that a saved clip can name, or NULL
    snw_model *rig;      // for a graph, the graph's model
    snw_graph *graph;    // or NULL
    snw_graph *written;  // the graph or the library that `path` holds, or NULL
    snw_cache *cache;    // so that a reload makes only the clips that have changed
    rewinder *recording; // or NULL. `graph` is then its own, unless one is `written`, which plays beside it.
    loaded_clip *clips;
    int32_t clip_count;
    int32_t first_choice;    // what to show first: a clip, or SNW_NONE for the graph or the rest pose
    watch_list graph_files;  // those that the graph was made from, and maps that are being edited
    edits changes;           // which loads see as if they were saved
    int32_t loaded_revision; // of those
    fault_list faults;       // of the graph's last load
} loaded_assets;

// `path` may be NULL. On failure the assets are left empty.
bool assets_open(loaded_assets *assets, struct cli_context *cli, const char *path, snw_error *error);

// The same for a recording. `graph_path` may be NULL.
bool assets_open_recording(loaded_assets *assets, struct cli_context *cli, const char *path, const char *graph_path,
                           int32_t instance, snw_error *error);
void assets_close(loaded_assets *assets);

// Adds a file's clips, in place of any that it gave before, and makes its first the first choice. Indices of clips
// change. With `only_clips`, a file that has meshes and is not an XML clip is left out, and `*only_clips` is cleared.
bool assets_add_clips(loaded_assets *assets, const char *path, bool *only_clips, snw_error *error);

// The clip as it plays on the rig, or NULL.
const snw_clip *assets_prepare_clip(loaded_assets *assets, int32_t clip, snw_error *error);

// Whether any file of the graph has changed since it was last read.
bool assets_are_stale(const loaded_assets *assets);

// Whether the viewer's own edits have changed since then.
bool assets_lag_edits(const loaded_assets *assets);

// Reads the graph and the maps again. On failure the old graph stays, and they are not stale until the next change.
// `clip` follows the one that it names, and becomes SNW_NONE if that has gone.
bool assets_reload(loaded_assets *assets, int32_t *clip, snw_error *error);

// SNW_NONE unless the first file has a clip of that name.
int32_t assets_find_own_clip(const loaded_assets *assets, const char *name);

// NULL unless the clip is the graph's.
const snw_graph_clip_desc *assets_clip_record(const loaded_assets *assets, const loaded_clip *clip);

// A clip of the graph as it would be without its trim, for the caller to destroy. NULL if that does not load.
snw_clip *assets_load_untrimmed(loaded_assets *assets, const origins *clip);

// Makes a clip's map one of the edited files. From then on the clip is retargeted by it.
edited_file *assets_open_map(loaded_assets *assets, const loaded_clip *clip, snw_error *error);

// The one that made a clip, for the caller to destroy.
snw_retargeter *assets_create_retargeter(const loaded_assets *assets, const loaded_clip *clip, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
