// From a file's bytes to UTF-8. The first of these that applies gives the encoding, and nothing is guessed from how
// the text looks:
//
//     1. a byte order mark, or the zeros of UTF-16
//     2. an XML declaration
//     3. UTF-8, if the bytes are that
//     4. snw_load_desc.encoding
//     5. Windows-1252, with a warning
//
// The option comes after UTF-8 because it holds for a whole load, where a graph in UTF-8 names captures that are not.
#include "io/load/text.h"
#include "io/platform/transcode.h"
#include "io/scene/scene.h"

#include <string.h>

#define ENCODING_ADVICE "name its encoding with --encoding, or snw_load_desc.encoding"

static const char western[] = "CP1252";

// No encoding in use gives more bytes of UTF-8 than this for each of its own.
enum { MOST_GROWTH = 3 };

typedef struct text_span {
    const uint8_t *bytes;
    size_t size;
} text_span;

typedef struct decoded_text {
    snw_transcode_result result;
    uint8_t *bytes; // terminated. After a bad character, the text before it.
    size_t size;
} decoded_text;

static bool is_named(const char *encoding, const char *lower_case) {
    return strlen(encoding) == strlen(lower_case) && snw_starts_with_any_case(encoding, lower_case);
}

// Files that go by these names are in Windows's wider code pages, and browsers read them so. Strict Shift-JIS would
// also turn each backslash into a yen sign.
static const char *code_page_of(const char *encoding) {
    static const struct {
        const char *name, *code_page;
    } aliases[] = {
        {"windows-1252", western}, {"cp1252", western},    {"iso-8859-1", western}, {"latin1", western},
        {"us-ascii", western},     {"shift_jis", "CP932"}, {"shift-jis", "CP932"},  {"sjis", "CP932"},
    };
    for (int32_t i = 0; i < SNW_COUNT_OF(aliases); i++)
        if (is_named(encoding, aliases[i].name))
            return aliases[i].code_page;
    return encoding;
}

static bool replace_bytes(snw_transcoding *text, size_t count, const void *replacement, size_t size) {
    if (size > text->out_size)
        return false;
    memcpy(text->out, replacement, size);
    text->out += size;
    text->out_size -= size;
    text->in += count;
    text->in_size -= count;
    return true;
}

// Windows reads the five bytes that its code page leaves out as the control characters of the same numbers.
static bool mend_western(snw_transcoding *text) {
    const uint8_t control[] = {0xC2, text->in[0]};
    return replace_bytes(text, 1, control, sizeof control);
}

// Half of a surrogate pair becomes U+FFFD. An odd byte at the end, as appending a newline leaves, is dropped.
static bool mend_utf16(snw_transcoding *text) {
    if (text->in_size == 1)
        return replace_bytes(text, 1, "", 0);
    return replace_bytes(text, 2, "\xEF\xBF\xBD", 3);
}

static decoded_text convert_text(snw_arena *arena, text_span text, const char *encoding, snw_mend_fn *mend) {
    uint8_t *bytes = snw_arena_allocate(arena, text.size + 1, MOST_GROWTH);
    if (!bytes)
        return (decoded_text){.result = SNW_NO_ROOM};
    encoding = code_page_of(encoding);
    if (encoding == western)
        mend = mend_western;
    snw_transcoding work = {.in = text.bytes, .in_size = text.size, .out = bytes, .out_size = text.size * MOST_GROWTH};
    decoded_text decoded = {.result = snw_transcode(encoding, &work, mend), .bytes = bytes};
    decoded.size = (size_t)(work.out - bytes);
    // A converter may let numbers through that are past the end of Unicode.
    if (decoded.result == SNW_TRANSCODED && !snw_is_utf8(bytes, decoded.size))
        decoded.result = SNW_BAD_CHARACTER;
    return decoded;
}

