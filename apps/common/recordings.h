// Opening the recordings that commands are given.
#ifndef CLI_RECORDINGS_H
#define CLI_RECORDINGS_H

#include "common/cli.h"

bool cli_is_recording(const char *path);

// It warns of a recording that is cut. On failure it says why and returns NULL. `desc` may be NULL.
snw_replay *cli_load_replay(cli_context *cli, const char *path, const snw_replay_desc *desc);

void cli_warn_of_cut(cli_context *cli, const char *path, const snw_replay *replay);

// Warns if the frames that have been played did not match the recording's snapshots.
void cli_warn_of_straying(cli_context *cli, const char *path, const snw_replay *replay);

#endif
