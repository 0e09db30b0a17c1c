// Stride and orientation warping, as far as an update takes it. graph/modifiers/stride.c has the pose's part.
#ifndef SNW_GRAPH_UPDATE_STRIDE_H
#define SNW_GRAPH_UPDATE_STRIDE_H

#include "graph/instance.h"

// Along the ground: to the front, and along up x front.
typedef struct snw_ground_vector {
    float ahead, aside;
} snw_ground_vector;

// A linear map of the ground, as what it adds to a point. So zeros change nothing, and maps blend by their weights.
typedef struct snw_stride_map {
    snw_ground_vector per_ahead, per_aside;
    float turn; // of the feet, in radians
} snw_stride_map;

enum { SNW_STRIDE_MAP_FLOATS = sizeof(snw_stride_map) / sizeof(float) };

// A cycle travels at most this many times as fast as its clip.
#define SNW_FASTEST_STRIDE 2.0f

#define SNW_SLOWEST_CADENCE 0.6f
#define SNW_FASTEST_CADENCE 1.4f

// What a cycle's rate is multiplied by. A new instance has 0 there, and a snapshot may have anything.
static inline float snw_cadence(const float *params, int32_t cadence_at) {
    return snw_clamp(1 + params[cadence_at], SNW_SLOWEST_CADENCE, SNW_FASTEST_CADENCE);
}

struct snw_stride_control {
    snw_point_operand velocity;
    snw_operand weight;
    bool in_world_space;
    int32_t map_at; // among the instance's floats
};

// The first layer counts even without root motion, since its cycles may play in place.
static inline bool snw_layer_strides(const snw_graph *graph, const snw_layer *layer) {
    return !layer->is_additive && (layer == graph->layers || layer->moves_root);
}

// For a state that is a cycle, once its weights have been resolved.
void snw_choose_cadence(const snw_animator *animator, snw_playing playing);

// Works out the map for the pose that the update has ended in, and applies it to the update's root motion. It comes
// before the placement is moved.
void snw_warp_stride(const snw_animator *animator);

#endif
