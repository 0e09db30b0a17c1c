// The arithmetic of clocks: pace, phase, and where each member clip is.
#include "graph/state.h"

#include <string.h>

static int64_t floor_mod(int64_t value, int64_t period) {
    int64_t rest = value % period;
    return rest < 0 ? rest + period : rest;
}

int64_t snw_pace_reach(snw_pace pace, int64_t distance, int64_t limit) {
    if (distance <= 0)
        return 0;
    if (snw_pace_peek(pace, limit) < distance)
        return limit + 1;
    double guess = ((double)distance * (double)SNW_RATE_ONE - pace.carry) / (double)(int64_t)pace.rate;
    int64_t ticks = guess < (double)limit ? (int64_t)guess : limit;
    while (ticks > 0 && snw_pace_peek(pace, ticks - 1) >= distance)
        ticks--;
    while (snw_pace_peek(pace, ticks) < distance)
        ticks++;
    return ticks;
}

// Rounding up means that a time which falls exactly on a frame is reached in that frame, not the next.
void snw_pace_set(snw_pace *pace, double speed) {
    double rate = (fabs(speed) < SNW_FASTEST ? fabs(speed) : SNW_FASTEST) * (double)SNW_RATE_ONE;
    int64_t whole = (int64_t)rate;
    pace->rate = (uint64_t)(whole + ((double)whole < rate));
    pace->is_backward = speed == 0 ? pace->is_backward : speed < 0;
}

static float local_weight(const snw_node *node, const uint8_t *tree, bool for_root) {
    const snw_node *parent = node->parent;
    if (snw_is_blend_space(parent))
        return snw_share(node, tree);
    float second = snw_share(parent->children[1], tree);
    if (node == parent->children[1])
        return for_root ? second * parent->mask_at_root : second;
    return 1 - snw_clamp(second, 0, 1) * (for_root || !parent->mask ? parent->mask_at_root : 0);
}

float snw_node_weight(const snw_node *node, const uint8_t *tree, bool for_root) {
    float weight = 1;
    for (; node->parent; node = node->parent)
        weight *= local_weight(node, tree, for_root);
    return weight;
}

const snw_node *snw_phase_node(const snw_node *node, const uint8_t *tree) {
    while (node->child_count > 0 && !node->clock && node->kind != SNW_NODE_MACHINE) {
        const snw_node *heaviest = node->children[0];
        for (int32_t i = 1; i < node->child_count && snw_is_blend_space(node); i++)
            heaviest = snw_share(node->children[i], tree) > snw_share(heaviest, tree) ? node->children[i] : heaviest;
        node = heaviest;
    }
    return node;
}

// The product of the speeds from `node` up to, but without, `top`.
static double speed_between(const snw_node *node, const snw_node *top, const float *params) {
    double speed = 1;
    for (; node != top; node = node->parent)
        if (node->speed.slot != SNW_NONE || node->speed.literal != 1)
            speed *= snw_speed(snw_operand_value(node->speed, params));
    return speed;
}

int32_t snw_clock_interval(const snw_clock *clock, const snw_clock_state *cs, int64_t *ahead) {
    const int64_t *marks = clock->marks;
    bool is_backward = cs->pace.is_backward;
    *ahead = SNW_FARTHEST;
    if (clock->length == 0)
        return 0;
    // Going backward, a clock that stands on a boundary is in the interval before it.
    int64_t at = clock->loops ? marks[0] + floor_mod(cs->position - is_backward - marks[0], clock->length)
                              : SNW_MAX(SNW_MIN(cs->position, clock->length), 0) - is_backward;
    int32_t interval = 0;
    while (interval + 1 < clock->interval_count && at >= marks[interval + 1])
        interval++;
    if (at >= marks[0] && at < marks[clock->interval_count])
        *ahead = is_backward ? at + 1 - marks[interval] : marks[interval + 1] - at;
    return interval;
}

void snw_clock_elect(const snw_clock *clock, uint8_t *tree) {
    float heaviest = 0;
    for (int32_t m = 0; m < clock->member_count; m++) {
        float weight = clock->members[m]->clip->length > 0 ? snw_node_weight(clock->members[m], tree, true) : 0;
        if (weight > heaviest || (m == 0 && clock->member_count == 1)) {
            heaviest = weight;
            snw_clock_in(clock, tree)->pace.leader = (uint8_t)m;
        }
    }
}

// The members' interval lasts the weighted mean of their own. With no weight among them, it lasts the leader's.
static double blended_pace(const snw_clock *clock, const uint8_t *tree, const float *params) {
    const snw_clock_state *cs = snw_clock_in(clock, tree);
    int64_t ahead;
    int32_t i = clock->mark_names ? snw_clock_interval(clock, cs, &ahead) : 0;
    double sum = 0, total = 0, leaders = 0;
    for (int32_t m = 0; m < clock->member_count; m++) {
        const snw_node *member = clock->members[m];
        double weight = member->clip->length > 0 ? snw_node_weight(member, tree, true) : 0;
        if (weight <= 0 && m != cs->pace.leader)
            continue;
        double speed = fabs(speed_between(member, clock->root, params)),
               ticks = (double)(member->marks[i + 1] - member->marks[i]);
        ticks = speed == 1 ? ticks : ticks / SNW_MAX(speed, 1e-30);
        sum += weight * ticks;
        total += weight;
        leaders = m == cs->pace.leader ? ticks : leaders;
    }
    double own = (double)(clock->marks[i + 1] - clock->marks[i]);
    double pace = sum > 0 ? own * total / sum : leaders > 0 ? own / leaders : 1;
    return pace < 1e-12 ? 0 : pace;
}

