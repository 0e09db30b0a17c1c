// A machine's fade stack holds the states that are playing, from the oldest to the current one. Each entry is a lerp
// over the blend of all those below it, and owns its clocks. So going from A to B and back needs no frozen pose: the
// second A is simply a third entry.
//
//   entry 2   jump, 25% in    0.25                 when an entry is all the way in, it covers those below,
//   entry 1   run,  60% in    0.75 * 0.6 = 0.45    and they are retired
//   entry 0   walk            0.75 * 0.4 = 0.30
//
// An inertial entry has all the weight at once, and freezes those below it. They are kept only so that the offset
// between their pose and its own can be measured again whenever a pose is wanted.
//
// Four entries can fade at once. A fifth becomes current, but waits with no weight while one of the others is hurried
// away, in a tenth of a second, so that nothing pops. A middle entry is hurried out: its amount falls to nothing. The
// bottom one has no amount of its own, and goes when the entry above is hurried in. nodes/machine.c says how a hurry
// among frozen entries is posed.
#include "graph/update/fade_stack.h"

#include "core/assert.h"

float snw_fade_progress(const snw_fade_entry *entry, int64_t later) {
    int64_t length = snw_ticks(entry->fade);
    if (length <= 0)
        return 1;
    return snw_clamp((float)((double)(entry->elapsed + later) / (double)length), 0, 1);
}

// A hurry goes on under a frozen entry. If a look back saw it, the velocity that it gave would vanish when it ended.
float snw_hurry_left(const snw_fade_stack *stack, int64_t later) {
    return snw_clamp((float)(stack->hurry_left - SNW_MAX(later, 0)) / (float)SNW_HURRY_TICKS, 0, 1);
}

float snw_unhurried_amount(const snw_fade_entry *entry, int64_t later) {
    float u = snw_fade_progress(entry, later);
    return snw_entry_is(entry, SNW_ENTRY_SMOOTH) ? u * u * (3 - 2 * u) : u;
}

float snw_fade_amount(const snw_fade_stack *stack, int32_t index, int64_t later) {
    float u = snw_unhurried_amount(&stack->entries[index], later);
    if (snw_is_hurried(stack, index, SNW_HURRY_IN))
        return 1 - (1 - u) * snw_hurry_left(stack, later);
    if (snw_is_hurried(stack, index, SNW_HURRY_OUT))
        return u * snw_hurry_left(stack, later);
    return u;
}

static snw_inertia_left inertia_left_at(float u, float hurry_left) {
    float fall = (1 - u) * (1 - u) * hurry_left;
    return (snw_inertia_left){.offset = fall * (1 + 2 * u), .velocity = fall * u};
}

snw_inertia_left snw_unhurried_inertia(const snw_fade_entry *entry, int64_t later) {
    return inertia_left_at(snw_fade_progress(entry, later), 1);
}

snw_inertia_left snw_find_inertia_left(const snw_fade_stack *stack, int32_t index, int64_t later) {
    float hurry_left = snw_is_hurried(stack, index, SNW_HURRY_IN) ? snw_hurry_left(stack, later) : 1;
    return inertia_left_at(snw_fade_progress(&stack->entries[index], later), hurry_left);
}

void snw_fade_weights(const snw_fade_stack *stack, int64_t later, float weights[SNW_MAX_FADES]) {
    for (int32_t i = 0; i < SNW_MAX_FADES; i++)
        weights[i] = 0;
    float left = 1;
    for (int32_t i = snw_fading_count(stack) - 1; i >= 0 && left != 0; i--) {
        bool takes_all = i == 0 || snw_entry_is(&stack->entries[i], SNW_ENTRY_INERTIAL);
        weights[i] = takes_all ? left : left * snw_fade_amount(stack, i, later);
        left -= weights[i];
    }
}

snw_hurry_choice snw_choose_hurry(const snw_fade_stack *stack) {
    SNW_ASSERT(snw_fading_count(stack) >= 2);
    // Frozen entries have no weight to lose. Hurrying the lowest inertial entry in only ends its offset sooner.
    for (int32_t i = 1; i < snw_fading_count(stack); i++)
        if (snw_entry_is(&stack->entries[i], SNW_ENTRY_INERTIAL))
            return (snw_hurry_choice){.how = SNW_HURRY_IN, .index = i, .weight = 0};

    float weights[SNW_MAX_FADES];
    snw_fade_weights(stack, 0, weights);
    int32_t lightest = 0;
    for (int32_t i = stack->count - 2; i > 0; i--) // never the current one
        if (weights[i] < weights[lightest])
            lightest = i;
    if (lightest == 0)
        return (snw_hurry_choice){.how = SNW_HURRY_IN, .index = 1, .weight = weights[0]};
    return (snw_hurry_choice){.how = SNW_HURRY_OUT, .index = lightest, .weight = weights[lightest]};
}

void snw_start_hurry(snw_fade_stack *stack, snw_hurry_choice choice) {
    SNW_ASSERT(stack->hurry == SNW_HURRY_NONE);
    stack->hurry = (uint8_t)choice.how;
    stack->hurried = (uint8_t)choice.index;
    stack->hurry_left = SNW_HURRY_TICKS;
}

// Keeps a hurry on its entry while others are retired. It is over if that entry goes too, or becomes the bottom.
static void renumber_hurry(snw_fade_stack *stack, int32_t first_retired, int32_t retired_count) {
    if (stack->hurry == SNW_HURRY_NONE || stack->hurried < first_retired)
        return;
    int32_t index = stack->hurried - retired_count;
    if (index >= first_retired && index > 0) {
        stack->hurried = (uint8_t)index;
        return;
    }
    stack->hurry = SNW_HURRY_NONE;
    stack->hurried = 0;
    stack->hurry_left = 0;
    stack->is_hurry_for_pool = false;
}

