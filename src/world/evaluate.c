// Filling the joint buffer. Each instance is posed on its own, and the hierarchy then runs on eight at a time.
#include "world/misuse.h"

#include <string.h>

// A buffer larger than this has left the cache by the time that anything reads it.
#define STREAM_FROM_BYTES (8 << 20)

// Below this many, chaining instances one at a time beats a batch with idle lanes.
enum { SMALLEST_BATCH = 5 };

typedef struct frame_job {
    snw_frame_desc out;
    int64_t ahead;
    bool streams;
    bool is_direct; // the kernels can write straight into the caller's buffer
} frame_job;

// One worker on one chunk.
typedef struct evaluate_context {
    const snw_world *world;
    const frame_job *frame;
    const snw_instance_pool *pool;
    const snw_range *range;
    snw_worker_scratch *scratch;
    snw_counters *counters;
    size_t stride; // matrices of one instance
} evaluate_context;

static snw_matrix *matrices_in(const evaluate_context *context, snw_matrix *buffer, int32_t draw_index) {
    return buffer + context->range->first_matrix + (size_t)draw_index * context->stride;
}

static void write_matrices(const evaluate_context *context, snw_matrix *buffer, int32_t draw_index,
                           const snw_matrix *matrices) {
    if (!buffer)
        return;
    snw_matrix *out = matrices_in(context, buffer, draw_index);
    if (context->frame->streams)
        context->world->kernels->stream(out, matrices, context->stride);
    else
        memcpy(out, matrices, context->stride * sizeof *out);
}

static snw_box bound_binds(const snw_instance_pool *pool, const snw_matrix *matrices, size_t count) {
    snw_box box = snw_box_empty();
    for (size_t b = 0; b < count; b++) {
        if (pool->bind_radii[b] < 0)
            continue;
        // A sphere's reach along an axis is the length of that row of the matrix.
        const float(*m)[4] = matrices[b].m;
        snw_vec3 centre = snw_matrix_point(&matrices[b], pool->bind_centres[b]);
        snw_vec3 half = {snw_vec3_length((snw_vec3){m[0][0], m[0][1], m[0][2]}),
                         snw_vec3_length((snw_vec3){m[1][0], m[1][1], m[1][2]}),
                         snw_vec3_length((snw_vec3){m[2][0], m[2][1], m[2][2]})};
        half = snw_vec3_scale(half, pool->bind_radii[b]);
        box = snw_box_include(box, snw_vec3_sub(centre, half), 0);
        box = snw_box_include(box, snw_vec3_add(centre, half), 0);
    }
    return box;
}

// Sends an instance's matrices to every output. They may be its kept ones.
static void deliver_matrices(const evaluate_context *context, int32_t draw_index, const snw_matrix *matrices) {
    const snw_instance_pool *pool = context->pool;
    const snw_frame_desc *out = &context->frame->out;
    write_matrices(context, out->joints, draw_index, matrices);
    if (out->bounds)
        out->bounds[context->range->first_instance + draw_index] = bound_binds(pool, matrices, context->stride);
    if (!pool->kept_matrices)
        return;
    uint32_t index = pool->drawn[draw_index];
    snw_instance_record *record = &pool->records[index];
    snw_matrix *kept = snw_kept_matrices(pool, index);
    write_matrices(context, out->previous_joints, draw_index, record->has_matrices ? kept : matrices);
    if (kept != matrices)
        memcpy(kept, matrices, context->stride * sizeof *kept);
    record->has_matrices = true;
}

// Likewise.
static void deliver_channels(const evaluate_context *context, int32_t draw_index, const float *channels) {
    const snw_instance_pool *pool = context->pool;
    size_t count = (size_t)context->range->channel_stride;
    float *out = context->frame->out.channels;
    if (out)
        memcpy(out + context->range->first_channel + (size_t)draw_index * count, channels, count * sizeof(float));
    if (!pool->kept_channels)
        return;
    float *kept = snw_kept_channels(pool, pool->drawn[draw_index]);
    if (kept != channels)
        memcpy(kept, channels, count * sizeof(float));
}

static snw_matrix *staging_lane(const evaluate_context *context, size_t lane) {
    return context->scratch->staging + lane * context->stride;
}

// Where the kernels write an instance's matrices.
static snw_matrix *destination(const evaluate_context *context, int32_t draw_index, size_t lane) {
    if (context->frame->is_direct)
        return matrices_in(context, context->frame->out.joints, draw_index);
    return staging_lane(context, lane);
}

static void chain_alone(const evaluate_context *context, const snw_group *pose, const snw_joint_set *joints,
                        const snw_hierarchy_plan *plan, int32_t draw_index) {
    snw_matrix *model_matrices = context->scratch->program.stack->scratch;
    snw_matrix *out = destination(context, draw_index, 0);
    context->world->kernels->chain_one(pose, joints, plan, model_matrices);
    context->world->kernels->bind_one(model_matrices, plan, out);
    if (!context->frame->is_direct)
        deliver_matrices(context, draw_index, out);
}

