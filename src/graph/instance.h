// An instance's bytes. They hold no pointers and no poses, so a snapshot is a copy of them.
//
//   | header | parameters | age | placement | velocity | layers' data | stack | stack | ...     zeros     | tail |
//                                                                    ^ one for each layer  ^ room to grow
//
//   tail = | commands | proportions | change of set | shots that are asked for | random choices | holds of triggers |
//
// A stack is a machine's playing states. It is followed by a tree for each, and a tree by the stacks of the machines
// that are nested in it:
//
//   stack = | snw_fade_stack | entry | entry | ... | tree | tree | ...
//   tree  = | the nodes' weights and open windows | playheads | stack | stack | ...
//
// An inertial entry has a second tree straight after its own, which stays as the first was when the fade began.
//
// Nothing is kept for a state that is not playing, and there are no gaps. So a steady instance lies in a few cache
// lines, and equal instances have equal bytes. The price is that adding or removing an entry moves all that follows it.
// What comes before stays where it is: the stack itself, and every stack, entry and tree that it is nested in.
//
// graph/update/fade_pool.c sees to it that the stacks never outgrow their room.
#ifndef SNW_GRAPH_INSTANCE_H
#define SNW_GRAPH_INSTANCE_H

#include "graph/rate.h"
#include "graph/repertoire.h"
#include "sinew/clip_edit.h"
#include "sinew/event.h"

// The accessors drop const, so that readers and writers can share them.
#define SNW_AT(type, base, offset) ((type *)(void *)((uint8_t *)(base) + (offset)))

enum {
    SNW_TREE_ALIGNMENT = 8,
    SNW_BOOKKEEPING_BYTES = 52,          // what a world adds for each instance
    SNW_MOST_FADING = SNW_MAX_FADES - 1, // entries of one stack that take part in the pose
};

// An entry that must make room is gone within this time.
#define SNW_HURRY_TICKS (SNW_TICKS_PER_SECOND / 10)

// No position or elapsed time is larger, either way.
#define SNW_FARTHEST (INT64_C(1) << 60)

// Which weights and rates must be resolved again.
typedef enum snw_staleness {
    SNW_STALE_ALL = 1 << 0,
    SNW_STALE_PARAMS = 1 << 1, // only those that follow parameters
} snw_staleness;

// What the tail holds, so that an update need not look.
typedef enum snw_pending_flag {
    SNW_WANTS_SHOT = 1 << 0,
    SNW_WANTS_SET = 1 << 1,
    SNW_SET_IS_FADING = 1 << 2,
    SNW_WAS_LED = 1 << 3, // some clock may have the rate that another instance gave it
} snw_pending_flag;

typedef struct snw_instance_header {
    snw_motion motion; // of the last update
    float speed;
    int32_t stacks_end;
    uint8_t is_new;       // it has had no update yet
    uint8_t staleness;    // snw_staleness flags
    uint8_t is_smoothing; // some parameter has not reached its target
    uint8_t pending;      // snw_pending_flag flags
    uint16_t command_count;
    uint16_t has_other_set; // than the default
} snw_instance_header;

typedef struct snw_layer_data {
    float speed;
    float weight; // as of the last update
    int32_t stack_at;
    uint32_t is_pool_full; // some fade is waiting for room in it, or some entry is being hurried to make that room
} snw_layer_data;

// What moves a clock. Only a parameter or a leader drives one.
typedef enum snw_clock_drive {
    SNW_DRIVE_OWN_RATE,
    SNW_DRIVE_GIVEN_RATE, // that of the clock that it follows
    SNW_DRIVE_ON,         // it is taken straight to each place, and last went forward
    SNW_DRIVE_BACK,       // and last went backward
} snw_clock_drive;

// Where a clock is.
typedef struct snw_playhead {
    int64_t position; // it counts on across loops
    snw_rate rate;
    uint8_t is_backward;
    uint8_t leader; // the member whose events fire
    uint8_t anchor; // the member that led on entry, whose start is phase 0
    uint8_t drive;  // an snw_clock_drive
} snw_playhead;

