// Reading a saved state into a graph that may have been edited since. Each item is read whether or not the graph has a
// place for it: a NULL state, stack or clock below means that it has none.
#include "graph/nodes/node.h"
#include "graph/store/saved_actions.h"
#include "graph/store/store.h"
#include "graph/update/choice.h"
#include "graph/update/fade_stack.h"

#include "core/error.h"
#include "core/number.h"

#include <string.h>

typedef struct state_loader {
    snw_stream stream;
    snw_step step; // whose events go nowhere
    int32_t depth; // of machines
} state_loader;

static void load_machine(state_loader *loader, snw_fade_stack *stack);

static bool plays_clip(const snw_graph *graph, const snw_member *member, const char *name) {
    return name && strcmp(snw_clip_name(graph, member->node->clip), name) == 0;
}

// The first member that plays a clip, or SNW_NONE.
static int32_t find_member(const snw_graph *graph, const snw_clock *clock, const char *clip) {
    for (int32_t m = 0; m < clock->member_count; m++)
        if (plays_clip(graph, &clock->members[m], clip))
            return m;
    return SNW_NONE;
}

// The index settles it where several members play one clip, and is all that version 1 has.
static int32_t find_saved_member(const snw_graph *graph, const snw_clock *clock, snw_saved_member saved) {
    bool has_index = saved.index >= 0 && saved.index < clock->member_count;
    if (has_index && (!saved.clip || plays_clip(graph, &clock->members[saved.index], saved.clip)))
        return saved.index;
    return find_member(graph, clock, saved.clip);
}

// A clock keeps its place if it still has its first clip, or failing that if another has taken its place in the tree.
static const snw_clock *find_clock(const snw_animator *animator, const snw_state *state, int32_t index,
                                   const char *first_clip) {
    const snw_clock *clocks = snw_state_clocks(animator->set, state);
    const snw_clock *in_place = index < state->clock_count ? &clocks[index] : NULL;
    if (in_place && plays_clip(animator->graph, &in_place->members[0], first_clip))
        return in_place;
    for (int32_t i = 0; i < state->clock_count; i++)
        if (plays_clip(animator->graph, &clocks[i].members[0], first_clip))
            return &clocks[i];
    return in_place;
}

// Of a clip's windows of one name, the last that has begun, or else the first. NULL if it has none.
static const snw_timed_event *find_window(const snw_member *member, const snw_playhead *head, const char *name) {
    int64_t time = snw_member_pass(member, snw_member_position(member, head->position), false).time;
    const snw_timed_event *found = NULL;
    for (int32_t i = 0; i < member->clip->event_count; i++) {
        const snw_timed_event *event = &member->clip->events[i];
        if (event->window && strcmp(event->name, name) == 0 && (!found || event->start <= time))
            found = event;
    }
    return found;
}

void snw_reopen_window(const snw_member *member, uint8_t *tree, const char *name) {
    const snw_timed_event *event = find_window(member, snw_playhead_in(member->clock, tree), name);
    if (event)
        *snw_open_windows(member, tree) |= event->window;
}

static void open_window(const snw_graph *graph, const snw_clock *clock, uint8_t *tree, snw_saved_window saved) {
    int32_t index = find_member(graph, clock, saved.clip);
    if (index != SNW_NONE && saved.event)
        snw_reopen_window(&clock->members[index], tree, saved.event);
}

static void place_playhead(const snw_graph *graph, const snw_clock *clock, const snw_saved_clock *saved,
                           snw_playhead *head) {
    const double farthest = (double)SNW_FARTHEST / 2;
    double position = saved->cycles * (double)clock->length;
    head->position = snw_round(SNW_MAX(SNW_MIN(position, farthest), -farthest));
    // Where one has gone, the member that leads a new entry stays.
    int32_t leader = find_saved_member(graph, clock, saved->leader);
    int32_t anchor = find_saved_member(graph, clock, saved->anchor);
    if (leader != SNW_NONE)
        head->leader = (uint8_t)leader;
    if (anchor != SNW_NONE && !clock->has_phase) // which always counts from the first
        head->anchor = (uint8_t)anchor;
}

