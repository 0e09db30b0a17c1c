// Buffers and their views, each read on first use: files, data URIs and meshopt compression.
#include "io/gltf/reader.h"
#include "io/load/load.h"

#include <meshoptimizer.h>
#include <string.h>

bool snw_gltf_buffer_has_data(const gltf_reader *reader, const gltf_value *buffer) {
    return snw_gltf_member(buffer, "uri").json || (buffer->index == 0 && reader->binary_chunk.bytes);
}

static gltf_bytes read_resource(gltf_reader *reader, const gltf_value *buffer) {
    const char *uri = snw_gltf_string(reader, buffer, "uri", NULL);
    if (!uri) {
        if (!snw_gltf_buffer_has_data(reader, buffer))
            snw_gltf_fail(reader, buffer, SNW_ERROR_DATA, "has no uri, and is not the binary chunk of a .glb");
        return reader->binary_chunk;
    }
    if (snw_gltf_is_data_uri(uri))
        return snw_gltf_data_uri(reader, buffer, uri);
    const char *path = snw_gltf_uri_path(reader, uri);
    snw_import file;
    if (path && snw_import_open(reader->import, path, &file))
        return (gltf_bytes){.bytes = file.bytes, .size = file.size};
    snw_gltf_fail(reader, buffer, reader->import->error->status, "%s", reader->import->error->message);
    return (gltf_bytes){0};
}

gltf_bytes snw_gltf_buffer(gltf_reader *reader, const gltf_value *buffer) {
    gltf_bytes data = read_resource(reader, buffer);
    size_t size = (size_t)snw_gltf_integer(reader, buffer, "byteLength", (int32_t)data.size, SNW_MAX_FILE_BYTES);
    if (size > data.size)
        snw_gltf_fail(reader, buffer, SNW_ERROR_DATA,
                      "its data is cut short: byteLength is %zu, but there are %zu bytes", size, data.size);
    return (gltf_bytes){.bytes = data.bytes, .size = SNW_MIN(size, data.size)};
}

// The part of a buffer that a view, or its compression, names.
static gltf_bytes read_range(gltf_reader *reader, const gltf_value *range) {
    gltf_value buffer = snw_gltf_follow(reader, snw_gltf_member(range, "buffer"), &reader->buffers);
    size_t offset = (size_t)snw_gltf_integer(reader, range, "byteOffset", 0, SNW_MAX_FILE_BYTES);
    size_t size = (size_t)snw_gltf_integer(reader, range, "byteLength", GLTF_REQUIRED, SNW_MAX_FILE_BYTES);
    if (reader->failed)
        return (gltf_bytes){0};
    gltf_bytes *whole = &reader->loaded_buffers[buffer.index];
    if (!whole->bytes)
        *whole = snw_gltf_buffer(reader, &buffer);
    if (offset + size > whole->size)
        snw_gltf_fail(reader, range, SNW_ERROR_DATA, "ends at byte %zu, but its buffer has only %zu", offset + size,
                      whole->size);
    if (reader->failed)
        return (gltf_bytes){0};
    return (gltf_bytes){.bytes = whole->bytes + offset, .size = size};
}

// meshoptimizer asserts on sizes that the extension forbids, so each is checked before the call.
static bool decode_meshopt(const char *mode, uint8_t *out, size_t count, size_t stride, gltf_bytes in) {
    bool is_index_size = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride > 0 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer(out, count, stride, in.bytes, in.size) == 0;
    if (strcmp(mode, "TRIANGLES") == 0 && is_index_size && count % 3 == 0)
        return meshopt_decodeIndexBuffer(out, count, stride, in.bytes, in.size) == 0;
    if (strcmp(mode, "INDICES") == 0 && is_index_size)
        return meshopt_decodeIndexSequence(out, count, stride, in.bytes, in.size) == 0;
    return false;
}

static bool unfilter(const char *filter, uint8_t *bytes, size_t count, size_t stride) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
#if MESHOPTIMIZER_VERSION >= 250
    else if (strcmp(filter, "COLOR") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterColor(bytes, count, stride);
#endif
    else
        return strcmp(filter, "NONE") == 0;
    return true;
}

// The version that brought in what this view uses, if it is later than the library's. Otherwise NULL.
static const char *newer_version_needed(const char *mode, const char *filter, gltf_bytes in) {
    enum { SECOND_VERTEX_FORMAT = 0xa1 };
    if (MESHOPTIMIZER_VERSION < 250 && strcmp(filter, "COLOR") == 0)
        return "0.25";
    bool is_second_format = strcmp(mode, "ATTRIBUTES") == 0 && in.size > 0 && in.bytes[0] == SECOND_VERTEX_FORMAT;
    return MESHOPTIMIZER_VERSION < 230 && is_second_format ? "0.23" : NULL;
}

static gltf_bytes read_fallback(gltf_reader *reader, const gltf_value *view, const char *version) {
    gltf_value buffer = snw_gltf_follow(reader, snw_gltf_member(view, "buffer"), &reader->buffers);
    if (!snw_gltf_buffer_has_data(reader, &buffer))
        snw_gltf_fail(reader, view, SNW_ERROR_UNSUPPORTED,
                      "its compression needs meshoptimizer %s, and this build has 0.%d; build with that, or export "
                      "with a fallback buffer or the older EXT_meshopt_compression",
                      version, MESHOPTIMIZER_VERSION / 10);
    return read_range(reader, view);
}

static gltf_bytes read_compressed(gltf_reader *reader, const gltf_value *view, const gltf_value *meshopt) {
    size_t count = (size_t)snw_gltf_integer(reader, meshopt, "count", GLTF_REQUIRED, SNW_MAX_FILE_BYTES);
    size_t stride = (size_t)snw_gltf_integer(reader, meshopt, "byteStride", GLTF_REQUIRED, GLTF_MOST_STRIDE);
    const char *mode = snw_gltf_string(reader, meshopt, "mode", "");
    const char *filter = snw_gltf_string(reader, meshopt, "filter", "NONE");
    gltf_bytes in = read_range(reader, meshopt);
    const char *version = newer_version_needed(mode, filter, in);
    if (version)
        return read_fallback(reader, view, version);
    uint8_t *out = snw_gltf_allocate(reader, count, stride);
    if (!out)
        return (gltf_bytes){0};
    if (!decode_meshopt(mode, out, count, stride, in))
        snw_gltf_fail(reader, meshopt, SNW_ERROR_DATA,
                      "the data is damaged, or newer than the meshoptimizer library of this build");
    else if (!unfilter(filter, out, count, stride))
        snw_gltf_fail(reader, meshopt, SNW_ERROR_UNSUPPORTED, "no filter \"%s\" for a stride of %zu", filter, stride);
    if (reader->failed)
        return (gltf_bytes){0};
    return (gltf_bytes){.bytes = out, .size = count * stride};
}

gltf_bytes snw_gltf_view(gltf_reader *reader, const gltf_value *view) {
    if (reader->failed)
        return (gltf_bytes){0};
    SNW_ASSERT(view->index != SNW_NONE); // following a reference that is wrong has failed the reader
    gltf_value extensions = snw_gltf_member(view, "extensions");
    gltf_value meshopt = snw_gltf_member(&extensions, "EXT_meshopt_compression");
    if (!meshopt.json)
        meshopt = snw_gltf_member(&extensions, "KHR_meshopt_compression");
    gltf_bytes *loaded = &reader->loaded_views[view->index];
    if (!loaded->bytes)
        *loaded = meshopt.json ? read_compressed(reader, view, &meshopt) : read_range(reader, view);
    return *loaded;
}
