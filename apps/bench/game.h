// Whole frames as a game runs them: parameters, the update, events, root motion, placements, probes and the matrices.
#ifndef CLI_GAME_H
#define CLI_GAME_H

#include "common/cli.h"
#include "common/json.h"

// Times a crowd of `count` and then a few heroes, on the graph at `path`, which may also be "mannequin". Each
// workload is added to `*results`, or printed as a row of a table if `results` is NULL.
int game_bench(cli_context *cli, const char *path, int32_t count, json_t **results);

#endif
