#include "io/load/text.h"

#include "io/scene/scene.h"

#include <string.h>

enum { BYTE_ORDER_MARK = 0xFEFF, REPLACEMENT_CHARACTER = 0xFFFD, LAST_CHARACTER = 0x10FFFF };

// UTF-16 writes a character from 0x10000 on as a high surrogate and then a low one, with ten bits in each.
enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, SURROGATES_END = 0xE000, FIRST_PAIRED = 0x10000 };

// Neither UTF-16 nor Windows-1252 gives more bytes of UTF-8 than this for each of its own.
enum { MOST_GROWTH = 3 };

static bool is_surrogate(uint32_t code) {
    return code >= HIGH_SURROGATES && code < SURROGATES_END;
}

static bool is_surrogate_pair(uint32_t high, uint32_t low) {
    return high >= HIGH_SURROGATES && high < LOW_SURROGATES && low >= LOW_SURROGATES && low < SURROGATES_END;
}

// The size of the byte order mark that the text begins with, or 0.
static size_t utf8_mark_size(const uint8_t *bytes, size_t size) {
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
    for (size_t i = utf8_mark_size(bytes, size); i < size; i++)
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

static uint8_t *put_character(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (uint8_t)(leads[more] | code >> (6 * more));
    while (more--)
        *out++ = (uint8_t)(0x80 | (code >> (6 * more) & 0x3F));
    return out;
}

// Windows-1252 is Latin-1, but for the bytes from 0x80 to 0x9F.
static size_t from_windows_1252(const uint8_t *bytes, size_t size, uint8_t *out) {
    static const uint16_t specials[32] = {0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                          0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008D, 0x017D, 0x008F,
                                          0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                          0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    uint8_t *end = out;
    for (size_t i = 0; i < size; i++) {
        bool is_special = bytes[i] >= 0x80 && bytes[i] < 0xA0;
        end = put_character(end, is_special ? specials[bytes[i] - 0x80] : bytes[i]);
    }
    return (size_t)(end - out);
}

static uint32_t utf16_unit(const uint8_t *bytes, bool big_endian) {
    uint32_t first = bytes[0], second = bytes[1];
    return big_endian ? first << 8 | second : second << 8 | first;
}

static size_t from_utf16(const uint8_t *bytes, size_t size, uint8_t *out) {
    bool big_endian = bytes[0] == 0xFE || bytes[0] == 0;
    uint8_t *end = out;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = utf16_unit(bytes + i, big_endian);
        uint32_t next = i + 3 < size ? utf16_unit(bytes + i + 2, big_endian) : 0;
        if (i == 0 && code == BYTE_ORDER_MARK)
            continue;
        if (is_surrogate_pair(code, next)) {
            code = FIRST_PAIRED + ((code - HIGH_SURROGATES) << 10 | (next - LOW_SURROGATES));
            i += 2;
        } else if (is_surrogate(code)) {
            code = REPLACEMENT_CHARACTER;
        }
        end = put_character(end, code);
    }
    return (size_t)(end - out);
}

// Turns "\r\n" and a lone '\r' into '\n', terminates the text, and returns its new size.
static size_t unify_line_endings(uint8_t *text, size_t size) {
    const uint8_t *first = memchr(text, '\r', size);
    size_t length = first ? (size_t)(first - text) : size;
    for (size_t i = length; i < size; i++) {
        if (text[i] != '\r')
            text[length++] = text[i];
        else if (i + 1 == size || text[i + 1] != '\n')
            text[length++] = '\n';
    }
    text[length] = 0;
    return length;
}

bool snw_import_decode_text(snw_import *import) {
    size_t mark_size = utf8_mark_size(import->bytes, import->size);
    const uint8_t *bytes = import->bytes + mark_size;
    size_t size = import->size - mark_size;
    bool is_utf16 = snw_is_utf16(bytes, size);
    bool is_utf8 = !is_utf16 && snw_is_utf8(bytes, size);
    uint8_t *text = snw_arena_allocate(import->arena, size + 1, is_utf8 ? 1 : MOST_GROWTH);
    if (!text)
        return snw_import_fail_memory(import);
    if (is_utf8)
        memcpy(text, bytes, size);
    else if (is_utf16)
        size = from_utf16(bytes, size, text);
    else
        size = from_windows_1252(bytes, size, text);
    if (size > 0 && text[size - 1] == '\x1a') // the mark that DOS put at the end of a file
        size--;
    import->size = unify_line_endings(text, size);
    import->bytes = text;
    return true;
}

const char *snw_valid_name(snw_arena *arena, const char *name) {
    if (!name)
        return "";
    size_t size = strlen(name);
    if (snw_is_utf8((const uint8_t *)name, size))
        return name;
    uint8_t *text = snw_arena_allocate(arena, size + 1, MOST_GROWTH);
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
