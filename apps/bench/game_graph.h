// The graph of the game workloads, for the mannequin.
#ifndef CLI_GAME_GRAPH_H
#define CLI_GAME_GRAPH_H

#include "sinew/graph.h"

// A speed blend with a sprint, a masked gesture and an additive sway. With IK it also plants its feet and looks.
snw_graph *game_graph_create(const snw_model *mannequin, bool has_ik, snw_error *error);

#endif
