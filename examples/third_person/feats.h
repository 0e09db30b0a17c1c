// The moves that meet a target: a lunge at an enemy, and a vault over a wall. The game finds the points, and the
// clips' warps take the root there.
#ifndef THIRD_PERSON_FEATS_H
#define THIRD_PERSON_FEATS_H

#include "third_person/horde.h"

#define LUNGE_GAP 1.2f // that a lunge leaves to its enemy

typedef struct feats {
    int32_t lunge, vault, goal, ledge, handhold, toward; // parameters
    int32_t layer;
    int32_t lunging, vaulting; // states
    float hips_height;         // of the hero as it stands, in metres
    int32_t prey;              // among the horde's enemies
} feats;

feats feats_create(const hero *h);

// Call it before hero_steer. It takes the orders that start a feat, and drops all others while one lasts.
void feats_steer(feats *f, hero *h, const horde *enemies, hero_orders *orders);

#endif
