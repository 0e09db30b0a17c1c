// A record's numbers as one array. A binary file's arrays may be deflated, and in either byte order.
#include "io/fbx/records.h"

#include "sinew/limits.h"

#define ZLIB_CONST
#include <zlib.h>

enum { BEST_DEFLATE_RATIO = 1032 };

static voidpf allocate_for_zlib(voidpf arena, uInt count, uInt size) {
    return snw_arena_allocate(arena, count, size);
}

static void leave_to_arena(voidpf arena, voidpf memory) {
    (void)arena;
    (void)memory;
}

static z_stream *fresh_inflater(fbx_file *file) {
    if (file->inflater)
        return inflateReset(file->inflater) == Z_OK ? file->inflater : NULL;
    z_stream *stream = SNW_NEW(file->arena, z_stream, 1);
    if (!stream)
        return NULL;
    *stream = (z_stream){.zalloc = allocate_for_zlib, .zfree = leave_to_arena, .opaque = file->arena};
    file->inflater = inflateInit(stream) == Z_OK ? stream : NULL;
    return file->inflater;
}

static bool inflate_array(fbx_file *file, const fbx_record *record, fbx_value *value) {
    uint64_t size = (uint64_t)value->count * snw_fbx_element_size(value->type);
    if (size > SNW_MAX_FILE_BYTES)
        return snw_fbx_fail_limit(file, record, "an array inflates to more than %d bytes", SNW_MAX_FILE_BYTES);
    if (size > (uint64_t)value->size * BEST_DEFLATE_RATIO)
        return snw_fbx_fail(file, record, "%u compressed bytes cannot hold %u numbers", value->size, value->count);
    z_stream *stream = fresh_inflater(file);
    uint8_t *bytes = SNW_NEW(file->arena, uint8_t, size);
    if (!stream || !bytes)
        return snw_fbx_fail_memory(file);
    stream->next_in = value->bytes;
    stream->avail_in = value->size;
    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    int result = inflate(stream, Z_FINISH);
    if (result == Z_MEM_ERROR)
        return snw_fbx_fail_memory(file);
    if (result != Z_STREAM_END || stream->avail_out != 0)
        return snw_fbx_fail(file, record, "the compressed array \"%.*s\" is damaged", record->name_length,
                            record->name);
    *value = (fbx_value){.bytes = bytes, .size = (uint32_t)size, .count = value->count, .type = value->type};
    return true;
}

// Curves that were baked together repeat the same times, byte for byte.
static bool inflate_or_share(fbx_file *file, const fbx_record *record, fbx_value *value) {
    fbx_inflation *latest = &file->latest[value->type - FBX_BYTE_ARRAY];
    fbx_value from = *value;
    SNW_ASSERT(from.count > 0); // so it cannot match a `latest` that is still empty
    bool is_repeat = from.count == latest->from.count && from.size == latest->from.size &&
                     memcmp(from.bytes, latest->from.bytes, from.size) == 0;
    if (is_repeat)
        *value = latest->to;
    else if (!inflate_array(file, record, value))
        return false;
    *latest = (fbx_inflation){.from = from, .to = *value};
    return true;
}

static bool machine_is_big_endian(void) {
    const uint16_t probe = 1;
    return *(const uint8_t *)&probe == 0;
}

static bool reorder_bytes(fbx_file *file, fbx_array *array) {
    if (!file->is_binary || file->is_big_endian == machine_is_big_endian())
        return true;
    size_t width = snw_fbx_element_size(array->type), size = width * (size_t)array->count;
    uint8_t *bytes = SNW_NEW(file->arena, uint8_t, size);
    if (!bytes)
        return snw_fbx_fail_memory(file);
    for (size_t start = 0; start < size; start += width)
        for (size_t i = 0; i < width; i++)
            bytes[start + i] = array->bytes[start + width - 1 - i];
    array->bytes = bytes;
    return true;
}

bool snw_fbx_array(fbx_file *file, const fbx_record *parent, const char *name, fbx_array *out) {
    const fbx_record *record = snw_fbx_child(parent, name);
    *out = (fbx_array){.type = FBX_REAL};
    if (!record || record->value_count == 0)
        return true;
    fbx_value *first = &record->values[0];
    if (!snw_fbx_is_array(first->type)) {
        *out = (fbx_array){.values = first, .type = FBX_REAL, .count = record->value_count};
        return true;
    }
    if (first->count == 0)
        return true;
    if (first->deflated && !inflate_or_share(file, record, first))
        return false;
    *out = (fbx_array){.bytes = first->bytes, .type = first->type, .count = (int32_t)first->count};
    return reorder_bytes(file, out);
}
