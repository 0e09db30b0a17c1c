// Writing a saved state. saved_state.h draws it.
#include "graph/nodes/node.h"
#include "graph/store/saved_actions.h"
#include "graph/store/store.h"

#include <string.h>

static const char *member_clip_name(const snw_graph *graph, const snw_clock *clock, int32_t member) {
    return snw_clip_name(graph, clock->members[member].node->clip);
}

int32_t snw_save_windows(snw_stream *stream, const snw_member *member, const char *clip, const uint8_t *tree) {
    uint32_t open = *snw_open_windows(member, tree);
    int32_t count = 0;
    for (int32_t i = 0; open && i < member->clip->event_count; i++) {
        const snw_timed_event *event = &member->clip->events[i];
        if (!(open & event->window))
            continue;
        count++;
        if (stream)
            snw_stream_saved_window(stream, &(snw_saved_window){.clip = clip, .event = event->name});
    }
    return count;
}

static int32_t save_windows(snw_stream *stream, const snw_graph *graph, const snw_clock *clock, const uint8_t *tree) {
    int32_t count = 0;
    for (int32_t m = 0; m < clock->member_count; m++)
        count += snw_save_windows(stream, &clock->members[m], member_clip_name(graph, clock, m), tree);
    return count;
}

static void save_clock(snw_stream *stream, const snw_graph *graph, const snw_clock *clock, const uint8_t *tree) {
    const snw_playhead *head = snw_playhead_in(clock, tree);
    snw_saved_clock saved = {.first_clip = member_clip_name(graph, clock, 0),
                             .cycles = clock->length > 0 ? (double)head->position / (double)clock->length : 0,
                             .leader = {.index = head->leader, .clip = member_clip_name(graph, clock, head->leader)},
                             .anchor = {.index = head->anchor, .clip = member_clip_name(graph, clock, head->anchor)},
                             .window_count = save_windows(NULL, graph, clock, tree)};
    snw_stream_saved_clock(stream, &saved);
    save_windows(stream, graph, clock, tree);
}

// Returns how many have something to save. `stream` is NULL to count them only.
static int32_t save_nodes(snw_stream *stream, snw_playing playing) {
    int32_t count = 0;
    for (int32_t i = 0; i < playing.state->node_count; i++) {
        const snw_node *node = playing.state->nodes[i];
        if (!node->type->stream)
            continue;
        count++;
        if (!stream)
            continue;
        snw_record_bounds bounds = snw_stream_begin_record(stream);
        int32_t kind = (int32_t)node->kind;
        SNW_STREAM(stream, kind);
        node->type->stream(node, playing.tree, stream);
        snw_stream_end_record(stream, bounds);
    }
    return count;
}

static void save_machine(snw_stream *stream, const snw_animator *animator, const snw_fade_stack *stack);

static void save_entry(snw_stream *stream, const snw_animator *animator, snw_playing playing) {
    const snw_state *state = playing.state;
    snw_saved_entry saved = {.state = state->own_name,
                             .elapsed = snw_seconds(playing.entry->elapsed),
                             .fade = playing.entry->fade,
                             .is_smooth = snw_entry_is(playing.entry, SNW_ENTRY_SMOOTH),
                             .is_finished = snw_entry_is(playing.entry, SNW_ENTRY_FINISHED),
                             .is_fresh = snw_entry_is(playing.entry, SNW_ENTRY_FRESH),
                             .clock_count = state->clock_count,
                             .machine_count = state->machine_count,
                             .node_count = save_nodes(NULL, playing),
                             .timer = state->timer_at != SNW_NONE ? *snw_timer(playing) : 0,
                             .is_shot = state->is_shot};
    snw_stream_saved_entry(stream, &saved);
    const snw_clock *clocks = snw_state_clocks(animator->set, state);
    for (int32_t i = 0; i < state->clock_count; i++)
        save_clock(stream, animator->graph, &clocks[i], playing.tree);
    save_nodes(stream, playing);
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(animator->graph, inner))
        save_machine(stream, animator, inner.stack);
    if (state->is_shot)
        snw_save_shot(stream, animator, playing);
}

