// Every allocation of the library goes through here, to the caller's allocator or the C library's.
//
// An arena takes blocks from the allocator and frees them all at once. Small requests share a block, and a large one
// gets a block of its own, so that it does not waste what is left of the shared one.
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_BLOCK = 1024,
    LARGEST_SHARED_BLOCK = 1 << 15,
    LEAST_ALIGNMENT = 16,
};

// A block begins with this, padded to a cache line.
struct snw_arena_block {
    struct snw_arena_block *next;
    bool is_shared; // by small requests
};

static size_t padding_before(const uint8_t *memory, size_t alignment) {
    return (alignment - (uintptr_t)memory % alignment) % alignment;
}

// aligned_alloc is missing on Windows, so this pads a plain block and keeps its address in front.
static void *libc_allocate(void *user, size_t size, size_t alignment) {
    (void)user;
    uint8_t *block = malloc(size + alignment + sizeof(void *));
    if (!block)
        return NULL;
    uint8_t *memory = block + sizeof(void *);
    memory += padding_before(memory, alignment);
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
    return (snw_allocator){.allocate = libc_allocate, .release = libc_release};
}

// It leaves a wide margin, so that no header or padding that is added later can overflow.
static bool too_large(size_t count, size_t size) {
    return size > 0 && count > SIZE_MAX / 4 / size;
}

void *snw_allocate(const snw_allocator *allocator, size_t count, size_t size) {
    if (too_large(count, size))
        return NULL;
    snw_allocator source = snw_allocator_or_default(allocator);
    size_t bytes = SNW_MAX(count * size, 1);
    void *memory = source.allocate(source.user, bytes, SNW_CACHE_LINE);
    if (memory)
        memset(memory, 0, bytes);
    return memory;
}

void snw_release(const snw_allocator *allocator, void *memory) {
    snw_allocator source = snw_allocator_or_default(allocator); // a copy, as it may lie in `memory`
    if (memory)
        source.release(source.user, memory);
}

snw_arena snw_arena_make(const snw_allocator *allocator) {
    return (snw_arena){.allocator = snw_allocator_or_default(allocator)};
}

void snw_arena_free(snw_arena *arena) {
    snw_arena old = *arena; // a copy, as it may lie in one of its blocks
    *arena = (snw_arena){.allocator = old.allocator, .limit = old.limit};
    while (old.blocks) {
        struct snw_arena_block *block = old.blocks;
        old.blocks = block->next;
        snw_release(&old.allocator, block);
    }
}

static void fail_at_limit(snw_arena *arena) {
    arena->failed = true;
    arena->over_limit = true;
}

static uint8_t *add_block(snw_arena *arena, size_t bytes) {
    if (arena->limit > 0 && (bytes > arena->limit || arena->total > arena->limit - bytes)) {
        fail_at_limit(arena);
        return NULL;
    }
    struct snw_arena_block *block = snw_allocate(&arena->allocator, 1, SNW_CACHE_LINE + bytes);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->total += bytes;
    return (uint8_t *)block + SNW_CACHE_LINE;
}

// Shared blocks grow with the arena, so that a small one stays small and a large one seldom calls the allocator.
static size_t shared_block_size(const snw_arena *arena) {
#ifdef SNW_EXACT_ALLOCATIONS // nothing is shared, which lets a sanitizer see the end of every array
    (void)arena;
    return 0;
#else
    return SNW_MIN(SMALLEST_BLOCK + arena->total / 2, LARGEST_SHARED_BLOCK);
#endif
}

void *snw_arena_allocate(snw_arena *arena, size_t count, size_t size) {
    if (too_large(count, size)) {
        fail_at_limit(arena);
        return NULL;
    }
    size_t bytes = SNW_MAX(count * size, 1);
    size_t block_size = shared_block_size(arena);
    if (bytes > block_size / 2)
        return add_block(arena, bytes);

    size_t alignment = size % SNW_VECTOR_ALIGNMENT == 0 ? SNW_VECTOR_ALIGNMENT : LEAST_ALIGNMENT;
    size_t padding = padding_before(arena->next, alignment);
    if (padding + bytes > arena->room) {
        uint8_t *fresh = add_block(arena, block_size);
        if (!fresh)
            return NULL;
        arena->blocks->is_shared = true;
        arena->next = fresh;
        arena->room = block_size;
        padding = 0;
    }
    uint8_t *memory = arena->next + padding;
    arena->next = memory + bytes;
    arena->room -= padding + bytes;
    return memory;
}

void snw_arena_give_back(snw_arena *arena, void *memory, size_t size) {
    for (struct snw_arena_block **link = &arena->blocks; *link; link = &(*link)->next) {
        struct snw_arena_block *block = *link;
        if ((uint8_t *)block + SNW_CACHE_LINE == memory && !block->is_shared) {
            *link = block->next;
            arena->total -= size;
            snw_release(&arena->allocator, block);
            return;
        }
    }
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
    enum { FIRST_CAPACITY = 1 };
    uint8_t *items;
    memcpy((void *)&items, array, sizeof items);
    size_t used = (size_t)*count;
    if (used >= INT32_MAX / 2) {
        fail_at_limit(arena);
        return NULL;
    }
    // The capacity is not stored: it is the next power of two.
    bool is_power_of_two = (used & (used - 1)) == 0;
    bool is_full = used >= FIRST_CAPACITY && is_power_of_two;
    if (!items || is_full) {
        uint8_t *grown = snw_arena_allocate(arena, SNW_MAX(used * 2, FIRST_CAPACITY), size);
        if (!grown)
            return NULL;
        if (items)
            memcpy(grown, items, used * size);
        items = grown;
        memcpy(array, (const void *)&items, sizeof items);
    }
    *count += 1;
    return memset(items + used * size, 0, size);
}
