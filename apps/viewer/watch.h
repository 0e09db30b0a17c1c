// Noticing that files have changed, by asking the file system each time.
#ifndef VIEWER_WATCH_H
#define VIEWER_WATCH_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Zeroed, it is empty.
typedef struct watch_list {
    struct watched_file *files;
    int32_t count;
} watch_list;

// The file need not exist. Without the memory for it, it is not watched.
void watch_add(watch_list *list, const char *path);
void watch_free(watch_list *list);

// Whether any file has changed, appeared or gone since it was added, or since the last reset.
bool watch_has_changed(const watch_list *list);
void watch_reset(watch_list *list);

#ifdef __cplusplus
}
#endif
#endif
