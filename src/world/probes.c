// The rays that a game casts at the ground, between an update and an evaluation, for instances that plant their feet.
#include "world/world.h"

#include <string.h>

// Each instance has a place for its probes, whose length stays zero if it skips its modifiers.
static void probe_instance(const snw_world *world, const snw_instance_pool *pool, snw_worker_scratch *scratch,
                           int32_t draw_index) {
    uint32_t index = pool->drawn[draw_index];
    size_t first = snw_first_probe(pool, draw_index);
    size_t count = (size_t)pool->graph->probe_count;
    memset(world->probes + first, 0, count * sizeof *world->probes);
    for (size_t i = 0; i < count; i++)
        world->probe_owners[first + i] = snw_make_handle(pool, index);
    snw_detail detail = pool->records[index].detail;
    if (detail.skip_modifiers)
        return;

    snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    const snw_joint_set *joints = &pool->set->joints[detail.joint_level];
    snw_modifier_run run = {.pose = snw_pose_layers(world, pool, scratch, animator.bytes, joints),
                            .params = snw_params(&animator),
                            .history = snw_instance_history(pool, index),
                            .probes = world->probes + first};
    snw_pose_complete(run.pose, joints);
    snw_make_probes(pool->graph, &run);
}

static void probe_chunk(const snw_job *job, int32_t worker, snw_chunk chunk) {
    if (chunk.pool->graph->probe_count == 0)
        return;
    for (int32_t i = chunk.first; i < chunk.end; i++)
        probe_instance(job->world, chunk.pool, &chunk.pool->scratch[worker], i);
}

snw_ground_probe *snw_world_ground_probes(snw_world *world, int32_t *count, const snw_instance **owners) {
    const snw_layout *layout = snw_world_layout(world);
    *count = 0;
    for (int32_t i = 0; i < world->pool_count; i++) {
        world->pools[i]->first_probe = *count;
        *count += layout->ranges[i].instance_count * world->pools[i]->graph->probe_count;
    }
    snw_run_job(
        &(snw_job){.world = world, .run = probe_chunk, .is_over_drawn = true, .chunk_size = SNW_EVALUATE_CHUNK});
    world->has_probes = true;
    if (owners)
        *owners = world->probe_owners;
    return world->probes;
}
