// A state by name, which outlives the graph's layout. docs/formats.md gives the format.
#include "graph/step.h"

#include "core/error.h"
#include "core/number.h"
#include "core/stream.h"

#include <string.h>

#define SAVED_TAG "\x89SNS"
enum { SAVED_VERSION = 1 };

// Each item is streamed in full whether or not the graph has a place for it, so that reading can skip it.

typedef struct saved_param {
    const char *name;
    int32_t type;
    snw_vec3 value, target;
} saved_param;

typedef struct saved_machine {
    const char *previous, *queued;
    float queued_fade;
    int32_t entry_count;
} saved_machine;

typedef struct saved_entry {
    const char *state;
    double elapsed;
    float fade;
    bool is_smooth, is_finished, is_fresh;
    int32_t clock_count, machine_count;
} saved_entry;

typedef struct saved_clock {
    const char *clip; // its first member
    double cycles;
    int32_t leader, anchor;
    int32_t window_count; // open ones; the names of each one's clip and event follow
} saved_clock;

static void stream_saved_param(snw_stream *s, saved_param *d) {
    snw_stream_string(s, &d->name);
    SNW_STREAM(s, d->type);
    SNW_STREAM(s, d->value);
    SNW_STREAM(s, d->target);
}

static void stream_saved_machine(snw_stream *s, saved_machine *d) {
    snw_stream_string(s, &d->previous);
    snw_stream_string(s, &d->queued);
    SNW_STREAM(s, d->queued_fade);
    SNW_STREAM(s, d->entry_count);
}

static void stream_saved_entry(snw_stream *s, saved_entry *d) {
    snw_stream_string(s, &d->state);
    SNW_STREAM(s, d->elapsed);
    SNW_STREAM(s, d->fade);
    snw_stream_bool(s, &d->is_smooth);
    snw_stream_bool(s, &d->is_finished);
    snw_stream_bool(s, &d->is_fresh);
    SNW_STREAM(s, d->clock_count);
    SNW_STREAM(s, d->machine_count);
}

static void stream_saved_clock(snw_stream *s, saved_clock *d) {
    snw_stream_string(s, &d->clip);
    SNW_STREAM(s, d->cycles);
    SNW_STREAM(s, d->leader);
    SNW_STREAM(s, d->anchor);
    SNW_STREAM(s, d->window_count);
}

static const char *clip_name(const snw_node *member) {
    return member->clip->record->clip.name;
}

// Counts a clock's open windows, and writes their names if there is a stream.
static int32_t save_windows(snw_stream *s, const snw_clock *clock, const uint8_t *tree) {
    int32_t count = 0;
    for (int32_t m = 0; m < clock->member_count; m++) {
        const snw_node *member = clock->members[m];
        for (int32_t i = 0; member->windows_at != SNW_NONE && i < member->clip->event_count; i++) {
            if (!(*SNW_AT(uint32_t, tree, member->windows_at) & member->clip->events[i].window))
                continue;
            count++;
            if (s) {
                snw_stream_string(s, &(const char *){clip_name(member)});
                snw_stream_string(s, &(const char *){member->clip->events[i].name});
            }
        }
    }
    return count;
}

static const char *state_name(const snw_machine *machine, int32_t state) {
    return state == SNW_NONE ? NULL : machine->all_states[state]->own_name;
}

// An inertial fade is saved as finished, and a waiting one as started.
static void save_machine(snw_stream *s, const snw_machine *machine, const snw_machine_state *ms) {
    int32_t first = ms->count == SNW_MAX_FADES ? 1 : 0;
    while (snw_entry_at(machine, ms, first)->flags & SNW_ENTRY_FROZEN)
        first++;
    stream_saved_machine(s, &(saved_machine){state_name(machine, ms->previous), state_name(machine, ms->queued),
                                             ms->queued_fade, ms->count - first});
    for (int32_t e = first; e < ms->count; e++) {
        const snw_entry *entry = snw_entry_at(machine, ms, e);
        const snw_state *state = machine->all_states[entry->state];
        stream_saved_entry(s, &(saved_entry){state->own_name, snw_seconds(entry->elapsed), entry->fade,
                                             entry->flags & SNW_ENTRY_SMOOTH, entry->flags & SNW_ENTRY_FINISHED,
                                             entry->flags & SNW_ENTRY_FRESH, state->clock_count, state->machine_count});
        for (int32_t i = 0; i < state->clock_count; i++) {
            const snw_clock *clock = state->clocks[i];
            const snw_clock_state *cs = snw_clock_in(clock, snw_tree(entry));
            stream_saved_clock(s, &(saved_clock){clip_name(clock->members[0]),
                                                 clock->length ? (double)cs->position / (double)clock->length : 0,
                                                 cs->pace.leader, cs->pace.anchor,
                                                 save_windows(NULL, clock, snw_tree(entry))});
            save_windows(s, clock, snw_tree(entry));
        }
        for (int32_t i = 0; i < state->machine_count; i++)
            save_machine(s, state->machines[i]->machine, snw_machine_in(state->machines[i]->machine, snw_tree(entry)));
    }
}

