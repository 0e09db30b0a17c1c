#include "viewer/model/text.h"

#include "io/platform/system.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(text_buffer *text, size_t length) {
    if (text->has_failed || length < text->capacity)
        return !text->has_failed;
    char *bytes = realloc(text->bytes, 2 * length + 1);
    text->has_failed = !bytes;
    if (!bytes)
        return false;
    text->bytes = bytes;
    text->capacity = 2 * length + 1;
    return true;
}

void text_replace(text_buffer *text, size_t start, size_t end, const char *bytes, size_t size) {
    size_t length = text->length - (end - start) + size;
    if (!reserve(text, length))
        return;
    memmove(text->bytes + start + size, text->bytes + end, text->length - end);
    memcpy(text->bytes + start, bytes, size);
    text->bytes[length] = 0;
    text->length = length;
}

void text_add(text_buffer *text, const char *more) {
    text_replace(text, text->length, text->length, more, strlen(more));
}

void text_format(text_buffer *text, const char *format, ...) {
    char piece[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    text_add(text, piece);
}

char *text_take(text_buffer *text) {
    text_add(text, "");
    char *bytes = text->bytes;
    if (text->has_failed) {
        free(bytes);
        bytes = NULL;
    }
    *text = (text_buffer){0};
    return bytes;
}

size_t text_bom_length(const char *text) {
    const char byte_order_mark[] = "\xEF\xBB\xBF";
    return strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
}

char *text_read_file(const char *path) {
    snw_file_status status;
    if (!snw_system_look(path, &status) || status.kind != SNW_REGULAR_FILE)
        return NULL;
    int file = snw_system_open(path, 0);
    if (file < 0)
        return NULL;
    text_buffer text = {0};
    char block[4096];
    while (!text.has_failed) {
        int64_t size = snw_system_read(file, block, sizeof block);
        if (size == 0)
            break;
        text.has_failed = size < 0 || memchr(block, 0, (size_t)size);
        text_replace(&text, text.length, text.length, block, (size_t)size);
    }
    snw_system_close(file);
    return text_take(&text);
}

void *list_push(void *items, int32_t *count, size_t item_size) {
    char *old;
    memcpy((void *)&old, items, sizeof old);
    char *grown = realloc(old, ((size_t)*count + 1) * item_size);
    if (!grown)
        return NULL;
    memcpy(items, (void *)&grown, sizeof grown);
    return memset(grown + (size_t)(*count)++ * item_size, 0, item_size);
}
