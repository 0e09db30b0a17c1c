// One update of one instance: commands, then conditional transitions, then time. It never touches a joint.
#include "graph/nodes/gait.h"
#include "graph/store/store.h"
#include "graph/update/fade_stack.h"
#include "graph/update/inquiry.h"
#include "graph/update/link.h"
#include "graph/update/machine.h"
#include "graph/update/set_change.h"
#include "graph/update/shot.h"
#include "graph/update/stride.h"
#include "graph/update/warp.h"

#include "core/assert.h"
#include "core/number.h"

// Moves a value towards its target, leaving a share of the gap. Returns whether it has arrived.
static bool smooth_value(float *value, float target, float share_left) {
    const float near_enough = 1e-5f;
    float gap = (*value - target) * share_left;
    bool is_near = fabsf(gap) <= near_enough * SNW_MAX(fabsf(target), 1);
    *value = is_near ? target : target + gap;
    return *value == target;
}

// For the graph's `index`th smoothed parameter.
static float find_share_left(snw_update_time *time, int32_t index, float smoothing) {
    const float shortest_smoothing = 1e-9f;
    smoothing = SNW_MAX(smoothing, shortest_smoothing);
    snw_decay *decay = &time->decays[(uint32_t)index % SNW_REMEMBERED_DECAYS];
    if (decay->smoothing != smoothing)
        *decay =
            (snw_decay){.smoothing = smoothing, .share_left = snw_exp((float)(-snw_seconds(time->ticks) / smoothing))};
    return decay->share_left;
}

static void smooth_params(const snw_animator *animator, snw_update_time *time) {
    const snw_graph *graph = animator->graph;
    snw_instance_header *header = snw_header(animator);
    float *params = snw_params(animator);
    header->is_smoothing = false;
    for (int32_t i = 0; i < graph->smoothed_count; i++) {
        const snw_param *param = &graph->params[graph->smoothed[i]];
        float share_left = 0; // what is set before the first update is where it starts
        if (!header->is_new)
            share_left = find_share_left(time, i, param->smoothing);
        for (int32_t c = 0; c < param->width; c++)
            if (!smooth_value(&params[param->value_at + c], params[param->target_at + c], share_left))
                header->is_smoothing = true;
    }
}

// A command on its way down from the layer's own machine to that of its state.
typedef struct command_descent {
    const snw_command *command;
    float fade; // for the outermost machine that has to change; those inside it cut
    snw_span span;
    snw_fade_stack *faded; // that outermost machine's, once it has changed
} command_descent;

static bool is_already_obeyed(const snw_fade_stack *stack, const snw_state *target, snw_cause cause) {
    if (cause == SNW_CAUSE_RESTART || snw_current_entry(stack)->state != target->index)
        return false;
    // Queuing the current state plays it again, unless it only holds the machines that the command is for.
    return cause == SNW_CAUSE_PLAY || target->machine_count > 0;
}

// Makes `target` current in its own machine, and first the states that it is nested in. Returns false if one of those
// is only queued, which is then all that the command does.
static bool obey(snw_step *step, const snw_state *target, snw_cause cause, command_descent *descent) {
    const snw_state *owner = target->machine->owner;
    if (owner && !obey(step, owner, cause == SNW_CAUSE_QUEUE ? SNW_CAUSE_QUEUE : SNW_CAUSE_PLAY, descent))
        return false;
    snw_fade_stack *stack = snw_find_current_stack(&step->animator, target->machine);
    SNW_ASSERT(stack);
    if (!is_already_obeyed(stack, target, cause)) {
        if (cause == SNW_CAUSE_QUEUE) {
            stack->queued = (int16_t)target->index;
            stack->queued_fade = descent->fade;
            return false;
        }
        const snw_command *command = descent->command;
        snw_change change = {.target = target, .fade = descent->fade, .flags = command->flags, .cause = cause};
        if (target->index == command->state)
            change.start = command->start;
        snw_enter_state(step, &descent->span, stack, change);
        descent->fade = 0;
        if (descent->faded)
            snw_retake_start_tree(step, descent->faded);
        else
            descent->faded = stack;
    }
    descent->span.is_waiting |= snw_is_waiting(stack);
    return true;
}

void snw_obey_command(snw_step *step, const snw_command *command, double time) {
    const snw_state *target = &step->animator.graph->states[command->state];
    command_descent descent = {.command = command, .fade = command->fade, .span = {.start = time, .is_current = true}};
    step->layer = target->info.layer;
    obey(step, target, (snw_cause)command->cause, &descent);
}

