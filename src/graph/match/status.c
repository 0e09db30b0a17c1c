// What a match node is playing, beside what it was asked for.
#include "graph/match/matcher.h"

static snw_match_path path_in_model(const snw_matcher *matcher, const snw_trajectory *trajectory, float stride) {
    snw_match_path path;
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        path.places[i] = snw_from_ground(&matcher->ground, snw_ground_scale(trajectory->places[i], stride));
        path.facings[i] = snw_from_ground(&matcher->ground, snw_ground_facing(trajectory->yaws[i]));
    }
    return path;
}

static void add_costs(const snw_match_index *index, const float *a, const float *b, float *costs) {
    for (int32_t f = 0; f < snw_feature_count(index); f++)
        costs[snw_group_of_feature(index, f)] += (a[f] - b[f]) * (a[f] - b[f]);
}

static void describe_matcher(const snw_animator *animator, const snw_matcher *matcher, const snw_fade_stack *stack,
                             float stride, snw_match_status *out) {
    const snw_graph *graph = animator->graph;
    const snw_match_index *index = matcher->index;
    snw_playing owner = snw_current(graph, snw_find_current_stack(animator, matcher->machine->owner->machine));
    const snw_match_state *state = snw_match_state_in(matcher, owner.tree);
    snw_take_time now = snw_playing_take(animator, stack);
    snw_trajectory wanted = snw_wanted_trajectory(animator, matcher, state, &(snw_standpoint){.stride = stride});
    snw_trajectory own = snw_take_trajectory(snw_take_clip(graph, matcher, now.take), &matcher->ground, now.ticks);
    *out = (snw_match_status){.state = matcher->machine->states[now.take]->index,
                              .time = (float)snw_seconds(now.ticks),
                              .tag = state->tag,
                              .wanted = path_in_model(matcher, &wanted, stride),
                              .chosen = path_in_model(matcher, &own, stride)};

    float a[SNW_MOST_FEATURES];
    float b[SNW_MOST_FEATURES];
    snw_read_features(index, matcher->points[state->jumped_from], a);
    snw_read_features(index, matcher->points[state->jumped_to], b);
    snw_write_trajectory_features(index, &wanted, a);
    snw_write_trajectory_features(index, &own, b);
    add_costs(index, a, b, out->costs);
}

void snw_describe_matching(const snw_animator *animator, float stride, snw_match_status *out) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->matcher_count; i++) {
        const snw_fade_stack *stack = snw_find_current_stack(animator, graph->matchers[i]->machine);
        if (stack) {
            describe_matcher(animator, graph->matchers[i], stack, stride, out);
            return;
        }
    }
}
