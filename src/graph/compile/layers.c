// Layers, machines, states, and what all the nodes inside them have in common. Each kind of node does the rest in its
// own file.
#include "graph/compile/compiler.h"

#include "graph/nodes/gait.h"

#include <string.h>

int32_t snw_reserve_words(const snw_node_context *context, int32_t count) {
    int32_t at = context->state->tree_size;
    context->state->tree_size = snw_capped_size(at + count * (int64_t)sizeof(uint32_t));
    return at;
}

void snw_give_each_a_share(const snw_node *node, const snw_node_context *context) {
    for (int32_t i = 0; i < node->child_count; i++)
        node->children[i]->share =
            (snw_share){.at = snw_reserve_words(context, 1), .event_factor = 1, .root_factor = 1};
}

static snw_clock_layout *add_clock(snw_graph_builder *builder, snw_state *state, const snw_node *root) {
    snw_clock_layout *clock = SNW_NEW(&builder->graph->arena, snw_clock_layout, 1);
    if (clock) {
        clock->root = root;
        SNW_APPEND(builder, state->clocks, state->clock_count, clock);
    }
    return clock;
}

snw_node_context snw_sync_blend(snw_graph_builder *builder, snw_node *node, const snw_node_context *context,
                                bool by_default) {
    snw_choice sync = node->record->node.sync;
    bool syncs = sync == SNW_DEFAULT ? by_default : sync == SNW_YES;
    snw_node_context below = *context;
    if (syncs && !context->clock)
        below.clock = add_clock(builder, context->state, node);
    node->clock = below.clock;
    return below;
}

void snw_join_clock(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    node->is_reversed = context->is_reversed;
    node->windows_at = snw_reserve_words(context, 1);
    node->clock = context->clock ? context->clock : add_clock(builder, context->state, node);
    if (!node->clock)
        return;
    SNW_APPEND(builder, node->clock->members, node->clock->member_count, node);
    if (node->clock->member_count == UINT8_MAX + 1) // a playhead names its leader in a byte
        snw_fault_limit(&builder->faults, node->record, "clips in sync", UINT8_MAX);
}

bool snw_check_leaf(snw_graph_builder *builder, const snw_node *node) {
    if (node->child_count > 0)
        snw_fault(&builder->faults, node->record, NULL, "a clip or an empty node cannot have children");
    return node->child_count == 0;
}

// A node with a phase has a clock of its own, whatever is above it. NULL for any other.
static snw_clock_layout *add_phase_clock(snw_graph_builder *builder, const snw_node *node, snw_state *state) {
    const snw_record *record = node->record;
    snw_value phase = record->node.phase;
    if (!snw_is_value_given(phase))
        return NULL;
    if (node->speed.at != SNW_NONE || node->speed.literal != 1)
        snw_fault(&builder->faults, record, "speed", "\"phase\" takes the place of the node's clock; give one of them");
    snw_clock_layout *clock = add_clock(builder, state, node);
    if (clock) {
        clock->has_phase = true;
        clock->phase = snw_resolve_value(builder, phase, SNW_UNIT_RANGE, record, "phase");
        snw_widen_slider(builder, phase.param, 1);
    }
    return clock;
}

static bool is_blend_space(const snw_node *node) {
    return node && (node->kind == SNW_NODE_BLEND1D || node->kind == SNW_NODE_BLEND2D);
}

static void check_gait_keys(snw_graph_builder *builder, const snw_node *node) {
    const snw_node_desc *desc = &node->record->node;
    if (desc->match_speed && !is_blend_space(node))
        snw_fault(&builder->faults, node->record, "match_speed", "only a blend space has a speed to match");
    if (desc->is_at_own_speed && !is_blend_space(node->parent))
        snw_fault(&builder->faults, node->record, "at", "only a point of a blend space can be at its own speed");
}

void snw_compile_node(snw_graph_builder *builder, snw_node *node, const snw_node_context *above) {
    const snw_node_desc *desc = &node->record->node;
    snw_node_context context = *above;
    context.depth++;
    if (context.depth > SNW_MAX_NESTING) {
        snw_fault_limit(&builder->faults, node->record, "nodes inside one another", SNW_MAX_NESTING);
        return;
    }
    node->kind = snw_kind_of_node(desc);
    node->type = snw_find_node_type(node->kind);
    node->is_difference = context.is_difference;
    node->in_model_space = context.in_model_space;
    node->speed = snw_resolve_value(builder, desc->speed, SNW_SPEED_RANGE, node->record, "speed");
    if (!node->type || (unsigned)desc->sync > SNW_NO) {
        snw_fault(&builder->faults, node->record, NULL, "its kind or its sync is not a known value");
        return;
    }

    if (desc->sync == SNW_NO)
        context.clock = NULL;
    if (!context.clock)
        context.is_reversed = false;
    else if (node->speed.literal < 0)
        context.is_reversed = !context.is_reversed;

    snw_state *state = context.state;
    snw_clock_layout *phase_clock = add_phase_clock(builder, node, state);
    if (phase_clock) {
        context.clock = phase_clock;
        context.is_reversed = false;
    }
    SNW_APPEND(builder, state->nodes, state->node_count, node);
    check_gait_keys(builder, node);
    bool is_gait = is_blend_space(node) && snw_is_gait(node); // which is weighed with its clips
    if (node->type->weigh && !is_gait)
        SNW_APPEND(builder, state->weighers, state->weigher_count, node);
    int32_t faults_before = builder->faults.count;
    node->type->compile(builder, node, &context);
    bool is_sound = builder->faults.count == faults_before && !snw_is_out_of_memory(builder);
    if (phase_clock && phase_clock->member_count == 0 && is_sound)
        snw_fault(&builder->faults, node->record, "phase",
                  "it has no clip to move; machines, slots and nodes with \"sync\": false keep their own time");
}

