// Sampling a function of some curves into linear keys: on whole frames, at the curves' own keys and jumps, and between
// them only where straight lines would stray.
#ifndef SNW_IO_FBX_BAKE_H
#define SNW_IO_FBX_BAKE_H

#include "io/fbx/reader.h"

typedef struct fbx_sample {
    float values[4];
} fbx_sample;

typedef fbx_sample fbx_sample_fn(const void *subject, double time);

// Scratch memory that every track reuses.
typedef struct fbx_buffer {
    void *items;
    int32_t count, capacity;
} fbx_buffer;

typedef struct fbx_baker {
    fbx_reader *reader;
    const fbx_take *take;
    double duration;
    double frame_step; // the file's frames in one of the baker's
    int32_t frame_count;
    float length_tolerance;
    // The track in the making.
    fbx_buffer instants, frame_marks, keys;
    int64_t input_count;
    bool varies;
    snw_track_kind kind;
    fbx_sample_fn *sample;
    const void *subject;
} fbx_baker;

bool snw_fbx_begin_take(fbx_baker *baker, const fbx_take *take);

// Name every property that the function reads, and then bake it. A constant gives one key.
bool snw_fbx_add_input(fbx_baker *baker, const fbx_property *property);
bool snw_fbx_bake(fbx_baker *baker, snw_track_kind kind, fbx_sample_fn *sample, const void *subject, snw_track *out);

#endif
