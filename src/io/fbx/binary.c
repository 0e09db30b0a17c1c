// Binary FBX into records. Strings and arrays stay where they are in the file. After the magic, a byte for the byte
// order and four for the version, the file is a list of records, each of which is
//
//     end | value count | size of the values | name's length | name | values | child records
//
// `end` counts from the start of the file. The first three fields are 4 bytes each, or 8 from version 7.5. A value is a
// letter for its type and then its bytes. A record that is all zeros ends a list.
#include "io/fbx/records.h"

#include "sinew/limits.h"

static const char magic[] = "Kaydara FBX Binary  \0\x1a";
enum { MAGIC_SIZE = sizeof magic - 1, HEADER_SIZE = MAGIC_SIZE + 5, FIRST_WIDE_VERSION = 7500 };

typedef struct cursor {
    fbx_file *file;
    const uint8_t *bytes;
    size_t at, end;
    bool overran; // reads past the end give zero, so that a run of them is checked once
} cursor;

bool snw_fbx_is_binary(const uint8_t *bytes, size_t size) {
    return size >= MAGIC_SIZE && memcmp(bytes, magic, MAGIC_SIZE) == 0;
}

static const uint8_t *read_bytes(cursor *c, uint64_t size) {
    SNW_ASSERT(c->at <= c->end);
    if (size > c->end - c->at) {
        c->overran = true;
        return NULL;
    }
    c->at += (size_t)size;
    return c->bytes + c->at - size;
}

static uint64_t read_unsigned(cursor *c, size_t size) {
    const uint8_t *bytes = read_bytes(c, size);
    if (!bytes)
        return 0;
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[c->file->is_big_endian ? i : size - 1 - i];
    return value;
}

static fbx_value read_integer(cursor *c, size_t size) {
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    uint64_t sign_extended = (read_unsigned(c, size) ^ sign) - sign;
    return (fbx_value){.type = FBX_INTEGER, .integer = (int64_t)sign_extended};
}

