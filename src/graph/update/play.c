// Passing through clips: the events on the way, and the ground covered.
#include "graph/nodes/node.h"
#include "graph/update/shot.h"
#include "graph/update/warp.h"

#include "core/assert.h"
#include "pose/motion.h"

// A step that spans more cycles than this counts the events of the rest as dropped, and leaves out their root motion.
enum { MOST_CYCLES = 4096 };

// Lining clips up by their markers can leave one a few ticks from its start.
enum { START_SLACK = 64 };

void snw_post_event(snw_step *step, snw_event_kind kind, const char *name, const snw_event_detail *detail,
                    const snw_state *state, double time, float weight) {
    snw_event event = {.instance = step->instance,
                       .name = name,
                       .kind = kind,
                       .layer = (int16_t)step->layer,
                       .state = (int16_t)state->index,
                       .time = (float)time,
                       .weight = weight};
    snw_append_event(step->events, &event, detail);
}

// The part of a step between two of a clock's boundaries.
typedef struct clock_range {
    int64_t from; // positions of the clock
    int64_t to;
    double start; // seconds into the update
    double end;
    bool is_backward;
    bool is_fresh;       // its state has just been entered, so the events at `from` fire
    bool is_midway;      // the windows that are under way at `from` open
    bool follows_a_wrap; // likewise, for the members that loop
    bool stops_short;    // if it ends on a wrap, the events at the start of the next cycle are not its own
} clock_range;

// One member's way through such a range.
typedef struct clip_advance {
    snw_step *step;
    const snw_state *state;
    const snw_member *member;
    uint32_t *open_windows;
    double time;     // seconds into the update, at the start of the pass in hand
    double per_tick; // of the clip
    float weight;
    bool fires; // if not, it only closes its windows
    bool is_leaving;
    bool warps;
    bool is_midway;    // as in clock_range, for the pass in hand
    float root_weight; // 0 if its root motion is not wanted
} clip_advance;

static void post_clip_event(const clip_advance *advance, snw_event_kind kind, const snw_timed_event *event,
                            int64_t ticks_in) {
    double time = advance->time + (double)ticks_in * advance->per_tick;
    snw_post_event(advance->step, kind, event->name, &event->details[advance->is_leaving], advance->state, time,
                   advance->weight);
}

// `opens` and `closes` are the ticks from the start of a pass of `length` to the event's two ends.
static void pass_event(const clip_advance *advance, const snw_timed_event *event, int64_t opens, int64_t closes,
                       int64_t length, bool includes_start) {
    uint32_t *open = advance->open_windows;
    bool has_been_sought_out_of = opens > 0 || closes < 0;
    if ((*open & event->window) && has_been_sought_out_of) {
        post_clip_event(advance, SNW_EVENT_END, event, 0);
        *open &= ~event->window;
    }
    bool is_passed = opens <= length && (opens > 0 || (opens == 0 && includes_start));
    bool is_under_way = advance->is_midway && opens <= 0 && closes > 0;
    if (advance->fires && (is_passed || is_under_way) && !(*open & event->window)) {
        post_clip_event(advance, event->window ? SNW_EVENT_BEGIN : SNW_EVENT_INSTANT, event, SNW_MAX(opens, 0));
        *open |= event->window;
    }
    if ((*open & event->window) && closes <= length) {
        post_clip_event(advance, SNW_EVENT_END, event, closes);
        *open &= ~event->window;
    }
}

// From one time of the clip, for `length` ticks, without a wrap.
static void fire_events(const clip_advance *advance, int64_t from, int64_t length, bool is_backward,
                        bool includes_start) {
    const snw_timed_clip *clip = advance->member->clip;
    for (int32_t i = 0; i < clip->event_count; i++) {
        if (is_backward) {
            const snw_timed_event *event = &clip->events[clip->event_count - 1 - i];
            pass_event(advance, event, from - event->end, from - event->start, length, includes_start);
        } else {
            const snw_timed_event *event = &clip->events[i];
            pass_event(advance, event, event->start - from, event->end - from, length, includes_start);
        }
    }
}

static void bend_by_warps(const clip_advance *advance, int64_t from, int64_t length) {
    snw_bend_pass(advance->step, &(snw_warp_pass){.state = advance->state,
                                                  .clip = advance->member->clip,
                                                  .from = from,
                                                  .to = from + length,
                                                  .start = advance->time,
                                                  .per_tick = advance->per_tick});
}

static int64_t snap_to_cycle(const snw_member *member, int64_t position) {
    int64_t length = member->clip->length;
    if (length <= (int64_t)2 * START_SLACK || member->playback != SNW_LOOP)
        return position;
    int64_t past = position % length;
    return past >= 0 && past < START_SLACK ? position - past : position;
}

