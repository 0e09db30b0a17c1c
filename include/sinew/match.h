/// Seeing what motion matching has chosen. A graph's `match` node does the matching, as docs/matching.md explains.
#ifndef SINEW_MATCH_H
#define SINEW_MATCH_H

#include "sinew/graph_builder.h"
#include "sinew/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The root in a third of a second, in two thirds and in a whole one. It is in the character's model space.
typedef struct snw_match_path {
    snw_vec3 places[SNW_MATCH_PLACES];
    snw_vec3 facings[SNW_MATCH_PLACES];
} snw_match_path;

typedef struct snw_match_status {
    int32_t state; ///< That of the take which is playing, or SNW_NONE if no match node is in a current state.
    float time;    ///< In that take.
    int32_t tag;
    snw_match_path wanted;
    snw_match_path chosen; ///< The take's own, before steering.
    /// By snw_match_feature. The path's and the facings' are between those two paths. The joints' are between the two
    /// frames of the last jump.
    float costs[SNW_MATCH_FEATURE_GROUPS];
} snw_match_status;

/// Describes the first match node that is in a current state. It poses nothing.
SNW_API snw_status snw_get_match(const snw_world *world, snw_instance instance, snw_match_status *out);

/// Adds a note to `report` for the speeds, and for the turns, that the takes of each match node do not cover.
SNW_API void snw_graph_note_coverage(const snw_graph *graph, snw_report *report);

#ifdef __cplusplus
}
#endif
#endif
