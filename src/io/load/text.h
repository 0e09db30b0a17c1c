// Text encodings. See also snw_import_decode_text.
#ifndef SNW_IO_TEXT_H
#define SNW_IO_TEXT_H

#include "core/memory.h"

bool snw_is_utf8(const uint8_t *bytes, size_t size);

// By its byte order mark, or else by the zeros in its first two characters.
bool snw_is_utf16(const uint8_t *bytes, size_t size);

// The string itself if it is UTF-8, else a copy that is read as Windows-1252. NULL gives "", and so does a failure of
// the arena.
const char *snw_valid_name(snw_arena *arena, const char *name);

// The first byte after a UTF-8 byte order mark and white space, or 0.
char snw_first_character(const uint8_t *bytes, size_t size);

// The ASCII bytes that a file begins with, terminated. Dropping the others sees through a byte order mark and UTF-16.
void snw_peek_ascii(const uint8_t *bytes, size_t size, char *out, size_t capacity);

// Whatever the locale.
static inline char snw_ascii_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

// `prefix` is in lower case.
static inline bool snw_starts_with_any_case(const char *text, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (snw_ascii_lower(text[i]) != prefix[i])
            return false;
    return true;
}

#endif
