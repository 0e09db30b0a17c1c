// Enemies that follow the hero.
#ifndef THIRD_PERSON_HORDE_H
#define THIRD_PERSON_HORDE_H

#include "third_person/hero.h"

enum { MOST_ENEMIES = 120 };

#define YARD 13.0f // from its middle to its walls

typedef struct enemy {
    snw_instance instance; // zero while its place is free
    snw_vec3 position;
    float yaw, speed;
    float risen; // out of the ground, from 0 to 1
    bool is_dying, is_sinking;
} enemy;

typedef struct horde {
    game_scene *scene;
    const terrain *ground;
    snw_graph *graph;
    int32_t speed, attack, dead; // parameters
    enemy enemies[MOST_ENEMIES];
    uint64_t seed;
    float until_spawn;
    int32_t slain;
} horde;

bool horde_create(horde *h, const char *graph_file, snw_report *report, snw_error *error);
void horde_destroy(horde *h);

// Call the first before the world's update, and the second after it.
void horde_steer(horde *h, const hero *player, float dt);
void horde_follow(horde *h, const hero *player, float dt);

#endif
