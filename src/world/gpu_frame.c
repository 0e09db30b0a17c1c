// Writing a frame's programs. The layout is cut into dispatches that would keep to the driver's limits even if every
// instance were posed on the CPU, and each has its own part of the caller's buffer:
//
//   | directory | ranges | some programs | matrices | some programs | matrices | ...
//
// A program's length is known only once it is written. So a worker stages a run of them, and then reserves room for
// those and for the matrices of the instances among them that have none. That order depends on the workers, but the
// joint buffer does not.
#include "world/gpu.h"

#include "world/misuse.h"
#include "world/outputs.h"

#include <string.h>

// Of the directory, while its programs are staged. Any other is a place among the staged words.
#define ENTRY_KEPT UINT32_MAX
#define ENTRY_ON_CPU (UINT32_MAX - 1)

// One dispatch, as it is being written.
typedef struct dispatch_job {
    const snw_programs_desc *desc;
    int32_t first_instance;
    int32_t end_instance;
    int32_t first_range;
    int32_t end_range;
    uint32_t *words;      // of its part of the buffer
    size_t room;          // in words, from there
    snw_references *used; // likewise; it counts on past the room
} dispatch_job;

// One worker on one chunk.
typedef struct chunk_writer {
    const dispatch_job *job;
    snw_world *world;
    const snw_instance_pool *pool;
    int32_t worker;
    snw_gpu_staging *staging;
    snw_frame frame;
    int32_t first_staged; // a draw index
    int32_t entry_count;
    int32_t cpu_count;
    uint32_t word_count;
} chunk_writer;

// Gives the instances that have no program their room, from `at` on.
static void place_cpu_instances(const chunk_writer *writer, uint32_t at) {
    uint32_t range = (uint32_t)(writer->pool->range - writer->job->first_range);
    const uint32_t header[SNW_GPU_POSED_HEADER] = {SNW_GPU_IS_POSED | range << SNW_GPU_RANGE_SHIFT};
    for (int32_t i = 0; i < writer->cpu_count; i++, at += (uint32_t)snw_gpu_posed_words(writer->pool)) {
        int32_t draw_index = writer->pool->records[writer->staging->cpu_indices[i]].draw_index;
        memcpy(writer->job->words + at, header, sizeof header);
        writer->staging->entries[draw_index - writer->first_staged] = at;
        writer->staging->cpu_places[draw_index % SNW_LARGEST_CHUNK] = at + SNW_GPU_POSED_HEADER;
    }
}

// Past the cache, since only the GPU reads them. The kernel copies a matrix's worth at a time.
static void stream_words(const snw_kernels *kernels, uint32_t *out, const uint32_t *words, size_t count) {
    size_t streamed = count - count % SNW_MATRIX_FLOATS;
    kernels->stream((snw_matrix *)(void *)out, (const snw_matrix *)(const void *)words, streamed / SNW_MATRIX_FLOATS);
    memcpy(out + streamed, words + streamed, (count - streamed) * sizeof *words);
}

static void deliver_staged(const chunk_writer *writer, uint32_t at, uint32_t program_words) {
    const dispatch_job *job = writer->job;
    snw_gpu_staging *staging = writer->staging;
    stream_words(writer->world->kernels, job->words + at, staging->words, program_words);
    for (int32_t i = 0; i < writer->entry_count; i++)
        staging->entries[i] = staging->entries[i] < ENTRY_ON_CPU ? at + staging->entries[i] : 0;
    place_cpu_instances(writer, at + program_words);
    int32_t first = writer->world->ranges[writer->pool->range].first_instance + writer->first_staged;
    memcpy(job->words + (first - job->first_instance), staging->entries,
           (size_t)writer->entry_count * sizeof(uint32_t));
    if (writer->cpu_count > 0)
        snw_pose_listed(writer->world, writer->pool, writer->worker, &writer->frame, staging->cpu_indices,
                        writer->cpu_count);
}

