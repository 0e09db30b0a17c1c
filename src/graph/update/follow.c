// Taking a follower through its leader's ranges. link.h explains it.
//
// It plays what the leader has played. If it is out of step as well, it makes that up while the leader fades, or in the
// time that the link was given, and otherwise jumps as a seek does.
#include "graph/update/link.h"

#include "graph/update/fade_stack.h"
#include "graph/update/machine.h"
#include "graph/update/shot.h"

#include <string.h>

static void release_stack(const snw_animator *animator, const snw_fade_stack *stack, bool is_current_only);

static void release_tree(const snw_animator *animator, snw_playing playing, bool is_backward, bool is_current_only) {
    snw_clock_list clocks = snw_clocks_of(animator, playing);
    for (const snw_clock *clock = clocks.items; clocks.count > 0; clock++, clocks.count--) {
        snw_playhead *head = snw_playhead_in(clock, playing.tree);
        if (clock->has_phase || head->drive == SNW_DRIVE_OWN_RATE)
            continue;
        head->drive = SNW_DRIVE_OWN_RATE;
        if (playing.state->is_shot)
            snw_set_shot_rate(snw_shot_in(playing.tree), is_backward);
        else
            snw_clock_set_rate(clock, playing.tree, snw_params(animator), is_backward);
    }
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(animator->graph, inner))
        release_stack(animator, inner.stack, is_current_only);
}

// While the link lasts, a state that is fading out keeps the rate that it was given, as the leader's own does.
static void release_stack(const snw_animator *animator, const snw_fade_stack *stack, bool is_current_only) {
    for (int32_t e = is_current_only ? stack->count - 1 : 0; e < stack->count; e++)
        if (!snw_entry_is(&stack->entries[e], SNW_ENTRY_FROZEN))
            release_tree(animator, snw_playing_at(animator->graph, stack, e), stack->is_backward, is_current_only);
}

void snw_release_layer(const snw_animator *animator, int32_t layer) {
    release_stack(animator, snw_layer_stack(animator, layer), false);
}

// One range, as the follower goes through it.
typedef struct range_walk {
    snw_step *step;
    snw_follow_link *link;
    const snw_lead_range *range;
    snw_span span;
    int64_t start; // ticks into the update
    int64_t ticks;
    snw_motion *path;
    bool has_turned; // the follower has just taken a transition of its own, at a phase
} range_walk;

// The follower's state of the same name, or NULL. Only code changes a slot's.
static const snw_state *find_twin(const snw_step *step, const snw_state *theirs) {
    const snw_graph *graph = step->animator.graph;
    int32_t index = snw_name_table_find(&graph->layers[step->layer].state_names, theirs->info.name);
    bool is_usable = index != SNW_NONE && graph->states[index].machine->slot == SNW_NONE;
    return is_usable ? &graph->states[index] : NULL;
}

// The entry of a state that is current, or NULL.
static const snw_fade_entry *find_current_entry(const snw_step *step, const snw_state *state) {
    const snw_fade_stack *stack = state ? snw_find_current_stack(&step->animator, state->machine) : NULL;
    return stack && snw_current_entry(stack)->state == state->index ? snw_current_entry(stack) : NULL;
}

static bool is_within_state(const snw_state *inner, const snw_state *outer) {
    while (inner && inner != outer)
        inner = inner->machine->owner;
    return inner != NULL;
}

static void enter_as_leader(const range_walk *walk, const snw_state *target, snw_cause cause, float fade) {
    snw_command command = {
        .state = (int16_t)target->index, .cause = (uint8_t)cause, .fade = fade, .flags = walk->range->fade_flags};
    snw_obey_command(walk->step, &command, walk->span.start);
}

// The outermost of the follower's current states whose twin the leader has left, or NULL.
static const snw_state *find_deserted(const snw_step *step, const snw_state *left, const snw_state *now) {
    const snw_state *deserted = NULL;
    for (; left && !is_within_state(now, left); left = left->machine->owner) {
        const snw_state *twin = find_twin(step, left);
        if (find_current_entry(step, twin))
            deserted = twin;
    }
    return deserted;
}

