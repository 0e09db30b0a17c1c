// The player's character: a capsule that its animation moves.
#ifndef THIRD_PERSON_HERO_H
#define THIRD_PERSON_HERO_H

#include "game/terrain.h"

typedef struct hero_orders {
    snw_vec3 stick;   // in world space, up to 1 long
    snw_vec3 forward; // the camera's
    bool guards;      // faces forward and strafes
    bool jumps, attacks, parries, changes_weapon;
} hero_orders;

typedef struct hero {
    snw_world *world;
    const terrain *ground;
    snw_instance instance;
    int32_t ahead, aside, look, moving, airborne, jump, hurt; // parameters
    float scale, eye_height;                                  // of the model: its size in the game, and its own height
    snw_vec3 position, velocity;
    snw_vec3 gait; // the velocity that the legs are asked for, in its own frame
    float yaw, turning, glance;
    snw_matrix placement;
    bool is_airborne;
    bool is_vaulting; // its animation then takes it up and down too, and over walls
} hero;

// `character` is a model file to use in place of the graph's own, or NULL.
bool hero_create(hero *h, const char *graph_file, const char *character, snw_report *report, snw_error *error);

// Call the first before the world's update, the second after it, and the third after the last change of layout.
void hero_steer(hero *h, const hero_orders *orders, float dt);
void hero_follow(hero *h, float dt);
void hero_plant_feet(const hero *h);

void hero_flinch(const hero *h);

#endif
