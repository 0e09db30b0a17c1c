/// What an update has to tell: the events of clips, and changes of state.
#ifndef SINEW_EVENT_H
#define SINEW_EVENT_H

#include "sinew/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Names an instance of one world until it is killed, and never another afterwards. Zero names none.
typedef struct snw_instance {
    uint64_t id;
} snw_instance;

/// A name as a number: that of an event, a curve, a set, a morph or a clip. It is a hash, and so is the same in every
/// graph, world and release. Look it up once, and compare `hash`.
typedef struct snw_name_id {
    uint64_t hash;
} snw_name_id;

/// NULL gives zero, which no name has.
SNW_API snw_name_id snw_id_of(const char *name);

typedef enum snw_event_kind {
    SNW_EVENT_INSTANT = 0,
    SNW_EVENT_BEGIN = 1, ///< A window opens.
    SNW_EVENT_END = 2, ///< A window closes: at its end, or when its state stops playing. Every window that opens does.
    SNW_EVENT_ENTERED = 3,  ///< A state becomes current.
    SNW_EVENT_FINISHED = 4, ///< The current state's clip, which does not loop, reaches its end.
    SNW_EVENT_LEFT = 5,     ///< A state stops being current, though it may still be fading out.
    SNW_EVENT_SHOT_FINISHED =
        6, ///< A shot has played to its end. The name is its clip's, or if that has left the world its state's.
    SNW_EVENT_SHOT_CUT = 7, ///< A shot is stopped, or replaced, or loses its state or its clip.
} snw_event_kind;

/// The name of an SNW_EVENT_INSTANT that tells that a warp has ended without its target, which was beyond its limit or
/// is not among the graph's parameters. The detail's `text` is the parameter, and its `number` the warp's index.
#define SNW_WARP_MISSED "warp_missed"

typedef struct snw_event {
    snw_instance instance;
    const char *name; ///< The clip's event, or the state. Valid while the graph lives.
    snw_event_kind kind;
    int16_t layer;
    int16_t state;
    float time;   ///< Seconds into the update.
    float weight; ///< Of the clip at that time, its layer's included. It is 1 for a change of state.
} snw_event;

/// What else there is to know of an event. Later releases may add fields at the end.
typedef struct snw_event_detail {
    snw_name_id id;      ///< Of the event's name.
    snw_name_id clip_id; ///< Of `clip`.
    const char *clip; ///< What its graph or library calls the clip. NULL for a change of state, and once the clip has
                      ///< left the world.
    const char *text; ///< The event's payload: a string or NULL, and a number.
    float number;
    bool is_leaving; ///< The clip's state or shot is fading out, as a cancelled blow is.
} snw_event_detail;

/// Why a layer is in its state.
typedef enum snw_cause {
    SNW_CAUSE_START = 0,
    SNW_CAUSE_TRANSITION = 1,
    SNW_CAUSE_PLAY = 2,
    SNW_CAUSE_RESTART = 3,
    SNW_CAUSE_QUEUE = 4,
} snw_cause;

/// The most states of one machine that are playing at once, one that waits for its fade included.
#define SNW_MAX_FADES 5

/// A state machine at one moment.
typedef struct snw_machine_status {
    int32_t state;
    int32_t previous; ///< Or SNW_NONE.
    int32_t queued;   ///< Or SNW_NONE.
    snw_cause cause;
    int32_t transition; ///< If that is the cause. See snw_graph_transition_data.
    float phase;        ///< Of `state`, from 0 to 1.
    float layer_weight;
    int32_t count; ///< Of the states that are playing. Each is listed once, and their weights sum to 1.
    int32_t states[SNW_MAX_FADES];
    float weights[SNW_MAX_FADES];
} snw_machine_status;

#ifdef __cplusplus
}
#endif
#endif
