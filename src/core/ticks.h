// Time as integers. 705,600,000 ticks a second divides by every common frame and sample rate.
#ifndef SNW_CORE_TICKS_H
#define SNW_CORE_TICKS_H

#include <math.h>
#include <stdint.h>

#define SNW_TICKS_PER_SECOND INT64_C(705600000)

// Every common frame time is a whole number of these parts of a second.
#define SNW_FRAME_PARTS 72000

// To the nearest, and away from zero at a half.
static inline int64_t snw_round(double value) {
    return (int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

// The multiple of 1 / `parts` that a float was rounded from, if it is that close to one, else the float itself.
static inline double snw_unround(float value, double parts) {
    const double float_precision = 1.2e-7;
    double scaled = (double)value * parts;
    double whole = (double)snw_round(scaled);
    if (fabs(scaled - whole) <= fabs(scaled) * float_precision)
        return whole / parts;
    return (double)value;
}

// 1.0f / 60 is not a sixtieth, but is meant as one. Taking it so keeps clocks from drifting off their frames.
static inline int64_t snw_ticks(float seconds) {
    return snw_round(snw_unround(seconds, SNW_FRAME_PARTS) * (double)SNW_TICKS_PER_SECOND);
}

static inline double snw_seconds(int64_t ticks) {
    return (double)ticks * (1 / (double)SNW_TICKS_PER_SECOND);
}

#endif
