// Filling the joint buffer. Each instance's layers run on their own, and its modifiers and hierarchy with those of
// seven others. outputs.h says where the results go.
#include "world/misuse.h"
#include "world/outputs.h"
#include "world/record/recorder.h"

#include "sinew/avatar.h"

#include <string.h>

// A buffer larger than this has left the cache by the time that anything reads it.
#define STREAM_FROM_BYTES (8 << 20)

// Below this many, chaining instances one at a time beats a batch with idle lanes. Modifiers cost the same for one as
// for eight, so with those any two make a batch.
enum { SMALLEST_BATCH = 5, SMALLEST_MODIFIED_BATCH = 2 };

// One worker on one chunk. New poses have one of these, and replays another.
typedef struct evaluate_context {
    snw_poser poser;
    snw_outputs outputs;
    snw_counters *counters;
    bool has_modifiers;
    snw_batch batches[SNW_POSE_LEVELS];
    snw_batch body_batches[SNW_POSE_LEVELS]; // of instances that have proportions
} evaluate_context;

static snw_matrix *staged_matrices(const evaluate_context *context, size_t lane) {
    return context->poser.scratch->staging + lane * (size_t)context->outputs.range->matrix_stride;
}

// NULL if none are needed.
static snw_matrix *staged_sockets(const evaluate_context *context, size_t lane) {
    if (!snw_needs_sockets(&context->outputs))
        return NULL;
    return staged_matrices(context, SNW_LANES) + lane * (size_t)context->poser.pool->graph->info.socket_count;
}

static snw_matrix *matrices_in_buffer(const evaluate_context *context, uint32_t index) {
    return snw_matrices_in_buffer(&context->outputs, index);
}

// Writes the skinning matrices of one pose, and delivers them with `sockets`.
static void finish_alone(const evaluate_context *context, uint32_t index, const snw_matrix *models,
                         const snw_hierarchy_plan *plan, const snw_matrix *sockets, int level) {
    const snw_kernels *kernels = context->outputs.kernels;
    const snw_frame *frame = context->outputs.frame;
    // The caller's buffer is never read, so matrices that bounds need are staged.
    bool is_staged = !frame->is_direct || frame->out.bounds;
    snw_matrix *matrices = is_staged ? staged_matrices(context, 0) : matrices_in_buffer(context, index);
    kernels->bind_one(models, plan, 0, plan->bind_count, matrices);
    if (is_staged && frame->is_direct)
        memcpy(matrices_in_buffer(context, index), matrices, (size_t)plan->bind_count * sizeof *matrices);
    snw_posed posed = {.matrices = matrices, .sockets = sockets, .level = level};
    snw_box bounds;
    if (frame->out.bounds) {
        bounds = kernels->bound_one(matrices, context->poser.pool->coverage->spheres, plan->bind_count);
        posed.bounds = &bounds;
    }
    snw_deliver_pose(&context->outputs, index, &posed);
}

static void chain_alone(const evaluate_context *context, uint32_t index, snw_group *groups, int level) {
    const snw_instance_pool *pool = context->poser.pool;
    const snw_joint_set *joints = &pool->coverage->joints[level];
    const snw_hierarchy_plan *plan = &pool->coverage->plans[level];
    snw_pose pose = *context->poser.scratch->program.stack;
    pose.groups = groups;
    if (context->has_modifiers) {
        snw_joint_set modified = pool->graph->skeleton->everything;
        modified.group_count = pool->coverage->modifier_groups;
        snw_pose_widen(&pose, joints, &modified);
        snw_modify_pose(&context->poser, index, &pose, false);
    }
    context->outputs.kernels->chain_one(groups, joints, plan, pose.scratch);
    snw_matrix *sockets = staged_sockets(context, 0);
    if (sockets)
        context->outputs.kernels->bind_one(pose.scratch, plan, plan->bind_count, plan->socket_count, sockets);
    finish_alone(context, index, pose.scratch, plan, sockets, level);
}

