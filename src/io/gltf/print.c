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

static bool is_whole_real(const json_t *json) {
    const double largest_exact = 9007199254740992.0;
    double number = json_real_value(json);
    return json_is_real(json) && number == floor(number) && fabs(number) <= largest_exact;
}

// Jansson's parser bounds the depth.
void snw_gltf_restore_integers(snw_arena *arena, struct json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        json_t *item = json_array_get(json, i);
        if (is_whole_real(item))
            arena->failed |= json_array_set_new(json, i, json_integer((json_int_t)json_real_value(item))) != 0;
        else
            snw_gltf_restore_integers(arena, item);
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        json_t *member = json_object_iter_value(at);
        if (is_whole_real(member))
            arena->failed |= json_object_iter_set_new(json, at, json_integer((json_int_t)json_real_value(member))) != 0;
        else
            snw_gltf_restore_integers(arena, member);
    }
}
