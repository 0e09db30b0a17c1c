// A clip as a graph plays it: with its times in ticks, and all that its events tell. Each graph has one for each of its
// clips, which its sets share.
#ifndef SNW_GRAPH_TIMED_CLIP_H
#define SNW_GRAPH_TIMED_CLIP_H

#include "graph/root_path.h"
#include "graph/timed_warp.h"
#include "sinew/event.h"
#include "sinew/graph.h"

typedef struct snw_timed_event {
    const char *name;
    int64_t start;
    int64_t end;
    uint32_t window;                 // its bit among the clip's open windows, or 0 for an instant
    const snw_event_detail *details; // two: for a state that is current, and for one that is leaving
} snw_timed_event;

typedef struct snw_timed_clip {
    const snw_clip *clip;
    snw_pose *reference;    // of an additive clip
    const uint8_t *growing; // as in a joint set, if it is additive and grows some joint out of nothing; else NULL
    const snw_timed_event *events;
    int32_t event_count;
    int32_t index; // among its owner's clips
    const snw_graph *owner;
    int64_t length;
    int64_t loop_start;
    snw_root_path root_path;
    snw_vec3 velocity; // over the ground: the mean of its root motion, or what it seems to have if it plays in place
    bool has_windows;
    int32_t warp_count;
    const snw_timed_warp *warps;
    const snw_name_id *curve_ids; // of the clip's curves
    snw_event_detail detail;      // for the end of a shot
} snw_timed_clip;

static inline bool snw_moves_root(const snw_timed_clip *clip) {
    return clip->root_path.moves || clip->warp_count > 0;
}

static inline void snw_add_growing(const snw_timed_clip *clip, int32_t group_count, uint8_t *growing) {
    for (int32_t g = 0; clip->growing && g < group_count; g++)
        growing[g] |= clip->growing[g];
}

#endif
