// One update of one instance: commands, then conditional transitions, then time. It never touches a joint.
#include "graph/store/store.h"
#include "graph/update/fade_stack.h"

#include "core/assert.h"

// Moves a value towards its target, leaving a share of the gap. Returns whether it has arrived.
static bool smooth_value(float *value, float target, float share_left) {
    const float near_enough = 1e-5f;
    float gap = (*value - target) * share_left;
    bool is_near = fabsf(gap) <= near_enough * SNW_MAX(fabsf(target), 1);
    *value = is_near ? target : target + gap;
    return *value == target;
}

static void smooth_params(const snw_animator *animator, int64_t ticks) {
    const float shortest_smoothing = 1e-9f;
    const snw_graph *graph = animator->graph;
    snw_instance_header *header = snw_header(animator);
    float *params = snw_params(animator);
    header->is_smoothing = false;
    for (int32_t i = 0; i < graph->smoothed_count; i++) {
        const snw_param *param = &graph->params[graph->smoothed[i]];
        float share_left = 0; // what is set before the first update is where it starts
        if (!header->is_new)
            share_left = snw_exp((float)(-snw_seconds(ticks) / SNW_MAX(param->smoothing, shortest_smoothing)));
        for (int32_t c = 0; c < param->width; c++)
            if (!smooth_value(&params[param->value_at + c], params[param->target_at + c], share_left))
                header->is_smoothing = true;
    }
    header->is_stale = true;
}

// A command on its way down from the layer's own machine to that of its state.
typedef struct command_descent {
    float fade; // for the outermost machine that has to change; those inside it cut
    snw_span span;
} command_descent;

static bool is_already_obeyed(const snw_fade_stack *stack, const snw_state *target, snw_cause cause) {
    if (cause == SNW_CAUSE_RESTART || snw_current_entry(stack)->state != target->index)
        return false;
    // Queuing the current state plays it again, unless it only holds the machines that the command is for.
    return cause == SNW_CAUSE_PLAY || target->machine_count > 0;
}

// Makes `target` current in its own machine, and first the states that it is nested in. Returns false if one of those
// is only queued, which is then all that the command does.
static bool obey(snw_step *step, const snw_state *target, snw_cause cause, command_descent *descent) {
    const snw_state *owner = target->machine->owner;
    if (owner && !obey(step, owner, cause == SNW_CAUSE_QUEUE ? SNW_CAUSE_QUEUE : SNW_CAUSE_PLAY, descent))
        return false;
    snw_fade_stack *stack = snw_find_current_stack(&step->animator, target->machine);
    SNW_ASSERT(stack);
    if (!is_already_obeyed(stack, target, cause)) {
        if (cause == SNW_CAUSE_QUEUE) {
            stack->queued = (int16_t)target->index;
            stack->queued_fade = descent->fade;
            return false;
        }
        snw_enter_state(step, &descent->span, stack,
                        (snw_change){.target = target, .fade = descent->fade, .cause = cause});
        descent->fade = 0;
    }
    descent->span.is_waiting |= snw_is_waiting(stack);
    return true;
}

static void obey_commands(snw_step *step) {
    snw_instance_header *header = snw_header(&step->animator);
    snw_command *commands = snw_commands(&step->animator);
    for (int32_t i = 0; i < header->command_count; i++) {
        const snw_state *target = &step->animator.graph->states[commands[i].state];
        command_descent descent = {.fade = commands[i].fade, .span = {.is_current = true}};
        step->layer = target->info.layer;
        obey(step, target, (snw_cause)commands[i].cause, &descent);
        commands[i] = (snw_command){0};
    }
    header->command_count = 0;
}

static void begin_update(snw_step *step, int64_t ticks) {
    const snw_animator *animator = &step->animator;
    snw_instance_header *header = snw_header(animator);
    if (header->is_smoothing)
        smooth_params(animator, ticks);
    if (header->is_stale)
        snw_resolve_instance(animator);
    if (header->is_new) {
        for (step->layer = 0; step->layer < animator->graph->info.layer_count; step->layer++) {
            snw_playing first = snw_current(animator->graph, snw_layer_stack(animator, step->layer));
            snw_announce(step, first, SNW_EVENT_ENTERED, 0);
        }
        header->is_new = false;
        header->is_stale = true; // the next update then sees that the first states are no longer young
    }
    obey_commands(step);
}

// Most layers, most of the time, have one state whose clocks only need to move on. Returns false for any other.
SNW_INLINE bool advance_if_steady(const snw_animator *animator, snw_fade_stack *stack, int64_t ticks) {
    snw_fade_entry *entry = &stack->entries[0];
    if (stack->count != 1 || stack->queued != SNW_NONE || !animator->set->states[entry->state].is_steady)
        return false;
    ticks = snw_rate_step(&stack->rate, ticks);
    const snw_state *state = &animator->graph->states[entry->state];
    const snw_clock *clocks = snw_state_clocks(animator->set, state);
    uint8_t *tree = (uint8_t *)(entry + 1);
    for (int32_t i = 0; i < state->clock_count; i++)
        snw_clock_move(&clocks[i], snw_playhead_in(&clocks[i], tree), ticks);
    snw_entry_clear(entry, SNW_ENTRY_FRESH);
    return true;
}