// Takes a member through a range, one pass of its clip at a time, and returns its root motion.
static snw_motion advance_member(clip_advance *advance, const clock_range *range) {
    const snw_member *member = advance->member;
    snw_axes axes = advance->step->animator.graph->skeleton->data.axes;
    bool is_backward = range->is_backward != member->node->is_reversed;
    bool includes_start = range->is_fresh || (range->follows_a_wrap && member->playback == SNW_LOOP);
    int64_t position = snw_member_position(member, range->from);
    int64_t goal = snw_member_position(member, range->to);
    if (includes_start && member->clock->mark_names)
        position = snap_to_cycle(member, position);
    int64_t left = SNW_MAX(is_backward ? position - goal : goal - position, 0);
    advance->time = range->start;
    advance->is_midway = range->is_midway;
    advance->per_tick = left > 0 ? (range->end - range->start) / (double)left : 0;
    // A one-shot on a clock that loops has a position far past its end, and stays at that end until it has come back.
    if (member->playback == SNW_ONCE && (position < 0 || position > member->clip->length)) {
        int64_t until_back = is_backward ? position - member->clip->length : -position;
        int64_t idle = snw_clamp_ticks(until_back, 0, left);
        position += is_backward ? -idle : idle;
        left -= idle;
        advance->time += (double)idle * advance->per_tick;
        includes_start = false;
    }

    snw_motion motion = {0};
    for (int32_t cycles = 0; cycles < MOST_CYCLES; cycles++) {
        snw_clip_pass pass = snw_member_pass(member, position, is_backward);
        // A ping-pong's way back runs against its position.
        bool runs_back = pass.end == pass.time ? is_backward : pass.end < pass.time;
        int64_t room = runs_back ? pass.time - pass.end : pass.end - pass.time;
        int64_t length = SNW_MIN(left, room);
        fire_events(advance, pass.time, length, runs_back, includes_start);
        advance->is_midway = false;
        if (advance->root_weight != 0 && length > 0) {
            int64_t until = runs_back ? pass.time - length : pass.time + length;
            snw_motion moved = {0};
            snw_add_path_motion(&moved, &member->clip->root_path, (double)pass.time, (double)until, 1);
            snw_append_motion(&motion, moved, axes);
        }
        if (advance->warps && !runs_back)
            bend_by_warps(advance, pass.time, length);
        position += is_backward ? -length : length;
        left -= length;
        advance->time += (double)length * advance->per_tick;

        if (member->playback == SNW_ONCE || length < room)
            return motion;
        // A loop's start is an instant of its own, with its own events. A ping-pong's turn has just been passed.
        includes_start = member->playback == SNW_LOOP;
        if (left == 0 && (range->stops_short || !includes_start))
            return motion;
    }
    if (advance->fires) {
        int64_t cycles_left = SNW_MIN(left / member->clip->length, INT32_MAX) + 1;
        advance->step->events->dropped += cycles_left * member->clip->event_count;
    }
    return motion;
}

// A leader goes on firing when its own weight falls to nothing, as long as the others, which are silent for it, have
// some.
static bool any_member_has_weight(const snw_clock *clock, const uint8_t *tree) {
    for (int32_t m = 0; m < clock->member_count; m++)
        if (snw_event_weight(clock->members[m].node, tree) != 0)
            return true;
    return false;
}

// It adds the member's weighted root motion to `sum`.
static void play_member(snw_step *step, const snw_span *span, const snw_playing *playing, const snw_member *member,
                        const clock_range *range, snw_motion *sum) {
    const snw_clock *clock = member->clock;
    const uint8_t *tree = playing->tree;
    clip_advance advance = {.step = step,
                            .state = playing->state,
                            .member = member,
                            .open_windows = snw_open_windows(member, tree),
                            .is_leaving = !span->is_current};
    bool has_events = member->clip->event_count > 0;
    if (has_events) {
        advance.weight = span->weight * snw_event_weight(member->node, tree);
        bool leads = member == &clock->members[snw_playhead_in(clock, tree)->leader];
        advance.fires = leads && span->weight != 0 && (advance.weight != 0 || any_member_has_weight(clock, tree));
    }
    if (span->moves_root && member->clip->root_path.moves)
        advance.root_weight = snw_member_weight(member, tree);
    advance.warps = member->clip->warp_count > 0 && snw_member_may_warp(step, span, member, tree);
    if (advance.fires || advance.warps || advance.root_weight != 0 || *advance.open_windows)
        snw_add_motion(sum, advance_member(&advance, range), advance.root_weight);
}