static void flush_batch(const evaluate_context *context, int level) {
    const snw_graph *graph = context->pool->graph;
    const snw_clip_set *set = context->pool->set;
    const snw_joint_set *joints = graph->modifier_count > 0 ? &graph->skeleton->everything : &set->joints[level];
    snw_batch *batch = &context->scratch->batches[level];
    size_t count = (size_t)batch->count;
    batch->count = 0;
    if (count < SMALLEST_BATCH) {
        for (size_t i = 0; i < count; i++)
            chain_alone(context, batch->poses[i], joints, &set->plans[level], batch->draw_indices[i]);
        return;
    }

    const snw_group *poses[SNW_LANES];
    snw_matrix *out[SNW_LANES];
    for (size_t i = 0; i < count; i++) {
        poses[i] = batch->poses[i];
        out[i] = destination(context, batch->draw_indices[i], i);
    }
    for (size_t idle = count; idle < SNW_LANES; idle++) {
        poses[idle] = batch->poses[0];
        out[idle] = staging_lane(context, idle);
    }
    const frame_job *frame = context->frame;
    context->world->kernels->chain_eight(poses, joints, &set->plans[level], context->scratch->chain_scratch, out,
                                         frame->streams && frame->is_direct);
    for (size_t i = 0; i < count && !frame->is_direct; i++)
        deliver_matrices(context, batch->draw_indices[i], out[i]);
}

// The instance's bytes, or a copy that has run on to the time that is drawn.
static const uint8_t *bytes_to_draw(const evaluate_context *context, uint32_t index) {
    const uint8_t *bytes = snw_instance_bytes(context->pool, index);
    if (context->frame->ahead == 0)
        return bytes;
    snw_animator copy = snw_pool_animator(context->pool, context->scratch->spare_bytes);
    memcpy(copy.bytes, bytes, (size_t)copy.graph->instance_size);
    snw_coast_instance(&copy, context->frame->ahead);
    return copy.bytes;
}

// Instances with one interval take turns by their index, so that each frame poses about as many.
static bool needs_new_pose(const evaluate_context *context, uint32_t index) {
    const snw_instance_record *record = &context->pool->records[index];
    uint8_t interval = record->detail.interval;
    if (interval <= 1 || !record->has_matrices || record->waited + 1 >= interval)
        return true;
    return (context->world->evaluations + index) % interval == 0;
}

static void pose_instance(const evaluate_context *context, int32_t draw_index, uint32_t index) {
    const snw_world *world = context->world;
    const snw_instance_pool *pool = context->pool;
    const snw_graph *graph = pool->graph;
    const snw_instance_record *record = &pool->records[index];
    int level = record->is_hooked ? 0 : record->detail.joint_level;
    const snw_joint_set *joints = &pool->set->joints[level];

    // The program writes its result straight into the batch.
    snw_batch *batch = &context->scratch->batches[level];
    context->scratch->program.stack->groups = batch->poses[batch->count];
    snw_pose *pose = snw_pose_layers(world, pool, context->scratch, bytes_to_draw(context, index), joints);
    context->counters->clips_sampled += context->scratch->program.sample_count;
    context->counters->posed++;
    if (level > 0)
        context->counters->reduced++;

    if (graph->modifier_count > 0 || record->is_hooked)
        snw_pose_complete(pose, joints);
    if (graph->modifier_count > 0 && !record->detail.skip_modifiers) {
        snw_pose_modifiers(world, pool, index, snw_instance_history(pool, index), context->frame->ahead, pose);
        context->counters->modified++;
    }
    if (record->is_hooked)
        world->desc.hook(world->desc.hook_user, snw_make_handle(pool, index), pose);
    if (context->range->channel_stride > 0)
        deliver_channels(context, draw_index, pose->channels);

    if (record->is_hooked) { // it may have moved any joint
        chain_alone(context, pose->groups, &graph->skeleton->everything, &graph->skeleton->plans[0], draw_index);
        return;
    }
    batch->draw_indices[batch->count++] = draw_index;
    if (batch->count == SNW_LANES)
        flush_batch(context, level);
}

static void evaluate_instance(const evaluate_context *context, int32_t draw_index) {
    const snw_instance_pool *pool = context->pool;
    uint32_t index = pool->drawn[draw_index];
    snw_instance_record *record = &pool->records[index];
    if (needs_new_pose(context, index)) {
        if (record->waited > 0) // most records are never written, which keeps their cache lines clean
            record->waited = 0;
        pose_instance(context, draw_index, index);
        return;
    }
    record->waited++;
    deliver_matrices(context, draw_index, snw_kept_matrices(pool, index));
    deliver_channels(context, draw_index, snw_kept_channels(pool, index));
}

