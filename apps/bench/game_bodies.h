// Proportions for a crowd of mannequins, as its players would choose them.
#ifndef CLI_GAME_BODIES_H
#define CLI_GAME_BODIES_H

#include "sinew/world.h"

// Makes a body for each ten instances, and deals them out so that no two neighbours share one.
bool game_give_bodies(snw_world *world, const snw_graph *graph, const snw_instance *instances, int32_t count,
                      snw_error *error);

#endif
