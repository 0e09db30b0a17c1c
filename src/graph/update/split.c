// Which transition a machine takes, and when. One with only a condition is tried at the start of an update. One that
// waits for a phase starts at the very tick that the phase is reached, so the step is split there.
#include "graph/nodes/node.h"
#include "graph/update/choice.h"
#include "graph/update/fade_stack.h"
#include "graph/update/inquiry.h"
#include "graph/update/shot.h"

// Bounds on one update, for graphs whose transitions go round in no time or next to none.
enum { MOST_INSTANT_TRANSITIONS = 16, MOST_TRANSITIONS = 1 << 16 };

// How far a machine can go towards a phase. It stops short where the rate to that phase might change.
typedef struct approach {
    int64_t ticks;
    bool is_reached;
} approach;

static approach approach_phase(const snw_step *step, const snw_fade_stack *stack, float phase, int64_t limit);

// The phase is that of the nested machine's current state, which has its own time and may itself be left on the way.
static approach approach_in_machine(const snw_step *step, const snw_fade_stack *inner, float phase, int64_t limit) {
    int64_t inner_limit = snw_rate_peek(inner->rate, limit);
    inner_limit = SNW_MIN(inner_limit, SNW_LONGEST_STEP);
    snw_split inner_split;
    snw_find_split(step, inner, inner_limit, &inner_split);
    approach result = approach_phase(step, inner, phase, inner_split.ticks);
    bool goes_on = !result.is_reached && result.ticks == inner_limit;
    result.ticks = goes_on ? limit : snw_rate_reach(inner->rate, result.ticks, limit);
    return result;
}

// Whether a clock's own phase takes it so far ahead in this update, or round a loop the other way to the same place.
static bool is_driven_past(const snw_step *step, const snw_clock *clock, const snw_playhead *head, int64_t distance) {
    int64_t drive = step->holds_phases ? 0 : snw_distance_to_own_phase(clock, head, step->params);
    if (drive >= 0 || distance == 0)
        return distance <= SNW_MAX(drive, 0);
    return clock->loops && distance < clock->length && clock->length - distance <= -drive;
}

static approach approach_on_clock(const snw_step *step, snw_playing playing, const snw_clock *clock, float phase,
                                  int64_t limit) {
    const approach not_yet = {.ticks = limit, .is_reached = false};
    bool is_young = snw_entry_is(playing.entry, SNW_ENTRY_YOUNG);
    // A state with no length is at every phase, but is shown for one update.
    if (!clock || clock->length == 0)
        return is_young ? not_yet : (approach){.ticks = 0, .is_reached = true};

    const snw_playhead *head = snw_playhead_in(clock, playing.tree);
    int64_t distance = snw_clock_distance(clock, head, phase, snw_entry_is(playing.entry, SNW_ENTRY_FRESH));
    bool is_spinning = distance == 0 && is_young && step->instant_transitions >= MOST_INSTANT_TRANSITIONS;
    if (distance == SNW_NEVER || is_spinning)
        return not_yet;
    if (clock->has_phase)
        return is_driven_past(step, clock, head, distance) ? (approach){.ticks = 0, .is_reached = true} : not_yet;
    int64_t steady_distance = distance;
    if (clock->splits && clock->mark_names) {
        int64_t to_marker = snw_clock_interval(clock, head).ahead;
        steady_distance = SNW_MIN(distance, to_marker);
    }
    int64_t ticks = snw_rate_reach(head->rate, steady_distance, limit);
    if (ticks > limit)
        return not_yet;
    return (approach){.ticks = ticks, .is_reached = snw_rate_peek(head->rate, ticks) >= distance};
}

// One that repeats a section has no phase to wait for.
static approach approach_in_shot(const snw_step *step, snw_playing playing, float phase, int64_t limit) {
    const snw_clock *clock = snw_clocks_of(&step->animator, playing).items;
    if (clock && snw_shot_repeats(snw_shot_in(playing.tree), clock->length))
        return (approach){.ticks = limit, .is_reached = false};
    return approach_on_clock(step, playing, clock, phase, limit);
}

