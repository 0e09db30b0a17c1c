#include "graph/modifiers.h"

#include "graph/state.h"

#include <string.h>

void snw_history_reset(const snw_graph *graph, snw_history *history) {
    history->ticks = 0;
    memset(history + 1, 0, (size_t)graph->history_size - sizeof *history);
}

static snw_vec3 point_of(const snw_operand point[3], const float *params) {
    return (snw_vec3){snw_operand_value(point[0], params), snw_operand_value(point[1], params),
                      snw_operand_value(point[2], params)};
}

static void run_stateless(const snw_modifier *m, const float *params, snw_pose *pose) {
    float weight = snw_operand_value(m->weight, params);
    snw_vec3 target = point_of(m->target, params);
    if (weight > 0 && m->kind == SNW_MODIFIER_TWO_BONE) {
        snw_two_bone limb = m->two_bone;
        limb.pole = point_of(m->pole, params);
        snw_ik_two_bone(pose, &limb, target, weight);
    } else if (weight > 0 && m->kind == SNW_MODIFIER_AIM) {
        snw_ik_aim(pose, &m->aim, target, weight);
    } else if (weight > 0 && m->kind == SNW_MODIFIER_CHAIN) {
        snw_ik_chain(pose, &m->chain, target, weight);
    }
}

void snw_run_modifiers(const snw_graph *graph, const float *params, snw_history *history,
                       const snw_ground_probe *probes, snw_pose *pose) {
    static const snw_ground_probe misses[SNW_MOST_LEGS];
    float dt = history ? (float)snw_seconds(history->ticks) : 0;
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *m = &graph->modifiers[i];
        float weight = snw_operand_value(m->weight, params);
        if (history && m->kind == SNW_MODIFIER_SPRING)
            snw_spring_update(pose, &m->spring, &history->world, dt, SNW_AT(snw_spring_state, history, m->history_at),
                              weight);
        else if (history && m->kind == SNW_MODIFIER_FEET)
            snw_feet_plant(pose, &m->feet, &history->world, probes ? probes + m->first_probe : misses, NULL, dt,
                           SNW_AT(snw_foot_state, history, m->history_at), weight);
        else
            run_stateless(m, params, pose);
    }
    if (history)
        history->ticks = 0;
}

void snw_make_probes(const snw_graph *graph, const float *params, const snw_history *history, snw_pose *pose,
                     snw_ground_probe *probes) {
    for (int32_t i = 0; i < graph->modifier_count; i++) {
        const snw_modifier *m = &graph->modifiers[i];
        if (m->kind == SNW_MODIFIER_FEET)
            snw_feet_probe(pose, &m->feet, &history->world, SNW_AT(snw_foot_state, history, m->history_at),
                           probes + m->first_probe);
        else
            run_stateless(m, params, pose);
    }
}
