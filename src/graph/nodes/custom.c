// A node that hands its two children to a blend of the user's.
#include "graph/nodes/pair.h"

#include <string.h>

// The last of that name, or NULL.
static const snw_blend_op *resolve_blend_op(snw_graph_builder *builder, const snw_record *record) {
    const char *name = record->node.op;
    const snw_blend_op *found = NULL;
    snw_suggestion suggestion = {.wanted = name};
    for (int32_t i = 0; i < builder->desc.op_count; i++) {
        const snw_blend_op *op = &builder->desc.ops[i];
        snw_suggestion_offer(&suggestion, op->name);
        if (name && strcmp(op->name, name) == 0)
            found = op;
    }
    if (found && found->blend)
        return found;
    snw_fault(&builder->faults, record, "op", "no blend operation \"%s\" is registered%s", name ? name : "",
              snw_suggestion_text(&suggestion));
    return NULL;
}

static void compile_custom(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_graph *graph = builder->graph;
    snw_pair *pair = snw_compile_pair(builder, node, context, SNW_ADDITIVE_RANGE, true);
    const snw_blend_op *op = resolve_blend_op(builder, node->record);
    snw_custom_blend *added =
        SNW_PUSH(&graph->arena, snw_custom_blend, graph->custom_blends, graph->custom_blend_count);
    if (pair && op && added) {
        *added = (snw_custom_blend){.blend = op->blend, .user = op->user};
        pair->custom_blend = graph->custom_blend_count - 1;
    }
    snw_node_context below = snw_sync_blend(builder, node, context, false);
    snw_compile_children(builder, node, &below);
}

// No weight is known to do nothing, so both children always play.
static void emit_custom(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_pair *pair = node->settings;
    snw_emit_node(emitter, node->children[0], tree, when);
    snw_emit_node(emitter, node->children[1], tree, when);
    snw_op *op = snw_emit_combine(emitter, SNW_OP_CUSTOM, snw_pair_weight(node, tree), pair->mask);
    emitter->is_live = true;
    op->combine.index = pair->custom_blend;
}

const snw_node_type snw_custom_node =
    SNW_NODE_TYPE(.compile = compile_custom, .enter = NULL, .weigh = snw_weigh_pair, .phase_child = snw_first_child,
                  .emit = emit_custom, .held_poses = snw_pair_held_poses, .is_valid = snw_is_valid_pair, .stream = NULL,
                  .pack_version = SNW_GRAPH_V1);
