// Gives each part of an instance's state its offset, and bounds the scratch that evaluating it needs.
#include "graph/compile.h"

#include "graph/state.h"

// Sizes multiply with nesting, so each is capped just past its limit before it can overflow.
#define MOST_OPS 1000000

static int32_t capped(int64_t value, int32_t limit) {
    return (int32_t)SNW_MIN(value, (int64_t)limit + 8);
}

static int32_t reserve(int32_t *size, int64_t bytes) {
    int32_t at = *size;
    *size = capped(at + bytes, SNW_MAX_INSTANCE_BYTES);
    return at;
}

static void lay_out_machine(snw_graph_builder *b, snw_machine *machine);

static void lay_out_clocks(snw_graph_builder *b, snw_state *state) {
    int32_t kept = 0;
    for (int32_t i = 0; i < state->clock_count; i++)
        if (state->clocks[i]->member_count > 0) // a blend may have nothing that syncs
            state->clocks[kept++] = state->clocks[i];
    state->clock_count = kept;
    for (int32_t i = 0; i < state->clock_count && !b->graph->arena.failed; i++) {
        snw_clock *clock = state->clocks[i];
        snw_compile_clock(b, clock);
        clock->at = reserve(&state->tree_size, sizeof(snw_clock_state));
        state->can_finish |= !clock->loops;
        state->is_quiet &= clock->loops && !clock->is_audible && !clock->splits;
    }
}

static void lay_out_state(snw_graph_builder *b, snw_state *state) {
    state->is_quiet = state->machine_count == 0;
    lay_out_clocks(b, state);
    for (int32_t i = 0; i < state->machine_count; i++) {
        snw_machine *inner = state->machines[i]->machine;
        lay_out_machine(b, inner);
        inner->others_at = (int32_t)sizeof(snw_machine_state) + inner->entry_size;
        inner->at =
            reserve(&state->tree_size, (int64_t)sizeof(snw_machine_state) + (int64_t)inner->entry_size * SNW_MAX_FADES);
    }
    for (int32_t i = 0; i < state->blend_count; i++) {
        snw_node *node = state->blends[i];
        if (node->clock && node->clock->member_count == 0)
            node->clock = NULL;
        for (int32_t c = snw_is_blend_space(node) ? 0 : 1; c < node->child_count; c++)
            node->children[c]->share_at = reserve(&state->tree_size, sizeof(float));
    }
    for (int32_t i = 0; i < state->clock_count; i++)
        for (int32_t m = 0; m < state->clocks[i]->member_count; m++)
            if (state->clocks[i]->members[m]->clip->has_windows)
                state->clocks[i]->members[m]->windows_at = reserve(&state->tree_size, sizeof(uint32_t));
    state->tree_size = (int32_t)snw_round_up((size_t)state->tree_size, 8);
    for (int32_t i = 0; i < state->rule_count; i++)
        state->is_quiet &= state->rules[i]->info.at < 0;
}

static void lay_out_machine(snw_graph_builder *b, snw_machine *machine) {
    machine->all_states = b->graph->states;
    bool any_waits_for_a_phase = false;
    for (int32_t i = 0; i < machine->any_rule_count; i++)
        any_waits_for_a_phase |= machine->any_rules[i]->info.at >= 0;
    for (int32_t i = 0; i < machine->state_count; i++) {
        lay_out_state(b, machine->states[i]);
        machine->states[i]->is_quiet &= !any_waits_for_a_phase;
        machine->tree_size = SNW_MAX(machine->tree_size, machine->states[i]->tree_size);
    }
    machine->entry_size = (int32_t)sizeof(snw_entry) + machine->tree_size * (machine->has_inertia ? 2 : 1);
}

typedef struct cost {
    int32_t ops, poses;
} cost;

// The worst case of what graph/emit.c writes for a node.
static cost find_cost(const snw_node *node) {
    cost most = {2, 1};
    int64_t sum = 0;
    for (int32_t i = 0; i < node->child_count; i++) {
        cost child = find_cost(node->children[i]);
        most = (cost){SNW_MAX(most.ops, child.ops), SNW_MAX(most.poses, child.poses)};
        sum += child.ops;
    }
    if (node->child_count == 0)
        return most;
    if (node->kind != SNW_NODE_MACHINE)
        return (cost){capped(SNW_MIN(sum, 3 * (int64_t)most.ops) + 1, MOST_OPS), most.poses + 2};
    cost stack = most;
    for (int level = 1; level < SNW_MAX_FADES - 1; level++) {
        if (node->machine->has_inertia)
            stack = (cost){capped(2 * (int64_t)stack.ops + 3 * (int64_t)most.ops + 1, MOST_OPS), stack.poses + 4};
        else
            stack = (cost){capped((int64_t)stack.ops + most.ops + 1, MOST_OPS), most.poses + 1};
    }
    return stack;
}

void snw_compile_layout(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    int32_t size = (int32_t)sizeof(snw_state_header), layers = graph->info.layer_count;
    reserve(&size, (int64_t)snw_round_up((size_t)graph->slot_count * sizeof(float), 8));
    graph->layers_at = reserve(&size, layers * (int64_t)sizeof(snw_layer_state));
    graph->most_ops = 1;
    for (int32_t i = 0; i < layers; i++) {
        snw_machine *machine = graph->layers[i].machine;
        lay_out_machine(b, machine);
        machine->at = reserve(&size, (int64_t)sizeof(snw_machine_state) + machine->entry_size);
        cost layer = find_cost(machine->node);
        graph->most_ops = capped((int64_t)graph->most_ops + layer.ops + 3, MOST_OPS);
        graph->most_poses = SNW_MAX(graph->most_poses, layer.poses + 1);
    }
    graph->hot_size = size;
    for (int32_t i = 0; i < layers; i++) {
        snw_machine *machine = graph->layers[i].machine;
        machine->others_at = reserve(&size, (int64_t)machine->entry_size * (SNW_MAX_FADES - 1)) - machine->at;
    }
    graph->command_capacity = 2 + 2 * layers;
    graph->commands_at = reserve(&size, graph->command_capacity * (int64_t)sizeof(snw_command));
    graph->state_size = (int32_t)snw_round_up((size_t)size, 64);
    graph->info.instance_bytes = (uint32_t)(graph->state_size + graph->history_size + SNW_BOOKKEEPING_BYTES);
    if (graph->info.instance_bytes > SNW_MAX_INSTANCE_BYTES)
        snw_fault_limit(b, NULL, "bytes in an instance (each nested machine multiplies them by five)",
                        SNW_MAX_INSTANCE_BYTES);
    else if (graph->most_ops > MOST_OPS)
        snw_fault_limit(b, NULL, "operations in a pose (nested machines with inertial transitions multiply them)",
                        MOST_OPS);
}
