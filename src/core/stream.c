#include "core/stream.h"

#include "core/error.h"

#include <string.h>

enum { WORD_SIZE = 4, FIRST_VERSION_WITH_LENGTHS = 2 };

typedef struct envelope {
    char tag[4];
    uint32_t version;
    uint64_t size;
    uint64_t checksum;
} envelope;

static size_t bytes_left(const snw_stream *stream) {
    return stream->position < stream->size ? stream->size - stream->position : 0;
}

void snw_stream_bytes(snw_stream *stream, void *value, size_t size) {
    if (stream->mode == SNW_STREAM_COPY || size == 0)
        return;
    size_t padded = snw_round_up(size, WORD_SIZE);
    bool fits = size <= padded && padded <= bytes_left(stream); // rounding up may have wrapped around
    if (stream->mode == SNW_STREAM_READ) {
        snw_stream_require(stream, fits);
        if (stream->failed)
            memset(value, 0, size);
        else
            memcpy(value, stream->bytes + stream->position, size);
    } else if (fits) {
        memcpy(stream->bytes + stream->position, value, size);
        memset(stream->bytes + stream->position + size, 0, padded - size);
    }
    stream->position += padded;
}

void snw_stream_bool(snw_stream *stream, bool *value) {
    uint32_t word = *value;
    SNW_STREAM(stream, word);
    if (stream->mode == SNW_STREAM_READ)
        *value = word != 0;
}

// A string is its size with the terminator, and then its bytes. NULL has a size of 0.
static void write_string(snw_stream *stream, const char *string) {
    uint32_t size = string ? (uint32_t)strlen(string) + 1 : 0;
    SNW_STREAM(stream, size);
    snw_stream_bytes(stream, (void *)string, size);
}

static const char *read_string(snw_stream *stream) {
    uint32_t size = 0;
    SNW_STREAM(stream, size);
    snw_stream_require(stream, size <= bytes_left(stream));
    if (stream->failed || size == 0)
        return NULL;
    const char *string = (const char *)stream->bytes + stream->position;
    snw_stream_require(stream, string[size - 1] == 0);
    stream->position += snw_round_up(size, WORD_SIZE);
    return stream->failed ? NULL : string;
}

void snw_stream_string(snw_stream *stream, const char **string) {
    if (stream->mode == SNW_STREAM_WRITE) {
        write_string(stream, *string);
        return;
    }
    if (stream->mode == SNW_STREAM_READ)
        *string = read_string(stream);
    if (*string && stream->arena)
        *string = snw_arena_string(stream->arena, *string);
}

// Replaces the items that `array` points to with room in the arena, which a copy fills from the old ones.
static void *make_room(snw_stream *stream, void *array, bool is_wanted, size_t count, size_t size) {
    void *old = NULL;
    if (stream->mode == SNW_STREAM_COPY)
        memcpy((void *)&old, array, sizeof old);
    void *items = NULL;
    if (is_wanted && !stream->failed)
        items = snw_arena_copy(stream->arena, old, count, size);
    memcpy(array, (const void *)&items, sizeof items);
    return items;
}

void snw_stream_array(snw_stream *stream, void *array, int64_t count, size_t size) {
    void *items;
    memcpy((void *)&items, array, sizeof items);
    bool is_present = items != NULL && count > 0;
    snw_stream_bool(stream, &is_present);
    if (stream->mode != SNW_STREAM_WRITE) {
        snw_stream_require(stream, count >= 0);
        if (is_present && stream->mode == SNW_STREAM_READ)
            snw_stream_require(stream, (uint64_t)count <= bytes_left(stream) / size);
        items = make_room(stream, array, is_present, (size_t)count, size);
    }
    if (is_present && items)
        snw_stream_bytes(stream, items, (size_t)count * size);
}

void *snw_stream_list(snw_stream *stream, void *array, int32_t *count, size_t size) {
    void *items;
    memcpy((void *)&items, array, sizeof items);
    SNW_STREAM(stream, *count);
    if (stream->mode == SNW_STREAM_WRITE)
        return items;
    snw_stream_require(stream, *count >= 0);
    // Every item takes at least a word, which bounds what a false count can allocate.
    if (stream->mode == SNW_STREAM_READ)
        snw_stream_require(stream, (size_t)*count <= bytes_left(stream) / WORD_SIZE);
    else
        snw_stream_require(stream, items || *count == 0);
    items = make_room(stream, array, true, (size_t)*count, size);
    if (!items)
        *count = 0;
    return items;
}