typedef enum snw_entry_flag {
    // How it fades.
    SNW_ENTRY_SMOOTH = 1 << 0,
    SNW_ENTRY_INERTIAL = 1 << 1,
    SNW_ENTRY_SYNCED = 1 << 2,
    SNW_ENTRY_ON_PHASE = 1 << 3, // it was entered at the very instant of a phase
    // How far it has come.
    SNW_ENTRY_FRESH = 1 << 4,    // the events at its starting time have yet to fire
    SNW_ENTRY_YOUNG = 1 << 5,    // it was entered in this update
    SNW_ENTRY_PLACED = 1 << 6,   // a seek or a load has set its clocks, so the first update must leave them
    SNW_ENTRY_FINISHED = 1 << 7, // that has been told
    // How it stands on the stack.
    SNW_ENTRY_WAITING = 1 << 8, // it is current, but there is no room yet for its fade, so it has no weight
    SNW_ENTRY_FROZEN = 1 << 9,  // it is under an inertial entry
    SNW_ENTRY_HELD = 1 << 10,   // its machine is on the way out, and had no room for a transition, so it takes none
    // It has been put part of the way through its clips, and has yet to open the windows that it is in.
    SNW_ENTRY_MIDWAY = 1 << 11,
} snw_entry_flag;

enum { SNW_UNPLAYED_FLAGS = SNW_ENTRY_FRESH | SNW_ENTRY_MIDWAY }; // that its next step uses up

enum { SNW_FADE_FLAGS = SNW_ENTRY_SMOOTH | SNW_ENTRY_INERTIAL | SNW_ENTRY_SYNCED }; // that a caller may ask for

// One state that is playing.
typedef struct snw_fade_entry {
    int64_t elapsed; // of its fade
    float fade;      // seconds
    int16_t state;
    uint16_t flags;
} snw_fade_entry;

typedef enum snw_hurry {
    SNW_HURRY_NONE,
    SNW_HURRY_IN,  // an entry's fade is finished early, which retires all below it
    SNW_HURRY_OUT, // an entry's weight falls to nothing
} snw_hurry;

// A machine, as it runs. graph/update/fade_stack.c explains it.
typedef struct snw_fade_stack {
    snw_rate rate;
    float queued_fade;
    uint32_t hurry_left; // ticks
    int16_t previous;    // a state, or SNW_NONE
    int16_t queued;      // likewise
    int16_t transition;  // that led to the current state, or SNW_NONE
    uint8_t cause;       // an snw_cause
    uint8_t is_backward;
    uint8_t count;
    uint8_t hurry;             // an snw_hurry
    uint8_t hurried;           // the entry that it applies to
    uint8_t is_hurry_for_pool; // so it runs on the layer's time, and not on the machine's
    snw_fade_entry entries[];  // from the oldest to the current one
} snw_fade_stack;

// A call that waits for the next update.
typedef struct snw_command {
    float fade;
    float start; // seconds into the state, or 0 for its beginning
    int16_t state;
    uint8_t cause;
    uint8_t flags; // of SNW_FADE_FLAGS
} snw_command;

// An instance's bytes, with the graph and the clips that give them their meaning.
typedef struct snw_animator {
    const snw_graph *graph;
    const snw_clip_set *set;
    uint8_t *bytes;
    const snw_repertoire *repertoire; // NULL for bytes that no world has, and that so have no shots and no other set
} snw_animator;

static inline snw_instance_header *snw_header(const snw_animator *animator) {
    return SNW_AT(snw_instance_header, animator->bytes, 0);
}

static inline float *snw_params(const snw_animator *animator) {
    return SNW_AT(float, animator->bytes, sizeof(snw_instance_header));
}

static inline snw_layer_data *snw_layer_data_of(const snw_animator *animator, int32_t layer) {
    return SNW_AT(snw_layer_data, animator->bytes, animator->graph->layers_at) + layer;
}

static inline snw_fade_stack *snw_layer_stack(const snw_animator *animator, int32_t layer) {
    return SNW_AT(snw_fade_stack, animator->bytes, snw_layer_data_of(animator, layer)->stack_at);
}

// The ticks of all its updates, which wrap. Only a graph with history keeps them. Since they roll back with the rest,
// they give the time between two poses however often the updates between them were replayed.
static inline uint64_t *snw_age(const snw_animator *animator) {
    return SNW_AT(uint64_t, animator->bytes, animator->graph->age_at);
}

