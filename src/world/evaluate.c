// Filling the joint buffer. Each instance is posed on its own, and the hierarchy then runs on eight at a time.
#include "world/world.h"

#include "core/error.h"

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
typedef struct painter {
    const snw_world *world;
    const frame_job *frame;
    const snw_flock *flock;
    const snw_range *range;
    snw_workbench *bench;
    snw_counters *counters;
    size_t stride;
} painter;

static void write_matrices(const painter *p, snw_matrix *buffer, int32_t index, const snw_matrix *matrices) {
    if (!buffer)
        return;
    snw_matrix *out = buffer + p->range->first_matrix + (size_t)index * p->stride;
    if (p->frame->streams)
        p->world->kernels->stream(out, matrices, p->stride);
    else
        memcpy(out, matrices, p->stride * sizeof *out);
}

static snw_box find_bounds(const snw_flock *flock, const snw_matrix *matrices, size_t count) {
    snw_box box = snw_box_empty();
    for (size_t b = 0; b < count; b++) {
        if (flock->bind_radii[b] < 0)
            continue;
        // A sphere's reach along an axis is the length of that row of the matrix.
        const float(*m)[4] = matrices[b].m;
        snw_vec3 centre = snw_matrix_point(&matrices[b], flock->bind_centres[b]);
        snw_vec3 half = {snw_vec3_length((snw_vec3){m[0][0], m[0][1], m[0][2]}),
                         snw_vec3_length((snw_vec3){m[1][0], m[1][1], m[1][2]}),
                         snw_vec3_length((snw_vec3){m[2][0], m[2][1], m[2][2]})};
        half = snw_vec3_scale(half, flock->bind_radii[b]);
        box = snw_box_include(snw_box_include(box, snw_vec3_sub(centre, half), 0), snw_vec3_add(centre, half), 0);
    }
    return box;
}

// Sends an instance's matrices to every output. They may be its kept ones.
static void deliver(const painter *p, int32_t index, const snw_matrix *matrices) {
    const snw_frame_desc *out = &p->frame->out;
    write_matrices(p, out->joints, index, matrices);
    if (out->bounds)
        out->bounds[p->range->first_instance + index] = find_bounds(p->flock, matrices, p->stride);
    if (!p->flock->kept_matrices)
        return;
    uint32_t home = p->flock->drawn[index];
    snw_matrix *kept = p->flock->kept_matrices + home * p->stride;
    write_matrices(p, out->previous_joints, index, p->flock->members[home].has_matrices ? kept : matrices);
    if (kept != matrices)
        memcpy(kept, matrices, p->stride * sizeof *kept);
    p->flock->members[home].has_matrices = true;
}

// `channels` is NULL to repeat the kept ones.
static void deliver_channels(const painter *p, int32_t index, const float *channels) {
    size_t count = (size_t)p->range->channel_stride;
    float *kept = p->flock->kept_channels ? p->flock->kept_channels + p->flock->drawn[index] * count : NULL;
    if (kept && channels)
        memcpy(kept, channels, count * sizeof(float));
    if (p->frame->out.channels && (channels || kept))
        memcpy(p->frame->out.channels + p->range->first_channel + (size_t)index * count, channels ? channels : kept,
               count * sizeof(float));
}

static snw_matrix *destination(const painter *p, int32_t index, size_t lane) {
    return p->frame->is_direct ? p->frame->out.joints + p->range->first_matrix + (size_t)index * p->stride
                               : p->bench->staging + lane * p->stride;
}

static void chain_alone(const painter *p, const snw_group *pose, const snw_joint_set *scope,
                        const snw_hierarchy_plan *plan, int32_t index) {
    snw_matrix *out = destination(p, index, 0);
    p->world->kernels->chain_one(pose, scope, plan, p->bench->stack->scratch);
    p->world->kernels->bind_one(p->bench->stack->scratch, plan, out);
    if (!p->frame->is_direct)
        deliver(p, index, out);
}