// `left` is NULL if the link is new.
static void copy_state(const range_walk *walk, const snw_state *left, float fade) {
    const snw_lead_range *range = walk->range;
    const snw_state *restarted = range->is_restart ? find_twin(walk->step, range->entered) : NULL;
    const snw_fade_entry *entry = find_current_entry(walk->step, restarted);
    // The same trigger, or the same phase, may have restarted both.
    if (entry && !snw_entry_is(entry, SNW_ENTRY_FRESH) && !walk->has_turned) {
        enter_as_leader(walk, restarted, SNW_CAUSE_RESTART, fade);
        fade = 0;
    }
    const snw_state *target = NULL;
    for (const snw_state *theirs = range->state; theirs && !target; theirs = theirs->machine->owner)
        target = find_twin(walk->step, theirs);
    bool has_changed = target && !find_current_entry(walk->step, target);
    if (has_changed)
        enter_as_leader(walk, target, SNW_CAUSE_PLAY, fade);
    const snw_state *deserted = find_deserted(walk->step, left, range->state);
    if (deserted)
        enter_as_leader(walk, deserted->machine->start, SNW_CAUSE_PLAY, has_changed ? 0 : fade);
}

// The leader may pass through states in no time, as it does on its way into a nested one. A follower that has just gone
// the same way by itself must not be taken back through them.
static bool is_past_range(const range_walk *walk) {
    const snw_lead_range *last = &walk->link->ranges[walk->link->range_count - 1];
    const snw_lead_range *settled = walk->range;
    while (settled != last && settled->end <= walk->start)
        settled++;
    if (settled == walk->range)
        return false;
    const snw_fade_entry *entry = find_current_entry(walk->step, find_twin(walk->step, settled->state));
    return entry && snw_entry_is(entry, SNW_ENTRY_FRESH);
}

static void begin_range_walk(const range_walk *walk) {
    const snw_graph *leader_graph = walk->link->leader_graph;
    snw_link_data *data = &walk->link->data;
    const snw_lead_range *range = walk->range;
    bool has_seen = data->seen_state >= 0 && data->seen_state < leader_graph->info.state_count;
    const snw_state *seen = has_seen ? &leader_graph->states[data->seen_state] : NULL;
    data->seen_state = (int16_t)range->state->index;
    if (range->entered)
        data->catch_up = snw_ticks(range->fade);
    bool has_changed = range->entered || seen != range->state;
    if (!data->copies_states || !has_changed || is_past_range(walk))
        return;
    // With no change to tell of, the link is new, the leader has been loaded, or the follower has slept.
    float fade = range->entered ? range->fade : (float)snw_seconds(data->catch_up);
    copy_state(walk, seen, fade);
}

// Whether the two have one name, or one is nested in a state that has the other's.
static bool are_alike_states(const snw_state *a, const snw_state *b) {
    const char *first = a->info.name;
    const char *second = b->info.name;
    while (*first && *first == *second) {
        first++;
        second++;
    }
    if (*first && *second)
        return false;
    return *first == *second || *first == '/' || *second == '/';
}

// The follower's clock, and where it belongs.
typedef struct led_clock {
    snw_phase_path path;
    snw_playhead *head;
    snw_playhead last; // as the last range left it
    snw_mapped_range goal;
} led_clock;

// Returns false if the follower keeps its own time in this range.
static bool find_led_clock(const range_walk *walk, led_clock *out) {
    out->path = snw_find_phase_path(&walk->step->animator, walk->step->layer, walk->ticks);
    const snw_clock *clock = out->path.clock;
    snw_playing playing = out->path.playing;
    if (!clock || clock->has_phase)
        return false;
    if (playing.state->is_shot && snw_shot_in(playing.tree)->settings.loop_end > 0)
        return false;
    if (walk->link->data.copies_states && !are_alike_states(out->path.state, walk->range->state))
        return false;
    out->head = snw_playhead_in(clock, playing.tree);
    out->last = *out->head;
    return snw_map_range(walk->range, clock, out->head, &out->goal);
}

