// Keeping the GPU's assets up to date: | layout | clip table | clips | rigs | figures and bodies |
#include "world/gpu.h"

#include <stdlib.h>
#include <string.h>

static bool make_room_for_words(snw_words *words, size_t count) {
    if (words->status == SNW_OK && count > words->limit - words->count)
        words->status = SNW_ERROR_LIMIT;
    if (words->status != SNW_OK || count <= words->capacity - words->count)
        return words->status == SNW_OK;
    size_t capacity = SNW_MIN(words->count + count + words->count / 2, words->limit);
    uint32_t *items = snw_allocate(words->allocator, capacity, sizeof *items);
    if (!items) {
        words->status = SNW_ERROR_MEMORY;
        return false;
    }
    if (words->count > 0)
        memcpy(items, words->items, words->count * sizeof *items);
    snw_release(words->allocator, words->items);
    words->items = items;
    words->capacity = capacity;
    return true;
}

uint32_t snw_append_words(snw_words *words, const void *bytes, size_t size) {
    size_t address = words->count;
    size_t count = (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
    if (count > 0 && make_room_for_words(words, count)) {
        memset(words->items + address, 0, count * sizeof(uint32_t));
        if (bytes)
            memcpy(words->items + address, bytes, size);
        words->count += count;
    }
    return (uint32_t)address;
}

void snw_replace_words(const snw_words *words, size_t address, const void *bytes, size_t size) {
    if (words->status == SNW_OK)
        memcpy(words->items + address, bytes, size);
}

uint32_t snw_append_gpu_pose(snw_words *words, const snw_pose *pose) {
    const snw_skeleton *skeleton = pose->skeleton;
    uint32_t address = snw_append_words(words, pose->groups, (size_t)skeleton->group_count * sizeof(snw_group));
    snw_append_words(words, pose->channels, (size_t)skeleton->data.channel_count * sizeof(float));
    return address;
}

typedef struct listed_clip {
    const snw_clip *clip;
    int32_t index;
} listed_clip;

static int compare_listed_clips(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const listed_clip *)a)->clip;
    uintptr_t second = (uintptr_t)((const listed_clip *)b)->clip;
    return (first > second) - (first < second);
}

// Graphs often share their clips, and sorting brings those together to be written once.
static void append_clip_table(snw_words *words, const snw_clip_table *table) {
    size_t count = (size_t)table->capacity;
    uint32_t entries = snw_append_words(words, NULL, count * sizeof(snw_gpu_clip_entry));
    listed_clip *listed = snw_allocate(words->allocator, count, sizeof *listed);
    if (!listed) {
        words->status = SNW_ERROR_MEMORY;
        return;
    }
    for (int32_t i = 0; i < table->capacity; i++)
        listed[i] = (listed_clip){.clip = table->sources[i].clip, .index = i};
    qsort(listed, count, sizeof *listed, compare_listed_clips);
    snw_gpu_clip_entry entry = {0};
    for (size_t i = 0; i < count; i++) {
        const snw_clip_source *source = &table->sources[listed[i].index];
        if (!source->clip)
            continue;
        if (i == 0 || listed[i - 1].clip != source->clip)
            entry.clip = snw_append_gpu_clip(words, source->clip);
        entry.reference = source->reference ? snw_append_gpu_pose(words, source->reference) : 0;
        snw_replace_words(words, entries + (size_t)listed[i].index * SNW_WORDS_OF(entry), &entry, sizeof entry);
    }
    snw_release(words->allocator, listed);
}

static bool check_words(const snw_gpu *gpu, snw_error *error) {
    if (gpu->words.status == SNW_ERROR_LIMIT)
        return snw_fail(error, SNW_ERROR_LIMIT,
                        "the world's clips, skeletons and proportions need more than the %llu bytes of one GPU buffer",
                        (unsigned long long)gpu->limits.max_buffer_bytes);
    return gpu->words.status == SNW_OK || snw_fail_memory(error);
}

// A frame has no more dispatches than if each graph had its own.
static bool allocate_dispatches(const snw_world *world, snw_gpu *gpu, snw_error *error) {
    size_t count = 0;
    gpu->assets.most_program_bytes = 0;
    for (int32_t i = 0; i < world->pool_count; i++) {
        const snw_instance_pool *pool = world->pools[i];
        uint64_t each = SNW_MIN(snw_gpu_dispatch_room(gpu) / snw_gpu_most_bytes(pool), gpu->limits.max_groups);
        if (each == 0)
            return snw_fail(error, SNW_ERROR_LIMIT, "one instance needs more than the %llu bytes of one GPU buffer",
                            (unsigned long long)gpu->limits.max_buffer_bytes);
        count += (size_t)((uint64_t)pool->capacity / each + 1);
        gpu->assets.most_program_bytes += (uint64_t)pool->capacity * snw_gpu_most_bytes(pool);
    }
    gpu->frame = (snw_gpu_frame){.size = 0};
    snw_release(world->desc.allocator, gpu->dispatches);
    gpu->dispatches = snw_allocate(world->desc.allocator, count, sizeof *gpu->dispatches);
    return gpu->dispatches || snw_fail_memory(error);
}

static bool is_whole_interval(const snw_grid *grid, int32_t frame) {
    const double tolerance = 1e-5; // of a frame, as a duration is often rounded to a float
    double start = (snw_frame_time(grid, frame) - grid->start) * grid->rate;
    double end = (snw_frame_time(grid, frame + 1) - grid->start) * grid->rate;
    return fabs(start - frame) < tolerance && fabs(end - (frame + 1)) < tolerance;
}

