// Giving a match node what a player's stick asks for.
#ifndef VIEWER_MODEL_STEERING_H
#define VIEWER_MODEL_STEERING_H

#include "sinew/match.h"

#ifdef __cplusplus
extern "C" {
#endif

// Directions are in world space, along the ground, and no longer than 1.
typedef struct steering_input {
    snw_vec3 move;
    snw_vec3 face; // or zero
    bool runs;
    bool holds_facing;
} steering_input;

typedef struct steering {
    float walk_speed, run_speed;
    bool is_active;       // the last input asked for something
    snw_vec3 held_facing; // or zero
} steering;

// The match node that is playing, or else the graph's first. NULL if it has none.
const snw_node_desc *find_match_node(const snw_world *world, snw_instance instance);

// Whether it has parameters for a stick to set.
bool can_steer(const snw_node_desc *match);

// The first instance leads. While nothing is asked for it leaves the parameters alone, for their own controls.
void steer(steering *s, steering_input input, snw_world *world, const snw_instance *instances, int32_t count);

#ifdef __cplusplus
}
#endif
#endif
