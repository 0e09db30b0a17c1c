// Finding things by name, and suggesting the name that was meant.
#ifndef SNW_CORE_NAMES_H
#define SNW_CORE_NAMES_H

#include "core/memory.h"

#define SNW_HASH_SEED UINT64_C(0xcbf29ce484222325)

// FNV-1a. Stored formats depend on its values.
uint64_t snw_hash(uint64_t hash, const void *bytes, size_t size);
uint64_t snw_hash_string(uint64_t hash, const char *string);

// The part after the last ':' or '|', as in "mixamorig:Hips".
const char *snw_without_namespace(const char *name);

// A growing map from names, which it does not copy, to indices. Zeroed, it is empty.
typedef struct snw_name_table {
    struct snw_name_bucket *buckets;
    uint32_t capacity; // zero, or a power of two
    uint32_t count;
} snw_name_table;

// Keeps the first index that a name is given. Returns false only if the arena fails.
bool snw_name_table_add(snw_name_table *table, snw_arena *arena, const char *name, int32_t index);
int32_t snw_name_table_find(const snw_name_table *table, const char *name);

// How far `candidate` is from `wanted`: 0 if they are equal, and SNW_NAMES_UNRELATED if it is not worth suggesting.
#define SNW_NAMES_UNRELATED INT32_MAX
int32_t snw_name_remoteness(const char *wanted, const char *candidate);

// Start one as {.wanted = name}, offer it every candidate, and put its text at the end of the message.
typedef struct snw_suggestion {
    const char *wanted;
    const char *best;
    int32_t distance;
    bool is_close; // enough to be a slip of the hand
    char text[160];
} snw_suggestion;

void snw_suggestion_offer(snw_suggestion *suggestion, const char *candidate);
void snw_suggestion_offer_table(snw_suggestion *suggestion, const snw_name_table *table);

// `; did you mean "attack"?`, or `; the nearest is "attack"` if that is not close, or "" if nothing was offered.
const char *snw_suggestion_text(snw_suggestion *suggestion);

#endif
