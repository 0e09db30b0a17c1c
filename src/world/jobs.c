// Splitting work into chunks of instances. Each worker takes the next chunk that no other has, until none is left.
#include "world/world.h"

static int32_t instances_in_job(const snw_job *job, const snw_instance_pool *pool) {
    return job->is_over_drawn ? job->world->ranges[pool->range].instance_count : pool->awake;
}

static void work_on_job(void *context, int32_t worker) {
    snw_job *job = context;
    const snw_world *world = job->world;
    int32_t range = 0; // a worker's chunks come in increasing order, so this only moves on
    for (int32_t number = snw_take_chunk(&job->next_chunk); number < job->chunk_count;
         number = snw_take_chunk(&job->next_chunk)) {
        while (range + 1 < world->pool_count && world->pools[range + 1]->first_chunk <= number)
            range++;
        snw_instance_pool *pool = world->pools[range];
        int32_t first = (number - pool->first_chunk) * job->chunk_size;
        int32_t end = SNW_MIN(first + job->chunk_size, instances_in_job(job, pool));
        job->run(job, worker, &(snw_chunk){.pool = pool, .number = number, .first = first, .end = end});
    }
}

void snw_run_workers(const snw_world *world, snw_task_fn *task, void *context, int32_t chunk_count) {
    if (snw_has_other_workers(&world->desc) && chunk_count > 1)
        world->desc.parallel(world->desc.parallel_user, task, context, SNW_MIN(world->desc.worker_count, chunk_count));
    else
        task(context, 0);
}

void snw_run_job(snw_job *job) {
    const snw_world *world = job->world;
    for (int32_t i = 0; i < world->pool_count; i++) {
        snw_instance_pool *pool = world->pools[i];
        pool->first_chunk = job->chunk_count;
        job->chunk_count += (instances_in_job(job, pool) + job->chunk_size - 1) / job->chunk_size;
    }
    snw_run_workers(world, work_on_job, job, job->chunk_count);
}
