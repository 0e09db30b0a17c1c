// What a reader can do with the file that it is given: fail, warn, report progress, and count memory against the limit.
#include "core/assert.h"
#include "io/load/load.h"

static void fail_list(snw_import *import, int64_t line, snw_status status, const char *format, va_list arguments)
    SNW_PRINTF(4, 0);

static void fail_list(snw_import *import, int64_t line, snw_status status, const char *format, va_list arguments) {
    char message[sizeof import->error->message];
    snw_format_list(message, sizeof message, format, arguments);
    if (line > 0)
        snw_set_error(import->error, status, "%s:%lld: %s", import->name, (long long)line, message);
    else
        snw_set_error(import->error, status, "%s: %s", import->name, message);
}

bool snw_import_fail(snw_import *import, snw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_list(import, 0, status, format, arguments);
    va_end(arguments);
    return false;
}

bool snw_import_fail_at(snw_import *import, int64_t line, snw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_list(import, line, status, format, arguments);
    va_end(arguments);
    return false;
}

bool snw_import_fail_memory(snw_import *import) {
    if (!import->arena->over_limit)
        return snw_import_fail(import, SNW_ERROR_MEMORY, "out of memory");
    return snw_import_fail(import, SNW_ERROR_LIMIT, "its contents need more than %zu MB of memory, " SNW_LIMIT_ADVICE,
                           snw_loader_allowance(import->loader) / 1000000);
}

bool snw_import_has_room(snw_import *import, uint64_t bytes) {
    snw_arena *arena = import->arena;
    SNW_ASSERT(arena->limit > 0); // which would mean no limit
    if (bytes < arena->limit - arena->total)
        return true;
    arena->failed = true;
    arena->over_limit = true;
    return snw_import_fail_memory(import);
}

bool snw_import_charge(snw_import *import, uint64_t bytes) {
    if (!snw_import_has_room(import, bytes))
        return false;
    import->arena->limit -= (size_t)bytes;
    import->loader->charged += (size_t)bytes;
    return true;
}

bool snw_import_blame(snw_import *import, const char *kind, const char *name) {
    // What is a bad argument to the runtime came from the file.
    if (import->error->status == SNW_ERROR_ARGUMENT)
        import->error->status = SNW_ERROR_DATA;
    if (kind)
        snw_error_prefix(import->error, "%s \"%.200s\"", kind, name);
    snw_error_prefix(import->error, "%s", import->name);
    return false;
}

void snw_import_warn(snw_import *import, const char *format, ...) {
    char message[sizeof import->error->message];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_report_format(import->desc->report, SNW_WARNING, "%s: %s", import->name, message);
}

void snw_import_progress(snw_import *import, const char *stage, float fraction) {
    if (import->desc->progress)
        import->desc->progress(import->desc->user, stage, fraction);
}
