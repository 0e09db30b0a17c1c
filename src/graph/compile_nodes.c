// Layers, states and the trees of nodes inside them.
#include "graph/compile.h"

#include "core/number.h"

#include <string.h>

// What a node takes from those above it.
typedef struct setting {
    snw_state *state;
    snw_clock *clock; // that it is synced to
    int32_t layer;
    int32_t depth;
    bool is_difference, in_model_space, is_reversed;
} setting;

static void compile_node(snw_graph_builder *b, snw_node *node, setting above);

static snw_clock *new_clock(snw_graph_builder *b, snw_state *state, const snw_node *root) {
    snw_clock *clock = SNW_NEW(&b->graph->arena, snw_clock, 1);
    if (clock) {
        clock->root = root;
        SNW_APPEND(b, state->clocks, state->clock_count, clock);
    }
    return clock;
}

static void compile_clip_node(snw_graph_builder *b, snw_node *node, const setting *s) {
    const snw_node_desc *desc = &node->record->node;
    int32_t index = snw_resolve_name(b, &b->clip_names, desc->clip, "clip", node->record, "clip");
    if (index == SNW_NONE)
        return;
    snw_graph_clip *clip = &b->graph->clips[index];
    clip->is_used = true;
    bool is_additive = clip->record->clip.additive != SNW_ADDITIVE_NONE;
    if (is_additive && !s->is_difference)
        snw_fault(b, node->record, "clip",
                  "\"%s\" is additive, so it belongs in an additive layer or second in an \"add\"", desc->clip);
    if (!is_additive && s->is_difference)
        snw_fault(b, node->record, "clip",
                  "\"%s\" is added to a pose here, so give the clip \"additive\": \"first_frame\" or \"rest\"",
                  desc->clip);
    if ((unsigned)desc->playback > SNW_PING_PONG)
        snw_fault(b, node->record, "loop", "it is not a value of snw_playback");
    node->clip = clip;
    bool has_no_loop = clip->length == 0 || (desc->playback == SNW_LOOP && clip->loop_start == clip->length);
    node->playback = has_no_loop ? SNW_ONCE : desc->playback;
    node->is_reversed = s->is_reversed;
    node->clock = s->clock ? s->clock : new_clock(b, s->state, node);
    if (node->clock)
        SNW_APPEND(b, node->clock->members, node->clock->member_count, node);
    if (node->clock && node->clock->member_count == UINT8_MAX + 1)
        snw_fault_limit(b, node->record, "clips in sync", UINT8_MAX);
}

static void compile_blend_space(snw_graph_builder *b, snw_node *node) {
    const snw_node_desc *desc = &node->record->node;
    bool is_plane = node->kind == SNW_NODE_BLEND2D;
    const char *key = is_plane ? "blend2d" : "blend1d";
    if (!desc->x || (is_plane && !desc->y))
        snw_fault(b, node->record, key, "it needs a parameter for each axis");
    node->x = snw_resolve_value(b, (snw_value){.param = desc->x}, 0, 0, 0, node->record, key);
    node->y = snw_resolve_value(b, (snw_value){.param = is_plane ? desc->y : NULL}, 0, 0, 0, node->record, key);
    if (node->child_count == 0)
        snw_fault(b, node->record, "points", "a blend space needs at least one point");
    else if (node->child_count > SNW_MAX_POINTS)
        snw_fault_limit(b, node->record, "points", SNW_MAX_POINTS);
    else
        snw_compile_space(b, node);
}

static void compile_pair(snw_graph_builder *b, snw_node *node) {
    const snw_node_desc *desc = &node->record->node;
    float most = node->kind == SNW_NODE_LERP ? 1 : SNW_MAX_ADDITIVE_WEIGHT;
    if (node->child_count != 2)
        snw_fault(b, node->record, NULL, "it blends two nodes, but has %d", node->child_count);
    node->weight =
        snw_resolve_value(b, desc->weight, 1, node->kind == SNW_NODE_LERP ? 0 : -most, most, node->record, "weight");
    node->mask = snw_resolve_mask(b, desc->mask, node->record, &node->mask_at_root);
    if (node->kind == SNW_NODE_ADD)
        node->mask_at_root = 0;
    if (node->kind != SNW_NODE_CUSTOM)
        return;
    snw_suggestion suggestion = {.wanted = desc->op};
    for (int32_t i = 0; i < b->desc.op_count; i++) {
        const snw_blend_op *op = &b->desc.ops[i];
        snw_suggestion_offer(&suggestion, op->name);
        if (desc->op && strcmp(op->name, desc->op) == 0)
            node->custom = (snw_custom_blend){op->blend, op->user};
    }
    if (!node->custom.blend)
        snw_fault(b, node->record, "op", "no blend operation \"%s\" is registered%s", desc->op ? desc->op : "",
                  snw_suggestion_text(&suggestion));
    b->graph->has_custom_blends = true;
    memset(b->graph->parts, SNW_PART_TRANSLATION | SNW_PART_SCALE, (size_t)b->graph->skeleton->group_count);
}

