// A clock is the time of one clip, or of all the clips that a blend syncs, which are its members. It has one position,
// in ticks of its longest member, and each member's own time follows from that. So members cannot drift apart.
//
// The markers that all members share cut the cycle into intervals. Time runs evenly within each, so every member passes
// a marker at the same instant. Without shared markers the whole cycle is one interval.
//
//   walk, the longest   left |--------------- right |-----------------| left      the clock's own ticks
//   run                 left |------- right |-----| left
//
// The clock's rate is chosen so that the interval it is in lasts the weighted mean of the members' own. It therefore
// changes at each marker, and a step is split there.
//
// Only one member fires events, or a blend of two gaits would sound each step twice. That leader is the heaviest member
// on entry, and is chosen again only at a boundary, where no event can be missed or repeated.
#include "graph/update/clock.h"

#include "graph/update/stride.h"

#include "graph/nodes/node.h"

#include <string.h>

// A phase such as 0.9f is taken as the fraction that it was rounded from, if that has this denominator.
enum { PHASE_STEPS = 72000 };

int64_t snw_wind_back(const snw_clock *clock, int64_t position) {
    int64_t two_cycles = 2 * (clock->length - clock->loop_start); // a whole swing of a ping-pong
    return (position - clock->length) % two_cycles + clock->length;
}

SNW_INLINE snw_interval find_interval(const snw_clock *clock, const snw_playhead *head) {
    snw_interval interval = {.index = 0, .ahead = SNW_FARTHEST};
    if (clock->length == 0)
        return interval;

    // Going backward, a clock that stands on a boundary is in the interval before it.
    const int64_t *marks = clock->marks;
    int64_t step_back = head->is_backward ? 1 : 0;
    int64_t at;
    if (clock->loops)
        at = marks[0] + snw_floor_mod(head->position - step_back - marks[0], clock->length);
    else
        at = snw_clamp_ticks(head->position, 0, clock->length) - step_back;

    interval.index = snw_interval_at(clock, at);
    if (at >= marks[0] && at < marks[clock->interval_count])
        interval.ahead = head->is_backward ? at + 1 - marks[interval.index] : marks[interval.index + 1] - at;
    return interval;
}

snw_interval snw_clock_interval(const snw_clock *clock, const snw_playhead *head) {
    return find_interval(clock, head);
}

// A pose of no length has no time to contribute.
static float timing_weight(const snw_member *member, const uint8_t *tree) {
    return member->clip->length > 0 ? snw_member_weight(member, tree) : 0;
}

void snw_clock_elect(const snw_clock *clock, uint8_t *tree) {
    float heaviest = 0;
    for (int32_t m = 0; m < clock->member_count; m++) {
        float weight = timing_weight(&clock->members[m], tree);
        if (weight > heaviest) {
            heaviest = weight;
            snw_playhead_in(clock, tree)->leader = (uint8_t)m;
        }
    }
}

// How long an interval would last if this member played alone.
SNW_INLINE double member_duration(const snw_member *member, int32_t interval, const float *params) {
    const double slowest = 1e-30;
    double ticks = member->intervals[interval].length;
    if (!member->has_speed)
        return ticks;
    double speed = fabs(snw_times_speeds(1, member->node, member->clock->root, params));
    return ticks / SNW_MAX(speed, slowest);
}

// The members' interval lasts the weighted mean of their own. With no weight among them, it lasts the leader's.
static double blended_speed(const snw_clock *clock, const uint8_t *tree, const float *params) {
    const double as_good_as_stopped = 1e-12;
    const snw_playhead *head = snw_playhead_in(clock, tree);
    int32_t interval = clock->mark_names ? find_interval(clock, head).index : 0;
    double weighted_durations = 0;
    double total_weight = 0;
    for (int32_t m = 0; m < clock->member_count; m++) {
        double weight = timing_weight(&clock->members[m], tree);
        if (weight < 0 && m != head->leader)
            continue;
        weighted_durations += weight * member_duration(&clock->members[m], interval, params);
        total_weight += weight;
    }

    double own = (double)(clock->marks[interval + 1] - clock->marks[interval]);
    double speed = 1;
    if (weighted_durations > 0) {
        speed = own * total_weight / weighted_durations;
    } else {
        double leader_duration = member_duration(&clock->members[head->leader], interval, params);
        if (leader_duration > 0)
            speed = own / leader_duration;
    }
    return speed < as_good_as_stopped ? 0 : speed;
}

