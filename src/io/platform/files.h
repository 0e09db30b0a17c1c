// Opening and reading files, within the limits and the root folder, on any system.
#ifndef SNW_IO_FILES_H
#define SNW_IO_FILES_H

#include "core/memory.h"

typedef struct snw_file {
    const char *path;
    int descriptor;
    size_t size; // 0 for a pipe
    bool is_pipe;
    uint64_t device, number; // the same for every path to one file
} snw_file;

// Opens a regular file within the size limit, or a pipe if that is allowed. Unless `root` is NULL, the file must really
// lie inside it.
bool snw_file_open(snw_file *file, const char *path, const char *root, bool allows_pipe, snw_error *error);

// Reads all `size` bytes.
bool snw_file_read(snw_file *file, uint8_t *out, snw_error *error);

// Fills `out`, unless the file ends first.
bool snw_file_read_some(snw_file *file, uint8_t *out, size_t capacity, size_t *size, snw_error *error);
void snw_file_close(snw_file *file);

// Whether a file's real place is that absolute path. It looks only at `path`, so `absolute` may be a stranger's.
bool snw_file_is_at(const char *path, const char *absolute);

#endif
