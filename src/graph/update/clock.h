// The arithmetic of clocks: rate, phase, and where each member clip is. clock.c explains how clips are kept in sync.
#ifndef SNW_GRAPH_UPDATE_CLOCK_H
#define SNW_GRAPH_UPDATE_CLOCK_H

#include "graph/instance.h"

// How far a clock that does not loop runs on past its end, so that it is known to have stopped.
#define SNW_OVERRUN (INT64_C(1) << 40)

static inline int64_t snw_clamp_ticks(int64_t ticks, int64_t low, int64_t high) {
    return SNW_MAX(SNW_MIN(ticks, high), low);
}

static inline int64_t snw_floor_mod(int64_t value, int64_t period) {
    int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
}

// The shorter way to the same place in a loop. Half way round, it keeps its sign.
static inline int64_t snw_shorter_way(int64_t distance, int64_t period) {
    distance %= period;
    if (2 * distance > period)
        return distance - period;
    return 2 * distance < -period ? distance + period : distance;
}

// A clock that does not loop may have overrun an end.
static inline int64_t snw_position_within(const snw_clock *clock, const snw_playhead *head) {
    return clock->loops ? head->position : snw_clamp_ticks(head->position, 0, clock->length);
}

// The same place in a loop, for a position that has gone past SNW_FARTHEST.
int64_t snw_wind_back(const snw_clock *clock, int64_t position);

// For a clock that loops.
static inline void snw_loop_move(const snw_clock *clock, snw_playhead *head, int64_t ticks) {
    int64_t distance = snw_rate_step(&head->rate, ticks);
    head->position += head->is_backward ? -distance : distance;
    if (head->position > SNW_FARTHEST || head->position < -SNW_FARTHEST)
        head->position = snw_wind_back(clock, head->position);
}

static inline void snw_clock_move(const snw_clock *clock, snw_playhead *head, int64_t ticks) {
    if (clock->loops) {
        snw_loop_move(clock, head, ticks);
        return;
    }
    int64_t distance = snw_rate_step(&head->rate, ticks);
    int64_t position = head->position;

    // A clock that has overrun one end starts back from that end.
    if (distance > 0 && clock->length > 0)
        position = head->is_backward ? SNW_MIN(position, clock->length) : SNW_MAX(position, 0);
    position += head->is_backward ? -distance : distance;
    head->position = snw_clamp_ticks(position, -SNW_OVERRUN, clock->length + SNW_OVERRUN);
}

static inline bool snw_is_valid_playhead(const snw_playhead *head, int32_t member_count) {
    if (!snw_is_valid_rate(head->rate) || head->is_backward > 1 || head->drive > SNW_DRIVE_BACK)
        return false;
    if (head->leader >= member_count || head->anchor >= member_count)
        return false;
    return head->position >= -SNW_FARTHEST && head->position <= SNW_FARTHEST;
}

// Sets a clock's rate from the weights and speeds of its members. `is_backward` is its machine's direction. A
// clock that is driven keeps the rate that it has.
void snw_clock_set_rate(const snw_clock *clock, uint8_t *tree, const float *params, bool is_backward);

// Makes the heaviest member the leader.
void snw_clock_elect(const snw_clock *clock, uint8_t *tree);

// Puts a clock at a phase of its leader.
void snw_clock_place(const snw_clock *clock, snw_playhead *head, float phase);

// How far a clock with a phase of its own is from that phase.
int64_t snw_distance_to_own_phase(const snw_clock *clock, const snw_playhead *head, const float *params);
void snw_place_at_own_phase(const snw_clock *clock, snw_playhead *head, const float *params);

// Puts `to` at the marker or the phase that `from` is at.
void snw_clock_align(const snw_clock *from, snw_playhead from_head, const snw_clock *to, snw_playhead *to_head);

typedef struct snw_interval {
    int32_t index;
    int64_t ahead; // ticks to the boundary that the clock is heading for, or SNW_FARTHEST if there is none
} snw_interval;

snw_interval snw_clock_interval(const snw_clock *clock, const snw_playhead *head);

// The interval that holds a tick of the first cycle, or else the nearest. A crowd's clocks are all in different places,
// so it halves the range without a branch that would be mispredicted.
static inline int32_t snw_interval_at(const snw_clock *clock, int64_t tick) {
    int32_t first = 0;
    for (int32_t count = clock->interval_count; count > 1; count -= count >> 1) {
        int32_t middle = first + (count >> 1);
        first = tick >= clock->marks[middle] ? middle : first;
    }
    return first;
}

// A position of a clock, taken apart.
typedef struct snw_clock_spot {
    int64_t cycles; // since the first boundary
    int32_t interval;
    int64_t into; // ticks of that interval
} snw_clock_spot;

// The clock must have a length.
static inline snw_clock_spot snw_find_spot(const snw_clock *clock, int64_t position) {
    const int64_t *marks = clock->marks;
    snw_clock_spot spot = {.cycles = (position - marks[0]) / clock->length};
    int64_t within = position - spot.cycles * clock->length;
    if (within < marks[0]) {
        within += clock->length;
        spot.cycles--;
    }
    spot.interval = snw_interval_at(clock, within);
    spot.into = within - marks[spot.interval];
    return spot;
}

// A member's tick in its first cycle, as far through the same interval as a spot of its clock is. It may be past the
// clip's wrap.
static inline int64_t snw_member_tick_at(const snw_member *member, snw_clock_spot spot) {
    const int64_t *marks = member->clock->marks;
    int32_t i = spot.interval;
    double into_interval =
        (double)spot.into * (double)(member->marks[i + 1] - member->marks[i]) / (double)(marks[i + 1] - marks[i]);
    return member->marks[i] + (int64_t)into_interval;
}

#define SNW_NEVER INT64_C(-1)

// How far a clock has to go to reach a phase, or SNW_NEVER. A loop that stands on the phase has a whole cycle to go,
// unless it has only just started.
int64_t snw_clock_distance(const snw_clock *clock, const snw_playhead *head, float phase, bool is_fresh);
float snw_clock_phase(const snw_clock *clock, const snw_playhead *head);

// A member's own position, which also counts on across loops.
int64_t snw_member_position(const snw_member *member, int64_t clock_position);

// A place in one pass through a clip.
typedef struct snw_clip_pass {
    int64_t time;
    int64_t end; // where the pass stops, wraps or turns
} snw_clip_pass;

snw_clip_pass snw_member_pass(const snw_member *member, int64_t position, bool is_backward);

// When to sample, relative to the clocks. It is all zeros except where an inertial fade measures its offset.
typedef struct snw_moment {
    int64_t later;      // ticks, without crossing the end of a loop
    bool before_a_wrap; // a clock that has just wrapped still shows the end of its cycle
} snw_moment;

// An inertial fade measures velocities over this time.
#define SNW_VELOCITY_STEPS_PER_SECOND 120
#define SNW_VELOCITY_STEP (SNW_TICKS_PER_SECOND / SNW_VELOCITY_STEPS_PER_SECOND)

// The same moment in the ticks of a nested machine.
static inline snw_moment snw_moment_inside(snw_moment when, snw_rate rate) {
    if (when.later != 0)
        when.later = snw_clamp_ticks(snw_rate_peek_signed(rate, when.later), -SNW_LONGEST_STEP, SNW_LONGEST_STEP);
    return when;
}

// The time in a member's clip.
int64_t snw_member_time(const snw_member *member, const snw_playhead *head, snw_moment when);

#endif
