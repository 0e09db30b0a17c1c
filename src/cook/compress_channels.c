// Packs channels into banks (asset/clip_channels.h).
//
// Each channel is first cut down to the keys that shape it. A bank has a frame wherever any of its channels has one of
// those, so only rounding the values loses anything. One bank for all is the fastest to play, but channels whose keys
// are at different times each pay for the others'. A bank that is too large is therefore halved, down to eight
// channels; if that is still too large, they keep their own keys.
//
// Of the 0.001 that a channel may be off, flattening a cubic takes half and rounding a quarter.
#include "cook/compress.h"

#include "core/assert.h"
#include "core/ticks.h"
#include "sinew/limits.h"

#include <string.h>

#define FLATTENING_TOLERANCE 0.0005f

// A key this close to the line between its neighbours is on it.
#define STRAIGHT_TOLERANCE 1e-5

// Beyond this, floats are too coarse to count in steps.
#define LARGEST_VALUE 1024.0f

// Where a clip has this many channels, their keys would take longer to sample than all its joints. A bank may then be
// so many times the size of the keys that it replaces. Otherwise it may be no larger.
enum { MANY_CHANNELS = 16, MOST_GROWTH = 3 };

// What a keyed track and a bank take beside their arrays. These are the same on every platform, as the choice must be.
enum { TRACK_OVERHEAD = 32, BANK_OVERHEAD = 40 + SNW_OVERREAD };

enum { MOST_FRAMES = SNW_SEGMENT_FRAMES + 1 };

typedef struct channel {
    snw_track flat;  // linear or stepped; without keys if the channel is at rest
    snw_track shape; // the keys of that which matter; without any if no bank can hold it
    bool is_banked;
} channel;

typedef struct packer {
    snw_compressor *compressor;
    channel *channels; // padded to whole vectors
    size_t most_growth;
} packer;

// Whether a track changes only by jumps. Baking writes a jump as keys at neighbouring floats.
static bool is_stepped(const snw_track *track) {
    for (int32_t k = 1; k < track->key_count && track->interpolation != SNW_STEP; k++) {
        float time = track->times[k];
        bool is_instant = time == track->times[k - 1] || (time > 0 && snw_float_before(time) == track->times[k - 1]);
        if (!is_instant && track->values[k] != track->values[k - 1])
            return false;
    }
    return true;
}

// The last key that a straight line from `from` can reach without straying from those between.
static int32_t end_of_line(const snw_track *track, int32_t from) {
    double lowest = -HUGE_VAL; // the slopes that pass near every key so far
    double highest = HUGE_VAL;
    for (int32_t k = from + 1; k < track->key_count; k++) {
        double run = (double)track->times[k] - track->times[from];
        double rise = (double)track->values[k] - track->values[from];
        if (track->times[k] == track->times[k - 1] || rise / run < lowest || rise / run > highest)
            return SNW_MAX(k - 1, from + 1);
        lowest = SNW_MAX(lowest, (rise - STRAIGHT_TOLERANCE) / run);
        highest = SNW_MIN(highest, (rise + STRAIGHT_TOLERANCE) / run);
    }
    return SNW_MAX(track->key_count - 1, from + 1);
}

static int32_t end_of_step(const snw_track *track, int32_t from) {
    int32_t k = from + 1;
    while (k < track->key_count && track->values[k] == track->values[from])
        k++;
    return k;
}

static bool find_shape(const snw_track *flat, snw_arena *arena, snw_track *shape) {
    float *times = SNW_NEW(arena, float, flat->key_count);
    float *values = SNW_NEW(arena, float, flat->key_count);
    if (!times || !values)
        return false;
    bool steps = is_stepped(flat);
    *shape = (snw_track){
        .kind = SNW_TRACK_CHANNEL, .interpolation = steps ? SNW_STEP : SNW_LINEAR, .times = times, .values = values};
    for (int32_t k = 0; k < flat->key_count; k = steps ? end_of_step(flat, k) : end_of_line(flat, k)) {
        times[shape->key_count] = flat->times[k];
        values[shape->key_count++] = flat->values[k];
    }
    return true;
}

