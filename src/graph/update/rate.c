#include "graph/rate.h"

void snw_rate_set_to_cover(snw_rate *rate, int64_t distance, int64_t ticks) {
    *rate = (snw_rate){.whole = 0};
    snw_rate_set(rate, (double)distance / (double)ticks);
    // The division may have rounded down.
    if (snw_rate_peek(*rate, ticks) < distance)
        snw_rate_set(rate, (snw_rate_fixed(*rate) + 1) / SNW_RATE_ONE);
}

// A guess in floating point is within a tick or two, and exact steps settle it.
int64_t snw_rate_reach(snw_rate rate, int64_t distance, int64_t limit) {
    if (distance <= 0)
        return 0;
    if (snw_rate_peek(rate, limit) < distance)
        return limit + 1;
    double guess = ((double)distance * SNW_RATE_ONE - rate.carry) / snw_rate_fixed(rate);
    int64_t ticks = guess < (double)limit ? (int64_t)guess : limit;
    while (ticks > 0 && snw_rate_peek(rate, ticks - 1) >= distance)
        ticks--;
    while (snw_rate_peek(rate, ticks) < distance)
        ticks++;
    return ticks;
}
