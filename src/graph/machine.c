// Advancing a state machine. A step is split at every instant where something changes (a phase is reached, a fade ends)
// so that its size does not matter.
#include "graph/step.h"

// Bounds on one update, for graphs whose transitions go round in no time or next to none.
enum { MOST_INSTANT_TRANSITIONS = 16, MOST_TRANSITIONS = 1 << 16, MOST_SPLITS = 1 << 18 };

// The next instant at which a step must stop.
typedef struct stop {
    int64_t ticks;
    bool is_reached; // the phase that was asked for is reached then
    bool finishes;
    snw_change change; // its target is NULL if no transition starts then
} stop;

static stop find_stop(const snw_step *step, const snw_machine *machine, const snw_machine_state *ms, int64_t limit);

// When an entry reaches a phase. It stops earlier, without reaching it, where the pace to that phase might change.
static stop until_phase(const snw_step *step, const snw_machine *machine, const snw_entry *entry, float phase,
                        int64_t limit) {
    const uint8_t *tree = snw_tree(entry);
    const snw_node *node = snw_phase_node(machine->all_states[entry->state]->root, tree);
    if (node->kind == SNW_NODE_MACHINE) {
        const snw_machine_state *inner = snw_machine_in(node->machine, tree);
        int64_t whole = SNW_MIN(snw_pace_peek(inner->pace, limit), SNW_LONGEST_STEP);
        stop own = find_stop(step, node->machine, inner, whole);
        stop result = until_phase(step, node->machine, snw_current_entry(node->machine, inner), phase, own.ticks);
        bool goes_on = !result.is_reached && result.ticks == whole;
        result.ticks = goes_on ? limit : snw_pace_reach(inner->pace, result.ticks, limit);
        return result;
    }
    bool is_young = entry->flags & SNW_ENTRY_YOUNG;
    const snw_clock *clock = node->clock;
    if (!clock || clock->length == 0)
        return (stop){.ticks = is_young ? limit : 0, .is_reached = !is_young};
    const snw_clock_state *cs = snw_clock_in(clock, tree);
    int64_t distance = snw_clock_distance(clock, cs, phase, entry->flags & SNW_ENTRY_FRESH), ahead = SNW_FARTHEST;
    if (distance < 0 || (distance == 0 && is_young && step->instant_transitions >= MOST_INSTANT_TRANSITIONS))
        return (stop){.ticks = limit};
    if (clock->splits && clock->mark_names)
        snw_clock_interval(clock, cs, &ahead);
    int64_t ticks = snw_pace_reach(cs->pace, SNW_MIN(distance, ahead), limit);
    return (stop){.ticks = SNW_MIN(ticks, limit),
                  .is_reached = ticks <= limit && snw_pace_peek(cs->pace, ticks) >= distance};
}

// Goes through a state's own rules and those from any state together, in the order that they were written.
typedef struct rule_cursor {
    const snw_state *state;
    int32_t own, any;
} rule_cursor;

static const snw_rule *next_rule(rule_cursor *c) {
    const snw_machine *machine = c->state->machine;
    bool has_own = c->own < c->state->rule_count, has_any = c->any < machine->any_rule_count;
    if (has_own && (!has_any || c->state->rules[c->own]->index < machine->any_rules[c->any]->index))
        return c->state->rules[c->own++];
    return has_any ? machine->any_rules[c->any++] : NULL;
}

// The change that a rule asks for. It has no target if the rule does not apply.
static snw_change rule_change(const snw_step *step, const snw_rule *rule, const snw_machine_state *ms,
                              const snw_state *current) {
    int32_t to = rule->info.to == SNW_NONE ? ms->previous : rule->info.to;
    if (to == SNW_NONE || (rule->info.from == SNW_NONE && to == current->index) ||
        !snw_condition_holds(&rule->condition, step->params))
        return (snw_change){0};
    const snw_transition_desc *desc = rule->desc;
    unsigned flags = desc->is_inertial ? SNW_ENTRY_INERTIAL : desc->curve == SNW_CURVE_SMOOTH ? SNW_ENTRY_SMOOTH : 0;
    return (snw_change){step->graph->states[to], desc->fade, desc->offset,
                        (uint8_t)(flags | (desc->sync ? SNW_ENTRY_SYNCED : 0)), (int16_t)rule->index};
}

