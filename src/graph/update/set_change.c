#include "graph/update/set_change.h"

_Static_assert(sizeof(snw_set_change) == 48, "padding would differ between CPUs");

static float set_fade_amount(const snw_set_change *change) {
    int64_t length = snw_ticks(change->fade);
    return length > 0 ? snw_clamp((float)((double)change->elapsed / (double)length), 0, 1) : 1;
}

snw_set_mix snw_find_set_mix(const snw_animator *animator) {
    snw_set_mix mix = {.own_weight = 1};
    if (!(snw_header(animator)->pending & SNW_SET_IS_FADING))
        return mix;
    const snw_set_change *change = snw_set_change_of(animator);
    float left = 1 - set_fade_amount(change);
    for (int i = 0; i < SNW_MOST_OLD_SETS; i++) {
        float weight = change->old_weights[i] * left;
        const snw_listed_set *set = snw_find_listed_set(animator->repertoire, change->old_sets[i]);
        if (weight > 0 && set) {
            mix.sets[mix.count] = set;
            mix.weights[mix.count++] = weight;
            mix.own_weight -= weight;
        }
    }
    mix.own_weight = SNW_MAX(mix.own_weight, 0);
    return mix;
}

// Only whether it has been round, and the half of a ping-pong's swing, can show.
static int64_t cycles_that_matter(int64_t cycles) {
    return cycles > 2 || cycles < -2 ? (cycles < 0 ? -2 : 2) + cycles % 2 : cycles;
}

snw_playhead snw_convert_playhead(const snw_clock *from, const snw_clock *to, snw_playhead head) {
    int64_t origin = to->members[head.anchor].origin;
    int64_t forward = head.position - from->members[head.anchor].origin;

    // A pose of no length has no phase. Its playhead runs on all the same, and so can keep the other's time for it.
    if (from->length == 0) {
        head.position = origin + snw_clamp_ticks(forward, -SNW_FARTHEST / 2, SNW_FARTHEST / 2);
        return head;
    }

    int64_t cycles = 0;
    if (!from->loops) {
        forward = snw_clamp_ticks(forward, 0, from->length);
    } else if (from->loop_start > 0 && forward >= from->length) {
        forward = from->loop_start + (forward - from->length) % (from->length - from->loop_start);
    } else {
        cycles = forward / from->length - (forward % from->length < 0 ? 1 : 0);
        forward -= cycles * from->length;
    }
    if (to->length == 0) {
        head.position = cycles_that_matter(cycles) * from->length + forward;
        return head;
    }
    if (!to->loops || to->loop_start > 0) // where a later cycle is not at the phase of the first
        cycles = 0;
    int64_t within = snw_round((double)forward / (double)from->length * (double)to->length);
    head.position = origin + cycles_that_matter(cycles) * to->length + within;
    return head;
}

typedef struct set_conversion {
    snw_step *step;
    const snw_clip_set *to;
} set_conversion;

// The window of that name which a member is inside, unless it is among `taken`; or 0.
static uint32_t find_window_around(const snw_member *member, const snw_playhead *head, snw_name_id name,
                                   uint32_t taken) {
    int64_t time = snw_member_pass(member, snw_member_position(member, head->position), head->is_backward).time;
    for (int32_t i = 0; i < member->clip->event_count; i++) {
        const snw_timed_event *event = &member->clip->events[i];
        if ((event->window & ~taken) && event->details->id.hash == name.hash && event->start <= time &&
            time < event->end)
            return event->window;
    }
    return 0;
}

// A window stays open if the new clip is inside one of the same name, so that one blow does not begin twice.
static void hand_over_windows(snw_step *step, snw_playing playing, const snw_member *from, const snw_member *to) {
    const snw_playhead *head = snw_playhead_in(to->clock, playing.tree);
    uint32_t *open = snw_open_windows(from, playing.tree);
    uint32_t kept = 0;
    for (int32_t i = 0; *open && i < from->clip->event_count; i++) {
        const snw_timed_event *event = &from->clip->events[i];
        uint32_t heir = *open & event->window ? find_window_around(to, head, event->details->id, kept) : 0;
        if (heir)
            *open &= ~event->window;
        kept |= heir;
    }
    snw_close_member_windows(step, playing, from, 0);
    *open = kept;
}

static void convert_tree(void *user, snw_playing playing) {
    const set_conversion *conversion = user;
    const snw_clock *from = snw_state_clocks(conversion->step->animator.set, playing.state);
    const snw_clock *to = snw_state_clocks(conversion->to, playing.state);
    for (int32_t c = 0; c < playing.state->clock_count; c++) {
        bool is_changed = false;
        for (int32_t m = 0; m < from[c].member_count; m++)
            is_changed |= from[c].members[m].clip != to[c].members[m].clip;
        if (!is_changed)
            continue;
        snw_playhead *head = snw_playhead_in(&from[c], playing.tree);
        *head = snw_convert_playhead(&from[c], &to[c], *head);
        for (int32_t m = 0; m < from[c].member_count; m++)
            if (from[c].members[m].clip != to[c].members[m].clip)
                hand_over_windows(conversion->step, playing, &from[c].members[m], &to[c].members[m]);
        snw_entry_set(playing.entry, SNW_ENTRY_MIDWAY);
    }
}

static void end_set_fade(const snw_animator *animator) {
    snw_set_change *change = snw_set_change_of(animator);
    *change =
        (snw_set_change){.current = change->current, .wanted = change->wanted, .wanted_fade = change->wanted_fade};
    snw_set_pending(animator, SNW_SET_IS_FADING, false);
}

