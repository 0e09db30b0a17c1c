#include "io/load/base64.h"

// SNW_NONE for a character that is not a digit.
static int32_t digit_value(uint8_t c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    if (c == '+')
        return 62;
    return c == '/' ? 63 : SNW_NONE;
}

bool snw_base64_decode(const uint8_t *text, size_t length, snw_base64_mode mode, uint8_t *out, size_t *out_size) {
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0; // the lowest `bit_count` bits have been read and not yet written
    bool is_valid = true;
    for (size_t i = 0; i < length; i++) {
        int32_t digit = digit_value(text[i]);
        if (digit == SNW_NONE && mode == SNW_BASE64_LENIENT)
            continue;
        if (digit == SNW_NONE) {
            is_valid = text[i] == '=';
            break;
        }
        bits = (bits & 0xFF) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            out[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    *out_size = size;
    return is_valid;
}
