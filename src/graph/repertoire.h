// What a world adds to a graph: the sets that its instances can use, and the clips that its slots can play. An instance
// names those by hashes, so its bytes do not depend on the order in which they were loaded.
#ifndef SNW_GRAPH_REPERTOIRE_H
#define SNW_GRAPH_REPERTOIRE_H

#include "graph/clip_set.h"
#include "sinew/action.h"

typedef struct snw_listed_set {
    uint32_t key;
    const snw_clip_set *set;
    const int32_t *library_indices; // where its library's clips are in the world's table; NULL for the graph's own sets
} snw_listed_set;

// A clip with a clock that plays it once. It points into itself.
typedef struct snw_shot_clip {
    uint64_t key;
    const char *library;        // NULL for one of the graph's own
    const int32_t *table_index; // in the world's table
    snw_clock clock;
    snw_member member;
    int64_t marks[2];
} snw_shot_clip;

// In order of their keys.
typedef struct snw_shot_list {
    const snw_shot_clip **clips;
    int32_t count;
} snw_shot_list;

typedef struct snw_repertoire {
    snw_listed_set *sets; // in order of their keys, so the default is first
    int32_t set_count;
    snw_shot_list own_clips; // empty unless the graph has a slot
    const snw_shot_list *library_clips;
} snw_repertoire;

// Stored bytes depend on both of these. `library` is NULL for a graph's own clip. Only the default set's key is 0.
uint64_t snw_hash_clip_name(const char *library, const char *clip);
uint32_t snw_key_of_set(const char *name);
uint32_t snw_key_of_set_id(snw_name_id id);

// One for each of a graph's clips, or NULL if the arena fails. `table_indices` is parallel to them.
snw_shot_clip *snw_make_shot_clips(const snw_graph *graph, const char *library, const int32_t *table_indices,
                                   snw_arena *arena);

// Returns a clip whose key another has too, or NULL.
const snw_shot_clip *snw_sort_shot_list(const snw_shot_list *list);
void snw_sort_listed_sets(snw_repertoire *repertoire);

// These return NULL for a key that is not there.
const snw_shot_clip *snw_search_shot_list(const snw_shot_list *list, uint64_t key);
const snw_shot_clip *snw_search_repertoire(const snw_repertoire *repertoire, uint64_t key);
SNW_PURE const snw_listed_set *snw_find_listed_set(const snw_repertoire *repertoire, uint32_t key);

#endif
