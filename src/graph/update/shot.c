#include "graph/update/shot.h"

#include "graph/update/fade_stack.h"
#include "graph/update/mix.h"

// A step that goes round a section more often than this leaves out the rest.
enum { MOST_REPEATS = 4096 };

_Static_assert(sizeof(snw_shot) == 56 && sizeof(snw_shot_request) == 40, "padding would differ between CPUs");

const snw_shot_clip *snw_find_shot_clip(const snw_animator *animator, uint64_t key, bool is_difference) {
    const snw_shot_clip *found = animator->repertoire ? snw_search_repertoire(animator->repertoire, key) : NULL;
    if (!found)
        return NULL;
    const snw_timed_clip *clip = found->member.clip;
    bool is_additive = clip->reference != NULL;
    bool fits = is_additive == is_difference && snw_skeleton_equal(clip->owner->skeleton, animator->graph->skeleton);
    return fits ? found : NULL;
}

static bool is_time_within(float seconds, float limit) {
    return seconds >= 0 && seconds <= limit;
}

static bool are_valid_settings(snw_shot_settings settings) {
    return fabsf(settings.speed) <= SNW_MAX_SPEED && is_time_within(settings.fade_out, SNW_MAX_STEP_SECONDS) &&
           is_time_within(settings.loop_end, SNW_MAX_SECONDS) && is_time_within(settings.loop_start, settings.loop_end);
}

bool snw_is_valid_shot(const snw_shot *shot) {
    return snw_is_valid_playhead(&shot->head, 1) && are_valid_settings(shot->settings) && shot->stage <= SNW_SHOT_TOLD;
}

bool snw_is_valid_request(const snw_shot_request *request) {
    const uint32_t known_flags = SNW_ENTRY_SMOOTH | SNW_ENTRY_INERTIAL;
    if (request->kind > SNW_REQUEST_STOP || (request->flags & ~known_flags))
        return false;
    return are_valid_settings(request->settings) && is_time_within(request->start, SNW_MAX_SECONDS) &&
           is_time_within(request->fade, SNW_MAX_STEP_SECONDS);
}

void snw_set_shot_rate(snw_shot *shot, bool is_backward) {
    if (shot->head.drive != SNW_DRIVE_OWN_RATE)
        return;
    snw_rate_set(&shot->head.rate, snw_intended_speed(shot->settings.speed));
    shot->head.is_backward = (shot->settings.speed < 0) != is_backward;
}

// `clip` is NULL if it has gone.
static void tell_end(snw_step *step, const snw_state *state, const snw_shot_clip *clip, snw_event_kind kind,
                     double time) {
    const snw_event_detail *detail = clip ? &clip->member.clip->detail : &state->detail;
    snw_post_event(step, kind, clip ? detail->clip : state->info.name, detail, state, time, 1);
}

void snw_end_shot(snw_step *step, snw_playing playing, double time) {
    snw_shot *shot = snw_shot_in(playing.tree);
    if (shot->stage == SNW_SHOT_TOLD)
        return;
    snw_event_kind kind = shot->stage == SNW_SHOT_ENDING ? SNW_EVENT_SHOT_FINISHED : SNW_EVENT_SHOT_CUT;
    tell_end(step, playing.state, snw_clip_of_shot(&step->animator, playing), kind, time);
    shot->stage = SNW_SHOT_TOLD;
}

// A shot that is cut short says so at once, though it goes on fading. One that runs out says so when it has.
void snw_leave_shot(snw_step *step, snw_playing playing, snw_cause cause, double time) {
    snw_shot *shot = snw_shot_in(playing.tree);
    bool runs_out = cause == SNW_CAUSE_QUEUE && snw_clip_of_shot(&step->animator, playing);
    if (runs_out && shot->stage == SNW_SHOT_PLAYING)
        shot->stage = SNW_SHOT_ENDING;
    else
        snw_end_shot(step, playing, time);
}

void snw_request_shot(const snw_animator *animator, int32_t slot, const snw_shot_request *request) {
    snw_shot_requests(animator)[slot] = *request;
    snw_set_pending(animator, SNW_WANTS_SHOT, true);
}

snw_fade_stack *snw_find_slot_stack(const snw_animator *animator, const snw_graph_slot *slot) {
    snw_fade_stack *stack = NULL;
    for (int32_t i = 0; i < slot->machine_count && !stack; i++)
        stack = snw_find_current_stack(animator, slot->machines[i]);
    return stack;
}

