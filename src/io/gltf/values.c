// Typed reads of JSON values, whose failures name the value's path.
#include "io/gltf/reader.h"

#include <string.h>

bool snw_gltf_fail(gltf_reader *reader, const gltf_value *place, snw_status status, const char *format, ...) {
    if (reader->failed)
        return false;
    reader->failed = true;
    char message[sizeof(snw_error)], path[256] = "", tail[sizeof path];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    for (; place->parent; place = place->parent) {
        memcpy(tail, path, sizeof path);
        if (place->key)
            snw_format(path, sizeof path, "%s%s%s", place->parent->parent ? "." : "", place->key, tail);
        else
            snw_format(path, sizeof path, "[%d]%s", place->index, tail);
    }
    return snw_import_fail(reader->import, status, "%s: %s", path, message);
}

void *snw_gltf_allocate(gltf_reader *reader, size_t count, size_t size) {
    void *memory = reader->failed ? NULL : snw_arena_allocate(reader->import->arena, count, size);
    if (!memory && !reader->failed)
        reader->failed = !snw_import_fail_memory(reader->import);
    return memory;
}

gltf_value snw_gltf_member(const gltf_value *object, const char *key) {
    const json_t *json = json_object_get(object->json, key);
    return (gltf_value){json_is_null(json) ? NULL : json, object, key, 0};
}

gltf_value snw_gltf_array(gltf_reader *reader, const gltf_value *object, const char *key) {
    gltf_value array = snw_gltf_member(object, key);
    if (array.json && !json_is_array(array.json))
        snw_gltf_fail(reader, &array, SNW_ERROR_DATA, "must be an array");
    return array;
}

gltf_value snw_gltf_item(const gltf_value *array, int32_t index) {
    return (gltf_value){json_array_get(array->json, (size_t)index), array, NULL, index};
}

int32_t snw_gltf_length(const gltf_value *array) {
    return (int32_t)json_array_size(array->json);
}

static bool is_whole(const json_t *json, double most) {
    double number = json_number_value(json);
    return json_is_number(json) && number >= 0 && number <= most && number == floor(number);
}

int32_t snw_gltf_integer(gltf_reader *reader, const gltf_value *object, const char *key, int32_t fallback,
                         int32_t most) {
    gltf_value value = snw_gltf_member(object, key);
    if (!value.json && fallback >= 0)
        return fallback;
    if (is_whole(value.json, most))
        return (int32_t)json_number_value(value.json);
    snw_gltf_fail(reader, &value, json_number_value(value.json) > most ? SNW_ERROR_LIMIT : SNW_ERROR_DATA,
                  "%smust be a whole number from 0 to %d", value.json ? "" : "is missing, and ", most);
    return 0;
}

gltf_value snw_gltf_follow(gltf_reader *reader, gltf_value reference, const gltf_value *array, bool required) {
    if (is_whole(reference.json, snw_gltf_length(array) - 1))
        return snw_gltf_item(array, (int32_t)json_number_value(reference.json));
    if (reference.json || required)
        snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "%smust be the index of one of the file's %d %s",
                      reference.json ? "" : "is missing, and ", snw_gltf_length(array), array->key);
    return (gltf_value){NULL, array, NULL, SNW_NONE};
}

const char *snw_gltf_string(gltf_reader *reader, const gltf_value *object, const char *key, const char *fallback) {
    gltf_value value = snw_gltf_member(object, key);
    const char *text = json_string_value(value.json);
    if (value.json && !text)
        snw_gltf_fail(reader, &value, SNW_ERROR_DATA, "must be a string");
    // Some exporters write a name's terminator too, which loses nothing.
    for (size_t i = text ? strlen(text) : 0; text && i < json_string_length(value.json); i++)
        if (text[i])
            snw_gltf_fail(reader, &value, SNW_ERROR_DATA, "cannot hold the character \\u0000; remove it");
    return text ? text : fallback;
}

void snw_gltf_floats(gltf_reader *reader, const gltf_value *object, const char *key, float *out, int32_t count) {
    gltf_value array = snw_gltf_member(object, key);
    bool valid = snw_gltf_length(&array) == count;
    for (int32_t i = 0; valid && i < count; i++) {
        const json_t *item = snw_gltf_item(&array, i).json;
        valid = json_is_number(item) && fabs(json_number_value(item)) <= SNW_MAX_MAGNITUDE;
        out[i] = valid ? (float)json_number_value(item) : 0;
    }
    if (array.json && !valid)
        snw_gltf_fail(reader, &array, SNW_ERROR_DATA, "must be %d numbers, none larger than 1e12", count);
}
