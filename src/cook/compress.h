// The compressor's stages: choose a grid of frames, encode each segment, and measure it against the source.
#ifndef SNW_COOK_COMPRESS_H
#define SNW_COOK_COMPRESS_H

#include "asset/clip.h"

// The bound between keys, as a multiple of the precision and in radians.
#define SNW_BETWEEN_KEYS 5.0
#define SNW_HALF_DEGREE 0.00872

// One property of one joint.
typedef struct snw_property {
    const snw_track *track; // or NULL, at rest
    float tolerance;        // the local error that would use up the whole precision: radians, a length or a scale
    bool is_constant;
    bool is_keyed; // it keeps its own keys, and is not stored on the grid
} snw_property;

typedef struct snw_compressor {
    snw_arena *arena;
    const snw_skeleton *skeleton;
    snw_property (*sources)[3]; // by joint and snw_track_kind
    snw_grid grid;
    float precision;
    float shell; // how far from a joint, at least, its error is measured

    snw_track *keyed;
    int32_t keyed_count;
    float *extra_times; // keys that lie between frames, in order
    int32_t extra_count;

    // The segment in hand.
    int32_t first_frame, frame_count;
    snw_transform *frames; // the source, by frame and joint
    float *share;          // by joint: how much of its tolerance it may use
    uint8_t *encoded;
} snw_compressor;

// Fills in the grid, and marks the sources that miss it.
void snw_choose_grid(snw_compressor *compressor);

// Whether a key is at a frame, give or take the rounding of its time.
bool snw_is_on_grid(const snw_grid *grid, float time);

// The value of a track at a frame.
void snw_sample_frame(const snw_track *track, const snw_grid *grid, int32_t frame, float *out);

// The angle or distance between two values of a track.
float snw_track_distance(snw_track_kind kind, const float *a, const float *b);

// A track as a clip stores it: cubic spans become enough linear keys. Returns false if the arena fails.
bool snw_flatten_track(const snw_track *track, float tolerance, snw_arena *arena, snw_track *out);

size_t snw_largest_segment(const snw_skeleton *skeleton, int32_t frame_count);

// Writes the segment in hand to `encoded`, and returns its size.
size_t snw_encode_segment(const snw_compressor *compressor);

// Compares encoded segments with the source in model space.
typedef struct snw_verifier snw_verifier;
snw_verifier *snw_verifier_create(const snw_compressor *compressor);

// Call it once for each segment, before measuring.
void snw_verifier_begin(snw_verifier *verifier);

// Decodes `encoded`, and writes each joint's worst error as a multiple of its bound. Returns the largest error at a
// key.
float snw_verifier_measure(snw_verifier *verifier, float *excess);

#endif
