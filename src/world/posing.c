// Posing instances, and the settings that bear on it. Evaluate, queries and ground probes all start from here. Each
// instance's layers run on their own, and its modifiers with those of seven others.
#include "world/misuse.h"
#include "world/record/recorder.h"

#include "core/assert.h"
#include "core/number.h"

#include <string.h>

snw_poser snw_make_poser(const snw_world *world, const snw_instance_pool *pool, int32_t worker, bool is_query) {
    snw_worker_scratch *scratch = &pool->scratch[worker];
    scratch->program.kernels = world->kernels;
    scratch->program.tables.clips = world->clips.sources;
    scratch->emitter.animator.set = pool->graph->sets[0];
    scratch->emitter.shelf.now = world->evaluations;
    return (snw_poser){.world = world,
                       .pool = pool,
                       .scratch = scratch,
                       .body_scratch = pool->bodies ? &pool->bodies->scratch[worker] : NULL,
                       .is_query = is_query};
}

// What most instances need none of: another set, a library's clips, a copy that has run on to the time that is drawn,
// and a user pointer.
SNW_NOINLINE void prepare_unusual_pose(const snw_poser *poser, uint32_t index, snw_emitter *emitter) {
    snw_animator *animator = &emitter->animator;
    const snw_listed_set *set = snw_current_set(animator);
    animator->set = set->set;
    emitter->library_indices = set->library_indices;
    emitter->program->stack->user = *snw_user_of(poser->pool, index);
    if (emitter->is_whole) {
        snw_worker_scratch *scratch = poser->scratch;
        snw_find_whole_growing(animator, scratch->growing);
        scratch->whole = *emitter->program->whole;
        scratch->whole.growing = scratch->growing;
        snw_program_begin(emitter->program, &scratch->whole);
    }
    if (poser->ahead > 0) {
        animator->bytes = memcpy(poser->scratch->spare_bytes, animator->bytes, (size_t)animator->graph->instance_size);
        snw_coast_instance(animator, poser->ahead);
    }
}

void snw_begin_layers(const snw_poser *poser, uint32_t index, int level, const snw_joint_set *joints) {
    const snw_instance_pool *pool = poser->pool;
    const snw_instance_record *record = &pool->records[index];
    snw_emitter *emitter = &poser->scratch->emitter;
    snw_program *program = &poser->scratch->program;
    emitter->animator.bytes = snw_instance_bytes(pool, index);
    emitter->is_whole = level == SNW_WHOLE_LEVEL;
    uint32_t shelf = (uint32_t)record->draw_index / SNW_DRAW_BLOCK;
    emitter->shelf.count = !poser->is_query && shelf < (uint32_t)pool->shelf_count ? pool->offsets_per_shelf : 0;
    emitter->shelf.first = program->offset_capacity + (int32_t)shelf * emitter->shelf.count;
    snw_program_begin(program, joints);
    if (poser->ahead > 0 || pool->repertoire.set_count > 1 || emitter->is_whole || record->is_hooked ||
        program->tables.custom_blends)
        prepare_unusual_pose(poser, index, emitter);
}

snw_pose *snw_pose_layers(const snw_poser *poser, uint32_t index, int level, const snw_joint_set *joints,
                          snw_batch *batch) {
    const snw_instance_pool *pool = poser->pool;
    snw_program *program = &poser->scratch->program;
    program->stack->groups = batch->poses[batch->count];
    batch->indices[batch->count++] = index;
    snw_begin_layers(poser, index, level, joints);
    snw_emit_instance(&poser->scratch->emitter);
    snw_program_run(program);
    if (pool->records[index].has_face && joints->channel_count > 0)
        snw_apply_face(pool, index, program->stack->channels);
    SNW_ASSERT(program->depth == 1);
    return program->stack;
}

void snw_gather_poses(const snw_poser *poser, const snw_batch *batch, const snw_joint_set *joints,
                      int32_t group_count) {
    const snw_group *poses[SNW_LANES];
    for (int32_t lane = 0; lane < SNW_LANES; lane++)
        poses[lane] = batch->poses[lane < batch->count ? lane : 0];
    poser->world->kernels->gather(poses, joints, group_count, poser->scratch->locals);
}

