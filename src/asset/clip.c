// A finished clip: putting its parts in one block, and reading it.
#include "asset/clip.h"

#include "asset/track.h"
#include "core/error.h"
#include "core/number.h"

#include <string.h>

static bool within(float time, float duration) {
    return time >= 0 && time <= duration * (1 + 1e-6f) + 1e-6f;
}

static bool check_annotations(const snw_clip_info *info, snw_error *error) {
    int32_t windows = 0;
    for (int32_t i = 0; i < info->event_count; i++) {
        const snw_clip_event *event = &info->events[i];
        if (!within(event->time, info->duration) || !(event->duration >= 0) ||
            !within(event->time + event->duration, info->duration))
            return snw_fail(error, SNW_ERROR_DATA, "event \"%s\" at %g s is not within the clip, which lasts %g s",
                            event->name ? event->name : "", (double)event->time, (double)info->duration);
        windows += event->duration > 0;
    }
    for (int32_t i = 0; i < info->marker_count; i++)
        if (!within(info->markers[i].time, info->duration))
            return snw_fail(error, SNW_ERROR_DATA, "marker \"%s\" at %g s is not within the clip, which lasts %g s",
                            info->markers[i].name ? info->markers[i].name : "", (double)info->markers[i].time,
                            (double)info->duration);
    for (int32_t i = 0; i < info->root_key_count; i++) {
        const snw_root_key *key = &info->root_keys[i];
        if (snw_find_unusable(key, sizeof *key / sizeof(float)) >= 0 || (i > 0 && key->time < key[-1].time))
            return snw_fail(error, SNW_ERROR_DATA, "root key %d is NaN, too large or out of order", i);
    }
    return snw_check_array(info->events, windows, SNW_MAX_WINDOWS, "events with a duration", error);
}

bool snw_check_clip_info(const snw_clip_info *info, snw_error *error) {
    if (info->duration > SNW_MAX_SECONDS)
        return snw_fail(error, SNW_ERROR_LIMIT, "it lasts %g s, but the limit is %d", (double)info->duration,
                        SNW_MAX_SECONDS);
    if (!(info->duration >= 0))
        return snw_fail(error, SNW_ERROR_DATA, "its duration is negative or NaN");
    if (!(info->loop_start >= 0 && info->loop_start <= info->duration))
        return snw_fail(error, SNW_ERROR_DATA, "its loop starts at %g s, outside the clip", (double)info->loop_start);
    if (!(info->precision > 0) || !snw_is_usable(info->precision))
        return snw_fail(error, SNW_ERROR_ARGUMENT, "its precision must be a positive number");
    return snw_check_array(info->events, info->event_count, SNW_MAX_CLIP_EVENTS, "events", error) &&
           snw_check_array(info->markers, info->marker_count, SNW_MAX_CLIP_EVENTS, "markers", error) &&
           snw_check_array(info->root_keys, info->root_key_count, SNW_MAX_KEYS, "root keys", error) &&
           check_annotations(info, error);
}

static bool check_motion(const snw_clip *clip, snw_error *error) {
    const snw_grid *grid = &clip->grid;
    double frames = (grid->duration - grid->start) * grid->rate;
    if (grid->frame_count < 2 || !(grid->rate > 0 && grid->start <= 0 && grid->start * grid->rate > -1) ||
        !(frames <= grid->frame_count) || grid->duration != clip->info.duration || !(clip->info.error >= 0))
        return snw_fail(error, SNW_ERROR_DATA, "its frames do not fit its duration");
    for (int32_t s = 0; s < snw_segment_count(grid); s++) {
        uint32_t start = clip->segment_offsets[s], end = clip->segment_offsets[s + 1];
        if (start % 4 || end < start || end > clip->segment_offsets[snw_segment_count(grid)] ||
            !snw_check_segment(clip->segments + start, end - start, clip->info.skeleton->group_count,
                               snw_segment_frames(grid, s)))
            return snw_fail(error, SNW_ERROR_DATA, "segment %d is malformed", s);
    }
    for (int32_t i = 0; i < clip->keyed_count; i++)
        if (!snw_check_track(&clip->keyed[i], clip->info.skeleton, error))
            return false;
    return true;
}

