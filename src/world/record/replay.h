// Playing a recording. Its items become public calls again, which check their own arguments, so a file that is
// malformed can do no more than a game could.
#ifndef SNW_WORLD_RECORD_REPLAY_H
#define SNW_WORLD_RECORD_REPLAY_H

#include "sinew/recording.h"
#include "world/record/format.h"
#include "world/world.h"

typedef struct snw_logged_item {
    snw_logged_kind kind;
    int32_t index;
    snw_stream payload;
} snw_logged_item;

typedef struct snw_replayed {
    const snw_graph *recorded; // which the items' indices are of
    const snw_graph *played;
    snw_matrix placement;       // as last read
    snw_logged_answer *answers; // likewise
} snw_replayed;

typedef struct snw_replay_keyframe {
    size_t position;
    int32_t frame;
    bool lacks_instance; // one that has left
    // A keyframe does not have such an instance, nor what another graph would be doing. So the replay keeps a snapshot
    // of the whole world, and the placements, when it first comes by.
    uint8_t *checkpoint; // or NULL
    size_t checkpoint_size;
    snw_matrix *placements;
} snw_replay_keyframe;

struct snw_replay {
    snw_replay_info info;
    snw_replay_desc desc;
    snw_graph **graphs;
    int32_t graph_count;
    const snw_graph *replaced; // or NULL
    snw_replayed *tracks;
    snw_matrix *placements; // those of `info`

    snw_stream items; // of all the blocks, and where the replay has come to
    snw_replay_keyframe *keyframes;
    int32_t keyframe_count;
    int32_t next_keyframe; // to end
    uint8_t *blank_world;  // a snapshot of it as it was spawned
    size_t blank_size;
    uint8_t *snapshots[2];
    size_t snapshot_capacity;
    snw_matrix *joints;
    size_t joint_capacity;

    int32_t current_track; // or SNW_NONE
    int64_t ticks;
    float dt;
    bool is_in_keyframe;
    bool is_starting; // from that keyframe
    bool skips_poses;
    snw_arena arena;
};

// False at the end, or if it is malformed.
bool snw_read_logged_item(snw_stream *items, snw_logged_item *out);

// Goes to a keyframe, from a world as it was spawned: replay.c.
void snw_start_replay(snw_replay *replay, int32_t keyframe);

// Makes the call of an item that is for the current track: replay_calls.c.
void snw_replay_call(snw_replay *replay, snw_logged_item *item);

static inline const snw_graph *snw_played_graph(const snw_replay *replay, const snw_graph *recorded) {
    return recorded == replay->replaced ? replay->desc.graph : recorded;
}

#endif
