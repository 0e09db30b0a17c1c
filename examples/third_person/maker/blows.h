// The clips in which the hero holds a weapon. Each says where the weapon is, and the arms are solved to follow it.
#ifndef THIRD_PERSON_BLOWS_H
#define THIRD_PERSON_BLOWS_H

#include "characters/mannequin.h"

enum { BLOW_COUNT = 11 };

snw_clip *blow_bake(const snw_skeleton *skeleton, int32_t index, snw_error *error);

#endif
