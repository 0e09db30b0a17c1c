// Taking paths apart, and finding the way from one file to another.
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// What follows the last slash.
const char *cli_file_name(const char *path);

// `extension` includes its dot. Case is ignored.
bool cli_has_extension(const char *path, const char *extension);

// Whether two paths lead to one file, or would once it is written.
bool cli_is_same_file(const char *a, const char *b);

// How a file at `from` would name the file `to`, for the caller to free. `from` need not exist yet. NULL if its folder
// or `to` is missing, or memory runs out.
char *cli_relative_path(const char *from, const char *to);

#ifdef __cplusplus
}
#endif
#endif
