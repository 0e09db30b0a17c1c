// Beginning a load, and opening its files: the one that the caller gave, and those that other files refer to.
//
// Every file is read whole into the load's arena, and only once. Unless the caller has set a memory limit, each new
// file raises the limit in proportion to its size. So a large file can load, and a small one cannot ask for much.
#include "core/assert.h"
#include "io/load/cache.h"
#include "io/load/text.h"
#include "io/platform/files.h"
#include "io/platform/paths.h"

#include <string.h>

static void allow_memory_for(snw_import *file) {
    if (file->desc->memory_limit)
        return;
    size_t room = (SIZE_MAX - snw_loader_allowance(file->loader)) / SNW_LOAD_MEMORY_PER_BYTE;
    file->arena->limit += SNW_MIN(file->size, room) * SNW_LOAD_MEMORY_PER_BYTE;
}

// Files are told apart by what they are and not by their paths, or naming one many ways would raise the limit each
// time.
typedef struct file_key {
    char text[48];
} file_key;

static file_key make_key(uint64_t first, uint64_t second) {
    file_key key;
    snw_format(key.text, sizeof key.text, "%llx %llx", (unsigned long long)first, (unsigned long long)second);
    return key;
}

static bool recall(snw_import *file, const file_key *key) {
    int32_t index = snw_name_table_find(&file->loader->file_keys, key->text);
    if (index == SNW_NONE)
        return false;
    file->bytes = file->loader->files[index].bytes;
    file->size = file->loader->files[index].size;
    return true;
}

static bool remember(snw_import *file, const file_key *key) {
    snw_loader *loader = file->loader;
    const char *text = snw_arena_string(file->arena, key->text);
    if (!text)
        return snw_import_fail_memory(file);
    snw_known_file *known = SNW_PUSH(file->arena, snw_known_file, loader->files, loader->file_count);
    if (!known || !snw_name_table_add(&loader->file_keys, file->arena, text, loader->file_count - 1))
        return snw_import_fail_memory(file);
    *known = (snw_known_file){.bytes = file->bytes, .size = file->size};
    return true;
}

static bool accept_bytes(snw_import *file, const void *bytes, size_t size) {
    if (size > SNW_MAX_FILE_BYTES)
        return snw_import_fail(file, SNW_ERROR_LIMIT, "%zu bytes, but the limit is %d", size, SNW_MAX_FILE_BYTES);
    if (size && !bytes)
        return snw_import_fail(file, SNW_ERROR_ARGUMENT, "%zu bytes are promised, but their pointer is NULL", size);
    // The size is inverted to keep these keys apart from those of files on disk.
    file_key key = make_key((uintptr_t)bytes, ~(uint64_t)size);
    if (recall(file, &key))
        return true;
    file->bytes = size ? bytes : "";
    file->size = size;
    allow_memory_for(file);
    return remember(file, &key);
}

static bool read_once(snw_import *file, snw_file *handle) {
    file_key key = make_key(handle->device, handle->number);
    bool has_identity = handle->number != 0; // some file systems do not number their files
    if (has_identity && recall(file, &key))
        return true;
    file->size = handle->size;
    allow_memory_for(file);
    uint8_t *bytes = SNW_NEW(file->arena, uint8_t, handle->size);
    if (!bytes)
        return snw_import_fail_memory(file);
    file->bytes = bytes;
    return snw_file_read(handle, bytes, file->error) && remember(file, &key);
}

// A pipe may never end, so it raises the memory limit only once it has.
static bool read_pipe(snw_import *file, snw_file *handle) {
    for (size_t capacity = 4096; capacity <= SNW_MAX_FILE_BYTES; capacity *= 2) {
        uint8_t *bytes = SNW_NEW(file->arena, uint8_t, capacity);
        if (!bytes)
            return snw_import_fail_memory(file);
        if (file->size > 0)
            memcpy(bytes, file->bytes, file->size);
        file->bytes = bytes;
        size_t count;
        if (!snw_file_read_some(handle, bytes + file->size, capacity - file->size, &count, file->error))
            return false;
        file->size += count;
        if (file->size < capacity) {
            allow_memory_for(file);
            return true;
        }
    }
    return snw_import_fail(file, SNW_ERROR_LIMIT, "the pipe has given %zu bytes, and has not ended", file->size);
}

static bool read_opened(snw_import *file, snw_file *handle) {
    const void *bytes = NULL;
    size_t size = 0;
    if (file->desc->substitute && file->desc->substitute(file->desc->user, file->path, &bytes, &size))
        return accept_bytes(file, bytes, size);
    return handle->is_pipe ? read_pipe(file, handle) : read_once(file, handle);
}

static bool read_from_disk(snw_import *file, bool allows_pipe) {
    snw_file handle;
    if (!snw_file_open(&handle, file->path, file->desc->root, allows_pipe, file->error))
        return false;
    bool read = read_opened(file, &handle);
    snw_file_close(&handle);
    if (read && file->desc->opened)
        file->desc->opened(file->desc->user, file->path);
    return read;
}