// Any step of any clock, one range at a time.
static void play_ranges(snw_step *step, const snw_span *span, const snw_playing *playing, const snw_clock *clock,
                        int64_t ticks, snw_motion *sum) {
    snw_playhead *head = snw_playhead_in(clock, playing->tree);
    snw_motion path = {0};
    clock_range range = {.from = snw_position_within(clock, head),
                         .end = span->start,
                         .is_backward = head->is_backward,
                         .is_fresh = snw_entry_is(playing->entry, SNW_ENTRY_FRESH),
                         .is_midway = snw_entry_is(playing->entry, SNW_ENTRY_MIDWAY)};
    for (int32_t crossed = 0;; crossed++) {
        int64_t part = ticks;
        bool crosses = false;
        if (clock->splits && crossed < MOST_CYCLES) {
            int64_t ahead = snw_clock_interval(clock, head).ahead;
            int64_t to_boundary = snw_rate_reach(head->rate, ahead, ticks);
            crosses = to_boundary <= ticks;
            part = SNW_MIN(to_boundary, ticks);
            range.to = snw_position_within(clock, head) + (range.is_backward ? -ahead : ahead);
        }
        snw_clock_move(clock, head, part);
        if (!crosses)
            range.to = head->position;
        range.start = range.end;
        range.end += (double)part * span->per_tick;
        ticks -= part;

        bool is_gone = span->is_cut && ticks == 0;
        // Without markers the boundary is the end of a cycle, and the start of the next is the new leader's to tell.
        range.stops_short = is_gone || (crosses && !clock->mark_names);
        if (clock->has_output) {
            snw_motion moved = {0};
            for (int32_t m = 0; m < clock->member_count; m++)
                play_member(step, span, playing, &clock->members[m], &range, &moved);
            snw_append_motion(&path, moved, step->animator.graph->skeleton->data.axes);
        }
        if (!crosses || is_gone)
            break;

        snw_clock_elect(clock, playing->tree);
        if (clock->mark_names)
            snw_clock_set_rate(clock, playing->tree, step->params, span->is_backward);
        range.from = range.to;
        range.is_fresh = false;
        range.is_midway = false;
        range.follows_a_wrap = clock->loops && !clock->mark_names;
    }
    snw_add_motion(sum, path, 1);
}

// It plays at a rate of 1 for as many ticks as it has to go. Between drives it stands still and faces forward, so that
// its phase and its pose do not depend on the way that it came.
void snw_drive_clock(snw_step *step, const snw_span *span, const snw_playing *playing, const snw_clock *clock,
                     int64_t distance, int64_t ticks, snw_motion *sum) {
    if (distance == 0 && !snw_entry_is(playing->entry, SNW_UNPLAYED_FLAGS))
        return;
    snw_playhead *head = snw_playhead_in(clock, playing->tree);
    snw_clock_drive way = distance < 0 ? SNW_DRIVE_BACK : SNW_DRIVE_ON;
    // It may start inside a window, or turn back into one that has just closed.
    snw_fade_entry entry = *playing->entry;
    if (snw_entry_is(&entry, SNW_ENTRY_FRESH) || head->drive != way)
        snw_entry_set(&entry, SNW_ENTRY_MIDWAY);

    int64_t length = SNW_MIN(SNW_MAX(distance, -distance), SNW_LONGEST_STEP);
    snw_span own = *span;
    own.per_tick = length > 0 ? span->per_tick * (double)ticks / (double)length : 0;
    head->drive = (uint8_t)way;
    head->rate = (snw_rate){.whole = 1};
    head->is_backward = distance < 0;
    play_ranges(step, &own, &(snw_playing){&entry, playing->state, playing->tree}, clock, length, sum);
    head->rate = (snw_rate){.whole = 0};
    head->is_backward = false;
}

// The first part of an update takes it all the way, as the parameter has changed at the update's start.
SNW_NOINLINE void play_to_own_phase(snw_step *step, const snw_span *span, const snw_playing *playing,
                                    const snw_clock *clock, int64_t ticks, snw_motion *sum) {
    if (step->holds_phases)
        return;
    int64_t distance = snw_distance_to_own_phase(clock, snw_playhead_in(clock, playing->tree), step->params);
    snw_drive_clock(step, span, playing, clock, distance, ticks, sum);
}

// A member's way through one range, to within a tick of what advance_member finds by exact steps.
typedef struct rough_pass {
    double from; // in its clip
    double to;
} rough_pass;

enum { ROUGH_TICKS = 2 };

// Whether a pass is sure to meet neither an end of its clip nor, if it has them to tell, any of its events.
SNW_INLINE bool is_uneventful(const snw_timed_clip *clip, rough_pass pass, bool leads) {
    int64_t first = (int64_t)pass.from - ROUGH_TICKS;
    int64_t last = (int64_t)pass.to + ROUGH_TICKS;
    bool is_clear = (first > 0) & (last < clip->length);
    for (int32_t i = 0; leads && i < clip->event_count; i++)
        is_clear &= (uint64_t)(clip->events[i].start - first) > (uint64_t)(last - first);
    return is_clear;
}

