// What a reader can do with the file that it is given: report, and open the files that it refers to.
#include "io/load/load.h"
#include "io/platform/files.h"

#include <string.h>

static void fail_list(snw_import *import, int64_t line, snw_status status, const char *format, va_list arguments)
    SNW_PRINTF(4, 0);

static void fail_list(snw_import *import, int64_t line, snw_status status, const char *format, va_list arguments) {
    char message[sizeof import->error->message];
    snw_format_list(message, sizeof message, format, arguments);
    if (line > 0)
        snw_set_error(import->error, status, "%s:%lld: %s", import->name, (long long)line, message);
    else
        snw_set_error(import->error, status, "%s: %s", import->name, message);
}

bool snw_import_fail(snw_import *import, snw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_list(import, 0, status, format, arguments);
    va_end(arguments);
    return false;
}

bool snw_import_fail_at(snw_import *import, int64_t line, snw_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_list(import, line, status, format, arguments);
    va_end(arguments);
    return false;
}

bool snw_import_fail_memory(snw_import *import) {
    if (!import->arena->over_limit)
        return snw_import_fail(import, SNW_ERROR_MEMORY, "out of memory");
    return snw_import_fail(import, SNW_ERROR_LIMIT, "its contents need more than %zu MB of memory, " SNW_LIMIT_ADVICE,
                           snw_loader_allowance(import->loader) / 1000000);
}

bool snw_import_has_room(snw_import *import, uint64_t bytes) {
    snw_arena *arena = import->arena;
    if (bytes < arena->limit - arena->total)
        return true;
    arena->failed = arena->over_limit = true;
    return snw_import_fail_memory(import);
}

bool snw_import_charge(snw_import *import, uint64_t bytes) {
    if (!snw_import_has_room(import, bytes))
        return false;
    import->arena->limit -= (size_t)bytes;
    import->loader->charged += (size_t)bytes;
    return true;
}

bool snw_import_blame(snw_import *import, const char *kind, const char *name) {
    // What is a bad argument to the runtime came from the file.
    if (import->error->status == SNW_ERROR_ARGUMENT)
        import->error->status = SNW_ERROR_DATA;
    if (kind)
        snw_error_prefix(import->error, "%s \"%.200s\"", kind, name);
    snw_error_prefix(import->error, "%s", import->name);
    return false;
}

void snw_import_warn(snw_import *import, const char *format, ...) {
    char message[sizeof import->error->message];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_report_format(import->desc->report, SNW_WARNING, "%s: %s", import->name, message);
}

void snw_import_progress(snw_import *import, const char *stage, float fraction) {
    if (import->desc->progress)
        import->desc->progress(import->desc->user, stage, fraction);
}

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
    snw_known_file *known = text ? SNW_PUSH(file->arena, snw_known_file, loader->files, loader->file_count) : NULL;
    if (!known || !snw_name_table_add(&loader->file_keys, file->arena, text, loader->file_count - 1))
        return snw_import_fail_memory(file);
    *known = (snw_known_file){file->bytes, file->size};
    return true;
}

static bool accept_bytes(snw_import *file, const void *bytes, size_t size) {
    if (size > SNW_MAX_FILE_BYTES)
        return snw_import_fail(file, SNW_ERROR_LIMIT, "%zu bytes, but the limit is %d", size, SNW_MAX_FILE_BYTES);
    if (size && !bytes)
        return snw_import_fail(file, SNW_ERROR_ARGUMENT, "%zu bytes are promised, but their pointer is NULL", size);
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
    if (handle->number && recall(file, &key))
        return true;
    file->size = handle->size;
    allow_memory_for(file);
    uint8_t *bytes = SNW_NEW(file->arena, uint8_t, handle->size);
    file->bytes = bytes;
    return bytes ? snw_file_read(handle, bytes, file->error) && remember(file, &key) : snw_import_fail_memory(file);
}

static bool read_from_disk(snw_import *file) {
    snw_file handle;
    if (!snw_file_open(&handle, file->path, file->desc->root, file->error))
        return false;
    bool read = read_once(file, &handle);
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
    own->scale = own->scale == 0 ? 1 : own->scale;
    if (!(own->scale >= 1e-9f && own->scale <= 1e9f))
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "the scale must be between 1e-9 and 1e9");
    if (!(own->precision >= 0 && own->precision <= SNW_MAX_MAGNITUDE))
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "the precision must be a positive number");
    if ((uint32_t)own->axes > SNW_Z_UP_LEFT_HANDED)
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "axes is %d, which is not an snw_axes", (int)own->axes);
    loader->arena = snw_arena_make(own->allocator);
    loader->arena.limit = own->memory_limit ? own->memory_limit : SNW_LOAD_MEMORY;
    return true;
}

