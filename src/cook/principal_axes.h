// The directions along which points spread most.
#ifndef SNW_COOK_PRINCIPAL_AXES_H
#define SNW_COOK_PRINCIPAL_AXES_H

#include "core/memory.h"

// `points` has `width` floats for each. It fills in their mean, and `width` unit vectors at right angles, in order of
// falling variance. A failure shows in the arena.
void snw_find_principal_axes(const float *points, int32_t count, int32_t width, float *mean, float *axes,
                             snw_arena *scratch);

#endif
