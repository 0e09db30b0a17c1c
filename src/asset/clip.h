// A clip holds its motion in three ways. Most joints' tracks are resampled on one grid of frames, and compressed in
// segments that the kernels decode eight joints at a time; kernels/segment.h has their bytes. Most channels are
// compressed in banks (clip_channels.h). The few tracks that suit neither keep their own keys, and are written over the
// decoded pose.
#ifndef SNW_ASSET_CLIP_H
#define SNW_ASSET_CLIP_H

#include "asset/clip_channels.h"
#include "asset/skeleton.h"

// Frame i is at start + i / rate, but the first and last are pulled in to the clip's ends. So a clip that was cut from
// a longer one keeps its frames where the source had keys:
//
//     start   0                              duration
//       :     |--|-------|-------|-------|-----|  :
//             0  1       2       3       4     5
//
// A source's keys may stray from their even places: after ten minutes, a float is up to 30 microseconds from the time
// that was meant, in which a running foot moves 0.3 mm. The grid then lists the time of each frame.
typedef struct snw_grid {
    double start; // zero, or less than one frame before it
    double rate;
    double duration;
    const float *times;  // or NULL. They rise from 0 to the duration, each less than a frame from its even place
    int32_t frame_count; // at least 2
} snw_grid;

static inline double snw_frame_time(const snw_grid *grid, int32_t frame) {
    if (frame <= 0)
        return 0;
    if (frame >= grid->frame_count - 1)
        return grid->duration;
    if (grid->times)
        return grid->times[frame];
    return grid->start + frame / grid->rate;
}

static inline int32_t snw_segment_count(const snw_grid *grid) {
    return snw_segments_for(grid->frame_count);
}

// How many frames a segment stores.
static inline int32_t snw_segment_frames(const snw_grid *grid, int32_t segment) {
    return snw_frames_in_segment(grid->frame_count, segment);
}

// The frame at or before a time within the clip, which is never the last, and how far it is from there to the next.
static inline int32_t snw_find_frame(const snw_grid *grid, double seconds, float *u) {
    double position = (seconds - grid->start) * grid->rate;
    int32_t frame = SNW_MIN((int32_t)position, grid->frame_count - 2);
    position -= frame;
    if (grid->times) {
        const float *times = grid->times;
        if (frame > 0 && seconds < times[frame])
            frame--;
        else if (frame < grid->frame_count - 2 && seconds >= times[frame + 1])
            frame++;
        position = (seconds - times[frame]) / (times[frame + 1] - times[frame]);
    } else if (frame == 0 || frame == grid->frame_count - 2) {
        // The intervals at the ends may be short.
        double from = snw_frame_time(grid, frame);
        double span = snw_frame_time(grid, frame + 1) - from;
        position = span > 0 ? (seconds - from) / span : 0;
    }
    *u = snw_clamp((float)position, 0, 1);
    return frame;
}

// Everything that it points to, the skeleton aside, is in the same block of memory. A copy of the last root key
// follows it there, uncounted.
struct snw_clip {
    snw_grid grid;
    const uint8_t *segments;
    const uint32_t *segment_offsets; // one more than there are segments
    const snw_channel_bank *banks;
    const snw_track *keyed; // tracks that miss their bound on the grid, and channels that are in no bank
    int32_t bank_count;
    int32_t keyed_count;
    snw_clip_info info;
    snw_references references;
    snw_allocator allocator;
};

static inline const snw_segment *snw_clip_segment(const snw_clip *clip, int32_t index) {
    return (const snw_segment *)(const void *)(clip->segments + clip->segment_offsets[index]);
}

// A copy that points into the clip. It leaves out the reference count, which another thread may be changing.
static inline snw_clip snw_clip_parts(const snw_clip *clip) {
    return (snw_clip){.grid = clip->grid,
                      .segments = clip->segments,
                      .segment_offsets = clip->segment_offsets,
                      .banks = clip->banks,
                      .keyed = clip->keyed,
                      .bank_count = clip->bank_count,
                      .keyed_count = clip->keyed_count,
                      .info = clip->info,
                      .allocator = clip->allocator};
}

// Checks every field of a clip whose parts lie anywhere, and copies them into one block. The parts may come from a
// file.
snw_clip *snw_clip_assemble(const snw_clip *parts, snw_error *error);

// Checks what a clip holds beside its motion.
bool snw_check_clip_info(const snw_clip_info *info, snw_error *error);

// Checks each curve, and that no two have one name.
bool snw_check_curves(const snw_clip_curve *curves, int32_t count, snw_error *error);

// Checks a clip's grid, segments, banks and keyed tracks.
bool snw_check_clip_motion(const snw_clip *clip, snw_error *error);

// Checks that the decoder would stay inside a segment, and give finite poses.
bool snw_check_segment(const uint8_t *bytes, size_t size, int32_t group_count, int32_t frame_count);

// Checks that the sampler can unpack a vector whose fields start at these bits.
bool snw_check_fields(const uint8_t bits[SNW_LANES + 1]);

// Adds to each group's parts those that the clip moves from rest.
void snw_clip_add_parts(const snw_clip *clip, uint8_t *parts);

// One for each of its segments, which last as long as the clip and the arena. NULL if memory runs out.
const snw_expanded_segment *snw_expand_clip(const snw_clip *clip, snw_arena *arena);
uint64_t snw_expanded_clip_bytes(const snw_clip *clip);

// `seconds` must be within the clip. For each of its groups, `joint_set` must have every part that the clip moves, as
// snw_clip_add_parts gives them. `expanded` is NULL, or what snw_expand_clip made of the clip.
void snw_clip_decode(const snw_clip *clip, const snw_expanded_segment *expanded, double seconds,
                     const snw_kernels *kernels, const snw_joint_set *joint_set, snw_pose *out);

// snw_clip_key_times into an arena. If memory runs out it returns NULL, and the arena has failed.
float *snw_gather_key_times(const snw_clip *clip, snw_arena *arena, int32_t *count);

// Writes tracks with keys of their own over a pose.
void snw_apply_keyed(const snw_track *tracks, int32_t count, float seconds, const snw_joint_set *joint_set,
                     snw_pose *out);

// A tenth of a millimetre on a character of the usual height.
static inline float snw_default_precision(const snw_skeleton *skeleton) {
    return skeleton->data.extent * (1e-4f / SNW_USUAL_HEIGHT);
}

#endif