static void fit_gathered(const snw_poser *poser, const snw_batch *batch, const snw_joint_set *joints,
                         int32_t group_count) {
    const snw_body_plan *plan = &poser->pool->bodies->figure.plan;
    SNW_ASSERT(group_count >= plan->group_count);
    snw_body_lanes bodies = snw_bodies_of_batch(poser->pool, batch);
    poser->world->kernels->fit(poser->scratch->locals, joints, group_count, plan, &bodies, poser->body_scratch->notes);
}

void snw_scatter_groups(const snw_poser *poser, const snw_batch *batch, int32_t group_count) {
    snw_group *poses[SNW_LANES];
    for (int32_t lane = 0; lane < SNW_LANES; lane++)
        poses[lane] = batch->poses[lane < batch->count ? lane : 0];
    poser->world->kernels->scatter(poser->scratch->locals, group_count, poses);
}

void snw_fit_pose(const snw_poser *poser, uint32_t index, snw_pose *pose, int32_t group_count) {
    if (!snw_body_of(poser->pool, index))
        return;
    const snw_batch batch = {.poses = {pose->groups}, .indices = {index}, .count = 1};
    snw_gather_poses(poser, &batch, &pose->skeleton->everything, group_count);
    fit_gathered(poser, &batch, &pose->skeleton->everything, group_count);
    snw_scatter_groups(poser, &batch, group_count);
}

void snw_gather_batch(const snw_poser *poser, const snw_batch *batch, const snw_joint_set *joints, int32_t group_count,
                      snw_modifier_run *run) {
    snw_gather_poses(poser, batch, joints, group_count);
    if (snw_body_of(poser->pool, batch->indices[0])) {
        fit_gathered(poser, batch, joints, group_count);
        joints = &poser->pool->graph->skeleton->everything;
    }
    run->solvers = snw_find_solvers(poser->world->kernels);
    run->lanes = (snw_lanes){.skeleton = poser->pool->graph->skeleton,
                             .locals = poser->scratch->locals,
                             .parts = joints->parts,
                             .shared = (snw_group *)joints->rest,
                             .notes = (void *)poser->scratch->program.stack->scratch};
    run->count = 0;
    run->whole_pose = NULL;
}

snw_ground_probe *snw_answered_probes(const snw_world *world, const snw_instance_pool *pool, uint32_t index) {
    int32_t draw_index = pool->records[index].draw_index;
    if (!world->has_probes || pool->graph->probe_count == 0 || draw_index == SNW_NONE)
        return NULL;
    return world->probes + snw_first_probe(pool, draw_index);
}

snw_modified snw_prepare_modified(const snw_poser *poser, uint32_t index, snw_history *history) {
    const snw_animator animator = {.graph = poser->pool->graph, .bytes = snw_instance_bytes(poser->pool, index)};
    snw_modified instance = {
        .params = snw_params(&animator), .placement = snw_placement(&animator), .history = history};
    if (history && instance.placement)
        history->world = *instance.placement;
    const snw_body *body = snw_body_of(poser->pool, index);
    if (body) {
        instance.measures = body->measures;
        instance.sockets = snw_body_sockets(poser->pool, body);
    }
    return instance;
}

static void add_to_run(const snw_poser *poser, uint32_t index, snw_modifier_run *run) {
    const snw_instance_pool *pool = poser->pool;
    snw_history *history = snw_instance_history(pool, index);
    if (history && poser->is_query) {
        size_t size = (size_t)pool->graph->history_size;
        history = memcpy(poser->scratch->spare_histories + (size_t)run->count * size, history, size);
    }
    snw_modified instance = snw_prepare_modified(poser, index, history);
    instance.probes = snw_answered_probes(poser->world, pool, index);
    if (!poser->is_query && pool->records[index].detail.skip_modifiers)
        instance.params = NULL;
    if (history) {
        const snw_animator animator = {.graph = pool->graph, .bytes = snw_instance_bytes(pool, index)};
        instance.seconds = snw_age_history(history, *snw_age(&animator) + (uint64_t)poser->ahead);
    }
    run->instances[run->count++] = instance;
}

