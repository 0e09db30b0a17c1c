// The ground that a clip's root covers between two of its times. Every update asks this of every clip that moves the
// root, so evenly spaced keys are read with no search and no division, four floats at a time. They stay in the clip,
// where all its graphs share them.
#ifndef SNW_GRAPH_ROOT_PATH_H
#define SNW_GRAPH_ROOT_PATH_H

#include "core/memory.h"
#include "sinew/clip_edit.h"

typedef struct snw_root_path {
    const snw_clip *clip;
    const snw_root_key *keys; // NULL unless they are evenly spaced, as they nearly always are
    double keys_per_tick;
    bool is_z_up;
    bool moves; // the clip has root keys
} snw_root_path;

// `length` is the clip's, in ticks. The path points into the clip, and takes nothing from the arena.
snw_root_path snw_make_root_path(const snw_clip *clip, int64_t length, snw_arena *arena);

// Adds to `sum` the weighted motion from one tick of the clip to another, in the frame of the first.
void snw_add_path_motion(snw_motion *sum, const snw_root_path *path, double from, double to, float weight);

// Whether a velocity is more than the drift of a body that stays where it is.
bool snw_is_travel(const snw_skeleton *skeleton, snw_vec3 velocity);

// The mean velocity of a clip's root over the ground, or zero if that is no travel. A clip that walks in an arc has the
// velocity with which it sets out.
snw_vec3 snw_root_velocity(const snw_clip *clip);

#endif
