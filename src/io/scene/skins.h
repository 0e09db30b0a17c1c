// Gathers the skins of a scene's meshes into one list of binds, and rewrites their vertices to index it.
#ifndef SNW_IO_SKINS_H
#define SNW_IO_SKINS_H

#include "io/scene/scene.h"

// Weights that sum to 1 within this are only rounded, and are left as they are.
#define SNW_WEIGHT_TOLERANCE 2e-4

typedef struct snw_skins {
    snw_bind *binds; // each different one once, in order of first use, with radii
    int32_t bind_count;
    snw_mesh_desc *meshes; // one for each of the scene's, lacking only the skeleton
} snw_skins;

// `joints` gives each node's joint.
bool snw_gather_skins(snw_import *import, const snw_scene *scene, const int32_t *joints, snw_skins *out);

#endif
