// Listing the times at which a clip has a frame or a key. Sampling it at each of them loses none of its motion.
#include "asset/clip.h"

#include "asset/track.h"

#include <string.h>

typedef struct time_list {
    const snw_clip *clip;
    float *times; // NULL once memory has run out
    size_t count;
    size_t capacity;
} time_list;

// It drops repeats before it grows, so that tracks which share their times need no more room.
static void make_room(time_list *list) {
    list->count = snw_sort_times(list->times, list->count);
    if (list->count <= list->capacity / 2)
        return;
    list->capacity *= 2;
    float *grown = snw_allocate(&list->clip->allocator, list->capacity, sizeof(float));
    if (grown)
        memcpy(grown, list->times, list->count * sizeof(float));
    snw_release(&list->clip->allocator, list->times);
    list->times = grown;
}

static void add_inner_time(time_list *list, float time) {
    if (time <= 0 || time >= list->clip->info.duration)
        return;
    if (list->times && list->count == list->capacity)
        make_room(list);
    if (list->times)
        list->times[list->count++] = time;
}

static void add_track_times(time_list *list, const snw_track *track) {
    for (int32_t k = 0; k < track->key_count; k++) {
        add_inner_time(list, track->times[k]);
        // A jump needs the value that it leaves as well.
        if (track->times[k] > 0 && snw_track_jumps_at(track, k))
            add_inner_time(list, snw_float_before(track->times[k]));
    }
}

static void add_bank_times(time_list *list, const snw_channel_bank *bank) {
    for (int32_t f = 1; f < bank->frame_count; f++) {
        add_inner_time(list, bank->times[f]);
        if (bank->times[f] > 0 && snw_bank_jumps_at(bank, f))
            add_inner_time(list, snw_float_before(bank->times[f]));
    }
}

int32_t snw_clip_key_times(const snw_clip *clip, float *times, int32_t capacity) {
    enum { ROOM_FOR_KEYS = 64 };
    time_list list = {.clip = clip, .capacity = (size_t)clip->grid.frame_count + ROOM_FOR_KEYS};
    list.times = snw_allocate(&clip->allocator, list.capacity, sizeof(float));
    if (!list.times)
        return 0;
    list.times[list.count++] = 0;
    list.times[list.count++] = clip->info.duration;
    for (int32_t f = 1; f < clip->grid.frame_count - 1; f++)
        add_inner_time(&list, (float)snw_frame_time(&clip->grid, f));
    for (int32_t i = 0; i < clip->bank_count; i++)
        add_bank_times(&list, &clip->banks[i]);
    for (int32_t i = 0; i < clip->keyed_count; i++)
        add_track_times(&list, &clip->keyed[i]);
    if (!list.times)
        return 0;
    list.count = snw_sort_times(list.times, list.count);
    int32_t count = (int32_t)SNW_MIN(list.count, INT32_MAX);
    if (capacity > 0)
        memcpy(times, list.times, (size_t)SNW_MIN(count, capacity) * sizeof(float));
    snw_release(&clip->allocator, list.times);
    return count;
}

float *snw_gather_key_times(const snw_clip *clip, snw_arena *arena, int32_t *count) {
    *count = snw_clip_key_times(clip, NULL, 0);
    float *times = *count > 0 ? SNW_NEW(arena, float, *count) : NULL;
    if (times && snw_clip_key_times(clip, times, *count) == *count)
        return times;
    arena->failed = true;
    return NULL;
}
