// The one change of basis: from a file's axes and unit to those that the caller asked for.
#ifndef SNW_IO_BASIS_H
#define SNW_IO_BASIS_H

#include "io/scene/scene.h"

// New axis i is old axis `source[i]` times `sign[i]`, and lengths are multiplied by `scale`.
typedef struct snw_basis {
    int32_t source[3];
    float sign[3];
    float handedness; // -1 for a mirror
    double scale;
} snw_basis;

// From right-handed Y up to `axes`.
snw_basis snw_basis_make(snw_axes axes, double scale);

snw_transform snw_basis_transform(const snw_basis *basis, snw_transform transform);

// Converts a valid scene in place. Fails if its basis is not a signed permutation.
bool snw_scene_convert(snw_import *import, snw_scene *scene);

void snw_reverse_winding(snw_scene_mesh *mesh);

#endif
