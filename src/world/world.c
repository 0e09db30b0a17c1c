// A world's lifetime, and those of its instances.
#include "world/gpu.h"
#include "world/misuse.h"
#include "world/record/recorder.h"

enum { DEFAULT_MAX_INSTANCES = 1024, DEFAULT_EXPANDED_BYTES = 512 << 10 };

static bool settle_desc(snw_world_desc *desc, snw_error *error) {
    if (desc->max_instances == 0)
        desc->max_instances = DEFAULT_MAX_INSTANCES;
    if (desc->worker_count == 0)
        desc->worker_count = 1;
    if (desc->max_expanded_bytes == 0)
        desc->max_expanded_bytes = DEFAULT_EXPANDED_BYTES;
    if (desc->max_expanded_bytes < SNW_NONE)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "`max_expanded_bytes` is negative; SNW_NONE is for none");
    desc->max_expanded_bytes = SNW_MIN(desc->max_expanded_bytes, INT32_MAX);
    return snw_check_array(desc, desc->max_instances, SNW_MAX_INSTANCES, "instances", error) &&
           snw_check_array(desc, desc->worker_count, SNW_MAX_WORKERS, "workers", error) &&
           snw_check_array(desc, desc->max_follows, SNW_MAX_INSTANCES, "follows", error) &&
           snw_check_array(desc, desc->max_events, SNW_MAX_EVENTS, "events", error);
}

static bool allocate_world(snw_world *world) {
    const snw_world_desc *desc = &world->desc;
    snw_arena *arena = &world->arena;
    world->drawn = SNW_NEW(arena, snw_instance, desc->max_instances);
    // Each pool may end with a chunk that is not full.
    world->chunks = SNW_NEW(arena, snw_updated_chunk, desc->max_instances / SNW_UPDATE_CHUNK + SNW_MAX_GRAPHS);
    world->workers = SNW_NEW(arena, snw_worker, desc->worker_count);
    snw_make_follows(world);
    world->event_room = snw_choose_event_room(desc, NULL, 0);
    size_t size = snw_event_memory_size(desc, world->event_room);
    snw_replace_event_memory(world, snw_allocate_event_memory(desc, size), size);
    return !arena->failed && world->event_memory;
}

snw_world *snw_world_create(const snw_world_desc *desc, snw_error *error) {
    snw_world_desc data;
    if (!SNW_READ_DESC(snw_world_desc, &data, desc, error) || !settle_desc(&data, error))
        return NULL;
    const snw_kernels *kernels = snw_find_kernels(data.kernels);
    if (!kernels) {
        snw_set_error(error, SNW_ERROR_UNSUPPORTED, "kernel set %d cannot run here", (int)data.kernels);
        return NULL;
    }
    snw_arena arena = snw_arena_make(data.allocator);
    snw_world *world = SNW_NEW(&arena, snw_world, 1);
    if (world) {
        world->arena = arena;
        world->desc = data;
        world->desc.allocator = &world->arena.allocator;
        world->kernels = kernels;
        if (allocate_world(world))
            return world;
    }
    snw_world_destroy(world);
    snw_set_memory_error(error);
    return NULL;
}

void snw_world_destroy(snw_world *world) {
    if (!world)
        return;
    const snw_allocator *allocator = world->desc.allocator;
    snw_world_stop_recording(world, NULL);
    snw_clear_events(world);
    for (int32_t i = 0; i < world->pool_count; i++)
        snw_instance_pool_destroy(world->pools[i]);
    snw_destroy_libraries(world->libraries);
    snw_release(allocator, (void *)world->library_clips.clips);
    snw_clip_table_free(&world->clips, allocator);
    snw_destroy_gpu(world);
    snw_release(allocator, world->event_memory);
    snw_release(allocator, world->closings.items);
    snw_release(allocator, world->probes);
    snw_release(allocator, world->probe_owners);
    snw_arena_free(&world->arena);
}

snw_instance snw_spawn(snw_world *world, const snw_graph *graph, snw_error *error) {
    const snw_instance none = {0};
    if (world->instance_count == world->desc.max_instances) {
        snw_set_error(error, SNW_ERROR_FULL, "the world is full at %d instances; raise max_instances",
                      world->instance_count);
        return none;
    }
    snw_instance_pool *pool = snw_find_pool(world, graph);
    if (!pool) {
        if (snw_world_register(world, graph, 0, error) != SNW_OK)
            return none;
        pool = snw_find_pool(world, graph);
    }
    if (pool->alive == pool->capacity) {
        snw_set_error(error, SNW_ERROR_FULL,
                      "the graph is full at %d instances; give it a larger capacity with snw_world_set_capacity",
                      pool->alive);
        return none;
    }
    world->instance_count++;
    snw_layout_changed(world);
    return snw_make_handle(pool, snw_add_instance(pool));
}

snw_status snw_kill(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    snw_set_asleep(world, instance, true);
    snw_remove_instance(found.pool, found.index);
    world->instance_count--;
    snw_layout_changed(world);
    return SNW_OK;
}

const snw_graph *snw_get_graph(const snw_world *world, snw_instance instance) {
    snw_found found;
    return snw_find(world, instance, &found) ? found.pool->graph : NULL;
}

snw_status snw_set_user(snw_world *world, snw_instance instance, void *user) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    *snw_user_of(found.pool, found.index) = user;
    return SNW_OK;
}

void *snw_get_user(const snw_world *world, snw_instance instance) {
    snw_found found;
    return snw_find(world, instance, &found) ? *snw_user_of(found.pool, found.index) : NULL;
}

void *snw_pose_user(const snw_pose *pose) {
    return pose->user;
}

const snw_counters *snw_world_counters(snw_world *world) {
    int32_t awake = 0;
    for (int32_t i = 0; i < world->pool_count; i++)
        awake += world->pools[i]->awake;
    world->counters.instances = world->instance_count;
    world->counters.never_drawn = awake - snw_world_layout(world)->instance_count;
    return &world->counters;
}

const char *snw_world_kernels(const snw_world *world) {
    return world->kernels->name;
}
