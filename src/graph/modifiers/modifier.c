// The list of modifier kinds, and running them in order.
#include "graph/modifiers/modifier.h"

#include "graph/rate.h"

#include <string.h>

extern const snw_modifier_type snw_two_bone_modifier, snw_aim_modifier, snw_chain_modifier, snw_spring_modifier,
    snw_feet_modifier, snw_springs_modifier, snw_eyes_modifier, snw_full_body_modifier, snw_stride_modifier;

// It has no default, so the build fails until a new kind is listed.
const snw_modifier_type *snw_find_modifier_type(snw_modifier_kind kind) {
    switch (kind) {
    case SNW_MODIFIER_TWO_BONE:
        return &snw_two_bone_modifier;
    case SNW_MODIFIER_AIM:
        return &snw_aim_modifier;
    case SNW_MODIFIER_CHAIN:
        return &snw_chain_modifier;
    case SNW_MODIFIER_SPRING:
        return &snw_spring_modifier;
    case SNW_MODIFIER_FEET:
        return &snw_feet_modifier;
    case SNW_MODIFIER_SPRINGS:
        return &snw_springs_modifier;
    case SNW_MODIFIER_EYES:
        return &snw_eyes_modifier;
    case SNW_MODIFIER_BODY:
        return &snw_full_body_modifier;
    case SNW_MODIFIER_STRIDE:
        return &snw_stride_modifier;
    }
    return NULL;
}

void snw_history_reset(const snw_graph *graph, snw_history *history) {
    memset(history + 1, 0, (size_t)graph->history_size - sizeof *history);
}

void snw_history_shift_origin(const snw_graph *graph, snw_history *history, snw_vec3 offset) {
    history->world.m[0][3] += offset.x;
    history->world.m[1][3] += offset.y;
    history->world.m[2][3] += offset.z;
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *modifier = &graph->modifiers[i];
        if (modifier->type->shift_origin)
            modifier->type->shift_origin(modifier, (uint8_t *)history + modifier->history_at, offset);
    }
}

// A rollback that has not caught up, or a pose drawn less far ahead than the last, goes back in time. That counts as
// none.
float snw_age_history(snw_history *history, uint64_t age) {
    uint64_t ticks = age - history->posed_at;
    history->posed_at = age;
    if (ticks > INT64_MAX)
        return 0;
    return (float)snw_seconds(SNW_MIN((int64_t)ticks, SNW_LONGEST_STEP));
}

static void *own_history(const snw_modifier *modifier, const snw_modified *instance) {
    return (uint8_t *)instance->history + modifier->history_at;
}

void snw_leave_world_space(const snw_modifier_run *run, snw_reach *reach) {
    const snw_matrix *placements[SNW_LANES];
    for (int lane = 0; lane < SNW_LANES; lane++) {
        placements[lane] = run->instances[lane].placement;
        SNW_ASSERT(placements[lane]);
    }
    run->solvers->reach_from_world(placements, reach);
}

void snw_gather_socket(const snw_bind *socket, int32_t index, const snw_modifier_run *run, snw_reach *reach) {
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const snw_matrix *own = run->instances[lane].sockets;
        const snw_matrix *offset = own ? &own[index] : &socket->inverse_bind;
        snw_set_lane_point(&reach->target, lane, snw_matrix_position(offset));
    }
    run->solvers->reach_for_socket(&run->lanes, socket, reach);
}

void snw_gather_reach(const snw_modifier *modifier, const snw_modifier_run *run, snw_reach *out) {
    memcpy(out->weights, run->weights, sizeof out->weights);
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const float *params = run->instances[lane].params;
        snw_set_lane_point(&out->target, lane, params ? snw_point_value(modifier->target, params) : (snw_vec3){0});
        snw_set_lane_point(&out->pole, lane, params ? snw_point_value(modifier->pole, params) : (snw_vec3){0});
    }
    out->has_rotation = modifier->matches_rotation;
    if (modifier->in_world_space)
        snw_leave_world_space(run, out);
    if (modifier->socket)
        snw_gather_socket(modifier->socket, modifier->socket_index, run, out);
}

void snw_gather_motion(const snw_modifier *modifier, const snw_modifier_run *run, snw_motion_lanes *out) {
    memcpy(out->weights, run->weights, sizeof out->weights);
    out->contact_curves = NULL;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const snw_modified *instance = &run->instances[lane];
        out->measures[lane] = instance->measures;
        out->seconds[lane] = instance->seconds;
        out->worlds[lane] = &instance->history->world;
        out->states[lane] = own_history(modifier, instance);
        out->probes[lane] = instance->probes ? instance->probes + modifier->first_probe : NULL;
    }
}

// Returns whether any is above 0.
static bool resolve_weights(const snw_modifier *modifier, snw_modifier_run *run) {
    bool has_weight = false;
    for (int lane = 0; lane < SNW_LANES; lane++) {
        const float *params = run->instances[lane].params;
        run->weights[lane] = params ? snw_clamp(snw_operand_value(modifier->weight, params), 0, 1) : 0;
        has_weight |= run->weights[lane] > 0;
    }
    return has_weight;
}

static void fill_idle_lanes(snw_modifier_run *run) {
    for (int32_t lane = run->count; lane < SNW_LANES; lane++)
        run->instances[lane] = run->instances[0];
}

// A modifier without weight starts afresh when it has some again, whether or not others in its batch made it run.
void snw_run_modifiers(const snw_graph *graph, snw_modifier_run *run) {
    fill_idle_lanes(run);
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *modifier = &graph->modifiers[i];
        if (resolve_weights(modifier, run))
            modifier->type->solve(modifier, run);
        for (int32_t lane = 0; modifier->history_size > 0 && lane < run->count; lane++)
            if (run->weights[lane] == 0)
                memset(own_history(modifier, &run->instances[lane]), 0, (size_t)modifier->history_size);
    }
}

bool snw_wants_probes(const snw_graph *graph, const float *params) {
    for (int32_t i = 0; i < graph->probing_modifiers; i++)
        if (graph->modifiers[i].probe_count > 0 && snw_operand_value(graph->modifiers[i].weight, params) > 0)
            return true;
    return false;
}

void snw_make_probes(const snw_graph *graph, snw_modifier_run *run) {
    fill_idle_lanes(run);
    for (int32_t i = 0; i < graph->probing_modifiers; i++) {
        const snw_modifier *modifier = &graph->modifiers[i];
        if (!modifier->type->probe || !resolve_weights(modifier, run))
            continue;
        modifier->type->probe(modifier, run);
        for (int32_t lane = 0; modifier->probe_count > 0 && lane < run->count; lane++)
            if (run->weights[lane] == 0)
                memset(run->instances[lane].probes + modifier->first_probe, 0,
                       (size_t)modifier->probe_count * sizeof(snw_ground_probe));
    }
}