static void flush_staged(chunk_writer *writer) {
    while (writer->word_count % SNW_GPU_ROW_WORDS != 0)
        writer->staging->words[writer->word_count++] = 0;
    size_t count = writer->word_count + (size_t)writer->cpu_count * snw_gpu_posed_words(writer->pool);
    size_t end = (size_t)snw_references_add(writer->job->used, (long)count);
    if (end <= writer->job->room)
        deliver_staged(writer, (uint32_t)(end - count), writer->word_count);
    writer->staging->posed_on_cpu += writer->cpu_count;
    writer->first_staged += writer->entry_count;
    writer->entry_count = 0;
    writer->cpu_count = 0;
    writer->word_count = 0;
}

// Whether the GPU's buffers hold all that an instance needs, in the right place.
static bool is_kept_on_gpu(const chunk_writer *writer, uint32_t index) {
    const snw_instance_pool *pool = writer->pool;
    const snw_range *range = &writer->world->ranges[pool->range];
    if (!writer->job->desc->keeps_joints || snw_is_due(writer->world, pool, index))
        return false;
    // Only the place of its matrices is remembered, which tells that of its channels while the range stays still.
    if (range->first_matrix != pool->gpu_range.first_matrix || range->first_channel != pool->gpu_range.first_channel)
        return false;
    return snw_last_frame_of(pool, index)->first_matrix == snw_first_matrix(range, pool->records[index].draw_index);
}

// Returns its entry.
SNW_INLINE uint32_t stage_instance(chunk_writer *writer, const snw_poser *poser, const snw_outputs *outputs,
                                   uint32_t index) {
    const snw_instance_pool *pool = writer->pool;
    if (pool->last_frames) {
        if (is_kept_on_gpu(writer, index)) {
            pool->records[index].waited++;
            snw_move_on(outputs, index);
            return ENTRY_KEPT;
        }
        pool->records[index].waited = 0;
    }
    uint32_t entry = writer->word_count;
    uint32_t length =
        snw_write_gpu_program(poser, index, (uint32_t)(pool->range - writer->job->first_range),
                              &writer->world->workers[writer->worker].counters, writer->staging->words + entry);
    if (length == 0) {
        writer->staging->cpu_indices[writer->cpu_count++] = index;
        return ENTRY_ON_CPU;
    }
    writer->word_count += length;
    if (pool->last_frames) {
        snw_note_posed_body(pool, index);
        snw_move_on(outputs, index);
    }
    return entry;
}

// Stages programs until there may be no room for another, or up to the draw index `end`.
static void stage_run(chunk_writer *writer, int32_t end) {
    enum { AHEAD = 8 };
    const snw_instance_pool *pool = writer->pool;
    // As a query's, it leaves the inertial offsets to the poser that will measure them.
    snw_poser poser = snw_make_poser(writer->world, pool, writer->worker, true);
    poser.ahead = snw_ticks(writer->job->desc->ahead);
    const snw_outputs outputs = snw_make_outputs(writer->world, pool, &writer->frame, false);
    int32_t next = writer->first_staged;
    for (; next < end && writer->word_count <= SNW_GPU_STAGED_WORDS - SNW_GPU_LONGEST_PROGRAM; next++) {
        if (next + AHEAD < outputs.range->instance_count)
            snw_prefetch_instance(pool, pool->drawn[next + AHEAD]);
        writer->staging->entries[writer->entry_count++] = stage_instance(writer, &poser, &outputs, pool->drawn[next]);
    }
}

static void write_chunk(const snw_job *job, int32_t worker, const snw_chunk *chunk) {
    const dispatch_job *own = job->data;
    int32_t first_instance = job->world->ranges[chunk->pool->range].first_instance;
    int32_t end = SNW_MIN(chunk->end, own->end_instance - first_instance);
    snw_gpu_staging *staging = &job->world->gpu->staging[worker];
    chunk_writer writer = {.job = own,
                           .world = job->world,
                           .pool = chunk->pool,
                           .worker = worker,
                           .staging = staging,
                           .frame = {.out = {.ahead = own->desc->ahead, .last_places = own->desc->last_places},
                                     .streams = true,
                                     .is_direct = true,
                                     .programs = own->words,
                                     .program_places = staging->cpu_places},
                           .first_staged = SNW_MAX(chunk->first, own->first_instance - first_instance)};
    while (writer.first_staged < end) {
        stage_run(&writer, end);
        flush_staged(&writer);
    }
    job->world->kernels->fence();
}

