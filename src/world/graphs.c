// Graphs joining a world, changing their capacity, and leaving it.
#include "world/world.h"

#include "core/assert.h"
#include "world/added_sets.h"

#include <string.h>

// Where a graph's pool is in the table, or the gap where it would go.
static size_t find_in_graph_table(const snw_world *world, const snw_graph *graph) {
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    size_t at = (size_t)((uintptr_t)graph * golden_ratio >> 40) % SNW_GRAPH_TABLE_SIZE;
    while (world->pools_by_graph[at] && world->pools_by_graph[at]->graph != graph)
        at = (at + 1) % SNW_GRAPH_TABLE_SIZE;
    return at;
}

snw_instance_pool *snw_find_pool(const snw_world *world, const snw_graph *graph) {
    return world->pools_by_graph[find_in_graph_table(world, graph)];
}

void snw_index_pools(snw_world *world) {
    memset((void *)world->pools_by_tag, 0, sizeof world->pools_by_tag);
    memset((void *)world->pools_by_graph, 0, sizeof world->pools_by_graph);
    for (int32_t i = 0; i < world->pool_count; i++) {
        snw_instance_pool *pool = world->pools[i];
        SNW_ASSERT(!world->pools_by_tag[pool->tag]);
        pool->range = i;
        world->pools_by_tag[pool->tag] = pool;
        world->pools_by_graph[find_in_graph_table(world, pool->graph)] = pool;
    }
    world->has_gpu_clips = false;
    snw_layout_changed(world);
}

uint32_t snw_free_tag(const snw_world *world) {
    uint32_t tag = 0;
    while (world->pools_by_tag[tag])
        tag++;
    return tag;
}

static void discard_pool(snw_world *world, snw_instance_pool *pool) {
    for (int32_t i = 0; i < pool->graph->clip_count; i++)
        snw_clip_table_remove(&world->clips, pool->clip_ids[i]);
    // Only a pool that was there at the last update has events, so there is always room.
    if (pool->has_events)
        world->departed[world->departed_count++] = snw_graph_retain(pool->graph);
    snw_instance_pool_destroy(pool);
}

// The memory that pools share only ever grows, so that loading and unloading levels does not allocate it again and
// again. A part that is large enough already stays NULL here.
typedef struct shared_memory {
    snw_clip_table clips;
    snw_event *events;
    size_t event_capacity;
    snw_ground_probe *probes;
    snw_instance *probe_owners;
    size_t probe_capacity;
    snw_closing *closings;
    int32_t closing_capacity;
} shared_memory;

// What the world will have once a pool is installed.
typedef struct shared_needs {
    int32_t pool_count;
    snw_event_room event_room;
    int32_t new_clips;
    int32_t new_closings;
} shared_needs;

static bool has_windows(const snw_instance_pool *pool) {
    for (int32_t i = 0; i < pool->repertoire.set_count; i++)
        if (pool->repertoire.sets[i].set->has_windows)
            return true;
    return false;
}

// A load cannot allocate, so there is room for each instance to lose a few windows between two updates.
static bool allocate_closings(const snw_world *world, const shared_needs *needs, shared_memory *memory) {
    enum { PER_INSTANCE = 2, LEAST = 256 };
    int64_t instances = 0;
    for (int32_t i = 0; i < needs->pool_count; i++)
        if (has_windows(world->pools[i]))
            instances += world->pools[i]->capacity;
    int64_t count = instances > 0 ? LEAST + PER_INSTANCE * SNW_MIN(instances, world->desc.max_instances) : 0;
    count = SNW_MAX(count, (int64_t)world->closings.count + needs->new_closings);
    if (count <= world->closings.capacity)
        return true;
    memory->closing_capacity = (int32_t)SNW_MIN(count, SNW_MAX_EVENTS);
    memory->closings = snw_allocate(world->desc.allocator, (size_t)memory->closing_capacity, sizeof *memory->closings);
    return memory->closings != NULL;
}

