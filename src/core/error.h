// Filling errors and reports, and reading descriptors of any release's size.
#ifndef SNW_CORE_ERROR_H
#define SNW_CORE_ERROR_H

#include "sinew/base.h"

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define SNW_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define SNW_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define SNW_PRINTF(string, first)
#endif

// Like vsnprintf, but never cuts a UTF-8 character in two.
void snw_format_list(char *out, size_t capacity, const char *format, va_list arguments) SNW_PRINTF(3, 0);
void snw_format(char *out, size_t capacity, const char *format, ...) SNW_PRINTF(3, 4);

// These fill `error` unless it is NULL, and return the status, so a function that returns a status can end with one.
// A function that returns a pointer calls one and then returns NULL.
snw_status snw_set_error(snw_error *error, snw_status status, const char *format, ...) SNW_PRINTF(3, 4);
#define snw_set_memory_error(error) snw_set_error(error, SNW_ERROR_MEMORY, "out of memory")

// The same for a function that returns whether it succeeded. They are macros so that the compiler sees the `false`,
// and knows that the function's outputs will not be read.
#define snw_fail(...) (snw_set_error(__VA_ARGS__), false)
#define snw_fail_memory(error) (snw_set_memory_error(error), false)

// A caller may leave any name NULL.
static inline const char *snw_name_or_empty(const char *name) {
    return name ? name : "";
}

// Puts "PLACE: " in front of an error's message.
void snw_error_prefix(snw_error *error, const char *format, ...) SNW_PRINTF(2, 3);

// Accepts a NULL report.
void snw_report_format(snw_report *report, snw_severity severity, const char *format, ...) SNW_PRINTF(3, 4);

// Copies the caller's descriptor into one of this release's size, zeroing the fields that it lacks. NULL is all
// defaults. Fails if the size is not set, or if a newer caller has set fields that this release does not know.
bool snw_read_desc(void *out, size_t size, const void *desc, const char *type, snw_error *error);
#define SNW_READ_DESC(type, out, desc, error) snw_read_desc(out, sizeof(type), desc, #type, error)

// The `size` of a descriptor that the library hands out. A program that was built against the first release may copy it
// into a smaller struct and pass that back, so it must not claim the fields that were added since.
#define SNW_RELEASED_SIZE(type, first_added_field) ((uint32_t)offsetof(type, first_added_field))

// Checks that a count is within 0..limit, and that there is an array if it is not zero.
bool snw_check_array(const void *items, int64_t count, int64_t limit, const char *what, snw_error *error);

#endif
