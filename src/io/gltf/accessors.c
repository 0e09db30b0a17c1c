// Accessors of every component type, strided, normalised or sparse, as arrays of floats or integers.
#include "io/gltf/reader.h"

#include <string.h>

// How an accessor's elements are stored, and what is wanted of them.
typedef struct layout {
    int32_t component;  // a gltf_component, unless the reader has failed
    size_t size, width; // bytes in a component, and components in an element
    bool normalised;
    bool as_floats; // else as uint32_t. Either way, a component comes out as four bytes.
} layout;

// Elements in a buffer view. `first` is NULL after a failure.
typedef struct strided {
    const uint8_t *first;
    size_t stride;
} strided;

static bool is_signed(int32_t component) {
    return component == GLTF_BYTE || component == GLTF_SHORT;
}

static bool is_unsigned(int32_t component) {
    return component == GLTF_UNSIGNED_BYTE || component == GLTF_UNSIGNED_SHORT || component == GLTF_UNSIGNED_INT;
}

static layout read_layout(gltf_reader *reader, const gltf_value *object, int32_t width, bool as_floats) {
    int32_t component = snw_gltf_integer(reader, object, "componentType", GLTF_REQUIRED, INT32_MAX);
    bool is_number = is_unsigned(component) || is_signed(component) || component == GLTF_FLOAT;
    bool is_allowed = as_floats ? is_number : is_unsigned(component);
    if (!is_allowed)
        snw_gltf_fail(reader, object, SNW_ERROR_DATA, "componentType %d is not allowed here", component);
    return (layout){.component = component,
                    .size = snw_gltf_component_size((gltf_component)component),
                    .width = (size_t)width,
                    .normalised = json_is_true(snw_gltf_member(object, "normalized").json),
                    .as_floats = as_floats};
}

static float integer_to_float(const layout *format, uint32_t bits) {
    int64_t range = INT64_C(1) << (8 * format->size);
    int64_t largest = is_signed(format->component) ? range / 2 - 1 : range - 1;
    int64_t value = bits > largest ? bits - range : bits; // two's complement
    if (!format->normalised)
        return (float)value;
    return SNW_MAX((float)value / (float)largest, -1.0f);
}

static void convert_element(const layout *format, const uint8_t *in, uint8_t *out) {
    for (size_t i = 0; i < format->width; i++) {
        uint32_t bits = snw_little_endian(in + i * format->size, format->size);
        if (format->as_floats && format->component != GLTF_FLOAT) {
            float value = integer_to_float(format, bits);
            memcpy(&bits, &value, sizeof bits);
        }
        memcpy(out + i * sizeof bits, &bits, sizeof bits);
    }
}

// Finds `count` elements in the view that `object` names.
static strided locate(gltf_reader *reader, const gltf_value *object, const layout *format, size_t count) {
    gltf_value view = snw_gltf_follow(reader, snw_gltf_member(object, "bufferView"), &reader->views);
    size_t offset = (size_t)snw_gltf_integer(reader, object, "byteOffset", 0, SNW_MAX_FILE_BYTES);
    size_t element_size = format->size * format->width;
    size_t stride = (size_t)snw_gltf_integer(reader, &view, "byteStride", 0, GLTF_MOST_STRIDE);
    if (stride == 0)
        stride = element_size;
    gltf_bytes data = snw_gltf_view(reader, &view);
    uint64_t end = offset;
    if (count > 0)
        end += (uint64_t)(count - 1) * stride + element_size;
    if (stride < element_size)
        snw_gltf_fail(reader, object, SNW_ERROR_DATA, "its elements are larger than its view's byteStride");
    if (end > data.size)
        snw_gltf_fail(reader, object, SNW_ERROR_DATA, "ends at byte %llu, but its view has only %zu",
                      (unsigned long long)end, data.size);
    if (reader->failed)
        return (strided){0};
    return (strided){.first = data.bytes + offset, .stride = stride};
}

// The elements that a sparse accessor replaces. There are none after a failure.
typedef struct sparse_elements {
    strided indices, values;
    size_t index_size, count;
} sparse_elements;

static uint32_t sparse_index(const sparse_elements *elements, size_t i) {
    return snw_little_endian(elements->indices.first + i * elements->indices.stride, elements->index_size);
}

