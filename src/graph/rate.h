// Scaling time exactly. A rate is a 32.32 fixed-point factor with a carry, so however a step is split, the scaled parts
// sum to the same.
#ifndef SNW_GRAPH_RATE_H
#define SNW_GRAPH_RATE_H

#include "core/memory.h"
#include "core/ticks.h"
#include "sinew/limits.h"
#include "sinew/maths.h"

#define SNW_RATE_ONE 4294967296.0           // 2^32
#define SNW_FASTEST_RATE 16384              // speeds multiply down a tree, and stop here
#define SNW_LONGEST_STEP (INT64_C(1) << 46) // a day and a bit, which keeps every product in range

typedef struct snw_rate {
    uint32_t whole;
    uint32_t fraction;
    uint32_t carry; // the part of a tick that the steps so far have left over
} snw_rate;

static inline bool snw_rate_is_one(snw_rate rate) {
    return rate.whole == 1 && rate.fraction == 0;
}

static inline bool snw_rate_is_zero(snw_rate rate) {
    return rate.whole == 0 && rate.fraction == 0;
}

static inline bool snw_is_valid_rate(snw_rate rate) {
    return rate.whole < SNW_FASTEST_RATE || (rate.whole == SNW_FASTEST_RATE && rate.fraction == 0);
}

// The rate times 2^32.
static inline double snw_rate_fixed(snw_rate rate) {
    return (double)((int64_t)rate.whole << 32 | rate.fraction);
}

// Scales `ticks`, and keeps what is left over. The product is taken in halves, as it needs more than 64 bits.
static inline int64_t snw_rate_step(snw_rate *rate, int64_t ticks) {
    uint64_t step = (uint64_t)SNW_MIN(ticks, SNW_LONGEST_STEP);
    if (snw_rate_is_one(*rate))
        return (int64_t)step;
    uint64_t low = (step & UINT32_MAX) * rate->fraction + rate->carry;
    rate->carry = (uint32_t)low;
    return (int64_t)(step * rate->whole + (step >> 32) * rate->fraction + (low >> 32));
}

static inline int64_t snw_rate_peek(snw_rate rate, int64_t ticks) {
    return snw_rate_step(&rate, ticks);
}

// The same for ticks of either sign.
static inline int64_t snw_rate_peek_signed(snw_rate rate, int64_t ticks) {
    return ticks < 0 ? -snw_rate_peek(rate, -ticks) : snw_rate_peek(rate, ticks);
}

// Takes the size of a speed, and keeps the carry. Rounding up means that a time which falls exactly on a frame is
// reached in that frame, not the next.
static inline void snw_rate_set(snw_rate *rate, double speed) {
    double exact = SNW_MIN(fabs(speed), SNW_FASTEST_RATE) * SNW_RATE_ONE;
    int64_t fixed = (int64_t)exact;
    if ((double)fixed < exact)
        fixed++;
    rate->whole = (uint32_t)(fixed >> 32);
    rate->fraction = (uint32_t)fixed;
}

// The rate at which so many ticks cover exactly that distance, if they are under 2^32, and otherwise a little more.
void snw_rate_set_to_cover(snw_rate *rate, int64_t distance, int64_t ticks);

// The fewest ticks that cover a distance, or more than `limit` if that many do not.
int64_t snw_rate_reach(snw_rate rate, int64_t distance, int64_t limit);

// A speed as it was meant: 1.2f is taken as 1.2, so that it keeps to the frames that 1.2 would.
static inline double snw_intended_speed(float speed) {
    enum { DECIMAL_STEPS = 10000 };
    if (speed == 1)
        return 1;
    return snw_unround(snw_clamp(speed, -SNW_MAX_SPEED, SNW_MAX_SPEED), DECIMAL_STEPS);
}

#endif
