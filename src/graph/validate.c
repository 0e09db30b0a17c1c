// Checks every index, count and number of a state, since a snapshot's checksum shows only that it is not damaged.
#include "graph/state.h"

#include "core/number.h"

static bool is_valid_machine(const snw_graph *graph, const snw_machine *machine, const snw_machine_state *ms);

static bool is_own_state(const snw_graph *graph, const snw_machine *machine, int32_t state) {
    return state >= 0 && state < graph->info.state_count && graph->states[state]->machine == machine;
}

static bool is_valid_pace(snw_pace pace) {
    return pace.rate <= (uint64_t)SNW_FASTEST * SNW_RATE_ONE && pace.is_backward <= 1;
}

static bool is_valid_fade(float fade) {
    return fade >= 0 && fade <= SNW_MAX_STEP_SECONDS;
}

static bool are_valid_weights(const snw_node *node, const uint8_t *tree) {
    if (!snw_is_blend_space(node)) {
        float weight = snw_share(node->children[1], tree);
        return node->kind == SNW_NODE_LERP ? weight >= 0 && weight <= 1 : fabsf(weight) <= SNW_MAX_ADDITIVE_WEIGHT;
    }
    float sum = 0;
    int32_t playing = 0;
    for (int32_t i = 0; i < node->child_count; i++) {
        float weight = snw_share(node->children[i], tree);
        if (!(weight >= 0))
            return false;
        sum += weight;
        playing += weight > 0;
    }
    return playing <= 3 && fabsf(sum - 1) < 1e-3f;
}

static bool is_valid_tree(const snw_graph *graph, const snw_state *state, const uint8_t *tree) {
    for (int32_t i = 0; i < state->clock_count; i++) {
        const snw_clock *clock = state->clocks[i];
        const snw_clock_state *cs = snw_clock_in(clock, tree);
        if (!is_valid_pace(cs->pace) || cs->pace.leader >= clock->member_count ||
            cs->pace.anchor >= clock->member_count || cs->position < -SNW_FARTHEST || cs->position > SNW_FARTHEST)
            return false;
    }
    for (int32_t i = 0; i < state->blend_count; i++)
        if (!are_valid_weights(state->blends[i], tree))
            return false;
    for (int32_t i = 0; i < state->machine_count; i++)
        if (!is_valid_machine(graph, state->machines[i]->machine, snw_machine_in(state->machines[i]->machine, tree)))
            return false;
    return true;
}

static bool is_valid_machine(const snw_graph *graph, const snw_machine *machine, const snw_machine_state *ms) {
    if (!is_valid_pace(ms->pace) || ms->count < 1 || ms->count > SNW_MAX_FADES ||
        ms->hurried <= -snw_fading_count(ms) || ms->hurried >= snw_fading_count(ms) ||
        ms->hurry_left > SNW_HURRY_TICKS || (ms->count == SNW_MAX_FADES && !ms->hurried) ||
        !is_valid_fade(ms->queued_fade) || ms->cause < -1 - SNW_CAUSE_QUEUE ||
        ms->cause >= graph->info.transition_count ||
        (ms->previous != SNW_NONE && !is_own_state(graph, machine, ms->previous)) ||
        (ms->queued != SNW_NONE && !is_own_state(graph, machine, ms->queued)))
        return false;
    for (int32_t i = 0; i < ms->count; i++) {
        const snw_entry *entry = snw_entry_at(machine, ms, i);
        bool is_inertial = entry->flags & SNW_ENTRY_INERTIAL;
        if (!is_own_state(graph, machine, entry->state) || !is_valid_fade(entry->fade) || entry->elapsed < 0 ||
            entry->elapsed > SNW_FARTHEST || (is_inertial && !machine->has_inertia) ||
            (i == ms->count - 1 && (entry->flags & SNW_ENTRY_FROZEN)) ||
            !is_valid_tree(graph, graph->states[entry->state], snw_tree(entry)))
            return false;
        if (is_inertial && i < SNW_MAX_FADES - 1 &&
            !is_valid_tree(graph, graph->states[entry->state], snw_tree(entry) + machine->tree_size))
            return false;
    }
    return true;
}

bool snw_state_is_valid(const snw_graph *graph, const uint8_t *state) {
    const snw_state_header *header = snw_header(state);
    if (!(fabsf(header->speed) <= SNW_MAX_SPEED) || header->command_count > graph->command_capacity ||
        !isfinite(snw_vec3_dot(header->motion.translation, (snw_vec3){1, 1, 1}) + header->motion.yaw) ||
        snw_find_unusable(snw_params(state), (size_t)graph->slot_count) >= 0)
        return false;
    for (int32_t i = 0; i < header->command_count; i++) {
        const snw_command *command = SNW_AT(snw_command, state, graph->commands_at) + i;
        if (command->state < 0 || command->state >= graph->info.state_count || !is_valid_fade(command->fade) ||
            command->cause < SNW_CAUSE_PLAY || command->cause > SNW_CAUSE_QUEUE)
            return false;
    }
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        const snw_layer_state *own = &snw_layer_states(graph, state)[i];
        bool in_range =
            layer->is_additive ? fabsf(own->weight) <= SNW_MAX_ADDITIVE_WEIGHT : own->weight >= 0 && own->weight <= 1;
        if (!in_range || !(fabsf(own->speed) <= SNW_MAX_SPEED) ||
            !is_valid_machine(graph, layer->machine, snw_machine_in(layer->machine, state)))
            return false;
    }
    return true;
}
