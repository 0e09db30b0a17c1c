// Windows's own calls take UTF-16, and give their own codes for failure.
#ifndef SNW_IO_WIDE_H
#define SNW_IO_WIDE_H

#include "io/platform/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>

// Sets errno from the last of Windows's calls, and returns false.
static inline bool snw_fail_as_windows(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        errno = EBUSY;
        break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        errno = ENAMETOOLONG;
        break;
    case ERROR_NO_UNICODE_TRANSLATION:
        errno = EILSEQ;
        break;
    default:
        errno = EIO;
    }
    return false;
}

static inline bool snw_widen(const char *text, wchar_t out[SNW_PATH_CAPACITY]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, out, SNW_PATH_CAPACITY) ||
           snw_fail_as_windows();
}

static inline bool snw_narrow(const wchar_t *text, char out[SNW_PATH_CAPACITY]) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text, -1, out, SNW_PATH_CAPACITY, NULL, NULL) ||
           snw_fail_as_windows();
}

#endif
