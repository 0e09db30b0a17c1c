// Clips that are hard to keep small and fast, each made from an ordinary one and timed beside it.
#ifndef CLI_AWKWARD_H
#define CLI_AWKWARD_H

#include "common/cli.h"

#include "sinew/clip.h"

// Prints a table, or JSON with --json. Each case is played by a crowd of `count`.
int awkward_bench(cli_context *cli, const snw_clip *clip, int32_t count);

#endif
