#include "viewer/watch.h"

#include "io/platform/system.h"

#include <stdlib.h>
#include <string.h>

// Editors that save by renaming change the file's number, and two saves may fall in one second. All zero for a missing
// file.
typedef struct file_stamp {
    uint64_t modified;
    uint64_t number;
    uint64_t size;
} file_stamp;

typedef struct watched_file {
    char *path;
    file_stamp stamp;
} watched_file;

static file_stamp stamp_of(const char *path) {
    snw_file_status status;
    if (!snw_system_look(path, &status))
        return (file_stamp){0};
    return (file_stamp){.modified = status.modified, .number = status.number, .size = status.size};
}

void watch_add(watch_list *list, const char *path) {
    for (int32_t i = 0; i < list->count; i++)
        if (strcmp(list->files[i].path, path) == 0)
            return;
    watched_file *files = realloc(list->files, ((size_t)list->count + 1) * sizeof *files);
    if (!files)
        return;
    list->files = files;
    char *copy = strdup(path);
    if (copy)
        files[list->count++] = (watched_file){.path = copy, .stamp = stamp_of(path)};
}

void watch_free(watch_list *list) {
    for (int32_t i = 0; i < list->count; i++)
        free(list->files[i].path);
    free(list->files);
    *list = (watch_list){0};
}

bool watch_has_changed(const watch_list *list) {
    for (int32_t i = 0; i < list->count; i++) {
        file_stamp now = stamp_of(list->files[i].path);
        if (memcmp(&now, &list->files[i].stamp, sizeof now) != 0)
            return true;
    }
    return false;
}

void watch_reset(watch_list *list) {
    for (int32_t i = 0; i < list->count; i++)
        list->files[i].stamp = stamp_of(list->files[i].path);
}