static bool allocate_probes(const snw_world *world, int32_t pool_count, shared_memory *memory) {
    uint64_t count = 0;
    for (int32_t i = 0; i < pool_count; i++)
        count += (uint64_t)world->pools[i]->capacity * (uint64_t)world->pools[i]->graph->probe_count;
    if (count <= world->probe_capacity)
        return true;
    if (count >= INT32_MAX)
        return false;
    memory->probe_capacity = (size_t)count;
    memory->probes = snw_allocate(world->desc.allocator, memory->probe_capacity, sizeof *memory->probes);
    memory->probe_owners = snw_allocate(world->desc.allocator, memory->probe_capacity, sizeof *memory->probe_owners);
    return memory->probes && memory->probe_owners;
}

static bool allocate_shared_memory(const snw_world *world, const shared_needs *needs, shared_memory *memory) {
    const snw_allocator *allocator = world->desc.allocator;
    if (needs->new_clips > world->clips.free_count &&
        !snw_clip_table_copy_larger(&world->clips, needs->new_clips, allocator, &memory->clips))
        return false;
    memory->event_capacity = snw_event_memory_size(&world->desc, needs->event_room);
    if (memory->event_capacity > world->event_capacity) {
        memory->events = snw_allocate_event_memory(&world->desc, memory->event_capacity);
        if (!memory->events)
            return false;
    }
    return allocate_probes(world, needs->pool_count, memory) && allocate_closings(world, needs, memory);
}

static void adopt_shared_memory(snw_world *world, const shared_memory *memory) {
    const snw_allocator *allocator = world->desc.allocator;
    if (memory->clips.sources) {
        snw_clip_table_free(&world->clips, allocator);
        world->clips = memory->clips;
    }
    if (memory->events)
        snw_replace_event_memory(world, memory->events, memory->event_capacity);
    if (memory->closings) {
        for (int32_t i = 0; i < world->closings.count; i++)
            memory->closings[i] = world->closings.items[i];
        snw_release(allocator, world->closings.items);
        world->closings.items = memory->closings;
        world->closings.capacity = memory->closing_capacity;
    }
    if (memory->probes) {
        snw_release(allocator, world->probes);
        snw_release(allocator, world->probe_owners);
        world->probes = memory->probes;
        world->probe_owners = memory->probe_owners;
        world->probe_capacity = memory->probe_capacity;
    }
}

// Grows all of it or none.
static bool grow_shared_memory(snw_world *world, const shared_needs *needs) {
    shared_memory memory = {0};
    if (allocate_shared_memory(world, needs, &memory)) {
        adopt_shared_memory(world, &memory);
        return true;
    }
    const snw_allocator *allocator = world->desc.allocator;
    snw_clip_table_free(&memory.clips, allocator);
    snw_release(allocator, memory.events);
    snw_release(allocator, memory.closings);
    snw_release(allocator, memory.probes);
    snw_release(allocator, memory.probe_owners);
    return false;
}

bool snw_grow_shared_memory(snw_world *world, int32_t new_clips) {
    shared_needs needs = {.pool_count = world->pool_count, .event_room = world->event_room, .new_clips = new_clips};
    return grow_shared_memory(world, &needs);
}

bool snw_install_pool(snw_world *world, snw_instance_pool *pool, snw_instance_pool *old, int32_t new_closings) {
    int32_t range = old ? old->range : world->pool_count;
    int32_t count = SNW_MAX(world->pool_count, range + 1);
    world->pools[range] = pool;
    snw_event_room room = snw_choose_event_room(&world->desc, world->pools, count);
    shared_needs needs = {
        .pool_count = count, .event_room = room, .new_clips = pool->graph->clip_count, .new_closings = new_closings};
    if (!grow_shared_memory(world, &needs)) {
        world->pools[range] = old;
        return false;
    }

    pool->tag = old ? old->tag : snw_free_tag(world);
    pool->generation_base = old ? old->generation_base : world->generation_base;
    if (old)
        discard_pool(world, old);
    snw_add_table_clips(&world->clips, pool->graph, pool->clip_ids, pool->clip_indices);
    for (int32_t i = 0; i < pool->graph->clip_count; i++)
        world->clips.sources[pool->clip_indices[i]].expanded = pool->expanded_clips[i];
    world->event_room = room;
    world->pool_count = count;
    snw_index_pools(world);
    return true;
}

// 0 means as many as the world holds.
static int32_t settle_capacity(const snw_world *world, int32_t capacity) {
    return capacity == 0 ? world->desc.max_instances : SNW_MIN(capacity, world->desc.max_instances);
}

