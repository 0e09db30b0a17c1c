// A node that blends its second child over its first.
#include "graph/nodes/pair.h"

static void compile_lerp(snw_graph_builder *builder, snw_node *node, const snw_node_context *context) {
    snw_compile_pair(builder, node, context, SNW_UNIT_RANGE, true);
    snw_node_context below = snw_sync_blend(builder, node, context, false);
    snw_compile_children(builder, node, &below);
}

static void emit_lerp(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when) {
    const snw_pair *pair = node->settings;
    float weight = snw_pair_weight(node, tree);
    bool first_shows = weight < 1 || pair->mask != SNW_NONE;
    bool second_shows = weight > 0;
    if (first_shows)
        snw_emit_node(emitter, node->children[0], tree, when);
    if (second_shows)
        snw_emit_node(emitter, node->children[1], tree, when);
    if (first_shows && second_shows)
        snw_emit_combine(emitter, SNW_OP_LERP, weight, pair->mask);
}

const snw_node_type snw_lerp_node =
    SNW_NODE_TYPE(.compile = compile_lerp, .enter = NULL, .weigh = snw_weigh_pair, .phase_child = snw_first_child,
                  .emit = emit_lerp, .held_poses = snw_pair_held_poses, .is_valid = snw_is_valid_pair, .stream = NULL,
                  .pack_version = SNW_GRAPH_V1);
