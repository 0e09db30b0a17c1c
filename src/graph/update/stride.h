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

// A stride is at most this many times the clip's own.
#define SNW_LONGEST_STRIDE 2.0f

struct snw_stride_control {
    snw_point_operand velocity;
    snw_operand weight;
    bool in_world_space;
    int32_t map_at; // among the instance's floats
};

// Works out the map for the pose that the update has ended in, and applies it to the update's root motion. It comes
// before the placement is moved. `scale` is what the instance's proportions multiply its travel by, or 0 for none.
void snw_warp_stride(const snw_animator *animator, float scale);

#endif
