// What the parts of an update share.
#ifndef SNW_GRAPH_STEP_H
#define SNW_GRAPH_STEP_H

#include "graph/state.h"

// One instance's update.
typedef struct snw_step {
    const snw_graph *graph;
    uint8_t *state;
    const float *params;
    snw_event_list *events;
    snw_instance instance;
    int32_t layer;
    int32_t transitions;         // in this update, and
    int32_t instant_transitions; // those of them that took no time
} snw_step;

// Where a part of the graph stands within the update.
typedef struct snw_span {
    double start;     // seconds into the update
    double per_tick;  // seconds that one of its ticks takes
    float weight;     // from the layer and the blends above it; fades are applied afterwards
    bool is_current;  // no machine above it has left it, so its changes of state are told
    bool is_cut;      // it will be gone when this step ends
    bool is_backward; // its machine is
    bool moves_root;
} snw_span;

// How a state is entered.
typedef struct snw_change {
    const snw_state *target;
    float fade, offset;
    uint8_t flags;
    int16_t cause;
} snw_change;

// Playing clips: play.c.

void snw_post_event(snw_step *step, snw_event_kind kind, const char *name, const snw_state *state, double time,
                    float weight);

// Moves a clock, fires its events, and returns its weighted root motion.
snw_motion snw_play_clock(snw_step *step, const snw_span *span, const snw_state *state, const snw_clock *clock,
                          uint8_t *tree, int64_t ticks, bool is_fresh);

// Closes every window that an entry has open, in nested machines too.
void snw_close_windows(snw_step *step, const snw_machine *machine, snw_entry *entry, double time);

// The fade stack: fades.c.

// Tells that an entry's state, and the current states inside it, have been entered or left.
void snw_announce(snw_step *step, const snw_entry *entry, snw_event_kind kind, double time);

void snw_enter_state(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms,
                     snw_change change);

// Ticks until a fade or a hurry ends, at most `limit`.
int64_t snw_until_settled(const snw_machine *machine, const snw_machine_state *ms, int64_t limit);

// Retires the entries that finished fades have covered, and starts the fade that was waiting for room.
void snw_settle_fades(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms);

// The clock that gives an entry its phase, through any nested machines, or NULL. `tree` gets the tree that holds it.
const snw_clock *snw_phase_clock(const snw_machine *machine, const snw_entry *entry, uint8_t **tree);

// State machines: machine.c.

// Starts the first conditional transition that holds, in this machine or else in one inside its current state.
bool snw_try_transitions(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms);

// `ticks` are its parent's. Returns the machine's root motion.
snw_motion snw_advance_machine(snw_step *step, snw_span span, const snw_machine *machine, snw_machine_state *ms,
                               int64_t ticks);

static inline void snw_add_motion(snw_motion *sum, snw_motion motion, float weight) {
    sum->translation = snw_vec3_add(sum->translation, snw_vec3_scale(motion.translation, weight));
    sum->yaw += motion.yaw * weight;
}

#endif
