// Shots: clips that code plays in a slot.
//
// A slot is a machine of three states: nothing, a shot and a mix. Each shot is an entry of the second. Its tree names
// the clip by a key, which the world's repertoire turns into a clock. A key that is not there, because its library has
// left, shows nothing, and the next update cuts that shot short.
#ifndef SNW_GRAPH_UPDATE_SHOT_H
#define SNW_GRAPH_UPDATE_SHOT_H

#include "graph/update/step.h"

// The positions of a slot's states.
enum { SNW_SLOT_EMPTY, SNW_SLOT_SHOT, SNW_SLOT_MIX };

typedef enum snw_shot_stage {
    SNW_SHOT_PLAYING,
    SNW_SHOT_ENDING, // its own fade out has begun
    SNW_SHOT_TOLD,   // the game has heard of its end
} snw_shot_stage;

// As in snw_shot_desc.
typedef struct snw_shot_settings {
    float speed;
    float loop_start;
    float loop_end;
    float fade_out;
} snw_shot_settings;

typedef struct snw_shot {
    snw_playhead head;
    uint64_t key;
    snw_shot_settings settings;
    uint32_t open_windows;
    uint16_t stage; // an snw_shot_stage
    uint16_t fades_smoothly;
} snw_shot;

typedef enum snw_request_kind { SNW_REQUEST_NOTHING, SNW_REQUEST_SHOT, SNW_REQUEST_STOP } snw_request_kind;

// What a slot is to do in the next update.
typedef struct snw_shot_request {
    uint64_t key;
    snw_shot_settings settings;
    float start;
    float fade;
    uint32_t kind;  // an snw_request_kind
    uint32_t flags; // SNW_ENTRY_SMOOTH and SNW_ENTRY_INERTIAL
} snw_shot_request;

static inline snw_shot *snw_shot_in(const uint8_t *tree) {
    return SNW_AT(snw_shot, tree, 0);
}

static inline snw_shot_request *snw_shot_requests(const snw_animator *animator) {
    return SNW_AT(snw_shot_request, animator->bytes, animator->graph->requests_at);
}

// NULL if the clip is not there, or is not one that such a slot of this graph can play.
const snw_shot_clip *snw_find_shot_clip(const snw_animator *animator, uint64_t key, bool is_difference);

static inline const snw_shot_clip *snw_clip_of_shot(const snw_animator *animator, snw_playing playing) {
    return snw_find_shot_clip(animator, snw_shot_in(playing.tree)->key, playing.state->root->is_difference);
}

typedef struct snw_clock_list {
    const snw_clock *items;
    int32_t count;
} snw_clock_list;

// The clocks of an entry's own tree, whether they are its state's or its shot's.
static inline snw_clock_list snw_clocks_of(const snw_animator *animator, snw_playing playing) {
    if (!playing.state->is_shot)
        return (snw_clock_list){snw_state_clocks(animator->set, playing.state), playing.state->clock_count};
    const snw_shot_clip *clip = snw_clip_of_shot(animator, playing);
    return clip ? (snw_clock_list){&clip->clock, 1} : (snw_clock_list){.count = 0};
}

bool snw_is_valid_shot(const snw_shot *shot);
bool snw_is_valid_request(const snw_shot_request *request);

void snw_request_shot(const snw_animator *animator, int32_t slot, const snw_shot_request *request);
void snw_obey_requests(snw_step *step);

// `is_backward` is its slot's direction.
void snw_set_shot_rate(snw_shot *shot, bool is_backward);

// Whether it has yet to come to the end of a section that repeats.
bool snw_shot_repeats(const snw_shot *shot, int64_t length);

// Brings a split forward to the start of the current shot's fade out.
void snw_offer_shot_end(const snw_animator *animator, const snw_fade_stack *stack, snw_split *split);

// The first is for a shot that stops being current, and the second for one that stops playing.
void snw_leave_shot(snw_step *step, snw_playing playing, snw_cause cause, double time);
void snw_end_shot(snw_step *step, snw_playing playing, double time);

// NULL if none of the slot's nodes is in a current state.
snw_fade_stack *snw_find_slot_stack(const snw_animator *animator, const snw_graph_slot *slot);

// Whether any of an instance's trees is a shot or a mix.
bool snw_has_slot_clips(const snw_animator *animator);

void snw_describe_slot(const snw_animator *animator, int32_t slot, snw_shot_status *out);

#endif
