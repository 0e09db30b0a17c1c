// Writing down the way that a leader's layer goes. link.h explains it.
#include "graph/update/link.h"

#include "graph/nodes/node.h"
#include "graph/update/fade_stack.h"
#include "graph/update/shot.h"

snw_fade_stack *snw_next_phase_stack(const snw_graph *graph, const snw_fade_stack *stack) {
    snw_playing current = snw_current(graph, stack);
    const snw_machine *machine = snw_phase_node(current.state->root, current.tree)->machine;
    return machine ? snw_nested_stack(graph, machine, current.tree) : NULL;
}

static float current_weight(const snw_fade_stack *stack, int64_t later) {
    float weights[SNW_MAX_FADES];
    snw_fade_weights(stack, later, weights);
    return weights[stack->count - 1];
}

snw_phase_path snw_find_phase_path(const snw_animator *animator, int32_t layer, int64_t ticks) {
    const snw_graph *graph = animator->graph;
    snw_phase_path path = {.ticks = ticks, .event_weight = 1, .root_weight = 1};
    for (const snw_fade_stack *stack = snw_layer_stack(animator, layer);;) {
        path.playing = snw_current(graph, stack);
        const snw_state *state = path.playing.state;
        if (state->machine->slot == SNW_NONE)
            path.state = state;
        int64_t own_ticks = snw_rate_peek(stack->rate, path.ticks);
        path.ticks = SNW_MIN(own_ticks, SNW_LONGEST_STEP);
        float faded_in = stack->count > 1 ? current_weight(stack, path.ticks / 2) : 1;
        path.event_weight *= faded_in;
        path.root_weight *= faded_in;

        const snw_node *node = snw_phase_node(state->root, path.playing.tree);
        if (!snw_has_inner_phase(node)) {
            path.clock =
                state->is_shot ? snw_clocks_of(animator, path.playing).items : snw_node_clock(animator->set, node);
            return path;
        }
        path.event_weight *= snw_event_weight(node, path.playing.tree);
        path.root_weight *= snw_root_weight(node, path.playing.tree);
        stack = snw_nested_stack(graph, node->machine, path.playing.tree);
    }
}

static snw_lead_range *last_range(snw_follow_link *link) {
    return &link->ranges[link->range_count - 1];
}

// The first from `link` on that the step's layer leads, or NULL.
static snw_follow_link *lead_of_layer(const snw_step *step, snw_follow_link *link) {
    while (link && link->data.leader_layer != step->layer)
        link = link->next_lead;
    return link;
}

static void read_start(snw_lead_range *range, const snw_phase_path *path) {
    range->state = path->state;
    range->clock = path->clock;
    if (!path->clock)
        return;
    const snw_playhead *head = snw_playhead_in(path->clock, path->playing.tree);
    range->origin = path->clock->members[head->anchor].origin;
    range->from = snw_position_within(path->clock, head);
}

static void read_end(snw_lead_range *range, const snw_phase_path *path) {
    const snw_clock *clock = path->clock;
    if (!range->clock || range->clock != clock)
        read_start(range, path);
    if (!clock)
        return;
    const snw_playhead *head = snw_playhead_in(clock, path->playing.tree);
    range->is_jump = head->drive >= SNW_DRIVE_ON;
    // How far it overruns an end says when it got there, but only in the range in which it did.
    bool stays_at_end = range->from == snw_position_within(clock, head);
    range->to = stays_at_end ? range->from : head->position;
    // A shot that repeats a section is put back, and does not play that way.
    bool goes_back = range->to < range->from;
    if (head->drive == SNW_DRIVE_OWN_RATE && goes_back != (head->is_backward != 0))
        range->from = range->to = snw_position_within(clock, head);
}

void snw_start_ranges(snw_step *step) {
    for (snw_follow_link *link = step->leads; link; link = link->next_lead) {
        link->leader_graph = step->animator.graph;
        link->range_count = 1;
        link->ranges[0] = (snw_lead_range){.clock = NULL};
    }
}

void snw_set_out(snw_step *step) {
    snw_follow_link *link = lead_of_layer(step, step->leads);
    if (!link)
        return;
    snw_phase_path path = snw_find_phase_path(&step->animator, step->layer, 0);
    for (; link; link = lead_of_layer(step, link->next_lead))
        read_start(last_range(link), &path);
}

void snw_arrive(snw_step *step, int64_t ticks) {
    snw_follow_link *link = lead_of_layer(step, step->leads);
    if (!link)
        return;
    snw_phase_path path = snw_find_phase_path(&step->animator, step->layer, 0);
    for (; link; link = lead_of_layer(step, link->next_lead)) {
        read_end(last_range(link), &path);
        last_range(link)->end = ticks;
    }
}

bool snw_leads_by(const snw_step *step, const snw_fade_stack *stack) {
    if (!lead_of_layer(step, step->leads))
        return false;
    const snw_fade_stack *on_path = snw_layer_stack(&step->animator, step->layer);
    while (on_path && on_path != stack)
        on_path = snw_next_phase_stack(step->animator.graph, on_path);
    return on_path != NULL;
}

void snw_begin_range(snw_step *step, const snw_change *change, bool is_restart) {
    snw_lead_range range = {.entered = change->target,
                            .fade = change->fade,
                            .fade_flags = (uint8_t)(change->flags & (SNW_ENTRY_SMOOTH | SNW_ENTRY_INERTIAL)),
                            .is_restart = is_restart};
    snw_phase_path path = snw_find_phase_path(&step->animator, step->layer, 0);
    read_start(&range, &path);
    for (snw_follow_link *link = lead_of_layer(step, step->leads); link; link = lead_of_layer(step, link->next_lead)) {
        if (link->range_count < SNW_MOST_LEAD_RANGES)
            link->range_count++;
        *last_range(link) = range;
    }
}

void snw_note_jump(snw_step *step, const snw_clock *clock, int64_t distance) {
    for (snw_follow_link *link = lead_of_layer(step, step->leads); link; link = lead_of_layer(step, link->next_lead))
        if (last_range(link)->clock == clock)
            last_range(link)->from += distance;
}

void snw_stand_still(const snw_animator *animator, snw_follow_link *leads, int64_t ticks) {
    snw_step step = snw_make_step(animator, NULL);
    step.leads = leads;
    snw_start_ranges(&step);
    for (; step.layer < animator->graph->info.layer_count; step.layer++)
        snw_arrive(&step, ticks);
}
