// A clip for the GPU: its compressed bytes as they are, and tables that take each lane straight to its own.
//
// Every address in those tables is found by the walk that the clip was validated with, and the shader reads only what
// the CPU's sampler would. So no clip can lead it out of the buffer.
#include "world/gpu_assets.h"

#include "asset/clip.h"
#include "asset/track.h"

enum { KINDS_BITS = 8 };

// Returns where the copy begins, in bytes. A field is read as two whole words, so some follow the last.
static uint32_t append_segment_bytes(snw_words *words, const uint8_t *segments, uint32_t size) {
    uint32_t address = snw_append_words(words, segments, size);
    snw_append_words(words, NULL, 2 * sizeof(uint32_t));
    return address * (uint32_t)sizeof(uint32_t);
}

// `copy` is where the segment's bytes are in the assets.
static void append_segment_frames(snw_words *words, const snw_segment *segment, uint32_t copy) {
    snw_gpu_segment record = {.frames = copy + segment->frames_offset, .frame_size = segment->frame_size};
    snw_append_words(words, &record, sizeof record);
}

static void append_joint_segment(snw_words *words, const snw_segment *segment, uint32_t copy, int32_t group_count) {
    append_segment_frames(words, segment, copy);
    uint32_t header = (uint32_t)sizeof *segment + (uint32_t)snw_kinds_size(group_count);
    uint32_t in_frame = 0;
    for (int32_t g = 0; g < group_count; g++) {
        unsigned kinds = snw_segment_kinds(segment)[g];
        snw_gpu_group group = {.header = (copy + header) / (uint32_t)sizeof(uint32_t),
                               .kinds_and_offset = kinds | in_frame << KINDS_BITS};
        snw_append_words(words, &group, sizeof group);
        for (int part = 0; part < SNW_GROUP_BLOCKS; part++) {
            switch (snw_kind_of_block(kinds, (snw_block_part)part)) {
            case SNW_BLOCK_REST:
                break;
            case SNW_BLOCK_CONSTANT:
                header += (part == SNW_BLOCK_ROTATIONS ? 4U : 3U) * (uint32_t)sizeof(float[SNW_LANES]);
                break;
            case SNW_BLOCK_PACKED:
                in_frame += ((const uint8_t *)segment)[header + offsetof(snw_packed_block, size)];
                header += (uint32_t)sizeof(snw_packed_block);
                break;
            case SNW_BLOCK_RAW:
                in_frame += SNW_RAW_BLOCK_SIZE;
                break;
            }
        }
    }
}

static uint32_t append_joint_segments(snw_words *words, const snw_clip *clip) {
    int32_t count = snw_segment_count(&clip->grid);
    uint32_t copy = append_segment_bytes(words, clip->segments, clip->segment_offsets[count]);
    uint32_t address = (uint32_t)words->count;
    for (int32_t s = 0; s < count; s++)
        append_joint_segment(words, snw_clip_segment(clip, s), copy + clip->segment_offsets[s],
                             clip->info.skeleton->group_count);
    return address;
}

typedef struct channel_blocks {
    const snw_segment *segment;
    const snw_channel_block *items;
    size_t count;
} channel_blocks;

static channel_blocks blocks_of_bank(const snw_channel_bank *bank, int32_t index) {
    const snw_segment *segment = snw_bank_segment(bank, (uint32_t)index * SNW_SEGMENT_FRAMES);
    return (channel_blocks){.segment = segment,
                            .items = (const snw_channel_block *)(const void *)(segment + 1),
                            .count = (segment->frames_offset - sizeof *segment) / sizeof(snw_channel_block)};
}

static void find_groups_of_bank(const snw_channel_bank *bank, snw_gpu_bank *record) {
    uint32_t first = UINT32_MAX;
    uint32_t end = 0;
    for (int32_t s = 0; s < snw_segments_for(bank->frame_count); s++) {
        channel_blocks blocks = blocks_of_bank(bank, s);
        for (size_t i = 0; i < blocks.count; i++) {
            uint32_t group = blocks.items[i].first_channel / (uint32_t)SNW_LANES;
            first = SNW_MIN(first, group);
            end = SNW_MAX(end, group + 1);
        }
    }
    record->first_group = SNW_MIN(first, end);
    record->group_count = end - record->first_group;
}

