#include "graph/update/inquiry.h"

// The stack of the transition's machine, or NULL if that is not playing.
static const snw_fade_stack *inquired_stack(const snw_animator *animator, const snw_inquiry *inquiry) {
    return snw_find_current_stack(animator, inquiry->transition->machine);
}

static bool is_in_source(const snw_fade_stack *stack, const snw_transition *transition) {
    if (!stack)
        return false;
    return transition->info.from == SNW_NONE || transition->info.from == snw_current_entry(stack)->state;
}

// `index` is not the first, which is the whole condition.
static int32_t enclosing_clause(const snw_clause *clauses, int32_t index) {
    int32_t outer = index - 1;
    while (clauses[outer].depth >= clauses[index].depth)
        outer--;
    return outer;
}

static bool clause_decides(const snw_condition *condition, const snw_clause *clauses, int32_t index) {
    if (index == 0)
        return true;
    int32_t outer = enclosing_clause(clauses, index);
    const snw_written_clause *written = &condition->clauses[outer];
    snw_term_kind kind = condition->terms[written->first_term + written->term_count - 1].kind;
    bool is_list = kind == SNW_TERM_AND || kind == SNW_TERM_OR;
    if (is_list && clauses[index].value != clauses[outer].value)
        return false;
    return clauses[outer].decides;
}

static void evaluate_clauses(const snw_animator *animator, const snw_fade_stack *stack, snw_inquiry *inquiry) {
    const snw_condition *condition = &inquiry->transition->condition;
    for (int32_t i = 0; i < condition->clause_count && i < inquiry->capacity; i++) {
        const snw_written_clause *written = &condition->clauses[i];
        const snw_condition part = {.terms = condition->terms + written->first_term, .count = written->term_count};
        inquiry->clauses[i] = (snw_clause){.text = inquiry->transition->info.when + written->start,
                                           .length = written->length,
                                           .depth = written->depth,
                                           .value = snw_condition_value(animator, stack, &part),
                                           .is_number = written->is_number};
        inquiry->clauses[i].decides = clause_decides(condition, inquiry->clauses, i);
    }
}

// The verdict if the transition does not fire after all.
static snw_verdict find_obstacle(const snw_step *step, const snw_fade_stack *stack) {
    const snw_transition *transition = step->inquiry->transition;
    if (!is_in_source(stack, transition))
        return step->inquiry->was_in_source ? SNW_VERDICT_COMMANDED : SNW_VERDICT_OTHER_STATE;
    if (snw_transition_target(transition, stack) == SNW_NONE) {
        bool has_nowhere_to_go = transition->info.to == SNW_NONE && stack->previous == SNW_NONE;
        return has_nowhere_to_go ? SNW_VERDICT_NO_PREVIOUS : SNW_VERDICT_ALREADY_THERE;
    }
    if (!snw_condition_holds(&step->animator, stack, &transition->condition))
        return SNW_VERDICT_CONDITION_FALSE;
    if (transition->info.at >= 0 && !snw_is_at_phase(step, stack, transition->info.at))
        return SNW_VERDICT_WAITS_FOR_PHASE;
    return SNW_VERDICT_OUTRANKED;
}

void snw_inquiry_assess(const snw_step *step) {
    snw_inquiry *inquiry = step->inquiry;
    const snw_fade_stack *stack = inquired_stack(&step->animator, inquiry);
    inquiry->answer.verdict = find_obstacle(step, stack);
    evaluate_clauses(&step->animator, stack, inquiry);
    if (!stack)
        return;
    snw_machine_status status;
    snw_describe_stack(&step->animator, stack, &status);
    inquiry->answer.state = status.state;
    inquiry->answer.phase = status.phase;
}

static bool is_or_is_inside(const snw_machine *inner, const snw_machine *outer) {
    while (inner != outer && inner->owner)
        inner = inner->owner->machine;
    return inner == outer;
}

// A layer starts one at most, so any of its machines may have the rival.
void snw_inquiry_note_turn(const snw_step *step, const snw_transition *taken) {
    snw_inquiry *inquiry = step->inquiry;
    const snw_transition *own = inquiry->transition;
    if (taken == own || taken->info.layer != own->info.layer || inquiry->answer.state == SNW_NONE)
        return;
    if (inquiry->answer.verdict == SNW_VERDICT_OUTRANKED || is_or_is_inside(own->machine, taken->machine)) {
        inquiry->is_decided = true;
        inquiry->answer.rival = taken->index;
    }
}

// It may fire later in the step, from a state that was entered on the way, and its clauses are then of that moment.
static void note_firing(const snw_step *step) {
    snw_inquiry *inquiry = step->inquiry;
    bool held_at_first = inquiry->answer.verdict >= SNW_VERDICT_WAITS_FOR_PHASE;
    if (!held_at_first)
        evaluate_clauses(&step->animator, inquired_stack(&step->animator, inquiry), inquiry);
    inquiry->answer.verdict = SNW_VERDICT_FIRES;
    inquiry->answer.rival = SNW_NONE;
}

// Whether a change that comes as time passes is at the very phase that the transition waits for.
static bool is_at_same_phase(const snw_graph *graph, const snw_transition *transition, const snw_change *change) {
    if (change->target->machine != transition->machine)
        return false;
    float at = change->cause == SNW_CAUSE_TRANSITION ? graph->transitions[change->transition]->info.at : 1;
    return at == transition->info.at;
}

void snw_inquiry_note_change(const snw_step *step, const snw_change *change) {
    snw_inquiry *inquiry = step->inquiry;
    const snw_transition *transition = inquiry->transition;
    bool is_by_transition = change->cause == SNW_CAUSE_TRANSITION;
    if (inquiry->answer.verdict == SNW_VERDICT_FIRES)
        return;
    if (is_by_transition && change->transition == transition->index) {
        note_firing(step);
        return;
    }
    bool leaves_source = is_or_is_inside(transition->machine, change->target->machine);
    if (inquiry->is_decided || inquiry->answer.state == SNW_NONE || !leaves_source)
        return;
    inquiry->is_decided = true;
    inquiry->answer.rival = is_by_transition ? change->transition : SNW_NONE;
    bool waits = inquiry->answer.verdict == SNW_VERDICT_WAITS_FOR_PHASE;
    if (waits && is_at_same_phase(step->animator.graph, transition, change))
        inquiry->answer.verdict = SNW_VERDICT_OUTRANKED;
}

void snw_inquire(const snw_animator *animator, snw_update_time *time, snw_inquiry *inquiry) {
    inquiry->answer = (snw_explanation){
        .state = SNW_NONE, .rival = SNW_NONE, .clause_count = inquiry->transition->condition.clause_count};
    inquiry->was_in_source = is_in_source(inquired_stack(animator, inquiry), inquiry->transition);
    inquiry->is_decided = false;
    snw_rehearse_update(animator, time, inquiry);
}
