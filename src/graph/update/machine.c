// Letting time pass for a machine. A step is split at every instant where something changes, so that its size does not
// matter: one step of a second gives the events and the states that sixty short ones would.
//
//   one update   |-----------------------------------------------|
//   its parts    |------------|---------|------------------------|
//                             ^ a fade  ^ "attack" reaches the phase of a transition: the next state is entered
//                               ends      here, and has the rest of the step
//
// Within a part nothing changes but the clocks, so each entry is advanced on its own. A nested machine splits the part
// that it is given again, in the same way.
#include "graph/update/machine.h"

#include "graph/match/matcher.h"
#include "graph/nodes/node.h"
#include "graph/update/fade_stack.h"
#include "graph/update/warp.h"

#include "pose/motion.h"

// After this many, the rest of a step is taken whole.
enum { MOST_SPLITS = 1 << 18 };

void snw_advance_nested(snw_step *step, const snw_span *span, const snw_playing *playing, int64_t ticks,
                        snw_motion *sum) {
    const snw_graph *graph = step->animator.graph;
    for (snw_nested inner = snw_first_nested(*playing); inner.stack; inner = snw_next_nested(graph, inner)) {
        const snw_node *node = inner.machine->node;
        snw_span inside = *span;
        float root_weight = snw_root_weight(node, playing->tree);
        inside.weight *= snw_event_weight(node, playing->tree);
        inside.gap_share *= root_weight;
        snw_motion own = {0};
        if (inner.machine->matcher)
            snw_advance_matcher(step, &inside, inner.machine->matcher, playing->tree, inner.stack, ticks, &own);
        else
            snw_advance_machine(step, &inside, inner.stack, ticks, &own);
        snw_add_motion(sum, own, root_weight);
    }
}

// While a synced transition fades, its source and its target each run faster or slower, so that their cycles, or the
// intervals between their markers, last the same. That length moves from the source's to the target's with the fade.
typedef struct sync_scales {
    double source; // its ticks for one of the machine's
    double target;
    int64_t limit; // ticks of the machine for which these hold
} sync_scales;

// In ticks of the machine, at the clock's own rate.
typedef struct interval_time {
    double length;
    double left;
} interval_time;

// By its own time: a clock that follows must go where it is led.
static bool is_cycling(snw_phase_clock phase) {
    if (!phase.clock || !phase.clock->loops)
        return false;
    const snw_playhead *head = snw_playhead_in(phase.clock, phase.tree);
    return !snw_rate_is_zero(head->rate) && head->drive == SNW_DRIVE_OWN_RATE;
}

static interval_time time_interval(snw_phase_clock phase, bool by_markers) {
    const snw_clock *clock = phase.clock;
    const snw_playhead *head = snw_playhead_in(clock, phase.tree);
    snw_interval interval = snw_clock_interval(clock, head);
    int64_t length = by_markers ? clock->marks[interval.index + 1] - clock->marks[interval.index] : clock->length;
    double per_tick = SNW_RATE_ONE / snw_rate_fixed(head->rate);
    return (interval_time){.length = (double)length * per_tick, .left = (double)interval.ahead * per_tick};
}

static bool is_in_synced_fade(const snw_fade_entry *entry) {
    return snw_entry_is(entry, SNW_ENTRY_SYNCED) && !snw_entry_is(entry, SNW_ENTRY_WAITING | SNW_ENTRY_INERTIAL);
}

static sync_scales find_sync_scales(const snw_step *step, const snw_fade_stack *stack, int64_t limit) {
    enum { MOST_UNLIKE = 64, ROUNDING_TICKS = 2 };
    const sync_scales unscaled = {.source = 1, .target = 1, .limit = limit};
    int32_t top = stack->count - 1;
    const snw_animator *animator = &step->animator;
    snw_phase_clock from = snw_find_phase_clock(animator, snw_playing_at(animator->graph, stack, top - 1));
    snw_phase_clock to = snw_find_phase_clock(animator, snw_playing_at(animator->graph, stack, top));
    if (!is_cycling(from) || !is_cycling(to))
        return unscaled;

    bool by_markers = from.clock->mark_names && to.clock->mark_names;
    interval_time source = time_interval(from, by_markers);
    interval_time target = time_interval(to, by_markers);
    float midway_amount = snw_fade_amount(stack, top, snw_until_settled(stack, limit) / 2);
    double mean = source.length + (target.length - source.length) * midway_amount;
    if (!(mean > SNW_MAX(source.length, target.length) / MOST_UNLIKE)) // they cannot be the same gait
        return unscaled;

    sync_scales scales = {.source = source.length / mean, .target = target.length / mean, .limit = limit};
    double to_marker = SNW_MIN(source.left * mean / source.length, target.left * mean / target.length) + ROUNDING_TICKS;
    if (by_markers && to_marker < (double)limit)
        scales.limit = (int64_t)to_marker;
    return scales;
}