static decoded_text copy_utf8(snw_arena *arena, text_span text) {
    char *copy = snw_arena_text(arena, (const char *)text.bytes, text.size);
    if (!copy)
        return (decoded_text){.result = SNW_NO_ROOM};
    return (decoded_text){.result = SNW_TRANSCODED, .bytes = (uint8_t *)copy, .size = text.size};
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

// The line on which the conversion stopped.
static int64_t last_line(decoded_text text) {
    size_t size = unify_line_endings(text.bytes, text.size);
    int64_t line = 1;
    for (size_t i = 0; i < size; i++)
        line += text.bytes[i] == '\n';
    return line;
}

// `what` is the subject of the message.
static bool check_decoded(snw_import *import, decoded_text text, const char *what, bool has_lines) {
    switch (text.result) {
    case SNW_TRANSCODED:
        return true;
    case SNW_UNKNOWN_ENCODING:
        return snw_import_fail(import, SNW_ERROR_UNSUPPORTED,
                               "%s is not UTF-8, and this system has no converter for its encoding", what);
    case SNW_BAD_CHARACTER:
        return snw_import_fail_at(import, has_lines ? last_line(text) : 0, SNW_ERROR_DATA,
                                  "%s is neither UTF-8 nor %s; " ENCODING_ADVICE, what,
                                  import->desc->encoding ? import->desc->encoding : "Windows-1252");
    case SNW_NO_ROOM:
        break;
    }
    return snw_import_fail_memory(import);
}

// Steps 3 to 5, for text that says nothing about itself.
static decoded_text decode_unmarked(snw_import *import, text_span text, const char *what) {
    if (snw_is_utf8(text.bytes, text.size))
        return copy_utf8(import->arena, text);
    if (import->desc->encoding)
        return convert_text(import->arena, text, import->desc->encoding, NULL);
    if (!import->has_warned_of_encoding)
        snw_import_warn(import, "%s is not Unicode, and is read as Windows-1252; if that is wrong, " ENCODING_ADVICE,
                        what);
    import->has_warned_of_encoding = true;
    return convert_text(import->arena, text, western, NULL);
}

typedef struct encoding_name {
    char text[64];
} encoding_name;

// The NAME of <?xml version="1.0" encoding="NAME"?>, or "". Expat reports it too late, and only once it can read it.
static encoding_name declared_encoding(text_span text) {
    static const char blanks[] = " \t\r\n";
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-";
    encoding_name name = {""};
    if (snw_first_character(text.bytes, text.size) != '<')
        return name;
    const uint8_t *start = memchr(text.bytes, '<', text.size);
    char head[256] = "";
    memcpy(head, start, SNW_MIN(text.size - (size_t)(start - text.bytes), sizeof head - 1));
    head[strcspn(head, ">")] = '\0';
    const char *at = strstr(head, "encoding");
    if (strncmp(head, "<?xml", 5) != 0 || !at)
        return name;
    at += strlen("encoding");
    at += strspn(at, blanks);
    if (*at++ != '=')
        return name;
    at += strspn(at, blanks);
    if (*at == '"' || *at == '\'')
        snw_format(name.text, sizeof name.text, "%.*s", (int)strspn(at + 1, letters), at + 1);
    return name;
}

// Editors save a file in another encoding and leave its declaration as it was, so one that cannot be true gives way.
static decoded_text decode_declared(snw_import *import, text_span text, const char *encoding) {
    bool is_saved_as_utf8 = code_page_of(encoding) == western && snw_is_utf8(text.bytes, text.size);
    if (is_saved_as_utf8 || snw_starts_with_any_case(encoding, "utf"))
        return decode_unmarked(import, text, "its text");
    decoded_text decoded = convert_text(import->arena, text, encoding, NULL);
    if (decoded.result == SNW_NO_ROOM)
        return decoded;
    if (decoded.result == SNW_TRANSCODED && snw_first_character(decoded.bytes, decoded.size) == '<')
        return decoded;
    if (decoded.result == SNW_UNKNOWN_ENCODING)
        snw_import_warn(import, "it declares the encoding \"%s\", which this system does not know", encoding);
    else
        snw_import_warn(import, "it declares the encoding \"%s\", but line %lld is not in it", encoding,
                        (long long)last_line(decoded));
    return decode_unmarked(import, text, "its text");
}

static decoded_text decode_utf16(snw_arena *arena, text_span text) {
    bool is_big_endian = text.bytes[0] == 0xFE || text.bytes[0] == 0;
    if (memcmp(text.bytes, is_big_endian ? "\xFE\xFF" : "\xFF\xFE", 2) == 0)
        text = (text_span){.bytes = text.bytes + 2, .size = text.size - 2};
    return convert_text(arena, text, is_big_endian ? "UTF-16BE" : "UTF-16LE", mend_utf16);
}

static decoded_text decode_file(snw_import *import) {
    size_t mark_size = snw_utf8_mark_size(import->bytes, import->size);
    text_span text = {.bytes = import->bytes + mark_size, .size = import->size - mark_size};
    bool is_empty_utf16 = text.size == 2 && memcmp(text.bytes, "\xFF\xFE", 2) == 0;
    if (is_empty_utf16 || snw_is_utf16(text.bytes, text.size))
        return decode_utf16(import->arena, text);
    encoding_name declared = declared_encoding(text);
    if (mark_size == 0 && declared.text[0])
        return decode_declared(import, text, declared.text);
    return decode_unmarked(import, text, "its text");
}

bool snw_import_decode_text(snw_import *import) {
    if (import->is_decoded)
        return true;
    decoded_text text = decode_file(import);
    if (!check_decoded(import, text, "its text", true))
        return false;
    if (text.size > 0 && text.bytes[text.size - 1] == '\x1a') // the mark that DOS put at the end of a file
        text.size--;
    import->size = unify_line_endings(text.bytes, text.size);
    import->bytes = text.bytes;
    import->is_decoded = true;
    return true;
}

const char *snw_import_string(snw_import *import) {
    if (!snw_import_decode_text(import))
        return NULL;
    int64_t line = 1;
    for (size_t i = 0; i < import->size; i++) {
        if (import->bytes[i] == '\0') {
            snw_import_fail_at(import, line, SNW_ERROR_DATA, "text cannot hold a NUL character");
            return NULL;
        }
        line += import->bytes[i] == '\n';
    }
    return (const char *)import->bytes;
}

static text_span span_of(const char *name) {
    return (text_span){.bytes = (const uint8_t *)name, .size = strlen(name)};
}

bool snw_import_decode_name(snw_import *import, const char **name) {
    *name = snw_name_or_empty(*name);
    text_span text = span_of(*name);
    if (snw_is_utf8(text.bytes, text.size))
        return true;
    decoded_text decoded = decode_unmarked(import, text, "a name in it");
    if (!check_decoded(import, decoded, "a name in it", false))
        return false;
    *name = (const char *)decoded.bytes;
    return true;
}

const char *snw_valid_name(snw_arena *arena, const char *name) {
    name = snw_name_or_empty(name);
    text_span text = span_of(name);
    if (snw_is_utf8(text.bytes, text.size))
        return name;
    decoded_text decoded = convert_text(arena, text, western, NULL);
    if (decoded.result == SNW_TRANSCODED)
        return (const char *)decoded.bytes;
    arena->failed = true;
    return "";
}

bool snw_check_encoding(const char *encoding, snw_error *error) {
    uint8_t out[1];
    snw_transcoding nothing = {.out = out};
    // After a slash, iconv takes orders, such as to drop what it cannot read.
    bool is_plain_name = encoding[0] && !strchr(encoding, '/');
    if (is_plain_name && snw_transcode(code_page_of(encoding), &nothing, NULL) != SNW_UNKNOWN_ENCODING)
        return true;
    return snw_fail(error, SNW_ERROR_ARGUMENT,
                    "this system has no encoding \"%.80s\"; give a name such as shift_jis, gbk or windows-1251",
                    encoding);
}
