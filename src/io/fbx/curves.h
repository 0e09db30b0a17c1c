// Animation curves of one number, with their tangents worked out.
#ifndef SNW_IO_FBX_CURVES_H
#define SNW_IO_FBX_CURVES_H

#include "io/fbx/document.h"

// The weight of a tangent that the file does not weight. With it at both ends, a cubic segment is Hermite's.
#define FBX_PLAIN_WEIGHT (1.0f / 3)

typedef enum fbx_interpolation { FBX_LINEAR, FBX_STEP, FBX_CUBIC } fbx_interpolation;

typedef struct fbx_key {
    double time; // seconds, never decreasing
    float value;
    float slope_in, slope_out;       // per second
    float weight_in, weight_out;     // the tangent's length, as a fraction of its segment
    fbx_interpolation interpolation; // from here to the next key
} fbx_key;

// By the letters that the file uses.
typedef enum fbx_extrapolation_mode {
    FBX_HOLD = 0,
    FBX_KEEP_SLOPE = 'K',
    FBX_REPEAT = 'R',
    FBX_MIRROR = 'M',
    FBX_ACCUMULATE = 'A',
} fbx_extrapolation_mode;

typedef struct fbx_extrapolation {
    fbx_extrapolation_mode mode;
    double cycles; // may be infinite
} fbx_extrapolation;

typedef struct fbx_curve {
    fbx_key *keys;
    int32_t key_count; // at least one
    int32_t cursor;    // the last segment that was sampled
    fbx_extrapolation before, after;
    bool varies;     // else it has its first key's value at all times
    bool is_derived; // computed here, so its density says nothing about how it was authored
} fbx_curve;

// Read an AnimationCurve, or a take's Channel before version 7. A curve without keys gives NULL.
bool snw_fbx_read_curve(fbx_document *document, const fbx_record *record, fbx_curve **out);
bool snw_fbx_read_legacy_curve(fbx_document *document, const fbx_record *record, const char *owner, fbx_curve **out);

// Fastest when times increase from call to call.
double snw_fbx_curve_value(fbx_curve *curve, double time);

static inline const fbx_key *snw_fbx_last_key(const fbx_curve *curve) {
    SNW_ASSERT(curve->key_count > 0);
    return &curve->keys[curve->key_count - 1];
}

// Whether a cycle beyond the keys, counted from 0 next to them, plays them backward.
static inline bool snw_fbx_is_reflected(const fbx_extrapolation *extrapolation, double cycle) {
    return extrapolation->mode == FBX_MIRROR && fmod(cycle, 2) == 0;
}

#endif
