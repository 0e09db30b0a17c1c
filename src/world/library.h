// A graph whose clips the instances of others can play.
#ifndef SNW_WORLD_LIBRARY_H
#define SNW_WORLD_LIBRARY_H

#include "graph/repertoire.h"
#include "sinew/world.h"
#include "world/clip_table.h"

typedef struct snw_library {
    struct snw_library *next;
    const char *name;
    snw_graph *graph;
    snw_clip_id *clip_ids; // in the world's table
    int32_t *clip_indices; // the same without their generations
    const snw_shot_clip *shot_clips;
    snw_arena arena;
} snw_library;

#define SNW_NOT_A_GRAPH "this is a library, which has no layers to play; give it to snw_world_add_library"
#define SNW_HOW_TO_RETARGET \
    "name the instance's rig as the library's \"rig\", or pass the library to snw_graph_retarget"

// Destroys one, and all that follow it.
void snw_destroy_libraries(snw_library *first);

// NULL, with a suggestion in the error, if there is none of that name.
snw_library *snw_find_library(const snw_world *world, const char *name, snw_error *error);

#endif
