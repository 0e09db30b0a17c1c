// Reading motion back out of a clip.
#include "asset/clip.h"

#include "asset/track.h"
#include "core/assert.h"
#include "core/number.h"

#include <string.h>

static const snw_segment *segment_at(const snw_clip *clip, int32_t index) {
    return (const snw_segment *)(const void *)(clip->segments + clip->segment_offsets[index]);
}

void snw_apply_keyed(const snw_track *tracks, int32_t count, float seconds, const snw_joint_set *joint_set,
                     snw_pose *out) {
    for (const snw_track *track = tracks; track != SNW_END(tracks, count); track++) {
        if (track->kind == SNW_TRACK_CHANNEL) {
            if (track->target < joint_set->channel_count)
                snw_track_sample(track, seconds, &out->channels[track->target]);
            continue;
        }
        int32_t rank = out->skeleton->joint_ranks[track->target];
        if (rank / SNW_LANES >= joint_set->group_count)
            continue;
        float value[4];
        snw_track_sample(track, seconds, value);
        snw_group *group = &out->groups[rank / SNW_LANES];
        float(*part)[SNW_LANES] = track->kind == SNW_TRACK_ROTATION      ? group->rotation
                                  : track->kind == SNW_TRACK_TRANSLATION ? group->translation
                                                                         : group->scale;
        for (size_t c = 0; c < snw_track_width(track); c++)
            part[c][rank % SNW_LANES] = value[c];
    }
}

static bool covers_segment(const snw_joint_set *joint_set, const snw_segment *segment) {
    const uint8_t *kinds = (const uint8_t *)(segment + 1);
    for (int32_t g = 0; g < joint_set->group_count; g++) {
        if ((kinds[g] >> 2 & 3) && !(joint_set->parts[g] & SNW_PART_TRANSLATION))
            return false;
        if ((kinds[g] >> 4 & 3) && !(joint_set->parts[g] & SNW_PART_SCALE))
            return false;
    }
    return true;
}

void snw_clip_decode(const snw_clip *clip, double seconds, const snw_kernels *kernels, const snw_joint_set *joint_set,
                     snw_pose *out) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    float u;
    uint32_t frame = (uint32_t)snw_find_frame(&clip->grid, seconds, &u);
    const snw_segment *segment = segment_at(clip, (int32_t)(frame / SNW_SEGMENT_FRAMES));
    // The sampler steps over a block only by reading it. If the set lacked one, all that follows would be garbage.
    SNW_ASSERT(covers_segment(joint_set, segment));
    kernels->sample(segment, skeleton->group_count, (int32_t)(frame % SNW_SEGMENT_FRAMES), u, joint_set, out->groups);
    if (joint_set->channel_count)
        memcpy(out->channels, skeleton->rest.channels, (size_t)joint_set->channel_count * sizeof(float));
    if (clip->keyed_count)
        snw_apply_keyed(clip->keyed, clip->keyed_count, (float)seconds, joint_set, out);
}

void snw_clip_add_parts(const snw_clip *clip, uint8_t *parts) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    for (int32_t s = 0; s < snw_segment_count(&clip->grid); s++) {
        const uint8_t *kinds = (const uint8_t *)(segment_at(clip, s) + 1);
        for (int32_t g = 0; g < skeleton->group_count; g++)
            parts[g] |=
                (uint8_t)((kinds[g] >> 2 & 3 ? SNW_PART_TRANSLATION : 0) | (kinds[g] >> 4 & 3 ? SNW_PART_SCALE : 0));
    }
    for (const snw_track *track = clip->keyed; track != SNW_END(clip->keyed, clip->keyed_count); track++)
        if (track->kind == SNW_TRACK_TRANSLATION || track->kind == SNW_TRACK_SCALE)
            parts[skeleton->joint_ranks[track->target] / SNW_LANES] |=
                (uint8_t)(track->kind == SNW_TRACK_SCALE ? SNW_PART_SCALE : SNW_PART_TRANSLATION);
}

static bool check_packed(const uint8_t *bytes) {
    snw_packed_block block;
    memcpy(&block, bytes, sizeof block);
    unsigned used = 0;
    for (int c = 0; c < 3; c++) {
        for (int i = 0; i < SNW_LANES; i++)
            if (block.bits[c][i + 1] < block.bits[c][i] || block.bits[c][i + 1] - block.bits[c][i] > SNW_WIDEST_FIELD)
                return false;
        if (block.bits[c][SNW_LANES] > SNW_VECTOR_BITS)
            return false;
        used = used / 8 * 8 + block.bits[c][SNW_LANES];
    }
    return (used + 7) / 8 == block.size && snw_find_unusable(block.base, sizeof block.base / sizeof(float)) < 0;
}

static bool check_constant(const uint8_t *bytes, size_t vectors) {
    float values[4][SNW_LANES];
    memcpy(values, bytes, vectors * sizeof values[0]);
    for (int i = 0; i < SNW_LANES && vectors == 4; i++) {
        snw_quat q = {values[0][i], values[1][i], values[2][i], values[3][i]};
        if (!(fabsf(snw_quat_dot(q, q) - 1) < 1e-3f))
            return false;
    }
    return snw_find_unusable(values, vectors * SNW_LANES) < 0;
}

