// A string that grows, and the bytes of a file.
#ifndef VIEWER_MODEL_TEXT_H
#define VIEWER_MODEL_TEXT_H

#include "common/cli.h"

// Zeroed, it is empty. Once memory has run out, every call does nothing.
typedef struct text_buffer {
    char *bytes; // terminated, or NULL while nothing has been added
    size_t length;
    size_t capacity;
    bool has_failed;
} text_buffer;

// Puts `size` bytes in the place of those from `start` to `end`. They must not lie in the buffer.
void text_replace(text_buffer *text, size_t start, size_t end, const char *bytes, size_t size);
void text_add(text_buffer *text, const char *more);

// For short pieces, such as numbers.
void text_format(text_buffer *text, const char *format, ...) CLI_PRINTF(2, 3);

// Gives up the string, for the caller to free. NULL if memory has run out.
char *text_take(text_buffer *text);

// A file just as it is stored, for the caller to free. NULL if it cannot be read, or holds a zero byte as UTF-16 does.
char *text_read_file(const char *path);

// Of the byte order mark that a file may begin with, or 0.
size_t text_bom_length(const char *text);

// Makes room for one more item of an array, and returns it zeroed, or NULL if memory runs out.
#define LIST_PUSH(items, count) list_push((void *)&(items), &(count), sizeof *(items))
void *list_push(void *items, int32_t *count, size_t item_size);

#endif
