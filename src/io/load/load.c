// The public calls that load a model or a text file.
#include "io/load/load.h"

#include <string.h>

snw_model *snw_import_model(const snw_import *file) {
    snw_source source;
    if (!snw_source_read(&source, file, NULL))
        return NULL;
    snw_model *model = snw_source_model(&source);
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
