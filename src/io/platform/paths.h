// The paths that files give for one another, as text. Either kind of slash may part their folders.
#ifndef SNW_IO_PATHS_H
#define SNW_IO_PATHS_H

#include "core/memory.h"

// What follows the last slash or backslash.
const char *snw_path_name(const char *path);

bool snw_path_is_url(const char *reference);
bool snw_path_is_absolute(const char *path);

// Joins a reference to the folder of `base`. An absolute one keeps only its name, and a URL is an error. Returns NULL
// without an error if the arena fails.
const char *snw_path_resolve(snw_arena *arena, const char *base, const char *reference, snw_error *error);

// A path without its "." parts, and with each ".." taken out with the folder before it. That is right unless the folder
// is a symbolic link, so it serves to compare paths and not to open them. NULL if the arena fails.
const char *snw_path_simplify(snw_arena *arena, const char *path);

#endif
