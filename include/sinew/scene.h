/// Scenes: instances that keep in step with one another, and poses that a timeline sets. docs/scenes.md has examples.
#ifndef SINEW_SCENE_H
#define SINEW_SCENE_H

#include "sinew/action.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_follow_desc {
    uint32_t size;
    snw_instance leader; ///< Of any graph in the world.
    int32_t layer;       ///< The leader's.
    float fade;          ///< Seconds in which the follower comes into step. With 0 it jumps there, as a seek does.
    /// The follower also enters each state that the leader does, if it has one of that name: at the same instant, and
    /// with the same fade. It then keeps step only in such a state, and leaves it when the leader does.
    bool copies_states;
} snw_follow_desc;

/// From the next update, a layer's current state takes its phase from the leader's, by the markers that both have. It
/// keeps its own weights, events and root motion. A layer has one leader, so this replaces any other, but the same one
/// again changes nothing; a NULL `desc` leaves it none. When the leader is killed, the follower runs on by its own
/// clock.
///
/// An instance cannot follow itself, directly or through others. The world needs room: see `max_follows` in
/// snw_world_desc. Who follows whom is in a world's snapshot, and outlives a hot reload. Restoring or loading one
/// instance leaves it as it is.
SNW_API snw_status snw_follow(snw_world *world, snw_instance follower, int32_t layer, const snw_follow_desc *desc,
                              snw_error *error);

/// The instance that a layer follows, or the zero handle.
SNW_API snw_instance snw_get_leader(const snw_world *world, snw_instance follower, int32_t layer);

typedef struct snw_mixed_clip {
    snw_clip_key clip;
    float time;   ///< Seconds. Past the clip's end it shows the last pose.
    float weight; ///< It is kept to 0.00003.
} snw_mixed_clip;

/// Weights that sum to less than 1 let the layers below show through, and those that sum to more are scaled to 1.
typedef struct snw_mix_desc {
    uint32_t size;
    const snw_mixed_clip *clips; ///< In any order. Up to SNW_MAX_MIXED_CLIPS of them may have a weight above 0.
    int32_t clip_count;
    float fade;      ///< Seconds of updates, over whatever the slot shows.
    snw_curve curve; ///< Of that fade, and of the one out of it.
} snw_mix_desc;

/// Sets a slot to a blend of clips, each held at a time, until the slot's next mix, shot or stop. Poses and curves show
/// it at once, with no update. It fires no events and moves no root. While a mix is fading in, another takes its place
/// within that fade, whatever its own `fade`.
///
/// Springs and planted feet remember the pose before, so follow a jump in time with snw_reset_history.
///
/// The slot must be in a current state. The next update tells of any shot that the mix has ended, and closes its
/// windows; like those that snw_load_state closes, these events are in no snapshot.
SNW_API snw_status snw_play_mix(snw_world *world, snw_instance instance, snw_slot slot, const snw_mix_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
