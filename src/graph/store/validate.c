// Checks every index, count and number of an instance, since a snapshot's checksum shows only that it is not damaged.
// These are also the invariants of an update, which asserts them when it ends.
//
// The walk never looks at a byte before it knows that the byte is there, so it cannot use the helpers that skip ahead.
#include "graph/store/store.h"

#include "core/number.h"
#include "graph/nodes/node.h"
#include "graph/update/fade_stack.h"
#include "graph/update/set_change.h"
#include "graph/update/shot.h"

typedef struct byte_walk {
    const snw_animator *animator;
    const uint8_t *next;
    const uint8_t *end;
} byte_walk;

static bool is_valid_stack(byte_walk *walk, const snw_machine *machine);

// NULL if there are not so many left.
static const void *take_bytes(byte_walk *walk, size_t size) {
    if (size > (size_t)(walk->end - walk->next))
        return NULL;
    const uint8_t *taken = walk->next;
    walk->next += size;
    return taken;
}

static bool is_own_state(const snw_graph *graph, const snw_machine *machine, int32_t state) {
    return state >= 0 && state < graph->info.state_count && graph->states[state].machine == machine;
}

static bool is_own_state_or_none(const snw_graph *graph, const snw_machine *machine, int32_t state) {
    return state == SNW_NONE || is_own_state(graph, machine, state);
}

static bool is_valid_speed(float speed) {
    return fabsf(speed) <= SNW_MAX_SPEED;
}

static bool is_valid_ticks(int64_t ticks) {
    return ticks >= 0 && ticks <= SNW_FARTHEST;
}

static bool is_valid_tree(byte_walk *walk, const snw_state *state) {
    const uint8_t *tree = take_bytes(walk, (size_t)state->tree_size);
    if (!tree)
        return false;
    if (state->timer_at != SNW_NONE && !is_valid_ticks(*SNW_AT(int64_t, tree, state->timer_at)))
        return false;
    const snw_clock *clocks = snw_state_clocks(walk->animator->set, state);
    for (int32_t i = 0; i < state->clock_count; i++)
        if (!snw_is_valid_playhead(snw_playhead_in(&clocks[i], tree), clocks[i].member_count))
            return false;
    for (int32_t i = 0; i < state->node_count; i++) {
        const snw_node *node = state->nodes[i];
        if (node->type->is_valid && !node->type->is_valid(node, tree))
            return false;
    }
    for (int32_t i = 0; i < state->machine_count; i++)
        if (!is_valid_stack(walk, state->machines[i]))
            return false;
    return true;
}

static bool is_valid_cause(const snw_graph *graph, const snw_fade_stack *stack) {
    if (stack->cause == SNW_CAUSE_TRANSITION)
        return stack->transition >= 0 && stack->transition < graph->info.transition_count;
    return stack->cause <= SNW_CAUSE_QUEUE && stack->transition == SNW_NONE;
}

static bool is_valid_hurry(const snw_fade_stack *stack) {
    if (stack->hurry == SNW_HURRY_NONE) {
        bool is_full = stack->count == SNW_MAX_FADES; // so that nothing would ever make room
        return !is_full && !stack->is_hurry_for_pool;
    }
    if (stack->hurried < 1 || stack->hurried >= snw_fading_count(stack) || stack->hurry_left > SNW_HURRY_TICKS)
        return false;
    if (stack->hurry == SNW_HURRY_OUT)
        return !snw_entry_is(&stack->entries[stack->hurried], SNW_ENTRY_INERTIAL);
    return stack->hurry == SNW_HURRY_IN;
}

static bool are_valid_entries(const snw_graph *graph, const snw_machine *machine, const snw_fade_stack *stack) {
    bool is_under_inertial = false;
    for (int32_t i = stack->count - 1; i >= 0; i--) {
        const snw_fade_entry *entry = &stack->entries[i];
        if (!is_own_state(graph, machine, entry->state) || !snw_is_valid_fade(entry->fade))
            return false;
        if (!is_valid_ticks(entry->elapsed))
            return false;
        if (snw_entry_is(entry, SNW_ENTRY_INERTIAL) && i == 0)
            return false;
        if (snw_entry_is(entry, SNW_ENTRY_WAITING) && (i == 0 || i != stack->count - 1))
            return false;
        if (snw_entry_is(entry, SNW_ENTRY_FROZEN) != is_under_inertial)
            return false;
        is_under_inertial |= snw_has_start_tree(entry);
    }
    return snw_fading_count(stack) <= SNW_MOST_FADING;
}

