#ifndef VIEWER_FAIL_H
#define VIEWER_FAIL_H

#include "sinew/base.h"

#ifdef __cplusplus
extern "C" {
#endif

// Fills `error` with "subject: message", or with the message alone if `subject` is NULL, and returns false.
bool viewer_fail(snw_error *error, const char *subject, const char *message);

#ifdef __cplusplus
}
#endif
#endif
