/// A world animates many instances, and writes their skinning matrices into one buffer for instanced drawing.
///
/// Each frame: set parameters, update, read events and root motion, evaluate, and draw each range. Only creating a
/// world, adding a graph, a library or a set, and changing a capacity allocate. Call a world from one thread at a time;
/// it spreads its own work over the workers that you give it. A call with a handle that has been killed returns
/// SNW_ERROR_STALE and changes nothing.
#ifndef SINEW_WORLD_H
#define SINEW_WORLD_H

#include "sinew/clip_edit.h"
#include "sinew/event.h"
#include "sinew/graph.h"
#include "sinew/tasks.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct snw_world snw_world;

/// Reads and writes an instance's pose after its layers and modifiers, for a ragdoll. It runs on any worker, and must
/// not call the world.
typedef void snw_pose_hook_fn(void *user, snw_instance instance, snw_pose *pose);

/// Hears of each misuse of a call that has no snw_error of its own: a stale handle, a misspelt name's SNW_NONE, a NaN,
/// a buffer that is too small. The message names the call and the cause, as in `snw_set_float: parameter "jump" is a
/// trigger, not a float`. It runs inside that call, and must not call the world.
typedef void snw_misuse_fn(void *user, const snw_error *error);

typedef struct snw_world_desc {
    uint32_t size;
    const snw_allocator *allocator;
    int32_t max_instances;     ///< By default 1024.
    int32_t max_events;        ///< In one update. By default the room grows with each graph that is registered: four
                               ///< for each instance of the world, and enough for each to change all its states.
    int32_t worker_count;      ///< By default 1. Results and the order of events do not depend on it.
    snw_parallel_fn *parallel; ///< Your job system, or snw_pool_run. Without it the workers take turns.
    void *parallel_user;
    snw_kernel_set kernels;
    bool keep_matrices;     ///< Keeps each instance's last pose, for lower pose rates and motion vectors.
    snw_pose_hook_fn *hook; ///< For the instances that snw_set_hooked picks.
    void *hook_user;
    snw_misuse_fn *on_misuse; ///< Log it, or stop in the debugger. Calls return the same with it and without.
    void *misuse_user;
    /// Allows what `keep_matrices` does from the matrices in your own last buffer, so the world keeps no poses. See
    /// `last_places` and `last_joints` in snw_frame_desc.
    bool caller_keeps_matrices;
    int64_t max_follows; ///< Layers that can follow another instance's at a time. By default none. See snw_follow.
    /// What each registered graph may spend on expanded copies of its smallest clips, which give the same poses sooner.
    /// By default 512 KB, and never over 2 GB. SNW_NONE is for none.
    int64_t max_expanded_bytes;
} snw_world_desc;

/// `desc` may be NULL.
SNW_API snw_world *snw_world_create(const snw_world_desc *desc, snw_error *error);
SNW_API void snw_world_destroy(snw_world *world);

/// Makes room for `capacity` instances of a graph, or for the world's maximum if that is 0, and gives the graph the
/// next range of the joint buffer. The world keeps the graph alive.
SNW_API snw_status snw_world_register(snw_world *world, const snw_graph *graph, int32_t capacity, snw_error *error);

/// Changes the room for a registered graph's instances, either way; 0 means the world's maximum. Handles, instances and
/// the graph's range stay as they are. Less room than it has instances gives SNW_ERROR_FULL.
SNW_API snw_status snw_world_set_capacity(snw_world *world, const snw_graph *graph, int32_t capacity, snw_error *error);

/// Kills a graph's instances, frees their room, and lets go of the graph. Later graphs move down one range. Its handles
/// stay stale, whatever is registered afterwards. The last update's events, and their names, last until the next. A
/// snapshot of the world that was taken while the graph was in it is refused, until the graph is back in its position.
SNW_API snw_status snw_world_unregister(snw_world *world, const snw_graph *graph, snw_error *error);

/// Starts an instance in constant time, or returns the zero handle. It registers a graph that is new to the world.
SNW_API snw_instance snw_spawn(snw_world *world, const snw_graph *graph, snw_error *error);

/// Removes an instance in constant time. Another may take its place in the joint buffer. It fires no events, so any
/// windows that it has open are the caller's to close.
SNW_API snw_status snw_kill(snw_world *world, snw_instance instance);

/// The instance's graph, or NULL if the handle is stale.
SNW_API const snw_graph *snw_get_graph(const snw_world *world, snw_instance instance);

/// `param` is from snw_graph_find_param, and must be of the right type. NaN is refused.
SNW_API snw_status snw_set_float(snw_world *world, snw_instance instance, int32_t param, float value);
SNW_API snw_status snw_set_bool(snw_world *world, snw_instance instance, int32_t param, bool value);
SNW_API snw_status snw_set_vec3(snw_world *world, snw_instance instance, int32_t param, snw_vec3 value);
SNW_API snw_status snw_trigger(snw_world *world, snw_instance instance, int32_t param);

/// Sets a float or a vector for `count` instances, from arrays whose items are so many bytes apart, such as fields of
/// your own structs. If any handle or value is refused, none is set.
SNW_API snw_status snw_set_many(snw_world *world, int32_t param, int32_t count, const snw_instance *instances,
                                size_t instance_stride, const float *values, size_t value_stride);

