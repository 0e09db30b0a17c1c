// Windows that a load, a hot reload or the removal of a library has taken away from an instance. Each is told as an
// SNW_EVENT_END at the start of the instance's next update. They are no part of a snapshot, so a replay never tells
// them again.
#ifndef SNW_WORLD_CLOSINGS_H
#define SNW_WORLD_CLOSINGS_H

#include "core/names.h"
#include "graph/update/update.h"
#include "world/instance_pool.h"

typedef struct snw_closing {
    snw_event event;
    const snw_event_detail *detail;
    int32_t next; // of the same instance, as in its record
} snw_closing;

typedef struct snw_kept_name {
    const char *name;
    snw_event_detail detail;
} snw_kept_name;

typedef struct snw_closings {
    snw_closing *items;
    int32_t count;
    int32_t capacity;
    int64_t dropped;      // for want of room, since the last update
    snw_name_table names; // of windows that may outlast their graphs, as indices into `kept`
    const snw_kept_name **kept;
    int32_t kept_count;
} snw_closings;

// Calls `visit` for each window that is open in `before`, and is not in `after`, which may be of another graph. Windows
// are the same if their layers, states and events have the same names. Their layers and states are given as `after`'s.
void snw_find_lost_windows(const snw_animator *before, const snw_animator *after, snw_window_fn *visit, void *user);

// Adds a closing for each of those to one of a pool's instances.
void snw_close_lost_windows(snw_world *world, snw_instance_pool *pool, uint32_t index, const snw_animator *before,
                            const snw_animator *after);

// A copy that lasts as long as the world, which keeps each name once. NULL if memory runs out.
const snw_kept_name *snw_keep_event_name(snw_world *world, const char *name);

// Gives each closing whose name has been kept that copy.
void snw_use_kept_names(snw_closings *closings);

// Gives an event of one graph the indices of another. Where that lacks the state, it gets the layer's current one.
snw_event snw_translate_event(snw_event event, const snw_graph *from, const snw_animator *to);

// `event` names the instance whose record this is.
void snw_add_closing(snw_closings *closings, snw_instance_record *record, snw_event event,
                     const snw_event_detail *detail);

// Appends an instance's to a list. Any worker may call it.
void snw_tell_closings(const snw_closings *closings, snw_instance_record *record, snw_event_list *list);

// Forgets those that have been told, or whose instances have gone. Only sleeping instances keep theirs past an update.
void snw_sweep_closings(snw_world *world);

#endif