static void flush_batch(const painter *p, int level) {
    const snw_graph *graph = p->flock->graph;
    const snw_joint_set *scope = graph->modifier_count ? &graph->skeleton->everything : &p->flock->graph->scopes[level];
    snw_batch *batch = &p->bench->batches[level];
    int32_t count = batch->count;
    batch->count = 0;
    if (count < SMALLEST_BATCH) {
        for (int32_t i = 0; i < count; i++)
            chain_alone(p, batch->poses[i], scope, &graph->plans[level], batch->indices[i]);
        return;
    }
    const snw_group *poses[SNW_LANES];
    snw_matrix *out[SNW_LANES];
    for (size_t i = 0; i < SNW_LANES; i++) {
        poses[i] = batch->poses[i < (size_t)count ? i : 0];
        out[i] = i < (size_t)count ? destination(p, batch->indices[i], i) : p->bench->staging + i * p->stride;
    }
    p->world->kernels->chain_eight(poses, scope, &graph->plans[level], p->bench->chain_scratch, out,
                                   p->frame->streams && p->frame->is_direct);
    for (int32_t i = 0; i < count && !p->frame->is_direct; i++)
        deliver(p, batch->indices[i], out[i]);
}

static const uint8_t *state_ahead(const painter *p, const uint8_t *state) {
    if (p->frame->ahead == 0)
        return state;
    memcpy(p->bench->state, state, (size_t)p->flock->graph->state_size);
    snw_state_coast(p->flock->graph, p->bench->state, p->frame->ahead);
    return p->bench->state;
}

static void paint_instance(const painter *p, int32_t index) {
    const snw_flock *flock = p->flock;
    const snw_graph *graph = flock->graph;
    uint32_t home = flock->drawn[index];
    const snw_member *member = &flock->members[home];
    if (member->detail.interval > 1 && member->has_matrices && member->waited + 1 < member->detail.interval &&
        (p->world->evaluations + home) % member->detail.interval != 0) {
        flock->members[home].waited++;
        deliver(p, index, flock->kept_matrices + home * p->stride);
        deliver_channels(p, index, NULL);
        return;
    }
    if (member->waited)
        flock->members[home].waited = 0;
    int level = member->is_hooked ? 0 : member->detail.joint_level;
    const snw_joint_set *scope = &flock->graph->scopes[level];
    snw_batch *batch = &p->bench->batches[level];
    snw_pose *pose = p->bench->stack;
    pose->groups = batch->poses[batch->count];
    p->counters->clips_sampled +=
        snw_pose_layers(p->world, flock, p->bench, state_ahead(p, snw_flock_state(flock, home)), scope);
    p->counters->posed++;
    p->counters->reduced += level > 0;
    if (graph->modifier_count || member->is_hooked)
        snw_pose_complete(pose, scope);
    if (graph->modifier_count && !member->detail.skip_modifiers) {
        snw_pose_modifiers(p->world, flock, p->bench, home, snw_flock_history(flock, home));
        p->counters->modified++;
    }
    if (member->is_hooked)
        p->world->desc.hook(p->world->desc.hook_user, p->world->drawn[p->range->first_instance + index], pose);
    if (p->range->channel_stride)
        deliver_channels(p, index, pose->channels);
    if (member->is_hooked) {
        chain_alone(p, pose->groups, &graph->skeleton->everything, &graph->skeleton->plans[0], index);
        return;
    }
    batch->indices[batch->count++] = index;
    if (batch->count == SNW_LANES)
        flush_batch(p, level);
}

// Lists a chunk's instances so that those in one state come together. They then find their clips in the cache, and take
// the same branches.
static void order_by_state(const snw_flock *flock, int32_t first, int32_t count, uint16_t *order) {
    enum { KINDS = 256 };
    const snw_machine *machine = flock->graph->layers[0].machine;
    uint8_t kinds[SNW_LARGEST_CHUNK];
    uint16_t starts[KINDS + 1] = {0};
    for (int32_t i = 0; i < count; i++) {
        const snw_machine_state *ms = snw_machine_in(machine, snw_flock_state(flock, flock->drawn[first + i]));
        kinds[i] = (uint8_t)(2 * snw_entry_at(machine, ms, 0)->state + (ms->count > 1));
        starts[kinds[i] + 1]++;
    }
    for (int kind = 1; kind < KINDS; kind++)
        starts[kind] = (uint16_t)(starts[kind] + starts[kind - 1]);
    for (int32_t i = 0; i < count; i++)
        order[starts[kinds[i]]++] = (uint16_t)i;
}

