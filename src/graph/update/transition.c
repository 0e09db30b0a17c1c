// Leaving one state of a machine for another.
#include "graph/nodes/node.h"
#include "graph/update/choice.h"
#include "graph/update/fade_stack.h"
#include "graph/update/inquiry.h"
#include "graph/update/link.h"
#include "graph/update/shot.h"

// Outer states are entered first, and left last.
void snw_announce(snw_step *step, snw_playing playing, snw_event_kind kind, double time) {
    const snw_graph *graph = step->animator.graph;
    // A shot has events of its own, and a game has no use for each jump between takes.
    if (playing.state->machine->slot != SNW_NONE || playing.state->machine->matcher)
        return;
    if (kind == SNW_EVENT_ENTERED)
        snw_post_event(step, kind, playing.state->info.name, &playing.state->detail, playing.state, time, 1);
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
        snw_announce(step, snw_current(graph, inner.stack), kind, time);
    if (kind == SNW_EVENT_LEFT)
        snw_post_event(step, kind, playing.state->info.name, &playing.state->detail, playing.state, time, 1);
}

snw_phase_clock snw_find_phase_clock(const snw_animator *animator, snw_playing playing) {
    if (playing.state->is_shot)
        return (snw_phase_clock){.clock = snw_clocks_of(animator, playing).items, .tree = playing.tree};
    const snw_node *node = snw_phase_node(playing.state->root, playing.tree);
    if (!snw_has_inner_phase(node))
        return (snw_phase_clock){.clock = snw_node_clock(animator->set, node), .tree = playing.tree};
    const snw_fade_stack *inner = snw_nested_stack(animator->graph, node->machine, playing.tree);
    return snw_find_phase_clock(animator, snw_current(animator->graph, inner));
}

// Retires the current entry if it is waiting, and otherwise those that are waiting inside it.
static void drop_waiting_entries(snw_step *step, snw_fade_stack *stack, double time) {
    if (snw_is_waiting(stack)) {
        snw_retire_entries(step, stack, stack->count - 1, 1, time);
        return;
    }
    snw_playing current = snw_current(step->animator.graph, stack);
    for (snw_nested inner = snw_first_nested(current); inner.stack;
         inner = snw_next_nested(step->animator.graph, inner))
        drop_waiting_entries(step, inner.stack, time);
}

// What a synced transition needs of its source, which may be about to lose its place on the stack.
typedef struct sync_source {
    const snw_clock *clock; // or NULL
    snw_playhead head;
} sync_source;

static sync_source note_sync_source(const snw_animator *animator, snw_playing playing) {
    snw_phase_clock phase = snw_find_phase_clock(animator, playing);
    sync_source source = {.clock = phase.clock};
    if (phase.clock)
        source.head = *snw_playhead_in(phase.clock, phase.tree);
    return source;
}

static void align_with_source(const snw_step *step, const sync_source *source, snw_playing target, bool is_backward) {
    snw_phase_clock phase = snw_find_phase_clock(&step->animator, target);
    if (!phase.clock || phase.clock->has_phase)
        return;
    snw_clock_align(source->clock, source->head, phase.clock, snw_playhead_in(phase.clock, phase.tree));
    if (phase.tree == target.tree) // a nested machine's clocks get their rates when the instance is next resolved
        snw_clock_set_rate(phase.clock, phase.tree, step->params, is_backward);
}

static void make_way_for_fade(snw_step *step, snw_fade_stack *stack, bool has_reserve, double time) {
    bool replaces_waiting_entry = snw_is_waiting(stack);
    snw_playing old = snw_current(step->animator.graph, stack);
    if (replaces_waiting_entry || (has_reserve && !snw_pool_can_take_over(&step->animator, old)))
        drop_waiting_entries(step, stack, time);
}

// fade_pool.c gives the reasons for what this does when there is no room.
void snw_enter_state(snw_step *step, const snw_span *span, snw_fade_stack *stack, snw_change change) {
    const snw_animator *animator = &step->animator;
    snw_playing old = snw_current(animator->graph, stack);
    bool is_cut = snw_ticks(change.fade) == 0;
    bool has_reserve = span->is_current && !span->is_waiting;
    bool needs_pool = !is_cut && !has_reserve && !snw_is_waiting(stack);
    if (needs_pool && !snw_pool_can_add_entry(animator, old.state->machine)) {
        if (!span->is_current) {
            snw_entry_set(old.entry, SNW_ENTRY_HELD);
            return;
        }
        is_cut = true;
    }

    if (step->inquiry && span->is_current)
        snw_inquiry_note_change(step, &change);
    bool ends_a_range = step->leads && snw_leads_by(step, stack);
    if (ends_a_range)
        snw_arrive(step, snw_round(span->start * (double)SNW_TICKS_PER_SECOND));
    if (span->is_current)
        snw_announce(step, old, SNW_EVENT_LEFT, span->start);
    if (old.state->is_shot)
        snw_leave_shot(step, old, change.cause, span->start);
    if (change.cause == SNW_CAUSE_TRANSITION)
        snw_use_triggers(animator, &animator->graph->transitions[change.transition]->condition);
    if (change.target->machine->choice != SNW_NONE)
        snw_note_choice(animator, change.target);
    if (old.state != change.target)
        stack->previous = old.entry->state;
    sync_source source = {.clock = NULL};
    if (change.flags & SNW_ENTRY_SYNCED)
        source = note_sync_source(animator, old);
    if (is_cut)
        snw_retire_entries(step, stack, 0, stack->count, span->start);
    else
        make_way_for_fade(step, stack, has_reserve, span->start);

    snw_playing target = snw_add_entry(animator, stack, change.target);
    snw_start_entry(animator, target, stack->is_backward, change.offset);
    if (change.shot) {
        *snw_shot_in(target.tree) = *change.shot;
        snw_entry_set(target.entry, SNW_ENTRY_MIDWAY);
    }
    if (source.clock)
        align_with_source(step, &source, target, stack->is_backward);
    if (change.start > 0)
        snw_seek_stack(step, stack, snw_ticks(change.start), SNW_ENTRY_MIDWAY);
    stack->queued = SNW_NONE;
    stack->queued_fade = 0;
    stack->cause = (uint8_t)change.cause;
    stack->transition = (int16_t)(change.cause == SNW_CAUSE_TRANSITION ? change.transition : SNW_NONE);
    snw_header(animator)->staleness |= SNW_STALE_ALL; // the next update then sees that the entry is no longer young

    if (!is_cut) {
        target.entry->fade = change.fade;
        snw_entry_set(target.entry, change.flags | SNW_ENTRY_WAITING);
        snw_try_to_begin_fade(step, stack, span->start);
    }
    if (span->is_current)
        snw_announce(step, target, SNW_EVENT_ENTERED, span->start);
    if (ends_a_range)
        snw_begin_range(step, &change, old.state == change.target);
}
