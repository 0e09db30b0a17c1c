#include "common/json.h"

// The length of the well-formed UTF-8 character at `c`, or 0.
static int character_length(const uint8_t *c) {
    if (c[0] < 0x80)
        return 1;
    int length = c[0] >= 0xF0 ? 4 : c[0] >= 0xE0 ? 3 : 2;
    uint8_t low = c[0] == 0xE0 ? 0xA0 : c[0] == 0xF0 ? 0x90 : 0x80;
    uint8_t high = c[0] == 0xED ? 0x9F : c[0] == 0xF4 ? 0x8F : 0xBF;
    if (c[0] < 0xC2 || c[0] > 0xF4 || c[1] < low || c[1] > high)
        return 0;
    for (int i = 2; i < length; i++)
        if ((c[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

static void write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (const uint8_t *c = (const uint8_t *)text; *c;) {
        int length = character_length(c);
        if (!length || *c < ' ' || *c == 0x7F)
            fprintf(out, "\\u%04x", length ? *c : 0xFFFDu);
        else if (*c == '"' || *c == '\\')
            fprintf(out, "\\%c", *c);
        else
            fwrite(c, 1, (size_t)length, out);
        c += length ? length : 1;
    }
    fputc('"', out);
}

static void begin_value(cli_json *json, const char *key) {
    if (json->needs_comma)
        fputs(", ", json->out);
    if (key) {
        write_string(json->out, key);
        fputs(": ", json->out);
    }
    json->needs_comma = true;
}

static void open_bracket(cli_json *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->out);
    json->depth++;
    json->needs_comma = false;
}

static void close_bracket(cli_json *json, char bracket) {
    fputc(bracket, json->out);
    json->needs_comma = --json->depth > 0;
    if (json->depth == 0)
        fputc('\n', json->out);
}

void cli_json_begin_object(cli_json *json, const char *key) {
    open_bracket(json, key, '{');
}

void cli_json_end_object(cli_json *json) {
    close_bracket(json, '}');
}

void cli_json_begin_array(cli_json *json, const char *key) {
    open_bracket(json, key, '[');
}

void cli_json_end_array(cli_json *json) {
    close_bracket(json, ']');
}

void cli_json_string(cli_json *json, const char *key, const char *text) {
    begin_value(json, key);
    write_string(json->out, text);
}

void cli_json_bool(cli_json *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}

void cli_json_integer(cli_json *json, const char *key, int64_t value) {
    begin_value(json, key);
    fprintf(json->out, "%lld", (long long)value);
}

void cli_json_number(cli_json *json, const char *key, double value) {
    begin_value(json, key);
    if (isfinite(value))
        fprintf(json->out, "%.9g", value + 0.0); // which turns -0 into 0
    else
        fputs("null", json->out);
}

void cli_json_numbers(cli_json *json, const char *key, const float *values, int count) {
    cli_json_begin_array(json, key);
    for (int i = 0; i < count; i++)
        cli_json_number(json, NULL, values[i]);
    cli_json_end_array(json);
}

void cli_json_matrix(cli_json *json, const char *key, const snw_matrix *matrix) {
    float columns[12];
    for (int i = 0; i < 12; i++)
        columns[i] = matrix->m[i % 3][i / 3];
    cli_json_numbers(json, key, columns, 12);
}