static approach approach_phase(const snw_step *step, const snw_fade_stack *stack, float phase, int64_t limit) {
    const snw_graph *graph = step->animator.graph;
    snw_playing current = snw_current(graph, stack);
    if (current.state->is_shot)
        return approach_in_shot(step, current, phase, limit);
    if (current.state->is_mix) // which lasts until code ends it
        return (approach){.ticks = limit, .is_reached = false};
    const snw_node *node = snw_phase_node(current.state->root, current.tree);
    if (snw_has_inner_phase(node))
        return approach_in_machine(step, snw_nested_stack(graph, node->machine, current.tree), phase, limit);
    return approach_on_clock(step, current, snw_node_clock(step->animator.set, node), phase, limit);
}

// Goes through a state's own transitions and those from any state together, in the order that they were written.
typedef struct transition_cursor {
    const snw_state *state;
    int32_t own;
    int32_t any;
} transition_cursor;

static const snw_transition *next_transition(transition_cursor *cursor) {
    const snw_state *state = cursor->state;
    const snw_machine *machine = state->machine;
    const snw_transition *own = cursor->own < state->transition_count ? state->transitions[cursor->own] : NULL;
    const snw_transition *any =
        cursor->any < machine->any_transition_count ? machine->any_transitions[cursor->any] : NULL;
    if (own && (!any || own->index < any->index)) {
        cursor->own++;
        return own;
    }
    cursor->any++;
    return any;
}

int32_t snw_transition_target(const snw_transition *transition, const snw_fade_stack *stack) {
    int32_t to = transition->info.to == SNW_NONE ? stack->previous : transition->info.to;
    bool spares_its_target = transition->info.from == SNW_NONE && transition->record->transition.restart != SNW_YES;
    return spares_its_target && to == snw_current_entry(stack)->state ? SNW_NONE : to;
}

// The same as a state, or NULL if the condition does not hold either.
static const snw_state *find_target(const snw_step *step, const snw_transition *transition,
                                    const snw_fade_stack *stack) {
    int32_t to = snw_transition_target(transition, stack);
    if (to == SNW_NONE || !snw_condition_holds(&step->animator, stack, &transition->condition))
        return NULL;
    return &step->animator.graph->states[to];
}

static snw_change change_by(const snw_transition *transition, const snw_state *target) {
    const snw_transition_desc *desc = &transition->record->transition;
    snw_change change = {.target = target,
                         .fade = desc->fade,
                         .offset = desc->offset,
                         .cause = SNW_CAUSE_TRANSITION,
                         .transition = transition->index};
    if (desc->is_inertial)
        change.flags |= SNW_ENTRY_INERTIAL;
    else if (desc->curve == SNW_CURVE_SMOOTH)
        change.flags |= SNW_ENTRY_SMOOTH;
    if (desc->sync)
        change.flags |= SNW_ENTRY_SYNCED;
    return change;
}

// A clock that has yet to be driven there must first play the way.
bool snw_is_at_phase(const snw_step *step, const snw_fade_stack *stack, float phase) {
    snw_step still = *step;
    still.holds_phases = true;
    return approach_phase(&still, stack, phase, 0).is_reached;
}

bool snw_try_transitions(snw_step *step, const snw_span *span, snw_fade_stack *stack) {
    const snw_graph *graph = step->animator.graph;
    transition_cursor cursor = {.state = &graph->states[snw_current_entry(stack)->state]};
    if (step->inquiry && cursor.state->machine == graph->layers[step->inquiry->transition->info.layer].machine)
        snw_inquiry_assess(step);
    for (const snw_transition *transition = next_transition(&cursor); transition;
         transition = next_transition(&cursor)) {
        if (snw_waits_only_for_a_phase(transition))
            continue;
        bool has_phase = transition->info.at >= 0;
        const snw_state *target = find_target(step, transition, stack);
        if (target && (!has_phase || snw_is_at_phase(step, stack, transition->info.at))) {
            if (step->inquiry)
                snw_inquiry_note_turn(step, transition);
            snw_enter_state(step, span, stack, change_by(transition, target));
            return true;
        }
    }

    if (cursor.state->machine_count == 0)
        return false;
    snw_playing current = snw_current(graph, stack);
    snw_span inside = *span;
    inside.is_waiting |= snw_is_waiting(stack);
    for (snw_nested inner = snw_first_nested(current); inner.stack; inner = snw_next_nested(graph, inner))
        if (snw_try_transitions(step, &inside, inner.stack))
            return true;
    return false;
}