// Lists a chunk's instances so that those in one state come together, by a counting sort. They then find their clips in
// the cache, and take the same branches.
static void order_by_state(snw_chunk chunk, uint16_t *order) {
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
        order[starts[buckets[i]]++] = (uint16_t)i;
}

static void evaluate_chunk(const snw_job *job, int32_t worker, snw_chunk chunk) {
    // An instance's record says where its bytes are, so the record is fetched first.
    enum { BYTES_AHEAD = 2, RECORD_AHEAD = 4 };
    const snw_world *world = job->world;
    const snw_instance_pool *pool = chunk.pool;
    const snw_range *range = &world->ranges[pool->range];
    const evaluate_context context = {.world = world,
                                      .frame = job->data,
                                      .pool = pool,
                                      .range = range,
                                      .scratch = &pool->scratch[worker],
                                      .counters = &world->workers[worker].counters,
                                      .stride = (size_t)range->matrix_stride};
    int32_t count = chunk.end - chunk.first;
    uint16_t order[SNW_LARGEST_CHUNK];
    if (count > SNW_EVALUATE_CHUNK && pool->graph->layers[0].machine->state_count > 1) {
        order_by_state(chunk, order);
    } else {
        for (int32_t i = 0; i < count; i++)
            order[i] = (uint16_t)i;
    }

    const uint32_t *drawn = pool->drawn + chunk.first;
    for (int32_t i = 0; i < count; i++) {
        SNW_PREFETCH(&pool->records[drawn[order[SNW_MIN(i + RECORD_AHEAD, count - 1)]]]);
        snw_prefetch_instance(pool, drawn[order[SNW_MIN(i + BYTES_AHEAD, count - 1)]]);
        evaluate_instance(&context, chunk.first + order[i]);
    }
    for (int level = 0; level < SNW_DETAIL_LEVELS; level++)
        if (context.scratch->batches[level].count > 0)
            flush_batch(&context, level);
    if (context.frame->streams)
        world->kernels->fence();
}

// Large chunks have more instances in each state, but workers need several each to finish together.
static int32_t choose_chunk_size(const snw_world *world) {
    enum { CHUNKS_PER_WORKER = 16 };
    int32_t chunks = world->desc.worker_count > 1 ? CHUNKS_PER_WORKER * world->desc.worker_count : 1;
    int32_t smallest_chunks = world->layout.instance_count / chunks / SNW_EVALUATE_CHUNK + 1;
    return SNW_MIN(smallest_chunks * SNW_EVALUATE_CHUNK, SNW_LARGEST_CHUNK);
}

static snw_status refuse_buffer(const snw_world *world, const char *call, const char *what, uint64_t room,
                                uint64_t needed) {
    return snw_refuse(world, call, SNW_ERROR_FULL, "there is room for %llu %s, but the layout has %llu",
                      (unsigned long long)room, what, (unsigned long long)needed);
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
    return SNW_OK;
}

static frame_job plan_frame(const snw_world *world, const snw_layout *layout, const snw_frame_desc *out) {
    enum { STREAM_ALIGNMENT = 16 };
    frame_job frame = {.out = *out, .ahead = snw_ticks(out->ahead), .streams = out->stores == SNW_STORE_STREAM};
    if (out->stores == SNW_STORE_AUTO)
        frame.streams = layout->matrix_count * sizeof(snw_matrix) > STREAM_FROM_BYTES;
    // The caller's buffer is never read, so matrices that are needed again go through the staging lanes.
    bool are_needed_again = out->bounds || world->desc.keep_matrices;
    bool is_writable = !frame.streams || (uintptr_t)out->joints % STREAM_ALIGNMENT == 0;
    frame.is_direct = out->joints && is_writable && !are_needed_again;
    return frame;
}

static void sum_counters(snw_world *world) {
    snw_counters sum = {.updated = world->counters.updated, .drawn = world->layout.instance_count};
    for (int32_t w = 0; w < world->desc.worker_count; w++) {
        const snw_counters *own = &world->workers[w].counters;
        sum.posed += own->posed;
        sum.reduced += own->reduced;
        sum.modified += own->modified;
        sum.clips_sampled += own->clips_sampled;
    }
    world->counters = sum;
}

static snw_status evaluate_frame(snw_world *world, const char *call, const snw_frame_desc *out) {
    const snw_layout *layout = snw_world_layout(world);
    snw_status status = check_frame(world, call, layout, out);
    if (status != SNW_OK)
        return status;
    frame_job frame = plan_frame(world, layout, out);
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        world->workers[w].counters = (snw_counters){0};
    snw_run_job(&(snw_job){.world = world,
                           .run = evaluate_chunk,
                           .data = &frame,
                           .is_over_drawn = true,
                           .chunk_size = choose_chunk_size(world)});
    sum_counters(world);
    world->evaluations++;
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
