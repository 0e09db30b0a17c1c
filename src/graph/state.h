// An instance's state: plain bytes without pointers or poses, at the offsets that its graph gives.
//
//   header, parameters, layers, and each layer's machine with its first entry  (what a steady update touches)
//   each layer's other entries, and the commands that wait for the next update
#ifndef SNW_GRAPH_STATE_H
#define SNW_GRAPH_STATE_H

#include "core/ticks.h"
#include "graph/graph.h"
#include "sinew/clip_edit.h"
#include "sinew/event.h"
#include "sinew/limits.h"

enum { SNW_BOOKKEEPING_BYTES = 32 }; // what a world adds for each instance

// When a fade stack is full, its lightest entry is gone within this time.
#define SNW_HURRY_TICKS (SNW_TICKS_PER_SECOND / 10)

// How far a clip that does not loop runs on past its end, so that it is known to have stopped.
#define SNW_OVERRUN (INT64_C(1) << 40)
#define SNW_FARTHEST (INT64_C(1) << 60)

typedef struct snw_state_header {
    snw_motion motion; // of the last update
    float speed;
    uint8_t is_new;       // it has had no update yet
    uint8_t is_stale;     // weights and paces must be worked out again
    uint8_t is_smoothing; // some parameter has not reached its target
    uint8_t command_count;
} snw_state_header;

typedef struct snw_layer_state {
    float speed;
    float weight; // as of the last update
} snw_layer_state;

// Scales ticks by a 32.32 fixed-point rate. The carry makes the sum of the steps independent of their size.
typedef struct snw_pace {
    uint64_t rate;
    uint32_t carry;
    uint8_t is_backward;
    uint8_t leader; // of a clock: the member whose events fire
    uint8_t anchor; // of a clock: the member that led on entry, whose start is phase 0
    uint8_t unused;
} snw_pace;

typedef struct snw_clock_state {
    int64_t position; // it counts on across loops
    snw_pace pace;
} snw_clock_state;

typedef struct snw_machine_state {
    snw_pace pace;
    float queued_fade;
    uint32_t hurry_left;
    int16_t previous, queued; // states
    int16_t cause;            // a transition's index, or -1 - an snw_cause
    uint8_t count;            // of entries. The last is current; when all are in use, its fade is waiting.
    int8_t hurried;           // 0, or the index of an entry that is being hurried in, or minus that of one going out
} snw_machine_state;

enum {
    SNW_ENTRY_FRESH = 1,    // the events at its starting time have yet to fire
    SNW_ENTRY_YOUNG = 2,    // it was entered in this update
    SNW_ENTRY_FINISHED = 4, // that has been told
    SNW_ENTRY_FROZEN = 8,   // it is under an inertial entry
    SNW_ENTRY_INERTIAL = 16,
    SNW_ENTRY_SYNCED = 32,
    SNW_ENTRY_SMOOTH = 64,
    SNW_ENTRY_ON_PHASE = 128, // it was entered at the very instant of a phase
};

// One state that is playing. Its tree follows: clocks, nested machines, weights and open windows.
typedef struct snw_entry {
    int64_t elapsed; // of its fade
    float fade;
    int16_t state;
    uint8_t flags;
    uint8_t is_placed; // its clocks have been set by a seek or a load, so the first update must leave them
} snw_entry;

typedef struct snw_command {
    float fade;
    int16_t state;
    int16_t cause;
} snw_command;

// The accessors drop const, so that readers and writers can share them.
#define SNW_AT(type, base, offset) ((type *)(void *)((uint8_t *)(base) + (offset)))

static inline snw_state_header *snw_header(const void *state) {
    return SNW_AT(snw_state_header, state, 0);
}

static inline float *snw_params(const void *state) {
    return SNW_AT(float, state, sizeof(snw_state_header));
}

static inline snw_layer_state *snw_layer_states(const snw_graph *graph, const void *state) {
    return SNW_AT(snw_layer_state, state, graph->layers_at);
}

