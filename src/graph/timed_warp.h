// One of a clip's warps, with its times in ticks. graph/update/warp.c plays it.
#ifndef SNW_GRAPH_TIMED_WARP_H
#define SNW_GRAPH_TIMED_WARP_H

#include "sinew/event.h"
#include "sinew/graph_builder.h"

// What a warp corrects, each at its own pace.
typedef enum snw_warp_channel { SNW_WARP_GROUND, SNW_WARP_HEIGHT, SNW_WARP_TURN, SNW_WARP_CHANNELS } snw_warp_channel;

enum { SNW_WARP_PIECES = 32 };

typedef struct snw_timed_warp {
    const snw_warp *desc;
    int64_t start;
    int64_t end;
    float limit;
    bool moves; // it has a `to`
    bool turns; // it has a `face`
    // The share of the correction that is still to be made, at even steps through the window. It falls from 1 to 0.
    float left[SNW_WARP_CHANNELS][SNW_WARP_PIECES + 1];
    snw_event_detail missed;
} snw_timed_warp;

#endif