static void load_clock(state_loader *loader, snw_playing playing, int32_t index) {
    const double most_cycles = 1e15;
    const snw_animator *animator = &loader->step.animator;
    snw_stream *stream = &loader->stream;
    snw_saved_clock saved = {0};
    snw_stream_saved_clock(stream, &saved);
    snw_stream_require(stream, saved.first_clip && fabs(saved.cycles) < most_cycles);
    if (stream->failed)
        return;
    const snw_clock *clock = playing.state ? find_clock(animator, playing.state, index, saved.first_clip) : NULL;
    if (clock)
        place_playhead(animator->graph, clock, &saved, snw_playhead_in(clock, playing.tree));
    for (int32_t i = 0; i < saved.window_count && !stream->failed; i++) {
        snw_saved_window window = {0};
        snw_stream_saved_window(stream, &window);
        if (clock)
            open_window(animator->graph, clock, playing.tree, window);
    }
}

// The nodes that save something are taken in order, each if it is still of the same kind.
static void load_nodes(snw_stream *stream, snw_playing playing, int32_t saved_count) {
    int32_t node_count = playing.state ? playing.state->node_count : 0;
    int32_t next = 0;
    for (int32_t i = 0; i < saved_count && !stream->failed; i++) {
        while (next < node_count && !playing.state->nodes[next]->type->stream)
            next++;
        const snw_node *node = next < node_count ? playing.state->nodes[next++] : NULL;
        snw_record_bounds bounds = snw_stream_begin_record(stream);
        int32_t kind = 0;
        SNW_STREAM(stream, kind);
        if (node && (int32_t)node->kind == kind)
            node->type->stream(node, playing.tree, stream);
        snw_stream_end_record(stream, bounds);
    }
}

// Reads the fields of the machine that a stream of version 2 stands at, and leaves it after all that is in the machine.
static snw_saved_machine skim_machine(snw_stream *stream) {
    snw_saved_machine saved = {0};
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_stream_saved_machine(stream, &saved);
    snw_stream_end_record(stream, bounds);
    return saved;
}

// How well a saved machine fits one of the graph's: by the names that they share, and then by having the same position.
static int32_t score_match(const snw_saved_machine *saved, int32_t saved_position, const snw_machine *machine) {
    int32_t shared = 0;
    for (int32_t i = 0; i < saved->name_count; i++)
        if (snw_name_table_find(&machine->state_names, saved->names[i]) != SNW_NONE)
            shared++;
    return 2 * shared + (saved_position == machine->position ? 1 : 0);
}

// The machines of one saved entry.
typedef struct saved_siblings {
    snw_stream first; // a reader that stands at the first of them
    int32_t count;
} saved_siblings;

// The machine of `state` that the saved one at `position` has become, or NULL. That is the one that fits it best,
// unless a sibling fits that one better still.
static const snw_machine *match_machine(snw_stream stream, saved_siblings siblings, int32_t position,
                                        const snw_state *state) {
    const snw_machine *in_place = position < state->machine_count ? state->machines[position] : NULL;
    if (stream.version < 2)
        return in_place;
    snw_saved_machine saved = skim_machine(&stream);
    if (in_place && score_match(&saved, position, in_place) > 2 * saved.name_count) // it has every name
        return in_place;

    const snw_machine *best = NULL;
    int32_t best_score = 0;
    for (int32_t i = 0; i < state->machine_count; i++) {
        int32_t score = score_match(&saved, position, state->machines[i]);
        if (score > best_score) {
            best = state->machines[i];
            best_score = score;
        }
    }
    for (int32_t i = 0; best && i < siblings.count && !siblings.first.failed; i++) {
        snw_saved_machine sibling = skim_machine(&siblings.first);
        if (score_match(&sibling, i, best) > best_score)
            return NULL;
    }
    return best;
}

static void load_nested_machines(state_loader *loader, snw_playing playing, int32_t saved_count) {
    saved_siblings siblings = {.first = loader->stream, .count = saved_count};
    for (int32_t i = 0; i < saved_count && !loader->stream.failed; i++) {
        const snw_machine *machine = playing.state ? match_machine(loader->stream, siblings, i, playing.state) : NULL;
        load_machine(loader, machine ? snw_nested_stack(loader->step.animator.graph, machine, playing.tree) : NULL);
    }
}

