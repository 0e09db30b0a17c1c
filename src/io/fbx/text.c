// ASCII FBX into records: `Name: value, value { children }`, where line ends mean nothing and ';' starts a comment.
#include "io/fbx/records.h"

#include "core/number.h"
#include "io/load/text.h"

typedef struct parser {
    fbx_file *file;
    const char *at, *end; // the text is terminated
    size_t line;
    fbx_value *values; // of the record being read
    int32_t value_count, capacity;
} parser;

#define fail_here(p, ...) snw_fbx_fail((p)->file, &(fbx_record){.place = (p)->line}, __VA_ARGS__)

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool snw_fbx_is_text(const uint8_t *bytes, size_t size) {
    snw_lines lines = {.bytes = bytes, .size = size};
    while (snw_next_line(&lines)) {
        if (lines.text[0] != ';')
            return snw_line_starts_with(&lines, "fbxheaderextension:");
        if (lines.length > strlen("; FBX ") && starts_with(lines.text, "; FBX "))
            return true;
    }
    return false;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c) {
    return (unsigned char)c > ' ' && c != ',' && c != ':' && c != ';' && c != '{' && c != '}' && c != '"';
}

static const char *word_end(const char *c) {
    while (is_word_character(*c))
        c++;
    return c;
}

static void skip_separators(parser *p) {
    for (;; p->at++) {
        if (*p->at == ';')
            p->at += strcspn(p->at, "\n");
        if (*p->at == '\n')
            p->line++;
        else if (*p->at != ',' && *p->at != ' ' && *p->at != '\t')
            return;
    }
}

// The colon after the name that starts here, or NULL.
static const char *find_colon(const parser *p) {
    const char *end = word_end(p->at);
    const char *colon = end + strspn(end, " \t");
    return end > p->at && *colon == ':' ? colon : NULL;
}

// Object identifiers need all 64 bits, which a double lacks.
static bool parse_integer(parser *p, fbx_value *out) {
    enum { MOST_DIGITS = 19 }; // which cannot overflow a uint64_t
    bool is_negative = *p->at == '-';
    const char *digits = is_negative ? p->at + 1 : p->at;
    const char *c = digits;
    uint64_t magnitude = 0;
    for (; is_digit(*c) && c - digits < MOST_DIGITS; c++)
        magnitude = magnitude * 10 + (uint64_t)(*c - '0');
    uint64_t largest = is_negative ? (uint64_t)INT64_MAX + 1 : (uint64_t)INT64_MAX;
    if (c == digits || is_word_character(*c) || magnitude > largest)
        return false;
    *out = (fbx_value){.type = FBX_INTEGER, .integer = (int64_t)(is_negative ? 0 - magnitude : magnitude)};
    p->at = c;
    return true;
}

// C libraries print "nan", "-nan(ind)", "inf", "1.#INF" and the like.
static bool is_special_number(const char *word, const char *end) {
    if (*word == '-' || *word == '+')
        word++;
    if (end - word < 3)
        return false;
    return snw_starts_with_any_case(word, "nan") || snw_starts_with_any_case(word, "inf") ||
           starts_with(word + 1, ".#");
}

static bool parse_real(parser *p, double *out) {
    const char *end = snw_parse_number(p->at, p->end, '.', out);
    if (!end || is_word_character(*end)) {
        end = word_end(p->at);
        if (!is_special_number(p->at, end))
            return false;
        *out = NAN;
    }
    p->at = end;
    return true;
}

static bool fail_expected(parser *p, const char *what) {
    if (p->at == p->end)
        return fail_here(p, "the file is cut short: expected %s", what);
    if (!*p->at)
        return fail_here(p, "expected %s, but found a NUL character", what);
    int length = (int)SNW_MIN(SNW_MAX(word_end(p->at) - p->at, 1), 40);
    return fail_here(p, "expected %s, but found \"%.*s\"", what, length, p->at);
}

static bool parse_string(parser *p, fbx_value *out) {
    const char *start = p->at + 1, *end = memchr(start, '"', (size_t)(p->end - start));
    if (!end || (uint64_t)(end - start) > UINT32_MAX)
        return fail_here(p, "a string has no closing quote");
    for (const char *c = start; c < end; c++)
        p->line += *c == '\n';
    *out = (fbx_value){.type = FBX_STRING, .bytes = (const uint8_t *)start, .size = (uint32_t)(end - start)};
    p->at = end + 1;
    return true;
}

// `*3 { a: 1,2,3 }`. Hand edits leave the count stale, so the room comes from the text between the braces.
static bool parse_array(parser *p, fbx_value *out) {
    p->at = word_end(p->at);
    skip_separators(p);
    if (*p->at != '{')
        return fail_expected(p, "'{'");
    p->at++;
    skip_separators(p);
    const char *colon = find_colon(p);
    if (colon)
        p->at = colon + 1;
    const char *close = memchr(p->at, '}', (size_t)(p->end - p->at));
    if (!close)
        return fail_here(p, "the file is cut short in an array");
    size_t room = 1, count = 0;
    for (const char *c = p->at; c < close; c++)
        room += *c == ',';
    if (room > INT32_MAX)
        return snw_fbx_fail_limit(p->file, NULL, "an array has %zu numbers", room);
    double *numbers = SNW_NEW(p->file->arena, double, room);
    if (!numbers)
        return snw_fbx_fail_memory(p->file);
    for (skip_separators(p); *p->at != '}'; skip_separators(p)) {
        if (count == room)
            return fail_expected(p, "',' or '}'");
        if (!parse_real(p, &numbers[count++]))
            return fail_expected(p, "a number");
    }
    p->at++;
    *out = (fbx_value){.type = FBX_DOUBLE_ARRAY, .bytes = (const uint8_t *)numbers, .count = (uint32_t)count};
    return true;
}

