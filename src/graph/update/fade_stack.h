// The weights of a machine's entries, and retiring them. fade_stack.c explains the stack, and fade_pool.c the room that
// a layer's stacks share.
#ifndef SNW_GRAPH_UPDATE_FADE_STACK_H
#define SNW_GRAPH_UPDATE_FADE_STACK_H

#include "graph/update/step.h"

// These look `later` ticks of the machine from now.

// The share of its fade's time that an entry has had.
float snw_fade_progress(const snw_fade_entry *entry, int64_t later);

// How far an entry has faded in over those below it, with its curve and any hurry.
float snw_fade_amount(const snw_fade_stack *stack, int32_t index, int64_t later);

// From 1 when a hurry begins to 0 when it ends.
float snw_hurry_left(const snw_fade_stack *stack, int64_t later);

// An inertial fade's offset decays by the cubic that starts with its value and its velocity, and comes to rest at zero.
typedef struct snw_inertia_left {
    float offset;   // the share of its first value
    float velocity; // the share of its first velocity, times the length of the fade
} snw_inertia_left;

snw_inertia_left snw_find_inertia_left(const snw_fade_stack *stack, int32_t index, int64_t later);

// The same two, as if there were no hurry.
float snw_unhurried_amount(const snw_fade_entry *entry, int64_t later);
snw_inertia_left snw_unhurried_inertia(const snw_fade_entry *entry, int64_t later);

void snw_fade_weights(const snw_fade_stack *stack, int64_t later, float weights[SNW_MAX_FADES]);

static inline bool snw_is_hurried(const snw_fade_stack *stack, int32_t index, snw_hurry how) {
    return stack->hurry == how && stack->hurried == index;
}

// The way to be rid of one entry that will show least.
typedef struct snw_hurry_choice {
    snw_hurry how;
    int32_t index;
    float weight; // that is lost
} snw_hurry_choice;

// At least two entries must be fading.
snw_hurry_choice snw_choose_hurry(const snw_fade_stack *stack);
void snw_start_hurry(snw_fade_stack *stack, snw_hurry_choice choice);

// Takes `count` entries off the stack, from `first` up, and closes their windows at `time`.
void snw_retire_entries(snw_step *step, snw_fade_stack *stack, int32_t first, int32_t count, double time);

// Begins the fade of the entry that is waiting if there is room for it, and otherwise sees that room will be made.
void snw_try_to_begin_fade(snw_step *step, snw_fade_stack *stack, double time);

// For an inertial entry that has only just begun, after a cut inside it: its offset is measured from what it is now.
void snw_retake_start_tree(const snw_step *step, const snw_fade_stack *stack);

// Ticks until a fade or a hurry ends, at most `limit`.
int64_t snw_until_settled(const snw_fade_stack *stack, int64_t limit);

// Moves the fades on by so many ticks of the machine, which must not be more than snw_until_settled gives.
void snw_advance_fades(snw_fade_stack *stack, int64_t ticks);

// Retires the entries that finished fades have covered, and begins a fade that was waiting for room.
void snw_settle_fades(snw_step *step, snw_fade_stack *stack, double time);

// The pool: fade_pool.c.

// In bytes of a layer's pool.
typedef struct snw_pool_use {
    int64_t taken;
    int64_t leaving;    // of `taken`, what the pool's hurries will give back
    int64_t in_reserve; // what the entries there would take
    int64_t wanted;     // by the fades that wait for the pool, and not just for their own stack
    bool is_blocking;   // there is such a fade
} snw_pool_use;

snw_pool_use snw_measure_pool(const snw_animator *animator, int32_t layer);

// Whether the pool can pay for one more entry of a machine, without the reserve.
bool snw_pool_can_add_entry(const snw_animator *animator, const snw_machine *machine);

// Whether it can pay for the fade that is waiting on a stack.
bool snw_pool_can_begin_fade(const snw_animator *animator, const snw_fade_stack *stack);

// Whether it can pay for the waiting entries inside a current state, which lose the reserve if that state is left.
bool snw_pool_can_take_over(const snw_animator *animator, snw_playing current);

// Ends the step of a layer whose pool is full: moves its hurries on, begins the fades that now fit, and hurries more.
void snw_relieve_pool(snw_step *step, int64_t ticks);

#endif