static bool has_lengths(const snw_stream *stream) {
    return stream->mode != SNW_STREAM_COPY && stream->version >= FIRST_VERSION_WITH_LENGTHS;
}

snw_record_bounds snw_stream_begin_record(snw_stream *stream) {
    if (!has_lengths(stream))
        return (snw_record_bounds){0};
    uint32_t length = 0; // a writer fills it in when the record ends
    SNW_STREAM(stream, length);
    snw_record_bounds bounds = {.start = stream->position, .outer_size = stream->size};
    if (stream->mode == SNW_STREAM_READ) {
        snw_stream_require(stream, length <= bytes_left(stream));
        if (!stream->failed)
            stream->size = stream->position + length;
    }
    return bounds;
}

void snw_stream_end_record(snw_stream *stream, snw_record_bounds bounds) {
    if (!has_lengths(stream))
        return;
    if (stream->mode == SNW_STREAM_READ) {
        stream->position = stream->size;
        stream->size = bounds.outer_size;
    } else if (bounds.start <= stream->size) {
        uint32_t length = (uint32_t)(stream->position - bounds.start);
        memcpy(stream->bytes + bounds.start - sizeof length, &length, sizeof length);
    }
}

// Four interleaved lanes keep this near the speed of a copy. Any change to one word changes the result.
static uint64_t checksum(const uint8_t *bytes, size_t size) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t lanes[4] = {1, 2, 3, 4};
    for (size_t at = 0; at < size; at += sizeof lanes) {
        uint64_t words[4] = {0};
        if (size - at >= sizeof words)
            memcpy(words, bytes + at, sizeof words);
        else
            memcpy(words, bytes + at, size - at);
        for (int i = 0; i < 4; i++) {
            lanes[i] = (lanes[i] ^ words[i]) * odd;
            lanes[i] ^= lanes[i] >> 32;
        }
    }
    uint64_t sum = size;
    for (int i = 0; i < 4; i++)
        sum = (sum ^ lanes[i]) * odd;
    return sum;
}

void snw_stream_begin_block(snw_stream *stream, const snw_block_format *format) {
    _Static_assert(sizeof(envelope) == SNW_ENVELOPE_SIZE, "an envelope has no padding");
    stream->position = SNW_ENVELOPE_SIZE;
    stream->version = format->newest_version;
}

size_t snw_stream_end_block(snw_stream *stream, const snw_block_format *format) {
    if (stream->position <= stream->size) {
        envelope e = {.version = format->newest_version, .size = stream->position};
        memcpy(e.tag, format->tag, sizeof e.tag);
        e.checksum = checksum(stream->bytes + sizeof e, stream->position - sizeof e);
        memcpy(stream->bytes, &e, sizeof e);
    }
    return stream->position;
}

bool snw_stream_open_block(snw_stream *stream, const snw_block_format *format, snw_error *error) {
    envelope e;
    SNW_STREAM(stream, e);
    if (stream->size < sizeof e.tag || memcmp(stream->bytes, format->tag, sizeof e.tag) != 0)
        return snw_fail(error, SNW_ERROR_DATA, "it is not a %s", format->name);
    if (stream->failed || e.size > stream->size || e.size < sizeof e)
        return snw_fail(error, SNW_ERROR_DATA, "the %s is cut short, at %llu bytes", format->name,
                        (unsigned long long)stream->size);
    if (e.version > format->newest_version)
        return snw_fail(error, SNW_ERROR_UNSUPPORTED, "the %s is of version %u, but sinew %s reads up to version %u",
                        format->name, (unsigned)e.version, SNW_VERSION, (unsigned)format->newest_version);
    if (e.version < format->oldest_version)
        return snw_fail(error, SNW_ERROR_UNSUPPORTED, "the %s is of version %u, but sinew %s reads from version %u",
                        format->name, (unsigned)e.version, SNW_VERSION, (unsigned)format->oldest_version);
    stream->size = (size_t)e.size;
    stream->version = e.version;
    if (checksum(stream->bytes + sizeof e, stream->size - sizeof e) != e.checksum)
        return snw_fail(error, SNW_ERROR_DATA, "the %s is damaged: its checksum is wrong", format->name);
    return true;
}

uint64_t snw_block_checksum(const void *bytes, size_t size) {
    envelope e = {0};
    if (bytes && size >= sizeof e)
        memcpy(&e, bytes, sizeof e);
    return e.checksum;
}