static int32_t level_of(float value) {
    return (int32_t)snw_round((double)value / SNW_CHANNEL_STEP);
}

static unsigned width_for(int32_t levels) {
    unsigned width = 0;
    while (levels >> width)
        width++;
    return width;
}

typedef struct value_range {
    float low, high;
} value_range;

static value_range range_of(const float *values, int32_t count) {
    value_range range = {.low = values[0], .high = values[0]};
    for (int32_t i = 1; i < count; i++) {
        range.low = SNW_MIN(range.low, values[i]);
        range.high = SNW_MAX(range.high, values[i]);
    }
    return range;
}

// Gives a shape to as many of eight channels as their fields have room for.
static bool admit_channels(channel *channels, snw_arena *arena) {
    unsigned bits = 0;
    for (channel *each = channels; each < channels + SNW_LANES; each++) {
        if (each->flat.key_count == 0)
            continue;
        value_range range = range_of(each->flat.values, each->flat.key_count);
        if (range.low < -LARGEST_VALUE || range.high > LARGEST_VALUE)
            continue;
        unsigned width = width_for(level_of(range.high) - level_of(range.low));
        if (bits + width > SNW_VECTOR_BITS)
            continue;
        bits += width;
        if (!find_shape(&each->flat, arena, &each->shape))
            return false;
    }
    return true;
}

// A bank in the making, of the channels from `first` up to `end`.
typedef struct draft {
    const packer *packer;
    int32_t first, end;
    float *times;
    int32_t frame_count;
} draft;

// A time is there twice if a linear channel jumps at it. Returns false if the arena fails.
static bool choose_frames(draft *d, size_t key_count, snw_arena *scratch) {
    float duration = (float)d->packer->compressor->grid.duration;
    float *keys = SNW_NEW(scratch, float, key_count + 2);
    float *jumps = SNW_NEW(scratch, float, key_count);
    if (!keys || !jumps)
        return false;
    size_t count = 0;
    size_t jump_count = 0;
    keys[count++] = 0;
    keys[count++] = duration;
    for (int32_t c = d->first; c < d->end; c++) {
        const snw_track *shape = &d->packer->channels[c].shape;
        for (int32_t k = 0; k < shape->key_count; k++) {
            if (shape->times[k] <= 0 || shape->times[k] > duration)
                continue;
            keys[count++] = shape->times[k];
            if (shape->interpolation == SNW_LINEAR && snw_track_jumps_at(shape, k))
                jumps[jump_count++] = shape->times[k];
        }
    }
    count = snw_sort_times(keys, count);
    jump_count = snw_sort_times(jumps, jump_count);
    d->times = SNW_NEW(scratch, float, count + jump_count + 1);
    if (!d->times)
        return false;
    for (size_t k = 0, j = 0; k < count; k++) {
        if (j < jump_count && jumps[j] == keys[k])
            d->times[d->frame_count++] = jumps[j++];
        d->times[d->frame_count++] = keys[k];
    }
    d->times[d->frame_count++] = duration;
    return true;
}

// The first of two frames at one time has the value that the channel arrives with.
static float value_at(const draft *d, const snw_track *shape, int32_t frame) {
    float time = d->times[frame];
    float sample[4];
    snw_track_sample(shape, time, sample);
    float value = sample[0];
    if (frame < d->frame_count - 2 && d->times[frame + 1] == time)
        for (int32_t k = snw_track_find_key(shape, time); k >= 0 && shape->times[k] == time; k--)
            value = shape->values[k];
    return value;
}

// Eight channels over one segment.
typedef struct block {
    snw_channel_block header;
    uint32_t fields[SNW_LANES][MOST_FRAMES];
} block;