static fbx_value read_float(cursor *c) {
    uint32_t bits = (uint32_t)read_unsigned(c, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return (fbx_value){.type = FBX_REAL, .real = value};
}

static fbx_value read_double(cursor *c) {
    uint64_t bits = read_unsigned(c, 8);
    fbx_value value = {.type = FBX_REAL};
    memcpy(&value.real, &bits, sizeof value.real);
    return value;
}

static bool parse_array(cursor *c, const fbx_record *record, fbx_type type, fbx_value *value) {
    enum { PLAIN = 0, DEFLATED = 1 };
    value->type = type;
    value->count = (uint32_t)read_unsigned(c, 4);
    uint64_t encoding = read_unsigned(c, 4);
    value->size = (uint32_t)read_unsigned(c, 4);
    value->bytes = read_bytes(c, value->size);
    value->deflated = encoding == DEFLATED;
    if (c->overran) // which parse_values reports
        return true;
    if (encoding != PLAIN && encoding != DEFLATED)
        return snw_fbx_fail(c->file, record, "an array has the unknown encoding %u", (unsigned)encoding);
    if (value->count > INT32_MAX)
        return snw_fbx_fail_limit(c->file, record, "an array has %u numbers", value->count);
    if (!value->deflated && (uint64_t)value->count * snw_fbx_element_size(type) != value->size)
        return snw_fbx_fail(c->file, record, "an array of %u numbers has %u bytes", value->count, value->size);
    return true;
}

static bool parse_value(cursor *c, const fbx_record *record, fbx_value *value) {
    int code = (int)read_unsigned(c, 1);
    switch (code) {
    case 'B':
    case 'C':
    case 'Z':
        *value = read_integer(c, 1);
        return true;
    case 'Y':
        *value = read_integer(c, 2);
        return true;
    case 'I':
        *value = read_integer(c, 4);
        return true;
    case 'L':
        *value = read_integer(c, 8);
        return true;
    case 'F':
        *value = read_float(c);
        return true;
    case 'D':
        *value = read_double(c);
        return true;
    case 'R':
    case 'S':
        value->type = FBX_STRING;
        value->size = (uint32_t)read_unsigned(c, 4);
        value->bytes = read_bytes(c, value->size);
        return true;
    case 'b':
    case 'c':
        return parse_array(c, record, FBX_BYTE_ARRAY, value);
    case 'i':
        return parse_array(c, record, FBX_INT32_ARRAY, value);
    case 'l':
        return parse_array(c, record, FBX_INT64_ARRAY, value);
    case 'f':
        return parse_array(c, record, FBX_FLOAT_ARRAY, value);
    case 'd':
        return parse_array(c, record, FBX_DOUBLE_ARRAY, value);
    default:
        if (c->overran)
            return true;
        return snw_fbx_fail(c->file, record, "a value has the unknown type 0x%02x", (unsigned)code);
    }
}

static bool parse_values(cursor c, fbx_record *record, uint64_t count) {
    // The smallest value takes two bytes.
    if (count > (c.end - c.at) / 2 || count > INT32_MAX)
        return snw_fbx_fail(c.file, record, "a record claims more values than it has room for");
    record->values = SNW_NEW(c.file->arena, fbx_value, count);
    if (!record->values)
        return snw_fbx_fail_memory(c.file);
    record->value_count = (int32_t)count;
    for (int32_t i = 0; i < record->value_count && !c.overran; i++)
        if (!parse_value(&c, record, &record->values[i]))
            return false;
    if (c.overran)
        return snw_fbx_fail(c.file, record, "a value runs past the end of its record");
    return true;
}

static bool parse_children(cursor c, fbx_record *parent, int32_t depth) {
    size_t width = c.file->version >= FIRST_WIDE_VERSION ? 8 : 4;
    fbx_record **tail = &parent->child;
    // Only the outermost list must end with an empty record, since nothing else says where it stops.
    while (depth == 0 || c.at < c.end) {
        fbx_record header = {.place = c.at};
        uint64_t end = read_unsigned(&c, width);
        uint64_t value_count = read_unsigned(&c, width);
        uint64_t values_size = read_unsigned(&c, width);
        header.name_length = (int32_t)read_unsigned(&c, 1);
        header.name = (const char *)read_bytes(&c, (uint64_t)header.name_length);
        cursor values = c;
        read_bytes(&c, values_size);
        values.end = c.at;
        if (!c.overran && end == 0 && header.name_length == 0)
            return true;
        // Some writers leave the end at zero for a record without children.
        if (end == 0)
            end = c.at;
        if (c.overran || end > c.end || end < c.at)
            return snw_fbx_fail(c.file, &header, "%s",
                                depth ? "a record does not fit in its parent" : "the file is cut short or damaged");
        if (depth >= SNW_MAX_FBX_NESTING)
            return snw_fbx_fail_limit(c.file, &header, "records nest more than %d deep", SNW_MAX_FBX_NESTING);
        fbx_record *record = SNW_COPY(c.file->arena, fbx_record, &header, 1);
        if (!record)
            return snw_fbx_fail_memory(c.file);
        *tail = record;
        tail = &record->next;
        cursor children = {.file = c.file, .bytes = c.bytes, .at = c.at, .end = (size_t)end};
        if (!parse_values(values, record, value_count) || !parse_children(children, record, depth + 1))
            return false;
        c.at = (size_t)end;
    }
    return true;
}

bool snw_fbx_parse_binary(fbx_file *file) {
    file->is_binary = true;
    if (file->import->size < HEADER_SIZE)
        return snw_fbx_fail(file, NULL, "the file is cut short in its header");
    cursor c = {.file = file, .bytes = file->import->bytes, .at = MAGIC_SIZE, .end = file->import->size};
    file->is_big_endian = read_unsigned(&c, 1) != 0;
    file->version = (int32_t)(read_unsigned(&c, 4) & INT32_MAX);
    return parse_children(c, &file->root, 0);
}