static void obey_commands(snw_step *step) {
    snw_instance_header *header = snw_header(&step->animator);
    snw_command *commands = snw_commands(&step->animator);
    for (int32_t i = 0; i < header->command_count; i++) {
        snw_obey_command(step, &commands[i], 0);
        commands[i] = (snw_command){0};
    }
    header->command_count = 0;
}

static void begin_update(snw_step *step, snw_update_time *time) {
    const snw_animator *animator = &step->animator;
    snw_instance_header *header = snw_header(animator);
    if (header->pending & SNW_WANTS_SET)
        snw_obey_set_request(step);
    if (header->pending & SNW_SET_IS_FADING)
        snw_advance_set_fade(animator, time->ticks);
    unsigned staleness = header->staleness;
    if (header->is_smoothing) {
        smooth_params(animator, time);
        staleness |= SNW_STALE_PARAMS;
    }
    if (staleness == SNW_STALE_PARAMS && !header->is_new)
        snw_follow_params(animator);
    else if (staleness)
        snw_resolve_instance(animator);
    if (header->is_new) {
        for (step->layer = 0; step->layer < animator->graph->info.layer_count; step->layer++) {
            snw_playing first = snw_current(animator->graph, snw_layer_stack(animator, step->layer));
            snw_announce(step, first, SNW_EVENT_ENTERED, 0);
        }
        header->is_new = false;
        header->staleness |= SNW_STALE_ALL; // the next update then sees that the first states are no longer young
    }
    if (header->command_count > 0)
        obey_commands(step);
    if (header->pending & SNW_WANTS_SHOT)
        snw_obey_requests(step);
}

// Most layers, most of the time, have one state whose clocks only need to move on. Returns false for any other.
SNW_INLINE bool advance_if_steady(const snw_animator *animator, snw_fade_stack *stack, int64_t ticks) {
    snw_fade_entry *entry = &stack->entries[0];
    if (stack->count != 1 || stack->queued != SNW_NONE)
        return false;
    const snw_state_timing *timing = &animator->set->states[entry->state];
    if (!timing->is_steady)
        return false;
    ticks = snw_rate_step(&stack->rate, ticks);
    uint8_t *tree = (uint8_t *)(entry + 1);
    for (const snw_clock *clock = timing->clocks; clock != timing->clocks_end; clock++)
        snw_loop_move(clock, snw_playhead_in(clock, tree), ticks);
    snw_entry_clear(entry, SNW_UNPLAYED_FLAGS);
    return true;
}

// `motion` is that of the layers below. `link` is the one that the layer follows by, or NULL.
SNW_INLINE void advance_layer(snw_step *step, const snw_layer *layer, const snw_layer_data *data, snw_fade_stack *stack,
                              double start, int64_t ticks, snw_follow_link *link, snw_motion *motion) {
    snw_span span = {.start = start,
                     .per_tick = snw_seconds(1),
                     .weight = data->weight,
                     .is_current = true,
                     .moves_root = layer->moves_root && step->animator.set->has_root_motion};
    float weight = span.weight * layer->mask_at_root;
    bool replaces = span.moves_root && !layer->is_additive && step->layer > 0;
    span.gap_share = replaces ? 1.0f : 0.0f;
    step->gap = 0;
    snw_motion own = {0};
    if (link)
        snw_follow_ranges(step, &span, link, ticks, &own);
    else
        snw_advance_machine(step, &span, stack, ticks, &own);
    if (replaces)
        snw_add_motion(motion, *motion, -weight * (1 - step->gap));
    if (span.moves_root)
        snw_add_motion(motion, own, weight);
}

static bool any_condition_holds(const snw_animator *animator, const snw_fade_stack *stack,
                                snw_transition *const *transitions, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (!snw_waits_only_for_a_phase(transitions[i]) &&
            snw_condition_holds(animator, stack, &transitions[i]->condition))
            return true;
    return false;
}

SNW_INLINE bool may_take_transition(const snw_animator *animator, const snw_fade_stack *stack) {
    const snw_state *state = &animator->graph->states[snw_current_entry(stack)->state];
    const float *params = snw_params(animator);
    if (!state->is_guarded)
        return true;
    for (int32_t i = 0; i < state->guard_count; i++) {
        const snw_guard *guard = &state->guards[i];
        if (params[guard->at] < guard->low || params[guard->at] > guard->high)
            return true;
    }
    SNW_ASSERT(!any_condition_holds(animator, stack, state->transitions, state->transition_count));
    SNW_ASSERT(
        !any_condition_holds(animator, stack, state->machine->any_transitions, state->machine->any_transition_count));
    return false;
}

