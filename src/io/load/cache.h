// What loads share through an snw_cache. All of it is found by a digest of what it was made from, so a changed file
// simply has other keys, and nothing needs to be invalidated. Without a cache every key is 0, which finds and keeps
// nothing.
#ifndef SNW_IO_CACHE_H
#define SNW_IO_CACHE_H

#include "io/load/load.h"

// cache.c

typedef enum snw_cached_kind { SNW_CACHED_MODEL, SNW_CACHED_CLIP, SNW_CACHED_NOTE } snw_cached_kind;

// Borrowed until the load ends, or NULL.
const void *snw_cache_find(const snw_import *file, snw_cached_kind kind, uint64_t key);

// These fail only for memory. The first two take a reference, unless the key has something already.
bool snw_cache_keep_model(snw_import *file, uint64_t key, const snw_model *model);
bool snw_cache_keep_clip(snw_import *file, uint64_t key, const snw_clip *clip);

// Zeroed bytes, which replace any that the key had.
void *snw_cache_make_note(snw_import *file, uint64_t key, size_t size);

// Lets go of the models and clips that nothing else uses. It accepts NULL.
void snw_cache_trim(snw_cache *cache);

// identity.c. A model file's identity is a digest of its name, its bytes, those of the files that it refers to, and the
// load's settings.

// Call it after each attempt to open a reference. `file` has no bytes if that failed.
void snw_note_reference(snw_import *file);

// The file's identity, if the cache can tell that without reading it as a model. Otherwise 0.
uint64_t snw_recall_identity(snw_import *file);

// snw_source_read, which also finds the identity. If the cache has the file's rig, the source gets that one.
bool snw_source_read_sharing(snw_source *source, snw_import *file, const snw_model *rig, uint64_t *identity);

// What a source would have as its rig, which for a pack is all of its model, for the caller to destroy.
snw_model *snw_import_rig(snw_import *file);

#endif