/// A parameter of any type, as it was last set. A number or a truth is in `x`.
SNW_API snw_status snw_get_param(const snw_world *world, snw_instance instance, int32_t param, snw_vec3 *out);

/// Fades to a state at the next update, unless it is current. `state` is from snw_graph_find_state.
SNW_API snw_status snw_play(snw_world *world, snw_instance instance, int32_t state, float fade);

/// Like snw_play, but enters the state afresh even if it is current.
SNW_API snw_status snw_restart(snw_world *world, snw_instance instance, int32_t state, float fade);

/// Fades to a state when the current clip or cycle ends. Any other change of state cancels it.
SNW_API snw_status snw_queue(snw_world *world, snw_instance instance, int32_t state, float fade);

/// Every layer at once, for snw_set_speed and snw_seek. They take SNW_NONE in the same way. Since a misspelt name gives
/// that too, `on_misuse` hears of it, with the status SNW_OK.
#define SNW_ALL_LAYERS (-256)

/// Scales a layer's time, or the whole instance's. Zero pauses, and a negative speed plays clips backward.
SNW_API snw_status snw_set_speed(snw_world *world, snw_instance instance, int32_t layer, float speed);

/// Puts the current state of a layer, or of all, so many seconds from its start. It takes effect at once, fires no
/// events and moves no root. A window that it leaves closes in the next update. After a snw_play or a
/// snw_restart that is yet to enter its state, it says where that state will start instead. Shots keep their time.
SNW_API snw_status snw_seek(snw_world *world, snw_instance instance, int32_t layer, float seconds);

/// Advances every instance that is awake: commands, transitions, clocks, events and root motion. It computes no pose.
/// A `dt` that is negative or NaN is refused.
SNW_API snw_status snw_world_update(snw_world *world, float dt);

/// The events of the last update, valid until the next. They are in order of graph, of instance, and of time.
/// `dropped`, which may be NULL, gets how many did not fit in `max_events`.
SNW_API const snw_event *snw_world_events(const snw_world *world, int32_t *count, int64_t *dropped);

/// The detail of one of those events, which is valid as long. NULL for an index that does not exist.
SNW_API const snw_event_detail *snw_world_event_data(const snw_world *world, int32_t event);

/// Lists the windows that an instance has open, each as an SNW_EVENT_BEGIN at time 0 with its present weight. A restore
/// fires no events, and a load none for the windows that it opens, so ask after those. `count` gets how many there are,
/// and if that is more than `capacity` it returns SNW_ERROR_FULL.
SNW_API snw_status snw_get_open_windows(const snw_world *world, snw_instance instance, snw_event *out, int32_t capacity,
                                        int32_t *count);

/// The detail of one of those windows, valid while its graph or library is in the world. NULL if there is no such
/// window.
SNW_API const snw_event_detail *snw_get_window_data(const snw_world *world, snw_instance instance, int32_t window);

/// How far the last update moved the root, in the character's own frame before it. See snw_motion_then.
SNW_API snw_status snw_get_root_motion(const snw_world *world, snw_instance instance, snw_motion *out);

SNW_API snw_status snw_get_layer(const snw_world *world, snw_instance instance, int32_t layer, snw_machine_status *out);

/// The machine that `state` belongs to, which for a nested one must be in a current state.
SNW_API snw_status snw_get_machine(const snw_world *world, snw_instance instance, int32_t state,
                                   snw_machine_status *out);

/// One graph's part of the joint buffer, for one instanced draw of each of its meshes. Instance `i` of the range has
/// its matrix for bind `b` at `first_matrix + i * matrix_stride + b`, and its channels likewise.
typedef struct snw_range {
    const snw_graph *graph;
    int32_t first_instance;
    int32_t instance_count; ///< Those that are visible and awake, with no gaps.
    int32_t matrix_stride;
    int32_t channel_stride;
    uint64_t first_matrix;
    uint64_t first_channel;
} snw_range;

/// Where everything is in the joint buffer.
typedef struct snw_layout {
    const snw_range *ranges;       ///< One for each graph, in the order registered.
    const snw_instance *instances; ///< By index, to line up your own world matrices.
    int32_t range_count;
    int32_t instance_count;
    uint64_t matrix_count;
    uint64_t channel_count;
    uint64_t socket_count;
    /// By range. Instance `i` of a range has socket `s` at `first_sockets[range] + i * socket_count + s`, with the
    /// `socket_count` of its snw_graph_info.
    const uint64_t *first_sockets;
} snw_layout;

/// Valid until the next call that spawns, kills, hides, wakes or restores, or that changes the world's graphs.
SNW_API const snw_layout *snw_world_layout(snw_world *world);

/// An instance's index in the layout, or SNW_NONE if it is hidden, asleep or killed.
SNW_API int32_t snw_get_index(snw_world *world, snw_instance instance);

/// Writes every matrix of the layout into `joints`, which has room for `capacity`. It never reads or clears the buffer,
/// which may be mapped GPU memory, and a different one each frame. Too small a buffer gives SNW_ERROR_FULL.
SNW_API snw_status snw_world_evaluate(snw_world *world, snw_matrix *joints, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