static int16_t find_own_state(const snw_machine *machine, const char *name) {
    int32_t index = snw_name_table_find(&machine->state_names, name);
    return (int16_t)(index == SNW_NONE ? SNW_NONE : machine->states[index]->index);
}

// The first entry that is loaded replaces those that the stack started with. If the graph has less room for fades than
// the one that was saved, the oldest entries give way.
static snw_playing add_saved_entry(state_loader *loader, snw_fade_stack *stack, const snw_state *state,
                                   const snw_saved_entry *saved, bool is_first) {
    const snw_animator *animator = &loader->step.animator;
    while (stack->count > 0 && (is_first || !snw_pool_can_add_entry(animator, state->machine)))
        snw_retire_entries(&loader->step, stack, 0, 1, 0);
    snw_playing playing = snw_add_entry(animator, stack, state);
    snw_start_entry(animator, playing, false, 0);

    snw_fade_entry *entry = playing.entry;
    entry->flags = saved->is_fresh ? SNW_ENTRY_FRESH : SNW_ENTRY_PLACED;
    if (saved->is_finished)
        snw_entry_set(entry, SNW_ENTRY_FINISHED);
    if (state->timer_at != SNW_NONE)
        *snw_timer(playing) = saved->timer;
    if (stack->count > 1) {
        entry->elapsed = snw_round(saved->elapsed * (double)SNW_TICKS_PER_SECOND);
        entry->fade = saved->fade;
        if (saved->is_smooth)
            snw_entry_set(entry, SNW_ENTRY_SMOOTH);
    }
    return playing;
}

// Returns whether the machine still has the entry's state.
static bool load_entry(state_loader *loader, snw_fade_stack *stack, bool is_first) {
    const double longest_elapsed = 1e9;
    const snw_graph *graph = loader->step.animator.graph;
    snw_stream *stream = &loader->stream;
    snw_saved_entry saved = {0};
    snw_stream_saved_entry(stream, &saved);
    snw_stream_require(stream, saved.elapsed >= 0 && saved.elapsed < longest_elapsed);
    if (stream->failed)
        return false;

    int32_t state = stack ? find_own_state(snw_stack_machine(graph, stack), saved.state) : SNW_NONE;
    snw_playing playing = {.state = NULL};
    if (state != SNW_NONE)
        playing = add_saved_entry(loader, stack, &graph->states[state], &saved, is_first);
    for (int32_t i = 0; i < saved.clock_count && !stream->failed; i++)
        load_clock(loader, playing, i);
    load_nodes(stream, playing, saved.node_count);
    load_nested_machines(loader, playing, saved.machine_count);
    if (saved.is_shot)
        snw_load_shot(stream, &loader->step.animator, playing);
    return state != SNW_NONE;
}

static void load_machine(state_loader *loader, snw_fade_stack *stack) {
    snw_stream *stream = &loader->stream;
    snw_record_bounds bounds = snw_stream_begin_record(stream);
    snw_saved_machine saved = {0};
    snw_stream_saved_machine(stream, &saved);
    snw_stream_require(stream, saved.entry_count >= 1 && saved.entry_count <= SNW_MOST_FADING);
    snw_stream_require(stream, loader->depth <= SNW_MAX_NESTING);

    loader->depth++;
    bool has_loaded_one = false;
    for (int32_t e = 0; e < saved.entry_count && !stream->failed; e++)
        has_loaded_one |= load_entry(loader, stack, !has_loaded_one);
    loader->depth--;
    snw_stream_end_record(stream, bounds);

    if (stack) {
        const snw_machine *machine = snw_stack_machine(loader->step.animator.graph, stack);
        stack->previous = find_own_state(machine, saved.previous);
        stack->queued = find_own_state(machine, machine->slot == SNW_NONE ? saved.queued : NULL);
        stack->queued_fade = saved.queued_fade;
    }
}