static bool has_news(const snw_instance_header *header) {
    return header->is_new | header->staleness | header->is_smoothing | header->pending | header->command_count;
}

// Even a steady state has a motion, of nothing, that replaces the one below.
static bool may_replace_motion(const snw_layer *layer, int32_t index) {
    return index > 0 && layer->moves_root;
}

// Where one layer's conditions look at another, every layer takes its transition before any clock moves. Elsewhere the
// order makes no difference, and one pass over the layers is quicker.
static void try_all_transitions(snw_step *step) {
    for (step->layer = 0; step->layer < step->animator.graph->info.layer_count; step->layer++)
        snw_try_transitions(step, &(snw_span){.is_current = true}, snw_layer_stack(&step->animator, step->layer));
}

static void run_down_holds(const snw_animator *animator, int64_t ticks) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->held_trigger_count; i++) {
        const snw_param *trigger = &graph->params[graph->held_triggers[i]];
        float *value = &snw_params(animator)[trigger->value_at];
        if (*value == 0)
            continue;
        int64_t *left = snw_hold_left(animator, trigger);
        *left = SNW_MAX(*left - ticks, 0);
        if (*left == 0)
            *value = 0;
    }
}

// Each axis is given its length back, or rounding would grow or shrink the character over hours of turning.
static void move_placement(snw_matrix *placement, snw_motion motion, snw_axes axes) {
    snw_matrix step = snw_motion_matrix(motion, axes);
    snw_matrix moved = snw_matrix_mul(placement, &step);
    for (int axis = 0; axis < 3 && motion.yaw != 0; axis++) {
        float before = snw_vec3_length(snw_matrix_column(placement, axis));
        float after = snw_vec3_length(snw_matrix_column(&moved, axis));
        for (int row = 0; row < 3 && after > 0; row++)
            moved.m[row][axis] *= before / after;
    }
    if (snw_is_usable_matrix(&moved))
        *placement = moved;
}

static void note_velocity(const snw_animator *animator, int64_t ticks) {
    snw_vec3 step = snw_matrix_vector(snw_placement(animator), snw_header(animator)->motion.translation);
    snw_vec3 velocity = snw_vec3_scale(step, (float)(1 / snw_seconds(ticks)));
    if (snw_is_usable_vector(velocity))
        *snw_last_velocity(animator) = velocity;
}

SNW_NOINLINE void do_afterwork(snw_animator animator, const snw_update_time *time) {
    const snw_graph *graph = animator.graph;
    if (animator.repertoire) // the update may have changed it
        animator.set = snw_current_set(&animator)->set;
    run_down_holds(&animator, time->ticks);
    snw_refresh_curves(&animator);
    if (graph->stride)
        snw_warp_stride(&animator);
    if (graph->matcher_count > 0 && time->ticks > 0)
        note_velocity(&animator, time->ticks);
    if (graph->keeps_placement)
        move_placement(snw_placement(&animator), snw_header(&animator)->motion, graph->skeleton->data.axes);
}

// NULL if the layer follows none in this update.
static snw_follow_link *find_layer_link(snw_follow_link *follows, int32_t layer) {
    while (follows && follows->data.follower_layer != layer)
        follows = follows->next_follow;
    return follows && follows->range_count > 0 ? follows : NULL;
}

SNW_NOINLINE void release_unled_layers(const snw_animator *animator, snw_follow_link *follows) {
    for (int32_t i = 0; i < animator->graph->info.layer_count; i++)
        if (!find_layer_link(follows, i))
            snw_release_layer(animator, i);
    snw_set_pending(animator, SNW_WAS_LED, follows != NULL);
}

static void start_warping(snw_step *step, snw_warping *warping, const snw_update_time *time) {
    *warping = (snw_warping){.stride = time->stride != 0 ? time->stride : 1};
    step->warping = warping;
}

// advance_layer, for the step's layer, in a graph that may bend its root. A layer that takes most of the root motion
// from those below ends their warps.
SNW_NOINLINE void advance_any_layer(snw_step *step, int64_t ticks, snw_follow_link *link, snw_motion *motion) {
    const snw_layer *layer = &step->animator.graph->layers[step->layer];
    const snw_layer_data *data = snw_layer_data_of(&step->animator, step->layer);
    snw_fade_stack *stack = snw_layer_stack(&step->animator, step->layer);
    snw_warping *warping = step->warping;
    if (!warping) {
        advance_layer(step, layer, data, stack, 0, ticks, link, motion);
        return;
    }
    snw_warp_track below = warping->bent;
    snw_drop_warps(warping);
    advance_layer(step, layer, data, stack, warping->start, ticks, link, motion);
    bool replaces = may_replace_motion(layer, step->layer) && !layer->is_additive;
    bool takes_over = replaces && data->weight * layer->mask_at_root * (1 - step->gap) > 0.5f;
    if (!warping->bent.is_bent && !takes_over)
        warping->bent = below;
}