// One part of a step.
typedef struct step_part {
    int64_t ticks; // of the machine
    sync_scales scales;
    snw_split end;
} step_part;

static void find_part(const snw_step *step, const snw_fade_stack *stack, int64_t left, bool takes_the_rest,
                      step_part *part) {
    part->scales = (sync_scales){.source = 1, .target = 1, .limit = left};
    if (stack->count > 1 && is_in_synced_fade(snw_current_entry(stack)))
        part->scales = find_sync_scales(step, stack, left);
    // Splits are found in the current entry's ticks, which differ from the machine's in a synced fade.
    int64_t limit = part->scales.limit;
    int64_t current_limit = limit;
    if (part->scales.target != 1) {
        limit = snw_until_settled(stack, limit);
        current_limit = snw_round((double)limit * part->scales.target);
        current_limit = SNW_MIN(current_limit, SNW_LONGEST_STEP);
    }
    if (takes_the_rest) {
        part->end = (snw_split){.ticks = current_limit};
        part->ticks = left;
        return;
    }
    snw_find_split(step, stack, current_limit, &part->end);
    part->ticks = limit;
    if (part->end.ticks != current_limit) {
        int64_t machine_ticks = snw_round((double)part->end.ticks / part->scales.target);
        part->ticks = SNW_MIN(machine_ticks, limit);
    }
}

// An event's weight includes the fade at its own instant.
static void weigh_events(snw_step *step, const snw_span *span, const snw_fade_stack *stack, int32_t index,
                         int32_t first_event) {
    for (int32_t i = first_event; i < step->events->count; i++) {
        snw_event *event = &step->events->events[i];
        bool is_change_of_state = event->kind >= SNW_EVENT_ENTERED;
        if (is_change_of_state)
            continue;
        double later = span->per_tick > 0 ? (event->time - span->start) / span->per_tick : 0;
        later = SNW_MIN(SNW_MAX(later, 0), (double)SNW_LONGEST_STEP);
        float weights[SNW_MAX_FADES];
        snw_fade_weights(stack, (int64_t)later, weights);
        event->weight *= weights[index];
    }
}

// The root leaves an inertial fade's source at the source's velocity, and eases into the target's as the pose does.
// This adds the source's part, and returns the weight that is left for the target.
static float ease_from_frozen_source(snw_step *step, const snw_span *span, const snw_fade_stack *stack, int32_t index,
                                     int64_t ticks, float weight, snw_motion *sum) {
    // Simpson's rule gives the exact mean of a cubic, so the ground covered does not depend on the step.
    float at_start = snw_find_inertia_left(stack, index, 0).offset;
    float midway = snw_find_inertia_left(stack, index, ticks / 2).offset;
    float at_end = snw_find_inertia_left(stack, index, ticks).offset;
    float source_weight = weight * (at_start + 4 * midway + at_end) / 6;

    snw_stride source = snw_frozen_stride(&step->animator, stack, index);
    float strides = (float)(snw_seconds(ticks) * SNW_VELOCITY_STEPS_PER_SECOND);
    snw_add_motion(sum, source.motion, source_weight * strides);
    step->gap += span->gap_share * source_weight * source.gap;
    return weight - source_weight;
}