static void load_param(snw_stream *stream, const snw_animator *animator) {
    snw_saved_param saved = {0};
    snw_stream_saved_param(stream, &saved);
    snw_stream_require(stream, snw_find_unusable(&saved.value, 3) < 0 && snw_find_unusable(&saved.target, 3) < 0);
    int32_t index = snw_graph_find_param(animator->graph, saved.name);
    if (stream->failed || index == SNW_NONE)
        return;
    const snw_param *param = &animator->graph->params[index];
    if ((int32_t)param->info.type != saved.type)
        return;
    memcpy(snw_params(animator) + param->value_at, &saved.value, (size_t)param->width * sizeof(float));
    memcpy(snw_params(animator) + param->target_at, &saved.target, (size_t)param->width * sizeof(float));
    if (param->hold > 0)
        *snw_hold_left(animator, param) = snw_clamp_ticks(saved.hold_left, 0, param->hold);
}

static void load_layer(state_loader *loader) {
    const snw_animator *animator = &loader->step.animator;
    snw_saved_layer saved = {0};
    snw_stream_saved_layer(&loader->stream, &saved);
    int32_t layer = snw_graph_find_layer(animator->graph, saved.name);
    if (layer == SNW_NONE) {
        load_machine(loader, NULL);
        return;
    }
    snw_layer_data_of(animator, layer)->speed = saved.speed;
    load_machine(loader, snw_layer_stack(animator, layer));
}

static void load_command(snw_stream *stream, const snw_animator *animator) {
    snw_saved_command saved = {0};
    snw_stream_saved_command(stream, &saved);
    snw_stream_require(stream, saved.cause >= SNW_CAUSE_PLAY && saved.cause <= SNW_CAUSE_QUEUE);
    if (stream->failed)
        return;
    int32_t state = snw_graph_find_state(animator->graph, saved.layer, saved.state);
    if (state == SNW_NONE || !snw_is_valid_fade(saved.fade) || animator->graph->states[state].machine->slot != SNW_NONE)
        return;
    snw_add_command(animator, (snw_command){.fade = saved.fade,
                                            .start = saved.start,
                                            .state = (int16_t)state,
                                            .cause = (uint8_t)saved.cause,
                                            .flags = (uint8_t)(saved.flags & SNW_FADE_FLAGS)});
}

bool snw_load_instance(const snw_animator *destination, uint64_t seed, const void *bytes, size_t size,
                       snw_error *error) {
    const snw_graph *graph = destination->graph;
    snw_event_list no_events = {0};
    state_loader loader = {.stream = snw_stream_reader(bytes, size, NULL),
                           .step = snw_make_step(destination, &no_events)};
    loader.step.animator.set = graph->sets[0];
    const snw_animator *animator = &loader.step.animator;
    snw_stream *stream = &loader.stream;
    if (!snw_stream_open_block(stream, &snw_saved_state_format, error))
        return false;
    snw_saved_header saved = {0};
    snw_stream_saved_header(stream, &saved);

    memcpy(animator->bytes, graph->initial_bytes, (size_t)graph->instance_size);
    snw_instance_header *header = snw_header(animator);
    header->speed = saved.speed;
    header->is_new = saved.is_new;
    *snw_proportions_key(animator) = saved.proportions;
    if (graph->history_size > 0)
        *snw_age(animator) = saved.age;
    header->is_smoothing = graph->smoothed_count > 0;
    if (snw_choices_of(animator))
        snw_choices_of(animator)->seed = seed;
    snw_load_action_header(&loader.step, &saved, stream);
    for (int32_t i = 0; i < saved.param_count && !stream->failed; i++)
        load_param(stream, animator);
    for (int32_t i = 0; i < saved.layer_count && !stream->failed; i++)
        load_layer(&loader);
    for (int32_t i = 0; i < saved.command_count && !stream->failed; i++)
        load_command(stream, animator);
    snw_load_action_tail(stream, animator, &saved);
    if (stream->failed || !snw_instance_is_valid(animator))
        return snw_fail(error, SNW_ERROR_DATA, "the saved state is malformed");
    snw_resolve_instance(animator);
    snw_refresh_curves(animator);
    return true;
}
