// sinew run --json: a line for each frame of one instance.
#ifndef CLI_RUN_JSON_H
#define CLI_RUN_JSON_H

#include "cli/run_ground.h"
#include "common/json.h"
#include "common/libraries.h"

#include "sinew/world.h"

typedef struct frame_printer {
    cli_context *cli;
    const snw_graph *graph;
    const cli_libraries *libraries;

    // The joints to print.
    char *joint_names; // one after another, each terminated
    int32_t *joints;
    snw_matrix *matrices;
    int32_t joint_count;

    root_path root;
} frame_printer;

// `joint_list` is "A,B", or NULL. Returns a CLI status, and the printer must be destroyed either way.
int frame_printer_create(frame_printer *printer, cli_context *cli, const snw_graph *graph,
                         const cli_libraries *libraries, const char *joint_list);
void frame_printer_destroy(frame_printer *printer);

// Call one of these once after every update, since they also add up the root motion. The second returns a CLI status.
json_t *frame_printer_describe(frame_printer *printer, snw_world *world, snw_instance instance, int32_t frame,
                               double seconds);
int frame_printer_print(frame_printer *printer, snw_world *world, snw_instance instance, int32_t frame, double seconds);

#endif
