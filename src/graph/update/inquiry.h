// Finding out what an update does about one transition. The update runs on a copy of the instance, with the code that
// it always has, and tells the inquiry of its choices.
#ifndef SNW_GRAPH_UPDATE_INQUIRY_H
#define SNW_GRAPH_UPDATE_INQUIRY_H

#include "graph/update/step.h"
#include "sinew/explain.h"

typedef struct snw_inquiry {
    const snw_transition *transition;
    snw_clause *clauses;
    int32_t capacity;
    snw_explanation answer;
    bool was_in_source; // before the commands
    bool is_decided;    // another change has been made in its place
} snw_inquiry;

// `animator` is the copy. The caller fills in the inquiry's first three fields.
void snw_inquire(const snw_animator *animator, snw_update_time *time, snw_inquiry *inquiry);

// An update with no events: update.c.
void snw_rehearse_update(const snw_animator *animator, snw_update_time *time, snw_inquiry *inquiry);

// What that update tells the step's inquiry.

// Once the commands are obeyed, and again if the layer tries its transitions, since those below may have taken theirs.
void snw_inquiry_assess(const snw_step *step);

// A layer is about to start its one conditional transition of the update.
void snw_inquiry_note_turn(const snw_step *step, const snw_transition *taken);

// A machine that is current is about to change state, by that transition or as time passes.
void snw_inquiry_note_change(const snw_step *step, const snw_change *change);

#endif
