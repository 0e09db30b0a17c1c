// Passing through clips: the events on the way, and the ground covered.
#include "graph/step.h"

#include "asset/clip.h"
#include "pose/motion.h"

// A step that spans more cycles than this counts the events of the rest as dropped, and leaves out their root motion.
enum { MOST_CYCLES = 4096 };

// Lining clips up by their markers can leave one a few ticks from its start.
enum { START_SLACK = 64 };

void snw_post_event(snw_step *step, snw_event_kind kind, const char *name, const snw_state *state, double time,
                    float weight) {
    snw_event_list *list = step->events;
    if (list->count < list->capacity)
        list->events[list->count++] =
            (snw_event){step->instance, name, kind, (int16_t)step->layer, (int16_t)state->index, (float)time, weight};
    else
        list->dropped++;
}

// One member's way through a step.
typedef struct journey {
    snw_step *step;
    const snw_state *state;
    const snw_node *member;
    uint32_t *open; // its windows, or NULL
    double time, per_tick;
    float weight;
    bool fires;
} journey;

// From one time to another within the clip, without a wrap. `includes_start` lets the events at `from` fire.
static void fire_events(const journey *j, int64_t from, int64_t to, bool is_backward, bool includes_start) {
    const snw_graph_clip *clip = j->member->clip;
    int64_t sign = is_backward ? -1 : 1, length = (to - from) * sign;
    for (int32_t i = 0; i < clip->event_count; i++) {
        const snw_timed_event *event = &clip->events[is_backward ? clip->event_count - 1 - i : i];
        int64_t opens = ((is_backward ? event->end : event->start) - from) * sign;
        int64_t closes = ((is_backward ? event->start : event->end) - from) * sign;
        bool is_open = event->window && (*j->open & event->window);
        if (is_open && (opens > 0 || closes < 0)) { // a seek has taken the clip out of it
            snw_post_event(j->step, SNW_EVENT_END, event->name, j->state, j->time, j->weight);
            is_open = false;
        }
        if (j->fires && !is_open && opens <= length && (opens > 0 || (opens == 0 && includes_start))) {
            snw_post_event(j->step, event->window ? SNW_EVENT_BEGIN : SNW_EVENT_INSTANT, event->name, j->state,
                           j->time + (double)opens * j->per_tick, j->weight);
            is_open = event->window;
        }
        if (is_open && closes <= length) {
            snw_post_event(j->step, SNW_EVENT_END, event->name, j->state, j->time + (double)closes * j->per_tick,
                           j->weight);
            is_open = false;
        }
        if (event->window)
            *j->open = is_open ? *j->open | event->window : *j->open & ~event->window;
    }
}

typedef struct stretch {
    int64_t from, to;  // positions of the clock
    double start, end; // seconds into the update
    bool is_backward;
    bool includes_start;
    bool stops_short; // if it ends on a wrap, the events at the start of the next cycle are not its own
} stretch;

static int64_t snap_to_cycle(const snw_node *member, int64_t position) {
    int64_t length = member->clip->length;
    if (length <= (int64_t)2 * START_SLACK || member->playback != SNW_LOOP)
        return position;
    int64_t past = position % length;
    return past >= 0 && past < START_SLACK ? position - past : position;
}

static snw_motion travel(journey *j, const snw_clock *clock, const stretch *s, bool moves_root) {
    const snw_node *member = j->member;
    const snw_clip *clip = member->clip->clip;
    snw_axes axes = j->step->graph->skeleton->data.axes;
    bool is_backward = s->is_backward != member->is_reversed, includes_start = s->includes_start;
    int64_t at = snw_member_position(clock, member, s->from), to = snw_member_position(clock, member, s->to), end;
    at = includes_start && clock->mark_names ? snap_to_cycle(member, at) : at;
    int64_t left = SNW_MAX(is_backward ? at - to : to - at, 0);
    j->time = s->start;
    j->per_tick = left > 0 ? (s->end - s->start) / (double)left : 0;
    snw_motion motion = {{0, 0, 0}, 0};
    for (int32_t pass = 0; pass < MOST_CYCLES; pass++) {
        int64_t from = snw_member_time(member, at, is_backward, &end), room = end > from ? end - from : from - end;
        int64_t length = SNW_MIN(left, room), until = end > from ? from + length : from - length;
        if (member->clip->event_count > 0)
            fire_events(j, from, until, room > 0 ? end < from : is_backward, includes_start);
        if (moves_root && length > 0)
            motion = snw_motion_then(motion,
                                     snw_motion_between(snw_clip_root_motion(clip, (float)snw_seconds(from)),
                                                        snw_clip_root_motion(clip, (float)snw_seconds(until)), axes),
                                     axes);
        at += is_backward ? -length : length;
        left -= length;
        j->time += (double)length * j->per_tick;
        includes_start = member->playback == SNW_LOOP;
        if (member->playback == SNW_ONCE || length < room || (left == 0 && (s->stops_short || !includes_start)))
            return motion;
    }
    if (j->fires)
        j->step->events->dropped += (SNW_MIN(left / member->clip->length, INT32_MAX) + 1) * member->clip->event_count;
    return motion;
}

