// Bending root motion, so that the root meets a clip's targets. warp.c explains it.
#ifndef SNW_GRAPH_UPDATE_WARP_H
#define SNW_GRAPH_UPDATE_WARP_H

#include "graph/update/step.h"

// Where the root goes if it follows the clips that have warps, one after another.
typedef struct snw_warp_track {
    snw_motion root;                   // from the start of the update
    snw_motion unbent;                 // those clips' own motion, from the start of the part
    double until;                      // seconds into the update
    float absorbed[SNW_WARP_CHANNELS]; // seconds of the part whose other motion the warps have made up for
    bool is_bent;
} snw_warp_track;

// One update of an instance whose graph bends its root. Motions are before any proportions scale them.
typedef struct snw_warping {
    snw_motion root;      // where the earlier parts have left it
    double start;         // of the part in hand, in seconds
    float stride;         // what its proportions multiply its root motion by
    snw_warp_track track; // in hand
    snw_warp_track bent;  // the last that a warp has bent
} snw_warping;

// One pass forward through a clip that has warps.
typedef struct snw_warp_pass {
    const snw_state *state;
    const snw_timed_clip *clip;
    int64_t from; // ticks of the clip
    int64_t to;
    double start;    // seconds into the update
    double per_tick; // of the clip
} snw_warp_pass;

// Whether the warps of a member's clip apply now.
bool snw_member_may_warp(const snw_step *step, const snw_span *span, const snw_member *member, const uint8_t *tree);

// Whether an entry that is no longer current has been left early, and not at the end that was written for it.
bool snw_is_cancelled(const snw_graph *graph, const snw_fade_stack *stack, int32_t index);

void snw_bend_pass(snw_step *step, const snw_warp_pass *pass);

// Ticks until the next change in any machine, from 1 up to `limit`.
int64_t snw_find_warp_part(const snw_step *step, int64_t limit);

// Forgets the tracks that have been laid in this part.
void snw_drop_warps(snw_warping *warping);

// Ends a part that lasted so many ticks, and in which the layers moved the root by `motion`.
void snw_end_warp_part(snw_step *step, snw_motion motion, int64_t ticks);

#endif
