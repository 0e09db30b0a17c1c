// Clip sets that are made from a library while a world runs. They belong to a pool, and go when the library does.
#ifndef SNW_WORLD_ADDED_SETS_H
#define SNW_WORLD_ADDED_SETS_H

#include "world/instance_pool.h"
#include "world/library.h"

typedef struct snw_added_set {
    struct snw_added_set *next;
    const snw_library *library;
    snw_set_desc desc; // from which it is made again for another pool
    const snw_clip_set *set;
    snw_arena arena;
} snw_added_set;

// Makes the repertoire's list of the graph's sets and the added ones. It fails only for memory, and then changes
// nothing.
bool snw_list_sets(snw_instance_pool *pool);

// Gives a new pool those of an old one, as far as they fit its graph. It fails only for memory.
bool snw_copy_added_sets(snw_instance_pool *pool, const snw_instance_pool *old);

// No instance may be using them.
void snw_remove_added_sets(snw_instance_pool *pool, const snw_library *library);
void snw_destroy_added_sets(snw_instance_pool *pool);

#endif
