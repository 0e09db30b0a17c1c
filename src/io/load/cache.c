// The cache's table, and its lifetime.
#include "io/load/cache.h"

#include "asset/clip.h"
#include "asset/model.h"

enum { BUCKET_COUNT = 1024 };

typedef struct entry {
    struct entry *next;
    uint64_t key;
    snw_cached_kind kind;
    void *object; // a note's bytes follow the entry
} entry;

struct snw_cache {
    snw_allocator allocator;
    entry *buckets[BUCKET_COUNT];
};

snw_cache *snw_cache_create(const snw_allocator *allocator, snw_error *error) {
    snw_cache *cache = snw_allocate(allocator, 1, sizeof *cache);
    if (cache)
        cache->allocator = snw_allocator_or_default(allocator);
    else
        snw_set_memory_error(error);
    return cache;
}

static void remove_entry(snw_cache *cache, entry **link) {
    entry *old = *link;
    *link = old->next;
    if (old->kind == SNW_CACHED_MODEL)
        snw_model_destroy(old->object);
    else if (old->kind == SNW_CACHED_CLIP)
        snw_clip_destroy(old->object);
    snw_release(&cache->allocator, old);
}

void snw_cache_destroy(snw_cache *cache) {
    if (!cache)
        return;
    for (int32_t i = 0; i < BUCKET_COUNT; i++)
        while (cache->buckets[i])
            remove_entry(cache, &cache->buckets[i]);
    snw_release(&cache->allocator, cache);
}

// The link to the entry, or else the null one at the end of its bucket.
static entry **find_link(snw_cache *cache, snw_cached_kind kind, uint64_t key) {
    entry **link = &cache->buckets[key % BUCKET_COUNT];
    while (*link && ((*link)->key != key || (*link)->kind != kind))
        link = &(*link)->next;
    return link;
}

const void *snw_cache_find(const snw_import *file, snw_cached_kind kind, uint64_t key) {
    const entry *found = key ? *find_link(file->desc->cache, kind, key) : NULL;
    return found ? found->object : NULL;
}

static entry *add_entry(snw_import *file, snw_cached_kind kind, uint64_t key, size_t note_size) {
    snw_cache *cache = file->desc->cache;
    entry *added = snw_allocate(&cache->allocator, 1, sizeof *added + note_size);
    if (!added) {
        snw_import_fail(file, SNW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    entry **link = find_link(cache, kind, key);
    if (*link)
        remove_entry(cache, link);
    *added = (entry){.next = *link, .key = key, .kind = kind, .object = added + 1};
    *link = added;
    return added;
}

bool snw_cache_keep_model(snw_import *file, uint64_t key, const snw_model *model) {
    if (!key || snw_cache_find(file, SNW_CACHED_MODEL, key))
        return true;
    entry *added = add_entry(file, SNW_CACHED_MODEL, key, 0);
    if (added)
        added->object = snw_model_retain(model);
    return added != NULL;
}

bool snw_cache_keep_clip(snw_import *file, uint64_t key, const snw_clip *clip) {
    if (!key || snw_cache_find(file, SNW_CACHED_CLIP, key))
        return true;
    entry *added = add_entry(file, SNW_CACHED_CLIP, key, 0);
    if (added)
        added->object = snw_clip_retain(clip);
    return added != NULL;
}

void *snw_cache_make_note(snw_import *file, uint64_t key, size_t size) {
    entry *added = add_entry(file, SNW_CACHED_NOTE, key, size);
    return added ? added->object : NULL;
}

// Only the cache can hand out another reference to what it alone has, so no thread can race with this.
static bool is_unused(const entry *held) {
    if (held->kind == SNW_CACHED_MODEL)
        return snw_references_add(&((snw_model *)held->object)->references, 0) == 1;
    if (held->kind == SNW_CACHED_CLIP)
        return snw_references_add(&((snw_clip *)held->object)->references, 0) == 1;
    return false; // a note is small, and there is only one for each path
}

// Returns whether it dropped any.
static bool drop_unused(snw_cache *cache) {
    bool has_dropped = false;
    for (int32_t i = 0; i < BUCKET_COUNT; i++) {
        for (entry **link = &cache->buckets[i]; *link;) {
            if (is_unused(*link)) {
                remove_entry(cache, link);
                has_dropped = true;
            } else {
                link = &(*link)->next;
            }
        }
    }
    return has_dropped;
}

// A model that goes may have been the last user of another.
void snw_cache_trim(snw_cache *cache) {
    bool may_have_more = cache != NULL;
    while (may_have_more)
        may_have_more = drop_unused(cache);
}
