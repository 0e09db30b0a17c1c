// Splitting work into chunks of instances, and the update that runs over them.
#include "world/world.h"

#include <string.h>

static int32_t job_size(const snw_job *job, int32_t flock) {
    return job->over_drawn ? job->world->ranges[flock].instance_count : job->world->flocks[flock]->awake;
}

static void work_on_job(void *context, int32_t worker) {
    snw_job *job = context;
    const snw_world *world = job->world;
    int32_t f = 0;
    for (int32_t chunk; (chunk = (int32_t)snw_references_add(&job->next_chunk, 1) - 1) < job->chunk_count;) {
        while (f + 1 < world->flock_count && world->flocks[f + 1]->first_chunk <= chunk)
            f++;
        int32_t first = (chunk - world->flocks[f]->first_chunk) * job->chunk_size;
        job->run(job, worker, f, first, SNW_MIN(first + job->chunk_size, job_size(job, f)));
    }
}

void snw_run_job(snw_job *job) {
    const snw_world *world = job->world;
    for (int32_t f = 0; f < world->flock_count; f++) {
        world->flocks[f]->first_chunk = job->chunk_count;
        job->chunk_count += (int32_t)((uint32_t)(job_size(job, f) + job->chunk_size - 1) / (uint32_t)job->chunk_size);
    }
    if (world->desc.parallel && world->desc.worker_count > 1 && job->chunk_count > 1) {
        world->desc.parallel(world->desc.parallel_user, work_on_job, job,
                             SNW_MIN(world->desc.worker_count, job->chunk_count));
        return;
    }
    for (int32_t f = 0; f < world->flock_count; f++)
        for (int32_t first = 0, size = job_size(job, f); first < size; first += job->chunk_size)
            job->run(job, 0, f, first, SNW_MIN(first + job->chunk_size, size));
}

static void update_chunk(const snw_job *job, int32_t worker, int32_t f, int32_t first, int32_t end) {
    enum { LOOK_AHEAD = 8 };
    const snw_world *world = job->world;
    const snw_flock *flock = world->flocks[f];
    const snw_graph *graph = flock->graph;
    int64_t ticks = *(const int64_t *)job->data;
    snw_event_list events = world->workers[worker].events;
    int32_t first_event = events.count, most = world->desc.max_events;
    events.dropped = 0;
    for (int32_t place = first; place < end; place++) {
        uint32_t home = flock->order[place];
        if (place + LOOK_AHEAD < end)
            snw_flock_prefetch(flock, flock->order[place + LOOK_AHEAD]);
        events.capacity = events.count < most ? events.count + most : 0;
        snw_state_update(graph, snw_flock_state(flock, home), ticks, snw_make_handle(flock, f, home), &events);
        snw_history *history = snw_flock_history(flock, home);
        if (history)
            history->ticks = SNW_MIN(history->ticks + ticks, SNW_LONGEST_STEP);
    }
    world->workers[worker].events = events;
    world->chunks[flock->first_chunk + first / SNW_UPDATE_CHUNK] =
        (snw_chunk_events){worker, first_event, events.count - first_event, events.dropped};
}

snw_status snw_world_update(snw_world *world, float dt) {
    if (!(dt >= 0 && dt <= SNW_MAX_STEP_SECONDS))
        return SNW_ERROR_ARGUMENT;
    int64_t ticks = snw_ticks(dt);
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        world->workers[w].events.count = 0;
    snw_job job = {.world = world, .run = update_chunk, .chunk_size = SNW_UPDATE_CHUNK, .data = &ticks};
    snw_run_job(&job);

    world->has_probes = false;
    world->event_count = 0;
    world->events_dropped = 0;
    for (const snw_chunk_events *chunk = world->chunks; chunk < world->chunks + job.chunk_count; chunk++) {
        int32_t kept = SNW_MIN(chunk->count, world->desc.max_events - world->event_count);
        if (kept > 0 && world->desc.worker_count > 1)
            memcpy(world->events + world->event_count, world->workers[chunk->worker].events.events + chunk->first,
                   (size_t)kept * sizeof(snw_event));
        world->event_count += kept;
        world->events_dropped += chunk->dropped + chunk->count - kept;
    }
    world->counters.updated = 0;
    for (int32_t f = 0; f < world->flock_count; f++)
        world->counters.updated += world->flocks[f]->awake;
    return SNW_OK;
}

const snw_event *snw_world_events(const snw_world *world, int32_t *count, int64_t *dropped) {
    *count = world->event_count;
    if (dropped)
        *dropped = world->events_dropped;
    return world->events;
}
