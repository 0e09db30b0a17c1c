// What the kinds of node share that change a first child by a second, with a weight and a mask.
#ifndef SNW_GRAPH_NODES_PAIR_H
#define SNW_GRAPH_NODES_PAIR_H

#include "graph/compile/compiler.h"
#include "graph/update/emit.h"

typedef struct snw_pair {
    snw_operand weight;
    snw_value_range range; // of the weight
    int32_t mask;          // or SNW_NONE
    int32_t custom_blend;  // for that kind alone
} snw_pair;

// Makes the node's settings, or returns NULL if memory runs out. `second_replaces` says whether the second child takes
// weight from the first.
snw_pair *snw_compile_pair(snw_graph_builder *builder, snw_node *node, const snw_node_context *context,
                           snw_value_range range, bool second_replaces);

static inline float snw_pair_weight(const snw_node *node, const uint8_t *tree) {
    return *snw_share_value(node->children[1], tree);
}

// These serve as fields of a node's type.
void snw_weigh_pair(const snw_node *node, uint8_t *tree, const float *params);
const snw_node *snw_first_child(const snw_node *node, const uint8_t *tree);
int32_t snw_pair_held_poses(const snw_node *node);
bool snw_is_valid_pair(const snw_node *node, const uint8_t *tree);

#endif
