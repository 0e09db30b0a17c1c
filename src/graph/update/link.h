// A link makes a layer of one instance follow a layer of another.
//
// The leader is updated first, and writes down the way that its layer went as a list of ranges. A range ends where the
// state that gives the layer its phase changes. The follower then goes through the same ranges:
//
//   leader     |--- reload, 0.95 to 1 ---|------ idle, 0 to 0.01 ------|      one update
//   follower   |--- reload, 0.95 to 1 ---|------ idle, 0 to 0.01 ------|
//                                        ^ it copies the change here, if it copies states
//
// In each range its clock is given the rate that takes it to the leader's place, and then plays as any other. So its
// events, its fades and its own transitions need no code of their own, and a pose that is drawn ahead stays in step.
#ifndef SNW_GRAPH_UPDATE_LINK_H
#define SNW_GRAPH_UPDATE_LINK_H

#include "graph/update/step.h"

// With more changes than this in one update, the follower skips some of the last.
enum { SNW_MOST_LEAD_RANGES = 8 };

typedef struct snw_lead_range {
    const snw_state *state; // the innermost that gives the phase, outside any slot
    const snw_clock *clock; // or NULL
    int64_t origin;         // its position at phase 0
    int64_t from;
    int64_t to;
    int64_t end;  // ticks into the update
    bool is_jump; // the clock went there at the range's start, and not at a rate

    // The change that began it. The first range has none.
    bool is_restart;
    uint8_t fade_flags;
    float fade;
    const snw_state *entered;
} snw_lead_range;

// What a link remembers between updates. Snapshots hold these bytes.
typedef struct snw_link_data {
    int64_t catch_up; // ticks in which the follower is to come into step
    int16_t leader_layer;
    int16_t follower_layer;
    int16_t seen_state; // the leader's, as the follower last saw it; or SNW_NONE
    uint16_t copies_states;
} snw_link_data;

typedef struct snw_follow_link {
    snw_link_data data;
    struct snw_follow_link *next_lead;   // with the same leader
    struct snw_follow_link *next_follow; // with the same follower
    const snw_graph *leader_graph;
    int32_t range_count; // 0 until the leader has had its update
    snw_lead_range ranges[SNW_MOST_LEAD_RANGES];
} snw_follow_link;

// The clock that gives a layer its phase, and how the machines on the way to it bear on it.
typedef struct snw_phase_path {
    const snw_state *state; // as in a range
    snw_playing playing;
    const snw_clock *clock; // or NULL
    int64_t ticks;          // that the clock's machine gets of the update's
    float event_weight;     // within the layer, half way through those ticks
    float root_weight;
} snw_phase_path;

// Leading: lead.c.

snw_phase_path snw_find_phase_path(const snw_animator *animator, int32_t layer, int64_t ticks);

// The next stack on the way from a layer's own to its phase, or NULL.
snw_fade_stack *snw_next_phase_stack(const snw_graph *graph, const snw_fade_stack *stack);

// Gives each of the step's leads its first range.
void snw_start_ranges(snw_step *step);

// The rest of these are for the leads of the step's layer.

// Call them just before and just after the layer's time passes.
void snw_set_out(snw_step *step);
void snw_arrive(snw_step *step, int64_t ticks);

// Whether a change of state on this stack ends a range. If so, arrive just before it, and begin a range just after.
bool snw_leads_by(const snw_step *step, const snw_fade_stack *stack);
void snw_begin_range(snw_step *step, const snw_change *change, bool is_restart);

// For a leader that has been put somewhere by its own leader, which is no travel to pass on.
void snw_note_jump(snw_step *step, const snw_clock *clock, int64_t distance);

// In place of an update, for a leader that sleeps.
void snw_stand_still(const snw_animator *animator, snw_follow_link *leads, int64_t ticks);

// Where the follower belongs: clock_map.c.

// In positions of the follower's clock. For a loop, `from` is in any cycle.
typedef struct snw_mapped_range {
    int64_t from;
    int64_t to;
    int64_t period; // 0 unless it loops
} snw_mapped_range;

// Returns false if the two clocks cannot be in step.
bool snw_map_range(const snw_lead_range *range, const snw_clock *clock, const snw_playhead *head,
                   snw_mapped_range *out);

// Following: follow.c.

// Does the work of snw_advance_machine for a layer that follows.
void snw_follow_ranges(snw_step *step, const snw_span *span, snw_follow_link *link, int64_t ticks, snw_motion *path);

// Gives every clock of a layer its own rate back.
void snw_release_layer(const snw_animator *animator, int32_t layer);

#endif