static snw_shot make_shot(const snw_shot_request *request, int64_t length, bool is_backward) {
    snw_shot shot = {
        .key = request->key, .settings = request->settings, .fades_smoothly = (request->flags & SNW_ENTRY_SMOOTH) != 0};
    snw_set_shot_rate(&shot, is_backward);
    int64_t start = SNW_MIN(snw_ticks(request->start), length);
    shot.head.position = shot.head.is_backward ? length - start : start;
    return shot;
}

// Whether a stop would end what a slot shows any sooner than it is ending.
static bool is_hastened(const snw_fade_stack *stack, float fade) {
    const snw_fade_entry *nothing = snw_current_entry(stack);
    return stack->count > 1 && snw_ticks(fade) < snw_ticks(nothing->fade) - nothing->elapsed;
}

static bool fades_out_smoothly(snw_playing playing) {
    return playing.state->is_mix ? snw_mix_fades_smoothly(snw_mix_in(playing.tree))
                                 : snw_shot_in(playing.tree)->fades_smoothly;
}

static void obey_request(snw_step *step, const snw_graph_slot *slot, const snw_shot_request *request) {
    const snw_animator *animator = &step->animator;
    snw_fade_stack *stack = snw_find_slot_stack(animator, slot);
    const snw_machine *machine = stack ? snw_stack_machine(animator->graph, stack) : slot->machines[0];
    step->layer = machine->layer;
    snw_change change = {.target = machine->states[SNW_SLOT_EMPTY], .fade = request->fade, .cause = SNW_CAUSE_PLAY};
    snw_shot shot;
    if (request->kind == SNW_REQUEST_SHOT) {
        const snw_shot_clip *clip = snw_find_shot_clip(animator, request->key, slot->is_difference);
        if (!stack || !clip) {
            tell_end(step, machine->states[SNW_SLOT_SHOT], clip, SNW_EVENT_SHOT_CUT, 0);
            return;
        }
        shot = make_shot(request, clip->clock.length, stack->is_backward);
        change.target = machine->states[SNW_SLOT_SHOT];
        change.shot = &shot;
        change.flags = request->flags & SNW_ENTRY_INERTIAL ? SNW_ENTRY_INERTIAL : request->flags;
    } else if (!stack) {
        return;
    } else if (snw_current_entry(stack)->state == change.target->index) {
        if (!is_hastened(stack, request->fade))
            return;
    } else if (fades_out_smoothly(snw_current(animator->graph, stack))) {
        change.flags = SNW_ENTRY_SMOOTH;
    }
    snw_span span = {.is_current = true, .is_waiting = snw_is_inside_waiting_entry(animator, machine)};
    snw_enter_state(step, &span, stack, change);
}

void snw_obey_requests(snw_step *step) {
    const snw_graph *graph = step->animator.graph;
    snw_shot_request *requests = snw_shot_requests(&step->animator);
    for (int32_t i = 0; i < graph->info.slot_count; i++) {
        if (requests[i].kind != SNW_REQUEST_NOTHING)
            obey_request(step, &graph->slots[i], &requests[i]);
        requests[i] = (snw_shot_request){0};
    }
    snw_set_pending(&step->animator, SNW_WANTS_SHOT, false);
}

// The section that repeats, in the direction that the shot is going.
typedef struct shot_section {
    int64_t from;
    int64_t to;
    int64_t ahead; // from the shot to `to`; negative if it is past that
} shot_section;

static shot_section find_section(const snw_shot *shot, int64_t length) {
    int64_t start = SNW_MIN(snw_ticks(shot->settings.loop_start), length);
    int64_t end = SNW_MIN(snw_ticks(shot->settings.loop_end), length);
    int64_t position = snw_clamp_ticks(shot->head.position, 0, length);
    if (shot->head.is_backward)
        return (shot_section){.from = end, .to = start, .ahead = position - start};
    return (shot_section){.from = start, .to = end, .ahead = end - position};
}

bool snw_shot_repeats(const snw_shot *shot, int64_t length) {
    return shot->settings.loop_end > 0 && find_section(shot, length).ahead >= 0;
}

