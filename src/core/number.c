#include "core/number.h"

#include <string.h>

static bool digit_at(const char *c, const char *end) {
    return c < end && *c >= '0' && *c <= '9';
}

static double times_power_of_ten(double value, int64_t exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    exponent = exponent > 400 ? 400 : exponent < -400 ? -400 : exponent;
    for (; exponent > 22; exponent -= 22)
        value *= 1e22;
    for (; exponent < -22; exponent += 22)
        value /= 1e22;
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

static const char *parse_exponent(const char *c, const char *end, int64_t *exponent) {
    if (c == end || (*c != 'e' && *c != 'E'))
        return c;
    const char *digits = c + 1;
    bool negative = digits < end && *digits == '-';
    digits += digits < end && (*digits == '-' || *digits == '+');
    if (!digit_at(digits, end))
        return c;
    int64_t value = 0;
    for (; digit_at(digits, end); digits++)
        value = value < 100000 ? value * 10 + (*digits - '0') : value;
    *exponent += negative ? -value : value;
    return digits;
}

const char *snw_parse_number(const char *text, const char *end, char point, double *out) {
    const uint64_t room = UINT64_C(100000000000000000);
    const char *c = text;
    bool negative = c < end && *c == '-';
    c += c < end && (*c == '-' || *c == '+');
    bool any = digit_at(c, end);
    uint64_t mantissa = 0;
    int64_t exponent = 0;
    for (; digit_at(c, end); c++) {
        if (mantissa < room)
            mantissa = mantissa * 10 + (uint64_t)(*c - '0');
        else
            exponent++;
    }
    if (c < end && *c == point) {
        for (c++; digit_at(c, end); c++) {
            any = true;
            if (mantissa < room) {
                mantissa = mantissa * 10 + (uint64_t)(*c - '0');
                exponent--;
            }
        }
    }
    if (!any)
        return NULL;
    c = parse_exponent(c, end, &exponent);
    double value = times_power_of_ten((double)(int64_t)mantissa, exponent);
    *out = negative ? -value : value;
    return c;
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
