// A machine's fade stack. Each entry is a lerp over the blend of all those below it, and owns its clocks.
#include "graph/step.h"

#include <string.h>

float snw_fade_progress(const snw_entry *entry, int64_t later) {
    int64_t length = snw_ticks(entry->fade);
    return length > 0 ? snw_clamp((float)((double)(entry->elapsed + later) / (double)length), 0, 1) : 1;
}

// A hurry goes on under a frozen entry. If a look back saw it, the velocity that it gave would vanish when it ended.
float snw_hurry_left(const snw_machine_state *ms, int64_t later) {
    return snw_clamp((float)(ms->hurry_left - SNW_MAX(later, 0)) / (float)SNW_HURRY_TICKS, 0, 1);
}

float snw_fade_amount(const snw_machine_state *ms, const snw_entry *entry, int32_t index, int64_t later) {
    float u = snw_fade_progress(entry, later);
    u = entry->flags & SNW_ENTRY_SMOOTH ? u * u * (3 - 2 * u) : u;
    return ms->hurried == index    ? 1 - (1 - u) * snw_hurry_left(ms, later)
           : ms->hurried == -index ? u * snw_hurry_left(ms, later)
                                   : u;
}

void snw_fade_weights(const snw_machine *machine, const snw_machine_state *ms, int64_t later,
                      float weights[SNW_MAX_FADES]) {
    float left = 1;
    for (int32_t i = SNW_MAX_FADES - 1; i >= 0; i--) {
        weights[i] = 0;
        if (i >= snw_fading_count(ms) || left == 0)
            continue;
        const snw_entry *entry = snw_entry_at(machine, ms, i);
        weights[i] = i == 0 || (entry->flags & SNW_ENTRY_INERTIAL) ? left : left * snw_fade_amount(ms, entry, i, later);
        left -= weights[i];
    }
}

void snw_announce(snw_step *step, const snw_entry *entry, snw_event_kind kind, double time) {
    const snw_state *state = step->graph->states[entry->state];
    if (kind == SNW_EVENT_ENTERED)
        snw_post_event(step, kind, state->info.name, state, time, 1);
    for (int32_t i = 0; i < state->machine_count; i++) {
        const snw_machine *inner = state->machines[i]->machine;
        snw_announce(step, snw_current_entry(inner, snw_machine_in(inner, snw_tree(entry))), kind, time);
    }
    if (kind == SNW_EVENT_LEFT)
        snw_post_event(step, kind, state->info.name, state, time, 1);
}

const snw_clock *snw_phase_clock(const snw_machine *machine, const snw_entry *entry, uint8_t **tree) {
    for (;;) {
        *tree = snw_tree(entry);
        const snw_node *node = snw_phase_node(machine->all_states[entry->state]->root, *tree);
        if (node->kind != SNW_NODE_MACHINE)
            return node->clock;
        machine = node->machine;
        entry = snw_current_entry(machine, snw_machine_in(machine, *tree));
    }
}

// Takes `count` entries out of the stack, from `first` up.
static void retire(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms,
                   int32_t first, int32_t count) {
    size_t size = (size_t)machine->entry_size;
    for (int32_t i = first; i < ms->count; i++) {
        snw_entry *entry = snw_entry_at(machine, ms, i);
        if (i < first + count)
            snw_close_windows(step, machine, entry, span->start);
        else
            memcpy(snw_entry_at(machine, ms, i - count), entry, size);
        memset(entry, 0, size);
    }
    ms->count = (uint8_t)(ms->count - count);
    int32_t hurried = ms->hurried < 0 ? -ms->hurried : ms->hurried;
    if (hurried >= first)
        hurried = hurried < first + count ? 0 : hurried - count;
    ms->hurried = (int8_t)(ms->hurried < 0 ? -hurried : hurried);
    ms->hurry_left = hurried ? ms->hurry_left : 0;
    if (first == 0 && ms->count > 0) {
        snw_entry *bottom = snw_entry_at(machine, ms, 0);
        bottom->flags &= (uint8_t) ~(SNW_ENTRY_INERTIAL | SNW_ENTRY_SYNCED | SNW_ENTRY_SMOOTH | SNW_ENTRY_ON_PHASE);
        bottom->elapsed = 0;
        bottom->fade = 0;
    }
}

static void begin_fade(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms) {
    snw_entry *entry = snw_current_entry(machine, ms);
    if (!(entry->flags & SNW_ENTRY_INERTIAL))
        return;
    memcpy(snw_tree(entry) + machine->tree_size, snw_tree(entry), (size_t)machine->tree_size);
    for (int32_t i = 0; i < ms->count - 1; i++) {
        snw_entry_at(machine, ms, i)->flags |= SNW_ENTRY_FROZEN;
        snw_close_windows(step, machine, snw_entry_at(machine, ms, i), span->start);
    }
}

