// Legs that follow a warped stride. graph/update/stride.c decides the warp, since the root motion takes it too.
#include "graph/update/stride.h"

#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

#include <string.h>

typedef struct stride_settings {
    snw_stride_control control;
    snw_stride_plan plan;
} stride_settings;

// A stubby character's soles may be far thicker for its legs than a person's.
static float find_sole_thickness(const snw_skeleton *skeleton, const snw_two_bone *leg, int32_t toes) {
    const float margin = 0.03f, most = 0.5f;
    float least = toes == SNW_NONE ? 0.12f : 0.02f;
    float length =
        snw_rest_distance(skeleton, leg->root, leg->middle) + snw_rest_distance(skeleton, leg->middle, leg->end);
    float height = snw_rest_height(skeleton, toes == SNW_NONE ? leg->end : toes);
    return margin + (length > 0 ? snw_clamp(height, least * length, most * length) / length : least);
}

static void plan_stride_feet(const snw_skeleton *skeleton, const snw_full_body *body, snw_stride_plan *plan) {
    for (int32_t side = 0; side < 2; side++) {
        plan->feet[side] = body->roles[SNW_BODY_FOOT + side * SNW_BODY_RIGHT];
        int32_t toes = body->roles[SNW_BODY_TOES + side * SNW_BODY_RIGHT].joint;
        bool has_toes = toes != SNW_NONE && snw_is_below(skeleton, toes, plan->feet[side].joint);
        plan->toes[side] = has_toes ? toes : SNW_NONE;
        plan->thickness[side] = find_sole_thickness(skeleton, &plan->body.legs[side].bones, plan->toes[side]);
    }
}

static bool has_looping_clip(const snw_state *state) {
    for (int32_t i = 0; i < state->node_count; i++) {
        const snw_node *node = state->nodes[i];
        if (node->clip != SNW_NONE && !node->is_take && node->record->node.playback == SNW_LOOP)
            return true;
    }
    return false;
}

// Gives a cadence to each state that may carry the character along in a loop.
static void mark_stride_cycles(snw_graph *graph) {
    for (snw_state *state = graph->states; state < graph->states + graph->info.state_count; state++) {
        const snw_layer *layer = &graph->layers[state->machine->layer];
        state->is_cycle = snw_layer_strides(graph, layer) && has_looping_clip(state);
        if (!state->is_cycle)
            continue;
        state->cadence_at = graph->float_count++;
        for (int32_t i = 0; i < state->clock_count; i++)
            state->clocks[i]->cycle = state;
    }
}

static void compile_stride(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                           const int32_t *joints) {
    snw_graph *graph = builder->graph;
    const snw_record *record = modifier->record;
    stride_settings *settings = SNW_NEW(&graph->arena, stride_settings, 1);
    snw_full_body body;
    if (!settings || !snw_plan_modifier_body(builder, modifier, joints, &body, &settings->plan.body))
        return;
    if (!settings->plan.body.has_legs) {
        snw_fault(&builder->faults, record, "stride", "it needs two legs, each with a thigh, a shin and a foot");
        return;
    }
    if (desc->target_socket)
        snw_fault(&builder->faults, record, "stride", "it needs a velocity, and a socket has none");
    if (graph->stride)
        snw_fault(&builder->faults, record, "stride", "an earlier modifier warps the stride, and a graph has only one");
    plan_stride_feet(graph->skeleton, &body, &settings->plan);
    settings->control = (snw_stride_control){.velocity = modifier->target,
                                             .weight = modifier->weight,
                                             .in_world_space = modifier->in_world_space,
                                             .map_at = graph->float_count};
    graph->float_count += SNW_STRIDE_MAP_FLOATS;
    if (graph->gait_count == 0)
        graph->gait_scale_at = graph->float_count++;
    mark_stride_cycles(graph);
    graph->stride = &settings->control;
    modifier->settings = settings;
}

// No update makes a map that is out of this range, but a snapshot may hold one.
static float within_stride_range(float value) {
    const float most = 3 + SNW_FASTEST_STRIDE / SNW_SLOWEST_CADENCE;
    return snw_clamp(value, -most, most);
}

// The map has the modifier's weight in it already.
static void solve_stride_modifier(const snw_modifier *modifier, const snw_modifier_run *run) {
    const stride_settings *settings = modifier->settings;
    snw_stride_lanes stride;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        snw_stride_map map = {.turn = 0};
        if (run->weights[lane] > 0)
            memcpy(&map, &run->instances[lane].params[settings->control.map_at], sizeof map);
        stride.per_ahead[0][lane] = within_stride_range(map.per_ahead.ahead);
        stride.per_ahead[1][lane] = within_stride_range(map.per_ahead.aside);
        stride.per_aside[0][lane] = within_stride_range(map.per_aside.ahead);
        stride.per_aside[1][lane] = within_stride_range(map.per_aside.aside);
        stride.turns[lane] = snw_clamp(map.turn, -SNW_PI / 2, SNW_PI / 2);
    }
    run->solvers->stride(&run->lanes, &settings->plan, &stride);
}

// Its target is a velocity, and no place to draw.
static int32_t list_no_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    (void)modifier;
    (void)params;
    (void)goals;
    return 0;
}

const snw_modifier_type snw_stride_modifier =
    SNW_MODIFIER_TYPE(.key = "stride", .joints_wanted = "the joints of its roles", .takes_joints = snw_has_root_and_tip,
                      .joints_may_merge = false, .compile = compile_stride, .solve = solve_stride_modifier,
                      .probe = solve_stride_modifier, .shift_origin = NULL, .list_goals = list_no_goals,
                      .pack_version = SNW_GRAPH_V5);
