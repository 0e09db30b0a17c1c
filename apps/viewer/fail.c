#include "viewer/fail.h"

#include <stdio.h>

bool viewer_fail(snw_error *error, const char *subject, const char *message) {
    error->status = SNW_ERROR_ARGUMENT;
    if (subject)
        snprintf(error->message, sizeof error->message, "%.400s: %.600s", subject, message);
    else
        snprintf(error->message, sizeof error->message, "%.600s", message);
    return false;
}