// What is showing now, as the old sets of a new fade.
static void freeze_mix(const snw_animator *animator, snw_set_change *change) {
    uint32_t keys[SNW_MOST_OLD_SETS + 1] = {change->current};
    snw_set_mix mix = snw_find_set_mix(animator);
    float weights[SNW_MOST_OLD_SETS + 1] = {mix.own_weight};
    for (int32_t i = 0; i < mix.count; i++) {
        int32_t place = mix.sets[i]->key == change->current ? 0 : i + 1;
        keys[place] = mix.sets[i]->key;
        weights[place] += mix.weights[i];
    }

    int lightest = SNW_MOST_OLD_SETS;
    for (int i = 0; i < SNW_MOST_OLD_SETS; i++)
        if (weights[i] < weights[lightest])
            lightest = i;
    float kept = 1 - weights[lightest];
    for (int i = 0; i < SNW_MOST_OLD_SETS; i++) {
        int place = i == lightest ? SNW_MOST_OLD_SETS : i;
        change->old_sets[i] = keys[place];
        change->old_weights[i] = SNW_MIN(weights[place] / kept, 1);
    }
}

void snw_change_set(snw_step *step, const snw_listed_set *set, float fade) {
    snw_animator *animator = &step->animator;
    snw_set_change *change = snw_set_change_of(animator);
    if (set->key == change->current)
        return;
    if (snw_ticks(fade) > 0) {
        freeze_mix(animator, change);
        change->elapsed = 0;
        change->fade = fade;
        snw_set_pending(animator, SNW_SET_IS_FADING, true);
    } else {
        end_set_fade(animator);
    }

    set_conversion conversion = {.step = step, .to = set->set};
    for (step->layer = 0; step->layer < animator->graph->info.layer_count; step->layer++)
        snw_visit_trees(animator->graph, snw_layer_stack(animator, step->layer), convert_tree, &conversion);
    change->current = set->key;
    animator->set = set->set;
    snw_header(animator)->has_other_set = set->key != 0;
    snw_header(animator)->staleness |= SNW_STALE_ALL;
}

void snw_request_set(const snw_animator *animator, uint32_t key, float fade) {
    snw_set_change_of(animator)->wanted = key;
    snw_set_change_of(animator)->wanted_fade = fade;
    snw_set_pending(animator, SNW_WANTS_SET, true);
}

static void drop_set_request(const snw_animator *animator) {
    snw_request_set(animator, 0, 0);
    snw_set_pending(animator, SNW_WANTS_SET, false);
}

void snw_obey_set_request(snw_step *step) {
    const snw_animator *animator = &step->animator;
    const snw_set_change *change = snw_set_change_of(animator);
    const snw_listed_set *set = snw_find_listed_set(animator->repertoire, change->wanted);
    if (set) // and what is set before the first update is where it starts
        snw_change_set(step, set, snw_header(animator)->is_new ? 0 : change->wanted_fade);
    drop_set_request(animator);
}

void snw_advance_set_fade(const snw_animator *animator, int64_t ticks) {
    snw_set_change *change = snw_set_change_of(animator);
    change->elapsed += ticks;
    if (change->elapsed >= snw_ticks(change->fade))
        end_set_fade(animator);
}

void snw_forget_set(snw_step *step, uint32_t key) {
    const snw_animator *animator = &step->animator;
    snw_set_change *change = snw_set_change_of(animator);
    if (change->wanted == key)
        drop_set_request(animator);
    if (change->current == key)
        snw_change_set(step, animator->repertoire->sets, 0);
    for (int i = 0; i < SNW_MOST_OLD_SETS; i++)
        if (change->old_sets[i] == key)
            end_set_fade(animator);
}

// The lengths that its playheads were measured in are lost, and so are the meanings of its windows' bits.
static void restart_clocks(void *user, snw_playing playing) {
    const snw_clock *clocks = snw_state_clocks(user, playing.state);
    for (int32_t c = 0; c < playing.state->clock_count; c++) {
        snw_clock_place(&clocks[c], snw_playhead_in(&clocks[c], playing.tree), 0);
        for (int32_t m = 0; m < clocks[c].member_count; m++)
            *snw_open_windows(&clocks[c].members[m], playing.tree) = 0;
    }
}

bool snw_forget_missing_sets(const snw_animator *animator) {
    const snw_repertoire *repertoire = animator->repertoire;
    snw_instance_header *header = snw_header(animator);
    if (!header->has_other_set && !header->pending)
        return false;
    snw_set_change *change = snw_set_change_of(animator);
    bool lacks_wanted = !snw_find_listed_set(repertoire, change->wanted);
    bool lacks_current = !snw_find_listed_set(repertoire, change->current);
    bool lacks_old = false;
    for (int i = 0; i < SNW_MOST_OLD_SETS; i++)
        lacks_old |= !snw_find_listed_set(repertoire, change->old_sets[i]);

    if (lacks_wanted)
        drop_set_request(animator);
    if (lacks_current || lacks_old)
        end_set_fade(animator);
    if (lacks_current) {
        change->current = 0;
        header->has_other_set = false;
        header->staleness |= SNW_STALE_ALL;
        for (int32_t i = 0; i < animator->graph->info.layer_count; i++)
            snw_visit_trees(animator->graph, snw_layer_stack(animator, i), restart_clocks, animator->graph->sets[0]);
    }
    return lacks_wanted || lacks_current || lacks_old;
}

bool snw_is_valid_set_change(const snw_animator *animator) {
    const snw_set_change *change = snw_set_change_of(animator);
    for (int i = 0; i < SNW_MOST_OLD_SETS; i++)
        if (!(change->old_weights[i] >= 0 && change->old_weights[i] <= 1))
            return false;
    if (change->elapsed < 0 || change->elapsed > SNW_FARTHEST)
        return false;
    return snw_is_valid_fade(change->fade) && snw_is_valid_fade(change->wanted_fade) &&
           snw_header(animator)->has_other_set == (change->current != 0);
}
