// A clip set holds all that derives from the clips that a graph plays: their timings, the markers that line them up,
// the joints that they move, and their bounds. The graph's own clips are its first set. An instance's bytes have the
// same layout in every set of its graph.
#ifndef SNW_GRAPH_CLIP_SET_H
#define SNW_GRAPH_CLIP_SET_H

#include "graph/graph.h"
#include "graph/root_path.h"

typedef struct snw_faults snw_faults;

typedef struct snw_timed_event {
    const char *name;
    int64_t start;
    int64_t end;
    uint32_t window; // its bit among the clip's open windows, or 0 for an instant
} snw_timed_event;

// A clip, with its times in ticks.
typedef struct snw_timed_clip {
    const snw_clip *clip;
    snw_pose *reference; // of an additive clip
    const snw_timed_event *events;
    int32_t event_count;
    int32_t moving_groups; // past these, it never differs from the set's still pose, or from its reference
    int64_t length;
    int64_t loop_start;
    snw_root_path root_path;
    bool has_windows;
} snw_timed_clip;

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
    bool is_plain_loop;    // it runs forward, with no intro, and no markers to follow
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
    bool is_cyclic;  // every member loops forward, with no intro
    bool has_speed;  // its root, or a node above that, may have a speed other than 1
    bool has_output; // some member has events or root motion
    bool splits;     // a step must stop at its boundaries, to change rate or leader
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
    snw_timed_clip *clips;
    snw_clock *clocks;
    snw_member *members;
    snw_state_timing *states;
    int32_t clip_count;
    bool has_root_motion;
    bool has_windows;

    snw_joint_set joints[SNW_DETAIL_LEVELS]; // what the clips move between them
    snw_hierarchy_plan plans[SNW_DETAIL_LEVELS];
    snw_joint_set *layer_joints; // what each layer can change
    bool *is_layer_narrow;       // and whether that is less than `joints`
    snw_box bounds;
    snw_sphere *spheres; // by bind

    // What the modifiers and the sockets need posed. Each count is of the first groups.
    int32_t modifier_groups;
    int32_t socket_groups;
    int32_t probe_groups; // for the modifiers that run while probes are made
    uint16_t *modified_ranks;
    int32_t modified_count;
    snw_arena arena;
};

// `clips` has one for each of the graph's, on its skeleton. It warns through `faults`, and fails only for memory.
snw_clip_set *snw_clip_set_create(const snw_graph *graph, const snw_clip *const *clips, snw_faults *faults);
void snw_clip_set_destroy(snw_clip_set *set);

// The stages of snw_clip_set_create after the clips' own timings. A failure shows in the set's arena.
void snw_time_clocks(snw_clip_set *set, const snw_graph *graph, snw_faults *faults);
void snw_find_moving_joints(snw_clip_set *set, const snw_graph *graph);
void snw_find_bounds(snw_clip_set *set, const snw_graph *graph);

static inline const snw_clock *snw_state_clocks(const snw_clip_set *set, const snw_state *state) {
    return &set->clocks[state->first_clock];
}

// NULL for a node that has none.
static inline const snw_clock *snw_node_clock(const snw_clip_set *set, const snw_node *node) {
    return node->clock ? &set->clocks[node->clock->index] : NULL;
}

#endif