// Brings the split forward to a phase if that comes sooner. Of changes at one instant, the first that is offered stays.
static void offer_change(const snw_step *step, const snw_fade_stack *stack, float phase, snw_change change,
                         snw_split *split) {
    approach next = approach_phase(step, stack, phase, split->ticks);
    if (next.ticks < split->ticks)
        *split = (snw_split){.ticks = next.ticks};
    if (!next.is_reached || split->change.target)
        return;
    split->change = change;
    if (next.ticks > 0)
        split->change.flags |= SNW_ENTRY_ON_PHASE;
}

// An option that does not loop has no next cycle, and holds its last pose.
static void offer_next_choice(const snw_step *step, const snw_fade_stack *stack, snw_split *split) {
    snw_playing current = snw_current(step->animator.graph, stack);
    const snw_clock *clock = snw_find_phase_clock(&step->animator, current).clock;
    if (clock && !clock->loops)
        return;
    const snw_machine *machine = current.state->machine;
    snw_change next = {.target = snw_next_choice(&step->animator, machine, current.state),
                       .fade = machine->node->record->node.fade,
                       .cause = SNW_CAUSE_QUEUE};
    offer_change(step, stack, 1, next, split);
}

static void offer_changes(const snw_step *step, const snw_fade_stack *stack, const snw_state *state, snw_split *split) {
    if (stack->queued != SNW_NONE) {
        snw_change queued = {.target = &step->animator.graph->states[stack->queued],
                             .fade = stack->queued_fade,
                             .cause = SNW_CAUSE_QUEUE};
        offer_change(step, stack, 1, queued, split);
    }
    if (!state->waits_for_a_phase || step->transitions >= MOST_TRANSITIONS)
        return;
    if (state->is_shot)
        snw_offer_shot_end(&step->animator, stack, split);
    if (state->machine->choice != SNW_NONE)
        offer_next_choice(step, stack, split);
    transition_cursor cursor = {.state = state};
    for (const snw_transition *transition = next_transition(&cursor); transition;
         transition = next_transition(&cursor)) {
        const snw_state *target = transition->info.at >= 0 ? find_target(step, transition, stack) : NULL;
        if (target)
            offer_change(step, stack, transition->info.at, change_by(transition, target), split);
    }
}

static void offer_finish(const snw_step *step, const snw_fade_stack *stack, snw_split *split) {
    snw_playing current = snw_current(step->animator.graph, stack);
    const snw_clock *clock = snw_node_clock(step->animator.set, snw_phase_node(current.state->root, current.tree));
    if (!clock || clock->loops)
        return;
    approach end = {.ticks = 0, .is_reached = true};
    if (clock->length > 0)
        end = approach_on_clock(step, current, clock, 1, split->ticks);
    if (end.ticks < split->ticks)
        *split = (snw_split){.ticks = end.ticks};
    split->finishes = end.is_reached;
}

void snw_find_split(const snw_step *step, const snw_fade_stack *stack, int64_t limit, snw_split *split) {
    const snw_fade_entry *entry = snw_current_entry(stack);
    *split = (snw_split){.ticks = stack->count > 1 ? snw_until_settled(stack, limit) : limit};
    if (!snw_entry_is(entry, SNW_ENTRY_HELD))
        offer_changes(step, stack, &step->animator.graph->states[entry->state], split);
    if (step->animator.set->states[entry->state].can_finish && !snw_entry_is(entry, SNW_ENTRY_FINISHED))
        offer_finish(step, stack, split);
}
