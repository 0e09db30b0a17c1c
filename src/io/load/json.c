#include "io/load/json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool follows_comma(const char *text, size_t at) {
    while (at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t' || text[at - 1] == '\n'))
        at--;
    return at > 0 && text[at - 1] == ',';
}

// Jansson stops just after the token that it could not use.
static const char *syntax_mistake(const char *text, size_t size, size_t position) {
    if (position == 0 || position > size)
        return NULL;
    char last = text[position - 1], next = text[position];
    if (last == '#' || (last == '/' && (next == '/' || next == '*')))
        return "JSON has no comments; remove this one";
    if (last == '\'')
        return "JSON strings take double quotes, not single quotes";
    if (position >= 3 && memcmp(text + position - 3, "\xE2\x80\x9C", 3) == 0)
        return "JSON strings take straight quotes, not curly quotes";
    if ((last == '}' || last == ']') && follows_comma(text, position - 1))
        return "JSON allows no trailing comma; remove the one before this bracket";
    return NULL;
}

// What to do about an error that people often make, or NULL.
static const char *common_mistake(const char *text, size_t size, const json_error_t *error) {
    enum json_error_code code = json_error_code(error);
    if (strstr(error->text, "invalid escape"))
        return "a backslash in a JSON string must be doubled; paths may use forward slashes";
    if (code == json_error_null_character || code == json_error_null_byte_in_key)
        return "a name cannot hold the character \\u0000; remove it";
    if (code == json_error_invalid_syntax && error->position > 0)
        return syntax_mistake(text, size, (size_t)error->position);
    return NULL;
}

// About what Jansson will allocate, which is up to 90 times the text.
static uint64_t tree_bytes(const char *text, size_t size) {
    // An object, an array, a member of an object, and one more value.
    static const uint8_t bytes_for_mark[UINT8_MAX + 1] = {['{'] = 224, ['['] = 128, [':'] = 80, [','] = 48};
    uint64_t bytes = size;
    for (size_t i = 0; i < size; i++)
        bytes += bytes_for_mark[(uint8_t)text[i]];
    return bytes;
}

static size_t longest_between_quotes(const char *text, size_t size) {
    size_t longest = 0;
    for (size_t at = 0; at < size;) {
        const char *quote = memchr(text + at, '"', size - at);
        size_t length = quote ? (size_t)(quote - text) - at : size - at;
        longest = SNW_MAX(longest, length);
        at += length + 1;
    }
    return longest;
}

// Jansson crashes if it cannot grow the buffer that holds a long string, such as a data URI, so the memory is asked for
// first. The buffer doubles, and its old copy lives meanwhile.
static bool system_has_room(uint64_t tree_size, size_t longest_string) {
    uint64_t bytes = tree_size + 3 * (uint64_t)longest_string + 1;
    void *volatile memory = bytes < SIZE_MAX ? malloc((size_t)bytes) : NULL;
    bool has_room = memory != NULL;
    free(memory);
    return has_room;
}

// Jansson has a code for running out of memory, but seldom gives it. It says nothing, or takes a string that it could
// not copy for an invalid token. A string that really is invalid gets a message of its own.
static bool ran_out_of_memory(const char *text, size_t size, const json_error_t *error) {
    if (json_error_code(error) == json_error_out_of_memory || !error->text[0])
        return true;
    size_t position = (size_t)error->position;
    bool is_after_string = position > 0 && position <= size && text[position - 1] == '"';
    bool blames_token = starts_with(error->text, "invalid token") || starts_with(error->text, "string or '}' expected");
    return is_after_string && blames_token;
}

json_t *snw_import_parse_json(snw_import *import, size_t flags) {
    if (!snw_import_decode_text(import))
        return NULL;
    const char *text = (const char *)import->bytes;
    uint64_t tree_size = tree_bytes(text, import->size);
    if (!snw_import_charge(import, tree_size))
        return NULL;
    if (!system_has_room(tree_size, longest_between_quotes(text, import->size))) {
        snw_import_fail(import, SNW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    json_error_t error = {0};
    errno = 0;
    json_t *root = json_loadb(text, import->size, flags, &error);
    if (root)
        return root;
    enum json_error_code code = json_error_code(&error);
    if (errno == ENOMEM || ran_out_of_memory(text, import->size, &error)) {
        snw_import_fail(import, SNW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    const char *mistake = common_mistake(text, import->size, &error);
    snw_status status = code == json_error_stack_overflow ? SNW_ERROR_LIMIT : SNW_ERROR_DATA;
    snw_set_error(import->error, status, "%s:%d:%d: %s", import->name, error.line, error.column,
                  mistake ? mistake : error.text);
    return NULL;
}
