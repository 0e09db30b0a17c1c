// Gives each part of an instance's bytes its place, as graph/instance.h draws them, and bounds what a world needs to
// pose one. No clip is looked at, so the layout is the same in every clip set.
#include "graph/compile/compiler.h"

#include "graph/nodes/node.h"
#include "graph/update/choice.h"
#include "graph/update/set_change.h"
#include "graph/update/shot.h"

// Offsets that are remembered while one pose is made. The pools bound them more closely long before this.
enum { COUNTLESS_OFFSETS = 1 << 20 };

// In bytes. It costs little, and spares a small graph from ever finding its pool full in ordinary play.
enum { LEAST_NESTED_POOL = 1536 };

// The most that a machine, or all the machines of one state together, can ask for.
typedef struct demand {
    int64_t steady_size;    // while nothing fades
    int64_t one_fade_each;  // from the pool, if every machine that is current has one fade
    int64_t inertial_fades; // under way at once, if only their stacks limited them
    int32_t current_states;
} demand;

static demand lay_out_machine(snw_graph_builder *builder, snw_machine *machine, int32_t *least_inertial_fade);

static int32_t reserve_bytes(int32_t *size, int64_t bytes) {
    int32_t at = *size;
    *size = snw_capped_size(at + bytes);
    return at;
}

// A blend that syncs may have no clip below it that does.
static void drop_empty_clocks(snw_state *state) {
    for (int32_t i = 0; i < state->node_count; i++)
        if (state->nodes[i]->clock && state->nodes[i]->clock->member_count == 0)
            state->nodes[i]->clock = NULL;
    int32_t kept = 0;
    for (int32_t i = 0; i < state->clock_count; i++)
        if (state->clocks[i]->member_count > 0)
            state->clocks[kept++] = state->clocks[i];
    state->clock_count = kept;
}

static void lay_out_clocks(snw_graph_builder *builder, snw_state *state) {
    snw_graph *graph = builder->graph;
    drop_empty_clocks(state);
    state->tree_size = (int32_t)snw_round_up((size_t)state->tree_size, SNW_TREE_ALIGNMENT);
    if (state->machine->has_timers)
        state->timer_at = reserve_bytes(&state->tree_size, sizeof(int64_t));
    state->first_clock = graph->clock_count;
    for (int32_t i = 0; i < state->clock_count; i++) {
        snw_clock_layout *clock = state->clocks[i];
        clock->index = graph->clock_count;
        clock->at = reserve_bytes(&state->tree_size, sizeof(snw_playhead));
        SNW_APPEND(builder, graph->clocks, graph->clock_count, clock);
        for (int32_t m = 0; m < clock->member_count; m++)
            clock->members[m]->member = graph->member_count++;
    }
}

// Any blend is taken to, even one of fixed weights.
static bool follows_params(const snw_state *state) {
    bool is_lone_node = state->node_count == 1 && state->machine_count == 0;
    return !is_lone_node || state->is_cycle || state->root->speed.at != SNW_NONE;
}

// Returns the demand of the machines that are nested in it.
static demand lay_out_state(snw_graph_builder *builder, snw_state *state, int32_t *least_inertial_fade) {
    lay_out_clocks(builder, state);
    state->follows_params = follows_params(state);
    builder->graph->layers[state->machine->layer].follows_params |= state->follows_params;
    state->fresh_size = state->tree_size;
    demand sum = {0};
    for (int32_t i = 0; i < state->machine_count; i++) {
        demand inner = lay_out_machine(builder, state->machines[i], least_inertial_fade);
        sum.steady_size += inner.steady_size;
        sum.one_fade_each += inner.one_fade_each;
        sum.inertial_fades += inner.inertial_fades;
        sum.current_states += inner.current_states;
        reserve_bytes(&state->fresh_size, snw_fresh_stack_size(state->machines[i]));
    }
    return sum;
}

static demand lay_out_machine(snw_graph_builder *builder, snw_machine *machine, int32_t *least_inertial_fade) {
    demand nested = {0};
    int64_t largest_tree = 0;
    for (int32_t i = 0; i < machine->state_count; i++) {
        snw_state *state = machine->states[i];
        state->waits_for_a_phase |= machine->waits_for_a_phase;
        demand own = lay_out_state(builder, state, least_inertial_fade);
        largest_tree = SNW_MAX(largest_tree, state->tree_size + own.steady_size);
        nested.one_fade_each = SNW_MAX(nested.one_fade_each, own.one_fade_each);
        nested.inertial_fades = SNW_MAX(nested.inertial_fades, own.inertial_fades);
        nested.current_states = SNW_MAX(nested.current_states, own.current_states);
    }

    machine->entry_size = snw_capped_size((int64_t)sizeof(snw_fade_entry) + largest_tree);
    machine->fade_size = machine->entry_size;
    if (machine->has_inertia)
        machine->fade_size += machine->entry_size; // for the start tree

    // Code may ask any machine for an inertial fade.
    int64_t inertial_fades =
        SNW_MOST_FADING * nested.inertial_fades + (SNW_MOST_FADING - 1) * (1 + nested.inertial_fades);
    *least_inertial_fade = SNW_MIN(*least_inertial_fade, 2 * machine->entry_size);
    builder->graph->has_inertia |= machine->has_inertia;
    return (demand){.steady_size = (int64_t)sizeof(snw_fade_stack) + machine->entry_size,
                    .one_fade_each = machine->fade_size + nested.one_fade_each,
                    .inertial_fades = SNW_MIN(inertial_fades, COUNTLESS_OFFSETS),
                    .current_states = 1 + nested.current_states};
}

