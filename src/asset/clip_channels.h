// A bank is a run of a clip's channels that share their frames, so that one search serves them all and the kernels
// decode eight at a time. Its frames are wherever any of its channels has a key, and have nothing to do with the
// joints' grid. kernels/segment.h has the bytes of its segments.
#ifndef SNW_ASSET_CLIP_CHANNELS_H
#define SNW_ASSET_CLIP_CHANNELS_H

#include "core/memory.h"
#include "kernels/kernels.h"

typedef struct snw_channel_bank {
    // From 0, and never decreasing. Two frames at one time make a jump. The last two are both at the clip's end, so
    // that every time has a frame at or before it, and another after that one.
    const float *times;
    const uint8_t *segments;
    const uint32_t *segment_offsets; // one more than there are segments
    int32_t frame_count;

    // From snw_bank_plan_search, and not stored in packs. A time's frame is one of `window`, which start `lag` before
    // where it would be if the frames were even.
    float rate;
    int32_t lag;
    int32_t window;
} snw_channel_bank;

// The bank must have passed snw_check_bank.
void snw_bank_plan_search(snw_channel_bank *bank);

// Checks that the decoder would stay inside a bank and a pose, and give finite values. The bytes may not be aligned.
bool snw_check_bank(const snw_channel_bank *bank, float duration, int32_t channel_count);

// Whether any channel leaps as it reaches a frame, which is not the first.
bool snw_bank_jumps_at(const snw_channel_bank *bank, int32_t frame);

static inline const snw_segment *snw_bank_segment(const snw_channel_bank *bank, uint32_t frame) {
    return (const snw_segment *)(const void *)(bank->segments + bank->segment_offsets[frame / SNW_SEGMENT_FRAMES]);
}

// The last frame at or before a time within the clip, the very last aside.
static inline uint32_t snw_bank_find_frame(const snw_channel_bank *bank, float seconds) {
    const float *times = bank->times;
    int32_t first = (int32_t)(seconds * bank->rate) - bank->lag;
    first = SNW_MIN(first, bank->frame_count - 1 - bank->window);
    uint32_t frame = (uint32_t)SNW_MAX(first, 0);
    // No branch here depends on the time, since a crowd's scattered times would defeat the CPU's predictions.
    uint32_t count = (uint32_t)bank->window;
    while (count > 1) {
        uint32_t half = count / 2;
        frame = times[frame + half] <= seconds ? frame + half : frame;
        count -= half;
    }
    return frame;
}

// Writes those of the first `count` channels that the bank moves from rest. `seconds` must be within the clip.
static inline void snw_bank_decode(const snw_channel_bank *bank, float seconds, const snw_kernels *kernels,
                                   int32_t count, float *out) {
    uint32_t frame = snw_bank_find_frame(bank, seconds);
    float from = bank->times[frame];
    float span = bank->times[frame + 1] - from;
    float u = span > 0 ? (seconds - from) / span : 0;
    kernels->sample_channels(snw_bank_segment(bank, frame), (int32_t)(frame % SNW_SEGMENT_FRAMES), u, count, out);
}

#endif
