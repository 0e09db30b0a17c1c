/// Reading and writing files. This is the `sinew-io` library; the runtime does not need it.
#ifndef SINEW_IO_H
#define SINEW_IO_H

#include "sinew/graph.h"
#include "sinew/recording.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Supplies the bytes of a file that another refers to. `path` has forward slashes, and is joined to the folder of the
/// referring file. The bytes must stay valid until the load returns. Returns false if there is no such file. The
/// resolver alone decides what may be read: `root` does not apply to it.
typedef bool snw_resolve_fn(void *user, const char *path, const void **bytes, size_t *size);

/// Hears of a file that a load has read, for build dependencies and hot reload.
typedef void snw_opened_fn(void *user, const char *path);

/// Lets loads share the skeletons, meshes, images and clips that they make from the same files, and skip that work. It
/// goes by the files' bytes, so a load sees every change. Only the load that makes an asset gives its warnings. What
/// nothing uses any more is dropped as the next load ends. It serves one load at a time.
typedef struct snw_cache snw_cache;

/// `allocator` may be NULL. The allocators of the loads must outlive the cache.
SNW_API snw_cache *snw_cache_create(const snw_allocator *allocator, snw_error *error);

/// Graphs and models keep what they use, so this may come before them.
SNW_API void snw_cache_destroy(snw_cache *cache);

typedef struct snw_load_desc {
    uint32_t size;
    const snw_allocator *allocator;
    snw_report *report;      ///< Receives warnings.
    const char *name;        ///< What messages call a file that is loaded from memory.
    const char *root;        ///< Confines every file that is opened to this folder, symbolic links included.
    snw_resolve_fn *resolve; ///< Replaces the file system for references. Without it, a load from memory opens nothing.
    snw_opened_fn *opened;
    snw_progress_fn *progress;
    void *user;      ///< For the three functions above.
    float precision; ///< Of clips, in the units after `scale`. By default 0.1 mm for each 1.8 m of the rig's extent.
    float scale;     ///< Multiplies lengths: 100 gives centimetres, and 0.01 makes metres of a BVH in centimetres.
    snw_axes axes;
    bool skip_clips;
    const char *rig;         ///< The model file that an XML clip is for, in place of the one that it names.
    bool keep_weights;       ///< Leaves skin weights as the file has them. Otherwise they are repaired, with a warning.
    size_t memory_limit;     ///< On the bytes that reading may take. By default see SNW_LOAD_MEMORY.
    const snw_blend_op *ops; ///< The blend operations that a graph may name.
    int32_t op_count;
    const char *encoding; ///< Of text and names that are not Unicode and declare nothing, such as "shift_jis". By
                          ///< default they are read as Windows-1252, with a warning.
    snw_cache *cache;     ///< Without one, a load shares nothing with others.
    bool face_front;  ///< Turns a rig that was made facing another way, as every VRM 0.x is, to the front of its axes.
                      ///< It gets a joint named "Facing" above all others, and nothing else changes.
    bool keep_hidden; ///< Also loads the meshes that a file hides, and its lower levels of detail, marked `is_hidden`.
    /// For an editor. It is asked about each file that has been opened on disk, and may give other bytes to read in
    /// its place, such as changes that are not saved yet. It gets `user`.
    snw_resolve_fn *substitute;
} snw_load_desc;

/// Loads a glTF, FBX, BVH, XML clip or pack, told apart by content. `desc` may be NULL.
SNW_API snw_model *snw_model_load(const char *path, const snw_load_desc *desc, snw_error *error);
SNW_API snw_model *snw_model_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error);

/// Loads a graph's JSON with the files that it names, or a pack. Any other model file gives snw_graph_from_model's
/// graph. The error holds the first fault, and the report all of them.
SNW_API snw_graph *snw_graph_load(const char *path, const snw_load_desc *desc, snw_error *error);
SNW_API snw_graph *snw_graph_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error);

/// Whether a file can be read, and is a graph's JSON or pack and not a bare model.
SNW_API bool snw_is_graph_file(const char *path, const snw_load_desc *desc);

/// snw_replay_create, from a file. Of `load` it uses only what decides how a file is opened. Both may be NULL.
SNW_API snw_replay *snw_replay_load(const char *path, const snw_load_desc *load, const snw_replay_desc *desc,
                                    snw_error *error);

/// Reads text in UTF-8, UTF-16 or the descriptor's `encoding`, with any line ending, as terminated UTF-8 whose lines
/// end in '\n'. The path may name a pipe, and the call then waits for its end. Give the text back to snw_text_destroy
/// with the descriptor's allocator.
SNW_API char *snw_text_load(const char *path, const snw_load_desc *desc, snw_error *error);
SNW_API void snw_text_destroy(char *text, const snw_allocator *allocator);

/// Writes a file under a temporary name and renames it, so that a failure leaves what was there. It refuses to
/// replace a read-only file. While the temporary file exists, the calling thread holds back the signals that ask a
/// program to end, such as Ctrl-C's; Windows has no such means.
SNW_API snw_status snw_file_write(const char *path, const void *bytes, size_t size, snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
