#include "game/game.h"

#include <stdarg.h>
#include <stdio.h>

void *game_fail(snw_error *error, snw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return NULL;
}
