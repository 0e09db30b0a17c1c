// The ways in which the host shows a game.
#ifndef GAME_DISPLAY_H
#define GAME_DISPLAY_H

#include "game/replay.h"
#include "render/render.h"

bool display_evaluate(renderer *gpu, const game_scene *scene, snw_error *error);

// Draws what was last evaluated, with a caption at the top left and another at the bottom left.
void display_draw(renderer *gpu, const game_scene *scene, int32_t width, int32_t height, const char *top,
                  const char *bottom);

// Plays in a window until it closes.
bool display_window(game_session *session, snw_error *error);

// Replays with no display, and writes evenly spaced frames from `from` seconds on as one PNG.
bool display_sheet(game_session *session, const replay *script, float from, const char *path, snw_error *error);

#endif
