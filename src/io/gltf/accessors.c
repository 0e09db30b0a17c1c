// Accessors of every component type, strided, normalised or sparse, as arrays of floats or integers.
#include "io/gltf/reader.h"

#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct layout {
    int32_t type;
    size_t size, width; // bytes in a component, and components in an element
    bool normalised, as_floats;
} layout;

static layout read_layout(gltf_reader *reader, const gltf_value *object, int32_t width, bool as_floats) {
    int32_t type = snw_gltf_integer(reader, object, "componentType", -1, INT32_MAX);
    bool is_unsigned = type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT;
    if (!is_unsigned && !(as_floats && (type == BYTE || type == SHORT || type == FLOAT)))
        snw_gltf_fail(reader, object, SNW_ERROR_DATA, "componentType %d is not allowed here", type);
    size_t size = type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
    return (layout){type, size, (size_t)width, json_is_true(snw_gltf_member(object, "normalized").json), as_floats};
}

static float integer_to_float(const layout *format, uint32_t bits) {
    bool is_signed = format->type == BYTE || format->type == SHORT;
    int64_t range = INT64_C(1) << (8 * format->size), largest = (is_signed ? range / 2 : range) - 1;
    float value = (float)(bits > largest ? bits - range : bits);
    return format->normalised ? SNW_MAX(value / (float)largest, -1.0f) : value;
}

static void convert_element(const layout *format, const uint8_t *in, uint8_t *out) {
    for (size_t i = 0; i < format->width; i++) {
        uint32_t bits = snw_little_endian(in + i * format->size, format->size);
        if (format->as_floats && format->type != FLOAT) {
            float value = integer_to_float(format, bits);
            memcpy(&bits, &value, sizeof bits);
        }
        memcpy(out + i * sizeof bits, &bits, sizeof bits);
    }
}

// The first of `count` elements in the view that `object` names, or NULL.
static const uint8_t *locate(gltf_reader *reader, const gltf_value *object, const layout *format, size_t count,
                             size_t *stride) {
    gltf_value view = snw_gltf_follow(reader, snw_gltf_member(object, "bufferView"), &reader->views, true);
    size_t offset = (size_t)snw_gltf_integer(reader, object, "byteOffset", 0, SNW_MAX_FILE_BYTES);
    size_t element = format->size * format->width;
    *stride = (size_t)snw_gltf_integer(reader, &view, "byteStride", 0, 256);
    *stride = *stride ? *stride : element;
    gltf_bytes data = snw_gltf_view(reader, &view);
    uint64_t end = count ? offset + (uint64_t)(count - 1) * *stride + element : offset;
    if (*stride < element)
        snw_gltf_fail(reader, object, SNW_ERROR_DATA, "its elements are larger than its view's byteStride");
    if (end > data.size)
        snw_gltf_fail(reader, object, SNW_ERROR_DATA, "ends at byte %llu, but its view has only %zu",
                      (unsigned long long)end, data.size);
    return reader->failed ? NULL : data.bytes + offset;
}

static void apply_sparse(gltf_reader *reader, const gltf_value *sparse, const layout *format, int32_t count,
                         uint8_t *out) {
    gltf_value indices = snw_gltf_member(sparse, "indices"), values = snw_gltf_member(sparse, "values");
    size_t changed = (size_t)snw_gltf_integer(reader, sparse, "count", -1, count), index_stride, value_stride;
    layout index_format = read_layout(reader, &indices, 1, false);
    const uint8_t *index_bytes = locate(reader, &indices, &index_format, changed, &index_stride);
    const uint8_t *value_bytes = locate(reader, &values, format, changed, &value_stride);
    for (size_t i = 0; index_bytes && value_bytes && i < changed && !reader->failed; i++) {
        uint32_t index = snw_little_endian(index_bytes + i * index_stride, index_format.size);
        if (index < (uint32_t)count)
            convert_element(format, value_bytes + i * value_stride, out + index * format->width * sizeof(float));
        else
            snw_gltf_fail(reader, &indices, SNW_ERROR_DATA, "index %u is past the accessor's end", (unsigned)index);
    }
}

static void *read_accessor(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    void *decoded;
    if (snw_gltf_read_draco(reader, reference, width, count, as_floats, &decoded))
        return decoded;
    gltf_value accessor = snw_gltf_follow(reader, reference, &reader->accessors, true);
    layout format = read_layout(reader, &accessor, width, as_floats);
    int32_t length = snw_gltf_integer(reader, &accessor, "count", -1, 6 * SNW_MAX_VERTICES);
    if (strcmp(snw_gltf_string(reader, &accessor, "type", ""), types[width]) != 0)
        snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "accessor %d must be of type %s", accessor.index,
                      types[width]);
    if (*count >= 0 && length != *count)
        snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "accessor %d has %d elements, but needs %d", accessor.index,
                      length, *count);
    size_t stride = 0, element = format.width * sizeof(float);
    bool has_view = snw_gltf_member(&accessor, "bufferView").json != NULL;
    const uint8_t *in = has_view ? locate(reader, &accessor, &format, (size_t)length, &stride) : NULL;
    uint8_t *out = snw_gltf_allocate(reader, (size_t)length, element);
    if (!out)
        return NULL;
    for (size_t i = 0; in && i < (size_t)length; i++)
        convert_element(&format, in + i * stride, out + i * element);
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