void snw_clock_set_rate(const snw_clock *clock, uint8_t *tree, const float *params, bool is_backward) {
    snw_playhead *head = snw_playhead_in(clock, tree);
    if (head->drive != SNW_DRIVE_OWN_RATE)
        return;
    double speed = is_backward ? -1 : 1;
    if (clock->has_speed)
        speed = snw_times_speeds(speed, clock->root, NULL, params);
    if (clock->has_cadence)
        speed *= snw_cadence(params, clock->cadence_at);
    if (speed != 0) // a pause keeps the direction
        head->is_backward = speed < 0;
    bool is_blend = clock->root != clock->members[0].node;
    if (is_blend)
        speed *= blended_speed(clock, tree, params);
    snw_rate_set(&head->rate, speed);
}

static int64_t phase_ticks(const snw_clock *clock, float phase) {
    return snw_round(snw_unround(phase, PHASE_STEPS) * (double)clock->length);
}

void snw_clock_place(const snw_clock *clock, snw_playhead *head, float phase) {
    int64_t progress = phase_ticks(clock, phase);
    int64_t forward = head->is_backward ? clock->length - progress : progress;
    head->anchor = clock->has_phase ? 0 : head->leader;
    head->rate.carry = 0;
    head->position = clock->members[head->anchor].origin + forward;
}

// How far a clock has come from phase 0, in the direction that it is going.
static int64_t progress_of(const snw_clock *clock, const snw_playhead *head) {
    int64_t forward = head->position - clock->members[head->anchor].origin;
    return head->is_backward ? clock->length - forward : forward;
}

// From phase 0. A loop's phase may count on across cycles; past a few, only the place in the cycle is kept.
static int64_t own_phase_ticks(const snw_clock *clock, const float *params) {
    const float most_cycles = 1024;
    float phase = snw_operand_value(clock->phase, params);
    if (!clock->loops)
        phase = snw_clamp(phase, 0, 1);
    else if (fabsf(phase) > most_cycles)
        phase -= (float)(int64_t)phase;
    return phase_ticks(clock, phase);
}

int64_t snw_distance_to_own_phase(const snw_clock *clock, const snw_playhead *head, const float *params) {
    int64_t goal = own_phase_ticks(clock, params);
    int64_t now = snw_position_within(clock, head) - clock->members[head->anchor].origin;
    if (!clock->loops || 2 * SNW_MAX(goal - now, now - goal) <= clock->length)
        return goal - now;
    // Half way round is then as a phase from 0 to 1 reads, however many laps the clock has made.
    return snw_shorter_way(goal - snw_floor_mod(now, clock->length), clock->length);
}

// Phase 0 is the first member's start, whichever leads, so that a phase always gives the same pose.
void snw_place_at_own_phase(const snw_clock *clock, snw_playhead *head, const float *params) {
    head->drive = SNW_DRIVE_ON;
    head->anchor = 0;
    head->position = clock->members[0].origin + own_phase_ticks(clock, params);
}

// The part of the first cycle that later ones leave out. Going backward there is none.
static int64_t intro_of(const snw_clock *clock, const snw_playhead *head) {
    return head->is_backward ? 0 : clock->loop_start;
}

int64_t snw_clock_distance(const snw_clock *clock, const snw_playhead *head, float phase, bool is_fresh) {
    int64_t progress = progress_of(clock, head);
    int64_t target = phase_ticks(clock, phase);
    if (!clock->loops)
        return SNW_MAX(target - SNW_MAX(progress, 0), 0);
    if (is_fresh && progress == target)
        return 0;
    int64_t intro = intro_of(clock, head);
    if (intro > 0 && progress < target)
        return target - progress;
    if (target < intro)
        return SNW_NEVER;
    return snw_floor_mod(target - progress - 1, clock->length - intro) + 1;
}

float snw_clock_phase(const snw_clock *clock, const snw_playhead *head) {
    if (clock->length == 0)
        return 1;
    int64_t progress = progress_of(clock, head);
    if (clock->loops && (progress < 0 || progress >= clock->length)) {
        int64_t intro = intro_of(clock, head);
        progress = intro + snw_floor_mod(progress - clock->length, clock->length - intro);
    }
    return snw_clamp((float)((double)progress / (double)clock->length), 0, 1);
}

