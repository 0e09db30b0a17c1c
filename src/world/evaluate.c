// Filling the joint buffer: checking a frame's buffers, and deciding for each chunk which instances get a new pose.
// batches.c does the posing.
#include "world/misuse.h"
#include "world/outputs.h"
#include "world/record/recorder.h"

#include <string.h>

// A buffer larger than this has left the cache by the time that anything reads it.
#define STREAM_FROM_BYTES (8 << 20)

// Some instances of one chunk.
typedef struct index_list {
    uint32_t *indices;
    int32_t count;
} index_list;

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

// Gives each instance whose turn has not come what it had last time. It leaves in `listed` those that need a new pose.
static void repeat_waiting(const snw_job *job, int32_t worker, const snw_instance_pool *pool, index_list *listed) {
    const snw_outputs outputs = snw_make_outputs(job->world, pool, job->data, false);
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
    if (replays.count > 0)
        snw_replay_listed(job->world, pool, worker, job->data, replays.indices, replays.count);
}

// Fills `previous_joints` from kept poses.
static void replay_previous(const snw_job *job, int32_t worker, const snw_instance_pool *pool, const index_list *list) {
    const snw_frame_desc *out = &((const snw_frame *)job->data)->out;
    snw_frame frame =
        plan_frame(&job->world->layout, &(snw_frame_desc){.joints = out->previous_joints, .stores = out->stores});
    snw_replay_listed(job->world, pool, worker, &frame, list->indices, list->count);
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
