// What the parts of an update share.
//
// The calls that every update makes take their structs by pointer, and fill in their results. A struct that is copied
// just after its fields were written stalls the CPU, and those stalls were a tenth of an update.
#ifndef SNW_GRAPH_UPDATE_STEP_H
#define SNW_GRAPH_UPDATE_STEP_H

#include "graph/update/clock.h"
#include "graph/update/update.h"
#include "pose/motion.h"

// One instance's update.
typedef struct snw_step {
    snw_animator animator;
    const float *params;
    snw_event_list *events;
    snw_instance instance;
    int32_t layer;
    float gap;                     // the share of this update in which that layer leaves the root to those below
    float stride;                  // as in snw_update_time
    snw_motion moved;              // by the root before the part in hand, if the graph has a match node to need it
    int32_t transitions;           // in this update
    int32_t instant_transitions;   // those of them since time last passed
    bool holds_phases;             // clocks that have a phase stay where they are
    struct snw_follow_link *leads; // a list of those in which the instance is the leader
    struct snw_warping *warping;   // NULL unless the graph bends its root
    struct snw_inquiry *inquiry;   // NULL unless the update is only a rehearsal
} snw_step;

static inline snw_step snw_make_step(const snw_animator *animator, snw_event_list *events) {
    return (snw_step){.animator = *animator, .params = snw_params(animator), .events = events};
}

// Where a part of the graph stands within the update.
typedef struct snw_span {
    double start;     // seconds into the update
    double per_tick;  // seconds that one of its ticks takes
    float weight;     // from the layer and the blends above it; fades are applied afterwards
    float gap_share;  // what an empty node here would add to the step's gap; 0 where gaps do not matter
    bool is_current;  // no machine above it has left it, so its changes of state are told
    bool is_waiting;  // it is inside an entry whose fade has not begun
    bool is_cut;      // it will be gone when this step ends
    bool is_backward; // its machine is
    bool moves_root;
    bool is_cancelled; // a machine above it has left it early, so its warps let go
} snw_span;

// Starting a state: resolve.c.

// Fills in an entry that has just been added, with its clocks at a phase. `is_backward` is its machine's direction.
void snw_start_entry(const snw_animator *animator, snw_playing playing, bool is_backward, float phase);

// The same for a tree that lies outside the instance, which it leaves alone. A random node takes its first option.
void snw_start_loose_entry(const snw_animator *animator, snw_playing playing);

// Playing clips: play.c.

void snw_post_event(snw_step *step, snw_event_kind kind, const char *name, const snw_event_detail *detail,
                    const snw_state *state, double time, float weight);

// Moves a clock, fires its events, and adds its weighted root motion to `sum`.
void snw_play_clock(snw_step *step, const snw_span *span, const snw_playing *playing, const snw_clock *clock,
                    int64_t ticks, snw_motion *sum);

// The same for a clock that is driven: it goes `distance` of its own ticks, either way, in `ticks` of its machine's.
void snw_drive_clock(snw_step *step, const snw_span *span, const snw_playing *playing, const snw_clock *clock,
                     int64_t distance, int64_t ticks, snw_motion *sum);

// The same for an entry that is a shot: shot.c.
void snw_advance_shot(snw_step *step, const snw_span *span, const snw_playing *playing, int64_t ticks, snw_motion *sum);

void snw_close_member_windows(snw_step *step, snw_playing playing, const snw_member *member, double time);

// For an entry that stops playing: closes every window that it has open, and ends its shots, in nested machines too.
void snw_stop_playing(snw_step *step, snw_playing playing, double time);

// Puts the events from `first` on in order of time, and keeps the order of those at one instant: event_order.c.
void snw_sort_events(const snw_event_list *list, int32_t first);

// Root motion without a clip: root_motion.c.

// The weight of the nodes of a state's own tree that play nothing, or that a mix leaves over.
float snw_gap_weight(const snw_animator *animator, snw_playing playing);

typedef struct snw_stride {
    snw_motion motion; // in SNW_VELOCITY_STEP ticks of its machine
    float gap;
} snw_stride;

// How the entries under an inertial one were moving when they froze.
snw_stride snw_frozen_stride(const snw_animator *animator, const snw_fade_stack *stack, int32_t inertial);

// Changing state: transition.c.

// How a state is entered.
typedef struct snw_change {
    const snw_state *target; // NULL for no change
    float fade;
    float offset;   // the phase that it starts at
    unsigned flags; // of its entry
    snw_cause cause;
    int32_t transition;          // if that is the cause
    float start;                 // seconds to seek by, if not 0
    const struct snw_shot *shot; // if the target is one
} snw_change;

// As at the start of an update, but `time` seconds into it: update.c.
void snw_obey_command(snw_step *step, const snw_command *command, double time);

// Tells that a state, and the current states inside it, have been entered or left.
void snw_announce(snw_step *step, snw_playing playing, snw_event_kind kind, double time);

// It moves the stack's trees, and all that follows them.
void snw_enter_state(snw_step *step, const snw_span *span, snw_fade_stack *stack, snw_change change);

// Puts the current state of a stack so many ticks from its start, with no events: control.c. Each entry that it
// moves gains `flags`.
void snw_seek_stack(snw_step *step, const snw_fade_stack *stack, int64_t ticks, unsigned flags);

// Whether a machine that is current is inside an entry whose fade has not begun.
bool snw_is_inside_waiting_entry(const snw_animator *animator, const snw_machine *machine);

// The clock that gives an entry its phase, through any nested machines, and the tree that it is in.
typedef struct snw_phase_clock {
    const snw_clock *clock; // or NULL
    uint8_t *tree;
} snw_phase_clock;

snw_phase_clock snw_find_phase_clock(const snw_animator *animator, snw_playing playing);

// The value of a condition of a machine, or of a part of one: condition.c. `stack` is NULL if it is not playing.
float snw_condition_value(const snw_animator *animator, const snw_fade_stack *stack, const snw_condition *condition);

static inline bool snw_condition_holds(const snw_animator *animator, const snw_fade_stack *stack,
                                       const snw_condition *condition) {
    return snw_condition_value(animator, stack, condition) != 0;
}

// Ends the hold of each trigger that the condition reads.
void snw_use_triggers(const snw_animator *animator, const snw_condition *condition);

// Choosing transitions: split.c.

// The state that a transition would lead to now, whatever its condition, or SNW_NONE if it does not apply.
int32_t snw_transition_target(const snw_transition *transition, const snw_fade_stack *stack);

// Whether the current state is at a phase before any time passes.
bool snw_is_at_phase(const snw_step *step, const snw_fade_stack *stack, float phase);

// Starts the first conditional transition that holds, in this machine or else in one inside its current state.
bool snw_try_transitions(snw_step *step, const snw_span *span, snw_fade_stack *stack);

// The next instant at which a machine's step must be split.
typedef struct snw_split {
    int64_t ticks;     // of its current entry
    bool finishes;     // the current state does so then
    snw_change change; // that starts then
} snw_split;

void snw_find_split(const snw_step *step, const snw_fade_stack *stack, int64_t limit, snw_split *split);

#endif
