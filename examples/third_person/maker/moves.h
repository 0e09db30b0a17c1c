// The clips that the game needs beyond the mannequin's own.
#ifndef THIRD_PERSON_MOVES_H
#define THIRD_PERSON_MOVES_H

#include "characters/mannequin.h"

enum { MOVE_COUNT = 10 };

extern const motion moves[MOVE_COUNT];

#endif