// `bounds` has room for eight.
SNW_INLINE void aim_outputs(const evaluate_context *context, const snw_batch *batch, snw_box *bounds,
                            snw_batch_outputs *out) {
    const snw_frame *frame = context->outputs.frame;
    out->spheres = frame->out.bounds ? context->poser.pool->coverage->spheres : NULL;
    out->bounds = bounds;
    out->streams = frame->streams && frame->is_direct;
    for (size_t lane = 0; lane < SNW_LANES; lane++) {
        bool is_direct = frame->is_direct && lane < (size_t)batch->count;
        out->binds[lane] =
            is_direct ? matrices_in_buffer(context, batch->indices[lane]) : staged_matrices(context, lane);
        out->sockets[lane] = staged_sockets(context, lane);
    }
}

SNW_INLINE void deliver_batch(const evaluate_context *context, const snw_batch *batch, const snw_batch_outputs *out,
                              int level) {
    bool has_more =
        !context->outputs.frame->is_direct || out->spheres || out->sockets[0] || context->poser.pool->last_frames;
    for (int32_t lane = 0; has_more && lane < batch->count; lane++) {
        snw_posed posed = {.matrices = out->binds[lane],
                           .sockets = out->sockets[lane],
                           .bounds = out->spheres ? &out->bounds[lane] : NULL,
                           .level = level};
        snw_deliver_pose(&context->outputs, batch->indices[lane], &posed);
    }
}

static void chain_together(const evaluate_context *context, const snw_batch *batch, int level) {
    const snw_coverage *coverage = context->poser.pool->coverage;
    snw_modifier_run run;
    int32_t group_count =
        SNW_MAX(coverage->plans[level].group_count, context->has_modifiers ? coverage->modifier_groups : 0);
    snw_gather_batch(&context->poser, batch, &coverage->joints[level], group_count, &run);
    if (context->has_modifiers)
        snw_modify_batch(&context->poser, batch, &run);
    if (context->has_modifiers && context->poser.pool->kept_poses)
        snw_scatter_batch(&context->poser, batch);

    snw_box bounds[SNW_LANES];
    snw_batch_outputs out;
    aim_outputs(context, batch, bounds, &out);
    context->outputs.kernels->chain_eight(context->poser.scratch->locals, &coverage->joints[level],
                                          &coverage->plans[level], context->poser.scratch->registers, &out);
    deliver_batch(context, batch, &out, level);
}

// A pose is kept with its proportions in it, so a replay does not fit it again.
static void gather_bodies(const evaluate_context *context, const snw_batch *batch, int level, int32_t group_count) {
    const snw_instance_pool *pool = context->poser.pool;
    if (context->outputs.is_replay) {
        snw_gather_poses(&context->poser, batch, &pool->graph->skeleton->everything, group_count);
        return;
    }
    snw_modifier_run run;
    int32_t fitted = snw_groups_with_supports(pool, SNW_MAX(group_count, pool->coverage->modifier_groups));
    snw_gather_batch(&context->poser, batch, &pool->coverage->joints[level], fitted, &run);
    if (context->has_modifiers)
        snw_modify_batch(&context->poser, batch, &run);
    if (pool->kept_poses)
        snw_scatter_groups(&context->poser, batch, group_count);
}

// Even one goes this way, since proportions have no other.
static void flush_bodies(evaluate_context *context, int level) {
    snw_batch *batch = &context->body_batches[level];
    if (batch->count == 0)
        return;
    const snw_instance_pool *pool = context->poser.pool;
    const snw_figure_level *figure = &pool->bodies->figure.levels[level];
    gather_bodies(context, batch, level, figure->plan.group_count);

    snw_box bounds[SNW_LANES];
    snw_body_lanes bodies = snw_bodies_of_batch(pool, batch);
    snw_batch_outputs out;
    aim_outputs(context, batch, bounds, &out);
    out.bodies = &bodies;
    out.stretches = figure->stretches;
    context->outputs.kernels->chain_bodies(context->poser.scratch->locals, &pool->graph->skeleton->everything,
                                           &figure->plan, context->poser.body_scratch->registers, &out);
    deliver_batch(context, batch, &out, level);
    batch->count = 0;
}

