#include "common/paths.h"

#include "common/cli.h"
#include "io/platform/system.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *cli_file_name(const char *path) {
    return path + snw_system_folder_length(path);
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && cli_is_word(dot, extension);
}

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool is_absolute(const char *path) {
    return is_slash(path[0]) || (isalpha((unsigned char)path[0]) && path[1] == ':');
}

static char *join_to_folder_of(const char *file, const char *reference) {
    size_t folder_length = snw_system_folder_length(file);
    size_t size = folder_length + strlen(reference) + 1;
    char *path = malloc(size);
    if (!path)
        return NULL;
    snprintf(path, size, "%.*s%s", (int)folder_length, file, reference);
    for (char *slash = strchr(path + folder_length, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return path;
}

char *cli_path_beside(const char *file, const char *reference) {
    return join_to_folder_of(is_absolute(reference) ? "" : file, reference);
}

char *cli_path_as_loaded(const char *file, const char *reference) {
    if (!is_absolute(reference))
        return join_to_folder_of(file, reference);
    const char *name = reference + strlen(reference);
    while (name > reference && !is_slash(name[-1]))
        name--;
    return join_to_folder_of(file, name);
}

bool cli_exists(const char *path) {
    snw_file_status status;
    return snw_system_look(path, &status);
}

cli_file_start cli_read_start(const char *path) {
    cli_file_start start = {0};
    snw_file_status status;
    if (!snw_system_look(path, &status) || status.kind != SNW_REGULAR_FILE)
        return start;
    int descriptor = snw_system_open(path, 0);
    if (descriptor < 0)
        return start;
    int64_t size = snw_system_read(descriptor, start.bytes, sizeof start.bytes);
    snw_system_close(descriptor);
    if (size > 0)
        start.size = (size_t)size;
    return start;
}

// The absolute path of the folder that holds `file`, without links, and ending in a slash.
static bool find_real_folder(const char *file, char out[SNW_PATH_CAPACITY + 1]) {
    char folder[SNW_PATH_CAPACITY];
    snprintf(folder, sizeof folder, "%.*s.", (int)snw_system_folder_length(file), file);
    if (!snw_system_real_path(folder, out))
        return false;
    size_t length = strlen(out);
    if (out[length - 1] != '/')
        memcpy(out + length, "/", sizeof "/");
    return true;
}

bool cli_is_same_file(const char *a, const char *b) {
    snw_file_status first, second;
    if (snw_system_look(a, &first) && snw_system_look(b, &second) && first.number != 0)
        return first.device == second.device && first.number == second.number;
    if (!snw_system_spells_path(cli_file_name(a), cli_file_name(b)))
        return false;
    char folder_of_a[SNW_PATH_CAPACITY + 1], folder_of_b[SNW_PATH_CAPACITY + 1];
    return find_real_folder(a, folder_of_a) && find_real_folder(b, folder_of_b) &&
           snw_system_spells_path(folder_of_a, folder_of_b);
}

// The length of the top of a real path, which ".." cannot leave: "/", "C:/" or "//server/share/".
static size_t top_length(const char *path) {
    int slashes = strncmp(path, "//", 2) == 0 ? 4 : 1;
    size_t length = 0;
    for (; slashes > 0 && path[length]; length++)
        slashes -= path[length] == '/';
    return length;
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
    char folder[SNW_PATH_CAPACITY + 1];
    char target[SNW_PATH_CAPACITY];
    if (!find_real_folder(from, folder) || !snw_system_real_path(to, target))
        return NULL;
    size_t shared = shared_folders_length(folder, target);
    if (shared < top_length(folder))
        return NULL;
    char *path = malloc(strlen(folder) * strlen(up) + strlen(target) + 1);
    if (!path)
        return NULL;
    char *end = path;
    for (const char *slash = strchr(folder + shared, '/'); slash; slash = strchr(slash + 1, '/')) {
        memcpy(end, up, strlen(up));
        end += strlen(up);
    }
    memcpy(end, target + shared, strlen(target + shared) + 1);
    return path;
}
