// Gives a clip set's clocks their lengths, and lines their members up by the markers that they share.
// graph/update/clock.c draws the result.
#include "graph/clip_set.h"

#include "asset/clip.h"
#include "graph/compile/faults.h"
#include "graph/nodes/gait.h"

#include <string.h>

enum { MOST_SHARED_MARKERS = 64, NO_MARKER = -1 };

typedef struct marker_names {
    const char *names[MOST_SHARED_MARKERS];
    int32_t count;
} marker_names;

// The tick of a clip's one marker of that name, or NO_MARKER.
static int64_t find_marker(const snw_member *member, const char *name) {
    const snw_clip_info *info = &member->clip->clip->info;
    int64_t length = member->clip->length;
    int64_t tick = NO_MARKER;
    for (int32_t i = 0; i < info->marker_count; i++) {
        if (strcmp(info->markers[i].name, name) != 0)
            continue;
        if (tick != NO_MARKER)
            return NO_MARKER;
        tick = SNW_MIN(snw_ticks(info->markers[i].time), length);
    }
    // The end of a loop is its start. Any other clip has boundaries at its ends already.
    if (member->playback == SNW_LOOP)
        return tick == length ? 0 : tick;
    return tick > 0 && tick < length ? tick : NO_MARKER;
}

// A pose of no length has no time to line up, and follows any markers.
static bool is_still(const snw_member *member) {
    return member->clip->length == 0;
}

static bool is_shared(const snw_clock *clock, const snw_member *longest, const char *name) {
    for (int32_t m = 0; m < clock->member_count; m++) {
        const snw_member *member = &clock->members[m];
        if (is_still(member))
            continue;
        if (member->playback != longest->playback || member->node->is_reversed ||
            find_marker(member, name) == NO_MARKER)
            return false;
    }
    return true;
}

static void find_shared_markers(const snw_clock *clock, const snw_member *longest, marker_names *out) {
    const snw_clip_info *info = &longest->clip->clip->info;
    out->count = 0;
    if (longest->playback == SNW_PING_PONG || clock->loop_start > 0)
        return;
    for (int32_t i = 0; i < SNW_MIN(info->marker_count, MOST_SHARED_MARKERS); i++)
        if (is_shared(clock, longest, info->markers[i].name))
            out->names[out->count++] = info->markers[i].name;
}

// A loop's boundaries run from its first marker to the same one a cycle later. Otherwise the clip's start comes first.
static int32_t first_marked_boundary(const snw_clock *clock, const marker_names *markers) {
    return clock->loops && markers->count > 0 ? 0 : 1;
}

// Fills in `marks`, which start as zeros. Returns false if they are out of order.
static bool place_marks(const snw_member *member, const marker_names *markers, int64_t *marks) {
    if (is_still(member))
        return true;
    int32_t first = first_marked_boundary(member->clock, markers);
    int32_t last = first + markers->count;
    for (int32_t i = first; i < last; i++) {
        marks[i] = find_marker(member, markers->names[i - first]);
        if (marks[i] < marks[0]) // so it is passed after the loop wraps
            marks[i] += member->clip->length;
    }
    marks[last] = marks[0] + member->clip->length;
    for (int32_t i = 0; i < last; i++)
        if (marks[i + 1] <= marks[i])
            return false;
    return true;
}

// The first position of the clock at which a member has reached its own start.
static int64_t find_origin(const snw_member *member) {
    const snw_clock *clock = member->clock;
    if (!clock->mark_names || !clock->loops || is_still(member))
        return 0;
    int64_t before = clock->marks[0] - clock->length - 1;
    int64_t reached = clock->marks[0];
    while (reached - before > 1) {
        int64_t middle = before + (reached - before) / 2;
        if (snw_member_position(member, middle) >= 0)
            reached = middle;
        else
            before = middle;
    }
    return reached;
}

static void measure_intervals(snw_member *member, snw_arena *arena) {
    const snw_clock *clock = member->clock;
    snw_member_interval *intervals = SNW_NEW(arena, snw_member_interval, clock->interval_count);
    for (int32_t i = 0; intervals && i < clock->interval_count; i++) {
        snw_member_interval *interval = &intervals[i];
        int64_t to_wrap = member->clip->length - member->marks[i];
        interval->starts[0] = (double)member->marks[i];
        interval->starts[1] = (double)-to_wrap;
        interval->length = (double)(member->marks[i + 1] - member->marks[i]);
        if (interval->length > 0) {
            interval->ratio = interval->length / (double)(clock->marks[i + 1] - clock->marks[i]);
            interval->wraps_at = (double)to_wrap / interval->ratio;
        }
    }
    member->intervals = intervals;
}

