// program.h on Linux, macOS and their kin.
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE // or Apple's headers hide the count of cores

#include "io/platform/program.h"

#include "io/platform/system.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int snw_run_main(int (*run)(int argc, char **argv), int argc, char **argv) {
    return run(argc, argv);
}

int snw_program_hand_over(const char *own_name, const char *name, const char *const *words) {
    // Without /proc, as on macOS, it goes by how this program was called. A bare name leaves the search to PATH.
    char real[SNW_PATH_CAPACITY];
    const char *own_path = snw_system_real_path("/proc/self/exe", real) ? real : own_name;
    char path[SNW_PATH_CAPACITY];
    int length = snprintf(path, sizeof path, "%.*s%s", (int)snw_system_folder_length(own_path), own_path, name);
    if (length >= (int)sizeof path)
        return ENAMETOOLONG;
    size_t count = 0;
    while (words[count])
        count++;
    const char **all = (const char **)calloc(count + 2, sizeof *all);
    if (!all)
        return ENOMEM;
    all[0] = path;
    memcpy((void *)(all + 1), (const void *)words, count * sizeof *words);
    execvp(path, (char *const *)all);
    int cause = errno;
    free((void *)all);
    return cause;
}

double snw_program_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int snw_program_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int)count : 1;
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void snw_program_lock(void) {
    pthread_mutex_lock(&lock);
}

void snw_program_unlock(void) {
    pthread_mutex_unlock(&lock);
}

bool snw_program_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

void *snw_program_allocate_lines(size_t size) {
    enum { CACHE_LINE = 64 };
    void *memory;
    return posix_memalign(&memory, CACHE_LINE, size + 1) == 0 ? memory : NULL;
}

void snw_program_free_lines(void *memory) {
    free(memory);
}

char *snw_program_capture(void (*print)(FILE *out, const void *user), const void *user, size_t *size) {
    char *text = NULL;
    FILE *out = open_memstream(&text, size);
    if (!out)
        return NULL;
    print(out, user);
    bool is_whole = !ferror(out);
    if (fclose(out) == 0 && is_whole)
        return text;
    free(text);
    return NULL;
}