size_t snw_state_save(const snw_graph *graph, const uint8_t *state, void *out, size_t capacity) {
    snw_stream stream = snw_stream_writer(out, capacity), *s = &stream;
    snw_state_header header = *snw_header(state);
    int32_t counts[] = {graph->info.param_count, graph->info.layer_count, header.command_count, header.is_new};
    snw_stream_begin_envelope(s);
    SNW_STREAM(s, header.speed);
    SNW_STREAM(s, counts);
    for (int32_t i = 0; i < graph->info.param_count; i++) {
        const snw_param *param = &graph->params[i];
        saved_param saved = {.name = param->info.name, .type = (int32_t)param->info.type};
        size_t size = param->info.type == SNW_PARAM_VEC3 ? sizeof(snw_vec3) : sizeof(float);
        memcpy(&saved.value, snw_params(state) + param->slot, size);
        memcpy(&saved.target, snw_params(state) + param->target, size);
        stream_saved_param(s, &saved);
    }
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        snw_stream_string(s, &(const char *){graph->layers[i].name});
        SNW_STREAM(s, snw_layer_states(graph, state)[i].speed);
        save_machine(s, graph->layers[i].machine, snw_machine_in(graph->layers[i].machine, state));
    }
    for (int32_t i = 0; i < header.command_count; i++) {
        snw_command command = SNW_AT(snw_command, state, graph->commands_at)[i];
        const snw_state_info *target = &graph->states[command.state]->info;
        int32_t cause = command.cause;
        snw_stream_string(s, &(const char *){graph->layers[target->layer].name});
        snw_stream_string(s, &(const char *){target->name});
        SNW_STREAM(s, command.fade);
        SNW_STREAM(s, cause);
    }
    return snw_stream_seal(s, SAVED_TAG, SAVED_VERSION);
}

static void open_window(const snw_clock *clock, uint8_t *tree, const char *clip, const char *name) {
    for (int32_t m = 0; m < clock->member_count && clip && name; m++) {
        const snw_node *member = clock->members[m];
        const snw_timed_event *best = NULL;
        int64_t end, time = snw_member_time(
                         member, snw_member_position(clock, member, snw_clock_in(clock, tree)->position), false, &end);
        for (int32_t i = 0; i < member->clip->event_count && strcmp(clip_name(member), clip) == 0; i++) {
            const snw_timed_event *event = &member->clip->events[i];
            if (event->window && strcmp(event->name, name) == 0 && (!best || event->start <= time))
                best = event;
        }
        if (best) {
            *SNW_AT(uint32_t, tree, member->windows_at) |= best->window;
            return;
        }
    }
}

// A clock keeps its place if it still has its first clip, or failing that if another has taken its place in the tree.
static void load_clock(snw_stream *s, const snw_state *state, uint8_t *tree, int32_t index) {
    saved_clock saved = {0};
    stream_saved_clock(s, &saved);
    s->failed |= !saved.clip || !(fabs(saved.cycles) < 1e15);
    const snw_clock *clock = state && index < state->clock_count ? state->clocks[index] : NULL;
    for (int32_t i = 0; state && !s->failed && i < state->clock_count; i++)
        if (strcmp(clip_name(state->clocks[i]->members[0]), saved.clip) == 0 &&
            (!clock || strcmp(clip_name(clock->members[0]), saved.clip) != 0))
            clock = state->clocks[i];
    if (clock && !s->failed) {
        snw_clock_state *cs = snw_clock_in(clock, tree);
        double position = saved.cycles * (double)clock->length, most = (double)SNW_FARTHEST / 2;
        cs->position = snw_round(SNW_MAX(SNW_MIN(position, most), -most));
        if (saved.leader >= 0 && saved.leader < clock->member_count && saved.anchor >= 0 &&
            saved.anchor < clock->member_count)
            cs->pace.leader = (uint8_t)saved.leader, cs->pace.anchor = (uint8_t)saved.anchor;
    }
    for (int32_t i = 0; i < saved.window_count && !s->failed; i++) {
        const char *clip = NULL, *name = NULL;
        snw_stream_string(s, &clip);
        snw_stream_string(s, &name);
        if (clock)
            open_window(clock, tree, clip, name);
    }
}

static int16_t find_own_state(const snw_machine *machine, const char *name) {
    int32_t index = machine ? snw_name_table_find(&machine->state_names, name) : SNW_NONE;
    return (int16_t)(index == SNW_NONE ? SNW_NONE : machine->states[index]->index);
}

