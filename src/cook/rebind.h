// Moving a mesh's vertices from one skeleton's binds to another's, by the names of their joints.
#ifndef SNW_COOK_REBIND_H
#define SNW_COOK_REBIND_H

#include "asset/mesh.h"

typedef struct snw_rebinder {
    snw_arena *arena;
    const snw_skeleton *from, *to;
    bool goes_by_axes;        // a vertex keeps its place in its joint's own space, and not in the model's
    int32_t *first_bind;      // of each joint of `to`, or SNW_NONE
    int32_t *twins;           // for each joint of `from`, that of `to` which stands for it, or SNW_NONE
    bool *has_mesh_namesake;  // for each joint of `from`, whether a node outside the skin has its name
    bool *has_bind;           // for each joint of `from`
    struct rebound_bind *map; // for each bind of `from`, as the last mesh uses it
    snw_error *error;
} snw_rebinder;

// Its memory is the arena's. It fails if the skeletons differ too much to say where a vertex belongs.
bool snw_rebinder_start(snw_rebinder *rebinder, const snw_skeleton *from, const snw_skeleton *to, snw_arena *arena,
                        snw_error *error);

// Gives `out`, a copy of the mesh's descriptor, vertices and morph offsets for the other skeleton.
bool snw_rebind_vertices(snw_rebinder *rebinder, const snw_mesh *mesh, snw_mesh_desc *out);

#endif
