#include "io/platform/files.h"

#include "core/error.h"
#include "io/platform/system.h"
#include "sinew/io.h"
#include "sinew/limits.h"

#include <errno.h>
#include <string.h>

static bool fail_system(snw_error *error, const char *path, const char *action) {
    char buffer[128];
    const char *reason = snw_system_reason(errno, buffer, sizeof buffer);
    return snw_fail(error, SNW_ERROR_FILE, "%s: cannot %s: %s", path, action, reason);
}

// Both paths are real ones. Only the top of a disk ends in a slash.
static bool is_inside(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (folder[length - 1] == '/')
        length--;
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

static char lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

// Gives the name at `user` a listed name's spelling, if they differ only in case.
static bool respell(void *user, const char *listed) {
    char *name = user;
    size_t length = strlen(name);
    if (strlen(listed) != length)
        return true;
    for (size_t i = 0; i < length; i++)
        if (lower_case(name[i]) != lower_case(listed[i]))
            return true;
    memcpy(name, listed, length);
    return false;
}

// Spells the last part of a path as its folder does. `name` points to that part.
static bool match_case(const char *path, char *name) {
    snw_file_status status;
    if (snw_system_look(path, &status))
        return true;
    char folder[SNW_PATH_CAPACITY + 1];
    snw_format(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    return snw_system_list(folder, respell, name) && snw_system_look(path, &status);
}

// The path that a file system which ignores case would have opened.
static bool find_in_any_case(const char *path, char out[SNW_PATH_CAPACITY]) {
    if (strlen(path) >= SNW_PATH_CAPACITY)
        return false;
    memcpy(out, path, strlen(path) + 1);
    for (char *name = out + strspn(out, "/"); *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/");
        char separator = *end;
        *end = '\0';
        if (!match_case(out, name))
            return false;
        *end = separator;
        name = end;
    }
    return strcmp(out, path) != 0;
}

// Adds to the error of a missing file, and returns false. `real_root` may be NULL.
static bool hint_at_case(const char *path, const char *real_root, snw_error *error) {
    char found[SNW_PATH_CAPACITY], real[SNW_PATH_CAPACITY];
    if (!error || !find_in_any_case(path, found) || !snw_system_real_path(found, real))
        return false;
    if (real_root && !is_inside(real, real_root))
        return false;
    size_t length = strlen(error->message);
    snw_format(error->message + length, sizeof error->message - length,
               "; did you mean \"%s\"? Upper and lower case differ here", found);
    return false;
}

// A file that is missing and one that is outside get the same answer, so that a stranger cannot probe the disk.
static bool confine(const char *path, const char *root, char real[SNW_PATH_CAPACITY], snw_error *error) {
    char real_root[SNW_PATH_CAPACITY];
    if (!snw_system_real_path(root, real_root))
        return fail_system(error, root, "use it as the root folder");
    if (snw_system_real_path(path, real) && is_inside(real, real_root))
        return true;
    snw_set_error(error, SNW_ERROR_FILE, "%s: no such file inside the root folder \"%s\"", path, root);
    return hint_at_case(path, real_root, error);
}

static bool measure(const snw_file_status *status, snw_file *file, snw_error *error) {
    if (file->is_pipe && status->kind == SNW_PIPE)
        return true;
    if (status->kind != SNW_REGULAR_FILE)
        return snw_fail(error, SNW_ERROR_FILE, "%s: is %s", file->path,
                        status->kind == SNW_FOLDER ? "a folder, not a file" : "not a regular file");
    if (status->size > SNW_MAX_FILE_BYTES)
        return snw_fail(error, SNW_ERROR_LIMIT, "%s: %lld bytes, but the limit is %d", file->path,
                        (long long)status->size, SNW_MAX_FILE_BYTES);
    file->size = (size_t)status->size;
    return true;
}

static bool measure_open_file(snw_file *file, snw_error *error) {
    snw_file_status status;
    if (!snw_system_look_at_open(file->descriptor, &status))
        return fail_system(error, file->path, "open it");
    return measure(&status, file, error);
}

bool snw_file_open(snw_file *file, const char *path, const char *root, bool allows_pipe, snw_error *error) {
    char real[SNW_PATH_CAPACITY];
    if (root && !confine(path, root, real, error))
        return false;
    const char *target = root ? real : path;
    *file = (snw_file){.path = path};
    // Merely opening a device can have effects, so look first; and look again, as the name may have changed hands.
    snw_file_status status;
    if (!snw_system_look(target, &status)) {
        fail_system(error, path, "open it");
        return root ? false : hint_at_case(path, NULL, error);
    }
    file->is_pipe = allows_pipe && status.kind == SNW_PIPE;
    if (!measure(&status, file, error))
        return false;
    file->device = status.device;
    file->number = status.number;
    unsigned flags = file->is_pipe ? SNW_OPEN_WAITS : 0;
    if (root)
        flags |= SNW_OPEN_NO_LINK;
    file->descriptor = snw_system_open(target, flags);
    if (file->descriptor < 0)
        return fail_system(error, path, "open it");
    if (measure_open_file(file, error))
        return true;
    snw_file_close(file);
    return false;
}

bool snw_file_read_some(snw_file *file, uint8_t *out, size_t capacity, size_t *size, snw_error *error) {
    for (*size = 0; *size < capacity;) {
        int64_t count = snw_system_read(file->descriptor, out + *size, capacity - *size);
        if (count == 0)
            break;
        if (count < 0)
            return fail_system(error, file->path, "read it");
        *size += (size_t)count;
    }
    return true;
}

bool snw_file_read(snw_file *file, uint8_t *out, snw_error *error) {
    size_t size;
    if (!snw_file_read_some(file, out, file->size, &size, error))
        return false;
    if (size < file->size)
        return snw_fail(error, SNW_ERROR_FILE, "%s: it shrank while it was being read", file->path);
    return true;
}

bool snw_file_is_at(const char *path, const char *absolute) {
    char real[SNW_PATH_CAPACITY];
    return snw_system_real_path(path, real) && snw_system_spells_path(absolute, real);
}

void snw_file_close(snw_file *file) {
    snw_system_close(file->descriptor);
}

static bool write_all(int descriptor, const uint8_t *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        int64_t count = snw_system_write(descriptor, bytes + done, size - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return snw_system_flush(descriptor);
}

static int create_temporary(const char *path, char *name, size_t capacity) {
    enum { MOST_ATTEMPTS = 1000 };
    int descriptor = -1;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && descriptor < 0; attempt++) {
        snw_format(name, capacity, "%s.%ld-%d.tmp", path, snw_system_process_id(), attempt);
        descriptor = snw_system_create(name, path);
        if (descriptor < 0 && errno != EEXIST)
            break;
    }
    return descriptor;
}

// Writes a file beside the old one and renames it, so that a reader sees all of one or all of the other.
static bool replace_file(const char *path, const void *bytes, size_t size, snw_error *error) {
    // Write through a symbolic link.
    char real[SNW_PATH_CAPACITY], temporary[SNW_PATH_CAPACITY + 64];
    const char *target = snw_system_real_path(path, real) ? real : path;
    snw_file_status old;
    bool exists = snw_system_look(target, &old);
    if (exists && old.kind != SNW_REGULAR_FILE)
        return snw_fail(error, SNW_ERROR_FILE, "%s: cannot replace it, as it is not a regular file", path);
    // Renaming would not ask for the file's own permission.
    if (exists && !snw_system_is_writable(target))
        return snw_fail(error, SNW_ERROR_FILE, "%s: cannot replace it, as it is read-only", path);
    int descriptor = create_temporary(target, temporary, sizeof temporary);
    if (descriptor < 0)
        return fail_system(error, path, "write it");
    bool written = write_all(descriptor, bytes, size);
    if (!written)
        fail_system(error, path, "write it");
    if (!snw_system_close(descriptor) && written)
        written = fail_system(error, path, "write it");
    if (written && !snw_system_rename(temporary, target))
        written = fail_system(error, path, "replace it");
    if (!written)
        snw_system_remove(temporary);
    return written;
}

typedef struct replacement {
    const char *path;
    const void *bytes;
    size_t size;
    snw_error *error;
    bool is_done;
} replacement;

static void run_replacement(void *user) {
    replacement *job = user;
    job->is_done = replace_file(job->path, job->bytes, job->size, job->error);
}

snw_status snw_file_write(const char *path, const void *bytes, size_t size, snw_error *error) {
    if (!path || !*path || strlen(path) >= SNW_PATH_CAPACITY || (size && !bytes))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "snw_file_write needs a path and bytes");
    // A signal would leave the temporary file behind.
    replacement job = {.path = path, .bytes = bytes, .size = size, .error = error};
    snw_system_run_undisturbed(run_replacement, &job);
    return job.is_done ? SNW_OK : SNW_ERROR_FILE;
}
