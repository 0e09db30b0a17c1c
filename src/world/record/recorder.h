// Recording a world. Each call that changes an instance tells the recorder, which writes an item if it has that
// instance. What can change without such a call, as sleep does by a group, is looked at before each update and
// evaluation. world/record/format.h has the items.
#ifndef SNW_WORLD_RECORD_RECORDER_H
#define SNW_WORLD_RECORD_RECORDER_H

#include "sinew/recording.h"
#include "world/record/format.h"
#include "world/world.h"

#define SNW_KEYFRAME_TICKS (2 * SNW_TICKS_PER_SECOND)

// Besides the instance, it has what a replay knows of it from the items so far.
typedef struct snw_recorded {
    snw_instance instance;
    const snw_graph *graph;
    uint32_t presence;
    uint64_t body; // changes with its proportions
    snw_matrix placement;
    bool is_placed;
    snw_logged_answer *answers; // by probe
} snw_recorded;

// A graph or a library that a replay will need.
typedef struct snw_recorded_asset {
    snw_graph *graph;
    const char *library; // its name, if it is one
} snw_recorded_asset;

typedef struct snw_ring_keyframe {
    uint64_t position;
    int64_t ticks;
} snw_ring_keyframe;

// Blocks, of which the newest overwrite the oldest.
typedef struct snw_ring {
    uint8_t *bytes;
    size_t capacity;
    uint64_t written;
    int64_t ticks;                // that it is to keep
    snw_ring_keyframe *keyframes; // a ring too
    int32_t keyframe_capacity;
    int64_t keyframe_count;
} snw_ring;

typedef struct snw_sink {
    snw_write_fn *write;
    void *user;
    snw_status status; // of the first failure, after which nothing is written
} snw_sink;

typedef struct snw_recorder {
    snw_world *world;
    snw_recorded *tracks;
    int32_t track_count;
    int32_t *table; // of 1 more than a track, by a hash of its handle; at most half full
    uint32_t table_size;
    snw_recorded_asset *assets; // the tracks' graphs come first
    int32_t asset_count;
    int32_t graph_count;
    const char *note;

    snw_sink sink;
    snw_ring ring;    // without bytes if the game has its own sink
    snw_stream block; // that is being filled, after room for its head
    size_t largest_item;
    uint8_t *snapshot;
    size_t snapshot_capacity;

    snw_logged_moment now;
    int64_t keyframe_ticks; // of the last
    int32_t current_track;
    float dt;
    snw_arena arena;
} snw_recorder;

// Calls: calls.c. Each of these needs a recorder.

// It must be alive. Returns its track, and makes that the current one; or NULL if it has none.
snw_recorded *snw_select_track(snw_recorder *recorder, snw_instance instance);

// SNW_NONE if it has none.
int32_t snw_find_track(const snw_recorder *recorder, snw_instance instance);
void snw_index_track(snw_recorder *recorder, int32_t track);

// The track's instance, unless that has left the recording.
bool snw_find_recorded(const snw_recorder *recorder, const snw_recorded *track, snw_found *out);

// Sets or clears `is_recorded` for each track's instance that is alive.
void snw_mark_recorded(const snw_recorder *recorder, bool is_recorded);

// Just before the value is set.
void snw_log_param(snw_recorder *recorder, const snw_instance_pool *pool, uint32_t index, int32_t param,
                   snw_vec3 value);
void snw_log_placement(snw_recorder *recorder, snw_instance instance, const snw_matrix *placement);
void snw_log_mix(snw_recorder *recorder, snw_instance instance, snw_slot slot, const snw_mix_desc *desc);
void snw_log_follow(snw_recorder *recorder, const snw_follow_item *item);
void snw_log_presence(snw_recorder *recorder, int32_t track);

// Just before each.
void snw_log_update(snw_recorder *recorder, float dt);
void snw_log_evaluation(snw_recorder *recorder, float ahead);

// Keyframes and states: keyframes.c.

void snw_log_keyframe(snw_recorder *recorder);
void snw_log_added_set(snw_recorder *recorder, const snw_graph *graph, const struct snw_added_set *added);

// After the game has changed an instance's bytes, or any instance's, in a way that no call describes.
void snw_log_put_state(snw_recorder *recorder, snw_instance instance, snw_state_reason reason);
void snw_log_put_states(snw_recorder *recorder);

// Items, blocks and the ring: output.c.

// `size` is a multiple of four, and under that of a long item.
void snw_log_item(snw_recorder *recorder, snw_logged_kind kind, uint32_t index, const void *payload, size_t size);

// A long item's payload is streamed to the recorder's block between these. One that does not fit is a failure.
size_t snw_begin_long_item(snw_recorder *recorder, snw_logged_kind kind, uint32_t index);
void snw_end_long_item(snw_recorder *recorder, size_t start);

void snw_flush_block(snw_recorder *recorder);

// Gives a stream's items their head, for which it has room, and writes them.
void snw_write_block(snw_sink *sink, const snw_stream *block);
void snw_write_to_sink(snw_sink *sink, const void *bytes, size_t size);

bool snw_write_to_ring(void *ring, const void *bytes, size_t size);
void snw_note_ring_keyframe(snw_ring *ring, int64_t ticks);
bool snw_ring_needs_keyframe(const snw_ring *ring);
void snw_save_ring(const snw_ring *ring, int64_t ticks, snw_sink *sink);

// Starting and stopping: recorder.c.

// The count of graphs if it is not among them.
uint32_t snw_graph_number(const snw_recorder *recorder, const snw_graph *graph);

void snw_log_library(snw_recorder *recorder, const snw_library *library);

// For the calls whose item is their arguments.
static inline void snw_log_call(const snw_world *world, snw_instance instance, snw_logged_kind kind, int32_t index,
                                const void *payload, size_t size) {
    if (world->recorder && snw_select_track(world->recorder, instance))
        snw_log_item(world->recorder, kind, (uint32_t)index, payload, size);
}

#endif
