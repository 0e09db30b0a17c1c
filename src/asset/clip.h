#ifndef SNW_ASSET_CLIP_H
#define SNW_ASSET_CLIP_H

#include "asset/skeleton.h"

// A segment also holds the first frame of the next, so that no sample needs two.
enum { SNW_SEGMENT_FRAMES = 64 };

// Frame i is at start + i / rate, clamped to the clip. `start` is zero or less.
typedef struct snw_grid {
    double start;
    double rate;
    double duration;
    int32_t frame_count;
} snw_grid;

static inline double snw_frame_time(const snw_grid *grid, int32_t frame) {
    return frame <= 0 ? 0 : frame >= grid->frame_count - 1 ? grid->duration : grid->start + frame / grid->rate;
}

static inline int32_t snw_segment_count(const snw_grid *grid) {
    return (grid->frame_count + SNW_SEGMENT_FRAMES - 2) / SNW_SEGMENT_FRAMES;
}

// How many frames a segment stores.
static inline int32_t snw_segment_frames(const snw_grid *grid, int32_t segment) {
    return SNW_MIN(grid->frame_count - segment * SNW_SEGMENT_FRAMES, SNW_SEGMENT_FRAMES + 1);
}

// The frame at or before a time within the clip, which is never the last, and how far it is from there to the next.
static inline int32_t snw_find_frame(const snw_grid *grid, double seconds, float *u) {
    double position = (seconds - grid->start) * grid->rate;
    int32_t frame = SNW_MIN((int32_t)position, grid->frame_count - 2);
    position -= frame;
    if (frame == 0 || frame == grid->frame_count - 2) {
        double from = snw_frame_time(grid, frame), span = snw_frame_time(grid, frame + 1) - from;
        position = span > 0 ? (seconds - from) / span : 0;
    }
    *u = snw_clamp((float)position, 0, 1);
    return frame;
}

// Everything that it points to, the skeleton aside, is in the same block of memory.
struct snw_clip {
    snw_grid grid;
    const uint8_t *segments;
    const uint32_t *segment_offsets; // one more than there are segments
    const snw_track *keyed;          // channels, and tracks that miss their bound on the grid
    int32_t keyed_count;
    snw_clip_info info;
    snw_references references;
    snw_allocator allocator;
};

// A copy that points into the clip. It leaves out the reference count, which another thread may be changing.
static inline snw_clip snw_clip_parts(const snw_clip *clip) {
    return (snw_clip){clip->grid, clip->segments, clip->segment_offsets, clip->keyed, clip->keyed_count, clip->info,
                      {0},        clip->allocator};
}

// Checks every field of a clip whose parts lie anywhere, and copies them into one block. The parts may come from a
// file.
snw_clip *snw_clip_assemble(const snw_clip *parts, snw_error *error);

// Checks what a clip holds beside its motion.
bool snw_check_clip_info(const snw_clip_info *info, snw_error *error);

// Checks that the decoder would stay inside a segment, and give finite poses.
bool snw_check_segment(const uint8_t *bytes, size_t size, int32_t group_count, int32_t frame_count);

// Adds to each group's parts those that the clip moves from rest.
void snw_clip_add_parts(const snw_clip *clip, uint8_t *parts);

// `seconds` must be within the clip, and `joint_set` must cover the clip's parts.
void snw_clip_decode(const snw_clip *clip, double seconds, const snw_kernels *kernels, const snw_joint_set *joint_set,
                     snw_pose *out);

// snw_clip_key_times into an arena. NULL if memory runs out.
float *snw_gather_key_times(const snw_clip *clip, snw_arena *arena, int32_t *count);

// Writes tracks with keys of their own over a pose.
void snw_apply_keyed(const snw_track *tracks, int32_t count, float seconds, const snw_joint_set *joint_set,
                     snw_pose *out);

static inline float snw_default_precision(const snw_skeleton *skeleton) {
    return skeleton->data.extent * (1e-4f / 1.8f);
}

#endif
