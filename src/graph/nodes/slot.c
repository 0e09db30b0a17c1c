// A node in which code plays any clip. It is a machine of two states, nothing and a shot, so its fades are a machine's.
// graph/update/shot.c plays the shots.
#include "graph/compile/compiler.h"
#include "graph/update/emit.h"
#include "graph/update/shot.h"

#include <string.h>

static void emit_shot(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_shot *shot = snw_shot_in(tree);
    const snw_shot_clip *found = snw_find_shot_clip(&emitter->animator, shot->key, node->is_difference);
    if (!found) {
        snw_emit_empty(emitter, node, tree, when);
        return;
    }
    int64_t time = snw_member_time(&found->member, &shot->head, when);
    snw_program_make_room(emitter->program, SNW_SAMPLE_OPS);
    snw_emit_sample(emitter, node, found->member.clip, *found->table_index, time);
}

static bool is_valid_shot(const snw_node *node, const uint8_t *tree) {
    (void)node;
    return snw_is_valid_shot(snw_shot_in(tree));
}

// No record asks for one of these, so it is never compiled. It is saved with its entry.
static const snw_node_type shot_node =
    SNW_NODE_TYPE(.compile = NULL, .enter = NULL, .weigh = NULL, .phase_child = NULL, .emit = emit_shot,
                  .held_poses = NULL, .is_valid = is_valid_shot, .stream = NULL, .pack_version = SNW_GRAPH_V3);

static snw_state *add_slot_state(snw_graph_builder *builder, snw_node *slot, const char *name, snw_node_kind kind,
                                 snw_node_context context) {
    snw_node *root = SNW_NEW(&builder->graph->arena, snw_node, 1);
    if (!root)
        return NULL;
    *root = (snw_node){.kind = kind,
                       .type = kind == SNW_NODE_EMPTY ? snw_find_node_type(kind) : &shot_node,
                       .record = slot->record,
                       .clip = SNW_NONE,
                       .speed = snw_literal_operand(1),
                       .is_difference = slot->is_difference,
                       .in_model_space = slot->in_model_space};
    SNW_APPEND(builder, slot->children, slot->child_count, root);
    snw_state *state = snw_add_state(builder, slot->machine, root, name, &context);
    if (state)
        SNW_APPEND(builder, state->nodes, state->node_count, root);
    return state;
}

static void add_slot_states(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    const char *name = node->record->node.slot;
    size_t size = strlen(name) + sizeof " (empty)";
    char *empty_name = SNW_NEW(&builder->graph->arena, char, size);
    if (!empty_name)
        return;
    snw_format(empty_name, size, "%s (empty)", name);

    snw_state *empty = add_slot_state(builder, node, empty_name, SNW_NODE_EMPTY, *context);
    snw_state *shot = empty ? add_slot_state(builder, node, name, SNW_NODE_SLOT, *context) : NULL;
    if (!shot || snw_is_out_of_memory(builder))
        return;
    SNW_APPEND(builder, empty->gaps, empty->gap_count, empty->root);
    shot->is_shot = true;
    shot->tree_size = sizeof(snw_shot);
    shot->waits_for_a_phase = true; // that of its fade out
    snw_choose_start(node->machine, SNW_SLOT_EMPTY);
}

// NULL if memory runs out.
static snw_graph_slot *find_or_add_slot(snw_graph *graph, const snw_node *node) {
    const char *name = node->record->node.slot;
    int32_t index = snw_name_table_find(&graph->slot_names, name);
    if (index != SNW_NONE)
        return &graph->slots[index];
    snw_name_table_add(&graph->slot_names, &graph->arena, name, graph->info.slot_count);
    snw_graph_slot *slot = SNW_PUSH(&graph->arena, snw_graph_slot, graph->slots, graph->info.slot_count);
    if (slot)
        *slot = (snw_graph_slot){.name = name, .is_difference = node->is_difference};
    return slot;
}

static void compile_slot(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_graph *graph = builder->graph;
    const char *name = node->record->node.slot;
    if (!name || !*name) {
        snw_fault(&builder->faults, node->record, "slot", "it needs a name");
        return;
    }
    if (!snw_check_leaf(builder, node))
        return;
    snw_graph_slot *slot = find_or_add_slot(graph, node);
    snw_machine *machine = slot ? snw_add_machine(builder, node, context) : NULL;
    if (!machine)
        return;
    if (slot->is_difference != node->is_difference)
        snw_fault(&builder->faults, node->record, "slot",
                  "\"%s\" takes additive clips in one place and whole poses in another; rename one", name);
    machine->slot = (int32_t)(slot - graph->slots);
    machine->has_inertia = true;
    SNW_APPEND(builder, slot->machines, slot->machine_count, machine);
    graph->layers[context->layer].has_slots = true;
    add_slot_states(builder, node, context);
}

const snw_node_type snw_slot_node =
    SNW_NODE_TYPE(.compile = compile_slot, .enter = NULL, .weigh = NULL, .phase_child = NULL, .emit = snw_emit_machine,
                  .held_poses = snw_machine_held_poses, .is_valid = NULL, .stream = NULL, .pack_version = SNW_GRAPH_V3);