static void flush_batch(evaluate_context *context, int level) {
    snw_batch *batch = &context->batches[level];
    if (batch->count >= (context->has_modifiers ? SMALLEST_MODIFIED_BATCH : SMALLEST_BATCH)) {
        chain_together(context, batch, level);
    } else {
        for (int32_t lane = 0; lane < batch->count; lane++)
            chain_alone(context, batch->indices[lane], batch->poses[lane], level);
    }
    batch->count = 0;
}

static void flush_batches(evaluate_context *context) {
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        flush_batch(context, level);
        flush_bodies(context, level);
    }
}

static void flush_if_full(evaluate_context *context, const snw_batch *batch, int level) {
    if (batch->count < SNW_LANES)
        return;
    if (batch == &context->batches[level])
        flush_batch(context, level);
    else
        flush_bodies(context, level);
}

// An instance's body is not read until its batch is full, which gives it time to arrive.
static snw_batch *choose_batch(evaluate_context *context, uint32_t index, int level) {
    const snw_instance_pool *pool = context->poser.pool;
    const snw_body *body = snw_body_of(pool, index);
    if (!body)
        return &context->batches[level];
    const snw_figure *figure = &pool->bodies->figure;
    const snw_figure_level *own = &figure->levels[level];
    snw_prefetch_bytes(body->floats, (int32_t)(figure->levels[0].first_matrix * sizeof(float)));
    snw_prefetch_bytes(body->floats + own->first_matrix,
                       (int32_t)((own->matrices_end - own->first_matrix) * sizeof(float)));
    return &context->body_batches[level];
}

// The hook or the eyes may have moved any joint, so none can be folded away.
static void chain_whole(const evaluate_context *context, uint32_t index, const snw_group *groups) {
    const snw_graph *graph = context->poser.pool->graph;
    const snw_skeleton *skeleton = graph->skeleton;
    snw_matrix *models = context->poser.scratch->program.stack->scratch;
    context->outputs.kernels->chain_one(groups, &skeleton->everything, &skeleton->model_plan, models);
    snw_matrix *sockets = staged_sockets(context, 0);
    for (int32_t i = 0; sockets && i < graph->info.socket_count; i++) {
        snw_matrix offset = snw_socket_offset(context->poser.pool, index, i);
        sockets[i] = snw_matrix_mul(&models[graph->sockets[i].joint], &offset);
    }
    snw_hierarchy_plan plan = skeleton->plans[0];
    const snw_body *body = snw_body_of(context->poser.pool, index);
    if (body) {
        snw_matrix *stretched = staged_matrices(context, 1); // finish_alone uses only the first lane's
        for (int32_t b = 0; b < plan.bind_count; b++)
            stretched[b] =
                snw_stretched_bind(&context->poser.pool->bodies->figure, body->measures, &skeleton->data.binds[b]);
        plan.inverse_binds = stretched;
    }
    finish_alone(context, index, models, &plan, sockets, 0);
}

static void finish_whole(const evaluate_context *context, uint32_t index, int level, snw_pose *pose) {
    const snw_instance_pool *pool = context->poser.pool;
    const snw_world_desc *desc = &context->poser.world->desc;
    snw_pose_complete(pose, &pool->coverage->joints[level]);
    snw_fit_pose(&context->poser, index, pose, pose->skeleton->group_count);
    if (context->has_modifiers)
        snw_modify_pose(&context->poser, index, pose, true);
    if (pool->records[index].is_hooked)
        desc->hook(desc->hook_user, snw_make_handle(pool, index), pose);
    snw_pose_apply_expressions(pose);
    snw_deliver_channels(&context->outputs, index, pose->channels);
    chain_whole(context, index, pose->groups);
}

