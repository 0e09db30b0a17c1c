// Turns parameters into the weights and paces that a state keeps. Only an update reads parameters for the layers, so a
// frozen entry keeps its weights, and a steady instance does none of this.
#include "graph/state.h"

#include <string.h>

static void latch_machine(const snw_machine *machine, snw_machine_state *ms, const float *params, double speed);

static void latch_weights(const snw_state *state, uint8_t *tree, const float *params) {
    for (int32_t i = 0; i < state->blend_count; i++) {
        const snw_node *node = state->blends[i];
        if (snw_is_blend_space(node)) { // the points' weights lie side by side
            snw_space_weights(&node->space, node->child_count, snw_operand_value(node->x, params),
                              snw_operand_value(node->y, params), SNW_AT(float, tree, node->children[0]->share_at));
        } else {
            float most = node->kind == SNW_NODE_LERP ? 1 : SNW_MAX_ADDITIVE_WEIGHT;
            *SNW_AT(float, tree, node->children[1]->share_at) =
                snw_clamp(snw_operand_value(node->weight, params), node->kind == SNW_NODE_LERP ? 0 : -most, most);
        }
    }
}

static double machine_speed(const snw_node *node, const float *params, bool is_backward) {
    double speed = is_backward ? -1 : 1;
    for (; node; node = node->parent)
        speed *= snw_speed(snw_operand_value(node->speed, params));
    return speed;
}

static void latch_machine(const snw_machine *machine, snw_machine_state *ms, const float *params, double speed) {
    snw_pace_set(&ms->pace, speed);
    for (int32_t e = 0; e < ms->count; e++) {
        snw_entry *entry = snw_entry_at(machine, ms, e);
        entry->flags &= (uint8_t)~SNW_ENTRY_YOUNG;
        if (entry->flags & SNW_ENTRY_FROZEN)
            continue;
        const snw_state *state = machine->all_states[entry->state];
        uint8_t *tree = snw_tree(entry);
        latch_weights(state, tree, params);
        for (int32_t i = 0; i < state->clock_count; i++)
            snw_clock_set_pace(state->clocks[i], tree, params, ms->pace.is_backward);
        for (int32_t i = 0; i < state->machine_count; i++) {
            const snw_node *node = state->machines[i];
            latch_machine(node->machine, snw_machine_in(node->machine, tree), params,
                          machine_speed(node, params, ms->pace.is_backward));
        }
    }
}

static void start_machine(const snw_machine *machine, snw_machine_state *ms, const float *params, double speed,
                          float phase) {
    *ms = (snw_machine_state){.previous = SNW_NONE, .queued = SNW_NONE, .cause = -1 - SNW_CAUSE_START, .count = 1};
    snw_pace_set(&ms->pace, speed);
    snw_entry_start(machine->start, snw_entry_at(machine, ms, 0), params, ms->pace.is_backward, phase);
}

void snw_entry_start(const snw_state *state, snw_entry *entry, const float *params, bool is_backward, float phase) {
    memset(entry, 0, (size_t)state->machine->entry_size); // so that equal states have equal bytes
    entry->state = (int16_t)state->index;
    entry->flags = SNW_ENTRY_FRESH | SNW_ENTRY_YOUNG;
    uint8_t *tree = snw_tree(entry);
    latch_weights(state, tree, params);
    for (int32_t i = 0; i < state->clock_count; i++) {
        const snw_clock *clock = state->clocks[i];
        snw_clock_elect(clock, tree);
        snw_clock_set_pace(clock, tree, params, is_backward);
        snw_clock_place(clock, tree, phase);
        if (clock->mark_names) // its pace depends on where it is
            snw_clock_set_pace(clock, tree, params, is_backward);
    }
    for (int32_t i = 0; i < state->machine_count; i++) {
        const snw_node *node = state->machines[i];
        start_machine(node->machine, snw_machine_in(node->machine, tree), params,
                      machine_speed(node, params, is_backward), phase);
    }
}

void snw_state_latch(const snw_graph *graph, uint8_t *state) {
    const float *params = snw_params(state);
    snw_state_header *header = snw_header(state);
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        snw_layer_state *own = &snw_layer_states(graph, state)[i];
        snw_machine_state *ms = snw_machine_in(layer->machine, state);
        float most = layer->is_additive ? SNW_MAX_ADDITIVE_WEIGHT : 1;
        own->weight = snw_clamp(snw_operand_value(layer->weight, params), layer->is_additive ? -most : 0, most);
        latch_machine(layer->machine, ms, params,
                      snw_speed(header->speed) * snw_speed(own->speed) *
                          snw_speed(snw_operand_value(layer->speed, params)));
        // What is set before the first update decides how the first state starts.
        snw_entry *first = snw_entry_at(layer->machine, ms, 0);
        if (header->is_new && !first->is_placed)
            snw_entry_start(graph->states[first->state], first, params, ms->pace.is_backward, 0);
    }
    header->is_stale = false;
}

void snw_state_start(const snw_graph *graph, uint8_t *state) {
    memset(state, 0, (size_t)graph->state_size);
    float *params = snw_params(state);
    for (int32_t i = 0; i < graph->info.param_count; i++) {
        const snw_param *param = &graph->params[i];
        size_t size = param->info.type == SNW_PARAM_VEC3 ? sizeof(snw_vec3) : sizeof(float);
        memcpy(params + param->slot, &param->initial, size);
        memcpy(params + param->target, &param->initial, size);
    }
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        snw_layer_states(graph, state)[i].speed = 1;
        start_machine(graph->layers[i].machine, snw_machine_in(graph->layers[i].machine, state), params, 1, 0);
    }
    *snw_header(state) = (snw_state_header){.speed = 1, .is_new = true};
    snw_state_latch(graph, state);
}
