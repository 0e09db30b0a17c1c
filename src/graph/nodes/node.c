// The list of node kinds, and the questions that serve them all.
#include "graph/nodes/node.h"

extern const snw_node_type snw_empty_node, snw_clip_node, snw_blend_space_node, snw_lerp_node, snw_add_node,
    snw_custom_node, snw_machine_node, snw_select_node, snw_slot_node, snw_random_node, snw_match_node;

// It has no default, so the build fails until a new kind is listed.
const snw_node_type *snw_find_node_type(snw_node_kind kind) {
    switch (kind) {
    case SNW_NODE_EMPTY:
        return &snw_empty_node;
    case SNW_NODE_CLIP:
        return &snw_clip_node;
    case SNW_NODE_BLEND1D:
    case SNW_NODE_BLEND2D:
        return &snw_blend_space_node;
    case SNW_NODE_LERP:
        return &snw_lerp_node;
    case SNW_NODE_ADD:
        return &snw_add_node;
    case SNW_NODE_CUSTOM:
        return &snw_custom_node;
    case SNW_NODE_MACHINE:
        return &snw_machine_node;
    case SNW_NODE_SELECT:
        return &snw_select_node;
    case SNW_NODE_SLOT:
        return &snw_slot_node;
    case SNW_NODE_RANDOM:
        return &snw_random_node;
    case SNW_NODE_MATCH:
        return &snw_match_node;
    }
    return NULL;
}

const snw_node *snw_phase_node(const snw_node *root, const uint8_t *tree) {
    const snw_node *node = root;
    while (!node->clock && node->type->phase_child)
        node = node->type->phase_child(node, tree);
    return node;
}

const snw_node *snw_heaviest_child(const snw_node *node, const uint8_t *tree) {
    const snw_node *heaviest = node->children[0];
    for (int32_t i = 1; i < node->child_count; i++)
        if (*snw_share_value(node->children[i], tree) > *snw_share_value(heaviest, tree))
            heaviest = node->children[i];
    return heaviest;
}
