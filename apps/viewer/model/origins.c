#include "viewer/model/origins.h"

#include "common/paths.h"
#include "viewer/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

entry_address origins_address(const origins *o, int32_t file, const char *key) {
    return (entry_address){.file = o->files[file], .keys = {o->section, o->name, key}};
}

// A `where` is "clips.walk" in the graph's own file, and "base.json: clips.walk" in another. The caller frees the path.
static char *file_of_where(const origins *o, const char *graph_path, const char *where) {
    size_t own_length = strlen(": .") + strlen(o->section) + strlen(o->name);
    if (strlen(where) <= own_length)
        return strdup(graph_path);
    char *path = strdup(where);
    if (path)
        path[strlen(where) - own_length] = 0;
    return path;
}

bool origins_find(origins *o, edits *e, const char *graph_path, const char *where, const char *section,
                  const char *name, snw_error *error) {
    *o = (origins){.section = section, .name = name};
    if (!where || !graph_path)
        return viewer_fail(error, graph_path, "only a graph that is written in JSON can be changed");
    char *path = file_of_where(o, graph_path, where);
    for (int32_t depth = 0; path && depth <= SNW_MAX_NESTING; depth++) {
        edited_file *file = edits_open(e, path, true, error);
        free(path);
        if (!file)
            return false;
        o->files[o->count] = file;
        const json_t *part = edits_get(origins_address(o, o->count, NULL));
        if (json_is_object(part))
            o->count++;
        const char *base = json_string_value(json_object_get(file->value, "extends"));
        path = base && !json_is_null(part) ? cli_path_as_loaded(file->path, base) : NULL;
    }
    free(path);
    return o->count > 0 || viewer_fail(error, where, "its file no longer has it");
}

int32_t origins_file_with(const origins *o, const char *key) {
    for (int32_t file = 0; file < o->count; file++) {
        const json_t *value = edits_get(origins_address(o, file, key));
        if (value)
            return json_is_null(value) ? SNW_NONE : file;
    }
    return SNW_NONE;
}

const json_t *origins_value(const origins *o, const char *key) {
    int32_t file = origins_file_with(o, key);
    return file == SNW_NONE ? NULL : edits_get(origins_address(o, file, key));
}