// The step is taken in parts, as graph/update/warp.c explains.
SNW_NOINLINE void update_bending_layers(snw_step *step, int32_t first_layer, const snw_update_time *time) {
    enum { MOST_PARTS = 4096 };
    const snw_animator *animator = &step->animator;
    const snw_graph *graph = animator->graph;
    for (step->layer = first_layer; step->layer < graph->info.layer_count; step->layer++) {
        snw_fade_stack *stack = snw_layer_stack(animator, step->layer);
        if (graph->layers_watch_layers ||
            (graph->layers[step->layer].has_transitions && may_take_transition(animator, stack)))
            snw_try_transitions(step, &(snw_span){.is_current = true}, stack);
    }
    snw_warping warping;
    start_warping(step, &warping, time);
    int64_t left = time->ticks;
    for (int32_t parts = 0; parts == 0 || left > 0; parts++) {
        int64_t ticks = parts < MOST_PARTS ? snw_find_warp_part(step, left) : left;
        left -= ticks;
        snw_motion motion = {0};
        for (step->layer = first_layer; step->layer < graph->info.layer_count; step->layer++) {
            advance_any_layer(step, ticks, NULL, &motion);
            if (left == 0 && snw_layer_data_of(animator, step->layer)->is_pool_full)
                snw_relieve_pool(step, time->ticks);
        }
        snw_end_warp_part(step, motion, ticks);
        step->moved = warping.root;
    }
    snw_header(animator)->motion = warping.root;
    step->warping = NULL;
}

SNW_INLINE void update_plain_layers(snw_step *step, int32_t first_layer, const snw_update_time *time) {
    const snw_animator own = step->animator;
    const bool are_transitions_done = own.graph->layers_watch_layers;
    if (are_transitions_done)
        try_all_transitions(step);
    const snw_layer *layer = &own.graph->layers[first_layer];
    const snw_layer_data *data = snw_layer_data_of(&own, first_layer);
    for (int32_t i = first_layer; i < own.graph->info.layer_count; i++, layer++, data++) {
        snw_fade_stack *stack = SNW_AT(snw_fade_stack, own.bytes, data->stack_at);
        step->layer = i;
        if (layer->has_transitions && !are_transitions_done && may_take_transition(&own, stack))
            snw_try_transitions(step, &(snw_span){.is_current = true}, stack);
        if (may_replace_motion(layer, i) || !advance_if_steady(&own, stack, time->ticks))
            advance_layer(step, layer, data, stack, 0, time->ticks, NULL, &snw_header(&own)->motion);
        if (data->is_pool_full)
            snw_relieve_pool(step, time->ticks);
    }
}

SNW_INLINE void begin_layers(snw_step *step, snw_update_time *time) {
    const snw_animator *animator = &step->animator;
    if (animator->graph->gait_count > 0 || animator->graph->stride)
        snw_set_gait_scale(animator, time->stride);
    if (has_news(snw_header(animator))) {
        if (snw_header(animator)->pending & SNW_WAS_LED)
            release_unled_layers(animator, NULL);
        begin_update(step, time);
    }
}

// The layers below `first_layer` have been updated already, and have not moved the root. Inlined, it would
// make an instance that only loops pay for saving its registers.
SNW_NOINLINE void update_layers(const snw_animator *animator, int32_t first_layer, snw_update_time *time,
                                snw_instance instance, snw_event_list *events) {
    snw_step step = snw_make_step(animator, events);
    step.instance = instance;
    step.stride = time->stride;
    int32_t first_event = events->count;
    begin_layers(&step, time);
    if (animator->graph->bends_root)
        update_bending_layers(&step, first_layer, time);
    else
        update_plain_layers(&step, first_layer, time);
    if (events->count - first_event > 1)
        snw_sort_events(events, first_event);
}

// A crowd that only loops needs none of the set-up of a full update. Returns how many layers that was enough for.
static inline int32_t advance_looping_layers(const snw_animator *animator, int64_t ticks) {
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->info.layer_count; i++)
        if (graph->layers[i].has_transitions || may_replace_motion(&graph->layers[i], i) ||
            !advance_if_steady(animator, snw_layer_stack(animator, i), ticks))
            return i;
    return graph->info.layer_count;
}