// It fetches the parts that the hierarchy reads.
SNW_INLINE void prefetch_pose(const snw_group *groups, const snw_joint_set *joints) {
    for (int32_t g = 0; g < joints->group_count; g++) {
        size_t used = offsetof(snw_group, translation);
        if (joints->parts[g] & SNW_PART_SCALE)
            used = sizeof(snw_group);
        else if (joints->parts[g] & SNW_PART_TRANSLATION)
            used = offsetof(snw_group, scale);
        snw_prefetch_bytes(&groups[g], (int32_t)used);
    }
}

static void replay_instance(evaluate_context *context, uint32_t index) {
    const snw_instance_pool *pool = context->poser.pool;
    const snw_last_frame *last = snw_last_frame_of(pool, index);
    if (last->was_alone) {
        chain_whole(context, index, snw_kept_pose(pool, index));
        return;
    }
    snw_batch *batch = choose_batch(context, index, last->level);
    batch->poses[batch->count] = snw_kept_pose(pool, index);
    batch->indices[batch->count++] = index;
    flush_if_full(context, batch, last->level);
}

static void pose_instance(evaluate_context *context, uint32_t index) {
    const snw_instance_pool *pool = context->poser.pool;
    const snw_instance_record *record = &pool->records[index];
    int level = snw_pose_level(pool, index, record->is_hooked ? 0 : record->detail.joint_level);
    snw_batch *batch = choose_batch(context, index, level);
    if (pool->last_frames)
        snw_note_posed_body(pool, index);
    if (pool->kept_poses)
        batch->poses[batch->count] = snw_kept_pose(pool, index);
    if (pool->histories)
        snw_prefetch_history(pool, index);
    snw_pose *pose = NULL;
    if (record->draw_index < pool->probed_count)
        pose = snw_reuse_probed_pose(&context->poser, index, level, batch);
    if (!pose)
        pose = snw_pose_layers(&context->poser, index, level, &pool->coverage->joints[level], batch);
    context->counters->clips_sampled += context->poser.scratch->program.sample_count;
    context->counters->posed++;
    if (level > 0 && level < SNW_DETAIL_LEVELS)
        context->counters->reduced++;
    if (context->has_modifiers && !record->detail.skip_modifiers)
        context->counters->modified++;

    if (snw_is_posed_alone(pool, index)) {
        batch->count--;
        finish_whole(context, index, level, pose);
        return;
    }
    if (context->outputs.range->channel_stride > 0) {
        snw_pose_apply_expressions(pose);
        snw_deliver_channels(&context->outputs, index, pose->channels);
    }
    flush_if_full(context, batch, level);
}

static void evaluate_instance(evaluate_context *context, evaluate_context *replays, uint32_t index) {
    snw_instance_record *record = &context->poser.pool->records[index];
    snw_still_needed needed = SNW_NEEDS_POSE;
    if (!snw_is_due(context->poser.world, context->poser.pool, index))
        needed = snw_deliver_again(&context->outputs, index);
    if (needed == SNW_NEEDS_REPLAY)
        replay_instance(replays, index);
    if (needed != SNW_NEEDS_POSE) {
        record->waited++;
        return;
    }
    if (record->waited > 0) // most records are never written, which keeps their cache lines clean
        record->waited = 0;
    pose_instance(context, index);
}

// Lists a chunk's instances so that those in one state come together, by a counting sort. They then find their clips in
// the cache, and take the same branches.
static void order_by_state(snw_chunk chunk, uint32_t *indices) {
    enum { BUCKETS = 256 };
    const snw_instance_pool *pool = chunk.pool;
    int32_t count = chunk.end - chunk.first;
    uint8_t buckets[SNW_LARGEST_CHUNK];
    uint16_t starts[BUCKETS + 1] = {0};
    for (int32_t i = 0; i < count; i++) {
        const uint8_t *bytes = snw_instance_bytes(pool, pool->drawn[chunk.first + i]);
        const snw_fade_stack *first_layer = SNW_AT(snw_fade_stack, bytes, pool->graph->stacks_at);
        int is_fading = first_layer->count > 1;
        buckets[i] = (uint8_t)((2 * first_layer->entries[0].state + is_fading) % BUCKETS);
        starts[buckets[i] + 1]++;
    }
    for (int bucket = 1; bucket < BUCKETS; bucket++)
        starts[bucket] = (uint16_t)(starts[bucket] + starts[bucket - 1]);
    for (int32_t i = 0; i < count; i++)
        indices[starts[buckets[i]]++] = pool->drawn[chunk.first + i];
}

