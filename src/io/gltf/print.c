// A Jansson tree as text in an arena.
#include "io/gltf/format.h"
#include "io/load/text.h"
#include "io/scene/output.h"

#include <jansson.h>

// Jansson prints numbers in the user's locale, and then turns only the first byte of the decimal point into '.'. What
// is left of a longer point is the only thing that it prints which is not UTF-8.
static void write_without_stray_bytes(snw_output *out, const char *text, size_t size) {
    if (snw_is_utf8((const uint8_t *)text, size)) {
        snw_output_bytes(out, text, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)text[i] < 0x80)
            snw_output_bytes(out, &text[i], 1);
}

static int receive_json(const char *text, size_t size, void *user) {
    snw_output *out = user;
    write_without_stray_bytes(out, text, size);
    return out->arena->failed ? -1 : 0;
}

// json_dumps overlooks a failure to grow its text while it prints a key, and returns the rest. The arena remembers one.
const char *snw_gltf_print(snw_arena *arena, const struct json_t *json, int digits) {
    snw_output text = {.arena = arena};
    if (json_dump_callback(json, receive_json, &text, JSON_COMPACT | (size_t)JSON_REAL_PRECISION(digits)) != 0)
        arena->failed = true;
    snw_output_bytes(&text, "", 1);
    return arena->failed ? NULL : (const char *)text.bytes;
}
