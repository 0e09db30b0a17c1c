// What differs between operating systems in their files and folders. posix/ and windows/ each have
// all of it. It needs nothing else of sinew, so the programs in apps/ use it too.
//
// Paths are UTF-8. A call that fails returns false or -1, and leaves the reason in errno.
#ifndef SNW_IO_SYSTEM_H
#define SNW_IO_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SNW_PATH_CAPACITY = 4096 }; // bytes, with the terminator

// It means the same on Windows.
#define SNW_STANDARD_INPUT "/dev/stdin"

typedef enum snw_file_kind { SNW_REGULAR_FILE, SNW_FOLDER, SNW_PIPE, SNW_DEVICE } snw_file_kind;

typedef struct snw_file_status {
    snw_file_kind kind;
    uint64_t size;
    uint64_t device, number; // the same for every path to one file. Some file systems give every file the number 0.
    uint64_t modified;       // in the system's own units, which are finer than a second
} snw_file_status;

// The length of the "C:" that a path begins with, on a system that has drives.
size_t snw_system_drive_length(const char *path);

// The length of a path's folders, which is where its last name begins.
size_t snw_system_folder_length(const char *path);

// The absolute path of a file or folder that exists, with no links or dots, and with '/' between its names.
bool snw_system_real_path(const char *path, char out[SNW_PATH_CAPACITY]);

// Whether a text spells a real path, by this system's rules for slashes and case. It does not look at the disk.
bool snw_system_spells_path(const char *text, const char *real_path);

// It follows links, and opens no device.
bool snw_system_look(const char *path, snw_file_status *out);
bool snw_system_is_writable(const char *path);

// Calls `visit` with each name in a folder, until that returns false.
typedef bool snw_listing_fn(void *user, const char *name);
bool snw_system_list(const char *folder, snw_listing_fn *visit, void *user);

typedef enum snw_open_flag {
    SNW_OPEN_WAITS = 1 << 0,   // for the writer of a pipe
    SNW_OPEN_NO_LINK = 1 << 1, // fails if the path's last name is a link, where the system can tell
} snw_open_flag;

// These two return a descriptor that child processes do not inherit. The second fails with EEXIST if the file exists,
// and gives it the permissions of `model` if that exists and the system keeps them in the file.
int snw_system_open(const char *path, unsigned flags);
int snw_system_create(const char *path, const char *model);

bool snw_system_look_at_open(int descriptor, snw_file_status *out);

// These return how many bytes they moved, which may be fewer than asked for. A read returns 0 at the end.
int64_t snw_system_read(int descriptor, void *out, size_t size);
int64_t snw_system_write(int descriptor, const void *bytes, size_t size);

// Waits until what was written is on the disk.
bool snw_system_flush(int descriptor);
bool snw_system_close(int descriptor);

// Replaces `to` in one step, if it exists.
bool snw_system_rename(const char *from, const char *to);
bool snw_system_remove(const char *path);

// Calls `work`, and meanwhile holds back this thread's signals that would end the program, where there are any.
void snw_system_run_undisturbed(void (*work)(void *user), void *user);

long snw_system_process_id(void);

// The text of an errno, which may be kept in `buffer`. Any thread may call this.
const char *snw_system_reason(int code, char *buffer, size_t size);

#endif
