// A finished clip: putting its parts in one block, and sharing it.
#include "asset/clip.h"

#include "asset/track.h"
#include "core/assert.h"
#include "core/error.h"

#include <string.h>

// These are the same on every platform, so that they do not change the size that a clip reports.
enum { POINTER_ALIGNMENT = 8, NUMBER_ALIGNMENT = 4 };

// Parts are laid end to end, in two passes. The first has no `bytes`, and only adds up their size.
typedef struct clip_block {
    uint8_t *bytes;
    uint64_t size;
} clip_block;

// Takes room for a part, and copies `items` there unless it is NULL. Returns NULL in the first pass.
static void *place(clip_block *block, const void *items, size_t size, size_t alignment) {
    block->size = (block->size + alignment - 1) / alignment * alignment;
    void *copy = block->bytes ? block->bytes + block->size : NULL;
    if (copy && items)
        memcpy(copy, items, size);
    block->size += size;
    return copy;
}

static const char *place_name(clip_block *block, const char *name) {
    name = snw_name_or_empty(name);
    return place(block, name, strlen(name) + 1, 1);
}

// Of an event or a marker.
static float time_of(const uint8_t *item) {
    _Static_assert(offsetof(snw_clip_event, time) == offsetof(snw_marker, time), "events and markers begin alike");
    float time;
    memcpy(&time, item + offsetof(snw_marker, time), sizeof time);
    return time;
}

// An insertion sort, which keeps the order of equal times and is linear on a list that is sorted already.
// `payloads`, if there are any, move with their items.
static void sort_by_time(void *items, int32_t count, size_t size, snw_payload *payloads) {
    uint8_t held[sizeof(snw_clip_event)];
    SNW_ASSERT(size <= sizeof held);
    uint8_t *bytes = items;
    for (size_t i = 1; i < (size_t)count; i++) {
        memcpy(held, bytes + i * size, size);
        size_t at = i;
        while (at > 0 && time_of(bytes + (at - 1) * size) > time_of(held))
            at--;
        memmove(bytes + (at + 1) * size, bytes + at * size, (i - at) * size);
        memcpy(bytes + at * size, held, size);
        if (payloads) {
            snw_payload payload = payloads[i];
            memmove(payloads + at + 1, payloads + at, (i - at) * sizeof payload);
            payloads[at] = payload;
        }
    }
}

static bool has_any_payload(const snw_clip_info *info) {
    for (int32_t i = 0; info->payloads && i < info->event_count; i++)
        if (info->payloads[i].text || info->payloads[i].number != 0)
            return true;
    return false;
}

static snw_payload *place_payloads(clip_block *block, const snw_clip_info *info) {
    if (!has_any_payload(info))
        return NULL;
    snw_payload *payloads = place(block, NULL, (size_t)info->event_count * sizeof *payloads, POINTER_ALIGNMENT);
    for (int32_t i = 0; i < info->event_count; i++) {
        snw_payload payload = info->payloads[i];
        if (payload.text)
            payload.text = place_name(block, payload.text);
        if (payloads)
            payloads[i] = payload;
    }
    return payloads;
}

static const snw_clip_curve *place_curves(clip_block *block, const snw_clip_info *info) {
    if (info->curve_count == 0)
        return NULL;
    snw_clip_curve *curves = place(block, NULL, (size_t)info->curve_count * sizeof *curves, POINTER_ALIGNMENT);
    for (int32_t i = 0; i < info->curve_count; i++) {
        snw_clip_curve curve = info->curves[i];
        curve.keys = place(block, curve.keys, (size_t)curve.key_count * sizeof *curve.keys, NUMBER_ALIGNMENT);
        curve.name = place_name(block, curve.name);
        if (curves)
            curves[i] = curve;
    }
    return curves;
}

// The last is there twice, so that a reader at the clip's very end finds a key after it.
static const snw_root_key *place_root_keys(clip_block *block, const snw_clip_info *info) {
    size_t count = (size_t)info->root_key_count;
    const snw_root_key *keys = place(block, info->root_keys, count * sizeof *keys, NUMBER_ALIGNMENT);
    if (count > 0)
        place(block, &info->root_keys[count - 1], sizeof *keys, NUMBER_ALIGNMENT);
    return keys;
}

static void place_annotations(clip_block *block, snw_clip_info *info) {
    snw_clip_event *events = place(block, NULL, (size_t)info->event_count * sizeof *events, POINTER_ALIGNMENT);
    snw_marker *markers = place(block, NULL, (size_t)info->marker_count * sizeof *markers, POINTER_ALIGNMENT);
    // The checks let a time be a rounding error past the end.
    for (int32_t i = 0; i < info->event_count; i++) {
        const snw_clip_event *event = &info->events[i];
        const char *name = place_name(block, event->name);
        if (events)
            events[i] = (snw_clip_event){
                .name = name, .time = SNW_MIN(event->time, info->duration), .duration = event->duration};
    }
    for (int32_t i = 0; i < info->marker_count; i++) {
        const snw_marker *marker = &info->markers[i];
        const char *name = place_name(block, marker->name);
        if (markers)
            markers[i] = (snw_marker){.name = name, .time = SNW_MIN(marker->time, info->duration)};
    }
    snw_payload *payloads = place_payloads(block, info);
    if (block->bytes) {
        sort_by_time(events, info->event_count, sizeof *events, payloads);
        sort_by_time(markers, info->marker_count, sizeof *markers, NULL);
    }
    info->events = events;
    info->payloads = payloads;
    info->markers = markers;
    info->curves = place_curves(block, info);
    info->name = place_name(block, info->name);
    info->root_keys = place_root_keys(block, info);
}

