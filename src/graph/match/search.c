// Choosing the frame to play, and letting time pass from one search to the next.
#include "graph/match/matcher.h"

#include "asset/skeleton.h"
#include "graph/update/choice.h"
#include "graph/update/fade_stack.h"
#include "graph/update/machine.h"

#include <float.h>

// A step that would need more searches than this leaves out the rest of its time.
enum { MOST_SEARCHES = 4096 };

// A jump must lower the cost by this much, and to this share of it. Each jump shows a little, and takes that are left
// to play look best.
#define LEAST_GAIN 0.35f
#define HIGHEST_COST_SHARE 0.75f

// No jump goes to this near the frame that is playing. One that went back would play the same few frames for ever.
#define NEAR_BEHIND (9 * SNW_MATCH_FRAME)
#define NEAR_AHEAD (3 * SNW_MATCH_FRAME)

// A wish that changes by this many legs a second, or by about so many radians, is searched for at once.
#define SHARP_CHANGE 0.5f

// Where takes have tags, the hips are kept within this many legs of the tag's usual height.
#define HEIGHT_BAND 0.05f

// The time in which steering makes 63% of a change.
#define STEERING_SECONDS 0.1f

static int32_t wished_tag(const snw_matcher *matcher, const float *params) {
    return (int32_t)snw_round(snw_clamp(snw_operand_value(matcher->tag, params), 0, (float)(matcher->tag_count - 1)));
}

static void note_wish(const snw_matcher *matcher, const float *params, snw_match_state *state) {
    state->tag = wished_tag(matcher, params);
    state->move = snw_point_value(matcher->move, params);
    state->face = snw_point_value(matcher->face, params);
}

// SNW_NONE if no frame of the tag costs less.
static int32_t find_best_frame(const snw_graph *graph, const snw_matcher *matcher, int32_t tag, const float *features,
                               float cost_to_beat) {
    float query[SNW_MOST_FEATURES];
    snw_features_to_query(matcher->index, features, query);
    snw_nearest nearest = graph->skeleton->kernels->search(&matcher->trees[tag], query, cost_to_beat);
    if (nearest.point == SNW_NONE)
        return SNW_NONE;
    return matcher->index->frames[snw_first_point_of_tag(matcher->index, tag) + nearest.point];
}

// There always is one, unless the features are too large to square.
static int32_t find_any_frame(const snw_graph *graph, const snw_matcher *matcher, int32_t tag, const float *features) {
    int32_t frame = find_best_frame(graph, matcher, tag, features, FLT_MAX);
    return frame != SNW_NONE ? frame : matcher->index->frames[snw_first_point_of_tag(matcher->index, tag)];
}

// The pose that a state is entered from is not known. The takes' mean one stands in, moving as the root did.
static void guess_pose_features(const snw_match_index *index, snw_ground velocity, float *features) {
    int32_t first_velocity = snw_first_velocity_feature(index);
    for (int32_t f = SNW_FIRST_JOINT_FEATURE; f < first_velocity; f++)
        features[f] = index->means[f];
    velocity = snw_ground_scale(velocity, index->scales[SNW_MATCH_VELOCITIES]);
    for (int32_t f = first_velocity; f < snw_feature_count(index); f += 3) {
        features[f] = velocity.ahead;
        features[f + 1] = velocity.aside;
        features[f + 2] = 0;
    }
}

snw_take_time snw_start_matching(const snw_animator *animator, const snw_matcher *matcher, uint8_t *tree) {
    const snw_standpoint standpoint = {.stride = 1};
    snw_match_state *state = snw_match_state_in(matcher, tree);
    // A crowd that is spawned together then does not search together.
    state->until_search = (int32_t)(1 + snw_draw_from_seed(animator) % SNW_SEARCH_TICKS);
    note_wish(matcher, snw_params(animator), state);
    state->velocity = snw_header(animator)->is_new ? state->move : *snw_last_velocity(animator);

    float features[SNW_MOST_FEATURES];
    snw_trajectory wanted = snw_wanted_trajectory(animator, matcher, state, &standpoint);
    snw_write_trajectory_features(matcher->index, &wanted, features);
    guess_pose_features(matcher->index, snw_seen_by_character(animator, matcher, &standpoint, state->velocity),
                        features);
    return snw_time_of_frame(matcher, find_any_frame(animator->graph, matcher, state->tag, features));
}

// One match node's part of an update.
typedef struct matching {
    snw_step *step;
    const snw_matcher *matcher;
    snw_match_state *state;
    snw_fade_stack *stack;
    snw_span span;
    snw_standpoint standpoint;
    snw_motion path; // its own share of how far that has moved
} matching;