static bool is_member_near(const snw_member *member, int64_t position, double time) {
    int64_t exact = snw_member_pass(member, snw_member_position(member, position), false).time;
    return fabs((double)exact - time) < ROUGH_TICKS;
}

// Nearly every step of a gait is one range, forward, in which most members neither wrap nor pass an event. Those need
// only their root motion. Returns false, and does nothing, for a step that is not such a range.
SNW_INLINE bool play_within_interval(snw_step *step, const snw_span *span, const snw_playing *playing,
                                     const snw_clock *clock, int64_t ticks, snw_motion *sum) {
    const uint8_t *tree = playing->tree;
    snw_playhead *head = snw_playhead_in(clock, tree);
    if (!clock->is_cyclic || head->is_backward || snw_entry_is(playing->entry, SNW_UNPLAYED_FLAGS))
        return false;
    const int64_t position = head->position;
    const snw_clock_spot spot = snw_find_spot(clock, position);
    snw_rate rate = head->rate;
    const int64_t distance = snw_rate_step(&rate, ticks);
    int64_t ahead = clock->marks[spot.interval + 1] - clock->marks[spot.interval] - spot.into;
    if (distance >= ahead || position + distance > SNW_FARTHEST)
        return false;
    head->position += distance;
    head->rate.carry = rate.carry;
    if (!clock->has_output)
        return true;

    const double into = (double)spot.into;
    const snw_member *leader = &clock->members[head->leader];
    const snw_member *end = clock->members + clock->member_count;
    for (const snw_member *member = clock->members; member < end; member++) {
        const snw_timed_clip *clip = member->clip;
        float root_weight = span->moves_root && clip->root_path.moves ? snw_member_weight(member, tree) : 0;
        bool has_open_windows = clip->has_windows && *snw_open_windows(member, tree);
        if (root_weight == 0 && member != leader && !has_open_windows)
            continue;
        const snw_member_interval *interval = &member->intervals[spot.interval];
        double start = interval->starts[into >= interval->wraps_at];
        rough_pass pass = {.from = start + into * interval->ratio};
        pass.to = pass.from + (double)distance * interval->ratio;
        if (has_open_windows || !is_uneventful(clip, pass, member == leader)) {
            clock_range range = {.from = position,
                                 .to = position + distance,
                                 .start = span->start,
                                 .end = span->start + (double)ticks * span->per_tick,
                                 .stops_short = span->is_cut};
            play_member(step, span, playing, member, &range, sum);
            continue;
        }
        SNW_ASSERT(is_member_near(member, position, pass.from) && is_member_near(member, position + distance, pass.to));
        if (root_weight != 0)
            snw_add_path_motion(sum, &clip->root_path, pass.from, pass.to, root_weight);
    }
    return true;
}

void snw_play_clock(snw_step *step, const snw_span *span, const snw_playing *playing, const snw_clock *clock,
                    int64_t ticks, snw_motion *sum) {
    if (!clock->has_output && !clock->splits) {
        snw_clock_move(clock, snw_playhead_in(clock, playing->tree), ticks);
        return;
    }
    if (play_within_interval(step, span, playing, clock, ticks, sum))
        return;
    if (clock->has_phase)
        play_to_own_phase(step, span, playing, clock, ticks, sum);
    else
        play_ranges(step, span, playing, clock, ticks, sum);
}

void snw_close_member_windows(snw_step *step, snw_playing playing, const snw_member *member, double time) {
    uint32_t *open = snw_open_windows(member, playing.tree);
    for (int32_t i = 0; *open && i < member->clip->event_count; i++) {
        const snw_timed_event *event = &member->clip->events[i];
        if (*open & event->window)
            snw_post_event(step, SNW_EVENT_END, event->name, &event->details[true], playing.state, time, 0);
    }
    *open = 0;
}

void snw_stop_playing(snw_step *step, snw_playing playing, double time) {
    const snw_graph *graph = step->animator.graph;
    snw_clock_list clocks = snw_clocks_of(&step->animator, playing);
    for (int32_t c = 0; c < clocks.count; c++)
        for (int32_t m = 0; m < clocks.items[c].member_count; m++)
            snw_close_member_windows(step, playing, &clocks.items[c].members[m], time);
    if (playing.state->is_shot)
        snw_end_shot(step, playing, time);
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner)) {
        for (int32_t e = 0; e < inner.stack->count; e++)
            snw_stop_playing(step, snw_playing_at(graph, inner.stack, e), time);
    }
}
