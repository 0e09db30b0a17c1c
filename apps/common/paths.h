// Taking paths apart, and finding the way from one file to another.
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// What follows its folders.
const char *cli_file_name(const char *path);

// `extension` includes its dot. Case is ignored.
bool cli_has_extension(const char *path, const char *extension);

// Where a path leads that is written inside `file`, for the caller to free. One that was typed on Windows also serves
// elsewhere. NULL if memory runs out.
char *cli_path_beside(const char *file, const char *reference);

// The same by a load's rule, which keeps only the name of an absolute path.
char *cli_path_as_loaded(const char *file, const char *reference);

bool cli_exists(const char *path);

typedef struct cli_file_start {
    char bytes[64];
    size_t size; // 0 if the file cannot be read
} cli_file_start;

// Anything but a regular file is left for a load to refuse, as opening it could wait for ever.
cli_file_start cli_read_start(const char *path);

// Whether two paths lead to one file, or would once it is written.
bool cli_is_same_file(const char *a, const char *b);

// How a file at `from` would name the file `to`, for the caller to free. `from` need not exist yet. NULL if its folder
// or `to` is missing, they are on different drives, or memory runs out.
char *cli_relative_path(const char *from, const char *to);

#ifdef __cplusplus
}
#endif
#endif
