// Every clip that a world's instances can play. A pose program names a clip by its index here, so one frame's programs
// all refer to one table, whichever graphs wrote them.
#ifndef SNW_WORLD_CLIP_TABLE_H
#define SNW_WORLD_CLIP_TABLE_H

#include "graph/graph.h"

// An index is used again once its clip has left. The generation tells the two apart.
typedef struct snw_clip_id {
    int32_t index;
    uint32_t generation;
} snw_clip_id;

// Zeroed, it is empty. It does not keep its clips alive.
typedef struct snw_clip_table {
    snw_clip_source *sources; // by index; a free one has no clip
    uint32_t *generations;
    int32_t *free_indices;
    int32_t free_count;
    int32_t capacity;
} snw_clip_table;

void snw_clip_table_free(snw_clip_table *table, const snw_allocator *allocator);

// Makes a copy with room for so many more clips. Returns false if memory runs out.
bool snw_clip_table_copy_larger(const snw_clip_table *table, int32_t count, const snw_allocator *allocator,
                                snw_clip_table *out);

// There must be room.
snw_clip_id snw_clip_table_add(snw_clip_table *table, snw_clip_source source);
// The same for each of a graph's clips. It fills in their ids, and their indices alone.
void snw_add_table_clips(snw_clip_table *table, const snw_graph *graph, snw_clip_id *ids, int32_t *indices);
void snw_clip_table_remove(snw_clip_table *table, snw_clip_id id);

// NULL if that clip has been removed.
const snw_clip_source *snw_clip_table_find(const snw_clip_table *table, snw_clip_id id);

#endif
