// Formatting messages into fixed buffers, and the checks that every descriptor needs. Nothing here allocates, so a
// failure to allocate can be reported too.
#include "core/error.h"

#include "core/assert.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

static bool starts_long_character(char byte) {
    return (uint8_t)byte >= 0xC0;
}

void snw_format_list(char *out, size_t capacity, const char *format, va_list arguments) {
    int length = vsnprintf(out, capacity, format, arguments);
    bool was_cut = length >= 0 && (size_t)length >= capacity;
    if (!was_cut || capacity < 2)
        return;
    // A last character of several bytes may have lost some of them, so it goes whether it did or not.
    size_t last = capacity - 2;
    while (last > 0 && continues_character(out[last]))
        last--;
    if (starts_long_character(out[last]))
        out[last] = 0;
}

void snw_format(char *out, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(out, capacity, format, arguments);
    va_end(arguments);
}

snw_status snw_set_error(snw_error *error, snw_status status, const char *format, ...) {
    if (!error)
        return status;
    snw_error fresh = {.status = status}; // an argument may be the old message
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return status;
}

void snw_error_prefix(snw_error *error, const char *format, ...) {
    if (!error)
        return;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(place, sizeof place, format, arguments);
    va_end(arguments);
    snw_set_error(error, error->status, "%s: %s", place, error->message);
}

void snw_report_format(snw_report *report, snw_severity severity, const char *format, ...) {
    if (!report)
        return;
    char message[sizeof(snw_error)];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_report_add(report, severity, message);
}

bool snw_read_desc(void *out, size_t size, const void *desc, const char *type, snw_error *error) {
    enum { IMPLAUSIBLE_SIZE = 4096 }; // more likely a field that was never set than a descriptor of the future
    memset(out, 0, size);
    if (desc) {
        uint32_t given_size;
        memcpy(&given_size, desc, sizeof given_size);
        if (given_size < sizeof given_size || given_size > IMPLAUSIBLE_SIZE)
            return snw_fail(error, SNW_ERROR_ARGUMENT, "%s.size is %u; set it to sizeof(%s), or use SNW_DESC", type,
                            (unsigned)given_size, type);
        const uint8_t *bytes = desc;
        for (size_t i = size; i < given_size; i++)
            if (bytes[i] != 0)
                return snw_fail(error, SNW_ERROR_UNSUPPORTED, "%s sets a field that is newer than sinew %s", type,
                                SNW_VERSION);
        memcpy(out, desc, given_size < size ? given_size : size);
    }
    uint32_t own_size = (uint32_t)size;
    memcpy(out, &own_size, sizeof own_size);
    return true;
}

bool snw_check_array(const void *items, int64_t count, int64_t limit, const char *what, snw_error *error) {
    if (count < 0)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "the count of %s is negative", what);
    if (count > limit)
        return snw_fail(error, SNW_ERROR_LIMIT, "%lld %s, but the limit is %lld", (long long)count, what,
                        (long long)limit);
    if (count > 0 && !items)
        return snw_fail(error, SNW_ERROR_ARGUMENT, "%lld %s are promised, but their array is NULL", (long long)count,
                        what);
    return true;
}

#if SNW_ASSERTIONS
void snw_assertion_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: sinew's assertion failed: %s\n", file, line, condition);
    abort();
}
#endif
