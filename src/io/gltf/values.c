// Typed reads of JSON values, whose failures name the value's path.
#include "io/gltf/reader.h"

#include <string.h>

enum { PATH_SIZE = 256 };

// Such as "meshes[0].primitives". It is built from its end, since a value knows only its parent.
static void format_path(const gltf_value *place, char path[PATH_SIZE]) {
    path[0] = '\0';
    for (; place->parent; place = place->parent) {
        char tail[PATH_SIZE];
        snw_format(tail, sizeof tail, "%s", path);
        bool is_outermost = !place->parent->parent;
        if (place->key)
            snw_format(path, PATH_SIZE, "%s%s%s", is_outermost ? "" : ".", place->key, tail);
        else
            snw_format(path, PATH_SIZE, "[%d]%s", place->index, tail);
    }
}

bool snw_gltf_fail(gltf_reader *reader, const gltf_value *place, snw_status status, const char *format, ...) {
    if (reader->failed)
        return false;
    reader->failed = true;
    char message[sizeof(snw_error)], path[PATH_SIZE];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    format_path(place, path);
    return snw_import_fail(reader->import, status, "%s: %s", path, message);
}

bool snw_gltf_forgive(gltf_reader *reader) {
    snw_import *import = reader->import;
    if (!reader->failed || import->arena->failed || import->error->status == SNW_ERROR_MEMORY)
        return false;
    snw_report_format(import->desc->report, SNW_WARNING, "%s; it is left out", import->error->message);
    *import->error = (snw_error){.status = SNW_OK};
    reader->failed = false;
    return true;
}

void *snw_gltf_allocate(gltf_reader *reader, size_t count, size_t size) {
    if (reader->failed)
        return NULL;
    void *memory = snw_arena_allocate(reader->import->arena, count, size);
    if (!memory) {
        snw_import_fail_memory(reader->import);
        reader->failed = true;
    }
    return memory;
}

gltf_value snw_gltf_member(const gltf_value *object, const char *key) {
    const json_t *json = json_object_get(object->json, key);
    return (gltf_value){.json = json_is_null(json) ? NULL : json, .parent = object, .key = key};
}

gltf_value snw_gltf_array(gltf_reader *reader, const gltf_value *object, const char *key) {
    gltf_value array = snw_gltf_member(object, key);
    if (array.json && !json_is_array(array.json))
        snw_gltf_fail(reader, &array, SNW_ERROR_DATA, "must be an array");
    return array;
}

gltf_value snw_gltf_item(const gltf_value *array, int32_t index) {
    return (gltf_value){.json = json_array_get(array->json, (size_t)index), .parent = array, .index = index};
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
    if (!value.json && fallback != GLTF_REQUIRED)
        return fallback;
    if (is_whole(value.json, most))
        return (int32_t)json_number_value(value.json);
    snw_status status = json_number_value(value.json) > most ? SNW_ERROR_LIMIT : SNW_ERROR_DATA;
    snw_gltf_fail(reader, &value, status, "%smust be a whole number from 0 to %d", value.json ? "" : "is missing, and ",
                  most);
    return 0;
}

static gltf_value no_item(const gltf_value *array) {
    return (gltf_value){.parent = array, .index = SNW_NONE};
}

gltf_value snw_gltf_follow(gltf_reader *reader, gltf_value reference, const gltf_value *array) {
    if (is_whole(reference.json, snw_gltf_length(array) - 1))
        return snw_gltf_item(array, (int32_t)json_number_value(reference.json));
    snw_gltf_fail(reader, &reference, SNW_ERROR_DATA, "%smust be the index of one of the file's %d %s",
                  reference.json ? "" : "is missing, and ", snw_gltf_length(array), array->key);
    return no_item(array);
}

gltf_value snw_gltf_follow_optional(gltf_reader *reader, gltf_value reference, const gltf_value *array) {
    return reference.json ? snw_gltf_follow(reader, reference, array) : no_item(array);
}

const char *snw_gltf_string(gltf_reader *reader, const gltf_value *object, const char *key, const char *fallback) {
    gltf_value value = snw_gltf_member(object, key);
    if (!value.json)
        return fallback;
    const char *text = json_string_value(value.json);
    if (!text) {
        snw_gltf_fail(reader, &value, SNW_ERROR_DATA, "must be a string");
        return fallback;
    }
    // Some exporters write a name's terminator too, which loses nothing.
    for (size_t i = strlen(text); i < json_string_length(value.json); i++)
        if (text[i])
            snw_gltf_fail(reader, &value, SNW_ERROR_DATA, "cannot hold the character \\u0000; remove it");
    return text;
}

static bool is_float(const json_t *json) {
    return json_is_number(json) && fabs(json_number_value(json)) <= SNW_MAX_MAGNITUDE;
}

static bool are_floats(const json_t *array, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!is_float(json_array_get(array, (size_t)i)))
            return false;
    return json_array_size(array) == (size_t)count;
}

void snw_gltf_floats(gltf_reader *reader, const gltf_value *object, const char *key, float *out, int32_t count) {
    gltf_value value = snw_gltf_member(object, key);
    if (!value.json)
        return;
    if (count == GLTF_LONE_NUMBER) {
        if (is_float(value.json))
            *out = (float)json_number_value(value.json);
        else
            snw_gltf_fail(reader, &value, SNW_ERROR_DATA, "must be a number, no larger than 1e12");
    } else if (are_floats(value.json, count)) {
        for (int32_t i = 0; i < count; i++)
            out[i] = (float)json_number_value(json_array_get(value.json, (size_t)i));
    } else {
        snw_gltf_fail(reader, &value, SNW_ERROR_DATA, "must be %d numbers, none larger than 1e12", count);
    }
}
