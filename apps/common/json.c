#include "common/json.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLOAT_DIGITS = 9,      // which give a float back exactly
    LONGEST_CHARACTER = 4, // in bytes of UTF-8
};

static const char replacement_character[] = "\xEF\xBF\xBD";

// The length of the character that `text` starts with: 0 if Jansson accepts none there, or -1 if memory runs out.
static int character_length(const char *text) {
    int available = (int)strnlen(text, LONGEST_CHARACTER);
    for (int length = 1; length <= available; length++) {
        json_error_t error;
        json_t *character = json_pack_ex(&error, 0, "s#", text, length);
        if (character) {
            json_decref(character);
            return length;
        }
        if (json_error_code(&error) != json_error_invalid_utf8)
            return -1;
    }
    return 0;
}

static json_t *repaired_string(const char *text) {
    const size_t replacement_length = sizeof replacement_character - 1;
    char *repaired = malloc(strlen(text) * replacement_length + 1);
    if (!repaired)
        return NULL;
    size_t size = 0;
    while (*text) {
        int length = character_length(text);
        if (length < 0) {
            free(repaired);
            return NULL;
        }
        if (length > 0) {
            memcpy(repaired + size, text, (size_t)length);
            size += (size_t)length;
            text += length;
        } else {
            memcpy(repaired + size, replacement_character, replacement_length);
            size += replacement_length;
            text++;
        }
    }
    json_t *string = json_stringn(repaired, size);
    free(repaired);
    return string;
}

json_t *cli_json_string(const char *text) {
    json_t *string = json_string(text);
    return string ? string : repaired_string(text);
}

json_t *cli_json_number(double value) {
    const double first_with_exponent = 1e9; // at FLOAT_DIGITS
    if (!isfinite(value))
        return json_null();
    if (value == floor(value) && fabs(value) < first_with_exponent)
        return json_integer((json_int_t)value);
    return json_real(value);
}

json_t *cli_json_numbers(const float *values, int32_t count) {
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++)
        cli_json_append(&array, cli_json_number(values[i]));
    return array;
}

json_t *cli_json_matrix(const snw_matrix *matrix) {
    json_t *array = json_array();
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
            cli_json_append(&array, cli_json_number(matrix->m[row][column]));
    return array;
}

static void discard(json_t **value) {
    json_decref(*value);
    *value = NULL;
}

// Jansson's calls fail on a NULL container, key or value, and free the value when they do.
void cli_json_set(json_t **object, const char *key, json_t *value) {
    json_t *valid_key = cli_json_string(key);
    if (json_object_set_new_nocheck(*object, json_string_value(valid_key), value) != 0)
        discard(object);
    json_decref(valid_key);
}

void cli_json_append(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0)
        discard(array);
}

// False if memory ran out. A failure to write is left on the stream, where `main` finds and reports it.
static bool dump_and_free(json_t *value, size_t flags) {
    if (!value)
        return false;
    bool is_dumped = json_dumpf(value, stdout, flags | JSON_PRESERVE_ORDER | JSON_REAL_PRECISION(FLOAT_DIGITS)) == 0;
    json_decref(value);
    return is_dumped || ferror(stdout);
}

int cli_json_print(cli_context *cli, json_t *value) {
    if (!dump_and_free(value, 0))
        return cli_fail_memory(cli);
    putchar('\n');
    return CLI_OK;
}

// Jansson writes only values that are whole, so the brackets around the elements are written here.
int cli_json_print_streamed(cli_context *cli, json_t *object, const cli_json_stream *stream) {
    putchar('{');
    if (!dump_and_free(object, JSON_EMBED))
        return cli_fail_memory(cli);
    printf(", \"%s\": [", stream->key);
    for (int32_t i = 0; i < stream->count; i++) {
        if (i > 0)
            fputs(", ", stdout);
        if (!dump_and_free(stream->make_element(stream->user, i), JSON_ENCODE_ANY))
            return cli_fail_memory(cli);
    }
    puts("]}");
    return CLI_OK;
}
