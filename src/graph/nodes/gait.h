// A gait is a blend space whose parameters are a speed or a velocity: some point lies at its clip's own, or the space
// is to match them. Both depend on the clips and on the instance's proportions, which other nodes never see.
#ifndef SNW_GRAPH_NODES_GAIT_H
#define SNW_GRAPH_NODES_GAIT_H

#include "graph/nodes/blend_space.h"

struct snw_speed_space {
    const snw_node *node;
    int32_t index; // among the graph's
    bool has_own_speeds;
    // If it matches speed, each point's speed is a float of the instance, and these are the speeds as written.
    const snw_operand *speeds;
};

bool snw_is_gait(const snw_node *space);

// For such a blend space, once its children have been compiled.
void snw_compile_gait(snw_graph_builder *builder, snw_node *node, const snw_node_context *context);

// Gives a clip set the points of each gait. It is safe to play even after a fault.
void snw_place_gaits(snw_clip_set *set, const snw_graph *graph, snw_arena *arena, snw_faults *faults);

// Resolves the weights and speeds of the points of a state's gaits, after those of its other nodes.
void snw_weigh_gaits(const snw_animator *animator, snw_playing playing);

// The mean velocity of a state's own clips, at their weights and speeds.
snw_vec3 snw_state_velocity(const snw_animator *animator, snw_playing playing);

// Notes what the instance's proportions multiply its travel by, or 0 for none.
void snw_set_gait_scale(const snw_animator *animator, float stride);

#endif
