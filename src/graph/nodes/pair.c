#include "graph/nodes/pair.h"

// Both children follow one float: the second has it, and the first has what is left.
static void share_out(const snw_graph_builder *builder, const snw_node *node, const snw_node_context *context,
                      int32_t mask, bool second_replaces) {
    int32_t at = snw_reserve_words(context, 1);
    float taken_at_root = second_replaces ? snw_mask_at_root(builder, mask) : 0;
    // A masked blend leaves some joints wholly to the first child, so its events keep their full weight.
    float taken_from_events = mask == SNW_NONE ? taken_at_root : 0;
    node->children[0]->share =
        (snw_share){.at = at, .is_remainder = true, .event_factor = taken_from_events, .root_factor = taken_at_root};
    node->children[1]->share = (snw_share){.at = at, .event_factor = 1, .root_factor = taken_at_root};
}

snw_pair *snw_compile_pair(snw_graph_builder *builder, snw_node *node, const snw_node_context *context,
                           snw_value_range range, bool second_replaces) {
    const snw_record *record = node->record;
    snw_pair *pair = SNW_NEW(&builder->graph->arena, snw_pair, 1);
    if (!pair)
        return NULL;
    node->settings = pair;
    if (node->child_count != 2)
        snw_fault(&builder->faults, record, NULL, "it blends two nodes, but has %d", node->child_count);
    pair->range = range;
    pair->weight = snw_resolve_value(builder, record->node.weight, range, record, "weight");
    pair->mask = snw_resolve_mask(builder, record->node.mask, record);
    if (node->child_count == 2)
        share_out(builder, node, context, pair->mask, second_replaces);
    return pair;
}

void snw_weigh_pair(const snw_node *node, uint8_t *tree, const float *params) {
    const snw_pair *pair = node->settings;
    float weight = snw_operand_value(pair->weight, params);
    *snw_share_value(node->children[1], tree) = snw_clamp(weight, pair->range.low, pair->range.high);
}

const snw_node *snw_first_child(const snw_node *node, const uint8_t *tree) {
    (void)tree;
    return node->children[0];
}

int32_t snw_pair_held_poses(const snw_node *node) {
    (void)node;
    return 1;
}

bool snw_is_valid_pair(const snw_node *node, const uint8_t *tree) {
    const snw_pair *pair = node->settings;
    float weight = snw_pair_weight(node, tree);
    return weight >= pair->range.low && weight <= pair->range.high;
}
