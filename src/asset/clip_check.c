// Checking a clip whose parts may have come from a file. The sampler checks nothing, so all its safety is here.
#include "asset/clip.h"

#include "asset/track.h"
#include "core/error.h"
#include "core/number.h"

#include <string.h>

// It allows for the rounding of a time that was meant to be the clip's end.
static bool is_within_clip(float time, float duration) {
    return time >= 0 && time <= duration * (1 + 1e-6f) + 1e-6f;
}

static bool is_event_within_clip(const snw_clip_event *event, float duration) {
    if (!(event->duration >= 0))
        return false;
    return is_within_clip(event->time, duration) && is_within_clip(event->time + event->duration, duration);
}

static bool check_annotations(const snw_clip_info *info, snw_error *error) {
    int32_t window_count = 0;
    for (int32_t i = 0; i < info->event_count; i++) {
        const snw_clip_event *event = &info->events[i];
        if (!is_event_within_clip(event, info->duration))
            return snw_fail(error, SNW_ERROR_DATA, "event \"%s\" at %g s is not within the clip, which lasts %g s",
                            snw_name_or_empty(event->name), (double)event->time, (double)info->duration);
        if (info->payloads && !snw_is_usable(info->payloads[i].number))
            return snw_fail(error, SNW_ERROR_DATA, "the number of event \"%s\" at %g s is NaN or too large",
                            snw_name_or_empty(event->name), (double)event->time);
        if (event->duration > 0)
            window_count++;
    }
    for (int32_t i = 0; i < info->marker_count; i++) {
        const snw_marker *marker = &info->markers[i];
        if (!is_within_clip(marker->time, info->duration))
            return snw_fail(error, SNW_ERROR_DATA, "marker \"%s\" at %g s is not within the clip, which lasts %g s",
                            snw_name_or_empty(marker->name), (double)marker->time, (double)info->duration);
    }
    for (int32_t i = 0; i < info->root_key_count; i++) {
        const snw_root_key *keys = info->root_keys;
        bool is_out_of_order = i > 0 && keys[i].time < keys[i - 1].time;
        if (!SNW_ALL_USABLE(keys[i]) || is_out_of_order)
            return snw_fail(error, SNW_ERROR_DATA, "root key %d is NaN, too large or out of order", i);
    }
    return snw_check_array(info->events, window_count, SNW_MAX_WINDOWS, "events with a duration", error);
}

static bool check_curve_keys(const snw_clip_curve *curve, snw_error *error) {
    const snw_curve_key *keys = curve->keys;
    if (!snw_check_array(keys, curve->key_count, SNW_MAX_KEYS, "keys", error))
        return false;
    if (curve->key_count == 0)
        return snw_fail(error, SNW_ERROR_DATA, "it needs at least one key");
    for (int32_t k = 0; k < curve->key_count; k++) {
        if (!SNW_ALL_USABLE(keys[k]))
            return snw_fail(error, SNW_ERROR_DATA, "key %d is NaN or too large", k);
        if (k > 0 && keys[k].time < keys[k - 1].time)
            return snw_fail(error, SNW_ERROR_DATA, "key %d is at %g s, after one at %g s; times must not decrease", k,
                            (double)keys[k].time, (double)keys[k - 1].time);
    }
    return true;
}

bool snw_check_curves(const snw_clip_curve *curves, int32_t count, snw_error *error) {
    if (!snw_check_array(curves, count, SNW_MAX_CLIP_CURVES, "curves", error))
        return false;
    for (int32_t i = 0; i < count; i++) {
        const char *name = curves[i].name;
        if (!name || !name[0])
            return snw_fail(error, SNW_ERROR_DATA, "curve %d needs a name", i);
        for (int32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(curves[earlier].name, name) == 0)
                return snw_fail(error, SNW_ERROR_DATA, "two curves are named \"%s\"", name);
        if (!check_curve_keys(&curves[i], error)) {
            snw_error_prefix(error, "curve \"%s\"", name);
            return false;
        }
    }
    return true;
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
           check_annotations(info, error) && snw_check_curves(info->curves, info->curve_count, error);
}

// Goes through a segment's blocks as the sampler would. The bytes may not be aligned, so all is copied out of them.
typedef struct segment_walk {
    const uint8_t *bytes;
    snw_segment segment;
    size_t frame_count;
    size_t header_offset; // of the next block's header, in the segment
    size_t frame_offset;  // of the next block's part, in each frame
} segment_walk;

// These two step past a block's bytes, and return false if there are too few.
static bool take_header(segment_walk *walk, void *out, size_t size) {
    if (walk->header_offset + size > walk->segment.frames_offset)
        return false;
    memcpy(out, walk->bytes + walk->header_offset, size);
    walk->header_offset += size;
    return true;
}

static bool take_frame_part(segment_walk *walk, size_t size) {
    walk->frame_offset += size;
    return walk->frame_offset <= walk->segment.frame_size;
}

static bool check_constant_rotations(segment_walk *walk) {
    const float most_length_error = 1e-3f;
    snw_group group;
    if (!take_header(walk, group.rotation, sizeof group.rotation))
        return false;
    for (size_t lane = 0; lane < SNW_LANES; lane++) {
        snw_quat rotation = snw_rotation_at(&group, lane);
        if (!(fabsf(snw_quat_dot(rotation, rotation) - 1) < most_length_error))
            return false;
    }
    return true;
}

static bool check_constant_vectors(segment_walk *walk) {
    float values[3][SNW_LANES];
    return take_header(walk, values, sizeof values) && SNW_ALL_USABLE(values);
}