// Takes as many instances from `first_instance` on as are sure to fit.
static void choose_instances(const snw_world *world, dispatch_job *job) {
    uint64_t room = snw_gpu_dispatch_room(world->gpu);
    job->end_instance = job->first_instance;
    for (int32_t i = job->first_range; i < world->pool_count; i++) {
        const snw_range *range = &world->ranges[i];
        uint64_t left = (uint64_t)(range->first_instance + range->instance_count - job->end_instance);
        uint64_t groups_left = world->gpu->limits.max_groups - (uint64_t)(job->end_instance - job->first_instance);
        uint64_t taken = SNW_MIN(SNW_MIN(left, groups_left), room / snw_gpu_most_bytes(world->pools[i]));
        job->end_instance += (int32_t)taken;
        room -= taken * snw_gpu_most_bytes(world->pools[i]);
        if (taken > 0)
            job->end_range = i + 1;
        if (taken < left)
            return;
    }
}

static snw_gpu_window window_around(const snw_gpu *gpu, uint64_t start, uint64_t end) {
    const uint64_t least_size = 16;
    if (start == end)
        return (snw_gpu_window){.size = least_size};
    uint64_t offset = end <= gpu->limits.max_buffer_bytes ? 0 : start - start % SNW_GPU_WINDOW_ALIGNMENT;
    return (snw_gpu_window){.offset = offset, .size = offset == 0 ? SNW_MAX(end, least_size) : end - offset};
}

// In bytes. `instance` counts through the whole layout, and need not be in the range.
static uint64_t joint_byte_of(const snw_range *range, int32_t instance) {
    uint64_t within = (uint64_t)((int64_t)(instance - range->first_instance) * range->matrix_stride);
    return (range->first_matrix + within) * sizeof(snw_matrix);
}

static uint64_t channel_byte_of(const snw_range *range, int32_t instance) {
    uint64_t within = (uint64_t)((int64_t)(instance - range->first_instance) * range->channel_stride);
    return (range->first_channel + within) * sizeof(float);
}

static void write_ranges(const snw_world *world, const dispatch_job *job, const snw_gpu_dispatch *dispatch) {
    for (int32_t i = job->first_range; i < job->end_range; i++) {
        uint64_t joints = joint_byte_of(&world->ranges[i], job->first_instance) - dispatch->joints.offset;
        uint64_t channels = channel_byte_of(&world->ranges[i], job->first_instance) - dispatch->channels.offset;
        snw_gpu_range range = {.rig = world->pools[i]->gpu_rig,
                               .first_row = (uint32_t)(joints / sizeof(float[SNW_GPU_ROW_WORDS])),
                               .first_channel = (uint32_t)(channels / sizeof(float))};
        size_t at = dispatch->group_count + (size_t)(i - job->first_range) * SNW_WORDS_OF(range);
        memcpy(job->words + at, &range, sizeof range);
    }
}

// Adds a dispatch to the frame.
static void write_dispatch(snw_world *world, dispatch_job job) {
    snw_gpu *gpu = world->gpu;
    const snw_range *first = &world->ranges[job.first_range];
    const snw_range *last = &world->ranges[job.end_range - 1];
    snw_gpu_dispatch *dispatch = &gpu->dispatches[gpu->frame.dispatch_count++];
    *dispatch = (snw_gpu_dispatch){
        .joints = window_around(gpu, joint_byte_of(first, job.first_instance), joint_byte_of(last, job.end_instance)),
        .channels =
            window_around(gpu, channel_byte_of(first, job.first_instance), channel_byte_of(last, job.end_instance)),
        .group_count = (uint32_t)(job.end_instance - job.first_instance)};

    uint64_t start = gpu->frame.size;
    size_t range_words = (size_t)(job.end_range - job.first_range) * SNW_WORDS_OF(snw_gpu_range);
    snw_references used = {.count = (long)snw_round_up(dispatch->group_count + range_words, SNW_GPU_ROW_WORDS)};
    job.used = &used;
    if (start < job.desc->capacity) {
        job.words = (uint32_t *)job.desc->programs + start / sizeof(uint32_t);
        job.room = (size_t)(job.desc->capacity - start) / sizeof(uint32_t);
    }
    if ((size_t)used.count <= job.room)
        write_ranges(world, &job, dispatch);
    snw_run_job(&(snw_job){.world = world,
                           .run = write_chunk,
                           .data = &job,
                           .is_over_drawn = true,
                           .chunk_size = snw_choose_chunk_size(world, (int32_t)dispatch->group_count)});

    gpu->frame.size += (uint64_t)used.count * sizeof(uint32_t);
    dispatch->programs = window_around(gpu, start, gpu->frame.size);
    dispatch->uniforms[0] = (uint32_t)((start - dispatch->programs.offset) / sizeof(uint32_t));
    dispatch->uniforms[1] = dispatch->group_count;
}

