// Working out the tangents that a file leaves implicit. The file describes a curve by segments: one key's style gives
// the slope with which the curve leaves that key, and the slope with which it arrives at the next.
//
// An automatic key has biases where those slopes would be. So while keys are styled in order, a key's `slope_in` first
// holds whatever the segment before it gave, and becomes a slope only once the key's own style is known.
#include "io/fbx/keys.h"

// The straight lines from a key to its neighbours. A side without a neighbour has a length of zero.
typedef struct chords {
    double length_in, length_out, slope_in, slope_out;
} chords;

// Moves on to the key after, whose chord in is the last one's chord out.
static inline chords chords_after(chords last, const fbx_key *key, bool has_next) {
    chords c = {.length_in = last.length_out, .slope_in = last.slope_out};
    if (has_next && key[1].time > key->time) {
        c.length_out = key[1].time - key->time;
        c.slope_out = ((double)key[1].value - key->value) / c.length_out;
    }
    return c;
}

static bool is_inner_key(const chords *c) {
    return c->length_in > 0 && c->length_out > 0;
}

// Past 500%, a bias also adds a slope of its own, which is how MotionBuilder stores steep automatic tangents.
static double excess_bias(double bias) {
    double excess = fabs(bias) / 100 - 5;
    return excess > 0 ? 40 * excess * excess : 0;
}

// Flattens a slope until neither handle passes the value of the neighbour on its side.
static double without_overshoot(double slope, const chords *c, const fbx_key *key) {
    double sign = slope < 0 ? -1 : 1;
    double room_in = key->weight_in > 0 ? sign * c->slope_in / key->weight_in : 0;
    double room_out = key->weight_out > 0 ? sign * c->slope_out / key->weight_out : 0;
    return sign * fmax(0, fmin(fabs(slope), fmin(room_in, room_out)));
}

static inline double inner_slope(const chords *c, const fbx_key *key, uint32_t flags, double bias) {
    if ((flags & KEY_FLAT_AT_EQUAL) && (c->slope_in == 0 || c->slope_out == 0))
        return 0;
    double slope = (c->slope_in + c->slope_out) / 2;
    if (flags & KEY_TIME_INDEPENDENT) {
        slope = (c->slope_in * c->length_in + c->slope_out * c->length_out) / (c->length_in + c->length_out);
    } else if (bias != 0) {
        // A bias of 100% turns the slope wholly into the chord on that side.
        double favoured = bias > 0 ? c->slope_out : c->slope_in;
        double pull = favoured - slope;
        double direction = fabs(pull) > 1e-5 ? pull : bias;
        slope += pull * fabs(bias) / 100 + copysign(excess_bias(bias), direction);
    }
    if (flags & KEY_NO_OVERSHOOT)
        return without_overshoot(slope, c, key);
    return slope;
}

static double end_slope(double chord, uint32_t flags, double bias) {
    if (flags & KEY_NO_OVERSHOOT)
        return 0;
    if ((flags & KEY_FLAT_AT_EQUAL) && chord == 0)
        return 0;
    if (flags & KEY_TIME_INDEPENDENT)
        return chord;
    return chord + copysign(excess_bias(bias), bias);
}

static void set_automatic_slopes(fbx_key *key, const chords *c, uint32_t flags) {
    double bias_in = -key->slope_in, bias_out = key->slope_out;
    if (is_inner_key(c)) {
        key->slope_in = (float)inner_slope(c, key, flags, bias_in);
        key->slope_out = bias_in == bias_out ? key->slope_in : (float)inner_slope(c, key, flags, bias_out);
        return;
    }
    float slope = 0;
    if (c->length_in > 0)
        slope = (float)end_slope(c->slope_in, flags, bias_in);
    else if (c->length_out > 0)
        slope = (float)end_slope(c->slope_out, flags, bias_out);
    key->slope_in = slope;
    key->slope_out = slope;
}

// Kochanek and Bartels' tangents.
static void set_tcb_slopes(fbx_key *key, const chords *c, const float *parameters) {
    double tension = parameters[0], continuity = parameters[1], bias = parameters[2];
    double share = (1 - tension) * (is_inner_key(c) ? 0.5 : 1);
    double behind = share * (1 + bias) * c->slope_in, ahead = share * (1 - bias) * c->slope_out;
    key->slope_in = (float)(behind * (1 - continuity) + ahead * (1 + continuity));
    key->slope_out = (float)(behind * (1 + continuity) + ahead * (1 - continuity));
}

// Gives the slope with which the segment arrives at the next key.
static inline float style_key(fbx_key *key, const chords *c, uint32_t flags, const float *data) {
    if (key->interpolation == FBX_STEP)
        return 0;
    if (key->interpolation == FBX_LINEAR) {
        key->slope_out = (float)c->slope_out;
        return key->slope_out;
    }
    key->slope_out = data[0];
    if (flags & KEY_TCB) {
        set_tcb_slopes(key, c, data);
        return 0;
    }
    if (!(flags & KEY_USER))
        set_automatic_slopes(key, c, flags);
    return data[1];
}

static fbx_interpolation interpolation_of(uint32_t flags) {
    if (flags & KEY_CONSTANT)
        return FBX_STEP;
    return flags & KEY_CUBIC ? FBX_CUBIC : FBX_LINEAR;
}

// NaN becomes 0.
static float clamp_weight(float weight) {
    return fminf(fmaxf(weight, 0), 1);
}

void snw_fbx_set_tangents(const key_builder *builder, int32_t first, int32_t count, const key_style *style) {
    SNW_ASSERT(first >= 0 && count > 0 && count <= builder->count - first);
    fbx_interpolation interpolation = interpolation_of(style->flags);
    float weight_out = FBX_PLAIN_WEIGHT, next_weight_in = FBX_PLAIN_WEIGHT;
    if (interpolation == FBX_CUBIC) {
        weight_out = clamp_weight(style->weight_out);
        if (!(style->flags & KEY_TCB))
            next_weight_in = clamp_weight(style->next_weight_in);
    }
    chords c = {0};
    if (first > 0)
        c = chords_after(c, &builder->keys[first - 1], true);
    for (int32_t i = first; i < first + count; i++) {
        fbx_key *key = &builder->keys[i];
        bool has_next = i + 1 < builder->count;
        c = chords_after(c, key, has_next);
        key->interpolation = interpolation;
        key->weight_out = weight_out;
        float next_slope_in = style_key(key, &c, style->flags, style->data);
        if (has_next) {
            key[1].slope_in = next_slope_in;
            key[1].weight_in = next_weight_in;
        }
    }
}
