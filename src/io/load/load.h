// The stages of a load, for loaders that need only some of them: open a file, read it as a source, and compress those
// of its clips that are wanted.
#ifndef SNW_IO_LOAD_H
#define SNW_IO_LOAD_H

#include "core/assert.h"
#include "io/scene/scene.h"

#define SNW_STAGE_COMPRESSING "compressing clips"

typedef struct snw_known_file {
    const uint8_t *bytes;
    size_t size;
} snw_known_file;

// An attempt to open a file that another refers to.
typedef struct snw_opened_reference {
    const char *path;
    const uint8_t *bytes;
    uint64_t digest; // 0 if it failed
} snw_opened_reference;

// What the files of one load share. It must not move while they are in use.
typedef struct snw_loader {
    snw_load_desc desc; // with `scale` filled in
    snw_arena arena;
    snw_error *error;
    snw_error unwanted_error;
    snw_known_file *files;
    int32_t file_count;
    snw_name_table file_keys;
    snw_name_table absolute_paths; // that have had their warning
    size_t charged;                // has been taken off the arena's limit by snw_import_charge
    uint64_t samples;              // of the clips so far
    int32_t pack_depth;            // of those that are waiting for a shared pack

    // Only with a cache. See identity.c.
    snw_opened_reference *references;
    int32_t reference_count;
    snw_name_table reference_paths; // gives the first of each
} snw_loader;

#define SNW_LIMIT_ADVICE "the limit for this load; raise it with --memory-limit, or snw_load_desc.memory_limit"

// The memory limit, for the files that have been read so far.
static inline size_t snw_loader_allowance(const snw_loader *loader) {
    return loader->arena.limit + loader->charged;
}

// `desc` and `error` may be NULL. Call snw_loader_end even if this fails.
bool snw_loader_begin(snw_loader *loader, const snw_load_desc *desc, snw_error *error);
void snw_loader_end(snw_loader *loader);

// The file that the caller named or supplied.
bool snw_loader_open(snw_loader *loader, const char *path, snw_import *out);
bool snw_loader_open_memory(snw_loader *loader, const void *bytes, size_t size, snw_import *out);

// As snw_loader_open, but the file may be a pipe. Only for text, which is opened once, and which no other file names.
bool snw_loader_open_stream(snw_loader *loader, const char *path, snw_import *out);

// Where a reference inside `from` points, with forward slashes: a key by which to open each file once. NULL on failure.
const char *snw_import_resolve(snw_import *from, const char *reference);

// Adds to the error of a reference that could not be opened, if it was not looked for where it points. Returns false.
bool snw_import_explain_reference(snw_import *from, const char *reference);

// Reads a path from snw_import_resolve. Failures of these two leave it to the caller to say where the reference was.
bool snw_import_open_resolved(snw_import *from, const char *path, snw_import *out);

// Call it once `path` has been read for a reference. If that was an absolute path to somewhere else, this warns once.
void snw_import_warn_of_neighbour(snw_import *from, const char *reference, const char *path);

// All of the above.
bool snw_import_open(snw_import *from, const char *reference, snw_import *out);

// A model file of any format, with its clips not yet compressed. Zeroed, it can be freed.
typedef struct snw_source {
    snw_import file;
    snw_model *rig;          // the skeleton, meshes and images; a pack's also has its clips
    snw_scene scene;         // that the rig was made from; empty for a pack or an XML clip
    int32_t file_node_count; // before any was added to turn it
    snw_scene_clip *clips;   // in the rig's joints and units; NULL for a pack
    int32_t clip_count;
    snw_name_table clip_names;
    int32_t *namesakes;                   // for the first clip of each name, how many have it
    int32_t first_clip;                   // the first that has tracks, else the first, else SNW_NONE
    int32_t misses;                       // names that were asked for and not found
    float progress_start, progress_share; // the part of the load's compressing that the next clip is
    // The clip that was last compressed. A graph often cuts many clips from one long take.
    snw_clip *last_clip;
    int32_t last_index;
    float last_precision;
} snw_source;

// Reads a file of any format. `rig` serves an XML clip that names no rig, and may be NULL.
bool snw_source_read(snw_source *source, const snw_import *file, const snw_model *rig);
void snw_source_free(snw_source *source);

static inline const snw_clip *snw_source_packed_clip(const snw_source *source, int32_t index) {
    SNW_ASSERT(!source->clips && index >= 0 && index < source->clip_count);
    return snw_model_data(source->rig)->clips[index];
}

const char *snw_source_clip_name(const snw_source *source, int32_t index);

// The first clip of that name, or SNW_NONE. NULL means the first that has tracks, else the first.
int32_t snw_source_index_of(const snw_source *source, const char *name);

// The same, but if there is none it also fails with a suggestion.
int32_t snw_source_find_clip(snw_source *source, const char *name);

// Counts the work that a clip will be against the load's limit, and fails if it is past that. Call it for every clip
// before compressing any, so that a refusal is quick. Finding footfalls resamples a clip, however few its keys.
bool snw_source_plan_clip(snw_source *source, int32_t index, int32_t joint_count, bool is_resampled);

// Compresses one clip, for the caller to destroy. A precision of 0 is the skeleton's default. A pack's clips stay as
// they are.
snw_clip *snw_source_clip(snw_source *source, int32_t index, float precision);

// The rig with every clip, as the load's descriptor asks.
snw_model *snw_source_model(snw_source *source);

// All of the above, for one file.
snw_model *snw_import_model(snw_import *file);

// Fails if the load asks for other axes or another scale than a pack was cooked with, and warns of a precision.
bool snw_check_pack_conventions(snw_import *file, const snw_model *model);

#endif
