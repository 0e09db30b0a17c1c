#include "io/load/text.h"

#include "io/scene/scene.h"

#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static bool has_utf8_mark(const uint8_t *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0;
}

bool snw_is_utf16(const uint8_t *bytes, size_t size) {
    if (size < 4)
        return false;
    bool marked = (bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF);
    return marked || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) ||
           (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]);
}

char snw_first_character(const uint8_t *bytes, size_t size) {
    for (size_t i = has_utf8_mark(bytes, size) ? 3 : 0; i < size; i++)
        if (bytes[i] != ' ' && bytes[i] != '\t' && bytes[i] != '\r' && bytes[i] != '\n')
            return (char)bytes[i];
    return 0;
}

// The length of the well-formed character of two or more bytes at `bytes`, or 0.
static size_t sequence_length(const uint8_t *bytes, size_t size) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;
    uint32_t code = bytes[0] & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3Fu);
    }
    return code >= smallest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

static bool is_utf8(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size;) {
        size_t length = bytes[i] < 0x80 ? 1 : sequence_length(bytes + i, size - i);
        if (!length)
            return false;
        i += length;
    }
    return true;
}

static uint8_t *put_character(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (uint8_t)(leads[more] | code >> (6 * more));
    while (more--)
        *out++ = (uint8_t)(0x80 | (code >> (6 * more) & 0x3F));
    return out;
}

// This and from_utf16 write at most three bytes for each that they read.
static size_t from_windows_1252(const uint8_t *bytes, size_t size, uint8_t *out) {
    static const uint16_t specials[32] = {0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                          0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008D, 0x017D, 0x008F,
                                          0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                          0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    uint8_t *end = out;
    for (size_t i = 0; i < size; i++)
        end = put_character(end, bytes[i] >= 0x80 && bytes[i] < 0xA0 ? specials[bytes[i] - 0x80] : bytes[i]);
    return (size_t)(end - out);
}

static uint32_t utf16_unit(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[big_endian] | (uint32_t)bytes[!big_endian] << 8;
}

static size_t from_utf16(const uint8_t *bytes, size_t size, uint8_t *out) {
    bool big_endian = bytes[0] == 0xFE || bytes[0] == 0;
    uint8_t *end = out;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = utf16_unit(bytes + i, big_endian);
        uint32_t next = i + 3 < size ? utf16_unit(bytes + i + 2, big_endian) : 0;
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        } else if ((code & 0xF800) == 0xD800) {
            code = REPLACEMENT_CHARACTER;
        }
        if (i || code != 0xFEFF)
            end = put_character(end, code);
    }
    return (size_t)(end - out);
}

static size_t unify_line_endings(uint8_t *text, size_t size) {
    const uint8_t *first = memchr(text, '\r', size);
    size_t length = first ? (size_t)(first - text) : size;
    for (size_t i = length; i < size; i++) {
        bool is_return = text[i] == '\r';
        if (!is_return || i + 1 == size || text[i + 1] != '\n')
            text[length++] = is_return ? '\n' : text[i];
    }
    text[length] = 0;
    return length;
}

bool snw_import_decode_text(snw_import *import) {
    size_t skipped = has_utf8_mark(import->bytes, import->size) ? 3 : 0, size = import->size - skipped;
    const uint8_t *bytes = import->bytes + skipped;
    bool utf16 = snw_is_utf16(bytes, size), utf8 = !utf16 && is_utf8(bytes, size);
    uint8_t *text = snw_arena_allocate(import->arena, size + 1, utf8 ? 1 : 3);
    if (!text)
        return snw_import_fail_memory(import);
    if (utf8)
        memcpy(text, bytes, size);
    else
        size = utf16 ? from_utf16(bytes, size, text) : from_windows_1252(bytes, size, text);
    size -= size > 0 && text[size - 1] == '\x1a'; // the mark that DOS put at the end of a file
    import->size = unify_line_endings(text, size);
    import->bytes = text;
    return true;
}

const char *snw_valid_name(snw_arena *arena, const char *name) {
    size_t size = name ? strlen(name) : 0;
    if (is_utf8((const uint8_t *)name, size))
        return name ? name : "";
    uint8_t *text = snw_arena_allocate(arena, size + 1, 3);
    if (!text)
        return "";
    from_windows_1252((const uint8_t *)name, size, text);
    return (const char *)text;
}

void snw_peek_ascii(const uint8_t *bytes, size_t size, char *out, size_t capacity) {
    size_t length = 0;
    memset(out, 0, capacity);
    for (size_t i = 0; i < size && i < 2 * capacity && length + 1 < capacity; i++)
        if (bytes[i] > 0 && bytes[i] < 0x80)
            out[length++] = (char)bytes[i];
}