void snw_compile_children(snw_graph_builder *builder, const snw_node *node, const snw_node_context *context) {
    for (int32_t i = 0; i < node->child_count && !snw_is_out_of_memory(builder); i++)
        snw_compile_node(builder, node->children[i], context);
}

// A nested state's is "outer/inner".
static const char *full_state_name(snw_arena *arena, const snw_state *owner, const char *name) {
    if (!owner)
        return name;
    size_t size = strlen(owner->info.name) + strlen(name) + 2;
    char *full = SNW_NEW(arena, char, size);
    if (full)
        snw_format(full, size, "%s/%s", owner->info.name, name);
    return full;
}

snw_state *snw_add_state(snw_graph_builder *builder, snw_machine *machine, snw_node *root, const char *name,
                         snw_node_context *context) {
    snw_graph *graph = builder->graph;
    if (name && (strcmp(name, "*") == 0 || strcmp(name, "@previous") == 0))
        snw_fault(&builder->faults, root->record, NULL, "a state cannot be called \"%s\"", name);
    if (!snw_claim_name(builder, &machine->state_names, name, machine->state_count, root->record))
        return NULL;
    const char *full_name = full_state_name(&graph->arena, machine->owner, name);
    if (!full_name)
        return NULL;

    snw_state *state = &graph->states[graph->info.state_count];
    *state = (snw_state){.info = {.name = full_name,
                                  .layer = machine->layer,
                                  .parent = machine->owner ? machine->owner->index : SNW_NONE},
                         .own_name = name,
                         .index = graph->info.state_count,
                         .machine = machine,
                         .root = root,
                         .timer_at = SNW_NONE,
                         .detail = {.id = snw_id_of(full_name)}};
    graph->info.state_count++;
    SNW_APPEND(builder, machine->states, machine->state_count, state);

    snw_name_table *layer_names = &graph->layers[machine->layer].state_names;
    bool is_written = name == root->record->node.name;
    if (is_written && snw_name_table_find(layer_names, full_name) != SNW_NONE)
        snw_caution(&builder->faults, root->record,
                    "\"%s\" names two states of this layer, and code that asks for it gets the first; rename one",
                    full_name);
    snw_name_table_add(layer_names, &graph->arena, full_name, state->index);
    if (root->record != machine->node->record) // a slot's states have no records of their own
        snw_publish_index(builder, root->record, state->index);

    // A state has a time of its own, so nothing above it syncs its clips, or weighs them within its tree.
    root->parent = NULL;
    context->state = state;
    context->clock = NULL;
    return state;
}

snw_machine *snw_add_machine(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_state *owner = context->state;
    snw_machine *machine = SNW_NEW(&builder->graph->arena, snw_machine, 1);
    if (!machine)
        return NULL;
    *machine =
        (snw_machine){.node = node, .owner = owner, .layer = context->layer, .slot = SNW_NONE, .choice = SNW_NONE};
    node->machine = machine;
    if (owner) {
        machine->position = owner->machine_count;
        SNW_APPEND(builder, owner->machines, owner->machine_count, machine);
        builder->graph->layers[context->layer].has_nesting |=
            node->kind != SNW_NODE_SLOT && node->kind != SNW_NODE_MATCH;
    }
    return machine;
}

void snw_choose_start(snw_machine *machine, int32_t position) {
    machine->states[position]->info.is_start = true;
    machine->start = machine->states[position];
}

void snw_compile_machine(snw_graph_builder *builder, snw_node *node, const char *start,
                         const snw_node_context *context) {
    snw_machine *machine = snw_add_machine(builder, node, context);
    if (!machine)
        return;
    if (node->child_count == 0)
        snw_fault(&builder->faults, node->record, "states", "it needs at least one state");
    for (int32_t i = 0; i < node->child_count && !snw_is_out_of_memory(builder); i++) {
        snw_node *root = node->children[i];
        snw_node_context inside = *context;
        if (snw_add_state(builder, machine, root, root->record->node.name, &inside))
            snw_compile_node(builder, root, &inside);
    }
    if (machine->state_count == 0 || snw_is_out_of_memory(builder))
        return;

    int32_t first = 0;
    if (start) {
        const char *key = machine->owner ? "machine.start" : "start";
        first = snw_resolve_name(builder, &machine->state_names, start, "state", node->record, key);
    }
    snw_choose_start(machine, SNW_MAX(first, 0));
}

