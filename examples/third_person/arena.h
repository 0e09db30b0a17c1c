// The game: a yard with stairs and walls, and a horde.
#ifndef THIRD_PERSON_ARENA_H
#define THIRD_PERSON_ARENA_H

#include "third_person/feats.h"

typedef struct arena_game {
    game_scene *scene;
    hero player;
    combat fight;
    feats moves;
    horde enemies;
    snw_instance scenery, weapons[WEAPON_COUNT];
    snw_model *armoured; // the hero as it is drawn with the maul, or NULL for another character
    int32_t emotes;      // played so far
    snw_error emote_fault;
} arena_game;

#endif
