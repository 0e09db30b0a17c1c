// What a networked game does when input arrives late, done in every frame: it goes back, and plays those ticks again.
#ifndef GAME_ROLLBACK_H
#define GAME_ROLLBACK_H

#include "game/game.h"

enum { ROLLBACK_MOST_TICKS = 60 };

typedef struct rollback rollback;

// For a session's `rollback`, which then owns it. The game must have a `state_size`.
rollback *rollback_create(int32_t ticks, snw_error *error);
void rollback_destroy(rollback *r);

// Steps the game, undoes that step and those before it, and makes them again.
void rollback_step(game_session *session, const game_input *input, float dt);

// The first thing that went wrong, after which the game only steps. NULL if nothing has.
const snw_error *rollback_fault(const rollback *r);

#endif
