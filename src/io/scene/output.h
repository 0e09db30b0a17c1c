// What the writers share: growing bytes, and a clip sampled into plain keys.
#ifndef SNW_IO_OUTPUT_H
#define SNW_IO_OUTPUT_H

#include "core/error.h"
#include "core/memory.h"
#include "sinew/export.h"

// Start one as {.arena = arena}. Failure is left in the arena.
typedef struct snw_output {
    snw_arena *arena;
    uint8_t *bytes;
    size_t size, capacity;
} snw_output;

void snw_output_bytes(snw_output *out, const void *bytes, size_t size);
void snw_output_text(snw_output *out, const char *text);

// For short text without floats, which would follow the locale.
void snw_output_format(snw_output *out, const char *format, ...) SNW_PRINTF(2, 3);

// Each with enough digits to be read back exactly.
void snw_output_floats(snw_output *out, const void *floats, int32_t count, const char *separator);

// Writes the file unless the arena has failed, and frees the arena.
snw_status snw_output_finish(snw_output *out, const char *path, snw_error *error);

// Where a track's floats lie in an snw_transform, by snw_track_kind.
static inline size_t snw_part_offset(int32_t kind) {
    return kind == SNW_TRACK_TRANSLATION ? offsetof(snw_transform, translation)
           : kind == SNW_TRACK_ROTATION  ? offsetof(snw_transform, rotation)
                                         : offsetof(snw_transform, scale);
}

static inline int32_t snw_part_width(int32_t kind) {
    return kind == SNW_TRACK_ROTATION ? 4 : 3;
}

typedef struct snw_samples {
    int32_t count;
    float *times;
    snw_transform *locals; // `count` for each joint in turn, with root motion put back
    float *channels;       // `count` for each channel in turn
    uint8_t *moved;        // for each joint, a bit for each snw_track_kind that ever leaves its rest
} snw_samples;

// Samples at the clip's key times, or only at its frames. Failure is left in the arena.
bool snw_sample_clip(snw_arena *arena, const snw_clip *clip, bool only_frames, snw_samples *out);

// Whether any channel ever leaves its rest.
bool snw_samples_move_channels(const snw_samples *samples, const snw_skeleton_desc *skeleton);

#endif