static const char *full_name(snw_arena *arena, const snw_state *owner, const char *name) {
    if (!owner)
        return name;
    size_t size = strlen(owner->info.name) + strlen(name) + 2;
    char *full = SNW_NEW(arena, char, size);
    if (full)
        snw_format(full, size, "%s/%s", owner->info.name, name);
    return full;
}

static void compile_state(snw_graph_builder *b, snw_machine *machine, snw_node *root, setting s) {
    snw_graph *graph = b->graph;
    const char *name = root->record->node.name;
    if (name && (strcmp(name, "*") == 0 || strcmp(name, "@previous") == 0))
        snw_fault(b, root->record, NULL, "a state cannot be called \"%s\"", name);
    if (!snw_claim_name(b, &machine->state_names, name, machine->state_count, root->record))
        return;
    snw_state *state = SNW_NEW(&graph->arena, snw_state, 1);
    const char *full = full_name(&graph->arena, machine->owner, name);
    if (!state || !full)
        return;
    *state = (snw_state){.info = {full, s.layer, machine->owner ? machine->owner->index : SNW_NONE, false},
                         .own_name = name,
                         .index = graph->info.state_count,
                         .machine = machine,
                         .root = root};
    SNW_APPEND(b, graph->states, graph->info.state_count, state);
    SNW_APPEND(b, machine->states, machine->state_count, state);
    snw_name_table_add(&graph->layers[s.layer].state_names, &graph->arena, full, state->index);
    root->parent = NULL;
    s.state = state;
    s.clock = NULL;
    s.is_reversed = false;
    compile_node(b, root, s);
}

static void compile_machine(snw_graph_builder *b, snw_node *node, const char *start, setting s) {
    snw_machine *machine = node->machine = SNW_NEW(&b->graph->arena, snw_machine, 1);
    if (!machine)
        return;
    *machine = (snw_machine){.record = node->record, .node = node, .owner = s.state, .layer = s.layer};
    if (s.state)
        SNW_APPEND(b, s.state->machines, s.state->machine_count, node);
    for (int32_t i = 0; i < node->child_count && !b->graph->arena.failed; i++)
        compile_state(b, machine, node->children[i], s);
    if (node->child_count == 0)
        snw_fault(b, node->record, "states", "it needs at least one state");
    if (machine->state_count == 0 || b->graph->arena.failed)
        return;
    int32_t index = start ? snw_resolve_name(b, &machine->state_names, start, "state", node->record,
                                             s.state ? "machine.start" : "start")
                          : 0;
    machine->states[SNW_MAX(index, 0)]->info.is_start = true;
    machine->start = machine->states[SNW_MAX(index, 0)];
}

static void compile_blend(snw_graph_builder *b, snw_node *node, setting s) {
    bool is_space = node->kind == SNW_NODE_BLEND1D || node->kind == SNW_NODE_BLEND2D;
    snw_choice sync = node->record->node.sync;
    if (is_space)
        compile_blend_space(b, node);
    else
        compile_pair(b, node);
    SNW_APPEND(b, s.state->blends, s.state->blend_count, node);
    if (!s.clock && (sync == SNW_YES || (is_space && sync == SNW_DEFAULT)))
        s.clock = new_clock(b, s.state, node);
    node->clock = s.clock;
    for (int32_t i = 0; i < node->child_count; i++) {
        setting below = s;
        if (node->kind == SNW_NODE_ADD && i == 1)
            below.is_difference = true, below.in_model_space = false;
        compile_node(b, node->children[i], below);
    }
}