static void compile_layer(snw_graph_builder *builder, snw_node *node) {
    snw_graph *graph = builder->graph;
    const snw_record *record = node->record;
    const snw_layer_desc *desc = &record->layer;
    int32_t index = graph->info.layer_count;
    if (index == SNW_MAX_LAYERS) {
        snw_fault_limit(&builder->faults, record, "layers", SNW_MAX_LAYERS);
        return;
    }
    snw_claim_name(builder, &graph->layer_names, desc->name, index, record);
    snw_publish_index(builder, record, index);
    snw_layer *layer = SNW_PUSH(&graph->arena, snw_layer, graph->layers, graph->info.layer_count);
    if (!layer)
        return;

    *layer = (snw_layer){.name = desc->name, .is_additive = desc->is_additive, .in_model_space = desc->in_model_space};
    layer->moves_root = desc->root_motion == SNW_DEFAULT ? index == 0 : desc->root_motion == SNW_YES;
    layer->weights = desc->is_additive ? SNW_ADDITIVE_RANGE : SNW_UNIT_RANGE;
    layer->weight = snw_resolve_value(builder, desc->weight, layer->weights, record, "weight");
    layer->speed = snw_resolve_value(builder, desc->speed, SNW_SPEED_RANGE, record, "speed");
    layer->mask = snw_resolve_mask(builder, desc->mask, record);
    layer->mask_at_root = snw_mask_at_root(builder, layer->mask);
    if (desc->is_additive)
        graph->adder_count++;

    snw_node_context context = {.layer = index,
                                .is_difference = desc->is_additive,
                                .in_model_space = desc->is_additive && desc->in_model_space};
    node->kind = SNW_NODE_MACHINE;
    node->type = snw_find_node_type(node->kind);
    snw_compile_machine(builder, node, desc->start, &context);
    layer->machine = node->machine;
}

// Makes a node for each record of a layer or a node, and returns how many. A parent is always an earlier record, so
// they cannot form a cycle.
static int32_t link_nodes(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    int32_t count = 0;
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++) {
        const snw_record *record = &graph->records[i];
        if (record->kind != SNW_RECORD_LAYER && record->kind != SNW_RECORD_NODE)
            continue;
        bool is_slot = record->kind == SNW_RECORD_NODE && record->node.kind == SNW_NODE_SLOT;
        count += is_slot ? 4 : 1; // a slot makes three more for its states
        if (count > SNW_MAX_STATES) {
            snw_fault_limit(&builder->faults, record, "nodes", SNW_MAX_STATES);
            break;
        }
        snw_node *node = SNW_NEW(&graph->arena, snw_node, 1);
        if (!node)
            break;
        *node = (snw_node){.record = record, .clip = SNW_NONE, .speed = snw_literal_operand(1)};
        builder->nodes[i] = node;
        if (record->kind == SNW_RECORD_LAYER)
            continue;
        node->parent = snw_parent_node(builder, record);
        if (node->parent)
            SNW_APPEND(builder, node->parent->children, node->parent->child_count, node);
        else
            snw_fault(&builder->faults, record, NULL, "its parent is not a layer or a node");
    }
    return count;
}

static bool is_library(const snw_graph *graph) {
    return graph->clip_count > 0 && graph->clip_count == graph->info.record_count;
}

void snw_compile_layers(snw_graph_builder *builder) {
    snw_graph *graph = builder->graph;
    builder->nodes = SNW_NEW(&graph->arena, snw_node *, graph->info.record_count);
    int32_t node_count = link_nodes(builder);
    // Each state is a node, so this array never has to move.
    graph->states = SNW_NEW(&graph->arena, snw_state, node_count);
    for (int32_t i = 0; i < graph->info.record_count && !snw_is_out_of_memory(builder); i++)
        if (graph->records[i].kind == SNW_RECORD_LAYER && builder->nodes[i])
            compile_layer(builder, builder->nodes[i]);

    if (builder->faults.count > 0 || snw_is_out_of_memory(builder))
        return;
    if (graph->info.layer_count == 0 && !is_library(graph))
        snw_fault(&builder->faults, NULL, NULL, "a graph needs at least one layer, and a library has only clips");
    if (graph->info.layer_count == 0 || graph->info.slot_count > 0) // where code may play any clip
        return;
    for (int32_t i = 0; i < graph->clip_count; i++)
        if (!graph->clips[i].is_used)
            snw_caution(&builder->faults, graph->clips[i].record, "no state plays this clip");
}
