// sinew run: where each instance has walked to, and the plane that it stands on.
#ifndef CLI_RUN_GROUND_H
#define CLI_RUN_GROUND_H

#include "sinew/world.h"

// An instance's root motion so far. It adds up in double, so that a long run does not drift.
typedef struct root_path {
    double x, y, z, yaw;
} root_path;

// Adds the last update's root motion, and returns the sum as a matrix.
snw_matrix root_path_advance(root_path *path, const snw_world *world, snw_instance instance, snw_axes axes);

// Whether the graph has a modifier that works in world space. Any other makes no use of a placement.
bool graph_needs_placing(const snw_graph *graph);

// Of a plane that rises so many degrees toward the front of the axes, which is +Z if Y is up.
snw_vec3 slope_normal(double degrees, snw_axes axes);

// Gives every probe the point where its line meets a plane through the origin.
void answer_probes(snw_world *world, snw_vec3 normal);

#endif