// Takes a change in place of the stop's if its phase comes sooner.
static void consider(const snw_step *step, const snw_machine *machine, const snw_entry *entry, float phase,
                     snw_change change, stop *best) {
    stop next = until_phase(step, machine, entry, phase, best->ticks);
    if (next.ticks < best->ticks)
        *best = (stop){.ticks = next.ticks};
    if (next.is_reached && !best->change.target) {
        best->change = change;
        best->change.flags |= next.ticks > 0 ? SNW_ENTRY_ON_PHASE : 0;
    }
}

static stop find_stop(const snw_step *step, const snw_machine *machine, const snw_machine_state *ms, int64_t limit) {
    const snw_entry *entry = snw_current_entry(machine, ms);
    const snw_state *state = machine->all_states[entry->state];
    stop best = {.ticks = ms->count > 1 ? snw_until_settled(machine, ms, limit) : limit};
    if (ms->queued != SNW_NONE)
        consider(step, machine, entry, 1,
                 (snw_change){machine->all_states[ms->queued], ms->queued_fade, 0, 0, -1 - SNW_CAUSE_QUEUE}, &best);
    rule_cursor cursor = {state, 0, 0};
    for (const snw_rule *rule;
         !state->is_quiet && step->transitions < MOST_TRANSITIONS && (rule = next_rule(&cursor));) {
        snw_change change = rule->info.at < 0 ? (snw_change){0} : rule_change(step, rule, ms, state);
        if (change.target)
            consider(step, machine, entry, rule->info.at, change, &best);
    }
    const snw_clock *clock = state->can_finish ? snw_phase_node(state->root, snw_tree(entry))->clock : NULL;
    if (clock && !clock->loops && !(entry->flags & SNW_ENTRY_FINISHED)) {
        stop end = clock->length > 0 ? until_phase(step, machine, entry, 1, best.ticks) : (stop){.is_reached = true};
        if (end.ticks < best.ticks)
            best = (stop){.ticks = end.ticks};
        best.finishes = end.is_reached;
    }
    return best;
}

bool snw_try_transitions(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms) {
    const snw_entry *entry = snw_current_entry(machine, ms);
    const snw_state *state = machine->all_states[entry->state];
    rule_cursor cursor = {state, 0, 0};
    for (const snw_rule *rule; (rule = next_rule(&cursor));) {
        // One that waits for a phase alone starts as the clocks advance.
        snw_change change =
            rule->info.at >= 0 && rule->condition.count == 0 ? (snw_change){0} : rule_change(step, rule, ms, state);
        if (change.target && (rule->info.at < 0 || until_phase(step, machine, entry, rule->info.at, 0).is_reached)) {
            snw_enter_state(step, span, machine, ms, change);
            return true;
        }
    }
    for (int32_t i = 0; i < state->machine_count; i++) {
        const snw_machine *inner = state->machines[i]->machine;
        if (snw_try_transitions(step, span, inner, snw_machine_in(inner, snw_tree(entry))))
            return true;
    }
    return false;
}

static snw_motion advance_entry(snw_step *step, const snw_span *span, const snw_machine *machine, snw_entry *entry,
                                int64_t ticks) {
    const snw_state *state = machine->all_states[entry->state];
    uint8_t *tree = snw_tree(entry);
    snw_motion sum = {{0, 0, 0}, 0};
    for (int32_t i = 0; i < state->clock_count; i++)
        snw_add_motion(
            &sum, snw_play_clock(step, span, state, state->clocks[i], tree, ticks, entry->flags & SNW_ENTRY_FRESH), 1);
    for (int32_t i = 0; i < state->machine_count; i++) {
        const snw_node *node = state->machines[i];
        snw_span inner = *span;
        inner.weight *= snw_node_weight(node, tree, false);
        snw_add_motion(&sum,
                       snw_advance_machine(step, inner, node->machine, snw_machine_in(node->machine, tree), ticks),
                       snw_node_weight(node, tree, true));
    }
    entry->flags &= (uint8_t)~SNW_ENTRY_FRESH;
    return sum;
}

