// Random graphs over the figure of make_body. Every clip loops smoothly and keeps the hips' x within -1..1, so the pose
// can only jump if the graph makes it.
#ifndef TESTS_RANDOM_GRAPHS_H
#define TESTS_RANDOM_GRAPHS_H

#include "support/support.h"

#include "sinew/sinew.h"

// The parameters that every random graph has.
enum { PARAM_P, PARAM_Q, PARAM_GO, PARAM_FLAG };

typedef struct graph_recipe {
    uint64_t seed;
    bool is_smooth; // no cuts, so that the pose is continuous
    bool is_timed;  // only what does not depend on the size of a step
    bool
        has_gaps; // with `is_timed`: empty nodes and a clip of no length, in place of transitions that wait for a phase
    bool is_rich; // also deeper nesting, speeds from parameters, selects, custom blends, upper root motion, modifiers
    bool is_deep; // the first layer has machines nested three deep, two in each, whose fades can fill its pool
    bool has_actions;   // slots, random nodes, the sets "A" and "B", a held trigger; if not timed, curves and calls too
    bool has_creature;  // with `is_rich`: feet that lean the body, and have a long leg
    bool has_bodies;    // the proportions "lanky" and "squat"
    bool has_phases;    // some nodes take theirs from "p" or "q"
    bool has_matching;  // match nodes, whose takes no set swaps
    snw_report *report; // or NULL
} graph_recipe;

extern const snw_proportions_desc lanky_proportions;
extern const snw_blend_op random_graph_op;

// The rig and the clips that the graphs play.
snw_model *make_random_graph_model(void);

// The same clips, "c0" to "c5" and the additive "d0" and "d1", each under the name of another.
snw_graph *make_random_graph_library(const snw_model *model);

// These draw from the recipe's seed.
snw_graph *make_random_graph(const snw_model *model, graph_recipe *recipe);
float random_fade(graph_recipe *recipe);

#endif