// Returns false if all eight stay at rest.
static bool quantise_block(const draft *d, int32_t first_channel, int32_t segment, block *b) {
    const float *rest = d->packer->compressor->skeleton->rest.channels + first_channel;
    int32_t frame_count = snw_frames_in_segment(d->frame_count, segment);
    *b = (block){.header.first_channel = (uint16_t)first_channel};
    bool is_rest = true;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const snw_track *shape = &d->packer->channels[first_channel + lane].shape;
        float values[MOST_FRAMES] = {rest[lane]};
        int32_t count = shape->key_count > 0 ? frame_count : 0;
        for (int32_t f = 0; f < count; f++)
            values[f] = value_at(d, shape, segment * SNW_SEGMENT_FRAMES + f);
        value_range range = range_of(values, count);
        unsigned width = 0;
        b->header.base[lane] = range.low; // which is exact for a channel that is still
        if (range.high > range.low) {
            int32_t lowest = level_of(range.low);
            width = width_for(level_of(range.high) - lowest);
            b->header.base[lane] = (float)lowest * SNW_CHANNEL_STEP;
            for (int32_t f = 0; f < count; f++)
                b->fields[lane][f] = (uint32_t)(level_of(values[f]) - lowest);
        }
        if (width > 0 && shape->interpolation == SNW_STEP)
            b->header.stepped |= (uint8_t)(1U << lane);
        b->header.bits[lane + 1] = (uint8_t)(b->header.bits[lane] + width);
        if (width > 0 || b->header.base[lane] != rest[lane])
            is_rest = false;
    }
    SNW_ASSERT(snw_check_fields(b->header.bits));
    return !is_rest;
}

// `out` must be zeroed.
static void pack_frame(const block *b, int32_t frame, uint8_t *out) {
    for (int lane = 0; lane < SNW_LANES; lane++) {
        unsigned start = b->header.bits[lane];
        uint8_t *byte = out + start / 8;
        for (uint32_t left = b->fields[lane][frame] << (start % 8); left > 0; left >>= 8)
            *byte++ |= (uint8_t)left;
    }
}

// Returns the segment's size. It is written only if there is an `out`, which must be zeroed.
static size_t encode_segment(const draft *d, int32_t segment, block *blocks, uint8_t *out) {
    size_t block_count = 0;
    snw_segment header = {.frames_offset = sizeof header};
    for (int32_t c = d->first; c < d->end; c += SNW_LANES) {
        if (!quantise_block(d, c, segment, &blocks[block_count]))
            continue;
        header.frames_offset += (uint32_t)sizeof(snw_channel_block);
        header.frame_size += (uint32_t)snw_channel_block_size(&blocks[block_count++].header);
    }
    int32_t frame_count = snw_frames_in_segment(d->frame_count, segment);
    if (out) {
        memcpy(out, &header, sizeof header);
        uint8_t *part = out + header.frames_offset;
        for (size_t i = 0; i < block_count; i++) {
            memcpy(out + sizeof header + i * sizeof(snw_channel_block), &blocks[i].header, sizeof(snw_channel_block));
            for (int32_t f = 0; f < frame_count; f++)
                pack_frame(&blocks[i], f, part + (size_t)f * header.frame_size);
            part += snw_channel_block_size(&blocks[i].header);
        }
    }
    return snw_round_up(header.frames_offset + (size_t)frame_count * header.frame_size, SNW_SEGMENT_ALIGNMENT);
}

