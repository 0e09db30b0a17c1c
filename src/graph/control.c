// What the caller can tell an instance, and ask of it, between updates.
#include "graph/step.h"

#include "core/number.h"

#include <string.h>

snw_status snw_state_set(const snw_graph *graph, uint8_t *state, int32_t param, snw_param_type type, snw_vec3 value) {
    if (param < 0 || param >= graph->info.param_count || graph->params[param].info.type != type ||
        !snw_is_usable(value.x) || !snw_is_usable(value.y) || !snw_is_usable(value.z))
        return SNW_ERROR_ARGUMENT;
    const snw_param *p = &graph->params[param];
    float *target = snw_params(state) + p->target;
    if (target[0] == value.x && (type != SNW_PARAM_VEC3 || (target[1] == value.y && target[2] == value.z)))
        return SNW_OK;
    memcpy(target, &value, type == SNW_PARAM_VEC3 ? sizeof value : sizeof value.x);
    snw_header(state)->is_smoothing |= p->slot != p->target;
    snw_header(state)->is_stale |= type == SNW_PARAM_FLOAT || type == SNW_PARAM_BOOL;
    return SNW_OK;
}

// With more commands than room, the latest for each layer must stand. Of the others, a cut matters most.
static int32_t least_needed(const snw_graph *graph, const snw_command *commands, int32_t count) {
    int32_t found = SNW_NONE;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t later = i + 1; later < count; later++) {
            if (graph->states[commands[later].state]->info.layer != graph->states[commands[i].state]->info.layer)
                continue;
            if (commands[i].fade > 0 || (commands[later].fade == 0 && commands[later].cause != SNW_CAUSE_QUEUE))
                return i;
            found = found == SNW_NONE ? i : found;
        }
    }
    return SNW_MAX(found, 0);
}

snw_status snw_state_command(const snw_graph *graph, uint8_t *state, snw_cause cause, int32_t target, float fade) {
    if (target < 0 || target >= graph->info.state_count || !(fade >= 0 && fade <= SNW_MAX_STEP_SECONDS))
        return SNW_ERROR_ARGUMENT;
    snw_state_header *header = snw_header(state);
    snw_command *commands = SNW_AT(snw_command, state, graph->commands_at);
    if (header->command_count == graph->command_capacity) {
        int32_t drop = least_needed(graph, commands, header->command_count--);
        memmove(commands + drop, commands + drop + 1, (size_t)(header->command_count - drop) * sizeof *commands);
    }
    commands[header->command_count++] = (snw_command){fade, (int16_t)target, (int16_t)cause};
    return SNW_OK;
}

static void seek_entry(snw_step *step, const snw_machine *machine, snw_machine_state *ms, int64_t ticks) {
    snw_entry *entry = snw_current_entry(machine, ms);
    const snw_state *state = machine->all_states[entry->state];
    uint8_t *tree = snw_tree(entry);
    for (int32_t i = 0; i < state->clock_count; i++) {
        const snw_clock *clock = state->clocks[i];
        snw_clock_state *cs = snw_clock_in(clock, tree);
        snw_clock_elect(clock, tree);
        snw_clock_place(clock, tree, 0);
        // A lone clip seeks in its own seconds, whatever its speed. A blend goes at its pace, marker by marker.
        if (clock->member_count == 1 || cs->pace.rate == 0) {
            snw_pace pace = cs->pace;
            cs->pace.rate = SNW_RATE_ONE;
            snw_clock_move(clock, cs, ticks);
            cs->pace = pace;
            continue;
        }
        snw_clock silent = *clock;
        silent.is_audible = false;
        snw_clock_set_pace(clock, tree, step->params, ms->pace.is_backward);
        snw_play_clock(step, &(snw_span){.is_backward = ms->pace.is_backward}, state, &silent, tree, ticks, false);
    }
    for (int32_t i = 0; i < state->machine_count; i++)
        seek_entry(step, state->machines[i]->machine, snw_machine_in(state->machines[i]->machine, tree), ticks);
    entry->flags &= (uint8_t) ~(SNW_ENTRY_FRESH | SNW_ENTRY_FINISHED);
    entry->is_placed = true;
}

void snw_state_seek(const snw_graph *graph, uint8_t *state, int32_t layer, int64_t ticks) {
    snw_step step = {.graph = graph, .state = state, .params = snw_params(state)};
    if (snw_header(state)->is_stale)
        snw_state_latch(graph, state);
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (layer == SNW_NONE || layer == i)
            seek_entry(&step, graph->layers[i].machine, snw_machine_in(graph->layers[i].machine, state), ticks);
}

snw_machine_state *snw_locate_machine(const snw_graph *graph, const uint8_t *state, const snw_machine *machine) {
    if (!machine->owner)
        return snw_machine_in(machine, state);
    const snw_machine *outer = machine->owner->machine;
    const snw_machine_state *ms = snw_locate_machine(graph, state, outer);
    const snw_entry *entry = ms ? snw_current_entry(outer, ms) : NULL;
    return entry && entry->state == machine->owner->index ? snw_machine_in(machine, snw_tree(entry)) : NULL;
}

void snw_describe_machine(const snw_graph *graph, const uint8_t *state, const snw_machine *machine,
                          const snw_machine_state *ms, snw_machine_status *out) {
    const snw_entry *current = snw_current_entry(machine, ms);
    uint8_t *tree;
    const snw_clock *clock = snw_phase_clock(machine, current, &tree);
    *out = (snw_machine_status){.state = current->state,
                                .previous = ms->previous,
                                .queued = ms->queued,
                                .cause = ms->cause >= 0 ? SNW_CAUSE_TRANSITION : (snw_cause)(-1 - ms->cause),
                                .transition = SNW_MAX(ms->cause, SNW_NONE),
                                .phase = clock ? snw_clock_phase(clock, snw_clock_in(clock, tree)) : 1,
                                .layer_weight = snw_layer_states(graph, state)[machine->layer].weight};
    float weights[SNW_MAX_FADES];
    snw_fade_weights(machine, ms, 0, weights);
    for (int32_t i = 0; i < ms->count; i++) {
        const snw_entry *entry = snw_entry_at(machine, ms, i);
        if (entry->flags & SNW_ENTRY_FROZEN)
            continue;
        int32_t at = 0;
        while (at < out->count && out->states[at] != entry->state)
            at++;
        out->count += at == out->count;
        out->states[at] = entry->state;
        out->weights[at] += weights[i];
    }
}
