#include "common/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *cli_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

// The absolute path of the folder that holds `file`, without links, and ending in a slash.
static bool find_real_folder(const char *file, char out[PATH_MAX + 1]) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(cli_file_name(file) - file), file);
    if (!realpath(folder, out))
        return false;
    if (strcmp(out, "/") != 0)
        memcpy(out + strlen(out), "/", sizeof "/");
    return true;
}

bool cli_is_same_file(const char *a, const char *b) {
    struct stat first, second;
    // Some file systems do not number their files.
    if (stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_ino != 0)
        return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    if (strcmp(cli_file_name(a), cli_file_name(b)) != 0)
        return false;
    char folder_of_a[PATH_MAX + 1], folder_of_b[PATH_MAX + 1];
    return find_real_folder(a, folder_of_a) && find_real_folder(b, folder_of_b) &&
           strcmp(folder_of_a, folder_of_b) == 0;
}

// The length of the folders that both paths begin with.
static size_t shared_folders_length(const char *a, const char *b) {
    size_t length = 0;
    for (size_t i = 0; a[i] && a[i] == b[i]; i++)
        if (a[i] == '/')
            length = i + 1;
    return length;
}

char *cli_relative_path(const char *from, const char *to) {
    static const char up[] = "../";
    char folder[PATH_MAX + 1];
    char target[PATH_MAX];
    if (!find_real_folder(from, folder) || !realpath(to, target))
        return NULL;
    size_t shared = shared_folders_length(folder, target);
    char *path = malloc(strlen(folder) * strlen(up) + strlen(target) + 1);
    if (!path)
        return NULL;
    char *end = path;
    for (const char *c = folder + shared; *c; c++)
        if (*c == '/')
            end = stpcpy(end, up);
    stpcpy(end, target + shared);
    return path;
}
