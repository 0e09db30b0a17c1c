// A planted foot stays still because it moves back in the model as fast as the root moves on. That is as true after any
// one linear map of the ground has been applied to both. The map here takes the cycle's mean velocity to the one that
// is wanted, and only turns what lies across it, so the feet keep their distance apart.
//
// A person who hurries takes both longer steps and quicker ones, in about equal shares. So a cycle's cadence changes by
// the root of the ratio of the speeds, and the map makes up the rest.
//
// Each playing state has a map of its own, which is nothing for one that is not a travelling cycle. They are blended as
// the root motion is.
#include "graph/update/stride.h"

#include "graph/nodes/gait.h"
#include "graph/update/clock.h"
#include "graph/update/fade_stack.h"

#include "core/axes.h"

#include <string.h>

typedef struct stride_order {
    const snw_animator *animator;
    snw_axes axes;
    snw_vec3 wanted;     // in the units of the clips
    bool is_world_fixed; // `wanted` has been brought from the world into the root's frame, and so has its sway in it
} stride_order;

typedef struct stride_blend {
    snw_stride_map map;
    float gap; // the share that is left to the layers below
} stride_blend;

static snw_ground_vector on_the_ground(snw_vec3 v, snw_axes axes) {
    snw_vec3 front = snw_front_vector(axes);
    return (snw_ground_vector){.ahead = snw_vec3_dot(v, front),
                               .aside = snw_vec3_dot(v, snw_vec3_cross(snw_up_vector(axes), front))};
}

static snw_vec3 off_the_ground(snw_ground_vector v, snw_axes axes) {
    snw_vec3 front = snw_front_vector(axes);
    return snw_add_scaled(snw_vec3_scale(front, v.ahead), snw_vec3_cross(snw_up_vector(axes), front), v.aside);
}

static void add_ground_vector(snw_ground_vector *sum, snw_ground_vector v, float weight) {
    sum->ahead += v.ahead * weight;
    sum->aside += v.aside * weight;
}

static void add_stride_blend(stride_blend *sum, stride_blend part, float weight) {
    add_ground_vector(&sum->map.per_ahead, part.map.per_ahead, weight);
    add_ground_vector(&sum->map.per_aside, part.map.per_aside, weight);
    sum->map.turn += part.map.turn * weight;
    sum->gap += part.gap * weight;
}

// How far the root has turned from the cycle's mean heading, as it does if it follows the hips.
static float sway_of_member(const snw_member *member, const snw_playhead *head) {
    const snw_timed_clip *clip = member->clip;
    if (!clip->root_path.moves || clip->length <= clip->loop_start)
        return 0;
    double start = (double)clip->loop_start;
    double now = (double)snw_member_time(member, head, (snw_moment){0});
    if (now < start)
        return 0;
    snw_motion so_far = {0}, whole = {0};
    snw_add_path_motion(&so_far, &clip->root_path, start, now, 1);
    snw_add_path_motion(&whole, &clip->root_path, start, (double)clip->length, 1);
    return so_far.yaw - whole.yaw * (float)((now - start) / ((double)clip->length - start));
}

static float find_cycle_sway(const snw_animator *animator, snw_playing playing) {
    const snw_clock *clocks = snw_state_clocks(animator->set, playing.state);
    float sway = 0;
    for (const snw_clock *clock = clocks; clock < clocks + playing.state->clock_count; clock++) {
        for (const snw_member *member = clock->members; member < clock->members + clock->member_count; member++) {
            float weight = snw_member_weight(member, playing.tree);
            if (weight != 0)
                sway += weight * sway_of_member(member, snw_playhead_in(clock, playing.tree));
        }
    }
    return sway;
}

// False if what travels in a state plays once, or if a parameter or a leader drives it.
static bool keeps_own_time(const snw_animator *animator, snw_playing playing) {
    const snw_clock *clocks = snw_state_clocks(animator->set, playing.state);
    for (const snw_clock *clock = clocks; clock < clocks + playing.state->clock_count; clock++) {
        bool is_driven = clock->has_phase || snw_playhead_in(clock, playing.tree)->drive != SNW_DRIVE_OWN_RATE;
        if (clock->has_cadence && (is_driven || !clock->loops))
            return false;
    }
    return true;
}

