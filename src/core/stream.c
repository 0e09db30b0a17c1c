#include "core/stream.h"

#include "core/error.h"

#include <string.h>

typedef struct envelope {
    char tag[4];
    uint32_t version;
    uint64_t size, checksum;
} envelope;

static size_t bytes_left(const snw_stream *stream) {
    return stream->position < stream->size ? stream->size - stream->position : 0;
}

void snw_stream_bytes(snw_stream *stream, void *value, size_t size) {
    if (stream->mode == SNW_STREAM_COPY || size == 0)
        return;
    size_t padded = snw_round_up(size, 4);
    bool fits = padded <= bytes_left(stream);
    if (stream->mode == SNW_STREAM_WRITE && fits) {
        memcpy(stream->bytes + stream->position, value, size);
        memset(stream->bytes + stream->position + size, 0, padded - size);
    } else if (stream->mode == SNW_STREAM_READ && fits && !stream->failed) {
        memcpy(value, stream->bytes + stream->position, size);
    } else if (stream->mode == SNW_STREAM_READ) {
        memset(value, 0, size);
        stream->failed = true;
    }
    stream->position += padded;
}

void snw_stream_bool(snw_stream *stream, bool *value) {
    uint32_t word = *value;
    SNW_STREAM(stream, word);
    if (stream->mode == SNW_STREAM_READ)
        *value = word != 0;
}

void snw_stream_string(snw_stream *stream, const char **string) {
    uint32_t size = *string && stream->mode != SNW_STREAM_READ ? (uint32_t)strlen(*string) + 1 : 0;
    SNW_STREAM(stream, size);
    if (stream->mode == SNW_STREAM_WRITE) {
        snw_stream_bytes(stream, (void *)*string, size);
        return;
    }
    if (stream->mode == SNW_STREAM_READ) {
        stream->failed |= size > bytes_left(stream) || (size && stream->bytes[stream->position + size - 1] != 0);
        *string = size && !stream->failed ? (const char *)stream->bytes + stream->position : NULL;
        stream->position += stream->failed ? 0 : snw_round_up(size, 4);
    }
    if (*string && stream->arena)
        *string = snw_arena_string(stream->arena, *string);
}

void snw_stream_array(snw_stream *stream, void *array, int64_t count, size_t size) {
    void *items;
    memcpy((void *)&items, array, sizeof items);
    bool present = items != NULL && count > 0;
    snw_stream_bool(stream, &present);
    if (stream->mode != SNW_STREAM_WRITE) {
        stream->failed |=
            count < 0 || (present && stream->mode == SNW_STREAM_READ && (uint64_t)count > bytes_left(stream) / size);
        items = present && !stream->failed
                    ? snw_arena_copy(stream->arena, stream->mode == SNW_STREAM_COPY ? items : NULL, (size_t)count, size)
                    : NULL;
        memcpy(array, (const void *)&items, sizeof items);
    }
    if (present && items)
        snw_stream_bytes(stream, items, (size_t)count * size);
}

void *snw_stream_list(snw_stream *stream, void *array, int32_t *count, size_t size) {
    void *items;
    memcpy((void *)&items, array, sizeof items);
    SNW_STREAM(stream, *count);
    if (stream->mode == SNW_STREAM_WRITE)
        return items;
    // Every item takes at least a word, which bounds what a false count can allocate.
    bool reading = stream->mode == SNW_STREAM_READ;
    stream->failed |= *count < 0 || (reading ? (size_t)*count > bytes_left(stream) / 4 : *count > 0 && !items);
    items = stream->failed ? NULL : snw_arena_copy(stream->arena, reading ? NULL : items, (size_t)*count, size);
    *count = items ? *count : 0;
    memcpy(array, (const void *)&items, sizeof items);
    return items;
}

// Four interleaved lanes keep this near the speed of a copy. Any change to one word changes the result.
static uint64_t checksum(const uint8_t *bytes, size_t size) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t lanes[4] = {1, 2, 3, 4}, sum = size;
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
    for (int i = 0; i < 4; i++)
        sum = (sum ^ lanes[i]) * odd;
    return sum;
}

void snw_stream_begin_envelope(snw_stream *stream) {
    _Static_assert(sizeof(envelope) == SNW_ENVELOPE_SIZE, "an envelope has no padding");
    stream->position = SNW_ENVELOPE_SIZE;
}

size_t snw_stream_seal(snw_stream *stream, const char *tag, uint32_t version) {
    if (stream->position <= stream->size) {
        envelope e = {{tag[0], tag[1], tag[2], tag[3]},
                      version,
                      stream->position,
                      checksum(stream->bytes + sizeof e, stream->position - sizeof e)};
        memcpy(stream->bytes, &e, sizeof e);
    }
    return stream->position;
}

bool snw_stream_open(snw_stream *stream, const char *tag, uint32_t newest_version, const char *what, snw_error *error) {
    envelope e;
    SNW_STREAM(stream, e);
    if (stream->size < sizeof e.tag || memcmp(stream->bytes, tag, sizeof e.tag) != 0)
        return snw_fail(error, SNW_ERROR_DATA, "it is not a %s", what);
    if (stream->failed || e.size > stream->size || e.size < sizeof e)
        return snw_fail(error, SNW_ERROR_DATA, "the %s is cut short, at %llu bytes", what,
                        (unsigned long long)stream->size);
    if (e.version == 0 || e.version > newest_version)
        return snw_fail(error, SNW_ERROR_UNSUPPORTED, "the %s is of version %u, but sinew %s reads up to version %u",
                        what, (unsigned)e.version, SNW_VERSION, (unsigned)newest_version);
    stream->size = (size_t)e.size;
    if (checksum(stream->bytes + sizeof e, stream->size - sizeof e) != e.checksum)
        return snw_fail(error, SNW_ERROR_DATA, "the %s is damaged: its checksum is wrong", what);
    return true;
}