static snw_frame plan_frame(const snw_layout *layout, const snw_frame_desc *out) {
    enum { STREAM_ALIGNMENT = 16 };
    snw_frame frame = {.out = *out, .streams = out->stores == SNW_STORE_STREAM};
    if (out->stores == SNW_STORE_AUTO)
        frame.streams = layout->matrix_count * sizeof(snw_matrix) > STREAM_FROM_BYTES;
    bool is_writable = !frame.streams || (uintptr_t)out->joints % STREAM_ALIGNMENT == 0;
    frame.is_direct = out->joints && is_writable;
    return frame;
}

static evaluate_context make_context(const snw_world *world, const snw_instance_pool *pool, int32_t worker,
                                     const snw_frame *frame, bool is_replay) {
    evaluate_context context = {.poser = snw_make_poser(world, pool, worker, false),
                                .outputs = {.frame = frame,
                                            .kernels = world->kernels,
                                            .pool = pool,
                                            .range = &world->ranges[pool->range],
                                            .first_socket = world->first_sockets[pool->range],
                                            .is_replay = is_replay},
                                .counters = &world->workers[worker].counters,
                                .has_modifiers = pool->graph->modifier_count > 0 && !is_replay};
    context.poser.ahead = snw_ticks(frame->out.ahead);
    memcpy(context.batches, pool->scratch[worker].batches, sizeof context.batches);
    if (pool->bodies)
        memcpy(context.body_batches, context.poser.body_scratch->batches, sizeof context.body_batches);
    return context;
}

// The next few instances are fetched while one is posed. A record says where the rest is, so it goes first.
SNW_INLINE void prefetch_ahead(const snw_instance_pool *pool, const uint32_t *indices, int32_t next, int32_t count) {
    enum { BYTES_AHEAD = 2, RECORD_AHEAD = 4 };
    SNW_PREFETCH(&pool->records[indices[SNW_MIN(next + RECORD_AHEAD, count - 1)]]);
    uint32_t index = indices[SNW_MIN(next + BYTES_AHEAD, count - 1)];
    const snw_instance_record *record = &pool->records[index];
    if (pool->last_frames) {
        if (pool->kept_poses)
            prefetch_pose(snw_kept_pose(pool, index), &pool->coverage->joints[record->detail.joint_level]);
        SNW_PREFETCH(snw_last_frame_of(pool, index));
        if (record->waited + 1 < record->detail.interval)
            return;
    }
    snw_prefetch_instance(pool, index);
}

// Fills `previous_joints` from the kept poses of those instances that are, or are not, `fresh`: without a last frame.
static void replay_previous(const snw_job *job, int32_t worker, snw_chunk chunk, const uint32_t *indices,
                            const bool *is_fresh, bool fresh) {
    const snw_frame_desc *out = &((const snw_frame *)job->data)->out;
    snw_frame frame =
        plan_frame(&job->world->layout, &(snw_frame_desc){.joints = out->previous_joints, .stores = out->stores});
    evaluate_context context = make_context(job->world, chunk.pool, worker, &frame, true);
    int32_t count = chunk.end - chunk.first;
    for (int32_t i = 0; i < count; i++) {
        if (is_fresh[i] != fresh)
            continue;
        prefetch_ahead(chunk.pool, indices, i, count);
        replay_instance(&context, indices[i]);
    }
    flush_batches(&context);
}

