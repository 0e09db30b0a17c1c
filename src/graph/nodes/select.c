// A node that plays one of its children: the one whose index a parameter holds when the state is entered.
#include "graph/compile/compiler.h"
#include "graph/update/emit.h"

static void compile_select(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    const snw_record *record = node->record;
    snw_operand *choice = SNW_NEW(&builder->graph->arena, snw_operand, 1);
    if (!choice)
        return;
    node->settings = choice;
    if (!record->node.x)
        snw_fault(&builder->faults, record, "select", "it needs the name of a parameter");
    if (node->child_count == 0)
        snw_fault(&builder->faults, record, "options", "it needs at least one option");
    *choice = snw_resolve_number(builder, record->node.x, record, "select");
    snw_widen_slider(builder, record->node.x, (float)(node->child_count - 1));

    snw_give_each_a_share(node, context);
    snw_node_context below = snw_sync_blend(builder, node, context, false);
    snw_compile_children(builder, node, &below);
}

static void choose_option(const snw_node *node, uint8_t *tree, int32_t chosen) {
    for (int32_t i = 0; i < node->child_count; i++)
        *snw_share_value(node->children[i], tree) = i == chosen ? 1.0f : 0.0f;
}

static int32_t chosen_option(const snw_node *node, const uint8_t *tree) {
    int32_t chosen = 0;
    while (chosen + 1 < node->child_count && *snw_share_value(node->children[chosen], tree) != 1)
        chosen++;
    return chosen;
}

static void enter_select(const snw_node *node, uint8_t *tree, const float *params) {
    const snw_operand *choice = node->settings;
    float index = snw_clamp(snw_operand_value(*choice, params), 0, (float)(node->child_count - 1));
    choose_option(node, tree, (int32_t)snw_round(index));
}

static void emit_select(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    snw_emit_node(emitter, node->children[chosen_option(node, tree)], tree, when);
}

static bool is_valid_select(const snw_node *node, const uint8_t *tree) {
    int32_t chosen = chosen_option(node, tree);
    for (int32_t i = 0; i < node->child_count; i++)
        if (*snw_share_value(node->children[i], tree) != (i == chosen ? 1.0f : 0.0f))
            return false;
    return true;
}

// The parameter may have changed since the choice was made.
static void stream_select(const snw_node *node, uint8_t *tree, snw_stream *stream) {
    int32_t chosen = chosen_option(node, tree);
    SNW_STREAM(stream, chosen);
    if (stream->mode == SNW_STREAM_READ && chosen >= 0 && chosen < node->child_count)
        choose_option(node, tree, chosen);
}

const snw_node_type snw_select_node =
    SNW_NODE_TYPE(.compile = compile_select, .enter = enter_select, .weigh = NULL, .phase_child = snw_heaviest_child,
                  .emit = emit_select, .held_poses = NULL, .is_valid = is_valid_select, .stream = stream_select,
                  .pack_version = SNW_GRAPH_V2);