// From model space to the world's, if the graph keeps that.
static inline snw_matrix *snw_placement(const snw_animator *animator) {
    return animator->graph->keeps_placement ? SNW_AT(snw_matrix, animator->bytes, animator->graph->placement_at) : NULL;
}

// That of the last update's root motion, in the world. Only a graph with a match node keeps it.
static inline snw_vec3 *snw_last_velocity(const snw_animator *animator) {
    return SNW_AT(snw_vec3, animator->bytes, animator->graph->velocity_at);
}

// The hash of the name of its proportions, or 0 for none. Any value is valid.
static inline uint64_t *snw_proportions_key(const snw_animator *animator) {
    return SNW_AT(uint64_t, animator->bytes, animator->graph->proportions_at);
}

// The ticks for which a held trigger is still true.
static inline int64_t *snw_hold_left(const snw_animator *animator, const snw_param *trigger) {
    return SNW_AT(int64_t, animator->bytes, trigger->hold_at);
}

static inline void snw_set_pending(const snw_animator *animator, unsigned flags, bool is_set) {
    snw_instance_header *header = snw_header(animator);
    header->pending = (uint8_t)(is_set ? header->pending | flags : header->pending & ~flags);
}

static inline snw_command *snw_commands(const snw_animator *animator) {
    return SNW_AT(snw_command, animator->bytes, animator->graph->commands_at);
}

static inline bool snw_is_valid_fade(float fade) {
    return fade >= 0 && fade <= SNW_MAX_STEP_SECONDS;
}

// Whether an entry has any of these flags.
static inline bool snw_entry_is(const snw_fade_entry *entry, unsigned flags) {
    return (entry->flags & flags) != 0;
}

static inline void snw_entry_set(snw_fade_entry *entry, unsigned flags) {
    entry->flags = (uint16_t)(entry->flags | flags);
}

static inline void snw_entry_clear(snw_fade_entry *entry, unsigned flags) {
    entry->flags = (uint16_t)(entry->flags & ~flags);
}

static inline bool snw_has_start_tree(const snw_fade_entry *entry) {
    return snw_entry_is(entry, SNW_ENTRY_INERTIAL) && !snw_entry_is(entry, SNW_ENTRY_WAITING);
}

static inline snw_fade_entry *snw_current_entry(const snw_fade_stack *stack) {
    return (snw_fade_entry *)&stack->entries[stack->count - 1];
}

static inline bool snw_is_waiting(const snw_fade_stack *stack) {
    return snw_entry_is(snw_current_entry(stack), SNW_ENTRY_WAITING);
}

// How many entries take part in the pose.
static inline int32_t snw_fading_count(const snw_fade_stack *stack) {
    return snw_is_waiting(stack) ? stack->count - 1 : stack->count;
}

static inline const snw_machine *snw_stack_machine(const snw_graph *graph, const snw_fade_stack *stack) {
    return graph->states[stack->entries[0].state].machine;
}

static inline snw_playhead *snw_playhead_in(const snw_clock *clock, const uint8_t *tree) {
    return SNW_AT(snw_playhead, tree, clock->at);
}

static inline uint32_t *snw_open_windows(const snw_member *member, const uint8_t *tree) {
    return SNW_AT(uint32_t, tree, member->node->windows_at);
}

// The bytes of a machine that has just been started.
static inline int32_t snw_fresh_stack_size(const snw_machine *machine) {
    return (int32_t)(sizeof(snw_fade_stack) + sizeof(snw_fade_entry)) + machine->start->fresh_size;
}

// Walking the bytes. Each thing is found by skipping those before it.

// Just past a stack, with its entries, their trees and all that is nested in them.
uint8_t *snw_stack_end(const snw_graph *graph, const snw_fade_stack *stack);

// The stack of the machine at a position among a state's.
static inline snw_fade_stack *snw_nested_at(const snw_graph *graph, const snw_state *state, const uint8_t *tree,
                                            int32_t position) {
    snw_fade_stack *stack = SNW_AT(snw_fade_stack, tree, state->tree_size);
    for (int32_t i = 0; i < position; i++)
        stack = SNW_AT(snw_fade_stack, snw_stack_end(graph, stack), 0);
    return stack;
}