static void write_dispatches(snw_world *world, const snw_programs_desc *desc) {
    snw_gpu *gpu = world->gpu;
    gpu->frame = (snw_gpu_frame){.dispatches = gpu->dispatches};
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        gpu->staging[w].posed_on_cpu = 0;
    dispatch_job job = {.desc = desc};
    for (; job.first_instance < world->layout.instance_count; job.first_instance = job.end_instance) {
        while (job.first_instance >=
               world->ranges[job.first_range].first_instance + world->ranges[job.first_range].instance_count)
            job.first_range++;
        choose_instances(world, &job);
        write_dispatch(world, job);
    }
    for (int32_t w = 0; w < world->desc.worker_count; w++)
        gpu->frame.posed_on_cpu += gpu->staging[w].posed_on_cpu;
    for (int32_t i = 0; i < world->pool_count; i++)
        world->pools[i]->gpu_range = world->ranges[i];
}

static bool check_programs_desc(snw_world *world, const snw_programs_desc *desc, snw_error *error) {
    const snw_layout *layout = snw_world_layout(world);
    if (!world->has_gpu_clips || !world->has_gpu_bodies)
        return snw_fail(error, SNW_ERROR_ARGUMENT,
                        "the GPU's assets are out of date; call snw_world_gpu_assets first, and upload them");
    if (!snw_is_duration(desc->ahead))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "`ahead` is not from 0 to %d seconds", SNW_MAX_STEP_SECONDS);
    if ((!desc->programs && desc->capacity > 0) || (uintptr_t)desc->programs % sizeof(float[SNW_GPU_ROW_WORDS]) != 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "`programs` is NULL, or is not aligned to 16 bytes");
    if (!desc->last_places)
        return true;
    if (!snw_remembers_frames(&world->desc))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "`last_places` needs a world with `caller_keeps_matrices`");
    if (desc->last_place_capacity < (size_t)layout->instance_count)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "there is room for %llu last places, but the layout has %d",
                        (unsigned long long)desc->last_place_capacity, layout->instance_count);
    if (layout->matrix_count > INT32_MAX)
        return snw_fail(error, SNW_ERROR_LIMIT, "the layout has more matrices than `last_places` can count");
    return true;
}

// A frame that does not fit never reaches the GPU, so the next has a program for every instance. If this one left some
// alone, it is written again without room, to find the size of that.
static void abandon_frame(snw_world *world, const snw_programs_desc *desc) {
    if (desc->keeps_joints)
        write_dispatches(world, &(snw_programs_desc){.ahead = desc->ahead});
    world->gpu->frame.dispatch_count = 0;
    snw_forget_last_frames(world);
}

snw_status snw_world_write_programs(snw_world *world, const snw_programs_desc *desc, const snw_gpu_frame **frame,
                                    snw_error *error) {
    snw_programs_desc own;
    snw_error refusal;
    *frame = NULL;
    if (!SNW_READ_DESC(snw_programs_desc, &own, desc, &refusal) || !check_programs_desc(world, &own, &refusal))
        return snw_set_error(error, refusal.status, "%s", refusal.message);
    snw_begin_evaluation(world, &(snw_frame_desc){.ahead = own.ahead}, true);
    write_dispatches(world, &own);
    snw_end_evaluation(world);
    snw_gpu_frame *written = &world->gpu->frame;
    *frame = written;
    if (written->size <= own.capacity)
        return SNW_OK;

    abandon_frame(world, &own);
    return snw_set_error(error, SNW_ERROR_FULL, "there is room for %llu bytes of programs, but the frame has %llu",
                         (unsigned long long)own.capacity, (unsigned long long)written->size);
}
