// The rays that a game casts at the ground, between an update and an evaluation, for instances that plant their feet.
//
// Probes need a pose as far as the legs, and the evaluation then needs all of it. A crowd samples its legs twice, since
// keeping its poses would cost as much in memory traffic. A few heroes' poses stay in the cache, so the first instances
// of each graph are posed in full here, and the evaluation takes that pose if their bytes have not changed.
#include "world/world.h"

#include <string.h>

// An instance that has moved in a buffer which the caller keeps may get a new pose out of turn.
static bool may_be_posed(const snw_world *world, const snw_instance_pool *pool, uint32_t index) {
    if (world->poses_out_of_turn || snw_is_due(world, pool, index))
        return true;
    uint64_t place = snw_first_matrix(&world->ranges[pool->range], pool->records[index].draw_index);
    return !pool->kept_poses && snw_last_frame_of(pool, index)->first_matrix != place;
}

static bool needs_probes(const snw_world *world, const snw_instance_pool *pool, uint32_t index) {
    snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    if (pool->records[index].detail.skip_modifiers || !may_be_posed(world, pool, index))
        return false;
    return snw_wants_probes(pool->graph, snw_params(&animator));
}

static void probe_batch(const snw_poser *poser, const snw_joint_set *joints, snw_batch *batch) {
    const snw_instance_pool *pool = poser->pool;
    snw_modifier_run run;
    snw_gather_batch(poser, batch, joints, snw_groups_with_supports(pool, pool->coverage->probe_groups), &run);
    for (; run.count < batch->count; run.count++) {
        uint32_t index = batch->indices[run.count];
        snw_modified *instance = &run.instances[run.count];
        *instance = snw_prepare_modified(poser, index, snw_instance_history(pool, index));
        instance->probes = poser->world->probes + snw_first_probe(pool, pool->records[index].draw_index);
    }
    snw_make_probes(pool->graph, &run);
    batch->count = 0;
}

// Only as far as the legs, unless a blend of the user's may look at anything.
static snw_joint_set joints_to_probe(const snw_instance_pool *pool, int level) {
    snw_joint_set joints = pool->coverage->joints[level];
    if (pool->graph->custom_blend_count == 0) {
        joints.group_count = SNW_MIN(joints.group_count, snw_groups_with_supports(pool, pool->coverage->probe_groups));
        joints.channel_count = 0;
    }
    return joints;
}

static bool can_keep_pose(const snw_instance_pool *pool, uint32_t index) {
    const snw_instance_record *record = &pool->records[index];
    return record->draw_index < pool->probed_count && !record->has_face && !record->is_hooked;
}

static void pose_and_keep(const snw_poser *poser, uint32_t index, int level, snw_batch *batch) {
    const snw_instance_pool *pool = poser->pool;
    const snw_joint_set *joints = &pool->coverage->joints[level];
    snw_probed_pose *probed = &pool->probed[pool->records[index].draw_index];
    snw_pose_copy_joints(snw_pose_layers(poser, index, level, joints, batch), joints, &probed->pose);
    memcpy(probed->bytes, snw_instance_bytes(pool, index), (size_t)pool->graph->instance_size);
    probed->sample_count = poser->scratch->program.sample_count;
    probed->level = level;
    probed->is_valid = true;
}

snw_pose *snw_reuse_probed_pose(const snw_poser *poser, uint32_t index, int level, snw_batch *batch) {
    const snw_instance_pool *pool = poser->pool;
    if (poser->ahead > 0 || !can_keep_pose(pool, index))
        return NULL;
    const snw_probed_pose *probed = &pool->probed[pool->records[index].draw_index];
    if (!probed->is_valid || probed->level != level ||
        memcmp(probed->bytes, snw_instance_bytes(pool, index), (size_t)pool->graph->instance_size) != 0)
        return NULL;
    snw_program *program = &poser->scratch->program;
    program->stack->groups = batch->poses[batch->count];
    program->sample_count = probed->sample_count;
    batch->indices[batch->count++] = index;
    snw_pose_copy_joints(&probed->pose, &pool->coverage->joints[level], program->stack);
    return program->stack;
}

// Each instance has a place for its probes, whose length stays zero if it needs none.
static void probe_chunk(const snw_job *job, int32_t worker, const snw_chunk *chunk) {
    enum { AHEAD = 4 };
    const snw_world *world = job->world;
    const snw_instance_pool *pool = chunk->pool;
    size_t count = (size_t)pool->graph->probe_count;
    if (count == 0)
        return;
    const snw_poser poser = snw_make_poser(world, pool, worker, false);
    snw_joint_set joints[SNW_POSE_LEVELS];
    for (int level = 0; level < SNW_POSE_LEVELS; level++)
        joints[level] = joints_to_probe(pool, level);
    size_t chunk_probes = count * (size_t)(chunk->end - chunk->first);
    memset(world->probes + snw_first_probe(pool, chunk->first), 0, chunk_probes * sizeof *world->probes);

    for (int32_t draw_index = chunk->first; draw_index < chunk->end; draw_index++) {
        uint32_t index = pool->drawn[draw_index];
        snw_prefetch_instance(pool, pool->drawn[SNW_MIN(draw_index + AHEAD, chunk->end - 1)]);
        for (size_t i = 0; i < count; i++)
            world->probe_owners[snw_first_probe(pool, draw_index) + i] = snw_make_handle(pool, index);
        if (!needs_probes(world, pool, index))
            continue;
        snw_prefetch_history(pool, index);
        int level = snw_pose_level(pool, index, pool->records[index].detail.joint_level);
        snw_batch *batch = &poser.scratch->batches[level];
        if (snw_body_of(pool, index))
            batch = &poser.body_scratch->batches[level];
        if (!world->draws_ahead && can_keep_pose(pool, index))
            pose_and_keep(&poser, index, level, batch);
        else
            snw_pose_layers(&poser, index, level, &joints[level], batch);
        if (batch->count == SNW_LANES)
            probe_batch(&poser, &joints[level], batch);
    }
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        if (poser.scratch->batches[level].count > 0)
            probe_batch(&poser, &joints[level], &poser.scratch->batches[level]);
        if (poser.body_scratch && poser.body_scratch->batches[level].count > 0)
            probe_batch(&poser, &joints[level], &poser.body_scratch->batches[level]);
    }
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
    world->are_probes_used = false;
    if (owners)
        *owners = world->probe_owners;
    return world->probes;
}
