// Where the points of a blend space lie. blend_space.c has the node, and gait.c those whose points are speeds.
#ifndef SNW_GRAPH_NODES_BLEND_SPACE_H
#define SNW_GRAPH_NODES_BLEND_SPACE_H

#include "graph/nodes/node.h"
#include "graph/nodes/triangulation.h"

// The axes are often in unlike units, such as metres a second and degrees, so each is scaled to run from 0 to 1.
typedef struct snw_space_axis {
    snw_operand value;
    double origin;
    double scale;
} snw_space_axis;

typedef struct snw_blend_space {
    snw_space_axis x;
    snw_space_axis y;
    snw_triangulation triangulation; // of no points in a gait, which has one in each clip set
} snw_blend_space;

// From the parameters' units to those of the triangulation.
static inline snw_point2 snw_place_in_space(const snw_blend_space *space, double x, double y) {
    return (snw_point2){(x - space->x.origin) * space->x.scale, (y - space->y.origin) * space->y.scale};
}

static inline float *snw_point_weights(const snw_node *node, const uint8_t *tree) {
    return snw_share_value(node->children[0], tree);
}

#endif
