// A node in which code plays any clip. It is a machine of three states, nothing, a shot and a mix, so its fades are a
// machine's. graph/update/shot.c plays the shots, and graph/update/mix.c sets the mixes.
#include "graph/compile/compiler.h"
#include "graph/update/emit.h"
#include "graph/update/mix.h"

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

static void emit_weighted_sum(snw_program *program, const float weights[2 * SNW_MOST_BLENDED], int32_t count) {
    bool is_long = count > SNW_MOST_BLENDED;
    snw_program_make_room(program, 2); // the two must be run together
    snw_op *op = snw_program_add(program, is_long ? SNW_OP_WEIGHTS : SNW_OP_BLEND);
    memcpy(op->blend.weights, weights, sizeof op->blend.weights);
    if (is_long) {
        op = snw_program_add(program, SNW_OP_LONG_BLEND);
        memcpy(op->blend.weights, weights + SNW_MOST_BLENDED, sizeof op->blend.weights);
    }
    op->blend.count = (uint8_t)count;
}

static void emit_mix(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    _Static_assert(SNW_MAX_MIXED_CLIPS + 1 <= 2 * SNW_MOST_BLENDED, "one blend takes all the clips, and the gap");
    snw_mix_parts parts = snw_find_mix_parts(&emitter->animator, node, tree);
    float weights[2 * SNW_MOST_BLENDED] = {0};
    int32_t count = 0;
    for (; count < parts.count; count++) {
        const snw_mix_part *part = &parts.items[count];
        snw_program_make_room(emitter->program, SNW_SAMPLE_OPS);
        snw_emit_sample(emitter, node, part->clip->member.clip, *part->clip->table_index, part->time);
        weights[count] = part->weight;
    }
    if (parts.gap > 0) {
        snw_emit_empty(emitter, node, tree, when);
        weights[count++] = parts.gap;
    }
    if (count > 1)
        emit_weighted_sum(emitter->program, weights, count);
}

static int32_t mix_held_poses(const snw_node *node) {
    (void)node;
    return SNW_MAX_MIXED_CLIPS;
}

static bool is_valid_mix(const snw_node *node, const uint8_t *tree) {
    (void)node;
    return snw_is_valid_mix(snw_mix_in(tree));
}

// Its keys are hashes of names, and so outlive an edit as the names would.
static void stream_mix(const snw_node *node, uint8_t *tree, snw_stream *stream) {
    (void)node;
    snw_stream_bytes(stream, tree, sizeof(snw_mix));
}

static const snw_node_type mix_node =
    SNW_NODE_TYPE(.compile = NULL, .enter = NULL, .weigh = NULL, .phase_child = NULL, .emit = emit_mix,
                  .held_poses = mix_held_poses, .is_valid = is_valid_mix, .stream = stream_mix,
                  .pack_version = SNW_GRAPH_V3);

// The state has the slot's name, and then `suffix`.
static snw_state *add_slot_state(snw_graph_builder *builder, snw_node *slot, const char *suffix,
                                 const snw_node_type *type, snw_node_context context) {
    size_t size = strlen(slot->record->node.slot) + strlen(suffix) + 1;
    char *name = SNW_NEW(&builder->graph->arena, char, size);
    snw_node *root = SNW_NEW(&builder->graph->arena, snw_node, 1);
    if (!name || !root)
        return NULL;
    snw_format(name, size, "%s%s", slot->record->node.slot, suffix);
    *root = (snw_node){.kind = type == snw_find_node_type(SNW_NODE_EMPTY) ? SNW_NODE_EMPTY : SNW_NODE_SLOT,
                       .type = type,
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
    snw_state *empty = add_slot_state(builder, node, " (empty)", snw_find_node_type(SNW_NODE_EMPTY), *context);
    snw_state *shot = empty ? add_slot_state(builder, node, "", &shot_node, *context) : NULL;
    snw_state *mix = shot ? add_slot_state(builder, node, " (mix)", &mix_node, *context) : NULL;
    if (!mix || snw_is_out_of_memory(builder))
        return;
    SNW_APPEND(builder, empty->gaps, empty->gap_count, empty->root);
    shot->is_shot = true;
    shot->tree_size = sizeof(snw_shot);
    shot->waits_for_a_phase = true; // that of its fade out
    mix->is_mix = true;
    mix->tree_size = sizeof(snw_mix);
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