static bool has_wish_changed(const matching *m) {
    const snw_matcher *matcher = m->matcher;
    const snw_match_state *state = m->state;
    const float *params = m->step->params;
    if (wished_tag(matcher, params) != state->tag)
        return true;
    if (state->since_search < SNW_MATCH_FRAME / 2) // a stick that flickers must not cost a search in every short step
        return false;
    float change = snw_vec3_distance(snw_point_value(matcher->move, params), state->move);
    if (change > 0 && change > SHARP_CHANGE * snw_leg_in_world(&m->step->animator, matcher, &m->standpoint))
        return true;
    snw_vec3 face = snw_point_value(matcher->face, params);
    return snw_length_squared(snw_vec3_sub(face, state->face)) > SHARP_CHANGE * SHARP_CHANGE * snw_length_squared(face);
}

static int64_t ticks_to_forced_jump(const matching *m, snw_take_time now) {
    if (snw_take_node(m->matcher, now.take)->record->node.tag != m->state->tag)
        return 0;
    return snw_playable_ticks(m->step->animator.graph, m->matcher, now);
}

static bool cannot_wait(const matching *m) {
    return has_wish_changed(m) || ticks_to_forced_jump(m, snw_playing_take(&m->step->animator, m->stack)) == 0;
}

// A take of crouching begins and ends with the actor standing, which is what a standing character would match best.
// Returns what staying at that height costs.
static float seek_usual_height(const snw_matcher *matcher, int32_t tag, float *height) {
    const snw_match_index *index = matcher->index;
    float band = HEIGHT_BAND * index->leg_length * index->scales[SNW_MATCH_POSITIONS] * SNW_TAGGED_HEIGHT_WEIGHT;
    float own = *height;
    *height = snw_clamp(own, matcher->usual_heights[tag] - band, matcher->usual_heights[tag] + band);
    return (*height - own) * (*height - own);
}

// Returns `now` itself to play on.
static snw_take_time choose_frame(const matching *m, snw_take_time now, const snw_trajectory *wanted, bool is_forced) {
    const snw_graph *graph = m->step->animator.graph;
    const snw_matcher *matcher = m->matcher;
    float features[SNW_MOST_FEATURES];
    float wanted_features[SNW_FIRST_JOINT_FEATURE];
    snw_read_features(matcher->index, matcher->points[snw_frame_at(matcher, now)], features);
    snw_write_trajectory_features(matcher->index, wanted, wanted_features);
    float cost = 0;
    for (int32_t f = 0; f < SNW_FIRST_JOINT_FEATURE; f++) {
        cost += (features[f] - wanted_features[f]) * (features[f] - wanted_features[f]);
        features[f] = wanted_features[f];
    }
    if (matcher->tag_count > 1)
        cost += seek_usual_height(matcher, m->state->tag, &features[SNW_HEIGHT_FEATURE]);
    if (is_forced)
        return snw_time_of_frame(matcher, find_any_frame(graph, matcher, m->state->tag, features));

    float to_beat = SNW_MIN(cost - LEAST_GAIN, cost * HIGHEST_COST_SHARE);
    int32_t frame = to_beat > 0 ? find_best_frame(graph, matcher, m->state->tag, features, to_beat) : SNW_NONE;
    if (frame == SNW_NONE)
        return now;
    snw_take_time best = snw_time_of_frame(matcher, frame);
    bool is_near = best.take == now.take && best.ticks > now.ticks - NEAR_BEHIND && best.ticks < now.ticks + NEAR_AHEAD;
    return is_near ? now : best;
}

static void jump(matching *m, snw_take_time from, snw_take_time to) {
    m->state->jumped_from = snw_frame_at(m->matcher, from);
    m->state->jumped_to = snw_frame_at(m->matcher, to);
    snw_change change = {.target = m->matcher->machine->states[to.take],
                         .fade = m->matcher->fade,
                         .flags = SNW_ENTRY_INERTIAL,
                         .cause = SNW_CAUSE_PLAY,
                         .start = (float)snw_seconds(to.ticks)};
    snw_enter_state(m->step, &m->span, m->stack, change);
}

