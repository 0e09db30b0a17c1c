// Updating every instance, and the room for their events.
//
// Which events are kept must not depend on the workers, and yet no worker can have room for them all. So each has a
// share, and when that is full it leaves the rest of its instances as they are. Afterwards one thread goes through the
// chunks in order: it copies their events to the world's list, and updates any instances that were left straight into
// that list. A lone worker has no share, and leaves them all.
//
// Instances that lead or follow have been updated before any of that, and their events wait in a list of their own.
//
// An instance's events are sorted before the list is cut at its total, so every list has room for one more instance.
#include "world/misuse.h"
#include "world/record/recorder.h"

enum {
    LEAST_DEFAULT_EVENTS = 1024,
    CLIP_EVENTS_PER_INSTANCE = 4,
    DEFAULT_EVENTS_OF_ONE_INSTANCE = 1 << 16,
};

// An instance can leave every state that is current and enter as many, besides what its clips fire.
static int64_t default_event_total(const snw_world_desc *desc, snw_instance_pool *const *pools, int32_t count) {
    if (count == 0)
        return LEAST_DEFAULT_EVENTS;
    int64_t changes = 0;
    int64_t most_changes = 0; // of one instance
    for (int32_t i = 0; i < count; i++) {
        int64_t own = 2 * (int64_t)pools[i]->graph->most_current_states;
        changes += own * pools[i]->capacity;
        most_changes = SNW_MAX(most_changes, own);
    }
    changes = SNW_MIN(changes, most_changes * desc->max_instances);
    int64_t total = CLIP_EVENTS_PER_INSTANCE * (int64_t)desc->max_instances + changes;
    return SNW_MIN(SNW_MAX(total, LEAST_DEFAULT_EVENTS), SNW_MAX_EVENTS);
}

snw_event_room snw_choose_event_room(const snw_world_desc *desc, snw_instance_pool *const *pools, int32_t count) {
    snw_event_room room = {.total = desc->max_events, .per_instance = desc->max_events};
    if (desc->max_events == 0) {
        room.total = (int32_t)default_event_total(desc, pools, count);
        room.per_instance = SNW_MIN(room.total, DEFAULT_EVENTS_OF_ONE_INSTANCE);
    }
    if (snw_has_other_workers(desc))
        room.per_worker = room.total / desc->worker_count + 1;
    return room;
}

// Where a worker's list begins in the world's memory. Where that of one more worker would, the partners' does.
static size_t worker_list_at(snw_event_room room, int32_t worker) {
    size_t world_list = (size_t)room.total + (size_t)room.per_instance;
    size_t worker_list = room.per_worker > 0 ? (size_t)room.per_worker + (size_t)room.per_instance : 0;
    return world_list + (size_t)worker * worker_list;
}

size_t snw_event_memory_size(const snw_world_desc *desc, snw_event_room room) {
    size_t partners_list = desc->max_follows > 0 ? (size_t)room.total + (size_t)room.per_instance : 0;
    return worker_list_at(room, desc->worker_count) + partners_list;
}

snw_event *snw_allocate_event_memory(const snw_world_desc *desc, size_t size) {
    return snw_allocate(desc->allocator, size, sizeof(snw_event) + sizeof(const snw_event_detail *));
}

// An empty list, from a place in the world's memory.
static snw_event_list list_at(const snw_world *world, size_t at) {
    const snw_event_detail **details = (void *)(world->event_memory + world->event_capacity);
    return (snw_event_list){.events = world->event_memory + at, .details = details + at};
}

void snw_replace_event_memory(snw_world *world, snw_event *memory, size_t size) {
    // A game may register a graph, by spawning it, while it goes through the events.
    bool is_being_read = world->events == world->event_memory && world->event_count > 0;
    if (!is_being_read)
        snw_release(world->desc.allocator, world->event_memory);
    if (world->event_count == 0)
        world->events = memory;
    world->event_memory = memory;
    world->event_capacity = size;
}

void snw_clear_events(snw_world *world) {
    if (world->events != world->event_memory)
        snw_release(world->desc.allocator, world->events);
    world->events = world->event_memory;
    world->event_count = 0;
    world->events_dropped = 0;
    for (int32_t i = 0; i < world->departed_count; i++)
        snw_graph_destroy(world->departed[i]);
    world->departed_count = 0;
    snw_destroy_libraries(world->departed_libraries);
    world->departed_libraries = NULL;
    for (int32_t i = 0; i < world->pool_count; i++)
        world->pools[i]->has_events = false;
}

// It also fetches the body of the instance at `later_place`, if there is one.
static float find_stride(const snw_instance_pool *pool, uint32_t index, int32_t later_place) {
    if (later_place < pool->awake)
        SNW_PREFETCH(snw_body_of(pool, pool->order[later_place]));
    const snw_body *body = snw_body_of(pool, index);
    return body ? snw_body_stride(body) : 0;
}

// Returns false for an instance that is not a partner.
static bool take_partner_events(const snw_follows *follows, snw_instance instance, snw_event_list *list) {
    const snw_partner *partner = snw_find_partner(follows, instance);
    for (int32_t i = 0; partner && i < partner->event_count; i++)
        snw_append_event(list, &follows->events.events[partner->first_event + i],
                         follows->events.details[partner->first_event + i]);
    return partner != NULL;
}

