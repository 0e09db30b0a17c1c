// sinew run, with recordings: making one, printing one's trace, and comparing two.
#ifndef CLI_RUN_REPLAY_H
#define CLI_RUN_REPLAY_H

#include "common/cli.h"

// What has been recorded so far. It becomes a file at the end, whole or not at all.
typedef struct run_tape {
    uint8_t *bytes;
    size_t size, capacity;
} run_tape;

// These two do nothing without --record. Each of the three returns a CLI status.
int run_start_recording(cli_context *cli, snw_world *world, snw_instance instance, run_tape *tape);
int run_save_recording(cli_context *cli, snw_world *world, run_tape *tape);

// The first operand is a recording, and any second is a graph or another recording.
int run_replay(cli_context *cli);

#endif