SNW_INLINE void end_update(const snw_animator *animator, const snw_update_time *time) {
    const int64_t ticks = time->ticks;
    const snw_graph *graph = animator->graph;
    for (int32_t i = 0; i < graph->trigger_count; i++)
        snw_params(animator)[graph->params[graph->triggers[i]].value_at] = 0;
    if (time->stride != 0)
        snw_header(animator)->motion.translation =
            snw_vec3_scale(snw_header(animator)->motion.translation, time->stride);
    if (graph->has_afterwork)
        do_afterwork(*animator, time);
    if (graph->history_size > 0)
        *snw_age(animator) += (uint64_t)ticks;
}

void snw_update_instance(const snw_animator *animator, snw_update_time *time, snw_instance instance,
                         snw_event_list *events) {
    // A copy that no store to the instance can change, so that the compiler keeps it in registers. No call may take it:
    // it would then be copied in vectors, which stall on the caller's narrower stores.
    const snw_animator own = *animator;
    const snw_graph *graph = own.graph;
    const int64_t ticks = time->ticks;
    snw_header(&own)->motion = (snw_motion){0};
    int32_t layers_done = has_news(snw_header(&own)) ? 0 : advance_looping_layers(&own, ticks);
    if (layers_done < graph->info.layer_count)
        update_layers(animator, layers_done, time, instance, events);
    end_update(animator, time);
    SNW_ASSERT(snw_instance_is_valid(animator));
}

void snw_update_partner(const snw_animator *animator, snw_update_time *time, snw_instance instance,
                        snw_event_list *events, snw_follow_link *leads, snw_follow_link *follows) {
    const snw_graph *graph = animator->graph;
    snw_instance_header *header = snw_header(animator);
    snw_step step = snw_make_step(animator, events);
    step.instance = instance;
    step.stride = time->stride;
    step.leads = leads;
    int32_t first_event = events->count;
    header->motion = (snw_motion){0};
    if (graph->gait_count > 0 || graph->stride)
        snw_set_gait_scale(animator, time->stride);
    snw_start_ranges(&step);
    if (header->pending & SNW_WAS_LED)
        release_unled_layers(animator, follows);
    begin_update(&step, time);
    if (graph->layers_watch_layers)
        try_all_transitions(&step);
    snw_warping warping;
    if (graph->bends_root)
        start_warping(&step, &warping, time);
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        const snw_layer_data *data = snw_layer_data_of(animator, i);
        snw_fade_stack *stack = snw_layer_stack(animator, i);
        step.layer = i;
        if (layer->has_transitions && !graph->layers_watch_layers && may_take_transition(&step.animator, stack))
            snw_try_transitions(&step, &(snw_span){.is_current = true}, stack);
        snw_set_out(&step);
        advance_any_layer(&step, time->ticks, find_layer_link(follows, i), &header->motion);
        snw_arrive(&step, time->ticks);
        if (data->is_pool_full)
            snw_relieve_pool(&step, time->ticks);
    }
    if (graph->bends_root) { // in one part, since a link's ranges are those of the whole step
        snw_end_warp_part(&step, header->motion, time->ticks);
        header->motion = warping.root;
    }
    if (events->count - first_event > 1)
        snw_sort_events(events, first_event);
    end_update(animator, time);
    SNW_ASSERT(snw_instance_is_valid(animator));
}

void snw_rehearse_update(const snw_animator *animator, snw_update_time *time, snw_inquiry *inquiry) {
    snw_event_list no_events = {0};
    snw_step step = snw_make_step(animator, &no_events);
    step.stride = time->stride;
    begin_layers(&step, time);
    step.inquiry = inquiry;
    snw_inquiry_assess(&step);
    if (animator->graph->bends_root)
        update_bending_layers(&step, 0, time);
    else
        update_plain_layers(&step, 0, time);
}

void snw_coast_instance(const snw_animator *animator, int64_t ticks) {
    snw_event_list no_events = {0};
    snw_step step = snw_make_step(animator, &no_events);
    step.holds_phases = true;
    if (snw_header(animator)->pending & SNW_SET_IS_FADING)
        snw_advance_set_fade(animator, ticks);
    for (; step.layer < animator->graph->info.layer_count; step.layer++) {
        snw_fade_stack *stack = snw_layer_stack(animator, step.layer);
        if (!advance_if_steady(animator, stack, ticks))
            snw_advance_machine(&step, &(snw_span){.is_current = true}, stack, ticks, &(snw_motion){0});
        if (snw_layer_data_of(animator, step.layer)->is_pool_full)
            snw_relieve_pool(&step, ticks);
    }
}