// While a synced transition fades, its source and target each run faster or slower, to share the mean of their cycles.
typedef struct stride {
    double source, target; // ticks of each for one of the machine's
    int64_t limit;         // ticks of the machine until one of them passes a marker
} stride;

static double interval_ticks(const snw_clock *clock, const uint8_t *tree, bool by_markers, double *ahead) {
    const snw_clock_state *cs = snw_clock_in(clock, tree);
    int64_t distance;
    int32_t i = snw_clock_interval(clock, cs, &distance);
    double per_tick = (double)SNW_RATE_ONE / (double)(int64_t)cs->pace.rate;
    *ahead = (double)distance * per_tick;
    return (double)(by_markers ? clock->marks[i + 1] - clock->marks[i] : clock->length) * per_tick;
}

static stride find_stride(const snw_machine *machine, const snw_machine_state *ms, int64_t limit) {
    stride even = {1, 1, limit};
    int32_t top = ms->count - 1;
    const snw_entry *entry = snw_entry_at(machine, ms, top);
    if (top == 0 || top == SNW_MAX_FADES - 1 ||
        (entry->flags & (SNW_ENTRY_SYNCED | SNW_ENTRY_INERTIAL)) != SNW_ENTRY_SYNCED)
        return even;
    uint8_t *from_tree, *to_tree;
    const snw_clock *from = snw_phase_clock(machine, snw_entry_at(machine, ms, top - 1), &from_tree);
    const snw_clock *to = snw_phase_clock(machine, entry, &to_tree);
    if (!from || !to || !from->loops || !to->loops || !snw_clock_in(from, from_tree)->pace.rate ||
        !snw_clock_in(to, to_tree)->pace.rate)
        return even;
    bool by_markers = from->mark_names && to->mark_names;
    double from_ahead, to_ahead;
    double source = interval_ticks(from, from_tree, by_markers, &from_ahead),
           target = interval_ticks(to, to_tree, by_markers, &to_ahead);
    double mean =
        source + (target - source) * snw_fade_amount(ms, entry, top, snw_until_settled(machine, ms, limit) / 2);
    if (!(mean > SNW_MAX(source, target) / 64)) // so unlike that they cannot be the same gait
        return even;
    double soonest = SNW_MIN(from_ahead * mean / source, to_ahead * mean / target) + 2;
    return (stride){source / mean, target / mean, by_markers && soonest < (double)limit ? (int64_t)soonest : limit};
}

// An event's weight includes the fade at its own instant.
static void weigh_events(snw_step *step, const snw_span *span, const snw_machine *machine, const snw_machine_state *ms,
                         int32_t index, int32_t first) {
    for (; first < step->events->count; first++) {
        snw_event *event = &step->events->events[first];
        if (event->kind >= SNW_EVENT_ENTERED)
            continue;
        float weights[SNW_MAX_FADES];
        double later = span->per_tick > 0 ? (event->time - span->start) / span->per_tick : 0;
        snw_fade_weights(machine, ms, (int64_t)SNW_MIN(SNW_MAX(later, 0), (double)SNW_LONGEST_STEP), weights);
        event->weight *= weights[index];
    }
}

