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
static snw_group *choose_kept_pose(const snw_instance_pool *pool, uint32_t index, int level) {
    snw_instance_record *record = &pool->records[index];
    record->is_kept_far = level == SNW_FAR_LEVEL && !snw_body_of(pool, index) && !snw_is_posed_alone(pool, index);
    return snw_kept_pose(pool, index);
}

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
        batch->poses[batch->count] = choose_kept_pose(pool, index, level);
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

// Lists a chunk's instances so that those in one state come together, by a counting sort. They then find their clips in
// the cache, and take the same branches. It goes by the states of their last poses, since fetching each one's bytes for
// this would cost more than it saves.
static void order_by_state(const snw_chunk *chunk, uint32_t *indices) {
    enum { KEYS = UINT8_MAX + 1 };
    const uint32_t *drawn = chunk->pool->drawn;
    const uint8_t *keys = chunk->pool->state_keys;
    uint16_t starts[KEYS + 1] = {0};
    for (int32_t i = chunk->first; i < chunk->end; i++)
        starts[keys[drawn[i]] + 1]++;
    for (int key = 1; key < KEYS; key++)
        starts[key] = (uint16_t)(starts[key] + starts[key - 1]);
    for (int32_t i = chunk->first; i < chunk->end; i++)
        indices[starts[keys[drawn[i]]]++] = drawn[i];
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

static snw_outputs make_outputs(const snw_world *world, const snw_instance_pool *pool, const snw_frame *frame,
                                bool is_replay) {
    return (snw_outputs){.frame = frame,
                         .kernels = world->kernels,
                         .pool = pool,
                         .range = &world->ranges[pool->range],
                         .first_socket = world->first_sockets[pool->range],
                         .is_replay = is_replay};
}

// It sets each field, since clearing all the batches would be a tenth of a lone character's frame.
static void start_context(evaluate_context *context, const snw_world *world, const snw_instance_pool *pool,
                          int32_t worker, const snw_frame *frame, bool is_replay) {
    context->poser = snw_make_poser(world, pool, worker, false);
    context->poser.ahead = frame->out.ahead > 0 ? snw_ticks(frame->out.ahead) : 0;
    context->outputs = make_outputs(world, pool, frame, is_replay);
    context->counters = &world->workers[worker].counters;
    context->has_modifiers = pool->graph->modifier_count > 0 && !is_replay;
    memset((void *)context->upcoming, 0, sizeof context->upcoming);
    for (int level = 0; level < SNW_POSE_LEVELS; level++) {
        context->batches[level] = pool->scratch[worker].batches[level];
        if (pool->bodies)
            context->body_batches[level] = context->poser.body_scratch->batches[level];
    }
}

// Some instances of one chunk.
typedef struct index_list {
    uint32_t *indices;
    int32_t count;
} index_list;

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

static void replay_listed(const snw_world *world, const snw_instance_pool *pool, int32_t worker, const snw_frame *frame,
                          const index_list *list) {
    enum { AHEAD = SNW_LANES }; // the next batch arrives while the hierarchy is run on this one
    if (list->count == 0)
        return;
    evaluate_context context;
    start_context(&context, world, pool, worker, frame, true);
    for (int32_t i = 0; i < list->count; i++) {
        uint32_t later = look_ahead(pool, list->indices, i, list->count, AHEAD);
        SNW_PREFETCH(snw_last_frame_of(pool, later));
        context.upcoming[i % SNW_LANES] = snw_kept_pose(pool, later);
        replay_instance(&context, list->indices[i]);
    }
    finish_list(&context);
}

// Gives each instance whose turn has not come what it had last time. It leaves in `listed` those that need a new pose.
static void repeat_waiting(const snw_job *job, int32_t worker, const snw_instance_pool *pool, index_list *listed) {
    const snw_outputs outputs = make_outputs(job->world, pool, job->data, false);
    index_list replays = {.indices = pool->scratch[worker].replayed};
    int32_t due_count = 0;
    for (int32_t i = 0; i < listed->count; i++) {
        uint32_t index = listed->indices[i];
        snw_instance_record *record = &pool->records[index];
        snw_still_needed needed = SNW_NEEDS_POSE;
        if (!snw_is_due(job->world, pool, index))
            needed = snw_deliver_again(&outputs, index);
        if (needed == SNW_NEEDS_POSE)
            listed->indices[due_count++] = index;
        else if (needed == SNW_NEEDS_REPLAY)
            replays.indices[replays.count++] = index;
        record->waited = needed == SNW_NEEDS_POSE ? 0 : (uint8_t)(record->waited + 1);
    }
    listed->count = due_count;
    replay_listed(job->world, pool, worker, job->data, &replays);
}

// Fills `previous_joints` from kept poses.
static void replay_previous(const snw_job *job, int32_t worker, const snw_instance_pool *pool, const index_list *list) {
    const snw_frame_desc *out = &((const snw_frame *)job->data)->out;
    snw_frame frame =
        plan_frame(&job->world->layout, &(snw_frame_desc){.joints = out->previous_joints, .stores = out->stores});
    replay_listed(job->world, pool, worker, &frame, list);
}

// An instance's previous matrices come from its kept pose before that is replaced. Those that have none are listed as
// `fresh`, to take theirs from the new pose.
static void replay_old_poses(const snw_job *job, int32_t worker, const snw_instance_pool *pool,
                             const index_list *listed, index_list *fresh) {
    index_list old = {.indices = pool->scratch[worker].replayed};
    for (int32_t i = 0; i < listed->count; i++) {
        uint32_t index = listed->indices[i];
        index_list *list = pool->records[index].has_matrices && !snw_has_new_body(pool, index) ? &old : fresh;
        list->indices[list->count++] = index;
    }
    replay_previous(job, worker, pool, &old);
}

// Each kind of work is done for the whole chunk before the next, so that its code and its tables stay in the cache.
static void evaluate_chunk(const snw_job *job, int32_t worker, const snw_chunk *chunk) {
    const snw_instance_pool *pool = chunk->pool;
    const snw_frame *frame = job->data;
    index_list listed = {.indices = pool->scratch[worker].listed, .count = chunk->end - chunk->first};
    index_list fresh = {.indices = pool->scratch[worker].fresh};
    if (listed.count > SNW_EVALUATE_CHUNK && pool->state_keys)
        order_by_state(chunk, listed.indices);
    else
        memcpy(listed.indices, pool->drawn + chunk->first, (size_t)listed.count * sizeof *listed.indices);

    if (frame->out.previous_joints)
        replay_old_poses(job, worker, pool, &listed, &fresh);
    if (pool->last_frames)
        repeat_waiting(job, worker, pool, &listed);
    snw_pose_listed(job->world, pool, worker, frame, listed.indices, listed.count);
    if (fresh.count > 0)
        replay_previous(job, worker, pool, &fresh);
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