void snw_clock_set_pace(const snw_clock *clock, uint8_t *tree, const float *params, bool is_backward) {
    snw_pace *pace = &snw_clock_in(clock, tree)->pace;
    double speed = speed_between(clock->root, NULL, params) * (is_backward ? -1 : 1);
    if (clock->root != clock->members[0]) {
        pace->is_backward = speed == 0 ? pace->is_backward : speed < 0;
        speed *= blended_pace(clock, tree, params);
    }
    snw_pace_set(pace, speed);
}

static int64_t phase_ticks(const snw_clock *clock, float phase) {
    return snw_round(snw_unround(phase, 14400 * 5) * (double)clock->length);
}

void snw_clock_place(const snw_clock *clock, uint8_t *tree, float phase) {
    snw_clock_state *cs = snw_clock_in(clock, tree);
    cs->pace.anchor = cs->pace.leader;
    cs->pace.carry = 0;
    int64_t progress = phase_ticks(clock, phase);
    cs->position =
        clock->members[cs->pace.anchor]->origin + (cs->pace.is_backward ? clock->length - progress : progress);
}

// How far a clock has come from phase 0, in the direction that it is going.
static int64_t progress_of(const snw_clock *clock, const snw_clock_state *cs) {
    int64_t forward = cs->position - clock->members[cs->pace.anchor]->origin;
    return cs->pace.is_backward ? clock->length - forward : forward;
}

int64_t snw_clock_distance(const snw_clock *clock, const snw_clock_state *cs, float phase, bool is_fresh) {
    int64_t progress = progress_of(clock, cs), target = phase_ticks(clock, phase);
    if (!clock->loops)
        return SNW_MAX(target - SNW_MAX(progress, 0), 0);
    if (is_fresh && progress == target)
        return 0;
    int64_t intro = cs->pace.is_backward ? 0 : clock->loop_start;
    if (intro > 0 && progress < target)
        return target - progress;
    return target < intro ? -1 : floor_mod(target - progress - 1, clock->length - intro) + 1;
}

float snw_clock_phase(const snw_clock *clock, const snw_clock_state *cs) {
    int64_t progress = progress_of(clock, cs), intro = cs->pace.is_backward ? 0 : clock->loop_start;
    if (clock->length == 0)
        return 1;
    if (clock->loops && (progress < 0 || progress >= clock->length))
        progress = intro + floor_mod(progress - clock->length, clock->length - intro);
    return snw_clamp((float)((double)progress / (double)clock->length), 0, 1);
}

void snw_clock_align(const snw_clock *from, snw_clock_state source, const snw_clock *to, uint8_t *to_tree) {
    snw_clock_place(to, to_tree, snw_clock_phase(from, &source));
    source.pace.is_backward = false;
    int64_t ahead;
    int32_t interval = snw_clock_interval(from, &source, &ahead);
    const char *name = from->mark_names ? from->mark_names[interval] : NULL;
    for (int32_t i = 0; name && to->mark_names && ahead < SNW_FARTHEST && i < to->interval_count; i++) {
        if (!to->mark_names[i] || strcmp(to->mark_names[i], name) != 0)
            continue;
        double left = (double)ahead / (double)(from->marks[interval + 1] - from->marks[interval]);
        snw_clock_in(to, to_tree)->position =
            to->marks[i + 1] - snw_round(left * (double)(to->marks[i + 1] - to->marks[i]));
    }
}

int64_t snw_member_position(const snw_clock *clock, const snw_node *member, int64_t position) {
    int64_t own = position;
    if (member->marks != clock->marks) {
        if (clock->length == 0)
            return 0;
        const int64_t *marks = clock->marks;
        int64_t within = marks[0] + floor_mod(position - marks[0], clock->length);
        int32_t i = 0;
        while (within >= marks[i + 1])
            i++;
        double share = (double)(within - marks[i]) * (double)(member->marks[i + 1] - member->marks[i]) /
                       (double)(marks[i + 1] - marks[i]);
        own = (position - within) / clock->length * member->clip->length + member->marks[i] + (int64_t)share;
    }
    return member->is_reversed ? member->clip->length - own : own;
}

int64_t snw_member_time(const snw_node *member, int64_t position, bool is_backward, int64_t *end) {
    int64_t length = member->clip->length;
    *end = is_backward ? 0 : length;
    if (member->playback == SNW_ONCE)
        return SNW_MAX(SNW_MIN(position, length), 0);
    // Going backward, the instant between two passes belongs to the earlier one.
    if (member->playback == SNW_PING_PONG) {
        int64_t swing = floor_mod(position - is_backward, 2 * length);
        if (swing < length)
            return swing + is_backward;
        *end = length - *end;
        return 2 * length - swing - is_backward;
    }
    int64_t at = position - is_backward, intro = at >= length ? member->clip->loop_start : 0;
    *end = is_backward ? intro : length;
    return (at >= 0 && at < length ? at : intro + floor_mod(at - length, length - intro)) + is_backward;
}