static bool parse_value(parser *p, fbx_value *out) {
    if (*p->at == '"')
        return parse_string(p, out);
    if (*p->at == '*')
        return parse_array(p, out);
    *out = (fbx_value){.type = FBX_REAL};
    if (parse_integer(p, out) || parse_real(p, &out->real))
        return true;
    if (is_digit(*p->at) || *p->at == '-' || !is_word_character(*p->at))
        return fail_expected(p, "a value");
    // A bare word, such as the `L` of a linear key before version 7, is kept as its first letter.
    *out = (fbx_value){.type = FBX_INTEGER, .integer = (unsigned char)*p->at};
    p->at = word_end(p->at);
    return true;
}

static bool make_room(parser *p) {
    if (p->value_count < p->capacity)
        return true;
    if (p->capacity > INT32_MAX / 4)
        return snw_fbx_fail_limit(p->file, NULL, "a record has more than %d values", p->capacity);
    p->capacity = SNW_MAX(64, 2 * p->capacity);
    fbx_value *grown = SNW_NEW(p->file->arena, fbx_value, p->capacity);
    if (!grown)
        return snw_fbx_fail_memory(p->file);
    if (p->values)
        memcpy(grown, p->values, (size_t)p->value_count * sizeof *grown);
    p->values = grown;
    return true;
}

static bool at_value(const parser *p) {
    if (is_digit(*p->at) || *p->at == '-')
        return true;
    return p->at < p->end && *p->at != '{' && *p->at != '}' && !find_colon(p);
}

static bool parse_values(parser *p, fbx_record *record) {
    p->value_count = 0;
    for (skip_separators(p); at_value(p); skip_separators(p))
        if (!make_room(p) || !parse_value(p, &p->values[p->value_count++]))
            return false;
    if (p->value_count == 0)
        return true;
    record->values = SNW_COPY(p->file->arena, fbx_value, p->values, p->value_count);
    record->value_count = p->value_count;
    if (!record->values)
        return snw_fbx_fail_memory(p->file);
    return true;
}

// The outermost list has no braces, and ends with the file.
static bool at_end_of_list(const parser *p, int32_t depth) {
    return depth == 0 ? p->at >= p->end : *p->at == '}';
}

static bool parse_children(parser *p, fbx_record *parent, int32_t depth) {
    fbx_record **tail = &parent->child;
    for (skip_separators(p); !at_end_of_list(p, depth); skip_separators(p)) {
        const char *colon = find_colon(p);
        if (!colon)
            return fail_expected(p, depth ? "a name or '}'" : "a name");
        fbx_record *record = SNW_NEW(p->file->arena, fbx_record, 1);
        if (!record)
            return snw_fbx_fail_memory(p->file);
        *record = (fbx_record){.name = p->at, .place = p->line};
        record->name_length = (int32_t)SNW_MIN(word_end(p->at) - p->at, UINT8_MAX);
        *tail = record;
        tail = &record->next;
        p->at = colon + 1;
        if (depth >= SNW_MAX_FBX_NESTING)
            return snw_fbx_fail_limit(p->file, record, "records nest more than %d deep", SNW_MAX_FBX_NESTING);
        if (!parse_values(p, record))
            return false;
        if (p->at == p->end && record->value_count == 0)
            return fail_expected(p, "a value or '{'");
        if (*p->at != '{')
            continue;
        p->at++;
        if (!parse_children(p, record, depth + 1))
            return false;
        SNW_ASSERT(*p->at == '}');
        p->at++;
    }
    return true;
}

// The first line is "; FBX 7.5.0 project file".
static int32_t version_in_comment(const char *text) {
    if (!starts_with(text, "; FBX "))
        return 0;
    const char *c = text + strlen("; FBX ");
    bool dotted = is_digit(c[0]) && c[1] == '.' && is_digit(c[2]);
    return dotted ? (c[0] - '0') * 1000 + (c[2] - '0') * 100 : 0;
}

bool snw_fbx_parse_text(fbx_file *file) {
    if (!snw_import_decode_text(file->import))
        return false;
    const char *text = (const char *)file->import->bytes;
    parser p = {.file = file, .at = text, .end = text + file->import->size, .line = 1};
    file->version = version_in_comment(text);
    if (!parse_children(&p, &file->root, 0))
        return false;
    const fbx_record *version = snw_fbx_child(snw_fbx_child(&file->root, "FBXHeaderExtension"), "FBXVersion");
    file->version = snw_fbx_to_integer(snw_fbx_number(version, 0, file->version));
    return true;
}
