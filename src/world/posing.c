// One instance's pose, and the settings that bear on it. Evaluate, queries and ground probes all start from here.
#include "world/misuse.h"

#include "core/assert.h"
#include "core/number.h"
#include "graph/update/emit.h"

snw_pose *snw_pose_layers(const snw_world *world, const snw_instance_pool *pool, snw_worker_scratch *scratch,
                          const uint8_t *bytes, const snw_joint_set *joints) {
    snw_program *program = &scratch->program;
    program->kernels = world->kernels;
    program->tables.clips = world->clips.sources;
    snw_program_begin(program, joints);
    snw_emitter emitter = {.graph = pool->graph,
                           .set = pool->set,
                           .clip_indices = pool->clip_indices,
                           .program = program,
                           .measured = scratch->measured};
    snw_emit_instance(&emitter, bytes);
    snw_program_run(program);
    SNW_ASSERT(program->depth == 1);
    return program->stack;
}

void snw_pose_modifiers(const snw_world *world, const snw_instance_pool *pool, uint32_t index, snw_history *history,
                        int64_t ahead, snw_pose *pose) {
    snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, index));
    snw_modifier_run run = {.pose = pose, .params = snw_params(&animator), .history = history};
    int32_t draw_index = pool->records[index].draw_index;
    if (world->has_probes && pool->graph->probe_count > 0 && draw_index != SNW_NONE)
        run.probes = world->probes + snw_first_probe(pool, draw_index);
    uint64_t age = history ? *snw_age(&animator) + (uint64_t)ahead : 0;
    snw_run_modifiers(pool->graph, &run, age);
}

snw_status snw_set_hooked(snw_world *world, snw_instance instance, bool is_hooked) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (is_hooked && !world->desc.hook)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "the world was created without a `hook`");
    found.record->is_hooked = is_hooked;
    return SNW_OK;
}

snw_status snw_set_placement(snw_world *world, snw_instance instance, const snw_matrix *model_to_world) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!model_to_world || snw_find_unusable(model_to_world, sizeof *model_to_world / sizeof(float)) >= 0)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "the matrix is NULL, holds NaN, or is larger than SNW_MAX_MAGNITUDE");
    snw_history *history = snw_instance_history(found.pool, found.index);
    if (history)
        history->world = *model_to_world;
    return SNW_OK;
}

snw_status snw_reset_history(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    snw_forget_history(found.pool, found.index);
    return SNW_OK;
}

static void shift_pool(snw_world *world, const snw_instance_pool *pool, snw_vec3 offset) {
    if (!pool->histories)
        return;
    for (int32_t place = 0; place < pool->alive; place++)
        snw_history_shift_origin(pool->graph, snw_instance_history(pool, pool->order[place]), offset);
    if (!world->has_probes)
        return;
    size_t end = snw_first_probe(pool, world->layout.ranges[pool->range].instance_count);
    for (size_t i = snw_first_probe(pool, 0); i < end; i++) {
        snw_ground_probe *probe = &world->probes[i];
        probe->origin = snw_vec3_add(probe->origin, offset);
        if (probe->hit)
            probe->point = snw_vec3_add(probe->point, offset);
    }
}

snw_status snw_world_shift_origin(snw_world *world, snw_vec3 offset) {
    if (!snw_is_usable_vector(offset))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "`offset` holds NaN, or is larger than SNW_MAX_MAGNITUDE");
    for (int32_t i = 0; i < world->pool_count; i++)
        shift_pool(world, world->pools[i], offset);
    return SNW_OK;
}