static snw_even_frames find_even_frames(const snw_grid *grid) {
    int32_t last = grid->frame_count - 2;
    int32_t first = is_whole_interval(grid, 0) ? 0 : 1;
    int32_t end = is_whole_interval(grid, last) ? last + 1 : last;
    if (grid->times || end <= first)
        return (snw_even_frames){.count = 0};
    return (snw_even_frames){
        .start = grid->start, .rate = grid->rate, .first = (uint32_t)first, .count = (uint32_t)(end - first)};
}

static bool list_even_frames(const snw_world *world, snw_gpu *gpu, snw_error *error) {
    const snw_clip_table *table = &world->clips;
    snw_release(world->desc.allocator, gpu->even_frames);
    gpu->even_frames = snw_allocate(world->desc.allocator, (size_t)table->capacity, sizeof *gpu->even_frames);
    if (!gpu->even_frames)
        return snw_fail_memory(error);
    for (int32_t i = 0; i < table->capacity; i++)
        if (table->sources[i].clip)
            gpu->even_frames[i] = find_even_frames(&table->sources[i].clip->grid);
    return true;
}

static uint64_t hash_words_from(const snw_words *words, size_t first, uint64_t seed) {
    if (words->status != SNW_OK)
        return 0;
    return snw_hash(seed, words->items + first, (words->count - first) * sizeof(uint32_t)) | 1;
}

static bool write_clips_and_rigs(const snw_world *world, snw_gpu *gpu, snw_error *error) {
    snw_words *words = &gpu->words;
    words->count = 0;
    words->status = SNW_OK;
    words->limit = (size_t)(gpu->limits.max_buffer_bytes / sizeof(uint32_t));
    snw_append_words(words, &(uint32_t){SNW_GPU_LAYOUT}, sizeof(uint32_t));
    append_clip_table(words, &world->clips);
    for (int32_t i = 0; i < world->pool_count; i++)
        snw_append_gpu_rig(words, world->pools[i]);
    gpu->assets.clip_size = words->count * sizeof(uint32_t);
    gpu->assets.clip_version = hash_words_from(words, 0, SNW_HASH_SEED);
    return check_words(gpu, error) && allocate_dispatches(world, gpu, error) && list_even_frames(world, gpu, error);
}

static bool write_bodies(const snw_world *world, snw_gpu *gpu, snw_error *error) {
    snw_words *words = &gpu->words;
    words->count = gpu->assets.clip_size / sizeof(uint32_t);
    words->status = SNW_OK;
    for (int32_t i = 0; i < world->pool_count; i++)
        snw_append_gpu_bodies(words, world->pools[i]);
    gpu->assets.bytes = words->items;
    gpu->assets.size = words->count * sizeof(uint32_t);
    gpu->assets.version = hash_words_from(words, gpu->assets.clip_size / sizeof(uint32_t), gpu->assets.clip_version);
    return check_words(gpu, error);
}

static bool read_gpu_limits(const snw_gpu_limits *given, snw_gpu_limits *out, snw_error *error) {
    const uint64_t usual_bytes = UINT64_C(1) << 27;
    const uint64_t most_bytes = UINT64_C(1) << 31; // so that the shader can count bytes in 32 bits
    if (!SNW_READ_DESC(snw_gpu_limits, out, given, error))
        return false;
    if (out->max_groups == 0)
        out->max_groups = UINT16_MAX;
    if (out->max_buffer_bytes == 0)
        out->max_buffer_bytes = usual_bytes;
    out->max_buffer_bytes = SNW_MIN(out->max_buffer_bytes, most_bytes);
    return true;
}

static bool create_gpu(snw_world *world, snw_error *error) {
    size_t staging_size = (size_t)world->desc.worker_count * sizeof(snw_gpu_staging);
    world->gpu = snw_allocate(world->desc.allocator, 1, sizeof(snw_gpu) + staging_size);
    if (!world->gpu)
        return snw_fail_memory(error);
    world->gpu->words.allocator = world->desc.allocator;
    return true;
}

const snw_gpu_assets *snw_world_gpu_assets(snw_world *world, const snw_gpu_limits *limits, snw_error *error) {
    snw_gpu_limits wanted;
    if (!read_gpu_limits(limits, &wanted, error) || (!world->gpu && !create_gpu(world, error)))
        return NULL;
    snw_gpu *gpu = world->gpu;
    if (wanted.max_groups != gpu->limits.max_groups || wanted.max_buffer_bytes != gpu->limits.max_buffer_bytes)
        world->has_gpu_clips = false;
    gpu->limits = wanted;
    if (!world->has_gpu_clips) {
        world->has_gpu_bodies = false;
        world->has_gpu_clips = write_clips_and_rigs(world, gpu, error);
    }
    if (world->has_gpu_clips && !world->has_gpu_bodies)
        world->has_gpu_bodies = write_bodies(world, gpu, error);
    return world->has_gpu_bodies ? &gpu->assets : NULL;
}

void snw_destroy_gpu(snw_world *world) {
    if (!world->gpu)
        return;
    snw_release(world->desc.allocator, world->gpu->words.items);
    snw_release(world->desc.allocator, world->gpu->dispatches);
    snw_release(world->desc.allocator, world->gpu->even_frames);
    snw_release(world->desc.allocator, world->gpu);
}
