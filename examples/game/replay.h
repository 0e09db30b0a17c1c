// Input without a player, at a fixed step.
#ifndef GAME_REPLAY_H
#define GAME_REPLAY_H

#include "game/game.h"

enum { REPLAY_RATE = 60, REPLAY_MOST_SECONDS = 3600 };

// The input of each frame. Give it back with free().
typedef struct replay {
    int32_t frame_count;
    game_input frames[];
} replay;

// Each line of a script is `SECONDS CONTROL VALUE`, in order of time, and the last is `SECONDS end`. A control is
// right, forward, orbit or one of the game's buttons, and keeps its value until another line changes it.
replay *replay_load(const char *path, snw_error *error);

// Someone who changes their mind about twice a second.
replay *replay_random(uint64_t seed, float seconds, snw_error *error);

#endif
