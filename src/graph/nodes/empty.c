// A node that plays nothing, so that the layers below show through.
#include "graph/compile/compiler.h"
#include "graph/update/emit.h"

static void compile_empty(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_check_leaf(builder, node);
    SNW_APPEND(builder, context->state->gaps, context->state->gap_count, node);
}

void snw_emit_empty(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    (void)tree;
    (void)when;
    if (node->is_difference) {
        snw_program_add(emitter->program, SNW_OP_NEUTRAL);
    } else if (emitter->layer == 0) {
        snw_program_add(emitter->program, SNW_OP_REST);
    } else {
        snw_program_add(emitter->program, SNW_OP_BOTTOM);
        emitter->is_live = true;
    }
}

const snw_node_type snw_empty_node =
    SNW_NODE_TYPE(.compile = compile_empty, .enter = NULL, .weigh = NULL, .phase_child = NULL, .emit = snw_emit_empty,
                  .held_poses = NULL, .is_valid = NULL, .stream = NULL, .pack_version = SNW_GRAPH_V1);
