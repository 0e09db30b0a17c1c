// JSON as it is written: changing a value while all else keeps its bytes, and finding where a value stands. Jansson
// does the parsing, but keeps no positions.
#ifndef VIEWER_MODEL_JSON_TEXT_H
#define VIEWER_MODEL_JSON_TEXT_H

#include <jansson.h>

#include <stdbool.h>

// Every number becomes a real, so that 1 equals 1.0. NULL unless it is valid JSON in UTF-8.
json_t *json_text_parse(const char *text);

// The text of `after`, made from `text`, which parses as `before`. The caller frees it. NULL if memory runs out.
char *json_text_patch(const char *text, const json_t *before, const json_t *after);

// Follows a path such as "layers[0].states.idle" through valid JSON, as far as it leads. Returns the offset of the
// value that it gets to, or 0 if even its first key is missing.
size_t json_text_locate(const char *text, const char *path);

#endif
