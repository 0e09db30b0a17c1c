// Evaluating a curve, inside its keys and beyond them.
#include "io/fbx/curves.h"

// The last key at or before a time that is inside the keys. It tries the cursor's segment and the next one first.
static int32_t find_segment(const fbx_curve *curve, double time) {
    const fbx_key *keys = curve->keys;
    int32_t low = curve->cursor, high = curve->key_count - 1;
    if (time < keys[low].time) {
        high = low;
        low = 0;
    } else if (low + 2 <= high && time < keys[low + 2].time) {
        return keys[low + 1].time <= time ? low + 1 : low;
    }
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        if (keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static double bezier(double a, double b, double c, double d, double u) {
    double v = 1 - u;
    return v * v * (v * a + 3 * u * b) + u * u * (3 * v * c + u * d);
}

// Weighted tangents bend time as well. With weights in 0..1 it never runs backward, so halving finds the one answer.
static double parameter_at(double fraction, float weight_out, float weight_in) {
    enum { HALVINGS = 28 };
    if (fabsf(weight_out - FBX_PLAIN_WEIGHT) < 1e-6f && fabsf(weight_in - FBX_PLAIN_WEIGHT) < 1e-6f)
        return fraction;
    double low = 0, high = 1;
    for (int32_t i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        if (bezier(0, weight_out, 1.0 - weight_in, 1, middle) < fraction)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

static inline double interpolate(fbx_curve *curve, double time) {
    const fbx_key *last = snw_fbx_last_key(curve);
    if (time >= last->time)
        return last->value;
    if (time < curve->keys[0].time)
        return curve->keys[0].value;
    curve->cursor = find_segment(curve, time);
    SNW_ASSERT(curve->cursor + 1 < curve->key_count);
    const fbx_key *from = &curve->keys[curve->cursor], *to = from + 1;
    if (from->interpolation == FBX_STEP || time == from->time)
        return from->value;
    double length = to->time - from->time, fraction = (time - from->time) / length;
    if (from->interpolation == FBX_LINEAR)
        return from->value + ((double)to->value - from->value) * fraction;
    double handle_out = from->value + length * from->weight_out * from->slope_out;
    double handle_in = to->value - length * to->weight_in * to->slope_in;
    double parameter = parameter_at(fraction, from->weight_out, to->weight_in);
    return bezier(from->value, handle_out, handle_in, to->value, parameter);
}

static double extrapolate(fbx_curve *curve, double time) {
    // Without this, rounding would pick a side of the seam between two cycles at random.
    const double seam = 1e-9;
    const fbx_key *first = &curve->keys[0], *last = snw_fbx_last_key(curve);
    bool is_before = time < first->time;
    const fbx_extrapolation *extrapolation = is_before ? &curve->before : &curve->after;
    const fbx_key *edge = is_before ? first : last;
    if (extrapolation->mode == FBX_KEEP_SLOPE) {
        float slope = is_before ? first->slope_out : last->slope_in;
        return edge->value + (time - edge->time) * slope;
    }
    double period = last->time - first->time;
    double distance = fabs(time - edge->time);
    if (extrapolation->mode == FBX_HOLD || period <= 0 || distance < seam)
        return edge->value;
    // Cycles count away from the keys. Past the last, the curve holds the value at its far end.
    double cycle = fmin(floor((distance + seam) / period), extrapolation->cycles - 1);
    double into = fmin(distance - cycle * period, period);
    bool counts_from_last = is_before != snw_fbx_is_reflected(extrapolation, cycle);
    double value = interpolate(curve, counts_from_last ? last->time - into : first->time + into);
    if (extrapolation->mode == FBX_ACCUMULATE) {
        double gain = (double)last->value - first->value;
        value += gain * (is_before ? -(cycle + 1) : cycle + 1);
    }
    return value;
}

double snw_fbx_curve_value(fbx_curve *curve, double time) {
    if (!curve->varies)
        return curve->keys[0].value;
    bool is_inside = time >= curve->keys[0].time && time <= snw_fbx_last_key(curve)->time;
    return is_inside ? interpolate(curve, time) : extrapolate(curve, time);
}
