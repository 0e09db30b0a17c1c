// What a kind of node must say for itself, and what can be asked of any node. docs/architecture.md walks through
// adding a kind.
#ifndef SNW_GRAPH_NODES_NODE_H
#define SNW_GRAPH_NODES_NODE_H

#include "graph/update/clock.h"

typedef struct snw_emitter snw_emitter;
typedef struct snw_node_context snw_node_context;

// `tree` is the bytes of one playing state. Every kind has `compile` and `emit`. For the others, NULL means that the
// kind has nothing to do there.
struct snw_node_type {
    // Resolves names, reserves bytes of the tree, gives each child its share, and compiles the children.
    void (*compile)(snw_graph_builder *builder, snw_node *node, const snw_node_context *context);

    // Fills in its bytes when its state is entered. They start as zeros.
    void (*enter)(const snw_node *node, uint8_t *tree, const float *params);

    // Resolves its children's weights: after `enter`, and whenever a parameter has changed.
    void (*weigh)(const snw_node *node, uint8_t *tree, const float *params);

    // The child that gives it its phase, where no clock syncs it.
    const snw_node *(*phase_child)(const snw_node *node, const uint8_t *tree);

    // Writes operations that leave one more pose on the stack.
    void (*emit)(snw_emitter *emitter, const snw_node *node, const uint8_t *tree, snw_moment when);

    // The most poses that `emit` keeps on the stack while it emits a child. The program asserts that there is room.
    int32_t (*held_poses)(const snw_node *node);

    // Whether its bytes, which may come from anywhere, are safe to run.
    bool (*is_valid)(const snw_node *node, const uint8_t *tree);

    // Writes to a saved state, or reads from one, whatever `weigh` cannot work out again. The node that it is read into
    // may have been edited since.
    void (*stream)(const snw_node *node, uint8_t *tree, snw_stream *stream);

    // The first version of a pack's graph section that has the kind. An older release then says that the pack is newer.
    snw_graph_version pack_version;
};

// Initialises a type. It takes every field, so a kind that leaves one out does not compile.
#define SNW_NODE_TYPE(compile, enter, weigh, phase_child, emit, held_poses, is_valid, stream, pack_version) \
    { compile, enter, weigh, phase_child, emit, held_poses, is_valid, stream, pack_version }

// NULL for a value that is not a kind.
const snw_node_type *snw_find_node_type(snw_node_kind kind);

// The node whose phase is the state's: one with a clock, a machine, or an empty one.
const snw_node *snw_phase_node(const snw_node *root, const uint8_t *tree);

// The float of the tree that a node's weight within its parent follows.
static inline float *snw_share_value(const snw_node *node, const uint8_t *tree) {
    return SNW_AT(float, tree, node->share.at);
}

static inline float snw_share_weight(const snw_node *node, const uint8_t *tree, float factor) {
    float value = *snw_share_value(node, tree);
    if (node->share.is_remainder)
        return 1 - snw_clamp(value, 0, 1) * factor;
    return value * factor;
}

// A node's weight within its state, as its events carry it.
static inline float snw_event_weight(const snw_node *node, const uint8_t *tree) {
    float weight = 1;
    for (; node->parent; node = node->parent)
        weight *= snw_share_weight(node, tree, node->share.event_factor);
    return weight;
}

// The same for root motion, where a masked node counts only as far as its mask covers the root's joint.
static inline float snw_root_weight(const snw_node *node, const uint8_t *tree) {
    float weight = 1;
    for (; node->parent; node = node->parent)
        weight *= snw_share_weight(node, tree, node->share.root_factor);
    return weight;
}

// The same for a clip, which every update asks for.
static inline float snw_member_weight(const snw_member *member, const uint8_t *tree) {
    if (member->weight_at != SNW_NONE)
        return *SNW_AT(float, tree, member->weight_at);
    return snw_root_weight(member->node, tree);
}

// Multiplies `speed` by those of the nodes from `node` up to, but without, `top`, which may be NULL.
static inline double snw_times_speeds(double speed, const snw_node *node, const snw_node *top, const float *params) {
    for (; node != top; node = node->parent) {
        float own = snw_operand_value(node->speed, params);
        if (own != 1)
            speed *= snw_intended_speed(own);
    }
    return speed;
}

// The first of the children that have the most weight. It serves as `phase_child` where each has a float of its own.
const snw_node *snw_heaviest_child(const snw_node *node, const uint8_t *tree);

// It serves as `held_poses` for any node that is a machine.
int32_t snw_machine_held_poses(const snw_node *node);

#endif
