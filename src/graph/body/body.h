// A body is proportions in the form that the kernels read, which kernels/body_plan.h draws. A figure is what all the
// bodies of one graph share.
#ifndef SNW_GRAPH_BODY_BODY_H
#define SNW_GRAPH_BODY_BODY_H

#include "graph/body/proportions.h"
#include "graph/graph.h"
#include "pose/anatomy.h"

// The graph's hierarchy plan for a level, but that it never folds away a joint which a body moves in each pose.
typedef struct snw_figure_level {
    snw_hierarchy_plan plan;
    snw_bind_stretch *stretches; // for its binds and sockets
    bool *is_chained;            // by joint
    const snw_group *still;      // which the others hold
    uint32_t first_matrix;       // where its matrices lie in a body, in floats
    uint32_t matrices_end;
} snw_figure_level;

typedef struct snw_figure {
    const snw_graph *graph;
    snw_anatomy anatomy;
    snw_body_plan plan;
    snw_figure_level levels[SNW_POSE_LEVELS];
    float front_from;     // an ankle that is farther forward than this is a front leg's
    uint32_t sockets_at;  // where a body has each socket's offset from its own joint
    uint32_t float_count; // of a body
    snw_matrix *scratch;  // by joint, for making a body
} snw_figure;

// figure.c. A failure shows in the arena.
void snw_make_figure(snw_figure *figure, const snw_graph *graph, snw_arena *arena);

static inline bool snw_is_front_leg(const snw_figure *figure, const snw_rest_leg *leg) {
    const snw_skeleton *skeleton = figure->graph->skeleton;
    return snw_vec3_dot(snw_rest_position(skeleton, leg->ankle), skeleton->body.front) > figure->front_from;
}

// body.c. The first writes a body's floats, and allocates nothing.
void snw_make_body(const snw_figure *figure, const snw_joint_measures *measures, float *floats);

// A bind's inverse matrix, with its joint's length and width.
snw_matrix snw_stretched_bind(const snw_figure *figure, const snw_joint_measures *measures, const snw_bind *bind);

// The graph's bounds, grown to hold a body.
snw_box snw_body_bounds(const snw_figure *figure, const snw_joint_measures *measures, float stride);

#endif
