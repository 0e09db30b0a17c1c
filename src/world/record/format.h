// The bytes of a recording. docs/formats.md has the outline.
//
//   recording = | tag | version | block | block | ...
//   block     = | size | checksum | item | item | ...
//   item      = | kind, words and index | size, if it is long | payload |
//
// Items are the public calls that were made, with indices into the graphs that the recording holds. So they keep their
// meaning when an instance's bytes change theirs. Most are for the current *track*, which is one recorded instance.
//
// A *keyframe* is a run of items from which a replay can start.
#ifndef SNW_WORLD_RECORD_FORMAT_H
#define SNW_WORLD_RECORD_FORMAT_H

#include "core/stream.h"
#include "sinew/limits.h"
#include "sinew/scene.h"

#include <string.h>

#define SNW_RECORDING_TAG "\x89SNR"
enum { SNW_RECORDING_VERSION = 1 };

// Stored, so add new ones at the end. Each comment gives the index, and then the payload.
typedef enum snw_logged_kind {
    // What the recording is of. These are in blocks of their own, outside a ring.
    SNW_LOGGED_GRAPH = 1,   // -; a pack
    SNW_LOGGED_LIBRARY = 2, // -; a name, and a pack
    SNW_LOGGED_TRACKS = 3,  // their count; a note, and the number of each one's graph

    // For the world.
    SNW_LOGGED_UPDATE = 4,   // -; dt, unless it is the same as the last
    SNW_LOGGED_PROBES = 5,   // -; -. Ground probes were made, and their answers follow.
    SNW_LOGGED_EVALUATE = 6, // -; `ahead`, unless it is 0
    SNW_LOGGED_SHIFT = 7,    // -; the offset of the origin
    SNW_LOGGED_ADD_SET = 8,  // a graph's number; the names of a library and a set, a count, and the swaps' names
    SNW_LOGGED_KEYFRAME = 9, // -; an snw_logged_moment
    SNW_LOGGED_KEYFRAME_END = 10,
    SNW_LOGGED_END = 11,   // of a recording that was not cut
    SNW_LOGGED_TRACK = 12, // the track that the next items are for

    // For a track.
    SNW_LOGGED_STATE = 13,     // an snw_state_reason; a seed, a squeezed snapshot, and a saved state
    SNW_LOGGED_PRESENCE = 14,  // snw_presence flags
    SNW_LOGGED_BODY = 15,      // whether code made it; its key, and then an snw_logged_measure for each changed joint
    SNW_LOGGED_PARAM = 16,     // a parameter; its value, of one float or three
    SNW_LOGGED_PLACEMENT = 17, // a mask of the words that have changed; those words
    SNW_LOGGED_PROBE = 18,     // the same, under the number of a probe that hit; those of an snw_logged_answer
    SNW_LOGGED_COMMAND = 19,   // a state; an snw_logged_command
    SNW_LOGGED_SPEED = 20,     // 1 more than a layer, or 0 for all; the speed
    SNW_LOGGED_SEEK = 21,      // the same; the seconds
    SNW_LOGGED_SHOT = 22,      // a slot; an snw_logged_shot
    SNW_LOGGED_STOP = 23,      // a slot; the fade
    SNW_LOGGED_MIX = 24,       // a slot; an snw_logged_mix, and an snw_mixed_clip for each clip with weight
    SNW_LOGGED_USE_SET = 25,   // -; an snw_logged_name with the fade
    SNW_LOGGED_CHANNEL = 26,   // -; an snw_logged_name with the value and the amount
    SNW_LOGGED_SEED = 27,      // -; the seed
    SNW_LOGGED_RESET_HISTORY = 28,
    SNW_LOGGED_FOLLOW = 29, // a layer; an snw_logged_follow, or nothing to end it
} snw_logged_kind;

typedef enum snw_state_reason {
    SNW_STATE_KEPT = 0,    // for a keyframe
    SNW_STATE_SPAWNED = 1, // the same, of an instance that has been told nothing yet
    SNW_STATE_RESTORED = 2,
    SNW_STATE_LOADED = 3, // which closes the windows that were open
} snw_state_reason;

typedef enum snw_presence { SNW_IS_ASLEEP = 1 << 0, SNW_IS_HIDDEN = 1 << 1, SNW_HAS_LEFT = 1 << 2 } snw_presence;

typedef struct snw_logged_moment {
    int64_t ticks;
    int64_t frame; // updates so far
} snw_logged_moment;

typedef struct snw_logged_command {
    float fade, start;
    uint8_t is_queued, restarts, syncs, is_inertial;
    uint32_t curve;
} snw_logged_command;

typedef struct snw_logged_shot {
    uint64_t clip;
    float fade_in, fade_out, start, speed, loop_start, loop_end;
    uint32_t curve, is_inertial;
} snw_logged_shot;

typedef struct snw_logged_mix {
    float fade;
    uint32_t curve;
} snw_logged_mix;

typedef struct snw_logged_name {
    uint64_t hash;
    float values[2];
} snw_logged_name;

typedef struct snw_logged_measure {
    int32_t joint;
    float length, width, size;
} snw_logged_measure;

typedef struct snw_logged_follow {
    int64_t catch_up;
    int32_t leader; // a track
    int32_t leader_layer;
    int32_t seen_state;
    uint32_t copies_states;
} snw_logged_follow;

typedef struct snw_logged_answer {
    snw_vec3 point, normal;
} snw_logged_answer;

enum { SNW_ANSWER_WORDS = sizeof(snw_logged_answer) / 4, SNW_PLACEMENT_WORDS = sizeof(snw_matrix) / 4 };

// An item's first word, from its lowest bit. A long item's size, in bytes, is in the next.
enum { SNW_ITEM_KIND_BITS = 6, SNW_ITEM_WORDS_BITS = 4, SNW_LONG_ITEM = (1 << SNW_ITEM_WORDS_BITS) - 1 };
_Static_assert(SNW_MAX_RECORDED <= 1 << (32 - SNW_ITEM_KIND_BITS - SNW_ITEM_WORDS_BITS),
               "a track must fit in an index");

static inline uint32_t snw_item_head(snw_logged_kind kind, uint32_t words, uint32_t index) {
    return (uint32_t)kind | words << SNW_ITEM_KIND_BITS | index << (SNW_ITEM_KIND_BITS + SNW_ITEM_WORDS_BITS);
}

typedef struct snw_block_head {
    uint32_t size; // of its items
    uint32_t checksum;
} snw_block_head;

// `size` is a multiple of four.
static inline uint32_t snw_items_checksum(const uint8_t *items, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, items + at, sizeof word);
        hash = (hash + word + 1) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

// A snapshot is mostly the zeros of its room for fades. A squeezed one is runs of these, each with its other words.
typedef struct snw_word_run {
    uint16_t zeros, others;
} snw_word_run;

#endif
