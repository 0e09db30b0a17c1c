// Writes JSON to a stream, a line for each outermost value. Every `key` is NULL inside an array and at the top.
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "sinew/maths.h"

#include <stdio.h>

// Start one as {.out = stdout}.
typedef struct cli_json {
    FILE *out;
    int depth;
    bool needs_comma;
} cli_json;

void cli_json_begin_object(cli_json *json, const char *key);
void cli_json_end_object(cli_json *json);
void cli_json_begin_array(cli_json *json, const char *key);
void cli_json_end_array(cli_json *json);

// Bytes that are not UTF-8 become U+FFFD.
void cli_json_string(cli_json *json, const char *key, const char *text);
void cli_json_bool(cli_json *json, const char *key, bool value);
void cli_json_integer(cli_json *json, const char *key, int64_t value);

// Nine digits, which give a float back exactly. Infinity and NaN become null.
void cli_json_number(cli_json *json, const char *key, double value);
void cli_json_numbers(cli_json *json, const char *key, const float *values, int count);

// Twelve numbers: the X, Y and Z axes, and then the position.
void cli_json_matrix(cli_json *json, const char *key, const snw_matrix *matrix);

#endif
