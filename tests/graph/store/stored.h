// The bytes of packs, snapshots and saved states, and changing them without the checksum giving it away.
#ifndef TESTS_GRAPH_STORE_STORED_H
#define TESTS_GRAPH_STORE_STORED_H

#include "support/stage.h"

#include "core/stream.h"

typedef struct stored {
    _Alignas(8) uint8_t bytes[1 << 14];
    size_t size;
} stored;

static inline void store_pack(stored *out) {
    out->size = snw_graph_pack(stage.graph, out->bytes, sizeof out->bytes);
    assert_in_range(out->size, SNW_ENVELOPE_SIZE, sizeof out->bytes);
}

static inline void store_snapshot(stored *out) {
    out->size = snw_snapshot(stage.world, stage.hero, out->bytes, sizeof out->bytes);
    assert_in_range(out->size, SNW_ENVELOPE_SIZE, sizeof out->bytes);
}

static inline void store_state(stored *out) {
    out->size = snw_save_state(stage.world, stage.hero, out->bytes, sizeof out->bytes);
    assert_in_range(out->size, SNW_ENVELOPE_SIZE, sizeof out->bytes);
}

// The version follows the tag, in an envelope and in the header of a pack's section.
static inline uint32_t version_after(const uint8_t *tag) {
    uint32_t version;
    memcpy(&version, tag + 4, sizeof version);
    return version;
}

static inline void set_version_after(uint8_t *tag, uint32_t version) {
    memcpy(tag + 4, &version, sizeof version);
}

// The header of a pack's graph section: a tag, a version and a size of 64 bits.
static inline uint8_t *find_graph_section(uint8_t *pack, size_t size) {
    size_t at = SNW_ENVELOPE_SIZE;
    while (memcmp(pack + at, "GRPH", 4) != 0) {
        uint64_t section_size;
        memcpy(&section_size, pack + at + 8, sizeof section_size);
        at += 16 + (size_t)section_size;
        assert_true(at < size);
    }
    return pack + at;
}

// Puts the envelope's size and checksum right.
static inline void reseal(stored *block) {
    snw_block_format format = {.tag = (const char *)block->bytes, .newest_version = version_after(block->bytes)};
    snw_stream stream = snw_stream_writer(block->bytes, block->size);
    stream.position = block->size;
    snw_stream_end_block(&stream, &format);
}

static inline void expect_same_bytes(const stored *got, const stored *want) {
    assert_int_equal(got->size, want->size);
    assert_memory_equal(got->bytes, want->bytes, want->size);
}

#endif