// `machine` is NULL to skip one.
static void load_machine(snw_stream *s, const snw_machine *machine, snw_machine_state *ms, const float *params,
                         int depth) {
    saved_machine saved = {0};
    stream_saved_machine(s, &saved);
    s->failed |= depth > SNW_MAX_NESTING || saved.entry_count < 1 || saved.entry_count >= SNW_MAX_FADES;
    int32_t count = 0;
    for (int32_t e = 0; e < saved.entry_count && !s->failed; e++) {
        saved_entry own = {0};
        stream_saved_entry(s, &own);
        s->failed |= !(own.elapsed >= 0 && own.elapsed < 1e9);
        int16_t index = s->failed ? (int16_t)SNW_NONE : find_own_state(machine, own.state);
        const snw_state *state = index == SNW_NONE ? NULL : machine->all_states[index];
        uint8_t *tree = NULL;
        if (state) {
            snw_entry *entry = snw_entry_at(machine, ms, count);
            snw_entry_start(state, entry, params, false, 0);
            *entry = (snw_entry){
                count ? snw_round(own.elapsed * (double)SNW_TICKS_PER_SECOND) : 0, count ? own.fade : 0, index,
                (uint8_t)((count && own.is_smooth ? SNW_ENTRY_SMOOTH : 0) | (own.is_finished ? SNW_ENTRY_FINISHED : 0) |
                          (own.is_fresh ? SNW_ENTRY_FRESH : 0)),
                !own.is_fresh};
            tree = snw_tree(entry);
            ms->count = (uint8_t)++count;
        }
        for (int32_t i = 0; i < own.clock_count && !s->failed; i++)
            load_clock(s, state, tree, i);
        for (int32_t i = 0; i < own.machine_count && !s->failed; i++) {
            const snw_machine *inner = state && i < state->machine_count ? state->machines[i]->machine : NULL;
            load_machine(s, inner, inner ? snw_machine_in(inner, tree) : NULL, params, depth + 1);
        }
    }
    if (machine) {
        ms->previous = find_own_state(machine, saved.previous);
        ms->queued = find_own_state(machine, saved.queued);
        ms->queued_fade = saved.queued_fade;
    }
}

static void load_param(snw_stream *s, const snw_graph *graph, uint8_t *state) {
    saved_param saved = {0};
    stream_saved_param(s, &saved);
    s->failed |= snw_find_unusable(&saved.value, 3) >= 0 || snw_find_unusable(&saved.target, 3) >= 0;
    int32_t index = snw_graph_find_param(graph, saved.name);
    if (s->failed || index == SNW_NONE || (int32_t)graph->params[index].info.type != saved.type)
        return;
    size_t size = saved.type == SNW_PARAM_VEC3 ? sizeof(snw_vec3) : sizeof(float);
    memcpy(snw_params(state) + graph->params[index].slot, &saved.value, size);
    memcpy(snw_params(state) + graph->params[index].target, &saved.target, size);
}

static void load_command(snw_stream *s, const snw_graph *graph, uint8_t *state) {
    const char *layer = NULL, *name = NULL;
    float fade = 0;
    int32_t cause = 0;
    snw_stream_string(s, &layer);
    snw_stream_string(s, &name);
    SNW_STREAM(s, fade);
    SNW_STREAM(s, cause);
    s->failed |= cause < SNW_CAUSE_PLAY || cause > SNW_CAUSE_QUEUE;
    if (!s->failed)
        snw_state_command(graph, state, (snw_cause)cause, snw_graph_find_state(graph, layer, name), fade);
}

bool snw_state_load(const snw_graph *graph, uint8_t *state, const void *bytes, size_t size, snw_error *error) {
    snw_stream stream = snw_stream_reader(bytes, size, NULL), *s = &stream;
    if (!snw_stream_open(s, SAVED_TAG, SAVED_VERSION, "saved state", error))
        return false;
    memcpy(state, graph->initial_state, (size_t)graph->state_size);
    snw_state_header *header = snw_header(state);
    int32_t counts[4];
    SNW_STREAM(s, header->speed);
    SNW_STREAM(s, counts);
    header->is_new = counts[3] != 0;
    header->is_smoothing = graph->smoothed_count > 0;
    for (int32_t i = 0; i < counts[0] && !s->failed; i++)
        load_param(s, graph, state);
    for (int32_t i = 0; i < counts[1] && !s->failed; i++) {
        const char *name = NULL;
        float speed = 0;
        snw_stream_string(s, &name);
        SNW_STREAM(s, speed);
        int32_t layer = snw_graph_find_layer(graph, name);
        const snw_machine *machine = layer == SNW_NONE ? NULL : graph->layers[layer].machine;
        if (machine)
            snw_layer_states(graph, state)[layer].speed = speed;
        load_machine(s, machine, machine ? snw_machine_in(machine, state) : NULL, snw_params(state), 0);
    }
    for (int32_t i = 0; i < counts[2] && !s->failed; i++)
        load_command(s, graph, state);
    if (s->failed || !snw_state_is_valid(graph, state))
        return snw_fail(error, SNW_ERROR_DATA, "the saved state is malformed");
    snw_state_latch(graph, state);
    return true;
}