// The bottom entry has nothing to fade over.
static void end_bottom_fade(const snw_animator *animator, snw_fade_stack *stack) {
    snw_playing bottom = snw_playing_at(animator->graph, stack, 0);
    SNW_ASSERT(!snw_entry_is(bottom.entry, SNW_ENTRY_WAITING));
    if (snw_has_start_tree(bottom.entry))
        snw_remove_start_tree(animator, bottom);
    snw_entry_clear(bottom.entry, SNW_ENTRY_INERTIAL | SNW_ENTRY_SYNCED | SNW_ENTRY_SMOOTH | SNW_ENTRY_ON_PHASE);
    bottom.entry->elapsed = 0;
    bottom.entry->fade = 0;
}

void snw_retire_entries(snw_step *step, snw_fade_stack *stack, int32_t first, int32_t count, double time) {
    for (int32_t i = first; i < first + count; i++)
        snw_stop_playing(step, snw_playing_at(step->animator.graph, stack, i), time);
    snw_remove_entries(&step->animator, stack, first, count);
    renumber_hurry(stack, first, count);
    if (first == 0 && stack->count > 0)
        end_bottom_fade(&step->animator, stack);
}

// The copy never plays, so it must not hold the windows and the shots that are the entry's own to end.
static void copy_start_tree(const snw_step *step, snw_playing playing) {
    snw_add_start_tree(&step->animator, playing);
    playing.tree = snw_tree_end(step->animator.graph, playing.state, playing.tree);
    snw_event_list no_events = {0};
    snw_step silent = snw_make_step(&step->animator, &no_events);
    snw_stop_playing(&silent, playing, 0);
}

void snw_retake_start_tree(const snw_step *step, const snw_fade_stack *stack) {
    snw_playing current = snw_current(step->animator.graph, stack);
    if (!snw_has_start_tree(current.entry))
        return;
    snw_remove_start_tree(&step->animator, current);
    copy_start_tree(step, current);
}

static void begin_fade(snw_step *step, snw_fade_stack *stack, double time) {
    SNW_ASSERT(snw_is_waiting(stack) && stack->count <= SNW_MOST_FADING);
    const snw_graph *graph = step->animator.graph;
    snw_playing current = snw_current(graph, stack);
    if (snw_entry_is(current.entry, SNW_ENTRY_INERTIAL)) {
        for (int32_t i = 0; i < stack->count - 1; i++) {
            snw_entry_set(&stack->entries[i], SNW_ENTRY_FROZEN);
            snw_stop_playing(step, snw_playing_at(graph, stack, i), time);
        }
        copy_start_tree(step, current);
    }
    snw_entry_clear(current.entry, SNW_ENTRY_WAITING);
}

void snw_try_to_begin_fade(snw_step *step, snw_fade_stack *stack, double time) {
    if (stack->count > SNW_MOST_FADING) {
        if (stack->hurry == SNW_HURRY_NONE)
            snw_start_hurry(stack, snw_choose_hurry(stack));
    } else if (snw_pool_can_begin_fade(&step->animator, stack)) {
        begin_fade(step, stack, time);
    } else {
        snw_layer_data_of(&step->animator, step->layer)->is_pool_full = true;
    }
}

static bool has_own_hurry(const snw_fade_stack *stack) {
    return stack->hurry != SNW_HURRY_NONE && !stack->is_hurry_for_pool;
}

// An entry that is being hurried out does not cover those below it, even when its own fade is done.
static bool can_cover(const snw_fade_stack *stack, int32_t index) {
    return !snw_entry_is(&stack->entries[index], SNW_ENTRY_FROZEN) && !snw_is_hurried(stack, index, SNW_HURRY_OUT);
}

static int64_t fade_left(const snw_fade_entry *entry) {
    return SNW_MAX(snw_ticks(entry->fade) - entry->elapsed, 0);
}

int64_t snw_until_settled(const snw_fade_stack *stack, int64_t limit) {
    if (has_own_hurry(stack))
        limit = SNW_MIN(limit, stack->hurry_left);
    for (int32_t i = 1; i < snw_fading_count(stack); i++) {
        if (can_cover(stack, i)) {
            int64_t left = fade_left(&stack->entries[i]);
            limit = SNW_MIN(limit, left);
        }
    }
    return limit;
}

void snw_advance_fades(snw_fade_stack *stack, int64_t ticks) {
    for (int32_t i = 1; i < snw_fading_count(stack); i++) {
        snw_fade_entry *entry = &stack->entries[i];
        if (!snw_entry_is(entry, SNW_ENTRY_FROZEN))
            entry->elapsed = SNW_MIN(entry->elapsed + ticks, SNW_FARTHEST);
    }
    if (has_own_hurry(stack))
        stack->hurry_left -= (uint32_t)SNW_MIN(ticks, stack->hurry_left);
}

void snw_settle_fades(snw_step *step, snw_fade_stack *stack, double time) {
    if (stack->hurry == SNW_HURRY_OUT && stack->hurry_left == 0)
        snw_retire_entries(step, stack, stack->hurried, 1, time);
    else if (stack->hurry == SNW_HURRY_IN && stack->hurry_left == 0)
        snw_retire_entries(step, stack, 0, stack->hurried, time);

    for (int32_t i = snw_fading_count(stack) - 1; i > 0; i--) {
        if (can_cover(stack, i) && fade_left(&stack->entries[i]) == 0) {
            snw_retire_entries(step, stack, 0, i, time);
            break;
        }
    }

    if (snw_is_waiting(stack))
        snw_try_to_begin_fade(step, stack, time);
}
