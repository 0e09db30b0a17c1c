// Adding values to the JSON tree, and data to the binary chunk.
#include "core/geometry.h"
#include "io/gltf/writer.h"
#include "io/load/text.h"

#include <string.h>

void snw_glb_set(glb_writer *writer, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0)
        writer->arena.failed = true;
}

int32_t snw_glb_append(glb_writer *writer, json_t *object, const char *key, json_t *value) {
    if (!json_is_array(json_object_get(object, key)))
        snw_glb_set(writer, object, key, json_array());
    json_t *array = json_object_get(object, key);
    int32_t index = (int32_t)json_array_size(array);
    if (json_array_append_new(array, value) != 0)
        writer->arena.failed = true;
    return index;
}

int32_t snw_glb_add_once(glb_writer *writer, const char *key, json_t *value) {
    json_t *keyed = json_pack("{s:O}", key, value);
    const char *text = snw_gltf_print(&writer->arena, keyed, GLTF_FLOAT_DIGITS);
    json_decref(keyed);
    int32_t index = text ? snw_name_table_find(&writer->known_items, text) : 0;
    if (index != SNW_NONE) {
        json_decref(value);
        return index;
    }
    index = snw_glb_append(writer, writer->root, key, value);
    snw_name_table_add(&writer->known_items, &writer->arena, text, index);
    return index;
}

json_t *snw_glb_member(glb_writer *writer, json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        snw_glb_set(writer, object, key, json_object());
    return json_object_get(object, key);
}

json_t *snw_glb_node(const glb_writer *writer, int32_t index) {
    return json_array_get(json_object_get(writer->root, "nodes"), (size_t)index);
}

void snw_glb_declare(glb_writer *writer, const char *list, const char *extension) {
    const json_t *names = json_object_get(writer->root, list);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, extension) == 0)
            return;
    }
    snw_glb_append(writer, writer->root, list, json_string(extension));
}

json_t *snw_glb_name(glb_writer *writer, const char *name) {
    return json_string(snw_valid_name(&writer->arena, name));
}

json_t *snw_glb_floats(const void *floats, int32_t count) {
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++) {
        float value;
        memcpy(&value, (const uint8_t *)floats + (size_t)i * sizeof value, sizeof value);
        if (json_array_append_new(array, json_real(value)) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

size_t snw_glb_add_bytes(glb_writer *writer, const void *bytes, size_t size) {
    static const uint8_t zeros[GLB_ALIGNMENT] = {0};
    size_t start = writer->binary.size;
    SNW_ASSERT(writer->arena.failed || start % GLB_ALIGNMENT == 0);
    snw_output_bytes(&writer->binary, bytes, size);
    snw_output_bytes(&writer->binary, zeros, snw_round_up(size, GLB_ALIGNMENT) - size);
    return start;
}

int32_t snw_glb_add_view(glb_writer *writer, const void *bytes, size_t size, glb_target target) {
    size_t start = snw_glb_add_bytes(writer, bytes, size);
    json_t *view =
        json_pack("{s:i, s:I, s:I}", "buffer", 0, "byteOffset", (json_int_t)start, "byteLength", (json_int_t)size);
    if (target != GLB_NO_TARGET)
        snw_glb_set(writer, view, "target", json_integer(target));
    return snw_glb_append(writer, writer->root, "bufferViews", view);
}

static void set_bounds(glb_writer *writer, json_t *accessor, glb_elements elements) {
    SNW_ASSERT(elements.count > 0 && elements.width <= 3);
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    const float *element = elements.items;
    for (int32_t i = 0; i < elements.count; i++) {
        for (int32_t axis = 0; axis < elements.width; axis++) {
            low[axis] = fminf(low[axis], element[axis]);
            high[axis] = fmaxf(high[axis], element[axis]);
        }
        element += elements.width;
    }
    snw_glb_set(writer, accessor, "min", snw_glb_floats(low, elements.width));
    snw_glb_set(writer, accessor, "max", snw_glb_floats(high, elements.width));
}

static json_t *make_accessor(glb_writer *writer, glb_elements elements) {
    json_t *accessor = json_pack("{s:i, s:i, s:s}", "componentType", (int)elements.component, "count", elements.count,
                                 "type", snw_gltf_type_name(elements.width));
    if (elements.has_bounds)
        set_bounds(writer, accessor, elements);
    return accessor;
}

int32_t snw_glb_add_accessor(glb_writer *writer, glb_elements elements) {
    size_t size = (size_t)elements.count * (size_t)elements.width * snw_gltf_component_size(elements.component);
    json_t *accessor = make_accessor(writer, elements);
    snw_glb_set(writer, accessor, "bufferView",
                json_integer(snw_glb_add_view(writer, elements.items, size, elements.target)));
    return snw_glb_append(writer, writer->root, "accessors", accessor);
}

static json_t *make_sparse(glb_writer *writer, const snw_vec3 *offsets, int32_t count, size_t moved_count) {
    uint32_t *indices = SNW_NEW(&writer->arena, uint32_t, moved_count);
    snw_vec3 *values = SNW_NEW(&writer->arena, snw_vec3, moved_count);
    if (!indices || !values)
        return NULL;
    size_t found = 0;
    for (uint32_t vertex = 0; vertex < (uint32_t)count; vertex++) {
        if (snw_is_zero_vector(offsets[vertex]))
            continue;
        indices[found] = vertex;
        values[found++] = offsets[vertex];
    }
    int32_t index_view = snw_glb_add_view(writer, indices, found * sizeof *indices, GLB_NO_TARGET);
    int32_t value_view = snw_glb_add_view(writer, values, found * sizeof *values, GLB_NO_TARGET);
    return json_pack("{s:I, s:{s:i, s:i}, s:{s:i}}", "count", (json_int_t)found, "indices", "bufferView", index_view,
                     "componentType", (int)GLTF_UNSIGNED_INT, "values", "bufferView", value_view);
}

int32_t snw_glb_add_offsets(glb_writer *writer, const snw_vec3 *offsets, int32_t count) {
    size_t moved_count = 0;
    for (int32_t i = 0; i < count; i++)
        moved_count += !snw_is_zero_vector(offsets[i]);
    glb_elements elements = {.items = offsets,
                             .count = count,
                             .width = 3,
                             .component = GLTF_FLOAT,
                             .target = GLB_VERTICES,
                             .has_bounds = true};
    if (moved_count * (sizeof(uint32_t) + sizeof *offsets) >= (size_t)count * sizeof *offsets)
        return snw_glb_add_accessor(writer, elements);
    json_t *accessor = make_accessor(writer, elements); // without a view, it starts as zeros
    if (moved_count > 0)
        snw_glb_set(writer, accessor, "sparse", make_sparse(writer, offsets, count, moved_count));
    return snw_glb_append(writer, writer->root, "accessors", accessor);
}
