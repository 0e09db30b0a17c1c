// A recording at one of its frames, and beside it perhaps the same calls on another graph.
#ifndef VIEWER_MODEL_REWINDER_H
#define VIEWER_MODEL_REWINDER_H

#include "viewer/model/reasons.h"
#include "viewer/model/survey.h"
#include "viewer/watch.h"

#include "sinew/io.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SIDE_RECORDED, SIDE_EDITED, SIDE_COUNT };

typedef struct replay_side {
    snw_replay *replay;
    const snw_replay_info *info;
    int32_t instance;
    survey frames;
    reason_list reasons; // of the frame that it is at
    bool is_surveying;
    int32_t wanted_frame;
} replay_side;

typedef struct rewinder {
    char *path;
    snw_load_desc load;
    watch_list file;
    replay_side *sides[SIDE_COUNT]; // the second is NULL until a graph is tried
    snw_graph *tried;               // that graph
    int32_t replaced;               // the instance whose graph it replaces
    int32_t instance;               // that is looked at
    lane differences;               // between the sides
    int32_t frame;
    double clock; // the time that playing has come to, which may be within a frame
} rewinder;

// It is at the first frame. What `load` points to must last as long.
rewinder *rewinder_open(const char *path, const snw_load_desc *load, int32_t instance, snw_error *error);
void rewinder_close(rewinder *r);

// These two play the whole recording, and come back to the frame. On failure nothing changes.
bool rewinder_try_graph(rewinder *r, const snw_graph *graph, snw_error *error);
bool rewinder_choose_instance(rewinder *r, int32_t instance, snw_error *error);

// The frame is clamped.
void rewinder_seek(rewinder *r, int32_t frame);

// Goes on by so many seconds of the game's time.
void rewinder_play(rewinder *r, double seconds);

// The nearest frame, in the direction of `step`, at which the sides begin to differ. SNW_NONE if there is none.
int32_t rewinder_find_parting(const rewinder *r, int32_t frame, int32_t step);

// Where the instance is, in the game's world.
snw_matrix side_placement(const replay_side *side);

static inline snw_instance side_instance(const replay_side *side) {
    return side->info->instances[side->instance];
}

static inline bool rewinder_is_at_end(const rewinder *r) {
    return r->frame == r->sides[SIDE_RECORDED]->frames.last_frame;
}

static inline int32_t rewinder_side_count(const rewinder *r) {
    return r->sides[SIDE_EDITED] ? 2 : 1;
}

#ifdef __cplusplus
}
#endif
#endif
