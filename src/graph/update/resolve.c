// Turns parameters into the weights and rates that an instance keeps, when a state is entered and when a parameter has
// changed. Only an update reads parameters for the layers, so a frozen entry keeps its weights, and a steady instance
// does none of this.
#include "graph/match/matcher.h"
#include "graph/nodes/gait.h"
#include "graph/update/choice.h"
#include "graph/update/mix.h"
#include "graph/update/stride.h"

#include <string.h>

static void set_machine_speed(snw_fade_stack *stack, double speed) {
    snw_rate_set(&stack->rate, speed);
    if (speed != 0) // a pause keeps the direction
        stack->is_backward = speed < 0;
}

// `is_backward` is the direction of the machine that it is nested in.
static double nested_speed(const snw_machine *machine, const float *params, bool is_backward) {
    return snw_times_speeds(is_backward ? -1 : 1, machine->node, NULL, params);
}

SNW_INLINE void resolve_weights(const snw_animator *animator, snw_playing playing, const float *params) {
    for (int32_t i = 0; i < playing.state->weigher_count; i++) {
        const snw_node *node = playing.state->weighers[i];
        node->type->weigh(node, playing.tree, params);
    }
    if (playing.state->gait_count > 0)
        snw_weigh_gaits(animator, playing);
    if (playing.state->is_cycle)
        snw_choose_cadence(animator, playing);
}

static void start_stack(snw_fade_stack *stack, double speed) {
    *stack =
        (snw_fade_stack){.previous = SNW_NONE, .queued = SNW_NONE, .transition = SNW_NONE, .cause = SNW_CAUSE_START};
    set_machine_speed(stack, speed);
}

// Starts the one entry of a stack again, or another state in its place.
static void replace_only_entry(const snw_animator *animator, snw_fade_stack *stack, const snw_state *state,
                               float phase) {
    snw_remove_entries(animator, stack, 0, 1);
    snw_start_entry(animator, snw_add_entry(animator, stack, state), stack->is_backward, phase);
}

static void make_first_choice(const snw_animator *animator, snw_nested random, float phase) {
    const snw_state *chosen = snw_next_choice(animator, random.machine, NULL);
    snw_note_choice(animator, chosen);
    if (chosen != random.machine->start)
        replace_only_entry(animator, random.stack, chosen, phase);
}

static void play_first_match(const snw_animator *animator, snw_nested match, uint8_t *tree) {
    snw_take_time first = snw_start_matching(animator, match.machine->matcher, tree);
    replace_only_entry(animator, match.stack, match.machine->states[first.take], 0);
    snw_playing take = snw_current(animator->graph, match.stack);
    snw_playhead_in(snw_state_clocks(animator->set, take.state), take.tree)->position = first.ticks;
    snw_entry_set(take.entry, SNW_ENTRY_MIDWAY);
}

static void start_tree(const snw_animator *animator, snw_playing playing, bool is_backward, float phase, bool chooses) {
    const snw_state *state = playing.state;
    const float *params = snw_params(animator);
    playing.entry->flags = SNW_ENTRY_FRESH | SNW_ENTRY_YOUNG;
    for (int32_t i = 0; i < state->node_count; i++)
        if (state->nodes[i]->type->enter)
            state->nodes[i]->type->enter(state->nodes[i], playing.tree, params);
    resolve_weights(animator, playing, params);

    const snw_clock *clocks = snw_state_clocks(animator->set, state);
    for (int32_t i = 0; i < state->clock_count; i++) {
        const snw_clock *clock = &clocks[i];
        snw_clock_elect(clock, playing.tree);
        if (clock->has_phase) {
            snw_place_at_own_phase(clock, snw_playhead_in(clock, playing.tree), params);
            continue;
        }
        snw_clock_set_rate(clock, playing.tree, params, is_backward); // which gives the direction to place it by
        snw_clock_place(clock, snw_playhead_in(clock, playing.tree), phase);
        if (clock->mark_names) // its rate depends on where it is
            snw_clock_set_rate(clock, playing.tree, params, is_backward);
    }

    // A fresh tree already has the room for each nested machine's first entry.
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(animator->graph, inner)) {
        start_stack(inner.stack, nested_speed(inner.machine, params, is_backward));
        inner.stack->count = 1;
        inner.stack->entries[0].state = (int16_t)inner.machine->start->index;
        start_tree(animator, snw_current(animator->graph, inner.stack), inner.stack->is_backward, phase, chooses);
        if (chooses && inner.machine->choice != SNW_NONE)
            make_first_choice(animator, inner, phase);
        if (chooses && inner.machine->matcher)
            play_first_match(animator, inner, playing.tree);
    }
}