SNW_INLINE void update_places(const snw_world *world, snw_updated_chunk *chunk, int64_t ticks, int32_t stop_at,
                              bool has_partners, snw_event_list *list) {
    enum { LOOK_AHEAD = 8 };
    const snw_instance_pool *pool = chunk->pool;
    const snw_event_room room = world->event_room;
    snw_update_time time = {.ticks = ticks};
    int32_t place = chunk->next_place;
    for (; place < chunk->end_place && list->count < stop_at; place++) {
        if (place + LOOK_AHEAD < chunk->end_place)
            snw_prefetch_instance(pool, pool->order[place + LOOK_AHEAD]);
        uint32_t index = pool->order[place];
        snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
        list->capacity = list->count < room.total ? list->count + room.per_instance : 0;
        if (has_partners && take_partner_events(&world->follows, snw_make_handle(pool, index), list))
            continue;
        if (pool->records[index].closings)
            snw_tell_closings(&world->closings, &pool->records[index], list);
        if (pool->bodies)
            time.stride = find_stride(pool, index, place + LOOK_AHEAD);
        snw_update_instance(&animator, &time, snw_make_handle(pool, index), list);
    }
    chunk->next_place = place;
}

// Updates a chunk's instances until the list holds `stop_at` events. An instance that starts past the room's total has
// all of its own dropped.
static void update_instances(const snw_world *world, snw_updated_chunk *chunk, int64_t ticks, int32_t stop_at,
                             snw_event_list *list) {
    if (world->follows.count > 0 && world->follows.has_partners[chunk->pool->tag])
        update_places(world, chunk, ticks, stop_at, true, list);
    else
        update_places(world, chunk, ticks, stop_at, false, list);
}

static void update_chunk(const snw_job *job, int32_t worker, const snw_chunk *chunk) {
    snw_world *world = job->world;
    snw_event_room room = world->event_room;
    int32_t first_event = world->workers[worker].event_count;
    snw_event_list list = list_at(world, worker_list_at(room, worker));
    list.count = first_event;
    snw_updated_chunk *done = &world->chunks[chunk->number];
    *done = (snw_updated_chunk){.pool = chunk->pool, .next_place = chunk->first, .end_place = chunk->end};
    update_instances(world, done, *(const int64_t *)job->data, room.per_worker, &list);
    done->events = list.events + first_event;
    done->details = list.details + first_event;
    done->event_count = list.count - first_event;
    done->dropped = list.dropped;
    world->workers[worker].event_count = list.count;
}

static void finish_chunk(const snw_world *world, snw_updated_chunk *chunk, int64_t ticks, snw_event_list *list) {
    int32_t count_before = list->count;
    int32_t kept = SNW_MIN(chunk->event_count, SNW_MAX(world->event_room.total - list->count, 0));
    for (int32_t i = 0; i < kept; i++) {
        list->events[list->count + i] = chunk->events[i];
        list->details[list->count + i] = chunk->details[i];
    }
    list->count += kept;
    list->dropped += chunk->dropped + chunk->event_count - kept;
    update_instances(world, chunk, ticks, INT32_MAX, list);
    chunk->pool->has_events |= list->count > count_before;
}

snw_status snw_world_update(snw_world *world, float dt) {
    if (!snw_is_duration(dt))
        return snw_refuse_seconds(world, __func__, "dt", dt);
    int64_t ticks = snw_ticks(dt);
    if (world->recorder)
        snw_log_update(world->recorder, dt);
    snw_clear_events(world);
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        world->workers[w].event_count = 0;
    world->follows.events = list_at(world, worker_list_at(world->event_room, world->desc.worker_count));
    if (world->follows.count > 0)
        snw_update_partners(world, ticks);
    snw_job job = {.world = world, .run = update_chunk, .data = &ticks, .chunk_size = SNW_UPDATE_CHUNK};
    snw_run_job(&job);

    snw_event_list list = list_at(world, 0);
    list.dropped = world->closings.dropped + world->follows.events.dropped;
    world->details = list.details;
    for (int32_t i = 0; i < job.chunk_count; i++)
        finish_chunk(world, &world->chunks[i], ticks, &list);
    world->event_count = SNW_MIN(list.count, world->event_room.total);
    world->events_dropped = list.dropped + list.count - world->event_count;

    world->closings.dropped = 0;
    snw_sweep_closings(world);
    world->has_probes = false;
    world->counters.updated = 0;
    for (int32_t i = 0; i < world->pool_count; i++)
        world->counters.updated += world->pools[i]->awake;
    return SNW_OK;
}

const snw_event *snw_world_events(const snw_world *world, int32_t *count, int64_t *dropped) {
    *count = world->event_count;
    if (dropped)
        *dropped = world->events_dropped;
    return world->events;
}

const snw_event_detail *snw_world_event_data(const snw_world *world, int32_t event) {
    return snw_is_index(event, world->event_count) ? world->details[event] : NULL;
}
