// Testing a condition. Its terms work on a stack of floats, where a truth is 0 or 1.
#include "graph/update/step.h"

#include "core/assert.h"
#include "sinew/limits.h"

// Each level of brackets leaves at most three values waiting: for its "or", its "and" and its comparison.
enum { MOST_WAITING = 3 * SNW_MAX_NESTING + 4 };

static bool apply_operator(snw_term_kind kind, float left, float right) {
    switch (kind) {
    case SNW_TERM_AND:
        return left != 0 && right != 0;
    case SNW_TERM_OR:
        return left != 0 || right != 0;
    case SNW_TERM_LESS:
        return left < right;
    case SNW_TERM_AT_MOST:
        return left <= right;
    case SNW_TERM_GREATER:
        return left > right;
    case SNW_TERM_AT_LEAST:
        return left >= right;
    case SNW_TERM_EQUAL:
        return left == right;
    case SNW_TERM_UNEQUAL:
        return left != right;
    case SNW_TERM_VALUE:
    case SNW_TERM_WINDOW:
    case SNW_TERM_STATE:
    case SNW_TERM_TIME:
    case SNW_TERM_NOT:
    case SNW_TERM_ABS:
        break;
    }
    SNW_ASSERT(snw_values_taken(kind) == 2);
    return false;
}

// Of a term that takes no value.
static float term_value(const snw_animator *animator, const snw_fade_stack *stack, const snw_term *term) {
    const snw_graph *graph = animator->graph;
    if (term->kind == SNW_TERM_VALUE)
        return snw_operand_value(term->value, snw_params(animator));
    if (term->kind == SNW_TERM_TIME)
        return stack ? (float)snw_seconds(*snw_timer(snw_current(graph, stack))) : 0;
    if (term->kind == SNW_TERM_WINDOW)
        return snw_is_window_open(animator, term->window) ? 1.0f : 0.0f;
    SNW_ASSERT(term->kind == SNW_TERM_STATE);
    const snw_fade_stack *other = snw_find_current_stack(animator, graph->states[term->state].machine);
    return other && snw_current_entry(other)->state == term->state ? 1.0f : 0.0f;
}

float snw_condition_value(const snw_animator *animator, const snw_fade_stack *stack, const snw_condition *condition) {
    float waiting[MOST_WAITING];
    int32_t count = 0;
    float top = 1;
    for (int32_t i = 0; i < condition->count; i++) {
        const snw_term *term = &condition->terms[i];
        if (snw_values_taken(term->kind) == 0) {
            SNW_ASSERT(count < MOST_WAITING);
            waiting[count++] = top;
            top = term_value(animator, stack, term);
        } else if (term->kind == SNW_TERM_NOT) {
            top = top == 0 ? 1.0f : 0.0f;
        } else if (term->kind == SNW_TERM_ABS) {
            top = fabsf(top);
        } else if (count > 0) {
            float left = waiting[--count];
            top = apply_operator(term->kind, left, top) ? 1.0f : 0.0f;
        }
    }
    return top;
}

// The trigger itself stays true for the rest of the update, so that every layer sees it.
void snw_use_triggers(const snw_animator *animator, const snw_condition *condition) {
    const snw_graph *graph = animator->graph;
    for (int32_t t = 0; condition->reads_a_trigger && t < graph->held_trigger_count; t++) {
        const snw_param *trigger = &graph->params[graph->held_triggers[t]];
        for (int32_t i = 0; i < condition->count; i++)
            if (condition->terms[i].kind == SNW_TERM_VALUE && condition->terms[i].value.at == trigger->target_at)
                *snw_hold_left(animator, trigger) = 0;
    }
}