static void evaluate_chunk(const snw_job *job, int32_t worker, snw_chunk chunk) {
    const snw_instance_pool *pool = chunk.pool;
    const snw_frame *frame = job->data;
    int32_t count = chunk.end - chunk.first;
    const uint32_t *indices = pool->drawn + chunk.first;
    uint32_t ordered[SNW_LARGEST_CHUNK];
    if (count > SNW_EVALUATE_CHUNK && pool->graph->layers[0].machine->state_count > 1) {
        order_by_state(chunk, ordered);
        indices = ordered;
    }

    // An instance's previous matrices come from its kept pose before that is replaced, or after if it had none.
    bool is_fresh[SNW_LARGEST_CHUNK];
    if (frame->out.previous_joints) {
        for (int32_t i = 0; i < count; i++)
            is_fresh[i] = !pool->records[indices[i]].has_matrices || snw_has_new_body(pool, indices[i]);
        replay_previous(job, worker, chunk, indices, is_fresh, false);
    }
    evaluate_context context = make_context(job->world, pool, worker, frame, false);
    evaluate_context replays = make_context(job->world, pool, worker, frame, true);
    for (int32_t i = 0; i < count; i++) {
        prefetch_ahead(pool, indices, i, count);
        evaluate_instance(&context, &replays, indices[i]);
    }
    flush_batches(&context);
    flush_batches(&replays);
    if (frame->out.previous_joints)
        replay_previous(job, worker, chunk, indices, is_fresh, true);
    if (frame->streams)
        job->world->kernels->fence();
}

void snw_pose_listed(const snw_world *world, const snw_instance_pool *pool, int32_t worker, const snw_frame *frame,
                     const uint32_t *indices, int32_t count) {
    evaluate_context context = make_context(world, pool, worker, frame, false);
    for (int32_t i = 0; i < count; i++)
        pose_instance(&context, indices[i]);
    flush_batches(&context);
    if (frame->streams)
        world->kernels->fence();
}

// Large chunks have more instances in each state, but workers need several each to finish together.
int32_t snw_choose_chunk_size(const snw_world *world, int32_t instance_count) {
    enum { CHUNKS_PER_WORKER = 16 };
    int32_t chunks = world->desc.worker_count > 1 ? CHUNKS_PER_WORKER * world->desc.worker_count : 1;
    int32_t smallest_chunks = instance_count / chunks / SNW_EVALUATE_CHUNK + 1;
    return SNW_MIN(smallest_chunks * SNW_EVALUATE_CHUNK, SNW_LARGEST_CHUNK);
}

static snw_status refuse_buffer(const snw_world *world, const char *call, const char *what, uint64_t room,
                                uint64_t needed) {
    return snw_refuse(world, call, SNW_ERROR_FULL, "there is room for %llu %s, but the layout has %llu",
                      (unsigned long long)room, what, (unsigned long long)needed);
}

static snw_status check_last_frame(const snw_world *world, const char *call, const snw_layout *layout,
                                   const snw_frame_desc *out) {
    if ((out->last_places || out->last_joints || out->buffer_age != 0) && !snw_remembers_frames(&world->desc))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT,
                          "`last_places`, `last_joints` and `buffer_age` need a world with `caller_keeps_matrices`");
    if (out->buffer_age < 0)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`buffer_age` is negative");
    if (out->last_places && out->last_place_capacity < (size_t)layout->instance_count)
        return refuse_buffer(world, call, "last places", out->last_place_capacity, (uint64_t)layout->instance_count);
    if (out->last_places && layout->matrix_count > INT32_MAX)
        return refuse_buffer(world, call, "matrices in `last_places`", INT32_MAX, layout->matrix_count);
    return SNW_OK;
}

