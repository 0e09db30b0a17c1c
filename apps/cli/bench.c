#include "cli/cli.h"
const cli_command cli_bench = {.name = "bench"};
