// This file needs POSIX 2008, whichever standard or older level the build asks for.
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier)

#include "io/platform/files.h"

#include "core/error.h"
#include "sinew/io.h"
#include "sinew/limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *posix_reason(int status, const char *buffer) {
    return status == 0 ? buffer : "unknown error";
}

static const char *gnu_reason(const char *text, const char *buffer) {
    (void)buffer;
    return text;
}

static bool fail_system(snw_error *error, const char *path, const char *action) {
    // Feature macros choose between two strerror_r. POSIX's fills the buffer. GNU's returns the text, and may not.
    char buffer[128];
    const char *reason = _Generic(strerror_r(0, buffer, sizeof buffer), int: posix_reason, char *: gnu_reason)(
        strerror_r(errno, buffer, sizeof buffer), buffer);
    return snw_fail(error, SNW_ERROR_FILE, "%s: cannot %s: %s", path, action, reason);
}

// Both paths are real ones: absolute, and without links or dots.
static bool is_inside(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

// Spells the last part of a path as its folder does. `name` points to that part.
static bool match_case(const char *path, char *name) {
    char folder[PATH_MAX + 1];
    snw_format(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    const struct dirent *entry = readdir(listing);
    while (entry && strcasecmp(entry->d_name, name) != 0)
        entry = readdir(listing);
    bool is_found = entry && strlen(entry->d_name) == strlen(name);
    if (is_found)
        memcpy(name, entry->d_name, strlen(name));
    closedir(listing);
    return is_found;
}

// The path that a file system which ignores case would have opened.
static bool find_in_any_case(const char *path, char out[PATH_MAX]) {
    if (strlen(path) >= PATH_MAX)
        return false;
    memcpy(out, path, strlen(path) + 1);
    for (char *name = out + strspn(out, "/"); *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/");
        char separator = *end;
        *end = '\0';
        if (access(out, F_OK) != 0 && !match_case(out, name))
            return false;
        *end = separator;
        name = end;
    }
    return strcmp(out, path) != 0;
}

// Adds to the error of a missing file, and returns false. `real_root` may be NULL.
static bool hint_at_case(const char *path, const char *real_root, snw_error *error) {
    char found[PATH_MAX], real[PATH_MAX];
    if (!error || !find_in_any_case(path, found) || !realpath(found, real))
        return false;
    if (real_root && !is_inside(real, real_root))
        return false;
    size_t length = strlen(error->message);
    snw_format(error->message + length, sizeof error->message - length,
               "; did you mean \"%s\"? Upper and lower case differ here", found);
    return false;
}

// A file that is missing and one that is outside get the same answer, so that a stranger cannot probe the disk.
static bool confine(const char *path, const char *root, char real[PATH_MAX], snw_error *error) {
    char real_root[PATH_MAX];
    if (!realpath(root, real_root))
        return fail_system(error, root, "use it as the root folder");
    if (realpath(path, real) && is_inside(real, real_root))
        return true;
    snw_set_error(error, SNW_ERROR_FILE, "%s: no such file inside the root folder \"%s\"", path, root);
    return hint_at_case(path, real_root, error);
}

static bool measure(const struct stat *status, snw_file *file, snw_error *error) {
    if (file->is_pipe && S_ISFIFO(status->st_mode))
        return true;
    if (!S_ISREG(status->st_mode))
        return snw_fail(error, SNW_ERROR_FILE, "%s: is %s", file->path,
                        S_ISDIR(status->st_mode) ? "a folder, not a file" : "not a regular file");
    if (status->st_size > SNW_MAX_FILE_BYTES)
        return snw_fail(error, SNW_ERROR_LIMIT, "%s: %lld bytes, but the limit is %d", file->path,
                        (long long)status->st_size, SNW_MAX_FILE_BYTES);
    file->size = (size_t)status->st_size;
    return true;
}

static bool measure_open_file(snw_file *file, snw_error *error) {
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return fail_system(error, file->path, "open it");
    return measure(&status, file, error);
}

bool snw_file_open(snw_file *file, const char *path, const char *root, bool allows_pipe, snw_error *error) {
    char real[PATH_MAX];
    if (root && !confine(path, root, real, error))
        return false;
    const char *target = root ? real : path;
    *file = (snw_file){.path = path};
    // Merely opening a device can have effects, so look first; and look again, as the name may have changed hands.
    struct stat status;
    if (stat(target, &status) != 0) {
        fail_system(error, path, "open it");
        return root ? false : hint_at_case(path, NULL, error);
    }
    file->is_pipe = allows_pipe && S_ISFIFO(status.st_mode);
    if (!measure(&status, file, error))
        return false;
    file->device = (uint64_t)status.st_dev;
    file->number = (uint64_t)status.st_ino;
    int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY;
    if (!file->is_pipe) // only a pipe is worth waiting for
        flags |= O_NONBLOCK;
    if (root)
        flags |= O_NOFOLLOW;
    file->descriptor = open(target, flags);
    if (file->descriptor < 0)
        return fail_system(error, path, "open it");
    if (measure_open_file(file, error))
        return true;
    snw_file_close(file);
    return false;
}

bool snw_file_read_some(snw_file *file, uint8_t *out, size_t capacity, size_t *size, snw_error *error) {
    for (*size = 0; *size < capacity;) {
        ssize_t count = read(file->descriptor, out + *size, capacity - *size);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return fail_system(error, file->path, "read it");
        if (count > 0)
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
    char real[PATH_MAX];
    return realpath(path, real) && strcmp(real, absolute) == 0;
}

void snw_file_close(snw_file *file) {
    close(file->descriptor);
}

static bool write_all(int descriptor, const uint8_t *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0)
            done += (size_t)count;
    }
    return fsync(descriptor) == 0 || errno == EINVAL; // which means that the file system cannot
}

static int create_temporary(const char *path, char *name, size_t capacity) {
    enum { MOST_ATTEMPTS = 1000 };
    int descriptor = -1;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && descriptor < 0; attempt++) {
        snw_format(name, capacity, "%s.%ld-%d.tmp", path, (long)getpid(), attempt);
        descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST)
            break;
    }
    return descriptor;
}

