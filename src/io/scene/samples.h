// A clip sampled into plain keys, which is what every writer starts from.
#ifndef SNW_IO_SAMPLES_H
#define SNW_IO_SAMPLES_H

#include "core/memory.h"
#include "io/scene/tracks.h"

typedef enum snw_sample_times { SNW_AT_KEYS, SNW_AT_FRAMES } snw_sample_times;

typedef struct snw_samples {
    int32_t count;
    float *times;
    snw_transform *locals; // `count` for each joint in turn, with root motion put back
    float *channels;       // `count` for each channel in turn
    uint8_t *moved;        // for each joint, a bit for each snw_track_kind that ever leaves its rest
} snw_samples;

// Failure is left in the arena.
bool snw_sample_clip(snw_arena *arena, const snw_clip *clip, snw_sample_times when, snw_samples *out);

// Whether any channel ever leaves its rest.
bool snw_samples_move_channels(const snw_samples *samples, const snw_skeleton_desc *skeleton);

static inline snw_transform *snw_sampled_local(const snw_samples *samples, int32_t joint, int32_t key) {
    SNW_ASSERT(key >= 0 && key < samples->count);
    return &samples->locals[(size_t)joint * (size_t)samples->count + (size_t)key];
}

static inline float *snw_sampled_channel(const snw_samples *samples, int32_t channel, int32_t key) {
    SNW_ASSERT(key >= 0 && key < samples->count);
    return &samples->channels[(size_t)channel * (size_t)samples->count + (size_t)key];
}

#endif
