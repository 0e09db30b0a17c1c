// Building a curve from keys, as both generations of the format describe them.
#ifndef SNW_IO_FBX_KEYS_H
#define SNW_IO_FBX_KEYS_H

#include "io/fbx/curves.h"

// The bits of a key's KeyAttrFlags.
enum {
    KEY_CONSTANT = 0x2,
    KEY_LINEAR = 0x4,
    KEY_CUBIC = 0x8,
    KEY_STEPS_EARLY = 0x100, // a constant key whose segment has the next key's value, and not its own
    KEY_TCB = 0x200,         // tension, continuity and bias
    KEY_USER = 0x400,        // the file gives the slopes; a cubic key with neither this nor KEY_TCB is automatic
    KEY_FLAT_AT_EQUAL = 0x1000,
    KEY_TIME_INDEPENDENT = 0x2000,
    KEY_NO_OVERSHOOT = 0x4000,
    KEY_WEIGHTED_OUT = 0x1000000,
    KEY_WEIGHTED_NEXT_IN = 0x2000000,
};

// What the file says of a key and the segment after it.
typedef struct key_style {
    uint32_t flags;
    float data[3]; // this slope and the next key's; their biases if automatic; or tension, continuity and bias
    float weight_out, next_weight_in;
} key_style;

typedef struct key_builder {
    fbx_document *document;
    const fbx_record *record;
    fbx_key *keys;
    int32_t count;
    bool *steps_early; // for each key, whether it has KEY_STEPS_EARLY; NULL until some key does
} key_builder;

bool snw_fbx_start_keys(key_builder *builder, int32_t count);
bool snw_fbx_place_key(key_builder *builder, int32_t index, double ticks, double value);

// Keys are styled in order, each once the next one has been placed.
bool snw_fbx_apply_style(key_builder *builder, int32_t first, int32_t count, const key_style *style);

// tangents.c. Sets the interpolation, slopes and weights of a run of keys, and how their segments arrive at the next.
void snw_fbx_set_tangents(const key_builder *builder, int32_t first, int32_t count, const key_style *style);

bool snw_fbx_finish_curve(key_builder *builder, fbx_curve **out);

#endif
