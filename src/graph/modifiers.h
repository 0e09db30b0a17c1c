// The solvers that a graph runs after its layers.
#ifndef SNW_GRAPH_MODIFIERS_H
#define SNW_GRAPH_MODIFIERS_H

#include "graph/graph.h"

enum { SNW_MOST_LEGS = 32 };

// Springs and foot locks need what came before. That is kept apart from an instance's state, since it depends on when
// poses were evaluated. Each modifier's own history follows this.
typedef struct snw_history {
    snw_matrix world;
    int64_t ticks; // since the solvers last ran
} snw_history;

typedef struct snw_modifier {
    snw_modifier_kind kind;
    snw_operand weight;
    snw_operand target[3], pole[3];
    union {
        snw_two_bone two_bone;
        snw_aim aim;
        snw_chain chain;
        snw_spring spring;
        snw_feet feet;
    };
    int32_t history_at;
    int32_t first_probe;
} snw_modifier;

// Forgets the motion of springs and the places of feet, and keeps the world matrix.
void snw_history_reset(const snw_graph *graph, snw_history *history);

// `pose` must be complete. `history` is NULL if the graph needs none, and `probes` if none have been answered.
void snw_run_modifiers(const snw_graph *graph, const float *params, snw_history *history,
                       const snw_ground_probe *probes, snw_pose *pose);

// Writes the graph's ground probes. It changes the pose by the solvers that need no history.
void snw_make_probes(const snw_graph *graph, const float *params, const snw_history *history, snw_pose *pose,
                     snw_ground_probe *probes);

#endif