// `motion` is that of the layers below.
static void advance_layer(snw_step *step, snw_fade_stack *stack, int64_t ticks, snw_motion *motion) {
    const snw_graph *graph = step->animator.graph;
    const snw_layer *layer = &graph->layers[step->layer];
    snw_span span = {.per_tick = snw_seconds(1),
                     .weight = snw_layer_data_of(&step->animator, step->layer)->weight,
                     .is_current = true,
                     .moves_root = layer->moves_root && step->animator.set->has_root_motion};
    float weight = span.weight * layer->mask_at_root;
    bool replaces = span.moves_root && !layer->is_additive && step->layer > 0;
    span.gap_share = replaces ? 1.0f : 0.0f;
    step->gap = 0;
    snw_motion own = {0};
    snw_advance_machine(step, &span, stack, ticks, &own);
    if (replaces)
        snw_add_motion(motion, *motion, -weight * (1 - step->gap));
    if (span.moves_root)
        snw_add_motion(motion, own, weight);
}

static bool has_news(const snw_instance_header *header) {
    return header->is_new | header->is_stale | header->is_smoothing | header->command_count;
}

// Even a steady state has a motion, of nothing, that replaces the one below.
static bool may_replace_motion(const snw_graph *graph, int32_t layer) {
    return layer > 0 && graph->layers[layer].moves_root;
}

// The layers below `first_layer` have been updated already, and have not moved the root.
static void update_layers(const snw_animator *animator, int32_t first_layer, int64_t ticks, snw_instance instance,
                          snw_event_list *events) {
    const snw_graph *graph = animator->graph;
    snw_step step = snw_make_step(animator, events);
    step.instance = instance;
    int32_t first_event = events->count;
    if (has_news(snw_header(animator)))
        begin_update(&step, ticks);

    snw_motion *motion = &snw_header(animator)->motion;
    for (int32_t i = first_layer; i < graph->info.layer_count; i++) {
        snw_fade_stack *stack = snw_layer_stack(animator, i);
        step.layer = i;
        if (graph->layers[i].has_transitions)
            snw_try_transitions(&step, &(snw_span){.is_current = true}, stack);
        if (may_replace_motion(graph, i) || !advance_if_steady(animator, stack, ticks))
            advance_layer(&step, stack, ticks, motion);
        if (snw_layer_data_of(animator, i)->is_pool_full)
            snw_relieve_pool(&step, ticks);
    }
    if (events->count - first_event > 1)
        snw_sort_events(events->events + first_event, events->count - first_event);
}

// A crowd that only loops needs none of the set-up of a full update. Returns how many layers that was enough for.
static inline int32_t advance_looping_layers(const snw_animator *animator, int64_t ticks) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (graph->layers[i].has_transitions || may_replace_motion(graph, i) ||
            !advance_if_steady(animator, snw_layer_stack(animator, i), ticks))
            return i;
    return graph->info.layer_count;
}

void snw_update_instance(const snw_animator *animator, int64_t ticks, snw_instance instance, snw_event_list *events) {
    // A copy that no store to the instance can change, so that the compiler keeps it in registers.
    const snw_animator own = *animator;
    const snw_graph *graph = own.graph;
    snw_header(&own)->motion = (snw_motion){0};
    int32_t layers_done = has_news(snw_header(&own)) ? 0 : advance_looping_layers(&own, ticks);
    if (layers_done < graph->info.layer_count)
        update_layers(animator, layers_done, ticks, instance, events);
    for (int32_t i = 0; i < graph->trigger_count; i++)
        snw_params(&own)[graph->params[graph->triggers[i]].value_at] = 0;
    if (graph->history_size > 0)
        *snw_age(&own) += (uint64_t)ticks;
    SNW_ASSERT(snw_instance_is_valid(animator));
}

void snw_coast_instance(const snw_animator *animator, int64_t ticks) {
    snw_event_list no_events = {0};
    snw_step step = snw_make_step(animator, &no_events);
    for (; step.layer < animator->graph->info.layer_count; step.layer++) {
        snw_fade_stack *stack = snw_layer_stack(animator, step.layer);
        if (!advance_if_steady(animator, stack, ticks))
            snw_advance_machine(&step, &(snw_span){.is_current = true}, stack, ticks, &(snw_motion){0});
        if (snw_layer_data_of(animator, step.layer)->is_pool_full)
            snw_relieve_pool(&step, ticks);
    }
}