static void append_channel_segment(snw_words *words, const snw_gpu_bank *bank, channel_blocks blocks, uint32_t copy) {
    append_segment_frames(words, blocks.segment, copy);
    uint32_t groups = snw_append_words(words, NULL, bank->group_count * sizeof(snw_gpu_group));
    uint32_t in_frame = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        size_t header = copy + sizeof(snw_segment) + i * sizeof(snw_channel_block);
        size_t place = blocks.items[i].first_channel / (uint32_t)SNW_LANES - bank->first_group;
        snw_gpu_group group = {.header = (uint32_t)(header / sizeof(uint32_t)),
                               .kinds_and_offset = in_frame << KINDS_BITS};
        snw_replace_words(words, groups + place * SNW_WORDS_OF(group), &group, sizeof group);
        in_frame += (uint32_t)snw_channel_block_size(&blocks.items[i]);
    }
}

static snw_gpu_bank append_bank(snw_words *words, const snw_channel_bank *bank) {
    int32_t count = snw_segments_for(bank->frame_count);
    snw_gpu_bank record = {.frame_count = (uint32_t)bank->frame_count};
    find_groups_of_bank(bank, &record);
    record.times = snw_append_words(words, bank->times, (size_t)bank->frame_count * sizeof(float));
    uint32_t copy = append_segment_bytes(words, bank->segments, bank->segment_offsets[count]);
    record.segments = (uint32_t)words->count;
    for (int32_t s = 0; s < count; s++)
        append_channel_segment(words, &record, blocks_of_bank(bank, s), copy + bank->segment_offsets[s]);
    return record;
}

// A rank has one for each of its blocks.
static size_t place_of_track(const snw_skeleton *skeleton, const snw_track *track) {
    if (track->kind == SNW_TRACK_CHANNEL)
        return (size_t)skeleton->group_count * SNW_LANES * SNW_GROUP_BLOCKS + (size_t)track->target;
    static const snw_block_part parts[] = {[SNW_TRACK_TRANSLATION] = SNW_BLOCK_TRANSLATIONS,
                                           [SNW_TRACK_ROTATION] = SNW_BLOCK_ROTATIONS,
                                           [SNW_TRACK_SCALE] = SNW_BLOCK_SCALES};
    return (size_t)skeleton->joint_ranks[track->target] * SNW_GROUP_BLOCKS + parts[track->kind];
}

static uint32_t append_keyed_tracks(snw_words *words, const snw_clip *clip) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    size_t places = (size_t)skeleton->group_count * SNW_LANES * SNW_GROUP_BLOCKS + (size_t)skeleton->data.channel_count;
    uint32_t table = snw_append_words(words, NULL, places * sizeof(uint32_t));
    for (int32_t i = 0; i < clip->keyed_count; i++) {
        const snw_track *track = &clip->keyed[i];
        snw_gpu_track record = {.key_count = (uint32_t)track->key_count, .interpolation = track->interpolation};
        uint32_t address = snw_append_words(words, &record, sizeof record);
        snw_append_words(words, track->times, (size_t)track->key_count * sizeof(float));
        snw_append_words(words, track->values, snw_track_floats(track) * sizeof(float));
        snw_replace_words(words, table + place_of_track(skeleton, track), &address, sizeof address);
    }
    return table;
}

uint32_t snw_append_gpu_clip(snw_words *words, const snw_clip *clip) {
    snw_gpu_clip record = {.segments = append_joint_segments(words, clip), .bank_count = (uint32_t)clip->bank_count};
    if (clip->keyed_count > 0)
        record.keyed = append_keyed_tracks(words, clip);
    record.banks = snw_append_words(words, NULL, record.bank_count * sizeof(snw_gpu_bank));
    for (size_t i = 0; i < record.bank_count; i++) {
        snw_gpu_bank bank = append_bank(words, &clip->banks[i]);
        snw_replace_words(words, record.banks + i * SNW_WORDS_OF(bank), &bank, sizeof bank);
    }
    return snw_append_words(words, &record, sizeof record);
}
