// Gathering a recording's items into blocks, and those into the game's sink or a ring.
#include "world/record/recorder.h"

#include "core/assert.h"

void snw_write_to_sink(snw_sink *sink, const void *bytes, size_t size) {
    if (sink->status == SNW_OK && size > 0 && !sink->write(sink->user, bytes, size))
        sink->status = SNW_ERROR_FILE;
}

void snw_write_block(snw_sink *sink, const snw_stream *block) {
    size_t size = block->position - sizeof(snw_block_head);
    snw_block_head head = {.size = (uint32_t)size, .checksum = snw_items_checksum(block->bytes + sizeof head, size)};
    memcpy(block->bytes, &head, sizeof head);
    snw_write_to_sink(sink, block->bytes, block->position);
}

void snw_flush_block(snw_recorder *recorder) {
    if (recorder->block.position > sizeof(snw_block_head))
        snw_write_block(&recorder->sink, &recorder->block);
    recorder->block.position = sizeof(snw_block_head);
}

static void make_room_for_item(snw_recorder *recorder) {
    if (recorder->block.size - recorder->block.position < recorder->largest_item)
        snw_flush_block(recorder);
}

void snw_log_item(snw_recorder *recorder, snw_logged_kind kind, uint32_t index, const void *payload, size_t size) {
    SNW_ASSERT(size % sizeof(uint32_t) == 0 && size / sizeof(uint32_t) < SNW_LONG_ITEM);
    make_room_for_item(recorder);
    uint32_t head = snw_item_head(kind, (uint32_t)(size / sizeof(uint32_t)), index);
    uint8_t *end = recorder->block.bytes + recorder->block.position;
    memcpy(end, &head, sizeof head);
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) // most have one word, which is no work for a call
        memcpy(end + sizeof head + at, (const uint8_t *)payload + at, sizeof(uint32_t));
    recorder->block.position += sizeof head + size;
}

size_t snw_begin_long_item(snw_recorder *recorder, snw_logged_kind kind, uint32_t index) {
    make_room_for_item(recorder);
    uint32_t words[] = {snw_item_head(kind, SNW_LONG_ITEM, index), 0};
    SNW_STREAM(&recorder->block, words);
    return recorder->block.position;
}

void snw_end_long_item(snw_recorder *recorder, size_t start) {
    snw_stream *block = &recorder->block;
    if (block->position > block->size) {
        recorder->sink.status = SNW_ERROR_LIMIT;
        block->position = sizeof(snw_block_head);
        return;
    }
    uint32_t size = (uint32_t)(block->position - start);
    memcpy(block->bytes + start - sizeof size, &size, sizeof size);
}

bool snw_write_to_ring(void *user, const void *bytes, size_t size) {
    snw_ring *ring = user;
    for (size_t done = 0; done < size;) {
        size_t at = (size_t)(ring->written % ring->capacity);
        size_t part = SNW_MIN(size - done, ring->capacity - at);
        memcpy(ring->bytes + at, (const uint8_t *)bytes + done, part);
        ring->written += part;
        done += part;
    }
    return true;
}

static snw_ring_keyframe *ring_keyframe(const snw_ring *ring, int64_t number) {
    return &ring->keyframes[number % ring->keyframe_capacity];
}

void snw_note_ring_keyframe(snw_ring *ring, int64_t ticks) {
    *ring_keyframe(ring, ring->keyframe_count++) = (snw_ring_keyframe){.position = ring->written, .ticks = ticks};
}

// A game that makes far more calls than the ring was sized for must still leave it somewhere to start from.
bool snw_ring_needs_keyframe(const snw_ring *ring) {
    return ring->bytes && ring->written - ring_keyframe(ring, ring->keyframe_count - 1)->position > ring->capacity / 3;
}

// From the latest keyframe that is old enough, or else the oldest that is whole.
void snw_save_ring(const snw_ring *ring, int64_t ticks, snw_sink *sink) {
    uint64_t from = ring->written;
    int64_t oldest = SNW_MAX(ring->keyframe_count - ring->keyframe_capacity, 0);
    for (int64_t number = ring->keyframe_count - 1; number >= oldest; number--) {
        const snw_ring_keyframe *keyframe = ring_keyframe(ring, number);
        if (ring->written - keyframe->position > ring->capacity)
            break;
        from = keyframe->position;
        if (ticks - keyframe->ticks >= ring->ticks)
            break;
    }
    size_t size = (size_t)(ring->written - from);
    size_t at = (size_t)(from % ring->capacity);
    size_t first_part = SNW_MIN(size, ring->capacity - at);
    snw_write_to_sink(sink, ring->bytes + at, first_part);
    snw_write_to_sink(sink, ring->bytes, size - first_part);
}
