// Clips that the hero's graph knows nothing of, as downloadable ones would be.
#ifndef THIRD_PERSON_EMOTES_H
#define THIRD_PERSON_EMOTES_H

#include "third_person/hero.h"

// Plays an emote by its number, counted round the library. The first call loads that. The graph cuts the emote short
// when the hero moves or fights.
bool emotes_play(const hero *h, const char *library_file, int32_t number, snw_error *error);

#endif
