// The file system. This is the only code that depends on the operating system.
#ifndef SNW_IO_FILES_H
#define SNW_IO_FILES_H

#include "core/memory.h"

typedef struct snw_file {
    const char *path;
    int descriptor;
    size_t size;
    uint64_t device, number; // the same for every path to one file
} snw_file;

// Opens a regular file within the size limit. Unless `root` is NULL, the file must really lie inside it.
bool snw_file_open(snw_file *file, const char *path, const char *root, snw_error *error);

// Reads all `size` bytes.
bool snw_file_read(snw_file *file, uint8_t *out, snw_error *error);
void snw_file_close(snw_file *file);

#endif