// `top_ticks` are the current entry's, which differ from the machine's only in a synced fade.
static snw_motion advance_entries(snw_step *step, const snw_span *span, const snw_machine *machine,
                                  snw_machine_state *ms, int64_t ticks, int64_t top_ticks, const stride *pace) {
    if (ms->count == 1)
        return advance_entry(step, span, machine, snw_entry_at(machine, ms, 0), ticks);
    snw_motion sum = {{0, 0, 0}, 0};
    float weights[SNW_MAX_FADES] = {0};
    if (span->moves_root)
        snw_fade_weights(machine, ms, ticks / 2, weights);
    for (int32_t i = 0; i < ms->count; i++) {
        snw_entry *entry = snw_entry_at(machine, ms, i);
        if (entry->flags & SNW_ENTRY_FROZEN)
            continue;
        int32_t above = ms->count - 1 - i, first_event = step->events->count;
        snw_span own = *span;
        own.is_current &= above == 0;
        own.per_tick /= above == 0 ? pace->target : above == 1 ? pace->source : 1;
        int64_t own_ticks = above == 0 ? top_ticks : above == 1 ? snw_round((double)ticks * pace->source) : ticks;
        snw_add_motion(&sum, advance_entry(step, &own, machine, entry, own_ticks), weights[i]);
        if (first_event < step->events->count)
            weigh_events(step, span, machine, ms, i, first_event);
    }
    for (int32_t i = 1; i < snw_fading_count(ms); i++)
        if (!(snw_entry_at(machine, ms, i)->flags & SNW_ENTRY_FROZEN))
            snw_entry_at(machine, ms, i)->elapsed += ticks;
    ms->hurry_left -= (uint32_t)SNW_MIN(ticks, ms->hurry_left);
    return sum;
}

snw_motion snw_advance_machine(snw_step *step, snw_span span, const snw_machine *machine, snw_machine_state *ms,
                               int64_t ticks) {
    snw_motion motion = {{0, 0, 0}, 0};
    int64_t left = snw_pace_step(&ms->pace, ticks);
    left = SNW_MIN(left, SNW_LONGEST_STEP);
    if (ms->pace.rate != SNW_RATE_ONE)
        span.per_tick *= ms->pace.rate ? (double)SNW_RATE_ONE / (double)(int64_t)ms->pace.rate : 0;
    span.is_backward = ms->pace.is_backward;
    bool is_cut = span.is_cut;
    for (int32_t splits = 0;; splits++) {
        stride pace = find_stride(machine, ms, left);
        int64_t limit = pace.target == 1 ? pace.limit : snw_until_settled(machine, ms, pace.limit);
        int64_t top_limit =
            pace.target == 1 ? limit : SNW_MIN(snw_round((double)limit * pace.target), SNW_LONGEST_STEP);
        stop next = splits < MOST_SPLITS ? find_stop(step, machine, ms, top_limit) : (stop){.ticks = top_limit};
        int64_t part = next.ticks == top_limit ? limit : SNW_MIN(snw_round((double)next.ticks / pace.target), limit);
        if (splits >= MOST_SPLITS)
            part = left;
        left -= part;
        span.is_cut = (is_cut && left == 0) ||
                      (next.change.target && (next.change.fade == 0 || (next.change.flags & SNW_ENTRY_INERTIAL)));
        snw_motion moved = advance_entries(step, &span, machine, ms, part, next.ticks, &pace);
        motion = span.moves_root ? snw_motion_then(motion, moved, step->graph->skeleton->data.axes) : motion;
        span.start += (double)part * span.per_tick;
        if (ms->count > 1)
            snw_settle_fades(step, &span, machine, ms);
        snw_entry *entry = snw_current_entry(machine, ms);
        if (next.finishes) {
            const snw_state *state = machine->all_states[entry->state];
            entry->flags |= SNW_ENTRY_FINISHED;
            if (span.is_current)
                snw_post_event(step, SNW_EVENT_FINISHED, state->info.name, state, span.start, 1);
        }
        if (next.change.target && !(is_cut && left == 0)) {
            step->transitions++;
            step->instant_transitions += part == 0;
            snw_enter_state(step, &span, machine, ms, next.change);
        } else if (left == 0) {
            return motion;
        }
    }
}
