// The files that a clip or a mask of a graph is written in.
#ifndef VIEWER_MODEL_ORIGINS_H
#define VIEWER_MODEL_ORIGINS_H

#include "viewer/model/edits.h"

#include "sinew/limits.h"

#ifdef __cplusplus
extern "C" {
#endif

// A file that has the part comes before those that it extends, and its keys win.
typedef struct origins {
    edited_file *files[SNW_MAX_NESTING + 1];
    int32_t count;
    const char *section, *name;
} origins;

// `where` is that of the part's record, in the graph that was loaded from `graph_path`. It keeps the last two strings.
bool origins_find(origins *o, edits *e, const char *graph_path, const char *where, const char *section,
                  const char *name, snw_error *error);

// Of a key of the part in one of its files, or of the whole part for a NULL key.
entry_address origins_address(const origins *o, int32_t file, const char *key);

// The first file whose part has a key, or SNW_NONE if none has, or that one removes it with a null.
int32_t origins_file_with(const origins *o, const char *key);

// The key's value in that file, or NULL.
const json_t *origins_value(const origins *o, const char *key);

#ifdef __cplusplus
}
#endif
#endif
