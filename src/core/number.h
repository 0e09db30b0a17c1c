// Reading and checking numbers, the same in every locale.
#ifndef SNW_CORE_NUMBER_H
#define SNW_CORE_NUMBER_H

#include "sinew/base.h"
#include "sinew/limits.h"

#include <math.h>

// Reads a decimal number with an optional sign, fraction and exponent, where `point` is '.' or ','. Returns the first
// character after it, or NULL if there is no number. The result is within a few units in the last place of a double,
// and infinite if it is too large.
const char *snw_parse_number(const char *text, const char *end, char point, double *out);

// Whether a value is a number that stays finite when poses multiply it.
static inline bool snw_is_usable(float value) {
    return fabsf(value) <= SNW_MAX_MAGNITUDE;
}

// Zero in place of a value that is nearer to it than `least`. Exporters leave values such as 1e-25 for zero, and their
// products are denormal, which every CPU multiplies slowly.
static inline float snw_drop_dust(float value, float least) {
    if (value == 0) // a negative zero keeps its sign
        return value;
    return value > -least && value < least ? 0 : value;
}

// The index of the first float that is not usable, or -1.
int64_t snw_find_unusable(const void *floats, size_t count);

static inline bool snw_are_usable(const void *floats, size_t count) {
    return snw_find_unusable(floats, count) < 0;
}

// The same for a struct or an array that holds nothing but floats.
#define SNW_ALL_USABLE(object) snw_are_usable(&(object), sizeof(object) / (sizeof(float)))

// For qsort, in increasing order.
int snw_compare_floats(const void *left, const void *right);

#endif