// `base` is the instance for a layer, else the owner's tree.
static inline snw_machine_state *snw_machine_in(const snw_machine *machine, const void *base) {
    return SNW_AT(snw_machine_state, base, machine->at);
}

static inline snw_entry *snw_entry_at(const snw_machine *machine, const snw_machine_state *ms, int32_t index) {
    return SNW_AT(snw_entry, ms,
                  index == 0 ? (int32_t)sizeof *ms : machine->others_at + (index - 1) * machine->entry_size);
}

static inline snw_entry *snw_current_entry(const snw_machine *machine, const snw_machine_state *ms) {
    return snw_entry_at(machine, ms, ms->count - 1);
}

// How many entries take part in the pose.
static inline int32_t snw_fading_count(const snw_machine_state *ms) {
    return SNW_MIN(ms->count, SNW_MAX_FADES - 1);
}

static inline uint8_t *snw_tree(const snw_entry *entry) {
    return SNW_AT(uint8_t, entry, sizeof *entry);
}

static inline snw_clock_state *snw_clock_in(const snw_clock *clock, const uint8_t *tree) {
    return SNW_AT(snw_clock_state, tree, clock->at);
}

static inline float snw_share(const snw_node *node, const uint8_t *tree) {
    return *SNW_AT(float, tree, node->share_at);
}

static inline bool snw_is_blend_space(const snw_node *node) {
    return node->kind == SNW_NODE_BLEND1D || node->kind == SNW_NODE_BLEND2D;
}

// Paces and clocks: clock.c.

#define SNW_RATE_ONE (UINT64_C(1) << 32)
#define SNW_FASTEST 16384.0
#define SNW_LONGEST_STEP (INT64_C(1) << 46) // a day and a bit, which keeps every product in range

static inline int64_t snw_pace_step(snw_pace *pace, int64_t ticks) {
    uint64_t step = (uint64_t)SNW_MIN(ticks, SNW_LONGEST_STEP), fraction = (uint32_t)pace->rate;
    uint64_t low = (uint32_t)step * fraction + pace->carry;
    pace->carry = (uint32_t)low;
    return (int64_t)(step * (pace->rate >> 32) + (step >> 32) * fraction + (low >> 32));
}

static inline int64_t snw_pace_peek(snw_pace pace, int64_t ticks) {
    return snw_pace_step(&pace, ticks);
}

// A speed as it was meant: 1.2f is taken as 1.2, so that it keeps to the frames that 1.2 would.
static inline double snw_speed(float speed) {
    return speed == 1 ? 1 : snw_unround(snw_clamp(speed, -SNW_MAX_SPEED, SNW_MAX_SPEED), 10000);
}

// The fewest ticks that cover a distance, or more than `limit` if that many do not.
int64_t snw_pace_reach(snw_pace pace, int64_t distance, int64_t limit);
void snw_pace_set(snw_pace *pace, double speed);

// Sets a clock's pace from the weights and speeds of its members. `is_backward` is its machine's direction.
void snw_clock_set_pace(const snw_clock *clock, uint8_t *tree, const float *params, bool is_backward);
void snw_clock_place(const snw_clock *clock, uint8_t *tree, float phase);
void snw_clock_elect(const snw_clock *clock, uint8_t *tree);

static inline void snw_clock_move(const snw_clock *clock, snw_clock_state *cs, int64_t ticks) {
    int64_t distance = snw_pace_step(&cs->pace, ticks), position = cs->position;
    if (!clock->loops && distance > 0)
        position = cs->pace.is_backward ? SNW_MIN(position, clock->length) : SNW_MAX(position, 0);
    position += cs->pace.is_backward ? -distance : distance;
    if (!clock->loops)
        position = SNW_MAX(SNW_MIN(position, clock->length + SNW_OVERRUN), -SNW_OVERRUN);
    else if (position > SNW_FARTHEST || position < -SNW_FARTHEST)
        position = (position - clock->length) % (2 * (clock->length - clock->loop_start)) + clock->length;
    cs->position = position;
}

