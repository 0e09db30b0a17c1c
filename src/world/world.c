// A world's lifetime, its instances' lifetimes, and where they lie in the joint buffer.
#include "world/world.h"

#include "core/error.h"

#include <string.h>

static bool settle_desc(snw_world_desc *desc, snw_error *error) {
    desc->max_instances = desc->max_instances ? desc->max_instances : 1024;
    desc->worker_count = desc->worker_count ? desc->worker_count : 1;
    if (!snw_check_array(desc, desc->max_instances, SNW_MAX_INSTANCES, "instances", error) ||
        !snw_check_array(desc, desc->worker_count, SNW_MAX_WORKERS, "workers", error) ||
        !snw_check_array(desc, desc->max_events, 4 * (int64_t)SNW_MAX_INSTANCES, "events", error))
        return false;
    desc->max_events = desc->max_events ? desc->max_events : SNW_MAX(4 * desc->max_instances, 1024);
    return true;
}

static bool allocate_world(snw_world *world) {
    const snw_world_desc *desc = &world->desc;
    snw_arena *arena = &world->arena;
    world->flocks = SNW_NEW(arena, snw_flock *, SNW_MAX_GRAPHS);
    world->ranges = SNW_NEW(arena, snw_range, SNW_MAX_GRAPHS);
    world->drawn = SNW_NEW(arena, snw_instance, desc->max_instances);
    world->chunks = SNW_NEW(arena, snw_chunk_events, desc->max_instances / SNW_UPDATE_CHUNK + SNW_MAX_GRAPHS);
    world->workers = SNW_NEW(arena, snw_worker, desc->worker_count);
    // An instance that starts below the limit has as much room again, so that what fits does not depend on the workers.
    for (int32_t w = 0; w < desc->worker_count && !arena->failed; w++)
        world->workers[w].events.events = SNW_NEW(arena, snw_event, 2 * (size_t)desc->max_events);
    if (!arena->failed)
        world->events =
            desc->worker_count == 1 ? world->workers[0].events.events : SNW_NEW(arena, snw_event, desc->max_events);
    return !arena->failed;
}

snw_world *snw_world_create(const snw_world_desc *desc, snw_error *error) {
    _Static_assert(SNW_MAX_GRAPHS <= 1 << SNW_FLOCK_BITS && SNW_MAX_INSTANCES <= 1 << SNW_HOME_BITS,
                   "a handle has room");
    snw_world_desc data;
    if (!SNW_READ_DESC(snw_world_desc, &data, desc, error) || !settle_desc(&data, error))
        return NULL;
    const snw_kernels *kernels = snw_find_kernels(data.kernels);
    if (!kernels)
        return (void)snw_fail(error, SNW_ERROR_UNSUPPORTED, "kernel set %d cannot run here", (int)data.kernels), NULL;
    snw_arena arena = snw_arena_make(data.allocator);
    snw_world *world = SNW_NEW(&arena, snw_world, 1);
    if (world) {
        data.allocator = &world->arena.allocator;
        *world = (snw_world){.arena = arena, .desc = data, .kernels = kernels};
    }
    if (world && allocate_world(world))
        return world;
    snw_world_destroy(world);
    return (void)snw_fail_memory(error), NULL;
}

void snw_world_destroy(snw_world *world) {
    if (!world)
        return;
    for (int32_t i = 0; i < world->flock_count; i++)
        snw_flock_destroy(world->flocks[i]);
    snw_release(world->desc.allocator, world->probes);
    snw_release(world->desc.allocator, world->probe_owners);
    snw_arena_free(&world->arena);
}

int32_t snw_find_flock(const snw_world *world, const snw_graph *graph) {
    for (int32_t i = 0; i < world->flock_count; i++)
        if (world->flocks[i]->graph == graph)
            return i;
    return SNW_NONE;
}

static bool make_room_for_probes(snw_world *world, const snw_flock *added) {
    uint64_t count = (uint64_t)added->capacity * (uint64_t)added->graph->probe_count;
    for (int32_t i = 0; i < world->flock_count; i++)
        count += (uint64_t)world->flocks[i]->capacity * (uint64_t)world->flocks[i]->graph->probe_count;
    const snw_allocator *allocator = world->desc.allocator;
    snw_ground_probe *probes = count < INT32_MAX ? snw_allocate(allocator, (size_t)count, sizeof *probes) : NULL;
    snw_instance *owners = probes ? snw_allocate(allocator, (size_t)count, sizeof *owners) : NULL;
    snw_release(allocator, owners ? world->probes : probes);
    if (!owners)
        return false;
    snw_release(allocator, world->probe_owners);
    world->probes = probes;
    world->probe_owners = owners;
    return true;
}

bool snw_install_flock(snw_world *world, int32_t index, snw_flock *flock) {
    if (flock->graph->probe_count > 0 && !make_room_for_probes(world, flock))
        return false;
    world->flocks[index] = flock;
    world->flock_count = SNW_MAX(world->flock_count, index + 1);
    snw_layout_changed(world);
    return true;
}