// Writes a file beside the old one and renames it, so that a reader sees all of one or all of the other.
static bool replace_file(const char *path, const void *bytes, size_t size, snw_error *error) {
    // Write through a symbolic link, and keep the permissions of what is replaced.
    char real[PATH_MAX], temporary[PATH_MAX + 64];
    const char *target = realpath(path, real) ? real : path;
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return snw_fail(error, SNW_ERROR_FILE, "%s: cannot replace it, as it is not a regular file", path);
    // Renaming would not ask for the file's own permission. Its bits are looked at too, as they do not bind root.
    if (exists && (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(target, W_OK) != 0))
        return snw_fail(error, SNW_ERROR_FILE, "%s: cannot replace it, as it is read-only", path);
    int descriptor = create_temporary(target, temporary, sizeof temporary);
    if (descriptor < 0)
        return fail_system(error, path, "write it");
    if (exists)
        (void)fchmod(descriptor, old.st_mode & 0777);
    bool written = write_all(descriptor, bytes, size);
    if (!written)
        fail_system(error, path, "write it");
    if (close(descriptor) != 0 && written)
        written = fail_system(error, path, "write it");
    if (written && rename(temporary, target) != 0)
        written = fail_system(error, path, "replace it");
    if (!written)
        unlink(temporary);
    return written;
}

// Those that would end the program while its temporary file exists. Returns the mask to restore.
static sigset_t hold_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (int32_t i = 0; i < SNW_COUNT_OF(signals); i++)
        sigaddset(&held, signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

snw_status snw_file_write(const char *path, const void *bytes, size_t size, snw_error *error) {
    if (!path || !*path || strlen(path) >= PATH_MAX || (size && !bytes))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "snw_file_write needs a path and bytes");
    sigset_t before = hold_signals();
    bool is_written = replace_file(path, bytes, size, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_written ? SNW_OK : SNW_ERROR_FILE;
}
