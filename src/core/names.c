#include "core/names.h"

#include "core/error.h"

#include <string.h>

struct snw_name_slot {
    const char *name;
    uint32_t hash;
    int32_t index;
};

uint64_t snw_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t snw_hash_string(uint64_t hash, const char *string) {
    return snw_hash(hash, string, strlen(string) + 1);
}

const char *snw_without_namespace(const char *name) {
    const char *start = name;
    for (const char *c = name; *c; c++)
        if ((*c == ':' || *c == '|') && c[1])
            start = c + 1;
    return start;
}

static uint32_t name_hash(const char *name) {
    uint64_t hash = snw_hash_string(SNW_HASH_SEED, name);
    return (uint32_t)(hash ^ (hash >> 32));
}

static struct snw_name_slot *probe(const snw_name_table *table, const char *name, uint32_t hash) {
    for (uint32_t i = hash;; i++) {
        struct snw_name_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->name || (slot->hash == hash && strcmp(slot->name, name) == 0))
            return slot;
    }
}

bool snw_name_table_add(snw_name_table *table, snw_arena *arena, const char *name, int32_t index) {
    if (table->count * 2 >= table->capacity) {
        snw_name_table grown = {.capacity = SNW_MAX(table->capacity * 2, 8), .count = table->count};
        grown.slots = SNW_NEW(arena, struct snw_name_slot, grown.capacity);
        if (!grown.slots)
            return false;
        for (uint32_t i = 0; i < table->capacity; i++)
            if (table->slots[i].name)
                *probe(&grown, table->slots[i].name, table->slots[i].hash) = table->slots[i];
        *table = grown;
    }
    uint32_t hash = name_hash(name);
    struct snw_name_slot *slot = probe(table, name, hash);
    if (!slot->name) {
        *slot = (struct snw_name_slot){name, hash, index};
        table->count++;
    }
    return true;
}

int32_t snw_name_table_find(const snw_name_table *table, const char *name) {
    if (!name || !table->count)
        return SNW_NONE;
    const struct snw_name_slot *slot = probe(table, name, name_hash(name));
    return slot->name ? slot->index : SNW_NONE;
}

static int fold_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

// Edits between the first characters of two names, ignoring case. Swapping two neighbours is one edit.
static int32_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 48 };
    int32_t rows[3][LONGEST + 1] = {{0}};
    int32_t m = (int32_t)SNW_MIN(strlen(a), LONGEST), n = (int32_t)SNW_MIN(strlen(b), LONGEST);
    for (int32_t i = 0; i <= m; i++) {
        int32_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int32_t j = 0; j <= n; j++) {
            row[j] = i + j;
            if (i == 0 || j == 0)
                continue;
            row[j] = above[j - 1] + (fold_case(a[i - 1]) != fold_case(b[j - 1]));
            row[j] = SNW_MIN(row[j], SNW_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = SNW_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[m % 3][n];
}

// About one edit in three characters, or a name that is a fair part of the other.
static bool is_near(const char *a, const char *b, int32_t distance) {
    size_t shorter = SNW_MIN(strlen(a), strlen(b)), longer = SNW_MAX(strlen(a), strlen(b)), edits = (size_t)distance;
    return (edits < shorter && edits <= (longer + 2) / 3) ||
           (shorter >= 3 && edits == longer - shorter && longer < 3 * shorter);
}

void snw_suggestion_offer(snw_suggestion *suggestion, const char *candidate) {
    if (!suggestion->wanted || !candidate || !*candidate)
        return;
    const char *wanted = snw_without_namespace(suggestion->wanted), *offered = snw_without_namespace(candidate);
    int32_t distance = edit_distance(wanted, offered);
    bool is_close = is_near(wanted, offered, distance);
    if (!suggestion->best || is_close > suggestion->is_close ||
        (is_close == suggestion->is_close && distance < suggestion->distance)) {
        suggestion->is_close = is_close;
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void snw_suggestion_offer_table(snw_suggestion *suggestion, const snw_name_table *table) {
    for (uint32_t i = 0; i < table->capacity; i++)
        snw_suggestion_offer(suggestion, table->slots[i].name);
}

const char *snw_suggestion_text(snw_suggestion *suggestion) {
    if (!suggestion->best)
        return "";
    snw_format(suggestion->text, sizeof suggestion->text,
               suggestion->is_close ? "; did you mean \"%.120s\"?" : "; the nearest is \"%.120s\"", suggestion->best);
    return suggestion->text;
}
