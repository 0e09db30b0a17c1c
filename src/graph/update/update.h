// What a world does with one instance's bytes.
#ifndef SNW_GRAPH_UPDATE_UPDATE_H
#define SNW_GRAPH_UPDATE_UPDATE_H

#include "graph/instance.h"

// Starting and resolving: resolve.c.

// Fills in the bytes of a new instance.
void snw_start_instance(const snw_animator *animator);

// Works out every weight and rate from the parameters.
void snw_resolve_instance(const snw_animator *animator);

// The same, for an instance in which nothing but parameters has changed since that was last done.
void snw_follow_params(const snw_animator *animator);

// Commands and questions: control.c.

// The caller has checked the arguments of these three.

// Games set every parameter every frame. One that has not changed must not cost the next update anything.
static inline void snw_set_param(const snw_animator *animator, const snw_param *param, snw_vec3 value) {
    snw_param_type type = param->info.type;
    float *target = snw_params(animator) + param->target_at;
    if (type == SNW_PARAM_VEC3) {
        if (target[0] == value.x && target[1] == value.y && target[2] == value.z)
            return;
        target[0] = value.x;
        target[1] = value.y;
        target[2] = value.z;
    } else {
        if (*target == value.x)
            return;
        *target = value.x;
    }
    snw_instance_header *header = snw_header(animator);
    if (param->value_at != param->target_at)
        header->is_smoothing = true;
    // The others cannot be weights or speeds, but for the vector that sets a stride's cadence.
    if (type == SNW_PARAM_FLOAT || type == SNW_PARAM_BOOL || (type == SNW_PARAM_VEC3 && animator->graph->stride))
        header->staleness |= SNW_STALE_PARAMS;
}

void snw_add_command(const snw_animator *animator, snw_command command);
void snw_seek_layer(const snw_animator *animator, int32_t layer, float seconds);

// A machine's stack, or NULL if it is nested in a state that is not current.
snw_fade_stack *snw_find_current_stack(const snw_animator *animator, const snw_machine *machine);
void snw_describe_stack(const snw_animator *animator, const snw_fade_stack *stack, snw_machine_status *out);

// Calls `visit` for each window that is open, as an event with no instance: windows.c.
typedef void snw_window_fn(void *user, const snw_event *window, const snw_event_detail *detail);
void snw_visit_windows(const snw_animator *animator, snw_window_fn *visit, void *user);

// Whether one of that name is open in a state that is current.
bool snw_is_window_open(const snw_animator *animator, snw_name_id name);

// Curves: curves.c.

float snw_blend_curve(const snw_animator *animator, snw_name_id name);

// Fills in the floats of the curves that the graph reads.
void snw_refresh_curves(const snw_animator *animator);

// Updating: update.c.

typedef struct snw_event_list {
    snw_event *events;
    const snw_event_detail **details; // parallel to them
    int32_t count;
    int32_t capacity;
    int64_t dropped;
} snw_event_list;

static inline void snw_append_event(snw_event_list *list, const snw_event *event, const snw_event_detail *detail) {
    if (list->count >= list->capacity) {
        list->dropped++;
        return;
    }
    list->events[list->count] = *event;
    list->details[list->count++] = detail;
}

enum { SNW_REMEMBERED_DECAYS = 8 };

// The share of its gap that an update leaves to a parameter with this smoothing.
typedef struct snw_decay {
    float smoothing;
    float share_left;
} snw_decay;

// The length of an update, and what one instance works out from it for the next to use. All but `ticks` starts as
// zeros.
typedef struct snw_update_time {
    int64_t ticks;
    float stride; // what the proportions of the instance in hand multiply its root motion by; 0 if it has none
    snw_decay decays[SNW_REMEMBERED_DECAYS];
} snw_update_time;

// Appends the instance's events in order of time.
void snw_update_instance(const snw_animator *animator, snw_update_time *time, snw_instance instance,
                         snw_event_list *events);

// The same for an instance that leads or follows. Each list may be NULL. graph/update/link.h explains them.
struct snw_follow_link;
void snw_update_partner(const snw_animator *animator, snw_update_time *time, snw_instance instance,
                        snw_event_list *events, struct snw_follow_link *leads, struct snw_follow_link *follows);

// Lets time pass for a copy of an instance, with no commands and no events. Of the transitions, it takes only those
// that wait for a phase.
void snw_coast_instance(const snw_animator *animator, int64_t ticks);

#endif
