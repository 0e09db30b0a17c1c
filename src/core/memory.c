#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, SMALLEST_BLOCK = 1024, LARGEST_SHARED_BLOCK = 1 << 20 };

struct snw_arena_block {
    struct snw_arena_block *next;
};

// aligned_alloc is missing on Windows, so this pads a plain block and keeps its address in front.
static void *libc_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    uint8_t *block = malloc(size + alignment + sizeof(void *));
    if (!block)
        return NULL;
    uint8_t *memory = block + sizeof(void *);
    memory += (alignment - (uintptr_t)memory % alignment) % alignment;
    memcpy(memory - sizeof(void *), (const void *)&block, sizeof(void *));
    return memory;
}

static void libc_release(void *user, void *memory) {
    (void)user;
    void *block;
    memcpy((void *)&block, (uint8_t *)memory - sizeof(void *), sizeof(void *));
    free(block);
}

snw_allocator snw_allocator_or_default(const snw_allocator *allocator) {
    if (allocator && allocator->allocate && allocator->release)
        return *allocator;
    return (snw_allocator){libc_allocate, libc_release, NULL};
}

static bool too_large(size_t count, size_t size) {
    return size && count > SIZE_MAX / 4 / size;
}

void *snw_allocate(const snw_allocator *allocator, size_t count, size_t size) {
    if (too_large(count, size))
        return NULL;
    snw_allocator source = snw_allocator_or_default(allocator);
    size_t bytes = SNW_MAX(count * size, 1);
    void *memory = source.allocate(source.user, bytes, CACHE_LINE);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void snw_release(const snw_allocator *allocator, void *memory) {
    snw_allocator source = snw_allocator_or_default(allocator);
    if (memory)
        source.release(source.user, memory);
}

snw_arena snw_arena_make(const snw_allocator *allocator) {
    return (snw_arena){.allocator = snw_allocator_or_default(allocator)};
}

void snw_arena_free(snw_arena *arena) {
    snw_arena old = *arena;
    *arena = (snw_arena){.allocator = old.allocator, .limit = old.limit};
    while (old.blocks) {
        struct snw_arena_block *block = old.blocks;
        old.blocks = block->next;
        snw_release(&old.allocator, block);
    }
}

static uint8_t *add_block(snw_arena *arena, size_t bytes) {
    bool over_limit = arena->limit && (bytes > arena->limit || arena->total > arena->limit - bytes);
    struct snw_arena_block *block = over_limit ? NULL : snw_allocate(&arena->allocator, 1, CACHE_LINE + bytes);
    if (!block) {
        arena->failed = true;
        arena->over_limit |= over_limit;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->total += bytes;
    return (uint8_t *)block + CACHE_LINE;
}

void *snw_arena_allocate(snw_arena *arena, size_t count, size_t size) {
    if (too_large(count, size)) {
        arena->failed = arena->over_limit = true;
        return NULL;
    }
    size_t bytes = SNW_MAX(count * size, 1);
    size_t block = SNW_MIN(SMALLEST_BLOCK + arena->total / 2, LARGEST_SHARED_BLOCK);
#ifdef SNW_EXACT_ALLOCATIONS // lets a sanitizer see the end of every array
    block = 0;
#endif
    if (bytes > block / 2)
        return add_block(arena, bytes);
    size_t alignment = size % 32 == 0 ? 32 : 16;
    size_t padding = (alignment - (uintptr_t)arena->next % alignment) % alignment;
    if (padding + bytes > arena->room) {
        uint8_t *fresh = add_block(arena, block);
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->room = block;
        padding = 0;
    }
    uint8_t *memory = arena->next + padding;
    arena->next = memory + bytes;
    arena->room -= padding + bytes;
    return memory;
}

void *snw_arena_copy(snw_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = snw_arena_allocate(arena, count, size);
    if (copy && items)
        memcpy(copy, items, count * size);
    return copy;
}

char *snw_arena_text(snw_arena *arena, const char *text, size_t length) {
    char *copy = snw_arena_allocate(arena, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

char *snw_arena_string(snw_arena *arena, const char *string) {
    return snw_arena_text(arena, string, string ? strlen(string) : 0);
}

void *snw_arena_push(snw_arena *arena, void *array, int32_t *count, size_t size) {
    enum { FIRST_CAPACITY = 4 };
    uint8_t *items;
    memcpy((void *)&items, array, sizeof items);
    size_t used = (size_t)*count;
    if (used >= INT32_MAX / 2) {
        arena->failed = arena->over_limit = true;
        return NULL;
    }
    if (!items || (used >= FIRST_CAPACITY && (used & (used - 1)) == 0)) {
        uint8_t *grown = snw_arena_allocate(arena, SNW_MAX(used * 2, FIRST_CAPACITY), size);
        if (!grown)
            return NULL;
        if (items)
            memcpy(grown, items, used * size);
        items = grown;
        memcpy(array, (const void *)&items, sizeof items);
    }
    ++*count;
    return memset(items + used * size, 0, size);
}
