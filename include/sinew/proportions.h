/// Proportions: a body of its own for each instance of one graph. docs/bodies.md has examples.
///
/// An instance holds only the name of its proportions, and so do its snapshots and saved states. Give a name the same
/// values on every peer, since root motion depends on them. While the world has no proportions of that name, the
/// instance is posed as its rig was made.
#ifndef SINEW_PROPORTIONS_H
#define SINEW_PROPORTIONS_H

#include "sinew/graph_builder.h"
#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Makes proportions for a registered graph, or replaces those of that name, even the graph's own. Every instance that
/// has them changes at once. They last until they are removed or the graph leaves the world, and a hot reload keeps
/// them for the joints that the new rig has. It allocates only for a new name. A failure changes nothing.
SNW_API snw_status snw_world_set_proportions(snw_world *world, const snw_graph *graph, const snw_proportions_desc *desc,
                                             snw_error *error);

/// Undoes snw_world_set_proportions. If the graph was written with proportions of that name, those come back.
SNW_API snw_status snw_world_remove_proportions(snw_world *world, const snw_graph *graph, const char *name,
                                                snw_error *error);

/// Gives an instance proportions, at once: the graph's, or some from snw_world_set_proportions. "default" takes them
/// away. It does not allocate.
SNW_API snw_status snw_use_proportions(snw_world *world, snw_instance instance, snw_name_id proportions);

typedef struct snw_proportions_status {
    snw_name_id name; ///< That of "default" if it has none.
    float stride;     ///< The length of its legs over the rig's. Its root motion has been multiplied by this.
    snw_box bounds;   ///< The `bounds` of snw_graph_data, grown to hold this body.
} snw_proportions_status;

SNW_API snw_status snw_get_proportions(const snw_world *world, snw_instance instance, snw_proportions_status *out);

#ifdef __cplusplus
}
#endif

#endif