static int64_t distance_to_place(const led_clock *led, int64_t place) {
    const snw_clock *clock = led->path.clock;
    if (clock->loops)
        return snw_shorter_way(place - led->head->position, led->goal.period);
    return snw_clamp_ticks(place, 0, clock->length) - snw_position_within(clock, led->head);
}

static void jump_to_place(snw_step *step, const led_clock *led, int64_t place) {
    const snw_clock *clock = led->path.clock;
    int64_t distance = distance_to_place(led, place);
    if (distance == 0)
        return;
    int64_t position = snw_position_within(clock, led->head);
    if (clock->loop_start > 0 && position + distance < clock->loop_start) // which is not to be played again
        distance += led->goal.period;
    if (position + distance > SNW_FARTHEST || position + distance < -SNW_FARTHEST)
        distance = snw_wind_back(clock, position + distance) - position;
    led->head->position = position + distance;
    snw_entry_set(led->path.playing.entry, SNW_ENTRY_MIDWAY);
    if (distance < 0)
        snw_entry_clear(led->path.playing.entry, SNW_ENTRY_FINISHED);
    snw_note_jump(step, clock, distance);
}

// What the follower makes up in this range.
static int64_t share_of_lag(const range_walk *walk, const led_clock *led) {
    int64_t lag = distance_to_place(led, led->goal.from);
    int64_t travel = led->goal.to - led->goal.from;
    double share = SNW_MIN((double)walk->ticks / (double)walk->link->data.catch_up, 1);
    // Feet must not walk backward for long to wait for the leader, so a loop then goes the longer way round.
    enum { SLIGHT_LAG = 8 }; // parts of a cycle
    bool turns_back = ((double)travel + (double)lag * share) * (double)travel < 0;
    bool is_slight = SNW_MAX(lag, -lag) < led->goal.period / SLIGHT_LAG;
    if (turns_back && !is_slight && !walk->range->is_jump)
        lag += travel > 0 ? led->goal.period : -led->goal.period;
    return snw_round((double)lag * share);
}

static void drive_led_clock(const range_walk *walk, const led_clock *led, int64_t distance) {
    snw_span span = walk->span;
    span.weight *= led->path.event_weight;
    snw_motion own = {0};
    snw_drive_clock(walk->step, &span, &led->path.playing, led->path.clock, distance, walk->ticks, &own);
    snw_motion weighted = {0};
    snw_add_motion(&weighted, own, led->path.root_weight);
    snw_append_motion(walk->path, weighted, walk->step->animator.graph->skeleton->data.axes);
}

// An inertial fade that has only just begun must be measured from where its target has now been put.
static void retake_start_trees(const snw_step *step) {
    const snw_fade_stack *stack = snw_layer_stack(&step->animator, step->layer);
    for (; stack; stack = snw_next_phase_stack(step->animator.graph, stack))
        if (snw_entry_is(snw_current_entry(stack), SNW_ENTRY_FRESH))
            snw_retake_start_tree(step, stack);
}

