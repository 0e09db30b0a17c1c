/// Recording what a game tells some instances, and playing that again. A recording holds their graphs, the calls that
/// were made, and a snapshot now and then, but no poses. docs/recording.md has examples.
#ifndef SINEW_RECORDING_H
#define SINEW_RECORDING_H

#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Takes the next bytes of a recording. Returning false ends it.
typedef bool snw_write_fn(void *user, const void *bytes, size_t size);

/// Give either `write` or `seconds`.
typedef struct snw_recording_desc {
    uint32_t size;
    const snw_instance *instances; ///< Record the leader of any that follows.
    int32_t instance_count;
    float seconds;       ///< Keeps about so many of the last, in a ring, for snw_world_save_recording.
    snw_write_fn *write; ///< It is called at least once in each update.
    void *user;
    const char *note; ///< Any text to keep with it, such as the game's version.
} snw_recording_desc;

/// A world has one recording at a time. An instance leaves it when it is killed or its graph is replaced. Only this,
/// saving, and adding a library allocate.
SNW_API snw_status snw_world_start_recording(snw_world *world, const snw_recording_desc *desc, snw_error *error);

/// Writes what the ring holds, and goes on recording.
SNW_API snw_status snw_world_save_recording(snw_world *world, snw_write_fn *write, void *user, snw_error *error);

/// It fails if any of the recording could not be written. Destroying the world stops it too.
SNW_API snw_status snw_world_stop_recording(snw_world *world, snw_error *error);

/// The first four bytes are enough to tell.
SNW_API bool snw_is_recording(const void *bytes, size_t size);

/// A recording, and a world of its own that plays it.
typedef struct snw_replay snw_replay;

/// It may ask anything of the world, such as snw_explain_transition, but must change nothing.
typedef void snw_replay_fn(void *user, snw_world *world, int32_t frame, float dt);

typedef struct snw_replay_desc {
    uint32_t size;
    const snw_graph_desc *graph_desc; ///< For the recording's graphs: an allocator, and blends of your own.
    /// Takes the place of the graph of the instance at `replaced`, for all that have it. Calls reach it by name, and
    /// those for what it lacks are left out.
    const snw_graph *graph;
    int32_t replaced;
    snw_replay_fn *before_update; ///< Called for each frame that is played, once it has its inputs. A seek plays some.
    void *user;
} snw_replay_desc;

/// Frames are the world's updates, and count from 1 at the start of recording.
typedef struct snw_replay_info {
    snw_world *world;              ///< To ask for states, events and poses.
    const snw_instance *instances; ///< In the order that was recorded. One that has left is asleep.
    int32_t instance_count;
    const snw_graph *const *libraries;
    int32_t library_count;
    const char *note;
    int32_t start_frame; ///< Before the first update: 0, unless a ring has lost its start.
    int32_t end_frame;
    bool is_cut; ///< The bytes end early or are damaged, and `end_frame` is the last whole one before that.

    int32_t frame; ///< That was last played.
    double time;   ///< Seconds from the start of recording to the end of that frame.
    /// The first frame after which a snapshot did not match the replay, or SNW_NONE. The replay goes on from the
    /// snapshot. So something that is not recorded has changed an instance, or the library has changed.
    int32_t strayed_at;
    /// By instance: that of snw_get_placement, or the last that the game gave if the graph has no use for one. It is
    /// all zeros while there is neither.
    const snw_matrix *placements;
} snw_replay_info;

/// It starts at `start_frame`. The bytes are not needed afterwards. `desc` may be NULL.
SNW_API snw_replay *snw_replay_create(const void *bytes, size_t size, const snw_replay_desc *desc, snw_error *error);
SNW_API void snw_replay_destroy(snw_replay *replay);

/// It is the same pointer for as long as the replay lives.
SNW_API const snw_replay_info *snw_replay_data(const snw_replay *replay);

/// Plays the next frame: its calls, its update, and the evaluation after that. It returns false at the end.
SNW_API bool snw_replay_step(snw_replay *replay);

/// Goes to a frame, in either direction. States, events and root motion are those of stepping there. Springs and
/// planted feet have had a few seconds to settle, so they may differ a little. With another graph, or once an instance
/// has left, a replay must play all the way there the first time. It allocates snapshots as it goes.
SNW_API void snw_replay_seek(snw_replay *replay, int32_t frame);

#ifdef __cplusplus
}
#endif
#endif