void snw_loader_end(snw_loader *loader) {
    snw_arena_free(&loader->arena);
}

bool snw_loader_open(snw_loader *loader, const char *path, snw_import *out) {
    if (!path)
        return snw_fail(loader->error, SNW_ERROR_ARGUMENT, "the path is NULL");
    *out = (snw_import){loader, &loader->arena, &loader->desc, path, path, NULL, 0, loader->error, false};
    return read_from_disk(out);
}

bool snw_loader_open_memory(snw_loader *loader, const void *bytes, size_t size, snw_import *out) {
    const char *name = loader->desc.name ? loader->desc.name : "(memory)";
    *out = (snw_import){loader, &loader->arena, &loader->desc, name, NULL, NULL, 0, loader->error, false};
    return accept_bytes(out, bytes, size);
}

const char *snw_import_resolve(snw_import *from, const char *reference) {
    const char *base = from->path ? from->path : from->name;
    const char *path = snw_path_resolve(from->arena, base, reference, from->error);
    if (!path && from->arena->failed)
        snw_import_fail_memory(from);
    return path;
}

bool snw_import_open_resolved(snw_import *from, const char *path, snw_import *out) {
    const snw_load_desc *desc = from->desc;
    *out = (snw_import){from->loader, from->arena, desc, path, path, NULL, 0, from->error, false};
    if (!desc->resolve && !from->path)
        return snw_import_fail(out, SNW_ERROR_FILE, "a load from memory opens no files; set snw_load_desc.resolve");
    if (!desc->resolve)
        return read_from_disk(out);
    const void *bytes = NULL;
    size_t size = 0;
    if (!desc->resolve(desc->user, path, &bytes, &size))
        return snw_import_fail(out, SNW_ERROR_FILE, "the resolver has no such file");
    if (desc->opened)
        desc->opened(desc->user, path);
    return accept_bytes(out, bytes, size);
}

bool snw_import_explain_reference(snw_import *from, const char *reference) {
    if (snw_path_is_absolute(reference) && from->error->status == SNW_ERROR_FILE)
        snw_error_prefix(from->error,
                         "an absolute path is looked for by name beside this file, so give a relative one");
    return false;
}

bool snw_import_open(snw_import *from, const char *reference, snw_import *out) {
    const char *path = snw_import_resolve(from, reference);
    return path && (snw_import_open_resolved(from, path, out) || snw_import_explain_reference(from, reference));
}

static bool open_image(snw_import *from, snw_scene *scene, const char *reference, snw_import *out, int32_t *known) {
    const char *path = snw_import_resolve(from, reference);
    *known = snw_name_table_find(&scene->image_paths, path);
    if (!path || *known != SNW_NONE)
        return path != NULL;
    return snw_import_open_resolved(from, path, out);
}

int32_t snw_import_image_file(snw_import *import, snw_scene *scene, const char *reference) {
    snw_error error = {0};
    snw_import from = *import, file = {0};
    from.error = &error;
    int32_t known;
    if (!open_image(&from, scene, reference, &file, &known)) {
        // Exporters often record a folder that did not travel with the model.
        snw_error first = error;
        const char *name = snw_path_name(reference);
        bool elsewhere = name != reference && !snw_path_is_url(reference) && !import->arena->failed;
        if (!elsewhere || !open_image(&from, scene, name, &file, &known)) {
            if (!import->arena->failed)
                snw_import_warn(import, "a texture is left out: %s", first.message);
            return SNW_NONE;
        }
    }
    if (known != SNW_NONE)
        return known;
    snw_image *image = SNW_PUSH(import->arena, snw_image, scene->images, scene->image_count);
    if (!image)
        return SNW_NONE;
    *image = (snw_image){snw_path_name(file.path), file.bytes, file.size};
    return snw_name_table_add(&scene->image_paths, import->arena, file.path, scene->image_count - 1)
               ? scene->image_count - 1
               : SNW_NONE;
}