// Each pass through the section is played as a clip that does not loop would be, and then the playhead is put back.
static void repeat_section(snw_step *step, snw_span span, const snw_playing *playing, const snw_clock *clock,
                           int64_t ticks, snw_motion *path) {
    snw_shot *shot = snw_shot_in(playing->tree);
    for (int32_t repeats = 0; repeats < MOST_REPEATS; repeats++) {
        shot_section section = find_section(shot, clock->length);
        int64_t to_end = snw_rate_reach(shot->head.rate, section.ahead, ticks);
        snw_motion moved = {0};
        snw_play_clock(step, &span, playing, clock, SNW_MIN(to_end, ticks), &moved);
        snw_append_motion(path, moved, step->animator.graph->skeleton->data.axes);
        if (to_end > ticks)
            return;
        shot->head.position = section.from;
        ticks -= to_end;
        bool holds = section.from == section.to;
        if (holds || (ticks == 0 && span.is_cut))
            return;
        span.start += (double)to_end * span.per_tick;
        snw_entry_set(playing->entry, SNW_UNPLAYED_FLAGS); // so that the events at the section's start fire again
    }
}

void snw_advance_shot(snw_step *step, const snw_span *span, const snw_playing *playing, int64_t ticks,
                      snw_motion *sum) {
    const snw_shot_clip *clip = snw_clip_of_shot(&step->animator, *playing);
    if (!clip) {
        step->gap += span->gap_share;
    } else if (snw_shot_repeats(snw_shot_in(playing->tree), clip->clock.length)) {
        snw_motion path = {0};
        repeat_section(step, *span, playing, &clip->clock, ticks, &path);
        snw_add_motion(sum, path, 1);
    } else {
        snw_play_clock(step, span, playing, &clip->clock, ticks, sum);
    }
}

void snw_offer_shot_end(const snw_animator *animator, const snw_fade_stack *stack, snw_split *split) {
    const float rounded_up = 1 + 4e-7f; // so that a fade which is shortened still lasts to the clip's end
    snw_playing current = snw_current(animator->graph, stack);
    const snw_shot *shot = snw_shot_in(current.tree);
    const snw_shot_clip *clip = snw_clip_of_shot(animator, current);
    if (clip && snw_shot_repeats(shot, clip->clock.length))
        return;

    float fade = shot->settings.fade_out;
    int64_t until = 0;
    if (clip) {
        int64_t fade_ticks = snw_ticks(fade);
        int64_t limit = SNW_MIN(split->ticks + fade_ticks, SNW_LONGEST_STEP);
        int64_t to_end =
            snw_rate_reach(shot->head.rate, snw_clock_distance(&clip->clock, &shot->head, 1, false), limit);
        if (to_end > limit)
            return;
        if (to_end < fade_ticks)
            fade = SNW_MIN((float)snw_seconds(to_end) * rounded_up, fade);
        until = SNW_MAX(to_end - fade_ticks, 0);
    }
    *split = (snw_split){.ticks = until,
                         .change = {.target = current.state->machine->states[SNW_SLOT_EMPTY],
                                    .fade = fade,
                                    .flags = shot->fades_smoothly ? SNW_ENTRY_SMOOTH : 0,
                                    .cause = SNW_CAUSE_QUEUE}};
}

static void note_slot_clips(void *has_clips, snw_playing playing) {
    *(bool *)has_clips |= playing.state->is_shot || playing.state->is_mix;
}

bool snw_has_slot_clips(const snw_animator *animator) {
    const snw_graph *graph = animator->graph;
    bool has_clips = false;
    for (int32_t i = 0; i < graph->info.layer_count && !has_clips; i++)
        if (graph->layers[i].has_slots)
            snw_visit_trees(graph, snw_layer_stack(animator, i), note_slot_clips, &has_clips);
    return has_clips;
}

void snw_describe_slot(const snw_animator *animator, int32_t slot, snw_shot_status *out) {
    *out = (snw_shot_status){.time = 0};
    const snw_fade_stack *stack = snw_find_slot_stack(animator, &animator->graph->slots[slot]);
    if (!stack)
        return;
    snw_playing current = snw_current(animator->graph, stack);
    const snw_shot_clip *clip = current.state->is_shot ? snw_clip_of_shot(animator, current) : NULL;
    if (!clip)
        return;
    float weights[SNW_MAX_FADES];
    snw_fade_weights(stack, 0, weights);
    int64_t time = snw_clamp_ticks(snw_shot_in(current.tree)->head.position, 0, clip->clock.length);
    *out =
        (snw_shot_status){.clip = {clip->key}, .time = (float)snw_seconds(time), .weight = weights[stack->count - 1]};
}
