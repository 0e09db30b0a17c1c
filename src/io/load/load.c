// The public calls that load a model or a text file.
#include "io/load/cache.h"

#include "asset/digest.h"
#include "asset/model.h"

#include <string.h>

// The rig alone is kept under the file's identity, and the model with its clips under this.
static uint64_t key_of_whole(uint64_t identity) {
    return identity ? snw_digest_string(identity, "with clips") : 0;
}

static snw_model *make_whole(snw_source *source, uint64_t identity) {
    const snw_model *known = snw_cache_find(&source->file, SNW_CACHED_MODEL, key_of_whole(identity));
    if (known)
        return snw_model_retain(known);
    snw_model *model = snw_source_model(source);
    if (!model || !identity)
        return model;
    snw_model_borrow_images(model, source->rig);
    if (snw_cache_keep_model(&source->file, identity, source->rig) &&
        snw_cache_keep_model(&source->file, key_of_whole(identity), model))
        return model;
    snw_model_destroy(model);
    return NULL;
}

snw_model *snw_import_model(snw_import *file) {
    uint64_t identity = snw_recall_identity(file);
    const snw_model *known = snw_cache_find(file, SNW_CACHED_MODEL, key_of_whole(identity));
    if (known)
        return snw_model_retain(known);
    snw_source source;
    if (!snw_source_read_sharing(&source, file, NULL, &identity))
        return NULL;
    snw_model *model = make_whole(&source, identity);
    snw_source_free(&source);
    return model;
}

snw_model *snw_model_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    bool opened = snw_loader_begin(&loader, desc, error) && snw_loader_open(&loader, path, &file);
    snw_model *model = opened ? snw_import_model(&file) : NULL;
    snw_loader_end(&loader);
    return model;
}

snw_model *snw_model_load_memory(const void *bytes, size_t size, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    bool opened = snw_loader_begin(&loader, desc, error) && snw_loader_open_memory(&loader, bytes, size, &file);
    snw_model *model = opened ? snw_import_model(&file) : NULL;
    snw_loader_end(&loader);
    return model;
}

static char *copy_text(snw_import *file) {
    if (!snw_import_string(file))
        return NULL;
    char *text = snw_allocate(file->desc->allocator, file->size + 1, 1);
    if (!text) {
        snw_import_fail(file, SNW_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    memcpy(text, file->bytes, file->size);
    return text;
}

char *snw_text_load(const char *path, const snw_load_desc *desc, snw_error *error) {
    snw_loader loader;
    snw_import file;
    bool opened = snw_loader_begin(&loader, desc, error) && snw_loader_open_stream(&loader, path, &file);
    char *text = opened ? copy_text(&file) : NULL;
    snw_loader_end(&loader);
    return text;
}

void snw_text_destroy(char *text, const snw_allocator *allocator) {
    snw_release(allocator, text);
}

snw_replay *snw_replay_load(const char *path, const snw_load_desc *load, const snw_replay_desc *desc,
                            snw_error *error) {
    snw_loader loader;
    snw_import file;
    snw_replay *replay = NULL;
    if (snw_loader_begin(&loader, load, error) && snw_loader_open(&loader, path, &file)) {
        replay = snw_replay_create(file.bytes, file.size, desc, file.error);
        if (!replay)
            snw_error_prefix(file.error, "%s", path);
    }
    snw_loader_end(&loader);
    return replay;
}