static bool line_up(snw_clock *clock, const snw_member *longest, const marker_names *markers, snw_arena *arena) {
    int32_t first = first_marked_boundary(clock, markers);
    clock->interval_count = first + markers->count;
    for (int32_t m = 0; m < clock->member_count; m++) {
        int64_t *marks = SNW_NEW(arena, int64_t, clock->interval_count + 1);
        if (!marks || !place_marks(&clock->members[m], markers, marks))
            return false;
        clock->members[m].marks = marks;
    }
    clock->marks = longest->marks;
    if (markers->count > 0)
        clock->mark_names = SNW_NEW(arena, const char *, clock->interval_count);
    for (int32_t i = 0; clock->mark_names && i < markers->count; i++)
        clock->mark_names[first + i] = markers->names[i];
    for (int32_t m = 0; m < clock->member_count; m++) {
        clock->members[m].origin = find_origin(&clock->members[m]);
        measure_intervals(&clock->members[m], arena);
    }
    return true;
}

// Of the nodes from `node` up to, but without, `top`, which may be NULL.
static bool any_has_speed(const snw_node *node, const snw_node *top) {
    for (; node != top; node = node->parent)
        if (node->speed.at != SNW_NONE || node->speed.literal != 1)
            return true;
    return false;
}

// The points of a blend space that is a whole state each have a float that needs no scaling.
static int32_t find_weight(const snw_node *node) {
    bool is_under_root = node->parent && !node->parent->parent;
    if (is_under_root && !node->share.is_remainder && node->share.root_factor == 1)
        return node->share.at;
    return SNW_NONE;
}

// A phase must stand for one pose. It does not on the way back, in a later cycle that has no intro, or once the others
// have gone round and left a clip at its end.
static bool can_phase_go_round(const snw_clip_set *set, const snw_clock_layout *layout) {
    for (int32_t m = 0; m < layout->member_count; m++) {
        const snw_node *node = layout->members[m];
        const snw_timed_clip *clip = set->clips[node->clip];
        if (clip->length == 0)
            continue;
        bool has_intro = layout->member_count == 1 && clip->loop_start > 0;
        if (node->record->node.playback != SNW_LOOP || has_intro || clip->loop_start == clip->length)
            return false;
    }
    return true;
}

static snw_member make_member(const snw_clip_set *set, const snw_graph *graph, const snw_clock *clock,
                              const snw_node *node) {
    const snw_timed_clip *clip = set->clips[node->clip];
    snw_playback playback = node->record->node.playback;
    if (node->is_take || clip->length == 0 || (playback == SNW_LOOP && clip->loop_start == clip->length))
        playback = SNW_ONCE;
    return (snw_member){.node = node,
                        .clock = clock,
                        .clip = clip,
                        .playback = playback,
                        .is_from_library = clip->owner != graph,
                        .has_speed = any_has_speed(node, clock->root),
                        .weight_at = find_weight(node)};
}

static bool loops_forward(const snw_member *member) {
    return member->playback == SNW_LOOP && !member->node->is_reversed;
}

// A clock that a set leaves as it is has been warned of already.
static void warn_of_markers(const snw_clip_set *set, const snw_clock *clock, snw_faults *faults) {
    const char *fault = "its clips do not all pass the same markers in the same order, so they sync by phase";
    if (strcmp(set->name, SNW_DEFAULT_SET) == 0) {
        snw_caution(faults, clock->root->record, "%s", fault);
        return;
    }
    for (int32_t m = 0; m < clock->member_count; m++) {
        if (clock->members[m].clip->index != clock->members[m].node->clip) {
            snw_caution(faults, clock->root->record, "in set \"%s\", %s", set->name, fault);
            return;
        }
    }
}

