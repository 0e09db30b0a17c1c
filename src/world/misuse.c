#include "world/misuse.h"

snw_status snw_refuse(const snw_world *world, const char *call, snw_status status, const char *format, ...) {
    if (!world->desc.on_misuse)
        return status;
    snw_error error = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    snw_error_prefix(&error, "%s", call);
    world->desc.on_misuse(world->desc.misuse_user, &error);
    return status;
}

snw_status snw_refuse_handle(const snw_world *world, const char *call, snw_instance instance) {
    if (instance.id == 0)
        return snw_refuse(world, call, SNW_ERROR_STALE, "the handle is zero, as a failed snw_spawn returns");
    return snw_refuse(world, call, SNW_ERROR_STALE, "the instance has been killed, or belongs to another world");
}

snw_status snw_refuse_index(const snw_world *world, const char *call, const char *what, int32_t index, int32_t count) {
    if (index == SNW_NONE)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "the %s is SNW_NONE; is its name misspelt?", what);
    return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "there is no %s %d; the instance's graph has %d", what, index,
                      count);
}

snw_status snw_refuse_seconds(const snw_world *world, const char *call, const char *what, float seconds) {
    return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`%s` is %g, but must be from 0 to %d seconds", what,
                      (double)seconds, SNW_MAX_STEP_SECONDS);
}
