// system.h on Linux, macOS and their kin.

// This file needs POSIX 2008, whichever standard or older level the build asks for.
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE // or Apple's headers hide a file time's nanoseconds

#include "io/platform/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

size_t snw_system_drive_length(const char *path) {
    (void)path;
    return 0;
}

size_t snw_system_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

bool snw_system_real_path(const char *path, char out[SNW_PATH_CAPACITY]) {
    return realpath(path, out) != NULL;
}

bool snw_system_spells_path(const char *text, const char *real_path) {
    return strcmp(text, real_path) == 0;
}

static snw_file_kind kind_of(mode_t mode) {
    if (S_ISREG(mode))
        return SNW_REGULAR_FILE;
    if (S_ISDIR(mode))
        return SNW_FOLDER;
    return S_ISFIFO(mode) ? SNW_PIPE : SNW_DEVICE;
}

static snw_file_status status_of(const struct stat *found) {
#ifdef __APPLE__
    struct timespec modified = found->st_mtimespec;
#else
    struct timespec modified = found->st_mtim;
#endif
    return (snw_file_status){.kind = kind_of(found->st_mode),
                             .size = (uint64_t)found->st_size,
                             .device = (uint64_t)found->st_dev,
                             .number = (uint64_t)found->st_ino,
                             .modified = (uint64_t)modified.tv_sec * 1000000000 + (uint64_t)modified.tv_nsec};
}

bool snw_system_look(const char *path, snw_file_status *out) {
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *out = status_of(&found);
    return true;
}

bool snw_system_look_at_open(int descriptor, snw_file_status *out) {
    struct stat found;
    if (fstat(descriptor, &found) != 0)
        return false;
    *out = status_of(&found);
    return true;
}

bool snw_system_is_writable(const char *path) {
    // The bits are looked at too, as they do not bind root.
    struct stat found;
    return stat(path, &found) == 0 && (found.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) && access(path, W_OK) == 0;
}

bool snw_system_list(const char *folder, snw_listing_fn *visit, void *user) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    const struct dirent *entry = readdir(listing);
    while (entry && visit(user, entry->d_name))
        entry = readdir(listing);
    closedir(listing);
    return true;
}

int snw_system_open(const char *path, unsigned flags) {
    int mode = O_RDONLY | O_CLOEXEC | O_NOCTTY;
    if (!(flags & SNW_OPEN_WAITS))
        mode |= O_NONBLOCK;
    if (flags & SNW_OPEN_NO_LINK)
        mode |= O_NOFOLLOW;
    return open(path, mode);
}

int snw_system_create(const char *path, const char *model) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat found;
    if (descriptor >= 0 && stat(model, &found) == 0)
        (void)fchmod(descriptor, found.st_mode & 0777);
    return descriptor;
}

int64_t snw_system_read(int descriptor, void *out, size_t size) {
    ssize_t count = read(descriptor, out, size);
    while (count < 0 && errno == EINTR)
        count = read(descriptor, out, size);
    return count;
}

int64_t snw_system_write(int descriptor, const void *bytes, size_t size) {
    ssize_t count = write(descriptor, bytes, size);
    while (count < 0 && errno == EINTR)
        count = write(descriptor, bytes, size);
    return count;
}

bool snw_system_flush(int descriptor) {
    return fsync(descriptor) == 0 || errno == EINVAL; // which means that the file system cannot
}

bool snw_system_close(int descriptor) {
    return close(descriptor) == 0;
}

bool snw_system_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool snw_system_remove(const char *path) {
    return unlink(path) == 0;
}

void snw_system_run_undisturbed(void (*work)(void *user), void *user) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaddset(&held, signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    work(user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

long snw_system_process_id(void) {
    return (long)getpid();
}

static const char *posix_reason(int status, const char *buffer) {
    return status == 0 ? buffer : "unknown error";
}

static const char *gnu_reason(const char *text, const char *buffer) {
    (void)buffer;
    return text;
}

const char *snw_system_reason(int code, char *buffer, size_t size) {
    // Feature macros choose between two strerror_r. POSIX's fills the buffer. GNU's returns the text, and may not.
    return _Generic(strerror_r(0, buffer, size), int: posix_reason, char *: gnu_reason)(strerror_r(code, buffer, size),
                                                                                        buffer);
}
