#include "io/scene/output.h"

#include "core/number.h"

#include <string.h>

void snw_output_bytes(snw_output *out, const void *bytes, size_t size) {
    if (!size || out->arena->failed)
        return;
    if (size > out->capacity - out->size) {
        size_t capacity = 2 * (out->size + size);
        uint8_t *grown = SNW_NEW(out->arena, uint8_t, capacity);
        if (!grown)
            return;
        if (out->size)
            memcpy(grown, out->bytes, out->size);
        out->bytes = grown;
        out->capacity = capacity;
    }
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

void snw_output_text(snw_output *out, const char *text) {
    snw_output_bytes(out, text, strlen(text));
}

void snw_output_format(snw_output *out, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    snw_output_text(out, text);
}

enum { FLOAT_TEXT_SIZE = 48 };

// Like "%.*g" in the C locale. Another locale's decimal point may take several bytes.
static void format_float(char text[FLOAT_TEXT_SIZE], float value, int digits) {
    snw_format(text, FLOAT_TEXT_SIZE, "%.*g", digits, value);
    char *point = text + strspn(text, "+-0123456789einfa");
    const char *fraction = point + strcspn(point, "0123456789");
    if (fraction == point)
        return;
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

static bool reads_back_as(const char *text, float value) {
    double read;
    return snw_parse_number(text, text + strlen(text), '.', &read) && (float)read == value;
}

void snw_output_floats(snw_output *out, const void *floats, int32_t count, const char *separator) {
    enum { TIDY_DIGITS = 6, EXACT_DIGITS = 9 };
    for (int32_t i = 0; i < count; i++) {
        char text[FLOAT_TEXT_SIZE];
        float value;
        memcpy(&value, (const uint8_t *)floats + (size_t)i * sizeof value, sizeof value);
        format_float(text, value, TIDY_DIGITS);
        if (!reads_back_as(text, value))
            format_float(text, value, EXACT_DIGITS);
        if (i > 0)
            snw_output_text(out, separator);
        snw_output_text(out, text);
    }
}

snw_status snw_output_finish(snw_output *out, const char *path, snw_error *error) {
    snw_status status;
    if (out->arena->failed)
        status = snw_set_error(error, SNW_ERROR_MEMORY, "%s: out of memory", path);
    else if (out->size > SNW_MAX_FILE_BYTES)
        status = snw_set_error(error, SNW_ERROR_LIMIT, "%s: too large to write", path);
    else
        status = snw_file_write(path, out->bytes, out->size, error);
    snw_arena_free(out->arena);
    return status;
}