static snw_status check_frame(const snw_world *world, const char *call, const snw_layout *layout,
                              const snw_frame_desc *out) {
    if (!snw_is_duration(out->ahead))
        return snw_refuse_seconds(world, call, "ahead", out->ahead);
    if ((unsigned)out->stores > SNW_STORE_STREAM)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`stores` is not a value of snw_store_mode");
    if (out->previous_joints && !world->desc.keep_matrices)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`previous_joints` needs a world with `keep_matrices`");
    if ((out->joints || out->previous_joints) && out->joint_capacity < layout->matrix_count)
        return refuse_buffer(world, call, "matrices", out->joint_capacity, layout->matrix_count);
    if (out->channels && out->channel_capacity < layout->channel_count)
        return refuse_buffer(world, call, "channels", out->channel_capacity, layout->channel_count);
    if (out->bounds && out->bounds_capacity < (size_t)layout->instance_count)
        return refuse_buffer(world, call, "bounds", out->bounds_capacity, (uint64_t)layout->instance_count);
    if (out->sockets && out->socket_capacity < layout->socket_count)
        return refuse_buffer(world, call, "sockets", out->socket_capacity, layout->socket_count);
    return check_last_frame(world, call, layout, out);
}

// Probes are made only for the instances that the next evaluation will pose. That no longer holds for a game that
// evaluates twice with them, or that loses the last matrices.
static void note_use_of_probes(snw_world *world, const snw_frame_desc *out) {
    bool loses_matrices = !world->desc.keep_matrices && !out->last_joints && world->evaluations > 0;
    loses_matrices |= world->was_on_gpu;
    if (world->has_probes && (world->are_probes_used || loses_matrices))
        world->poses_out_of_turn = true;
    world->are_probes_used = true;
    world->draws_ahead = out->ahead > 0;
}

void snw_forget_last_frames(const snw_world *world) {
    for (int32_t i = 0; i < world->pool_count; i++) {
        const snw_instance_pool *pool = world->pools[i];
        for (int32_t index = 0; pool->last_frames && index < pool->used; index++)
            pool->records[index].has_matrices = false;
    }
}

void snw_begin_evaluation(snw_world *world, const snw_frame_desc *out, bool is_on_gpu) {
    if (is_on_gpu != world->was_on_gpu) // neither has what the other made
        snw_forget_last_frames(world);
    world->was_on_gpu = is_on_gpu;
    note_use_of_probes(world, out);
    if (world->recorder)
        snw_log_evaluation(world->recorder, out->ahead);
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        world->workers[w].counters = (snw_counters){0};
}

void snw_end_evaluation(snw_world *world) {
    snw_counters sum = {.updated = world->counters.updated, .drawn = world->layout.instance_count};
    for (int32_t w = 0; w < world->desc.worker_count; w++) {
        const snw_counters *own = &world->workers[w].counters;
        sum.posed += own->posed;
        sum.reduced += own->reduced;
        sum.modified += own->modified;
        sum.clips_sampled += own->clips_sampled;
    }
    world->counters = sum;
    world->evaluations++;
}

static snw_status evaluate_frame(snw_world *world, const char *call, const snw_frame_desc *out) {
    const snw_layout *layout = snw_world_layout(world);
    snw_status status = check_frame(world, call, layout, out);
    if (status != SNW_OK)
        return status;
    snw_frame frame = plan_frame(layout, out);
    snw_begin_evaluation(world, out, false);
    snw_run_job(&(snw_job){.world = world,
                           .run = evaluate_chunk,
                           .data = &frame,
                           .is_over_drawn = true,
                           .chunk_size = snw_choose_chunk_size(world, layout->instance_count)});
    snw_end_evaluation(world);
    return SNW_OK;
}

snw_status snw_world_evaluate(snw_world *world, snw_matrix *joints, size_t capacity) {
    if (!joints && snw_world_layout(world)->matrix_count > 0)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "`joints` is NULL");
    return evaluate_frame(world, __func__, &(snw_frame_desc){.joints = joints, .joint_capacity = capacity});
}

snw_status snw_world_evaluate_frame(snw_world *world, const snw_frame_desc *desc) {
    snw_frame_desc out;
    snw_error error;
    if (!SNW_READ_DESC(snw_frame_desc, &out, desc, &error))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "%s", error.message);
    return evaluate_frame(world, __func__, &out);
}
