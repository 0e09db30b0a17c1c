// Allocation: single blocks, arenas that free everything at once, and reference counts.
#ifndef SNW_CORE_MEMORY_H
#define SNW_CORE_MEMORY_H

#include "sinew/base.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

enum { SNW_CACHE_LINE = 64, SNW_VECTOR_ALIGNMENT = 32 };

#define SNW_COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define SNW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SNW_MAX(a, b) ((a) > (b) ? (a) : (b))

// Just past an array that may be NULL when it is empty. C does not define NULL + 0.
#define SNW_END(items, count) ((count) > 0 ? (items) + (count) : (items))

// A copy of the caller's allocator, or the C library's for NULL.
snw_allocator snw_allocator_or_default(const snw_allocator *allocator);

// Zeroed memory on a cache line. NULL on failure or overflow, but not for a count of zero.
void *snw_allocate(const snw_allocator *allocator, size_t count, size_t size);
void snw_release(const snw_allocator *allocator, void *memory);

typedef struct snw_arena {
    snw_allocator allocator;
    struct snw_arena_block *blocks;
    uint8_t *next;   // the free part of the block that small requests share...
    size_t room;     // ...and its size
    size_t total;    // bytes taken from the allocator
    size_t limit;    // on `total`; 0 for none
    bool failed;     // some request has failed, so a run of them can be checked once
    bool over_limit; // and the limit was why
} snw_arena;

snw_arena snw_arena_make(const snw_allocator *allocator);

// The arena may live inside its own memory.
void snw_arena_free(snw_arena *arena);

// Zeroed memory, aligned for a vector if `size` is a multiple of one. NULL on failure, but not for a count of zero.
void *snw_arena_allocate(snw_arena *arena, size_t count, size_t size);

// Frees one allocation early, if it was large enough to get a block of its own. It searches the blocks, so it suits an
// array that has been outgrown.
void snw_arena_give_back(snw_arena *arena, void *memory, size_t size);

// The same as snw_arena_allocate, holding a copy of `items` unless that is NULL.
void *snw_arena_copy(snw_arena *arena, const void *items, size_t count, size_t size);

// A terminated copy. snw_arena_string copies NULL as "".
char *snw_arena_text(snw_arena *arena, const char *text, size_t length);
char *snw_arena_string(snw_arena *arena, const char *string);

// Appends a zeroed item to the array whose pointer is at `array`, and returns it, or NULL. The array must have been
// built by this function alone: it moves whenever its count reaches a power of two.
void *snw_arena_push(snw_arena *arena, void *array, int32_t *count, size_t size);

#define SNW_NEW(arena, type, count) ((type *)snw_arena_allocate(arena, (size_t)(count), sizeof(type)))
#define SNW_COPY(arena, type, items, count) ((type *)snw_arena_copy(arena, items, (size_t)(count), sizeof(type)))
#define SNW_PUSH(arena, type, array, count) ((type *)snw_arena_push(arena, (void *)&(array), &(count), sizeof(type)))

static inline size_t snw_round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

typedef struct snw_references {
    long count;
} snw_references;

// Changes a count from any thread, and returns its new value.
static inline long snw_references_add(snw_references *references, long change) {
#if defined(_MSC_VER) && !defined(__clang__)
    return _InterlockedExchangeAdd(&references->count, change) + change;
#else
    return __atomic_add_fetch(&references->count, change, __ATOMIC_ACQ_REL);
#endif
}

#endif