void snw_start_entry(const snw_animator *animator, snw_playing playing, bool is_backward, float phase) {
    start_tree(animator, playing, is_backward, phase, true);
}

void snw_start_loose_entry(const snw_animator *animator, snw_playing playing) {
    start_tree(animator, playing, false, 0, false);
}

static void resolve_stack(const snw_animator *animator, snw_fade_stack *stack, double speed);

// `is_backward` is its machine's direction.
SNW_INLINE void resolve_tree(const snw_animator *animator, snw_playing playing, bool is_backward) {
    const float *params = snw_params(animator);
    resolve_weights(animator, playing, params);
    const snw_clock *clocks = snw_state_clocks(animator->set, playing.state);
    for (int32_t i = 0; i < playing.state->clock_count; i++)
        snw_clock_set_rate(&clocks[i], playing.tree, params, is_backward);
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(animator->graph, inner))
        resolve_stack(animator, inner.stack, nested_speed(inner.machine, params, is_backward));
}

static void resolve_stack(const snw_animator *animator, snw_fade_stack *stack, double speed) {
    set_machine_speed(stack, speed);
    for (int32_t e = 0; e < stack->count; e++) {
        snw_entry_clear(&stack->entries[e], SNW_ENTRY_YOUNG);
        if (snw_entry_is(&stack->entries[e], SNW_ENTRY_FROZEN))
            continue;
        snw_playing playing = snw_playing_at(animator->graph, stack, e);
        if (playing.state->is_shot)
            snw_set_shot_rate(snw_shot_in(playing.tree), stack->is_backward);
        else
            resolve_tree(animator, playing, stack->is_backward);
    }
}

static void resolve_layer(const snw_animator *animator, int32_t index) {
    const float *params = snw_params(animator);
    const snw_layer *layer = &animator->graph->layers[index];
    snw_layer_data *data = snw_layer_data_of(animator, index);
    data->weight = snw_clamp(snw_operand_value(layer->weight, params), layer->weights.low, layer->weights.high);
    double speed = snw_intended_speed(snw_header(animator)->speed) * snw_intended_speed(data->speed) *
                   snw_intended_speed(snw_operand_value(layer->speed, params));
    resolve_stack(animator, snw_layer_stack(animator, index), speed);
}

// What is set before the first update decides how the first state starts.
static void restart_first_state(const snw_animator *animator, snw_fade_stack *stack) {
    const snw_state *state = &animator->graph->states[stack->entries[0].state];
    snw_forget_choices(animator, state->info.layer);
    replace_only_entry(animator, stack, state, 0);
}

void snw_resolve_instance(const snw_animator *animator) {
    snw_instance_header *header = snw_header(animator);
    for (int32_t i = 0; i < animator->graph->info.layer_count; i++) {
        resolve_layer(animator, i);
        snw_fade_stack *stack = snw_layer_stack(animator, i);
        if (header->is_new && !snw_entry_is(&stack->entries[0], SNW_ENTRY_PLACED) && !snw_has_mix(animator, i))
            restart_first_state(animator, stack);
    }
    header->staleness = 0;
}

void snw_follow_params(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        if (!layer->follows_params)
            continue;
        snw_fade_stack *stack = snw_layer_stack(animator, i);
        if (stack->count > 1 || layer->weight.at != SNW_NONE || layer->speed.at != SNW_NONE) {
            resolve_layer(animator, i);
            continue;
        }
        snw_playing only = snw_playing_at(graph, stack, 0);
        if (only.state->follows_params)
            resolve_tree(animator, only, stack->is_backward);
    }
    snw_header(animator)->staleness = 0;
}

void snw_start_instance(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    memset(animator->bytes, 0, (size_t)graph->instance_size);
    float *params = snw_params(animator);
    for (int32_t i = 0; i < graph->info.param_count; i++) {
        const snw_param *param = &graph->params[i];
        memcpy(params + param->value_at, &param->initial, (size_t)param->width * sizeof(float));
        memcpy(params + param->target_at, &param->initial, (size_t)param->width * sizeof(float));
    }

    snw_instance_header *header = snw_header(animator);
    *header = (snw_instance_header){.speed = 1, .stacks_end = graph->stacks_at, .is_new = true};
    if (graph->keeps_placement)
        *snw_placement(animator) = snw_matrix_identity();
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        *snw_layer_data_of(animator, i) = (snw_layer_data){.speed = 1, .stack_at = header->stacks_end};
        header->stacks_end += (int32_t)sizeof(snw_fade_stack);
        snw_fade_stack *stack = snw_layer_stack(animator, i);
        start_stack(stack, 1);
        snw_start_entry(animator, snw_add_entry(animator, stack, graph->layers[i].machine->start), false, 0);
    }
    snw_resolve_instance(animator);
    snw_refresh_curves(animator);
}