static bool is_valid_stack_header(const snw_graph *graph, const snw_machine *machine, const snw_fade_stack *stack) {
    if (!snw_is_valid_rate(stack->rate) || stack->is_backward > 1 || !snw_is_valid_fade(stack->queued_fade))
        return false;
    if (!is_own_state_or_none(graph, machine, stack->previous) || !is_own_state_or_none(graph, machine, stack->queued))
        return false;
    if (machine->slot != SNW_NONE && stack->queued != SNW_NONE)
        return false;
    return is_valid_cause(graph, stack) && are_valid_entries(graph, machine, stack) && is_valid_hurry(stack);
}

static bool is_valid_stack(byte_walk *walk, const snw_machine *machine) {
    const snw_graph *graph = walk->animator->graph;
    const snw_fade_stack *stack = take_bytes(walk, sizeof *stack);
    if (!stack || stack->count < 1 || stack->count > SNW_MAX_FADES)
        return false;
    if (!take_bytes(walk, stack->count * sizeof(snw_fade_entry)) || !is_valid_stack_header(graph, machine, stack))
        return false;
    for (int32_t i = 0; i < stack->count; i++) {
        const snw_state *state = &graph->states[stack->entries[i].state];
        if (!is_valid_tree(walk, state))
            return false;
        if (snw_has_start_tree(&stack->entries[i]) && !is_valid_tree(walk, state))
            return false;
    }
    return true;
}

static bool is_valid_layer(byte_walk *walk, int32_t index) {
    const snw_animator *animator = walk->animator;
    const snw_layer *layer = &animator->graph->layers[index];
    const snw_layer_data *data = snw_layer_data_of(animator, index);
    if (!(data->weight >= layer->weights.low && data->weight <= layer->weights.high) || !is_valid_speed(data->speed))
        return false;
    if (data->stack_at != walk->next - animator->bytes || !is_valid_stack(walk, layer->machine))
        return false;
    if (snw_header(animator)->is_new && snw_layer_stack(animator, index)->count > 1)
        return false;
    snw_pool_use use = snw_measure_pool(animator, index);
    bool needs_relief = use.is_blocking || use.leaving > 0;
    return use.taken <= layer->pool_size && (data->is_pool_full || !needs_relief);
}

static bool are_valid_commands(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    int32_t count = snw_header(animator)->command_count;
    if (count > graph->command_capacity)
        return false;
    for (int32_t i = 0; i < count; i++) {
        const snw_command *command = &snw_commands(animator)[i];
        if (command->state < 0 || command->state >= graph->info.state_count || !snw_is_valid_fade(command->fade))
            return false;
        if (command->cause < SNW_CAUSE_PLAY || command->cause > SNW_CAUSE_QUEUE)
            return false;
        if (!snw_is_valid_fade(command->start) || (command->flags & ~SNW_FADE_FLAGS))
            return false;
        if (graph->states[command->state].machine->slot != SNW_NONE)
            return false;
    }
    return true;
}

// Any seed and any choice will do.
static bool is_valid_tail(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->info.slot_count; i++)
        if (!snw_is_valid_request(&snw_shot_requests(animator)[i]))
            return false;
    for (int32_t i = 0; i < graph->held_trigger_count; i++)
        if (!is_valid_ticks(*snw_hold_left(animator, &graph->params[graph->held_triggers[i]])))
            return false;
    return are_valid_commands(animator) && snw_is_valid_set_change(animator);
}

static bool is_finite_motion(snw_motion motion) {
    snw_vec3 v = motion.translation;
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z) && isfinite(motion.yaw);
}

bool snw_instance_is_valid(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    const snw_instance_header *header = snw_header(animator);
    if (!is_valid_speed(header->speed) || !is_finite_motion(header->motion) || !is_valid_tail(animator))
        return false;
    if (graph->keeps_placement && snw_find_unusable(snw_placement(animator), SNW_MATRIX_FLOATS) >= 0)
        return false;
    if (graph->matcher_count > 0 && !SNW_ALL_USABLE(*snw_last_velocity(animator)))
        return false;
    if (snw_find_unusable(snw_params(animator), (size_t)graph->float_count) >= 0)
        return false;
    byte_walk walk = {
        .animator = animator, .next = animator->bytes + graph->stacks_at, .end = animator->bytes + graph->commands_at};
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (!is_valid_layer(&walk, i))
            return false;
    return header->stacks_end == walk.next - animator->bytes;
}