// `forward` is the cycle's direction, and `step` is where one unit of travel along it should lead instead.
static snw_stride_map map_of_step(snw_vec3 forward, snw_vec3 step, float longest, snw_axes axes) {
    const float widest_turn = 75 * SNW_PI / 180;
    const float shortest_turned = 0.4f; // the direction of a shorter stride counts for less, as that of none is unknown
    snw_vec3 across = snw_vec3_cross(snw_up_vector(axes), forward);
    float ahead = SNW_MAX(snw_vec3_dot(step, forward), 0);
    float aside = snw_vec3_dot(step, across);
    float length = sqrtf(ahead * ahead + aside * aside);
    float allowed = length > longest ? longest / length : 1;
    float turn = snw_clamp(snw_atan2(aside, ahead), -widest_turn, widest_turn) * SNW_MIN(length / shortest_turned, 1);

    snw_vec3 per_forward = snw_add_scaled(snw_vec3_scale(forward, ahead * allowed - 1), across, aside * allowed);
    snw_vec3 per_across = snw_vec3_sub(snw_turn_about_up(across, turn, axes), across);
    snw_ground_vector own = on_the_ground(forward, axes);
    snw_vec3 per_ahead = snw_add_scaled(snw_vec3_scale(per_forward, own.ahead), per_across, -own.aside);
    snw_vec3 per_aside = snw_add_scaled(snw_vec3_scale(per_forward, own.aside), per_across, own.ahead);
    return (snw_stride_map){
        .per_ahead = on_the_ground(per_ahead, axes), .per_aside = on_the_ground(per_aside, axes), .turn = turn};
}

// A cycle as it would play without its stride.
typedef struct own_travel {
    snw_vec3 direction;
    float speed;
    float amount; // of the warp that it takes: a blend that is nearly an idle is nearly left alone
} own_travel;

static bool find_own_travel(const snw_animator *animator, snw_playing playing, own_travel *out) {
    const snw_skeleton_desc *rig = &animator->graph->skeleton->data;
    const float slowest_in_full = 0.1f * rig->extent;
    snw_vec3 velocity = snw_across(snw_state_velocity(animator, playing), snw_up_vector(rig->axes));
    out->speed = snw_vec3_length(velocity);
    if (!(out->speed > 1e-4f * slowest_in_full && out->speed < SNW_MAX_MAGNITUDE))
        return false;
    out->direction = snw_vec3_scale(velocity, 1 / out->speed);
    out->amount = out->speed < slowest_in_full ? out->speed / slowest_in_full : 1;
    return keeps_own_time(animator, playing);
}

// The map must hold still in the world, so it turns against the root's sway.
static void add_cycle_stride(const stride_order *order, snw_playing playing, stride_blend *sum) {
    own_travel own;
    if (!playing.state->is_cycle || !find_own_travel(order->animator, playing, &own))
        return;
    float cadence = snw_cadence(snw_params(order->animator), playing.state->cadence_at);
    float sway = find_cycle_sway(order->animator, playing);
    snw_vec3 forward = snw_turn_about_up(own.direction, -sway, order->axes);
    snw_vec3 wanted = order->is_world_fixed ? order->wanted : snw_turn_about_up(order->wanted, -sway, order->axes);
    snw_vec3 step = snw_vec3_scale(wanted, 1 / SNW_MAX(own.speed * cadence, snw_vec3_length(wanted) * 1e-3f));
    stride_blend cycle = {.map = map_of_step(forward, step, SNW_FASTEST_STRIDE / cadence, order->axes)};
    add_stride_blend(sum, cycle, own.amount);
}

static stride_blend stride_of_stack(const stride_order *order, const snw_fade_stack *stack);

static stride_blend stride_of_state(const stride_order *order, snw_playing playing) {
    const snw_graph *graph = order->animator->graph;
    stride_blend sum = {.gap = snw_gap_weight(order->animator, playing)};
    add_cycle_stride(order, playing, &sum);
    for (snw_nested inner = snw_first_nested(playing); inner.stack; inner = snw_next_nested(graph, inner))
        add_stride_blend(&sum, stride_of_stack(order, inner.stack), snw_root_weight(inner.machine->node, playing.tree));
    return sum;
}

