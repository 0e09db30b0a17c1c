/// Actions: clips that code plays at any time, sets that swap a graph's clips, and what else code says to one instance.
/// docs/actions.md has examples. All that decides logic here is in snapshots and saved states, and works while hidden.
#ifndef SINEW_ACTION_H
#define SINEW_ACTION_H

#include "sinew/graph_builder.h"
#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Makes a graph's clips playable in the slots and sets of every instance that has its skeleton. A library is usually a
/// graph with no layers. Snapshots and saved states know its clips by `name`, so give it the same one on every peer.
/// The world keeps it alive. It allocates.
SNW_API snw_status snw_world_add_library(snw_world *world, const char *name, const snw_graph *library,
                                         snw_error *error);

/// Shots of its clips are cut short, and sets that were made from it go, which puts their instances back in "default".
/// The next update tells of that, and closes their windows. The last update's events last until then.
SNW_API snw_status snw_world_remove_library(snw_world *world, const char *name, snw_error *error);

/// Names a clip by a hash of its name and its library's, so it is the same in every world and can be sent to a peer.
/// Zero names none.
typedef struct snw_clip_key {
    uint64_t hash;
} snw_clip_key;

/// One of a graph's own clips, for instances of that graph. These two give zero if there is none. A library has
/// no instances, so its clips have keys only through a world.
SNW_API snw_clip_key snw_graph_find_clip(const snw_graph *graph, const char *name);
SNW_API snw_clip_key snw_world_find_clip(const snw_world *world, const char *library, const char *name);

typedef struct snw_slot {
    int32_t index; ///< Below the graph's `slot_count`, or SNW_NONE.
} snw_slot;

SNW_API snw_slot snw_graph_find_slot(const snw_graph *graph, const char *name);
SNW_API const char *snw_graph_slot_name(const snw_graph *graph, snw_slot slot);

/// A shot is one playing of a clip in a slot. Times are in seconds.
typedef struct snw_shot_desc {
    uint32_t size;
    snw_clip_key clip;
    float fade_in;
    float fade_out;  ///< It ends as the clip does.
    float start;     ///< How far into the clip. A shot that plays backward counts it from the end.
    snw_value speed; ///< A literal. By default 1.
    /// With a `loop_end` above 0, this section repeats until the shot is stopped or another takes its place.
    float loop_start, loop_end;
    snw_curve curve;  ///< Of both fades.
    bool is_inertial; ///< For the fade in.
} snw_shot_desc;

/// Starts a shot at the next update, after that update's other commands. It fades over whatever the slot shows. If the
/// slot is given several before one update, only the last starts. Each shot that starts ends with one
/// SNW_EVENT_SHOT_FINISHED or SNW_EVENT_SHOT_CUT. A shot whose slot is not in a current state is cut at once.
SNW_API snw_status snw_play_shot(snw_world *world, snw_instance instance, snw_slot slot, const snw_shot_desc *desc);

/// Cuts the slot's shot short at the next update, or ends its mix, and fades it out. It can also shorten a fade out
/// that has begun.
SNW_API snw_status snw_stop_shot(snw_world *world, snw_instance instance, snw_slot slot, float fade);

typedef struct snw_shot_status {
    snw_clip_key clip; ///< Zero if the slot has no shot, or only those that are fading out.
    float time;        ///< Seconds from the clip's start.
    float weight;      ///< Within the slot.
} snw_shot_status;

SNW_API snw_status snw_get_shot(const snw_world *world, snw_instance instance, snw_slot slot, snw_shot_status *out);

/// Makes a set for a registered graph, in which each swap's `with` is a clip of `library`. With no swaps, each of the
/// library's clips takes the place of the graph's of the same name. It lasts until the library or the graph leaves the
/// world, and a hot reload keeps it. It allocates.
SNW_API snw_status snw_world_add_set(snw_world *world, const snw_graph *graph, const char *library,
                                     const snw_set_desc *desc, snw_error *error);

/// Changes to a set at the next update: one of the graph's, one from snw_world_add_set, or "default". Each state keeps
/// its phase. Poses and curves fade, while events and root motion are the new set's at once.
SNW_API snw_status snw_use_set(snw_world *world, snw_instance instance, snw_name_id set, float fade);

/// The set that the instance had in its last update.
SNW_API snw_status snw_get_set(const snw_world *world, snw_instance instance, snw_name_id *out);

/// All that a transition can do, for a state that code plays.
typedef struct snw_play_desc {
    uint32_t size;
    float fade;
    float start; ///< Seconds into the state, as snw_seek takes them. The events before that do not fire.
    snw_curve curve;
    bool is_inertial;
    bool sync;    ///< It starts at the old state's marker or phase. It cannot have a `start` as well.
    bool restart; ///< It is entered afresh even if it is current.
} snw_play_desc;

/// snw_play, with those settings.
SNW_API snw_status snw_play_state(snw_world *world, snw_instance instance, int32_t state, const snw_play_desc *desc);

/// A curve's value, blended by the weights of the clips that are playing. It is 0 where none has such a curve. It
/// computes no pose.
SNW_API snw_status snw_get_curve(const snw_world *world, snw_instance instance, snw_name_id curve, float *out);

/// The names of the curves that a graph's own clips have, for `curve` below its `curve_count`.
SNW_API const char *snw_graph_curve_name(const snw_graph *graph, int32_t curve);

/// Decides the later choices of the instance's `random` nodes, and before its first update the first choices too. By
/// default it comes from the handle, which a replay gives out again.
SNW_API snw_status snw_set_seed(snw_world *world, snw_instance instance, uint64_t seed);

#ifdef __cplusplus
}
#endif

#endif