// Sees to it that the clock will be in its place when the range's time has passed. `is_unseen` is for a state that has
// not been drawn yet, and so can jump.
static void lead_clock(const range_walk *walk, const led_clock *led, bool is_unseen) {
    int64_t distance = led->goal.to - led->goal.from;
    if (walk->link->data.catch_up > 0 && !is_unseen)
        distance += share_of_lag(walk, led);
    else
        jump_to_place(walk->step, led, led->goal.from);

    // No rate will do if the leader has jumped, or the follower's machine is paused.
    int64_t size = SNW_MAX(distance, -distance);
    bool is_too_fast = size > 0 && size / SNW_FASTEST_RATE >= led->path.ticks;
    bool is_fresh = snw_entry_is(led->path.playing.entry, SNW_ENTRY_FRESH);
    snw_playhead *head = led->head;
    head->rate = (snw_rate){.whole = 0};
    if (walk->range->is_jump || is_too_fast) {
        head->drive = (uint8_t)SNW_MAX(led->last.drive, SNW_DRIVE_ON);
        head->is_backward = false;
        if (is_fresh)
            jump_to_place(walk->step, led, led->goal.to);
        else
            drive_led_clock(walk, led, distance);
    } else {
        head->drive = SNW_DRIVE_GIVEN_RATE;
        if (size > 0) {
            snw_rate_set_to_cover(&head->rate, size, led->path.ticks);
            head->is_backward = distance < 0;
        } else if (walk->ticks == 0 && led->last.drive == SNW_DRIVE_GIVEN_RATE) {
            // A range of no time says nothing of the leader's pace.
            head->rate = led->last.rate;
            head->is_backward = led->last.is_backward;
        }
    }
    snw_set_pending(&walk->step->animator, SNW_WAS_LED, true);
    if (is_fresh)
        retake_start_trees(walk->step);
}

// Whether the follower will cut or freeze its state when the next range begins.
static bool is_cut_by_range(const range_walk *walk, const snw_lead_range *next) {
    bool stops_its_source = next->fade == 0 || (next->fade_flags & SNW_ENTRY_INERTIAL);
    return walk->link->data.copies_states && stops_its_source && find_twin(walk->step, next->entered);
}

// `next` is NULL for the last range.
static void walk_range(range_walk *walk, const snw_lead_range *next) {
    snw_step *step = walk->step;
    snw_fade_stack *stack = snw_layer_stack(&step->animator, step->layer);
    led_clock led;
    bool is_led = find_led_clock(walk, &led);
    release_stack(&step->animator, stack, true);
    if (is_led)
        lead_clock(walk, &led, walk->has_turned || snw_entry_is(led.path.playing.entry, SNW_ENTRY_FRESH));
    const snw_state *before = led.path.playing.state;
    int32_t transitions = step->transitions;

    snw_span span = walk->span;
    span.is_cut = is_led && next && is_cut_by_range(walk, next);
    snw_motion own = {0};
    snw_advance_machine(step, &span, stack, walk->ticks, &own);
    snw_append_motion(walk->path, own, step->animator.graph->skeleton->data.axes);
    walk->link->data.catch_up = SNW_MAX(walk->link->data.catch_up - walk->ticks, 0);

    walk->has_turned = false;
    if (step->transitions == transitions)
        return;
    is_led = find_led_clock(walk, &led);
    walk->has_turned = led.path.playing.state != before || snw_entry_is(led.path.playing.entry, SNW_ENTRY_YOUNG);
    if (is_led && walk->has_turned && !next)
        jump_to_place(step, &led, led.goal.to);
}

void snw_follow_ranges(snw_step *step, const snw_span *span, snw_follow_link *link, int64_t ticks, snw_motion *path) {
    int64_t start = 0;
    bool has_turned = false;
    for (int32_t i = 0; i < link->range_count; i++) {
        const snw_lead_range *range = &link->ranges[i];
        const snw_lead_range *next = i + 1 < link->range_count ? range + 1 : NULL;
        int64_t end = snw_clamp_ticks(range->end, start, ticks);
        range_walk walk = {.step = step,
                           .link = link,
                           .range = range,
                           .span = *span,
                           .start = start,
                           .ticks = end - start,
                           .path = path,
                           .has_turned = has_turned};
        walk.span.start = snw_seconds(start);
        if (ticks > 0)
            walk.span.gap_share *= (float)((double)walk.ticks / (double)ticks);
        else if (next)
            walk.span.gap_share = 0;
        begin_range_walk(&walk);
        bool has_travel = range->clock && range->to != range->from;
        if (walk.ticks > 0 || has_travel || !next)
            walk_range(&walk, next);
        has_turned = walk.has_turned;
        start = end;
    }
}
