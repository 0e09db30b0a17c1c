#include "io/load/json.h"

#include <string.h>

// Jansson stops just after the token that it could not use.
static const char *common_mistake(const char *text, size_t size, size_t position) {
    if (position == 0 || position > size)
        return NULL;
    size_t last = position - 1;
    if (text[last] == '#' || (text[last] == '/' && (text[position] == '/' || text[position] == '*')))
        return "JSON has no comments; remove this one";
    if (text[last] == '\'')
        return "JSON strings take double quotes, not single quotes";
    if (position >= 3 && (memcmp(text + position - 3, "\xE2\x80\x9C", 3) == 0))
        return "JSON strings take straight quotes, not curly quotes";
    if (text[last] != '}' && text[last] != ']')
        return NULL;
    while (last > 0 && (text[last - 1] == ' ' || text[last - 1] == '\t' || text[last - 1] == '\n'))
        last--;
    return last > 0 && text[last - 1] == ',' ? "JSON allows no trailing comma; remove the one before this bracket"
                                             : NULL;
}

// About what Jansson will allocate, which is up to 90 times the text.
static uint64_t tree_bytes(const char *text, size_t size) {
    enum { OBJECT = 224, ARRAY = 128, MEMBER = 80, VALUE = 48 };
    uint64_t bytes = size;
    for (const char *c = text; c < text + size; c++)
        bytes += *c == '{' ? OBJECT : *c == '[' ? ARRAY : *c == ':' ? MEMBER : *c == ',' ? VALUE : 0;
    return bytes;
}

json_t *snw_import_parse_json(snw_import *import, size_t flags) {
    if (!snw_import_decode_text(import))
        return NULL;
    const char *text = (const char *)import->bytes;
    if (!snw_import_charge(import, tree_bytes(text, import->size)))
        return NULL;
    json_error_t error = {0};
    json_t *root = json_loadb(text, import->size, flags | JSON_DECODE_INT_AS_REAL, &error);
    if (root)
        return root;
    enum json_error_code code = json_error_code(&error);
    if (code == json_error_out_of_memory || !error.text[0]) {
        snw_import_fail(import, SNW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    const char *mistake = NULL;
    if (strstr(error.text, "invalid escape"))
        mistake = "a backslash in a JSON string must be doubled; paths may use forward slashes";
    else if (code == json_error_null_character || code == json_error_null_byte_in_key)
        mistake = "a name cannot hold the character \\u0000; remove it";
    else if (code == json_error_invalid_syntax && error.position > 0)
        mistake = common_mistake(text, import->size, (size_t)error.position);
    snw_set_error(import->error, code == json_error_stack_overflow ? SNW_ERROR_LIMIT : SNW_ERROR_DATA, "%s:%d:%d: %s",
                  import->name, error.line, error.column, mistake ? mistake : error.text);
    return NULL;
}
