// A humanoid that reaches with its whole body.
#include "graph/compile/compiler.h"
#include "graph/modifiers/modifier.h"

#include <string.h>

typedef struct compiled_target {
    int32_t goal;
    snw_point_operand point;
    snw_operand weight;
    int32_t socket; // in place of the point, or SNW_NONE
} compiled_target;

typedef struct full_body_settings {
    snw_full_body_plan plan;
    const snw_bind *sockets; // the graph's
    compiled_target targets[SNW_GOAL_COUNT];
    int32_t target_count;
} full_body_settings;

// compile_full_body says more, once it has the descriptor.
static bool takes_any_joints(int32_t count) {
    return count >= 0;
}

bool snw_plan_modifier_body(snw_graph_builder *builder, const snw_modifier *modifier, const int32_t *joints,
                            snw_full_body *body, snw_full_body_plan *plan) {
    const snw_record *record = modifier->record;
    const snw_modifier_desc *desc = &record->modifier;
    const char *key = modifier->type->key;
    if (!desc->body) {
        snw_fault(&builder->faults, record, key, "it has no roles; see snw_find_full_body");
        return false;
    }
    *body = *desc->body;
    for (int32_t i = 0; i < SNW_BODY_ROLES; i++) {
        int32_t place = body->roles[i].joint;
        if (place == SNW_NONE)
            continue;
        if (place < 0 || place >= desc->joint_count) {
            snw_fault(&builder->faults, record, key, "role %d is joint %d of its list, which has %d", i, place,
                      desc->joint_count);
            return false;
        }
        body->roles[i].joint = joints[place];
    }
    snw_error error;
    if (snw_plan_full_body(builder->graph->skeleton, body, plan, &error))
        return true;
    snw_fault(&builder->faults, record, key, "%s", error.message);
    return false;
}

static void compile_body_target(snw_graph_builder *builder, const snw_record *record, int32_t place,
                                compiled_target *out) {
    const snw_modifier_target *target = &record->modifier.targets[place];
    bool has_point = snw_is_value_given(target->point);
    if (has_point == (target->socket != NULL))
        snw_fault(&builder->faults, record, "body", "the target of \"%s\" needs either a point or a socket",
                  record->modifier.joints[place]);
    out->point = snw_resolve_point(builder, target->point, record, "body");
    out->weight = snw_resolve_value(builder, target->weight, SNW_UNIT_RANGE, record, "weights");
    out->socket = SNW_NONE;
    if (target->socket)
        out->socket =
            snw_resolve_name(builder, &builder->graph->socket_names, target->socket, "socket", record, "body");
}

// The joints of its sockets must be posed before it runs.
static void list_socket_joints(snw_graph *graph, snw_modifier *modifier, const full_body_settings *settings) {
    int32_t *joints = SNW_NEW(&graph->arena, int32_t, (int64_t)modifier->joint_count + settings->target_count);
    if (!joints)
        return;
    memcpy(joints, modifier->joints, (size_t)modifier->joint_count * sizeof *joints);
    modifier->joints = joints;
    for (int32_t i = 0; i < settings->target_count; i++) {
        int32_t socket = settings->targets[i].socket;
        if (socket != SNW_NONE && graph->sockets[socket].joint != SNW_NONE)
            joints[modifier->joint_count++] = graph->sockets[socket].joint;
    }
}

static void compile_full_body(snw_graph_builder *builder, snw_modifier *modifier, const snw_modifier_desc *desc,
                              const int32_t *joints) {
    snw_graph *graph = builder->graph;
    if (desc->target_count < 1 || desc->target_count > desc->joint_count) {
        snw_fault(&builder->faults, modifier->record, "body", "it needs one target or more, and a joint for each");
        return;
    }
    full_body_settings *settings = SNW_NEW(&graph->arena, full_body_settings, 1);
    snw_full_body body;
    if (!settings || !snw_plan_modifier_body(builder, modifier, joints, &body, &settings->plan))
        return;
    snw_error error;
    for (int32_t i = 0; i < desc->target_count; i++) {
        compiled_target target = {.goal = snw_add_body_goal(graph->skeleton, &settings->plan, joints[i], &error)};
        if (target.goal == SNW_NONE)
            snw_fault(&builder->faults, modifier->record, "body", "%s", error.message);
        compile_body_target(builder, modifier->record, i, &target);
        if (target.goal != SNW_NONE) // each goal is given once, so there is room
            settings->targets[settings->target_count++] = target;
    }
    settings->sockets = graph->sockets;
    modifier->settings = settings;
    list_socket_joints(graph, modifier, settings);
}

static void gather_body_target(const snw_modifier *modifier, const snw_modifier_run *run, const compiled_target *target,
                               snw_body_goals *goals) {
    const full_body_settings *settings = modifier->settings;
    snw_reach reach;
    reach.has_rotation = false;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const float *params = run->instances[lane].params;
        reach.weights[lane] = params ? snw_clamp(snw_operand_value(target->weight, params), 0, 1) : 0;
        snw_set_lane_point(&reach.target, lane, params ? snw_point_value(target->point, params) : (snw_vec3){0});
    }
    reach.pole = reach.target;
    if (target->socket != SNW_NONE)
        snw_gather_socket(&settings->sockets[target->socket], target->socket, run, &reach);
    else if (modifier->in_world_space)
        snw_leave_world_space(run, &reach);
    goals->points[target->goal] = reach.target;
    memcpy(goals->goal_weights[target->goal], reach.weights, sizeof reach.weights);
}

static void solve_body_modifier(const snw_modifier *modifier, const snw_modifier_run *run) {
    const full_body_settings *settings = modifier->settings;
    snw_body_goals goals;
    memcpy(goals.weights, run->weights, sizeof goals.weights);
    for (int32_t i = 0; i < settings->target_count; i++)
        gather_body_target(modifier, run, &settings->targets[i], &goals);
    run->solvers->full_body(&run->lanes, &settings->plan, &goals);
}

static int32_t list_body_goals(const snw_modifier *modifier, const float *params, snw_goal goals[SNW_MOST_GOALS]) {
    const full_body_settings *settings = modifier->settings;
    int32_t count = 0;
    for (int32_t i = 0; i < settings->target_count; i++) {
        const compiled_target *target = &settings->targets[i];
        if (target->socket == SNW_NONE && snw_operand_value(target->weight, params) > 0)
            goals[count++] = (snw_goal){.joint = settings->plan.goal_joints[target->goal],
                                        .point = snw_point_value(target->point, params),
                                        .is_pole = target->goal >= SNW_GOAL_ELBOW};
    }
    return count;
}

const snw_modifier_type snw_full_body_modifier =
    SNW_MODIFIER_TYPE(.key = "body", .joints_wanted = "joints", .takes_joints = takes_any_joints,
                      .joints_may_merge = false, .compile = compile_full_body, .solve = solve_body_modifier,
                      .probe = solve_body_modifier, .shift_origin = NULL, .list_goals = list_body_goals,
                      .pack_version = SNW_GRAPH_V5);