// `tree` is that of the machine's owner.
static inline snw_fade_stack *snw_nested_stack(const snw_graph *graph, const snw_machine *machine,
                                               const uint8_t *tree) {
    return snw_nested_at(graph, machine->owner, tree, machine->position);
}

static inline uint8_t *snw_tree_end(const snw_graph *graph, const snw_state *state, const uint8_t *tree) {
    return (uint8_t *)snw_nested_at(graph, state, tree, state->machine_count);
}

static inline uint8_t *snw_first_tree(const snw_fade_stack *stack) {
    return (uint8_t *)&stack->entries[stack->count];
}

// The tree that follows `entry`'s own and its start tree.
static inline uint8_t *snw_next_tree(const snw_graph *graph, const snw_fade_entry *entry, const uint8_t *tree) {
    const snw_state *state = &graph->states[entry->state];
    uint8_t *end = snw_tree_end(graph, state, tree);
    return snw_has_start_tree(entry) ? snw_tree_end(graph, state, end) : end;
}

static inline uint8_t *snw_entry_tree(const snw_graph *graph, const snw_fade_stack *stack, int32_t index) {
    uint8_t *tree = snw_first_tree(stack);
    for (int32_t i = 0; i < index; i++)
        tree = snw_next_tree(graph, &stack->entries[i], tree);
    return tree;
}

// An entry, with what a caller usually wants next.
typedef struct snw_playing {
    snw_fade_entry *entry;
    const snw_state *state;
    uint8_t *tree;
} snw_playing;

static inline snw_playing snw_playing_at(const snw_graph *graph, const snw_fade_stack *stack, int32_t index) {
    snw_fade_entry *entry = (snw_fade_entry *)&stack->entries[index];
    return (snw_playing){entry, &graph->states[entry->state], snw_entry_tree(graph, stack, index)};
}

static inline snw_playing snw_current(const snw_graph *graph, const snw_fade_stack *stack) {
    return snw_playing_at(graph, stack, stack->count - 1);
}

// The ticks of its machine since a state was entered. It must have a timer.
static inline int64_t *snw_timer(snw_playing playing) {
    return SNW_AT(int64_t, playing.tree, playing.state->timer_at);
}

// One of the machines that are nested in a playing state. A loop over them may add entries to `stack` or remove them,
// since the next is found only afterwards.
typedef struct snw_nested {
    const snw_machine *machine;
    snw_fade_stack *stack; // NULL past the last
} snw_nested;

static inline snw_nested snw_first_nested(snw_playing playing) {
    if (playing.state->machine_count == 0)
        return (snw_nested){.stack = NULL};
    return (snw_nested){playing.state->machines[0], SNW_AT(snw_fade_stack, playing.tree, playing.state->tree_size)};
}

static inline snw_nested snw_next_nested(const snw_graph *graph, snw_nested nested) {
    const snw_state *owner = nested.machine->owner;
    int32_t position = nested.machine->position + 1;
    if (position == owner->machine_count)
        return (snw_nested){.stack = NULL};
    return (snw_nested){owner->machines[position], SNW_AT(snw_fade_stack, snw_stack_end(graph, nested.stack), 0)};
}

// Calls `visit` for every tree in a stack, however deep: frozen ones and start trees too.
typedef void snw_tree_fn(void *user, snw_playing playing);
void snw_visit_trees(const snw_graph *graph, const snw_fade_stack *stack, snw_tree_fn *visit, void *user);

// Changing the bytes: instance.c. These only move memory. A stack may be left empty for a moment, but not walked then.

// Adds an entry on top, with a tree of zeros that has the size of a fresh one.
snw_playing snw_add_entry(const snw_animator *animator, snw_fade_stack *stack, const snw_state *state);
void snw_remove_entries(const snw_animator *animator, snw_fade_stack *stack, int32_t first, int32_t count);

// Call the first just before an entry's flags say that it has a start tree, and the second just before they cease to.
void snw_add_start_tree(const snw_animator *animator, snw_playing playing);
void snw_remove_start_tree(const snw_animator *animator, snw_playing playing);

#endif
