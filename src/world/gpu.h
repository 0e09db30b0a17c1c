// What a world keeps for posing on the GPU. It has none of this until its assets are first asked for.
#ifndef SNW_WORLD_GPU_H
#define SNW_WORLD_GPU_H

#include "sinew/gpu.h"
#include "world/gpu_assets.h"
#include "world/world.h"

enum {
    SNW_GPU_WINDOW_ALIGNMENT = 256, // bytes; no driver asks for more
    SNW_GPU_ROW_WORDS = 4,          // what is reserved of the programs is a multiple of this, so matrices can stream
    SNW_GPU_STAGED_WORDS = 4096,
};

// One worker's programs, until it knows where in the caller's buffer they go.
typedef struct snw_gpu_staging {
    uint32_t words[SNW_GPU_STAGED_WORDS];
    uint32_t entries[SNW_LARGEST_CHUNK];     // for the directory
    uint32_t cpu_indices[SNW_LARGEST_CHUNK]; // of the instances that have no program
    uint32_t cpu_places[SNW_LARGEST_CHUNK];  // as in an snw_frame
    int32_t posed_on_cpu;
} snw_gpu_staging;

// The intervals of a clip that are a whole frame long. A time in one of those is placed without snw_find_frame, whose
// branches at the ends a crowd would often mispredict.
typedef struct snw_even_frames {
    double start;
    double rate;
    uint32_t first;
    uint32_t count;
} snw_even_frames;

typedef struct snw_gpu {
    snw_gpu_limits limits;
    snw_words words;
    snw_gpu_assets assets;
    snw_gpu_frame frame;
    snw_gpu_dispatch *dispatches;
    snw_even_frames *even_frames; // for each index of the clip table
    snw_gpu_staging staging[];    // for each worker
} snw_gpu;

void snw_destroy_gpu(snw_world *world);

// Of the programs, for an instance that is posed on the CPU.
static inline size_t snw_gpu_posed_words(const snw_instance_pool *pool) {
    const snw_skeleton_desc *rig = &pool->graph->skeleton->data;
    size_t channels = snw_round_up((size_t)rig->channel_count, SNW_GPU_ROW_WORDS);
    return SNW_GPU_POSED_HEADER + (size_t)rig->bind_count * SNW_MATRIX_FLOATS + channels;
}

// The most that one instance can add to a dispatch's programs, with its range and any padding. That is more than it has
// of the other buffers, so a dispatch that keeps to snw_gpu_dispatch_room fits all its windows.
static inline uint64_t snw_gpu_most_bytes(const snw_instance_pool *pool) {
    size_t own = SNW_MAX(snw_gpu_posed_words(pool), SNW_GPU_LONGEST_PROGRAM);
    return (own + 1 + SNW_WORDS_OF(snw_gpu_range) + 2 * (size_t)SNW_GPU_ROW_WORDS) * sizeof(uint32_t);
}

static inline uint64_t snw_gpu_dispatch_room(const snw_gpu *gpu) {
    return gpu->limits.max_buffer_bytes - SNW_MIN(gpu->limits.max_buffer_bytes, SNW_GPU_WINDOW_ALIGNMENT);
}

// Writes an instance's program: gpu_program.c. `out` has room for SNW_GPU_LONGEST_PROGRAM, and the poser must be a
// query's. Returns the length, or 0 for an instance that must be posed on the CPU.
uint32_t snw_write_gpu_program(const snw_poser *poser, uint32_t index, uint32_t range, snw_counters *counters,
                               uint32_t *out);

#endif
