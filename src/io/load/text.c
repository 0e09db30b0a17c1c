// Telling text by its bytes. decode.c turns it into UTF-8.
#include "io/load/text.h"

#include <string.h>

enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, LAST_CHARACTER = 0x10FFFF };

static bool is_surrogate(uint32_t code) {
    return code >= FIRST_SURROGATE && code <= LAST_SURROGATE;
}

size_t snw_utf8_mark_size(const uint8_t *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

bool snw_is_utf16(const uint8_t *bytes, size_t size) {
    if (size < 4)
        return false;
    if (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)
        return true;
    bool is_little_endian_ascii = bytes[0] && !bytes[1] && bytes[2] && !bytes[3];
    bool is_big_endian_ascii = !bytes[0] && bytes[1] && !bytes[2] && bytes[3];
    return is_little_endian_ascii || is_big_endian_ascii;
}

char snw_first_character(const uint8_t *bytes, size_t size) {
    for (size_t i = snw_utf8_mark_size(bytes, size); i < size; i++)
        if (bytes[i] != ' ' && bytes[i] != '\t' && bytes[i] != '\r' && bytes[i] != '\n')
            return (char)bytes[i];
    return 0;
}

// The length of the well-formed UTF-8 character at `bytes`, or 0.
static size_t character_length(const uint8_t *bytes, size_t size) {
    // A smaller code has a shorter form, and must use it.
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    uint8_t lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t length = 2u + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || length > size)
        return 0;
    uint32_t code = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    if (code < smallest[length] || code > LAST_CHARACTER || is_surrogate(code))
        return 0;
    return length;
}

bool snw_is_utf8(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size;) {
        size_t length = character_length(bytes + i, size - i);
        if (!length)
            return false;
        i += length;
    }
    return true;
}

bool snw_next_line(snw_lines *lines) {
    while (lines->next < lines->size) {
        size_t start = lines->next;
        size_t end = start;
        while (end < lines->size && lines->bytes[end] != '\n' && lines->bytes[end] != '\r')
            end++;
        lines->next = end + 1;
        start += snw_utf8_mark_size(lines->bytes + start, end - start);
        while (start < end && lines->bytes[start] <= ' ')
            start++;
        while (end > start && lines->bytes[end - 1] <= ' ')
            end--;
        lines->text = (const char *)lines->bytes + start;
        lines->length = end - start;
        if (lines->length > 0)
            return true;
    }
    return false;
}

bool snw_line_starts_with(const snw_lines *lines, const char *prefix) {
    return lines->length >= strlen(prefix) && snw_starts_with_any_case(lines->text, prefix);
}
