// The C library's strtod obeys the locale and needs a terminated string, so numbers in text files are read here.
#include "core/number.h"

#include <string.h>

enum {
    LARGEST_EXACT_POWER = 22, // of ten, in a double
    LARGEST_EXPONENT = 400,   // past which every mantissa gives zero or infinity
    LONGEST_EXPONENT = 100000 // past which its digits are skipped, so that it cannot overflow
};

// A mantissa this large has all the digits that a double can use.
#define FULL_MANTISSA UINT64_C(100000000000000000)

typedef struct number_text {
    const char *next;
    const char *end;
} number_text;

static bool at_digit(const number_text *text) {
    return text->next < text->end && *text->next >= '0' && *text->next <= '9';
}

static unsigned take_digit(number_text *text) {
    char digit = *text->next++;
    return (unsigned)(digit - '0');
}

static bool take_character(number_text *text, char wanted) {
    if (text->next >= text->end || *text->next != wanted)
        return false;
    text->next++;
    return true;
}

// Returns whether it is a minus.
static bool take_sign(number_text *text) {
    if (take_character(text, '-'))
        return true;
    take_character(text, '+');
    return false;
}

// An "e" that no digits follow is not part of the number, and is left in the text.
static int64_t take_exponent(number_text *text) {
    number_text rest = *text;
    if (!take_character(&rest, 'e') && !take_character(&rest, 'E'))
        return 0;
    bool is_negative = take_sign(&rest);
    if (!at_digit(&rest))
        return 0;
    int64_t exponent = 0;
    while (at_digit(&rest)) {
        unsigned digit = take_digit(&rest);
        if (exponent < LONGEST_EXPONENT)
            exponent = exponent * 10 + digit;
    }
    *text = rest;
    return is_negative ? -exponent : exponent;
}

static double times_power_of_ten(double value, int64_t exponent) {
    static const double powers[LARGEST_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent > LARGEST_EXPONENT)
        exponent = LARGEST_EXPONENT;
    if (exponent < -LARGEST_EXPONENT)
        exponent = -LARGEST_EXPONENT;
    for (; exponent > LARGEST_EXACT_POWER; exponent -= LARGEST_EXACT_POWER)
        value *= powers[LARGEST_EXACT_POWER];
    for (; exponent < -LARGEST_EXACT_POWER; exponent += LARGEST_EXACT_POWER)
        value /= powers[LARGEST_EXACT_POWER];
    // A negative power of ten is not exact, so it divides by the positive one.
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

const char *snw_parse_number(const char *text, const char *end, char point, double *out) {
    number_text rest = {.next = text, .end = end};
    bool is_negative = take_sign(&rest);
    bool has_digits = at_digit(&rest);
    uint64_t mantissa = 0;
    int64_t exponent = 0;
    while (at_digit(&rest)) {
        unsigned digit = take_digit(&rest);
        if (mantissa < FULL_MANTISSA)
            mantissa = mantissa * 10 + digit;
        else
            exponent++;
    }
    if (take_character(&rest, point)) {
        while (at_digit(&rest)) {
            unsigned digit = take_digit(&rest);
            has_digits = true;
            if (mantissa < FULL_MANTISSA) {
                mantissa = mantissa * 10 + digit;
                exponent--;
            }
        }
    }
    if (!has_digits)
        return NULL;
    exponent += take_exponent(&rest);
    double value = times_power_of_ten((double)(int64_t)mantissa, exponent);
    *out = is_negative ? -value : value;
    return rest.next;
}

int64_t snw_find_unusable(const void *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const uint8_t *)floats + i * sizeof value, sizeof value);
        if (!snw_is_usable(value))
            return (int64_t)i;
    }
    return -1;
}

int snw_compare_floats(const void *left, const void *right) {
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}
