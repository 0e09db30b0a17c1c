// What the caller can tell an instance, and ask of it, between updates.
#include "graph/update/fade_stack.h"

#include "core/assert.h"

#include <string.h>

static bool is_cut_at_once(const snw_command *command) {
    return command->fade == 0 && command->cause != SNW_CAUSE_QUEUE;
}

// The state of a machine that `state` is, or is nested in. NULL if there is none.
static const snw_state *ancestor_in(const snw_state *state, const snw_machine *machine) {
    while (state && state->machine != machine)
        state = state->machine->owner;
    return state;
}

// Whether a later command takes some machine elsewhere than an earlier one did, or does the same work again.
static bool outdates(const snw_graph *graph, const snw_command *later, const snw_command *earlier) {
    const snw_state *wanted = &graph->states[earlier->state];
    const snw_state *target = &graph->states[later->state];
    if (later->cause == SNW_CAUSE_QUEUE && earlier->cause != SNW_CAUSE_QUEUE)
        return false;
    if (wanted == target) // playing a state that is current leaves its queue alone
        return later->cause != SNW_CAUSE_PLAY || earlier->cause != SNW_CAUSE_QUEUE;
    for (const snw_state *step = target; step; step = step->machine->owner) {
        const snw_state *rival = ancestor_in(wanted, step->machine);
        if (rival)
            return rival != step || (step == target && later->cause == SNW_CAUSE_RESTART);
    }
    return false;
}

// With more commands than room, one goes that does not decide where any machine ends up. Of those a cut matters most,
// unless another follows it.
static int32_t least_needed_command(const snw_graph *graph, const snw_command *commands, int32_t count) {
    int32_t first_outdated = SNW_NONE;
    for (int32_t i = 0; i < count; i++) {
        int32_t later = i + 1;
        while (later < count && !outdates(graph, &commands[later], &commands[i]))
            later++;
        if (later == count)
            continue;
        bool plays_it_again = commands[later].cause == SNW_CAUSE_PLAY && commands[later].state == commands[i].state;
        if (plays_it_again) // which does nothing
            return later;
        if (commands[i].fade > 0 || is_cut_at_once(&commands[later]))
            return i;
        if (first_outdated == SNW_NONE)
            first_outdated = i;
    }
    // There is room for all that can stand together, so one is outdated.
    SNW_ASSERT(first_outdated != SNW_NONE);
    return SNW_MAX(first_outdated, 0);
}

void snw_add_command(const snw_animator *animator, snw_command command) {
    const snw_graph *graph = animator->graph;
    snw_instance_header *header = snw_header(animator);
    snw_command *commands = snw_commands(animator);
    if (header->command_count == graph->command_capacity) {
        int32_t dropped = least_needed_command(graph, commands, header->command_count);
        header->command_count--;
        memmove(commands + dropped, commands + dropped + 1,
                (size_t)(header->command_count - dropped) * sizeof *commands);
    }
    commands[header->command_count++] = command;
}

// A lone clip seeks in its own seconds, whatever its speed. A blend goes at its rate, marker by marker.
static void seek_clock(snw_step *step, snw_playing playing, const snw_clock *clock, bool is_backward, int64_t ticks) {
    if (clock->has_phase)
        return;
    snw_playhead *head = snw_playhead_in(clock, playing.tree);
    snw_clock_elect(clock, playing.tree);
    snw_clock_place(clock, head, 0);
    if (clock->member_count == 1 || snw_rate_is_zero(head->rate)) {
        snw_rate own_rate = head->rate;
        head->rate = (snw_rate){.whole = 1};
        snw_clock_move(clock, head, ticks);
        head->rate = own_rate;
        return;
    }
    snw_clock silent = *clock;
    silent.has_output = false;
    snw_clock_set_rate(clock, playing.tree, step->params, is_backward);
    snw_play_clock(step, &(snw_span){.is_backward = is_backward}, &playing, &silent, ticks, &(snw_motion){0});
}

