// What the runtime and the golden test use of the C library and of Windows. Microsoft's own headers cannot be installed
// here, and MinGW's do not compile for the MSVC target. CI includes this in place of each of them.
#ifndef TESTS_STAND_IN_SYSTEM_H
#define TESTS_STAND_IN_SYSTEM_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// Clang's own stdint.h makes these unsigned.
#undef UINT8_MAX
#undef UINT16_MAX
#define UINT8_MAX 0xFF
#define UINT16_MAX 0xFFFF

#define INFINITY __builtin_inff()
#define HUGE_VAL __builtin_huge_val()
#define NAN __builtin_nanf("")
#define isfinite __builtin_isfinite
#define isnan __builtin_isnan
#define isinf __builtin_isinf
double copysign(double size, double sign);
double fabs(double x);
double sqrt(double x);
float fabsf(float x);
float sqrtf(float x);
float copysignf(float size, float sign);

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *memory);
void *_aligned_malloc(size_t size, size_t alignment);
void _aligned_free(void *memory);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *));
int abs(int x);
long long llabs(long long x);
long strtol(const char *text, char **end, int base);
char *getenv(const char *name);
_Noreturn void exit(int status);

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t size);
char *strchr(const char *text, int c);
char *strrchr(const char *text, int c);
char *strstr(const char *text, const char *part);
size_t strspn(const char *text, const char *set);
size_t strcspn(const char *text, const char *set);

typedef struct FILE FILE;
enum { SEEK_SET = 0, SEEK_END = 2 };
FILE *__acrt_iob_func(unsigned stream);
#define stderr __acrt_iob_func(2)
#define PRIx64 "llx"
FILE *fopen(const char *path, const char *mode);
int fclose(FILE *file);
int fseek(FILE *file, long offset, int from);
long ftell(FILE *file);
size_t fread(void *out, size_t size, size_t count, FILE *file);
int printf(const char *format, ...);
int fprintf(FILE *file, const char *format, ...);
int vsnprintf(char *out, size_t size, const char *format, va_list arguments);

#define WINAPI
#define INFINITE 0xFFFFFFFF
typedef unsigned long DWORD;
typedef void *HANDLE;
typedef struct {
    void *opaque;
} SRWLOCK, CONDITION_VARIABLE;
void AcquireSRWLockExclusive(SRWLOCK *lock);
void ReleaseSRWLockExclusive(SRWLOCK *lock);
int SleepConditionVariableSRW(CONDITION_VARIABLE *condition, SRWLOCK *lock, DWORD milliseconds, DWORD flags);
void WakeAllConditionVariable(CONDITION_VARIABLE *condition);
HANDLE CreateThread(void *security, size_t stack, DWORD (*run)(void *), void *user, DWORD flags, DWORD *id);
DWORD WaitForSingleObject(HANDLE handle, DWORD milliseconds);
int CloseHandle(HANDLE handle);

typedef int jmp_buf[64]; // for Clang's intrin.h

#endif
