// Motion matching. A match node is a machine with a state for each take, and a jump to another frame is an inertial
// transition. So events, curves, root motion, snapshots and poses all take the usual code.
//
// Ten times a second, and whenever the game's wish changes sharply, the node
//
//     predicts    the trajectory that is wanted over the next second                       trajectory.c
//     searches    for the frame that has that trajectory, and the pose that is playing     search.c
//     steers      the root by a little, to make up for what that frame's take still lacks  trajectory.c
//
// The pose that is playing is known by its frame's stored features, so none of this looks at a joint.
#ifndef SNW_GRAPH_MATCH_MATCHER_H
#define SNW_GRAPH_MATCH_MATCHER_H

#include "graph/match/ground.h"
#include "graph/match/index.h"
#include "graph/update/step.h"
#include "sinew/match.h"

#define SNW_SEARCH_TICKS (SNW_TICKS_PER_SECOND / 10)

struct snw_matcher {
    const snw_machine *machine;
    int32_t at; // of its snw_match_state, in the tree of the machine's owner
    snw_point_operand move;
    snw_point_operand face;
    snw_point_operand path[SNW_MATCH_PLACES];
    bool has_path;
    snw_operand tag;
    int32_t tag_count;
    float response;
    float fade;

    // These follow from the clips.
    int32_t *first_frames; // by take, and then how many there are in all
    const snw_match_index *index;
    int32_t *points;        // by frame
    snw_search_tree *trees; // by tag
    float *usual_heights;   // by tag, where there are several: the mean of SNW_HEIGHT_FEATURE
    snw_ground_axes ground;
};

// What is added to a take's own motion.
typedef struct snw_steering {
    float turn;       // radians a second
    snw_ground drift; // a velocity
    float haste;      // the share by which the take plays faster
} snw_steering;

typedef struct snw_match_state {
    int32_t until_search; // ticks, to the next of the regular ones
    int32_t since_search; // of any kind
    int32_t jumped_from;  // frames, of the last jump
    int32_t jumped_to;
    int32_t tag; // this and the next three are as of the last search
    snw_vec3 move;
    snw_vec3 face;
    snw_vec3 velocity;     // in the world, of an ideal character, which only eases towards `move`
    snw_steering steering; // which eases towards...
    snw_steering aim;      // ...what the last search asked for
} snw_match_state;

static inline snw_match_state *snw_match_state_in(const snw_matcher *matcher, const uint8_t *tree) {
    return SNW_AT(snw_match_state, tree, matcher->at);
}

// Takes: takes.c.

// A moment of one of them.
typedef struct snw_take_time {
    int32_t take;
    int64_t ticks;
} snw_take_time;

static inline const snw_node *snw_take_node(const snw_matcher *matcher, int32_t take) {
    return matcher->machine->states[take]->root;
}

static inline const snw_timed_clip *snw_take_clip(const snw_graph *graph, const snw_matcher *matcher, int32_t take) {
    return &graph->timed_clips[snw_take_node(matcher, take)->clip];
}

// The nearest frame, and the way back.
int32_t snw_frame_at(const snw_matcher *matcher, snw_take_time time);
snw_take_time snw_time_of_frame(const snw_matcher *matcher, int32_t frame);

snw_take_time snw_playing_take(const snw_animator *animator, const snw_fade_stack *stack);

// The ticks that can be played from there, before the take ends or a range to skip begins.
int64_t snw_playable_ticks(const snw_graph *graph, const snw_matcher *matcher, snw_take_time time);

// Trajectories: trajectory.c.

// The root over the next second, as seen from where it is now.
typedef struct snw_trajectory {
    snw_ground places[SNW_MATCH_PLACES];
    float yaws[SNW_MATCH_PLACES];
} snw_trajectory;

// Past its end, a take is taken to go on as it was going.
snw_trajectory snw_take_trajectory(const snw_timed_clip *clip, const snw_ground_axes *ground, int64_t ticks);

// Where the character is in the world. `moved` is how far it has come in the update so far.
typedef struct snw_standpoint {
    snw_motion moved;
    float stride; // as in snw_update_time, but 1 without proportions
} snw_standpoint;

// The length of its legs in the world, which its placement and its proportions scale.
float snw_leg_in_world(const snw_animator *animator, const snw_matcher *matcher, const snw_standpoint *standpoint);

// A world's direction, or its velocity, as the character sees that.
snw_ground snw_seen_by_character(const snw_animator *animator, const snw_matcher *matcher,
                                 const snw_standpoint *standpoint, snw_vec3 v);

// Eases its velocity towards the wish, over the time since the last search.
void snw_move_ideal_character(const snw_animator *animator, const snw_matcher *matcher, snw_match_state *state,
                              const snw_standpoint *standpoint);

snw_trajectory snw_wanted_trajectory(const snw_animator *animator, const snw_matcher *matcher,
                                     const snw_match_state *state, const snw_standpoint *standpoint);

void snw_write_trajectory_features(const snw_match_index *index, const snw_trajectory *trajectory, float *features);

snw_steering snw_steer(const snw_trajectory *own, const snw_trajectory *wanted, float leg_length);

// Searching, and letting time pass: search.c.

// For a match node whose state has just been entered, it returns the first frame to play.
snw_take_time snw_start_matching(const snw_animator *animator, const snw_matcher *matcher, uint8_t *tree);

// As snw_advance_machine. `tree` is that of the machine's owner.
void snw_advance_matcher(snw_step *step, const snw_span *span, const snw_matcher *matcher, uint8_t *tree,
                         snw_fade_stack *stack, int64_t ticks, snw_motion *path);

// Finding out why: status.c. It leaves `out` alone if no state that is current has a match node.
void snw_describe_matching(const snw_animator *animator, float stride, snw_match_status *out);

#endif