bool snw_loader_begin(snw_loader *loader, const snw_load_desc *desc, snw_error *error) {
    *loader = (snw_loader){.error = error ? error : &loader->unwanted_error};
    snw_load_desc *own = &loader->desc;
    if (!SNW_READ_DESC(snw_load_desc, own, desc, loader->error))
        return false;
    if (own->scale == 0)
        own->scale = 1;
    if (!(own->scale >= 1e-9f && own->scale <= 1e9f))
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "the scale must be between 1e-9 and 1e9");
    if (!(own->precision >= 0 && own->precision <= SNW_MAX_MAGNITUDE))
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "the precision must be a positive number");
    if ((uint32_t)own->axes > SNW_Z_UP_LEFT_HANDED)
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "axes is %d, which is not an snw_axes", (int)own->axes);
    if (own->encoding && !snw_check_encoding(own->encoding, loader->error))
        return false;
    loader->arena = snw_arena_make(own->allocator);
    loader->arena.limit = own->memory_limit ? own->memory_limit : SNW_LOAD_MEMORY;
    return true;
}

void snw_loader_end(snw_loader *loader) {
    snw_arena_free(&loader->arena);
    snw_cache_trim(loader->desc.cache);
}

static snw_import unread_file(snw_loader *loader, const char *name, const char *path, snw_error *error) {
    return (snw_import){
        .loader = loader, .arena = &loader->arena, .desc = &loader->desc, .name = name, .path = path, .error = error};
}

static bool open_path(snw_loader *loader, const char *path, bool allows_pipe, snw_import *out) {
    if (!path)
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "the path is NULL");
    *out = unread_file(loader, path, path, loader->error);
    return read_from_disk(out, allows_pipe);
}

bool snw_loader_open(snw_loader *loader, const char *path, snw_import *out) {
    return open_path(loader, path, false, out);
}

bool snw_loader_open_stream(snw_loader *loader, const char *path, snw_import *out) {
    return open_path(loader, path, true, out);
}

bool snw_loader_open_memory(snw_loader *loader, const void *bytes, size_t size, snw_import *out) {
    const char *name = loader->desc.name ? loader->desc.name : "(memory)";
    *out = unread_file(loader, name, NULL, loader->error);
    return accept_bytes(out, bytes, size);
}

const char *snw_import_resolve(snw_import *from, const char *reference) {
    const char *base = from->path ? from->path : from->name;
    const char *path = snw_path_resolve(from->arena, base, reference, from->error);
    if (!path && from->arena->failed)
        snw_import_fail_memory(from);
    return path;
}

static bool open_resolved(snw_import *from, const char *path, snw_import *out) {
    const snw_load_desc *desc = from->desc;
    SNW_ASSERT(desc == &from->loader->desc && from->arena == &from->loader->arena);
    *out = unread_file(from->loader, path, path, from->error);
    if (!desc->resolve && !from->path)
        return snw_import_fail(out, SNW_ERROR_FILE, "a load from memory opens no files; set snw_load_desc.resolve");
    if (!desc->resolve)
        return read_from_disk(out, false);
    const void *bytes = NULL;
    size_t size = 0;
    if (!desc->resolve(desc->user, path, &bytes, &size))
        return snw_import_fail(out, SNW_ERROR_FILE, "the resolver has no such file");
    if (desc->opened)
        desc->opened(desc->user, path);
    return accept_bytes(out, bytes, size);
}

bool snw_import_open_resolved(snw_import *from, const char *path, snw_import *out) {
    bool is_open = open_resolved(from, path, out);
    if (!is_open)
        out->bytes = NULL;
    snw_note_reference(out);
    return is_open;
}

bool snw_import_explain_reference(snw_import *from, const char *reference) {
    if (snw_path_is_absolute(reference) && from->error->status == SNW_ERROR_FILE)
        snw_error_prefix(from->error,
                         "an absolute path is looked for by name beside this file, so give a relative one");
    return false;
}

void snw_import_warn_of_neighbour(snw_import *from, const char *reference, const char *path) {
    snw_name_table *told = &from->loader->absolute_paths;
    if (!snw_path_is_absolute(reference) || snw_name_table_find(told, reference) != SNW_NONE)
        return;
    const char *copy = snw_arena_string(from->arena, reference);
    if (!copy || !snw_name_table_add(told, from->arena, copy, 0))
        return;
    if (!from->desc->resolve && snw_file_is_at(path, reference))
        return;
    snw_import_warn(from,
                    "the absolute path \"%.300s\" is not followed, and \"%.300s\" is read in its place; "
                    "give a relative one",
                    reference, path);
}

bool snw_import_open(snw_import *from, const char *reference, snw_import *out) {
    const char *path = snw_import_resolve(from, reference);
    if (!path)
        return false;
    if (!snw_import_open_resolved(from, path, out))
        return snw_import_explain_reference(from, reference);
    snw_import_warn_of_neighbour(from, reference, path);
    return true;
}
