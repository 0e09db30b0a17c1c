// One description of a format serves to write it, to read it, and to make a deep copy of what it describes.
// Numbers are little-endian, and every item is padded to four bytes.
//
// A stream knows the version of what it holds, so one function describes every version of an item:
//
//     SNW_STREAM(stream, clock->cycles);
//     if (stream->version >= 2)
//         snw_stream_string(stream, &clock->leader);
#ifndef SNW_CORE_STREAM_H
#define SNW_CORE_STREAM_H

#include "core/memory.h"

typedef enum snw_stream_mode { SNW_STREAM_WRITE, SNW_STREAM_READ, SNW_STREAM_COPY } snw_stream_mode;

// Writing never changes the described values, and goes on counting past `size`. Reading past it gives zeros and sets
// `failed`. Reading and copying put strings and arrays in the arena.
typedef struct snw_stream {
    snw_stream_mode mode;
    uint32_t version; // of the block, or of the pack's section, that the stream is in
    uint8_t *bytes;
    size_t size;
    size_t position;
    snw_arena *arena;
    bool failed;
} snw_stream;

static inline snw_stream snw_stream_writer(void *bytes, size_t size) {
    return (snw_stream){.mode = SNW_STREAM_WRITE, .bytes = bytes, .size = bytes ? size : 0};
}

static inline snw_stream snw_stream_reader(const void *bytes, size_t size, snw_arena *arena) {
    return (snw_stream){.mode = SNW_STREAM_READ, .bytes = (uint8_t *)bytes, .size = bytes ? size : 0, .arena = arena};
}

// A copy has every field of every version.
static inline snw_stream snw_stream_copier(snw_arena *arena) {
    return (snw_stream){.mode = SNW_STREAM_COPY, .version = UINT32_MAX, .arena = arena};
}

static inline bool snw_stream_failed(const snw_stream *stream) {
    return stream->failed || (stream->arena && stream->arena->failed);
}

// Marks the stream as malformed unless what has been read is as it must be.
static inline void snw_stream_require(snw_stream *stream, bool holds) {
    if (!holds)
        stream->failed = true;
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

// A record begins with its length. A reader cannot run past the record's end, and skips whatever it has left unread.
// Version 1 of each format has no lengths, and there these calls do nothing.
typedef struct snw_record_bounds {
    size_t start;
    size_t outer_size;
} snw_record_bounds;

snw_record_bounds snw_stream_begin_record(snw_stream *stream);
void snw_stream_end_record(snw_stream *stream, snw_record_bounds bounds);

// Whether a reader has come to the end of its record. A field that was added to a record later is read only if not.
static inline bool snw_stream_is_at_end(const snw_stream *stream) {
    return stream->mode == SNW_STREAM_READ && stream->position >= stream->size;
}

// A stored block begins with an envelope: a tag of four bytes, a version, its size and a checksum of all that follows.
enum { SNW_ENVELOPE_SIZE = 24 };

typedef struct snw_block_format {
    const char *tag;
    const char *name; // for messages
    uint32_t oldest_version;
    uint32_t newest_version;
} snw_block_format;

// Begin a writer with the first, which gives it the format's newest version. End it with the second, which returns the
// size.
void snw_stream_begin_block(snw_stream *stream, const snw_block_format *format);
size_t snw_stream_end_block(snw_stream *stream, const snw_block_format *format);

// Checks an envelope, and leaves a reader just after it, with the block's version.
bool snw_stream_open_block(snw_stream *stream, const snw_block_format *format, snw_error *error);

// The checksum that an envelope states, or 0 if the bytes are too few to hold one.
uint64_t snw_block_checksum(const void *bytes, size_t size);

#endif