void snw_seek_stack(snw_step *step, const snw_fade_stack *stack, int64_t ticks, unsigned flags) {
    snw_playing current = snw_current(step->animator.graph, stack);
    if (current.state->is_shot) // which keeps its own time
        return;
    if (current.state->timer_at != SNW_NONE)
        *snw_timer(current) = ticks;
    const snw_clock *clocks = snw_state_clocks(step->animator.set, current.state);
    for (int32_t i = 0; i < current.state->clock_count; i++)
        seek_clock(step, current, &clocks[i], stack->is_backward, ticks);
    for (snw_nested inner = snw_first_nested(current); inner.stack;
         inner = snw_next_nested(step->animator.graph, inner))
        if (!inner.machine->matcher) // which has no time of its own
            snw_seek_stack(step, inner.stack, ticks, flags);
    snw_entry_clear(current.entry, SNW_ENTRY_FRESH | SNW_ENTRY_FINISHED);
    snw_entry_set(current.entry, SNW_ENTRY_PLACED | flags);
}

static bool is_current_state(const snw_animator *animator, const snw_state *state) {
    const snw_fade_stack *stack = snw_find_current_stack(animator, state->machine);
    return stack && snw_current_entry(stack)->state == state->index;
}

// The last command that will enter a state of the layer in the next update, or NULL.
static snw_command *find_entering_command(const snw_animator *animator, int32_t layer) {
    snw_command *found = NULL;
    for (int32_t i = 0; i < snw_header(animator)->command_count; i++) {
        snw_command *command = &snw_commands(animator)[i];
        const snw_state *target = &animator->graph->states[command->state];
        if (target->info.layer != layer || command->cause == SNW_CAUSE_QUEUE)
            continue;
        bool is_there = found ? found->state == command->state : is_current_state(animator, target);
        if (command->cause == SNW_CAUSE_RESTART || !is_there)
            found = command;
    }
    return found;
}

void snw_seek_layer(const snw_animator *animator, int32_t layer, float seconds) {
    snw_command *entering = find_entering_command(animator, layer);
    if (entering) {
        entering->start = seconds;
        entering->flags = (uint8_t)(entering->flags & ~SNW_ENTRY_SYNCED);
        return;
    }
    snw_event_list no_events = {0};
    snw_step step = snw_make_step(animator, &no_events);
    if (snw_header(animator)->staleness)
        snw_resolve_instance(animator);
    snw_seek_stack(&step, snw_layer_stack(animator, layer), snw_ticks(seconds), 0);
}

snw_fade_stack *snw_find_current_stack(const snw_animator *animator, const snw_machine *machine) {
    if (!machine->owner)
        return snw_layer_stack(animator, machine->layer);
    const snw_fade_stack *outer = snw_find_current_stack(animator, machine->owner->machine);
    if (!outer)
        return NULL;
    snw_playing current = snw_current(animator->graph, outer);
    return current.state == machine->owner ? snw_nested_stack(animator->graph, machine, current.tree) : NULL;
}

bool snw_is_inside_waiting_entry(const snw_animator *animator, const snw_machine *machine) {
    for (const snw_state *owner = machine->owner; owner; owner = owner->machine->owner)
        if (snw_is_waiting(snw_find_current_stack(animator, owner->machine)))
            return true;
    return false;
}

// A state that has several entries is listed once.
static void add_to_status(snw_machine_status *status, int32_t state, float weight) {
    int32_t at = 0;
    while (at < status->count && status->states[at] != state)
        at++;
    if (at == status->count)
        status->states[status->count++] = state;
    status->weights[at] += weight;
}

void snw_describe_stack(const snw_animator *animator, const snw_fade_stack *stack, snw_machine_status *out) {
    snw_playing current = snw_current(animator->graph, stack);
    *out = (snw_machine_status){.state = current.state->index,
                                .previous = stack->previous,
                                .queued = stack->queued,
                                .cause = (snw_cause)stack->cause,
                                .transition = stack->transition,
                                .phase = 1,
                                .layer_weight = snw_layer_data_of(animator, current.state->info.layer)->weight};
    snw_phase_clock phase = snw_find_phase_clock(animator, current);
    if (phase.clock)
        out->phase = snw_clock_phase(phase.clock, snw_playhead_in(phase.clock, phase.tree));
    float weights[SNW_MAX_FADES];
    snw_fade_weights(stack, 0, weights);
    for (int32_t i = 0; i < stack->count; i++)
        if (!snw_entry_is(&stack->entries[i], SNW_ENTRY_FROZEN))
            add_to_status(out, stack->entries[i].state, weights[i]);
}
