/// Conventions that the whole API shares: errors, reports, allocators and descriptors.
///
/// - Units are metres, seconds and radians. Space is right-handed with Y up, unless a load asks for another convention.
/// - A descriptor begins with its own size, and its zeroed fields are defaults. Write one with SNW_DESC in C, or zero
///   it and set `size` in other languages. A call copies what it keeps, so the descriptor's memory stays yours.
/// - A call that fails changes nothing. It returns NULL or a status, and fills `error` if that is not NULL.
/// - Assets are immutable, and any number of threads may read them. Each keeps alive what it refers to, so they can be
///   destroyed in any order. Destroying NULL does nothing.
#ifndef SINEW_BASE_H
#define SINEW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SNW_VERSION "0.1.0"

#if defined(_WIN32) && defined(SNW_BUILD_SHARED)
#define SNW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SNW_API __attribute__((visibility("default")))
#else
#define SNW_API
#endif

/// A pointer to a descriptor with its size filled in: `SNW_DESC(snw_world_desc, .max_instances = 1000)`.
#define SNW_DESC(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

/// The index that a search returns when it finds nothing, and the parent of a root joint.
#define SNW_NONE (-1)

#ifdef __cplusplus
extern "C" {
#endif

typedef enum snw_status {
    SNW_OK = 0,
    SNW_ERROR_ARGUMENT = 1,    ///< The caller passed a value that the call does not accept.
    SNW_ERROR_MEMORY = 2,      ///< An allocation failed.
    SNW_ERROR_FILE = 3,        ///< A file could not be read or written.
    SNW_ERROR_DATA = 4,        ///< The input is malformed or contradicts itself.
    SNW_ERROR_UNSUPPORTED = 5, ///< The input is valid, but needs something that this build lacks.
    SNW_ERROR_LIMIT = 6,       ///< The input is past a limit of sinew/limits.h.
    SNW_ERROR_STALE = 7,       ///< The handle's instance has been killed.
    SNW_ERROR_FULL = 8,        ///< A world or a buffer has no room.
} snw_status;

typedef struct snw_error {
    snw_status status;
    char message[1020]; ///< UTF-8. It names the file, the place and the cause, where it knows them.
} snw_error;

/// Where an object's memory comes from. A NULL allocator in a descriptor means the C library's.
typedef struct snw_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment); ///< Returns NULL on failure.
    void (*release)(void *user, void *memory);
    void *user;
} snw_allocator;

/// Hears how long work is getting on. `fraction` goes from 0 to 1 for each `stage`.
typedef void snw_progress_fn(void *user, const char *stage, float fraction);

typedef enum snw_severity { SNW_NOTE = 0, SNW_WARNING = 1, SNW_FAULT = 2 } snw_severity;

/// A list that collects every warning and fault of the calls that are given it. Use it on one thread at a time.
typedef struct snw_report snw_report;

/// The version of the library that is linked, in the form of SNW_VERSION.
SNW_API const char *snw_version(void);

/// What a status means, in a few words.
SNW_API const char *snw_status_text(snw_status status);

SNW_API snw_report *snw_report_create(const snw_allocator *allocator, snw_error *error);
SNW_API void snw_report_destroy(snw_report *report);

/// Appends a copy of `message`. If there is no room for it, the report ends with a line that says so.
SNW_API void snw_report_add(snw_report *report, snw_severity severity, const char *message);

SNW_API int32_t snw_report_count(const snw_report *report);

/// The text of a line, valid until the report is destroyed, or NULL if there is no such line.
SNW_API const char *snw_report_message(const snw_report *report, int32_t index);
SNW_API snw_severity snw_report_severity(const snw_report *report, int32_t index);

/// The index of the one of `names` that `name` most likely means, for a message such as `did you mean "attack"?`, or
/// SNW_NONE if none is near. It forgives case, slips of the hand, a missing part, and a prefix such as "mixamorig:".
/// An equal name is the nearest of all. Which other names count as near may improve in later releases, so offer the
/// answer to a person, and do not act on it.
///
/// Each name is judged alone, a tie goes to the earliest, and NULL is near nothing. So names that do not lie in an
/// array can be given two at a time: the best so far, and the next. Any thread may call this; it does not allocate.
SNW_API int32_t snw_nearest_name(const char *name, const char *const *names, int32_t count);

#ifdef __cplusplus
}
#endif
#endif
