// Sampling a function of some curves into linear keys. A track is made in two passes:
//
// 1. Each curve that the function reads says where keys are needed (bake_inputs.c). Every frame gets one. So does every
//    *instant*: a curve's own key that is off the frames, or a jump, which gets a key on each side. Each frame is also
//    marked by what moves in it.
// 2. The function is sampled at the frames and the instants in order (bake.c). Where a frame's motion is purely
//    authored, the gap between two keys is halved for as long as a straight line would stray from the function.
//
//     frames     |       |       |       |
//     instants       x           jump
//     keys       o   o   o o o   oo      o
//                          ^ ^ from halving
//
// Times here count from the start of the take.
#ifndef SNW_IO_FBX_BAKE_H
#define SNW_IO_FBX_BAKE_H

#include "io/fbx/reader.h"

typedef struct fbx_sample {
    float values[4];
} fbx_sample;

typedef fbx_sample fbx_sample_fn(const void *subject, double time);

// What moves in a frame. Keys on every frame are samples of a motion, as in a capture: what their curve does between
// them means nothing, and where an angle wraps it is wrong. So only frames that are purely authored get more keys.
enum { FBX_AUTHORED = 1, FBX_CAPTURED = 2 };

// Keys this close to a frame, in seconds, are on it. Writers round their times.
#define FBX_FRAME_SLACK 2e-5

typedef struct fbx_instant {
    double time;       // moved onto a frame, if it is near one
    double exact_time; // where the curves have it, which a jump needs
    bool jumps;
} fbx_instant;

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
    float fineness; // what share of the usual tolerances the load's precision allows, up to 1
    float length_tolerance;
    float channel_tolerance;
    // The track in the making.
    fbx_buffer instants;
    fbx_buffer frame_marks; // a byte for the time from each frame to the next
    fbx_buffer keys;
    int64_t input_count; // the bindings that each sample reads
    bool varies;         // some input does; until then the marks are not set
    snw_track_kind kind;
    fbx_sample_fn *sample;
    const void *subject;
} fbx_baker;

bool snw_fbx_begin_take(fbx_baker *baker, const fbx_take *take);

// For a take that has been begun before, and has had its checks and warnings.
void snw_fbx_return_to_take(fbx_baker *baker, const fbx_take *take);

// Name every property that the function reads, and then bake it. A constant gives one key.
bool snw_fbx_add_input(fbx_baker *baker, const fbx_property *property);
bool snw_fbx_bake(fbx_baker *baker, snw_track_kind kind, fbx_sample_fn *sample, const void *subject, snw_track *out);

// Forgets the inputs of a track that will not be baked.
void snw_fbx_clear_track(fbx_baker *baker);

// user_curves.c. Call it once every take has its clip.
bool snw_fbx_bake_user_curves(fbx_baker *baker);

// Makes room for `count` items, and keeps those that the buffer has.
bool snw_fbx_reserve(fbx_baker *baker, fbx_buffer *buffer, int32_t count, size_t size);

static inline double snw_fbx_baking_rate(const fbx_baker *baker) {
    return baker->reader->document->frame_rate / baker->frame_step;
}

static inline double snw_fbx_frame_time(const fbx_baker *baker, int32_t frame) {
    return frame + 1 == baker->frame_count ? baker->duration : frame / snw_fbx_baking_rate(baker);
}

// The last frame at or before a time, clamped to the take.
static inline int32_t snw_fbx_frame_at(const fbx_baker *baker, double time) {
    double frame = time * snw_fbx_baking_rate(baker);
    return frame > 0 ? (int32_t)SNW_MIN(frame, baker->frame_count - 1) : 0;
}

#endif
