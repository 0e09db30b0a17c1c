// The game: clear the table.
#ifndef HAND_TABLE_H
#define HAND_TABLE_H

#include "hand/animation.h"

enum { THINGS = 5 };

typedef struct table_game {
    game_scene *scene;
    hand player;
    thing things[THINGS];
    snw_instance table;
    int32_t left; // on the table
    float seconds, orbit;
} table_game;

#endif
