// The hero's weapons, and the blows that they deal. The graph decides which blow comes when.
#ifndef THIRD_PERSON_COMBAT_H
#define THIRD_PERSON_COMBAT_H

#include "third_person/hero.h"

typedef enum weapon { SWORD, MAUL, WEAPON_COUNT } weapon;

typedef struct combat {
    int32_t attack, parry, change, guarding, two_handed; // parameters
    int32_t striker;                                     // the layer that the last blow came from
    int32_t hand, back;                                  // sockets
    snw_name_id hit, exchange;                           // events
    weapon held;
    float damage; // of the blow that is landing, or 0
    int32_t blow; // counts them, so that each hurts an enemy once
} combat;

combat combat_create(const hero *h);

// Call the first before the world's update, and the second after it.
void combat_steer(const combat *c, const hero *h, const hero_orders *orders);
void combat_listen(combat *c, const hero *h);

// A weapon's placement, in the hand or on the back, with its length along Z.
snw_matrix combat_place(const combat *c, const hero *h, weapon which);

#endif
