// What the compressor's stages share. compress.c runs them:
//
//     compress_grid.c       chooses the clip's frames, and finds the tracks that must keep their own keys
//     compress_flatten.c    makes those linear
//     compress_channels.c   packs channels into banks, apart from all the rest
//     compress_encode.c     quantises one segment, given how much error each joint may have
//     compress_verify.c     decodes it, and measures each joint against the source in model space
#ifndef SNW_COOK_COMPRESS_H
#define SNW_COOK_COMPRESS_H

#include "asset/clip.h"
#include "asset/track.h"

// At a key, a joint must be within the clip's precision of the source. Between keys it may be this many times as far.
#define SNW_BETWEEN_KEYS 5.0
// Nowhere may it be turned by more than this many radians.
#define SNW_HALF_DEGREE 0.00872

// A joint's translation, rotation and scale, which are the first values of snw_track_kind.
enum { SNW_JOINT_PROPERTIES = 3 };

// One property of one joint, in the source.
typedef struct snw_property {
    const snw_track *track; // or NULL, at rest
    float tolerance;        // the local error that would use up the whole precision: radians, a length or a scale
    bool is_constant;       // true at rest
    bool is_keyed;          // it keeps its own keys, and is not stored on the grid
} snw_property;

// How large a joint is: as at rest, or as the clip shows it if that is far larger.
typedef struct snw_joint_size {
    float own_scale;
    float model_scale;
    float reach;      // as a skeleton's
    bool is_revealed; // the clip shows it, or one above it, far larger than at rest
} snw_joint_size;

typedef struct snw_compressor {
    snw_arena *arena;
    const snw_skeleton *skeleton;
    snw_property (*properties)[SNW_JOINT_PROPERTIES]; // by joint and snw_track_kind
    snw_joint_size *sizes;                            // by joint
    snw_grid grid;
    bool has_finer_keys; // a few tracks miss the grid, with more keys than the others
    float precision;
    float shell; // how far from a joint, at least, its error is measured

    snw_channel_bank *banks;
    int32_t bank_count;
    snw_track *keyed; // the channels that are in no bank, and then the joints' tracks
    int32_t keyed_count;
    int32_t keyed_channel_count;
    float *extra_times; // keys that lie between frames, in order
    int32_t extra_count;

    // The segment in hand.
    int32_t first_frame;
    int32_t frame_count;
    snw_transform *frames; // the source, by frame and joint
    float *shares;         // by joint: how much of its tolerance it may use
    uint8_t *encoded;
} snw_compressor;

static inline snw_transform *snw_source_at(const snw_compressor *compressor, int32_t frame, int32_t joint) {
    return &compressor->frames[(size_t)frame * (size_t)compressor->skeleton->data.joint_count + (size_t)joint];
}

// Writes a value of a joint's track to its place in a transform.
static inline void snw_set_property(snw_transform *local, snw_track_kind kind, const float *value) {
    if (kind == SNW_TRACK_ROTATION)
        local->rotation = snw_quat_from_floats(value);
    else if (kind == SNW_TRACK_TRANSLATION)
        local->translation = snw_vec3_from_floats(value);
    else
        local->scale = snw_vec3_from_floats(value);
}

// Fills in the grid, and marks the properties that miss it. Returns false if the arena fails.
bool snw_choose_grid(snw_compressor *compressor);

// Fills in the banks, and adds the channels that they leave out to `keyed`. Returns false if the arena fails.
bool snw_compress_channels(snw_compressor *compressor, const snw_track *tracks, int32_t track_count);

// Whether every key has the same value, and no tangent leaves it.
bool snw_track_is_constant(const snw_track *track);

// Whether a key is at a frame, give or take the rounding of its time.
bool snw_is_on_grid(const snw_grid *grid, float time);

// The value of a track at a frame.
void snw_sample_frame(const snw_track *track, const snw_grid *grid, int32_t frame, float *out);

// The angle or distance between two values of a track.
float snw_track_distance(snw_track_kind kind, const float *a, const float *b);

// How far a track is at `time` from the chord between two of its samples, whose values lie in one array.
float snw_chord_error(const snw_track *track, const float times[2], const float *values, float time);

// The worst of that at a quarter, a half and three quarters of the way, which is enough for a cubic.
float snw_worst_chord_error(const snw_track *track, const float times[2], const float *values);

// A track as a clip stores it: cubic spans become enough linear keys. Returns false if the arena fails.
bool snw_flatten_track(const snw_track *track, float tolerance, snw_arena *arena, snw_track *out);

// The room that `encoded` needs.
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
