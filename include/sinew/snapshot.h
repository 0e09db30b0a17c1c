/// Keeping and restoring what instances are doing.
///
/// A snapshot is exact and quick, for rollback: it fits only the same graph in a release with the same layout. A saved
/// state is by name, for saved games: it outlives a release or an edit of the graph. Both are the same bytes on every
/// CPU, and are checked when loaded; a refusal changes nothing. Neither holds what only affects drawing: visibility,
/// detail, priority, held channels, user pointers, springs and foot locks.
///
/// Each writing call returns the size, or 0 for a stale handle. If that is more than `capacity`, the contents of `out`
/// mean nothing. Only snw_world_replace_graph allocates.
#ifndef SINEW_SNAPSHOT_H
#define SINEW_SNAPSHOT_H

#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

SNW_API size_t snw_snapshot(const snw_world *world, snw_instance instance, void *out, size_t capacity);

/// The snapshot may be of any instance of the same graph, in any world.
SNW_API snw_status snw_restore(snw_world *world, snw_instance instance, const void *bytes, size_t size,
                               snw_error *error);

/// Every instance, with its handle, its group and whether it sleeps.
SNW_API size_t snw_world_snapshot(const snw_world *world, void *out, size_t capacity);

/// Brings back the instances of a snapshot, and removes all others. Later spawns then get the handles that they got
/// the first time. The world must have registered the same graphs in the same order.
SNW_API snw_status snw_world_restore(snw_world *world, const void *bytes, size_t size, snw_error *error);

/// The checksum of a snapshot, to compare between peers, or 0 if the bytes are too few.
SNW_API uint64_t snw_snapshot_checksum(const void *bytes, size_t size);

SNW_API size_t snw_save_state(const snw_world *world, snw_instance instance, void *out, size_t capacity);

/// Parameters, layers and states that the graph no longer has are skipped, and new ones start afresh. Clocks keep their
/// phase. An inertial fade or a change of set that was under way is finished. A window that was open, and no longer is,
/// closes in the instance's next update.
SNW_API snw_status snw_load_state(snw_world *world, snw_instance instance, const void *bytes, size_t size,
                                  snw_error *error);

/// Hot reload: moves every instance of `old` to `fresh`, as if saved and loaded. Handles and the graph's range stay,
/// but indices of parameters, layers and states must be looked up again. On failure the old graph keeps running.
/// A window that is lost closes in the next update; if its state has gone, the event has the layer's current one.
SNW_API snw_status snw_world_replace_graph(snw_world *world, const snw_graph *old, const snw_graph *fresh,
                                           snw_error *error);

#ifdef __cplusplus
}
#endif
#endif