static const char *state_name(const snw_graph *graph, int32_t state) {
    return state == SNW_NONE ? NULL : graph->states[state].own_name;
}

// An inertial fade is saved as finished, and a waiting one as started, in the place of the oldest.
static void save_machine(snw_stream *stream, const snw_animator *animator, const snw_fade_stack *stack) {
    const snw_graph *graph = animator->graph;
    const snw_machine *machine = snw_stack_machine(graph, stack);
    int32_t first = SNW_MAX(stack->count - SNW_MOST_FADING, 0);
    while (snw_entry_is(&stack->entries[first], SNW_ENTRY_FROZEN))
        first++;
    snw_saved_machine saved = {.previous = state_name(graph, stack->previous),
                               .queued = state_name(graph, stack->queued),
                               .queued_fade = stack->queued_fade,
                               .entry_count = stack->count - first};
    if (machine->owner)
        saved.name_count = SNW_MIN(machine->state_count, SNW_MOST_SAVED_NAMES);
    for (int32_t i = 0; i < saved.name_count; i++)
        saved.names[i] = machine->states[i]->own_name;

    // The outer record lets a reader pass over the machine with all that is in it.
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_saved_machine(stream, &saved);
    for (int32_t e = first; e < stack->count; e++)
        save_entry(stream, animator, snw_playing_at(graph, stack, e));
    snw_stream_end_record(stream, bounds);
}

static void save_param(snw_stream *stream, const snw_param *param, const snw_animator *animator) {
    const float *params = snw_params(animator);
    snw_saved_param saved = {.name = param->info.name, .type = (int32_t)param->info.type};
    if (param->hold > 0)
        saved.hold_left = *snw_hold_left(animator, param);
    memcpy(&saved.value, params + param->value_at, (size_t)param->width * sizeof(float));
    memcpy(&saved.target, params + param->target_at, (size_t)param->width * sizeof(float));
    snw_stream_saved_param(stream, &saved);
}

static void save_command(snw_stream *stream, const snw_graph *graph, const snw_command *command) {
    const snw_state_info *target = &graph->states[command->state].info;
    snw_saved_command saved = {.layer = graph->layers[target->layer].name,
                               .state = target->name,
                               .fade = command->fade,
                               .cause = command->cause,
                               .start = command->start,
                               .flags = command->flags};
    snw_stream_saved_command(stream, &saved);
}

size_t snw_save_instance(const snw_animator *animator, void *out, size_t capacity) {
    const snw_graph *graph = animator->graph;
    const snw_instance_header *header = snw_header(animator);
    snw_stream stream = snw_stream_writer(out, capacity);
    snw_stream_begin_block(&stream, &snw_saved_state_format);
    snw_saved_header saved = {.speed = header->speed,
                              .param_count = graph->info.param_count,
                              .layer_count = graph->info.layer_count,
                              .command_count = header->command_count,
                              .is_new = header->is_new,
                              .proportions = *snw_proportions_key(animator)};
    if (graph->history_size > 0)
        saved.age = *snw_age(animator);
    snw_save_action_header(animator, &saved);
    snw_stream_saved_header(&stream, &saved);
    for (int32_t i = 0; i < saved.param_count; i++)
        save_param(&stream, &graph->params[i], animator);
    for (int32_t i = 0; i < saved.layer_count; i++) {
        snw_saved_layer layer = {.name = graph->layers[i].name, .speed = snw_layer_data_of(animator, i)->speed};
        snw_stream_saved_layer(&stream, &layer);
        save_machine(&stream, animator, snw_layer_stack(animator, i));
    }
    for (int32_t i = 0; i < saved.command_count; i++)
        save_command(&stream, graph, &snw_commands(animator)[i]);
    snw_save_action_tail(&stream, animator);
    return snw_stream_end_block(&stream, &snw_saved_state_format);
}
