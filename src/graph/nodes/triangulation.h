// The geometry of a blend space. Its points are cut into triangles, so that at most three ever play. Outside them, and
// where all the points lie on one line, the weights are those of the nearest place on the outline.
#ifndef SNW_GRAPH_NODES_TRIANGULATION_H
#define SNW_GRAPH_NODES_TRIANGULATION_H

#include "core/memory.h"

// Within the unit square, a distance or a weight below this counts as none.
#define SNW_FLAT 1e-6

typedef struct snw_point2 {
    double x;
    double y;
} snw_point2;

typedef struct snw_triangulation {
    const snw_point2 *points;
    struct snw_triangle *triangles;
    struct snw_outline_edge *outline;
    struct snw_line_point *line; // the points in order, if there are several and all have y = 0; else NULL
    int32_t point_count;
    int32_t triangle_count;
    int32_t outline_count;
} snw_triangulation;

static inline double snw_squared_distance2(snw_point2 a, snw_point2 b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

// It keeps `points`, which are distinct, in the unit square, and at most SNW_MAX_POINTS. A failure shows in the arena.
snw_triangulation snw_triangulate(const snw_point2 *points, int32_t count, snw_arena *arena);

// Three indices of points.
const uint8_t *snw_triangle_corners(const snw_triangulation *space, int32_t triangle);

// Writes the weight of each point.
void snw_weigh_points(const snw_triangulation *space, snw_point2 at, float *weights);

#endif