snw_status snw_world_register(snw_world *world, const snw_graph *graph, int32_t capacity, snw_error *error) {
    if (!graph || capacity < 0 || snw_find_flock(world, graph) != SNW_NONE)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "%s",
                              !graph         ? "the graph is NULL"
                              : capacity < 0 ? "a capacity must not be negative"
                                             : "the graph is registered already"),
               SNW_ERROR_ARGUMENT;
    if (world->flock_count == SNW_MAX_GRAPHS)
        return (void)snw_fail(error, SNW_ERROR_LIMIT, "a world holds at most %d graphs", SNW_MAX_GRAPHS),
               SNW_ERROR_LIMIT;
    snw_flock *flock = snw_flock_create(
        world, graph, capacity ? SNW_MIN(capacity, world->desc.max_instances) : world->desc.max_instances);
    if (flock && snw_install_flock(world, world->flock_count, flock))
        return SNW_OK;
    snw_flock_destroy(flock);
    return (void)snw_fail_memory(error), SNW_ERROR_MEMORY;
}

snw_instance snw_spawn(snw_world *world, const snw_graph *graph, snw_error *error) {
    const snw_instance none = {0};
    if (world->instance_count == world->desc.max_instances)
        return (void)snw_fail(error, SNW_ERROR_FULL, "the world is full at %d instances; raise max_instances",
                              world->instance_count),
               none;
    int32_t index = snw_find_flock(world, graph);
    if (index == SNW_NONE && snw_world_register(world, graph, 0, error) != SNW_OK)
        return none;
    index = index == SNW_NONE ? world->flock_count - 1 : index;
    snw_flock *flock = world->flocks[index];
    if (flock->count == flock->capacity)
        return (void)snw_fail(error, SNW_ERROR_FULL,
                              "the graph is full at %d instances; register it with a larger capacity", flock->count),
               none;
    if (flock->count == flock->used) {
        flock->order[flock->used] = (uint32_t)flock->used;
        flock->members[flock->used++] = (snw_member){0};
    }
    uint32_t home = flock->order[flock->count];
    snw_member *member = &flock->members[home];
    member->generation = member->generation % ((1U << SNW_GENERATION_BITS) - 1) + 1;
    member->group = 0;
    snw_flock_swap(flock, flock->count++, flock->awake++);
    snw_flock_reset_view(flock, home);
    memcpy(snw_flock_state(flock, home), graph->initial_state, (size_t)graph->state_size);
    world->instance_count++;
    snw_layout_changed(world);
    return snw_make_handle(flock, index, home);
}

snw_status snw_kill(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    snw_set_asleep(world, instance, true);
    snw_flock_swap(found.flock, (int32_t)found.member->place, --found.flock->count);
    world->instance_count--;
    snw_layout_changed(world);
    return SNW_OK;
}

const snw_graph *snw_get_graph(const snw_world *world, snw_instance instance) {
    snw_found found;
    return snw_find(world, instance, &found) ? found.flock->graph : NULL;
}

const snw_layout *snw_world_layout(snw_world *world) {
    if (world->is_laid_out)
        return &world->layout;
    snw_layout layout = {world->ranges, world->drawn, world->flock_count, 0, 0, 0};
    for (int32_t f = 0; f < world->flock_count; f++) {
        snw_flock *flock = world->flocks[f];
        const snw_skeleton_desc *rig = &flock->graph->skeleton->data;
        snw_range range = {flock->graph,        layout.instance_count, 0, rig->bind_count, rig->channel_count,
                           layout.matrix_count, layout.channel_count};
        for (int32_t place = 0; place < flock->awake; place++) {
            uint32_t home = flock->order[place];
            flock->members[home].index = flock->members[home].is_hidden ? SNW_NONE : range.instance_count;
            if (flock->members[home].is_hidden)
                continue;
            flock->drawn[range.instance_count++] = home;
            world->drawn[layout.instance_count++] = snw_make_handle(flock, f, home);
        }
        layout.matrix_count += (uint64_t)range.instance_count * (uint64_t)range.matrix_stride;
        layout.channel_count += (uint64_t)range.instance_count * (uint64_t)range.channel_stride;
        world->ranges[f] = range;
    }
    world->layout = layout;
    world->is_laid_out = true;
    return &world->layout;
}

int32_t snw_get_index(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find(world, instance, &found) || found.member->is_hidden ||
        found.member->place >= (uint32_t)found.flock->awake)
        return SNW_NONE;
    int32_t first = snw_world_layout(world)->ranges[snw_handle_flock(instance)].first_instance;
    return first + found.member->index;
}

const snw_counters *snw_world_counters(snw_world *world) {
    world->counters.instances = world->instance_count;
    world->counters.never_drawn = -snw_world_layout(world)->instance_count;
    for (int32_t f = 0; f < world->flock_count; f++)
        world->counters.never_drawn += world->flocks[f]->awake;
    return &world->counters;
}

const char *snw_world_kernels(const snw_world *world) {
    return world->kernels->name;
}
