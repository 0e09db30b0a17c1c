// What the commands add to Jansson, which builds and writes all their JSON: values that it would refuse, and one
// check for a lack of memory in place of one at each call.
//
// NULL stands for a value that memory ran out for. Every call here that is given a value takes it over, even if the
// call fails. Adding NULL to an object or an array makes that NULL too, so a line is printed whole or not at all.
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "common/cli.h"

#include <jansson.h>

// Each byte that is no part of a UTF-8 character becomes U+FFFD.
json_t *cli_json_string(const char *text);

// Infinity and NaN become null. A whole number is printed without ".0", and -0 as 0.
json_t *cli_json_number(double value);
json_t *cli_json_numbers(const float *values, int32_t count);

// Twelve numbers: the X, Y and Z axes, and then the position.
json_t *cli_json_matrix(const snw_matrix *matrix);

// The key may hold any bytes, as a string may.
void cli_json_set(json_t **object, const char *key, json_t *value);
void cli_json_append(json_t **array, json_t *value);

// Prints one line on stdout, and returns a CLI status.
int cli_json_print(cli_context *cli, json_t *value);

// An array too long to hold in memory. Each element is made, printed and freed before the next.
typedef struct cli_json_stream {
    const char *key; // it must need no escapes
    int32_t count;
    json_t *(*make_element)(void *user, int32_t index);
    void *user;
} cli_json_stream;

// Prints `object`, which has at least one member, with the stream as its last. A failure leaves the line unfinished.
int cli_json_print_streamed(cli_context *cli, json_t *object, const cli_json_stream *stream);

#endif