void snw_clock_align(const snw_clock *from, snw_playhead from_head, const snw_clock *to, snw_playhead *to_head) {
    snw_clock_place(to, to_head, snw_clock_phase(from, &from_head));
    if (!from->mark_names || !to->mark_names)
        return;

    // Where both have an interval of one name, the target goes the same fraction of the way through its own.
    from_head.is_backward = false;
    snw_interval interval = snw_clock_interval(from, &from_head);
    const char *name = from->mark_names[interval.index];
    if (!name || interval.ahead == SNW_FARTHEST)
        return;
    double left = (double)interval.ahead / (double)(from->marks[interval.index + 1] - from->marks[interval.index]);
    for (int32_t i = 0; i < to->interval_count; i++)
        if (to->mark_names[i] && strcmp(to->mark_names[i], name) == 0)
            to_head->position = to->marks[i + 1] - snw_round(left * (double)(to->marks[i + 1] - to->marks[i]));
}

// The same number of cycles, the same interval, and the same fraction of it.
static int64_t follow_marks(const snw_member *member, int64_t position) {
    snw_clock_spot spot = snw_find_spot(member->clock, position);
    return spot.cycles * member->clip->length + snw_member_tick_at(member, spot);
}

int64_t snw_member_position(const snw_member *member, int64_t clock_position) {
    int64_t position = clock_position;
    bool is_longest = member->marks == member->clock->marks;
    if (!is_longest) {
        if (member->clock->length == 0)
            return 0;
        position = follow_marks(member, clock_position);
    }
    return member->node->is_reversed ? member->clip->length - position : position;
}

// Going backward, the instant between two passes belongs to the earlier one. So both of these look one tick back.

static snw_clip_pass ping_pong_pass(int64_t length, int64_t position, bool is_backward) {
    int64_t step_back = is_backward ? 1 : 0;
    int64_t swing = snw_floor_mod(position - step_back, 2 * length);
    if (swing < length)
        return (snw_clip_pass){.time = swing + step_back, .end = is_backward ? 0 : length};
    return (snw_clip_pass){.time = 2 * length - swing - step_back, .end = is_backward ? length : 0};
}

static snw_clip_pass loop_pass(const snw_timed_clip *clip, int64_t position, bool is_backward) {
    int64_t step_back = is_backward ? 1 : 0;
    int64_t at = position - step_back;
    int64_t intro = at >= clip->length ? clip->loop_start : 0;
    if (at < 0 || at >= clip->length)
        at = intro + snw_floor_mod(at - clip->length, clip->length - intro);
    return (snw_clip_pass){.time = at + step_back, .end = is_backward ? intro : clip->length};
}

snw_clip_pass snw_member_pass(const snw_member *member, int64_t position, bool is_backward) {
    int64_t length = member->clip->length;
    switch (member->playback) {
    case SNW_LOOP:
        return loop_pass(member->clip, position, is_backward);
    case SNW_PING_PONG:
        return ping_pong_pass(length, position, is_backward);
    case SNW_ONCE:
        break;
    }
    return (snw_clip_pass){.time = snw_clamp_ticks(position, 0, length), .end = is_backward ? 0 : length};
}

int64_t snw_member_time(const snw_member *member, const snw_playhead *head, snw_moment when) {
    int64_t direction = head->is_backward ? -1 : 1;
    int64_t position = head->position;
    if (when.before_a_wrap) {
        // The step that reached the wrap may have passed it by one tick of its machine, and by some rounding.
        enum { MACHINE_TICKS = 2, CLOCK_TICKS = 16 };
        position -= direction * (snw_rate_peek(head->rate, MACHINE_TICKS) + CLOCK_TICKS);
    }
    bool is_backward = head->is_backward != member->node->is_reversed;
    int64_t own = snw_member_position(member, position);
    int64_t time = snw_member_pass(member, own, is_backward).time;
    if (when.later == 0)
        return time;

    int64_t later = snw_member_position(member, position + direction * snw_rate_peek_signed(head->rate, when.later));
    if (member->playback != SNW_LOOP)
        return snw_member_pass(member, later, is_backward).time;
    // A loop's ends may not meet, and a velocity must not be measured across that jump.
    return snw_clamp_ticks(time + later - own, 0, member->clip->length);
}
