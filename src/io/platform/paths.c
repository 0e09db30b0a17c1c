#include "io/platform/paths.h"

#include "core/error.h"
#include "io/platform/system.h"
#include "sinew/limits.h"

#include <string.h>

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

const char *snw_path_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (is_slash(*c))
            name = c + 1;
    return name;
}

static bool is_scheme_character(char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
}

bool snw_path_is_url(const char *reference) {
    if (!is_letter(reference[0]))
        return false;
    size_t length = 1;
    while (is_scheme_character(reference[length]))
        length++;
    // One letter is a Windows drive.
    return length > 1 && reference[length] == ':' && is_slash(reference[length + 1]);
}

bool snw_path_is_absolute(const char *path) {
    return is_slash(path[0]) || (is_letter(path[0]) && path[1] == ':');
}

const char *snw_path_resolve(snw_arena *arena, const char *base, const char *reference, snw_error *error) {
    if (snw_path_is_url(reference)) {
        snw_set_error(error, SNW_ERROR_FILE, "\"%.200s\" is a URL; save the file, and give its relative path",
                      reference);
        return NULL;
    }
    if (strlen(reference) > SNW_MAX_PATH_BYTES) {
        snw_set_error(error, SNW_ERROR_LIMIT, "a path is longer than %d bytes", SNW_MAX_PATH_BYTES);
        return NULL;
    }
    if (snw_path_is_absolute(reference))
        reference = snw_path_name(reference);
    while (reference[0] == '.' && is_slash(reference[1]) && !is_slash(reference[2]))
        reference += 2;
    if (!*reference) {
        snw_set_error(error, SNW_ERROR_FILE, "a path is empty, or names only a folder");
        return NULL;
    }
    // With no folder before it, Windows would follow "C:skin.png", or what is left of "./C:/skin.png", to that drive.
    if (snw_system_drive_length(reference) > 0 && snw_system_folder_length(base) == 0)
        base = "./";
    size_t folder = snw_system_folder_length(base);
    size_t length = strlen(reference);
    char *path = SNW_NEW(arena, char, folder + length + 1);
    if (!path)
        return NULL;
    memcpy(path, base, folder);
    for (size_t i = 0; i < length; i++)
        path[folder + i] = (char)(is_slash(reference[i]) ? '/' : reference[i]);
    return path;
}

const char *snw_path_simplify(snw_arena *arena, const char *path) {
    char *plain = SNW_NEW(arena, char, strlen(path) + 2);
    if (!plain)
        return NULL;
    size_t size = 0;
    if (is_slash(*path))
        plain[size++] = '/';
    size_t floor = size; // ".." cannot take away what is before this
    while (*path) {
        size_t length = strcspn(path, "/\\");
        bool is_here = length == 0 || (length == 1 && path[0] == '.');
        bool is_up = length == 2 && path[0] == '.' && path[1] == '.';
        if (is_up && size > floor) {
            size--;
            while (size > floor && plain[size - 1] != '/')
                size--;
        } else if (!is_here) {
            memcpy(plain + size, path, length);
            size += length;
            plain[size++] = '/';
            if (is_up)
                floor = size;
        }
        path += length + (path[length] != 0);
    }
    plain[size > 1 ? size - 1 : size] = 0;
    return plain;
}