// Adds the bank to the compressor's, unless it takes more than `budget` bytes or an arena fails.
static bool add_bank(const draft *d, uint64_t budget, snw_arena *scratch) {
    snw_compressor *c = d->packer->compressor;
    int32_t segment_count = snw_segments_for(d->frame_count);
    uint32_t *offsets = SNW_NEW(scratch, uint32_t, segment_count + 1);
    block *blocks = SNW_NEW(scratch, block, (d->end - d->first) / SNW_LANES);
    if (!offsets || !blocks)
        return false;
    uint64_t overhead = BANK_OVERHEAD + ((uint64_t)d->frame_count + (uint64_t)segment_count + 1) * sizeof(float);
    for (int32_t s = 0; s < segment_count; s++) {
        uint64_t end = (uint64_t)offsets[s] + encode_segment(d, s, blocks, NULL);
        if (overhead + end > SNW_MIN(budget, INT32_MAX))
            return false;
        offsets[s + 1] = (uint32_t)end;
    }
    uint8_t *segments = SNW_NEW(c->arena, uint8_t, offsets[segment_count]);
    snw_channel_bank *bank = SNW_PUSH(c->arena, snw_channel_bank, c->banks, c->bank_count);
    if (!segments || !bank)
        return false;
    for (int32_t s = 0; s < segment_count; s++)
        encode_segment(d, s, blocks, segments + offsets[s]);
    *bank = (snw_channel_bank){.times = SNW_COPY(c->arena, float, d->times, d->frame_count),
                               .segments = segments,
                               .segment_offsets = SNW_COPY(c->arena, uint32_t, offsets, segment_count + 1),
                               .frame_count = d->frame_count};
    return !c->arena->failed;
}

// `first` and `end` are multiples of eight.
static void bank_channels(const packer *p, int32_t first, int32_t end) {
    snw_arena *arena = p->compressor->arena;
    uint64_t keyed_size = 0;
    uint64_t key_count = 0;
    for (int32_t c = first; c < end; c++) {
        const channel *each = &p->channels[c];
        if (each->shape.key_count > 0)
            keyed_size += TRACK_OVERHEAD + (uint64_t)each->flat.key_count * 2 * sizeof(float);
        key_count += (uint64_t)each->shape.key_count;
    }
    if (key_count == 0 || arena->failed)
        return;
    snw_arena scratch = snw_arena_make(&arena->allocator);
    draft d = {.packer = p, .first = first, .end = end};
    bool has_frames = key_count < INT32_MAX / 2 && choose_frames(&d, (size_t)key_count, &scratch);
    bool is_added = has_frames && d.frame_count <= SNW_MAX_KEYS && add_bank(&d, keyed_size * p->most_growth, &scratch);
    if (scratch.failed)
        arena->failed = true;
    snw_arena_free(&scratch);
    if (is_added) {
        for (int32_t c = first; c < end; c++)
            p->channels[c].is_banked = p->channels[c].shape.key_count > 0;
    } else if (end - first > SNW_LANES) {
        int32_t middle = first + (end - first) / SNW_LANES / 2 * SNW_LANES;
        bank_channels(p, first, middle);
        bank_channels(p, middle, end);
    }
}

// A constant channel needs one key, or none if it is at rest.
static bool flatten_channel(const snw_compressor *c, snw_track track, snw_track *out) {
    if (snw_track_is_constant(&track)) {
        if (snw_track_key(&track, 0)[0] == c->skeleton->rest.channels[track.target])
            return true;
        track.key_count = 1;
    }
    return snw_flatten_track(&track, FLATTENING_TOLERANCE, c->arena, out);
}

bool snw_compress_channels(snw_compressor *c, const snw_track *tracks, int32_t track_count) {
    int32_t padded_count = c->skeleton->everything.channel_count;
    packer p = {.compressor = c, .channels = SNW_NEW(c->arena, channel, padded_count)};
    if (!p.channels)
        return false;
    int32_t moved_count = 0;
    for (int32_t i = 0; i < track_count; i++) {
        if (tracks[i].kind != SNW_TRACK_CHANNEL)
            continue;
        snw_track *flat = &p.channels[tracks[i].target].flat;
        if (!flatten_channel(c, tracks[i], flat))
            return false;
        if (flat->key_count > 0)
            moved_count++;
    }
    p.most_growth = moved_count >= MANY_CHANNELS ? MOST_GROWTH : 1;
    for (int32_t first = 0; first < padded_count; first += SNW_LANES)
        if (!admit_channels(p.channels + first, c->arena))
            return false;
    bank_channels(&p, 0, padded_count);
    for (const channel *each = p.channels; each < p.channels + padded_count; each++)
        if (each->flat.key_count > 0 && !each->is_banked)
            c->keyed[c->keyed_channel_count++] = each->flat;
    return !c->arena->failed;
}
