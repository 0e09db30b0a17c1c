// Which layers follow which. graph/update/link.h explains how one does.
//
// An instance that leads or follows is a partner. Partners are updated first, on one thread, each after its leaders,
// and their events are put aside. The rest of the update then takes those events in the place of updating them, so the
// list keeps its order.
//
// Nothing tells a follow that an instance has gone. Its handle is then stale, and it is dropped in the next update.
#ifndef SNW_WORLD_FOLLOWS_H
#define SNW_WORLD_FOLLOWS_H

#include "core/stream.h"
#include "graph/update/link.h"
#include "world/instance_pool.h"

typedef struct snw_follow_item {
    snw_follow_link link;  // first, so that a link leads back to its item
    snw_instance follower; // zero once the follow has been ended
    snw_instance leader;
} snw_follow_item;

typedef struct snw_partner {
    snw_instance instance; // zero for a gap in the table
    snw_follow_link *leads;
    snw_follow_link *follows;
    int32_t first_event;
    int32_t event_count;

    // For a walk up through leaders.
    uint64_t walk; // the last that reached it
    struct snw_partner *reached_from;
    snw_follow_link *next_link;
} snw_partner;

// All zeros in a world that has no room for any.
typedef struct snw_follows {
    snw_follow_item *items; // in the order that they were made
    int32_t count;
    snw_partner *partners; // a hash table that is at most half full
    uint32_t table_size;   // a power of two
    bool *has_partners;    // by a pool's tag
    uint64_t walks;
    snw_event_list events; // of the update in hand
} snw_follows;

// A failure shows in the world's arena.
void snw_make_follows(snw_world *world);

// NULL for an instance that is not one.
snw_partner *snw_find_partner(const snw_follows *follows, snw_instance instance);

// As if the instance had been killed.
void snw_end_follows_of(snw_world *world, snw_instance instance);

// Into `follows.events`, which the caller has given its memory.
void snw_update_partners(snw_world *world, int64_t ticks);

// The end of a world's snapshot, which is empty if there are no follows. The check leaves the stream after it.
void snw_write_follows(snw_stream *stream, const snw_world *world);
bool snw_check_follows(snw_stream *stream, const snw_world *world, snw_error *error);
void snw_restore_follows(snw_stream *stream, snw_world *world);

// For a hot reload of the pool with that tag. A follow whose layer the new graph lacks is ended.
void snw_move_follows(snw_world *world, uint32_t tag, const snw_graph *old, const snw_graph *fresh);

#endif
