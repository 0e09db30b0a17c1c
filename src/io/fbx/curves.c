// Evaluating a curve, inside its keys and beyond them.
#include "io/fbx/curves.h"

static int32_t find_segment(fbx_curve *curve, double time) {
    const fbx_key *keys = curve->keys;
    int32_t low = curve->cursor, high = curve->key_count - 1;
    if (time < keys[low].time) {
        high = low;
        low = 0;
    } else if (low + 2 <= high && time < keys[low + 2].time) {
        return curve->cursor = low + (keys[low + 1].time <= time);
    }
    while (high - low > 1) {
        int32_t middle = low + (high - low) / 2;
        if (keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    return curve->cursor = low;
}

static double bezier(double a, double b, double c, double d, double u) {
    double v = 1 - u;
    return v * v * (v * a + 3 * u * b) + u * u * (3 * v * c + u * d);
}

// Weighted tangents bend time as well. With weights in 0..1 it never runs backward, so halving finds the one answer.
static double parameter_at(double fraction, float weight_out, float weight_in) {
    if (fabsf(weight_out - 1.0f / 3) < 1e-6f && fabsf(weight_in - 1.0f / 3) < 1e-6f)
        return fraction;
    double low = 0, high = 1;
    for (int32_t i = 0; i < 28; i++) {
        double middle = (low + high) / 2;
        if (bezier(0, weight_out, 1.0 - weight_in, 1, middle) < fraction)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

static inline double interpolate(fbx_curve *curve, double time) {
    const fbx_key *last = &curve->keys[curve->key_count - 1];
    if (time >= last->time)
        return last->value;
    if (time < curve->keys[0].time)
        return curve->keys[0].value;
    const fbx_key *from = &curve->keys[find_segment(curve, time)], *to = from + 1;
    if (from->segment == FBX_STEP || time == from->time)
        return from->value;
    double length = to->time - from->time, fraction = (time - from->time) / length;
    if (from->segment == FBX_LINEAR)
        return from->value + ((double)to->value - from->value) * fraction;
    return bezier(from->value, from->value + length * from->weight_out * from->slope_out,
                  to->value - length * to->weight_in * to->slope_in, to->value,
                  parameter_at(fraction, from->weight_out, to->weight_in));
}

static double extrapolate(fbx_curve *curve, double time) {
    // Without this, rounding would pick a side of the seam between two cycles at random.
    const double seam = 1e-9;
    const fbx_key *first = &curve->keys[0], *last = &curve->keys[curve->key_count - 1];
    bool is_before = time < first->time;
    const fbx_extrapolation *rule = is_before ? &curve->before : &curve->after;
    const fbx_key *edge = is_before ? first : last;
    double period = last->time - first->time, distance = fabs(time - edge->time);
    if (rule->mode == FBX_KEEP_SLOPE)
        return edge->value + (time - edge->time) * (is_before ? first->slope_out : last->slope_in);
    if (rule->mode == FBX_HOLD || period <= 0 || distance < seam)
        return edge->value;
    double cycle = fmin(floor((distance + seam) / period), rule->cycles - 1);
    double into = fmin(distance - cycle * period, period);
    bool is_reflected = rule->mode == FBX_MIRROR && fmod(cycle, 2) == 0;
    double value = interpolate(curve, is_before != is_reflected ? last->time - into : first->time + into);
    if (rule->mode == FBX_ACCUMULATE)
        value += ((double)last->value - first->value) * (is_before ? -(cycle + 1) : cycle + 1);
    return value;
}

double snw_fbx_curve_value(fbx_curve *curve, double time) {
    if (!curve->varies)
        return curve->keys[0].value;
    bool is_inside = time >= curve->keys[0].time && time <= curve->keys[curve->key_count - 1].time;
    return is_inside ? interpolate(curve, time) : extrapolate(curve, time);
}
