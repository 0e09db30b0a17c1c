// The choices of random nodes. Each is a hash of the instance's seed, the node and how many choices that node has made,
// so no node's depend on another's, or on the size of a step.
#ifndef SNW_GRAPH_UPDATE_CHOICE_H
#define SNW_GRAPH_UPDATE_CHOICE_H

#include "graph/instance.h"

// It outlasts the node's state, so that the next entry starts with another option.
typedef struct snw_last_choice {
    uint32_t count;
    uint32_t option; // if `count` is not 0
} snw_last_choice;

typedef struct snw_choices {
    uint64_t seed;
    snw_last_choice last[]; // by a machine's `choice`
} snw_choices;

// Match nodes use it too, to spread their searches over the frames.
static inline bool snw_keeps_seed(const snw_graph *graph) {
    return graph->chooser_count > 0 || graph->matcher_count > 0;
}

// NULL if the graph keeps no seed.
static inline snw_choices *snw_choices_of(const snw_animator *animator) {
    return snw_keeps_seed(animator->graph) ? SNW_AT(snw_choices, animator->bytes, animator->graph->choices_at) : NULL;
}

// Random bits that depend on the seed alone.
uint64_t snw_draw_from_seed(const snw_animator *animator);

// For an instance that has had no update, it decides the first choices too.
void snw_set_choice_seed(const snw_animator *animator, uint64_t seed);

// The state that a random node would go on to from `current`, which is NULL when it is entered.
const snw_state *snw_next_choice(const snw_animator *animator, const snw_machine *machine, const snw_state *current);

// Call it when one of a random node's states is entered.
void snw_note_choice(const snw_animator *animator, const snw_state *chosen);

// As if no node of the layer had made any.
void snw_forget_choices(const snw_animator *animator, int32_t layer);

#endif
