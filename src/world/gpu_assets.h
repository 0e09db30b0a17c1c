// Writing the assets that gpu_layout.h describes.
#ifndef SNW_WORLD_GPU_ASSETS_H
#define SNW_WORLD_GPU_ASSETS_H

#include "world/gpu_layout.h"
#include "world/instance_pool.h"

// An array that grows at its end. Once it has failed it takes nothing more, so a run of writes can be checked once.
typedef struct snw_words {
    uint32_t *items;
    size_t count;
    size_t capacity;
    size_t limit;
    const snw_allocator *allocator;
    snw_status status;
} snw_words;

// Appends bytes, or zeros for NULL, padded to a whole word. Returns their address.
uint32_t snw_append_words(snw_words *words, const void *bytes, size_t size);

// Writes over some that have been appended.
void snw_replace_words(const snw_words *words, size_t address, const void *bytes, size_t size);

// These return the address of what they append.
uint32_t snw_append_gpu_pose(snw_words *words, const snw_pose *pose);
uint32_t snw_append_gpu_clip(snw_words *words, const snw_clip *clip);

// These note the addresses in the pool and in its bodies.
void snw_append_gpu_rig(snw_words *words, snw_instance_pool *pool);
void snw_append_gpu_bodies(snw_words *words, const snw_instance_pool *pool);

#endif