// A leader goes on firing when its own weight falls to nothing, as long as the others, which are silent for it, have
// some.
static bool has_weight(const snw_clock *clock, const uint8_t *tree) {
    for (int32_t m = 0; m < clock->member_count; m++)
        if (snw_node_weight(clock->members[m], tree, false) != 0)
            return true;
    return false;
}

static snw_motion play_members(snw_step *step, const snw_span *span, const snw_state *state, const snw_clock *clock,
                               uint8_t *tree, const stretch *s) {
    snw_motion sum = {{0, 0, 0}, 0};
    for (int32_t m = 0; m < clock->member_count && clock->is_audible; m++) {
        const snw_node *member = clock->members[m];
        journey j = {step, state, member, member->windows_at < 0 ? NULL : SNW_AT(uint32_t, tree, member->windows_at),
                     0,    0,     0,      false};
        if (member->clip->event_count > 0) {
            j.weight = span->weight * snw_node_weight(member, tree, false);
            j.fires = m == snw_clock_in(clock, tree)->pace.leader && span->weight != 0 &&
                      (j.weight != 0 || has_weight(clock, tree));
        }
        float share =
            span->moves_root && member->clip->clip->info.root_key_count ? snw_node_weight(member, tree, true) : 0;
        if (j.fires || share != 0 || (j.open && *j.open))
            snw_add_motion(&sum, travel(&j, clock, s, share != 0), share);
    }
    return sum;
}

snw_motion snw_play_clock(snw_step *step, const snw_span *span, const snw_state *state, const snw_clock *clock,
                          uint8_t *tree, int64_t ticks, bool is_fresh) {
    snw_clock_state *cs = snw_clock_in(clock, tree);
    snw_motion motion = {{0, 0, 0}, 0};
    if (!clock->is_audible && !clock->splits) {
        snw_clock_move(clock, cs, ticks);
        return motion;
    }
    bool is_backward = cs->pace.is_backward;
    stretch s = {.from = cs->position, .end = span->start, .is_backward = is_backward, .includes_start = is_fresh};
    if (!clock->loops)
        s.from = SNW_MAX(SNW_MIN(s.from, clock->length), 0);
    for (int32_t pass = 0;; pass++) {
        int64_t ahead = 0, part = ticks + 1;
        if (clock->splits && pass < MOST_CYCLES) {
            snw_clock_interval(clock, cs, &ahead);
            part = snw_pace_reach(cs->pace, ahead, ticks);
        }
        bool crosses = part <= ticks;
        int64_t here = clock->loops ? cs->position : SNW_MAX(SNW_MIN(cs->position, clock->length), 0);
        part = SNW_MIN(part, ticks);
        snw_clock_move(clock, cs, part);
        s.to = crosses ? here + (is_backward ? -ahead : ahead) : cs->position;
        s.start = s.end;
        s.end += (double)part * span->per_tick;
        ticks -= part;
        // Without markers the boundary is the end of a cycle, and the start of the next is the new leader's to tell.
        s.stops_short = (crosses && !clock->mark_names) || (span->is_cut && ticks == 0);
        motion =
            snw_motion_then(motion, play_members(step, span, state, clock, tree, &s), step->graph->skeleton->data.axes);
        if (!crosses || (span->is_cut && ticks == 0))
            return motion;
        snw_clock_elect(clock, tree);
        if (clock->mark_names)
            snw_clock_set_pace(clock, tree, step->params, span->is_backward);
        s.from = s.to;
        s.includes_start = clock->loops && !clock->mark_names;
    }
}

void snw_close_windows(snw_step *step, const snw_machine *machine, snw_entry *entry, double time) {
    const snw_state *state = machine->all_states[entry->state];
    uint8_t *tree = snw_tree(entry);
    for (int32_t c = 0; c < state->clock_count; c++) {
        for (int32_t m = 0; m < state->clocks[c]->member_count; m++) {
            const snw_node *member = state->clocks[c]->members[m];
            if (member->windows_at == SNW_NONE)
                continue;
            uint32_t *open = SNW_AT(uint32_t, tree, member->windows_at);
            for (int32_t i = 0; i < member->clip->event_count; i++)
                if (*open & member->clip->events[i].window)
                    snw_post_event(step, SNW_EVENT_END, member->clip->events[i].name, state, time, 0);
            *open = 0;
        }
    }
    for (int32_t i = 0; i < state->machine_count; i++) {
        const snw_machine *inner = state->machines[i]->machine;
        snw_machine_state *ms = snw_machine_in(inner, tree);
        for (int32_t e = 0; e < ms->count; e++)
            snw_close_windows(step, inner, snw_entry_at(inner, ms, e), time);
    }
}
