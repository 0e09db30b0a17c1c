// system.h on Windows.
#include "io/platform/system.h"

#include "io/platform/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

// A path with one of these prefixes may be longer than MAX_PATH. The third begins the name of a device.
static const wchar_t long_prefix[] = L"\\\\?\\";
static const wchar_t long_share_prefix[] = L"\\\\?\\UNC\\";
static const wchar_t device_prefix[] = L"\\\\.\\";

enum { MOST_BYTES_AT_ONCE = 1 << 30 };

typedef struct long_path {
    wchar_t text[SNW_PATH_CAPACITY + sizeof long_share_prefix];
    bool is_device; // as NUL and CON are, in any folder
} long_path;

static bool begins_with(const wchar_t *text, const wchar_t *prefix) {
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

static void join(wchar_t *out, const wchar_t *first, const wchar_t *second) {
    wmemcpy(out, first, wcslen(first));
    wmemcpy(out + wcslen(first), second, wcslen(second) + 1);
}

// Windows takes a prefixed path letter by letter, so it is first made absolute, with backslashes and no dots.
static bool make_long(const char *path, long_path *out) {
    wchar_t full[SNW_PATH_CAPACITY];
    if (!snw_widen(path, out->text))
        return false;
    DWORD length = GetFullPathNameW(out->text, SNW_PATH_CAPACITY, full, NULL);
    if (length == 0)
        return snw_fail_as_windows();
    if (length >= SNW_PATH_CAPACITY) {
        errno = ENAMETOOLONG;
        return false;
    }
    out->is_device = begins_with(full, device_prefix);
    if (out->is_device || begins_with(full, long_prefix))
        join(out->text, L"", full);
    else if (begins_with(full, L"\\\\"))
        join(out->text, long_share_prefix, full + 2);
    else
        join(out->text, long_prefix, full);
    return true;
}

// An editor may save or replace a file while it is open here. NULL on failure.
static HANDLE open_handle(const long_path *path, DWORD access, DWORD creation) {
    if (path->is_device) {
        errno = ENODEV;
        return NULL;
    }
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    const DWORD allows_folder = access == FILE_READ_ATTRIBUTES ? FILE_FLAG_BACKUP_SEMANTICS : 0;
    HANDLE handle = CreateFileW(path->text, access, sharing, NULL, creation, allows_folder, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        return handle;
    snw_fail_as_windows();
    return NULL;
}

static bool is_standard_input(const char *path) {
    return strcmp(path, SNW_STANDARD_INPUT) == 0;
}

size_t snw_system_drive_length(const char *path) {
    return path[0] && path[1] == ':' ? strlen("C:") : 0;
}

size_t snw_system_folder_length(const char *path) {
    size_t length = snw_system_drive_length(path); // "C:hero.glb" is in that drive's current folder
    for (size_t i = 0; path[i]; i++)
        if (path[i] == '/' || path[i] == '\\')
            length = i + 1;
    return length;
}

static void turn_slashes(wchar_t *path) {
    for (wchar_t *slash = wcschr(path, L'\\'); slash; slash = wcschr(slash, L'\\'))
        *slash = L'/';
}

bool snw_system_real_path(const char *path, char out[SNW_PATH_CAPACITY]) {
    long_path wide;
    HANDLE handle = make_long(path, &wide) ? open_handle(&wide, FILE_READ_ATTRIBUTES, OPEN_EXISTING) : NULL;
    if (!handle)
        return false;
    DWORD length = GetFinalPathNameByHandleW(handle, wide.text, SNW_PATH_CAPACITY, FILE_NAME_NORMALIZED);
    if (length == 0)
        snw_fail_as_windows();
    else if (length >= SNW_PATH_CAPACITY)
        errno = ENAMETOOLONG;
    CloseHandle(handle);
    if (length == 0 || length >= SNW_PATH_CAPACITY)
        return false;
    wchar_t *real = wide.text;
    if (begins_with(real, long_share_prefix)) {
        real += wcslen(long_share_prefix) - 2;
        real[0] = L'\\';
    } else if (begins_with(real, long_prefix)) {
        real += wcslen(long_prefix);
    }
    turn_slashes(real);
    return snw_narrow(real, out);
}

bool snw_system_spells_path(const char *text, const char *real_path) {
    wchar_t first[SNW_PATH_CAPACITY], second[SNW_PATH_CAPACITY];
    if (!snw_widen(text, first) || !snw_widen(real_path, second))
        return false;
    turn_slashes(first);
    const BOOL ignores_case = TRUE;
    return CompareStringOrdinal(first, -1, second, -1, ignores_case) == CSTR_EQUAL;
}

static uint64_t from_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static bool look_at_handle(HANDLE handle, snw_file_status *out) {
    DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK) {
        *out = (snw_file_status){.kind = type == FILE_TYPE_PIPE ? SNW_PIPE : SNW_DEVICE};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION found;
    if (!GetFileInformationByHandle(handle, &found))
        return snw_fail_as_windows();
    *out = (snw_file_status){
        .kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? SNW_FOLDER : SNW_REGULAR_FILE,
        .size = from_halves(found.nFileSizeHigh, found.nFileSizeLow),
        .device = found.dwVolumeSerialNumber,
        .number = from_halves(found.nFileIndexHigh, found.nFileIndexLow),
        .modified = from_halves(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime)};
    if (out->number == UINT64_MAX) // the file system's numbers need more than 64 bits
        out->number = 0;
    return true;
}

bool snw_system_look(const char *path, snw_file_status *out) {
    if (is_standard_input(path))
        return look_at_handle(GetStdHandle(STD_INPUT_HANDLE), out);
    long_path wide;
    if (!make_long(path, &wide))
        return false;
    if (wide.is_device) {
        *out = (snw_file_status){.kind = SNW_DEVICE};
        return true;
    }
    HANDLE handle = open_handle(&wide, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    if (!handle)
        return false;
    bool is_found = look_at_handle(handle, out);
    CloseHandle(handle);
    return is_found;
}

bool snw_system_look_at_open(int descriptor, snw_file_status *out) {
    return look_at_handle((HANDLE)_get_osfhandle(descriptor), out); // NOLINT(performance-no-int-to-ptr)
}

bool snw_system_is_writable(const char *path) {
    long_path wide;
    return make_long(path, &wide) && !(GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_READONLY);
}

bool snw_system_list(const char *folder, snw_listing_fn *visit, void *user) {
    long_path pattern;
    if (!make_long(folder, &pattern))
        return false;
    wchar_t *end = pattern.text + wcslen(pattern.text);
    join(end, end[-1] == L'\\' ? L"" : L"\\", L"*");
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern.text, &entry);
    if (listing == INVALID_HANDLE_VALUE)
        return snw_fail_as_windows();
    char name[SNW_PATH_CAPACITY];
    do {
        if (snw_narrow(entry.cFileName, name) && !visit(user, name))
            break;
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

// Without _O_TEXT, its bytes pass unchanged.
static int descriptor_of(HANDLE handle) {
    if (!handle)
        return -1;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(handle);
    return descriptor;
}

// Opening never waits here. A link cannot be refused, since files that a cloud service keeps are links too.
int snw_system_open(const char *path, unsigned flags) {
    (void)flags;
    if (is_standard_input(path)) {
        HANDLE self = GetCurrentProcess(), copy = NULL;
        if (!DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
            snw_fail_as_windows();
        return descriptor_of(copy);
    }
    long_path wide;
    return make_long(path, &wide) ? descriptor_of(open_handle(&wide, GENERIC_READ, OPEN_EXISTING)) : -1;
}

// A new file takes its permissions from its folder.
int snw_system_create(const char *path, const char *model) {
    (void)model;
    long_path wide;
    return make_long(path, &wide) ? descriptor_of(open_handle(&wide, GENERIC_WRITE, CREATE_NEW)) : -1;
}

static unsigned first_part(size_t size) {
    return size < MOST_BYTES_AT_ONCE ? (unsigned)size : MOST_BYTES_AT_ONCE;
}

int64_t snw_system_read(int descriptor, void *out, size_t size) {
    return _read(descriptor, out, first_part(size));
}

int64_t snw_system_write(int descriptor, const void *bytes, size_t size) {
    return _write(descriptor, bytes, first_part(size));
}

bool snw_system_flush(int descriptor) {
    return _commit(descriptor) == 0;
}

bool snw_system_close(int descriptor) {
    return _close(descriptor) == 0;
}

bool snw_system_rename(const char *from, const char *to) {
    long_path old_name, new_name;
    if (!make_long(from, &old_name) || !make_long(to, &new_name))
        return false;
    // It is refused while another program has either file open, as a virus scanner or a game's reload does for a
    // moment.
    enum { ATTEMPTS = 10, MILLISECONDS_BETWEEN = 50 };
    for (int attempt = 1;; attempt++) {
        if (MoveFileExW(old_name.text, new_name.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        snw_fail_as_windows();
        if (attempt == ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(MILLISECONDS_BETWEEN);
    }
}

bool snw_system_remove(const char *path) {
    long_path wide;
    return make_long(path, &wide) && (DeleteFileW(wide.text) || snw_fail_as_windows());
}

// Ctrl-C's handler belongs to the whole process, so a library must leave it alone.
void snw_system_run_undisturbed(void (*work)(void *user), void *user) {
    work(user);
}

long snw_system_process_id(void) {
    return (long)GetCurrentProcessId();
}

const char *snw_system_reason(int code, char *buffer, size_t size) {
    if (code == EBUSY)
        return "Another program has it open";
    return strerror_s(buffer, size, code) == 0 ? buffer : "unknown error";
}
