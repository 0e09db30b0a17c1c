// One update of one instance: commands, then conditional transitions, then time. It never touches a joint.
#include "graph/step.h"

static void smooth_params(const snw_graph *graph, uint8_t *state, int64_t ticks) {
    snw_state_header *header = snw_header(state);
    float *params = snw_params(state);
    header->is_smoothing = false;
    for (int32_t i = 0; i < graph->smoothed_count; i++) {
        const snw_param *param = &graph->params[graph->smoothed[i]];
        float left = header->is_new ? 0 : snw_exp((float)(-snw_seconds(ticks) / SNW_MAX(param->smoothing, 1e-9f)));
        for (int32_t c = 0; c < param->target - param->slot; c++) {
            float *value = &params[param->slot + c], target = params[param->target + c], gap = (*value - target) * left;
            *value = fabsf(gap) <= 1e-5f * SNW_MAX(fabsf(target), 1) ? target : target + gap;
            header->is_smoothing |= *value != target;
        }
    }
    header->is_stale = true;
}

// Makes `target` current in its own machine, and first the states that it is nested in. The outermost change fades.
static void obey(snw_step *step, const snw_state *target, snw_cause cause, float *fade, bool *is_queued) {
    const snw_machine *machine = target->machine;
    if (machine->owner)
        obey(step, machine->owner, cause == SNW_CAUSE_QUEUE ? cause : SNW_CAUSE_PLAY, fade, is_queued);
    snw_machine_state *ms = *is_queued ? NULL : snw_locate_machine(step->graph, step->state, machine);
    if (!ms || (cause != SNW_CAUSE_RESTART && snw_current_entry(machine, ms)->state == target->index &&
                (cause == SNW_CAUSE_PLAY || target->machine_count > 0)))
        return;
    if (cause == SNW_CAUSE_QUEUE) {
        ms->queued = (int16_t)target->index;
        ms->queued_fade = *fade;
        *is_queued = true;
        return;
    }
    snw_enter_state(step, &(snw_span){.is_current = true}, machine, ms,
                    (snw_change){target, *fade, 0, 0, (int16_t)(-1 - (int)cause)});
    *fade = 0;
}

static void begin_update(snw_step *step, int64_t ticks) {
    const snw_graph *graph = step->graph;
    snw_state_header *header = snw_header(step->state);
    if (header->is_smoothing)
        smooth_params(graph, step->state, ticks);
    if (header->is_stale)
        snw_state_latch(graph, step->state);
    for (step->layer = 0; header->is_new && step->layer < graph->info.layer_count; step->layer++) {
        const snw_machine *machine = graph->layers[step->layer].machine;
        snw_announce(step, snw_current_entry(machine, snw_machine_in(machine, step->state)), SNW_EVENT_ENTERED, 0);
    }
    header->is_stale |= header->is_new;
    header->is_new = false;
    snw_command *commands = SNW_AT(snw_command, step->state, graph->commands_at);
    for (int32_t i = 0; i < header->command_count; i++) {
        const snw_state *target = graph->states[commands[i].state];
        bool is_queued = false;
        step->layer = target->info.layer;
        obey(step, target, (snw_cause)commands[i].cause, &commands[i].fade, &is_queued);
        commands[i] = (snw_command){0};
    }
    header->command_count = 0;
}

// Most layers, most of the time, have one state whose clocks only need to move on.
static inline bool advance_quietly(const snw_machine *machine, snw_machine_state *ms, int64_t ticks) {
    snw_entry *entry = snw_entry_at(machine, ms, 0);
    const snw_state *state = machine->all_states[entry->state];
    if (ms->count != 1 || !state->is_quiet || ms->queued != SNW_NONE)
        return false;
    ticks = ms->pace.rate == SNW_RATE_ONE ? ticks : snw_pace_step(&ms->pace, ticks);
    for (int32_t i = 0; i < state->clock_count; i++)
        snw_clock_move(state->clocks[i], snw_clock_in(state->clocks[i], snw_tree(entry)), ticks);
    entry->flags &= (uint8_t)~SNW_ENTRY_FRESH;
    return true;
}

static void advance_layer(snw_step *step, const snw_layer *layer, snw_machine_state *ms, int64_t ticks,
                          snw_motion *motion) {
    const snw_graph *graph = step->graph;
    float weight = snw_layer_states(graph, step->state)[step->layer].weight;
    snw_span span = {.per_tick = snw_seconds(1),
                     .weight = weight,
                     .is_current = true,
                     .moves_root = layer->moves_root && graph->has_root_motion};
    snw_motion own = snw_advance_machine(step, span, layer->machine, ms, ticks);
    if (!span.moves_root)
        return;
    // A layer replaces the motion below only as far as its states are not empty.
    float weights[SNW_MAX_FADES], present = 0;
    weight *= layer->mask_at_root;
    if (!layer->is_additive && step->layer > 0) {
        snw_fade_weights(layer->machine, ms, 0, weights);
        for (int32_t i = 0; i < ms->count; i++)
            present += graph->states[snw_entry_at(layer->machine, ms, i)->state]->root->kind == SNW_NODE_EMPTY
                           ? 0
                           : weights[i];
        snw_add_motion(motion, *motion, -weight * present);
    }
    snw_add_motion(motion, own, weight);
}

// Times that differ only by rounding count as equal, so that the order does not depend on the step.
static void sort_events(snw_event *events, int32_t count) {
    enum { FARTHEST_MOVE = 1 << 12 };
    for (int32_t i = 1; i < count; i++) {
        snw_event event = events[i];
        int32_t at = i;
        for (; at > 0 && i - at < FARTHEST_MOVE && events[at - 1].time > event.time * (1 + 4e-7f) + 1e-7f; at--)
            events[at] = events[at - 1];
        events[at] = event;
    }
}

void snw_state_update(const snw_graph *graph, uint8_t *state, int64_t ticks, snw_instance instance,
                      snw_event_list *events) {
    snw_step step = {
        .graph = graph, .state = state, .params = snw_params(state), .events = events, .instance = instance};
    snw_state_header *header = snw_header(state);
    int32_t first_event = events->count;
    if (header->is_new | header->is_stale | header->is_smoothing | header->command_count)
        begin_update(&step, ticks);
    snw_motion motion = {{0, 0, 0}, 0};
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        snw_machine_state *ms = snw_machine_in(layer->machine, state);
        step.layer = i;
        if (graph->has_rules)
            snw_try_transitions(&step, &(snw_span){.is_current = true}, layer->machine, ms);
        if ((i > 0 && layer->moves_root) || !advance_quietly(layer->machine, ms, ticks))
            advance_layer(&step, layer, ms, ticks, &motion);
    }
    header->motion = motion;
    for (int32_t i = 0; i < graph->trigger_count; i++)
        snw_params(state)[graph->params[graph->triggers[i]].slot] = 0;
    if (events->count - first_event > 1)
        sort_events(events->events + first_event, events->count - first_event);
}

void snw_state_coast(const snw_graph *graph, uint8_t *state, int64_t ticks) {
    snw_step step = {.graph = graph, .state = state, .params = snw_params(state), .events = &(snw_event_list){0}};
    for (; step.layer < graph->info.layer_count; step.layer++) {
        const snw_machine *machine = graph->layers[step.layer].machine;
        if (!advance_quietly(machine, snw_machine_in(machine, state), ticks))
            snw_advance_machine(&step, (snw_span){0}, machine, snw_machine_in(machine, state), ticks);
    }
}
