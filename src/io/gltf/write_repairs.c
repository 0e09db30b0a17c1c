// The two faults that are mended in a file that is otherwise kept as it is, since other tools refuse them. The model's
// load has warned of both.
#include "io/gltf/write_repairs.h"

#include "io/scene/skins.h"

#include <string.h>

enum {
    MOST_WEIGHT_SETS = SNW_MAX_INFLUENCES / GLTF_INFLUENCES_PER_SET,
    WEIGHT_SET_BYTES = GLTF_INFLUENCES_PER_SET * sizeof(float)
};

typedef struct stored_weights {
    uint8_t *first;
    size_t stride, count;
} stored_weights;

// Accessors that do not overlap fit in the binary chunk, so no sound file runs out of `bytes_left`.
typedef struct weight_mender {
    glb_writer *writer;
    bool *is_seen; // for each accessor, as primitives often share them
    size_t bytes_left;
} weight_mender;

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const json_t *item_named_by(const glb_writer *writer, const char *array, const json_t *reference) {
    double index = json_is_number(reference) ? json_number_value(reference) : -1;
    return index >= 0 && index <= INT32_MAX ? json_array_get(json_object_get(writer->root, array), (size_t)index)
                                            : NULL;
}

// False unless they lie in the binary chunk as plain floats.
static bool locate_weights(const glb_writer *writer, const json_t *accessor, stored_weights *out) {
    const json_t *view = item_named_by(writer, "bufferViews", json_object_get(accessor, "bufferView"));
    bool is_plain = view && !json_object_get(view, "extensions") && !json_object_get(accessor, "sparse");
    const char *type = json_string_value(json_object_get(accessor, "type"));
    bool is_four_floats = type && strcmp(type, "VEC4") == 0 && number_in(accessor, "componentType") == GLTF_FLOAT;
    if (!is_plain || !is_four_floats || number_in(view, "buffer") != 0)
        return false;
    double start = number_in(view, "byteOffset") + number_in(accessor, "byteOffset");
    double stride = fmax(number_in(view, "byteStride"), WEIGHT_SET_BYTES);
    double count = number_in(accessor, "count");
    if (start < 0 || count < 1 || start + (count - 1) * stride + WEIGHT_SET_BYTES > (double)writer->binary.size)
        return false;
    *out = (stored_weights){.first = writer->binary.bytes + (size_t)start, .count = (size_t)count};
    out->stride = count > 1 ? (size_t)stride : 0;
    return true;
}

// Returns whether it changed anything.
static bool normalise_vertex(const stored_weights *sets, int32_t set_count, size_t vertex) {
    float weights[SNW_MAX_INFLUENCES];
    int32_t count = set_count * GLTF_INFLUENCES_PER_SET;
    for (size_t s = 0; s < (size_t)set_count; s++)
        memcpy(weights + s * GLTF_INFLUENCES_PER_SET, sets[s].first + vertex * sets[s].stride, WEIGHT_SET_BYTES);
    double sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += weights[i];
    if (!(sum > 0 && fabs(sum - 1) > SNW_WEIGHT_TOLERANCE))
        return false;
    for (int32_t i = 0; i < count; i++)
        weights[i] = (float)(weights[i] / sum);
    for (size_t s = 0; s < (size_t)set_count; s++)
        memcpy(sets[s].first + vertex * sets[s].stride, weights + s * GLTF_INFLUENCES_PER_SET, WEIGHT_SET_BYTES);
    return true;
}

// Returns false if the first set of these attributes has been seen before, or there is none.
static bool mark_as_seen(weight_mender *mender, const json_t *attributes) {
    const json_t *reference = json_object_get(attributes, "WEIGHTS_0");
    if (!item_named_by(mender->writer, "accessors", reference))
        return false;
    bool *is_seen = &mender->is_seen[(size_t)json_number_value(reference)];
    bool is_new = !*is_seen;
    *is_seen = true;
    return is_new;
}

static void normalise_primitive(weight_mender *mender, const json_t *attributes) {
    glb_writer *writer = mender->writer;
    stored_weights sets[MOST_WEIGHT_SETS];
    json_t *accessors[MOST_WEIGHT_SETS];
    int32_t set_count = 0;
    for (; set_count < MOST_WEIGHT_SETS; set_count++) {
        char key[32];
        snw_format(key, sizeof key, "WEIGHTS_%d", set_count);
        accessors[set_count] = (json_t *)item_named_by(writer, "accessors", json_object_get(attributes, key));
        if (!accessors[set_count])
            break;
        if (!locate_weights(writer, accessors[set_count], &sets[set_count]) || sets[set_count].count != sets[0].count)
            return;
    }
    size_t count = set_count > 0 ? sets[0].count : 0;
    if (count * (size_t)set_count > mender->bytes_left / WEIGHT_SET_BYTES)
        return;
    mender->bytes_left -= count * (size_t)set_count * WEIGHT_SET_BYTES;
    bool has_changed = false;
    for (size_t vertex = 0; vertex < count; vertex++)
        has_changed |= normalise_vertex(sets, set_count, vertex);
    for (int32_t s = 0; has_changed && s < set_count; s++) {
        json_object_del(accessors[s], "min");
        json_object_del(accessors[s], "max");
    }
}

void snw_glb_normalise_weights(glb_writer *writer) {
    weight_mender mender = {.writer = writer, .bytes_left = writer->binary.size};
    mender.is_seen = SNW_NEW(&writer->arena, bool, json_array_size(json_object_get(writer->root, "accessors")));
    const json_t *meshes = json_object_get(writer->root, "meshes");
    for (size_t i = 0; i < json_array_size(meshes) && !writer->arena.failed; i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++) {
            const json_t *attributes = json_object_get(json_array_get(primitives, k), "attributes");
            if (mark_as_seen(&mender, attributes))
                normalise_primitive(&mender, attributes);
        }
    }
}

snw_image snw_glb_stand_in_image(void) {
    static const uint8_t white_pixel[] = {
        0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44, 0x52, 0x00,
        0x00, 0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x00, 0x00, 0x00, 0x00, 0x3a, 0x7e, 0x9b, 0x55, 0x00,
        0x00, 0x00, 0x0a, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9c, 0x63, 0xf8, 0x0f, 0x00, 0x01, 0x01, 0x01, 0x00,
        0xb1, 0x38, 0xf6, 0x14, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82};
    return (snw_image){.name = "", .bytes = white_pixel, .size = sizeof white_pixel};
}
