// What a game that listens to events believes of each instance's windows. It must never be left with one open that is
// not, or a hit box stays on.
#ifndef TESTS_WORLD_RANDOM_WINDOWS_H
#define TESTS_WORLD_RANDOM_WINDOWS_H

#include "random_run.h"

#include "world/world.h"

static inline int32_t count_open_windows(const run *r, snw_instance one) {
    int32_t count;
    snw_get_open_windows(r->world, one, NULL, 0, &count);
    return count;
}

// As a game does after a restore.
static inline void ask_for_windows(run *r, snw_instance one) {
    for (int i = 0; i < HANDLES; i++)
        if (r->game.handles[i].id == one.id)
            r->windows[i] = (window_belief){.open = count_open_windows(r, one)};
}

// A load opens windows without a word.
static inline void doubt_windows(run *r, snw_instance one) {
    for (int i = 0; i < HANDLES; i++)
        r->windows[i].may_be_more |= r->game.handles[i].id == one.id;
}

static inline int32_t windows_opened(const snw_event *events, int32_t count, snw_instance one) {
    int32_t opened = 0;
    for (const snw_event *event = events; event < events + count; event++)
        if (event->instance.id == one.id)
            opened += (event->kind == SNW_EVENT_BEGIN) - (event->kind == SNW_EVENT_END);
    return opened;
}

// After each update.
static inline void listen_for_windows(run *r) {
    int32_t count;
    int64_t dropped;
    const snw_event *events = snw_world_events(r->world, &count, &dropped);
    for (int i = 0; i < HANDLES; i++) {
        snw_instance one = r->game.handles[i];
        snw_found found;
        if (!snw_find(r->world, one, &found) || !snw_is_awake(found.pool, found.index))
            continue;
        int32_t believed = r->windows[i].open + windows_opened(events, count, one);
        if (dropped == 0 && r->windows[i].may_be_more)
            assert_true(believed <= count_open_windows(r, one));
        else if (dropped == 0)
            assert_int_equal(believed, count_open_windows(r, one));
        ask_for_windows(r, one);
    }
}

#endif