snw_status snw_world_register(snw_world *world, const snw_graph *graph, int32_t capacity, snw_error *error) {
    if (!graph)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the graph is NULL");
    if (graph->info.layer_count == 0)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, SNW_NOT_A_GRAPH);
    if (capacity < 0)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a capacity must not be negative");
    if (snw_find_pool(world, graph))
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "the graph is registered already; snw_world_set_capacity changes its capacity");
    if (world->pool_count == SNW_MAX_GRAPHS)
        return snw_set_error(error, SNW_ERROR_LIMIT,
                             "a world holds at most %d graphs; snw_world_unregister removes one that is done with",
                             SNW_MAX_GRAPHS);
    capacity = settle_capacity(world, capacity);
    snw_instance_pool *pool = snw_instance_pool_create(&world->desc, &world->library_clips, graph, capacity, capacity);
    if (pool && snw_install_pool(world, pool, NULL, 0))
        return SNW_OK;
    snw_instance_pool_destroy(pool);
    return snw_set_memory_error(error);
}

static void copy_instance(snw_instance_pool *pool, const snw_instance_pool *old, uint32_t index) {
    const snw_graph *graph = pool->graph;
    memcpy(snw_instance_bytes(pool, index), snw_instance_bytes(old, index), (size_t)graph->instance_size);
    if (pool->histories)
        memcpy(snw_instance_history(pool, index), snw_instance_history(old, index), (size_t)graph->history_size);
    if (pool->last_frames)
        memcpy(snw_last_frame_of(pool, index), snw_last_frame_of(old, index), pool->last_frame_size);
    if (pool->kept_poses)
        memcpy(snw_kept_pose(pool, index), snw_kept_pose(old, index), snw_kept_groups(pool, index) * sizeof(snw_group));
}

snw_status snw_world_set_capacity(snw_world *world, const snw_graph *graph, int32_t capacity, snw_error *error) {
    snw_instance_pool *old = snw_find_pool(world, graph);
    if (!old)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the graph is not registered");
    if (capacity < 0)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "a capacity must not be negative");
    capacity = settle_capacity(world, capacity);
    if (capacity < old->alive)
        return snw_set_error(error, SNW_ERROR_FULL, "the graph has %d instances, which is more than a capacity of %d",
                             old->alive, capacity);
    if (capacity == old->capacity)
        return SNW_OK;

    snw_instance_pool *pool =
        snw_instance_pool_create(&world->desc, &world->library_clips, graph, capacity, SNW_MAX(capacity, old->used));
    if (!pool)
        return snw_set_memory_error(error);
    snw_adopt_records(pool, old);
    pool->gpu_range = old->gpu_range;
    for (int32_t place = 0; place < pool->alive; place++)
        copy_instance(pool, old, pool->order[place]);
    if (snw_copy_added_sets(pool, old) && snw_copy_bodies(pool, old, world->desc.worker_count) &&
        snw_install_pool(world, pool, old, 0))
        return SNW_OK;
    snw_instance_pool_destroy(pool);
    return snw_set_memory_error(error);
}

// The highest generation that a pool has given out, counting on where they have gone round.
static uint64_t highest_generation(const snw_instance_pool *pool) {
    uint32_t unused = snw_unused_generation(pool);
    uint32_t most_spawns = 0;
    for (int32_t index = 0; index < pool->used; index++) {
        uint32_t spawns = (pool->records[index].generation + SNW_LAST_GENERATION - unused) % SNW_LAST_GENERATION;
        most_spawns = SNW_MAX(most_spawns, spawns);
    }
    return pool->generation_base + most_spawns;
}

snw_status snw_world_unregister(snw_world *world, const snw_graph *graph, snw_error *error) {
    snw_instance_pool *pool = snw_find_pool(world, graph);
    if (!pool)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the graph is not registered");
    uint64_t highest = highest_generation(pool);
    world->generation_base = SNW_MAX(world->generation_base, highest);
    world->instance_count -= pool->alive;
    world->pool_count--;
    for (int32_t i = pool->range; i < world->pool_count; i++)
        world->pools[i] = world->pools[i + 1];
    discard_pool(world, pool);
    // The room that is left needs no more memory than it had.
    world->event_room = snw_choose_event_room(&world->desc, world->pools, world->pool_count);
    snw_index_pools(world);
    return SNW_OK;
}
