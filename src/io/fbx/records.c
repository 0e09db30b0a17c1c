#include "io/fbx/records.h"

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
    for (const fbx_record *child = snw_fbx_children(record); child; child = child->next)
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
    return snw_fbx_value_number(&record->values[index], fallback);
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
    if (!value)
        return "";
    char *text = snw_arena_text(file->arena, (const char *)value->bytes, value->size);
    if (!text)
        return "";
    if (!file->is_binary)
        unescape(text);
    return text;
}

const char *snw_fbx_name(fbx_file *file, const fbx_record *record, int32_t index) {
    // Text has "Class::Name". Binary has "Name\0\1Class", which ends at the name by itself.
    const char *text = snw_fbx_text(file, record, index);
    const char *separator = file->is_binary ? NULL : strstr(text, "::");
    return separator ? separator + 2 : text;
}