static sparse_elements locate_sparse(gltf_reader *reader, const gltf_value *sparse, const layout *format,
                                     int32_t count) {
    gltf_value indices = snw_gltf_member(sparse, "indices"), values = snw_gltf_member(sparse, "values");
    sparse_elements found = {.count = (size_t)snw_gltf_integer(reader, sparse, "count", GLTF_REQUIRED, count)};
    layout index_format = read_layout(reader, &indices, 1, false);
    found.index_size = index_format.size;
    found.indices = locate(reader, &indices, &index_format, found.count);
    found.values = locate(reader, &values, format, found.count);
    if (!found.indices.first || !found.values.first)
        return (sparse_elements){0};
    for (size_t i = 0; i < found.count; i++) {
        uint32_t index = sparse_index(&found, i);
        if (index >= (uint32_t)count) {
            snw_gltf_fail(reader, &indices, SNW_ERROR_DATA, "index %u is past the accessor's end", (unsigned)index);
            return (sparse_elements){0};
        }
    }
    return found;
}

static void apply_sparse(gltf_reader *reader, const gltf_value *sparse, const layout *format, int32_t count,
                         uint8_t *out) {
    sparse_elements changed = locate_sparse(reader, sparse, format, count);
    for (size_t i = 0; i < changed.count; i++)
        convert_element(format, changed.values.first + i * changed.values.stride,
                        out + sparse_index(&changed, i) * format->width * sizeof(float));
}

static bool is_vectors_without_view(const gltf_value *accessor, int32_t count) {
    const char *type = json_string_value(json_object_get(accessor->json, "type"));
    bool has_count = json_number_value(json_object_get(accessor->json, "count")) == count;
    return has_count && type && strcmp(type, "VEC3") == 0 && !snw_gltf_member(accessor, "bufferView").json;
}

bool snw_gltf_read_sparse_offsets(gltf_reader *reader, gltf_value reference, int32_t vertex_count, gltf_offsets *out) {
    *out = (gltf_offsets){0};
    if (reader->draco.mesh)
        return false;
    gltf_value accessor = snw_gltf_follow(reader, reference, &reader->accessors);
    if (!reader->failed && !is_vectors_without_view(&accessor, vertex_count))
        return false;
    layout format = read_layout(reader, &accessor, 3, true);
    gltf_value sparse = snw_gltf_member(&accessor, "sparse");
    sparse_elements changed = {0};
    if (sparse.json)
        changed = locate_sparse(reader, &sparse, &format, vertex_count);
    uint32_t *vertices = snw_gltf_allocate(reader, changed.count, sizeof *vertices);
    snw_vec3 *values = snw_gltf_allocate(reader, changed.count, sizeof *values);
    if (!values)
        return true;
    for (size_t i = 0; i < changed.count; i++) {
        vertices[i] = sparse_index(&changed, i);
        if (i > 0 && vertices[i] <= vertices[i - 1]) // against the specification, but it can be read in full
            return false;
        convert_element(&format, changed.values.first + i * changed.values.stride, (uint8_t *)&values[i]);
    }
    *out = (gltf_offsets){.vertices = vertices, .values = values, .count = (int32_t)changed.count};
    return true;
}

static void *read_accessor(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats) {
    void *decoded;
    if (snw_gltf_read_draco(reader, reference, width, count, as_floats, &decoded))
        return decoded;
    gltf_value accessor = snw_gltf_follow(reader, reference, &reader->accessors);
    layout format = read_layout(reader, &accessor, width, as_floats);
    int32_t length = snw_gltf_integer(reader, &accessor, "count", GLTF_REQUIRED, GLTF_MOST_ELEMENTS);
    const char *type = snw_gltf_type_name(width);
    if (strcmp(snw_gltf_string(reader, &accessor, "type", ""), type) != 0)
        snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "accessor %d must be of type %s", accessor.index, type);
    if (*count != GLTF_ANY_COUNT && length != *count)
        snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "accessor %d has %d elements, but needs %d", accessor.index,
                      length, *count);
    // An accessor without a view is all zeros, but for its sparse elements.
    strided in = {0};
    if (snw_gltf_member(&accessor, "bufferView").json)
        in = locate(reader, &accessor, &format, (size_t)length);
    size_t out_stride = format.width * sizeof(float);
    uint8_t *out = snw_gltf_allocate(reader, (size_t)length, out_stride);
    if (!out)
        return NULL;
    if (in.first)
        for (size_t i = 0; i < (size_t)length; i++)
            convert_element(&format, in.first + i * in.stride, out + i * out_stride);
    gltf_value sparse = snw_gltf_member(&accessor, "sparse");
    if (sparse.json)
        apply_sparse(reader, &sparse, &format, length, out);
    *count = length;
    return reader->failed ? NULL : out;
}

float *snw_gltf_read_floats(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count) {
    return read_accessor(reader, reference, width, count, true);
}

uint32_t *snw_gltf_read_integers(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count) {
    return read_accessor(reader, reference, width, count, false);
}
