// One description of a format serves to write it, to read it, and to make a deep copy of what it describes.
// Numbers are little-endian, and every item is padded to four bytes.
#ifndef SNW_CORE_STREAM_H
#define SNW_CORE_STREAM_H

#include "core/memory.h"

typedef enum snw_stream_mode { SNW_STREAM_WRITE, SNW_STREAM_READ, SNW_STREAM_COPY } snw_stream_mode;

// Writing never changes the described values, and goes on counting past `size`. Reading past it gives zeros and sets
// `failed`. Reading and copying put strings and arrays in the arena.
typedef struct snw_stream {
    snw_stream_mode mode;
    uint8_t *bytes;
    size_t size, position;
    snw_arena *arena;
    bool failed;
} snw_stream;

static inline snw_stream snw_stream_writer(void *bytes, size_t size) {
    return (snw_stream){.mode = SNW_STREAM_WRITE, .bytes = bytes, .size = bytes ? size : 0};
}

static inline snw_stream snw_stream_reader(const void *bytes, size_t size, snw_arena *arena) {
    return (snw_stream){.mode = SNW_STREAM_READ, .bytes = (uint8_t *)bytes, .size = bytes ? size : 0, .arena = arena};
}

static inline bool snw_stream_failed(const snw_stream *stream) {
    return stream->failed || (stream->arena && stream->arena->failed);
}

// Plain data: a number, or a struct of numbers without padding.
void snw_stream_bytes(snw_stream *stream, void *value, size_t size);
#define SNW_STREAM(stream, value) snw_stream_bytes(stream, &(value), sizeof(value))

void snw_stream_bool(snw_stream *stream, bool *value);

// NULL stays NULL. Without an arena, a string that is read points into the stream.
void snw_stream_string(snw_stream *stream, const char **string);

// `count` plain items, where `array` is the address of their pointer. NULL stays NULL.
void snw_stream_array(snw_stream *stream, void *array, int64_t count, size_t size);

// A count, and room for that many items that the caller then streams one by one. Returns the items.
void *snw_stream_list(snw_stream *stream, void *array, int32_t *count, size_t size);

// A stored block begins with a tag of four letters, a version, its size and a checksum of all that follows these.
enum { SNW_ENVELOPE_SIZE = 24 };

// Begin a writer with the first and end it with the second, which returns the size.
void snw_stream_begin_envelope(snw_stream *stream);
size_t snw_stream_seal(snw_stream *stream, const char *tag, uint32_t version);

// Checks an envelope, and leaves a reader just after it. `what` names the format in messages.
bool snw_stream_open(snw_stream *stream, const char *tag, uint32_t newest_version, const char *what, snw_error *error);

#endif
