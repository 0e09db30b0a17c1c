// The ground that a clip's root covers between two of its times. Every update asks this of every clip that moves the
// root, so a clip set keeps the keys in a form that needs no search and no division, and takes four floats at a time.
#ifndef SNW_GRAPH_ROOT_PATH_H
#define SNW_GRAPH_ROOT_PATH_H

#include "core/memory.h"
#include "sinew/clip_edit.h"

typedef struct snw_root_path {
    const snw_clip *clip;
    const struct snw_path_key *keys; // NULL unless the clip's are evenly spaced, as they nearly always are
    double keys_per_tick;
    float on_ground[4]; // 1 for each float of a motion that a turn changes
    bool moves;         // the clip has root keys
} snw_root_path;

// `length` is the clip's, in ticks. A failure shows in the arena.
snw_root_path snw_make_root_path(const snw_clip *clip, int64_t length, snw_arena *arena);

// Adds to `sum` the weighted motion from one tick of the clip to another, in the frame of the first.
void snw_add_path_motion(snw_motion *sum, const snw_root_path *path, double from, double to, float weight);

#endif
