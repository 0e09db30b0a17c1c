// Knowing a model file again without parsing it.
//
// Only a parse can say which buffers, textures and rigs a file refers to. So the cache keeps a note of them for each
// path. A later load opens each of them again, which also keeps `root`, the resolver and `opened` in force, and
// compares its bytes. Times of modification play no part.
#include "io/load/cache.h"

#include "asset/digest.h"
#include "io/platform/paths.h"
#include "io/platform/system.h"

#include <string.h>

typedef struct noted_reference {
    uint64_t digest;  // 0 if it could not be opened
    const char *path; // within the note
    bool is_beside;   // the path is from the file's folder, which the next load may spell another way
} noted_reference;

typedef struct file_note {
    uint64_t own_digest;
    uint64_t identity;
    int32_t count;
    noted_reference references[];
} file_note;

// Many clips may name one rig, which is then digested once.
static uint64_t digest_of_file(const snw_import *file) {
    if (!file->bytes)
        return 0;
    const snw_loader *loader = file->loader;
    int32_t index = snw_name_table_find(&loader->reference_paths, file->name);
    if (index != SNW_NONE && loader->references[index].bytes == file->bytes)
        return loader->references[index].digest;
    return snw_digest(0, file->bytes, file->size);
}

void snw_note_reference(snw_import *file) {
    snw_loader *loader = file->loader;
    if (!file->desc->cache)
        return;
    snw_opened_reference opened = {.path = file->name, .bytes = file->bytes, .digest = digest_of_file(file)};
    snw_opened_reference *last =
        SNW_PUSH(file->arena, snw_opened_reference, loader->references, loader->reference_count);
    if (!last)
        return;
    *last = opened;
    snw_name_table_add(&loader->reference_paths, file->arena, file->name, loader->reference_count - 1);
}

// All that changes what a file loads as. The allocator is among it, as the assets live in that.
static uint64_t digest_of_settings(const snw_load_desc *desc) {
    snw_allocator allocator = snw_allocator_or_default(desc->allocator);
    const float numbers[] = {desc->precision, desc->scale};
    const uint64_t others[] = {(uint64_t)desc->axes,     desc->skip_clips,  desc->keep_weights,
                               desc->face_front,         desc->keep_hidden, (uintptr_t)allocator.allocate,
                               (uintptr_t)allocator.user};
    uint64_t digest = snw_digest(snw_digest(0, numbers, sizeof numbers), others, sizeof others);
    return snw_digest_string(snw_digest_string(digest, desc->rig), desc->encoding);
}

static uint64_t key_of_note(snw_import *file) {
    return snw_digest_string(digest_of_settings(file->desc), snw_path_simplify(file->arena, file->name));
}

static bool is_unchanged(const snw_import *file, const noted_reference *reference) {
    size_t folder = reference->is_beside ? snw_system_folder_length(file->name) : 0;
    size_t length = strlen(reference->path);
    char *path = SNW_NEW(file->arena, char, folder + length + 1);
    if (!path)
        return false;
    memcpy(path, file->name, folder);
    memcpy(path + folder, reference->path, length + 1);
    snw_error ignored; // if it matters, the parse will meet it again
    snw_import from = *file;
    from.error = &ignored;
    snw_import opened;
    bool is_open = snw_import_open_resolved(&from, path, &opened);
    return reference->digest == (is_open ? digest_of_file(&opened) : 0);
}

uint64_t snw_recall_identity(snw_import *file) {
    if (!file->desc->cache)
        return 0;
    const file_note *note = snw_cache_find(file, SNW_CACHED_NOTE, key_of_note(file));
    if (!note || note->own_digest != digest_of_file(file))
        return 0;
    for (int32_t i = 0; i < note->count; i++)
        if (!is_unchanged(file, &note->references[i]))
            return 0;
    return file->arena->failed ? 0 : note->identity;
}

// Notes the references that the load has opened from `first` on. Returns the identity, or 0 if memory runs out.
static uint64_t take_note(snw_import *file, uint64_t own_digest, int32_t first) {
    const snw_loader *loader = file->loader;
    uint64_t key = key_of_note(file);
    if (file->arena->failed) { // so a reference may be missing
        snw_import_fail_memory(file);
        return 0;
    }
    int32_t count = loader->reference_count - first;
    size_t size = sizeof(file_note) + (size_t)count * sizeof(noted_reference);
    for (int32_t i = 0; i < count; i++)
        size += strlen(loader->references[first + i].path) + 1;
    file_note *note = snw_cache_make_note(file, key, size);
    if (!note)
        return 0;

    // Some formats name their clip after the file.
    uint64_t identity = snw_digest_string(digest_of_settings(file->desc), snw_path_name(file->name));
    identity = snw_digest_number(identity, own_digest);
    size_t folder = snw_system_folder_length(file->name);
    char *text = (char *)&note->references[count];
    for (int32_t i = 0; i < count; i++) {
        const snw_opened_reference *opened = &loader->references[first + i];
        bool is_callers_rig = file->desc->rig && strcmp(opened->path, file->desc->rig) == 0;
        bool is_beside = !is_callers_rig && strncmp(opened->path, file->name, folder) == 0;
        const char *path = opened->path + (is_beside ? folder : 0);
        note->references[i] = (noted_reference){.digest = opened->digest, .path = text, .is_beside = is_beside};
        memcpy(text, path, strlen(path) + 1);
        text += strlen(path) + 1;
        identity = snw_digest_number(identity, opened->digest);
    }
    note->own_digest = own_digest;
    note->identity = identity;
    note->count = count;
    return identity;
}

bool snw_source_read_sharing(snw_source *source, snw_import *file, const snw_model *rig, uint64_t *identity) {
    if (!file->desc->cache)
        return snw_source_read(source, file, rig);
    uint64_t own_digest = digest_of_file(file);
    int32_t first = file->loader->reference_count;
    if (!snw_source_read(source, file, rig))
        return false;
    if (*identity == 0)
        *identity = take_note(file, own_digest, first);
    if (*identity == 0) {
        snw_source_free(source);
        return false;
    }
    const snw_model *known = snw_cache_find(file, SNW_CACHED_MODEL, *identity);
    if (known) {
        snw_model_destroy(source->rig);
        source->rig = snw_model_retain(known);
    }
    return true;
}

snw_model *snw_import_rig(snw_import *file) {
    uint64_t identity = snw_recall_identity(file);
    const snw_model *known = snw_cache_find(file, SNW_CACHED_MODEL, identity);
    if (known)
        return snw_model_retain(known);
    snw_source source;
    if (!snw_source_read_sharing(&source, file, NULL, &identity))
        return NULL;
    if (!snw_cache_keep_model(file, identity, source.rig))
        snw_source_free(&source);
    return source.rig;
}
