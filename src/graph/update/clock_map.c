// Where one clock belongs when another, of any graph, is at a position. The markers that both have are passed at the
// same instant, and time runs evenly between them. Without any, their phases are the same.
#include "graph/update/link.h"

#include <string.h>

enum { MOST_PAIRS = 66 }; // the markers that a clock lines up, and its two ends

// Positions that go together, in increasing order. For loops they span one cycle.
typedef struct clock_map {
    int64_t leader[MOST_PAIRS];
    int64_t follower[MOST_PAIRS];
    int32_t count;
} clock_map;

static void add_map_pair(clock_map *map, int64_t leader, int64_t follower) {
    map->leader[map->count] = leader;
    map->follower[map->count++] = follower;
}

// After this it shows the same poses again. A ping-pong's is there and back.
static int64_t period_of(const snw_clock *clock) {
    if (clock->members[0].playback == SNW_PING_PONG)
        return 2 * clock->length;
    return clock->length - (clock->loops ? clock->loop_start : 0);
}

static int32_t find_mark(const snw_clock *clock, const char *name) {
    for (int32_t i = 0; name && i < clock->interval_count; i++)
        if (clock->mark_names[i] && strcmp(clock->mark_names[i], name) == 0)
            return i;
    return SNW_NONE;
}

// Returns false if they have none in common, or pass them in different orders.
static bool map_by_markers(const snw_clock *leader, const snw_clock *follower, clock_map *map) {
    if (!leader->mark_names || !follower->mark_names || leader->loops != follower->loops)
        return false;
    if (!leader->loops)
        add_map_pair(map, 0, 0);
    for (int32_t i = 0; i < leader->interval_count; i++) {
        int32_t twin = find_mark(follower, leader->mark_names[i]);
        if (twin == SNW_NONE)
            continue;
        bool is_after_wrap = follower->loops && map->count > 0 && follower->marks[twin] < map->follower[0];
        add_map_pair(map, leader->marks[i], follower->marks[twin] + (is_after_wrap ? follower->length : 0));
    }
    if (map->count == 0)
        return false;
    add_map_pair(map, map->leader[0] + leader->length, map->follower[0] + follower->length);
    for (int32_t i = 1; i < map->count; i++)
        if (map->follower[i] <= map->follower[i - 1])
            return false;
    return true;
}

// Beyond its ends, the map goes on as it ended.
static int64_t map_position(const clock_map *map, int64_t position) {
    int32_t i = 0;
    while (i + 2 < map->count && position >= map->leader[i + 1])
        i++;
    double share = (double)(position - map->leader[i]) / (double)(map->leader[i + 1] - map->leader[i]);
    double into = share * (double)(map->follower[i + 1] - map->follower[i]);
    return map->follower[i] + snw_round(SNW_MAX(SNW_MIN(into, (double)SNW_FARTHEST), -(double)SNW_FARTHEST));
}

static void map_cycles(const clock_map *map, const snw_lead_range *range, snw_mapped_range *out) {
    int64_t start = map->leader[0];
    int64_t period = map->leader[map->count - 1] - start;
    int64_t from = snw_floor_mod(range->from - start, period);
    int64_t to = snw_floor_mod(range->to - start, period);
    int64_t most_cycles = SNW_LONGEST_STEP / out->period + 1;
    int64_t cycles = snw_clamp_ticks(((range->to - to) - (range->from - from)) / period, -most_cycles, most_cycles);
    out->from = map_position(map, start + from);
    out->to = map_position(map, start + to) + cycles * out->period;
}

static bool is_in_intro(const snw_clock *clock, int64_t position) {
    return clock->loops && clock->loop_start > 0 && position < clock->loop_start;
}

bool snw_map_range(const snw_lead_range *range, const snw_clock *clock, const snw_playhead *head,
                   snw_mapped_range *out) {
    const snw_clock *leader = range->clock;
    if (!leader || leader->length == 0 || clock->length == 0 || (leader->loops && !clock->loops))
        return false;
    if (is_in_intro(leader, range->from) || is_in_intro(clock, head->position))
        return false;

    clock_map map;
    map.count = 0;
    if (!map_by_markers(leader, clock, &map)) {
        map.count = 0;
        add_map_pair(&map, range->origin + leader->loop_start, clock->members[head->anchor].origin + clock->loop_start);
        add_map_pair(&map, map.leader[0] + period_of(leader), map.follower[0] + period_of(clock));
    }
    out->period = clock->loops ? period_of(clock) : 0;
    if (leader->loops) {
        map_cycles(&map, range, out);
        return true;
    }
    out->from = map_position(&map, snw_clamp_ticks(range->from, 0, leader->length));
    out->to = map_position(&map, clock->loops ? snw_clamp_ticks(range->to, 0, leader->length) : range->to);
    return true;
}
