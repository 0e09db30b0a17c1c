// The game: a yard with stairs and walls, and a horde.
#ifndef THIRD_PERSON_ARENA_H
#define THIRD_PERSON_ARENA_H

#include "third_person/horde.h"

typedef struct arena_game {
    game_scene *scene;
    hero player;
    horde enemies;
    snw_instance scenery, sword;
} arena_game;

#endif