static void compile_node(snw_graph_builder *b, snw_node *node, setting above) {
    const snw_node_desc *desc = &node->record->node;
    setting s = above;
    if (++s.depth > SNW_MAX_NESTING) {
        snw_fault_limit(b, node->record, "nodes inside one another", SNW_MAX_NESTING);
        return;
    }
    node->kind = desc->kind == SNW_NODE_EMPTY && desc->clip ? SNW_NODE_CLIP : desc->kind;
    node->is_difference = s.is_difference;
    node->in_model_space = s.in_model_space;
    node->speed = snw_resolve_value(b, desc->speed, 1, -SNW_MAX_SPEED, SNW_MAX_SPEED, node->record, "speed");
    if (desc->sync == SNW_NO)
        s.clock = NULL;
    s.is_reversed = s.clock && s.is_reversed != (node->speed.literal < 0);
    if ((unsigned)node->kind > SNW_NODE_MACHINE || (unsigned)desc->sync > SNW_NO)
        snw_fault(b, node->record, NULL, "its kind or its sync is not a known value");
    else if (node->kind <= SNW_NODE_CLIP && node->child_count > 0)
        snw_fault(b, node->record, NULL, "a clip or an empty node cannot have children");
    else if (node->kind == SNW_NODE_CLIP)
        compile_clip_node(b, node, &s);
    else if (node->kind == SNW_NODE_MACHINE)
        compile_machine(b, node, desc->start, s);
    else if (node->kind != SNW_NODE_EMPTY)
        compile_blend(b, node, s);
}

static void compile_layer(snw_graph_builder *b, snw_node *node) {
    snw_graph *graph = b->graph;
    const snw_record *record = node->record;
    const snw_layer_desc *desc = &record->layer;
    int32_t index = graph->info.layer_count;
    if (index == SNW_MAX_LAYERS) {
        snw_fault_limit(b, record, "layers", SNW_MAX_LAYERS);
        return;
    }
    snw_claim_name(b, &graph->layer_names, desc->name, index, record);
    snw_layer *layer = SNW_PUSH(&graph->arena, snw_layer, graph->layers, graph->info.layer_count);
    if (!layer)
        return;
    float most = desc->is_additive ? SNW_MAX_ADDITIVE_WEIGHT : 1;
    *layer =
        (snw_layer){.name = desc->name,
                    .is_additive = desc->is_additive,
                    .in_model_space = desc->in_model_space,
                    .moves_root = desc->root_motion == SNW_YES || (desc->root_motion == SNW_DEFAULT && index == 0)};
    layer->weight = snw_resolve_value(b, desc->weight, 1, desc->is_additive ? -most : 0, most, record, "weight");
    layer->speed = snw_resolve_value(b, desc->speed, 1, -SNW_MAX_SPEED, SNW_MAX_SPEED, record, "speed");
    layer->mask = snw_resolve_mask(b, desc->mask, record, &layer->mask_at_root);
    node->kind = SNW_NODE_MACHINE;
    compile_machine(b, node, desc->start,
                    (setting){.layer = index,
                              .is_difference = desc->is_additive,
                              .in_model_space = desc->is_additive && desc->in_model_space});
    layer->machine = node->machine;
}

// A parent is always an earlier record, so the nodes cannot form a cycle.
static void link_nodes(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    for (int32_t i = 0, count = 0; i < graph->record_count && !graph->arena.failed; i++) {
        const snw_record *record = &graph->records[i];
        if (record->type != SNW_RECORD_LAYER && record->type != SNW_RECORD_NODE)
            continue;
        if (++count > SNW_MAX_STATES) {
            snw_fault_limit(b, record, "nodes", SNW_MAX_STATES);
            return;
        }
        snw_node *node = b->nodes[i] = SNW_NEW(&graph->arena, snw_node, 1);
        if (!node)
            return;
        *node = (snw_node){.record = record, .share_at = SNW_NONE, .windows_at = SNW_NONE, .speed = {SNW_NONE, 1}};
        if (record->type == SNW_RECORD_LAYER)
            continue;
        node->parent = record->parent >= 0 && record->parent < i ? b->nodes[record->parent] : NULL;
        if (node->parent)
            SNW_APPEND(b, node->parent->children, node->parent->child_count, node);
        else
            snw_fault(b, record, NULL, "its parent is not a layer or a node");
    }
}

void snw_compile_nodes(snw_graph_builder *b) {
    snw_graph *graph = b->graph;
    b->nodes = SNW_NEW(&graph->arena, snw_node *, graph->record_count);
    link_nodes(b);
    for (int32_t i = 0; i < graph->record_count && !graph->arena.failed; i++)
        if (graph->records[i].type == SNW_RECORD_LAYER && b->nodes[i])
            compile_layer(b, b->nodes[i]);
    if (graph->info.layer_count == 0 && b->fault_count == 0)
        snw_fault(b, NULL, NULL, "a graph needs at least one layer");
    for (int32_t i = 0; i < graph->clip_count && b->fault_count == 0; i++)
        if (!graph->clips[i].is_used)
            snw_caution(b, graph->clips[i].record, "no state plays this clip");
}
