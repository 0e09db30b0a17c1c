// A few files in memory beside the samples, for graphs that are in several.
#ifndef TESTS_GRAPH_FILES_H
#define TESTS_GRAPH_FILES_H

#include "io/samples.h"

typedef struct folder {
    sample files[48];
    char paths[48][32];
    int32_t count;
    char opened[4096]; // each path that was, and then a space
} folder;

// It replaces a file of that path, and hides a sample. The bytes must outlive the folder.
static inline void put_bytes(folder *f, const char *path, const void *bytes, size_t size) {
    int32_t i = 0;
    while (i < f->count && strcmp(f->paths[i], path) != 0)
        i++;
    assert_in_range(i, 0, COUNT(f->files) - 1);
    f->count += i == f->count;
    (void)snprintf(f->paths[i], sizeof f->paths[i], "%s", path);
    f->files[i] = (sample){f->paths[i], bytes, size};
}

static inline void put(folder *f, const char *path, const char *text) {
    put_bytes(f, path, text, strlen(text));
}

// There is one level of folders, so "any/../" leads back to the top.
static inline bool serve_folder(void *user, const char *path, const void **bytes, size_t *size) {
    const folder *f = user;
    for (const char *up; (up = strstr(path, "/../"));)
        path = up + strlen("/../");
    for (int32_t i = 0; i < f->count; i++) {
        if (strcmp(f->files[i].path, path) == 0) {
            *bytes = f->files[i].bytes;
            *size = f->files[i].size;
            return *bytes != NULL;
        }
    }
    return serve_sample(NULL, path, bytes, size);
}

static inline void note_opened(void *user, const char *path) {
    folder *f = user;
    size_t length = strlen(f->opened);
    (void)snprintf(f->opened + length, sizeof f->opened - length, "%s ", path);
}

static inline snw_graph *load_from(folder *f, const char *path, snw_load_desc desc, snw_error *error) {
    const void *bytes = NULL;
    size_t size = 0;
    assert_true(serve_folder(f, path, &bytes, &size));
    f->opened[0] = 0;
    desc.size = sizeof desc;
    desc.name = path;
    desc.resolve = serve_folder;
    desc.opened = note_opened;
    desc.user = f;
    return snw_graph_load_memory(bytes, size, &desc, error);
}

#endif