bool snw_check_segment(const uint8_t *bytes, size_t size, int32_t group_count, int32_t frame_count) {
    const size_t raw_size = sizeof(float[3][SNW_LANES]);
    snw_segment segment;
    size_t header = sizeof segment + snw_round_up((size_t)group_count, 4), column = 0;
    if (size < header)
        return false;
    memcpy(&segment, bytes, sizeof segment);
    if (segment.frames_offset < header ||
        segment.frames_offset + (uint64_t)segment.frame_size * (uint64_t)frame_count > size)
        return false;
    for (int32_t block = 0; block < group_count * 3; block++) {
        unsigned all = bytes[sizeof segment + (size_t)block / 3], kind = all >> (block % 3 * 2) & 3;
        size_t vectors = block % 3 == 0 ? 4 : 3;
        size_t stored = kind == SNW_BLOCK_PACKED     ? sizeof(snw_packed_block)
                        : kind == SNW_BLOCK_CONSTANT ? vectors * sizeof(float[SNW_LANES])
                                                     : 0;
        if (((all & SNW_KINDS_ARC) && (all & 3) < SNW_BLOCK_PACKED) || header + stored > segment.frames_offset ||
            (kind == SNW_BLOCK_PACKED && !check_packed(bytes + header)) ||
            (kind == SNW_BLOCK_CONSTANT && !check_constant(bytes + header, vectors)))
            return false;
        size_t width = kind == SNW_BLOCK_PACKED ? bytes[header + offsetof(snw_packed_block, size)]
                       : kind == SNW_BLOCK_RAW  ? raw_size
                                                : 0;
        if (column + width > segment.frame_size)
            return false;
        for (size_t f = 0; f < (size_t)frame_count && kind == SNW_BLOCK_RAW; f++)
            if (snw_find_unusable(bytes + segment.frames_offset + f * segment.frame_size + column,
                                  raw_size / sizeof(float)) >= 0)
                return false;
        header += stored;
        column += width;
    }
    return true;
}

// Gathers times, and sorts them whenever the array fills, so that tracks which share their times need no more room.
typedef struct time_list {
    const snw_clip *clip;
    float *times;
    size_t count, capacity;
} time_list;

static void add_time(time_list *list, float time) {
    if (!list->times || time <= 0 || time >= list->clip->info.duration)
        return;
    if (list->count == list->capacity) {
        list->count = snw_sort_times(list->times, list->count);
        if (list->count > list->capacity / 2) {
            float *grown = snw_allocate(&list->clip->allocator, list->capacity *= 2, sizeof(float));
            if (grown)
                memcpy(grown, list->times, list->count * sizeof(float));
            snw_release(&list->clip->allocator, list->times);
            list->times = grown;
        }
    }
    if (list->times)
        list->times[list->count++] = time;
}

int32_t snw_clip_key_times(const snw_clip *clip, float *times, int32_t capacity) {
    time_list list = {.clip = clip, .count = 2, .capacity = (size_t)clip->grid.frame_count + 64};
    list.times = snw_allocate(&clip->allocator, list.capacity, sizeof(float));
    if (list.times)
        list.times[1] = clip->info.duration;
    for (int32_t f = 1; f < clip->grid.frame_count - 1; f++)
        add_time(&list, (float)snw_frame_time(&clip->grid, f));
    for (const snw_track *track = clip->keyed; track != SNW_END(clip->keyed, clip->keyed_count); track++) {
        for (int32_t k = 0; k < track->key_count; k++) {
            add_time(&list, track->times[k]);
            if (track->times[k] > 0 && snw_track_jumps_at(track, k))
                add_time(&list, snw_float_before(track->times[k]));
        }
    }
    if (!list.times)
        return 0;
    int32_t count = (int32_t)SNW_MIN(snw_sort_times(list.times, list.count), INT32_MAX);
    if (capacity > 0)
        memcpy(times, list.times, (size_t)SNW_MIN(count, capacity) * sizeof(float));
    snw_release(&clip->allocator, list.times);
    return count;
}

float *snw_gather_key_times(const snw_clip *clip, snw_arena *arena, int32_t *count) {
    *count = snw_clip_key_times(clip, NULL, 0);
    float *times = *count > 0 ? SNW_NEW(arena, float, *count) : NULL;
    return times && snw_clip_key_times(clip, times, *count) == *count ? times : NULL;
}

snw_motion snw_clip_root_motion(const snw_clip *clip, float seconds) {
    const snw_root_key *keys = clip->info.root_keys;
    int32_t low = 0, high = clip->info.root_key_count - 1;
    if (high < 0)
        return (snw_motion){{0, 0, 0}, 0};
    if (!(seconds > keys[0].time) || seconds >= keys[high].time)
        return keys[seconds >= keys[high].time ? high : 0].motion;
    // The first probes are where an even spacing would put the key.
    int32_t probe = (int32_t)((seconds - keys[0].time) / (keys[high].time - keys[0].time) * (float)high);
    for (int tries = 0; high - low > 1; tries++) {
        probe = tries < 2 ? SNW_MAX(low + 1, SNW_MIN(probe, high - 1)) : low + (high - low) / 2;
        if (keys[probe].time <= seconds)
            low = probe;
        else
            high = probe;
    }
    const snw_motion *a = &keys[low].motion, *b = &keys[high].motion;
    float u = (seconds - keys[low].time) / (keys[high].time - keys[low].time);
    return (snw_motion){snw_vec3_lerp(a->translation, b->translation, u), a->yaw + (b->yaw - a->yaw) * u};
}
