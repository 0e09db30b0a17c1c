// Adding values to the JSON tree, and data to the binary chunk.
#include "io/gltf/writer.h"
#include "io/load/text.h"

#include <string.h>

void snw_glb_set(glb_writer *writer, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0)
        writer->arena.failed = true;
}

int32_t snw_glb_append(glb_writer *writer, json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key))
        snw_glb_set(writer, object, key, json_array());
    json_t *array = json_object_get(object, key);
    int32_t index = (int32_t)json_array_size(array);
    if (json_array_append_new(array, value) != 0)
        writer->arena.failed = true;
    return index;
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

int32_t snw_glb_add_view(glb_writer *writer, const void *bytes, size_t size, glb_target target) {
    static const uint8_t zeros[GLB_ALIGNMENT] = {0};
    SNW_ASSERT(writer->arena.failed || writer->binary.size % GLB_ALIGNMENT == 0);
    json_t *view = json_pack("{s:i, s:I, s:I}", "buffer", 0, "byteOffset", (json_int_t)writer->binary.size,
                             "byteLength", (json_int_t)size);
    if (target != GLB_NO_TARGET)
        snw_glb_set(writer, view, "target", json_integer(target));
    snw_output_bytes(&writer->binary, bytes, size);
    snw_output_bytes(&writer->binary, zeros, snw_round_up(size, GLB_ALIGNMENT) - size);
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

int32_t snw_glb_add_accessor(glb_writer *writer, glb_elements elements) {
    size_t size = (size_t)elements.count * (size_t)elements.width * snw_gltf_component_size(elements.component);
    int32_t view = snw_glb_add_view(writer, elements.items, size, elements.target);
    json_t *accessor = json_pack("{s:i, s:i, s:i, s:s}", "bufferView", view, "componentType", (int)elements.component,
                                 "count", elements.count, "type", snw_gltf_type_name(elements.width));
    // glTF requires the bounds of key times and of positions, and allows those of anything else.
    if (elements.component == GLTF_FLOAT && (elements.width == 1 || elements.width == 3))
        set_bounds(writer, accessor, elements);
    return snw_glb_append(writer, writer->root, "accessors", accessor);
}
