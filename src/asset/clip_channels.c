// Checking a bank of channels, planning its search, and finding its jumps.
#include "asset/clip_channels.h"

#include "asset/clip.h"
#include "core/number.h"

#include <string.h>

void snw_bank_plan_search(snw_channel_bank *bank) {
    const float shortest_clip = 1e-6f;
    int32_t last = bank->frame_count - 2; // that a search can give
    float duration = bank->times[last];
    bank->rate = duration > shortest_clip ? (float)last / duration : 0;
    // The even place never falls as time goes on, so an interval's two ends bound it.
    int32_t lag = 0;
    int32_t lead = 0;
    for (int32_t f = 0; f <= last; f++) {
        lead = SNW_MAX(lead, f - (int32_t)(bank->times[f] * bank->rate));
        lag = SNW_MAX(lag, (int32_t)(bank->times[f + 1] * bank->rate) - f);
    }
    bank->lag = lag;
    bank->window = SNW_MIN(lag + 1 + lead, last + 1);
}

static bool check_segment(const uint8_t *bytes, size_t size, int32_t frame_count, int32_t channel_count) {
    snw_segment segment;
    if (size < sizeof segment)
        return false;
    memcpy(&segment, bytes, sizeof segment);
    uint64_t frames_end = segment.frames_offset + (uint64_t)segment.frame_size * (uint64_t)frame_count;
    if (segment.frames_offset < sizeof segment || frames_end > size)
        return false;
    if ((segment.frames_offset - sizeof segment) % sizeof(snw_channel_block) != 0)
        return false;
    size_t frame_size = 0;
    int32_t previous = -1;
    for (size_t at = sizeof segment; at < segment.frames_offset; at += sizeof(snw_channel_block)) {
        snw_channel_block block;
        memcpy(&block, bytes + at, sizeof block);
        int32_t first = block.first_channel;
        if (first % SNW_LANES != 0 || first <= previous || first >= channel_count)
            return false;
        if (!SNW_ALL_USABLE(block.base) || !snw_check_fields(block.bits))
            return false;
        previous = first;
        frame_size += snw_channel_block_size(&block);
    }
    return frame_size == segment.frame_size;
}

// Each test is one that NaN fails.
static bool check_times(const snw_channel_bank *bank, float duration) {
    int32_t last = bank->frame_count - 1;
    for (int32_t f = 1; f <= last; f++)
        if (!(bank->times[f] >= bank->times[f - 1]))
            return false;
    return bank->times[0] == 0 && bank->times[last - 1] == duration && bank->times[last] == duration;
}

bool snw_check_bank(const snw_channel_bank *bank, float duration, int32_t channel_count) {
    if (bank->frame_count < 2 || !check_times(bank, duration))
        return false;
    int32_t segment_count = snw_segments_for(bank->frame_count);
    for (int32_t s = 0; s < segment_count; s++) {
        uint32_t start = bank->segment_offsets[s];
        uint32_t end = bank->segment_offsets[s + 1];
        if (start % SNW_SEGMENT_ALIGNMENT != 0 || end < start || end > bank->segment_offsets[segment_count])
            return false;
        if (!check_segment(bank->segments + start, end - start, snw_frames_in_segment(bank->frame_count, s),
                           channel_count))
            return false;
    }
    return true;
}

static uint32_t field_at(const snw_channel_block *block, int lane, const uint8_t *frame) {
    uint32_t word;
    memcpy(&word, frame + block->bits[lane] / 8, sizeof word);
    int width = block->bits[lane + 1] - block->bits[lane];
    return word >> (block->bits[lane] % 8) & ((1U << width) - 1);
}

bool snw_bank_jumps_at(const snw_channel_bank *bank, int32_t frame) {
    uint32_t before = (uint32_t)frame - 1;
    const snw_segment *segment = snw_bank_segment(bank, before);
    const uint8_t *frames = (const uint8_t *)segment + segment->frames_offset;
    const uint8_t *earlier = frames + (size_t)(before % SNW_SEGMENT_FRAMES) * segment->frame_size;
    bool is_instant = bank->times[frame] == bank->times[before];
    const snw_channel_block *block = (const snw_channel_block *)(const void *)(segment + 1);
    for (; (const uint8_t *)block < frames; block++) {
        for (int lane = 0; lane < SNW_LANES; lane++) {
            bool can_jump = is_instant || (block->stepped >> lane & 1);
            if (can_jump && field_at(block, lane, earlier) != field_at(block, lane, earlier + segment->frame_size))
                return true;
        }
        earlier += snw_channel_block_size(block);
    }
    return false;
}