// The interval that a clock is in, and how far it is from the boundary ahead of it.
int32_t snw_clock_interval(const snw_clock *clock, const snw_clock_state *cs, int64_t *ahead);

// How far a clock has to go to reach a phase, or -1 if it never will.
int64_t snw_clock_distance(const snw_clock *clock, const snw_clock_state *cs, float phase, bool is_fresh);
float snw_clock_phase(const snw_clock *clock, const snw_clock_state *cs);

// Puts `to` at the marker or phase that `from` is at.
void snw_clock_align(const snw_clock *from, snw_clock_state source, const snw_clock *to, uint8_t *to_tree);

// A member's own position, which also counts on across loops.
int64_t snw_member_position(const snw_clock *clock, const snw_node *member, int64_t position);

// The time in the clip at a member's position, and where that pass through the clip ends.
int64_t snw_member_time(const snw_node *member, int64_t position, bool is_backward, int64_t *end);

// A node's weight within its state. For the root, a masked node counts only as far as it covers the root's joint.
float snw_node_weight(const snw_node *node, const uint8_t *tree, bool for_root);

// The node whose phase is the state's: one with a clock, a machine, or an empty one.
const snw_node *snw_phase_node(const snw_node *node, const uint8_t *tree);

// Starting states and latching their parameters: latch.c.

void snw_state_start(const snw_graph *graph, uint8_t *state);

// Works out every weight and pace from the parameters.
void snw_state_latch(const snw_graph *graph, uint8_t *state);

// Fills in an entry's tree, with its clocks at a phase.
void snw_entry_start(const snw_state *state, snw_entry *entry, const float *params, bool is_backward, float phase);

// The weight of each entry, `later` ticks from now.
void snw_fade_weights(const snw_machine *machine, const snw_machine_state *ms, int64_t later,
                      float weights[SNW_MAX_FADES]);

// How far an entry has faded in over those below it, and what is left of a hurry.
float snw_fade_progress(const snw_entry *entry, int64_t later);
float snw_fade_amount(const snw_machine_state *ms, const snw_entry *entry, int32_t index, int64_t later);
float snw_hurry_left(const snw_machine_state *ms, int64_t later);

// Commands and questions: control.c.

snw_status snw_state_set(const snw_graph *graph, uint8_t *state, int32_t param, snw_param_type type, snw_vec3 value);
snw_status snw_state_command(const snw_graph *graph, uint8_t *state, snw_cause cause, int32_t target, float fade);
void snw_state_seek(const snw_graph *graph, uint8_t *state, int32_t layer, int64_t ticks);

// The state of a machine that is current, or NULL.
snw_machine_state *snw_locate_machine(const snw_graph *graph, const uint8_t *state, const snw_machine *machine);
void snw_describe_machine(const snw_graph *graph, const uint8_t *state, const snw_machine *machine,
                          const snw_machine_state *ms, snw_machine_status *out);

// Updating: update.c.

typedef struct snw_event_list {
    snw_event *events;
    int32_t count, capacity;
    int64_t dropped;
} snw_event_list;

// Appends the instance's events in order of time.
void snw_state_update(const snw_graph *graph, uint8_t *state, int64_t ticks, snw_instance instance,
                      snw_event_list *events);

// Lets time pass for a copy of a state, with no commands, conditions or events.
void snw_state_coast(const snw_graph *graph, uint8_t *state, int64_t ticks);

// Writing the pose program: emit.c. Returns the count of operations.
int32_t snw_state_emit(const snw_graph *graph, const uint8_t *state, snw_op *ops);

// Whether bytes from outside are a state that the graph can run: validate.c.
bool snw_state_is_valid(const snw_graph *graph, const uint8_t *state);

// A state by name: saved.c. Loading starts from a new instance, and skips what the graph no longer has.
size_t snw_state_save(const snw_graph *graph, const uint8_t *state, void *out, size_t capacity);
bool snw_state_load(const snw_graph *graph, uint8_t *state, const void *bytes, size_t size, snw_error *error);

#endif
