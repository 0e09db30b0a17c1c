// A crowd that does not flatter caches: every clip of a model, a fifth of them fading, and 200 deaths a second.
#ifndef CLI_MIXED_H
#define CLI_MIXED_H

#include "sinew/world.h"

typedef struct mixed_crowd mixed_crowd;

mixed_crowd *mixed_create(const snw_model *model, int32_t count, snw_error *error);
void mixed_destroy(mixed_crowd *crowd);

// One frame at 60 Hz, on sinew or on plain C. `buffer` has room for every character.
void mixed_animate(mixed_crowd *crowd, snw_matrix *buffer);
void mixed_animate_plainly(mixed_crowd *crowd, snw_matrix *buffer);

#endif
