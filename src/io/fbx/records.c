#include "io/fbx/records.h"

#include "sinew/limits.h"

#define ZLIB_CONST
#include <zlib.h>

enum { BEST_DEFLATE_RATIO = 1032 };

void snw_fbx_set_error(fbx_file *file, const fbx_record *record, snw_status status, const char *format, ...) {
    // A name that could not be copied reads as empty, and must not be blamed on the file.
    if (file->arena->failed) {
        snw_import_fail_memory(file->import);
        return;
    }
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (record && file->is_binary)
        snw_import_fail(file->import, status, "at byte %zu: %s", record->place, cause);
    else
        snw_import_fail_at(file->import, record ? (int64_t)record->place : 0, status, "%s", cause);
}

const fbx_record *snw_fbx_child(const fbx_record *record, const char *name) {
    size_t length = strlen(name);
    for (const fbx_record *child = record ? record->child : NULL; child; child = child->next)
        if ((size_t)child->name_length == length && memcmp(child->name, name, length) == 0)
            return child;
    return NULL;
}

const fbx_value *snw_fbx_string(const fbx_record *record, int32_t index) {
    bool exists = record && index < record->value_count && record->values[index].type == FBX_STRING;
    return exists ? &record->values[index] : NULL;
}

bool snw_fbx_string_is(const fbx_record *record, int32_t index, const char *text) {
    const fbx_value *value = snw_fbx_string(record, index);
    return value && value->size == strlen(text) && memcmp(value->bytes, text, value->size) == 0;
}

double snw_fbx_number(const fbx_record *record, int32_t index, double fallback) {
    if (!record || index >= record->value_count)
        return fallback;
    const fbx_value *value = &record->values[index];
    return value->type == FBX_REAL ? value->real : value->type == FBX_INTEGER ? (double)value->integer : fallback;
}

static void unescape(char *text) {
    static const struct {
        const char *entity;
        char character;
    } escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    char *out = text;
    while (*text) {
        char character = *text;
        size_t length = 1;
        for (int32_t i = 0; character == '&' && i < SNW_COUNT_OF(escapes); i++) {
            if (strncmp(text, escapes[i].entity, strlen(escapes[i].entity)) == 0) {
                character = escapes[i].character;
                length = strlen(escapes[i].entity);
            }
        }
        *out++ = character;
        text += length;
    }
    *out = '\0';
}

const char *snw_fbx_text(fbx_file *file, const fbx_record *record, int32_t index) {
    const fbx_value *value = snw_fbx_string(record, index);
    char *text = value ? snw_arena_text(file->arena, (const char *)value->bytes, value->size) : NULL;
    if (text && !file->is_binary)
        unescape(text);
    return text ? text : "";
}

const char *snw_fbx_name(fbx_file *file, const fbx_record *record, int32_t index) {
    // Text has "Class::Name". Binary has "Name\0\1Class", which ends at the name by itself.
    const char *text = snw_fbx_text(file, record, index);
    const char *separator = file->is_binary ? NULL : strstr(text, "::");
    return separator ? separator + 2 : text;
}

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
    if (from.count == latest->from.count && from.size == latest->from.size &&
        memcmp(from.bytes, latest->from.bytes, from.size) == 0)
        *value = latest->to;
    else if (!inflate_array(file, record, value))
        return false;
    *latest = (fbx_inflation){from, *value};
    return true;
}

static bool reorder_bytes(fbx_file *file, fbx_array *array) {
    const uint16_t probe = 1;
    if (!file->is_binary || file->is_big_endian == (*(const uint8_t *)&probe == 0))
        return true;
    size_t width = snw_fbx_element_size(array->type), size = width * (size_t)array->count;
    uint8_t *bytes = SNW_NEW(file->arena, uint8_t, size);
    if (!bytes)
        return snw_fbx_fail_memory(file);
    for (size_t i = 0; i < size; i++)
        bytes[i] = array->bytes[i ^ (width - 1)];
    array->bytes = bytes;
    return true;
}

bool snw_fbx_array(fbx_file *file, const fbx_record *parent, const char *name, fbx_array *out) {
    const fbx_record *record = snw_fbx_child(parent, name);
    *out = (fbx_array){.type = FBX_REAL};
    if (!record || record->value_count == 0)
        return true;
    fbx_value *first = &record->values[0];
    if (first->type < FBX_BYTE_ARRAY) {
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
