// Letting time pass for a machine whose step need not be split, as most need not. machine.c splits the others.
#ifndef SNW_GRAPH_UPDATE_MACHINE_H
#define SNW_GRAPH_UPDATE_MACHINE_H

#include "core/assert.h"
#include "graph/update/step.h"

// `left` is in the machine's own ticks.
void snw_advance_in_parts(snw_step *step, snw_span *span, snw_fade_stack *stack, int64_t left, snw_motion *path);

// These two add their root motion to `sum`.

void snw_advance_nested(snw_step *step, const snw_span *span, const snw_playing *playing, int64_t ticks,
                        snw_motion *sum);

SNW_INLINE void snw_advance_entry(snw_step *step, const snw_span *span, const snw_playing *playing, int64_t ticks,
                                  snw_motion *sum) {
    const snw_state *state = playing->state;
    const snw_clock *clocks = snw_state_clocks(step->animator.set, state);
    for (int32_t i = 0; i < state->clock_count; i++)
        snw_play_clock(step, span, playing, &clocks[i], ticks, sum);
    if (state->machine_count > 0)
        snw_advance_nested(step, span, playing, ticks, sum);
    if (state->is_shot)
        snw_advance_shot(step, span, playing, ticks, sum);
    if (state->timer_at != SNW_NONE)
        *snw_timer(*playing) = SNW_MIN(*snw_timer(*playing) + ticks, SNW_FARTHEST);
    if (span->gap_share != 0)
        step->gap += span->gap_share * snw_gap_weight(&step->animator, *playing);
    snw_entry_clear(playing->entry, SNW_UNPLAYED_FLAGS);
}

// True only if nothing can change within these ticks of the machine.
SNW_INLINE bool snw_is_one_part(const snw_animator *animator, const snw_fade_stack *stack, int64_t ticks) {
    if (stack->count != 1 || stack->queued != SNW_NONE)
        return false;
    int64_t first_stop = animator->set->states[stack->entries[0].state].first_stop;
    if (first_stop == SNW_FARTHEST || first_stop == 0)
        return first_stop != 0;
    snw_playing only = snw_playing_at(animator->graph, stack, 0);
    const snw_playhead *head = snw_playhead_in(snw_state_clocks(animator->set, only.state), only.tree);
    return !head->is_backward && SNW_MAX(head->position, 0) + snw_rate_peek(head->rate, ticks) < first_stop;
}

static inline bool snw_has_no_split(const snw_step *step, const snw_fade_stack *stack, int64_t ticks) {
    snw_split split;
    snw_find_split(step, stack, ticks, &split);
    return split.ticks == ticks && !split.finishes && !split.change.target;
}

// Turns its parent's span and ticks into a machine's own.
SNW_INLINE int64_t snw_own_ticks(snw_span *span, snw_fade_stack *stack, int64_t ticks) {
    int64_t left = snw_rate_step(&stack->rate, ticks);
    left = SNW_MIN(left, SNW_LONGEST_STEP);
    if (!snw_rate_is_one(stack->rate)) {
        if (snw_rate_is_zero(stack->rate))
            span->per_tick = 0;
        else
            span->per_tick *= SNW_RATE_ONE / snw_rate_fixed(stack->rate);
    }
    span->is_backward = stack->is_backward;
    return left;
}

// `span` and `ticks` are its parent's, and it uses the span up. Its root motion goes in `path`, which starts as zeros.
SNW_INLINE void snw_advance_machine(snw_step *step, snw_span *span, snw_fade_stack *stack, int64_t ticks,
                                    snw_motion *path) {
    int64_t left = snw_own_ticks(span, stack, ticks);
    if (!snw_is_one_part(&step->animator, stack, left)) {
        snw_advance_in_parts(step, span, stack, left, path);
        return;
    }
    SNW_ASSERT(snw_has_no_split(step, stack, left));
    if (left > 0)
        step->instant_transitions = 0;
    snw_playing only = snw_playing_at(step->animator.graph, stack, 0);
    snw_advance_entry(step, span, &only, left, path);
}

#endif