void snw_modify_batch(const snw_poser *poser, const snw_batch *batch, snw_modifier_run *run) {
    for (int32_t lane = 0; lane < batch->count; lane++)
        add_to_run(poser, batch->indices[lane], run);
    snw_run_modifiers(poser->pool->graph, run);
}

void snw_scatter_batch(const snw_poser *poser, const snw_batch *batch) {
    const snw_coverage *coverage = poser->pool->coverage;
    for (int32_t i = 0; i < coverage->modified_count; i++) {
        size_t rank = coverage->modified_ranks[i];
        bool may_have_moved = coverage->joints[0].parts[rank / SNW_LANES] & SNW_PART_TRANSLATION;
        size_t vectors = may_have_moved ? SNW_SCALE_VECTOR : SNW_TRANSLATION_VECTOR;
        const float *solved = (const float *)&poser->scratch->locals[rank];
        for (int32_t lane = 0; lane < batch->count; lane++) {
            float *own = (float *)&batch->poses[lane][rank / SNW_LANES] + rank % SNW_LANES;
            for (size_t v = 0; v < vectors; v++)
                own[v * SNW_LANES] = solved[v * SNW_LANES + (size_t)lane];
        }
    }
}

void snw_modify_in_place(const snw_poser *poser, const snw_batch *batch, int level) {
    const snw_coverage *coverage = poser->pool->coverage;
    snw_modifier_run run;
    snw_gather_batch(poser, batch, &coverage->joints[level], coverage->modifier_groups, &run);
    snw_modify_batch(poser, batch, &run);
    snw_scatter_batch(poser, batch);
}

void snw_modify_pose(const snw_poser *poser, uint32_t index, snw_pose *pose, bool is_whole) {
    snw_modifier_run run = {.solvers = snw_find_solvers(poser->world->kernels), .lanes = snw_lanes_of_pose(pose)};
    run.whole_pose = is_whole ? pose : NULL;
    add_to_run(poser, index, &run);
    snw_run_modifiers(poser->pool->graph, &run);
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
    if (!snw_find(world, instance, &found))
        return snw_refuse_handle(world, __func__, instance);
    if (!model_to_world || !snw_is_usable_matrix(model_to_world))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "the matrix is NULL, holds NaN, or is larger than SNW_MAX_MAGNITUDE");
    snw_history *history = snw_instance_history(found.pool, found.index);
    if (history)
        history->world = *model_to_world;
    if (snw_placement(&found.animator))
        *snw_placement(&found.animator) = *model_to_world;
    if (found.record->is_recorded)
        snw_log_placement(world->recorder, instance, model_to_world);
    return SNW_OK;
}

snw_status snw_get_placement(const snw_world *world, snw_instance instance, snw_matrix *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_history *history = snw_instance_history(found.pool, found.index);
    if (snw_placement(&found.animator))
        *out = *snw_placement(&found.animator);
    else
        *out = history ? history->world : snw_matrix_identity();
    return SNW_OK;
}

snw_status snw_reset_history(snw_world *world, snw_instance instance) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    snw_forget_history(found.pool, found.index);
    snw_log_call(world, instance, SNW_LOGGED_RESET_HISTORY, 0, NULL, 0);
    return SNW_OK;
}

static void shift_placement(snw_matrix *placement, snw_vec3 offset) {
    const float offsets[] = {offset.x, offset.y, offset.z};
    for (int row = 0; row < 3; row++)
        placement->m[row][3] = snw_clamp(placement->m[row][3] + offsets[row], -SNW_MAX_MAGNITUDE, SNW_MAX_MAGNITUDE);
}

static void shift_pool(snw_world *world, const snw_instance_pool *pool, snw_vec3 offset) {
    for (int32_t place = 0; pool->graph->keeps_placement && place < pool->alive; place++) {
        snw_animator animator = snw_pool_animator(pool, snw_instance_bytes(pool, pool->order[place]));
        shift_placement(snw_placement(&animator), offset);
    }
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
    if (world->recorder)
        snw_log_item(world->recorder, SNW_LOGGED_SHIFT, 0, &offset, sizeof offset);
    return SNW_OK;
}