static stride_blend stride_of_stack(const stride_order *order, const snw_fade_stack *stack) {
    stride_blend sum = {.gap = 0};
    float left = 1;
    for (int32_t i = snw_fading_count(stack) - 1; i >= 0; i--) {
        float amount = i > 0 ? snw_fade_amount(stack, i, 0) : 1;
        if (i > 0 && snw_entry_is(&stack->entries[i], SNW_ENTRY_INERTIAL))
            amount = 1 - snw_find_inertia_left(stack, i, 0).offset;
        add_stride_blend(&sum, stride_of_state(order, snw_playing_at(order->animator->graph, stack, i)), left * amount);
        left *= 1 - amount;
    }
    return sum;
}

static stride_blend stride_of_layers(const stride_order *order) {
    const snw_graph *graph = order->animator->graph;
    stride_blend sum = {.gap = 0};
    for (int32_t i = 0; i < graph->info.layer_count; i++) {
        const snw_layer *layer = &graph->layers[i];
        if (!snw_layer_strides(graph, layer))
            continue;
        stride_blend own = stride_of_stack(order, snw_layer_stack(order->animator, i));
        float weight = snw_layer_data_of(order->animator, i)->weight * layer->mask_at_root;
        add_stride_blend(&sum, sum, -weight * (1 - own.gap));
        add_stride_blend(&sum, own, weight);
    }
    return sum;
}

// In the units of the clips, and the frame of the placement as it is. Returns the stride's weight, which is 0 for a
// character that is scaled to nothing.
static float find_wanted_velocity(const snw_animator *animator, snw_vec3 *out) {
    const snw_stride_control *control = animator->graph->stride;
    const float *params = snw_params(animator);
    *out = snw_point_value(control->velocity, params);
    if (control->in_world_space) {
        snw_matrix to_model;
        if (!snw_matrix_invert(snw_placement(animator), &to_model))
            return 0;
        *out = snw_matrix_vector(&to_model, *out);
    }
    float scale = params[animator->graph->gait_scale_at];
    if (scale > 1e-6f)
        *out = snw_vec3_scale(*out, 1 / scale);
    return snw_is_usable_vector(*out) ? snw_clamp(snw_operand_value(control->weight, params), 0, 1) : 0;
}

void snw_choose_cadence(const snw_animator *animator, snw_playing playing) {
    float *hurry = &snw_params(animator)[playing.state->cadence_at];
    *hurry = 0;
    snw_vec3 wanted;
    float weight = find_wanted_velocity(animator, &wanted);
    own_travel own;
    if (weight == 0 || !find_own_travel(animator, playing, &own))
        return;
    float speed = snw_vec3_length(snw_across(wanted, snw_up_vector(animator->graph->skeleton->data.axes)));
    float cadence = sqrtf(SNW_MIN(speed, SNW_FASTEST_STRIDE * own.speed) / own.speed);
    *hurry = (snw_clamp(cadence, SNW_SLOWEST_CADENCE, SNW_FASTEST_CADENCE) - 1) * weight * own.amount;
}

// The motion is in the frame that the update began in, and the map in the one that it ends in.
static void map_root_motion(const snw_stride_map *map, snw_axes axes, snw_motion *motion) {
    snw_ground_vector travel = on_the_ground(snw_turn_about_up(motion->translation, -motion->yaw, axes), axes);
    snw_ground_vector added = {0};
    add_ground_vector(&added, map->per_ahead, travel.ahead);
    add_ground_vector(&added, map->per_aside, travel.aside);
    snw_vec3 warped =
        snw_vec3_add(motion->translation, snw_turn_about_up(off_the_ground(added, axes), motion->yaw, axes));
    if (snw_is_usable_vector(warped))
        motion->translation = warped;
}

void snw_warp_stride(const snw_animator *animator) {
    const snw_stride_control *control = animator->graph->stride;
    snw_motion *motion = &snw_header(animator)->motion;
    stride_order order = {
        .animator = animator, .axes = animator->graph->skeleton->data.axes, .is_world_fixed = control->in_world_space};
    float weight = find_wanted_velocity(animator, &order.wanted);
    stride_blend weighted = {.gap = 0};
    if (weight > 0) {
        if (order.is_world_fixed) // into the frame that the update ends in
            order.wanted = snw_turn_about_up(order.wanted, -motion->yaw, order.axes);
        add_stride_blend(&weighted, stride_of_layers(&order), weight);
        map_root_motion(&weighted.map, order.axes, motion);
    }
    memcpy(&snw_params(animator)[control->map_at], &weighted.map, sizeof weighted.map);
}
