#include "world/clip_table.h"

#include "core/assert.h"

void snw_clip_table_free(snw_clip_table *table, const snw_allocator *allocator) {
    snw_release(allocator, table->sources);
    snw_release(allocator, table->generations);
    snw_release(allocator, table->free_indices);
    *table = (snw_clip_table){0};
}

bool snw_clip_table_copy_larger(const snw_clip_table *table, int32_t count, const snw_allocator *allocator,
                                snw_clip_table *out) {
    int64_t capacity = (int64_t)table->capacity + SNW_MAX(count, table->capacity);
    if (capacity > INT32_MAX)
        return false;
    snw_clip_table grown = {.sources = snw_allocate(allocator, (size_t)capacity, sizeof *grown.sources),
                            .generations = snw_allocate(allocator, (size_t)capacity, sizeof *grown.generations),
                            .free_indices = snw_allocate(allocator, (size_t)capacity, sizeof *grown.free_indices),
                            .capacity = (int32_t)capacity};
    if (!grown.sources || !grown.generations || !grown.free_indices) {
        snw_clip_table_free(&grown, allocator);
        return false;
    }
    // From the top down, so that the lowest free index is given out first.
    for (int32_t i = grown.capacity - 1; i >= 0; i--) {
        if (i < table->capacity) {
            grown.sources[i] = table->sources[i];
            grown.generations[i] = table->generations[i];
        }
        if (!grown.sources[i].clip)
            grown.free_indices[grown.free_count++] = i;
    }
    *out = grown;
    return true;
}

snw_clip_id snw_clip_table_add(snw_clip_table *table, snw_clip_source source) {
    SNW_ASSERT(table->free_count > 0 && source.clip);
    int32_t index = table->free_indices[--table->free_count];
    table->sources[index] = source;
    return (snw_clip_id){.index = index, .generation = table->generations[index]};
}

void snw_add_table_clips(snw_clip_table *table, const snw_graph *graph, snw_clip_id *ids, int32_t *indices) {
    for (int32_t i = 0; i < graph->clip_count; i++) {
        const snw_timed_clip *clip = &graph->timed_clips[i];
        ids[i] = snw_clip_table_add(table, (snw_clip_source){.clip = clip->clip, .reference = clip->reference});
        indices[i] = ids[i].index;
    }
}

void snw_clip_table_remove(snw_clip_table *table, snw_clip_id id) {
    SNW_ASSERT(snw_clip_table_find(table, id));
    table->sources[id.index] = (snw_clip_source){0};
    table->generations[id.index]++;
    table->free_indices[table->free_count++] = id.index;
}

const snw_clip_source *snw_clip_table_find(const snw_clip_table *table, snw_clip_id id) {
    if (id.index < 0 || id.index >= table->capacity || table->generations[id.index] != id.generation)
        return NULL;
    return table->sources[id.index].clip ? &table->sources[id.index] : NULL;
}
