// Warning of transitions that go round in no time. Such a machine starts its states afresh in every update, so they
// never get past their first frame.
//
// Each transition is followed by at most one that starts at once. Following those either ends, or comes round.
#include "graph/compile/compiler.h"

#include "graph/update/step.h"

#include <string.h>

// No more of a list of transitions or of states are looked at, which keeps the search linear.
enum { MOST_CANDIDATES = 32 };

typedef struct loop_search {
    snw_graph_builder *builder;
    const snw_graph *graph;
    const snw_clock **phase_clocks; // of each state as it is entered, with the parameters at their defaults; or NULL
} loop_search;

static void find_phase_clocks(const loop_search *search, snw_arena *scratch) {
    const snw_graph *graph = search->graph;
    snw_animator animator = {.graph = graph, .set = graph->sets[0], .bytes = graph->initial_bytes};
    for (int32_t i = 0; i < graph->info.state_count; i++) {
        snw_fade_entry entry = {.state = (int16_t)i};
        snw_playing playing = {.entry = &entry, .state = &graph->states[i]};
        playing.tree = snw_arena_allocate(scratch, 1, (size_t)playing.state->fresh_size);
        if (!playing.tree)
            return;
        snw_start_loose_entry(&animator, playing);
        search->phase_clocks[i] = snw_find_phase_clock(&animator, playing).clock;
    }
}

// Different conditions may or may not hold together, and are given the benefit of the doubt.
static bool surely_hold_together(const snw_transition *a, const snw_transition *b) {
    return a->condition.count == 0 || b->condition.count == 0 || strcmp(a->info.when, b->info.when) == 0;
}

static bool may_be_used_up(const snw_condition *condition) {
    return condition->reads_a_trigger || condition->reads_the_states;
}

static bool is_at_phase_on_entry(const snw_clock *clock, float offset, float phase) {
    if (!clock || clock->length == 0)
        return true;
    return clock->loops ? phase == offset : phase <= offset;
}

// Whether `next` starts as soon as `entering` has led to `state`.
static bool follows_at_once(const loop_search *search, const snw_transition *entering, const snw_state *state,
                            const snw_transition *next) {
    if (next->info.from == SNW_NONE && next->info.to == state->index && next->record->transition.restart != SNW_YES)
        return false;
    float offset = entering->record->transition.offset;
    if (next->info.at >= 0 && !is_at_phase_on_entry(search->phase_clocks[state->index], offset, next->info.at))
        return false;
    return surely_hold_together(entering, next) && !may_be_used_up(&next->condition);
}

static const snw_transition *first_follower(const loop_search *search, const snw_transition *entering,
                                            snw_transition *const *candidates, int32_t count) {
    for (int32_t i = 0; i < SNW_MIN(count, MOST_CANDIDATES); i++)
        if (follows_at_once(search, entering, &search->graph->states[entering->info.to], candidates[i]))
            return candidates[i];
    return NULL;
}

// For a transition from any state.
static bool follows_in_some_state(const loop_search *search, const snw_transition *entering,
                                  const snw_transition *next) {
    const snw_machine *machine = next->machine;
    for (int32_t i = 0; i < SNW_MIN(machine->state_count, MOST_CANDIDATES); i++)
        if (follows_at_once(search, entering, machine->states[i], next))
            return true;
    return false;
}

static const snw_transition *find_follower(const loop_search *search, const snw_transition *entering) {
    if (entering->info.to == SNW_NONE) {
        bool follows_itself = entering->info.from == SNW_NONE && follows_in_some_state(search, entering, entering);
        return follows_itself ? entering : NULL;
    }
    const snw_state *state = &search->graph->states[entering->info.to];
    const snw_machine *machine = state->machine;
    const snw_transition *own = first_follower(search, entering, state->transitions, state->transition_count);
    const snw_transition *any =
        first_follower(search, entering, machine->any_transitions, machine->any_transition_count);
    if (own && any)
        return own->index < any->index ? own : any;
    return own ? own : any;
}

// A loop through "@previous" is `entering` and its follower, `back`.
static bool bounces(const loop_search *search, const snw_transition *entering, const snw_transition *back) {
    if (back == entering || back->info.to != SNW_NONE || may_be_used_up(&entering->condition))
        return false;
    if (entering->info.from != SNW_NONE)
        return follows_at_once(search, back, &search->graph->states[entering->info.from], entering);
    return follows_in_some_state(search, back, entering);
}

static void warn(const loop_search *search, const snw_transition *transition, const snw_transition *conditional) {
    const char *state = transition->record->transition.to;
    if (conditional->condition.count == 0)
        snw_caution(&search->builder->faults, transition->record,
                    "this transition loops in no time, so \"%s\" starts again in every update; give it a \"when\", or "
                    "a later \"at\"",
                    state);
    else
        snw_caution(&search->builder->faults, transition->record,
                    "this transition loops in no time while \"%s\" holds, so \"%s\" starts again in every update; use "
                    "a trigger, or a later \"at\"",
                    conditional->info.when, state);
}

static void check_loop(const loop_search *search, const snw_transition *start) {
    const snw_transition *conditional = start;
    const snw_transition *next = start;
    do {
        next = find_follower(search, next);
        if (!surely_hold_together(conditional, next))
            return;
        if (next->condition.count > 0)
            conditional = next;
    } while (next != start);
    warn(search, start, conditional);
}

// `reached_from` has, for each transition, the one from which the search first came to it.
static void follow(const loop_search *search, const snw_transition *start, const snw_transition **reached_from) {
    const snw_transition *at = start;
    while (at && !reached_from[at->index]) {
        reached_from[at->index] = start;
        const snw_transition *next = find_follower(search, at);
        if (next && bounces(search, at, next))
            warn(search, at, at->condition.count > 0 ? at : next);
        at = next;
    }
    if (at && reached_from[at->index] == start)
        check_loop(search, at);
}

void snw_warn_of_instant_loops(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    if (!builder->faults.report || graph->info.transition_count == 0)
        return;
    snw_arena scratch = snw_arena_make(builder->desc.allocator);
    const snw_transition **reached_from = SNW_NEW(&scratch, const snw_transition *, graph->info.transition_count);
    loop_search search = {.builder = builder, .graph = graph};
    search.phase_clocks = SNW_NEW(&scratch, const snw_clock *, graph->info.state_count);
    if (!scratch.failed)
        find_phase_clocks(&search, &scratch);
    for (int32_t i = 0; i < graph->info.transition_count && !scratch.failed; i++)
        follow(&search, graph->transitions[i], reached_from);
    graph->arena.failed |= scratch.failed;
    snw_arena_free(&scratch);
}
