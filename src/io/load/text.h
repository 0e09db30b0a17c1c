// Text encodings. See also snw_import_decode_text.
#ifndef SNW_IO_TEXT_H
#define SNW_IO_TEXT_H

#include "core/memory.h"

bool snw_is_utf8(const uint8_t *bytes, size_t size);

// By its byte order mark, or else by the zeros in its first two characters.
bool snw_is_utf16(const uint8_t *bytes, size_t size);

// The size of the byte order mark that the text begins with, or 0.
size_t snw_utf8_mark_size(const uint8_t *bytes, size_t size);

// Fails unless the system can convert from the encoding.
bool snw_check_encoding(const char *encoding, snw_error *error);

// For writers: the string itself if it is UTF-8, else a copy that is read as Windows-1252. NULL gives "", and so does a
// failure of the arena.
const char *snw_valid_name(snw_arena *arena, const char *name);

// The first byte after a UTF-8 byte order mark and white space, or 0.
char snw_first_character(const uint8_t *bytes, size_t size);

// Goes through the lines of text that has not been decoded, to tell its format. Start one as {.bytes, .size}.
typedef struct snw_lines {
    const uint8_t *bytes;
    size_t size;
    size_t next;
    const char *text; // of the current line, without the blanks at its ends, and not terminated
    size_t length;
} snw_lines;

// Passes over blank lines. Returns false at the end.
bool snw_next_line(snw_lines *lines);

// In any case. `prefix` is in lower case.
bool snw_line_starts_with(const snw_lines *lines, const char *prefix);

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