static const uint8_t *place_segments(clip_block *block, const uint8_t *segments, size_t size) {
    const uint8_t *copy = place(block, segments, size, SNW_SEGMENT_ALIGNMENT);
    place(block, NULL, SNW_OVERREAD, 1);
    return copy;
}

static const snw_channel_bank *place_banks(clip_block *block, const snw_clip *parts) {
    snw_channel_bank *banks = place(block, NULL, (size_t)parts->bank_count * sizeof *banks, POINTER_ALIGNMENT);
    for (int32_t i = 0; i < parts->bank_count; i++) {
        snw_channel_bank bank = parts->banks[i];
        size_t segment_count = (size_t)snw_segments_for(bank.frame_count);
        size_t segment_bytes = bank.segment_offsets[segment_count];
        snw_bank_plan_search(&bank);
        bank.segment_offsets =
            place(block, bank.segment_offsets, (segment_count + 1) * sizeof(uint32_t), NUMBER_ALIGNMENT);
        bank.times = place(block, bank.times, (size_t)bank.frame_count * sizeof(float), NUMBER_ALIGNMENT);
        bank.segments = place_segments(block, bank.segments, segment_bytes);
        if (banks)
            banks[i] = bank;
    }
    return banks;
}

static snw_clip *place_clip(clip_block *block, const snw_clip *parts) {
    snw_clip copy = *parts;
    snw_clip *clip = place(block, NULL, sizeof copy, POINTER_ALIGNMENT);
    size_t segment_count = (size_t)snw_segment_count(&parts->grid);
    copy.segment_offsets =
        place(block, parts->segment_offsets, (segment_count + 1) * sizeof(uint32_t), NUMBER_ALIGNMENT);
    copy.segments = place_segments(block, parts->segments, parts->segment_offsets[segment_count]);
    if (parts->grid.times)
        copy.grid.times =
            place(block, parts->grid.times, (size_t)parts->grid.frame_count * sizeof(float), NUMBER_ALIGNMENT);
    copy.banks = place_banks(block, parts);
    snw_track *keyed = place(block, NULL, (size_t)parts->keyed_count * sizeof *keyed, POINTER_ALIGNMENT);
    for (int32_t i = 0; i < parts->keyed_count; i++) {
        snw_track track = parts->keyed[i];
        track.times = place(block, track.times, (size_t)track.key_count * sizeof(float), NUMBER_ALIGNMENT);
        track.values = place(block, track.values, snw_track_floats(&track) * sizeof(float), NUMBER_ALIGNMENT);
        if (keyed)
            keyed[i] = track;
    }
    copy.keyed = keyed;
    place_annotations(block, &copy.info);
    if (clip)
        *clip = copy;
    return clip;
}

snw_clip *snw_clip_assemble(const snw_clip *parts, snw_error *error) {
    if (!snw_check_clip_info(&parts->info, error) || !snw_check_clip_motion(parts, error))
        return NULL;
    clip_block measured = {0};
    place_clip(&measured, parts);
    if (measured.size > INT32_MAX) {
        snw_set_error(error, SNW_ERROR_LIMIT, "it takes more than 2 GB");
        return NULL;
    }
    clip_block block = {.bytes = snw_allocate(&parts->allocator, 1, (size_t)measured.size)};
    if (!block.bytes) {
        snw_set_memory_error(error);
        return NULL;
    }
    snw_clip *clip = place_clip(&block, parts);
    SNW_ASSERT(block.size == measured.size);
    clip->references.count = 1;
    clip->info.bytes = (uint32_t)block.size;
    clip->info.frame_count = clip->grid.frame_count;
    snw_skeleton_retain(clip->info.skeleton);
    return clip;
}

void snw_clip_destroy(snw_clip *clip) {
    if (!clip || snw_references_add(&clip->references, -1) > 0)
        return;
    snw_skeleton_destroy((snw_skeleton *)clip->info.skeleton);
    snw_release(&clip->allocator, clip);
}

snw_clip *snw_clip_retain(const snw_clip *clip) {
    snw_clip *shared = (snw_clip *)clip;
    if (shared)
        snw_references_add(&shared->references, 1);
    return shared;
}

const snw_clip_info *snw_clip_data(const snw_clip *clip) {
    return &clip->info;
}
