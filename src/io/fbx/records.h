// The tree of named records that both encodings of FBX hold, and the values in it.
#ifndef SNW_IO_FBX_RECORDS_H
#define SNW_IO_FBX_RECORDS_H

#include "core/assert.h"
#include "io/scene/scene.h"

#include <string.h>

typedef enum fbx_type {
    FBX_INTEGER,
    FBX_REAL,
    FBX_STRING,
    FBX_BYTE_ARRAY,
    FBX_INT32_ARRAY,
    FBX_INT64_ARRAY,
    FBX_FLOAT_ARRAY,
    FBX_DOUBLE_ARRAY,
} fbx_type;

typedef struct fbx_value {
    union {
        int64_t integer; // also a bare letter
        double real;
        const uint8_t *bytes;
    };
    uint32_t size;  // of `bytes`
    uint32_t count; // of an array's elements
    fbx_type type;
    bool deflated;
} fbx_value;

typedef struct fbx_record {
    const char *name; // not terminated
    fbx_value *values;
    struct fbx_record *child, *next;
    size_t place; // a line of text, or a byte of a binary file
    int32_t name_length, value_count;
} fbx_record;

// A deflated array, and what it became.
typedef struct fbx_inflation {
    fbx_value from, to;
} fbx_inflation;

typedef struct fbx_file {
    snw_import *import;
    snw_arena *arena;
    fbx_record root;
    int32_t version;
    bool is_binary, is_big_endian;
    struct z_stream_s *inflater;
    fbx_inflation latest[FBX_DOUBLE_ARRAY - FBX_BYTE_ARRAY + 1]; // of each type of array
} fbx_file;

// A record's numbers, whether it holds them as one array or, before version 7, as many values.
typedef struct fbx_array {
    const uint8_t *bytes;    // if `type` is a type of array; in this machine's byte order, but not aligned
    const fbx_value *values; // otherwise
    fbx_type type;
    int32_t count;
} fbx_array;

bool snw_fbx_is_binary(const uint8_t *bytes, size_t size);
bool snw_fbx_parse_binary(fbx_file *file);
bool snw_fbx_is_text(const uint8_t *bytes, size_t size);
bool snw_fbx_parse_text(fbx_file *file);

// Fails at the place of `record`, which may be NULL.
void snw_fbx_set_error(fbx_file *file, const fbx_record *record, snw_status status, const char *format, ...)
    SNW_PRINTF(4, 5);
#define snw_fbx_fail(file, record, ...) (snw_fbx_set_error(file, record, SNW_ERROR_DATA, __VA_ARGS__), false)
#define snw_fbx_fail_limit(file, record, ...) (snw_fbx_set_error(file, record, SNW_ERROR_LIMIT, __VA_ARGS__), false)
#define snw_fbx_fail_memory(file) (snw_import_fail_memory((file)->import), false)

// Fails if any allocation has, so that a run of them can be checked once.
static inline bool snw_fbx_check_memory(fbx_file *file) {
    if (file->arena->failed)
        return snw_fbx_fail_memory(file);
    return true;
}

// These accept a NULL record, and treat a value of the wrong type as missing.
const fbx_record *snw_fbx_child(const fbx_record *record, const char *name);
const fbx_value *snw_fbx_string(const fbx_record *record, int32_t index);
bool snw_fbx_string_is(const fbx_record *record, int32_t index, const char *text);
double snw_fbx_number(const fbx_record *record, int32_t index, double fallback);

// A terminated copy, or "" if the string is missing or the arena fails.
const char *snw_fbx_text(fbx_file *file, const fbx_record *record, int32_t index);

// The same, less the class that FBX attaches to an object's name.
const char *snw_fbx_name(fbx_file *file, const fbx_record *record, int32_t index);

// The numbers of the child called `name`; none if it is missing. An array is inflated when it is first asked for.
bool snw_fbx_array(fbx_file *file, const fbx_record *parent, const char *name, fbx_array *out);

static inline bool snw_fbx_is(const fbx_record *record, const char *name) {
    size_t length = strlen(name);
    return (size_t)record->name_length == length && memcmp(record->name, name, length) == 0;
}

// The first of a record's children, or NULL. The record may be NULL too.
static inline const fbx_record *snw_fbx_children(const fbx_record *record) {
    return record ? record->child : NULL;
}

// Version 7 names objects by number, and keeps meshes, shapes and curves in objects of their own.
static inline bool snw_fbx_is_legacy(const fbx_file *file) {
    return file->version < 7000;
}

static inline bool snw_fbx_is_array(fbx_type type) {
    return type >= FBX_BYTE_ARRAY;
}

static inline size_t snw_fbx_element_size(fbx_type type) {
    static const uint8_t sizes[] = {[FBX_BYTE_ARRAY] = 1,
                                    [FBX_INT32_ARRAY] = 4,
                                    [FBX_INT64_ARRAY] = 8,
                                    [FBX_FLOAT_ARRAY] = 4,
                                    [FBX_DOUBLE_ARRAY] = 8};
    SNW_ASSERT(snw_fbx_is_array(type));
    return sizes[type];
}

static inline double snw_fbx_value_number(const fbx_value *value, double fallback) {
    if (value->type == FBX_REAL)
        return value->real;
    if (value->type == FBX_INTEGER)
        return (double)value->integer;
    return fallback;
}

static inline double snw_fbx_at(const fbx_array *array, int32_t index) {
    SNW_ASSERT(index >= 0 && index < array->count);
    union {
        int32_t int32;
        int64_t int64;
        float single;
        double real;
    } element;
    switch (array->type) {
    case FBX_DOUBLE_ARRAY:
        memcpy(&element.real, array->bytes + (size_t)index * 8, 8);
        return element.real;
    case FBX_INT64_ARRAY:
        memcpy(&element.int64, array->bytes + (size_t)index * 8, 8);
        return (double)element.int64;
    case FBX_FLOAT_ARRAY:
        memcpy(&element.single, array->bytes + (size_t)index * 4, 4);
        return element.single;
    case FBX_INT32_ARRAY:
        memcpy(&element.int32, array->bytes + (size_t)index * 4, 4);
        return element.int32;
    case FBX_BYTE_ARRAY:
        return array->bytes[index];
    default:
        return snw_fbx_value_number(&array->values[index], 0);
    }
}

// What does not fit becomes INT32_MIN, which no range check accepts.
static inline int32_t snw_fbx_to_integer(double value) {
    return value >= INT32_MIN && value <= INT32_MAX ? (int32_t)value : INT32_MIN;
}

static inline int32_t snw_fbx_integer_at(const fbx_array *array, int32_t index) {
    return snw_fbx_to_integer(snw_fbx_at(array, index));
}

static inline snw_vec3 snw_fbx_vec3_at(const fbx_array *array, int32_t index) {
    return snw_vec3_make((float)snw_fbx_at(array, 3 * index), (float)snw_fbx_at(array, 3 * index + 1),
                         (float)snw_fbx_at(array, 3 * index + 2));
}

#endif