// The bottom entry, and those frozen under an inertial one, go by hurrying in the entry above them.
static void start_hurry(const snw_machine *machine, snw_machine_state *ms) {
    float weights[SNW_MAX_FADES];
    snw_fade_weights(machine, ms, 0, weights);
    int32_t lightest = 0, inertial = 0;
    for (int32_t i = snw_fading_count(ms) - 1; i > 0; i--) {
        lightest = weights[i] < weights[lightest] ? i : lightest;
        inertial = snw_entry_at(machine, ms, i)->flags & SNW_ENTRY_INERTIAL ? i : inertial;
    }
    ms->hurried = (int8_t)(inertial ? inertial : lightest ? -lightest : 1);
    ms->hurry_left = SNW_HURRY_TICKS;
}

void snw_enter_state(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms,
                     snw_change change) {
    snw_entry *old = snw_current_entry(machine, ms);
    if (span->is_current)
        snw_announce(step, old, SNW_EVENT_LEFT, span->start);
    if (old->state != change.target->index)
        ms->previous = old->state;
    // The source may be about to lose its place on the stack, so keep what syncing needs of it.
    uint8_t *tree;
    const snw_clock *source = change.flags & SNW_ENTRY_SYNCED ? snw_phase_clock(machine, old, &tree) : NULL;
    snw_clock_state source_state = source ? *snw_clock_in(source, tree) : (snw_clock_state){0};
    bool is_cut = snw_ticks(change.fade) == 0;
    if (is_cut)
        retire(step, span, machine, ms, 0, ms->count);
    else if (ms->count == SNW_MAX_FADES)
        retire(step, span, machine, ms, SNW_MAX_FADES - 1, 1);

    snw_entry *entry = snw_entry_at(machine, ms, ms->count++);
    snw_entry_start(change.target, entry, step->params, ms->pace.is_backward, change.offset);
    entry->fade = is_cut ? 0 : change.fade;
    entry->flags |= is_cut ? 0 : change.flags;
    const snw_clock *target = source ? snw_phase_clock(machine, entry, &tree) : NULL;
    if (target) {
        snw_clock_align(source, source_state, target, tree);
        if (tree == snw_tree(entry))
            snw_clock_set_pace(target, tree, step->params, ms->pace.is_backward);
    }
    ms->queued = SNW_NONE;
    ms->queued_fade = 0;
    ms->cause = change.cause;
    snw_header(step->state)->is_stale = true; // the next update then sees that the entry is no longer young
    if (ms->count < SNW_MAX_FADES)
        begin_fade(step, span, machine, ms);
    else if (!ms->hurried)
        start_hurry(machine, ms);
    if (span->is_current)
        snw_announce(step, entry, SNW_EVENT_ENTERED, span->start);
}

// An entry that is being hurried out does not cover those below it, even when its own fade is done.
static bool can_complete(const snw_machine_state *ms, const snw_entry *entry, int32_t index) {
    return !(entry->flags & SNW_ENTRY_FROZEN) && ms->hurried != -index;
}

int64_t snw_until_settled(const snw_machine *machine, const snw_machine_state *ms, int64_t limit) {
    if (ms->hurried)
        limit = SNW_MIN(limit, ms->hurry_left);
    for (int32_t i = 1; i < snw_fading_count(ms); i++) {
        const snw_entry *entry = snw_entry_at(machine, ms, i);
        if (can_complete(ms, entry, i))
            limit = SNW_MIN(limit, SNW_MAX(snw_ticks(entry->fade) - entry->elapsed, 0));
    }
    return limit;
}

void snw_settle_fades(snw_step *step, const snw_span *span, const snw_machine *machine, snw_machine_state *ms) {
    bool was_waiting = ms->count == SNW_MAX_FADES;
    int32_t fading = snw_fading_count(ms), before = ms->count;
    if (ms->hurried && ms->hurry_left == 0)
        retire(step, span, machine, ms, ms->hurried < 0 ? -ms->hurried : 0, ms->hurried < 0 ? 1 : ms->hurried);
    for (int32_t i = fading - (before - ms->count) - 1; i > 0; i--) {
        const snw_entry *entry = snw_entry_at(machine, ms, i);
        if (can_complete(ms, entry, i) && entry->elapsed >= snw_ticks(entry->fade)) {
            retire(step, span, machine, ms, 0, i);
            break;
        }
    }
    if (was_waiting && ms->count < SNW_MAX_FADES)
        begin_fade(step, span, machine, ms);
}
