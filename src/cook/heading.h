// Which way a body faces as it moves, even while it tumbles.
#ifndef SNW_COOK_HEADING_H
#define SNW_COOK_HEADING_H

#include "core/geometry.h"
#include "sinew/skeleton.h"

// Whether a turn leaves the up axis near enough to where it was for its yaw to mean a change of heading.
bool snw_stays_upright(snw_quat turn, snw_axes axes);

// Writes the change of heading since the first of `count` rotations in model space, in radians and with whole turns
// kept. `rest` is the same joint's rotation at rest.
void snw_find_headings(const snw_quat *rotations, int32_t count, snw_quat rest, snw_axes axes, float *headings);

#endif
