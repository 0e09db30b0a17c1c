// Names as keys: their hash, an open-addressed table from names to indices, and the measure of how alike two names
// are, by which a failed search suggests the one that was meant.
#include "core/names.h"

#include "core/error.h"

#include <string.h>

#define FNV_PRIME UINT64_C(0x100000001b3)

enum {
    FIRST_TABLE_CAPACITY = 8,
    COMPARED_BYTES = 64, // of each name, so that comparing two needs no allocation
    SHORTEST_PART = 3,   // a shorter name is part of too many others to mean any of them
};

struct snw_name_bucket {
    const char *name; // NULL while the bucket is empty
    uint32_t hash;
    int32_t index;
};

uint64_t snw_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *data = bytes;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ data[i]) * FNV_PRIME;
    return hash;
}

uint64_t snw_hash_string(uint64_t hash, const char *string) {
    return snw_hash(hash, string, strlen(string) + 1);
}

const char *snw_without_namespace(const char *name) {
    const char *start = name;
    for (const char *c = name; *c; c++) {
        bool is_separator = *c == ':' || *c == '|';
        if (is_separator && c[1] != '\0')
            start = c + 1;
    }
    return start;
}

static uint32_t name_hash(const char *name) {
    uint64_t hash = snw_hash_string(SNW_HASH_SEED, name);
    return (uint32_t)(hash ^ (hash >> 32));
}

// The bucket that holds the name, or else the empty one where it belongs. A table is at most half full, so this ends.
static struct snw_name_bucket *find_name_bucket(const snw_name_table *table, const char *name, uint32_t hash) {
    for (uint32_t i = hash;; i++) {
        struct snw_name_bucket *bucket = &table->buckets[i & (table->capacity - 1)];
        if (!bucket->name)
            return bucket;
        if (bucket->hash == hash && strcmp(bucket->name, name) == 0)
            return bucket;
    }
}

static bool grow_name_table(snw_name_table *table, snw_arena *arena) {
    snw_name_table grown = {.capacity = SNW_MAX(table->capacity * 2, FIRST_TABLE_CAPACITY), .count = table->count};
    grown.buckets = SNW_NEW(arena, struct snw_name_bucket, grown.capacity);
    if (!grown.buckets)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const struct snw_name_bucket *old = &table->buckets[i];
        if (old->name)
            *find_name_bucket(&grown, old->name, old->hash) = *old;
    }
    snw_arena_give_back(arena, table->buckets, table->capacity * sizeof *table->buckets);
    *table = grown;
    return true;
}

bool snw_name_table_add(snw_name_table *table, snw_arena *arena, const char *name, int32_t index) {
    if (table->count * 2 >= table->capacity) {
        if (!grow_name_table(table, arena))
            return false;
    }
    uint32_t hash = name_hash(name);
    struct snw_name_bucket *bucket = find_name_bucket(table, name, hash);
    if (!bucket->name) {
        *bucket = (struct snw_name_bucket){.name = name, .hash = hash, .index = index};
        table->count++;
    }
    return true;
}

int32_t snw_name_table_find(const snw_name_table *table, const char *name) {
    if (!name || table->count == 0)
        return SNW_NONE;
    const struct snw_name_bucket *bucket = find_name_bucket(table, name, name_hash(name));
    return bucket->name ? bucket->index : SNW_NONE;
}