static void advance_entries(snw_step *step, const snw_span *span, snw_fade_stack *stack, const step_part *part,
                            snw_motion *sum) {
    const snw_graph *graph = step->animator.graph;
    if (stack->count == 1) {
        snw_playing only = snw_playing_at(graph, stack, 0);
        snw_advance_entry(step, span, &only, part->ticks, sum);
        return;
    }

    float midway_weights[SNW_MAX_FADES] = {0};
    if (span->moves_root)
        snw_fade_weights(stack, part->ticks / 2, midway_weights);
    int32_t top = stack->count - 1;
    for (int32_t i = 0; i <= top; i++) {
        if (snw_entry_is(&stack->entries[i], SNW_ENTRY_FROZEN))
            continue;
        snw_span own = *span;
        int64_t ticks = part->ticks;
        if (i == top) {
            own.is_waiting |= snw_is_waiting(stack);
            own.per_tick /= part->scales.target;
            ticks = part->end.ticks;
        } else {
            own.is_current = false;
            own.is_cancelled |= !step->warping || snw_is_cancelled(graph, stack, i);
        }
        if (i == top - 1) {
            own.per_tick /= part->scales.source;
            ticks = snw_round((double)part->ticks * part->scales.source);
        }
        float root_weight = midway_weights[i];
        if (root_weight != 0 && snw_has_start_tree(&stack->entries[i]))
            root_weight = ease_from_frozen_source(step, span, stack, i, part->ticks, root_weight, sum);
        own.gap_share *= root_weight;
        int32_t first_event = step->events->count;
        snw_playing playing = snw_playing_at(graph, stack, i);
        snw_motion motion = {0};
        snw_advance_entry(step, &own, &playing, ticks, &motion);
        snw_add_motion(sum, motion, root_weight);
        weigh_events(step, span, stack, i, first_event);
    }
    snw_advance_fades(stack, part->ticks);
}

// Whether a change stops the clocks that are playing, by a cut or by freezing them.
static bool stops_the_source(const snw_change *change) {
    return change->target && (change->fade == 0 || (change->flags & SNW_ENTRY_INERTIAL));
}

static void finish_state(snw_step *step, const snw_span *span, const snw_fade_stack *stack) {
    snw_fade_entry *entry = snw_current_entry(stack);
    const snw_state *state = &step->animator.graph->states[entry->state];
    snw_entry_set(entry, SNW_ENTRY_FINISHED);
    if (span->is_current && !state->machine->matcher)
        snw_post_event(step, SNW_EVENT_FINISHED, state->info.name, &state->detail, state, span->start, 1);
}

// A machine that is paused has a step of no ticks, which its last part stands for.
static float share_of_step(int64_t ticks, int64_t whole, bool is_last) {
    if (whole == 0)
        return is_last ? 1.0f : 0.0f;
    return (float)((double)ticks / (double)whole);
}

void snw_advance_in_parts(snw_step *step, snw_span *span, snw_fade_stack *stack, int64_t left, snw_motion *path) {
    const bool is_cut_from_above = span->is_cut;
    const float gap_share = span->gap_share;
    const int64_t whole = left;
    const snw_motion before = step->moved;
    const snw_graph *graph = step->animator.graph;
    for (int32_t splits = 0;; splits++) {
        step_part part;
        find_part(step, stack, left, splits >= MOST_SPLITS, &part);
        left -= part.ticks;
        if (part.ticks > 0)
            step->instant_transitions = 0;
        bool is_gone = is_cut_from_above && left == 0;
        span->is_cut = is_gone || stops_the_source(&part.end.change);
        bool changes = part.end.change.target && !is_gone;
        if (gap_share != 0)
            span->gap_share = gap_share * share_of_step(part.ticks, whole, !changes);
        snw_motion moved = {0};
        if (splits > 0 && graph->matcher_count > 0)
            step->moved = snw_motion_then(before, *path, graph->skeleton->data.axes);
        advance_entries(step, span, stack, &part, &moved);
        step->moved = before;
        if (span->moves_root)
            snw_append_motion(path, moved, graph->skeleton->data.axes);
        span->start += (double)part.ticks * span->per_tick;

        if (stack->count > 1)
            snw_settle_fades(step, stack, span->start);
        if (part.end.finishes)
            finish_state(step, span, stack);
        if (changes) {
            step->transitions++;
            if (part.ticks == 0)
                step->instant_transitions++;
            snw_enter_state(step, span, stack, part.end.change);
        } else if (left == 0) {
            return;
        }
    }
}
