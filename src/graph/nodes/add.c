// A node that adds its second child, a difference, to its first.
#include "graph/nodes/pair.h"

static void compile_add(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_compile_pair(builder, node, context, SNW_ADDITIVE_RANGE, false);
    builder->graph->adder_count++;
    snw_node_context base = snw_sync_blend(builder, node, context, false);
    snw_node_context difference = base;
    difference.is_difference = true;
    difference.in_model_space = false;
    for (int32_t i = 0; i < node->child_count && !snw_is_out_of_memory(builder); i++)
        snw_compile_node(builder, node->children[i], i == 1 ? &difference : &base);
}

static void emit_add(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_pair *pair = node->settings;
    float weight = snw_pair_weight(node, tree);
    snw_emit_node(emitter, node->children[0], tree, when);
    if (weight == 0)
        return;
    snw_emit_node(emitter, node->children[1], tree, when);
    snw_emit_combine(emitter, SNW_OP_ADD, weight, pair->mask);
}

const snw_node_type snw_add_node =
    SNW_NODE_TYPE(.compile = compile_add, .enter = NULL, .weigh = snw_weigh_pair, .phase_child = snw_first_child,
                  .emit = emit_add, .held_poses = snw_pair_held_poses, .is_valid = snw_is_valid_pair, .stream = NULL,
                  .pack_version = SNW_GRAPH_V1);
