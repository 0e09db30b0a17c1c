// A clip's curves, which glTF can hold in two ways: as keys in its animation's extras, and as channels that point into
// a node's extras through KHR_animation_pointer.
#include "io/scene/curves.h"
#include "io/gltf/reader.h"

#include <string.h>

// After a failure in a curve, the reader goes on.
static void drop_curve(gltf_reader *reader, const snw_scene_clip *clip, const char *name) {
    reader->failed = !snw_import_drop_curve(reader->import, clip, name);
}

static bool read_key(const json_t *pair, snw_curve_key *key) {
    const json_t *time = json_array_get(pair, 0);
    const json_t *value = json_array_get(pair, 1);
    if (json_array_size(pair) != 2 || !json_is_number(time) || !json_is_number(value))
        return false;
    if (fabs(json_number_value(time)) > SNW_MAX_MAGNITUDE || fabs(json_number_value(value)) > SNW_MAX_MAGNITUDE)
        return false;
    *key = (snw_curve_key){.time = (float)json_number_value(time), .value = (float)json_number_value(value)};
    return true;
}

static void read_listed_curve(gltf_reader *reader, const gltf_value *list, snw_scene_clip *clip) {
    int32_t count = snw_gltf_length(list);
    snw_curve_key *keys = snw_gltf_allocate(reader, (size_t)count, sizeof *keys);
    const char *name = snw_arena_string(reader->import->arena, list->key);
    if (!keys || !name)
        return;
    bool is_well_formed = count > 0;
    for (int32_t k = 0; k < count && is_well_formed; k++)
        is_well_formed = read_key(json_array_get(list->json, (size_t)k), &keys[k]);
    if (!is_well_formed) {
        snw_gltf_fail(reader, list, SNW_ERROR_DATA, "must be a list of [time, value], none larger than 1e12");
        drop_curve(reader, clip, name);
        return;
    }
    snw_scene_curve curve = {.node = SNW_NONE, .curve = {.name = name, .keys = keys, .key_count = count}};
    reader->failed = !snw_scene_add_curve(reader->import, clip, curve);
}

void snw_gltf_read_listed_curves(gltf_reader *reader, const gltf_value *animation, snw_scene_clip *clip) {
    gltf_value extras = snw_gltf_member(animation, "extras");
    gltf_value curves = snw_gltf_member(&extras, "curves");
    json_t *object = (json_t *)curves.json; // Jansson has no iterator for a constant object
    for (void *at = json_object_iter(object); at && !reader->failed; at = json_object_iter_next(object, at)) {
        gltf_value list = {.json = json_object_iter_value(at), .parent = &curves, .key = json_object_iter_key(at)};
        read_listed_curve(reader, &list, clip);
    }
}

// In a JSON pointer "~1" is a slash and "~0" a tilde. The steps of a nested path are joined by dots.
static void unescape_path(char *path) {
    char *out = path;
    for (const char *at = path; *at; at++) {
        if (at[0] == '~' && (at[1] == '0' || at[1] == '1')) {
            at++;
            *out++ = *at == '0' ? '~' : '/';
        } else if (*at == '/') {
            *out++ = '.';
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
}

void snw_gltf_read_pointed_curve(gltf_reader *reader, int32_t node, const char *path, const gltf_value *sampler,
                                 snw_track track, snw_scene_clip *clip) {
    char *name = snw_arena_string(reader->import->arena, path);
    if (!name)
        return;
    unescape_path(name);

    int32_t count = (int32_t)SNW_MIN(track.key_count * (int64_t)snw_values_per_key(track.interpolation), INT32_MAX);
    track.kind = SNW_TRACK_CHANNEL;
    track.values = snw_gltf_read_floats(reader, snw_gltf_member(sampler, "output"), 1, &count);
    if (!track.values) {
        drop_curve(reader, clip, name);
        return;
    }
    snw_scene_curve curve = {.node = node, .curve.name = name};
    reader->failed = !snw_curve_from_track(reader->import, &track, &curve.curve) ||
                     !snw_scene_add_curve(reader->import, clip, curve);
}