// Lays parts end to end. Without a block it only adds up their size.
typedef struct clip_block {
    uint8_t *bytes;
    uint64_t size;
} clip_block;

static void *place(clip_block *block, const void *items, size_t size, size_t alignment) {
    block->size = (block->size + alignment - 1) / alignment * alignment;
    void *copy = block->bytes ? block->bytes + block->size : NULL;
    if (copy && items)
        memcpy(copy, items, size);
    block->size += size;
    return copy;
}

static const char *place_name(clip_block *block, const char *name) {
    return place(block, name, name ? strlen(name) + 1 : 1, 1);
}

// Keeps the order of equal times, and is linear on a list that is sorted already. Both kinds of item begin alike.
static void sort_by_time(void *items, int32_t count, size_t size) {
    _Static_assert(offsetof(snw_clip_event, time) == offsetof(snw_marker, time), "events and markers sort alike");
    uint8_t *bytes = items, held[sizeof(snw_clip_event)];
    for (size_t i = 1; i < (size_t)count; i++) {
        float time, earlier;
        memcpy(held, bytes + i * size, size);
        memcpy(&time, held + offsetof(snw_marker, time), sizeof time);
        size_t at = i;
        for (; at > 0; at--) {
            memcpy(&earlier, bytes + (at - 1) * size + offsetof(snw_marker, time), sizeof earlier);
            if (earlier <= time)
                break;
        }
        memmove(bytes + (at + 1) * size, bytes + at * size, (i - at) * size);
        memcpy(bytes + at * size, held, size);
    }
}

static void place_annotations(clip_block *block, snw_clip_info *info) {
    snw_clip_event *events = place(block, NULL, (size_t)info->event_count * sizeof *events, 8);
    snw_marker *markers = place(block, NULL, (size_t)info->marker_count * sizeof *markers, 8);
    for (int32_t i = 0; i < info->event_count; i++) {
        const char *name = place_name(block, info->events[i].name);
        if (events)
            events[i] = (snw_clip_event){name, SNW_MIN(info->events[i].time, info->duration), info->events[i].duration};
    }
    for (int32_t i = 0; i < info->marker_count; i++) {
        const char *name = place_name(block, info->markers[i].name);
        if (markers)
            markers[i] = (snw_marker){name, SNW_MIN(info->markers[i].time, info->duration)};
    }
    if (block->bytes) {
        sort_by_time(events, info->event_count, sizeof *events);
        sort_by_time(markers, info->marker_count, sizeof *markers);
    }
    info->events = events;
    info->markers = markers;
    info->name = place_name(block, info->name);
    info->root_keys = place(block, info->root_keys, (size_t)info->root_key_count * sizeof(snw_root_key), 4);
}

static snw_clip *place_clip(clip_block *block, const snw_clip *parts) {
    snw_clip copy = *parts, *clip = place(block, NULL, sizeof copy, 8);
    size_t segment_count = (size_t)snw_segment_count(&parts->grid);
    copy.segment_offsets = place(block, parts->segment_offsets, (segment_count + 1) * sizeof(uint32_t), 4);
    copy.segments = place(block, parts->segments, parts->segment_offsets[segment_count], 4);
    place(block, NULL, SNW_OVERREAD, 1);
    snw_track *keyed = place(block, NULL, (size_t)parts->keyed_count * sizeof *keyed, 8);
    for (int32_t i = 0; i < parts->keyed_count; i++) {
        snw_track track = parts->keyed[i];
        track.times = place(block, track.times, (size_t)track.key_count * sizeof(float), 4);
        track.values = place(block, track.values, snw_track_floats(&track) * sizeof(float), 4);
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
    if (!snw_check_clip_info(&parts->info, error) || !check_motion(parts, error))
        return NULL;
    clip_block block = {0};
    place_clip(&block, parts);
    if (block.size > INT32_MAX)
        return (void)snw_fail(error, SNW_ERROR_LIMIT, "it takes more than 2 GB"), NULL;
    block = (clip_block){snw_allocate(&parts->allocator, 1, (size_t)block.size), 0};
    if (!block.bytes)
        return (void)snw_fail_memory(error), NULL;
    snw_clip *clip = place_clip(&block, parts);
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
