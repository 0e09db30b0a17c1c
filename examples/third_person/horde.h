// Enemies that follow the hero.
#ifndef THIRD_PERSON_HORDE_H
#define THIRD_PERSON_HORDE_H

#include "third_person/combat.h"

enum { MOST_ENEMIES = 120 };

#define YARD 13.0f // from its middle to its walls

// All kinds are instances of one graph, and so one draw.
typedef struct enemy_kind {
    const char *set;
    float size, health;
    float slowest, fastest; // for the graph's "speed"
} enemy_kind;

typedef struct enemy {
    snw_instance instance; // zero while its place is free
    const enemy_kind *kind;
    snw_vec3 position;
    float yaw, speed, health;
    int32_t last_blow; // that hurt it
    float risen;       // out of the ground, up to 1; it is hidden below 0
    bool is_sinking;
} enemy;

typedef struct horde {
    game_scene *scene;
    const terrain *ground;
    snw_graph *graph;
    int32_t speed, attack, hurt, dead; // parameters
    snw_name_id punch, die;            // an event, and a state
    enemy enemies[MOST_ENEMIES];
    uint64_t seed;
    float until_spawn;
    int32_t slain;
} horde;

bool horde_create(horde *h, const char *graph_file, snw_report *report, snw_error *error);
void horde_destroy(horde *h);

// Call the first before the world's update, the second after it, and the third before drawing.
void horde_steer(horde *h, const hero *player, const combat *fight, float dt);
void horde_follow(horde *h, const hero *player, float dt);
void horde_choose_detail(const horde *h, const hero *player);

#endif
