// KHR_draco_mesh_compression: a primitive whose indices and attributes come from one compressed view.
#include "io/gltf/draco.h"
#include "io/gltf/reader.h"

#include <string.h>

#ifdef SNW_HAS_DRACO

const bool snw_gltf_has_draco = true;

void snw_gltf_begin_draco(gltf_reader *reader, const gltf_value *primitive) {
    gltf_draco *draco = &reader->draco;
    draco->extensions = snw_gltf_member(primitive, "extensions");
    draco->extension = snw_gltf_member(&draco->extensions, "KHR_draco_mesh_compression");
    if (!draco->extension.json)
        return;
    gltf_value view = snw_gltf_follow(reader, snw_gltf_member(&draco->extension, "bufferView"), &reader->views);
    gltf_bytes data = snw_gltf_view(reader, &view);
    draco->primitive = primitive->json;
    if (reader->failed)
        return;
    draco->mesh = snw_draco_decode(data.bytes, data.size);
    if (!draco->mesh) {
        snw_gltf_fail(reader, &draco->extension, SNW_ERROR_DATA,
                      "the data is damaged, or newer than the Draco library of this build");
        return;
    }
    // Taking this room, used or not, lets the memory limit bound the decoding that instancing asks for.
    snw_gltf_allocate(reader, (size_t)snw_draco_index_count(draco->mesh), 1);
}

void snw_gltf_end_draco(gltf_reader *reader) {
    snw_draco_destroy(reader->draco.mesh);
    reader->draco = (gltf_draco){0};
}

uint32_t *snw_gltf_read_draco_indices(gltf_reader *reader, int32_t *count) {
    if (!reader->draco.mesh)
        return NULL;
    int64_t length = snw_draco_index_count(reader->draco.mesh);
    if (length > GLTF_MOST_ELEMENTS)
        snw_gltf_fail(reader, &reader->draco.extension, SNW_ERROR_LIMIT, "has too many triangles");
    uint32_t *indices = snw_gltf_allocate(reader, (size_t)length, sizeof *indices);
    if (indices) {
        snw_draco_indices(reader->draco.mesh, indices);
        *count = (int32_t)length;
    }
    return indices;
}

// In place. What is not a joint's index becomes one that the validator refuses.
static void floats_to_integers(void *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint8_t *at = (uint8_t *)values + i * sizeof(float);
        float value;
        memcpy(&value, at, sizeof value);
        uint32_t integer = value >= 0 && value <= UINT16_MAX ? (uint32_t)value : UINT32_MAX;
        memcpy(at, &integer, sizeof integer);
    }
}

// Some encoders leave the accessor's count as it was before they split vertices, so the decoded count is the one used.
static void *read_attribute(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats) {
    const gltf_draco *draco = &reader->draco;
    gltf_value ids = snw_gltf_member(&draco->extension, "attributes");
    gltf_value accessor = snw_gltf_follow(reader, reference, &reader->accessors);
    uint32_t id = (uint32_t)snw_gltf_integer(reader, &ids, reference.key, GLTF_REQUIRED, INT32_MAX);
    int64_t length = snw_draco_vertex_count(draco->mesh);
    if (length > SNW_MAX_VERTICES)
        snw_gltf_fail(reader, &draco->extension, SNW_ERROR_LIMIT, "has more than %d vertices", SNW_MAX_VERTICES);
    if (*count != GLTF_ANY_COUNT && length != *count)
        snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "has %lld elements, but needs %d", (long long)length, *count);
    float *values = snw_gltf_allocate(reader, (size_t)length, (size_t)width * sizeof *values);
    bool normalised = as_floats && json_is_true(snw_gltf_member(&accessor, "normalized").json);
    if (values && !snw_draco_attribute(draco->mesh, id, width, normalised, values))
        snw_gltf_fail(reader, &ids, SNW_ERROR_DATA, "the data has no attribute %u with %d components, for %s",
                      (unsigned)id, width, reference.key);
    if (!values || reader->failed)
        return NULL;
    if (!as_floats)
        floats_to_integers(values, (size_t)length * (size_t)width);
    *count = (int32_t)length;
    return values;
}

bool snw_gltf_read_draco(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats,
                         void **out) {
    const gltf_draco *draco = &reader->draco;
    if (!draco->mesh || !reference.parent || !reference.key)
        return false;
    bool is_attribute = reference.parent->json == json_object_get(draco->primitive, "attributes");
    const json_t *compressed = json_object_get(draco->extension.json, "attributes");
    if (!is_attribute || !json_object_get(compressed, reference.key))
        return false;
    *out = read_attribute(reader, reference, width, count, as_floats);
    return true;
}

#else

const bool snw_gltf_has_draco = false;

// A file that does not require the extension has the same vertices uncompressed.
void snw_gltf_begin_draco(gltf_reader *reader, const gltf_value *primitive) {
    (void)reader;
    (void)primitive;
}

void snw_gltf_end_draco(gltf_reader *reader) {
    (void)reader;
}

uint32_t *snw_gltf_read_draco_indices(gltf_reader *reader, int32_t *count) {
    (void)reader;
    (void)count;
    return NULL;
}

bool snw_gltf_read_draco(gltf_reader *reader, gltf_value reference, int32_t width, int32_t *count, bool as_floats,
                         void **out) {
    (void)reader;
    (void)reference;
    (void)width;
    (void)count;
    (void)as_floats;
    (void)out;
    return false;
}

#endif
