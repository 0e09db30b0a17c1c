// The files that a command has read, as rules for Make or Ninja.
#ifndef CLI_DEPFILE_H
#define CLI_DEPFILE_H

#include "common/cli.h"

// Says what is wrong, and returns a CLI status. `target` is the output that depends on the files.
int cli_write_depfile(cli_context *cli, const char *path, const char *target);

#endif
