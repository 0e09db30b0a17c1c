// A script is a list of commands, each with the frame before whose update it is given.
#ifndef CLI_SCRIPT_H
#define CLI_SCRIPT_H

#include "common/libraries.h"

#include "sinew/world.h"

typedef struct cli_script {
    struct script_command *commands; // in order of frame
    int32_t count;
} cli_script;

// These say what is wrong, and return false. Parsing changes `text`. `libraries` may be NULL.
bool cli_script_load(cli_context *cli, const char *path, const snw_graph *graph, const cli_libraries *libraries,
                     cli_script *out);
bool cli_script_parse(cli_context *cli, const char *path, char *text, const snw_graph *graph,
                      const cli_libraries *libraries, cli_script *out);
void cli_script_free(cli_script *script);

// Gives one frame's commands to each of the instances.
void cli_script_apply(const cli_script *script, int32_t frame, snw_world *world, const snw_instance *instances,
                      int32_t count);

#endif
