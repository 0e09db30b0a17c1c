// The clips that the game needs beyond the mannequin's own.
#ifndef THIRD_PERSON_MOVES_H
#define THIRD_PERSON_MOVES_H

#include "characters/mannequin.h"

enum { MOVE_COUNT = 10, GESTURE_COUNT = 9, MONSTER_COUNT = 6 };

extern const motion moves[MOVE_COUNT], gestures[GESTURE_COUNT], monsters[MONSTER_COUNT];

// Rises to 1 at `peak`, and is 0 again at `to`.
static inline float pulse(float phase, float from, float peak, float to) {
    return ease(phase, from, peak) - ease(phase, peak, to);
}

#endif