static void time_clock(snw_clip_set *set, const snw_graph *graph, const snw_clock_layout *layout, snw_arena *arena,
                       snw_faults *faults) {
    snw_clock *clock = &set->clocks[layout->index];
    *clock = (snw_clock){.at = layout->at,
                         .root = layout->root,
                         .members = &set->members[layout->members[0]->member],
                         .member_count = layout->member_count,
                         .is_cyclic = !layout->has_phase,
                         .has_output = layout->has_phase,
                         .has_phase = layout->has_phase,
                         .phase = layout->phase,
                         .cadence_at = layout->cycle ? layout->cycle->cadence_at : SNW_NONE,
                         .has_speed = any_has_speed(layout->root, NULL)};
    const snw_member *longest = &clock->members[0];
    bool has_markers = false;
    bool may_loop = !layout->has_phase || can_phase_go_round(set, layout);
    for (int32_t m = 0; m < clock->member_count; m++) {
        snw_member *member = &clock->members[m];
        *member = make_member(set, graph, clock, layout->members[m]);
        clock->has_cadence |= layout->cycle && !snw_is_zero_vector(member->clip->velocity);
        if (!may_loop)
            member->playback = SNW_ONCE;
        const snw_clip_info *info = &member->clip->clip->info;
        if (member->clip->length > longest->clip->length)
            longest = member;
        clock->loops |= member->playback != SNW_ONCE;
        clock->is_cyclic &= loops_forward(member) && member->clip->loop_start == 0 && member->clip->warp_count == 0;
        clock->has_output |= info->event_count > 0 || snw_moves_root(member->clip);
        has_markers |= info->marker_count > 0;
    }
    bool is_blend = clock->member_count > 1;
    clock->length = longest->clip->length;
    if (!is_blend && loops_forward(longest))
        clock->loop_start = longest->clip->loop_start;

    marker_names markers;
    find_shared_markers(clock, longest, &markers);
    if (markers.count == 0 || !line_up(clock, longest, &markers, arena)) {
        if (has_markers && is_blend)
            warn_of_markers(set, clock, faults);
        markers.count = 0;
        line_up(clock, longest, &markers, arena);
    }
    if (clock->length == 0)
        return;

    for (int32_t m = 0; m < clock->member_count; m++) {
        snw_member *member = &clock->members[m];
        member->length_ratio = (double)member->clip->length / (double)clock->length;
        member->is_plain_loop = loops_forward(member) && member->clip->loop_start == 0;
    }
    clock->splits = is_blend && (clock->has_output || clock->mark_names);
}

static int64_t first_stop_of_one_shot(const snw_clock *clock, const snw_state *state) {
    const snw_playhead at_start = {.position = 0};
    if (clock->has_phase)
        return 0;
    int64_t stop = clock->length;
    for (int32_t i = 0; i < state->transition_count; i++) {
        float phase = state->transitions[i]->info.at;
        if (phase >= 0) {
            int64_t distance = snw_clock_distance(clock, &at_start, phase, false);
            stop = SNW_MIN(stop, distance);
        }
    }
    return stop;
}

static snw_state_timing time_state(const snw_clip_set *set, const snw_state *state) {
    snw_state_timing timing = {.is_steady = state->machine_count == 0 && !state->waits_for_a_phase &&
                                            state->timer_at == SNW_NONE && state->gait_count == 0};
    const snw_clock *clocks = snw_state_clocks(set, state);
    timing.clocks = clocks;
    timing.clocks_end = clocks + state->clock_count;
    for (int32_t i = 0; i < state->clock_count; i++) {
        timing.can_finish |= !clocks[i].loops;
        timing.is_steady &= clocks[i].loops && !clocks[i].has_output && !clocks[i].splits;
    }
    if (!timing.can_finish && !state->waits_for_a_phase)
        timing.first_stop = SNW_FARTHEST;
    else if (timing.can_finish && state->node_count == 1 && !state->machine->waits_for_a_phase)
        timing.first_stop = first_stop_of_one_shot(clocks, state);
    return timing;
}

snw_clip_set *snw_begin_clip_set(const snw_graph *graph, const char *name, snw_arena *arena) {
    snw_clip_set *set = SNW_NEW(arena, snw_clip_set, 1);
    const snw_timed_clip **clips = SNW_NEW(arena, const snw_timed_clip *, graph->clip_count);
    if (arena->failed)
        return NULL;
    for (int32_t i = 0; i < graph->clip_count; i++)
        clips[i] = &graph->timed_clips[i];
    *set = (snw_clip_set){.name = name, .clips = clips};
    return set;
}

void snw_time_clip_set(snw_clip_set *set, const snw_graph *graph, snw_arena *arena, snw_faults *faults) {
    // A shot may have either.
    set->has_windows = graph->info.slot_count > 0;
    set->has_root_motion = graph->info.slot_count > 0;
    for (int32_t i = 0; i < graph->clip_count; i++) {
        set->has_growing |= set->clips[i]->growing && set->clips[i]->owner != graph;
        set->has_windows |= set->clips[i]->has_windows;
        set->has_root_motion |= snw_moves_root(set->clips[i]);
    }

    set->clocks = SNW_NEW(arena, snw_clock, graph->clock_count);
    set->members = SNW_NEW(arena, snw_member, graph->member_count);
    set->states = SNW_NEW(arena, snw_state_timing, graph->info.state_count);
    for (int32_t i = 0; i < graph->clock_count && !arena->failed; i++)
        time_clock(set, graph, graph->clocks[i], arena, faults);
    for (int32_t i = 0; i < graph->info.state_count && !arena->failed; i++)
        set->states[i] = time_state(set, &graph->states[i]);
    snw_place_gaits(set, graph, arena, faults);
}
