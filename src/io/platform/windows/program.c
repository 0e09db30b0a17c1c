// program.h on Windows.
#include "io/platform/program.h"

#include "io/platform/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static char *to_utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = malloc((size_t)size);
    if (utf8)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, size, NULL, NULL);
    return utf8;
}

static int run_on_utf8_console(int (*run)(int argc, char **argv), int argc, char **argv) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    // The console outlives this program, so its code page is put back.
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    int status = run(argc, argv);
    fflush(NULL);
    SetConsoleOutputCP(code_page);
    return status;
}

// The arguments that `main` gets have lost every character that the machine's code page lacks.
int snw_run_main(int (*run)(int argc, char **argv), int argc, char **argv) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    argv = wide ? (char **)calloc((size_t)argc + 1, sizeof *argv) : NULL;
    bool has_memory = argv != NULL;
    for (int i = 0; has_memory && i < argc; i++) {
        argv[i] = to_utf8(wide[i]);
        has_memory = argv[i] != NULL;
    }
    LocalFree((void *)wide);
    int status = EXIT_FAILURE;
    if (has_memory)
        status = run_on_utf8_console(run, argc, argv);
    else
        fputs("out of memory\n", stderr);
    for (int i = 0; argv && i < argc; i++)
        free(argv[i]);
    free((void *)argv);
    return status;
}

// A process is given one line here and not a list, so the other program gets this one's own, which says the same.
int snw_program_hand_over(const char *own_name, const char *name, const char *const *words) {
    (void)own_name;
    (void)words;
    wchar_t wide[SNW_PATH_CAPACITY];
    char own_path[SNW_PATH_CAPACITY], path[SNW_PATH_CAPACITY];
    if (GetModuleFileNameW(NULL, wide, SNW_PATH_CAPACITY) == SNW_PATH_CAPACITY || !snw_narrow(wide, own_path))
        return ENAMETOOLONG;
    int length = snprintf(path, sizeof path, "%.*s%s.exe", (int)snw_system_folder_length(own_path), own_path, name);
    if (length >= (int)sizeof path || !snw_widen(path, wide))
        return ENAMETOOLONG;
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (!CreateProcessW(wide, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        snw_fail_as_windows();
        return errno;
    }
    DWORD status = EXIT_FAILURE;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    exit((int)status);
}

double snw_program_seconds(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

int snw_program_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

static SRWLOCK lock = SRWLOCK_INIT;

void snw_program_lock(void) {
    AcquireSRWLockExclusive(&lock);
}

void snw_program_unlock(void) {
    ReleaseSRWLockExclusive(&lock);
}

bool snw_program_has_terminal(void) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) && (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void *snw_program_allocate_lines(size_t size) {
    enum { CACHE_LINE = 64 };
    return _aligned_malloc(size + 1, CACHE_LINE);
}

void snw_program_free_lines(void *memory) {
    _aligned_free(memory);
}

// Windows has no streams in memory, and its tmpfile needs leave to write at the top of the drive.
static FILE *open_scratch_file(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"snw", 0, path))
        return NULL;
    return _wfopen(path, L"w+bTD"); // kept in the cache, and deleted as it closes
}

char *snw_program_capture(void (*print)(FILE *out, const void *user), const void *user, size_t *size) {
    FILE *out = open_scratch_file();
    if (!out)
        return NULL;
    print(out, user);
    long length = ferror(out) ? -1 : ftell(out);
    char *text = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (text) {
        rewind(out);
        *size = fread(text, 1, (size_t)length, out);
    }
    fclose(out);
    if (text && *size == (size_t)length)
        return text;
    free(text);
    return NULL;
}
