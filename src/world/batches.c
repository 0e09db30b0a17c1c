// Posing or replaying a list of instances. Each one's layers run on their own, and its modifiers and hierarchy with
// those of seven others. outputs.h says where the results go.
#include "world/outputs.h"

#include "sinew/avatar.h"

#include <string.h>

// Below this many, chaining instances one at a time beats a batch with idle lanes. Modifiers cost the same for one as
// for eight, so with those any two make a batch.
enum { SMALLEST_BATCH = 5, SMALLEST_MODIFIED_BATCH = 2 };

// One worker on one list of instances, which all get new poses or are all replayed.
typedef struct evaluate_context {
    snw_poser poser;
    snw_outputs outputs;
    snw_counters *counters;
    bool has_modifiers;
    const snw_group *upcoming[SNW_LANES]; // the kept poses of the next instances, if the pool has those
    snw_batch batches[SNW_POSE_LEVELS];
    snw_batch body_batches[SNW_POSE_LEVELS]; // of instances that have proportions, if the pool has any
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
    out->upcoming = context->upcoming[SNW_LANES - 1] ? context->upcoming : NULL;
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
        if (context->batches[level].count > 0)
            flush_batch(context, level);
        if (context->poser.pool->bodies)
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

// Proportions and posing alone may fill in more of a pose than its level has.
static snw_group *assign_kept_pose(const snw_instance_pool *pool, uint32_t index, int level) {
    snw_instance_record *record = &pool->records[index];
    record->is_kept_far = level == SNW_FAR_LEVEL && !snw_body_of(pool, index) && !snw_is_posed_alone(pool, index);
    return snw_kept_pose(pool, index);
}

// States that are 128 apart share a key, which costs only some speed.
static void note_state(const snw_instance_pool *pool, uint32_t index) {
    const snw_fade_stack *first_layer = SNW_AT(snw_fade_stack, snw_instance_bytes(pool, index), pool->graph->stacks_at);
    int is_fading = first_layer->count > 1;
    pool->state_keys[index] = (uint8_t)(2 * first_layer->entries[0].state + is_fading);
}

static void pose_instance(evaluate_context *context, uint32_t index) {
    const snw_instance_pool *pool = context->poser.pool;
    const snw_instance_record *record = &pool->records[index];
    int level = snw_pose_level(pool, index, record->is_hooked ? 0 : record->detail.joint_level);
    snw_batch *batch = choose_batch(context, index, level);
    if (pool->last_frames)
        snw_note_posed_body(pool, index);
    if (pool->kept_poses)
        batch->poses[batch->count] = assign_kept_pose(pool, index, level);
    if (pool->histories)
        snw_prefetch_history(pool, index);
    if (pool->state_keys)
        note_state(pool, index);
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

// It sets each field, since clearing all the batches would be a tenth of a lone character's frame.
static void start_context(evaluate_context *context, const snw_world *world, const snw_instance_pool *pool,
                          int32_t worker, const snw_frame *frame, bool is_replay) {
    context->poser = snw_make_poser(world, pool, worker, false);
    context->poser.ahead = frame->out.ahead > 0 ? snw_ticks(frame->out.ahead) : 0;
    context->outputs = snw_make_outputs(world, pool, frame, is_replay);
    context->counters = &world->workers[worker].counters;
    context->has_modifiers = pool->graph->modifier_count > 0 && !is_replay;
    memset((void *)context->upcoming, 0, sizeof context->upcoming);
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        context->batches[level] = pool->scratch[worker].batches[level];
        if (pool->bodies)
            context->body_batches[level] = context->poser.body_scratch->batches[level];
    }
}

// Later instances are fetched while one is worked on. A record says where the rest is, so it goes first. Returns the
// instance whose rest is to be fetched.
SNW_INLINE uint32_t look_ahead(const snw_instance_pool *pool, const uint32_t *indices, int32_t next, int32_t count,
                               int32_t distance) {
    SNW_PREFETCH(&pool->records[indices[SNW_MIN(next + 2 * distance, count - 1)]]);
    return indices[SNW_MIN(next + distance, count - 1)];
}

static void finish_list(evaluate_context *context) {
    flush_batches(context);
    if (context->outputs.frame->streams)
        context->outputs.kernels->fence();
}

void snw_pose_listed(const snw_world *world, const snw_instance_pool *pool, int32_t worker, const snw_frame *frame,
                     const uint32_t *indices, int32_t count) {
    enum { AHEAD = 3 };
    evaluate_context context;
    start_context(&context, world, pool, worker, frame, false);
    for (int32_t i = 0; i < count; i++) {
        uint32_t later = look_ahead(pool, indices, i, count, AHEAD);
        snw_prefetch_instance(pool, later);
        if (pool->last_frames)
            SNW_PREFETCH(snw_last_frame_of(pool, later));
        if (pool->kept_poses)
            context.upcoming[i % SNW_LANES] = snw_kept_pose(pool, indices[SNW_MIN(i + SNW_LANES, count - 1)]);
        pose_instance(&context, indices[i]);
    }
    finish_list(&context);
}

void snw_replay_listed(const snw_world *world, const snw_instance_pool *pool, int32_t worker, const snw_frame *frame,
                       const uint32_t *indices, int32_t count) {
    enum { AHEAD = SNW_LANES }; // the next batch arrives while the hierarchy is run on this one
    evaluate_context context;
    start_context(&context, world, pool, worker, frame, true);
    for (int32_t i = 0; i < count; i++) {
        uint32_t later = look_ahead(pool, indices, i, count, AHEAD);
        SNW_PREFETCH(snw_last_frame_of(pool, later));
        context.upcoming[i % SNW_LANES] = snw_kept_pose(pool, later);
        replay_instance(&context, indices[i]);
    }
    finish_list(&context);
}
