// Gives each state its guards: ranges of parameters within which none of its conditions can hold. An update that finds
// every parameter within its range need not try the transitions.
//
//   when: "jump"                          jump is 0
//   when: "speed > 2 and grounded"        speed is at most 2
//   when: "not armed or health <= 0"      armed is 1, and health is above 0
//
// Leaving a range only means that the transitions are tried, so a range may be narrower than it could be.
#include "graph/compile/compiler.h"

#include <float.h>

enum { MOST_GUARDS = 16, MOST_GUARDED_TERMS = 32 };

typedef struct guard_list {
    snw_guard guards[MOST_GUARDS];
    int32_t count;
} guard_list;

// These return false if no guards will do.

static bool add_guard(guard_list *list, snw_operand value, float low, float high) {
    if (value.at == SNW_NONE || list->count == MOST_GUARDS)
        return false;
    list->guards[list->count++] = (snw_guard){.at = value.at, .low = low, .high = high};
    return true;
}

static bool guard_comparison(guard_list *list, const snw_term *comparison, bool outcome) {
    const snw_term *left = comparison - 2;
    const snw_term *right = comparison - 1;
    if (left->kind != SNW_TERM_VALUE || right->kind != SNW_TERM_VALUE || right->value.at != SNW_NONE)
        return false;
    snw_term_kind kind = comparison->kind;
    float limit = right->value.literal;
    if (kind == SNW_TERM_EQUAL || kind == SNW_TERM_UNEQUAL)
        return outcome == (kind == SNW_TERM_EQUAL) && add_guard(list, left->value, limit, limit);

    bool holds_below = kind == SNW_TERM_LESS || kind == SNW_TERM_AT_MOST;
    bool holds_at_limit = kind == SNW_TERM_AT_MOST || kind == SNW_TERM_AT_LEAST;
    float margin = holds_at_limit == outcome ? 0 : SNW_MAX(fabsf(limit) * FLT_EPSILON, FLT_MIN);
    if (holds_below == outcome)
        return add_guard(list, left->value, -FLT_MAX, limit - margin);
    return add_guard(list, left->value, limit + margin, FLT_MAX);
}

// The last term of an operator's left operand.
static const snw_term *left_operand(const snw_term *term) {
    term--;
    for (int32_t wanted = 1; wanted > 0; term--)
        wanted += snw_values_taken(term->kind) - 1;
    return term;
}

// Adds guards within which the truth that ends at `term` has this outcome.
static bool guard_truth(guard_list *list, const snw_term *term, bool outcome) {
    if (term->kind == SNW_TERM_VALUE) {
        float value = outcome ? 1.0f : 0.0f;
        return add_guard(list, term->value, value, value);
    }
    if (snw_values_taken(term->kind) == 0) // it is about what is playing, which no parameter tells
        return false;
    if (term->kind == SNW_TERM_NOT)
        return guard_truth(list, term - 1, !outcome);
    if (term->kind != SNW_TERM_AND && term->kind != SNW_TERM_OR)
        return guard_comparison(list, term, outcome);
    bool one_side_decides = outcome == (term->kind == SNW_TERM_OR);
    return guard_truth(list, left_operand(term), outcome) && (one_side_decides || guard_truth(list, term - 1, outcome));
}

static bool guard_transitions(guard_list *list, snw_transition *const *transitions, int32_t count) {
    if (count > MOST_GUARDS)
        return false;
    for (int32_t i = 0; i < count; i++) {
        const snw_condition *condition = &transitions[i]->condition;
        if (snw_waits_only_for_a_phase(transitions[i]))
            continue;
        if (condition->count == 0 || condition->count > MOST_GUARDED_TERMS)
            return false;
        if (!guard_truth(list, &condition->terms[condition->count - 1], false))
            return false;
    }
    return true;
}

void snw_compile_guards(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    for (int32_t i = 0; i < graph->info.state_count; i++) {
        snw_state *state = &graph->states[i];
        const snw_machine *machine = state->machine;
        guard_list list = {.count = 0};
        state->is_guarded = state->machine_count == 0 &&
                            guard_transitions(&list, state->transitions, state->transition_count) &&
                            guard_transitions(&list, machine->any_transitions, machine->any_transition_count);
        if (!state->is_guarded || list.count == 0)
            continue;
        state->guards = SNW_NEW(&graph->arena, snw_guard, list.count);
        for (int32_t g = 0; state->guards && g < list.count; g++)
            state->guards[state->guard_count++] = list.guards[g];
    }
}