static int32_t count_poses(const snw_node *node) {
    int32_t below = 1;
    for (int32_t i = 0; i < node->child_count; i++) {
        int32_t child = count_poses(node->children[i]);
        below = SNW_MAX(below, child);
    }
    int32_t held = node->type->held_poses ? node->type->held_poses(node) : 0;
    return held + below;
}

static bool is_lone_loop(const snw_graph *graph) {
    if (graph->info.state_count != 1 || graph->info.transition_count > 0)
        return false;
    const snw_node_desc *node = &graph->states[0].root->record->node;
    return node->clip && node->playback == SNW_LOOP;
}

// Returns the bytes that the layer needs beyond those of its current states. graph/update/fade_pool.c gives the
// reasons.
static int64_t lay_out_layer(snw_graph_builder *builder, snw_layer *layer) {
    snw_graph *graph = builder->graph;
    layer->follows_params = layer->weight.at != SNW_NONE || layer->speed.at != SNW_NONE;
    int32_t least_inertial_fade = INT32_MAX;
    demand most = lay_out_machine(builder, layer->machine, &least_inertial_fade);
    reserve_bytes(&graph->steady_size, most.steady_size);
    int64_t pool_size = (SNW_MOST_FADING - 1) * most.one_fade_each;
    if (is_lone_loop(graph)) // which can fade only into itself, and is what the largest crowds play
        pool_size -= most.one_fade_each;
    if (layer->has_nesting) // without it, the stacks can hardly use more
        pool_size = SNW_MAX(pool_size, LEAST_NESTED_POOL);
    layer->pool_size = (int32_t)SNW_MIN(pool_size, INT32_MAX); // only a graph that is refused comes near that

    // Over a hurry, a fade has two offsets.
    int64_t offsets = 2 * SNW_MIN(most.inertial_fades, pool_size / least_inertial_fade);
    int32_t poses = 2 + count_poses(layer->machine->node); // the layers below hold one, and a change of set another
    graph->most_offsets = SNW_MAX(graph->most_offsets, (int32_t)offsets);
    graph->most_poses = SNW_MAX(graph->most_poses, poses);
    graph->most_current_states += most.current_states;
    return pool_size + layer->machine->entry_size;
}

// What an update seldom touches comes last.
static int64_t lay_out_tail(snw_graph *graph) {
    // Each machine that is current can have one state played and one queued. Any more commands outdate one another.
    graph->command_capacity = 2 + 2 * graph->most_current_states;
    int32_t size = 0;
    reserve_bytes(&size, graph->command_capacity * (int64_t)sizeof(snw_command));
    graph->proportions_at = graph->commands_at + reserve_bytes(&size, sizeof(uint64_t));
    graph->set_change_at = graph->commands_at + reserve_bytes(&size, sizeof(snw_set_change));
    graph->requests_at =
        graph->commands_at + reserve_bytes(&size, graph->info.slot_count * (int64_t)sizeof(snw_shot_request));
    if (snw_keeps_seed(graph)) {
        int64_t choices = (int64_t)sizeof(snw_choices) + graph->chooser_count * (int64_t)sizeof(snw_last_choice);
        graph->choices_at = graph->commands_at + reserve_bytes(&size, choices);
    }
    for (int32_t i = 0; i < graph->held_trigger_count; i++)
        graph->params[graph->held_triggers[i]].hold_at = graph->commands_at + reserve_bytes(&size, sizeof(int64_t));
    return size;
}

void snw_lay_out_instance(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    int32_t layer_count = graph->info.layer_count;
    size_t params_end = sizeof(snw_instance_header) + (size_t)graph->float_count * sizeof(float);
    reserve_bytes(&graph->steady_size, (int64_t)snw_round_up(params_end, SNW_TREE_ALIGNMENT));
    if (graph->history_size > 0)
        graph->age_at = reserve_bytes(&graph->steady_size, sizeof(uint64_t));
    if (graph->keeps_placement)
        graph->placement_at = reserve_bytes(&graph->steady_size, sizeof(snw_matrix));
    if (graph->matcher_count > 0)
        graph->velocity_at =
            reserve_bytes(&graph->steady_size, (int64_t)snw_round_up(sizeof(snw_vec3), SNW_TREE_ALIGNMENT));
    graph->layers_at = reserve_bytes(&graph->steady_size, layer_count * (int64_t)sizeof(snw_layer_data));
    graph->stacks_at = graph->steady_size;
    int64_t fade_room = 0;
    for (int32_t i = 0; i < layer_count; i++)
        fade_room += lay_out_layer(builder, &graph->layers[i]);

    // The rig's springs do not count, so that a graph fits on any rig.
    if (graph->steady_size + graph->history_size - graph->rig_history_size > SNW_MAX_INSTANCE_BYTES) {
        snw_fault_limit(&builder->faults, NULL, "bytes in an instance, before the room for its fades",
                        SNW_MAX_INSTANCE_BYTES);
        return;
    }
    graph->commands_at = graph->steady_size + (int32_t)fade_room;
    int64_t tail = lay_out_tail(graph);
    if (tail > SNW_MAX_INSTANCE_BYTES)
        snw_fault_limit(&builder->faults, NULL, "bytes for an instance's commands", SNW_MAX_INSTANCE_BYTES);
    graph->instance_size = (int32_t)snw_round_up((size_t)(graph->commands_at + tail), SNW_CACHE_LINE);
    graph->has_afterwork =
        graph->held_trigger_count > 0 || graph->read_curve_count > 0 || graph->stride || graph->keeps_placement;
    graph->info.instance_bytes = (uint32_t)(graph->instance_size + graph->history_size + SNW_BOOKKEEPING_BYTES);
}
