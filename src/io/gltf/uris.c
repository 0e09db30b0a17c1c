// The URIs of buffers and images: relative paths, and data URIs that hold the bytes themselves.
#include "io/gltf/reader.h"
#include "io/load/base64.h"
#include "io/load/text.h"

#include <string.h>

static int32_t hex_digit(char c) {
    char lower = snw_ascii_lower(c);
    if (lower >= '0' && lower <= '9')
        return lower - '0';
    if (lower >= 'a' && lower <= 'f')
        return lower - 'a' + 10;
    return SNW_NONE;
}

// The byte that an escape such as "%20" stands for, or SNW_NONE if the text does not begin with one.
static int32_t escaped_byte(const char *text) {
    if (text[0] != '%' || hex_digit(text[1]) == SNW_NONE || hex_digit(text[2]) == SNW_NONE)
        return SNW_NONE;
    return hex_digit(text[1]) * 16 + hex_digit(text[2]);
}

static const char *skip_controls(const char *uri) {
    while (*uri && (uint8_t)*uri <= ' ')
        uri++;
    return uri;
}

// Leaves out what the specification asks a reader to: spaces and controls at the ends, tabs and line breaks.
static char *decode_uri(gltf_reader *reader, const char *uri, bool allows_nul, size_t *size) {
    uri = skip_controls(uri);
    const char *end = uri + strlen(uri);
    while (end > uri && (uint8_t)end[-1] <= ' ')
        end--;
    *size = 0;
    char *text = snw_gltf_allocate(reader, (size_t)(end - uri) + 1, 1);
    if (!text)
        return NULL;
    for (const char *c = uri; c < end; c++) {
        int32_t byte = escaped_byte(c);
        if (byte > 0 || (byte == 0 && allows_nul)) {
            text[(*size)++] = (char)byte;
            c += 2;
        } else if (*c != '\t' && *c != '\n' && *c != '\r') {
            text[(*size)++] = *c;
        }
    }
    return text;
}

const char *snw_gltf_uri_path(gltf_reader *reader, const char *uri) {
    size_t size;
    return decode_uri(reader, uri, false, &size);
}

bool snw_gltf_is_data_uri(const char *uri) {
    return snw_starts_with_any_case(skip_controls(uri), "data:");
}

// "data:MEDIA_TYPE,ESCAPED_BYTES" or "data:MEDIA_TYPE;base64,DIGITS"
gltf_bytes snw_gltf_data_uri(gltf_reader *reader, const gltf_value *place, const char *uri) {
    static const char marker[] = ";base64";
    size_t size;
    char *text = decode_uri(reader, uri, true, &size);
    if (!text)
        return (gltf_bytes){0};
    char *comma = strchr(text, ',');
    if (!comma) {
        snw_gltf_fail(reader, place, SNW_ERROR_DATA, "its data URI has no comma before its data");
        return (gltf_bytes){0};
    }
    size_t header_length = (size_t)(comma - text);
    uint8_t *data = (uint8_t *)comma + 1;
    size -= header_length + 1;
    bool is_base64 = header_length >= strlen(marker) && snw_starts_with_any_case(comma - strlen(marker), marker);
    if (is_base64 && !snw_base64_decode(data, size, SNW_BASE64_STRICT, data, &size)) {
        snw_gltf_fail(reader, place, SNW_ERROR_DATA, "its data URI is not base64");
        return (gltf_bytes){0};
    }
    return (gltf_bytes){.bytes = data, .size = size};
}