bool snw_check_fields(const uint8_t bits[SNW_LANES + 1]) {
    for (int lane = 0; lane < SNW_LANES; lane++) {
        int width = bits[lane + 1] - bits[lane];
        if (width < 0 || width > SNW_WIDEST_FIELD)
            return false;
    }
    return bits[SNW_LANES] <= SNW_VECTOR_BITS;
}

static bool check_packed_block(segment_walk *walk) {
    snw_packed_block block;
    if (!take_header(walk, &block, sizeof block) || !SNW_ALL_USABLE(block.base))
        return false;
    unsigned end_bit = 0;
    for (int c = 0; c < 3; c++) {
        const uint8_t *bits = block.bits[c];
        if (!snw_check_fields(bits))
            return false;
        unsigned first_byte = end_bit / 8;
        end_bit = first_byte * 8 + bits[SNW_LANES];
    }
    return block.size == (end_bit + 7) / 8 && take_frame_part(walk, block.size);
}

static bool check_raw_block(segment_walk *walk) {
    size_t offset = walk->segment.frames_offset + walk->frame_offset;
    if (!take_frame_part(walk, SNW_RAW_BLOCK_SIZE))
        return false;
    for (size_t f = 0; f < walk->frame_count; f++)
        if (!snw_are_usable(walk->bytes + offset + f * walk->segment.frame_size, SNW_RAW_BLOCK_SIZE / sizeof(float)))
            return false;
    return true;
}

static bool check_block(segment_walk *walk, unsigned kinds, snw_block_part part) {
    switch (snw_kind_of_block(kinds, part)) {
    case SNW_BLOCK_REST:
        return true;
    case SNW_BLOCK_CONSTANT:
        return part == SNW_BLOCK_ROTATIONS ? check_constant_rotations(walk) : check_constant_vectors(walk);
    case SNW_BLOCK_PACKED:
        return check_packed_block(walk);
    case SNW_BLOCK_RAW:
        return check_raw_block(walk);
    }
    return false;
}

static bool check_group(segment_walk *walk, unsigned kinds) {
    // For an arc the sampler reads frames without looking at the kind.
    if ((kinds & SNW_KINDS_ARC) && !snw_block_moves(snw_kind_of_block(kinds, SNW_BLOCK_ROTATIONS)))
        return false;
    return check_block(walk, kinds, SNW_BLOCK_ROTATIONS) && check_block(walk, kinds, SNW_BLOCK_TRANSLATIONS) &&
           check_block(walk, kinds, SNW_BLOCK_SCALES);
}

bool snw_check_segment(const uint8_t *bytes, size_t size, int32_t group_count, int32_t frame_count) {
    segment_walk walk = {.bytes = bytes,
                         .frame_count = (size_t)frame_count,
                         .header_offset = sizeof(snw_segment) + (size_t)snw_kinds_size(group_count)};
    if (size < walk.header_offset)
        return false;
    memcpy(&walk.segment, bytes, sizeof walk.segment);
    uint64_t frames_end = walk.segment.frames_offset + (uint64_t)walk.segment.frame_size * (uint64_t)frame_count;
    if (walk.segment.frames_offset < walk.header_offset || frames_end > size)
        return false;
    const uint8_t *kinds = bytes + sizeof(snw_segment);
    for (int32_t g = 0; g < group_count; g++)
        if (!check_group(&walk, kinds[g]))
            return false;
    return true;
}

// Each test is one that NaN fails.
static bool is_valid_grid(const snw_grid *grid, float duration) {
    bool has_frames = grid->frame_count >= 2 && grid->rate > 0;
    bool starts_within_a_frame = grid->start <= 0 && grid->start * grid->rate > -1;
    bool reaches_the_end = (grid->duration - grid->start) * grid->rate <= grid->frame_count;
    return has_frames && starts_within_a_frame && reaches_the_end && grid->duration == duration;
}

static bool has_valid_times(const snw_grid *grid) {
    const float *times = grid->times;
    if (!times)
        return true;
    int32_t last = grid->frame_count - 1;
    for (int32_t f = 1; f <= last; f++) {
        double frames_astray = (times[f] - grid->start) * grid->rate - f;
        if (!(times[f] > times[f - 1]) || (f < last && !(fabs(frames_astray) < 1)))
            return false;
    }
    return times[0] == 0 && times[last] == grid->duration;
}

static bool is_valid_segment(const snw_clip *clip, int32_t index) {
    uint32_t start = clip->segment_offsets[index];
    uint32_t end = clip->segment_offsets[index + 1];
    uint32_t total = clip->segment_offsets[snw_segment_count(&clip->grid)];
    if (start % SNW_SEGMENT_ALIGNMENT != 0 || end < start || end > total)
        return false;
    return snw_check_segment(clip->segments + start, end - start, clip->info.skeleton->group_count,
                             snw_segment_frames(&clip->grid, index));
}

bool snw_check_clip_motion(const snw_clip *clip, snw_error *error) {
    if (!is_valid_grid(&clip->grid, clip->info.duration) || !has_valid_times(&clip->grid) || !(clip->info.error >= 0))
        return snw_fail(error, SNW_ERROR_DATA, "its frames do not fit its duration");
    for (int32_t s = 0; s < snw_segment_count(&clip->grid); s++)
        if (!is_valid_segment(clip, s))
            return snw_fail(error, SNW_ERROR_DATA, "segment %d is malformed", s);
    for (int32_t i = 0; i < clip->bank_count; i++)
        if (!snw_check_bank(&clip->banks[i], clip->info.duration, clip->info.skeleton->data.channel_count))
            return snw_fail(error, SNW_ERROR_DATA, "bank %d of its channels is malformed", i);
    for (int32_t i = 0; i < clip->keyed_count; i++)
        if (!snw_check_track(&clip->keyed[i], clip->info.skeleton, error))
            return false;
    return true;
}