static void paint_chunk(const snw_job *job, int32_t worker, int32_t f, int32_t first, int32_t end) {
    enum { LOOK_AHEAD = 2 };
    const snw_world *world = job->world;
    const snw_flock *flock = world->flocks[f];
    const painter p = {world,
                       job->data,
                       flock,
                       &world->ranges[f],
                       &flock->benches[worker],
                       &world->workers[worker].counters,
                       (size_t)world->ranges[f].matrix_stride};
    int32_t count = end - first;
    uint16_t order[SNW_LARGEST_CHUNK];
    if (count > SNW_EVALUATE_CHUNK && flock->graph->layers[0].machine->node->child_count > 1)
        order_by_state(flock, first, count, order);
    else
        for (int32_t i = 0; i < count; i++)
            order[i] = (uint16_t)i;
    for (int32_t i = 0; i < count; i++) {
        uint32_t later = flock->drawn[first + order[SNW_MIN(i + LOOK_AHEAD, count - 1)]];
        SNW_PREFETCH(&flock->members[later]);
        snw_flock_prefetch(flock, later);
        paint_instance(&p, first + order[i]);
    }
    for (int level = 0; level < SNW_DETAIL_LEVELS; level++)
        if (p.bench->batches[level].count)
            flush_batch(&p, level);
    if (p.frame->streams)
        world->kernels->fence();
}

// Large chunks have more instances in each state, but workers need several each to finish together.
static int32_t chunk_size(const snw_world *world) {
    int32_t workers = world->desc.worker_count, share = world->layout.instance_count / (workers > 1 ? 16 * workers : 1);
    return SNW_MIN(share / SNW_EVALUATE_CHUNK * SNW_EVALUATE_CHUNK + SNW_EVALUATE_CHUNK, SNW_LARGEST_CHUNK);
}

static snw_status evaluate_frame(snw_world *world, frame_job *frame) {
    const snw_frame_desc *out = &frame->out;
    const snw_layout *layout = snw_world_layout(world);
    if (!(out->ahead >= 0 && out->ahead <= SNW_MAX_STEP_SECONDS) ||
        (out->previous_joints && !world->desc.keep_matrices) || (unsigned)out->stores > SNW_STORE_STREAM)
        return SNW_ERROR_ARGUMENT;
    if (((out->joints || out->previous_joints) && out->joint_capacity < layout->matrix_count) ||
        (out->channels && out->channel_capacity < layout->channel_count) ||
        (out->bounds && out->bounds_capacity < (size_t)layout->instance_count))
        return SNW_ERROR_FULL;
    frame->ahead = out->ahead > 0 ? snw_ticks(out->ahead) : 0;
    frame->streams = out->stores == SNW_STORE_STREAM ||
                     (out->stores == SNW_STORE_AUTO && layout->matrix_count * sizeof(snw_matrix) > STREAM_FROM_BYTES);
    frame->is_direct = out->joints && (!frame->streams || (uintptr_t)out->joints % 16 == 0) && !out->bounds &&
                       !world->desc.keep_matrices;
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        world->workers[w].counters = (snw_counters){0};
    snw_run_job(&(snw_job){
        .world = world, .run = paint_chunk, .over_drawn = true, .chunk_size = chunk_size(world), .data = frame});

    snw_counters sum = {.updated = world->counters.updated, .drawn = layout->instance_count};
    for (int32_t w = 0; w < world->desc.worker_count; w++) {
        const snw_counters *own = &world->workers[w].counters;
        sum.posed += own->posed, sum.reduced += own->reduced, sum.modified += own->modified,
            sum.clips_sampled += own->clips_sampled;
    }
    world->counters = sum;
    world->evaluations++;
    return SNW_OK;
}

snw_status snw_world_evaluate(snw_world *world, snw_matrix *joints, size_t capacity) {
    if (!joints && snw_world_layout(world)->matrix_count > 0)
        return SNW_ERROR_ARGUMENT;
    return evaluate_frame(world, &(frame_job){.out = {.joints = joints, .joint_capacity = capacity}});
}

snw_status snw_world_evaluate_frame(snw_world *world, const snw_frame_desc *desc) {
    frame_job frame;
    return SNW_READ_DESC(snw_frame_desc, &frame.out, desc, NULL) ? evaluate_frame(world, &frame) : SNW_ERROR_ARGUMENT;
}