// Not tolower, whose answer depends on the locale.
static int fold_case(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A' + 'a';
    return c;
}

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, ignoring case.
// Row i holds the distances from the first i bytes of `a` to each prefix of `b`, and needs only the two rows before it.
static int32_t edit_distance(const char *a, int32_t a_length, const char *b, int32_t b_length) {
    int32_t rows[3][COMPARED_BYTES + 1] = {{0}};
    for (int32_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (int32_t i = 1; i <= a_length; i++) {
        int32_t *row = rows[i % 3];
        const int32_t *above = rows[(i + 2) % 3];
        const int32_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int32_t j = 1; j <= b_length; j++) {
            bool is_same = fold_case(a[i - 1]) == fold_case(b[j - 1]);
            int32_t by_replacing = above[j - 1] + (is_same ? 0 : 1);
            int32_t by_inserting_or_deleting = SNW_MIN(above[j], row[j - 1]) + 1;
            row[j] = SNW_MIN(by_replacing, by_inserting_or_deleting);
            bool is_swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (is_swapped)
                row[j] = SNW_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

typedef struct name_comparison {
    int32_t edits;
    int32_t shorter_length;
    int32_t longer_length;
} name_comparison;

static name_comparison compare_spellings(const char *a, const char *b) {
    int32_t a_length = (int32_t)SNW_MIN(strlen(a), COMPARED_BYTES);
    int32_t b_length = (int32_t)SNW_MIN(strlen(b), COMPARED_BYTES);
    return (name_comparison){.edits = edit_distance(a, a_length, b, b_length),
                             .shorter_length = SNW_MIN(a_length, b_length),
                             .longer_length = SNW_MAX(a_length, b_length)};
}

// About one edit in three characters, as from "atack" to "attack".
static bool is_misspelling(name_comparison names) {
    return names.edits < names.shorter_length && names.edits <= (names.longer_length + 2) / 3;
}

// The longer name only adds characters to the shorter, as "Run_Forward" does to "run".
static bool is_abbreviation(name_comparison names) {
    return names.shorter_length >= SHORTEST_PART && names.edits == names.longer_length - names.shorter_length;
}

// The library's own messages always give the nearest name, so here the test only chooses their wording, and is strict.
static bool is_surely_meant(name_comparison names) {
    if (is_misspelling(names))
        return true;
    return is_abbreviation(names) && names.longer_length < 3 * names.shorter_length;
}

// Where the choice is between a suggestion and none, a smaller part of a name will do.
static bool is_perhaps_meant(name_comparison names) {
    if (is_misspelling(names))
        return true;
    return is_abbreviation(names) && names.longer_length <= 4 * names.shorter_length;
}

// Whole names rank before those that are alike only without their namespaces, which may be all that tells two apart.
int32_t snw_name_remoteness(const char *wanted, const char *candidate) {
    enum { EQUAL = 0, FIRST_WHOLE = 1, FIRST_BARE = FIRST_WHOLE + COMPARED_BYTES + 1 };
    if (strcmp(wanted, candidate) == 0)
        return EQUAL;
    name_comparison whole = compare_spellings(wanted, candidate);
    if (is_perhaps_meant(whole))
        return FIRST_WHOLE + whole.edits;
    name_comparison bare = compare_spellings(snw_without_namespace(wanted), snw_without_namespace(candidate));
    if (is_perhaps_meant(bare))
        return FIRST_BARE + bare.edits;
    return SNW_NAMES_UNRELATED;
}

static bool improves_suggestion(const snw_suggestion *suggestion, bool is_close, int32_t distance) {
    if (!suggestion->best)
        return true;
    if (is_close != suggestion->is_close)
        return is_close;
    return distance < suggestion->distance;
}

void snw_suggestion_offer(snw_suggestion *suggestion, const char *candidate) {
    if (!suggestion->wanted || !candidate || *candidate == '\0')
        return;
    const char *wanted = snw_without_namespace(suggestion->wanted);
    name_comparison names = compare_spellings(wanted, snw_without_namespace(candidate));
    bool is_close = is_surely_meant(names);
    if (improves_suggestion(suggestion, is_close, names.edits)) {
        suggestion->best = candidate;
        suggestion->distance = names.edits;
        suggestion->is_close = is_close;
    }
}

void snw_suggestion_offer_table(snw_suggestion *suggestion, const snw_name_table *table) {
    for (uint32_t i = 0; i < table->capacity; i++)
        snw_suggestion_offer(suggestion, table->buckets[i].name);
}

const char *snw_suggestion_text(snw_suggestion *suggestion) {
    if (!suggestion->best)
        return "";
    if (suggestion->is_close)
        snw_format(suggestion->text, sizeof suggestion->text, "; did you mean \"%.120s\"?", suggestion->best);
    else
        snw_format(suggestion->text, sizeof suggestion->text, "; the nearest is \"%.120s\"", suggestion->best);
    return suggestion->text;
}
