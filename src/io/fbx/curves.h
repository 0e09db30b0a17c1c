// Animation curves of one number, with their tangents worked out.
#ifndef SNW_IO_FBX_CURVES_H
#define SNW_IO_FBX_CURVES_H

#include "io/fbx/document.h"

typedef enum fbx_segment { FBX_LINEAR, FBX_STEP, FBX_CUBIC } fbx_segment;

typedef struct fbx_key {
    double time; // seconds, never decreasing
    float value;
    float slope_in, slope_out;   // per second
    float weight_in, weight_out; // the tangent's length, as a fraction of its segment
    fbx_segment segment;         // from here to the next key
} fbx_key;

// By the letters that the file uses.
typedef enum fbx_extension {
    FBX_HOLD = 0,
    FBX_KEEP_SLOPE = 'K',
    FBX_REPEAT = 'R',
    FBX_MIRROR = 'M',
    FBX_ACCUMULATE = 'A',
} fbx_extension;

typedef struct fbx_extrapolation {
    fbx_extension mode;
    double cycles; // may be infinite
} fbx_extrapolation;

typedef struct fbx_curve {
    fbx_key *keys;
    int32_t key_count; // at least one
    int32_t cursor;    // the last segment that was sampled
    fbx_extrapolation before, after;
    bool varies;
    bool is_derived; // computed here, so its density says nothing about how it was authored
} fbx_curve;

// Read an AnimationCurve, or a take's Channel before version 7. A curve without keys gives NULL.
bool snw_fbx_read_curve(fbx_document *document, const fbx_record *record, fbx_curve **out);
bool snw_fbx_read_legacy_curve(fbx_document *document, const fbx_record *record, const char *owner, fbx_curve **out);

// Fastest when times increase from call to call.
double snw_fbx_curve_value(fbx_curve *curve, double time);

#endif
