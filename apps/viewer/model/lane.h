// One thing about a recorded instance, through all its frames. Only the frames in which it changes are kept.
#ifndef VIEWER_MODEL_LANE_H
#define VIEWER_MODEL_LANE_H

#include "sinew/event.h"
#include "sinew/graph.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lane_kind {
    LANE_DIFFERENCE, // a float, which is 1 where two replays differ
    LANE_MACHINE,    // a lane_mix. Its subject is the record of a layer, a nested machine or a match node.
    LANE_EVENT,      // a lane_event, for all the events and windows of one name
    LANE_ROOT,       // a lane_root
    LANE_PARAM,      // one float, or three. Its subject is the parameter.
} lane_kind;

#define LANE_FULL_WEIGHT 65535.0f

typedef struct lane_mix {
    int16_t state; // or SNW_NONE if the machine is not playing
    uint16_t count;
    int16_t states[SNW_MAX_FADES];
    uint16_t weights[SNW_MAX_FADES];
    uint16_t layer_weight;
} lane_mix;

typedef struct lane_event {
    float open_windows;
    float fired; // how many in this frame, windows that open included
    float time;  // of the last of those, in seconds into the frame
} lane_event;

typedef struct lane_root {
    float speed;
    snw_vec3 step;
    float turn;
} lane_root;

// Zeroed, it is a lane of differences that has none.
typedef struct lane {
    lane_kind kind;
    int32_t subject;
    const char *name;       // which lives as long as the replay
    const snw_graph *graph; // likewise
    size_t value_size;

    int32_t *frames; // from which each value holds
    char *values;
    int32_t count, capacity;
    float low, high; // of its numbers; for the root, of its speed
} lane;

void lane_free(lane *l);

// Frames come in order. It fails only for memory.
bool lane_put(lane *l, int32_t frame, const void *value);

// Of the value that holds in a frame; -1 before the first.
int32_t lane_index(const lane *l, int32_t frame);

// Index -1 gives a value that is empty: zeros, or a machine that is not playing.
const void *lane_value(const lane *l, int32_t index);

// How many floats, from the start of a value, are drawn as curves.
int32_t lane_curve_count(const lane *l);

// Fills an empty lane with where `l` differs from `other`, which may be of another graph, or NULL. It fails only for
// memory.
bool lane_compare(const lane *l, const lane *other, lane *differences);

// Its value in a frame, in a few words.
void lane_describe(const lane *l, int32_t frame, char *out, size_t size);

#ifdef __cplusplus
}
#endif
#endif
