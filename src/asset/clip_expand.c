// A copy of a clip's segments that is quicker to sample, as kernels/expanded_segment.h describes.
#include "asset/clip.h"

static snw_expanded_size size_of_segment(const snw_clip *clip, int32_t index) {
    const uint8_t *kinds = snw_segment_kinds(snw_clip_segment(clip, index));
    snw_expanded_size sum = {0};
    for (int32_t g = 0; g < clip->info.skeleton->group_count; g++) {
        for (int part = 0; part < SNW_GROUP_BLOCKS; part++) {
            snw_expanded_size block = snw_expanded_block_size(kinds[g], (snw_block_part)part);
            sum.header_vectors += block.header_vectors;
            sum.frame_vectors += block.frame_vectors;
        }
    }
    return sum;
}

static size_t vectors_of_segment(const snw_clip *clip, int32_t index) {
    snw_expanded_size size = size_of_segment(clip, index);
    return size.header_vectors + size.frame_vectors * (size_t)snw_segment_frames(&clip->grid, index);
}

uint64_t snw_expanded_clip_bytes(const snw_clip *clip) {
    uint64_t bytes = 0;
    for (int32_t s = 0; s < snw_segment_count(&clip->grid); s++)
        bytes += sizeof(snw_expanded_segment) + vectors_of_segment(clip, s) * sizeof(float[SNW_LANES]);
    return bytes;
}

const snw_expanded_segment *snw_expand_clip(const snw_clip *clip, snw_arena *arena) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    int32_t count = snw_segment_count(&clip->grid);
    snw_expanded_segment *expanded = SNW_NEW(arena, snw_expanded_segment, count);
    for (int32_t s = 0; expanded && s < count; s++) {
        float *floats = snw_arena_allocate(arena, vectors_of_segment(clip, s), sizeof(float[SNW_LANES]));
        if (!floats)
            return NULL;
        const snw_segment *segment = snw_clip_segment(clip, s);
        snw_expanded_size size = size_of_segment(clip, s);
        expanded[s] = (snw_expanded_segment){.kinds = snw_segment_kinds(segment),
                                             .headers = floats,
                                             .frames = floats + size.header_vectors * SNW_LANES,
                                             .frame_floats = size.frame_vectors * SNW_LANES};
        skeleton->kernels->expand(segment, skeleton->group_count, snw_segment_frames(&clip->grid, s), &expanded[s]);
    }
    return expanded;
}
