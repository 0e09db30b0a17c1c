// The libraries that --library names, in a world.
#ifndef CLI_LIBRARIES_H
#define CLI_LIBRARIES_H

#include "common/cli.h"

#include "sinew/action.h"

typedef struct cli_library {
    const char *path; // which is its name in the world too
    snw_graph *graph;
} cli_library;

typedef struct cli_libraries {
    const snw_world *world;
    cli_library *items; // in the order given
    int32_t count;
} cli_libraries;

// Loads each, and adds it to the world for instances of `graph`. Returns a CLI status, and they must be freed either
// way.
int cli_libraries_load(cli_context *cli, const snw_graph *graph, snw_world *world, cli_libraries *out);
void cli_libraries_free(cli_libraries *libraries);

// A clip of the first library that has that name, or else of the graph. If there is none it gives zero, and offers all
// their names to the suggestion. `libraries` may be NULL.
snw_clip_key cli_find_playable_clip(const cli_libraries *libraries, const snw_graph *graph, cli_suggestion *wanted);

#endif