static void search(matching *m) {
    const snw_animator *animator = &m->step->animator;
    const snw_matcher *matcher = m->matcher;
    snw_match_state *state = m->state;
    snw_move_ideal_character(animator, matcher, state, &m->standpoint);
    state->since_search = 0;
    note_wish(matcher, m->step->params, state);
    snw_trajectory wanted = snw_wanted_trajectory(animator, matcher, state, &m->standpoint);

    snw_take_time now = snw_playing_take(animator, m->stack);
    bool is_forced = ticks_to_forced_jump(m, now) == 0;
    bool has_room = m->stack->count < SNW_MOST_FADING; // a full stack would have to hurry a fade
    if (is_forced || has_room) {
        snw_take_time best = choose_frame(m, now, &wanted, is_forced);
        if (best.take != now.take || best.ticks != now.ticks)
            jump(m, now, best);
        now = snw_playing_take(animator, m->stack); // a state that is fading out may have had no room for it
    }
    snw_trajectory own =
        snw_take_trajectory(snw_take_clip(animator->graph, matcher, now.take), &matcher->ground, now.ticks);
    state->aim = snw_steer(&own, &wanted, matcher->index->leg_length);
}

static float ease_steering_value(float value, float aim, float share) {
    return snw_drop_dust(value + (aim - value) * share, 1e-12f);
}

static void ease_steering(snw_match_state *state, float seconds) {
    // This is near to 1 - exp(-t), since no part is longer than a search.
    float share = seconds / (STEERING_SECONDS + seconds / 2);
    snw_steering *steering = &state->steering;
    steering->turn = ease_steering_value(steering->turn, state->aim.turn, share);
    steering->drift.ahead = ease_steering_value(steering->drift.ahead, state->aim.drift.ahead, share);
    steering->drift.aside = ease_steering_value(steering->drift.aside, state->aim.drift.aside, share);
    steering->haste = ease_steering_value(steering->haste, state->aim.haste, share);
}

// Plays for up to `ticks`, and returns how many it did. It stops where the take can go no further.
static int64_t play_part(matching *m, int64_t ticks) {
    const snw_animator *animator = &m->step->animator;
    const snw_steering *steering = &m->state->steering;
    ease_steering(m->state, (float)snw_seconds(ticks));
    double tempo = 1 + (double)steering->haste;
    int64_t own_ticks = snw_round((double)ticks * tempo);
    int64_t playable = ticks_to_forced_jump(m, snw_playing_take(animator, m->stack));
    if (playable > 0 && playable < own_ticks) {
        own_ticks = playable;
        ticks = snw_clamp_ticks(snw_round((double)playable / tempo), 1, ticks);
    }

    snw_span span = m->span;
    span.per_tick /= tempo;
    snw_motion moved = {0};
    snw_advance_in_parts(m->step, &span, m->stack, own_ticks, &moved);
    m->span.start += (double)ticks * m->span.per_tick;
    if (span.moves_root) {
        float seconds = (float)snw_seconds(ticks);
        moved.translation =
            snw_add_scaled(moved.translation, snw_from_ground(&m->matcher->ground, steering->drift), seconds);
        moved.yaw += steering->turn * seconds;
        snw_append_motion(&m->standpoint.moved, moved, animator->graph->skeleton->data.axes);
        snw_append_motion(&m->path, moved, animator->graph->skeleton->data.axes);
    }
    return ticks;
}

void snw_advance_matcher(snw_step *step, const snw_span *span, const snw_matcher *matcher, uint8_t *tree,
                         snw_fade_stack *stack, int64_t ticks, snw_motion *path) {
    matching m = {.step = step,
                  .matcher = matcher,
                  .state = snw_match_state_in(matcher, tree),
                  .stack = stack,
                  .span = *span,
                  .standpoint = {.moved = step->moved, .stride = step->stride != 0 ? step->stride : 1}};
    int64_t left = snw_own_ticks(&m.span, stack, ticks);
    m.span.is_cut = false; // which is so only at the end of the last part, and would lose no more than an event at 0
    // A copy that is drawn ahead must not choose what the instance itself may not.
    bool searches = !step->holds_phases && !stack->is_backward;
    snw_match_state *state = m.state;
    if (stack->is_backward) // with no search to end it, the last steering would turn the character for ever
        state->aim = (snw_steering){0};
    for (int32_t parts = 0; left > 0 && parts < MOST_SEARCHES; parts++) {
        bool is_due = state->until_search == 0;
        if (is_due)
            state->until_search = SNW_SEARCH_TICKS;
        if (searches && (is_due || cannot_wait(&m)))
            search(&m);
        int64_t played = play_part(&m, SNW_MIN(left, state->until_search));
        left -= played;
        state->until_search -= (int32_t)played;
        state->since_search = (int32_t)SNW_MIN(state->since_search + played, SNW_SEARCH_TICKS);
    }
    *path = m.path;
}
