// A clip set says which clip each node plays, and holds the timings that follow from that: the lengths of the clocks,
// and the markers that line their members up. An instance's bytes have the same layout in every set of its graph.
#ifndef SNW_GRAPH_CLIP_SET_H
#define SNW_GRAPH_CLIP_SET_H

#include "graph/graph.h"

typedef struct snw_faults snw_faults;

// One of a clock's intervals, in the ticks of a member.
typedef struct snw_member_interval {
    double starts[2]; // in its clip, as seen from before and from after the place where that wraps
    double wraps_at;  // that place, in the clock's ticks from the start of the interval
    double length;
    double ratio; // to the clock's
} snw_member_interval;

// A clip node, as one of the clips that a clock drives.
typedef struct snw_member {
    const snw_node *node;
    const struct snw_clock *clock;
    const snw_timed_clip *clip;
    snw_playback playback; // once, whatever the node asks, if the clip has nothing to repeat
    bool is_plain_loop;    // it runs forward, with no intro
    bool is_from_library;  // its clip is not the graph's
    bool has_speed;        // it, or a node between it and its clock's root, may have a speed other than 1
    int32_t weight_at;     // of a float in the tree that is its root weight as it stands, or SNW_NONE
    double length_ratio;   // to the clock's
    const int64_t *marks;  // its ticks at each of the clock's boundaries
    const snw_member_interval *intervals;
    int64_t origin; // the clock's position when the clip is at its start
} snw_member;

// The time of one clip, or of the clips that a blend syncs. graph/update/clock.c explains it.
typedef struct snw_clock {
    int32_t at; // of its playhead in the tree
    int32_t member_count;
    const snw_node *root;
    snw_member *members;
    int64_t length; // of its longest member
    int64_t loop_start;
    const int64_t *marks;    // interval_count + 1 boundaries: shared markers, or else the cycle's ends
    const char **mark_names; // of the marker that begins each interval; NULL without markers
    int32_t interval_count;
    bool loops;
    bool is_cyclic;     // every member loops forward, with no intro and no warps
    bool has_speed;     // its root, or a node above that, may have a speed other than 1
    bool has_output;    // some member has events, root motion or warps, or it has a phase
    bool splits;        // a step must stop at its boundaries, to change rate or leader
    bool has_phase;     // as in its layout
    bool has_cadence;   // its state is a cycle, and some member travels
    int32_t cadence_at; // that state's
    snw_operand phase;
} snw_clock;

typedef struct snw_state_timing {
    // It neither finishes nor reaches the phase of a transition before its one clock is here. That is SNW_FARTHEST for
    // any state that never does, and 0 where it is not known.
    int64_t first_stop;
    const snw_clock *clocks;
    const snw_clock *clocks_end;
    bool is_steady;  // its clocks can run on without a look at anything else
    bool can_finish; // one of its clocks does not loop
} snw_state_timing;

// The arrays are indexed as the graph's are.
struct snw_clip_set {
    const snw_timed_clip **clips; // what plays in the place of each of the graph's
    snw_clock *clocks;
    snw_member *members;
    snw_state_timing *states;
    const struct snw_blend_space *gaits;
    bool has_root_motion;
    bool has_windows;
    bool has_growing; // in some clip of a library
    const char *name;
};

#define SNW_DEFAULT_SET "default"

// A set in which every clip is itself. Swap some, and then time it. A failure of either shows in the arena.
snw_clip_set *snw_begin_clip_set(const snw_graph *graph, const char *name, snw_arena *arena);
// It warns through `faults`.
void snw_time_clip_set(snw_clip_set *set, const snw_graph *graph, snw_arena *arena, snw_faults *faults);

static inline const snw_clock *snw_state_clocks(const snw_clip_set *set, const snw_state *state) {
    return &set->clocks[state->first_clock];
}

// NULL for a node that has none.
static inline const snw_clock *snw_node_clock(const snw_clip_set *set, const snw_node *node) {
    return node->clock ? &set->clocks[node->clock->index] : NULL;
}

#endif
