// Finding the windows that an instance has open.
#include "graph/nodes/node.h"
#include "graph/update/fade_stack.h"
#include "graph/update/shot.h"

typedef struct window_walk {
    const snw_animator *animator;
    snw_window_fn *visit;
    void *user;
} window_walk;

static void walk_member(const window_walk *walk, snw_playing playing, const snw_member *member, float weight,
                        bool is_leaving) {
    uint32_t open = *snw_open_windows(member, playing.tree);
    for (int32_t i = 0; open && i < member->clip->event_count; i++) {
        const snw_timed_event *event = &member->clip->events[i];
        if (!(open & event->window))
            continue;
        snw_event window = {.name = event->name,
                            .kind = SNW_EVENT_BEGIN,
                            .layer = (int16_t)playing.state->info.layer,
                            .state = (int16_t)playing.state->index,
                            .weight = weight * snw_event_weight(member->node, playing.tree)};
        walk->visit(walk->user, &window, &event->details[is_leaving]);
    }
}

static void walk_stack(const window_walk *walk, const snw_fade_stack *stack, float weight, bool is_left) {
    const snw_graph *graph = walk->animator->graph;
    float weights[SNW_MAX_FADES];
    snw_fade_weights(stack, 0, weights);
    for (int32_t e = 0; e < stack->count; e++) {
        snw_playing playing = snw_playing_at(graph, stack, e);
        bool is_leaving = is_left || e < stack->count - 1;
        snw_clock_list clocks = snw_clocks_of(walk->animator, playing);
        for (int32_t c = 0; c < clocks.count; c++)
            for (int32_t m = 0; m < clocks.items[c].member_count; m++)
                walk_member(walk, playing, &clocks.items[c].members[m], weight * weights[e], is_leaving);
        for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
            walk_stack(walk, inner.stack, weight * weights[e] * snw_event_weight(inner.machine->node, playing.tree),
                       is_leaving);
    }
}

void snw_visit_windows(const snw_animator *animator, snw_window_fn *visit, void *user) {
    window_walk walk = {.animator = animator, .visit = visit, .user = user};
    for (int32_t i = 0; i < animator->graph->info.layer_count; i++)
        walk_stack(&walk, snw_layer_stack(animator, i), snw_layer_data_of(animator, i)->weight, false);
}

static bool is_open_in_member(const snw_member *member, const uint8_t *tree, snw_name_id name) {
    uint32_t open = *snw_open_windows(member, tree);
    for (int32_t i = 0; open && i < member->clip->event_count; i++) {
        const snw_timed_event *event = &member->clip->events[i];
        if ((open & event->window) && event->details->id.hash == name.hash)
            return true;
    }
    return false;
}

static bool is_open_in_stack(const snw_animator *animator, const snw_fade_stack *stack, snw_name_id name) {
    snw_playing current = snw_current(animator->graph, stack);
    snw_clock_list clocks = snw_clocks_of(animator, current);
    for (int32_t c = 0; c < clocks.count; c++)
        for (int32_t m = 0; m < clocks.items[c].member_count; m++)
            if (is_open_in_member(&clocks.items[c].members[m], current.tree, name))
                return true;
    for (snw_nested inner = snw_first_nested(current); inner.stack; inner = snw_next_nested(animator->graph, inner))
        if (is_open_in_stack(animator, inner.stack, name))
            return true;
    return false;
}

bool snw_is_window_open(const snw_animator *animator, snw_name_id name) {
    for (int32_t i = 0; i < animator->graph->info.layer_count; i++)
        if (is_open_in_stack(animator, snw_layer_stack(animator, i), name))
            return true;
    return false;
}
