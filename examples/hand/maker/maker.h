// What the parts of the program that generates the hand share. It is a right hand, palm down, that faces +Z.
#ifndef HAND_MAKER_H
#define HAND_MAKER_H

#include "game/game.h"

enum { THUMB, INDEX, MIDDLE, RING, LITTLE, FINGERS };
enum { PALM, WRIST, WRIST_END, FIRST_FINGER, FINGER_JOINTS = 4, JOINTS = FIRST_FINGER + FINGERS * FINGER_JOINTS };

// Part 0 is the knuckle, and 3 the tip.
static inline int32_t finger_joint(int32_t finger, int32_t part) {
    return FIRST_FINGER + finger * FINGER_JOINTS + part;
}

snw_model *make_rig(snw_error *error);
bool write_clips(const snw_skeleton *skeleton, const char *folder, snw_error *error);

#endif
