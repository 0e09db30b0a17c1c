// Changing an instance's clip set.
//
// The logic changes at once: every playhead moves to the same phase of the new set's clock. Only poses and curves fade.
// They mix in the old sets' clips at that phase, so no second set of clocks is kept. A change that interrupts another
// takes the whole mix as its source, and if that has too many sets the lightest is dropped.
#ifndef SNW_GRAPH_UPDATE_SET_CHANGE_H
#define SNW_GRAPH_UPDATE_SET_CHANGE_H

#include "graph/update/step.h"

enum { SNW_MOST_OLD_SETS = 3 };

// Sets are named by their keys. Every one here is in the instance's repertoire.
typedef struct snw_set_change {
    int64_t elapsed;
    float fade;
    uint32_t current;
    uint32_t old_sets[SNW_MOST_OLD_SETS];
    float old_weights[SNW_MOST_OLD_SETS]; // which sum to 1 during a fade; 0 where there is none
    uint32_t wanted;
    float wanted_fade;
} snw_set_change;

static inline snw_set_change *snw_set_change_of(const snw_animator *animator) {
    return SNW_AT(snw_set_change, animator->bytes, animator->graph->set_change_at);
}

// The instance's current set.
static inline const snw_listed_set *snw_current_set(const snw_animator *animator) {
    const snw_repertoire *repertoire = animator->repertoire;
    if (repertoire->set_count == 1 || !snw_header(animator)->has_other_set)
        return repertoire->sets;
    const snw_listed_set *found = snw_find_listed_set(repertoire, snw_set_change_of(animator)->current);
    return found ? found : repertoire->sets; // as bytes that are being checked may need
}

// The old sets that still show. The weights sum to 1, and all are above 0.
typedef struct snw_set_mix {
    const snw_listed_set *sets[SNW_MOST_OLD_SETS];
    float weights[SNW_MOST_OLD_SETS];
    int32_t count;
    float own_weight; // of the current set, which may be 0
} snw_set_mix;

snw_set_mix snw_find_set_mix(const snw_animator *animator);

// A playhead of one set's clock, at the same phase of another's.
snw_playhead snw_convert_playhead(const snw_clock *from, const snw_clock *to, snw_playhead head);

void snw_request_set(const snw_animator *animator, uint32_t key, float fade);

// These change the step's own set. Windows of clips that no longer play are closed.
void snw_obey_set_request(snw_step *step);
void snw_change_set(snw_step *step, const snw_listed_set *set, float fade);

void snw_advance_set_fade(const snw_animator *animator, int64_t ticks);

// Takes a set out of the fade and out of the request, and changes to the default if it is current.
void snw_forget_set(snw_step *step, uint32_t key);

// The same for each set that bytes from elsewhere name, and the repertoire lacks. Returns whether there was any.
bool snw_forget_missing_sets(const snw_animator *animator);

bool snw_is_valid_set_change(const snw_animator *animator);

#endif
