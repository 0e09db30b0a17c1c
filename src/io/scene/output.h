// The bytes of a file that is being written. They stay in memory until all are there.
#ifndef SNW_IO_OUTPUT_H
#define SNW_IO_OUTPUT_H

#include "core/error.h"
#include "core/memory.h"
#include "sinew/export.h"

// Start one as {.arena = arena}. Failure is left in the arena.
typedef struct snw_output {
    snw_arena *arena;
    uint8_t *bytes;
    size_t size, capacity;
} snw_output;

void snw_output_bytes(snw_output *out, const void *bytes, size_t size);
void snw_output_text(snw_output *out, const char *text);

// For short text without floats, which would follow the locale.
void snw_output_format(snw_output *out, const char *format, ...) SNW_PRINTF(2, 3);

// Each with enough digits to be read back exactly.
void snw_output_floats(snw_output *out, const void *floats, int32_t count, const char *separator);

// Writes the file unless the arena has failed, and frees the arena.
snw_status snw_output_finish(snw_output *out, const char *path, snw_error *error);

#endif
