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

// For "/nodes/3/extras/grip" it gives node 3, and returns "grip". NULL for a pointer to anything else.
static const char *split_pointer(const gltf_reader *reader, const char *pointer, int32_t *node) {
    static const char nodes[] = "/nodes/", extras[] = "/extras/";
    if (!pointer || strncmp(pointer, nodes, strlen(nodes)) != 0)
        return NULL;
    const char *digits = pointer + strlen(nodes);
    const char *at = digits;
    int64_t index = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        index = 10 * index + (*at - '0');
        if (index >= snw_gltf_length(&reader->nodes))
            return NULL;
    }
    if (at == digits || strncmp(at, extras, strlen(extras)) != 0)
        return NULL;
    *node = (int32_t)index;
    return at + strlen(extras);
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

bool snw_gltf_read_pointed_curve(gltf_reader *reader, const gltf_value *target, const gltf_value *sampler,
                                 snw_track track, snw_scene_clip *clip) {
    gltf_value extensions = snw_gltf_member(target, "extensions");
    gltf_value extension = snw_gltf_member(&extensions, "KHR_animation_pointer");
    int32_t node = SNW_NONE;
    const char *path = split_pointer(reader, json_string_value(snw_gltf_member(&extension, "pointer").json), &node);
    if (!path || reader->loaded_nodes[node].scene_node == SNW_NONE)
        return false;
    char *name = snw_arena_string(reader->import->arena, path);
    if (!name)
        return true;
    unescape_path(name);

    int32_t count = (int32_t)SNW_MIN(track.key_count * (int64_t)snw_values_per_key(track.interpolation), INT32_MAX);
    track.kind = SNW_TRACK_CHANNEL;
    track.values = snw_gltf_read_floats(reader, snw_gltf_member(sampler, "output"), 1, &count);
    if (!track.values) {
        drop_curve(reader, clip, name);
        return true;
    }
    snw_scene_curve curve = {.node = reader->loaded_nodes[node].scene_node, .curve.name = name};
    reader->failed = !snw_curve_from_track(reader->import, &track, &curve.curve) ||
                     !snw_scene_add_curve(reader->import, clip, curve);
    return true;
}
