// Lines up the clips of a clock by the markers that they share.
#include "graph/compile.h"

#include "asset/clip.h"
#include "core/ticks.h"
#include "graph/state.h"

#include <string.h>

enum { MOST_SHARED_MARKERS = 64 };

// The tick of a clip's one marker of that name, or -1. The end of a loop is its start.
static int64_t find_marker(const snw_node *member, const char *name) {
    const snw_clip_info *info = &member->clip->clip->info;
    int64_t tick = -1;
    for (int32_t i = 0; i < info->marker_count; i++) {
        if (strcmp(info->markers[i].name, name) != 0)
            continue;
        if (tick >= 0)
            return -1;
        tick = SNW_MIN(snw_ticks(info->markers[i].time), member->clip->length);
    }
    if (member->playback == SNW_LOOP)
        return tick == member->clip->length ? 0 : tick;
    return tick > 0 && tick < member->clip->length ? tick : -1;
}

// A pose of no length has no time to line up, and follows any markers.
static bool is_still(const snw_node *member) {
    return member->clip->length == 0;
}

static int32_t find_shared_markers(const snw_clock *clock, const snw_node *longest, const char **names) {
    const snw_clip_info *info = &longest->clip->clip->info;
    int32_t count = 0;
    for (int32_t i = 0; i < SNW_MIN(info->marker_count, MOST_SHARED_MARKERS); i++) {
        bool is_shared = longest->playback != SNW_PING_PONG && clock->loop_start == 0;
        for (int32_t m = 0; m < clock->member_count && is_shared; m++) {
            const snw_node *member = clock->members[m];
            is_shared = is_still(member) || (member->playback == longest->playback && !member->is_reversed &&
                                             find_marker(member, info->markers[i].name) >= 0);
        }
        if (is_shared)
            names[count++] = info->markers[i].name;
    }
    return count;
}

// A loop's boundaries run from its first marker to the same one a cycle later. Returns false if they are out of order.
static bool place_marks(const snw_node *member, const snw_clock *clock, const char *const *names, int32_t count,
                        int64_t *marks) {
    int64_t length = member->clip->length;
    int32_t first = clock->loops && count > 0 ? 0 : 1;
    memset(marks, 0, (size_t)(count + 2) * sizeof *marks);
    if (is_still(member))
        return true;
    for (int32_t i = 0; i < count; i++) {
        marks[first + i] = find_marker(member, names[i]);
        if (clock->loops && marks[i] < marks[0])
            marks[i] += length;
    }
    marks[first + count] = marks[0] + length;
    for (int32_t i = 0; i < first + count; i++)
        if (marks[i + 1] <= marks[i])
            return false;
    return true;
}

// The first position of the clock at which a member has reached its own start.
static int64_t find_origin(const snw_clock *clock, const snw_node *member) {
    if (!clock->mark_names || !clock->loops || is_still(member))
        return 0;
    int64_t low = clock->marks[0] - clock->length - 1, high = clock->marks[0];
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        if (snw_member_position(clock, member, middle) >= 0)
            high = middle;
        else
            low = middle;
    }
    return high;
}

static bool line_up(snw_graph_builder *b, snw_clock *clock, const snw_node *longest, const char *const *names,
                    int32_t count) {
    snw_arena *arena = &b->graph->arena;
    for (int32_t m = 0; m < clock->member_count; m++) {
        int64_t *marks = SNW_NEW(arena, int64_t, count + 2);
        if (!marks || !place_marks(clock->members[m], clock, names, count, marks))
            return false;
        clock->members[m]->marks = marks;
    }
    clock->marks = longest->marks;
    clock->interval_count = clock->loops && count > 0 ? count : count + 1;
    clock->mark_names = count > 0 ? SNW_NEW(arena, const char *, count + 1) : NULL;
    if (clock->mark_names) // each interval is named after the marker that begins it
        memcpy((void *)(clock->mark_names + !clock->loops), (const void *)names, (size_t)count * sizeof *names);
    for (int32_t m = 0; m < clock->member_count; m++)
        clock->members[m]->origin = find_origin(clock, clock->members[m]);
    return true;
}

void snw_compile_clock(snw_graph_builder *b, snw_clock *clock) {
    const snw_node *longest = clock->members[0];
    bool has_markers = false;
    for (int32_t m = 0; m < clock->member_count; m++) {
        const snw_node *member = clock->members[m];
        const snw_clip_info *info = &member->clip->clip->info;
        longest = member->clip->length > longest->clip->length ? member : longest;
        clock->loops |= member->playback != SNW_ONCE;
        clock->is_audible |= info->event_count > 0 || info->root_key_count > 0;
        has_markers |= info->marker_count > 0;
    }
    clock->length = longest->clip->length;
    clock->loop_start = clock->member_count == 1 && longest->playback == SNW_LOOP && !longest->is_reversed
                            ? longest->clip->loop_start
                            : 0;
    const char *names[MOST_SHARED_MARKERS];
    int32_t count = find_shared_markers(clock, longest, names);
    if (count == 0 || !line_up(b, clock, longest, names, count)) {
        if (has_markers && clock->member_count > 1)
            snw_caution(b, clock->root->record,
                        "its clips do not all pass the same markers in the same order, so they sync by phase");
        line_up(b, clock, longest, names, 0);
    }
    for (int32_t m = 0; m < clock->member_count && clock->length > 0; m++) {
        snw_node *member = clock->members[m];
        member->length_ratio = (double)member->clip->length / (double)clock->length;
        member->is_plain_loop = member->playback == SNW_LOOP && !member->is_reversed && member->clip->loop_start == 0 &&
                                (member == longest || !clock->mark_names);
    }
    clock->splits = clock->member_count > 1 && clock->length > 0 && (clock->is_audible || clock->mark_names);
}
